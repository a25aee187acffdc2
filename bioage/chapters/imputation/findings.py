"""The numbers that the chapter's templates print."""

import pandas as pd

from bioage.chapters.imputation.tables import IMPUTER_LABELS, SCENARIO_LABELS
from bioage.documents.estimate import Estimate
from bioage.documents.findings import ChapterFindings
from bioage.documents.printed_tables import Column, N, PrintedTable, with_interval

_SCENARIO = Column("scenario", "Scenario", SCENARIO_LABELS.__getitem__)


class Findings(ChapterFindings):
    """The imputers' errors."""

    @property
    def n(self) -> float:
        """The number of complete records that the imputers were compared on."""
        return self._errors["n"].iloc[0]

    def error(self, imputer: str, scenario: str = "all") -> Estimate:
        """An imputer's standardised mean squared error."""
        row = self.row("imputation_accuracy", imputer=imputer, scenario=scenario)
        return Estimate.of(row, "mse")

    @property
    def runner_up(self) -> str:
        """The imputer with the second smallest average error."""
        return (
            self.rows("imputation_accuracy", scenario="all").sort_values("mse")["imputer"].iloc[1]
        )

    @property
    def runner_up_excess(self) -> Estimate:
        """Its error less the winner's, on the same values."""
        row = self.row("imputation_accuracy", imputer=self.runner_up, scenario="all")
        return Estimate.of(row, "excess", digits=3)

    @property
    def has_observed_rates(self) -> bool:
        """Whether the cohort had gaps of its own, which one scenario imitates."""
        return "observed" in set(self._errors["scenario"])

    @property
    def has_binary_markers(self) -> bool:
        """Whether any marker was yes or no."""
        return "binary_error" in self._errors

    @property
    def chosen_neighbours(self) -> list[int]:
        """The lowest and highest K that tuning chose, or the only one."""
        chosen = self.tables["imputation_neighbours"]
        return sorted({chosen["k_lowest"].min(), chosen["k_highest"].max()})

    @property
    def printed_errors(self) -> PrintedTable:
        """Each imputer's errors, under a subheading for each scenario."""
        headings = {"mse": "MSE", "r2": "R²", "binary_error": "Binary markers, share wrong"}
        errors = [
            with_interval(name, headings[name], 3) for name in headings if name in self._errors
        ]
        imputer = Column("imputer", "Method", IMPUTER_LABELS.__getitem__, width=27)
        return PrintedTable(self._errors, [imputer, N, *errors], group=_SCENARIO)

    @property
    def printed_times(self) -> PrintedTable:
        """Seconds, with a column for each imputer."""
        times = self.tables["imputation_time"].pivot_table(
            "seconds", "scenario", "imputer", sort=False
        )
        columns = [Column(name, IMPUTER_LABELS[name], 3) for name in times]
        return PrintedTable(times.reset_index(), [_SCENARIO, *columns])

    @property
    def _errors(self) -> pd.DataFrame:
        return self.tables["imputation_accuracy"]
