"""A laboratory's export, with a row for each result, as one panel for each person and day."""

import re
from collections import defaultdict
from dataclasses import replace

import pandas as pd

from bioage.errors import BioageError
from bioage.reading.codes import as_text, code, each_distinct, read_codes
from bioage.reading.dates import holds_dates, read_dates
from bioage.reading.headers import key, recognise, role
from bioage.reading.people import columns_for, find_role, read_ids
from bioage.reading.table import Table, how_to_ignore, quoted, require_within_limits
from bioage.study.settings import Study

OTHER_FLUIDS = r"csf|spinal|fluid|pleur|ascit|dialys|saliva|stool|fa?ec|marrow|液$(?<!血液)|便|水"


def as_panels(table: Table, study: Study) -> Table:
    """A column for each marker, without the columns or tests that the study ignores."""
    tests = table.drop_ignored(study.ignore)
    table = _widened(table, study)
    for name in table.drop_ignored(tests):
        table.find(name, "ignore")  # It raises, with the nearest header.
    return table


def _widened(table: Table, study: Study) -> Table:
    tests = {name: _known_tests(table, name) for name in columns_for(table, "test")}
    if not any(tests.values()) or not columns_for(table, "result"):
        return table
    test = table.find(max(tests, key=tests.__getitem__), "test")
    result, unit, specimen = (_only(table, part) for part in ("result", "unit", "specimen"))
    person = find_role(table, "id", study.id)
    if person is None:
        raise BioageError(
            f"{table.name} has a row for each result, but no column that is plainly the person's "
            "id. Set `id: COLUMN` in the study file."
        )
    nameless = read_codes(table, person).isna() | read_codes(table, test).isna()
    table.drop_rows(nameless, "results without an id or a test's name")
    visit = find_role(table, "date", study.visit, "visit") or find_role(table, "visit", None)
    results = pd.DataFrame(
        {
            "panel": _panel_of(table, study, person, visit),
            "test": _test_names(table, test, unit, specimen),
            "result": table.cells[result],
            "unit": table.cells[unit] if unit else None,
        }
    )
    results = _without_repeats(table, _without_strays(table, results, person))
    about = _about_panels(table, results["panel"], {test, result, unit, specimen}, {person, visit})
    require_within_limits(table.name, len(about), results["test"].nunique())
    if clashes := set(results["test"].unique()) & set(about.columns):
        raise table.fault(min(clashes), "it is also the name of a test. Rename or remove one.")
    wide = results.pivot(index="panel", columns="test", values=["result", "unit"])
    cells = about.join(wide["result"].infer_objects())
    return replace(table, cells=cells, row_units=dict(wide["unit"].items()) if unit else {})


def _known_tests(table: Table, column: str) -> int:
    return sum(bool(recognise(str(name))) for name in table.cells[column].dropna().unique()[:500])


def _only(table: Table, wanted: str) -> str | None:
    found = columns_for(table, wanted)
    if len(found) > 1:
        raise table.fault(
            found[1], f"it is a second column of {wanted}s. Rename one, or `ignore` it."
        )
    return table.find(found[0], wanted) if found else None


def _test_names(table: Table, test: str, unit: str | None, specimen: str | None) -> pd.Series:
    """A name gains its specimen or unit where that makes it another test: "Lymphocytes (%)"."""
    names = _one_spelling(table.cells[test])
    if specimen:
        fluids = each_distinct(table.cells[specimen], _unless_blood)
        pairs = pd.DataFrame({"name": names, "fluid": fluids}).dropna()
        for (name, fluid), rows in pairs.groupby(["name", "fluid"]).groups.items():
            if not any(match.marker.startswith("urine_") for match in recognise(name)):
                names[rows] = f"{name} ({fluid})"
    if unit:
        pairs = pd.DataFrame({"name": names, "unit": table.cells[unit]}).dropna().astype(str)
        meant: dict[str, dict[str, pd.Index]] = defaultdict(dict)
        for (name, text), rows in pairs.groupby(["name", "unit"]).groups.items():
            if markers := [m.marker for m in recognise(f"{name} {text}") if m.unit]:
                meant[name][markers[0]] = rows.union(meant[name].get(markers[0], rows))
        for name, markers_rows in meant.items():
            for rows in markers_rows.values() if len(markers_rows) > 1 else ():
                names[rows] = f"{name} ({pairs.at[rows[0], 'unit']})"
    return names


def _unless_blood(specimen: object) -> str | None:
    text = code(specimen)
    if re.search(r"^ur|urine|尿", text):
        return "urine"
    return text if re.search(OTHER_FLUIDS, text) else None


def _one_spelling(tests: pd.Series) -> pd.Series:
    spellings = {key(as_text(name)): as_text(name) for name in tests.unique()[::-1]}
    return each_distinct(tests, lambda name: spellings[key(as_text(name))])


def _panel_of(table: Table, study: Study, person: str, visit: str | None) -> pd.Series:
    """Each panel goes by the number of its first row."""
    parts = [read_ids(table, person)]
    if visit and (role(visit) == "date" or holds_dates(table.cells[visit])):
        parts += read_dates(table, [visit], study.date_order)
    elif visit:
        parts.append(read_codes(table, visit))
    else:
        _require_one_day_each(table, parts[0])
        parts += [read_codes(table, name) for name in columns_for(table, "age")]
    return table.cells.index.to_series().groupby(parts, dropna=False).transform("first")


def _require_one_day_each(table: Table, ids: pd.Series) -> None:
    """Under a header that we don't know, dates would let results of different days join."""
    for name, cells in table.cells.items():
        if holds_dates(cells) and cells.groupby(ids).nunique().gt(1).any():
            raise table.fault(
                str(name),
                f"is this the day of the sample? Set `visit: {quoted(name)}`, or "
                f"{how_to_ignore(str(name))}.",
            )


def _without_strays(table: Table, results: pd.DataFrame, person: str) -> pd.DataFrame:
    """A day with under half the tests of the person's fullest day is a re-test, not a visit."""
    size = results.groupby("panel")["test"].transform("nunique")
    stray = size < size.groupby(read_ids(table, person)).transform("max") / 2
    table.note("rows dropped", "", "results from a day without a panel of tests", stray.sum())
    return results[~stray]


def _without_repeats(table: Table, results: pd.DataFrame) -> pd.DataFrame:
    copies = results.duplicated()
    table.note("rows dropped", "", "exact copies of an earlier row", copies.sum())
    results = results[~copies]
    cell = [results["panel"], results["test"]]
    # A remark, such as "haemolysed", gives way to a number from the same day.
    number = each_distinct(results["result"], lambda c: bool(re.search(r"\d", str(c)))).eq(True)
    remark = results["result"].notna() & ~number & number.groupby(cell).transform("any")
    table.note("rows dropped", "", "remarks beside a result of the same test", remark.sum())
    results = results.assign(result=results["result"].mask(remark))
    answers = results["result"].notna().groupby(cell).transform("sum")
    # Nothing says which of two results on one day is right.
    for test, count in results["test"][answers > 1].value_counts().items():
        table.note("blanked", str(test), "different results on the same day", count)
    results = results.assign(result=results["result"].mask(answers > 1))
    filled_first = results.iloc[results["result"].isna().argsort(kind="stable")]
    return filled_first.drop_duplicates(["panel", "test"]).sort_index()


def _about_panels(table: Table, panel: pd.Series, per_result: set, fixed: set) -> pd.DataFrame:
    """The other columns, such as age and sex, where a panel's rows agree on them."""
    others = table.cells.drop(columns=list(per_result - {None})).loc[panel.index]
    about = others.groupby(panel).first()
    for name in others.columns.difference(list(fixed - {None})):
        differs = read_codes(table, name)[panel.index].groupby(panel).nunique() > 1
        about[name] = about[name].mask(differs)
        table.note("blanked", name, "differs between the rows of one panel", differs.sum())
    return about
