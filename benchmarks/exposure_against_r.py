"""A study of one continuous exposure against R's `survey` package, in numbers and in time.

Usage: python benchmarks/exposure_against_r.py analysis/cadmium.yml

R gets each participant's exposure, covariates, follow-up, age accelerations and quartile of
acceleration, and works out the exposure's quartiles, the knots, SDs and models for itself. Both
sides are timed in CPU seconds on one core, from those rows to the estimates, without mediation;
ours also draws the imputations and fits a few more models. Exits with 1 unless everything agrees to
1e-6 and R takes five times as long. Needs Rscript, with the packages survey and jsonlite.
"""

import argparse
import json
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from bioage.chapters.exposure.models import imputed
from bioage.chapters.exposure.models.analysis import fit_exposure_models
from bioage.chapters.exposure.models.estimates import CURVE_POINTS
from bioage.chapters.exposure.models.participants import ExposureData
from bioage.chapters.exposure.models.sensitivity import already_ill
from bioage.chapters.mediation import analysis as mediation
from bioage.chapters.mortality.exposures import exposure_tables
from bioage.chapters.mortality.followed import Acceleration, Followed
from bioage.chapters.mortality.hazards import nested_ratios, quartile_ratios, spline_ratios
from bioage.chapters.mortality.subgroups import subgroup_ratios
from bioage.clocks.clock_set import ClockSet
from bioage.cohort.frames import analysis_frame, subgroup_levels
from bioage.pipeline import clocks_of

TOLERANCE = 1e-6
LEAST_SPEED_UP = 5


def hazard_tables(clocks: ClockSet) -> dict[str, pd.DataFrame]:
    """Return the mortality chapter's Cox models of the clocks, subgroups and exposure."""
    cohort, exposure = clocks.cohort, clocks.cohort.exposures[0]
    accelerations = [Acceleration.of(cohort, scores) for scores in clocks.all]
    clock_rows, subgroup_rows, exposure_rows = [], [], []
    for endpoint in cohort.endpoints:
        followed, headline = Followed.of(cohort, endpoint), accelerations[0]
        clock_rows += [nested_ratios(followed, each) for each in accelerations]
        clock_rows.append(quartile_ratios(headline.in_quartiles(followed), headline))
        clock_rows.append(spline_ratios(followed, headline)["hazard_ratios"])
        for name in cohort.study.subgroups:
            levels = subgroup_levels(cohort, name)
            subgroup_rows.append(subgroup_ratios(followed, headline, name, levels))
        tables = exposure_tables(Followed.of(cohort, endpoint, exposure), exposure, headline)
        exposure_rows.append(tables["exposure_hazards"].query("term != 'acceleration'"))
    # R takes long over a Fine-Gray model, so it fits only the headline clock's.
    is_fitted = f"measure == 'hazard_ratio' or clock == {clocks.headline.name!r}"
    same_model = f"sample == 'common' and model != 'unlimited' and ({is_fitted})"
    return {
        "hazards": pd.concat(clock_rows).query(same_model),
        "hazard_subgroups": pd.concat(subgroup_rows),
        "exposure_hazards": pd.concat(exposure_rows),
    }


def our_results(clocks: ClockSet) -> tuple[pd.DataFrame, dict[str, float]]:
    """Return our rows under R's keys, with ratios as logarithms, and the CPU seconds taken."""
    started = time.process_time()
    tables = fit_exposure_models(clocks.cohort, clocks).tables
    seconds = {"exposure": time.process_time() - started}
    tables |= hazard_tables(clocks)
    seconds["hazards"] = time.process_time() - started - seconds["exposure"]
    tables |= mediation.analyse(clocks.cohort, clocks).tables  # R has its two paths, and no more.

    def keyed(name: str, rows: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
        key = rows[keys].astype(str).agg(" ".join, axis="columns")
        is_ratio = rows.get("measure", pd.Series("", rows.index)).str.endswith("ratio") | (
            "hazard" in name
        )
        estimate = rows["estimate"].mask(is_ratio, np.log(rows["estimate"].abs()))
        return rows.assign(analysis=name, key=f"{name} " + key, estimate=estimate)

    curves, subgroups = tables["exposure_curves"], tables["exposure_subgroups"]
    tests = subgroups.drop_duplicates(["clock", "subgroup"])
    varied = "analysis in ['unweighted', 'unlimited', 'without_illness']"
    parts = [
        keyed("models", tables["exposure_models"], ["clock", "measure", "model", "term"]),
        keyed("curves", curves.assign(at=curves.groupby("clock").cumcount() + 1), ["clock", "at"]),
        keyed("subgroups", subgroups, ["clock", "subgroup", "level"]),
        keyed(
            "interaction", tests.assign(p=tests["p_interaction"], note=""), ["clock", "subgroup"]
        ),
        keyed("sensitivity", tables["exposure_sensitivity"].query(varied), ["analysis"]),
        keyed("hazards", tables["hazards"], ["endpoint", "clock", "measure", "model", "per"]),
        keyed("hazard_subgroups", tables["hazard_subgroups"], ["endpoint", "subgroup", "level"]),
        keyed("exposure_hazards", tables["exposure_hazards"], ["endpoint", "model", "term"]),
    ]
    if "mediation_paths" in tables:
        parts.append(keyed("mediation", tables["mediation_paths"], ["outcome", "measure"]))
    if "exposure_imputed" in tables:
        parts.append(keyed("imputed", tables["exposure_imputed"], ["term"]))
    return pd.concat(parts)[["analysis", "key", "estimate", "se", "p", "note"]], seconds


def write_for_r(clocks: ClockSet, folder: Path) -> None:
    """Write the rows, the imputations and the plan, with column names that R's formulas allow."""
    cohort, exposure = clocks.cohort, clocks.cohort.exposures[0]
    frame = analysis_frame(cohort)
    data = ExposureData.of(cohort, frame, exposure, clocks.headline).scored_by(clocks.headline)
    cox_models = Followed.of(cohort, cohort.endpoints[0]).models
    covariates = dict.fromkeys([*data.models[-1].covariates, *list(cox_models.values())[-1]])
    plain = {name: f"covariate{number}" for number, name in enumerate(covariates)}
    subgroups = {name: f"subgroup{number}" for number, name in enumerate(cohort.study.subgroups)}
    rows = frame[["age", "sex", "stratum", "psu", "weight", *plain]].rename(columns=plain)
    rows = rows.assign(
        amount=frame[exposure.column],
        exposure_weight=frame[data.design.weight],
        unlimited=clocks.headline.unlimited,
        ill=already_ill(cohort, exposure.name).astype(int),
        **{scores.name: scores.acceleration for scores in clocks.all},
        **{column: subgroup_levels(cohort, name) for name, column in subgroups.items()},
    )
    for number, endpoint in enumerate(cohort.endpoints, start=1):
        rows[[f"time{number}", f"event{number}"]] = frame[[endpoint.time, endpoint.event]]
        rows[f"competing{number}"] = frame.get(endpoint.competing, 0)
        followed = Acceleration.of(cohort, clocks.headline).in_quartiles(
            Followed.of(cohort, endpoint)
        )
        rows[f"quarter{number}"] = followed.rows["quartile"]
    # Empty rows keep in the design any sampling unit that the exclusions emptied.
    pd.concat([rows, cohort.sampling_units]).to_csv(folder / "rows.csv", index=False)

    seeds = imputed.imputation_seeds(data, clocks.runner) if imputed.needs_imputation(data) else []
    if draws := [imputed.imputed_covariates(data, seed).assign(draw=seed) for seed in seeds]:
        filled = pd.concat(draws).rename(columns=plain)
        filled.assign(row=filled.index + 1).to_csv(folder / "imputed.csv", index=False)
    plan = {
        "log2": exposure.scale == "log2",
        "clocks": [scores.name for scores in clocks.all],
        "models": [[plain[name] for name in model.covariates] for model in data.models],
        "cox_models": {key: [plain[name] for name in names] for key, names in cox_models.items()},
        "subgroups": subgroups,
        "endpoints": [endpoint.label for endpoint in cohort.endpoints],
        "mediated": cohort.study.mediation,
        "points": CURVE_POINTS,
        "imputed": bool(draws),
    }
    (folder / "plan.json").write_text(json.dumps(plan))


def r_results(clocks: ClockSet) -> tuple[pd.DataFrame, dict[str, Any]]:
    """Return R's rows, and its CPU seconds."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        write_for_r(clocks, folder)
        subprocess.run(["Rscript", Path(__file__).with_suffix(".R"), folder], check=True)
        return pd.read_csv(folder / "r.csv"), json.loads((folder / "seconds.json").read_text())


def differences(ours: pd.DataFrame, theirs: pd.DataFrame) -> pd.DataFrame:
    """Return how far apart the two are, in R's standard errors. A lacking row is infinitely far.

    Tests are compared by their p-values' logarithms, unless ours was widened on purpose.
    """
    both = ours.merge(theirs, "outer", "key", suffixes=("", "_r"), validate="1:1")
    is_test = both["se_r"].isna() & both["estimate_r"].notna()
    apart = (both[["estimate", "se"]] - both[["estimate_r", "se_r"]].to_numpy()).abs()
    apart = apart.div(both["se_r"].clip(lower=TOLERANCE), axis="index").fillna(np.inf)
    p_apart = (np.log(both["p"]) / np.log(both["p_r"]) - 1).abs().fillna(np.inf)
    widened = both["note"].fillna("").str.contains("widened")
    return (
        both[["analysis", "key"]]
        .join(apart.mask(is_test, axis="index"))
        .assign(p=p_apart.where(is_test & ~widened), widened=widened)
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("study", type=Path)
    clocks = clocks_of(parser.parse_args().study, jobs=1)
    _ = clocks.all, clocks.trained_on_death  # Scoring is no part of either side's time.
    with threadpool_limits(1):
        ours, our_seconds = our_results(clocks)
    theirs, r_seconds = r_results(clocks)

    refused = ours[ours["p"].isna() & ours["estimate"].isna() & ours["note"].notna()]
    for row in refused.itertuples():
        print(f"No estimate for {row.key}: {row.note}")
    found = differences(ours, theirs)
    found = found[~found["key"].isin(refused["key"])]
    by_analysis = found.groupby("analysis", dropna=False)
    largest = by_analysis[["estimate", "se", "p"]].max()
    print("Largest differences from R, in standard errors, or as a share of log p.")
    counted = largest.assign(compared=by_analysis.size(), widened=by_analysis["widened"].sum())
    print(counted.to_string(float_format="{:.1g}".format, na_rep="-"))
    wrong = found[found[["estimate", "se", "p"]].gt(TOLERANCE).any(axis="columns")]
    if len(wrong):
        print(f"\nThese differ by more than {TOLERANCE}:\n{wrong.to_string()}")
    seconds = pd.DataFrame({"bioage": our_seconds, "R": r_seconds})
    seconds.loc["all"] = seconds.sum()
    seconds["ratio"] = seconds["R"] / seconds["bioage"]
    print(f"\nCPU seconds\n{seconds.round(1)}")
    return int(len(wrong) > 0 or seconds.loc["all", "ratio"] < LEAST_SPEED_UP)


if __name__ == "__main__":
    raise SystemExit(main())
