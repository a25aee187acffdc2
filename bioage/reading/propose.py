"""The exposure, diseases and endpoints that a table's columns suggest."""

import re
from dataclasses import dataclass, field
from typing import Any

from bioage.reading import codes
from bioage.reading.biobank import plain_name
from bioage.reading.catalogue import catalogue
from bioage.reading.follow_up import event_times, prevalent_column
from bioage.reading.headers import TERMS, key, recognise
from bioage.reading.table import Table


@dataclass
class Proposal:
    """Settings in a study file's form. Capitals in `doubtful` stand for the user's answers."""

    sure: dict[str, list[Any]] = field(default_factory=dict)
    doubtful: dict[str, list[Any]] = field(default_factory=dict)

    @property
    def columns(self) -> set[str]:
        """The columns that the sure settings name."""
        entries = [*self.sure.get("exposure", []), *self.sure.get("survival", [])]
        named = {entry.get(key) for entry in entries for key in ("column", "dose", "time", "event")}
        return set(filter(None, named)) | set(self.sure.get("diseases", []))


def propose(table: Table) -> Proposal:
    """The settings that headers and values leave in no doubt, and those to ask about."""
    proposal = Proposal()
    _propose_smoking(table, proposal)
    _propose_diseases(table, proposal, events=_propose_endpoints(table, proposal))
    return proposal


def _called(table: Table, names: frozenset[str]) -> list[str]:
    return [h for h in table.headers if key(plain_name(table.repeated.get(h, h))) in names]


def _is_repeated(table: Table, column: str) -> bool:
    return column in table.repeated or column in table.repeated.values()


def _has_both_answers(table: Table, column: str, meanings: dict[str, float]) -> bool:
    """A column of nothing but "yes" leaves open whether an empty cell is "no"."""
    answers = codes.read_codes(table, column)
    return codes.is_yes_no(answers, meanings) and answers.map(meanings).nunique() == 2


def _propose_smoking(table: Table, proposal: Proposal) -> None:
    columns = _called(table, TERMS["smoking"])
    if not columns:
        return
    levels = codes.read_categories(table, columns[0]).cat.categories
    levels = [level for level in levels if codes.code(level) not in codes.UNKNOWN]
    bare = {level: re.sub("(?<=.)(smokers?|smoking|吸烟)$", "", key(level)) for level in levels}
    never = [level for level in levels if bare[level] in TERMS["never"]]
    exposed = [x for kind in ("current", "former") for x in levels if bare[x] in TERMS[kind]]
    exposure = {"column": columns[0], "reference": "NEVER", "exposed": ["CURRENT", "FORMER"]}
    if len(columns) == 1 and len(never) == 1 and len(exposed) == len(levels) - 1 > 0:
        exposure |= {"reference": never[0], "exposed": exposed}
        for column in _called(table, TERMS["pack_years"])[:1]:
            doses = table.numbers(column)
            if doses.min() >= 0 and doses.count() > table.cells[column].count() / 2:
                exposure["dose"] = column
        proposal.sure["exposure"] = [exposure]
    else:
        proposal.doubtful["exposure"] = [exposure]


def _propose_diseases(table: Table, proposal: Proposal, events: set[str]) -> None:
    known = catalogue().outcomes
    names = frozenset(key(n) for name, o in known.items() for n in (name, o.label, *o.synonyms))
    for column in _called(table, names):
        if recognise(column) or _is_repeated(table, column) or column in events:
            continue
        if _has_both_answers(table, column, codes.YES_NO):
            proposal.sure.setdefault("diseases", []).append(column)
        else:
            coded = {"column": column, "present": "CODE", "absent": "CODE"}
            proposal.doubtful.setdefault("diseases", []).append(coded)


def _propose_endpoints(table: Table, proposal: Proposal) -> set[str]:
    """Add an endpoint for each event with a time, death first, and return the events' columns."""
    pairs = event_times(table)
    deaths = [event for event in pairs if key(event) in TERMS["death"]]
    for event in [*deaths, *(event for event in pairs if event not in deaths)]:
        time = next(iter(pairs[event]), None)
        endpoint = {
            "time": time.column if time else "COLUMN",
            "event": event,
            "unit": (time and time.unit) or "DAYS|MONTHS|YEARS",
        }
        if time and time.is_date:
            del endpoint["unit"]
            endpoint |= {} if time.is_for_everyone else {"end": "LAST_DAY_OF_FOLLOW_UP"}
        if event not in deaths:
            endpoint = {"label": event if time and time.is_the_events_own else "NAME"} | endpoint
            if prevalent := prevalent_column(table, event):
                endpoint["prevalent"] = prevalent
            # Death is `sure` only if it is plainly coded, and comes with its own time.
            for death in proposal.sure.get("survival", []):
                endpoint["competing"] = death["event"]
        has_answers = _has_both_answers(table, event, codes.DEATH)
        is_plain = deaths == [event] and len(pairs[event]) == 1 and not _is_repeated(table, event)
        if is_plain and has_answers and time and time.unit and time.is_for_everyone:
            proposal.sure["survival"] = [endpoint]
        else:
            coded = {} if has_answers else {"died": "CODE", "alive": "CODE"}
            proposal.doubtful.setdefault("survival", []).append(endpoint | coded)
    return set(pairs)
