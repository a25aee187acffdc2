"""The frozen clocks on a second cohort. No clock, imputer or age curve is fitted to it."""

from dataclasses import replace
from typing import TYPE_CHECKING

import pandas as pd

from bioage.chapter import ChapterResult
from bioage.chapters.exposure.cautions import FEWEST_REFERENCE
from bioage.chapters.external import agreement, people, replication
from bioage.chapters.external.replication import Pair
from bioage.chapters.health.analysis import PHENOAGE_MARKERS
from bioage.chapters.health.associations import Subject
from bioage.chapters.health.circularity import omissions
from bioage.chapters.health.outcomes import targets_of
from bioage.clocks.phenoage import phenoage
from bioage.clocks.clock import Clock
from bioage.cohort.assembly import read_cohort
from bioage.cohort.model import Cohort
from bioage.errors import BioageError
from bioage.reading.headers import key
from bioage.reading.opening import open_study
from bioage.stats.terms import levels_of

if TYPE_CHECKING:
    from bioage.clocks.clock_set import Clocks

FEWEST_PEOPLE = 30


def run(clocks: "Clocks") -> ChapterResult:
    home = clocks.cohort
    assert home.study.external is not None
    table, clock = read_cohort(open_study(home.study.external)), clocks.frozen("stack")
    try:
        external = people.new_and_scorable(home, table, clock)
    except BioageError as nobody:
        return _not_validated(f"Nobody in the second cohort can be scored. {nobody}")
    fewest = max(FEWEST_PEOPLE, home.study.smallest_group)
    if external.people["id"].nunique() < fewest:
        worst = max(external.flow, key=lambda step: step.excluded)
        why = f' Most exclusions were for "{worst.reason}".' if worst.excluded else ""
        return _not_validated(f"It needs {fewest} new people whom the clock can score.{why}")

    stack = _in_both(clocks, "stack", clock, external)
    published = _phenoage(clocks, external)
    tables = {"external_flow": people.flow(external), "external_notes": people.notes(external)}
    tables |= _agreement(home, external, stack)
    needs = _needs(clocks, external)
    both = replication.Cohorts(home, external)
    if "health" not in needs:
        examined = [stack, *_without_ingredients(clocks, external), *published]
        tables["external_associations"] = both.run(replication.health, examined)
    if "exposure" not in needs:
        reference = _in_both(clocks, "reference", clocks.frozen("reference"), external)
        tables["external_gaps"] = both.run(replication.gaps, [reference, *published])
    if "mortality" not in needs:
        tables["external_hazards"] = both.run(replication.hazards, [stack, *published])

    facts = {
        "title": external.study.title if "title" in external.study.model_fields_set else None,
        "simulated": external.study.simulated,
        "same_file": external.data_hash == home.data_hash,
        "shared_people": any(s.excluded for s in external.flow if s.reason == people.SHARED),
        "absent_markers": [name for name in clock.markers if not external.measured[name].count()],
        "covariates": external.study.covariates,
        "survey": external.study.survey is not None,
        "data_hash": external.data_hash,
    }
    return ChapterResult(tables, facts, needs, _cautions(facts, home))


def _not_validated(why: str) -> ChapterResult:
    caution = "The second cohort could not be used, so the clock has no external validation."
    return ChapterResult(needs={"external": " ".join(why.split())}, cautions=[caution])


def _in_both(clocks: "Clocks", name: str, clock: Clock, external: Cohort) -> Pair:
    """Out of fold at home, and frozen in the second cohort, where the stack chose the people."""
    who = external.people
    predicted = pd.Series(clock.predicted_ages(external))
    acceleration = pd.Series(clock.curve.acceleration(predicted, who["age"], who["sex"]))
    at_home, markers = clocks.used[name], frozenset(clock.markers)
    return (
        Subject(name, at_home.predicted, at_home.acceleration, markers),
        Subject(name, predicted, acceleration, markers),
    )


def _without_ingredients(clocks: "Clocks", external: Cohort) -> list[Pair]:
    """A clock trained at home for each of the second cohort's circular outcomes."""
    wanted, pairs = targets_of(external), []
    for omission in omissions(clocks.cohort.inputs, [*targets_of(clocks.cohort), *wanted]):
        if omission.remaining and set(omission.serves) & set(wanted):
            pair = _in_both(clocks, omission.name, omission.frozen(clocks), external)
            home, abroad = (replace(side, family="stack", only=omission.serves) for side in pair)
            pairs.append((home, abroad))
    return pairs


def _phenoage(clocks: "Clocks", external: Cohort) -> list[Pair]:
    """If the external cohort has it. Without a curve from home, acceleration is it less age."""

    def subject(cohort: Cohort) -> Subject:
        age, sex = cohort.people["age"], cohort.people["sex"]
        predicted = phenoage(cohort.measured, age)
        at_home = clocks.comparators.get("phenoage")
        usual = at_home.curve.predict(age, sex) if at_home else age
        return Subject("phenoage", predicted, predicted - usual, PHENOAGE_MARKERS)

    if phenoage(external.measured, external.people["age"]).count() < FEWEST_PEOPLE:
        return []
    return [(subject(clocks.cohort), subject(external))]


def _agreement(home: Cohort, external: Cohort, stack: Pair) -> dict[str, pd.DataFrame]:
    sides = {
        "home": (home, stack[0], home.people["split"].eq("test")),
        "external": (external, stack[1], stack[1].predicted.notna()),
    }
    accuracy, calibration = {}, {}
    for name, (cohort, clock, rows) in sides.items():
        accuracy[name] = agreement.accuracy(cohort, clock.predicted, clock.acceleration, rows)
        calibration[name] = agreement.calibration(cohort, clock.predicted, rows)
    return {
        "external_accuracy": replication.by_cohort(accuracy),
        "external_calibration": replication.by_cohort(calibration),
        "external_shifts": agreement.marker_shifts(home, external),
    }


def _needs(clocks: "Clocks", external: Cohort) -> dict[str, str]:
    needs = {}
    if not targets_of(external):
        needs["health"] = "The second cohort has no diseases, outcomes, or waist and height."
    if not _share_an_exposure(clocks.cohort, external):
        needs["exposure"] = "The two study files don't name the same exposure."
    elif clocks.cohort.people["id"][clocks.reference_folds.learnable].nunique() < FEWEST_REFERENCE:
        needs["exposure"] = "The exposure's reference group is too small to train a clock."
    if external.study.survival is None:
        needs["mortality"] = "The second cohort has no follow-up for deaths."
    if len(needs) == 3:
        needs["associations"] = (
            "It needs an exposure, outcomes or survival in the second cohort's study file."
        )
    return needs


def _share_an_exposure(home: Cohort, external: Cohort) -> bool:
    """It has the same reference group, and the same name or the same exposed levels."""
    ours, theirs = home.study.exposure, external.study.exposure
    if not (ours and theirs) or key(ours.reference) != key(theirs.reference):
        return False
    names = [{key(name) for name in (e.column, e.label) if name} for e in (ours, theirs)]
    levels = [set(map(key, levels_of(c.people["exposure"])[1])) for c in (home, external)]
    return bool(names[0] & names[1]) or levels[0] == levels[1]


def _cautions(facts: dict, home: Cohort) -> list[str]:
    checks = [
        (facts["shared_people"], "shares people with the first. They were set aside."),
        (facts["same_file"], "comes from the same table as the first, so it is not independent."),
        (facts["absent_markers"], "lacks some of the clock's markers, which were imputed."),
        (facts["simulated"] and not home.study.simulated, "is simulated, and validates nothing."),
    ]
    return [f"The second cohort {caution}" for applies, caution in checks if applies]
