"""The exposure models' tables, arranged for the page."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from bioage.chapters.exposure.models.exposure_findings import ExposureFindings, gap_estimate
from bioage.chapters.exposure.models.tables import GAP, NONLINEARITY, SD, TREND, UNIT
from bioage.documents import formats
from bioage.documents.findings import ChapterFindings
from bioage.documents.labels import Labels
from bioage.documents.printed_tables import Column, P, PrintedTable, Q, with_interval

PEOPLE = Column("n_people", "Participants", formats.count)
_GAP = Column("cell", "Difference (95% CI)")


def models_side_by_side(
    found: ExposureFindings, clocks: list[str], measure: str = GAP
) -> PrintedTable:
    """Return the terms under each of these clocks, with the models side by side.

    The counts, p-values and q-values are the last model's.
    """
    rows = found.rows("exposure_models", measure=measure)
    rows = rows[rows["clock"].isin(clocks)]
    rows = rows.assign(cell=[_cell(row) for _, row in rows.iterrows()])
    wide = rows.pivot(index=["clock", "term"], columns="model", values="cell").add_prefix("Model ")
    last = rows[rows["model"] == found.last_model].join(wide, on=["clock", "term"])
    term = Column("term", "Term", term_names(found).__getitem__)
    columns = [term, *(Column(name, name) for name in wide), P, Q]
    return PrintedTable(last, columns, group=_clock(found.chapter.labels, found.units, measure))


def term_names(found: ExposureFindings) -> dict[str, str]:
    """Return the heading of each of an exposure's terms."""
    exposure = found.exposure
    if not exposure.is_continuous:
        return {term: formats.capital(term) for term in found.terms}
    unit = "doubling" if exposure.scale == "log2" else f"1 {exposure.unit or 'unit'}"
    names = {term: f"{term} against Q1" for term in found.terms}
    per = {UNIT: f"Per {unit}", SD: "Per SD", TREND: "Per quartile (trend)"}
    return names | per | {NONLINEARITY: "Non-linearity"}


def groups(chapter: ChapterFindings) -> PrintedTable:
    """Return each exposure's levels or quartiles, with their ranges and sizes."""
    rows = chapter.tables["exposure_groups"]
    rows = rows.assign(range=[_range(row, chapter.labels) for _, row in rows.iterrows()])
    ranges = [Column("range", "Range")] if rows["range"].ne("").any() else []
    columns = [Column("level", "Group", formats.capital), *ranges, PEOPLE]
    return PrintedTable(rows, columns, group=Column("exposure", format=chapter.labels.variable))


def imputed(found: ExposureFindings) -> PrintedTable:
    """Return the last model's terms in complete cases, beside those with imputed covariates."""
    rows = _with_cells(found.rows("exposure_imputed"))
    rows["complete"] = [found.gap(term).cell for term in rows["term"]]
    term = Column("term", "Term", term_names(found).__getitem__)
    return PrintedTable(
        rows, [term, Column("complete", "Complete cases"), Column("cell", "Imputed"), P, Q]
    )


def subgroup_table(found: ExposureFindings) -> PrintedTable:
    """Return the leading clock's estimates in each subgroup, with the tests of interaction."""
    rows = _with_cells(found.rows("exposure_subgroups", clock=found.leading))
    for test in ("p", "q"):
        printed = rows[f"{test}_interaction"].map(formats.p_value)
        rows[f"{test} for interaction"] = printed.mask(rows["subgroup"].duplicated(), "")
    term = Column("term", "Term", term_names(found).__getitem__)
    columns = [Column("level", "Subgroup", formats.capital), *[term] * (len(found.main_terms) > 1)]
    tests = [Column(name, name) for name in ("p for interaction", "q for interaction")]
    group = Column("subgroup", format=found.chapter.labels.variable)
    return PrintedTable(rows, [*columns, PEOPLE, _GAP, *tests], group=group)


def joint(chapter: ChapterFindings, other: str) -> PrintedTable:
    """Return the joint categories of the first exposure and another, under the leading clock."""
    clock, labels = chapter.facts["models"]["pairs"][other]["leading"], chapter.labels
    rows = _with_cells(chapter.rows("exposure_joint", other=other, clock=clock))
    rows["cell"] = rows["cell"].mask(rows["is_reference"], "Reference")
    sides = {"level": chapter.results.exposures[0].name, "other_level": other}
    for (level, name), cut in zip(sides.items(), ("cut", "other_cut"), strict=True):
        # Every row has the same cut, though a small group's row doesn't show it.
        rows[level] = [_half(each, rows[cut].max(), name, labels) for each in rows[level]]
    columns = [Column(level, labels.variable(name)) for level, name in sides.items()]
    return PrintedTable(rows, [*columns, PEOPLE, _GAP, P, Q])


def mixture(chapter: ChapterFindings) -> PrintedTable:
    """Return the whole mixture in each model, and then its components in the last, by clock."""
    table, labels = chapter.tables["exposure_mixture"], chapter.labels
    facts = chapter.facts["models"]["mixture"]
    shown = {chapter.results.headline.name, facts["leading"], facts["on_death"]}
    is_whole = table["term"].eq("mixture")
    rows = table[table["clock"].isin(shown) & (is_whole | table["model"].eq(table["model"].max()))]
    whole = "All components, Model " + rows["model"].astype(str)
    rows = rows.assign(name=whole.where(is_whole, rows["component"].map(labels.variable)))
    columns = [Column("name", "Per quartile of"), PEOPLE, with_interval(heading="Difference")]
    group = _clock(labels, facts["units"])
    return PrintedTable(rows, [*columns, Column("weight", "Weight"), P, Q], group=group)


def sensitivity(chapter: ChapterFindings, names: Mapping[str, str]) -> PrintedTable:
    """Return the primary result under each choice. The template gives the choices' `names`."""
    rows, labels = _with_cells(chapter.tables["exposure_sensitivity"]), chapter.labels
    rows["name"] = [
        _clock_heading(row["clock"], row["unit"], labels)
        if row["analysis"] == "other_clock"
        else formats.capital(names[row["analysis"]])
        for _, row in rows.iterrows()
    ]
    rows["e_values"] = [
        f"{formats.number(point)} ({formats.number(end)})" if pd.notna(point) else formats.ABSENT
        for point, end in zip(rows["e_value"], rows["e_value_interval"], strict=True)
    ]
    return PrintedTable(
        rows, [Column("name", "Analysis"), PEOPLE, _GAP, P, Column("e_values", "E-value (CI)")]
    )


def _cell(row: pd.Series) -> str:
    is_test_alone = pd.isna(row["estimate"]) and pd.notna(row["p"])
    return formats.p_value(row["p"], "p") if is_test_alone else gap_estimate(row, "").cell


def _with_cells(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.assign(cell=[_cell(row) for _, row in rows.iterrows()])


def _clock(labels: Labels, units: Mapping[str, str], measure: str = GAP) -> Column:
    if measure != GAP:
        return Column("clock", format=labels.clock)
    return Column("clock", format=lambda name: _clock_heading(name, units[name], labels))


def _clock_heading(name: str, unit: str, labels: Labels) -> str:
    return f"{labels.clock(name)}, {unit}"


def _amount(value: float) -> str:
    """Return a value with four figures at most and no trailing zeros, as a laboratory would."""
    return np.format_float_positional(value, 4, fractional=False, trim="-").replace(
        "-", formats.MINUS
    )


def _with_unit(text: str, exposure: str, labels: Labels) -> str:
    return f"{text} {labels.variables[exposure].unit or ''}".strip()


def _range(row: pd.Series, labels: Labels) -> str:
    ends = [f">{_amount(row['above'])}"] if pd.notna(row["above"]) else []
    if pd.notna(row["up_to"]):
        ends.append(("" if ends else "≤") + _amount(row["up_to"]))
    return _with_unit(" to ".join(ends), row["exposure"], labels) if ends else ""


def _half(level: str, cut: float, exposure: str, labels: Labels) -> str:
    if pd.isna(cut):
        return formats.capital(level)
    return _with_unit(("≤" if level == "low" else ">") + _amount(cut), exposure, labels)
