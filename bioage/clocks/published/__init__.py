"""Clocks from the literature: fixed formulas, and the recipes of the BioAge package."""
