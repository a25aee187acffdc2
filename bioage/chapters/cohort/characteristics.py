"""What Table 1 describes, and the groups that make its columns."""

from dataclasses import dataclass

import pandas as pd

from bioage.cohort.body import body_shape
from bioage.cohort.exposure import Exposure
from bioage.cohort.frames import design_of, named_levels
from bioage.cohort.model import Cohort
from bioage.stats.coding import AmountCoding
from bioage.stats.terms import is_numeric
from bioage.tables.census import Census
from bioage.tables.groupings import NO, yes_or_no
from bioage.tables.suppression import is_small

OTHER, UNKNOWN = "other", "unknown"
# A column of a few people would be mostly small counts, and hiding those would empty the others.
FEW_UNKNOWN = 0.05


@dataclass(frozen=True, eq=False)
class Characteristic:
    """One variable of Table 1. `values` are numbers or named levels, for each of the cohort's rows.

    variable: one of our keys in the sections `people` and `survival`, a marker's name in
        `markers`, and otherwise the study's column.
    """

    section: str
    variable: str
    values: pd.Series
    endpoint: str = ""

    @property
    def key(self) -> dict[str, str]:
        """Its keys in the chapter's tables."""
        return {"section": self.section, "variable": self.variable, "endpoint": self.endpoint}


@dataclass(frozen=True, eq=False)
class ColumnGroups:
    """Each row's column of Table 1, which is missing for those left out of it.

    exposure: the arm or exposure that they are levels or quartiles of, or None for the sexes.
    edges: the highest value of each quartile but the last.
    """

    levels: pd.Series
    exposure: Exposure | None = None
    edges: tuple[float, ...] = ()

    @property
    def name(self) -> str:
        """What the tables call the variable."""
        return self.exposure.name if self.exposure else "sex"


def characteristics(cohort: Cohort) -> list[Characteristic]:
    """Returns each variable to describe, once, in the order in which they are printed."""
    study, people = cohort.study, cohort.people
    exposures = {e.name: people[e.column] for e in [*cohort.exposures, cohort.arm] if e}
    outcomes = [entry.column for entry in [*study.diseases, *study.outcomes]]
    covariates = [name for names in [*study.models, *study.covariates.values()] for name in names]
    sections = dict.fromkeys(study.groups, "groups")
    sections |= dict.fromkeys([*covariates, *study.subgroups], "covariates")
    sections |= dict.fromkeys(outcomes, "outcomes")
    columns = {
        name: named_levels(cohort.columns[name]) if name in study.groups else cohort.columns[name]
        for name in sections
        if name in cohort.columns and name not in exposures
    }

    described = [
        Characteristic("people", name, _as_described(people[name])) for name in ("age", "sex")
    ]
    bmi = cohort.measured["bmi"] if "bmi" in cohort.measured else body_shape(cohort.measured)["bmi"]
    named = [*columns.values(), *exposures.values()]
    if bmi.count() and not any(bmi.equals(values) for values in named):
        described.append(Characteristic("people", "bmi", bmi))
    described += [Characteristic("exposures", n, _as_described(v)) for n, v in exposures.items()]
    described += [
        Characteristic(section, name, _as_described(values))
        for section in ("covariates", "groups", "outcomes")
        for name, values in columns.items()
        if sections[name] == section and not (name in ("age", "sex") and _is_ours(name, cohort))
    ]
    for endpoint in cohort.endpoints:
        event = "died" if endpoint.is_death else "event"
        time = people[endpoint.time]
        if not any(time.equals(each.values) for each in described):  # Causes share a follow-up.
            described.append(Characteristic("survival", "follow_up", time, endpoint.label))
        events = yes_or_no(people[endpoint.event])
        described.append(Characteristic("survival", event, events, endpoint.label))
    markers = cohort.measured[cohort.inputs]
    return described + [
        Characteristic("markers", n, _as_described(markers[n])) for n in cohort.inputs
    ]


def column_groups(cohort: Cohort, baseline: pd.Index, census: Census) -> ColumnGroups:
    """Returns a trial's arms, the first exposure's levels or quartiles, or else the sexes."""
    people = cohort.people.loc[baseline]
    if exposure := cohort.arm or next(iter(cohort.exposures), None):
        levels, edges = people[exposure.column], tuple[float, ...]()
        if exposure.is_continuous:
            sample = design_of(cohort, exposure).sample(people, [exposure.column])
            coding = AmountCoding.of(sample, exposure.column)
            levels, edges = coding.quartiles(people), coding.edges
        levels = pooled(named_levels(levels), exposure.name, census)
        if levels.isna().mean() >= FEW_UNKNOWN:
            named = levels.cat.categories.union([f"{OTHER} or {UNKNOWN}"], sort=False)
            levels = levels.cat.set_categories(named).fillna(f"{OTHER} or {UNKNOWN}")
        if levels.nunique() > 1:
            return ColumnGroups(levels, exposure, edges)
    return ColumnGroups(pooled(named_levels(people["sex"]), "sex", census))


def pooled(
    values: pd.Series, name: str, census: Census, columns: pd.Series | None = None
) -> pd.Series:
    """Returns the levels with rare ones, and a few unknown, merged into the level that covers them.

    Table 1 can then give every count, where it would otherwise withhold a level's whole row.
    columns: its groups. A few unknown in any one of them are merged too, if they are few in all.
    """
    sizes, smallest = values.value_counts(sort=False), census.smallest_group
    rare = [level for level, size in sizes.items() if is_small(size, smallest)]
    unknown = values.isna()
    in_columns = unknown.groupby(columns, observed=True).sum() if columns is not None else sizes[:0]
    has_few_unknown = is_small(unknown.sum(), smallest) or (
        unknown.mean() < FEW_UNKNOWN and is_small(in_columns, smallest).any()
    )
    is_yes_or_no = NO in sizes and len(sizes) == 2
    if is_yes_or_no and rare or not (rare or has_few_unknown):
        return values
    common = sizes.drop(rare)[lambda size: size > 0]
    covers = [
        lv for g in census.named(name) for lv in census.levels_in(census.hidden, g) if lv in common
    ]
    people = sizes[rare].sum() + unknown.sum() * has_few_unknown
    if not covers and len(common) and (people < smallest or not rare):
        covers = [NO if is_yes_or_no else str(common.idxmin())]
    merged = " or ".join(
        [*dict.fromkeys(covers), *[OTHER] * bool(rare), *[UNKNOWN] * bool(has_few_unknown)]
    )
    kept = [level for level in sizes.index if level not in (*rare, *covers, merged)]
    order = [merged, *kept] if is_yes_or_no or sizes.index[0] in covers else [*kept, merged]
    joins = values.isin([*rare, *covers]) | (unknown & has_few_unknown)
    return values.astype(object).mask(joins, merged).astype(pd.CategoricalDtype(order))


def _is_ours(name: str, cohort: Cohort) -> bool:
    """Whether the study's column of this name is the age or sex that is described already."""
    return bool(cohort.columns[name].astype(str).eq(cohort.people[name].astype(str)).all())


def _as_described(values: pd.Series) -> pd.Series:
    if not is_numeric(values):
        return named_levels(values)
    return yes_or_no(values) if values.dropna().isin([0, 1]).all() else values
