"""The numbers that the chapter's templates print."""

import pandas as pd

from bioage.cohort.model import USER_PREFIX
from bioage.documents import formats
from bioage.documents.estimate import Estimate
from bioage.documents.findings import ChapterFindings
from bioage.documents.printed_tables import Column, N, P, PrintedTable, Q, with_interval

MATCHED_WITHIN = 0.01  # The two overfitted clocks should have test errors this close.
_LEADERS = 5
_KINDS = {
    "stack": "Stacks",
    "learner": "Learners",
    "meta_model": "STK-BA under each meta-model",
    "overfitted": "Overfitted on purpose",
}
_OTHER_MEASURES = [Column("rmse", "RMSE"), Column("r2", "R²"), Column("r", "r")]


class Findings(ChapterFindings):
    """The errors and markers of the clocks that predict age."""

    matched_within = MATCHED_WITHIN

    @property
    def split(self) -> str:
        """Where accuracy is judged: `test`, or `cv` if the test set is too small."""
        tested = self.rows("accuracy", clock="stack", split="test")
        return "test" if tested["mae"].notna().any() else "cv"

    def accuracy(self, clock: str, split: str | None = None) -> pd.Series:
        """A clock's row of accuracy.csv."""
        return self.row("accuracy", clock=clock, split=split or self.split)

    def error(self, clock: str, split: str | None = None) -> Estimate:
        """A clock's mean absolute error."""
        return Estimate.of(self.accuracy(clock, split), "mae", unit="years")

    def difference(self, clock: str) -> pd.Series:
        """The row of its error less that of the clock it is compared with."""
        return self.row("error_differences", clock=clock, split=self.split, measure="mae")

    @property
    def error_ranges(self) -> dict[str, tuple[pd.Series, pd.Series]]:
        """For each grouping with two levels, the rows with the least and the most error."""
        groupings = (
            self.tables["accuracy_by_group"].dropna(subset="mae").groupby("grouping", sort=False)
        )
        return {
            formats.inline(self._grouping(str(name))): (ranked.iloc[0], ranked.iloc[-1])
            for name, rows in groupings
            if len(ranked := rows.sort_values("mae")) > 1
        }

    @property
    def meta_models(self) -> pd.DataFrame:
        """STK-BA's cross-validated accuracy under each meta-model, best first."""
        return self.rows("accuracy", split="cv", kind="meta_model").sort_values("mae")

    @property
    def selection(self) -> dict[str, list[str]]:
        """The inputs that were `kept`, and those dropped by the `lasso` and by `pearson`."""
        table = self.tables["marker_selection"]
        zeroed = table["coefficient"] == 0
        steps = {"kept": table["kept"], "lasso": zeroed, "pearson": ~zeroed & ~table["kept"]}
        return {step: list(table.loc[rows, "marker"]) for step, rows in steps.items()}

    def error_with(self, markers: str) -> Estimate:
        """The judge's cross-validated error on `all` or on `selected` markers."""
        return Estimate.of(self.row("selection_accuracy", markers=markers), "mae", unit="years")

    @property
    def important(self) -> pd.DataFrame:
        """The leading inputs whose shuffling clearly raised the error of the stack's members."""
        rows = self.rows("member_importance", clock="stack", member="all")
        return rows[rows["ci_low"] > 0].nlargest(_LEADERS, "estimate")

    def sex_difference(self, model: str) -> Estimate:
        """STK-BA in men less women: `crude`, or `adjusted` for age."""
        row = self.row("sex_differences", clock="stk_ba", model=model)
        return Estimate.of(row, unit="years", digits=1)

    @property
    def printed_by_group(self) -> PrintedTable:
        """The stack's error, bias and slope in each subgroup."""
        columns = [
            Column("level", "", formats.capital),
            N,
            with_interval("mae", "MAE, years", 1),
            with_interval("bias", "Bias, years", 1),
            with_interval("slope", "Slope"),
        ]
        grouping = Column("grouping", format=self._grouping)
        return PrintedTable(self.tables["accuracy_by_group"], columns, grouping)

    @property
    def printed_accuracy(self) -> PrintedTable:
        """A row for each clock: its error on each split, and its other measures on one."""
        errors = self.tables["accuracy"].pivot(index="clock", columns="split", values="mae")
        rows = self.rows("accuracy", split=self.split).join(errors.add_prefix("mae_"), on="clock")
        columns = [
            self._clock,
            Column("mae_train", "Training MAE"),
            Column("mae_cv", "Cross-validated MAE"),
            with_interval("mae", "MAE"),
            *_OTHER_MEASURES,
        ]
        return PrintedTable(rows, columns, Column("kind", format=_KINDS.__getitem__))

    @property
    def printed_training(self) -> PrintedTable:
        """Every clock's accuracy in the training set."""
        columns = [self._clock, N, with_interval("mae", "MAE, years"), *_OTHER_MEASURES]
        rows = self.tables["accuracy"].query("split != 'test'")
        return PrintedTable(rows, columns, Column("split", format=self.labels))

    @property
    def printed_selection(self) -> PrintedTable:
        """Each input's coefficient and correlation with age."""
        columns = [
            Column("marker", "Input", self.labels.marker),
            Column("coefficient", "Lasso, years per SD of the input", width=13),
            with_interval("r", "r with age"),
            P,
            Q,
            Column("kept", "Kept"),
        ]
        return PrintedTable(self.tables["marker_selection"], columns)

    @property
    def printed_by_sex(self) -> PrintedTable:
        """The distribution of age and of each clock."""
        columns = [
            Column("sex", "Sex", self.labels, width=12),
            N,
            with_interval(heading="Mean", digits=1),
            Column("sd", "SD", 1),
            Column("median", "Median (quartiles)", 1, ("lower_quartile", "upper_quartile")),
            Column("fifth_centile", "5th centile", 0),
            Column("ninety_fifth_centile", "95th centile", 0),
            with_interval("r", "r with age"),
        ]
        return PrintedTable(
            self.tables["biological_age_by_sex"], columns, Column("clock", format=self.labels)
        )

    @property
    def _clock(self) -> Column:
        return Column("clock", "Clock", self.labels.clock)

    def _grouping(self, name: str) -> str:
        return self.labels.variable(name.removeprefix(USER_PREFIX))
