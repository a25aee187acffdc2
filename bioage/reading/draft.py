"""The commented study file that `bioage init` writes."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import asdict, astuple
from itertools import islice
from typing import Any

from bioage.reading.candidates import matches_of
from bioage.reading.catalogue import marker_named
from bioage.reading.codes import DEATH, is_yes_no, listed, read_codes
from bioage.reading.formats import load_table
from bioage.reading.markers import read_markers
from bioage.reading.measurements import Measurement
from bioage.reading.numbers import parse_numbers
from bioage.reading.panels import as_panels
from bioage.reading.people import Identity, identify, question_ids, read_people
from bioage.reading.propose import Proposal, propose
from bioage.reading.roles import columns_for, role
from bioage.reading.suggestions import Suggestion, suggest
from bioage.reading.table import Table, quoted
from bioage.reading.visits import is_dated
from bioage.study.settings import Study
from bioage.study.yaml_lines import comment, flow, setting

OPENING = """\
# Check each line marked "guess" and answer each QUESTION, then run `bioage check` on this file.
# A line that starts with # is switched off. docs/study-file.md explains every key."""
MARKERS = """\
# Without this list, every recognised marker is used. With it, only those listed are, so switch it
# on whole. NAME is from docs/markers.md; leave `marker` out for any other measurement."""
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
    study: Study,
    source: dict[str, Any],
    problems_of: Callable[[Study], Iterable[str]],
    accept_suggestions: bool = False,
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
        study, sections = _sections(table, study, saved_headers, accept_suggestions)
        table.problems.extend(problems_of(study))
    questions = [comment(f"QUESTION: {problem}") for problem in dict.fromkeys(table.problems)]
    blocks = [[OPENING], questions, opening, *sections, [CLOCK], [OPTIONAL]]
    return "\n\n".join("\n".join(block) for block in blocks if block) + "\n"


def _sections(
    table: Table, study: Study, saved_headers: list[str], accept_suggestions: bool
) -> tuple[Study, list[list[str]]]:
    """The study that the draft switches on, and the draft's groups of lines."""
    proposal = propose(table)
    study = Study.model_validate(study.model_dump() | proposal.sure)
    who = identify(table, study)
    people = read_people(table, study, who)
    reserved = set(filter(None, astuple(who))) | proposal.columns
    table.used |= reserved
    markers, _ = read_markers(table, study, reserved, scoring=False)
    suggestions = _suggestions(table, markers)
    # Of two columns that look like one marker, only the user knows which it is.
    claims = Counter(found.marker for found in suggestions.values())
    sure = [found.entry(name) for name, found in suggestions.items() if claims[found.marker] == 1]
    entries = [*_known_entries(table, markers, reserved), *sure]
    if accepted := accept_suggestions and bool(sure):
        study = Study.model_validate(study.model_dump() | {"markers": entries})
        read_markers(table, study, reserved, scoring=False)  # For their units' choices.
    problems_before = len(table.problems)
    question_ids(table, who, people)
    id_is_clear = who.id in saved_headers and len(table.problems) == problems_before
    unused = [name for name in table.headers if name not in table.used]
    return study, [
        _people(table, who, id_is_clear, sex_is_clear=people["sex"].notna().any()),
        _units(table, markers),
        _missing(table),
        _markers(table, entries, suggestions, accepted),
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
    return lines + (
        [DATE_ORDER] if any(is_dated(table, c) for c in (who.date, who.visit) if c) else []
    )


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


def _known_entries(
    table: Table, markers: dict[str, Measurement], reserved: set[str]
) -> list[dict[str, str]]:
    """The entries of a `markers` list that loses none of the columns which are recognised."""
    entries = [{"column": m.column, "marker": name} for name, m in markers.items()]
    # Columns that are still in question, and the second of two that are joined.
    listed_or_unwanted = {*reserved, *table.doubts, *(m.column for m in markers.values())}
    listed_or_unwanted |= {note.column for note in table.notes if note.kind == "left out"}
    others = [name for name in table.headers if name in table.used - listed_or_unwanted]
    return [
        *(entry for entry in entries if "age" not in marker_named(entry["marker"]).computed_from),
        *({"column": name} for name in others if matches_of(table, name)),
    ]


def _suggestions(table: Table, markers: dict[str, Measurement]) -> dict[str, Suggestion]:
    """The marker that each unknown column may hold, apart from those computed from age."""
    unknown = [name for name in table.headers if name not in table.used and role(name) is None]
    return {
        name: found
        for name in unknown
        if (found := suggest(table, name, markers))
        and "age" not in marker_named(found.marker).computed_from
    }


def _markers(
    table: Table, entries: list[dict[str, str]], suggestions: dict[str, Suggestion], accepted: bool
) -> list[str]:
    lines = ["markers:"]
    for entry in entries:
        found = suggestions.get(entry["column"])
        why = f"  {comment(f'SUGGESTED: {found.reason}')}" if found else ""
        lines.append(f"  - {flow(entry)}{why}")
    for column, found in suggestions.items():
        if found.entry(column) not in entries:
            why = comment(f"QUESTION: {found.reason}, as does another column's. Switch on one.")
            lines.append(f"  # - {flow(found.entry(column))}  {why}")
    known = {*table.used, *suggestions}
    unknown = (h for h in table.headers if h not in known and _could_be_a_marker(table, h))
    for column in islice(unknown, MOST_UNKNOWN_COLUMNS):
        lines.append(f"  # - {flow({'column': column, 'marker': 'NAME'})}")
    return [MARKERS, *lines] if accepted else [MARKERS, *(f"# {line}" for line in lines)]


def _could_be_a_marker(table: Table, column: str) -> bool:
    cells = parse_numbers(table.cells[column].dropna().head(200), table.decimal)
    return cells["value"][cells["unit"].isna()].nunique() > 10


def _listing(table: Table, proposal: Proposal, name: str, example: str) -> list[str]:
    """A setting that takes a list: its sure entries switched on, and the others as questions."""
    lines = [f"  - {flow(entry)}  # guess" for entry in proposal.sure.get(name, [])]
    for entry in proposal.doubtful.get(name, []):
        column = entry.get("column") or entry["event"]
        ask = "Is this an event during follow-up? If so, fill" if "label" in entry else "Fill"
        answers = read_codes(table, column)
        if answers.hasnans and answers.map(DEATH).min() == 1 and is_yes_no(answers, DEATH):
            entry = {key: value for key, value in entry.items() if value != "CODE"}
            ask = f"If an empty cell means no, add `{setting('empty', {column: '0'})}`. {ask}"
        question = f"{quoted(column)} holds {listed(answers)}. {ask} this in"
        lines.append(f"  # - {flow(entry)}  {comment(f'QUESTION: {question} and switch it on.')}")
    return [f"{name}:", *lines] if lines else [f"# {name}: [{example}]"]
