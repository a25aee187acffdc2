"""A folder for each chapter."""

CHAPTERS = ("cohort", "imputation", "clocks", "exposure", "health", "mortality", "external")
