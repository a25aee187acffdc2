"""How the rows were sampled, and the one variance formula that follows from it.

Every estimator works out each row's influence on its estimate. `Sample.covariance` turns those
into independent, clustered or survey (Taylor-linearised) errors.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

if TYPE_CHECKING:
    from scipy import sparse


@dataclass(frozen=True)
class Design:
    """Names of the design's columns. `Design()` means independent rows of equal weight.

    Make it once, with `Design.of`, and pass it with any subset of rows that has those columns:
    the subset is treated as a subpopulation. For other weights use
    `dataclasses.replace(design, weight="fasting_weight")`. Rows whose weight is zero or missing
    are left out. A stratum with one PSU is centred on the grand mean, as with R's
    `survey.lonely.psu = "adjust"`. `person` tells people apart where a `cluster` holds several.
    """

    cluster: str | None = None
    weight: str | None = None
    stratum: str | None = None
    psu: str | None = None
    sampling_units: pd.DataFrame | None = field(default=None, compare=False, repr=False)
    person: str | None = None

    @classmethod
    def of(
        cls,
        rows: pd.DataFrame,
        sampling_units: pd.DataFrame | None = None,
        *,
        person: str,
        family: str | None = None,
        weight: str | None = None,
        stratum: str | None = None,
        psu: str | None = None,
    ) -> "Design":
        """Return the design made by those of the named columns that `rows` has.

        Errors are clustered by family, or else by person where visits repeat. `sampling_units`
        lists the strata and PSUs from before anyone was excluded.
        """
        family, weight, stratum, psu = (
            name if name in rows else None for name in (family, weight, stratum, psu)
        )
        repeating = person if rows[person].duplicated().any() else None
        cluster = family or repeating
        if (weight or stratum or psu) and (sampling_units is None or not psu):
            sampling_units = rows[[name for name in (family or person, stratum, psu) if name]]
        return cls(cluster, weight, stratum, psu, sampling_units, person if family else None)

    @property
    def is_survey(self) -> bool:
        """Whether there are weights, strata or sampling units."""
        return bool(self.weight or self.stratum or self.psu)

    @property
    def is_independent(self) -> bool:
        """Whether each row is an unrelated person of equal weight."""
        return not self.is_survey and not self.cluster

    @property
    def columns(self) -> list[str]:
        """The columns that a frame must have to be analysed under this design."""
        names = (self.person, self.cluster, self.weight, self.stratum, self.psu)
        return [name for name in names if name]

    def sample(self, frame: pd.DataFrame, columns: Iterable[str]) -> "Sample":
        """Return the rows that have finite values in all of `columns`, and a weight."""
        # Column by column, since selecting from a wide frame costs more than many a model.
        arrays = {name: frame[name].array for name in dict.fromkeys([*columns, *self.columns])}
        complete = np.ones(len(frame), dtype=bool)
        for values in arrays.values():
            is_float = values.dtype.kind == "f"
            complete &= np.isfinite(np.asarray(values, float)) if is_float else ~values.isna()
        if self.weight:
            complete &= arrays[self.weight].to_numpy(float, na_value=0) > 0
        kept = np.flatnonzero(complete)
        rows = {name: values[kept] for name, values in arrays.items()}
        return Sample(pd.DataFrame(rows, frame.index[kept], copy=False), self)

    @cached_property
    def units_in_strata(self) -> pd.Series:
        """How many sampling units each stratum had before any row was left out."""
        units = self.sampling_units
        if units is None:
            return pd.Series(dtype=float)
        unit = self.psu or self.cluster
        if unit:
            units = units[[name for name in (self.stratum, unit) if name]].dropna()
            units = units.drop_duplicates()
        counts = units[self.stratum].value_counts() if self.stratum else pd.Series([len(units)])
        return counts.set_axis(counts.index.astype(object))


INDEPENDENT = Design()


class Sample:
    """Complete `rows` with their `weights` (mean 1) and their place in the design."""

    def __init__(self, rows: pd.DataFrame, design: Design) -> None:
        self.rows, self.design, self.n = rows, design, len(rows)
        self.weights = self.values(design.weight) if design.weight else np.ones(self.n)
        if self.n:
            self.weights = self.weights / self.weights.mean()

        self.has_unequal_weights = bool(self.n and np.ptp(self.weights) > 0)

        stratum, strata = np.zeros(self.n, dtype=int), pd.Index([0])
        if design.stratum:
            stratum, strata = pd.factorize(rows[design.stratum])
        unit = np.arange(self.n)
        self._stratum_of_unit = stratum
        if column := design.psu or design.cluster:
            unit, nested = pd.factorize(pd.factorize(rows[column])[0] * len(strata) + stratum)
            self._stratum_of_unit = nested % len(strata)
        self._unit = unit
        self.units = len(self._stratum_of_unit)
        self._seen = np.bincount(self._stratum_of_unit, minlength=len(strata))
        sampled = design.units_in_strata.reindex(strata.astype(object)).to_numpy(float)
        self._sampled = np.fmax(self._seen, sampled)
        self.df = self.units - len(strata)

    def values(self, column: str) -> np.ndarray:
        """Return a column as an array of numbers."""
        return self.rows[column].to_numpy(float)

    @cached_property
    def _person(self) -> np.ndarray:
        return pd.factorize(self.rows[self.design.person or self.design.cluster])[0]

    def by_person(self, values: np.ndarray) -> np.ndarray:
        """Return `values`, a vector or rows by columns, summed over each person's visits."""
        if not self.design.cluster:
            return values
        return summing_matrix(self._person, self._person.max(initial=-1) + 1) @ values

    def effective_size(self, among: np.ndarray | None = None) -> float:
        """Return Kish's effective number of people: as many of equal weight would tell as much."""
        weights = self.by_person(self.weights if among is None else self.weights * among)
        return float(weights.sum() ** 2 / (weights @ weights)) if weights.any() else 0.0

    def people(self, among: np.ndarray | None = None) -> int:
        """Return the number of people, which is fewer than rows when visits repeat."""
        among = np.ones(self.n, dtype=bool) if among is None else among
        counted = np.bincount(self._person[among]) if self.design.cluster else among
        return int(np.count_nonzero(counted))

    def mean(self, values: np.ndarray, among: np.ndarray | None = None) -> tuple[float, np.ndarray]:
        """Return a weighted mean, and each row's influence on it."""
        weights = self.weights if among is None else self.weights * among
        share = weights / weights.sum()
        mean = float(share @ values)
        return mean, share * (values - mean)

    @cached_property
    def _into_units(self) -> "sparse.csc_array":
        return summing_matrix(self._unit, self.units)

    @cached_property
    def _into_strata(self) -> "sparse.csc_array":
        return summing_matrix(self._stratum_of_unit, len(self._seen))

    def deviations(self, influence: np.ndarray) -> np.ndarray:
        """Return a matrix D, linear in `influence` (rows by estimates): D'D is the covariance."""
        totals = influence.reshape(self.n, -1)
        if self.units < self.n:
            totals = self._into_units @ totals
        lonely = self._sampled < 2
        centre = (self._into_strata @ totals) * (~lonely / self._sampled)[:, None]
        scale = np.sqrt(self._sampled / np.maximum(self._sampled - 1, 1))[:, None]
        stratum = self._stratum_of_unit if len(centre) > 1 else slice(None)
        # Units with nobody in this subpopulation count with a total of zero.
        absent = np.sqrt(self._sampled - self._seen)[:, None] * centre * scale
        return np.vstack([(totals - centre[stratum]) * scale[stratum], absent])

    def covariance(self, influence: np.ndarray) -> np.ndarray:
        """Return the covariance of the estimates on which rows have this `influence`."""
        deviations = self.deviations(influence)
        return deviations.T @ deviations

    def se(self, influence: np.ndarray) -> float:
        """Return one estimate's standard error, or NaN if the design can give none."""
        return float(np.sqrt(self.covariance(influence)[0, 0])) if self.df > 0 else np.nan

    def units_and_df(self, among: np.ndarray) -> tuple[int, int]:
        """Return the `units` and `df` that a sample of the marked rows alone would have."""
        seen = np.bincount(self._unit, among, self.units) > 0
        units = int(np.count_nonzero(seen))
        return units, units - int(np.count_nonzero(np.bincount(self._stratum_of_unit, seen)))

    def residual_df(self, parameters: int, df: int | None = None) -> tuple[float, str]:
        """Return a survey model's degrees of freedom, as in R, and a note if they ran out.

        `df` is that of the model's own rows, if they are only some of the sample's.
        """
        df = self.df if df is None else df
        if (left := df + 1 - parameters) > 0:
            return left, ""
        return df, "the design's degrees of freedom are used, as covariates would leave none"


def summing_matrix(group: np.ndarray, groups: int) -> "sparse.csc_array":
    """Return the matrix that adds up rows by `group`."""
    from scipy import sparse

    count = len(group)
    return sparse.csc_array((np.ones(count), group, np.arange(count + 1)), shape=(groups, count))
