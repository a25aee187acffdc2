"""The mortality chapter."""
