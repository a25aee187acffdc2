"""What the gaps show, in sentences chosen by their estimates and intervals."""

import pandas as pd

from bioage.chapters.exposure.networks import text as exposure_networks
from bioage.chapters.exposure.text.rows import (
    allowed_for,
    band_gaps,
    bounds,
    effect,
    exposure_name,
    group,
    in_words,
    levels,
    reference_group,
    select,
    why_missing,
)
from bioage.documents import formats
from bioage.documents.claims import choose, claim
from bioage.documents.document import Document
from bioage.documents.markdown import Markdown, paragraph, sentence

SIGNIFICANT = 0.05


def summary(doc: Document) -> Markdown:
    level = levels(doc)[0]
    # Room is short, and a gap that changes with age matters more than the classifier.
    if _varies(doc, level):
        return paragraph(gap(doc, level), with_age(doc, level), shift(doc, level))
    return paragraph(gap(doc, level), shift(doc, level), exposure_networks.summary(doc))


def introduction(doc: Document) -> Markdown:
    return sentence(
        "The exposure is {exposure}. A clock with the headline recipe was trained on {reference} "
        "alone, and used to compare {exposed} with that reference. Nobody was scored by a model "
        "that had seen them.",
        exposure=exposure_name(doc),
        reference=reference_group(doc),
        exposed=formats.listed(map(group, levels(doc))),
    )


def gap(doc: Document, level: str) -> Markdown:
    row = effect(doc, "gap_years", level=level).iloc[0]
    finding = choose(
        *bounds(row),
        higher="{exposed} looked **older** than {reference}: the gap was {gap}",
        lower="{exposed} looked **younger** than {reference}: the gap was {gap}",
        unclear="{exposed} was **not clearly different** from {reference}: the gap was {gap}",
        not_estimable="{exposed} could not be compared with {reference}: {why}",
    )
    counted = ", n = {n:.0f}" if row[["n", "estimate"]].notna().all() else ""
    return sentence(
        "Allowing for {allowed}, " + finding + counted + ".",
        allowed=allowed_for(doc),
        exposed=f"the “{level}” {exposure_name(doc)} group",
        reference=reference_group(doc),
        gap=in_words(row),
        n=row["n"],
        why=why_missing(row),
    )


def shift(doc: Document, level: str) -> Markdown:
    row = effect(doc, "equivalent_years", level=level).iloc[0]
    test = formats.p_value(row["p_constant"], "p")
    doubted = row["p_constant"] < SIGNIFICANT
    if claim(*bounds(row)) == "not estimable":
        why = f"{why_missing(row)} ({test})" if doubted else why_missing(row)
        return sentence("The gap is not given in equivalent years of age: {why}.", why=why)
    ending = "."
    if row["p_constant"] >= SIGNIFICANT and _varies(doc, level):
        ending = (
            ". That one shift fits all ages ({test}), so the change in the gap may come from the "
            "shape of the clock's curve."
        )
    fewer = row["n"] < effect(doc, "gap_years", level=level).iloc[0]["n"]
    return sentence(
        "As a shift in age, the difference was equivalent to {years}"
        + (", n = {n:.0f}" if fewer else "")
        + (", though one shift fits all ages and sexes poorly ({test})." if doubted else ending),
        years=in_words(row),
        n=row["n"],
        test=test,
    )


def with_age(doc: Document, level: str) -> Markdown | None:
    trend = _trend(doc, level)
    if not formats.is_known(trend["p_any_shape"]):
        return None
    test = formats.p_value(trend["p_any_shape"], "p")
    if trend["p_any_shape"] >= SIGNIFICANT:
        return sentence(
            "The gap did not clearly change with age ({test}, allowing a curve).", test=test
        )
    bands = band_gaps(doc, level)
    if len(bands) < 2:
        return sentence("The gap changed with age ({test}).", test=test)
    if reverses(doc, level):
        return _reversal(bands, test)
    return sentence(
        "The gap changed with age ({test}): it was {course}.", test=test, course=_course(bands)
    )


def _course(bands: pd.DataFrame) -> Markdown:
    """The band where the gap is furthest on its clear side, and every band where it is unclear."""
    ranked = bands.sort_values("estimate")
    low, high = ranked.iloc[0], ranked.iloc[-1]
    unclear = [row["age_band"] for _, row in bands.iterrows() if claim(*bounds(row)) == "unclear"]
    extreme = "highest at ages {high_band}, {high}"
    if unclear and any(bands["ci_high"] < 0):
        extreme = "lowest at ages {low_band}, {low}"
    if not unclear:
        ending = ", and lowest at {low_band}, {low}"
    elif len(unclear) == len(bands):
        ending = ", but not clearly different from zero in any one band"
    else:
        ending = ", and not clearly different from zero at {unclear}"
    return sentence(
        extreme + ending,
        unclear=formats.listed(unclear, "or"),
        low=in_words(low),
        low_band=low["age_band"],
        high=in_words(high),
        high_band=high["age_band"],
    )


def reverses(doc: Document, level: str) -> bool:
    """The gap changes with age, and is clearly above zero in one band and below it in another."""
    bands = band_gaps(doc, level)
    return _varies(doc, level) and any(bands["ci_low"] > 0) and any(bands["ci_high"] < 0)


def _reversal(bands: pd.DataFrame, test: str) -> Markdown:
    older, younger = bands[bands["ci_low"] > 0], bands[bands["ci_high"] < 0]
    return sentence(
        "That average hides a gap that **reversed with age** ({test}). The group looked older at "
        "ages {older}, with a gap of up to {high}, and younger at {younger}, down to {low}.",
        test=test,
        older=formats.listed(older["age_band"]),
        high=in_words(older.sort_values("estimate").iloc[-1]),
        younger=formats.listed(younger["age_band"]),
        low=in_words(younger.sort_values("estimate").iloc[0]),
    )


def reading_a_reversal(doc: Document) -> str | None:
    if not any(reverses(doc, level) for level in levels(doc)):
        return None
    return (
        "Where the gap reverses, quote it by age band, and don't read looking younger as better "
        "health. People who are still exposed, alive and well enough to be examined late in life "
        "are a selected group. An exposure may also move markers in a way that the clock reads as "
        "older at one age and younger at another. These data can't tell the two apart."
    )


def per_decade(doc: Document, level: str) -> Markdown | None:
    trend = _trend(doc, level)
    gaps = band_gaps(doc, level)["estimate"].to_numpy()
    # A slope would misdescribe a gap that rises and then falls.
    is_humped = len(gaps) > 2 and not {gaps.argmin(), gaps.argmax()} <= {0, len(gaps) - 1}
    if claim(*bounds(trend)) == "not estimable" or (is_humped and _varies(doc, level)):
        return None
    return sentence(
        "Fitted as a straight line, the gap changed by {slope} for each decade of age.",
        slope=in_words(trend, digits=2),
    )


def everything_about(doc: Document, level: str) -> Markdown:
    return paragraph(
        gap(doc, level), with_age(doc, level), per_decade(doc, level), shift(doc, level)
    )


def accuracy(doc: Document) -> Markdown:
    errors = select(doc.tables["exposure_accuracy"], split="cv", measure="mae").set_index("level")
    level = levels(doc)[0]
    return sentence(
        "In cross-validation its mean absolute error was {usual} in {reference} and {other} in "
        "{exposed}.",
        usual=in_words(errors.loc[doc.labels.levels[0]]),
        reference=reference_group(doc),
        other=in_words(errors.loc[level]),
        exposed=group(level),
    )


def _varies(doc: Document, level: str) -> bool:
    return bool(_trend(doc, level)["p_any_shape"] < SIGNIFICANT)


def _trend(doc: Document, level: str) -> pd.Series:
    return select(doc.tables["exposure_age_trend"], level=level, model="adjusted").iloc[0]
