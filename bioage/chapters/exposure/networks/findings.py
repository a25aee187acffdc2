"""What the ranking and the networks allow a template to say."""

from typing import Any

import pandas as pd

from bioage.documents.estimate import Estimate
from bioage.documents.findings import ChapterFindings

_LEADERS = 3


class NetworkFindings(ChapterFindings):
    """The networks compare the first exposure's reference with its first exposed level."""

    @property
    def leading_markers(self) -> list[str]:
        """The markers that the forests relied on most."""
        return list(self.tables["marker_ranking"].query("importance > 0")["marker"].head(_LEADERS))

    @property
    def largest_set(self) -> pd.Series:
        """Its row of marker_sets.csv."""
        return self.tables["marker_sets"].iloc[-1]

    @property
    def reconstruction_r2(self) -> float:
        """The median R² of the regressions that fill the largest set's gaps."""
        rows = self.rows("marker_reconstruction", marker_set=self.largest_set["marker_set"])
        return rows["estimate"].median()

    @property
    def trained(self) -> dict[str, Any]:
        """How the networks were trained, and on which two levels."""
        return self.facts["networks"]

    @property
    def split(self) -> str:
        """`test`, unless that is too small for the reference group's error."""
        errors = self.rows("network_accuracy", split="test", exposure=self.trained["reference"])
        return "test" if errors["estimate"].notna().any() else "cv"

    def measure(self, network: str, measure: str, level: str | None = None) -> pd.Series:
        """One row about the network's preferred set, or a blank one if the level has nobody."""
        keys = {"network": network, "measure": measure, "split": self.split}
        if network in self.trained["preferred"]:
            keys["marker_set"] = self.trained["preferred"][network]
        if level:
            keys["exposure"] = level
        return self.rows("network_accuracy", **keys).reset_index(drop=True).reindex([0]).iloc[0]

    def error(self, network: str, level: str) -> Estimate:
        """An age network's mean absolute error in one level."""
        return Estimate.of(self.measure(network, "mae", level), unit="years")

    def auc(self, network: str = "classifier") -> Estimate:
        """The area under the curve of the `classifier`, or of `age_and_sex` alone."""
        return Estimate.of(self.measure(network, "auc"), null=0.5, digits=3)

    def relied_on(self, network: str) -> list[str]:
        """The leading inputs whose shuffling clearly raised this network's error."""
        rows = self.rows("network_importance", network=network)
        return list(rows.query("ci_low > 0")["input"].head(_LEADERS))

    @property
    def exposure_as_input(self) -> dict[str, Any]:
        """The exposure's `place` among the age network's `inputs`, and the `rise` in error."""
        ranked = self.rows("network_importance", network="age_with_exposure")
        place = list(ranked["input"]).index("exposure")
        rise = Estimate.of(ranked.iloc[place], unit="years")
        return {"place": place + 1, "inputs": len(ranked), "rise": rise}

    @property
    def dependence_on_exposure(self) -> Estimate | None:
        """The change in predicted age when only the exposure is changed."""
        rows = self.rows("network_dependence", input="exposure")
        return Estimate.of(rows.iloc[0], unit="years", digits=1) if len(rows) else None
