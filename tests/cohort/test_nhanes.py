import gzip
import math
import struct
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pandas as pd
import pytest

from bioage.cohort.assembly import read_cohort
from bioage.cohort.eligibility import eligible
from bioage.cohort.nhanes import files
from bioage.cohort.nhanes.additions import add_variables, parse_request
from bioage.cohort.nhanes.cycles import parse_cycles
from bioage.cohort.nhanes.harmonise import harmonise
from bioage.cohort.nhanes.study import study_settings, write_nhanes
from bioage.cohort.nhanes.variables import variable_map
from bioage.commands.nhanes import nhanes
from bioage.errors import BioageError
from bioage.reading.catalogue import catalogue
from bioage.study.file import load_study

NAN = math.nan
CYCLE_2017 = parse_cycles("2017-2018")
DEATHS_2017 = "NHANES_2017_2018_MORT_2019_PUBLIC.dat"
ERROR_PAGE = b"<!DOCTYPE html>\n<html><title>Page Not Found | CDC</title></html>\n"


def ibm_float(value):
    if math.isnan(value):
        return b".".ljust(8, b"\0")
    if value == 0:
        return bytes(8)
    power = math.floor(math.log2(value) / 4) + 1
    return bytes([64 + power]) + int(value / 16**power * 2**56).to_bytes(7, "big")


def transport_file(**columns):
    """SAS transport format, version 5, for non-negative numbers."""

    def cards(content):
        return content + b" " * (-len(content) % 80)

    def header(kind, digits="0" * 30):
        return cards(f"HEADER RECORD*******{kind:<8}HEADER RECORD!!!!!!!{digits}".encode())

    date = b"01JAN20:00:00:00"
    fields = (
        struct.pack(">4h8s", 1, 0, 8, number + 1, name.ljust(8).encode()).ljust(140, b"\0")
        for number, name in enumerate(columns)
    )
    values = (ibm_float(value) for row in zip(*columns.values(), strict=True) for value in row)
    return b"".join(
        [
            header("LIBRARY"),
            b"SAS     SAS     SASLIB".ljust(64) + date + cards(date),
            header("MEMBER", "000000000000000001600000000140"),
            header("DSCRPTR"),
            b"SAS     DATA    SASDATA".ljust(64) + date + cards(date),
            header("NAMESTR", f"{len(columns):010}" + "0" * 20),
            cards(b"".join(fields)),
            header("OBS"),
            cards(b"".join(values)),
        ]
    )


def files_of_2017():
    adults = {"SEQN": [1, 2, 3]}
    deaths = [(1, 1, 1, 14), (2, 1, 0, 30), (3, 3, ".", "."), (4, 2, ".", ".")]
    return {
        "DEMO_J.xpt": transport_file(
            SEQN=[1, 2, 3, 4],
            RIDAGEYR=[60, 50, 30, 9],
            RIAGENDR=[1, 2, 2, 1],
            RIDRETH1=[3, 4, 1, 1],
            DMDEDUC2=[5, 9, 3, NAN],
            RIDSTATR=[2, 2, 2, 2],
            RIDEXPRG=[NAN, NAN, 1, NAN],
            WTMEC2YR=[1000, 2000, 3000, 500],
            SDMVSTRA=[140] * 4,
            SDMVPSU=[1, 2, 1, 2],
        ),
        "BIOPRO_J.xpt": transport_file(
            **adults, LBXSAL=[4] * 3, LBXSGB=[3] * 3, LBXSCR=[1] * 3, LBXSAPSI=[100] * 3
        ),
        "BPX_J.xpt": transport_file(**adults, BPXDI1=[0, 70, 0], BPXDI2=[80, 74, NAN]),
        "CBC_J.xpt": transport_file(**adults, LBXHCT=[45, 40, 38], LBXBAPCT=[0, 1, 1]),
        "COT_J.xpt": transport_file(**adults, LBXCOT=[250, 1, 1], LBXHCT=[99, 1, 1]),
        "HSCRP_J.xpt": transport_file(**adults, LBXHSCRP=[0.11, 3, 24]),
        "GLU_J.xpt": transport_file(SEQN=[1, 2], LBXGLU=[99, 150], WTSAF2YR=[2500, 0]),
        "DIQ_J.xpt": transport_file(**adults, DIQ010=[1, 3, 9]),
        "MCQ_J.xpt": transport_file(**adults, MCQ300A=[9, 2, 2], MCQ300C=[1, 2, 7]),
        "SMQ_J.xpt": transport_file(
            **adults,
            SMQ020=[1, 1, 9],
            SMQ040=[2, 3, NAN],
            SMD030=[20, 18, NAN],
            SMD641=[15, NAN, NAN],
            SMD650=[10, NAN, NAN],
            SMD057=[NAN, 40, NAN],
            SMQ050Q=[NAN, 24, NAN],
            SMQ050U=[NAN, 3, NAN],
        ),
        DEATHS_2017: "".join(
            f"{person:<14}{linked}{died:<27}999{months:<3}\r\n"
            for person, linked, died, months in deaths
        ).encode(),
    }


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "cdc"
    folder.mkdir()
    for number, (name, content) in enumerate(files_of_2017().items()):
        if number % 2:
            (folder / name.upper()).write_bytes(content)
        else:
            (folder / f"{name.lower()}.gz").write_bytes(gzip.compress(content))
    return folder


def test_2017_is_harmonised_as_worked_by_hand(folder):
    result = harmonise(CYCLE_2017, files.folder_source(folder))
    for column, expected in {
        "albumin": [4.18728] * 3,
        "globulin": [2.81272] * 3,
        "creatinine": [0.98155] * 3,
        "alp": [91.004] * 3,
        "dbp": [80, 72, NAN],
        "hematocrit": [45, 40, 38],
        "basophil_pct": [0, 1, 1],
        "crp": [0.08, 3.1103, 24],
        "fasting_glucose": [99, NAN, NAN],
        "pack_years": [40 * 10 / 20 * 15 / 30, 30 * 40 / 20, NAN],
        "diabetes": [1, 0, NAN],
        "pregnant": [0, 0, 1],
        "died": [1, 0, NAN],
        "followup_months": [14, 30, NAN],
        "bmi": [NAN] * 3,
    }.items():
        np.testing.assert_allclose(result.table[column], expected, rtol=1e-5, err_msg=column)
    assert list(result.table["family_history"]) == ["reported", "not reported", "unknown"]
    assert list(result.table["smoking"].dropna()) == ["current", "former"]
    assert "2017-2018: no body measures, as BMX_J.xpt was not found." in result.gaps
    assert "2017-2018: no rdw, as CBC_J.xpt has none." in result.gaps
    settings = study_settings(result, {})
    assert {"bmi", "cotinine", "fasting_glucose"}.isdisjoint(settings["markers"])
    assert (settings["diseases"], settings["groups"]) == (["diabetes"], ["race"])


def test_demographics_alone_give_a_table_of_empty_columns(tmp_path):
    (tmp_path / "DEMO_J.xpt").write_bytes(files_of_2017()["DEMO_J.xpt"])
    data = harmonise(CYCLE_2017, files.folder_source(tmp_path))
    assert len(data.table) == 3
    assert {"exposure", "survival", "diseases"}.isdisjoint(study_settings(data, {}))


def test_an_edited_study_file_is_not_replaced(folder, tmp_path):
    for _ in range(2):
        nhanes(tmp_path / "out", "2017-2018", folder)
    (tmp_path / "out/study.yml").write_text("title: Mine")
    with pytest.raises(BioageError, match="study.yml was edited"):
        nhanes(tmp_path / "out", "2017-2018", folder)
    assert (tmp_path / "out/study.yml").read_text() == "title: Mine"


def test_absent_demographics_are_an_error(folder):
    with pytest.raises(BioageError, match="DEMO_I.xpt"):
        harmonise(parse_cycles("2015-2016"), files.folder_source(folder))


@pytest.mark.parametrize("name", ["DEMO_J.xpt", "DEMO_J.xpt.gz", "MORT.dat"])
@pytest.mark.parametrize("content", [b"", ERROR_PAGE, files_of_2017()["DEMO_J.xpt"][:-50]])
def test_a_damaged_file_is_named(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(BioageError, match=f"{name} is damaged"):
        files.read_file(tmp_path / name)


def test_cycles_are_whole():
    def labels(text):
        return [cycle.label for cycle in parse_cycles(text)]

    assert labels("2009-2010, 1999-2002") == ["1999-2000", "2001-2002", "2009-2010"]
    assert labels("2015-2023") == ["2015-2016", "2017-2020", "2021-2023"]
    with pytest.raises(BioageError, match="can't be pooled"):
        parse_cycles("2015-2018,2017-2020")
    for text in ["2002-2004", "2001-2003", "2005-2002", "1997-2002", "2019-2020", "all"]:
        with pytest.raises(BioageError, match="whole cycles"):
            parse_cycles(text)


@pytest.fixture
def server(monkeypatch):
    """Serves `replies[name]` in turn, as (status, body), and then repeats the last."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.requests.append(self.path)
            queue = server.replies.get(self.path.split("/")[-1], [(404, ERROR_PAGE)])
            status, body = queue.pop(0) if len(queue) > 1 else queue[0]
            self.send_response(status)
            self.end_headers()
            self.wfile.write(body)

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests = []
        server.replies = {name: [(200, body)] for name, body in files_of_2017().items()}
        address = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setattr(files, "SURVEY_URL", address + "/{year}/")
        monkeypatch.setattr(files, "MORTALITY_URL", address + "/mortality/")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr("pooch.core.time.sleep", lambda seconds: None)
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def test_downloads_are_retried_and_cached(server, folder, tmp_path):
    server.replies["DEMO_J.xpt"][:0] = [(503, b""), (200, ERROR_PAGE)]
    for _ in range(2):
        nhanes(tmp_path / "out", "2017-2018", cache=tmp_path / "cache")
    assert server.requests.count("/2017/DEMO_J.xpt") == 3
    assert server.requests.count("/mortality/NHANES_2017_2018_MORT_2019_PUBLIC.dat") == 1
    pd.testing.assert_frame_equal(
        pd.read_parquet(tmp_path / "out/nhanes.parquet").select_dtypes("number"),
        harmonise(CYCLE_2017, files.folder_source(folder)).table.select_dtypes("number"),
    )


@pytest.mark.parametrize("name", ["CBC_J.xpt", DEATHS_2017])
@pytest.mark.parametrize("status", [200, 500])
def test_an_error_page_is_never_cached(server, tmp_path, name, status):
    server.replies[name] = [(status, ERROR_PAGE)]
    with pytest.raises(BioageError, match=f"Can't download .*{name}"):
        files.download_source(tmp_path)(name, 2017)
    assert not list(tmp_path.iterdir())


def test_stated_units_are_in_the_catalogue():
    for name, variable in variable_map().markers.items():
        known = catalogue().markers[name]
        assert variable.unit in {known.unit, *known.other_units}, name


@pytest.fixture(scope="module")
def real(shared):
    return harmonise(parse_cycles("2001-2016"), files.folder_source(shared / "data/nhanes"))


def test_real_counts(real):
    assert (len(real.table), real.table["died"].sum()) == (44_632, 7_387)
    smoking = real.table["smoking"].value_counts().to_dict()
    assert smoking == {"never": 24_185, "former": 10_964, "current": 9_426}
    assert [gap for gap in real.gaps if gap.startswith(("2009", "2011"))] == [
        f"2011-2012: no {subject}, as NHANES did not release it."
        for subject in ["C-reactive protein", "ferritin"]
    ]
    assert real.table["cause"].count() == 7_387


def test_real_values_equal_an_independent_harmonisation(real, shared):
    theirs = pd.read_parquet(shared / "data/benchmark.parquet").set_index("id")
    ours = real.table.set_index("id").loc[theirs.index]
    theirs["crp"] *= 10
    theirs["survey_weight"] /= 8
    theirs.loc[theirs["cycle"] == "2005-2006", "creatinine"] = theirs["creatinine"] * 0.978 - 0.016
    root, early = theirs["urine_creatinine"] ** 0.5, theirs["cycle"] < "2007"
    line = np.select(
        [root < 75**0.5, root < 250**0.5],
        [1.02 * root - 0.36, 1.05 * root - 0.74],
        1.01 * root - 0.1,
    )
    theirs["urine_creatinine"] = theirs["urine_creatinine"].mask(early, line**2)
    theirs["fasting_glucose"] = theirs["fasting_glucose"].where(ours["fasting_weight"] > 0)
    numbers = theirs.columns.intersection(ours.select_dtypes("number").columns)
    assert len(numbers) > 60
    for name in numbers:
        np.testing.assert_allclose(ours[name], theirs[name], atol=1e-6, err_msg=name)
    for name in ["sex", "cycle", "smoking"]:
        assert list(ours[name].dropna()) == list(theirs[name].dropna())


def test_the_real_study_keeps_its_panel_and_every_sampling_unit(real, tmp_path):
    cohort = eligible(read_cohort(load_study(write_nhanes(real, tmp_path))))
    assert len(cohort.inputs) == 50
    assert {"fasting_glucose", "cotinine", "ferritin"} <= set(cohort.measured) - set(cohort.inputs)
    assert 35_500 < len(cohort) < 36_500
    assert cohort.people["age"].max() == 79
    assert cohort.columns[["race", "cycle", "family_history"]].notna().all(axis=None)
    assert len(cohort.sampling_units) == len(real.table.groupby(["stratum", "psu"]))


def write_cycle(folder, pattern, first_id, **stems):
    ids = [first_id, first_id + 1]
    stems["DEMO"] = {"RIDAGEYR": [40, 50], "RIAGENDR": [1, 2]} | stems["DEMO"]
    for stem, columns in stems.items():
        (folder / f"{pattern.format(stem)}.xpt").write_bytes(transport_file(SEQN=ids, **columns))


def test_pooled_weights_follow_cdcs_rules(tmp_path):
    early = {"WTMEC2YR": [100, 100], "WTMEC4YR": [40, 40]}
    write_cycle(tmp_path, "{}", 1, DEMO=early, LAB18={"LBXSCR": [1, 1]})
    write_cycle(tmp_path, "{}_B", 3, DEMO=early)
    write_cycle(tmp_path, "P_{}", 5, DEMO={"WTMECPRP": [100, 100]}, BPXO={"BPXOSY1": [120, 130]})
    write_cycle(tmp_path, "{}_L", 7, DEMO={"WTMEC2YR": [100, 100]}, CBC={"WTPH2YR": [150, 150]})

    def table(cycles):
        return harmonise(parse_cycles(cycles), files.folder_source(tmp_path)).table[::2]

    pooled = table("1999-2002,2017-2023")
    expected = np.array([40 * 4, 40 * 4, 100 * 3.2, 150 * 2]) / 9.2
    np.testing.assert_allclose(pooled["survey_weight"], expected)
    np.testing.assert_allclose(pooled["creatinine"], [1.16, NAN, NAN, NAN])
    np.testing.assert_allclose(pooled["sbp"], [NAN, NAN, 120, NAN])
    np.testing.assert_allclose(table("2001-2002,2021-2023")["survey_weight"], [50, 75])


def test_lifestyle_is_the_same_across_changes_of_question(tmp_path):
    phq9 = {f"DPQ0{item}0": [2, 1] for item in range(1, 9)} | {"DPQ090": [0, 7]}
    write_cycle(
        tmp_path,
        "{}_D",
        1,
        DEMO={},
        ALQ={"ALQ110": [NAN, 2], "ALQ120Q": [2, NAN], "ALQ120U": [1, NAN], "ALQ130": [4, NAN]},
        PAQ={"PAD200": [1, 3], "PAD320": [9, 2]},
        SLQ={"SLD010H": [7, 99]},
        DPQ=phq9,
    )
    write_cycle(
        tmp_path,
        "{}_J",
        3,
        DEMO={},
        ALQ={"ALQ121": [99, 4], "ALQ130": [2, 4]},
        PAQ={"PAQ650": [2, 2], "PAQ665": [1, 9]},
        SLQ={"SLD012": [7.5, 9]},
    )
    table = harmonise(parse_cycles("2005-2006,2017-2018"), files.folder_source(tmp_path)).table
    np.testing.assert_allclose(table["drinks_per_week"], [8, 0, NAN, 8])
    assert list(table["alcohol"].fillna("")) == ["moderate", "non-drinker", "", "heavy"]
    assert list(table["physical_activity"].fillna("")) == ["active", "inactive", "active", ""]
    np.testing.assert_allclose(table["sleep_hours"], [7, NAN, 7.5, 9])
    np.testing.assert_allclose(table["depression"], [1, NAN, NAN, NAN])


def test_added_variables_bring_their_weight_and_their_doubts(tmp_path, capsys):
    demo = {"WTMEC2YR": [100, 100]}
    write_cycle(tmp_path, "{}_C", 1, DEMO=demo, L06BMT={"LBXBCD": [0.3, 9]})
    metals = {"LBXBCD": [0.5, NAN], "WTSH2YR": [220, 0]}
    write_cycle(tmp_path, "{}_H", 3, DEMO=demo, PBCD=metals, SLQ={"SLQ050": [2, 9]})

    def run(*add):
        nhanes(tmp_path / "out", "2003-2004,2013-2014", tmp_path, add=list(add))

    run("cadmium=PBCD:LBXBCD", "slq_h:SLQ0*")
    table = pd.read_parquet(tmp_path / "out/nhanes.parquet")
    variables = load_study(tmp_path / "out/study.yml").variables
    np.testing.assert_allclose(table["cadmium"], [0.3, 9, 0.5, NAN])
    np.testing.assert_allclose(table[variables["cadmium"].weight], [50, 50, 110, 0])
    assert (variables["cadmium"].suspected_codes, variables["SLQ050"].suspected_codes) == (
        [],
        ["9"],
    )
    assert "not available for 2003-2004" in variables["SLQ050"].definition
    assert "missing: {SLQ050: [9]}" in capsys.readouterr().out
    for request, message in {
        "PBCD:LBXBDC": "Did you mean LBXBCD",
        "PCBD:LBXBCD": "no file PCBD",
        "../PBCD:LBXBCD": "not FILE:VARIABLE",
        "age=PBCD:LBXBCD": "already",
    }.items():
        with pytest.raises(BioageError, match=message):
            run(request)


def test_a_real_added_variable_has_cdcs_label_and_the_populations_weight(real, shared):
    source = files.folder_source(shared / "data/nhanes")
    data, entries = add_variables(real, parse_request("PBCD:LBXBCD"), source)
    assert (entries["LBXBCD"].label, entries["LBXBCD"].unit) == ("Blood cadmium", "µg/L")
    totals = data.table.groupby("cycle")[["pbcd_weight", "survey_weight"]].sum()
    np.testing.assert_allclose(totals["pbcd_weight"], totals["survey_weight"], rtol=1e-3)
