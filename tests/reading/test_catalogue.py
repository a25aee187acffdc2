import json
import re
import runpy
from collections import defaultdict
from pathlib import Path

import pandas as pd
import pytest

from bioage.reading.catalogue import Unit, catalogue
from bioage.reading.dipsticks import CODING
from bioage.reading.headers import name_index
from bioage.reading.units import Units

MARKERS = catalogue().markers
OUTCOMES = catalogue().outcomes
CONTINUOUS = {name: marker for name, marker in MARKERS.items() if marker.kind == "continuous"}
DOCS = Path(__file__).parents[2] / "docs"

# Grams in a mole. Triglycerides count as triolein, haemoglobin as one of its four chains.
MOLAR_MASSES = {
    180.156: "glucose fasting_glucose glucose_2h",
    386.65: "total_cholesterol hdl ldl non_hdl",
    885.4: "triglycerides",
    113.12: "creatinine urine_creatinine",
    168.11: "uric_acid",
    584.66: "bilirubin direct_bilirubin indirect_bilirubin",
    40.078: "calcium ionised_calcium",
    105000: "crp",  # As laboratories convert it.
    4.167e6: "lipoprotein_a",
    30.974: "phosphorus",
    24.305: "magnesium",
    55.845: "iron tibc",
    16114.5: "hemoglobin mchc",
    400.64: "vitamin_d",
    1355.4: "vitamin_b12",
    441.4: "folate",
    776.87: "free_t4",
    650.97: "free_t3",
    288.42: "testosterone",
    176.22: "cotinine",
    3020.3: "c_peptide",
    7649: "igf1",
    8457: "nt_probnp",
    703.0: "peth",
}
MOLAR_MASS = {name: mass for mass, names in MOLAR_MASSES.items() for name in names.split()}
PREFIXES = {"": 1, "d": 1e-1, "m": 1e-3, "µ": 1e-6, "mc": 1e-6, "n": 1e-9, "p": 1e-12}
CONCENTRATION = re.compile(r"(|m|µ|mc|n|p)(g|mol)/(|d|m)L")

US_UNITS = {
    "mg/dL": "bun glucose fasting_glucose total_cholesterol hdl ldl triglycerides creatinine "
    "bilirubin calcium phosphorus uric_acid crp urine_creatinine",
    "g/dL": "albumin total_protein globulin hemoglobin mchc",
    "µg/dL": "iron",
    "%": "hba1c",
}
US_UNIT = {name: unit for unit, names in US_UNITS.items() for name in names.split()}


def units_of(name):
    return {MARKERS[name].unit: Unit()} | MARKERS[name].other_units


def convert(name, value, spelling):
    unit = units_of(name)[spelling]
    return value * unit.factor + unit.offset


def factors_that_fit(name, median):
    units = Units(name, "Urea")
    return {units.known[unit].factor for unit in units.fitting(median)}


def grams_per_litre(name, spelling):
    prefix, amount, volume = CONCENTRATION.fullmatch(spelling).groups()
    return PREFIXES[prefix] / PREFIXES[volume] * (MOLAR_MASS[name] if amount == "mol" else 1)


def shared_names(entries):
    owners = defaultdict(set)
    for name, entry in entries.items():
        for synonym in [name, entry.label, *entry.synonyms]:
            owners[re.sub(r"[^\w%#]|_", "", synonym.casefold())].add(name)
    return {synonym: names for synonym, names in owners.items() if len(names) > 1}


@pytest.mark.parametrize(
    ("name", "spelling"),
    [
        (name, spelling)
        for name, marker in CONTINUOUS.items()
        for spelling in marker.other_units
        if name != "bun" and all(map(CONCENTRATION.fullmatch, [marker.unit, spelling]))
    ],
)
def test_concentrations_follow_from_prefixes_and_molar_masses(name, spelling):
    expected = grams_per_litre(name, spelling) / grams_per_litre(name, MARKERS[name].unit)
    assert convert(name, 1, spelling) == pytest.approx(expected, rel=5e-4)


@pytest.mark.parametrize(
    ("name", "value", "spelling", "expected"),
    [
        ("bun", 14, "mg/dL", 140 / (2 * 14.007)),
        ("bun", 30, "mg/dL urea", 300 / 60.06),
        ("bun", 0.3, "g/L", 300 / 60.06),
        ("hba1c", 6.5, "%", (6.5 - 2.152) / 0.09148),  # The NGSP's master equation.
        ("hba1c", 12, "%", (12 - 2.152) / 0.09148),
        ("hematocrit", 0.42, "L/L", 42),
        ("calcium", 4.8, "mEq/L", 2.4),
        ("alt", 0.5, "µkat/L", 30),
        ("wbc", 6700, "/µL", 6.7),
        ("platelets", 25, "10^4/µL", 250),
        ("rbc", 470, "10^4/µL", 4.7),
        ("mch", 1.9, "fmol", 1.9 * 16.1145),
        ("urine_acr", 30, "mg/g", 30 * 0.11312),
        ("height", 72, "in", 182.88),
        ("weight", 220.46, "lb", 100),
        ("sbp", 101.325, "kPa", 760),
    ],
)
def test_other_conversions(name, value, spelling, expected):
    assert convert(name, value, spelling) == pytest.approx(expected, rel=5e-4)


@pytest.mark.parametrize("name", CONTINUOUS)
def test_ranges_lie_inside_what_is_possible(name):
    marker = MARKERS[name]
    lowest, highest = marker.possible
    for low, high in [marker.median, marker.usual]:
        assert lowest <= low < high <= highest
    assert marker.usual[0] < marker.median[1] and marker.median[0] < marker.usual[1]


def test_a_header_has_two_meanings_only_where_its_values_can_decide():
    cells = ["neutrophil", "lymphocyte", "monocyte", "eosinophil", "basophil"]
    allowed = [{f"{cell}s", f"{cell}_pct"} for cell in cells]
    allowed += [{"wbc", "lymphocytes"}, {"calcium", "ionised_calcium"}]
    shared = {text: names for text, names in name_index().items() if len(names) > 1}
    assert {text: names for text, names in shared.items() if set(names) not in allowed} == {}
    assert shared_names(OUTCOMES) == {}
    outcomes = {f"outcome {name}": o for name, o in OUTCOMES.items() if name not in MARKERS}
    assert all(names <= MARKERS.keys() for names in shared_names(outcomes | MARKERS).values())


def test_headers_that_usually_mean_something_else_are_left_alone():
    headers = {synonym.casefold() for marker in MARKERS.values() for synonym in marker.synonyms}
    assert not headers & {"id", "p", "t", "t3", "time", "pt", "pct", "ht", "bp", "age", "sex"}


def test_fixed_units_are_known_and_their_headers_are_synonyms():
    for name, marker in MARKERS.items():
        for unit in marker.fixed_units.values():
            assert unit in units_of(name) or (marker.kind == "dipstick" and CODING.fullmatch(unit))
        assert {marker.label, *marker.fixed_units} <= set(marker.synonyms), name


def test_ingredients_are_markers():
    for name, marker in MARKERS.items():
        assert set(marker.computed_from) <= {*MARKERS, "age", "sex"} - {name}, name
    for name, outcome in OUTCOMES.items():
        assert set(outcome.ingredients) <= set(MARKERS), name


def test_markers_that_would_leak_age_or_exposure_say_so():
    from_age = {name for name, marker in MARKERS.items() if "age" in marker.computed_from}
    assert from_age == {"egfr", "creatinine_clearance", "fib4"}
    assert MARKERS["cotinine"].measures_exposure == "smoking"


def test_loinc_codes_are_distinct_and_pass_their_check_digit():
    codes = [marker.loinc for marker in MARKERS.values() if marker.loinc]
    codes += [s for m in MARKERS.values() for s in m.synonyms if s.replace("-", "").isdigit()]
    assert len(codes) == len(set(codes))
    for code in codes:
        digits = [int(digit) for digit in reversed(code.replace("-", ""))]
        luhn = sum(digits[::2]) + sum(sum(divmod(2 * digit, 10)) for digit in digits[1::2])
        assert luhn % 10 == 0, code


@pytest.mark.parametrize(
    ("name", "median", "factors"),
    [
        ("crp", 0.8, {1, 10}),
        ("crp", 0.23, {10}),
        ("crp", 2.3, {1}),
        ("bun", 13.6, {0.357}),
        ("bun", 5, {1}),
        ("bun", 22, {0.357, 0.1665}),
        ("bun", 32, {0.1665}),
        ("creatinine", 9, {88.4, 8.84}),  # A dialysis unit, or mg/L.
        ("creatinine", 80, {1}),
        ("hba1c", 9, {10.929}),  # A diabetes clinic.
        ("hemoglobin", 9.2, {10, 16.11}),
        ("weight", 130, {1, 0.45359237}),
        ("wbc", 6550, {0.001}),
    ],
)
def test_a_median_settles_the_unit_only_when_it_should(name, median, factors):
    assert factors_that_fit(name, median) == factors


@pytest.mark.parametrize(
    ("name", "value", "spelling", "possible"),
    [
        ("glucose", 38, "mmol/L", True),
        ("rdw", 29, "%", True),
        ("total_cholesterol", 999, "mmol/L", False),
        ("total_cholesterol", 999, "mg/dL", False),
        ("creatinine", 0, "µmol/L", False),
        ("dbp", 0, "mmHg", False),
    ],
)
def test_illness_is_possible_and_placeholders_are_not(name, value, spelling, possible):
    low, high = MARKERS[name].possible
    assert (low <= convert(name, value, spelling) <= high) == possible


def test_nhanes_has_one_plausible_unit_and_possible_values(shared):
    people = pd.read_parquet(shared / "data/benchmark.parquet")
    panels = json.loads((shared / "data/panels.json").read_text())
    assert {name for panel in panels.values() for name in panel} <= set(MARKERS)
    for name in people.columns.intersection(list(CONTINUOUS)):
        marker, released = MARKERS[name], people[name].dropna()
        spelling = US_UNIT.get(name, marker.unit)
        values = convert(name, released, spelling)
        assert factors_that_fit(name, released.median()) == {units_of(name)[spelling].factor}, name
        assert (~values.between(*marker.possible)).sum() <= 3, name
        assert values.between(*marker.usual).mean() > 0.92, name


def test_the_markers_page_is_current():
    page = runpy.run_path(str(DOCS / "make_markers_page.py"))["page"]()
    assert (DOCS / "markers.md").read_text(encoding="utf-8") == page, "Run make_markers_page.py."
