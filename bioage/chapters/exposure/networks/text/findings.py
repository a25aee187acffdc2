"""What the ranking and the networks found."""

from typing import Any

import pandas as pd

from bioage.documents import formats
from bioage.documents.claims import choose
from bioage.documents.document import Document
from bioage.documents.markdown import Markdown, paragraph, sentence


def facts(doc: Document, part: str = "networks") -> dict[str, Any]:
    return doc.results.chapters["exposure"].facts[part]


def judged_split(doc: Document) -> str:
    """The test set, unless it is too small for the reference group's error."""
    test = doc.tables["network_accuracy"].query("split == 'test' and measure == 'mae'")
    known = test.loc[test["exposure"] == facts(doc)["reference"], "estimate"].notna()
    return "test" if known.any() else "cv"


def split_in_words(doc: Document) -> str:
    return "in the test set" if judged_split(doc) == "test" else "in cross-validation"


def _measure(doc: Document, network: str, measure: str, group: str | None = None) -> pd.Series:
    """One row about the network's preferred set, or a blank one if the group has nobody."""
    table = doc.tables["network_accuracy"]
    wanted = {"network": network, "marker_set": facts(doc)["preferred"][network]}
    wanted |= {"measure": measure, "split": judged_split(doc)}
    wanted |= {"exposure": facts(doc)[group]} if group else {}
    rows = table[table[list(wanted)].eq(pd.Series(wanted)).all(axis=1)]
    return rows.reset_index(drop=True).reindex([0]).iloc[0]


def _in_words(row: pd.Series, digits: int = 2, unit: str = "") -> str:
    return formats.estimate_in_words(row.estimate, row.ci_low, row.ci_high, digits, unit)


def _with_n(row: pd.Series, digits: int = 2, unit: str = "") -> str:
    words = _in_words(row, digits, unit)
    return f"{words[:-1]}; n = {formats.count(row.n)})" if words.endswith(")") else words


def _names(doc: Document, keys: pd.Series) -> str:
    return formats.listed(map(doc.labels.inline, keys))


def ranking(doc: Document) -> Markdown:
    table, ran = doc.tables["marker_ranking"], facts(doc, "ranking")
    leaders = table.query("importance > 0")["marker"].head(3)
    lead = "No marker helped the {forests} forests to predict age in the reference group."
    if len(leaders):
        lead = "In the reference group, {forests} random forests relied most on {names}."
    return paragraph(
        sentence(lead, forests=ran["fitted"], names=_names(doc, leaders)), fewer_forests(doc)
    )


def fewer_forests(doc: Document) -> Markdown:
    ran = facts(doc, "ranking")
    return paragraph(
        sentence("The markers allow only {planned} distinct subsets.", **ran)
        if ran["planned"] < ran["asked"]
        else None,
        sentence(
            "Another {n} forests were not fitted, as too few people had all of their markers.",
            n=ran["planned"] - ran["fitted"],
        )
        if ran["fitted"] < ran["planned"]
        else None,
    )


def marker_sets(doc: Document) -> Markdown:
    largest = doc.tables["marker_sets"].iloc[-1]
    filled = largest.markers - largest.core_markers
    if not filled:
        return sentence(
            "The largest set holds {markers} markers. They were measured so often that none "
            "needed reconstruction.",
            markers=largest.markers,
        )
    r2 = doc.tables["marker_reconstruction"]
    r2 = r2.loc[r2["marker_set"] == largest.marker_set, "estimate"].dropna()
    return paragraph(
        sentence(
            "The largest set holds {markers} markers, and regression fills the gaps in {filled}.",
            markers=largest.markers,
            filled=filled,
        ),
        sentence(
            "That takes it from {before:.0f} to {after:.0f} people.",
            before=largest.n_before,
            after=largest.n,
        )
        if formats.is_known(largest.n)
        else None,
        sentence(
            "The regressions' median held-out R² was {r2:.2f} (@tbl-marker-reconstruction); one "
            "near zero adds people but no information about them.",
            r2=r2.median(),
        )
        if len(r2)
        else None,
    )


def age_networks(doc: Document) -> Markdown:
    ran = facts(doc)
    return paragraph(
        sentence(
            "Cross-validation preferred the {size} set. Its mean absolute error (MAE) {where} was "
            "{reference} in the reference group and {exposed} in the “{level}” group.",
            size=ran["preferred"]["age"],
            where=split_in_words(doc),
            reference=_with_n(_measure(doc, "age", "mae", "reference"), 2, "years"),
            exposed=_with_n(_measure(doc, "age", "mae", "level"), 2, "years"),
            level=ran["level"],
        ),
        sentence(
            "With the exposure as an input, and as many training rows drawn from both groups, the "
            "errors were {reference} and {exposed}.",
            reference=_in_words(_measure(doc, "age_with_exposure", "mae", "reference")),
            exposed=_in_words(_measure(doc, "age_with_exposure", "mae", "level")),
        )
        if doc.ran("exposure.classifier")
        else None,
    )


def discrimination(doc: Document) -> Markdown:
    auc = _measure(doc, "classifier", "auc")
    if not formats.is_known(auc.estimate):
        return sentence("Too few people were held out to judge the classifier of the exposure.")
    told = choose(
        auc.estimate,
        auc.ci_low,
        auc.ci_high,
        null=0.5,
        higher="told {groups} better than chance",
        lower="told {groups} worse than chance",
        unclear="could not clearly tell {groups}",
        not_estimable="was asked to tell {groups}",
    )
    return sentence(
        "From markers and sex, a network " + told + ", with an area under the ROC curve (AUC) "
        "{where} of {auc}.",
        groups=f"the “{facts(doc)['level']}” group from the “{facts(doc)['reference']}” group",
        where=split_in_words(doc),
        auc=_with_n(auc, 3),
    )


def classifier(doc: Document) -> Markdown:
    accuracy, majority = (_measure(doc, "classifier", name) for name in ("accuracy", "majority"))
    return paragraph(
        discrimination(doc),
        sentence(
            "It was right for {accuracy}; always naming the larger group is right for {majority}.",
            accuracy=formats.percent(accuracy.estimate),
            majority=formats.percent(majority.estimate),
        )
        if formats.is_known(accuracy.estimate)
        else None,
        "It called no exposed person exposed, so its recall and F1 are zero."
        if _measure(doc, "classifier", "recall").estimate == 0
        else None,
    )


def importance(doc: Document) -> Markdown:
    subjects = {"age": "The age network", "classifier": "The classifier"}
    said = []
    for network, rows in doc.tables["network_importance"].groupby("network", sort=False):
        if network in subjects:
            clear = rows.query("ci_low > 0")["input"].head(3)
            words = "{subject} relied clearly on no single input."
            if len(clear):
                words = "{subject} relied most, among inputs with a clear effect, on {names}."
            said.append(sentence(words, subject=subjects[network], names=_names(doc, clear)))
        else:
            said.append(_place_of_exposure(rows))
    return paragraph(*said)


def _place_of_exposure(ranked: pd.DataFrame) -> Markdown:
    place = list(ranked["input"]).index("exposure")
    return sentence(
        "Given to the age network, the exposure came number {place} of its {inputs} inputs: "
        "shuffling it changed the MAE by {rise}.",
        place=place + 1,
        inputs=len(ranked),
        rise=_in_words(ranked.iloc[place], 2, "years"),
    )


def dependence(doc: Document) -> Markdown | None:
    rows = doc.tables["network_dependence"].query("input == 'exposure'")
    if rows.empty:
        return None
    row = rows.iloc[0]
    return sentence(
        "With the markers held fixed, setting the exposure to “{level}” {verb} predicted age: the "
        "change was {change}. This is not the age gap. It compares the ages of people who have "
        "the same markers, so it falls if the exposed are younger or if their markers look older.",
        level=facts(doc)["level"],
        verb=choose(
            row.estimate,
            row.ci_low,
            row.ci_high,
            higher="raised",
            lower="lowered",
            unclear="did not clearly move",
            not_estimable="had an unknown effect on",
        ),
        change=_with_n(row, 1, "years"),
    )


def summary(doc: Document) -> Markdown:
    return discrimination(doc) if doc.ran("exposure.classifier") else paragraph()
