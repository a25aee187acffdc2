"""Runs the chapter's parts."""

from bioage.chapter import ChapterResult
from bioage.chapters.exposure import networks
from bioage.chapters.exposure.groups.analysis import compare_groups
from bioage.chapters.exposure.models.analysis import fit_exposure_models
from bioage.clocks.clock_set import ClockSet
from bioage.cohort.model import Cohort


def analyse(cohort: Cohort, clocks: ClockSet) -> ChapterResult:
    """The networks are trained only beside a headline clock that itself learns age here."""
    first = next(iter(cohort.exposures), None)
    if clocks.headline_clock.learns_age and first and not first.is_continuous:
        from bioage.chapters.exposure.networks.analysis import train_networks

        learned = train_networks(clocks, first)
    else:
        learned = ChapterResult(skipped=list(networks.ANALYSES))
    age_network = next(iter(learned.scores), None)
    parts = [fit_exposure_models(cohort, clocks), compare_groups(clocks, age_network), learned]
    return ChapterResult.joined(parts)
