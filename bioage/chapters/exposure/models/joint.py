"""Two exposures together: their joint categories, and their interaction."""

from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd

from bioage.chapters.exposure.models.estimates import level_rows, level_sizes
from bioage.chapters.exposure.models.participants import ExposureData, narrowest_design
from bioage.chapters.exposure.models.subgroups import interaction_test
from bioage.chapters.exposure.models.tables import UNIT
from bioage.cohort.exposure import Exposure
from bioage.stats.describe import weighted_quantiles
from bioage.stats.terms import Interaction
from bioage.stats.tidy import Row, result

CATEGORY = "joint category"
HALVES = ["low", "high"]


def with_other(data: ExposureData, other: ExposureData, frame: pd.DataFrame) -> ExposureData:
    """Return the first exposure's data for those who have both, adjusted for neither.

    `frame` is the cohort's `analysis_frame`.
    """
    design = narrowest_design(frame, [data.design, other.design])
    not_for_other = set(data.models[-1].names) - set(other.models[-1].names)
    columns = [other.exposure.column, other.exposure.term, *design.columns]
    both = data.without_covariates(not_for_other).with_columns({c: frame[c] for c in columns})
    return replace(both, design=design)


def joint_categories(data: ExposureData, other: Exposure) -> list[Row]:
    """Return each combination's difference from the one with both at their first level."""
    (first, cut), (second, other_cut) = (_grouped(data, each) for each in (data.exposure, other))
    pairs = list(product(first.cat.categories, second.cat.categories))
    codes = first.cat.codes.astype(int) * len(second.cat.categories) + second.cat.codes
    known = first.notna() & second.notna()
    category = pd.Categorical.from_codes(codes.where(known, -1), range(len(pairs)))
    data = data.with_columns({CATEGORY: pd.Series(category, first.index)})
    rows = [result(data.sample.n), *level_rows(data, data.fit(CATEGORY), CATEGORY)]
    sizes, shared = level_sizes(data, CATEGORY), {"cut": cut, "other_cut": other_cut}
    return [
        row
        | data.key
        | {"other": other.name, "level": level, "other_level": other_level}
        | {"n_people": sizes[number], "is_reference": number == 0}
        | shared
        for number, (row, (level, other_level)) in enumerate(zip(rows, pairs, strict=True))
    ]


def interaction(data: ExposureData, other: Exposure) -> list[Row]:
    """Return each product term, with amounts kept continuous, and the test of them all."""
    terms = [data.exposure.term, other.term]
    fit = data.fit(Interaction(*terms), also=terms)
    shared = data.key | {"other": other.name, "p_interaction": interaction_test(fit)["p"]}
    return [
        {"term": level or UNIT, "other_term": other_level or UNIT}
        | fit.contrast(weights)
        | data.counts
        | shared
        for (_, (level, other_level)), weights in zip(
            fit.labels, np.eye(len(fit.labels)), strict=True
        )
    ]


def _grouped(data: ExposureData, exposure: Exposure) -> tuple[pd.Series, float]:
    """Its levels, or an amount's halves with the weighted median that ends the lower one."""
    values, sample = data.candidates[exposure.column], data.sample
    if not exposure.is_continuous:
        return values, np.nan
    if not sample.n:
        return pd.cut(values, [-np.inf, 0, np.inf], labels=HALVES), np.nan
    known = sample.values(exposure.column)
    cut = float(weighted_quantiles(known, sample.weights, 0.5))
    if cut == known.max() > known.min():  # Over half share the highest value.
        cut = known[known < cut].max()
    return pd.cut(values, [-np.inf, cut, np.inf], labels=HALVES), cut
