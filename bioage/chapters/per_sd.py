"""The one standard deviation that "per SD" of a clock means in every chapter."""

from bioage.clocks.scores import Scores
from bioage.cohort.frames import design_of, first_visits
from bioage.cohort.model import Cohort
from bioage.stats.describe import weighted_sd


def acceleration_sd(cohort: Cohort, scores: Scores) -> float:
    """Return the weighted SD of limited acceleration, at each person's first visit with a score."""
    design = design_of(cohort)
    columns = list(dict.fromkeys(["id", "visit", *design.columns]))
    scored = cohort.people[columns].assign(acceleration=scores.acceleration).dropna()
    sample = design.sample(first_visits(scored), ["acceleration"])
    return weighted_sd(sample.values("acceleration"), sample.weights)
