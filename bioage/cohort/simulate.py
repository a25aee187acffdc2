"""A simulated cohort with a known truth. docs/simulator.md describes the model."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from pydantic import ValidationError

from bioage.cohort.assembly import read_cohort
from bioage.cohort.eligibility import eligible
from bioage.cohort.folder import write_files, write_settings
from bioage.cohort.model import Cohort
from bioage.cohort.simulated_course import Course
from bioage.cohort.simulated_endpoints import draw_endpoints, endpoint_settings
from bioage.cohort.simulated_markers import Columns, decimal_places, draw_markers
from bioage.cohort.simulated_scenario import PATCHY, YEARS_BETWEEN_VISITS, Scenario
from bioage.errors import BioageError
from bioage.reading.catalogue import catalogue
from bioage.running.spreadsheets import write_csv
from bioage.study.settings import Study

YOUNGEST, OLDEST = 20, 79
OFFSET_SD = 5.0  # Years by which people of one age differ in biological age.
PSU_SD = 1.0  # Years that the people of one sampling unit share.
STRATA = 20
UNKNOWN_DISEASE = 0.01
# Log odds at a biological age of 50, their rise per year, and the marker that adds to them.
DISEASES = {
    "hypertension": (-1.0, 0.04, "sbp"),
    "diabetes": (-2.6, 0.025, "hba1c"),
    "heart_disease": (-2.9, 0.07, None),
    "cancer": (-2.8, 0.05, None),
}
NO_AGE_SIGNAL = ("wbc", "bilirubin", "sodium")
U_SHAPED = "dbp"
LAB_SENSITIVE = ("creatinine", "rdw", "alp", "hba1c")


@dataclass(frozen=True)
class Simulation:
    """`truth` has a row for each row of `table`; `settings` is the study file's content."""

    table: pd.DataFrame
    truth: pd.DataFrame
    settings: dict[str, Any]


def simulate(
    rows: int = 2000, seed: int = 1, smoking_years: float = 5.0, **options: Any
) -> Simulation:
    """Draw a cohort. `options` are the other fields of `Scenario`."""
    try:
        scenario = Scenario(rows=rows, seed=seed, smoking_years=smoking_years, **options)
    except ValidationError as error:
        raise BioageError(
            *(": ".join(["Simulator", *map(str, e["loc"]), e["msg"]]) for e in error.errors())
        ) from None
    # A stream for each part, so that changing one option leaves the other draws as they were.
    streams = np.random.default_rng(seed).spawn(7)
    for_people, for_markers, for_health, for_gaps, for_course, for_endpoints, for_error = streams

    person, visit = np.divmod(np.arange(rows), scenario.visits)
    people = {name: values[person] for name, values in _people(scenario, for_people).items()}
    age = people["first_age"] + YEARS_BETWEEN_VISITS * visit
    course = Course.draw(scenario, people, person, for_course)
    people["smoking"] = course.smoking(visit)
    current, added = people["smoking"] == "current", course.added_years(visit)
    biological_age = age + people["offset"] + added
    still_to_come = course.added_years(np.full(rows, scenario.visits - 1)) - added

    markers = draw_markers(biological_age, people["male"], person, scenario.markers, for_markers)
    diseases = _diseases(biological_age, markers, people["family_history"], person, for_health)
    endpoints = draw_endpoints(
        scenario, biological_age + still_to_come, course, visit, person, for_health, for_endpoints
    )
    _shift_markers(markers, current, people["site"], scenario)

    key = {"id": person + 1, **({"visit": visit + 1} if scenario.visits > 1 else {}), "age": age}
    design = ["survey_weight", "stratum", "psu"] if scenario.survey else []
    table = pd.DataFrame(
        key
        | {"sex": np.where(people["male"], "male", "female")}
        | {name: people[name] for name in ["site", "smoking", "pack_years", "family_history"]}
        | course.columns
        | _as_reported(markers, scenario, for_gaps)
        | diseases
        | endpoints
        | {name: people[name] for name in design}
    )
    if scenario.dropped_marker:
        table[scenario.dropped_marker] = table[scenario.dropped_marker].where(visit == 0)
    if scenario.measured_sd is not None:
        table["measured_age"] = for_error.normal(biological_age, scenario.measured_sd).round(2)
    truth = {"biological_age": biological_age, "offset": people["offset"]} | course.truth(visit)
    seen = visit <= course.last_visit
    table, truths = (
        each[seen].reset_index(drop=True) for each in (table, pd.DataFrame(key | truth))
    )
    return Simulation(table, truths, _settings(scenario))


def simulated_cohort(
    rows: int = 2000,
    seed: int = 1,
    smoking_years: float = 5.0,
    study: dict[str, Any] | None = None,
    **options: Any,
) -> Cohort:
    """A simulation, read and made eligible like any table. `study` overrides its settings."""
    simulation = simulate(rows, seed, smoking_years, **options)
    settings = Study.model_validate(simulation.settings | (study or {}))
    return eligible(read_cohort(settings, simulation.table))


def write_simulation(simulation: Simulation, out: Path) -> Path:
    """Write cohort.csv, truth.csv and study.yml, and return the last one's path."""
    writers = {
        "cohort.csv": partial(write_csv, simulation.table),
        "truth.csv": partial(write_csv, simulation.truth.round(2)),
        "study.yml": partial(write_settings, simulation.settings),
    }
    write_files(out, writers)
    return out / "study.yml"


def _people(scenario: Scenario, rng: np.random.Generator) -> Columns:
    wanted = -(-scenario.rows // scenario.visits)
    n = 2 * wanted + 50 if scenario.survivor_bias else wanted  # Spares replace the dead.
    oldest = OLDEST - YEARS_BETWEEN_VISITS * (scenario.visits - 1)
    age = rng.integers(YOUNGEST, oldest + 1, n)
    through_life = (age - YOUNGEST) / (OLDEST - YOUNGEST)
    trend = through_life - 0.5 if scenario.exposed_younger else 0
    habit = rng.random(n)
    current, former = habit < 0.25 - 0.3 * trend, habit > 0.8 - 0.25 * trend
    years_smoked = (age - rng.uniform(15, 19, n)) * np.where(current, 1, rng.uniform(0.2, 0.8, n))
    packs = rng.lognormal(-0.4, 0.5, n)
    unit = rng.permutation(n) % (2 * STRATA)
    offset = rng.normal(0, OFFSET_SD, n) + scenario.survey * rng.normal(0, PSU_SD, 2 * STRATA)[unit]
    people = {
        "first_age": age,
        "male": rng.random(n) < 0.5,
        "offset": offset.round(2),
        "smoking": np.select([current, former], ["current", "former"], "never"),
        "pack_years": ((current | former) * packs * years_smoked).round(1),
        "family_history": (rng.random(n) < 0.35).astype(int),
        "survey_weight": rng.lognormal(7, 0.5, n).round(),
        "stratum": unit // 2 + 1,
        "psu": unit % 2 + 1,
        "site": np.array([chr(ord("A") + site) for site in range(scenario.sites)])[
            rng.integers(scenario.sites, size=n)
        ],
    }
    sickness = offset.argsort().argsort() / n
    died_unseen = current & (sickness > 1 - scenario.survivor_bias * through_life)
    return {name: values[~died_unseen][:wanted] for name, values in people.items()}


def _diseases(
    biological_age: np.ndarray,
    markers: Columns,
    family_history: np.ndarray,
    person: np.ndarray,
    rng: np.random.Generator,
) -> Columns:
    diseases = {}
    for name, (at_50, per_year, marker) in DISEASES.items():
        log_odds = at_50 + per_year * (biological_age - 50) + 0.4 * family_history
        if marker:
            level = np.log(markers[marker])
            log_odds += (level - level.mean()) / level.std()
        ill = log_odds > rng.logistic(size=person[-1] + 1)[person]
        diseases[name] = np.where(rng.random(len(person)) < UNKNOWN_DISEASE, np.nan, ill)
    return diseases


def _shift_markers(
    markers: Columns, current: np.ndarray, site: np.ndarray, scenario: Scenario
) -> None:
    """Changes that are not ageing, in SDs of a marker's logarithm so that it stays positive."""
    laboratory = scenario.lab_shift + scenario.site_shift * (site == "A")
    shifts = [(name, laboratory) for name in LAB_SENSITIVE]
    if scenario.moved_marker:
        shifts.append((scenario.moved_marker, scenario.moved_sd * current))
    for name, sds in shifts:
        markers[name] = markers[name] * np.exp(sds * np.log(markers[name]).std())


def _as_reported(markers: Columns, scenario: Scenario, rng: np.random.Generator) -> Columns:
    """Rounded as a laboratory would, and missing completely at random."""
    rates = dict(zip(PATCHY, np.linspace(0.3, 0.6, scenario.patchy_markers), strict=False))
    return {
        name: np.where(
            rng.random(scenario.rows) < rates.get(name, scenario.missing),
            np.nan,
            markers[name].round(places),
        )
        for name, places in decimal_places(scenario.markers).items()
    }


def _settings(scenario: Scenario) -> dict[str, Any]:
    units = {name: catalogue().markers[name].unit for name in decimal_places(scenario.markers)}
    design = {"weight": "survey_weight", "stratum": "stratum", "psu": "psu"}
    smoking = {
        "column": "smoking",
        "reference": "never",
        "exposed": ["current", "former"],
        "dose": "pack_years",
    }
    pollutant = {"column": "pollutant", "scale": "log2", "unit": "µg/L"}
    trial = {"arm": "treatment", "reference": "placebo"}
    return {
        "title": "Biological age in a simulated cohort",
        "data": "cohort.csv",
        "simulated": True,
        "id": "id",
        **({"visit": "visit"} if scenario.visits > 1 else {}),
        "age": "age",
        "sex": "sex",
        "ages": [YOUNGEST, OLDEST],
        "exposure": smoking if scenario.pollutant_years is None else [pollutant, smoking],
        **({} if scenario.trial_years is None else {"trial": trial}),
        **({} if scenario.measured_sd is None else {"clock": {"column": "measured_age"}}),
        "diseases": list(DISEASES),
        "covariates": ["family_history"],
        "groups": ["site"],
        "survival": endpoint_settings(scenario),
        **({"survey": design} if scenario.survey else {}),
        "seed": scenario.seed,
        "units": {name: unit for name, unit in units.items() if unit},
    }
