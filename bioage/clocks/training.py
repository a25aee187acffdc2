"""What fitting any clock to a cohort needs: its folds, its imputer and the workers."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, cast

import pandas as pd

from bioage.clocks.effort import WORKLOADS
from bioage.clocks.folds import Folds
from bioage.clocks.runner import Runner
from bioage.cohort.model import Cohort
from bioage.errors import BioageError
from bioage.study.clocks import Effort, Imputer

# scikit-learn is imported only when something is trained.
if TYPE_CHECKING:
    from bioage.clocks.imputation_trial import ImputationTrial
    from bioage.clocks.preparation import Preparation
    from bioage.clocks.stack import Stack

FEWEST_PEOPLE_TO_TRAIN = 100
FEWEST_MARKERS_TO_TRAIN = 2
# With this many training rows, a model loses little by learning from three quarters of them.
ROWS_FOR_FEWER_FOLDS, FEWER_FOLDS = 10_000, 4


class Training:
    """The folds and settings that all of a cohort's trained clocks share.

    `user_learners` are scikit-learn regressors, by name, that compete for a place in STK-BA.
    """

    def __init__(
        self,
        cohort: Cohort,
        runner: Runner,
        effort: Effort = "standard",
        user_learners: Mapping[str, Any] | None = None,
    ) -> None:
        self.cohort = cohort
        self.runner = replace(runner, seed=cohort.study.seed)
        self.effort = effort
        self.workload = WORKLOADS[effort]
        self.user_learners = dict(user_learners or {})
        if self.user_learners:
            from bioage.clocks.learners import require_new_names

            require_new_names(self.user_learners)
        self.age = cohort.people["age"].to_numpy(dtype=float)
        self._stacks: dict[tuple[tuple[str, ...], bytes], Stack] = {}

    def require_trainable(self) -> None:
        """Raise an error that says why, unless a clock can be trained on the cohort."""
        if obstacles := self._obstacles():
            raise BioageError(*obstacles)

    @cached_property
    def features(self) -> pd.DataFrame:
        """The cohort's inputs, then `male`."""
        return self.cohort.features

    @cached_property
    def folds(self) -> Folds:
        """The folds of the stack and of every clock that is compared with it."""
        return self.folds_of(self.workload.folds)

    @cached_property
    def folds_without_markers(self) -> Folds:
        """The folds of a stack that lacks some markers. A study may need many such stacks."""
        is_large = self.folds.learnable.sum() >= ROWS_FOR_FEWER_FOLDS
        return self.folds_of(min(FEWER_FOLDS, self.folds.count)) if is_large else self.folds

    def folds_of(self, count: int) -> Folds:
        """Return the cohort's training rows in this many folds, with each family kept together."""
        clusters = self.cohort.people[["split"]].assign(id=self.cohort.clusters)
        return Folds.of(clusters, count, self.runner.seed_for("folds"))

    @cached_property
    def imputation_trial(self) -> "ImputationTrial | None":
        """How well each imputer restores hidden values, if there are rows enough to tell."""
        from bioage.clocks.imputation_trial import imputation_trial

        return imputation_trial(self.runner, self.features, self.folds)

    @cached_property
    def imputer(self) -> Imputer:
        """The name of the imputer in use."""
        if self.cohort.study.imputer != "auto":
            return self.cohort.study.imputer
        trial = self.imputation_trial
        return cast(Imputer, trial.winner) if trial else "regression"

    @property
    def preparation(self) -> "Preparation":
        """The scaling and imputation that are fitted in each fold."""
        from bioage.clocks.imputers import IMPUTERS
        from bioage.clocks.preparation import Preparation

        return Preparation(IMPUTERS[self.imputer])

    def estimators(
        self, names: Iterable[str], features: pd.DataFrame, folds: Folds
    ) -> dict[str, Any]:
        """Return the named learners, set for this many rows and, at `thorough`, tuned on them."""
        from bioage.clocks.learners import LEARNERS, Size
        from bioage.clocks.tuning import tuned

        size = Size(int(folds.training_rows(0).sum()), features.shape[1])
        defaults = {name: LEARNERS[name].build(size) for name in names}
        inputs, trials = features.to_numpy(dtype=float), self.workload.tuning_trials
        estimators = tuned(self.runner, defaults, self.preparation, inputs, self.age, folds, trials)
        if "dnn" in estimators:
            estimators["dnn"].set_params(copies=self.workload.network_copies)
        return estimators

    @property
    def stack(self) -> "Stack":
        """The stack's members and blend, on all inputs and all training rows."""
        return self.stack_of(self.cohort.inputs, self.folds)

    def stack_of(self, markers: Iterable[str], folds: Folds) -> "Stack":
        """Return the stack's recipe cross-fitted to these markers and sex. It is trained once."""
        key = (tuple(markers), folds.learnable.tobytes())
        if key not in self._stacks:
            self._stacks[key] = self._train_stack(list(key[0]), folds)
        return self._stacks[key]

    def _train_stack(self, markers: list[str], folds: Folds) -> "Stack":
        from bioage.clocks.crossfit import cross_fit
        from bioage.clocks.importance import PermutationImportance
        from bioage.clocks.learners import STACK_MEMBERS
        from bioage.clocks.meta import AdditiveBlend
        from bioage.clocks.stack import stacked

        self.require_trainable()
        features = self.features[[*markers, "male"]]
        # Only the whole stack has its importances and training error reported.
        is_whole = markers == self.cohort.inputs and (folds.learnable == self.folds.learnable).all()
        members = cross_fit(
            self.runner,
            "Training the stack" if is_whole else "Training variants of the stack",
            self.estimators(STACK_MEMBERS, features, folds),
            features,
            self.age,
            folds,
            prepare=self.preparation,
            inspect=PermutationImportance() if is_whole else None,
            in_sample=bool(is_whole),
            keep_models=True,
        )
        return stacked(self.runner, members, {"gam": AdditiveBlend()}, self.age, folds)["gam"]

    def _obstacles(self) -> list[str]:
        table, people = self.cohort.study.data.name, self.cohort.people["id"].nunique()
        obstacles = []
        if people < FEWEST_PEOPLE_TO_TRAIN:
            obstacles.append(
                f"{table}: training a clock needs at least {FEWEST_PEOPLE_TO_TRAIN} eligible "
                f"people, and it has {people}. `bioage check` shows who was excluded. A ready-made "
                "clock, such as `clock: panelage`, needs no training."
            )
        if len(self.cohort.inputs) < FEWEST_MARKERS_TO_TRAIN:
            obstacles.append(
                f"{table}: training a clock needs at least {FEWEST_MARKERS_TO_TRAIN} usable "
                f"markers, and it has {len(self.cohort.inputs)}. `bioage check` shows which "
                "columns were left out."
            )
        return obstacles
