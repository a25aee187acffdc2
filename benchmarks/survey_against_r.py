"""Table 1, the gaps and the health chapter of a weighted study, against R's `survey` package.

Usage: python benchmarks/survey_against_r.py STUDY

STUDY is what `bioage nhanes` writes, or one coded like it. R gets every row of the table, with the
study's own ages, declares the design on all of them and refits each estimate in its subpopulation.
exposure_against_r.py covers the exposure models and hazard ratios. Exits with 1 unless the two
agree. Needs Rscript, with the packages survey and jsonlite.
"""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from bioage.cohort.assembly import read_cohort
from bioage.pipeline import run_study
from bioage.reading.opening import open_study
from bioage.results import Results
from bioage.study.settings import Study

TOLERANCE = 1e-6  # In standard errors.
FASTING = ["ldl", "fasting_glucose"]  # NHANES weights these by its fasting subsample.
RATIOS = {"odds_ratio": "Logistic", "rate_ratio": "Poisson"}


def covariates(study: Study) -> dict[str, list[str]]:
    """Return the last model's covariates in each chapter."""
    return {
        chapter: [name for added in study.additions_for(chapter) for name in added]
        for chapter in ("exposure", "health")
    }


def every_row(results: Results) -> pd.DataFrame:
    """Return the table's own columns. Only the markers come through bioage, for their SI units."""
    study = results.study
    assert study.survey
    read = pd.read_parquet if study.data.suffix == ".parquet" else pd.read_csv
    raw = read(study.data).astype({study.id: str}).set_index(study.id)
    renamed = {
        "survey_weight": study.survey.weight,
        "fasting_weight": study.survey.fasting_weight,
        "stratum": study.survey.stratum,
        "psu": study.survey.psu,
        "exposure": study.exposures[0].column,
    }
    adjusted = [name for names in covariates(study).values() for name in names]
    kept = ["age", "sex", *adjusted, *(disease.column for disease in study.diseases)]
    rows = raw[list(dict.fromkeys(kept))].assign(
        **{name: raw[column] for name, column in renamed.items() if column}
    )
    cohort = read_cohort(study)
    markers = cohort.measured.set_index(cohort.people["id"])
    ages = results.ages.set_index("id")
    of_gap = ages.get(f"{gap_clock(results)}_acceleration", ages["acceleration"])
    ages = ages[["biological_age", "acceleration"]].assign(gap_acceleration=of_gap, analysed=True)
    return rows.join(markers).join(ages)


def gap_clock(results: Results) -> str:
    """Return the name of the clock by which the exposure's levels are compared."""
    return str(results.tables["exposure_effect"]["clock"].iloc[0])


def plan(results: Results, ours: pd.DataFrame) -> dict:
    """Return the settings that R needs."""
    means = ours[ours["analysis"] == "Table 1 means"]
    described = list(means["variable"].unique())
    return {
        "levels": results.exposures[0].levels,
        "diseases": [disease.column for disease in results.study.diseases],
        "covariates": covariates(results.study),
        "described": described,
        "groups": list(means["group"].unique()),
        "fasting_markers": [name for name in described if name in FASTING],
    }


def from_r(rows: pd.DataFrame, settings: dict) -> pd.DataFrame:
    """Return R's estimates."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        rows.to_csv(folder / "rows.csv", index=False)
        (folder / "plan.json").write_text(json.dumps(settings))
        subprocess.run(["Rscript", Path(__file__).with_suffix(".R"), folder], check=True)
        return pd.read_csv(folder / "r.csv")


def our_rows(results: Results) -> pd.DataFrame:
    """Return the rows to compare, under R's keys."""

    def rows(name: str, query: str, key: list[str]) -> pd.DataFrame:
        table = results.tables[name].query(query)
        return table.assign(key=table[key].agg(" ".join, axis="columns"))

    means = rows(
        "table_one",
        "mean.notna() and (section == 'markers' or variable == 'age')",
        ["variable", "group"],
    )
    means = means.rename(columns={"mean": "estimate", "mean_low": "ci_low", "mean_high": "ci_high"})
    pooled = "sex == 'all' and age_band == 'all' and risk_group == 'all'"
    gap = f"clock == {gap_clock(results)!r} and measure == 'gap_years' and {pooled}"
    headline = f"clock == {results.headline.name!r} and model != 'unlimited'"
    health = rows("associations", headline, ["outcome", "term", "model", "per"])
    parts = [
        means.assign(analysis="Table 1 means"),
        rows("exposure_effect", gap, ["level", "model"]).assign(analysis="gap_years"),
        health.assign(analysis=health["measure"].map(RATIOS).fillna("Linear")),
    ]
    return pd.concat(parts)


def differences(ours: pd.DataFrame, theirs: pd.DataFrame) -> pd.DataFrame:
    """Return them in R's standard errors, with ratios as logarithms. A lacking row is infinite."""
    both = ours.merge(theirs, "outer", ["analysis", "key"], suffixes=("", "_r"), validate="1:1")
    is_ratio = both["analysis"].isin(RATIOS.values())
    is_widened = both["note"].fillna("").str.contains("widened")  # On purpose, for unequal weights.

    def apart(name: str) -> pd.Series:
        pair = both[[name, f"{name}_r"]].astype(float)
        if name != "se":
            pair.loc[is_ratio] = np.log(pair[is_ratio])
        return ((pair[name] - pair[f"{name}_r"]).abs() / both["se_r"]).fillna(np.inf)

    return both[["analysis", "key"]].assign(
        n=(pd.to_numeric(both["n"], errors="coerce") - both["n_r"]).abs().fillna(np.inf),
        estimate=apart("estimate"),
        se=apart("se").mask(both["analysis"].eq("Table 1 means")),  # It gives only intervals.
        interval=np.maximum(apart("ci_low"), apart("ci_high")).mask(is_widened),
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("study", type=Path)
    study = open_study(parser.parse_args().study)
    if not (study.survey and study.survey.psu and study.exposures):
        parser.error("the study needs `survey` with strata and PSUs, and an `exposure`")

    results = run_study(study, ["cohort", "exposure", "health"])
    ours = our_rows(results)
    theirs = from_r(every_row(results), plan(results, ours))
    found = differences(ours, theirs).set_index(["analysis", "key"])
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
