"""Ranks the markers, and trains each network on each set of them."""

import numpy as np
import pandas as pd

from bioage.chapter import ChapterResult
from bioage.chapters.exposure.networks import ANALYSES, NETWORK_LABELS, accuracy, markers, reliance
from bioage.chapters.exposure.networks.fitting import age_and_sex_alone, fit_networks
from bioage.clocks.clock import Clock
from bioage.clocks.clock_set import ClockSet
from bioage.clocks.marker_sets import LEAST_MEASURED, SHARES, MarkerSet, nested_sets
from bioage.clocks.paper_networks import FOLDS, GRID, INSPECTED_ROWS, SEARCHED_ROWS
from bioage.clocks.ranking import FORESTS, JUDGED_ROWS, BinnedForest, rank_markers
from bioage.cohort.exposure import Exposure
from bioage.cohort.frames import analysis_frame
from bioage.documents.templates import message

QUICK_FORESTS = 40
FEWEST_REFERENCE = 60  # Training people.
FEWEST_EXPOSED = 30
AGE_NETWORK = Clock(
    "network", NETWORK_LABELS["age"], takes_age=False, takes_sex=True, trained_on="age"
)


def train_networks(clocks: ClockSet, exposure: Exposure) -> ChapterResult:
    """The ranking, the networks' tables, and the preferred age network as `scores`."""
    levels = analysis_frame(clocks.cohort)[exposure.column]
    reference, level = exposure.reference, exposure.exposed[0]
    exposed = np.select([levels == reference, levels == level], [0.0, 1.0], np.nan)
    folds = clocks.folds_of(FOLDS).learning_from(exposed == 0)
    too_few = message("exposure", "too_few_for_networks", fewest=FEWEST_REFERENCE)
    if _people(clocks, folds.learnable) < FEWEST_REFERENCE:
        return ChapterResult(needs=dict.fromkeys(ANALYSES, too_few))

    forests = QUICK_FORESTS if clocks.effort == "quick" else FORESTS
    ranking = rank_markers(clocks.runner, clocks.features, clocks.age, folds, forests)
    if not ranking.fitted:
        return ChapterResult(needs=dict.fromkeys(ANALYSES, too_few))
    sets = nested_sets(list(ranking.markers["marker"]), clocks.features[folds.learnable])
    result = ChapterResult(tables=markers.marker_tables(clocks, ranking, sets, folds, exposed))
    result.facts["ranking"] = BinnedForest().get_params() | {
        "asked": forests,
        "planned": ranking.planned,
        "fitted": ranking.fitted,
        "judged_rows": JUDGED_ROWS,
        "shares": SHARES,
        "least_measured": LEAST_MEASURED,
    }

    # The largest core holds the others, so these people can be scored on every set.
    common = list(sets.values())[-1].has_core(clocks.features)
    training = common & clocks.folds.learnable
    if _people(clocks, training & (exposed == 0)) < FEWEST_REFERENCE:
        result.needs = dict.fromkeys(ANALYSES[1:], too_few)
        return result
    tasks = ["age", "age_with_exposure", "classifier"]
    if _people(clocks, training & (exposed == 1)) < FEWEST_EXPOSED:
        tasks = ["age"]
        result.needs["classifier"] = message(
            "exposure", "too_few_to_classify", fewest=FEWEST_EXPOSED
        )
    compared = accuracy.CommonPeople(clocks.cohort, levels, exposed, common)
    _add_networks(result, clocks, tasks, sets, exposed, compared)
    result.facts["networks"] |= {"reference": reference, "level": level}
    return result


def _add_networks(
    result: ChapterResult,
    clocks: ClockSet,
    tasks: list[str],
    sets: dict[str, MarkerSet],
    exposed: np.ndarray,
    compared: accuracy.CommonPeople,
) -> None:
    networks, searches = fit_networks(clocks, tasks, sets, exposed)
    baseline = [age_and_sex_alone(clocks, exposed, compared.rows)] if "classifier" in tasks else []
    measures = compared.measures([*networks, *baseline])
    preferred = accuracy.preferred(measures, networks)
    best = preferred["age"]
    result.scores.append(clocks.scores_of(AGE_NETWORK, best.predicted, best.trained_on))

    result.tables |= {"network_accuracy": measures} | compared.confusions(preferred)
    result.tables["network_density"] = compared.density(preferred)
    result.tables |= reliance.reliance_tables(preferred)
    if "classifier" in preferred:
        result.tables["classifier_calibration"] = compared.calibration(preferred["classifier"])
    if searches:
        result.tables["network_search"] = pd.concat(searches, ignore_index=True)
    result.facts["networks"] = {
        "preferred": {task: network.marker_set for task, network in preferred.items()},
        "settings": {task: each.estimator.get_params() for task, each in preferred.items()},
        "trained": len(networks) * FOLDS,
        "folds": FOLDS,
        "grid": GRID,
        "inspected_rows": INSPECTED_ROWS,
        "searched_rows": SEARCHED_ROWS,
    }


def _people(clocks: ClockSet, rows: np.ndarray) -> int:
    return clocks.cohort.people["id"][rows].nunique()
