"""Several cohorts side by side: accuracy at home and away, and pooled associations."""
