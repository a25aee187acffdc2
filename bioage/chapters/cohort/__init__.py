"""The cohort chapter."""
