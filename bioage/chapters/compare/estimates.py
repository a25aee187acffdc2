"""Each cohort's main estimates, and their pooling where they measure the same thing."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from bioage.chapters.compare.tables import ALIKE, PER_YEAR
from bioage.clocks.clock_set import ClockSet
from bioage.clocks.labels import WITHOUT
from bioage.clocks.stack_clock import REFERENCE_STACK
from bioage.cohort.exposure import Exposure
from bioage.cohort.frames import nested_models
from bioage.documents.findings import rows_with
from bioage.results import Results
from bioage.stats.pooling import pool
from bioage.stats.ranks import q_values
from bioage.tables.marks import mark_of, record
from bioage.tables.shape import POOLED, WITHHELD

NUMBERS = ["estimate", "ci_low", "ci_high", "se", "p", "n"]
POOLING = ["cohorts", "pooled_from", "tau2", "i2", "p_heterogeneity"]
BODY_SHAPE_STEPS = {"absi": 0.01, "whtr": 0.1}


@dataclass(frozen=True)
class AnalysedCohort:
    """One cohort's clocks, and the published results of its own report."""

    clocks: ClockSet
    results: Results

    def rows(self, table: str, **keys: Any) -> list[dict]:
        """Return the rows of a result table that have these values, or none if it didn't run."""
        if (rows := self.results.tables.get(table)) is None:
            return []
        return rows_with(rows, **keys).to_dict("records")


def estimates_of(members: Mapping[str, AnalysedCohort]) -> pd.DataFrame:
    """Return every cohort's estimates in years, and never in SDs, which differ between cohorts."""
    rows = [
        {key: row[key] for key in ALIKE + NUMBERS}
        | {"cohort": name, "note": row.get("note", ""), WITHHELD: record({"n": mark_of(row, "n")})}
        for name, member in members.items()
        if member.clocks.headline_clock.in_years
        for find in (_gaps, _associations, _hazards)
        for row in find(member)
    ]
    table = pd.DataFrame(rows, columns=[*ALIKE, "cohort", *NUMBERS, "note", WITHHELD])
    # Where every cohort adjusts for the same covariates, the gap without them would add nothing.
    adjusted = table[table["analysis"].eq("exposure") & table["model"].eq("adjusted")]
    differ = adjusted.groupby("outcome")["adjusted_for"].nunique().gt(1)
    return table[table["model"].ne("age_sex") | table["outcome"].isin(differ.index[differ])]


def with_pooled(estimates: pd.DataFrame, kept_apart: Mapping[str, str]) -> pd.DataFrame:
    """Return each set of like estimates followed by their pooled one, whose `cohort` is "all"."""
    parts = []
    for key, alike in estimates.groupby(ALIKE, sort=False):
        reason = alike["cohort"].map(kept_apart)
        parts.append(alike.assign(note=reason.astype(object).fillna(alike["note"])))
        used = alike[reason.isna() & alike["estimate"].notna() & alike["se"].gt(0)]
        if len(used) > 1:
            pooled = pool(used, ratio=used["measure"].iloc[0].endswith("_ratio"))
            about = {"cohort": POOLED, "pooled_from": ", ".join(used["cohort"]), WITHHELD: ""}
            n = used["n"].sum(skipna=False)  # Unknown if a cohort's is withheld.
            parts.append(pooled.assign(**dict(zip(ALIKE, key, strict=True)), **about, n=n))
    table = pd.concat(parts, ignore_index=True)
    family = [table["analysis"], table["model"], table["cohort"].eq(POOLED)]
    table["q"] = table.groupby(family)["p"].transform(q_values)
    return table.reindex(columns=[*ALIKE, "cohort", *NUMBERS, "q", *POOLING, "note", WITHHELD])


def _adjusted_for(names: Iterable[str]) -> str:
    return ", ".join(["age", "sex", *sorted(set(names))])


def _gaps(member: AnalysedCohort) -> Iterator[dict]:
    cohort = member.clocks.cohort
    for exposure in cohort.exposures:
        last = nested_models(cohort, "exposure", exposure)[-1]
        for model, number, covariates in (
            ("age_sex", 1, ()),
            ("adjusted", last.number, last.names),
        ):
            rows = _by_reference_clock(member, exposure, model)
            for row in rows or _by_headline(member, exposure, number):
                yield row | {
                    "analysis": "exposure",
                    "outcome": exposure.label.casefold(),
                    "contrast": _exposure_contrast(exposure, row["term"], member),
                    "model": model,
                    "adjusted_for": _adjusted_for(covariates),
                }


def _by_reference_clock(member: AnalysedCohort, exposure: Exposure, model: str) -> list[dict]:
    """Return the first exposure's gaps by the clock of its reference group, if one was trained."""
    if exposure is not member.clocks.cohort.exposures[0]:
        return []
    everyone = dict.fromkeys(["sex", "age_band", "risk_group"], POOLED)
    keys = {"clock": REFERENCE_STACK.name, "measure": "gap_years", "model": model} | everyone
    return [row | {"term": row["level"]} for row in member.rows("exposure_effect", **keys)]


def _by_headline(member: AnalysedCohort, exposure: Exposure, model: int) -> list[dict]:
    """Return the gaps by the headline clock, less any markers that measure the exposure."""
    headline, terms = member.clocks.headline_clock.name, exposure.exposed or ("unit",)
    keys = {"exposure": exposure.name, "measure": "gap_years", "model": model}
    rows = member.rows("exposure_models", clock=headline + WITHOUT + exposure.name, **keys)
    rows = rows or member.rows("exposure_models", clock=headline, **keys)
    return [row for row in rows if row["term"] in terms]


def _exposure_contrast(exposure: Exposure, term: str, member: AnalysedCohort) -> str:
    if not exposure.is_continuous:
        return f"{term} against {exposure.reference}".casefold()
    if exposure.scale == "log2":
        return "per doubling"
    return f"per {exposure.unit}" if exposure.unit else f"per unit, {_in_its_unit(member)}"


def _in_its_unit(member: AnalysedCohort) -> str:
    """Another table may have the column in another unit, so this keeps their estimates apart."""
    return f"in the unit of table {member.clocks.cohort.data_hash[:6]}"


def _associations(member: AnalysedCohort) -> Iterator[dict]:
    """Yield each outcome's estimate by the headline, less any markers that diagnose it."""
    cohort, headline = member.clocks.cohort, member.clocks.headline_clock.name
    diseases = sorted({disease.column for disease in cohort.study.diseases})
    for row in member.rows("associations", whole_clock=headline, model="adjusted", circular=False):
        if row["per"] not in ("year", "unit"):
            continue
        outcome, contrast = row["outcome"], PER_YEAR
        itself = diseases if row["kind"] == "count" else [outcome]
        covariates = list(nested_models(cohort, "health", but=itself)[-1].names)
        if row["kind"] == "body shape":
            step = BODY_SHAPE_STEPS[outcome]
            row |= {name: row[name] * step for name in ("estimate", "ci_low", "ci_high", "se")}
            row["measure"], contrast = "years", f"per {step:g}"
            covariates += ["BMI"] * member.results.chapters["health"].facts["adjusted_for_bmi"]
        elif row["kind"] == "count":
            contrast += f", counting {', '.join(diseases)}"
        elif row["kind"] == "continuous":
            contrast += f", {_in_its_unit(member)}"
        yield row | {
            "analysis": "health",
            "clock": headline,
            "contrast": contrast,
            "adjusted_for": _adjusted_for(covariates),
        }


def _hazards(member: AnalysedCohort) -> Iterator[dict]:
    keys = {"sample": "everyone", "model": "age_sex", "per": "year", "measure": "hazard_ratio"}
    for row in member.rows("hazard_ratios", clock=member.clocks.headline_clock.name, **keys):
        yield row | {
            "analysis": "mortality",
            "outcome": row["endpoint"],
            "contrast": "per year of age acceleration",
            "model": "adjusted",
            "adjusted_for": _adjusted_for([]),
        }
