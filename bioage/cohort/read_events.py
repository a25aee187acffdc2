"""What ended each row's follow-up, and what the endpoint is called."""

import re

import pandas as pd

from bioage.reading import codes
from bioage.reading.catalogue import catalogue
from bioage.reading.headers import words
from bioage.reading.table import Table, quoted
from bioage.study.questions import EndpointSettings

DEATH = "death"
DEATH_WORDS = r"deaths?|died|dead|deceased|mortality|mort|mortstat|survival|死亡"
ALL_CAUSE_DEATH = re.compile(
    rf"((all ?causes?|any cause|total|overall|any|全因) ?)?({DEATH_WORDS})"
    r"( (from |of |due to )?(any|all) causes?)?"
)
ABOUT_DEATH = re.compile(rf"\b({DEATH_WORDS}|fatal)\b")
ABOUT_ILLNESS = re.compile(r"\b(incident|diagnos\w+|onset|mace|mi|cv|dementia|hospitali\w+)\b")
# A register that names only some causes, as NHANES's does from 2015, calls the rest this.
UNNAMED_CAUSE = re.compile(r"neither (.+) nor (.+)")
# Headers such as "status" and "event_10y", which don't say what the event is.
NAMES_NO_EVENT = re.compile(
    r"(\b(events?|outcome|status|stat|fustat|vital|alive|censor\w*|cens|cnsr|delta|failure?|flag|"
    r"ind|indicator|final|end|last|at|follow|up|followup|fu|surv|os|\w|\d\w*)\b|\s)*"
    r"|.*(死|生存|状态|结局|사망).*"
)
NO_EVENT = {word for word, meaning in codes.DEATH.items() if meaning == 0} | {"none"}


def label_of(settings: EndpointSettings, is_alone: bool) -> str:
    """Return the endpoint's label. Without one it is death, unless its column says otherwise."""
    if settings.label:
        return settings.label
    column = settings.event or settings.time
    header = " ".join(words(column))
    outcomes = catalogue().outcomes
    illnesses = [
        " ".join(words(synonym))
        for name, outcome in outcomes.items()
        for synonym in [name, outcome.label, *outcome.synonyms]
    ]
    names_an_illness = ABOUT_ILLNESS.search(header) or any(
        f" {illness} " in f" {header} " for illness in illnesses
    )
    # No list has every illness, so a header that says anything else is not taken for death.
    could_be_death = NAMES_NO_EVENT.fullmatch(header) or any(
        map(is_fatal, [settings.time, *settings.died])
    )
    is_death = is_fatal(column) or (is_alone and could_be_death)
    return DEATH if is_death and not names_an_illness else column


def is_fatal(label: str) -> bool:
    """Return whether the label speaks of death, from any cause or from one."""
    return bool(ABOUT_DEATH.search(" ".join(words(label))))


def is_all_cause_death(settings: EndpointSettings, label: str, competes: bool) -> bool:
    """Return whether the study says so, or else whether the label and the codes both do."""
    if settings.all_cause_death is not None:
        return settings.all_cause_death
    if settings.prevalent or not ALL_CAUSE_DEATH.fullmatch(" ".join(words(label))):
        return False
    # A status can have one code for death and one for transplant. Named causes are some deaths.
    named = [c for c in settings.causes if not c.isdecimal() and codes.code(c) not in codes.DEATH]
    return not (competes and (named or len(settings.causes) > 1))


def read_events(table: Table, settings: EndpointSettings, name: str) -> pd.DataFrame:
    """Return `event`, which is 1, 0 or missing, and `competing`, which is 1 or 0."""
    column = table.find(name, "survival.event")
    if not settings.causes:
        stated = {"died": settings.died, "alive": settings.alive}
        event = codes.read_yes_no(table, column, stated, codes.DEATH)
        return pd.DataFrame({"event": event, "competing": 0.0})
    causes = codes.read_codes(table, column)
    wanted = {codes.stated_code(table, column, cause): cause for cause in settings.causes}
    held = set(causes.dropna().unique())
    _require_causes_named(table, column, held, wanted)
    if absent := [cause for code, cause in wanted.items() if code not in held]:
        raise table.fault(
            column,
            f"no row is {' or '.join(map(quoted, absent))}; it holds {codes.listed(causes)}. "
            "Correct `causes` in the study file.",
        )
    no_event = {codes.stated_code(table, column, code) for code in settings.alive} or NO_EVENT
    counted = causes.isin(wanted)
    competing = causes.notna() & ~counted & ~causes.isin(no_event)
    if (counted | competing).all() and competing.any() and not settings.alive:
        raise table.fault(
            column,
            f"which of {codes.listed(causes)} means that nothing happened? Give it as `alive` "
            "beside `causes` in the study file.",
        )
    return pd.DataFrame({"event": counted, "competing": competing}).astype(float)


def _require_causes_named(
    table: Table, column: str, held: set[str], wanted: dict[str, str]
) -> None:
    """Refuse a cause that some rows don't tell from others, since it would be undercounted."""
    for rest in filter(None, map(UNNAMED_CAUSE.fullmatch, sorted(held - wanted.keys()))):
        if hidden := [cause for code, cause in wanted.items() if code not in rest.groups()]:
            raise table.fault(
                column,
                f"some rows say only {quoted(rest[0])}, so {' and '.join(map(quoted, hidden))} "
                f"would be undercounted. Keep `causes` to {' or '.join(map(quoted, rest.groups()))}"
                ", or use a table without the years that name no other cause. For NHANES, end "
                "`--cycles` at 2014.",
            )


def read_flag(table: Table, name: str | None, setting: str) -> pd.Series:
    """Return where an optional yes/no column says yes."""
    if name is None:
        return pd.Series(False, table.cells.index)
    column = table.find(name, setting)
    if not codes.is_yes_no(held := codes.read_codes(table, column), codes.DEATH):
        raise table.fault(
            column, f"`{setting}` needs yes and no, and it holds {codes.listed(held)}. Recode it."
        )
    return held.map(codes.DEATH).eq(1)
