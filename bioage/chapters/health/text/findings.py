"""The health chapter's findings. Each rests on the adjusted result that is not circular."""

import pandas as pd

from bioage.chapters.health.text import rows as find
from bioage.documents import formats
from bioage.documents.claims import choose, claim
from bioage.documents.document import Document
from bioage.documents.markdown import Markdown, paragraph, paragraphs, sentence

OVERDISPERSED = 1.2
_VERDICTS = {
    "higher": ("went with **more** {names}", "and"),
    "lower": ("went with **less** {names}", "and"),
    "unclear": ("was **not clearly associated** with {names}", "or"),
}


def _pairs(doc: Document, query: str) -> list[tuple[pd.Series, pd.Series | None]]:
    """Each of the stack's headline rows, with the row to conclude from, if there is one."""
    table = find.headline(doc.tables["associations"]).query(query)
    sound = {(row.outcome, row.term): row for _, row in find.sound(table).iterrows()}
    stack = table[table["clock"].eq("stack")]
    return [(row, sound.get((row.outcome, row.term))) for _, row in stack.iterrows()]


def _allowed_for(doc: Document, body_shape: bool = False, others: bool = True) -> str:
    """Model 2's terms, for a sentence on body shape, on other outcomes, or on both."""
    facts = doc.results.chapters["health"].facts
    terms = ["age", "sex", *map(doc.labels.inline, facts["covariates"])]
    if not (body_shape and facts["adjusted_for_bmi"]):
        return formats.listed(terms)
    if others:
        return f"{formats.listed(terms)} (and BMI, for body shape)"
    return formats.listed(dict.fromkeys([*terms, "BMI"]))


def _difference(doc: Document, stack: pd.Series, sound: pd.Series | None) -> Markdown:
    """One difference in biological age, as a sentence."""
    name = find.outcome_name(stack.outcome, doc.labels, inline=True)
    if sound is None:
        return _inseparable(name)
    if not formats.is_known(sound.estimate):
        return _not_estimable(name, sound)
    return sentence(
        "Allowing for {allowed}, biological age{clock} was {contrast}.",
        allowed=_allowed_for(doc, body_shape=stack.kind == "body shape", others=False),
        clock=_without(stack),
        contrast=_contrast(name, sound),
    )


def _without(stack: pd.Series) -> Markdown:
    return Markdown(" without the ingredients" if stack.circular else "")


def _contrast(name: str, row: pd.Series) -> Markdown:
    return sentence(
        "**{direction}** {who}: {estimate}, {q}, n = {n:.0f}",
        direction=choose(
            row.estimate, row.ci_low, row.ci_high, unclear="not clearly higher or lower"
        ),
        who="with two or more diseases than with none"
        if row.term == "2+"
        else f"with each SD of {name}",
        estimate=find.in_words(row, "years"),
        q=_q(row),
        n=row.n,
    )


def _is_fragile(row: pd.Series) -> bool:
    """The interval is clear of no association, but not the q-value."""
    verdict = claim(row.estimate, row.ci_low, row.ci_high, find.null_of(row))
    return verdict != "unclear" and row.q >= 0.05


def _q(row: pd.Series) -> str:
    caveat = "though not after allowing for multiple tests, " if _is_fragile(row) else ""
    return caveat + formats.p_value(row.q, "q")


def _inseparable(name: str) -> Markdown:
    return sentence(
        "Every marker of the clock is an ingredient of {name}, so that association is circular "
        "and **supports no conclusion**.",
        name=name,
    )


def _not_estimable(name: str, row: pd.Series) -> Markdown:
    why = row.note or "a group is too small to report"
    return sentence("There is no estimate for {name}: {why}.", name=name, why=why)


def _with_ingredients(stack: pd.Series, sound: pd.Series | None) -> Markdown | None:
    if sound is None or not stack.circular or not formats.is_known(stack.estimate + sound.estimate):
        return None
    template, lost = "The full stack gave {estimate}.", 0.0
    if claim(stack.estimate, stack.ci_low, stack.ci_high) != "unclear":
        lost = 1 - sound.estimate / stack.estimate
    if lost >= 1:
        template = "The full stack gave {estimate}, none of which remained without the ingredients."
    elif lost > 0.5:
        template = (
            "The full stack gave {estimate}, so most of its association ({lost}) disappeared when "
            "the ingredients were left out."
        )
    elif lost > 0.1:
        template = (
            "The full stack gave {estimate}, of which {lost} disappeared when the ingredients were "
            "left out."
        )
    return sentence(template, estimate=find.in_words(stack, "years"), lost=formats.percent(lost, 0))


def _sound_row(doc: Document, outcome: str, term: str) -> pd.Series | None:
    table = find.sound(doc.tables["associations"])
    rows = table[table["outcome"].eq(outcome) & table["term"].eq(term) & table["model"].ne("crude")]
    rows = rows.dropna(subset="estimate")
    return rows.iloc[0] if len(rows) else None


def body_shape(doc: Document) -> Markdown:
    blocks = []
    for stack, sound in _pairs(doc, "kind == 'body shape'"):
        parts = [_difference(doc, stack, sound), _with_ingredients(stack, sound)]
        if (trend := _sound_row(doc, stack.outcome, "trend")) is not None:
            course = choose(
                trend.estimate,
                trend.ci_low,
                trend.ci_high,
                higher="rose",
                lower="fell",
                unclear="had no clear trend",
            )
            parts.append(
                sentence(
                    "Across quintiles, biological age{clock} {course} ({p} for trend).",
                    clock=_without(stack),
                    course=course,
                    p=formats.p_value(trend.p, "p"),
                )
            )
        blocks.append(paragraph(*parts))
    return paragraphs(*blocks)


def disease_count(doc: Document) -> Markdown:
    ((stack, sound),) = _pairs(doc, "kind == 'count' and term == '2+'")
    parts = [_difference(doc, stack, sound), _with_ingredients(stack, sound)]
    if (rate := _sound_row(doc, find.COUNT, "biological_age")) is not None:
        parts.append(
            sentence(
                "For each further year of biological age{clock}, the number of diseases was "
                "{direction}: rate ratio {ratio}, {q}. The counts were {dispersed} (dispersion "
                "{dispersion:.2f}); the errors hold either way.",
                clock=_without(stack),
                direction=choose(rate.estimate, rate.ci_low, rate.ci_high, null=1),
                ratio=find.in_words(rate, digits=3),
                q=_q(rate),
                dispersed="overdispersed"
                if rate.dispersion > OVERDISPERSED
                else "not markedly overdispersed",
                dispersion=rate.dispersion,
            )
        )
    return paragraph(*parts)


def each_outcome(
    doc: Document, kinds: list[str], brief: bool = False, follows_on: bool = False
) -> Markdown:
    """Outcomes grouped by what their interval allows.

    brief: without numbers, for the summary. follows_on: the adjustment has just been named.
    """
    pairs = _pairs(doc, f"kind in {kinds}")
    found: dict[str, list[str]] = {verdict: [] for verdict in _VERDICTS}
    others = []
    for stack, sound in pairs:
        name = find.outcome_name(stack.outcome, doc.labels, inline=True)
        if sound is None:
            others.append(_inseparable(name))
        elif not formats.is_known(sound.estimate):
            others.append(_not_estimable(name, sound))
        else:
            verdict = claim(sound.estimate, sound.ci_low, sound.ci_high, find.null_of(sound))
            found[verdict].append(_described(name, sound, brief))
    clauses = [
        sentence(template, names=formats.listed(found[verdict], conjunction))
        for verdict, (template, conjunction) in _VERDICTS.items()
        if found[verdict]
    ]
    opening = sentence(
        "{adjusted}, a higher biological age {clauses}.",
        adjusted="Likewise adjusted" if follows_on else f"Allowing for {_allowed_for(doc)}",
        clauses=Markdown("; it ".join(clauses)),
    )
    details = [] if brief else [_which_clock(doc, pairs), *others]
    return paragraph(opening if clauses else None, *details)


def _described(name: str, row: pd.Series, brief: bool) -> str:
    remarks = []
    if not brief:
        measure = "OR" if row.measure == "odds_ratio" else "difference"
        digits = find.digits_of(row)
        estimate = formats.number(row.estimate, digits)
        bounds = formats.interval(row.ci_low, row.ci_high, digits)
        remarks.append(f"{measure} per SD {estimate}, 95% CI {bounds}")
    if _is_fragile(row):
        remarks.append(_q(row))
    return f"{name} ({'; '.join(remarks)})" if remarks else name


def _which_clock(doc: Document, pairs: list[tuple[pd.Series, pd.Series | None]]) -> Markdown | None:
    names = [
        find.outcome_name(stack.outcome, doc.labels, inline=True)
        for stack, sound in pairs
        if stack.circular and sound is not None
    ]
    template = "For {names}, this is from a clock without the outcome's ingredients."
    return sentence(template, names=formats.listed(names)) if names else None


def in_brief(doc: Document) -> Markdown:
    """For the first page: the first measure of body shape, the disease count, and the rest."""
    pairs = _pairs(doc, "kind == 'body shape'")[:1] + _pairs(doc, "term == '2+'")
    rows = [sound for _, sound in pairs if sound is not None and formats.is_known(sound.estimate)]
    contrasts = [
        _contrast(find.outcome_name(row.outcome, doc.labels, inline=True), row) for row in rows
    ]
    kinds = ["disease", "binary", "continuous"]
    outcomes = each_outcome(doc, kinds, brief=True, follows_on=bool(rows))
    if not (contrasts or outcomes):
        return sentence("No association with health could be estimated free of circularity.")
    allowed = _allowed_for(
        doc,
        body_shape=any(row.kind == "body shape" for row in rows),
        others=len(rows) > 1 or bool(outcomes),
    )
    openings = ["Allowing for {allowed}, biological age was {contrast}.", "It was {contrast}."]
    return paragraph(
        *(
            sentence(text, allowed=allowed, contrast=contrast)
            for text, contrast in zip(openings, contrasts, strict=False)
        ),
        outcomes,
        "None of these comes from a clock that takes the markers which define that outcome."
        if doc.ran("health.circularity")
        else None,
    )


def comparators(doc: Document) -> Markdown:
    """Each clock's clear associations, among the outcomes that are circular for no clock."""
    clocks = find.compared_clocks(doc.results.chapters["health"].facts)
    every = find.headline(doc.tables["associations"]).query("term != '2+'")
    table = every[every["clock"].isin(clocks)]
    unfair = table.loc[table["circular"].astype(bool) | table["estimate"].isna(), "outcome"]
    table = table[~table["outcome"].isin(unfair)]
    if table.empty:
        return sentence(
            "Every outcome is circular for some clock, or has no estimate, so none compares them "
            "fairly."
        )

    def names(rows: pd.DataFrame) -> str:
        outcomes = rows["outcome"].unique()
        return formats.listed(find.outcome_name(o, doc.labels, inline=True) for o in outcomes)

    sizes = every.groupby("clock")["n"].max()
    parts = [
        sentence(
            "In {sample} who have every clock, the clocks can be compared fairly on {names}, "
            "taking q < 0.05 as clear.",
            sample="the smaller sample" if sizes[clocks[0]] < sizes["stack"] else "the people",
            names=names(table),
        )
    ]
    for clock, rows in table.groupby("clock", sort=False):
        clear = rows[rows["q"].lt(0.05)]
        sides = {"rose": clear[clear["z"].gt(0)], "fell": clear[clear["z"].lt(0)]}
        found = [f"{verb} with {names(side)}" for verb, side in sides.items() if len(side)]
        parts.append(
            sentence(
                "{clock} {found}.",
                clock="The stack" if clock == clocks[0] else find.clock_name(clock, doc.labels),
                found=", and ".join(found) if found else "had no clear association",
            )
        )
    return paragraph(*parts)


def unchecked(doc: Document) -> Markdown | None:
    names = doc.results.chapters["health"].facts["no_known_ingredients"]
    if not names:
        return None
    return sentence(
        "No marker is known to compute or diagnose {names}. If one does in this study, name it "
        "under `ingredients` in the study file.",
        names=formats.listed((find.outcome_name(n, doc.labels, inline=True) for n in names), "or"),
    )
