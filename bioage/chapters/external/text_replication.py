"""The associations in both cohorts, side by side."""

import pandas as pd

from bioage.chapters.health.text import rows as find
from bioage.documents import formats
from bioage.documents.claims import claim
from bioage.documents.document import Document
from bioage.documents.markdown import Markdown, sentence
from bioage.documents.text.old_tables import Column

_MEASURES = {
    "difference": "difference per year",
    "odds_ratio": "OR per year",
    "rate_ratio": "rate ratio per year",
}
_CLEAR = ("higher", "lower")
# A result at home, if there is one, and in the second cohort.
Pair = tuple[pd.Series | None, pd.Series]


def _contrasts(doc: Document) -> pd.DataFrame:
    """A row for each cohort, clock and contrast. Ratios are per year, as cohorts' SDs differ."""
    parts = []
    if (gaps := doc.tables.get("external_gaps")) is not None:
        gaps = gaps[gaps["model"].eq("adjusted")]
        names = [f"Exposure gap, {level}, years" for level in gaps["level"]]
        parts.append(gaps.assign(contrast=names, null=0.0, circular=False))
    if (health := doc.tables.get("external_associations")) is not None:
        health = find.headline(health, per="year")
        units = health["measure"].map(_MEASURES).mask(find.in_years(health), "years")
        names = pd.Series(find.contrast_names(health, doc.labels), health.index) + ", " + units
        parts.append(health.assign(contrast=names, null=health["measure"].ne("difference") * 1.0))
    if (deaths := doc.tables.get("external_hazards")) is not None:
        deaths = deaths[deaths["model"].eq("age_sex") & deaths["per"].eq("year")]
        parts.append(deaths.assign(contrast="Death, HR per year", null=1.0, circular=False))
    return pd.concat(parts, ignore_index=True)


def _pairs(doc: Document) -> list[Pair]:
    rows = _contrasts(doc)
    home = {(r.clock, r.contrast): r for _, r in rows[rows["cohort"].eq("home")].iterrows()}
    external = rows[rows["cohort"].eq("external")]
    return [(home.get((row.clock, row.contrast)), row) for _, row in external.iterrows()]


def _claim(row: pd.Series) -> str:
    return claim(row.estimate, row.ci_low, row.ci_high, row.null)


def tally(doc: Document) -> Markdown | None:
    """Counts only this study's own clocks, and nothing circular."""
    if not doc.ran("external.associations"):
        return None
    verdicts = [
        (_claim(home), _claim(external))
        for home, external in _pairs(doc)
        if home is not None and home.clock != "phenoage"
        if not (home.circular or external.circular) and _claim(home) in _CLEAR and home.q < 0.05
    ]
    if not verdicts:
        return sentence(
            "No association that both cohorts can test was clear (q < 0.05), and free of "
            "circularity, in the first."
        )
    same = sum(home == external for home, external in verdicts)
    opposite = sum(external in _CLEAR for _, external in verdicts) - same
    outcomes = {
        "held in the second": same,
        "reversed": opposite,
        "could not be told from none there": len(verdicts) - same - opposite,
    }
    return sentence(
        "Of {clear} non-circular {associations} clear in the first cohort (q < 0.05), {outcomes}.",
        clear=len(verdicts),
        associations="association" if len(verdicts) == 1 else "associations",
        outcomes=formats.listed(
            f"{count or 'none'} {outcome}"
            for outcome, count in outcomes.items()
            if count or outcome == "held in the second"
        ),
    )


def tables(doc: Document) -> None:
    """This study's clocks, and PhenoAge in the appendix."""
    pairs = _pairs(doc)
    ours = [pair for pair in pairs if pair[1].clock != "phenoage"]
    caption = "Adjusted associations of {} in each cohort."
    _table(doc, "external_associations", caption.format("the frozen clocks"), ours)
    if published := [pair for pair in pairs if pair[1].clock == "phenoage"]:
        _table(doc, "external_phenoage", caption.format("PhenoAge"), published, appendix=True)


def _table(
    doc: Document, name: str, caption: str, pairs: list[Pair], appendix: bool = False
) -> None:
    lines = [
        external.filter(["contrast", "n", "q", "withheld"]).to_dict()
        | {
            "clock": find.clock_name(external.clock, doc.labels),
            "external": _cell(external),
            "home": "" if home is None else _cell(home),
            "n_home": None if home is None else home.n,
        }
        for home, external in pairs
    ]
    doc.table(
        name,
        caption,
        [
            Column("contrast", "", str),
            Column("home", "Development (95% CI)", str),
            Column("n_home", "n", 0),
            Column("external", "External (95% CI)", str),
            "n",
            "q",
        ],
        rows=pd.DataFrame(lines),
        group="clock",
        note="Ratios are per year of biological age. Hazard ratios are adjusted for age and sex, "
        "and the rest also for the covariates of each cohort, which also counts its own list of "
        "diseases. q is for the external cohort. † Circular: the clock takes ingredients of the "
        "outcome, so agreement shows little.",
        appendix=appendix,
    )


def _cell(row: pd.Series) -> str:
    return find.cell(row) + "†" * bool(row.circular)
