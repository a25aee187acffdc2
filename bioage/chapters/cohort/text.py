"""Sentences and printed tables about the cohort."""

import re
from typing import Any

import pandas as pd

from bioage.documents import formats
from bioage.documents.document import Document
from bioage.documents.markdown import Markdown, bullets, paragraph, paragraphs, sentence
from bioage.documents.text.old_tables import printed_counts

_ADVICE = re.compile(r" To use a column, .*")
_CHANGES = {
    "converted": "values converted",
    "blanked": "values blanked",
    "substituted": "values substituted",
    "rows dropped": "rows dropped",
}


def summary(doc: Document) -> Markdown:
    flow, size = doc.tables["participant_flow"], _sizes(doc)
    age = doc.tables["table_one"].query("section == 'people' and group == 'all'").iloc[0]
    who = "{rows} visits by {people} people" if _facts(doc)["repeat_visits"] else "{rows} people"
    # Table 1 may lack a few rows: those without an exposure level or a survey weight.
    is_everyone = formats.count(age["n"]) == size["rows", "all"]
    return paragraph(
        sentence(
            _opening(flow),
            read=printed_counts(flow, "remaining")[0],
            who=sentence(who, rows=size["rows", "all"], people=size["people", "all"]),
            markers=len(_facts(doc)["markers"]),
        ),
        sentence(
            "Their {weighted} age was {mean:.1f} years (SD {sd:.1f})."
            if is_everyone
            else "Among those in @tbl-table-one, the {weighted} age was {mean:.1f} years "
            "(SD {sd:.1f}).",
            weighted="weighted mean" if _facts(doc)["weighted"] else "mean",
            mean=age["mean"],
            sd=age["sd"],
        )
        if formats.is_known(age["mean"])
        else None,
    )


def missingness(doc: Document) -> Markdown:
    rows = doc.tables["missing_values"].query("section == 'markers'")
    patchy = rows[rows["n_missing"] != 0]
    if patchy.empty:
        return sentence("No marker had a missing value.")
    worst = patchy.dropna(subset="percent").nlargest(1, "percent").to_dict("records")
    return paragraph(
        sentence("{count} of {all} markers had missing values.", count=len(patchy), all=len(rows)),
        *(
            sentence(
                "The most often missing was {name}, in {percent:.1f}% of rows.",
                name=doc.labels.inline(row["variable"]),
                percent=row["percent"],
            )
            for row in worst
        ),
        "Gaps were filled within each fold, without age.",
    )


def changes(doc: Document) -> Markdown:
    notes = _notes(doc)
    if notes.empty:
        return sentence("Every column was used, and no value was converted, blanked or replaced.")
    totals = notes.groupby("kind")["values"].sum()
    counts = {what: totals.get(kind, 0) for kind, what in _CHANGES.items()}
    counts["columns unused"] = (notes["kind"] == "unused").sum()
    counted = [f"{what}, {formats.count(count)}" for what, count in counts.items() if count]
    left_out = notes[notes["kind"] == "left out"].groupby("detail", sort=False)["column"]
    return paragraphs(
        sentence(
            "@tbl-data-notes lists what was done to the table before anyone was excluded{counted}.",
            counted=f": {'; '.join(counted)}" if counted else "",
        ),
        "These markers were kept from the clocks:" if len(left_out) else None,
        bullets(_left_out(list(names.map(doc.labels)), str(why)) for why, names in left_out),
    )


def _left_out(names: list[str], reason: str) -> str:
    return f"{', '.join(names)}. {re.sub('^It ', 'Each ', reason) if len(names) > 1 else reason}"


def note_rows(doc: Document) -> pd.DataFrame:
    """One row for each kind of change, naming every column that had it."""
    notes = _notes(doc)
    counts = notes["values"].map(formats.count)
    names = notes["column"].map(doc.labels)
    listed = notes.assign(columns=(names + " (" + counts + ")").where(names != "", counts))
    rows = listed.groupby(["kind", "detail"], sort=False)["columns"].agg("; ".join).reset_index()
    return rows.assign(detail=rows["detail"].str[:1].str.upper() + rows["detail"].str[1:])


def jumps(doc: Document) -> Markdown:
    found = []
    for grouping, rows in doc.tables["marker_jumps"].groupby("grouping", sort=False):
        flagged, name = rows[rows["flagged"]], doc.labels.inline(grouping)
        if flagged.empty:
            found.append(sentence("No marker was flagged by {name}.", name=name))
            continue
        top = flagged.loc[flagged["estimate"].abs().idxmax()]
        found.append(
            sentence(
                "By {name}, {count} of {all} markers {were} flagged. The largest difference was in "
                "{marker}: {size} for {level} (n = {n:.0f}) against {reference}.",
                name=name,
                count=flagged["marker"].nunique(),
                were="was" if flagged["marker"].nunique() == 1 else "were",
                all=rows["marker"].nunique(),
                marker=doc.labels.inline(top["marker"]),
                size=formats.estimate_in_words(
                    top["estimate"], top["ci_low"], top["ci_high"], 2, "SD"
                ),
                level=top["level"],
                n=top["n"],
                reference=top["reference"],
            )
        )
    rule = sentence(
        "A marker is flagged when a level differs from the level in the middle by {smallest:.1f} "
        "SD or more at equal age and sex, with q < {q:.2f}.",
        **_facts(doc)["jumps"],
    )
    return paragraph(*found, rule)


def _jump_rule(doc: Document) -> Markdown:
    rule = _facts(doc)["jumps"]
    return paragraph(
        sentence(
            "Each marker's normal scores were regressed, unweighted, on each grouping and a spline "
            "of age in each sex. Levels with at least {fewest} people (the {most_levels} largest "
            "at most) were compared with the level in the middle, and flagged at a difference of "
            "{smallest:.1f} SD or more with q < {q:.2f} [@benjamini1995].",
            **rule,
        ),
        rule["sample"] and sentence("This check used a sample of {sample} rows.", **rule),
    )


def methods(doc: Document) -> Markdown:
    study, facts, size = doc.study, _facts(doc), _sizes(doc)
    rules, flow = study.eligibility, doc.tables["participant_flow"]
    fasting = [doc.labels.inline(name) for name in facts["fasting_markers"]]
    return paragraphs(
        paragraph(
            sentence(
                "The exclusion rules were, in order: {reasons}. A marker was left out "
                "if it was missing in {marker} or more of training rows, never varied, measured an "
                "exposure, or gave age away by its value or its presence. Missingness was judged "
                "on the markers that at least half of training rows had.",
                reasons="; ".join(map(doc.labels.inline, flow["reason"][1:])),
                marker=formats.percent(rules.marker_missing, 0),
            ),
            sentence(
                "{how} gave {train} training and {test} test rows.",
                how="The study's own split" if study.split else "A seeded 80/20 split of people",
                train=size["rows", "train"],
                test=size["rows", "test"],
            ),
            sentence("Descriptions used the survey's design [@lumley2004].")
            if facts["weighted"]
            else None,
            f"Fasting weights were used for {formats.listed(fasting)}." if fasting else None,
            "Intervals allowed for repeat visits." if facts["repeat_visits"] else None,
        ),
        _jump_rule(doc) if doc.ran("cohort.jumps") else None,
    )


def departures(doc: Document) -> list[str]:
    found = [
        "A marker that most people lack does not count towards a person's share of missing "
        "markers, so it costs nobody their place."
    ]
    if not doc.study.eligibility.outliers:
        found.append(
            "Yang et al. excluded outliers against people of the same age and sex. That rule was "
            "not applied, as it uses age to choose the rows and so flatters accuracy."
        )
    return found


def _facts(doc: Document) -> dict[str, Any]:
    return doc.results.chapters["cohort"].facts


def _notes(doc: Document) -> pd.DataFrame:
    return for_readers(doc.tables["data_notes"])


def for_readers(notes: pd.DataFrame) -> pd.DataFrame:
    """Notes are written for the terminal, with advice, and backticks around a setting's name."""
    details = [_ADVICE.sub("", text) for text in notes["detail"]]
    return notes.assign(detail=[re.sub("`(.*?)`", r"“\1”", text) for text in details])


def _opening(flow: pd.DataFrame) -> str:
    if flow["excluded"].eq(0).all():
        return "No row was excluded, and {who} were analysed, with {markers} markers."
    if pd.isna(flow["remaining"].iloc[0]):  # Withheld, as it would reveal a small exclusion.
        return "After exclusions, {who} were analysed, with {markers} markers."
    return "Of {read} rows in the table, {who} were analysed, with {markers} markers."


def _sizes(doc: Document) -> dict[tuple[str, str], str]:
    table = doc.tables["cohort_size"]
    keys = zip(table["unit"], table["split"], strict=True)
    return dict(zip(keys, printed_counts(table, "n"), strict=True))
