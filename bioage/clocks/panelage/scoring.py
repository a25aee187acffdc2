"""Scores a frame of people with the `PanelModel`s of several folds."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from bioage.clocks.panelage.model import SUMMARY_COLUMNS, PanelModel


@dataclass(frozen=True)
class PanelScorer:
    """Takes frames of markers in the catalogue's units, `age` and `sex`. Any marker may be absent.

    Attributes:
        markers: The models' markers, in order.
        models: One model for each fold.
        fewest_markers: How many markers a person needs for a score.
        fold_of: Takes `male` and age, and says which one model scores each person. Without it,
            everyone gets the mean of all the models.
    """

    markers: tuple[str, ...]
    models: Sequence[PanelModel]
    fewest_markers: int = 1
    fold_of: Callable[[np.ndarray, np.ndarray], np.ndarray] | None = None

    def __call__(self, people: pd.DataFrame) -> pd.Series:
        """Return each person's biological age."""
        return self._gathered(people, ["biological_age"], PanelModel.ages)["biological_age"]

    def details(self, people: pd.DataFrame) -> pd.DataFrame:
        """Return the model's summary of each person, and the gap to age as `acceleration`."""
        found = self._gathered(people, SUMMARY_COLUMNS, PanelModel.summary)
        found = found.drop(columns="log_hazard")
        return found.assign(acceleration=found["biological_age"] - people["age"])

    def parts(self, people: pd.DataFrame) -> pd.DataFrame:
        """Return the years that each of the frame's markers adds. They add up to `acceleration`."""
        return self._gathered(people, self._markers_in(people), PanelModel.parts)

    def _markers_in(self, people: pd.DataFrame) -> list[str]:
        return [marker for marker in self.markers if marker in people]

    def _gathered(
        self,
        people: pd.DataFrame,
        columns: Sequence[str],
        ask: Callable[[PanelModel, np.ndarray, np.ndarray], np.ndarray],
    ) -> pd.DataFrame:
        import joblib

        markers = self._markers_in(people)
        places = np.array([self.markers.index(marker) for marker in markers], dtype=int)
        inputs = model_inputs(people, markers)
        known = ~np.isnan(inputs)
        can_score = known[:, -2:].all(axis=1) & (known[:, :-2].sum(axis=1) >= self.fewest_markers)
        found = np.zeros((len(people), len(columns)))
        found[~can_score] = np.nan
        shares = [share for share in self._shares(inputs, can_score) if len(share[1])]
        weight = 1 if self.fold_of else 1 / len(self.models)

        def answer(share: tuple[PanelModel, np.ndarray]) -> np.ndarray:
            model, rows = share
            return ask(model, inputs.T.take(rows, axis=1).T, places)

        with threadpool_limits(1), ThreadPoolExecutor(joblib.cpu_count()) as pool:
            for (_, rows), answers in zip(shares, pool.map(answer, shares), strict=True):
                found[rows] += weight * answers
        return pd.DataFrame(found, people.index, list(columns))

    def _shares(
        self, inputs: np.ndarray, can_score: np.ndarray
    ) -> list[tuple[PanelModel, np.ndarray]]:
        """Return each model, with the rows that it scores."""
        rows = np.flatnonzero(can_score)
        if self.fold_of is None:
            return [(model, rows) for model in self.models]
        fold = self.fold_of(inputs[rows, -2], inputs[rows, -1])
        return [(model, rows[fold == number]) for number, model in enumerate(self.models)]


def model_inputs(people: pd.DataFrame, markers: Sequence[str]) -> np.ndarray:
    """Return these markers, then `male` and age, with NaN for whatever is unknown."""
    sex = people["sex"]
    male = sex.isin(["male"]).astype(float).where(sex.isin(["female", "male"]))
    columns = [*(people[marker] for marker in markers), male, people["age"]]
    return np.array([column.to_numpy(float, na_value=np.nan) for column in columns]).T
