"""What a column's header says: which marker or role it holds, and in what unit."""

import re
import unicodedata
from collections import defaultdict
from functools import cache
from typing import NamedTuple

from bioage.reading.biobank import plain_name
from bioage.reading.catalogue import Marker, catalogue

ROLES = {
    "id": "id, subject id, subject, participant id, participant, patient id, patient, person id, "
    "person, pid, patid, subjid, usubjid, study id, record id, patient no, patient number, "
    "subject no, subject number, participant number, patient #, subject #, id no, id number, mrn, "
    "seqn, eid, patienten id, 编号, 体检号, 体检编号, 患者编号, 病历号, 档案号",
    "age": "age, age years, age in years, age yrs, age yr, age y, age at visit, age at exam, "
    "age at assessment, age when attended assessment centre, chronological age, ridageyr, "
    "ukb 21003, alter, alter jahre, edad, 年龄, 年龄 岁, 年龄 周岁",
    "first_age": "age at baseline, baseline age, age at recruitment, ukb 21022",
    "sex": "sex, gender, sex at birth, biological sex, sex m f, gender m f, male, female, is male, "
    "is female, riagendr, ukb 31, geschlecht, sexe, sexo, 性别",
    "birth_date": "birth date, date of birth, dob, birthday, born, geburtsdatum, 出生日期",
    "date": "date, visit date, date of visit, exam date, examination date, sample date, test date, "
    "collection date, collected, date collected, specimen date, draw date, assessment date, "
    "datum, untersuchungsdatum, 日期, 体检日期, 检查日期, 检验日期, 采样日期",
    "visit": "visit, visit number, visit no, wave",
    "test": "test, test name, analyte, marker, biomarker, parameter, component, component name, "
    "item, lab test, lab name, lbtest, test code, loinc, loinc code, "
    "项目, 项目名称, 检验项目, 检查项目",
    "result": "result, value, result value, test result, result num, numeric result, lborres, "
    "结果, 检验结果, 检查结果",
    "unit": "unit, units, result unit, result units, uom, lborresu, 单位",
    "specimen": "specimen, specimen type, sample type, fluid, lbspec, 标本, 标本类型, 样本类型",
}
FILLER = {"serum", "plasma", "level", "value", "result", "血清", "测定"}
BRACKETED = re.compile(r"(.+?)\s*[(\[]([^()\[\]]+)[)\]]\s*")
# Chinese has no spaces, so set its fillers and any Latin abbreviation apart.
UNSPACED = re.compile(r"血清|测定|[a-z\d]+")
# Applied in order, to a unit without its punctuation.
UNIT_SPELLINGS = [
    (r"^(in|x)(?=.)(?!ch)", ""),
    (r"cells|per(?!cent)", ""),
    (r"^10e(?=\d)", "10"),
    (r"^(thousand|thous?|tsd)", "103"),
    (r"^(million|mio|mill?)(?=ul|mm3|cumm)", "106"),
    (r"^mc(?=g|mol)|micro", "u"),
    (r"milli", "m"),
    (r"deci", "d"),
    (r"lit(re|er)$|l1$", "l"),
    (r"moles?", "mol"),
    (r"grams?|^gm(?=dl|l$|pct)", "g"),
    (r"(?<=g)(pct|100ml)$", "dl"),
    (r"(?<=^[gt])pt", ""),
    (r"cumm$", "mm3"),
    (r"iu|^(ui|ie|units?)(?=l$)", "u"),
    (r"^percent$", "pct"),
]


class Match(NamedTuple):
    marker: str
    unit: str | None  # As the header spells it, which the catalogue may not know.


def words(text: str) -> list[str]:
    plain = unicodedata.normalize("NFKD", text).casefold().replace("μ", "u")
    plain = "".join(c for c in plain if unicodedata.category(c) not in {"Mn", "Cf"})
    if re.search(r"[\u4e00-\u9fff]", plain):
        plain = UNSPACED.sub(r" \g<0> ", plain)
    return re.findall(r"[^\W_]+", plain.replace("%", " pct ").replace("#", " abs "))


@cache
def key(text: str) -> str:
    """The same for spellings that differ only in case, accents, spaces or punctuation."""
    return "".join(words(text))


def keys(listing: str) -> frozenset[str]:
    return frozenset(key(item) for item in listing.split(","))


@cache
def unit_key(text: str) -> str:
    spelling = key(text)
    for pattern, replacement in UNIT_SPELLINGS:
        spelling = re.sub(pattern, replacement, spelling)
    return spelling


def unit_named(marker: Marker, text: str) -> str | None:
    """The catalogue's spelling of one of this marker's units."""
    known = [marker.unit, *marker.other_units]
    return next((unit for unit in known if unit_key(unit) == unit_key(text)), None)


@cache
def is_unit(text: str) -> bool:
    markers = catalogue().markers.values()
    return bool(key(text)) and (
        key(text) in keys("years, year, yrs, y, 岁") or any(unit_named(m, text) for m in markers)
    )


@cache
def role(header: str) -> str | None:
    # A legend, as in "sex (1 = male, 2 = female)", is no part of the name.
    name = re.split(r"[(\[（:]\W*\w+\s*=", plain_name(header))[0]
    return next((role for role, names in _role_keys().items() if key(name) in names), None)


@cache
def recognise(header: str) -> tuple[Match, ...]:
    """The markers that this header can mean. More than one leaves it to the values."""
    header = plain_name(header)
    markers, parts = catalogue().markers, words(header)
    if len(parts) > 20:
        return ()
    for cut in range(len(parts) - 1, 0, -1):
        unit = " ".join(parts[cut:])
        known = [(name, unit_named(markers[name], unit)) for name in _named(parts[:cut])]
        if found := tuple(Match(name, unit) for name, unit in known if unit):
            return found
    if names := _named(parts):
        return tuple(Match(name, unit_in_header(markers[name], header)) for name in names)
    if bracketed := BRACKETED.fullmatch(unicodedata.normalize("NFKC", header)):
        outer, inner = recognise(bracketed[1]), bracketed[2]
        if "/" in inner or is_unit(inner):
            return tuple(Match(match.marker, inner) for match in outer)
        return tuple(match for match in outer if match.marker in _named(words(inner)))
    return ()


def unit_in_header(marker: Marker, header: str) -> str | None:
    """The unit that a header fixes or ends in, whatever it calls the marker."""
    for name, unit in marker.fixed_units.items():
        if key(name) == key(header):
            return unit
    parts = words(header)
    endings = (unit_named(marker, " ".join(parts[cut:])) for cut in range(1, len(parts)))
    return next(filter(None, endings), None)


def _named(parts: list[str]) -> list[str]:
    """The markers with this name, or with both of two names, as in "谷丙转氨酶ALT"."""
    twice = (
        [name for name in _called(parts[:cut]) if name in _called(parts[cut:])]
        for cut in range(1, len(parts))
    )
    return _called(parts) or next(filter(None, twice), [])


def _called(parts: list[str]) -> list[str]:
    index, bare = _marker_index(), [word for word in parts if word not in FILLER]
    spellings = ("".join(parts), " ".join(sorted(parts)), "".join(bare), " ".join(sorted(bare)))
    return next((index[spelling] for spelling in spellings if spelling in index), [])


@cache
def _role_keys() -> dict[str, frozenset[str]]:
    return {role: keys(names) for role, names in ROLES.items()}


@cache
def _marker_index() -> dict[str, list[str]]:
    index: dict[str, list[str]] = defaultdict(list)
    for name, marker in catalogue().markers.items():
        names = [words(text) for text in (name, marker.loinc or name, *marker.synonyms)]
        # Without its % or #, "LYM" is a share or a count, as the unit or the values decide.
        stems = [parts[:1] for parts in names if parts[1:] in (["pct"], ["abs"]) and parts[0][2:]]
        for parts in names + stems:
            for spelling in ("".join(parts), " ".join(sorted(parts))):
                if name not in index[spelling]:
                    index[spelling].append(name)
    return dict(index)
