"""The clocks chapter."""
