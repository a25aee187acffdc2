"""What the clocks' numbers allow to be said."""

from collections.abc import Iterable
from typing import Any

import pandas as pd

from bioage.documents import formats
from bioage.documents.claims import choose
from bioage.documents.document import Document
from bioage.documents.markdown import Markdown, paragraph, sentence

MATCHED_WITHIN = 0.01
_UNMATCHED = "That is more than the 1% aimed for, so the pair differs in more than overfitting."
_WHERE = {"cv": "in cross-validation", "test": "on the test rows"}
Row = dict[Any, Any]


def facts(doc: Document) -> dict[str, Any]:
    return doc.results.chapters["clocks"].facts


def summary(doc: Document) -> Markdown:
    split = _judged_on(doc)
    row = _accuracy(doc, "stack", split)
    r2 = row["r2"], row["r2_low"], row["r2_high"]
    return paragraph(
        sentence(
            "The headline clock predicted age with a **mean absolute error of {mae}** {where} "
            "(n = {n:.0f}), and an R² of {r2}.",
            mae=_measure(row, "mae", "years"),
            where=_WHERE[split],
            n=row["n"],
            r2=_measure(row, "r2"),
        ),
        choose(
            *r2,
            higher="",
            lower="That is worse than guessing the mean age for everyone.",
            unclear="That is not clearly better than guessing the mean age for everyone.",
            not_estimable="",
        ),
        sentence(
            "Its cross-validated error was {mae}.",
            mae=_measure(_accuracy(doc, "stack", "cv"), "mae", "years"),
        )
        if split == "test"
        else None,
    )


def by_group(doc: Document) -> Markdown:
    table = doc.tables["accuracy_by_group"].dropna(subset="mae")
    found = []
    for grouping, rows in table.groupby("grouping", sort=False):
        if len(rows) > 1:
            least, most = (rows.loc[rows["mae"].idxmin()], rows.loc[rows["mae"].idxmax()])
            found.append(
                f"by {grouping_name(doc, str(grouping), inline=True)}, from "
                f"{formats.number(least['mae'], 1)} ({least['level']}) to "
                f"{formats.number(most['mae'], 1)} ({most['level']})"
            )
    if not found:
        return sentence("No grouping had two levels large enough to compare.")
    return sentence(
        "The stack's mean absolute error, in years, ranged {ranges}. @tbl-accuracy-by-group has "
        "the intervals.",
        ranges="; ".join(found),
    )


def grouping_name(doc: Document, grouping: str, inline: bool = False) -> str:
    name = grouping.removeprefix("column: ")
    return doc.labels.inline(name) if inline else doc.labels(name)


def learners(doc: Document) -> Markdown:
    members, split = facts(doc)["members"], _judged_on(doc)
    cv = doc.tables["accuracy"].query("split == 'cv' and kind == 'meta_model'").sort_values("mae")
    return paragraph(
        sentence(
            "The headline stack blends {ours}, which were fixed beforehand. STK-BA, the stack of "
            "@yang2022, blends the five learners with the least cross-validated squared error: "
            "{theirs}. Its mean absolute error {where} was {mae}.",
            ours=_named(doc, members["stack"]),
            theirs=_named(doc, members["stk_ba"]),
            where=_WHERE[split],
            mae=_measure(_accuracy(doc, "stk_ba", split), "mae", "years"),
        ),
        _compared(
            doc,
            "stk_ba",
            split,
            "That was {direction} that of its best member: a difference of {size}.",
        ),
        _compared(
            doc,
            "stack",
            split,
            "The headline stack's error was {direction} STK-BA's: a difference of {size}.",
        ),
        sentence(
            "Under the four meta-models, STK-BA's cross-validated error ran from {least:.2f} "
            "years ({best}) to {most:.2f} ({worst}).",
            least=cv["mae"].iloc[0],
            best=doc.labels.inline(cv["clock"].iloc[0]),
            most=cv["mae"].iloc[-1],
            worst=doc.labels.inline(cv["clock"].iloc[-1]),
        ),
    )


def selection(doc: Document) -> Markdown:
    table, judge = doc.tables["marker_selection"], facts(doc)["selection_judge"]
    errors = doc.tables["selection_accuracy"].set_index("markers").to_dict("index")
    zeroed = table["coefficient"] == 0
    dropped = {"The Lasso": table[zeroed], "Pearson's test": table[~zeroed & ~table["kept"]]}
    return paragraph(
        sentence(
            "The paper's selection kept {kept} of {all} inputs, counting sex as one.",
            kept=int(table["kept"].sum()),
            all=len(table),
        ),
        *(
            f"{step} dropped {formats.listed(_marker(doc, name) for name in rows['marker'])}."
            for step, rows in dropped.items()
            if len(rows)
        ),
        sentence(
            "The {judge}'s cross-validated mean absolute error was {selected} with selection, and "
            "{all} without.",
            judge=doc.labels(judge),
            selected=_measure(errors["selected"], "mae", "years"),
            all=_measure(errors["all"], "mae"),
        ),
        "Selection lowered the squared error by more than two standard errors, so the learners "
        "and the paper's clocks use it. The headline stack keeps every marker."
        if facts(doc)["uses_selection"]
        else "Selection did not lower the squared error by two standard errors, so every clock "
        "keeps all the markers.",
    )


def importance(doc: Document) -> Markdown:
    rows = doc.tables["member_importance"].query("clock == 'stack' and member == 'all'")
    clear = rows[rows["ci_low"] > 0].nlargest(5, "estimate")
    if clear.empty:
        return sentence("Shuffling no single marker clearly raised the members' error.")
    top = clear.iloc[0]
    return sentence(
        "Of the markers that clearly mattered, the headline stack's members leaned most on "
        "{markers}. Shuffling {first} raised their error by {rise} in {n:.0f} held-out rows.",
        markers=formats.listed(_marker(doc, name) for name in clear["marker"]),
        first=_marker(doc, top["marker"]),
        rise=formats.estimate_in_words(*_ends(top), 2, "years"),
        n=top["n"],
    )


def overfitting(doc: Document) -> Markdown:
    fits = [_accuracy(doc, clock, "train")["mae"] for clock in ("xgb_ba1", "xgb_ba2")]
    training = sentence(
        "On their own training rows, XGB-BA1 had a mean absolute error of {first:.2f} years and "
        "XGB-BA2 of {second:.2f}.",
        first=fits[0],
        second=fits[1],
    )
    if _judged_on(doc) != "test":
        return paragraph(training, "There are too few test rows to compare them on new people.")
    gap = _difference(doc, "xgb_ba2", "test")
    return paragraph(
        training,
        sentence(
            "On the test rows their errors were {first:.2f} and {second:.2f}, a difference of "
            "{gap}, or {share}.",
            first=_accuracy(doc, "xgb_ba1", "test")["mae"],
            second=_accuracy(doc, "xgb_ba2", "test")["mae"],
            gap=formats.estimate_in_words(*_ends(gap), 2, "years"),
            share=formats.percent(gap["relative"]),
        ),
        choose(
            *_ends(gap),
            higher=_UNMATCHED,
            lower=_UNMATCHED,
            unclear="That is more than the 1% aimed for, but could be chance.",
            not_estimable="That is more than the 1% aimed for.",
        )
        if abs(gap["relative"]) > MATCHED_WITHIN
        else None,
    )


def sexes(doc: Document) -> Markdown:
    rows = doc.tables["sex_differences"].query("clock == 'stk_ba'").set_index("model")
    crude, adjusted = (_ends(rows.loc[model]) for model in ("crude", "adjusted"))
    if not formats.is_known(crude[0]):
        return sentence("The difference in biological age between the sexes was not estimable.")
    return sentence(
        "Mean STK-BA in men was {direction} that in women: a difference of {crude}, n = {n:.0f}. "
        "At equal age the difference was {adjusted}.",
        direction=_direction(crude),
        crude=formats.estimate_in_words(*crude, 1, "years"),
        n=rows.loc["crude", "n"],
        adjusted=formats.estimate_in_words(*adjusted, 1, "years"),
    )


def error_grid(doc: Document) -> pd.DataFrame:
    """A row for each clock: its MAE on each split, and its other measures on one."""
    table, split = doc.tables["accuracy"], _judged_on(doc)
    mae = table.pivot(index="clock", columns="split", values="mae").add_prefix("mae_")
    rows = table[table["split"] == split].join(mae, on="clock")
    kinds = {
        "stack": "Stacks",
        "learner": "Learners",
        "meta_model": "STK-BA under each meta-model",
        "overfitted": "Overfitted on purpose",
    }
    return rows.replace({"kind": kinds})


def error_grid_note(doc: Document) -> Markdown:
    split = _judged_on(doc)
    return sentence(
        "Errors are in years, unweighted and uncorrected. Training and cross-validation have "
        "n = {train:.0f}. The last four columns are measured {where} (n = {n:.0f}). "
        "@tbl-accuracy-in-training has the other measures, and accuracy.csv every interval.",
        train=_accuracy(doc, "stack", "cv")["n"],
        where=_WHERE[split],
        n=_accuracy(doc, "stack", split)["n"],
    )


def _judged_on(doc: Document) -> str:
    tested = doc.tables["accuracy"].query("clock == 'stack' and split == 'test'")
    return "test" if tested["mae"].notna().any() else "cv"


def _accuracy(doc: Document, clock: str, split: str) -> Row:
    return _row(doc.tables["accuracy"], clock, split)


def _difference(doc: Document, clock: str, split: str) -> Row:
    return _row(doc.tables["error_differences"].query("measure == 'mae'"), clock, split)


def _row(table: pd.DataFrame, clock: str, split: str) -> Row:
    return table[(table["clock"] == clock) & (table["split"] == split)].iloc[0].to_dict()


def _compared(doc: Document, clock: str, split: str, template: str) -> Markdown:
    ends = _ends(_difference(doc, clock, split))
    size = formats.estimate_in_words(*ends, 2, "years")
    return sentence(template, direction=_direction(ends), size=size)


def _direction(ends: tuple[float, float, float]) -> str:
    unclear = "not clearly different from"
    return choose(*ends, higher="above", lower="below", unclear=unclear, not_estimable=unclear)


def _ends(row: Any) -> tuple[float, float, float]:
    return row["estimate"], row["ci_low"], row["ci_high"]


def _measure(row: Row, name: str, unit: str = "") -> str:
    return formats.estimate_in_words(row[name], row[f"{name}_low"], row[f"{name}_high"], 2, unit)


def _named(doc: Document, keys: Iterable[str]) -> str:
    return formats.listed(map(doc.labels, keys))


def _marker(doc: Document, name: str) -> str:
    return "sex" if name == "male" else doc.labels.inline(name)
