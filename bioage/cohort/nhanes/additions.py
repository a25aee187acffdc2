"""Any other variable of CDC's, with its label, its subsample's weight and its doubtful codes."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from fnmatch import fnmatchcase
from pathlib import Path

import pandas as pd

from bioage.cohort.nhanes.cycles import Cycle, pooled_weight, spans
from bioage.cohort.nhanes.files import Source, read_file, read_variable_labels
from bioage.cohort.nhanes.harmonise import Harmonised
from bioage.cohort.nhanes.variables import variable_map
from bioage.errors import BioageError
from bioage.study.questions import Variable

REQUEST = re.compile(r"(?:(\w+)=)?(\w+(?:/\w+)*):([\w*?]+(?:/\w+)*)", re.ASCII)
CYCLE_MARK = re.compile(r"^P_|_[B-L]$")
SUBSAMPLE_WEIGHT = re.compile(r"WT(?!INT|MEC)\w*(2YR|4YR|PRP|PP)|WTDRD1|WTDR2D")
UNIT_IN_LABEL = re.compile(r"(.+?)\s*\(\s*([^()]*/[^()]*?|%|[mck]?gm?|kcal|cm|hours|minutes)\s*\)")
MEASURED_PREFIXES = ("LB", "UR", "BMX", "DR1T", "DR2T")  # These have no codes for no answer.


@dataclass(frozen=True)
class Request:
    """What one `--add` asks for. Each list has the names that it has gone by over the years."""

    stems: list[str]
    names: list[str]
    column: str | None = None


@dataclass
class _Found:
    """One variable, as the cycles that have it give it."""

    values: list[pd.Series] = field(default_factory=list)
    labels: dict[str, str] = field(default_factory=dict)  # By cycle.
    names: set[str] = field(default_factory=set)


def parse_request(text: str) -> Request:
    """Return the request in "PBCD:LBXBCD", "diet=DR1TOT:DR1TKCAL" or "VID:LBXVIDMS/LBDVIDMS"."""
    match = REQUEST.fullmatch(text.strip())
    if match is None or (match[1] and set(match[3]) & set("*?")):
        raise BioageError(
            f'--add: "{text}" is not FILE:VARIABLE. Write PBCD:LBXBCD, or cadmium=PBCD:LBXBCD to '
            "name the column, or DR1TOT:DR1T* for every variable that starts so."
        )
    stems = [CYCLE_MARK.sub("", stem) for stem in match[2].upper().split("/")]
    return Request(stems, match[3].upper().split("/"), match[1])


def add_variables(
    data: Harmonised, request: Request, source: Source
) -> tuple[Harmonised, dict[str, Variable]]:
    """Return the table with the requested columns, and the study file's entry for each."""
    table, gaps = data.table.set_index("id"), list(data.gaps)
    found: dict[str, _Found] = {}
    with_file, weights, weight_names, offered = [], [], set(), set()
    for cycle in data.cycles:
        adults = table.index[table["cycle"] == cycle.label]
        path = _find_file(request, cycle, source)
        if path is None:
            absent = cycle.file_name(request.stems[0])
            gaps.append(f"{cycle.label}: no {request.names[0]}, as {absent} was not found.")
            continue
        with_file.append(cycle)
        frame, labels = read_file(path).reindex(adults), read_variable_labels(path)
        offered |= set(frame.columns)
        for column, name in _matching(request, frame).items():
            variable = found.setdefault(column, _Found())
            variable.values.append(frame[name])
            variable.labels[cycle.label] = labels[name]
            variable.names.add(name)
        names = _weight_names(frame, request)
        weight_names |= set(names)
        whole_sample = table.loc[adults, "survey_weight"]
        weights.append(pooled_weight(frame[names], cycle, data.cycles) if names else whole_sample)
    if not found:
        raise _not_found(request, offered)

    weight = f"{request.stems[0].lower()}_weight" if weight_names else None
    columns = {weight: pd.concat(weights)} if weight else {}
    entries = {}
    for column, variable in found.items():
        if column in table:
            raise BioageError(f'--add: the table has "{column}" already. Use NAME=FILE:VARIABLE.')
        columns[column] = pd.concat(variable.values)
        entries[column] = _entry(variable, columns[column], weight, sorted(weight_names))
        gaps += _cautions(column, variable, with_file)
    table = table.drop(columns=list(columns), errors="ignore").join(pd.DataFrame(columns))
    return replace(data, table=table.reset_index(), gaps=gaps), entries


def _cautions(column: str, variable: _Found, cycles: Sequence[Cycle]) -> Iterator[str]:
    if lacking := [cycle for cycle in cycles if cycle.label not in variable.labels]:
        yield f"{spans(lacking)}: no {column}, as the file has none."
    units = {unit for label in variable.labels.values() if (unit := _split_label(label)[1])}
    if len(units) > 1:
        yield (
            f"{column}: CDC's labels give it in {' and '.join(sorted(units))}. "
            "Nothing was converted, so check each cycle's documentation."
        )


def _find_file(request: Request, cycle: Cycle, source: Source) -> Path | None:
    """Tries the stems as given, and then what the same component was called in this cycle."""
    known = [*variable_map().components.values(), *variable_map().other_files]
    renamed = [
        component.stem(cycle)
        for component in known
        if component.files[max(component.files)] in request.stems
    ]
    stems = dict.fromkeys([*request.stems, *filter(None, renamed)])
    return next(filter(None, (source(cycle.file_name(s), cycle.first) for s in stems)), None)


def _matching(request: Request, frame: pd.DataFrame) -> dict[str, str]:
    """Each new column, with the file's name for it."""
    held = [str(name) for name in frame if frame[name].count()]
    if set(request.names[0]) & set("*?"):
        return {name: name for name in held if fnmatchcase(name, request.names[0])}
    names = [name for name in request.names if name in held]
    return {request.column or request.names[0]: names[0]} if names else {}


def _weight_names(frame: pd.DataFrame, request: Request) -> list[str]:
    names = [str(name) for name in frame if SUBSAMPLE_WEIGHT.fullmatch(str(name))]
    # A dietary file has a weight for each day of recall.
    other_day = "WTDRD1" if request.names[0].startswith("DR2") else "WTDR2D"
    return [name for name in names if not name.startswith(other_day)]


def _not_found(request: Request, offered: set[str]) -> BioageError:
    stem, name = request.stems[0], request.names[0]
    if not offered:
        return BioageError(
            f"--add: no file {stem} was found for any of these cycles. Check its name at CDC, and "
            "that it is in the --source folder if you gave one."
        )
    close = get_close_matches(name, sorted(offered), n=1)
    advice = f"Did you mean {close[0]}?" if close else "Check its name at CDC."
    return BioageError(f"--add: {stem} has no numeric variable {name} for adults. {advice}")


def _entry(
    variable: _Found, values: pd.Series, weight: str | None, weight_names: Sequence[str]
) -> Variable:
    label, unit = _split_label(list(variable.labels.values())[-1])
    names = sorted(variable.names)
    definition = f"NHANES variable {' or '.join(names)}."
    if weight:
        definition += f" Its own weight ({', '.join(weight_names)}) was used where it has one."
    codes = [] if names[0].startswith(MEASURED_PREFIXES) else no_answer_codes(values)
    return Variable(
        label=label or names[0],
        unit=unit,
        definition=definition,
        weight=weight,
        suspected_codes=codes,
    )


def _split_label(text: str) -> tuple[str, str | None]:
    match = UNIT_IN_LABEL.fullmatch(text.strip())
    if match is None:
        return text.strip(), None
    return match[1], re.sub(r"\bu(?=g|mol|L)", "µ", match[2])


def no_answer_codes(values: pd.Series) -> list[str]:
    """Return the values that look like CDC's 7, 77, 777 for "refused" and 9, 99 for "don't know".

    Such a code is wider than any answer, though its width can change between cycles.
    """
    distinct = pd.Series(values.dropna().unique()).sort_values()
    is_shaped = distinct.map("{:.10g}".format).str.fullmatch(r"7+|9+|5{4,}|6{3,}")
    highest = distinct[~is_shaped].max()
    return [f"{value:.10g}" for value in distinct[is_shaped & (distinct > highest + 1)]]
