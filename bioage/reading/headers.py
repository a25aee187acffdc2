"""What a column's header says: which marker it holds, and in what unit."""

import re
import unicodedata
from collections import defaultdict
from functools import cache
from typing import NamedTuple

from bioage.reading.biobank import plain_name
from bioage.reading.catalogue import VOCABULARY, Marker, catalogue, parted

MOST_WORDS = 20
BRACKETED = re.compile(r"(.+?)\s*[(\[]([^()\[\]]+)[)\]]\s*")
ACCENTS = re.compile("[\u0300-\u036f\u3099\u309a\u00ad\u200b-\u200f\u2060\ufeff]")
# Signs that carry meaning, and would be lost with the punctuation.
SIGNS = {"%": " pct ", "#": " abs ", "++": " 2 plus ", "2+": " 2 plus ", "μ": "u"}
# Chinese, Japanese and Korean need no spaces, so a Latin abbreviation among them is set apart.
UNSPACED = re.compile("[\u1100-\u11ff\u3040-\u30ff\u4e00-\u9fff]+")


class Match(NamedTuple):
    """A marker that a header can mean."""

    marker: str
    unit: str | None  # As the header spells it, which the catalogue may not know.


def words(text: str) -> list[str]:
    """Return the words of a text in lower case, without accents or punctuation."""
    plain = ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold())
    for sign, word in SIGNS.items():
        plain = plain.replace(sign, word)
    return re.findall(r"[^\W_]+", UNSPACED.sub(r" \g<0> ", plain))


@cache
def key(text: str) -> str:
    """Return one spelling for texts that differ only in case, accents, spaces or punctuation."""
    return "".join(words(text))


def keys(listing: str) -> frozenset[str]:
    """Return the key of each text in a list that is parted by commas."""
    return frozenset(key(item) for item in listing.split(","))


TERMS = {name: keys(listing) for name, listing in VOCABULARY["terms"].items()}


@cache
def unit_key(text: str) -> str:
    """Return one spelling for all the ways to write a unit."""
    return _respelt(key(text), "unit_spellings")


def unit_named(marker: Marker, text: str) -> str | None:
    """Return the catalogue's spelling of one of this marker's units, if the text is one."""
    known = [marker.unit, *marker.other_units]
    return next((unit for unit in known if unit_key(unit) == unit_key(text)), None)


@cache
def is_unit(text: str) -> bool:
    """Return whether the text is the unit of any marker, or of age."""
    markers = catalogue().markers.values()
    return bool(key(text)) and (
        key(text) in TERMS["age_unit"] or any(unit_named(m, text) for m in markers)
    )


@cache
def recognise(header: str) -> tuple[Match, ...]:
    """Return the markers that this header can mean. More than one leaves it to the values."""
    header = plain_name(header)
    markers, parts = catalogue().markers, name_words(header)
    if len(parts) > MOST_WORDS:
        return ()
    if _is_quotient(header):
        parts = [*(word for word in parts if word != "ratio"), "ratio"]
    for cut in range(len(parts) - 1, 0, -1):
        if is_unit(unit := " ".join(parts[cut:])):
            known = [(name, unit_named(markers[name], unit)) for name in _named(parts[:cut])]
            if found := tuple(Match(name, unit) for name, unit in known if unit):
                return found
    if names := _named(parts):
        return tuple(Match(name, unit_in_header(markers[name], header)) for name in names)
    if bracketed := BRACKETED.fullmatch(unicodedata.normalize("NFKC", header)):
        outer, inner = recognise(bracketed[1]), bracketed[2]
        if is_unit(inner) or ("/" in inner and TERMS["not_of_blood"].isdisjoint(words(inner))):
            return tuple(Match(match.marker, inner) for match in outer)
        return tuple(match for match in outer if match.marker in _named(words(inner)))
    return ()


def _is_quotient(header: str) -> bool:
    """Return whether one lipid is divided by another, whose words alone would name the second."""
    above, _, below = (set(markers_called(words(side))) for side in header.partition("/"))
    panels = {catalogue().markers[name].panel for name in above | below}
    return bool(above and below) and above.isdisjoint(below) and panels == {"Lipids"}


def unit_in_header(marker: Marker, header: str) -> str | None:
    """Return the unit that a header fixes or ends in, whatever it calls the marker."""
    for name, unit in marker.fixed_units.items():
        if key(name) == key(header):
            return unit
    parts = words(header)
    endings = (unit_named(marker, " ".join(parts[cut:])) for cut in range(1, len(parts)))
    return next(filter(None, endings), None)


def name_words(header: str) -> list[str]:
    """Return a header's words, keeping apolipoprotein(a) apart from apolipoprotein A."""
    return words(header.replace("(a)", " little a "))


def markers_called(parts: list[str]) -> list[str]:
    """Return the markers that have these words as a name, in any order unless it is a ratio."""
    respelt = _respelt(" ".join(parts), "name_spellings")
    bare = _fillers().sub(" ", respelt).split()
    index = name_index()
    for spelling in ("".join(parts), *_spellings(respelt.split()), *_spellings(bare)):
        if spelling in index:
            return index[spelling]
    # A type of cell is a count or a share, and "#" or "%" says which.
    for sign, unit in (("abs", "10^"), ("pct", "%")):
        if sign in bare:
            names = index.get("".join(word for word in bare if word != sign), [])
            return [name for name in names if catalogue().markers[name].unit.startswith(unit)]
    return []


@cache
def name_index() -> dict[str, list[str]]:
    """Return the markers that go by each name, under the name's words both joined and sorted."""
    index: dict[str, list[str]] = defaultdict(list)
    for name, marker in catalogue().markers.items():
        texts = (name, marker.loinc or name, *marker.synonyms)
        lines = "\n".join(" ".join(name_words(text)) for text in texts)
        for line in f"{lines}\n{_respelt(lines, 'name_spellings')}".splitlines():
            # Albumin to globulin is not globulin to albumin.
            for spelling in _spellings(line.split())[: 1 if marker.is_ratio else 2]:
                if name not in index[spelling]:
                    index[spelling].append(name)
    return dict(index)


def _spellings(parts: list[str]) -> tuple[str, str]:
    return "".join(parts), " ".join(sorted(parts))


def _named(parts: list[str]) -> list[str]:
    """Return the markers with this name, or with both of two names, as in "谷丙转氨酶ALT"."""
    twice = (
        [name for name in markers_called(parts[:cut]) if name in markers_called(parts[cut:])]
        for cut in range(1, len(parts))
    )
    return markers_called(parts) or next(filter(None, twice), [])


@cache
def _respelt(text: str, rules: str) -> str:
    for pattern, replacement in VOCABULARY[rules].items():
        text = re.sub(pattern, replacement, text)
    return text


@cache
def _fillers() -> re.Pattern[str]:
    fillers = map(key, parted(VOCABULARY["fillers"]))
    return re.compile("|".join(w if UNSPACED.match(w) else rf"\b{w}\b" for w in fillers))
