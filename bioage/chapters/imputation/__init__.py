"""The imputation chapter."""
