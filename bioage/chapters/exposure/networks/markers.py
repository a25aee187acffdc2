"""Tables of the marker ranking, the marker sets and their reconstructions."""

import numpy as np
import pandas as pd

from bioage.clocks.clock_set import ClockSet
from bioage.clocks.folds import Folds
from bioage.clocks.marker_sets import MarkerSet, reconstruction_trial
from bioage.clocks.ranking import Ranking
from bioage.cohort.frames import design_of, first_visits
from bioage.stats.accuracy import age_accuracy
from bioage.stats.design import Design
from bioage.stats.ranks import bicor, q_values

_ESTIMATE = ["estimate", "ci_low", "ci_high", "n"]


def marker_tables(
    clocks: ClockSet,
    ranking: Ranking,
    sets: dict[str, MarkerSet],
    folds: Folds,
    exposed: np.ndarray,
) -> dict[str, pd.DataFrame]:
    """The ranking, the sets and, where a set has reconstructed markers, their R²."""
    found = {
        "marker_ranking": _ranking(clocks, ranking, sets, folds),
        "marker_sets": _people_in_sets(clocks, sets, ~np.isnan(exposed)),
    }
    if reconstructions := _reconstructions(clocks, sets, folds):
        found["marker_reconstruction"] = pd.DataFrame(reconstructions)
    return found


def _ranking(
    clocks: ClockSet, ranking: Ranking, sets: dict[str, MarkerSet], folds: Folds
) -> pd.DataFrame:
    """The forests' ranking, with each marker's biweight midcorrelation with age as `estimate`."""
    table, people = ranking.markers, first_visits(clocks.cohort.people[folds.learnable])
    measured = clocks.features.loc[people.index].assign(age=people["age"])
    correlations = bicor(measured, list(table["marker"]), "age")
    smallest_set = {marker: name for name in reversed(sets) for marker in sets[name].markers}
    table = table.assign(marker_set=table["marker"].map(smallest_set))
    table.insert(1, "rank", table["importance"].rank(ascending=False, method="first"))
    return table.join(correlations[[*_ESTIMATE, "p"]]).assign(q=q_values(correlations["p"]))


def _people_in_sets(clocks: ClockSet, sets: dict[str, MarkerSet], rows: np.ndarray) -> pd.DataFrame:
    """`n_before` people have every marker measured, and `n` once the gaps are reconstructed."""
    features, ids = clocks.features[rows], clocks.cohort.people["id"][rows]
    return pd.DataFrame(
        {
            "marker_set": name,
            "core_markers": len(marker_set.core),
            "markers": len(marker_set.markers),
            "n": ids[marker_set.has_core(features)].nunique(),
            "n_before": ids[features[marker_set.markers].notna().all(axis=1)].nunique(),
        }
        for name, marker_set in sets.items()
    )


def _reconstructions(clocks: ClockSet, sets: dict[str, MarkerSet], folds: Folds) -> list[dict]:
    """Each regression's out-of-fold R² among reference training people who have the marker."""
    design, rows = Design(cluster=design_of(clocks.cohort).cluster), []
    for name, marker_set in sets.items():
        if not marker_set.reconstructed:
            continue
        measured, estimated = reconstruction_trial(
            clocks.runner, marker_set, clocks.features, folds
        )
        people = clocks.cohort.people.loc[measured.index]
        for marker in marker_set.reconstructed:
            frame = people.assign(measured=measured[marker], estimated=estimated[marker])
            found = age_accuracy(frame, "estimated", design, within=(), age="measured")
            r2 = found.set_index("measure").loc["r2"]
            rows.append({"marker_set": name, "marker": marker} | r2[_ESTIMATE].to_dict())
    return rows
