"""What adds to a simulated person's biological age, and how that changes from visit to visit."""

from dataclasses import dataclass

import numpy as np

from bioage.cohort.simulated_markers import Columns
from bioage.cohort.simulated_scenario import YEARS_BETWEEN_VISITS, Scenario

DROP_OUT_PER_YEAR = 0.1  # The rise in the log odds of leaving for each year of offset.


@dataclass(frozen=True)
class Course:
    """Each array has the table's rows, and is the same at all of a person's visits.

    Visits are numbered from 0. `doublings` is the pollutant's logarithm to base 2.
    """

    scenario: Scenario
    first_habit: np.ndarray
    quits: np.ndarray
    pace: np.ndarray
    is_treated: np.ndarray
    doublings: np.ndarray
    last_visit: np.ndarray

    @classmethod
    def draw(
        cls, scenario: Scenario, people: Columns, person: np.ndarray, rng: np.random.Generator
    ) -> "Course":
        """Return everyone's course. `person` numbers each row's person from 0."""
        count = person[-1] + 1
        quits = (people["smoking"] == "current") & (rng.random(count) < scenario.quitting)[person]
        pace = scenario.pace_sd * rng.standard_normal(count)[person]
        is_treated = (rng.permutation(count) % 2 == 1)[person]
        doublings = rng.standard_normal(count)[person]
        odds = (
            scenario.drop_out
            / (1 - scenario.drop_out)
            * np.exp(DROP_OUT_PER_YEAR * people["offset"])
        )
        stays = rng.random((count, scenario.visits - 1))[person] >= (odds / (1 + odds))[:, None]
        last_visit = stays.cumprod(axis=1).sum(axis=1)
        return cls(scenario, people["smoking"], quits, pace, is_treated, doublings, last_visit)

    @property
    def columns(self) -> Columns:
        """The table's columns for the pollutant and the trial, where the scenario has them."""
        columns = {}
        if self.scenario.pollutant_years is not None:
            columns["pollutant"] = np.exp2(self.doublings).round(3)
        if self.scenario.trial_years is not None:
            columns["treatment"] = np.where(self.is_treated, "active", "placebo")
        return columns

    def smoking(self, visit: np.ndarray) -> np.ndarray:
        """Return each row's habit at this visit."""
        return np.where(self.quits & (visit > 0), "former", self.first_habit)

    def truth(self, visit: np.ndarray) -> Columns:
        """Return the years that each planted cause has added by this visit."""
        scenario, habit, elapsed = self.scenario, self.smoking(visit), YEARS_BETWEEN_VISITS * visit
        for_smokers = scenario.smoking_years + scenario.smoking_pace * elapsed
        for_former = scenario.former_years * (habit == "former")
        years = {"smoking_years": for_smokers * (habit == "current") + for_former}
        if scenario.pollutant_years is not None:
            years["pollutant_years"] = scenario.pollutant_years * self.doublings
        if scenario.pace_sd:
            years["drift_years"] = self.pace * elapsed
        if scenario.trial_years is not None:
            years["trial_years"] = scenario.trial_years * (self.is_treated & (visit > 0))
        return years

    def added_years(self, visit: np.ndarray) -> np.ndarray:
        """Return the sum of `truth`."""
        return np.sum(list(self.truth(visit).values()), axis=0)
