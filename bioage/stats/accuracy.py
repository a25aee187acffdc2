"""How well ages and classes are predicted, with intervals that follow the design.

Pass a design with only a `cluster` for unweighted figures with errors that allow for repeat visits.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from bioage.stats.design import INDEPENDENT, Design, Sample
from bioage.stats.groups import quantile_groups, subgroups
from bioage.stats.ranks import delong, share_below
from bioage.stats.terms import as_list, levels_of
from bioage.stats.tidy import FEWEST_PEOPLE, Row, bounded, exponentiated, interval, result, wald


def age_accuracy(
    frame: pd.DataFrame,
    predicted: str,
    design: Design = INDEPENDENT,
    by: str | Sequence[str] = (),
    within: Sequence[float] = (5, 10),
    *,
    age: str,
) -> pd.DataFrame:
    """Return errors of the uncorrected `predicted` against `age`. Key: `by`, then `measure`.

    Measures: `mae, rmse, r2, r`; `bias` (predicted less age); `slope` (of age on predicted, tested
    against 1); and ε-accuracy for each of `within`, as `within_5` and `within_10`.
    """
    measures = ["mae", "rmse", "r2", "r", "bias", "slope", *(f"within_{e:g}" for e in within)]
    frame, rows = frame[list(dict.fromkeys([predicted, age, *design.columns, *as_list(by)]))], []
    for key, member in subgroups(frame, by):
        sample = design.sample(frame[member], [predicted, age])
        found, why = {}, "too few people"
        if sample.people() >= FEWEST_PEOPLE:
            guess, truth = sample.values(predicted), sample.values(age)
            found = _errors(sample, guess - truth, within) | _agreement(sample, guess, truth)
            why = "ages or predictions never vary"
        rows += [key | {"measure": m} | found.get(m, result(sample.n, why)) for m in measures]
    return pd.DataFrame(rows)


def _errors(sample: Sample, error: np.ndarray, within: Sequence[float]) -> dict[str, Row]:
    bias, influence = sample.mean(error)
    return {
        "mae": _positive_mean(sample, np.abs(error), power=1),
        "rmse": _positive_mean(sample, error**2, power=0.5),
        "bias": wald(bias, sample.se(influence), sample.n, sample.df),
    } | {f"within_{e:g}": _share(sample, np.abs(error) <= e) for e in within}


def _positive_mean(sample: Sample, values: np.ndarray, power: float) -> Row:
    mean, influence = sample.mean(values)
    if mean == 0:
        return interval(0.0, 0.0, sample.n)
    log_se = power * sample.se(influence) / mean
    row = exponentiated(interval(power * np.log(mean), log_se, sample.n, sample.df))
    return row | {"se": row["estimate"] * log_se}


def _agreement(sample: Sample, guess: np.ndarray, age: np.ndarray) -> dict[str, Row]:
    if np.ptp(age) == 0:
        return {}
    n, df = sample.n, sample.df
    x, y = guess - sample.mean(guess)[0], age - sample.mean(age)[0]
    (xx, on_xx), (yy, on_yy), (xy, on_xy) = (sample.mean(v) for v in (x * x, y * y, x * y))
    mse, on_mse = sample.mean((guess - age) ** 2)
    found = {"r2": interval(1 - mse / yy, sample.se((on_mse - mse / yy * on_yy) / yy), n, df)}
    found["r2"]["ci_high"] = np.minimum(found["r2"]["ci_high"], 1)
    if np.ptp(guess) > 0:
        r, slope = xy / np.sqrt(xx * yy), xy / xx
        on_r = on_xy / np.sqrt(xx * yy) - r * (on_xx / xx + on_yy / yy) / 2
        found["r"] = bounded(r, sample.se(on_r), n, df, low=-1)
        found["slope"] = wald(slope, sample.se((on_xy - slope * on_xx) / xx), n, df, null=1)
    return found


def _share(sample: Sample, hit: np.ndarray, among: np.ndarray | None = None) -> Row:
    if among is not None and not among.any():
        return result(sample.n, "nobody was predicted to be in the class")
    share, influence = sample.mean(hit, among)
    return bounded(share, sample.se(influence), sample.n, sample.df)


def classifier_accuracy(
    frame: pd.DataFrame,
    truth: str,
    probability: str,
    design: Design = INDEPENDENT,
    by: str | Sequence[str] = (),
    threshold: float = 0.5,
) -> pd.DataFrame:
    """Return how well `probability` finds the rows whose `truth` is 1.

    Key: `by`, then `measure`: `precision, recall, f1, accuracy`, `majority` (the accuracy of
    always naming the larger class) and `auc` (with DeLong's interval).
    """
    measures = ["precision", "recall", "f1", "accuracy", "majority", "auc"]
    rows = []
    for key, member in subgroups(frame, by):
        sample = design.sample(frame[member], [truth, probability])
        actual, score = sample.values(truth) > 0, sample.values(probability)
        found = [result(sample.n, "too few people in one of the classes")] * len(measures)
        if min(sample.people(actual), sample.people(~actual)) >= FEWEST_PEOPLE:
            called = score >= threshold
            f1, influence = sample.mean(actual & called, among=actual * 1.0 + called)
            found = [
                _share(sample, actual, among=called),
                _share(sample, called, among=actual),
                bounded(f1, sample.se(influence), sample.n, sample.df),
                _share(sample, actual == called),
                _share(sample, actual == (sample.mean(actual)[0] > 0.5)),
                _auc(sample, actual, score),
            ]
        rows += [key | {"measure": m} | row for m, row in zip(measures, found, strict=True)]
    return pd.DataFrame(rows)


def _auc(sample: Sample, actual: np.ndarray, score: np.ndarray) -> Row:
    if sample.design.is_independent:
        (auc, se), df = delong(score[actual], score[~actual]), np.inf
    else:
        weights = sample.weights
        auc, on_cases = sample.mean(share_below(score, score[~actual], weights[~actual]), actual)
        _, on_others = sample.mean(share_below(score, score[actual], weights[actual]), ~actual)
        se, df = sample.se(on_cases - on_others), sample.df
    row = wald(auc, se, sample.n, df, null=0.5)
    return row | {end: np.clip(row[end], 0, 1) for end in ("ci_low", "ci_high")}


def calibration_bins(
    frame: pd.DataFrame, truth: str, predicted: str, design: Design = INDEPENDENT, groups: int = 10
) -> pd.DataFrame:
    """Return the share, or mean, of `truth` in equal groups of `predicted`.

    Key: `group` (1 is lowest). Extra: `predicted`, the group's mean prediction.
    """
    known = design.sample(frame, [truth, predicted]).rows
    group = quantile_groups(known[predicted].to_numpy(float), groups)
    summarise = bounded if np.isin(known[truth].to_numpy(float), [0, 1]).all() else interval
    rows = []
    for number in np.unique(group):
        sample = Sample(known[group == number], design)
        mean, influence = sample.mean(sample.values(truth))
        row = summarise(mean, sample.se(influence), sample.n, sample.df)
        rows.append(
            {"group": number} | row | {"predicted": sample.mean(sample.values(predicted))[0]}
        )
    return pd.DataFrame(rows or [{"group": 1} | result(0, "nobody has a value", predicted=np.nan)])


def confusion(
    frame: pd.DataFrame, truth: str, predicted: str, by: str | Sequence[str] = ()
) -> pd.DataFrame:
    """Return unweighted counts `n` for every pair of classes, and their `share` of the true class.

    Key: `by`, then `truth, predicted`.
    """
    classes = list(dict.fromkeys([*levels_of(frame[truth])[1], *levels_of(frame[predicted])[1]]))
    actual, called = (_positions(frame[name], classes) for name in (truth, predicted))
    rows = []
    for key, member in subgroups(frame, by):
        for code, name in enumerate(classes):
            guesses = called[member & (actual == code) & (called >= 0)]
            counts = np.bincount(guesses, minlength=len(classes))
            for guess, n in zip(classes, counts, strict=True):
                share = n / len(guesses) if len(guesses) else np.nan
                rows.append(key | {"truth": name, "predicted": guess, "n": n, "share": share})
    return pd.DataFrame(rows)


def _positions(values: pd.Series, classes: list[object]) -> np.ndarray:
    """Each value's place in `classes`, where True is 1; -1 if it is missing."""
    codes, levels = levels_of(values)
    return np.array([*map(classes.index, levels), -1])[codes]
