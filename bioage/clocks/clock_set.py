"""The clocks of one cohort. Each is trained when a chapter first asks for it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, cast

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator

from bioage.clocks import published
from bioage.clocks.clock import Clock
from bioage.clocks.crossfit import CrossFit, cross_fit
from bioage.clocks.effort import WORKLOADS
from bioage.clocks.folds import Folds
from bioage.clocks.importance import PermutationImportance
from bioage.clocks.imputation_trial import ImputationTrial, imputation_trial
from bioage.clocks.imputers import IMPUTERS
from bioage.clocks.learners import LEARNERS, STACK_MEMBERS, Size, require_new_names
from bioage.clocks.meta import AdditiveBlend
from bioage.clocks.paper_stack import PaperClocks
from bioage.clocks.phenoage import phenoage
from bioage.clocks.preparation import Preparation
from bioage.clocks.runner import Runner
from bioage.clocks.stack import Stack, stacked
from bioage.clocks.training_summary import describe_training
from bioage.clocks.tuning import tuned
from bioage.cohort.model import Cohort
from bioage.stats.age_curve import AgeCurve
from bioage.study.clocks import Effort, Imputer

# A comparator that fewer training rows have is left out.
FEWEST_SCORED = 50


@dataclass(frozen=True)
class Scores:
    """One clock's values, by the cohort's rows. Both are missing for people it can't score."""

    predicted: pd.Series
    acceleration: pd.Series
    curve: AgeCurve


class Clocks:
    def __init__(
        self,
        cohort: Cohort,
        runner: Runner,
        effort: Effort = "standard",
        own_learners: Mapping[str, BaseEstimator] | None = None,
    ) -> None:
        self.cohort = cohort
        self.runner = replace(runner, seed=cohort.study.seed)
        self.effort = effort
        self.workload = WORKLOADS[effort]
        self.own_learners = dict(own_learners or {})
        require_new_names(self.own_learners)
        self.features = cohort.features
        self.age = cohort.people["age"].to_numpy(dtype=float)
        self.folds = self.folds_of(self.workload.folds)
        # Every clock that a chapter has used, for private/ages.csv.
        self.used: dict[str, Scores] = {}

    def folds_of(self, count: int) -> Folds:
        return Folds.of(self.cohort.people, count, self.runner.seed_for("folds"))

    def scores(
        self, name: str, predicted: np.ndarray | pd.Series, trained_on: np.ndarray | None = None
    ) -> Scores:
        """Records a clock's out-of-fold values, with acceleration against those it learned from."""
        people = self.cohort.people
        values = pd.Series(np.asarray(predicted), people.index)
        usual = values.notna() & (self.folds.learnable if trained_on is None else trained_on)
        curve = AgeCurve.fit(values[usual], people["age"][usual], people["sex"][usual])
        acceleration = curve.acceleration(values, people["age"], people["sex"])
        self.used[name] = Scores(values, pd.Series(acceleration, people.index), curve)
        return self.used[name]

    @cached_property
    def imputation_trial(self) -> ImputationTrial | None:
        return imputation_trial(self.runner, self.features, self.folds)

    @cached_property
    def imputer(self) -> Imputer:
        if self.cohort.study.imputer != "auto":
            return self.cohort.study.imputer
        trial = self.imputation_trial
        return cast(Imputer, trial.winner) if trial else "regression"

    @property
    def preparation(self) -> Preparation:
        return Preparation(IMPUTERS[self.imputer])

    def estimators(
        self, names: Iterable[str], features: pd.DataFrame, folds: Folds
    ) -> dict[str, Any]:
        """The named learners, set for this many rows and, at `thorough`, tuned on them."""
        size = Size(int(folds.training_rows(0).sum()), features.shape[1])
        defaults = {name: LEARNERS[name].build(size) for name in names}
        inputs, trials = features.to_numpy(dtype=float), self.workload.tuning_trials
        estimators = tuned(self.runner, defaults, self.preparation, inputs, self.age, folds, trials)
        if "dnn" in estimators:
            estimators["dnn"].set_params(copies=self.workload.network_copies)
        return estimators

    @cached_property
    def stack(self) -> Stack:
        """The headline clock."""
        return self.train_stack("Training the stack", self.features, self.folds, inspected=True)

    @cached_property
    def headline(self) -> Scores:
        return self.scores("stack", self.stack.predicted)

    @cached_property
    def paper(self) -> PaperClocks:
        return PaperClocks(self)

    @cached_property
    def reference_folds(self) -> Folds:
        exposure = self.cohort.people["exposure"]
        return self.folds.learning_from(exposure.eq(exposure.cat.categories[0]))

    @cached_property
    def reference_stack(self) -> Stack:
        """The headline recipe, trained on the exposure's reference group."""
        return self.train_stack("Training the reference clock", self.features, self.reference_folds)

    @cached_property
    def reference(self) -> Scores:
        trained_on = self.reference_folds.learnable
        return self.scores("reference", self.reference_stack.predicted, trained_on)

    def frozen(self, name: Literal["stack", "reference"] = "stack") -> Clock:
        """That clock, ready to score other people."""
        if name == "reference":
            stack, scores, folds = self.reference_stack, self.reference, self.reference_folds
        else:
            stack, scores, folds = self.stack, self.headline, self.folds
        training = describe_training(self.cohort, stack.predicted, folds.learnable, self.effort)
        return Clock(training, stack.frozen(), scores.curve)

    def without(self, name: str, markers: Iterable[str]) -> Scores:
        """The headline recipe without these markers, recorded under `name`."""
        features = self.features.drop(columns=list(markers))
        stack = self.train_stack("Training clocks for circularity", features, self.folds)
        return self.scores(name, stack.predicted)

    @cached_property
    def published_markers(self) -> pd.DataFrame:
        """The inputs of KDM and dysregulation."""
        return published.published_inputs(self.cohort.measured, self.folds.learnable)

    @cached_property
    def comparators(self) -> dict[str, Scores]:
        """Whichever of `phenoage`, `kdm` and `dysregulation` the cohort allows.

        Dysregulation is in SDs, not years.
        """
        measured, age = self.cohort.measured, self.cohort.people["age"]
        values = {"phenoage": phenoage(measured, age).to_numpy()}
        markers, male = self.published_markers, self.features["male"]
        if markers.shape[1] >= published.FEWEST_MARKERS:
            values["kdm"] = self._by_sex(
                published.KlemeraDoubal(), markers.assign(age=age, male=male), age
            )
            values["dysregulation"] = self._by_sex(
                published.Dysregulation(),
                markers.assign(male=male),
                published.is_young_and_lean(measured, age),
            )
        return {
            name: self.scores(name, predicted)
            for name, predicted in values.items()
            if self._scores_every_fold(predicted)
        }

    def _scores_every_fold(self, predicted: np.ndarray) -> bool:
        """False if a sex's model failed in some folds, which would leave an arbitrary subset."""
        training = self.folds.learnable
        scored = pd.Series(np.isfinite(predicted))[training]
        cells = scored.groupby([self.folds.fold[training], self.features["male"][training]])
        return scored.sum() >= FEWEST_SCORED and bool((cells.any() | (cells.size() < 20)).all())

    def _by_sex(self, model: BaseEstimator, inputs: pd.DataFrame, target: pd.Series) -> np.ndarray:
        estimators = {"clock": published.BySex(model)}
        fits = cross_fit(
            self.runner, "Fitting published clocks", estimators, inputs, target, self.folds
        )
        return fits["clock"].predicted

    def train_stack(
        self, description: str, features: pd.DataFrame, folds: Folds, inspected: bool = False
    ) -> Stack:
        members: dict[str, CrossFit] = cross_fit(
            self.runner,
            description,
            self.estimators(STACK_MEMBERS, features, folds),
            features,
            self.age,
            folds,
            prepare=self.preparation,
            inspect=PermutationImportance() if inspected else None,
            in_sample=inspected,
            keep_models=True,
        )
        return stacked(self.runner, members, {"gam": AdditiveBlend()}, self.age, folds)["gam"]
