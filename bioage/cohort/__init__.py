"""Who is analysed, and their exposures, endpoints and visits."""
