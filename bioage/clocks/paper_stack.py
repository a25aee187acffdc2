"""Yang's own clocks: marker selection, the eleven learners, STK-BA and the two XGB-BAs."""

from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.pipeline import make_pipeline

from bioage.clocks.clock import Clock
from bioage.clocks.crossfit import CrossFit, cross_fit
from bioage.clocks.importance import PermutationImportance
from bioage.clocks.labels import clock_label
from bioage.clocks.learners import LEARNERS, Size
from bioage.clocks.meta import paper_meta_models
from bioage.clocks.overfitting import Overfitted, overfitted_pair
from bioage.clocks.scores import Scores
from bioage.clocks.selection import LassoThenPearson, select_markers
from bioage.clocks.stack import Stack, stacked
from bioage.clocks.training import Training
from bioage.clocks.tuning import clearly_lower

MEMBERS = 5
# The learner by whose cross-validated error the selection is judged.
SELECTION_JUDGE = "dnn"


class PaperClocks:
    """Yang et al.'s clocks in one cohort. Each part is trained when it is first asked for."""

    def __init__(self, training: Training) -> None:
        self.training = training
        self.inputs = training.features.to_numpy(dtype=float)

    @cached_property
    def selection(self) -> LassoThenPearson:
        """The selection on all training rows, which is the one to report."""
        training, rows = self.training, self.training.folds.learnable
        shared = (training.preparation, self.inputs[rows], training.age[rows])
        seeds = [training.runner.seed_for("selection")]
        return training.runner.each("Selecting markers", select_markers, shared, seeds)[0]

    @cached_property
    def with_and_without_selection(self) -> dict[str, CrossFit]:
        """The judge's fits on `all` markers, and on those `selected` anew within each fold."""
        judge = self._estimators([SELECTION_JUDGE])
        selected = self._cross_fit("Selecting markers", judge, self._selecting())
        return {
            "all": self.training.stack.members[SELECTION_JUDGE],
            "selected": selected[SELECTION_JUDGE],
        }

    @cached_property
    def uses_selection(self) -> bool:
        """Only if it lowers the cross-validated error by over two standard errors."""
        errors = {
            name: self._squared_errors(fit) for name, fit in self.with_and_without_selection.items()
        }
        return clearly_lower(errors["selected"], than=errors["all"])

    @cached_property
    def learners(self) -> dict[str, CrossFit]:
        """The eleven, then the user's own. Each has the folds' permutation importances."""
        fits = {} if self.uses_selection else dict(self.training.stack.members)
        others = self._estimators([name for name in LEARNERS if name not in fits])
        fits |= self._cross_fit("Training the learners", others, self._preparation)
        ordered = {name: fits[name] for name in LEARNERS}
        if user_learners := self.training.user_learners:
            # The cache can't tell when a user's own code changes.
            ordered |= self._cross_fit(
                "Training your learners", user_learners, self._preparation, False
            )
        return ordered

    @cached_property
    def members(self) -> list[str]:
        """The names of STK-BA's members: the learners with the least squared error."""
        errors = {name: self._squared_errors(fit).mean() for name, fit in self.learners.items()}
        return sorted(errors, key=errors.__getitem__)[:MEMBERS]

    @cached_property
    def stacks(self) -> dict[str, Stack]:
        """The best five under each meta-model. STK-BA is the one under `gam`."""
        training = self.training
        members = {name: self.learners[name] for name in self.members}
        meta_models = paper_meta_models(Size(int(training.folds.learnable.sum()), MEMBERS))
        return stacked(training.runner, members, meta_models, training.age, training.folds)

    @cached_property
    def overfitted(self) -> dict[str, Overfitted]:
        """The two XGB-BA clocks, by name."""
        training, booster = self.training, self._estimators(["xgboost"])["xgboost"]
        return overfitted_pair(
            training.runner, booster, self._preparation, self.inputs, training.age, training.folds
        )

    @cached_property
    def scores(self) -> dict[str, Scores]:
        """`stk_ba`, and the in-sample `xgb_ba1` and `xgb_ba2`."""
        overfitted = {
            name: self._scores_of(name, fit.predicted, in_sample=True)
            for name, fit in self.overfitted.items()
        }
        return {self.stk_ba.name: self.stk_ba} | overfitted

    @cached_property
    def stk_ba(self) -> Scores:
        """The best five learners under the GAM."""
        return self._scores_of("stk_ba", self.stacks["gam"].predicted)

    def _scores_of(self, name: str, predicted: np.ndarray, in_sample: bool = False) -> Scores:
        clock = Clock(
            name,
            clock_label(name),
            tuple(self.training.cohort.inputs),
            takes_age=False,
            takes_sex=True,
            trained_on="age",
            citation="yang2022",
            in_sample=in_sample,
        )
        return Scores.of(
            clock, predicted, self.training.cohort.people, self.training.folds.learnable
        )

    @property
    def _preparation(self) -> BaseEstimator:
        return self._selecting() if self.uses_selection else self.training.preparation

    def _selecting(self) -> BaseEstimator:
        return make_pipeline(self.training.preparation, LassoThenPearson())

    def _estimators(self, names: list[str]) -> dict[str, Any]:
        return self.training.estimators(names, self.training.features, self.training.folds)

    def _squared_errors(self, fit: CrossFit) -> np.ndarray:
        return (fit.predicted - self.training.age)[self.training.folds.learnable] ** 2

    def _cross_fit(
        self,
        description: str,
        estimators: dict[str, Any],
        prepare: BaseEstimator,
        cached: bool = True,
    ) -> dict[str, CrossFit]:
        training = self.training
        return cross_fit(
            training.runner if cached else replace(training.runner, cache=None),
            description,
            estimators,
            self.inputs,
            training.age,
            training.folds,
            prepare=prepare,
            inspect=PermutationImportance(),
            in_sample=True,
        )
