"""The mortality clock: PanelAge's recipe, fitted to a cohort's own markers and deaths."""

from dataclasses import replace
from typing import Literal

import numpy as np
import pandas as pd

from bioage.clocks.clock import Clock, Trained
from bioage.clocks.folds import Folds
from bioage.clocks.panelage.model import FLATTEST_RATE, HORIZONS, RISK_COLUMNS, SUMMARY_COLUMNS
from bioage.clocks.panelage.scoring import PanelScorer, model_inputs
from bioage.clocks.training import Training
from bioage.clocks.training_summary import TrainingSummary, describe_training
from bioage.cohort.frames import analysis_frame, design_of, first_visits
from bioage.cohort.model import Cohort
from bioage.errors import BioageError

MOST_FOLDS = 5
FEWEST_TRAINING_DEATHS = 100

Obstacle = Literal["", "no_deaths", "few_deaths", "flat"]
_NEEDS: dict[Obstacle, str] = {
    "no_deaths": "follow-up for death from any cause. Name it under `survival`, or use",
    "few_deaths": f"{FEWEST_TRAINING_DEATHS} deaths among the training rows. Use",
    "flat": "a cohort in which deaths clearly rise with age. Use",
}


def obstacle(cohort: Cohort) -> Obstacle:
    """Return why the cohort can't have a mortality clock, or nothing if it can."""
    from bioage.stats.cox import cox

    if cohort.death is None:
        return "no_deaths"
    people = _learners(cohort)
    if people[cohort.death.event].sum() < FEWEST_TRAINING_DEATHS:
        return "few_deaths"
    per_year = cox(people, cohort.death.since_visit, "age", ["sex"]).iloc[0]
    rises = per_year["ci_low"] > 1 and per_year["estimate"] >= np.exp(FLATTEST_RATE)
    return "" if rises else "flat"


def mortality_folds(training: Training) -> Folds:
    """Return the clock's folds, which learn only from training rows with follow-up for death."""
    folds = training.folds_of(min(training.workload.folds, MOST_FOLDS))
    return folds.learning_from(training.cohort.people.index.isin(_learners(training.cohort).index))


def train_mortality(training: Training, clock: Clock) -> Trained:
    """Return the clock of these markers. Its by-product `risks` has a column for each horizon."""
    from bioage.clocks.crossfit import cross_fit
    from bioage.clocks.hazard_models import MOST_ROWS
    from bioage.clocks.panelage.estimator import PanelEstimator

    cohort = training.cohort
    if (why := obstacle(cohort)) or cohort.death is None:
        raise BioageError(
            f"{cohort.study.data.name}: the mortality clock needs {_NEEDS[why]} the clock "
            "`panelage`, which is already trained on deaths."
        )
    inputs, folds = model_inputs(clock.inputs(cohort), clock.markers), mortality_folds(training)
    fit = cross_fit(
        training.runner,
        "Training the mortality clock",
        {"mortality": PanelEstimator()},
        inputs,
        cohort.people[[cohort.death.time, cohort.death.event]].to_numpy(float),
        folds,
        keep_models=True,
    )["mortality"]
    found = pd.DataFrame(fit.predicted, cohort.people.index, SUMMARY_COLUMNS)
    found.loc[np.isnan(inputs[:, :-2]).all(axis=1)] = np.nan
    ages = found["biological_age"].to_numpy()
    summary = describe_training(cohort, clock.markers, ages, folds.learnable, training.effort)
    scorer = PanelScorer(clock.markers, [estimator.model_ for _, estimator in fit.models])
    risks = found[list(RISK_COLUMNS)].set_axis(HORIZONS, axis=1)
    sampled_rows = MOST_ROWS if folds.training_rows(0).sum() > MOST_ROWS else None
    details = PanelEstimator().get_params() | {"folds": folds.count, "sampled_rows": sampled_rows}
    scorers = [replace(scorer, models=[model]) for model in scorer.models]
    by_products = {"risks": risks, "details": details, "fold_scorers": (folds, scorers)}
    return Trained(with_panel_models(clock, scorer, summary), ages, by_products=by_products)


def with_panel_models(clock: Clock, scorer: PanelScorer, summary: TrainingSummary) -> Clock:
    """Return the clock, ready to score other people with these models."""
    return replace(
        clock,
        markers=scorer.markers,
        score=scorer,
        details=scorer.details,
        parts=scorer.parts,
        ages=summary.ages,
        training=summary,
    )


def _learners(cohort: Cohort) -> pd.DataFrame:
    """Return the training rows that are a first visit, with follow-up for death and a weight.

    Nobody can have died before a later visit, so counting it too would add immortal time.
    """
    assert cohort.death is not None
    first = first_visits(analysis_frame(cohort))
    followed = design_of(cohort).sample(first, cohort.death.since_visit.columns).rows.index
    return first.loc[followed].query("split == 'train'")


MORTALITY = Clock(
    name="mortality",
    label="Mortality clock",
    train=train_mortality,
    takes_sex=True,
    trained_on="death",
    fewest_markers=1,
)
