"""The rows of a laboratory's export: which test each is, and which of two results stands."""

import re
from collections import defaultdict

import pandas as pd

from bioage.errors import BioageError
from bioage.reading.catalogue import VOCABULARY
from bioage.reading.codes import as_text, code, each_distinct
from bioage.reading.headers import key, recognise
from bioage.reading.numbers import parse_numbers
from bioage.reading.roles import columns_for, find_role, role
from bioage.reading.table import Table, quoted
from bioage.reading.units import ROUNDING, Units
from bioage.study.table import ResultColumns

OTHER_FLUIDS = r"csf|spinal|fluid|pleur|ascit|dialys|saliva|stool|fa?ec|marrow|液$(?<!血液)|便|水"


def find_result_columns(table: Table, stated: ResultColumns) -> ResultColumns | None:
    """The columns of a table that has a row for each result, or None if it has one per visit."""
    test = table.find(stated.test, "results.test") if stated.test else _column_of_tests(table)
    if test is None:
        if stated.result:
            raise _unnamed(table, "test", "names the tests")
        return None
    result = find_role(table, "result", stated.result, "results.result")
    if result is None:
        raise _unnamed(table, "result", f"holds the results of the tests in {quoted(test)}")
    if not stated.unit and (partner := VOCABULARY["unit_column_of"].get(key(result))):
        unit = table.lookup(partner)
    else:
        unit = find_role(table, "unit", stated.unit, "results.unit")
    specimen = find_role(table, "specimen", stated.specimen, "results.specimen")
    return ResultColumns(test=test, result=result, unit=unit, specimen=specimen)


def _unnamed(table: Table, part: str, job: str) -> BioageError:
    return BioageError(
        f"{table.name} seems to have a row for each result. Which column {job}? Set "
        f"`results: {{{part}: COLUMN, unit: COLUMN}}` in the study file; `unit` is optional."
    )


def _column_of_tests(table: Table) -> str | None:
    """The column whose cells name the most markers, if the table is a list of results."""
    is_wide = sum(bool(recognise(name)) for name in table.headers) >= 2
    has_results = bool(columns_for(table, "result"))
    scores = {}
    for name in table.headers:
        plainly = has_results and role(name) == "test"
        if plainly or (not is_wide and _holds_names(table.cells[name])):
            counts = table.cells[name].value_counts().head(500)
            known = counts[[bool(recognise(str(cell))) for cell in counts.index]]
            # Under any other header, a few chance names, such as the state "CA", are not enough.
            mostly = len(known) >= 3 and known.sum() > counts.sum() / 3
            if mostly or (plainly and len(known)):
                scores[name] = len(known)
    return max(scores, key=scores.__getitem__, default=None)


def _holds_names(cells: pd.Series) -> bool:
    names = (isinstance(cell, str) and re.search(r"[^\W\d]|\d-\d$", cell) for cell in cells[:20])
    return any(names) and cells[:2000].nunique() < max(len(cells[:2000]) / 2, 100)


def read_results(table: Table, columns: ResultColumns) -> pd.DataFrame:
    """Each row's `test`, `result` and `unit`. A unit has its own column, or follows the number."""
    results = table.cells[str(columns.result)]
    units = parse_numbers(results, table.decimal)["unit"]
    if columns.unit:
        units = table.cells[columns.unit].astype(object).fillna(units)
    names = _one_spelling(table.cells[str(columns.test)])
    if columns.specimen:
        names = _with_fluids(names, table.cells[columns.specimen])
    return pd.DataFrame({"test": _with_units(names, units), "result": results, "unit": units})


def _one_spelling(tests: pd.Series) -> pd.Series:
    spellings = {key(name): name for name in sorted(map(as_text, tests.unique()), reverse=True)}
    return each_distinct(tests, lambda name: spellings[key(as_text(name))])


def _with_fluids(names: pd.Series, specimens: pd.Series) -> pd.Series:
    """A name gains its specimen where that is not blood: "Albumin (urine)"."""
    pairs = pd.DataFrame({"name": names, "fluid": each_distinct(specimens, _unless_blood)}).dropna()
    for (name, fluid), rows in pairs.groupby(["name", "fluid"]).groups.items():
        if not any(match.marker.startswith("urine_") for match in recognise(name)):
            names[rows] = f"{name} ({fluid})"
    return names


def _unless_blood(specimen: object) -> str | None:
    text = code(specimen)
    if re.search(r"^ur|urine|尿", text):
        return "urine"
    return text if re.search(OTHER_FLUIDS, text) else None


def _with_units(names: pd.Series, units: pd.Series) -> pd.Series:
    """A name gains its unit where that makes it another test: "Lymphocytes (%)"."""
    pairs = pd.DataFrame({"name": names, "unit": units}).dropna().astype(str)
    meant: dict[str, dict[str, list]] = defaultdict(lambda: defaultdict(list))
    for (name, unit), rows in pairs.groupby(["name", "unit"]).groups.items():
        if markers := [match.marker for match in recognise(f"{name} {unit}") if match.unit]:
            meant[name][markers[0]].append((unit, rows))
    for name, by_marker in meant.items():
        for spellings in by_marker.values() if len(by_marker) > 1 else ():
            for _, rows in spellings:
                names[rows] = f"{name} ({spellings[0][0]})"
    return names


def one_result_each(table: Table, results: pd.DataFrame) -> pd.DataFrame:
    """One row for each `panel` and `test`. Results that disagree become missing."""
    copies = results.duplicated()
    table.note("rows dropped", "", "exact copies of an earlier row", copies.sum())
    results = results[~copies]
    repeated = results.duplicated(["panel", "test"], keep=False)
    if not repeated.any():
        return results
    rivals = results[repeated].assign(**_in_catalogue_units(table, results[repeated]))
    cell = rivals.groupby(["panel", "test"]).ngroup()
    # A remark, such as "haemolysed", gives way to a number from the same day.
    is_number = rivals["value"].notna()
    remark = rivals["result"].notna() & ~is_number & is_number.groupby(cell).transform("any")
    table.note("rows dropped", "", "remarks beside a result of the same test", remark.sum())
    rivals["result"] = rivals["result"].mask(remark)
    answers = rivals["result"].notna().groupby(cell).transform("sum")
    low, high = (rivals["value"].groupby(cell).transform(end) for end in ("min", "max"))
    in_own_unit = rivals["unit"].where(is_number).groupby(cell).transform("nunique").eq(answers)
    agree = high - low <= high.abs() * ROUNDING * in_own_unit
    # Nothing says which of two different results on one day is right.
    conflict = answers.gt(1) & ~agree & rivals["result"].notna()
    for test, count in rivals["test"][conflict].value_counts().items():
        table.note("blanked", str(test), "different results on the same day", count)
    rivals["result"] = rivals["result"].mask(conflict)
    rivals = rivals.assign(empty=rivals["result"].isna(), spelling=rivals["unit"].astype("str"))
    second = rivals.sort_values(["empty", "converted", "spelling"]).duplicated(["panel", "test"])
    table.note("rows dropped", "", "a result given again", (second & ~rivals["empty"]).sum())
    return pd.concat([results[~repeated], rivals.loc[second.index[~second], results.columns]])


def _in_catalogue_units(table: Table, results: pd.DataFrame) -> dict[str, pd.Series]:
    """Each result's `value`, in the catalogue's unit if it could be `converted`."""
    values = parse_numbers(results["result"], table.decimal)["value"].copy()
    converted = pd.Series(False, results.index)
    for (test, text), rows in results.groupby(["test", "unit"]).groups.items():
        for units in (Units(match.marker, test) for match in recognise(test)):
            if (unit := units.spelt(str(text))) in units.marker.other_units:
                values[rows], converted[rows] = units.convert(values[rows], str(unit)), True
                break
    return {"value": values, "converted": converted}
