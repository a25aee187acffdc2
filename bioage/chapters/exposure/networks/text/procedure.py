"""How the ranking and the networks were made, and how that differs from the paper."""

from typing import Any

from bioage.chapters.exposure.networks.text.findings import facts, fewer_forests
from bioage.documents import formats
from bioage.documents.document import Document
from bioage.documents.markdown import Markdown, paragraph, paragraphs, sentence

_TASKS = {
    "age": "age",
    "age_with_exposure": "age given the exposure",
    "classifier": "the exposure",
}


def methods(doc: Document) -> Markdown:
    return paragraphs(
        _ranking(doc) if doc.ran("exposure.ranking") else None,
        _networks(doc) if doc.ran("exposure.networks") else None,
    )


def _ranking(doc: Document) -> Markdown:
    ran = facts(doc, "ranking")
    sizes, floors = zip(*ran["shares"].values(), strict=True)
    return paragraph(
        sentence(
            "Following @mamoshina2019, markers were ranked by {fitted} random forests of {trees} "
            "trees [@breiman2001]. Each predicted age from sex and a distinct subset of markers, "
            "in the reference group's training rows that had them all; every marker was in equally "
            "many subsets. For speed, each forest learned from at most {max_rows} rows, with "
            "{bagged} of them for each tree, {bins} bins for each marker and {leaves} leaves "
            "(LightGBM). A marker's importance was the sum over forests of the rise in mean "
            "absolute error (MAE) when it was shuffled, divided by the forest's MAE, both on up "
            "to {judged_rows} held-out rows.",
            bagged=formats.percent(ran["share"], 0),
            **ran,
        ),
        fewer_forests(doc),
        sentence(
            "Nested sets took the best {sizes} of the markers that at least {least} of those rows "
            "had. Going down the ranking, a marker joined a set's core while the rows with the "
            "whole core stayed at {floors}, respectively, of those with its most often measured "
            "marker. Gaps in the set's other markers were filled, within each fold, by linear "
            "regression on the core and sex.",
            sizes=formats.listed(formats.percent(share, 0) for share in sizes),
            floors=formats.listed(formats.percent(share, 0) for share in floors),
            least=formats.percent(ran["least_measured"], 0),
        ),
    )


def _networks(doc: Document) -> Markdown:
    ran = facts(doc)
    return paragraph(
        sentence(
            "We trained {trained} feed-forward networks in Keras, {folds} folds for each marker "
            "set and task, with a learned embedding of each input, S-shaped ReLU, weight decay and "
            "early stopping. Age was learned in the reference group by minimising MAE.",
            **ran,
        ),
        sentence(
            "Age was learned again with the exposure as an input, from equally many rows of both "
            "groups, and the exposure from markers and sex by minimising cross-entropy."
        )
        if doc.ran("exposure.classifier")
        else None,
        *(_settings(task, settings) for task, settings in ran["settings"].items()),
        sentence(
            "These settings won a grid search on the largest set, cross-validated on at most "
            "{searched_rows} training rows.",
            **ran,
        )
        if "network_search" in doc.tables
        else "These settings were fixed beforehand by a grid search on NHANES training rows.",
        sentence(
            "Sets were compared on the people who had every set's core, by cross-validated MAE in "
            "the reference group or by AUC. Test rows took the mean of the folds' predictions. "
            "Accuracy was not weighted. Permutation importance and partial dependence used up to "
            "{inspected_rows} held-out rows in each fold, with intervals from the variation "
            "between folds, widened because the folds share training rows.",
            **ran,
        ),
    )


def _settings(task: str, settings: dict[str, Any]) -> Markdown:
    return sentence(
        "Networks for {task} had layers of {hidden} units, {dropout} dropout and a decay of "
        "{decay:.1f}, and ran {optimiser} for at most {epochs} epochs.",
        task=_TASKS[task],
        hidden=formats.listed(map(str, settings["hidden"])),
        dropout=formats.percent(settings["dropout"], 0),
        decay=settings["decay"],
        optimiser=settings["optimiser"].title(),
        epochs=settings["epochs"],
    )


def departures(doc: Document) -> list[str]:
    found = []
    if doc.ran("exposure.ranking"):
        found.append(
            "The forests that rank the markers are histogram forests on samples of the rows, for "
            "speed. Mamoshina et al. give no rule for their subsets or marker sets, so those rules "
            "are ours."
        )
    if doc.ran("exposure.networks"):
        found.append(
            "The networks add an embedding of their inputs and weight decay to the design of "
            "Mamoshina et al. One grid search for each task serves every marker set, and chooses "
            "the dropout, which they fixed at 35%."
        )
    if doc.ran("exposure.classifier"):
        found.append(
            "Mamoshina et al. read partial dependence on the exposure as its effect on ageing. It "
            "also reflects who is exposed at which age, so we show it and conclude nothing from it."
        )
    return found
