"""An exposure's effect on a clock, in years, between people of equal age and sex.

Each exposed level is compared with the reference alone, and is the key `level`. Age and sex are
always allowed for, so no `adjust` gives the model of age and sex. `by` names the columns that make
subgroups, such as sex and age band; without it the result is pooled.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from bioage.stats.compared import Compared
from bioage.stats.design import INDEPENDENT, Design, Sample
from bioage.stats.groups import subgroups
from bioage.stats.reference_curve import ReferenceCurve
from bioage.stats.regression import fit_regression
from bioage.stats.shift import estimate_shift
from bioage.stats.splines import choose_knots
from bioage.stats.terms import Adjusters, Interaction, Spline, Term, columns_of
from bioage.stats.tidy import FEWEST_PEOPLE, NotEstimable, result

FEWEST_FOR_A_TREND = 20
SHAPE_DF = 3


def gap_years(
    frame: pd.DataFrame,
    compared: Compared,
    acceleration: str,
    adjust: Adjusters = (),
    design: Design = INDEPENDENT,
    by: str | Sequence[str] = (),
) -> pd.DataFrame:
    """Return the difference in acceleration, exposed less reference.

    The model has its own spline of age by sex, so its errors allow for the curve having been
    estimated. Key: `level`, then `by`. Extras: `n_exposed, n_reference`.
    """
    rows, adjust = [], [compared.age_by_sex, *adjust]
    for level, pair in compared.pairs(frame, [acceleration, *columns_of(adjust)], design, by):
        for key, member in subgroups(pair, by):
            group = pair[member]
            fit = fit_regression(group, acceleration, compared.exposure, adjust, design)
            sample, exposed = Sample(group, design), compared.is_exposed(group)
            # A robust error rests on the smaller group, however large the other is.
            smaller = min(sample.people(exposed), sample.people(~exposed))
            fit = replace(fit, df=min(fit.df, smaller - 1))
            counts = {"n_exposed": exposed.sum(), "n_reference": (~exposed).sum()}
            rows.append({"level": level} | key | fit.contrast([1]) | counts)
    return pd.DataFrame(rows)


def gap_change_with_age(
    frame: pd.DataFrame,
    compared: Compared,
    acceleration: str,
    adjust: Adjusters = (),
    design: Design = INDEPENDENT,
) -> pd.DataFrame:
    """Return how much the gap grows for each decade of age. Key: `level`.

    Extra: `p_any_shape`, which tests a curved change too. Where the clock's curve flattens, even
    a constant shift narrows the gap: `p_constant` from `equivalent_years` tests the shift itself.
    """
    rows, adjust = [], [compared.age_by_sex, compared.exposure, *adjust]
    for level, pair in compared.pairs(frame, [acceleration, *columns_of(adjust)], design):
        exposed = pair[compared.is_exposed(pair)]
        if Sample(exposed, design).people() < FEWEST_FOR_A_TREND:
            why = "too few exposed people"
            rows.append({"level": level} | result(len(pair), why, p_any_shape=np.nan))
            continue
        line = Interaction(compared.age, compared.exposure)
        row = fit_regression(pair, acceleration, line, adjust, design).contrast([10])
        p = np.nan
        if curve := _spline_among(exposed, compared.age, SHAPE_DF):
            shape = Interaction(curve, compared.exposure)
            p = fit_regression(pair, acceleration, shape, adjust, design).joint_test().loc[0, "p"]
        rows.append({"level": level} | row | {"p_any_shape": p})
    return pd.DataFrame(rows)


def dose_response(
    frame: pd.DataFrame,
    compared: Compared,
    acceleration: str,
    dose: str,
    adjust: Adjusters = (),
    design: Design = INDEPENDENT,
    points: int = 25,
) -> pd.DataFrame:
    """Return the gap from the reference group along a spline of `dose` among the exposed.

    Doses build up with age, so a gap that changes with age would pass for an effect of dose. The
    gap therefore has its own curve of age, and is averaged over the exposed group's ages.

    Key: `level, dose`, from the 5th to the 95th percentile. Extras: `n_exposed`, `p_dose` (the gap
    differs between doses) and `p_curved` (not in a straight line). The reference needs no dose.
    """
    tables, adjust = [], [compared.age_by_sex, *adjust]
    dosed = frame.assign(**{dose: frame[dose].where(compared.is_exposed(frame), 0)})
    for level, pair in compared.pairs(dosed, [acceleration, dose, *columns_of(adjust)], design):
        exposed = Sample(pair[compared.is_exposed(pair)], design)
        of_dose = _spline_among(exposed.rows, dose, min(SHAPE_DF, exposed.rows[dose].nunique() - 1))
        if exposed.people() < FEWEST_FOR_A_TREND or of_dose is None:
            row = result(len(pair), "too few people with different doses", n_exposed=exposed.n)
            key, tests = {"level": level, "dose": np.nan}, {"p_dose": np.nan, "p_curved": np.nan}
            tables.append(pd.DataFrame([key | row | tests]))
            continue
        lowest, highest = np.quantile(exposed.values(dose), [0.05, 0.95])
        grid = np.linspace(lowest, highest, points)
        by_dose = Interaction(of_dose, compared.exposure)
        weights: dict[Term, np.ndarray] = {
            compared.exposure: np.ones((1, 1)),
            by_dose: of_dose.basis(grid),
        }
        if of_age := _spline_among(exposed.rows, compared.age, SHAPE_DF):
            average = exposed.weights @ of_age.basis(exposed.values(compared.age)) / exposed.n
            weights[Interaction(of_age, compared.exposure)] = average
        fit = fit_regression(pair, acceleration, list(weights), adjust, design)
        curve = fit.contrasts(sum(fit.weights_for(*term) for term in weights.items()))
        bends = np.array([term == by_dose and part[0] > 0 for term, part in fit.labels])
        tables.append(
            pd.DataFrame({"level": level, "dose": grid})
            .join(curve)
            .assign(
                n_exposed=exposed.n,
                p_dose=fit.joint_test(by_dose).loc[0, "p"],
                p_curved=fit.test(bends).loc[0, "p"],
            )
        )
    return pd.concat(tables, ignore_index=True)


def equivalent_years(
    frame: pd.DataFrame,
    compared: Compared,
    predicted: str,
    adjust: Adjusters = (),
    design: Design = INDEPENDENT,
    by: str | Sequence[str] = (),
) -> pd.DataFrame:
    """Return how much older reference people would have to be to be predicted as the exposed are.

    `predicted` is the clock's uncorrected age. The curve always comes from all reference people;
    `by` divides only the exposed. The interval holds the shifts that a test does not reject, with
    the curve's uncertainty counted; `p` tests no shift, and `se` is the interval's equivalent.
    `n` counts the exposed rows used: those whose shifted age the reference group covers.

    NaN, with a note, where the curve is flat or runs out, or the data contradict one shift.
    Key: `level`, then `by`. Extras: `n_reference`; `p_constant`, the test that one shift fits all
    ages and both sexes; `closest_shift`, which survives that test, for drawing and never to quote.
    """
    rows, columns = [], [*compared, predicted, *columns_of(adjust)]
    for level, pair in compared.pairs(frame, columns, design, by):
        exposed, problem = compared.is_exposed(pair), ""
        try:
            curve = ReferenceCurve(design.sample(pair, columns), compared, predicted, adjust)
        except NotEstimable as why:
            problem = str(why)
        extras = {"n_reference": int((~exposed).sum())}
        for key, member in subgroups(pair, by):
            row = result((member & exposed).sum(), problem, p_constant=np.nan, closest_shift=np.nan)
            if not problem:
                row |= estimate_shift(curve, np.flatnonzero(member & exposed))
            rows.append({"level": level} | key | row | extras)
    return pd.DataFrame(rows)


def constant_shift_log2_ratio(
    frame: pd.DataFrame,
    compared: Compared,
    predicted: str,
    level: Any,
    shift: float,
    design: Design = INDEPENDENT,
    by: str | Sequence[str] = (),
) -> pd.DataFrame:
    """Return the difference in log2(predicted / age) if `level` were `shift` years older.

    Add it to the reference group's mean ratio to draw it beside the observed one. It has no
    interval, and uses only exposed people whose shifted age the reference covers. Key: `by`.
    """
    pair = dict(compared.pairs(frame, [predicted], design, by))[level]
    exposed, sample = compared.is_exposed(pair), design.sample(pair, [*compared, predicted])
    groups = list(subgroups(pair, by))
    try:
        curve = ReferenceCurve(sample, compared, predicted, ())
    except NotEstimable as why:
        return pd.DataFrame(key | result(0, str(why)) for key, _ in groups)
    rows = []
    for key, member in groups:
        used = curve.covered(curve.covered(np.flatnonzero(member & exposed), 0), shift)
        row = result(len(used), "too few people within the reference group's ages")
        if len(used) >= FEWEST_PEOPLE:
            ratio = np.log2(curve.expected(used, shift) / curve.expected(used, 0))
            row = result(len(used), estimate=np.average(ratio, weights=sample.weights[used]))
        rows.append(key | row)
    return pd.DataFrame(rows)


def _spline_among(rows: pd.DataFrame, column: str, df: int) -> Spline | None:
    """A spline with knots among these rows' values, or None if they are all the same."""
    knots = choose_knots(rows[column].to_numpy(float), df)
    return Spline(column, knots=tuple(knots)) if len(knots) > 1 else None
