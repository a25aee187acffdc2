"""Sentences that move to reports/."""
