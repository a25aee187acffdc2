"""Each cohort's main estimates, and their pooling where they measure the same thing."""

from collections.abc import Iterable, Iterator, Mapping

import pandas as pd

from bioage.chapters.health.circularity import WITHOUT
from bioage.chapters.health.outcomes import COUNT
from bioage.results import Results
from bioage.stats.pooling import pool
from bioage.stats.ranks import q_values
from bioage.tables.disclosure import WITHHELD

# Estimates are pooled only if they agree in all of these.
ALIKE = ["analysis", "outcome", "contrast", "measure", "model", "adjusted_for"]
NUMBERS = ["estimate", "ci_low", "ci_high", "se", "p", "n"]
POOLING = ["cohorts", "pooled_from", "tau2", "i2", "p_heterogeneity"]
BODY_SHAPE_STEPS = {"absi": 0.01, "whtr": 0.1}
_PER_YEAR = "per year of biological age"


def estimates_of(cohorts: Mapping[str, Results]) -> pd.DataFrame:
    """Per year, and never per SD, since each cohort has an SD of its own."""
    rows = [
        {key: row[key] for key in ALIKE + NUMBERS}
        | {"cohort": name, "note": row.get("note", ""), WITHHELD: row.get(WITHHELD, "")}
        for name, results in cohorts.items()
        for find in (_gaps, _associations, _hazards)
        for row in find(results)
    ]
    table = pd.DataFrame(rows, columns=[*ALIKE, "cohort", *NUMBERS, "note", WITHHELD])
    # With one set of covariates throughout, the crude gap would add nothing.
    adjusted = table[table["analysis"].eq("exposure") & table["model"].eq("adjusted")]
    return table[table["model"] != "crude"] if adjusted["adjusted_for"].nunique() < 2 else table


def with_pooled(estimates: pd.DataFrame, kept_apart: Mapping[str, str]) -> pd.DataFrame:
    """After each set of like estimates, their pooled one, with `cohort` = "all"."""
    parts = []
    for key, alike in estimates.groupby(ALIKE, sort=False):
        reason = alike["cohort"].map(kept_apart)
        notes = alike["note"].mask(reason.notna(), "not pooled, as " + reason.astype("str"))
        parts.append(alike.assign(note=notes))
        used = alike[reason.isna() & alike["estimate"].notna() & alike["se"].gt(0)]
        if len(used) > 1:
            pooled = pool(used, ratio=used["measure"].iloc[0].endswith("_ratio"))
            about = {"cohort": "all", "pooled_from": ", ".join(used["cohort"]), WITHHELD: ""}
            n = used["n"].sum(skipna=False)  # Unknown if a cohort's is withheld.
            parts.append(pooled.assign(**dict(zip(ALIKE, key, strict=True)), **about, n=n))
    table = pd.concat(parts, ignore_index=True)
    family = [table["analysis"], table["model"], table["cohort"].eq("all")]
    table["q"] = table.groupby(family)["p"].transform(q_values)
    return table.reindex(columns=[*ALIKE, "cohort", *NUMBERS, "q", *POOLING, "note", WITHHELD])


def _adjusted_for(names: Iterable[str]) -> str:
    return ", ".join(["age", "sex", *sorted(set(names))])


def _rows(results: Results, table: str, query: str) -> list[dict]:
    found = results.tables.get(table)
    return [] if found is None else found.query(query, engine="python").to_dict("records")


def _gaps(results: Results) -> Iterator[dict]:
    exposure = results.study.exposure
    query = "clock == 'reference' and measure == 'gap_years' and "
    for row in _rows(results, "exposure_effect", query + "sex == age_band == risk_group == 'all'"):
        assert exposure is not None
        covariates = results.chapters["exposure"].facts["covariates"]
        yield row | {
            "analysis": "exposure",
            "outcome": (exposure.label or exposure.column).casefold(),
            "contrast": f"{row['level']} against {exposure.reference}".casefold(),
            "adjusted_for": _adjusted_for(covariates if row["model"] == "adjusted" else []),
        }


def _associations(results: Results) -> Iterator[dict]:
    """Each outcome with the headline recipe, less any markers that compute or diagnose it."""
    study = results.study
    diseases = sorted({disease.column for disease in study.diseases})
    query = "model == 'adjusted' and per in ['year', 'unit'] and not circular"
    for row in _rows(results, "associations", query):
        if row["clock"] != "stack" and not row["clock"].startswith(WITHOUT):
            continue
        facts, outcome, contrast = results.chapters["health"].facts, row["outcome"], _PER_YEAR
        itself = diseases if outcome == COUNT else [outcome]
        covariates = [name for name in facts["covariates"] if name not in itself]
        if row["kind"] == "body shape":
            step = BODY_SHAPE_STEPS[outcome]
            row |= {name: row[name] * step for name in ("estimate", "ci_low", "ci_high", "se")}
            row["measure"], contrast = "years", f"per {step:g}"
            covariates += ["BMI"] * facts["adjusted_for_bmi"]
        elif row["kind"] == "count":
            contrast += f", counting {', '.join(diseases)}"
        elif row["kind"] == "continuous":  # Another table may have it in another unit.
            contrast += f", in the unit of table {results.run['data_hash'][:6]}"
        yield row | {
            "analysis": "health",
            "contrast": contrast,
            "adjusted_for": _adjusted_for(covariates),
        }


def _hazards(results: Results) -> Iterator[dict]:
    query = "clock == 'stack' and sample == 'everyone' and model == 'age_sex' and per == 'year'"
    for row in _rows(results, "hazard_ratios", query):
        yield row | {
            "analysis": "mortality",
            "outcome": "death",
            "contrast": "per year of age acceleration",
            "measure": "hazard_ratio",
            "model": "adjusted",
            "adjusted_for": _adjusted_for([]),
        }
