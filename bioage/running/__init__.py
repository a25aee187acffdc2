"""The cache, the workers, checksums and writing a CSV safely."""
