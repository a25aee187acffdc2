"""How well the networks do, all judged on the same people."""

import numpy as np
import pandas as pd
from sklearn.base import is_classifier

from bioage.chapters.binning import bin_centres, binned_counts
from bioage.chapters.exposure.networks.fitting import Network
from bioage.cohort.frames import age_bands, design_of
from bioage.cohort.model import Cohort
from bioage.stats.accuracy import age_accuracy, calibration_bins, classifier_accuracy, confusion
from bioage.stats.design import Design
from bioage.stats.groups import quantile_groups

_AGE_MEASURES = ["r", "r2", "mae", "within_5", "within_10"]
_ESTIMATE = ["estimate", "ci_low", "ci_high", "n", "note"]
_EXPOSED_IN_A_BIN = 50


class CommonPeople:
    """The reference and exposed people who have every set's core."""

    def __init__(
        self, cohort: Cohort, levels: pd.Series, exposed: np.ndarray, common: np.ndarray
    ) -> None:
        # Unweighted: accuracy describes the networks, not the population.
        self.design = Design(cluster=design_of(cohort).cluster)
        self.smallest_group = cohort.study.smallest_group
        self.edges = cohort.study.age_bands
        self.rows = common & ~np.isnan(exposed)
        people = cohort.people[self.rows]
        self.people = people.assign(
            exposed=exposed[self.rows],
            exposure=levels[self.rows].cat.remove_unused_categories(),
            split=np.where(people["split"].eq("test"), "test", "cv"),
            age_band=age_bands(people["age"], self.edges),
        )

    def _scored(self, network: Network) -> pd.DataFrame:
        return self.people.assign(predicted=network.predicted[self.rows])

    def measures(self, networks: list[Network]) -> pd.DataFrame:
        """A classifier's rows have no `exposure`, as they are about both groups."""
        parts = [
            self._measures(network).assign(network=network.task, marker_set=network.marker_set)
            for network in networks
        ]
        key = ["network", "marker_set", "exposure", "split", "measure"]
        return pd.concat(parts, ignore_index=True)[[*key, *_ESTIMATE]]

    def _measures(self, network: Network) -> pd.DataFrame:
        frame = self._scored(network)
        if is_classifier(network.estimator):
            return classifier_accuracy(frame, "exposed", "predicted", self.design, by="split")
        found = age_accuracy(frame, "predicted", self.design, by=["exposure", "split"], age="age")
        return found[found["measure"].isin(_AGE_MEASURES)]

    def calibration(self, classifier: Network) -> pd.DataFrame:
        """The share exposed in equal groups of held-out probability: ten, if there are enough."""
        frame = self._scored(classifier)
        groups = int(np.clip(frame["exposed"].sum() // _EXPOSED_IN_A_BIN, 3, 10))
        table = calibration_bins(frame, "exposed", "predicted", self.design, groups)
        # A share gives away its numerator, so that is counted where small ones will be withheld.
        cases = frame["exposed"].groupby(quantile_groups(frame["predicted"].to_numpy(), groups))
        table["cases"] = table["group"].map(cases.sum())
        table = table.rename(columns={"estimate": "share", "ci_low": "low", "ci_high": "high"})
        return table[["group", "n", "cases", "predicted", "share", "low", "high"]]

    def density(self, preferred: dict[str, Network]) -> pd.DataFrame:
        """Counts by level, age and predicted age, for each preferred network that predicts age."""

        def keys_of(predicted: pd.Series, width: int) -> dict[str, pd.Series]:
            return {
                "exposure": self.people["exposure"],
                "age_bin": bin_centres(self.people["age"], width),
                "predicted_bin": bin_centres(predicted, width),
            }

        predictions = {
            task: self._scored(network)["predicted"]
            for task, network in preferred.items()
            if not is_classifier(network.estimator)
        }
        return binned_counts(predictions, keys_of, self.smallest_group)

    def confusions(self, preferred: dict[str, Network]) -> dict[str, pd.DataFrame]:
        """Unweighted counts of held-out predictions, from cross-validation and the test set."""
        frame = self._scored(preferred["age"])
        frame["called"] = age_bands(frame["predicted"], self.edges)
        bands = confusion(frame, "age_band", "called", by="exposure")
        tables = {"age_confusion": bands.rename(columns={"truth": "true_band"})}
        if "classifier" in preferred:
            frame = self._scored(preferred["classifier"])
            called = (frame["predicted"] >= 0.5).astype(int)
            frame["called"] = pd.Categorical.from_codes(called, dtype=frame["exposure"].dtype)
            overall = confusion(frame, "exposure", "called")
            overall.insert(0, "age_band", "all")
            parts = [overall, confusion(frame, "exposure", "called", by="age_band")]
            both = pd.concat(parts, ignore_index=True)
            tables["exposure_confusion"] = both.rename(columns={"truth": "exposure"})
        return {
            name: table.rename(columns={"predicted": "predicted_bin"})
            for name, table in tables.items()
        }


def preferred(measures: pd.DataFrame, networks: list[Network]) -> dict[str, Network]:
    """For each task, the set with the best cross-validated AUC, or MAE in the reference group."""
    cv = measures[measures["split"].eq("cv") & measures["measure"].isin(["mae", "auc"])]
    # The reference group's row is the first of each network's.
    found = cv.drop_duplicates(["network", "marker_set"]).set_index(["network", "marker_set"])
    loss = found["estimate"].where(found["measure"].eq("mae"), -found["estimate"]).fillna(np.inf)
    return {
        task: min(
            (network for network in networks if network.task == task),
            key=lambda network: loss[network.task, network.marker_set],
        )
        for task in dict.fromkeys(network.task for network in networks)
    }
