"""An exposure's terms in each nested model, and its curve."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from bioage.chapters.exposure.models.participants import QUARTILE, QUARTILE_NUMBER, ExposureData
from bioage.chapters.exposure.models.tables import GAP, NONLINEARITY, ODDS, SD, TREND, UNIT
from bioage.cohort.frames import Model
from bioage.stats.fit import Fit
from bioage.stats.ranks import q_values
from bioage.stats.terms import levels_of
from bioage.stats.tidy import Row, result
from bioage.stats.unequal_weights import ENOUGH_EFFECTIVE_DF

CURVE_POINTS = 41
ABOVE_PILE = "above the pile"


def nested_estimates(data: ExposureData, odds: bool = False) -> list[Row]:
    """Return a row of exposure_models.csv for each term of each model."""
    rows = []
    for model in data.models:
        fits = {column: data.fit(column, model, odds=odds) for column in codings(data)}
        terms = term_rows(data, fits.__getitem__)
        if data.coding:
            terms.append({"term": NONLINEARITY} | _nonlinearity(data, model, odds) | data.counts)
        key = data.key | {"model": model.number, "measure": ODDS if odds else GAP}
        rows += [key | row for row in terms]
    return rows


def codings(data: ExposureData) -> list[str]:
    """Return the columns that stand for the exposure, each in a model of its own."""
    return [data.exposure.term, *([QUARTILE, QUARTILE_NUMBER] if data.coding else [])]


def term_rows(data: ExposureData, fit_of: Callable[[str], Fit]) -> list[Row]:
    """Return a row for each level, or for a unit, an SD, the quartiles and their trend."""
    fit = fit_of(data.exposure.term)
    rows = main_rows(data, fit)
    if data.coding:
        per_sd = fit.contrast([data.coding.sd])
        trend = fit_of(QUARTILE_NUMBER).contrast([1])
        rows += [{"term": SD} | per_sd | data.counts]
        rows += level_rows(data, fit_of(QUARTILE), QUARTILE)
        rows += [{"term": TREND} | trend | data.counts]
    return rows


def main_rows(data: ExposureData, fit: Fit) -> list[Row]:
    """Return the row for a unit or doubling, or a row for each exposed level."""
    if data.exposure.is_continuous:
        return [{"term": UNIT} | fit.contrast([1]) | data.counts]
    return level_rows(data, fit, data.exposure.term)


def level_rows(data: ExposureData, fit: Fit, column: str) -> list[Row]:
    """Return a row for each level of a grouping but its first, from the fit of that grouping."""
    sizes = level_sizes(data, column)
    reference, *exposed = sizes
    rows = []
    for level, weights in zip(exposed, np.eye(len(fit.labels)), strict=False):
        # A robust error rests on the smaller group, however large the other is.
        df = min(sizes[level], sizes[reference]) - 1
        is_small = not fit.ratio and df < min(fit.df, ENOUGH_EFFECTIVE_DF)
        row = (replace(fit, df=df) if is_small else fit).contrast(weights)
        # Without an estimate, the levels' sizes would only give a small reference group away.
        size = sizes[level] if np.isfinite(row["estimate"]) else np.nan
        rows.append({"term": level} | row | data.counts | {"n_level": size})
    return rows


def level_sizes(data: ExposureData, column: str) -> dict[Any, int]:
    """Return the number of people at each level of a grouping, in its order."""
    codes, levels = levels_of(data.sample.rows[column])
    return {level: data.sample.people(codes == code) for code, level in enumerate(levels)}


def curve(data: ExposureData) -> pd.DataFrame:
    """Return the last model's difference from the median, between the spline's outer knots."""
    coding = data.coding
    if coding is None or coding.spline is None:
        return pd.DataFrame()
    grid = np.linspace(coding.spline.knots[0], coding.spline.knots[-1], CURVE_POINTS)
    rows = _spline_fit(data, data.models[-1]).curve(coding.spline, grid, coding.median)
    value = np.exp2(grid) if data.exposure.scale == "log2" else grid
    return rows.assign(**data.key, **data.counts, value=value).dropna(subset="estimate")


def with_q_values(table: pd.DataFrame, family: list[str]) -> pd.DataFrame:
    """Return the table with q-values among the rows that agree in `family`.

    A unit and an SD are one test, so they count once and share their q-value.
    """
    repeats = table["term"].eq(SD) & table["term"].shift().eq(UNIT) if "term" in table else False
    p = table["p"].mask(pd.Series(repeats, table.index))
    q = p.groupby([table[key] for key in family]).transform(q_values)
    return table.assign(q=q.mask(pd.Series(repeats, table.index), q.shift()))


def _nonlinearity(data: ExposureData, model: Model, odds: bool) -> Row:
    assert data.coding
    if data.coding.spline is None:
        return result(data.sample.n, "too few different values for a curve")
    return _spline_fit(data, model, odds).nonlinearity(data.coding.spline).iloc[0].to_dict()


def _spline_fit(data: ExposureData, model: Model, odds: bool = False) -> Fit:
    """A pile's true values are unknown, so it has a term of its own and doesn't bend the curve."""
    assert data.coding and data.coding.spline
    spline, pile = data.coding.spline, data.coding.pile
    if pile is None:
        return data.fit(spline, model, odds=odds)
    above = data.candidates[data.exposure.column] > pile
    return data.with_columns({ABOVE_PILE: above}).fit(spline, model, [ABOVE_PILE], odds)
