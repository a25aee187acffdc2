"""The machine learning of Mamoshina's study: a ranking of markers, marker sets and networks."""

import numpy as np
import pandas as pd

from bioage.chapter import ChapterResult
from bioage.chapters.exposure.networks import accuracy, markers, reliance
from bioage.chapters.exposure.networks.fitting import fit_networks
from bioage.clocks.clock_set import Clocks
from bioage.clocks.marker_sets import LEAST_MEASURED, SHARES, MarkerSet, nested_sets
from bioage.clocks.paper_networks import FOLDS, GRID, INSPECTED_ROWS, SEARCHED_ROWS
from bioage.clocks.ranking import FORESTS, JUDGED_ROWS, BinnedForest, rank_markers

QUICK_FORESTS = 40
FEWEST_REFERENCE = 60  # Training people.
FEWEST_EXPOSED = 30
_PARTS = ("ranking", "networks", "classifier")


def run(clocks: Clocks) -> ChapterResult:
    exposure = clocks.cohort.people["exposure"]
    reference, *others = exposure.cat.categories
    level = others[0] if others else None
    exposed = np.select([exposure == reference, exposure == level], [0.0, 1.0], np.nan)
    folds = clocks.folds_of(FOLDS).learning_from(exposed == 0)
    too_few = f"It needs at least {FEWEST_REFERENCE} training people in the reference group"
    if _people(clocks, folds.learnable) < FEWEST_REFERENCE:
        return ChapterResult(needs=dict.fromkeys(_PARTS, f"{too_few}."))

    if len(clocks.cohort.inputs) < 2:
        return ChapterResult(needs=dict.fromkeys(_PARTS, "It needs at least two markers to rank."))

    forests = QUICK_FORESTS if clocks.effort == "quick" else FORESTS
    ranking = rank_markers(clocks.runner, clocks.features, clocks.age, folds, forests)
    if not ranking.fitted:
        need = "It needs more people in the reference group who share the same measured markers."
        return ChapterResult(needs=dict.fromkeys(_PARTS, need))
    sets = nested_sets(list(ranking.markers["marker"]), clocks.features[folds.learnable])
    result = ChapterResult(tables=markers.tables(clocks, ranking, sets, folds, exposed))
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
        result.needs = dict.fromkeys(_PARTS[1:], f"{too_few} who have the core markers.")
        return result
    tasks = ["age", "age_with_exposure", "classifier"]
    if _people(clocks, training & (exposed == 1)) < FEWEST_EXPOSED:
        tasks = ["age"]
        result.needs["classifier"] = (
            f"It needs at least {FEWEST_EXPOSED} exposed training people who have the core markers."
        )
    _add_networks(result, clocks, tasks, sets, exposed, common)
    result.facts["networks"] |= {"reference": reference, "level": level}
    return result


def _add_networks(
    result: ChapterResult,
    clocks: Clocks,
    tasks: list[str],
    sets: dict[str, MarkerSet],
    exposed: np.ndarray,
    common: np.ndarray,
) -> None:
    networks, searches = fit_networks(clocks, tasks, sets, exposed)
    compared = accuracy.CommonPeople(clocks.cohort, exposed, common)
    measures = compared.measures(networks)
    preferred = accuracy.preferred(measures, networks)
    clocks.scores("network", preferred["age"].predicted, preferred["age"].trained_on)

    result.tables |= {"network_accuracy": measures} | compared.confusions(preferred)
    result.tables |= reliance.tables(preferred)
    if "classifier" in preferred:
        result.tables["classifier_calibration"] = compared.calibration(preferred["classifier"])
    if searches:
        result.tables["network_search"] = pd.concat(searches, ignore_index=True)
    result.facts["networks"] = {
        "preferred": {task: network.marker_set for task, network in preferred.items()},
        "settings": {task: best.estimator.get_params() for task, best in preferred.items()},
        "trained": len(networks) * FOLDS,
        "folds": FOLDS,
        "grid": GRID,
        "inspected_rows": INSPECTED_ROWS,
        "searched_rows": SEARCHED_ROWS,
    }


def _people(clocks: Clocks, rows: np.ndarray) -> int:
    return clocks.cohort.people["id"][rows].nunique()
