"""The commented study file that `bioage init` writes."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import asdict, astuple
from typing import Any

import jinja2

from bioage.reading.candidates import matches_of
from bioage.reading.catalogue import marker_named
from bioage.reading.codes import DEATH, is_yes_no, listed, read_codes
from bioage.reading.formats import load_table
from bioage.reading.markers import read_markers
from bioage.reading.measurements import Measurement
from bioage.reading.panels import as_panels
from bioage.reading.people import identify, question_ids, read_people
from bioage.reading.propose import propose
from bioage.reading.roles import columns_for, role
from bioage.reading.suggestions import Suggestion, sampled_numbers, suggest
from bioage.reading.table import Table, quoted
from bioage.reading.visits import is_dated
from bioage.study.settings import Study
from bioage.study.yaml_lines import comment, flow, setting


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
    table, found = load_table(study), None
    saved_headers = table.headers
    with table.collecting():
        table = as_panels(table, study)
        study, found = _findings(table, study, saved_headers, accept_suggestions)
        table.problems.extend(problems_of(study))
    loader = jinja2.PackageLoader("bioage.reading", "")
    templates = jinja2.Environment(loader=loader, trim_blocks=True, keep_trailing_newline=True)
    templates.filters |= {"comment": comment, "quoted": quoted}
    template = templates.get_template("draft.yml.jinja", globals={"flow": flow, "setting": setting})
    return re.sub("\n{3,}", "\n\n", template.render(source=source, table=table, found=found))


def _findings(
    table: Table, study: Study, saved_headers: list[str], accept_suggestions: bool
) -> tuple[Study, dict[str, Any]]:
    """The study that the draft switches on, and what the template says of the table."""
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
    sure = {name: found for name, found in suggestions.items() if claims[found.marker] == 1}
    known = _known_entries(table, markers, reserved)
    if is_accepted := accept_suggestions and bool(sure):
        entries = [*known, *(found.entry(name) for name, found in sure.items())]
        study = Study.model_validate(study.model_dump() | {"markers": entries})
        read_markers(table, study, reserved, scoring=False)  # For their units' choices.
    problems_before = len(table.problems)
    question_ids(table, who, people)
    unused = [name for name in table.headers if name not in table.used]
    return study, {
        "identity": asdict(who),
        "id_is_clear": who.id in saved_headers and len(table.problems) == problems_before,
        "sex_is_clear": people["sex"].notna().any(),
        "families": columns_for(table, "family"),
        "has_dates": any(is_dated(table, name) for name in (who.date, who.visit) if name),
        "guessed_units": {
            m.column: m.unit for m in markers.values() if m.source == "values" and m.unit
        },
        "is_accepted": is_accepted,
        "known": known,
        "suggested": sure,
        "rivals": {name: found for name, found in suggestions.items() if name not in sure},
        "unknown": [
            n for n in unused if n not in suggestions and sampled_numbers(table, n).nunique() > 10
        ],
        "proposal": proposal,
        "questions": {
            name: [_question(table, entry) for entry in entries]
            for name, entries in proposal.doubtful.items()
        },
        "unused": unused,
    }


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


def _question(table: Table, entry: dict[str, Any]) -> dict[str, Any]:
    """A doubtful entry, with what its column holds. One that is only yes needs no codes."""
    column = entry.get("column") or entry["event"]
    answers = read_codes(table, column)
    is_only_yes = answers.hasnans and answers.map(DEATH).min() == 1 and is_yes_no(answers, DEATH)
    if is_only_yes:
        entry = {key: value for key, value in entry.items() if value != "CODE"}
    return {"entry": entry, "column": column, "held": listed(answers), "is_only_yes": is_only_yes}
