"""Sentences for the analyses that stand beside the gap."""

from collections import Counter

import pandas as pd

from bioage.chapters.exposure.text.findings import SIGNIFICANT, reverses
from bioage.chapters.exposure.text.rows import (
    band_gaps,
    bounds,
    effect,
    facts,
    group,
    in_words,
    levels,
    reference_group,
    select,
)
from bioage.documents import formats
from bioage.documents.claims import choose
from bioage.documents.document import Document
from bioage.documents.markdown import Markdown, paragraph, sentence

BALANCED = 0.1


def ratios(doc: Document) -> Markdown:
    level = levels(doc)[0]
    crude, adjusted = (
        effect(doc, "log2_ratio", model, level=level).iloc[0] for model in ("crude", "adjusted")
    )
    test = select(doc.tables["exposure_rank_tests"], level=level).iloc[0]
    return sentence(
        "Over all ages, the mean ratio in {exposed} less that in {reference} was {crude}, with "
        "{test} {p}. That comparison mixes the exposure with any difference in age between "
        "the groups. Adjusted as the gap is, the difference was {adjusted}.",
        exposed=group(level),
        reference=reference_group(doc),
        crude=in_words(crude, "", 3),
        test="unweighted Mann-Whitney" if facts(doc)["weighted"] else "Mann-Whitney",
        p=formats.p_value(test["p"], "p"),
        adjusted=in_words(adjusted, "", 3),
    )


def risk_groups(doc: Document) -> Markdown:
    level = levels(doc)[0]
    rows = effect(doc, "gap_years", level=level, risk_group=None).query("risk_group != 'all'")
    claims = [
        choose(*bounds(row), higher="above zero", lower="below zero", unclear="unclear")
        for _, row in rows.iterrows()
    ]
    numbers = {1: "one", 2: "two", 3: "three", 4: "all four"}
    counted = [f"{how} in {numbers[count]}" for how, count in Counter(claims).most_common()]
    finding = sentence(
        "The paper divides people into four groups, by the ratio of total to HDL cholesterol and "
        "by glucose. The adjusted gap of {exposed} was {counted}.",
        exposed=group(level),
        counted=formats.listed(counted) or "not estimable",
    )
    return paragraph(finding, risk_group_basis(doc))


def risk_group_basis(doc: Document) -> Markdown:
    found = facts(doc)
    glucose = (
        "The groups use fasting glucose."
        if found["risk_fasted"]
        else "The groups use a glucose that is not known to be fasting, whereas the paper's was."
    )
    weights = {
        "fasting_weight": "Their gaps and means use the survey's fasting weights.",
        "weight": "Their gaps and means use the survey's main weights.",
        None: "They could not be weighted, as the study names no weight for people who fasted.",
    }
    return paragraph(glucose, weights[found["risk_weight"]] if found["weighted"] else None)


def markers(doc: Document) -> Markdown:
    level = levels(doc)[0]
    parts = select(doc.tables["exposure_markers"], level=level).set_index("marker")
    if "remainder" not in parts.index:
        return sentence("The gap of {exposed} could not be divided.", exposed=group(level))
    clear = parts[parts["q"] < SIGNIFICANT].sort_values("estimate", key=abs, ascending=False)
    sides = {"older": clear[clear["estimate"] > 0], "younger": clear[clear["estimate"] < 0]}
    found = [
        sentence(
            "The largest parts by which {exposed} looked {direction} came from {markers}.",
            exposed=group(level),
            direction=direction,
            markers=_with_parts(doc, side.head(3)),
        )
        for direction, side in sides.items()
        if len(side)
    ]
    remainder = sentence(
        "The remainder, which no single marker accounts for, was {years}.",
        years=in_words(parts.loc["remainder"], digits=2),
    )
    none = sentence("No single marker's part was clear, allowing for the number of markers.")
    return paragraph(*found or [none], _cancelling(clear["estimate"]), remainder)


def _cancelling(clear: pd.Series) -> Markdown | None:
    older, younger = clear[clear > 0].sum(), clear[clear < 0].sum()
    if min(older, -younger) <= abs(older + younger):
        return None
    return sentence(
        "The clear parts largely cancel ({older:+.1f} and {younger:+.1f} years in all), so the "
        "gap is a small balance of opposite parts.",
        older=older,
        younger=younger,
    )


def _with_parts(doc: Document, parts: pd.DataFrame) -> str:
    return formats.listed(
        f"{doc.labels.inline(marker)} ({formats.number(years, 2, signed=True)} years)"
        for marker, years in parts["estimate"].items()
    )


def comparators(doc: Document) -> Markdown:
    level = levels(doc)[0]
    overall = sentence(
        "Against {reference}, the adjusted score of {exposed} was {found}.",
        reference=reference_group(doc),
        exposed=group(level),
        found=_on_each_clock(doc, level=level),
    )
    return paragraph(overall, _where_younger(doc, level) if reverses(doc, level) else None)


def _where_younger(doc: Document, level: str) -> Markdown:
    """Whether the other clocks follow the reference clock below zero."""
    band = band_gaps(doc, level).sort_values("estimate")["age_band"].iloc[0]
    return sentence(
        "At ages {band}, where the reference-group clock found that group youngest, its score was "
        "{found}.",
        band=band,
        found=_on_each_clock(doc, level=level, age_band=band),
    )


def _on_each_clock(doc: Document, **keys: str) -> str:
    by_claim: dict[str, list[str]] = {}
    for clock in facts(doc)["comparators"]:
        for _, row in effect(doc, "gap_years", clock=clock, **keys).iterrows():
            by_claim.setdefault(choose(*bounds(row)), []).append(doc.labels.inline(clock))
    return "; ".join(f"{how} on {formats.listed(names)}" for how, names in by_claim.items())


def network(doc: Document) -> Markdown:
    row = effect(doc, "gap_years", level=levels(doc)[0], clock="network").iloc[0]
    return sentence(
        "Under the paper's own kind of clock, the age network that cross-validation preferred, "
        "the adjusted gap was {gap} among the people whom it scores. Its gaps by age band are "
        "in @tbl-exposure-network-gap, and its log2 ratios in @tbl-exposure-network-tests.",
        gap=in_words(row),
    )


def dose(doc: Document) -> Markdown:
    curves = doc.tables["exposure_dose"].groupby("level", sort=False)
    return paragraph(*(_dose(doc, str(level), curve) for level, curve in curves))


def _dose(doc: Document, level: str, curve: pd.DataFrame) -> Markdown:
    low, high = curve.iloc[0], curve.iloc[-1]
    varied = low["p_dose"] < SIGNIFICANT
    return sentence(
        "In {exposed} the gap {varied} with {name} ({p}; n = {n:.0f}): it was {low} at a dose of "
        "{least}, and {high} at {most}.",
        exposed=group(level),
        varied="varied" if varied else "did not clearly vary",
        name=dose_name(doc),
        p=formats.p_value(low["p_dose"], "p"),
        n=low["n_exposed"],
        low=in_words(low),
        least=formats.significant(low["dose"], 2),
        high=in_words(high),
        most=formats.significant(high["dose"], 2),
    )


def dose_name(doc: Document) -> str:
    assert doc.study.exposure is not None
    return doc.labels.inline(doc.study.exposure.dose)


def matching(doc: Document) -> Markdown:
    gaps = select(doc.tables["exposure_matched"], model="adjusted").set_index("level")
    balance = select(doc.tables["exposure_balance"], stage="after")
    found: list[str] = []
    for level in levels(doc):
        if level not in gaps.index:
            found.append(sentence("Too few of {exposed} found a match.", exposed=group(level)))
            continue
        own = balance[balance["level"] == level]
        worst = own["estimate"].abs().max()
        found.append(
            sentence(
                "In {pairs:.0f} pairs, the adjusted gap of {exposed} was {gap}. The largest "
                "standardised difference left was {worst:.2f}{verdict}.",
                pairs=own["n_exposed"].max(),
                exposed=group(level),
                gap=in_words(gaps.loc[level]),
                worst=worst,
                verdict=", so the pairs are not well balanced" if worst > BALANCED else "",
            )
        )
    return paragraph(*found)
