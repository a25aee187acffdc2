"""The commented study file that `bioage init` writes."""

import math
from dataclasses import asdict, astuple
from typing import Any

import yaml

from bioage.cohort.variables import read_design, reserved_names
from bioage.reading.catalogue import catalogue
from bioage.reading.codes import listed, read_codes
from bioage.reading.formats import load_table
from bioage.reading.markers import read_markers
from bioage.reading.measurements import Measurement
from bioage.reading.numbers import parse_numbers
from bioage.reading.panels import as_panels
from bioage.reading.people import Identity, identify, number_visits, read_people
from bioage.reading.propose import Proposal, propose
from bioage.reading.table import Table, quoted
from bioage.study.settings import Study

OPENING = """\
# Check each line marked "guess" and answer each QUESTION, then run `bioage check` on this file.
# A line that starts with # is switched off. docs/study-file.md explains every key."""
OPTIONAL = """\
# title: Biological age in our cohort
# authors: [A. Author]
# ages: [20, 79]
# covariates: [COLUMN]
# survey: {weight: COLUMN, stratum: COLUMN, psu: COLUMN}"""
MOST_UNKNOWN_COLUMNS = 50
DATE_ORDER = "# date_order: day-first  # or month-first"


def draft_study(study: Study, data: str) -> str:
    """A study file for `study`'s table, which it will call `data`."""
    source = [_setting("data", data), *([_setting("sheet", study.sheet)] if study.sheet else [])]
    table, sections = load_table(study), [[DATE_ORDER, "# id: COLUMN", "# visit: COLUMN"]]
    with table.collecting():
        table = as_panels(table, study)
        sections = _sections(table, study)
    questions = [_comment(f"QUESTION: {problem}") for problem in dict.fromkeys(table.problems)]
    blocks = [[OPENING], questions, source, *sections, [OPTIONAL]]
    return "\n\n".join("\n".join(block) for block in blocks if block) + "\n"


def _sections(table: Table, study: Study) -> list[list[str]]:
    proposal = propose(table)
    study = Study.model_validate(study.model_dump() | proposal.sure)
    who = identify(table, study)
    people = read_people(table, study, who)
    with table.collecting():
        number_visits(table, study, who, people)
    reserved = set(filter(None, [*astuple(who), *reserved_names(study)]))
    markers, _ = read_markers(table, study, reserved, scoring=False)
    read_design(table, study)
    unused = [name for name in table.headers if name not in table.used | reserved]
    return [
        _people(who, sex_is_clear=people["sex"].notna().any()),
        _units(table, markers),
        _markers(table, markers, reserved),
        ["# ignore: [COLUMN]"],
        _analyses(table, proposal),
        [_comment(f"Not used: {', '.join(map(quoted, unused))}")] if unused else [],
    ]


def _people(who: Identity, sex_is_clear: bool) -> list[str]:
    lines = []
    for name, column in asdict(who).items():
        if name == "sex" and column and not sex_is_clear:
            coded = {"column": column, "female": "CODE", "male": "CODE"}
            lines.append(f"# {_setting('sex', coded)}  # Fill this in and switch it on.")
        elif column:
            lines.append(f"{_setting(name, column)}  # guess, from its header")
        elif name == "id":
            lines.append("# id: COLUMN  # Without it, each row is a different person.")
        elif name == "sex" or not (who.age or (who.birth_date and who.visit)):
            lines.append(f"# {name}: COLUMN")
    return lines + ([DATE_ORDER] if who.visit else [])


def _units(table: Table, markers: dict[str, Measurement]) -> list[str]:
    guesses = [
        f"  {_setting(m.column, m.unit)}  # guess, from its values"
        for m in markers.values()
        if m.source == "values" and m.unit
    ]
    choices = [
        f"  # {_setting(column, unit)}  # Switch on if this is its unit."
        for column, units in table.unit_choices.items()
        for unit in units
    ]
    return ["units:", *choices, *guesses] if guesses or choices else []


def _markers(table: Table, markers: dict[str, Measurement], reserved: set[str]) -> list[str]:
    """A list that loses nothing when it is switched on, and the columns that it might gain."""
    entries: list[Any] = [
        {"column": measurement.column, "marker": name}
        for name, measurement in markers.items()
        if "age" not in catalogue().markers[name].computed_from
    ]
    entries += [column for column in table.unit_choices if column not in table.doubts]
    unknown = [
        {"column": column, "marker": "NAME"}
        for column in table.headers
        if column not in table.used | reserved and _could_be_a_marker(table, column)
    ]
    return [
        "# Every recognised marker is used. To choose among them, or to add a column under its",
        "# name in docs/markers.md, switch this whole list on.",
        "# markers:",
        *(f"#   - {_flow(entry)}" for entry in entries),
        *(f"#   # - {_flow(entry)}" for entry in unknown[:MOST_UNKNOWN_COLUMNS]),
    ]


def _could_be_a_marker(table: Table, column: str) -> bool:
    cells = parse_numbers(table.cells[column].dropna().head(200), table.decimal)
    return cells["value"][cells["unit"].isna()].nunique() > 10


def _analyses(table: Table, proposal: Proposal) -> list[str]:
    examples = {
        "exposure": "{column: COLUMN, reference: LEVEL, exposed: LEVEL}",
        "survival": "{time: COLUMN, event: COLUMN, unit: years}",
    }
    lines = []
    for name, example in examples.items():
        if name in proposal.sure:
            lines.append(f"{_setting(name, proposal.sure[name])}  # guess")
        elif doubt := proposal.doubtful.get(name):
            lines.append(
                _question(table, _setting(name, doubt), doubt.get("column") or doubt["event"])
            )
        else:
            lines.append(f"# {name}: {example}")
    diseases = [f"  - {_flow(name)}  # guess" for name in proposal.sure.get("diseases", [])]
    diseases += [
        "  " + _question(table, f"- {_flow(doubt)}", doubt["column"])
        for doubt in proposal.doubtful.get("diseases", [])
    ]
    return lines + (["diseases:", *diseases] if diseases else ["# diseases: [COLUMN]"])


def _question(table: Table, line: str, column: str) -> str:
    held = f"{quoted(column)} holds {listed(read_codes(table, column))}"
    return f"# {line}  {_comment(f'QUESTION: {held}. Fill this in and switch it on.')}"


def _comment(text: str) -> str:
    return "# " + "".join(c if c.isprintable() else " " for c in text)


def _setting(name: str, value: Any) -> str:
    return f"{_flow(name)}: {_flow(value)}"


def _flow(value: Any) -> str:
    """YAML on one line, whatever the text holds."""
    if isinstance(value, dict):
        return "{" + ", ".join(_setting(*item) for item in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(_flow, value))}]"
    style = None if value.isprintable() else '"'
    listing = yaml.safe_dump(
        [value], default_flow_style=True, default_style=style, allow_unicode=True, width=math.inf
    )
    return listing.strip()[1:-1]
