"""The tidy tables, reshaped for the page."""

from functools import partial

import pandas as pd

from bioage.chapters.exposure.networks.text.findings import facts, judged_split, split_in_words
from bioage.documents import formats
from bioage.documents.document import Document
from bioage.documents.text.old_tables import Column, with_interval
from bioage.tables.disclosure import footnote, marks

_SET = Column("marker_set", "Set")
_CLASSIFIER_MEASURES = {
    "auc": "AUC",
    "accuracy": "Accuracy",
    "majority": "Accuracy of naming the larger group",
    "precision": "Precision",
    "recall": "Recall",
    "f1": "F1",
}


def marker_sets(doc: Document) -> None:
    doc.table(
        "marker_sets",
        "The nested marker sets, and the reference and exposed people whom each can score.",
        [
            _SET,
            Column("core_markers", "Core markers"),
            Column("markers", "With reconstructed markers"),
            Column("n_before", "People with all measured"),
            Column("n", "People after reconstruction"),
        ],
    )
    if "marker_reconstruction" in doc.tables:
        doc.table(
            "marker_reconstruction",
            "How well each set's core predicts its other markers, in held-out reference people.",
            ["marker", "n", with_interval(label="R²")],
            group="marker_set",
            note="Markers are on the roughly logarithmic scale that the networks see.",
            appendix=True,
        )


def _judged(doc: Document) -> pd.DataFrame:
    table = doc.tables["network_accuracy"]
    return table[table["split"] == judged_split(doc)]


def age_accuracy(doc: Document) -> None:
    rows, key = _judged(doc).query("network != 'classifier'"), ["network", "marker_set", "exposure"]
    wide = rows.query("measure == 'mae'")
    others = rows.pivot(index=key, columns="measure", values="estimate")
    share = partial(formats.percent, digits=0)
    doc.table(
        "network_accuracy",
        f"Accuracy of the age networks {split_in_words(doc)}, on the same people for every set.",
        [
            Column("marker_set", "Set", width=24),
            Column("exposure", "Group"),
            "n",
            with_interval(label="MAE, years"),
            "r",
            "r2",
            Column("within_5", "Within 5 years", share),
            Column("within_10", "Within 10 years", share),
        ],
        rows=wide.join(others, on=key),
        group="network",
        note="The last two columns are ε-accuracy. The table's CSV file has every interval.",
    )


def classifier_accuracy(doc: Document) -> None:
    rows = _judged(doc).query("network == 'classifier'")
    cells = map(
        formats.estimate, rows["estimate"], rows["ci_low"], rows["ci_high"], [3] * len(rows)
    )
    wide = rows.assign(cell=list(cells)).pivot(index="measure", columns="marker_set", values="cell")
    preferred = facts(doc)["preferred"]["classifier"]
    doc.table(
        "classifier_accuracy",
        f"The classifiers {split_in_words(doc)}, with 95% intervals "
        f"(n = {formats.count(rows['n'].max())}).",
        [
            Column("measure", "Measure", str),
            *(Column(name, f"{name.title()} set", str) for name in rows["marker_set"].unique()),
        ],
        rows=wide.loc[list(_CLASSIFIER_MEASURES)].rename(_CLASSIFIER_MEASURES).reset_index(),
        note="A person is called exposed at a probability of one half or more. "
        f"Cross-validation preferred the {preferred} set.",
    )


def exposure_confusion(doc: Document) -> None:
    rows, ran = doc.tables["exposure_confusion"], facts(doc)
    withheld = marks(rows, "n")
    cells = [
        withheld.get(row, f"{formats.count(n)} ({formats.percent(share, 0)})" if n else "0")
        for row, (n, share) in enumerate(zip(rows["n"], rows["share"], strict=True))
    ]
    # Each band has four rows: the reference group's two calls, then the exposed group's.
    wide = pd.DataFrame({str(cell): cells[cell::4] for cell in range(4)})
    levels = [ran["reference"], ran["level"]]
    headings = [f"{doc.labels(true)}, called {called}" for true in levels for called in levels]
    doc.table(
        "exposure_confusion",
        "The preferred classifier's held-out calls: counts, and percentages of each true group.",
        [
            Column("age_band", "Age"),
            *(Column(str(i), text, str) for i, text in enumerate(headings)),
        ],
        rows=wide.assign(age_band=rows["age_band"].unique()),
        note=footnote(rows),
    )


def dependence(doc: Document) -> None:
    rows = doc.tables["network_dependence"]
    scale = rows["network"].eq("classifier") * 99 + 1
    numbers = ["mean_at_0", "mean_at_1", "estimate", "ci_low", "ci_high"]
    ran = facts(doc)
    changes = {
        "sex": "Female to male",
        "exposure": f"{doc.labels(ran['reference'])} to {ran['level']}",
    }
    doc.table(
        "network_dependence",
        "Partial dependence: the mean prediction with one input set to each value for everyone.",
        [
            Column("network", "Network"),
            Column("input", "Input changed", str),
            "n",
            Column("mean_at_0", "Before", 1),
            Column("mean_at_1", "After", 1),
            with_interval(label="Change", digits=1),
        ],
        rows=rows.assign(input=rows["input"].map(changes), **rows[numbers].mul(scale, axis=0)),
        note="Ages are in years, and a classifier's probabilities in percent.",
    )


def search(doc: Document) -> None:
    doc.table(
        "network_search",
        "The grid search on training rows, best first.",
        [
            Column("hidden", "Layers", str),
            Column("dropout", "Dropout", partial(formats.percent, digits=0)),
            "optimiser",
            Column("decay", "Weight decay", 1),
            "n",
            with_interval(label="Cross-validated loss", digits=3),
        ],
        group="network",
        note="The loss is MAE in years, or the classifier's log loss.",
        appendix=True,
    )
