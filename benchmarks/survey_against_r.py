"""A weighted report's estimates and errors against those of R's `survey` package.

Usage: python benchmarks/survey_against_r.py STUDY REPORT

STUDY is what `bioage nhanes` writes, or one coded like it, and REPORT is its finished folder. R
gets every row of the table, with the report's own ages, declares the design on all of them and
refits each estimate in its subpopulation. Exits with 1 unless the two agree. Needs Rscript, with
the packages survey and jsonlite.
"""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from bioage.cohort.assembly import read_cohort
from bioage.cohort.read_follow_up import IN_A_YEAR
from bioage.reading.opening import open_study
from bioage.study.settings import Study

TOLERANCE = 1e-4  # In standard errors.
AGES = ["biological_age", "acceleration", "reference_acceleration"]
FASTING = ["ldl", "fasting_glucose"]  # NHANES weights these by its fasting subsample.
RATIOS = {"odds_ratio": "Logistic", "rate_ratio": "Poisson"}


def every_row(study: Study, report: Path) -> pd.DataFrame:
    """The table's own columns. Only the markers come through bioage, for their SI units."""
    assert study.survey and study.exposure and study.survival
    read = pd.read_parquet if study.data.suffix == ".parquet" else pd.read_csv
    raw = read(study.data).astype({study.id: str}).set_index(study.id)
    renamed = {
        "survey_weight": study.survey.weight,
        "fasting_weight": study.survey.fasting_weight,
        "stratum": study.survey.stratum,
        "psu": study.survey.psu,
        "exposure": study.exposure.column,
        "died": study.survival.event,
    }
    covariates = [name for names in study.covariates.values() for name in names]
    kept = ["age", "sex", *covariates, *(disease.column for disease in study.diseases)]
    rows = raw[list(dict.fromkeys(kept))].assign(
        follow_up=raw[study.survival.time] / IN_A_YEAR[study.survival.unit],
        **{name: raw[column] for name, column in renamed.items() if column},
    )
    cohort = read_cohort(study)
    markers = cohort.measured.set_index(cohort.people["id"])
    ages = pd.read_csv(report / "private" / "ages.csv", dtype={"id": str}, index_col="id")
    return rows.join(markers).join(ages[AGES])


def plan(study: Study, table_one: pd.DataFrame) -> dict:
    assert study.exposure
    described = list(table_one["variable"].unique())
    return {
        "levels": [study.exposure.reference, *study.exposure.exposed],
        "diseases": [disease.column for disease in study.diseases],
        "covariates": {
            "exposure": study.covariates_for("exposure"),
            "health": study.covariates_for("health"),
            "mortality": study.covariates_for("mortality"),
        },
        "described": described,
        "groups": list(table_one["group"].unique()),
        "fasting_markers": [name for name in described if name in FASTING],
    }


def from_r(rows: pd.DataFrame, settings: dict) -> pd.DataFrame:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        rows.to_csv(folder / "rows.csv", index=False)
        (folder / "plan.json").write_text(json.dumps(settings))
        subprocess.run(["Rscript", Path(__file__).with_suffix(".R"), folder], check=True)
        return pd.read_csv(folder / "r.csv")


def from_report(tables: Path) -> pd.DataFrame:
    def rows(name: str, query: str, key: list[str]) -> pd.DataFrame:
        table = pd.read_csv(tables / f"{name}.csv").query(query)
        return table.assign(key=table[key].agg(" ".join, axis="columns"))

    means = rows("table_one", "mean.notna()", ["variable", "group"]).rename(
        columns={"mean": "estimate", "mean_low": "ci_low", "mean_high": "ci_high"}
    )
    pooled = "sex == 'all' and age_band == 'all' and risk_group == 'all'"
    gap = f"clock == 'reference' and measure == 'gap_years' and {pooled}"
    health = rows("associations", "clock == 'stack'", ["outcome", "term", "model", "per"])
    deaths = "clock == 'stack' and sample == 'everyone' and per == 'year'"
    parts = [
        means.assign(analysis="Table 1 means"),
        rows("exposure_effect", gap, ["level", "model"]).assign(analysis="gap_years"),
        health.assign(analysis=health["measure"].map(RATIOS).fillna("Linear")),
        rows("hazard_ratios", deaths, ["model"]).assign(analysis="Cox"),
    ]
    return pd.concat(parts)[["analysis", "key", "n", "estimate", "se", "ci_low", "ci_high"]]


def differences(ours: pd.DataFrame, theirs: pd.DataFrame) -> pd.DataFrame:
    """In R's standard errors, on the log scale for ratios. A row that either lacks is infinite."""
    both = ours.merge(theirs, "outer", ["analysis", "key"], suffixes=("", "_r"), validate="1:1")
    is_ratio = both["analysis"].isin([*RATIOS.values(), "Cox"])

    def apart(name: str) -> pd.Series:
        pair = both[[name, f"{name}_r"]].astype(float)
        if name != "se":
            pair.loc[is_ratio] = np.log(pair[is_ratio])
        return ((pair[name] - pair[f"{name}_r"]).abs() / both["se_r"]).fillna(np.inf)

    return both[["analysis", "key"]].assign(
        n=(pd.to_numeric(both["n"], errors="coerce") - both["n_r"]).abs().fillna(np.inf),
        estimate=apart("estimate"),
        se=apart("se").mask(both["analysis"].eq("Table 1 means")),  # It gives only intervals.
        interval=np.maximum(apart("ci_low"), apart("ci_high")),
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("study", type=Path)
    parser.add_argument("report", type=Path)
    arguments = parser.parse_args()
    study, tables = open_study(arguments.study), arguments.report / "tables"
    if not (study.survey and study.survey.psu and study.exposure and study.survival):
        parser.error("the study needs `survey` with strata and PSUs, `exposure` and `survival`")

    rows = every_row(study, arguments.report)
    theirs = from_r(rows, plan(study, pd.read_csv(tables / "table_one.csv")))
    found = differences(from_report(tables), theirs).set_index(["analysis", "key"])
    by_analysis = found.groupby("analysis")
    print("Largest differences from R: n in people, the rest in standard errors.")
    largest = by_analysis.max().assign(compared=by_analysis.size())
    print(largest.to_string(float_format="{:.1g}".format, na_rep="-"))
    wrong = found[found.gt(TOLERANCE).any(axis="columns")]
    if len(wrong):
        print(f"\nThese differ by more than {TOLERANCE}:\n{wrong.to_string()}")
    return int(len(wrong) > 0)


if __name__ == "__main__":
    raise SystemExit(main())
