"""The stack as a clock: how it is trained, and how it then scores other people."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from bioage.clocks.clock import Clock, Trained
from bioage.clocks.training import Training
from bioage.clocks.training_summary import TrainingSummary, describe_training

if TYPE_CHECKING:
    from bioage.clocks.stack import FrozenStack

_ROWS_IN_A_BLOCK = 8192


@dataclass(frozen=True)
class StackScorer:
    """Scores people with a trained stack, imputing whichever of its markers they lack."""

    markers: tuple[str, ...]
    stack: "FrozenStack"

    def __call__(self, people: pd.DataFrame) -> np.ndarray:
        import joblib

        male = people["sex"].eq("male").fillna(False)
        inputs = people.reindex(columns=list(self.markers)).assign(male=male).to_numpy(float)
        blocks = np.split(inputs, range(_ROWS_IN_A_BLOCK, len(inputs), _ROWS_IN_A_BLOCK))
        stack = self.stack.for_many_rows() if len(blocks) > 1 else self.stack
        with threadpool_limits(1), ThreadPoolExecutor(joblib.cpu_count()) as pool:
            return np.concatenate(list(pool.map(stack.predict, blocks)))


def train_stack(training: Training, clock: Clock, among: pd.Series | None = None) -> Trained:
    """Return the stack of the clock's markers, learned from all training rows or those `among`."""
    from bioage.clocks.stack_details import stack_details

    has_all_markers = len(clock.markers) == len(training.cohort.inputs)
    folds = training.folds if has_all_markers else training.folds_without_markers
    folds = folds if among is None else folds.learning_from(among)
    stack = training.stack_of(clock.markers, folds)
    summary = describe_training(
        training.cohort, clock.markers, stack.predicted, folds.learnable, training.effort
    )
    frozen = stack.frozen()
    trained = with_stack(clock, frozen, summary)
    scorers = [StackScorer(trained.markers, replace(frozen, folds=[each])) for each in frozen.folds]
    by_products = {"details": stack_details(training, stack), "fold_scorers": (folds, scorers)}
    return Trained(trained, stack.predicted, folds.learnable, by_products)


def with_stack(clock: Clock, stack: "FrozenStack", summary: TrainingSummary) -> Clock:
    """Return the clock, ready to score other people with this stack."""
    markers = tuple(marker.name for marker in summary.markers)
    scorer = StackScorer(markers, stack)
    return replace(clock, markers=markers, score=scorer, ages=summary.ages, training=summary)


STACK = Clock(
    name="stack",
    label="Stack",
    train=train_stack,
    takes_age=False,
    takes_sex=True,
    trained_on="age",
    citation="wolpert1992",
    fewest_markers=1,
    imputes=True,
)
# The stack's recipe, learned from an exposure's reference group alone.
REFERENCE_STACK = replace(STACK, name="reference", label="Reference-group clock")
