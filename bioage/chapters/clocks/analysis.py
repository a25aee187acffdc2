"""Trains the clocks that predict age, and tabulates their errors and markers."""

from typing import TYPE_CHECKING, Any

import pandas as pd

from bioage.chapter import ChapterResult
from bioage.chapters.accuracy import WEAK_R2
from bioage.chapters.clocks import distributions, errors, markers
from bioage.chapters.headline import reported_clock
from bioage.clocks import overfitting
from bioage.clocks.importance import PermutationImportance
from bioage.clocks.learners import LEARNERS
from bioage.clocks.meta import AdditiveBlend
from bioage.clocks.paper_stack import SELECTION_JUDGE
from bioage.clocks.stack_clock import STACK
from bioage.cohort.model import Cohort
from bioage.documents.templates import message

if TYPE_CHECKING:
    from bioage.clocks.clock_set import ClockSet

FEW_ROWS = 1_000


def analyse(cohort: Cohort, clocks: "ClockSet") -> ChapterResult:
    """Trains the stack and Yang et al.'s learners, whichever clock is the headline."""
    stack = clocks.get(STACK)
    scores = {stack.name: stack} | clocks.paper.scores
    ages = {name: clock.predicted for name, clock in scores.items()}
    tables = {
        "accuracy": errors.accuracy(clocks),
        "accuracy_by_group": errors.accuracy_by_group(cohort, ages["stack"]),
        "age_calibration": errors.age_calibration(cohort, ages["stack"]),
        "error_differences": errors.error_differences(clocks),
        "selection_accuracy": errors.with_and_without_selection(clocks),
        "marker_selection": markers.selection(clocks),
        "lasso_path": markers.lasso_path(clocks),
        "lasso_error": markers.lasso_error(clocks),
        "marker_correlations": markers.correlations(cohort),
        "member_importance": markers.importance(clocks),
        "age_density": distributions.counts_by_age_and_prediction(cohort, ages),
        "age_histogram": distributions.histograms(cohort, ages),
        "biological_age_by_sex": distributions.by_sex(cohort, ages),
    }
    result = ChapterResult(tables, _facts(clocks) | {"stack": reported_clock(stack)})
    result.cautions, result.scores = _cautions(tables["accuracy"]), list(scores.values())
    if cohort.people["sex"].nunique() > 1:
        tables["sex_differences"] = distributions.sex_differences(cohort, ages)
    else:
        result.skipped.append("sexes")
    return result


def _facts(clocks: "ClockSet") -> dict[str, Any]:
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
        "learners": {name: learner.method for name, learner in LEARNERS.items()},
        "user_learners": {name: type(each).__name__ for name, each in clocks.user_learners.items()},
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
    cautions: list[str] = []
    stack = accuracy[accuracy["clock"] == STACK.name].set_index("split")
    if not stack.loc["cv", "r2"] >= WEAK_R2:
        cautions.append(message("clocks", "weak", share=WEAK_R2))
    if stack.loc["cv", "n"] < FEW_ROWS:
        cautions.append(message("clocks", "few_rows", rows=FEW_ROWS))
    if "test" not in stack.index:
        cautions.append(message("clocks", "no_test_set"))
    return cautions
