"""Fits PanelAge to CDC's NHANES files."""

from pathlib import Path

import numpy as np
import pandas as pd

from bioage.clocks.crossfit import cross_fit
from bioage.clocks.folds import Folds
from bioage.clocks.panelage.estimator import PanelEstimator
from bioage.clocks.panelage.markers import FULL_PANEL, MARKERS, SUBSTITUTES
from bioage.clocks.panelage.model import PanelModel
from bioage.clocks.panelage.parameters import (
    FOLDS,
    fold_of,
    require_replaceable_parameters,
    write_parameters,
)
from bioage.clocks.panelage.scoring import model_inputs
from bioage.clocks.runner import Runner
from bioage.cohort.nhanes.cycles import parse_cycles
from bioage.cohort.nhanes.files import Source
from bioage.cohort.nhanes.harmonise import harmonise
from bioage.cohort.nhanes.variables import variable_map
from bioage.errors import BioageError
from bioage.reading.units import Units

CYCLES = "2001-2018"
FEWEST_MARKERS_TO_LEARN_FROM = 25


def build_parameters(source: Source, out: Path, runner: Runner) -> pd.DataFrame:
    """Fit PanelAge to CDC's files, write its parameters, and return the people it learned from."""
    require_replaceable_parameters(out)
    people = training_people(followed_adults(harmonise(parse_cycles(CYCLES), source).table))
    lacking = [marker for marker in MARKERS if not people[marker].count()]
    if lacking or people["cycle"].nunique() < len(parse_cycles(CYCLES)):
        raise BioageError(
            f"PanelAge needs the markers and deaths of every cycle of {CYCLES}, and some of CDC's "
            "files are missing. `bioage nhanes` with the same --source names them."
        )
    write_parameters(out, MARKERS, fit_folds(people, runner))
    return people


def followed_adults(table: pd.DataFrame) -> pd.DataFrame:
    """Return those of the harmonised table who weren't pregnant and were followed for death.

    Markers come in the catalogue's units, with those computed from them, and `years` is follow-up.
    """
    people = table[table["pregnant"].ne(1)].dropna(subset=["died", "followup_months"])
    converted = {
        name: Units(name, variable.names[0]).convert(people[name], variable.unit)
        for name, variable in variable_map().markers.items()
        if name in MARKERS
    }
    people = people.assign(**converted, years=people["followup_months"] / 12)
    return people.assign(**_computed_markers(people)).reset_index(drop=True)


def training_people(people: pd.DataFrame) -> pd.DataFrame:
    """Return those of `followed_adults` who have markers enough to learn from."""
    return people[people[list(FULL_PANEL)].count(axis=1) >= FEWEST_MARKERS_TO_LEARN_FROM]


def follow_up_of(people: pd.DataFrame) -> np.ndarray:
    """Return the estimator's target for some of `followed_adults`."""
    return people[["years", "died"]].to_numpy(float)


def recipe() -> PanelEstimator:
    """Return the estimator of PanelAge, which takes MARKERS."""
    return PanelEstimator(substitutes=tuple(map(MARKERS.index, SUBSTITUTES)))


def fit_folds(people: pd.DataFrame, runner: Runner) -> list[PanelModel]:
    """Return a model for each fold, which learned from the people of every other fold."""
    inputs = model_inputs(people, MARKERS)
    folds = Folds(fold_of(inputs[:, -2], inputs[:, -1]), np.ones(len(people), dtype=bool), FOLDS)
    estimators = {"panelage": recipe()}
    fits = cross_fit(
        runner,
        "Training PanelAge",
        estimators,
        inputs,
        follow_up_of(people),
        folds,
        keep_models=True,
    )
    return [estimator.model_ for _, estimator in fits["panelage"].models]


def _computed_markers(people: pd.DataFrame) -> dict[str, pd.Series]:
    """Return what other laboratories report in place of the markers that NHANES has."""
    metres = people[["waist", "height"]] / 100
    return {
        "urine_acr": people["urine_albumin"] / people["urine_creatinine"],
        "cholesterol_hdl_ratio": people["total_cholesterol"] / people["hdl"],
        "absi": metres["waist"] / people["bmi"] ** (2 / 3) / metres["height"] ** 0.5,
        "neutrophils": people["wbc"] * people["neutrophil_pct"] / 100,
        "lymphocytes": people["wbc"] * people["lymphocyte_pct"] / 100,
        "monocytes": people["wbc"] * people["monocyte_pct"] / 100,
        "nlr": people["neutrophil_pct"] / people["lymphocyte_pct"],
        "pulse_pressure": people["sbp"] - people["dbp"],
    }
