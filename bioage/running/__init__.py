"""The cache, the workers, and writing a CSV safely."""
