"""The numbers, verdicts and printed tables that the exposure models' templates use."""

from functools import cached_property

import pandas as pd

from bioage.chapters.exposure.models import printed
from bioage.chapters.exposure.models.exposure_findings import ExposureFindings, gap_estimate
from bioage.documents.estimate import Estimate
from bioage.documents.findings import ChapterFindings


class ModelFindings(ChapterFindings):
    """Each exposure's findings, and those of the analyses that span exposures.

    `printed` has the functions that arrange their tables for the page.
    """

    printed = printed

    @cached_property
    def exposures(self) -> list[ExposureFindings]:
        """Each exposure's findings, in the study's order. The first is the primary one."""
        return [ExposureFindings(self, exposure) for exposure in self.results.exposures]

    @property
    def checks(self) -> dict[str, Estimate]:
        """The main result under each other choice than the clock, by the choice's name."""
        rows = self.tables["exposure_sensitivity"].query("analysis not in ['main', 'other_clock']")
        return {row["analysis"]: gap_estimate(row, row["unit"]) for _, row in rows.iterrows()}

    @property
    def changed_checks(self) -> dict[str, Estimate]:
        """Those of `checks` whose interval supports another conclusion than the main one."""
        unchanged = (self.exposures[0].gap().direction, "not estimable")
        return {name: each for name, each in self.checks.items() if each.direction not in unchanged}

    @property
    def main_check(self) -> pd.Series | None:
        """The main row of exposure_sensitivity.csv, with its E-values, unless it can't be named."""
        rows = self.rows("exposure_sensitivity", analysis="main")
        return rows.iloc[0] if len(rows) else None

    def pair(self, other: ExposureFindings) -> pd.Series | None:
        """Return a row with the test of interaction between the first exposure and another."""
        name = other.exposure.name
        clock = self.facts["models"]["pairs"][name]["leading"]
        rows = self.rows("exposure_interactions", other=name, clock=clock)
        return rows.iloc[0] if len(rows) else None

    def mixture(self, clock: str) -> Estimate:
        """Return the last model's difference for one quartile more of every component."""
        row = self.rows("exposure_mixture", term="mixture", clock=clock).iloc[-1]
        return gap_estimate(row, self.facts["models"]["mixture"]["units"][clock])
