"""Keeps the names of rare levels out of the settings that a report publishes."""

from collections.abc import Collection
from typing import Any

from bioage.cohort.model import Cohort
from bioage.study.population import Exclusion
from bioage.tables.census import Census
from bioage.tables.groupings import NO, YES
from bioage.tables.shape import WITHHELD
from bioage.tables.suppression import is_small


def rare_exclusions(cohort: Cohort) -> list[Exclusion]:
    """Returns those of the study's own exclusions that touched too few people to describe."""
    smallest = cohort.study.smallest_group
    small = {step.reason for step in cohort.flow if is_small(step.people, smallest)}
    return [rule for rule in cohort.study.exclude if rule.description in small]


def rare_names(cohort: Cohort, census: Census) -> set[str]:
    """Returns the user's words for levels of too few people, whether analysed or excluded."""
    names = {
        level
        for grouping in census.groupings
        if grouping.is_in_users_words
        for level in census.levels_in(census.small, grouping)
    }
    for rule in rare_exclusions(cohort):
        names |= {rule.description, *rule.values}
    return names - {NO, YES}


def without_names(settings: Any, names: Collection[str]) -> Any:
    """Returns nested dictionaries and lists with "withheld" in place of each of these names."""
    if isinstance(settings, dict):
        return {key: without_names(value, names) for key, value in settings.items()}
    if isinstance(settings, list):
        return [without_names(value, names) for value in settings]
    return WITHHELD if isinstance(settings, str) and settings in names else settings
