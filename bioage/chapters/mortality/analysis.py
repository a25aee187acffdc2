"""Does looking older go with dying sooner, and which clock tells best?"""

import pandas as pd

from bioage.chapter import ChapterResult
from bioage.chapters.mortality.calibration import calibration, horizons_reached
from bioage.chapters.mortality.curves import survival_by_quartile
from bioage.chapters.mortality.discrimination import against_phenoage, comparison
from bioage.chapters.mortality.hazards import (
    DEATH,
    EARLY_YEARS,
    follow_up_design,
    followed,
    hazard_ratios,
    proportionality,
)
from bioage.clocks import hazard_models
from bioage.clocks.clock_set import Clocks, Scores
from bioage.clocks.mortality import HORIZONS, SHAPES, mortality_clock, risk_scores, survival_folds
from bioage.stats.cox import cox

FEWEST_DEATHS = 20
FEWEST_TRAINING_DEATHS = 100
# The clocks that fill gaps, and so score everyone.
OWN_CLOCKS = ("stack", "mortality")


def run(clocks: Clocks) -> ChapterResult:
    cohort, result = clocks.cohort, ChapterResult()
    people, design = followed(cohort), follow_up_design(cohort)
    if people["event"].sum() < FEWEST_DEATHS:
        return ChapterResult(needs={"mortality": f"It needs at least {FEWEST_DEATHS} deaths."})

    scores = {"stack": clocks.headline}
    scores |= {"stk_ba": clocks.used["stk_ba"]} if "stk_ba" in clocks.used else {}
    scores |= clocks.comparators | _train_clock(clocks, people, result)
    accelerations = pd.DataFrame({name: clock.acceleration for name, clock in scores.items()})
    own = [name for name in OWN_CLOCKS if name in scores]
    common = people[accelerations.loc[people.index].notna().all(axis=1)]
    everyone = people[accelerations.loc[people.index, own].notna().all(axis=1)]
    samples = {"common": (common, accelerations), "everyone": (everyone, accelerations[own])}

    parts: dict[str, dict[str, pd.DataFrame]] = {}
    for sample, (rows, values) in samples.items():
        risks = {shape: risk_scores(clocks, rows, values, shape) for shape in SHAPES}
        by_clock = {name: values[name] for name in values}
        parts[sample] = {
            "mortality": comparison(rows, values, risks, design),
            "hazard_ratios": hazard_ratios(cohort, by_clock, rows),
            "proportional_hazards": proportionality(rows, by_clock, design),
        }
        if "phenoage" in values:
            result.tables["against_phenoage"] = against_phenoage(rows, risks, design)
    result.tables |= {name: _by_sample(parts, name) for name in parts["common"]}

    smallest = cohort.study.smallest_group
    curves = survival_by_quartile(everyone, {name: scores[name] for name in own}, design, smallest)
    if curves["time"].gt(0).any():
        result.tables["survival_curves"] = curves
    else:
        result.needs["curves"] = "It needs more deaths, so that a curve shows nobody's own."
    result.facts |= _facts(clocks, people, list(scores), samples_differ=len(common) < len(everyone))
    result.cautions += _cautions(clocks, people, common)
    return result


def _train_clock(clocks: Clocks, people: pd.DataFrame, result: ChapterResult) -> dict[str, Scores]:
    """The mortality clock, if there can be one. Its calibration or its needs go into `result`."""
    training = people[people["split"].eq("train")]
    need = f"The mortality clock needs {FEWEST_TRAINING_DEATHS} deaths among the training rows."
    if training["event"].sum() >= FEWEST_TRAINING_DEATHS:
        need = "The mortality clock needs a cohort in which deaths clearly rise with age."
        if cox(training, DEATH, "age", ["sex"])["ci_low"].item() > 1:
            predicted = mortality_clock(clocks, people)
            if predicted["age"].notna().all():
                _calibrate(clocks, people, predicted, result)
                return {"mortality": clocks.scores("mortality", predicted["age"])}
    result.needs |= {"clock": need, "calibration": need}
    return {}


def _calibrate(
    clocks: Clocks, people: pd.DataFrame, risks: pd.DataFrame, result: ChapterResult
) -> None:
    if horizons := horizons_reached(people):
        design = follow_up_design(clocks.cohort)
        result.tables["mortality_calibration"] = calibration(people, risks[horizons], design)
    else:
        result.needs["calibration"] = f"It needs more people followed for {HORIZONS[0]} years."


def _by_sample(parts: dict[str, dict[str, pd.DataFrame]], name: str) -> pd.DataFrame:
    table = pd.concat({sample: tables[name] for sample, tables in parts.items()}, names=["sample"])
    table = table.reset_index("sample").reset_index(drop=True)
    return table[["clock", "sample", *table.columns.drop(["clock", "sample"])]]


def _facts(clocks: Clocks, people: pd.DataFrame, names: list[str], samples_differ: bool) -> dict:
    cohort, folds = clocks.cohort, survival_folds(clocks, people)
    return {
        "clocks": names,
        "samples_differ": samples_differ,
        "median_follow_up": round(float(people["time"].median()), 1),
        "early_years": EARLY_YEARS,
        "folds": folds.count,
        "markers": len(cohort.inputs),
        "repeat_visits": bool(cohort.people["id"].duplicated().any()),
        "sampled_rows": (
            hazard_models.MOST_ROWS
            if folds.training_rows(0).sum() > hazard_models.MOST_ROWS
            else None
        ),
    }


def _cautions(clocks: Clocks, people: pd.DataFrame, common: pd.DataFrame) -> list[str]:
    cautions = []
    if len(people) < 0.9 * clocks.cohort.people["id"].nunique():
        cautions.append(
            "Over a tenth of people lack follow-up, and are not in the mortality results."
        )
    if len(common) < len(people) / 2:
        cautions.append(
            "Under half of those followed have every clock, so the comparison of clocks on "
            "mortality may not hold for the whole cohort."
        )
    if people["event"].sum() < FEWEST_TRAINING_DEATHS:
        cautions.append(
            f"There were fewer than {FEWEST_TRAINING_DEATHS} deaths, so the mortality results are "
            "imprecise."
        )
    return cautions
