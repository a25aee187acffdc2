"""A result table's declared shape, and withholding small groups."""
