"""Writes markers.md from the marker catalogue. Run it after editing catalogue.yml or names.yml."""

from collections.abc import Iterable
from itertools import groupby
from pathlib import Path

from bioage.reading.catalogue import KnownOutcome, Marker, Unit, catalogue

INTRODUCTION = """\
# Markers

<!-- Generated from bioage/reading/*.yml by `python docs/make_markers_page.py`. -->

bioage recognises {count} measurements. Use the **name** in a study file. A column is recognised by
a marker's name or by any of its headers, ignoring case, spaces and punctuation other than % and #.
`ukb 30750` stands for that UK Biobank field. A unit in brackets after a header is that header's
own, as its survey publishes it.
[Markers, units and codes](values.md) has the rules for reading them.

| Column | Meaning |
|---|---|
| Unit | Values are converted to this unit. All three ranges are in it. |
| Other units | What a value in that unit is multiplied by, and any amount then added. |
| Median | Where an adult cohort's median can lie. This is how a unit is inferred or checked. |
| Usual | Roughly where 95% of adults lie. Not a clinical reference interval. |
| Possible | What a living person can have. Values outside become missing, and are counted. |

A *rare* unit is inferred only if the median is usual in it, and a *stated* one is never inferred.

The ranges, names and translations are model-written.
Ranges for the common tests are checked against NHANES
2001-2016; the others are not checked against data. LOINC codes pass their check digits, but only
some were compared with published lists: confirm one against your laboratory's method before you
publish it. A header that is a LOINC code names the marker, not its unit.

## Easily confused

- **Urea.** Under a header that says BUN or nitrogen, `mg/dL` is urea nitrogen. Under any other it
  is the nitrogen or the whole molecule, which weighs 2.14 times as much, whichever alone fits the
  median. Where both fit, state `mg/dL nitrogen` or `mg/dL urea`.
- **CRP.** A median between about 0.3 and 1.2 fits both mg/L and mg/dL, so state the unit.
- **White cells.** `LYM%` is `lymphocyte_pct` and `LYM#` is `lymphocytes`; likewise the other types.
- **Creatinine.** A median of about 5 to 12 is usual in mg/L, and is a dialysis unit's in mg/dL.
- **PDW.** Analysers report it in % or in fL, by different definitions. Neither is converted.
- **Lipoprotein(a).** The factor from nmol/L is an average over its isoforms.
- **Insulin.** 1 µU/mL is taken as 6 pmol/L. Some laboratories use 6.945.
"""


def table(header: list[str], rows: Iterable[list[str]]) -> str:
    """Return a Markdown table."""
    lines = [header, ["---"] * len(header), *rows]
    return "".join(f"| {' | '.join(cells)} |\n" for cells in lines)


def names(markers: list[str]) -> str:
    """Return the markers' names as code."""
    return ", ".join(f"`{name}`" for name in markers)


def span(limits: tuple[float, float] | None) -> str:
    """Return a range in words."""
    return f"{limits[0]:,g} to {limits[1]:,g}" if limits else ""


def conversion(spelling: str, unit: Unit) -> str:
    """Return a unit with its factor and offset."""
    offset = f" {unit.offset:+g}" if unit.offset else ""
    use = "" if unit.use == "common" else f" ({unit.use})"
    return f"`{spelling}` × {unit.factor:g}{offset}{use}"


def measurement_row(name: str, marker: Marker) -> list[str]:
    """Return a marker's units and ranges."""
    return [
        f"`{name}`",
        marker.label,
        "positive or negative" if marker.kind == "dipstick" else f"`{marker.unit}`",
        ", ".join(conversion(*entry) for entry in marker.other_units.items()),
        span(marker.median),
        span(marker.usual),
        span(marker.possible),
    ]


def recognition_row(name: str, marker: Marker) -> list[str]:
    """Return a marker's headers and notes."""
    headers = [
        f"{header} [{marker.fixed_units[header]}]" if header in marker.fixed_units else header
        for header in marker.synonyms
    ]
    notes = []
    if marker.computed_from:
        notes.append(f"Computed from {names(marker.computed_from)}.")
    if marker.stated_median:
        notes.append(f"Under a stated unit, the median may be {span(marker.stated_median)}.")
    if marker.measures_exposure:
        notes.append(f"Measures {marker.measures_exposure}.")
    return [f"`{name}`", marker.loinc or "", "; ".join(headers), " ".join(notes)]


def panel_section(panel: str, markers: list[tuple[str, Marker]]) -> str:
    """Return both tables of one panel."""
    measurements = table(
        ["Name", "Measurement", "Unit", "Other units", "Median", "Usual", "Possible"],
        (measurement_row(*entry) for entry in markers),
    )
    recognition = table(
        ["Name", "LOINC", "Headers", "Notes"], (recognition_row(*entry) for entry in markers)
    )
    return f"## {panel}\n\n{measurements}\n{recognition}"


def outcomes_section(outcomes: dict[str, KnownOutcome]) -> str:
    """Return the table of known outcomes."""
    rows = (
        [f"`{name}`", "; ".join([outcome.label, *outcome.synonyms]), names(outcome.ingredients)]
        for name, outcome in outcomes.items()
    )
    return (
        "## Outcomes\n\n"
        "A clock's association with an outcome is partly circular when the clock is given the\n"
        "markers that compute or diagnose it.\n\n"
    ) + table(["Name", "Headers", "Computed or diagnosed from"], rows)


def page() -> str:
    """Return the whole page."""
    markers = catalogue().markers
    panels = groupby(markers.items(), key=lambda entry: entry[1].panel)
    return "\n".join(
        [
            INTRODUCTION.format(count=len(markers)),
            *(panel_section(panel, list(members)) for panel, members in panels),
            outcomes_section(catalogue().outcomes),
        ]
    )


if __name__ == "__main__":
    Path(__file__).with_name("markers.md").write_text(page(), encoding="utf-8")
