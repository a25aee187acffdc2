"""The external chapter."""
