"""The manuscript: a paper on one question, with the full report as its supplement."""
