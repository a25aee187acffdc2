"""PanelAge: a clock that learns from deaths and scores whichever of its markers a person has.

`estimator` fits a `model`, which is made of a `basis` and scores subsets by `projection`.
`build` fits it to NHANES, and `clock` offers the result as a ready-made clock.
"""
