"""The exposure, diseases and survival that a table's columns suggest."""

import re
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from bioage.cohort.variables import read_design
from bioage.reading import codes
from bioage.reading.biobank import plain_name
from bioage.reading.catalogue import catalogue
from bioage.reading.formats import load_table
from bioage.reading.headers import key, keys, recognise
from bioage.reading.panels import as_panels
from bioage.reading.table import Table
from bioage.study.settings import Study

SMOKING = keys(
    "smoking, smoker, smoke, smokes, smoking status, smoker status, smoke status, current smoker, "
    "ever smoker, ever smoked, tobacco, tobacco use, cigarette smoking, ukb 20116, "
    "吸烟, 吸烟状况, 吸烟史, 是否吸烟"
)
SMOKING_LEVELS = {
    "reference": keys("never, non, no, n, 0, false, never smoked, 从不, 不, 否, 无"),
    "current": keys("current, yes, y, 1, true, smoker, smoking, 现在, 目前, 吸烟, 是, 有"),
    "former": keys("former, ex, previous, past, quit, 已戒, 已戒烟, 戒烟, 曾经"),
}
PACK_YEARS = keys("pack years, pack yrs, pack years of smoking, ukb 20161, 包年")
DEATH = keys("died, dead, death, deceased, mortality, mortstat, vital status, 死亡")
PERHAPS_DEATH = keys("event, status")
FOLLOW_UP = re.compile(
    r"(followup|fu|surv|survival|timetodeath|time|随访|生存)(time|时间)?(in)?(?P<unit>.*)"
)
TIME_UNITS = codes.spellings(
    {"days": "days, day, 天", "months": "months, month, 月", "years": "years, year, yrs, 年"}
)


@dataclass
class Proposal:
    """Settings in a study file's form. Capitals in `doubtful` stand for the user's answers."""

    sure: dict[str, Any] = field(default_factory=dict)
    doubtful: dict[str, Any] = field(default_factory=dict)


def propose_study(table_path: Path | str) -> Study:
    study = Study(data=Path(table_path).absolute())
    sure = propose(as_panels(load_table(study), study)).sure
    return Study.model_validate({"data": study.data} | sure)


def propose(table: Table) -> Proposal:
    proposal = Proposal()
    _propose_smoking(table, proposal)
    _propose_diseases(table, proposal)
    _propose_survival(table, proposal)
    return proposal


def _called(table: Table, names: frozenset[str]) -> list[str]:
    return [h for h in table.headers if key(plain_name(table.repeated.get(h, h))) in names]


def _reads(table: Table, settings: dict[str, Any]) -> bool:
    trial = replace(table, used=set(), notes=[], problems=[])
    read_design(trial, Study.model_validate({"data": table.name} | settings))
    return not trial.problems


def _propose_smoking(table: Table, proposal: Proposal) -> None:
    columns = _called(table, SMOKING)
    if not columns:
        return
    levels = codes.read_categories(table, columns[0]).cat.categories
    levels = [level for level in levels if codes.code(level) not in codes.UNKNOWN]
    meant = {
        kind: [x for x in levels if re.sub("(?<=.)(smokers?|smoking|吸烟)$", "", key(x)) in names]
        for kind, names in SMOKING_LEVELS.items()
    }
    exposed = meant["current"] + meant["former"]
    exposure = {"column": columns[0], "reference": "NEVER", "exposed": ["CURRENT", "FORMER"]}
    if len(columns) == 1 and len(meant["reference"]) == 1 and len(exposed) == len(levels) - 1 > 0:
        plain = exposure | {"reference": meant["reference"][0], "exposed": exposed}
        doses = [{"dose": column} for column in _called(table, PACK_YEARS)[:1]]
        for dose in [*doses, {}]:
            if _reads(table, {"exposure": plain | dose}):
                proposal.sure["exposure"] = plain | dose
                return
    proposal.doubtful["exposure"] = exposure


def _propose_diseases(table: Table, proposal: Proposal) -> None:
    known = catalogue().outcomes
    names = frozenset(key(n) for name, o in known.items() for n in (name, o.label, *o.synonyms))
    for column in _called(table, names):
        if recognise(column) or column in table.repeated or column in table.repeated.values():
            continue
        answers = codes.read_codes(table, column)
        # A column of nothing but "yes" leaves open whether an empty cell is "no".
        if codes.is_yes_no(answers) and answers.map(codes.YES_NO).nunique() == 2:
            proposal.sure.setdefault("diseases", []).append(column)
        else:
            coded = {"column": column, "present": "CODE", "absent": "CODE"}
            proposal.doubtful.setdefault("diseases", []).append(coded)


def _propose_survival(table: Table, proposal: Proposal) -> None:
    deaths = _called(table, DEATH)
    events = deaths or _called(table, PERHAPS_DEATH)
    times: dict[str, str | None] = dict.fromkeys(_called(table, keys("permth_exm")), "months")
    for column in table.headers:
        follow_up = FOLLOW_UP.fullmatch(key(column))
        if follow_up and follow_up["unit"] in {"", *TIME_UNITS}:
            unit = follow_up["unit"] or key(table.units.get(column, ""))
            times[column] = TIME_UNITS.get(unit)
    if not (deaths or (events and times)):
        return
    time = next(iter(times), "COLUMN")
    survival = {"time": time, "event": events[0], "unit": times.get(time) or "DAYS|MONTHS|YEARS"}
    plain = len(deaths) == len(times) == 1 and times[time]
    if plain and _reads(table, {"survival": survival}):
        proposal.sure["survival"] = survival
    elif codes.is_yes_no(codes.read_codes(table, events[0]), codes.DEATH):
        proposal.doubtful["survival"] = survival
    else:
        proposal.doubtful["survival"] = survival | {"died": "CODE", "alive": "CODE"}
