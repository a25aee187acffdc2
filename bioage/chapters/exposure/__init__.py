"""The exposure chapter."""
