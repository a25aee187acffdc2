"""The printed tables of the ranking and the networks, reshaped from the tidy ones."""

from functools import partial

import pandas as pd

from bioage.chapters.exposure.networks import NETWORK_LABELS
from bioage.chapters.exposure.networks.findings import NetworkFindings
from bioage.documents import formats
from bioage.documents.estimate import Estimate
from bioage.documents.printed_tables import Column, N, PrintedTable, with_interval
from bioage.tables.marks import marks

_SET = Column("marker_set", "Set", formats.capital)
_NETWORK = Column("network", "Network", NETWORK_LABELS.__getitem__)
_WHOLE_PERCENT = partial(formats.percent, digits=0)
_CLASSIFIER_MEASURES = {
    "auc": "AUC",
    "accuracy": "Accuracy",
    "majority": "Accuracy of naming the larger group",
    "precision": "Precision",
    "recall": "Recall",
    "f1": "F1",
}


class PrintedNetworks(NetworkFindings):
    """The findings, with each table that the templates print."""

    @property
    def printed_sets(self) -> PrintedTable:
        """The nested sets, and how many people each can score."""
        columns = [
            _SET,
            Column("core_markers", "Core markers", formats.count),
            Column("markers", "With reconstructed markers", formats.count),
            Column("n_before", "Participants with all measured", formats.count),
            Column("n", "Participants after reconstruction", formats.count),
        ]
        return PrintedTable(self.tables["marker_sets"], columns)

    @property
    def printed_reconstruction(self) -> PrintedTable:
        """How well each set's core predicts its other markers."""
        columns = [Column("marker", "Marker", self.labels.marker), N, with_interval(heading="R²")]
        return PrintedTable(self.tables["marker_reconstruction"], columns, _SET)

    @property
    def printed_age_accuracy(self) -> PrintedTable:
        """The age networks' errors, by set and level."""
        rows = self.rows("network_accuracy", split=self.split).dropna(subset="exposure")
        key = ["network", "marker_set", "exposure"]
        others = rows.pivot(index=key, columns="measure", values="estimate")
        columns = [
            Column("marker_set", "Set", formats.capital, width=24),
            Column("exposure", "Group", formats.capital),
            N,
            with_interval(heading="MAE, years"),
            Column("r", "r"),
            Column("r2", "R²"),
            Column("within_5", "Within 5 years", _WHOLE_PERCENT),
            Column("within_10", "Within 10 years", _WHOLE_PERCENT),
        ]
        return PrintedTable(rows.query("measure == 'mae'").join(others, on=key), columns, _NETWORK)

    @property
    def printed_classifiers(self) -> PrintedTable:
        """Each measure, with a column for each set and one for age and sex alone."""
        rows = self.rows("network_accuracy", split=self.split)
        rows = rows[rows["measure"].isin(list(_CLASSIFIER_MEASURES))]
        cells = [Estimate.of(row, digits=3).cell for _, row in rows.iterrows()]
        wide = rows.assign(cell=cells).pivot(index="measure", columns="marker_set", values="cell")
        columns = [
            Column(name, "Age and sex alone" if name == "none" else f"{name.title()} set")
            for name in rows["marker_set"].unique()
        ]
        wide = wide.reindex(list(_CLASSIFIER_MEASURES)).rename(_CLASSIFIER_MEASURES).reset_index()
        return PrintedTable(wide, [Column("measure", "Measure"), *columns])

    @property
    def printed_calls(self) -> PrintedTable:
        """The classifier's calls in each age band, as counts and percentages of the true level."""
        rows = self.tables["exposure_confusion"].reset_index(drop=True)
        withheld = marks(rows, "n")
        rows["cell"] = [
            withheld.get(row, f"{formats.count(n)} ({_WHOLE_PERCENT(share)})" if n else "0")
            for row, (n, share) in enumerate(zip(rows["n"], rows["share"], strict=True))
        ]
        rows["call"] = [
            f"{formats.capital(true)}, called {called}"
            for true, called in zip(rows["exposure"], rows["predicted_bin"], strict=True)
        ]
        wide = rows.pivot(index="age_band", columns="call", values="cell")
        wide = wide.reindex(rows["age_band"].unique()).reset_index()
        if withheld:
            wide["withheld"] = "n withheld"
        calls = [Column(call, call) for call in rows["call"].unique()]
        return PrintedTable(wide, [Column("age_band", "Age, years", self.labels), *calls])

    @property
    def printed_dependence(self) -> PrintedTable:
        """Mean predictions before and after one input is changed."""
        rows = self.tables["network_dependence"]
        in_percent = pd.Series(100, rows.index).where(rows["network"].eq("classifier"), 1)
        numbers = rows[["mean_at_0", "mean_at_1", "estimate", "ci_low", "ci_high"]]
        changes = {
            "sex": "Female to male",
            "exposure": f"{formats.capital(self.trained['reference'])} to {self.trained['level']}",
        }
        columns = [
            _NETWORK,
            Column("input", "Input changed", changes.__getitem__),
            N,
            Column("mean_at_0", "Before", 1),
            Column("mean_at_1", "After", 1),
            with_interval(heading="Change", digits=1),
        ]
        return PrintedTable(rows.assign(**numbers.mul(in_percent, axis=0)), columns)

    @property
    def printed_search(self) -> PrintedTable:
        """The grid search, best first."""
        columns = [
            Column("hidden", "Layers"),
            Column("dropout", "Dropout", _WHOLE_PERCENT),
            Column("optimiser", "Optimiser", formats.capital),
            Column("decay", "Weight decay", 1),
            N,
            with_interval(heading="Cross-validated loss", digits=3),
        ]
        return PrintedTable(self.tables["network_search"], columns, _NETWORK)
