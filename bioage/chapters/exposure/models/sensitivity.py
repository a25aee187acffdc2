"""The primary result under other choices, and how much confounding would explain it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from bioage.chapters.exposure.models.estimates import main_rows
from bioage.chapters.exposure.models.participants import ACCELERATION, ExposureData
from bioage.clocks.scores import Scores
from bioage.cohort.model import Cohort
from bioage.stats.describe import weighted_sd
from bioage.stats.e_values import e_values
from bioage.stats.tidy import Row


def sensitivity_rows(
    cohort: Cohort,
    unscored: ExposureData,
    leading: Scores,
    clocks: Sequence[Scores],
    imputed: Sequence[Row],
) -> list[Row]:
    """Return the last model's first term under each clock, and under other choices.

    The choices are varied for the `leading` clock. `imputed` has that clock's pooled rows, if any.
    """
    data = unscored.scored_by(leading)
    limited = data.sample.people(leading.limited.loc[data.sample.rows.index].to_numpy())
    rows = [_first_row("main", data) | {"n_limited": limited}]
    others = [scores for scores in clocks if scores.name != leading.name]
    rows += [_first_row("other_clock", unscored.scored_by(scores)) for scores in others]
    if data.design.weight:
        rows.append(
            _first_row("unweighted", replace(data, design=replace(data.design, weight=None)))
        )
    rows.append(_first_row("unlimited", data.with_columns({ACCELERATION: leading.unlimited})))
    rows += [row | {"analysis": "imputed"} | _e_values(row, data) for row in imputed[:1]]
    is_ill = already_ill(cohort, but=data.exposure.name)
    if is_ill.any():
        rows.append(_first_row("without_illness", data.among(~is_ill)))
    return rows


def already_ill(cohort: Cohort, but: str) -> pd.Series:
    """Return the rows known to have one of the study's diseases or endpoints at their visit."""
    diseases = [disease.column for disease in cohort.study.diseases if disease.column != but]
    prevalent = [endpoint.prevalent for endpoint in cohort.endpoints if endpoint.prevalent]
    return cohort.columns[diseases].eq(1).any(axis=1) | cohort.people[prevalent].eq(1).any(axis=1)


def _first_row(analysis: str, data: ExposureData) -> Row:
    row = main_rows(data, data.fit(data.exposure.term))[0]
    return data.key | {"analysis": analysis} | row | _e_values(row, data)


def _e_values(row: Row, data: ExposureData) -> Row:
    """An amount's E-value is for one SD of it, since its unit is arbitrary."""
    spread = weighted_sd(data.sample.values(ACCELERATION), data.sample.weights)
    scale = (data.coding.sd if data.coding else 1) / spread if spread > 0 else np.nan
    point, interval = e_values(*(scale * row[name] for name in ("estimate", "ci_low", "ci_high")))
    return {"e_value": point, "e_value_interval": interval}
