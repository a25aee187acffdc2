"""The `bioage` command."""
