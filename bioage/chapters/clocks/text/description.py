"""How the clocks were trained, for the methods section."""

from bioage.chapters.clocks.text.findings import facts
from bioage.documents import formats
from bioage.documents.document import Document
from bioage.documents.markdown import Markdown, paragraph, paragraphs, sentence


def methods(doc: Document) -> Markdown:
    return paragraphs(
        _training(doc), _stacking(doc), _selection_and_overfitting(doc), _scoring(doc)
    )


def departures(doc: Document) -> list[str]:
    return [
        "STK-BA's members were chosen by cross-validated error, where Yang et al. compared "
        "learners on the test set, and its meta-model was itself cross-fitted.",
        "Marker selection was repeated within each fold, and applied only if it lowered the "
        "cross-validated error, as a marker can matter with no linear correlation with age.",
        "Importance is by permutation on held-out rows, which means the same for every learner.",
        "The support vector machine is a least-squares one with an approximate kernel, and some "
        "learners are fitted on samples, so that training stays quick in large cohorts.",
    ]


def _training(doc: Document) -> Markdown:
    ran = facts(doc)
    return paragraph(
        sentence(
            "These learners shared the headline clock's folds and preparation, {inputs}: "
            "{learners}.",
            inputs="but took only the inputs selected in each fold, which need not include sex"
            if ran["uses_selection"]
            else "and took the same inputs",
            learners="; ".join(
                how if how.startswith(doc.labels(key)) else f"{doc.labels(key)}, {how}"
                for key, how in ran["methods"].items()
            ),
        ),
        sentence(
            "Settings were searched in {tuning_trials} Optuna trials for each learner that has "
            "any, judged on a fifth of the training rows, and the DNN averaged {network_copies} "
            "networks in each fold.",
            **ran,
        )
        if ran["tuning_trials"]
        else "Settings were defaults scaled to the number of rows, and were not tuned here.",
        "Like the headline clock's, the built-in defaults were chosen on NHANES training rows.",
    )


def _stacking(doc: Document) -> Markdown:
    ran = facts(doc)
    return sentence(
        "STK-BA [@yang2022] stacked the five learners with the least cross-validated squared "
        "error ({theirs}). Like the headline clock, it blended them with an additive spline model, "
        "fitted to out-of-fold predictions for at most {blend} rows. "
        "Linear regression, an approximate support vector machine and a random forest on a "
        "sample of rows were compared as its meta-model. Each was cross-fitted as the headline "
        "clock's blend was. Choosing the members on those same folds can flatter only the "
        "cross-validated error.",
        theirs=formats.listed(map(doc.labels, ran["members"]["stk_ba"])),
        blend=ran["row_limits"]["blend"],
    )


def _selection_and_overfitting(doc: Document) -> Markdown:
    ran = facts(doc)
    return sentence(
        "Markers were selected by five-fold cross-validated Lasso and then Pearson's test "
        "(p < 0.05). Selection was to be applied only if, repeated within each fold, it lowered "
        "the {judge}'s squared error by over two standard errors; it {did}. XGB-BA1 (depth "
        "{xgb_ba1[max_depth]}, {xgb_ba1[n_estimators]} trees) and XGB-BA2 (depth "
        "{xgb_ba2[max_depth]}, {xgb_ba2[n_estimators]} trees) were stopped where their "
        "cross-validated errors agreed, using enough folds to judge about {limit} rows (every "
        "fold, in a smaller cohort). They were then refitted on all training rows and applied to "
        "everyone, in sample on purpose.",
        judge=doc.labels(ran["selection_judge"]),
        did="did" if ran["uses_selection"] else "did not",
        limit=ran["row_limits"]["overfitting"],
        **ran["overfitted"],
    )


def _scoring(doc: Document) -> Markdown:
    return sentence(
        "Accuracy was measured on uncorrected predictions without survey weights. Its intervals "
        "allow for any repeat visits, strata and sampling units, and treat the fitted models as "
        "fixed. Importance was the rise in mean absolute error when a marker was shuffled among "
        "at most {importance} held-out rows in each fold [@breiman2001], averaged over a stack's "
        "members, with a t interval across folds. Correlations between markers used the first "
        "visits of at most {correlations} training people.",
        **facts(doc)["row_limits"],
    )
