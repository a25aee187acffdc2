"""A study's settings, and the file that holds them."""
