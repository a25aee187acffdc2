"""Hazard ratios of age acceleration: under the nested models, by quartile and as a curve."""

import numpy as np
import pandas as pd

from bioage.chapters.mortality.followed import Acceleration, Followed
from bioage.chapters.mortality.tables import (
    AGE_AND_SEX,
    COMMON,
    EVERYONE,
    HAZARD_RATIO,
    LATE,
    QUARTILES,
    SUBDISTRIBUTION,
    UNLIMITED,
)
from bioage.clocks.scores import Scores
from bioage.stats.coding import AmountCoding
from bioage.stats.cox import proportional_hazards
from bioage.stats.fit import Fit
from bioage.stats.ranks import q_values

EARLY_YEARS = 2
CURVE_POINTS = 41
# The curve stops this far, and at least this many people, short of each extreme.
_CURVE_TAIL, _PEOPLE_IN_TAIL = 0.01, 10
_COLUMNS = [
    *("endpoint", "clock", "sample", "model", "measure", "per"),
    *("estimate", "ci_low", "ci_high", "se", "p", "n", "events", "deaths", "sd", "note"),
]


def hazard_ratios(followed: Followed, scores: Scores) -> pd.DataFrame:
    """Return a clock's ratios for a year and an SD, under every model, as in hazard_ratios.csv."""
    acceleration = Acceleration.of(followed.cohort, scores)
    return with_hazard_q_values(nested_ratios(followed, acceleration))


def nested_ratios(followed: Followed, acceleration: Acceleration) -> pd.DataFrame:
    """Return the ratios of the nested models and of the last model's sensitivity analyses."""
    everyone = acceleration.added_to(followed)
    common, last = everyone.complete(), followed.last_model
    fits = {model: common.cox("acceleration", model) for model in followed.models}
    later = common.among(common.rows[followed.endpoint.time] > EARLY_YEARS)
    fits[LATE] = later.cox("acceleration", last)
    tables = [_per_unit(fit, acceleration, model) for model, fit in fits.items()]

    unlimited = common.assign(acceleration=acceleration.unlimited)
    limited = int(unlimited.rows["acceleration"].ne(common.rows["acceleration"]).sum())
    fit = unlimited.cox("acceleration", last) if limited else fits[last]
    tables.append(_per_unit(fit, acceleration, UNLIMITED).assign(n_limited=limited))
    if common.has_competing_events:
        for model in dict.fromkeys([AGE_AND_SEX, last]):
            fit = common.fine_gray("acceleration", model)
            tables.append(_per_unit(fit, acceleration, model).assign(measure=SUBDISTRIBUTION))

    # Only a model with fewer covariates than the last can use more people.
    if len(everyone.rows) > len(common.rows):
        fits[AGE_AND_SEX] = everyone.cox("acceleration", AGE_AND_SEX)
    for model in dict.fromkeys([AGE_AND_SEX, last, LATE]):
        tables.append(_per_unit(fits[model], acceleration, model).assign(sample=EVERYONE))
    return _stacked(tables, followed, acceleration)


def last_model_ratios(followed: Followed, acceleration: Acceleration) -> pd.DataFrame:
    """Return the ratios of the last model alone."""
    last = followed.last_model
    fit = acceleration.added_to(followed).cox("acceleration", last)
    return _stacked([_per_unit(fit, acceleration, last)], followed, acceleration)


def quartile_ratios(in_quartiles: Followed, acceleration: Acceleration) -> pd.DataFrame:
    """Return each quartile's ratio against the first, and their trend, under every model."""
    common = in_quartiles.complete()
    common = common.assign(trend=common.rows["quartile"].cat.codes.astype(float))
    tables = []
    for model in common.models:
        for term, names in {"quartile": QUARTILES[1:], "trend": ["trend"]}.items():
            tables.append(common.cox(term, model).table().assign(model=model, per=names))
    if common.has_competing_events:
        table = common.fine_gray("quartile", common.last_model).table()
        tables.append(
            table.assign(model=common.last_model, per=QUARTILES[1:], measure=SUBDISTRIBUTION)
        )
    return _stacked(tables, in_quartiles, acceleration)


def spline_ratios(followed: Followed, acceleration: Acceleration) -> dict[str, pd.DataFrame]:
    """Return the last model's curve against no acceleration, and its test of non-linearity."""
    common, last = acceleration.added_to(followed).complete(), followed.last_model
    sample = common.design.sample(common.rows, ["acceleration"])
    events = int(common.rows[followed.endpoint.event].sum())
    spline = AmountCoding.of(sample, "acceleration", events=events).spline
    if spline is None:
        return {}
    fit = common.cox(spline, last)
    test = fit.nonlinearity(spline).assign(model=last, per="nonlinearity", **fit.extras)
    tables = {"hazard_ratios": _stacked([test], followed, acceleration)}

    people_in_tail = max(_PEOPLE_IN_TAIL, followed.cohort.study.smallest_group)
    tail = max(_CURVE_TAIL, people_in_tail / len(common.rows))
    if tail < 0.25:
        low, high = common.rows["acceleration"].quantile([tail, 1 - tail]).round(1)
        curve = fit.curve(spline, np.unique(np.linspace(low, high, CURVE_POINTS).round(3)), 0)
        curve = curve.dropna(subset="estimate").rename(columns={"at": "acceleration"})
        curve = curve[["acceleration", "estimate", "ci_low", "ci_high"]]
        tables["hazard_splines"] = labelled(curve, followed, acceleration)
    return tables


def proportionality(followed: Followed, acceleration: Acceleration) -> pd.DataFrame:
    """Return the test of whether the hazard ratio, at equal age and sex, changes with time."""
    test = proportional_hazards(
        acceleration.added_to(followed).rows,
        followed.endpoint.on_time_scale,
        "acceleration",
        followed.adjusters(AGE_AND_SEX),
        followed.design,
    )
    test = test.assign(sample=EVERYONE)[["sample", "n", "statistic", "p", "note"]]
    return labelled(test, followed, acceleration)


def labelled(table: pd.DataFrame, followed: Followed, acceleration: Acceleration) -> pd.DataFrame:
    """Return the table with the keys `endpoint` and `clock` in front."""
    keys = {"endpoint": followed.endpoint.label, "clock": acceleration.clock}
    return table.assign(**keys)[[*keys, *table.columns.drop(list(keys), errors="ignore")]]


def with_hazard_q_values(table: pd.DataFrame, p: str = "p", q: str = "q") -> pd.DataFrame:
    """Return the table with q-values after its p-values, within each family of tests."""
    families = [key for key in ("sample", "measure", "per", "split", "shape") if key in table]
    values = table.groupby(families)[p].transform(q_values) if families else q_values(table[p])
    table = table.drop(columns=q, errors="ignore")
    table.insert(list(table).index(p) + 1, q, values)
    return table


def _per_unit(fit: Fit, acceleration: Acceleration, model: str) -> pd.DataFrame:
    sizes = {"year": 1.0} if acceleration.in_years else {}
    sizes["sd"] = acceleration.sd
    return pd.DataFrame(
        {"model": model, "per": per} | fit.contrast([size]) | fit.extras
        for per, size in sizes.items()
    )


def _stacked(
    tables: list[pd.DataFrame], followed: Followed, acceleration: Acceleration
) -> pd.DataFrame:
    defaults = {"sample": COMMON, "measure": HAZARD_RATIO}
    table = pd.concat(tables, ignore_index=True)
    table = table.assign(**{key: value for key, value in defaults.items() if key not in table})
    table = table.fillna(defaults).assign(deaths=table["events"], sd=acceleration.sd)
    table = labelled(table, followed, acceleration)
    return table[[*_COLUMNS, *table.filter(["n_limited"])]]
