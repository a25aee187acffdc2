"""The health chapter."""
