"""How well the clocks predict age, what they are made of, and what overfitting does."""

from typing import TYPE_CHECKING, Any

import pandas as pd

from bioage.chapter import ChapterResult
from bioage.chapters.clocks import distributions, errors, markers
from bioage.clocks import overfitting
from bioage.clocks.importance import PermutationImportance
from bioage.clocks.learners import LEARNERS
from bioage.clocks.meta import AdditiveBlend
from bioage.clocks.paper_stack import SELECTION_JUDGE

if TYPE_CHECKING:
    from bioage.clocks.clock_set import Clocks

WEAK_R2 = 0.1
FEW_ROWS = 1_000


def run(clocks: "Clocks") -> ChapterResult:
    cohort = clocks.cohort
    scores = {"stack": clocks.headline} | clocks.paper.scores
    ages = {name: clock.predicted for name, clock in scores.items()}
    tables = {
        "accuracy": errors.accuracy(clocks),
        "accuracy_by_group": errors.accuracy_by_group(cohort, ages["stack"]),
        "age_calibration": errors.calibration(cohort, ages["stack"]),
        "error_differences": errors.differences(clocks),
        "selection_accuracy": errors.with_and_without_selection(clocks),
        "marker_selection": markers.selection(clocks),
        "lasso_path": markers.lasso_path(clocks),
        "lasso_error": markers.lasso_error(clocks),
        "marker_correlations": markers.correlations(cohort),
        "member_importance": markers.importance(clocks),
        "age_density": distributions.against_age(cohort, ages),
        "age_histogram": distributions.histograms(cohort, ages),
        "biological_age_by_sex": distributions.by_sex(cohort, ages),
    }
    result = ChapterResult(tables, _facts(clocks), cautions=_cautions(tables["accuracy"]))
    if cohort.people["sex"].nunique() > 1:
        tables["sex_differences"] = distributions.sex_differences(cohort, ages)
    else:
        result.needs["sexes"] = "It needs both women and men."
    return result


def _facts(clocks: "Clocks") -> dict[str, Any]:
    paper = clocks.paper
    return {
        "folds": clocks.folds.count,
        "tuning_trials": clocks.workload.tuning_trials,
        "network_copies": clocks.workload.network_copies,
        "imputer": clocks.imputer,
        "markers": list(clocks.cohort.inputs),
        "members": {
            "stack": list(clocks.stack.members),
            "stk_ba": paper.members,
        },
        "methods": {name: learner.method for name, learner in LEARNERS.items()}
        | {
            name: f"the authors' own {type(model).__name__}"
            for name, model in clocks.own_learners.items()
        },
        "uses_selection": paper.uses_selection,
        "selection_judge": SELECTION_JUDGE,
        "overfitted": {name: clock.settings for name, clock in paper.overfitted.items()},
        "row_limits": {
            "blend": AdditiveBlend().max_rows,
            "overfitting": overfitting.JUDGED_ROWS,
            "importance": PermutationImportance().rows,
            "correlations": markers.MAX_ROWS,
        },
    }


def _cautions(accuracy: pd.DataFrame) -> list[str]:
    cautions = []
    stack = accuracy[accuracy["clock"] == "stack"].set_index("split")
    if not stack.loc["cv", "r2"] >= WEAK_R2:
        cautions.append(
            f"The clock explains less than {WEAK_R2:.0%} of the variance in age, so its values "
            "say little about ageing."
        )
    if stack.loc["cv", "n"] < FEW_ROWS:
        cautions.append(
            f"The clock learned from under {FEW_ROWS:,} rows, so another sample could give quite a "
            "different one. The intervals don't allow for that."
        )
    if "test" not in stack.index:
        cautions.append("No eligible row is a test row, so accuracy rests on cross-validation.")
    return cautions
