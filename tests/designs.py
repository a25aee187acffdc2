"""The design of a test's frame, whose columns have the usual names."""

from bioage.stats.design import Design


def design_from(rows):
    return Design.of(rows, person="id", weight="weight", stratum="stratum", psu="psu")
