"""The clocks of one cohort. Each is computed once, when it is first asked for."""

from collections.abc import Collection, Hashable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from bioage.clocks.clock import Clock, Scorer
from bioage.clocks.labels import WITHOUT, label_without
from bioage.clocks.registry import (
    DEFAULT_CLOCK,
    DEFAULT_WITHOUT_TRAINING,
    find_clock,
    ready_made,
)
from bioage.clocks.scores import Scores, each_once
from bioage.clocks.stack_clock import REFERENCE_STACK, train_stack
from bioage.clocks.training import FEWEST_PEOPLE_TO_TRAIN, Training
from bioage.cohort.model import Cohort
from bioage.errors import BioageError
from bioage.stats.age_curve import FEWEST_ROWS

if TYPE_CHECKING:
    from bioage.clocks.paper_stack import PaperClocks

FEWEST_PEOPLE = FEWEST_ROWS  # Acceleration needs a curve against age.
_FEW_OUTSIDE_ITS_AGES = 0.05  # Beyond this share of rows, a report says so.


def headline_clock_of(cohort: Cohort) -> Clock:
    """Return the study's clock, or else the stack, or PanelAge if there are too few to train on."""
    is_small = cohort.people["id"].nunique() < FEWEST_PEOPLE_TO_TRAIN
    default = DEFAULT_WITHOUT_TRAINING if is_small else DEFAULT_CLOCK
    return find_clock(cohort.study.clock or default)


class ClockSet(Training):
    """Gives the `Scores` of any clock in the cohort. No answer depends on what was asked before.

    `headline_clock` and `clocks_beside` describe the study's clocks without training them.
    """

    @cached_property
    def headline_clock(self) -> Clock:
        """The clock that leads every chapter."""
        return headline_clock_of(self.cohort)

    @cached_property
    def clocks_beside(self) -> list[Clock]:
        """Those that the study lists, or else every ready-made clock that its markers allow."""
        listed = self.cohort.study.clocks
        clocks = self._allowed if listed is None else map(find_clock, listed)
        by_name = {clock.name: clock for clock in clocks}
        return [clock for name, clock in by_name.items() if name != self.headline_clock.name]

    def require_usable(self) -> None:
        """Raise an error, before anything is trained, if one of the study's clocks can't be had."""
        for clock in [self.headline_clock, *self.clocks_beside]:
            self._require(clock)

    @property
    def headline(self) -> Scores:
        """The headline clock's scores."""
        return self.get(self.headline_clock)

    @property
    def beside(self) -> list[Scores]:
        """The scores of the clocks beside the headline. Each keeps all the people it can score."""
        return [self.get(clock) for clock in self.clocks_beside]

    @property
    def all(self) -> list[Scores]:
        """The headline, then the clocks beside it."""
        return [self.headline, *self.beside]

    @property
    def trained_on_death(self) -> Scores | None:
        """The headline if it was trained on death, or else the first such clock to be had."""
        candidates = [self.headline_clock, *self.clocks_beside, *self._allowed]
        return next((self.get(c) for c in candidates if c.trained_on == "death"), None)

    @property
    def leading(self) -> list[Scores]:
        """The headline, then the clock trained on death if that is another. Both give findings."""
        return each_once([self.headline, self.trained_on_death])

    @property
    def reported(self) -> list[Scores]:
        """`all`, then the clock trained on death if it is not among them."""
        return each_once([*self.all, self.trained_on_death])

    @property
    def systems(self) -> list[Scores]:
        """An age for each system of the body that was measured, from the clocks that have them."""
        clocks = [self.headline_clock, *self.clocks_beside]
        return [self.get(s) for clock in clocks for s in clock.systems if self._can_score(s)]

    def get(self, clock: Clock | str) -> Scores:
        """Return the scores of a clock, or of a name in the registry, training it if need be."""
        clock = find_clock(clock) if isinstance(clock, str) else clock
        if clock not in self._scores:
            self._require(clock)
            self._scores[clock] = self._compute(clock)
        return self._scores[clock]

    def reference_stack(self, in_reference: pd.Series) -> Scores:
        """Return the stack as learned from these rows alone, such as an exposure's reference group.

        Everyone is scored out of fold, and acceleration is measured against that group's curve.
        """
        among = in_reference.fillna(False).astype(bool)
        key = (REFERENCE_STACK.name, among.to_numpy().tobytes())
        if key not in self._scores:
            clock = replace(REFERENCE_STACK, train=partial(train_stack, among=among))
            self._scores[key] = self._compute(clock)
        return self._scores[key]

    @cached_property
    def paper(self) -> "PaperClocks":
        """Yang et al.'s learners, STK-BA and the two XGB-BAs."""
        from bioage.clocks.paper_stack import PaperClocks

        return PaperClocks(self)

    def without(self, scores: Scores, markers: Collection[str], subject: str) -> Scores | None:
        """Return a clock's scores without the markers that compute or diagnose `subject`.

        A trained clock is trained again, one that scores any subset is given the rest, and a fixed
        formula has them held at the cohort's median. The result is named CLOCK_without_SUBJECT.
        It is `scores` itself if the clock uses none of them, and None if too little would remain.
        """
        clock = scores.clock
        omitted = clock.markers_among(markers)
        if not omitted:
            return scores
        if clock.score is None and not clock.needs_training:
            return None
        key = (scores, omitted)
        if key not in self._scores:
            narrowed = self._narrowed(clock, omitted)
            if narrowed is None:
                return None
            self._scores[key] = self._compute(narrowed)
        found = self._scores[key]
        name, label = clock.name + WITHOUT + subject, label_without(clock.label, subject)
        return replace(found, clock=replace(found.clock, name=name, label=label))

    def scores_of(
        self,
        clock: Clock,
        predicted: np.ndarray | pd.Series,
        learned_from: np.ndarray | None = None,
    ) -> Scores:
        """Return the scores for values that were computed elsewhere, and remember nothing.

        Acceleration is measured against `learned_from`, which by default is the training rows, or
        everyone if those are few.
        """
        if learned_from is None:
            scored = self.folds.learnable & np.isfinite(np.asarray(predicted, dtype=float))
            learned_from = scored if scored.sum() >= FEWEST_PEOPLE_TO_TRAIN else None
        return Scores.of(clock, predicted, self.cohort.people, learned_from)

    @cached_property
    def _scores(self) -> dict[Hashable, Scores]:
        return {}

    @cached_property
    def _allowed(self) -> list[Clock]:
        others = [clock for clock in ready_made() if clock.name != self.headline_clock.name]
        return [clock for clock in others if self._can_score(clock)]

    def _compute(self, clock: Clock) -> Scores:
        if clock.train is None:
            here = self._as_measured(clock)
            scores = self.scores_of(here, here.predict(self.cohort))
            details = _details_of_use(clock, here.markers_in(self.cohort.measured), self.cohort)
            return replace(scores, by_products={"details": details})
        trained = clock.train(self, replace(clock, markers=clock.markers or self._inputs))
        scores = self.scores_of(trained.clock, trained.predicted, trained.learned_from)
        clock = replace(trained.clock, curve=scores.curve)
        return replace(scores, clock=clock, by_products=trained.by_products)

    @property
    def _inputs(self) -> tuple[str, ...]:
        return tuple(self.cohort.inputs)

    def _as_measured(self, clock: Clock) -> Clock:
        """Return a ready-made or saved clock with the markers that this study gives it."""
        if clock.fewest_markers is None or clock.imputes:
            return clock
        listed = self.cohort.study.markers is not None
        measured = self.cohort.measured[self.cohort.inputs] if listed else self.cohort.measured
        return replace(clock, markers=clock.markers_in(measured))

    def _narrowed(self, clock: Clock, omitted: tuple[str, ...]) -> Clock | None:
        remaining = tuple(marker for marker in clock.markers if marker not in omitted)
        narrowed = replace(clock, markers=remaining, systems=(), curve=None, details=None)
        if clock.fewest_markers is None and clock.score is not None:
            medians = clock.marker_values(self.cohort.measured)[list(omitted)].median()
            narrowed = replace(narrowed, score=_HeldConstant(clock.score, medians.to_dict()))
        if len(remaining) < max(narrowed.markers_needed, 1):
            return None
        return narrowed if narrowed.needs_training or self._can_score(narrowed) else None

    def _people_scored(self, clock: Clock) -> int:
        """Return how many people the clock scores, counting no further than is enough."""
        here, people = self._as_measured(clock), 0
        if len(here.markers_in(self.cohort.measured)) < clock.markers_needed:
            return 0
        for cohort in (self._first_rows, self.cohort):
            people = cohort.people["id"][here.predict(cohort).notna()].nunique()
            if people >= FEWEST_PEOPLE:
                break
        return int(people)

    @cached_property
    def _first_rows(self) -> Cohort:
        return self.cohort.take(np.arange(min(len(self.cohort), 50 * FEWEST_PEOPLE)))

    def _can_score(self, clock: Clock) -> bool:
        return self._people_scored(clock) >= FEWEST_PEOPLE

    def _require(self, clock: Clock) -> None:
        if clock.needs_training:
            self.require_trainable()
        elif clock.has_seen(self.cohort):
            recipe = "mortality" if clock.trained_on == "death" else "stack"
            raise BioageError(
                f"{self.cohort.study.data.name}: {clock.label} was trained on people in this "
                "table, and scoring them with it would bias every association. Name "
                f"`{recipe}` in its place, which trains such a clock and scores nobody with a "
                "model that saw them, or leave those people out."
            )
        elif (people := self._people_scored(clock)) < FEWEST_PEOPLE:
            lacking = clock.lacking(self._as_measured(clock).markers_in(self.cohort.measured))
            too_few = (
                f"A report needs at least {FEWEST_PEOPLE} eligible people whom {clock.label} can "
                f"score, and it has {people}."
            )
            raise BioageError(
                f"{self.cohort.study.data.name}: {lacking or too_few} "
                "`bioage clocks TABLE` shows which clocks a table allows, and `bioage predict` "
                "scores any number of people."
            )


def _details_of_use(clock: Clock, present: Collection[str], cohort: Cohort) -> dict[str, Any]:
    """Return what documents say of a clock that was applied to the cohort without training."""
    share_outside = 1 - clock.covers_age(cohort.people["age"]).mean()
    is_stretched = clock.column is None and share_outside > _FEW_OUTSIDE_ITS_AGES
    return {
        "absent_markers": [marker for marker in clock.markers if marker not in present],
        "markers_needed": clock.markers_needed,
        "imputes": clock.imputes,
        "takes_sex": clock.takes_sex,
        "saved_from_people": clock.training and clock.training.people,
        "saved_from_simulation": bool(clock.training and clock.training.simulated),
        "stretched_beyond_ages": list(clock.ages) if is_stretched else None,
    }


@dataclass(frozen=True)
class _HeldConstant:
    """Scores everyone as if they had the same values of some markers."""

    score: Scorer
    values: dict[str, float]

    def __call__(self, people: pd.DataFrame) -> Any:
        return self.score(people.assign(**self.values))
