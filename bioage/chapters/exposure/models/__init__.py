"""Any exposure against any clock, in nested models, as epidemiological journals expect."""
