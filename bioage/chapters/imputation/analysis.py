"""How well each imputer restores values that were hidden from it."""

from statistics import mode
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from bioage.chapter import ChapterResult
from bioage.chapters.accuracy import unweighted
from bioage.clocks import imputation_trial
from bioage.clocks.imputation_trial import ImputationTrial
from bioage.clocks.imputers import IMPUTERS
from bioage.cohort.model import Cohort
from bioage.documents.templates import message
from bioage.stats.design import Sample
from bioage.stats.tidy import Row, as_columns, bounded, exponentiated, interval

if TYPE_CHECKING:
    from bioage.clocks.clock_set import ClockSet


def analyse(cohort: Cohort, clocks: "ClockSet") -> ChapterResult:
    """The imputers' errors and times, from the trial that `imputer: auto` also uses."""
    trial = clocks.imputation_trial
    if trial is None:
        need = message(
            "imputation",
            "too_few_complete",
            rows=imputation_trial.FEWEST_CASES,
            markers=imputation_trial.FEWEST_MARKERS,
        )
        return ChapterResult(needs={"imputation": need})
    return ChapterResult(
        tables={
            "imputation_accuracy": restoring_errors(trial, cohort),
            "imputation_neighbours": tuned_neighbours(trial),
            "imputation_time": trial.seconds,
        },
        facts={
            "winner": trial.winner,
            "in_use": clocks.imputer,
            "markers": trial.markers,
            "dropped": trial.dropped,
            "sampled": trial.rows_used < trial.complete_cases,
            "folds": clocks.folds.count,
            "settings": {name: imputer.get_params() for name, imputer in IMPUTERS.items()},
        },
    )


def restoring_errors(trial: ImputationTrial, cohort: Cohort) -> pd.DataFrame:
    """`excess` is the MSE less the winner's on the same values. `all` averages the scenarios."""
    cases = np.unique(trial.scores["row"])
    sample = Sample(cohort.people.iloc[cases], unweighted(cohort))
    trials = dict(list(trial.scores.groupby(["scenario", "imputer"], sort=False)))
    ratios = {
        key: _ratio(sample, scores["squared_error"], scores["hidden"])
        for key, scores in trials.items()
        if scores["hidden"].any()
    }
    for imputer in IMPUTERS:
        errors, influences = zip(*(v for (_, i), v in ratios.items() if i == imputer), strict=True)
        ratios["all", imputer] = np.mean(errors), np.mean(influences, axis=0)

    rows = []
    for (scenario, imputer), (mse, influence) in ratios.items():
        best, on_best = ratios[scenario, trial.winner]
        row = {"scenario": scenario, "imputer": imputer, "n": sample.n}
        # On the log scale, or a few wild values would carry the lower end below zero.
        logged = interval(np.log(mse), sample.se(influence) / mse, sample.n, sample.df)
        row |= as_columns("mse", exponentiated(logged))
        excess = interval(mse - best, sample.se(influence - on_best), sample.n, sample.df)
        row |= as_columns("excess", excess)
        if scenario != "all":
            row |= _other_scores(sample, trials[scenario, imputer])
        rows.append(row)
    return pd.DataFrame(rows)


def tuned_neighbours(trial: ImputationTrial) -> pd.DataFrame:
    """The K that the folds chose for the nearest neighbours in each scenario."""
    return pd.DataFrame(
        {"scenario": scenario, "k": mode(chosen), "k_lowest": min(chosen), "k_highest": max(chosen)}
        for scenario, chosen in trial.neighbours.items()
    )


def _other_scores(sample: Sample, scores: pd.DataFrame) -> Row:
    unexplained, influence = _ratio(sample, scores["squared_error"], scores["squared_deviation"])
    row = as_columns("r2", interval(1 - unexplained, sample.se(influence), sample.n, sample.df))
    row["values"] = scores["hidden"].sum()
    if scores["binary_hidden"].any():
        wrong, influence = _ratio(sample, scores["binary_wrong"], scores["binary_hidden"])
        row |= as_columns("binary_error", bounded(wrong, sample.se(influence), sample.n, sample.df))
        row["binary_values"] = scores["binary_hidden"].sum()
    return row


def _ratio(sample: Sample, above: pd.Series, below: pd.Series) -> tuple[float, np.ndarray]:
    """A ratio of sums with each row's influence, as one person's errors go together."""
    top, bottom = above.to_numpy(), below.to_numpy()
    return sample.mean(np.divide(top, bottom, out=np.zeros(len(top)), where=bottom > 0), bottom)
