"""PanelAge's recipe, trained on NHANES 2001-2008, against FT-Mask on NHANES 2009-2018.

Usage: python benchmarks/panelage_holdout.py SHARED [--settings]

Exits with 1 unless the C-index of the predicted risk reaches TARGET. With --settings it reads
2001-2008 alone, and cross-validates each setting at a third and at three times its value. Choose
settings with that, and never with the holdout.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.base import clone

from bioage.clocks.panelage.build import follow_up_of, followed_adults, recipe, training_people
from bioage.clocks.panelage.estimator import PanelEstimator
from bioage.clocks.panelage.markers import FEWEST_MARKERS, FULL_PANEL, MARKERS
from bioage.clocks.panelage.scoring import PanelScorer, model_inputs
from bioage.cohort.nhanes.cycles import parse_cycles
from bioage.cohort.nhanes.files import folder_source
from bioage.cohort.nhanes.harmonise import harmonise
from bioage.stats.concordance import concordance
from bioage.stats.follow_up import FollowUp

TARGET, FT_MASK = 0.877, 0.8747
DEATH = FollowUp("years", "died")
EARLIER, LATER = "2001-2008", "2009-2018"
# FT-Mask's holdout has the adults with at least 22 of its 43 markers, and any follow-up.
_NOT_IN_FT_MASK = "urine_albumin urine_creatinine ldl weight height basophil_pct hematocrit mchc"
FT_MASK_MARKERS = [
    *(name for name in FULL_PANEL if name not in _NOT_IN_FT_MASK.split()),
    "urine_acr",
]
FEWEST_OF_FT_MASK = 22
# Follow-up is cut at each of these, to resemble the shorter follow-up of later cycles.
CUT_AT_YEARS = (3, 6, 10)


def adults(shared: Path, cycles: str) -> pd.DataFrame:
    """Return the followed adults of these cycles."""
    source = folder_source(shared / "data" / "nhanes")
    return followed_adults(harmonise(parse_cycles(cycles), source).table)


def fitted(estimator: PanelEstimator, people: pd.DataFrame, markers=MARKERS) -> PanelScorer:
    """Return the scorer that the estimator learns from these people."""
    model = clone(estimator).fit(model_inputs(people, markers), follow_up_of(people)).model_
    return PanelScorer(tuple(markers), [model], FEWEST_MARKERS)


def risk(scorer: PanelScorer, people: pd.DataFrame, markers=FULL_PANEL) -> pd.Series:
    """Return the risk of death that the scorer finds from these markers, age and sex."""
    return scorer.details(people[[*markers, "age", "sex"]])["risk_5_years"]


def cross_validated_c(estimator: PanelEstimator, people: pd.DataFrame) -> float:
    """Return the mean C-index over CUT_AT_YEARS, with each cycle scored by the others."""
    cycles = people.groupby("cycle")
    risks = pd.concat(risk(fitted(estimator, people.drop(rows.index)), rows) for _, rows in cycles)
    found = []
    for years in CUT_AT_YEARS:
        died = people["died"].where(people["years"] <= years, 0)
        cut = people[["years"]].clip(upper=years).assign(died=died, risk=risks)
        found.append(concordance(cut, DEATH, "risk")["estimate"].item())
    return float(np.mean(found))


def compare_settings(earlier: pd.DataFrame) -> None:
    """Print the cross-validated C-index of the recipe, and of its neighbours."""
    print(f"The recipe: {cross_validated_c(recipe(), earlier):.4f}")
    for name in ("line_penalty", "bend_penalty", "change_penalty", "half_weight_years"):
        for factor in (1 / 3, 3):
            value = factor * recipe().get_params()[name]
            c_index = cross_validated_c(recipe().set_params(**{name: value}), earlier)
            print(f"{name} = {value:.3g}: {c_index:.4f}")


def score_holdout(earlier: pd.DataFrame, later: pd.DataFrame) -> float:
    """Print the holdout's C-indices, and return that of the risk from all markers."""
    enough = later[FT_MASK_MARKERS].count(axis=1) >= FEWEST_OF_FT_MASK
    later, scorer = later[enough & later["years"].gt(0)], fitted(recipe(), earlier)
    scores = {
        "age": later["age"],
        "risk": risk(scorer, later),
        "risk, from FT-Mask's markers": risk(scorer, later, FT_MASK_MARKERS),
        "biological age": scorer(later[[*FULL_PANEL, "age", "sex"]]),
    }
    found = concordance(later[DEATH.columns].assign(**scores), DEATH, list(scores))
    print(f"Trained on {len(earlier):,} people and {earlier['died'].sum():,.0f} deaths.")
    print(found[["score", "estimate", "ci_low", "ci_high", "n", "events"]].round(4).to_string())
    return found.set_index("score").loc["risk", "estimate"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--settings", action="store_true")
    arguments = parser.parse_args()
    earlier = training_people(adults(arguments.shared, EARLIER))
    if arguments.settings:
        return compare_settings(earlier)
    c_index = score_holdout(earlier, adults(arguments.shared, LATER))
    print(f"C is {c_index:.4f}. FT-Mask reports {FT_MASK}, and the target is {TARGET}.")
    raise SystemExit(0 if c_index >= TARGET else 1)


if __name__ == "__main__":
    main()
