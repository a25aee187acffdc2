import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest

from bioage.reading.formats import load_table
from bioage.study.settings import Study

SAME = ["clean.csv", "us-units.csv", "european-excel.csv", "workbook.xlsx"]
SHORT_NAMES = "id age sex alb creat glu crp_mg_l lym_pct mcv rdw alp wbc hgb tc hdl bun"


@pytest.mark.parametrize("name", [*SAME, "one-row-per-result.csv"])
def test_each_saved_form_gives_the_same_cohort(inputs, read, is_expected, name):
    assert is_expected(read(inputs / name))


def test_laboratory_text(inputs, read, counted):
    cohort = read(inputs / "lab-text.csv")
    values = cohort.measured
    assert values.loc[0, "crp"] == pytest.approx(0.2 / 2**0.5)
    assert values.isna().sum()[lambda n: n > 0].to_dict() == dict.fromkeys(
        ["total_cholesterol", "creatinine", "albumin"], 1
    )
    assert values.loc[4].notna().all()
    assert sum(note.count for note in cohort.notes if note.kind == "blanked") == 3
    assert counted(cohort, "substituted", "Glucose (mmol/L)") == 13
    assert not any("haemolysed" in note.detail or "999" in note.detail for note in cohort.notes)


def test_doubtful_units_are_refused(inputs, refusal):
    assert 'column "CRP"' in refusal(inputs / "ambiguous-crp.csv")
    assert 'column "GLU", row 47' in refusal(inputs / "mixed-units.csv")


WRITERS = {
    "csv": lambda frame, path: frame.to_csv(path, index=False),
    "csv.gz": lambda frame, path: frame.to_csv(path, index=False),
    "tsv": lambda frame, path: frame.to_csv(path, index=False, sep="\t", encoding="utf-16"),
    "txt": lambda frame, path: frame.to_csv(path, index=False, sep=";", decimal=","),
    "xlsx": lambda frame, path: frame.to_excel(path, index=False),
    "parquet": lambda frame, path: frame.set_index("id").to_parquet(path),
    "sav": pyreadstat.write_sav,
    "dta": pyreadstat.write_dta,
    "xpt": pyreadstat.write_xport,
}


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("suffix", WRITERS)
def test_format_and_column_order_change_nothing(clean, read, tmp_path, suffix, seed):
    rng = np.random.default_rng(seed)
    frame = clean.set_axis(SHORT_NAMES.split(), axis="columns")
    frame.iloc[:, 3:] = frame.iloc[:, 3:].mask(rng.random((80, 13)) < 0.1)
    path = tmp_path / f"cohort.{suffix}"
    WRITERS[suffix](frame[rng.permutation(frame.columns)], path)
    saved, original = read(path), read(frame)
    pd.testing.assert_frame_equal(*(c.people.drop(columns="row") for c in (saved, original)))
    pd.testing.assert_frame_equal(saved.measured, original.measured)
    assert saved.inputs == original.inputs


def test_value_labels_and_declared_missing_values(clean, read, expected, tmp_path):
    frame = pd.DataFrame(
        {"age": clean["age"], "sex": clean["sex"].map({"female": 1, "male": 2})}
    ).assign(v1=[99.0, *expected["crp"][1:]], smoke=[1, 2] * 40, diabetes=[1, 2, 2, 9] * 20)
    pyreadstat.write_sav(
        frame,
        tmp_path / "c.sav",
        column_labels={"v1": "CRP (mg/L)"},
        variable_value_labels={
            "sex": {1: "Female", 2: "Male"},
            "smoke": {1: "Never", 2: "Current"},
            "diabetes": {1: "Yes", 2: "No"},
        },
        missing_ranges={"v1": [99], "diabetes": [9]},
    )
    exposure = {"column": "smoke", "reference": 1}
    cohort = read(tmp_path / "c.sav", exposure=exposure, diseases=["diabetes"])
    assert cohort.people["sex"].tolist() == expected["sex"].tolist()
    np.testing.assert_equal(cohort.measured["crp"].to_numpy(), [np.nan, *expected["crp"][1:]])
    np.testing.assert_equal(cohort.columns["diabetes"][:4].to_numpy(), [1, 0, 0, np.nan])
    assert cohort.people[cohort.exposures[0].column][1] == "Current"


def test_chinese_export(clean, read, is_expected, tmp_path):
    headers = "编号 年龄 性别 白蛋白（g/L） 肌酐(CREA) 葡萄糖 C反应蛋白(mg/L) 淋巴细胞% MCV RDW"
    headers += " 碱性磷酸酶 白细胞 血红蛋白 总胆固醇 HDL 尿素"
    frame = clean.replace({"female": "女", "male": "男"}).set_axis(headers.split(), axis="columns")
    frame.to_csv(tmp_path / "c.csv", index=False, encoding="gbk")
    assert is_expected(read(tmp_path / "c.csv"))


@pytest.fixture
def edited(inputs, tmp_path):
    def edited(edit):
        path = tmp_path / "edited.csv"
        path.write_text(edit((inputs / "clean.csv").read_text("utf-8")), "utf-8")
        return path

    return edited


@pytest.mark.parametrize(
    "edit",
    [
        lambda text: '\ufeff"Export, of\nMarch"\n\n' + text + "\n,,\nEnd of the report\n",
        lambda text: text.replace("Albumin (g/L)", '"Albumin\n(g/L)"'),
        lambda text: text + "Total" + ",9" * 15 + "\nMean" + ",9" * 15,
        lambda text: text.replace("0041,", text.splitlines()[0] + "\n0041,"),
        lambda text: text + text.splitlines()[5],
        lambda text: text.replace("\n", "\n,," + ",-" * 13 + "\n", 1),
        lambda text: text.replace("\n", ",\n").replace(",\n", "\n", 1),
        lambda text: text.replace(",42.0,", ",4.2 g/dL,", 1),
        lambda text: text.replace(",male", ",M.\0", 1),
    ],
)
def test_untidy_files(edited, read, is_expected, edit):
    assert is_expected(read(edited(edit)))


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda text: "", "is empty"),
        (lambda text: "\n\n", "no header"),
        (lambda text: text.splitlines()[0], "header but no rows"),
        (lambda text: text.split("\n", 1)[1], "row 1: it holds values"),
        (lambda text: text[:-30], "row 81: it has 11 cells"),
        (lambda text: text.replace(",1.13,3.4", ',1.13,"3.4', 1), "row 2: a quotation mark"),
        (lambda text: text.replace("MCV (fL)", "age"), '"age": two columns have this header'),
        (lambda text: text.replace("Urea", "Glucose"), "both hold Glucose"),
        (lambda text: text.replace("Urea (mmol/L)", "GLU"), '"GLU" both hold Glucose'),
        (lambda text: text.replace("0002,", "0001,"), 'column "id", row 3'),
    ],
)
def test_broken_files(edited, refusal, edit, message):
    assert message in refusal(edited(edit))


@pytest.mark.parametrize(
    "suffix", ["xlsx", "xls", "parquet", "sav", "dta", "sas7bdat", "pdf", "rds", "csv.gz"]
)
def test_damaged_files(refusal, tmp_path, suffix):
    path = tmp_path / f"c.{suffix}"
    path.write_bytes(np.random.default_rng(0).bytes(5000))
    assert path.name in refusal(path)


def test_two_likely_sheets_are_a_question(clean, read, refusal, is_expected, tmp_path):
    with pd.ExcelWriter(path := tmp_path / "c.xlsx") as book:
        clean[:30].to_excel(book, sheet_name="2023", index=False)
        clean.to_excel(book, sheet_name="2024", index=False)
    assert '"2023" or "2024"' in refusal(path)
    assert is_expected(read(path, sheet="2024"))


def test_limits(refusal, tmp_path):
    (tmp_path / "long.csv").write_text("age,sex\n" + "1,f\n" * 5_001_000)
    assert "5,000,000 rows" in refusal(tmp_path / "long.csv")
    (tmp_path / "wide.csv").write_text(("a," * 5001 + "\n") * 2)
    assert "5,000 columns" in refusal(tmp_path / "wide.csv")

    book = openpyxl.Workbook()
    book.active["A1"] = book.active["ZZ1000000"] = 1
    book.save(tmp_path / "far.xlsx")
    assert "cells, the limit" in refusal(tmp_path / "far.xlsx")
    with zipfile.ZipFile(tmp_path / "packed.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", b" " * 60_000_000)
    assert "unpacks" in refusal(tmp_path / "packed.xlsx")


def test_results_become_same_day_panels(inputs, read, counted, expected):
    results = pd.read_csv(inputs / "one-row-per-result.csv", dtype=str)
    assert counted(read(results), "rows dropped") == 10
    results.loc[2, ["result", "unit"]] = ["104.5", "mg/dL"]
    earlier = results[:13].assign(date="2023-12-01")
    rerun = results[:1].assign(result="30")
    cohort = read(pd.concat([results, earlier, rerun]))
    assert cohort.people.query("id == '0001'")["visit"].tolist() == [2, 1]
    assert cohort.measured.loc[0, "glucose"] == pytest.approx(5.8, rel=0.005)
    assert np.isnan(cohort.measured.loc[0, "albumin"])
    assert counted(cohort, "blanked", "Albumin") == 2


def test_r_files(inputs, read, refusal, is_expected):
    cohort = read(inputs.parent / "r/cohort.rds", covariates=["smoker"])
    assert is_expected(cohort)
    np.testing.assert_equal(cohort.columns["smoker"][:3].to_numpy(), [np.nan, 1, 0])
    assert '"cohort" or "dated"' in refusal(inputs.parent / "r/workspace.rda")
    dated = read(inputs.parent / "r/workspace.rda", sheet="dated")
    np.testing.assert_allclose(dated.people["age"], [60, np.nan, 29.503], atol=0.001)
    np.testing.assert_equal(dated.measured["mcv"].to_numpy(), [90, np.nan, 85])
    assert dated.people["sex"].tolist() == ["male", "female", "female"]


@pytest.mark.parametrize(
    ("style", "scale"), [("0.0%", 0.01), ("0%", 0.01), ('0.0"%"', 1), ("0%", 1)]
)
def test_percent_cells_are_read_as_they_show(clean, read, is_expected, tmp_path, style, scale):
    columns = [name for name in clean if "%" in name]
    clean[columns] *= scale
    clean.to_excel(path := tmp_path / "c.xlsx", index=False, startrow=1)
    book = openpyxl.load_workbook(path)
    for column in book.active.iter_cols(min_row=2):
        for cell in column if column[0].value in columns else []:
            cell.number_format = style
    book.save(path)
    assert is_expected(read(path)) and is_expected(read(path, scoring=True))


def test_a_stray_cell_is_refused_before_the_sheet_is_loaded(inputs, refusal):
    assert "row 1,048,576 and column AX" in refusal(inputs.parent / "faults/stray-cell.xlsx")


def test_an_encoding_is_named_and_can_be_overruled(inputs, clean, read, refusal, tmp_path):
    assert "cp949 for Korean" in refusal(korean := inputs.parent / "faults/korean-cp949.csv")
    assert load_table(Study(data=korean, encoding="cp949")).headers[:3] == ["번호", "나이", "성별"]
    assert "read as cp1252" in read(inputs / "european-excel.csv").notes[0].detail
    clean.rename(columns={"age": "年齡"}).to_csv(
        path := tmp_path / "c.csv", encoding="big5", errors="replace"
    )
    assert "set `encoding`" in refusal(path)
    assert "not all in utf-8" in refusal(path, encoding="utf-8")
    assert (
        read(path, encoding="big5", markers=["mcv"]).people["age"].tolist() == clean["age"].tolist()
    )
