"""The cache and the workers."""
