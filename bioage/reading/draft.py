"""The commented study file that `bioage init` writes."""

from collections.abc import Callable, Iterable
from dataclasses import asdict, astuple
from typing import Any

from bioage.reading.catalogue import marker_named
from bioage.reading.codes import listed, read_codes
from bioage.reading.formats import load_table
from bioage.reading.markers import read_markers
from bioage.reading.measurements import Measurement
from bioage.reading.numbers import parse_numbers
from bioage.reading.panels import as_panels
from bioage.reading.people import Identity, identify, question_ids, read_people
from bioage.reading.propose import Proposal, propose
from bioage.reading.roles import columns_for
from bioage.reading.table import Table, quoted
from bioage.study.settings import Study
from bioage.study.yaml_lines import comment, flow, setting

OPENING = """\
# Check each line marked "guess" and answer each QUESTION, then run `bioage check` on this file.
# A line that starts with # is switched off. docs/study-file.md explains every key."""
CLOCK = """\
# The headline clock. The default is `stack`, which is trained on this cohort to predict age. Below
# 100 eligible people, too few to train on, it is `panelage`, a ready-made clock trained on death
# that scores any panel of tests. `bioage clocks TABLE` lists those that the table can score.
# clock: panelage"""
CONTINUOUS_EXPOSURE = "# A continuous exposure has no reference: {column: COLUMN, scale: log2}"
OPTIONAL = """\
# Model 1 adjusts for age and sex. Each list adds to the model before it.
# models: [[COLUMN, COLUMN], [COLUMN]]
# subgroups: [sex, COLUMN]
# trial: {arm: COLUMN, reference: LEVEL}
# survey: {weight: COLUMN, stratum: COLUMN, psu: COLUMN}
# ages: [20, 79]
# title: Biological age in our cohort
# authors: [A. Author]"""
DATE_ORDER = "# date_order: day-first  # or month-first"
UNREAD_LAYOUT = f"""\
# results: {{test: COLUMN, result: COLUMN, unit: COLUMN}}
# id: COLUMN
# date: COLUMN
{DATE_ORDER}"""
MOST_UNKNOWN_COLUMNS = 50


def draft_study(
    study: Study, source: dict[str, Any], problems_of: Callable[[Study], Iterable[str]]
) -> str:
    """The text of a study file for `study`'s table.

    `source` has the settings that locate the table, as the file should spell them. `problems_of`
    tries the drafted settings on the table, so that the draft asks every question at once.
    """
    table, sections = load_table(study), [[UNREAD_LAYOUT]]
    saved_headers = table.headers
    opening = [setting(name, value) for name, value in source.items()]
    if table.detected_encoding:
        opening.append(f"encoding: {table.detected_encoding}  # guess, from its bytes")
    with table.collecting():
        table = as_panels(table, study)
        proposal = propose(table)
        study = Study.model_validate(study.model_dump() | proposal.sure)
        sections = _sections(table, study, proposal, saved_headers)
        table.problems.extend(problems_of(study))
    questions = [comment(f"QUESTION: {problem}") for problem in dict.fromkeys(table.problems)]
    blocks = [[OPENING], questions, opening, *sections, [CLOCK], [OPTIONAL]]
    return "\n\n".join("\n".join(block) for block in blocks if block) + "\n"


def _sections(
    table: Table, study: Study, proposal: Proposal, saved_headers: list[str]
) -> list[list[str]]:
    who = identify(table, study)
    people = read_people(table, study, who)
    reserved = set(filter(None, astuple(who))) | proposal.columns
    table.used |= reserved
    markers, _ = read_markers(table, study, reserved, scoring=False)
    problems_before = len(table.problems)
    question_ids(table, who, people)
    id_is_clear = who.id in saved_headers and len(table.problems) == problems_before
    unused = [name for name in table.headers if name not in table.used]
    return [
        _people(table, who, id_is_clear, sex_is_clear=people["sex"].notna().any()),
        _units(table, markers),
        _missing(table),
        _markers(table, markers, reserved),
        ["# ignore: [COLUMN]"],
        _listing(table, proposal, "exposure", "{column: COLUMN, reference: LEVEL}"),
        [CONTINUOUS_EXPOSURE],
        _listing(table, proposal, "diseases", "COLUMN"),
        _listing(table, proposal, "survival", "{time: COLUMN, event: COLUMN, unit: years}"),
        [comment(f"Not used: {', '.join(map(quoted, unused))}")] if unused else [],
    ]


def _people(table: Table, who: Identity, id_is_clear: bool, sex_is_clear: bool) -> list[str]:
    lines = []
    for name, column in asdict(who).items():
        if name == "id" and not id_is_clear:
            lines.append("# id: COLUMN  # It tells which rows are one person's visits.")
            lines += ["# id_within: COLUMN  # If ids start again at each site."] if column else []
        elif name == "sex" and not (column and sex_is_clear):
            coded = {"column": column or "COLUMN", "female": "CODE", "male": "CODE"}
            lines.append(f"# {setting('sex', coded)}  # Fill this in and switch it on.")
        elif column:
            lines.append(f"{setting(name, column)}  # guess, from its header")
        elif name == "age" and not (who.birth_date and who.date):
            lines.append("# age: COLUMN")
    family = next(iter(columns_for(table, "family")), "COLUMN")
    lines.append(f"# {setting('family', family)}  # Relatives share a split and a cluster.")
    return lines + ([DATE_ORDER] if who.date or who.visit else [])


def _units(table: Table, markers: dict[str, Measurement]) -> list[str]:
    guesses = [
        f"  {setting(m.column, m.unit)}  # guess, from its values"
        for m in markers.values()
        if m.source == "values" and m.unit
    ]
    choices = [
        f"  # {setting(column, unit)}  # Switch on if this is its unit."
        for column, units in table.unit_choices.items()
        for unit in units
    ]
    return ["units:", *choices, *guesses] if guesses or choices else []


def _missing(table: Table) -> list[str]:
    choices = [
        f"  # {setting(column, codes)}  # Switch on if these mean that the value is missing."
        for column, codes in table.missing_choices.items()
    ]
    example = "# missing: {COLUMN: [77, 99]}  # Codes that mean no answer."
    return ["missing:", *choices] if choices else [example]


def _markers(table: Table, markers: dict[str, Measurement], reserved: set[str]) -> list[str]:
    """A list that loses nothing when it is switched on, and the columns that it might gain."""
    entries: list[Any] = [
        {"column": measurement.column, "marker": name}
        for name, measurement in markers.items()
        if "age" not in marker_named(name).computed_from
    ]
    in_question = dict.fromkeys([*table.unit_choices, *table.missing_choices])
    entries += [name for name in in_question if name not in {*table.doubts, *reserved}]
    unknown = [
        {"column": column, "marker": "NAME"}
        for column in table.headers
        if column not in table.used and _could_be_a_marker(table, column)
    ]
    return [
        "# Every recognised marker is used. To choose among them, or to add a column under its",
        "# name in docs/markers.md, switch this whole list on.",
        "# markers:",
        *(f"#   - {flow(entry)}" for entry in entries),
        *(f"#   # - {flow(entry)}" for entry in unknown[:MOST_UNKNOWN_COLUMNS]),
    ]


def _could_be_a_marker(table: Table, column: str) -> bool:
    cells = parse_numbers(table.cells[column].dropna().head(200).astype("str"), table.decimal)
    return cells["value"][cells["unit"].isna()].nunique() > 10


def _listing(table: Table, proposal: Proposal, name: str, example: str) -> list[str]:
    """A setting that takes a list: its sure entries switched on, and the others as questions."""
    lines = [f"  - {flow(entry)}  # guess" for entry in proposal.sure.get(name, [])]
    for entry in proposal.doubtful.get(name, []):
        column = entry.get("column") or entry["event"]
        ask = "Is this an event during follow-up? If so, fill" if "label" in entry else "Fill"
        question = f"{quoted(column)} holds {listed(read_codes(table, column))}. {ask} this in"
        lines.append(f"  # - {flow(entry)}  {comment(f'QUESTION: {question} and switch it on.')}")
    return [f"{name}:", *lines] if lines else [f"# {name}: [{example}]"]
