import numpy as np
import pandas as pd
import pytest

from bioage.errors import BioageError
from bioage.reading.catalogue import catalogue
from bioage.reading.headers import recognise
from bioage.reading.numbers import parse_numbers

CONTINUOUS = {n: m for n, m in catalogue().markers.items() if m.kind == "continuous"}


def people(rows=80, **columns):
    return pd.DataFrame({"age": 50, "sex": "f"} | columns, index=range(rows))


def around(median, rows=80, spread=0.1):
    return median * np.exp(np.random.default_rng(1).normal(0, spread, rows))


def test_every_name_in_the_catalogue_is_recognised():
    for name, marker in catalogue().markers.items():
        for header in [name, *marker.synonyms]:
            assert name in [match.marker for match in recognise(header)], header


@pytest.mark.parametrize("seed", range(6))
def test_a_change_of_unit_gives_the_same_values_or_a_question(read, seed):
    rng = np.random.default_rng(seed)
    stated, bare, truth = {}, {}, {}
    for name, marker in CONTINUOUS.items():
        low, high = marker.median
        high = min(high, (marker.stated_median or marker.median)[1])
        truth[name] = bare[name] = rng.uniform(low + 0.2 * (high - low), (low + high) / 2, 30)
        common = [unit for unit, scale in marker.other_units.items() if scale.use == "common"]
        unit = rng.choice([marker.unit, *common])
        if scale := marker.other_units.get(unit):
            bare[name] = (truth[name] - scale.offset) / scale.factor
        stated[f"{name} ({unit})" if unit else name] = bare[name]
    truth = pd.DataFrame(truth)
    pd.testing.assert_frame_equal(read(people(30, **stated)).measured, truth)
    bare = {name: values for name, values in bare.items() if not name.endswith("_pct")}
    inferred = read(people(30, **bare), markers=[]).measured  # Leaves out what is in doubt.
    assert inferred.shape[1] > 0.8 * len(bare)
    pd.testing.assert_frame_equal(inferred, truth[inferred.columns])


@pytest.mark.parametrize(
    ("header", "median", "marker", "si"),
    [
        ("BUN (mg/dL)", 14, "bun", 5.0),
        ("Urea (mg/dL)", 30, "bun", 5.0),
        ("HbA1c", 5.5, "hba1c", 36.6),
        ("HbA1c", 37, "hba1c", 37),
        ("HCT", 0.42, "hematocrit", 42),
        ("Height", 66, "height", 167.6),
        ("weight_lbs", 170, "weight", 77.1),
        ("Lymphocytes", 30, "lymphocyte_pct", 30),
        ("Lymphocytes", 1.9, "lymphocytes", 1.9),
        ("WBC (×10⁹/L)", 6, "wbc", 6),
        ("LBXCRP", 0.5, "crp", 5),
        ("30710-0.0", 1.4, "crp", 1.4),
    ],
)
def test_known_traps(read, header, median, marker, si):
    values = read(people(**{header: median})).measured[marker]
    assert values[0] == pytest.approx(si, rel=0.005)


@pytest.mark.parametrize(
    ("header", "median", "message"),
    [
        ("Glucose (mmol/L)", 96, "usual in mg/dL"),
        ("CRP (mg/L)", 0.15, "usual in mg/dL"),
        ("Glucose (mmol/kg)", 5, "not a unit"),
        ("Urea (mg/dL)", 23, "mg/dL urea and in mg/dL nitrogen"),
        ("RDW", 43, "unusual"),
    ],
)
def test_doubts_are_questions(refusal, header, median, message):
    assert message in refusal(people(**{header: around(median)}))


def test_a_step_between_overlapping_units(read, refusal):
    frame = people(400, **{"CRP (mg/L)": around(2, 400, 1.1) / np.repeat([1, 10], [300, 100])})
    assert "between mg/dL and mg/L" in refusal(frame)
    assert len(read(frame, units={"CRP (mg/L)": "mg/L"})) == 400
    assert len(read(people(400, **{"CRP (mg/L)": np.sort(around(2, 400, 1.4))}))) == 400


def test_a_column_of_units(read):
    frame = people(Glucose=[5.0, 90.0] * 40, **{"Glucose unit": ["mmol/L", "mg/dl"] * 40})
    np.testing.assert_allclose(read(frame).measured["glucose"], 5, rtol=0.005)


def test_a_doubt_about_an_unnamed_marker_only_leaves_it_out(inputs, read, refusal, counted):
    path = inputs / "ambiguous-crp.csv"
    cohort = read(path, markers=["albumin", "GLU"])
    assert cohort.inputs == ["glucose", "albumin"]
    assert "mcv" in cohort.measured and "crp" not in cohort.measured
    assert counted(cohort, "left out", "CRP") == 80
    assert '"CRP"' in refusal(path, markers=["albumin"], outcomes=["CRP"])


def test_one_marker_in_two_units_is_read_once(clean, read, is_expected):
    assert is_expected(read(clean.assign(GLU=(clean["Glucose (mmol/L)"] * 18.016).round())))


def test_scoring_does_not_depend_on_who_else_is_there(inputs, read):
    frame = pd.read_csv(inputs / "lab-text.csv", dtype=str)
    together = read(frame, scoring=True).measured
    for row in range(6):
        alone = read(frame[row : row + 1], scoring=True).measured
        np.testing.assert_equal(alone.to_numpy()[0], together.to_numpy()[row])
    assert len(read(pd.concat([frame, frame]), scoring=True)) == 160


def test_scoring_takes_a_stated_unit_unless_it_is_impossible(read):
    low = people(5, **{"CRP (mg/L)": 0.15})
    assert read(low, scoring=True).measured["crp"][0] == 0.15
    assert read(people(1, MCV=90), scoring=True).measured["mcv"][0] == 90
    for column in ({"CRP": 2.0}, {"Albumin (g/dL)": 42}):
        with pytest.raises(BioageError, match="unit"):
            read(people(1, **column), scoring=True)


@pytest.mark.parametrize(
    ("cells", "decimal", "values"),
    [
        (["1,234", "5.5"], None, [1234, 5.5]),
        (["1,234", "5,5"], None, [1.234, 5.5]),
        (["1.234", "250"], ",", [1234, 250]),
        (["1 234,5", "1.234,5", "1,234.5", "１２", "−3"], None, [1234.5, 1234.5, 1234.5, 12, -3]),
        (["5.8 H", "↑6", "7(L)", "1.2.3", "n/a"], None, [5.8, 6, 7, np.nan, np.nan]),
    ],
)
def test_numbers(cells, decimal, values):
    np.testing.assert_equal(parse_numbers(pd.Series(cells), decimal)["value"].to_numpy(), values)


def test_a_comma_that_nothing_settles_is_a_question(refusal):
    assert "decimals or thousands" in refusal(people(WBC="6,700"))


def test_dipsticks(read):
    results = ["-", "Trace", "±", "NEG", "+", "2+", "+++", "阳性", "", "?"]
    values = read(people(10, **{"Urine protein": results})).measured["urine_protein"]
    np.testing.assert_equal(values.to_numpy(), [0, 0, 0, 0, 1, 1, 1, 1, np.nan, np.nan])


def test_a_small_cluster_is_real_if_the_study_gives_the_unit(read, refusal):
    frame = people(1000, Platelets=[*around(250, 996), 20, 22, 25, 21])
    assert "4 values" in refusal(frame)
    assert read(frame, units={"Platelets": "10^9/L"}).measured["platelets"].min() == 20


def test_a_rare_test_in_doubt_does_not_block_the_run(clean, read, counted):
    cohort = read(clean.assign(FPG=[95.0] * 3 + [np.nan] * 77))
    assert counted(cohort, "left out", "FPG") == 3 and "fasting_glucose" not in cohort.measured
