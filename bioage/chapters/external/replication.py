"""The report's associations in both cohorts, each under its own covariates and design."""

from collections.abc import Iterator

import pandas as pd

from bioage.chapters.exposure.groups.analysis import leading_clock
from bioage.chapters.external.carried import Side, TwoCohorts, in_each
from bioage.chapters.external.tables import HOME
from bioage.chapters.health.associations import associations, joined_with_q_values
from bioage.chapters.health.circularity import omissions
from bioage.chapters.health.outcomes import outcomes_of
from bioage.chapters.health.tables import ADJUSTED
from bioage.chapters.mortality.followed import Followed
from bioage.chapters.mortality.hazards import hazard_ratios
from bioage.chapters.mortality.tables import AGE_AND_SEX
from bioage.clocks.clock_set import ClockSet
from bioage.clocks.ingredients import exposure_ingredients
from bioage.clocks.scores import Scores
from bioage.cohort.exposure import Exposure
from bioage.cohort.frames import analysis_frame, design_of, nested_models
from bioage.cohort.model import Cohort
from bioage.reading.headers import key
from bioage.stats.compared import Compared
from bioage.stats.effects import gap_years
from bioage.stats.ranks import q_values
from bioage.stats.regression import regress
from bioage.stats.terms import Adjusters
from bioage.tables.shape import ESTIMATE_COLUMNS

_GAP_COLUMNS = [
    *("exposure", "clock", "level", "measure", "model", *ESTIMATE_COLUMNS),
    *("n", "n_exposed", "n_reference", "unit", "note"),
]


def health(both: TwoCohorts, sides: tuple[Side, Side]) -> pd.DataFrame:
    """Return the adjusted associations, also by the headline without each outcome's markers."""
    headline, theirs = both.clocks.headline, outcomes_of(both.external)
    overlaps = {headline.clock.markers_among(outcome.ingredients) for outcome in theirs}
    ours = outcomes_of(both.clocks.cohort)
    alike = [each for each in ours if headline.clock.markers_among(each.ingredients) in overlaps]
    narrowed = [
        (both.sides([omission.scores]), omission.outcomes)
        for omission in omissions(both.clocks, headline, [*alike, *theirs])
        if omission.scores
    ]

    def in_one(side: Side) -> pd.DataFrame:
        outcomes = ours if side.name == HOME else theirs
        tasks = [(scores, outcomes) for scores in side.scores]
        for pair, served in narrowed:
            its_outcomes = [outcome for outcome in outcomes if outcome in served]
            tasks += [(scores, its_outcomes) for scores in pair[side.name != HOME].scores]
        tables = [associations(side.cohort, *task, [ADJUSTED]) for task in tasks if task[1]]
        return joined_with_q_values(tables) if tables else pd.DataFrame()

    return in_each(sides, in_one)


def shared_exposures(home: Cohort, external: Cohort) -> list[tuple[Exposure, Exposure]]:
    """Return each of the first cohort's exposures that the second has too, with its counterpart."""
    pairs = (
        (ours, next((theirs for theirs in external.exposures if _is_same(ours, theirs)), None))
        for ours in home.exposures
    )
    return [(ours, theirs) for ours, theirs in pairs if theirs]


def gaps(both: TwoCohorts, carried: list[Scores]) -> pd.DataFrame:
    """Return each shared exposure's gap on each clock."""
    tables = []
    for ours, theirs in shared_exposures(both.clocks.cohort, both.external):
        sides = both.sides(_clocks_for(ours, both.clocks, carried))
        rows = {
            side.name: pd.DataFrame(_gap_rows(side, exposure), columns=_GAP_COLUMNS)
            for side, exposure in zip(sides, (ours, theirs), strict=True)
        }
        tables.append(pd.concat(rows, names=["cohort"]).reset_index(level=0))
    table = pd.concat(tables, ignore_index=True)
    return table.assign(q=table.groupby(["cohort", "clock", "model"])["p"].transform(q_values))


def hazards(side: Side, labels: list[str]) -> pd.DataFrame:
    """Return every clock's hazard ratios for the cohort's endpoints that have these labels."""
    wanted = [each for each in side.cohort.endpoints if key(each.label) in map(key, labels)]
    followed = [Followed.of(side.cohort, endpoint) for endpoint in wanted]
    tables = [hazard_ratios(people, scores) for people in followed for scores in side.scores]
    return pd.concat(tables, ignore_index=True) if tables else pd.DataFrame()


def _is_same(ours: Exposure, theirs: Exposure) -> bool:
    """Amounts need one name and scale. Groups need one reference, and one name or set of levels."""
    same_name = bool({key(ours.name), key(ours.label)} & {key(theirs.name), key(theirs.label)})
    if ours.kind != theirs.kind:
        return False
    if ours.is_continuous:
        same_step = ours.scale == "log2" or ours.unit == theirs.unit
        return same_name and ours.scale == theirs.scale and same_step
    same_levels = set(map(key, ours.exposed)) == set(map(key, theirs.exposed))
    return key(ours.reference) == key(theirs.reference) and (same_name or same_levels)


def _clocks_for(exposure: Exposure, clocks: ClockSet, carried: list[Scores]) -> Iterator[Scores]:
    """Yield the reference-group clock if the stack leads, then each clock, free of circularity."""
    if (leading := leading_clock(clocks, exposure)) not in carried:
        carried = [leading, *carried]
    ingredients = exposure_ingredients(exposure, set(clocks.cohort.measured))
    yield from filter(None, (clocks.without(each, ingredients, exposure.name) for each in carried))


def _gap_rows(side: Side, exposure: Exposure) -> Iterator[dict]:
    frame, design = analysis_frame(side.cohort), design_of(side.cohort, exposure)
    last = nested_models(side.cohort, "exposure", exposure)[-1]
    compared = Compared(exposure.term, "age", "sex")
    for scores in side.scores:
        scored = frame.assign(acceleration=scores.acceleration)
        for model, adjust in {AGE_AND_SEX: [], ADJUSTED: last.covariates}.items():
            if exposure.is_continuous:
                adjusters: Adjusters = [compared.age_by_sex, *adjust]
                rows = regress(scored, "acceleration", exposure.term, adjusters, design)
                rows = rows.assign(level="unit")
            else:
                rows = gap_years(scored, compared, "acceleration", adjust, design)
            keys = {"exposure": exposure.name, "clock": scores.name, "measure": "gap_years"}
            yield from rows.assign(**keys, model=model, unit=scores.clock.unit).to_dict("records")
