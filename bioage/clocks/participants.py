"""Who is analysed depends on the headline clock: nobody needs markers that it doesn't use."""

from dataclasses import replace

from bioage.clocks.clock import OLDEST_POSSIBLE, Clock
from bioage.clocks.registry import DEFAULT_WITHOUT_TRAINING, find_clock
from bioage.clocks.training import FEWEST_PEOPLE_TO_TRAIN
from bioage.cohort.checks import require_answerable
from bioage.cohort.eligibility import Requirement, eligible
from bioage.cohort.model import Cohort
from bioage.errors import BioageError

# Ages vary by more than this, even among people born together. A pace of ageing varies by 0.1.
_SMALLEST_SD_IN_YEARS = 0.5


def participants(table: Cohort) -> Cohort:
    """Return the eligible people of a study, and refuse a question that they can't answer."""
    cohort = eligible_for_headline(table)
    require_answerable(cohort)
    return cohort


def eligible_for_headline(table: Cohort) -> Cohort:
    """Return those who are eligible and have what the study's headline clock needs."""
    if table.study.clock is not None:
        return eligible_for(table, find_clock(table.study.clock))
    if table.people["id"].nunique() >= FEWEST_PEOPLE_TO_TRAIN:
        cohort = eligible(table)
        if cohort.people["id"].nunique() >= FEWEST_PEOPLE_TO_TRAIN:
            return cohort
    cohort = eligible_for(table, find_clock(DEFAULT_WITHOUT_TRAINING))
    # Named, so that the choice stands even if this clock's looser needs admit enough to train on.
    study = cohort.study.model_copy(update={"clock": DEFAULT_WITHOUT_TRAINING})
    return replace(cohort, study=study)


def eligible_for(table: Cohort, clock: Clock) -> Cohort:
    """Return those who are eligible and have what this clock needs."""
    if clock.needs_training:
        return eligible(table)
    if lacking := clock.lacking(clock.markers_in(table.measured)):
        raise BioageError(
            f"{table.study.data.name}: {lacking} Add them, or choose another `clock`."
        )
    if clock.column is not None and clock.in_years:
        _require_years(table, clock)
    return eligible(table, requirement=_requirement_of(clock))


def _require_years(table: Cohort, clock: Clock) -> None:
    """Refuse a column that can't be in years, since every gap would be reported as if it were."""
    values = clock.predict(table)
    if values.std() < _SMALLEST_SD_IN_YEARS or values.median() > OLDEST_POSSIBLE:
        raise BioageError(
            f'{table.study.data.name}, column "{clock.column}": a median of {values.median():.3g} '
            f"and a standard deviation of {values.std():.2g} are not those of an age in years. "
            "Convert it to years. If it is no age, such as a pace of ageing, divide it by its "
            "standard deviation and add `unit: SD` beside `column`."
        )


def _requirement_of(clock: Clock) -> Requirement:
    if (column := clock.column) is not None:
        return Requirement(f"{clock.label} missing", lambda cohort: cohort.columns[column].notna())
    reason = f"Too few of the markers that {clock.label} needs"
    if len(clock.sexes) == 1:
        reason += f", or not {clock.sexes[0]} as all its training participants were"
    return Requirement(reason, clock.can_score)
