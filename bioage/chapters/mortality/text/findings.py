"""What the mortality tables allow one to say."""

from typing import Any

import pandas as pd

from bioage.documents import formats
from bioage.documents.claims import choose, claim
from bioage.documents.document import Document
from bioage.documents.markdown import Markdown, paragraph, sentence

_SPLINE_GAIN = ["c_gain_spline", "c_gain_spline_low", "c_gain_spline_high"]
_NAMES = {
    "stack": "the stack",
    "mortality": "the mortality clock",
    "phenoage": "PhenoAge",
    "dysregulation": "dysregulation",
}


def facts(doc: Document) -> dict[str, Any]:
    return doc.results.chapters["mortality"].facts


def adjusters(doc: Document) -> str:
    """What the adjusted model adds to age and sex; empty if there is no such model."""
    exposure = [doc.study.exposure.column] if doc.study.exposure else []
    columns = dict.fromkeys([*exposure, *doc.study.covariates_for("mortality")])
    return formats.listed(map(doc.labels.inline, columns))


def summary(doc: Document) -> Markdown:
    return paragraph(_headline(doc), _gains_in_brief(doc))


def who(doc: Document) -> Markdown:
    everyone, common = _ratio(doc, "age_sex"), _ratio(doc, "age_sex", sample="common")
    absent = [name for name in ("phenoage", "kdm", "dysregulation") if name not in _clocks(doc)]
    return paragraph(
        sentence(
            "Of {n:.0f} people followed for a median of {years:.1f} years, {deaths:.0f} died.",
            n=everyone.n,
            years=facts(doc)["median_follow_up"],
            deaths=everyone.deaths,
        ),
        "Follow-up runs from each person's first visit." if facts(doc)["repeat_visits"] else None,
        sentence("Clocks are compared on the {n:.0f} people who have all of them.", n=common.n)
        if facts(doc)["samples_differ"]
        else None,
        sentence(
            "The cohort lacks the markers or the people to compute {clocks}.",
            clocks=formats.listed((_name(doc, name) for name in absent), "or"),
        )
        if absent
        else None,
    )


def hazards(doc: Document) -> Markdown:
    further, years = adjusters(doc), facts(doc)["early_years"]
    return paragraph(
        _headline(doc),
        f"For one year of acceleration it was {_in_words(_ratio(doc, 'age_sex', 'year'), 3)}.",
        f"Adjusted also for {further}, the ratio for one SD was "
        f"{_in_words(_ratio(doc, 'adjusted'))}."
        if further
        else None,
        f"With the deaths of the first {years} years left out{' as well' if further else ''}, "
        "since a last illness may already have changed the markers, the ratio for one SD was "
        f"{_in_words(_ratio(doc, 'late'))}.",
    )


def proportionality(doc: Document) -> Markdown:
    tests = doc.tables["proportional_hazards"].dropna(subset="q")
    if tests.empty:
        return paragraph("Proportional hazards could not be tested.")
    changing = tests.loc[tests["q"] < 0.05, "clock"].unique()
    if not len(changing):
        return sentence(
            "No clock that could be tested showed clear evidence against proportional hazards "
            "(@tbl-proportional-hazards)."
        )
    return sentence(
        "The hazard ratio changed during follow-up for {clocks} (q < 0.05, "
        "@tbl-proportional-hazards), so read it as an average over this length of follow-up.",
        clocks=formats.listed(_name(doc, name) for name in changing),
    )


def curves(doc: Document) -> Markdown | None:
    rows = (
        doc.tables["survival_curves"].query("clock == 'stack' and time > 0").dropna(subset="ci_low")
    )
    low, high = (rows[rows["quartile"].eq(quartile)].set_index("time") for quartile in (1, 4))
    times = low.index.intersection(high.index)
    if times.empty:
        return None
    time = times[times <= max(10, times.min())].max()
    return sentence(
        "At year {time}, survival was {low} in the stack's youngest-looking quarter, and {high} in "
        "its oldest-looking (@fig-survival-by-quartile).",
        time=f"{time:g}",
        low=_percent(low.loc[time]),
        high=_percent(high.loc[time]),
    )


def discrimination(doc: Document) -> Markdown:
    rows = _compared(doc)
    base = rows.iloc[0]
    if not formats.is_known(base.c_age_sex):
        return paragraph("Too few of the people who have every clock died for C to be compared.")
    verdicts = {name: claim(*row[_SPLINE_GAIN]) for name, row in rows.iterrows()}
    templates = {
        "higher": "It rose on adding {clocks}.",
        "unclear": "It did not clearly change on adding {clocks}.",
        "lower": "It fell on adding {clocks}.",
    }
    changes = [
        sentence(template, clocks=formats.listed(named, "or"))
        for verdict, template in templates.items()
        if (named := [_name(doc, str(name)) for name in verdicts if verdicts[name] == verdict])
    ]
    return paragraph(
        sentence(
            "Clocks were added to age and sex one at a time, each as a spline (@tbl-mortality). "
            "Age and sex alone gave a C-index of {c}.",
            c=formats.estimate_in_words(base.c_age_sex, base.c_age_sex_low, base.c_age_sex_high, 3),
        ),
        *changes,
        _against_phenoage(doc),
    )


def calibration(doc: Document) -> Markdown:
    table = doc.tables["mortality_calibration"]
    overall = table["group"].eq("all")
    # Errors in high and low risks can cancel in the mean.
    groups = table[~overall].dropna(subset=["predicted", "ci_low"])
    return paragraph(
        *(_calibration_at(row) for _, row in table[overall].iterrows()),
        sentence(
            "The prediction lay within the observed risk's interval for {within} of the {count} "
            "points in @fig-risk-calibration.",
            within=int(groups["predicted"].between(groups["ci_low"], groups["ci_high"]).sum()),
            count=len(groups),
        )
        if len(groups)
        else None,
    )


def _calibration_at(row: pd.Series) -> Markdown:
    if not (formats.is_known(row.predicted) and formats.is_known(row.ci_low)):
        return sentence("Too few died within {years} years to judge that risk.", years=row.horizon)
    return sentence(
        "The mean predicted {years}-year risk was {predicted}, and the observed risk {observed}: "
        "in all, the clock predicted {verdict}.",
        years=row.horizon,
        predicted=formats.percent(row.predicted),
        observed=_percent(row),
        verdict=choose(
            row.estimate,
            row.ci_low,
            row.ci_high,
            null=row.predicted,
            higher="too few deaths",
            lower="too many deaths",
            unclear="neither clearly too many deaths nor too few",
        ),
    )


def _headline(doc: Document) -> Markdown:
    row = _ratio(doc, "age_sex")
    if claim(row.estimate, row.ci_low, row.ci_high) == "not estimable":
        return paragraph("The stack's association with death could not be estimated.")
    return sentence(
        "At equal age and sex, looking older on the stack {went}: the hazard ratio for one SD of "
        "acceleration ({sd:.1f} years) was {ratio}, from {deaths:.0f} deaths among {n:.0f} people.",
        went=choose(
            row.estimate,
            row.ci_low,
            row.ci_high,
            null=1,
            higher="went with higher mortality",
            lower="went with lower mortality",
            unclear="was not clearly associated with mortality",
        ),
        sd=row.sd,
        ratio=_in_words(row),
        deaths=row.deaths,
        n=row.n,
    )


def _gains_in_brief(doc: Document) -> Markdown | None:
    rows = _compared(doc).dropna(subset="c_gain_spline")
    gains = [
        f"{formats.estimate_in_words(gain, low, high, 3)} for {_name(doc, name)}"
        for name, gain, low, high in rows[_SPLINE_GAIN].itertuples()
        if name in ("stack", "phenoage", "mortality")
    ]
    if not gains:
        return None
    opening = "Among the {n:.0f} people who have every clock, age"
    return sentence(
        (opening if facts(doc)["samples_differ"] else "Age")
        + " and sex alone had a C-index of {c:.3f}. Adding a clock as a spline changed it by "
        "{gains}.",
        c=rows["c_age_sex"].iloc[0],
        n=rows["n"].iloc[0],
        gains=formats.listed(gains),
    )


def _against_phenoage(doc: Document) -> Markdown | None:
    if not {"mortality", "phenoage"} <= set(_clocks(doc)):
        return None
    row = doc.tables["against_phenoage"].query("clock == 'mortality' and shape == 'spline'").iloc[0]
    return sentence(
        "The mortality clock's C was {direction} PhenoAge's, with a difference of {gap}. The "
        "mortality clock has the advantage of having learned from this cohort, which PhenoAge "
        "did not.",
        direction=choose(
            row.estimate,
            row.ci_low,
            row.ci_high,
            higher="higher than",
            lower="lower than",
            unclear="not clearly different from",
            not_estimable="not comparable with",
        ),
        gap=_in_words(row, 3),
    )


def _ratio(doc: Document, model: str, per: str = "sd", sample: str = "everyone") -> pd.Series:
    table = doc.tables["hazard_ratios"].set_index(["clock", "sample", "model", "per"])
    return table.loc[("stack", sample, model, per)]


def _compared(doc: Document) -> pd.DataFrame:
    return doc.tables["mortality"].query("sample == 'common' and split == 'all'").set_index("clock")


def _clocks(doc: Document) -> list[str]:
    return facts(doc)["clocks"]


def _name(doc: Document, clock: str) -> str:
    return _NAMES.get(clock) or doc.labels(clock)


def _in_words(row: pd.Series, digits: int = 2) -> str:
    return formats.estimate_in_words(row.estimate, row.ci_low, row.ci_high, digits)


def _percent(row: pd.Series) -> str:
    bounds = formats.interval(100 * row.ci_low, 100 * row.ci_high, 1)
    return f"{formats.percent(row.estimate)} (95% CI {bounds})"
