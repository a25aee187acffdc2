"""What the two in-sample clocks show in this cohort."""

from bioage.chapters.health.text import rows as find
from bioage.documents import formats
from bioage.documents.claims import claim
from bioage.documents.document import Document
from bioage.documents.markdown import Markdown, paragraph, sentence

ALIKE = 0.01  # Test errors within this share of each other.


def finding(doc: Document) -> Markdown:
    return paragraph(_errors(doc), *_associations(doc))


def _errors(doc: Document) -> Markdown | None:
    mae = doc.tables["overfitting_errors"].set_index(["clock", "split"])["mae"].dropna()
    wanted = [(clock, split) for split in ("train", "test") for clock in ("xgb_ba1", "xgb_ba2")]
    if not set(wanted) <= set(mae.index):
        return None
    train1, train2, test1, test2 = mae[wanted]
    apart = abs(test1 - test2) / min(test1, test2)
    return sentence(
        "XGB-BA1 and XGB-BA2 had mean absolute errors of {train1:.2f} and {train2:.2f} years in "
        "their training rows, and {test1:.2f} and {test2:.2f} in test rows, {likeness}.",
        train1=train1,
        train2=train2,
        test1=test1,
        test2=test2,
        likeness="which is within 1%"
        if apart <= ALIKE
        else f"which is {formats.percent(apart)} apart, so the pair is not matched to within 1%",
    )


def _associations(doc: Document) -> list[Markdown]:
    table = find.headline(doc.tables["associations"]).set_index(["clock", "outcome", "term"])
    changes = doc.tables["overfitting_change"].query("clock == 'xgb_ba2'").dropna(subset="estimate")
    if changes.empty:
        return [sentence("Their associations could not be compared with those of STK-BA.")]
    verdicts = []
    for _, change in changes.iterrows():
        honest, overfitted = (
            table.loc[clock, change.outcome, change.term].estimate
            for clock in ("stk_ba", "xgb_ba2")
        )
        differs = claim(change.estimate, change.ci_low, change.ci_high) != "unclear"
        verdicts.append(differs and abs(overfitted) < abs(honest))
    last = changes.iloc[-1]
    estimates = [table.loc[clock, last.outcome, last.term] for clock in find.PAPER_CLOCKS]
    example = sentence(
        "For {contrast}, the adjusted difference was {stk} with STK-BA, {first:.2f} with XGB-BA1 "
        "and {second:.2f} with XGB-BA2; the last less the first was {change}.",
        contrast=find.contrast_names(changes, doc.labels)[-1],
        stk=find.in_words(estimates[0], "years"),
        first=estimates[1].estimate,
        second=estimates[2].estimate,
        change=find.in_words(last, "years"),
    )
    if all(verdicts):
        template = (
            "**The difference in years was smaller with XGB-BA2 than with STK-BA** in each "
            "comparison of body shape or disease count, as Yang et al. found."
        )
    elif any(verdicts):
        template = (
            "**The difference in years was clearly smaller with XGB-BA2 than with STK-BA** in "
            "{weaker} of {tested} comparisons of body shape or disease count."
        )
    else:
        template = (
            "**No difference in years was clearly smaller with XGB-BA2** than with STK-BA, so this "
            "cohort does not show the loss that Yang et al. found."
        )
    ratios = sentence(
        "Only differences in years were tested. Odds and rate ratios per year can be larger with "
        "an overfitted clock, because its acceleration varies less."
    )
    return [example, sentence(template, weaker=int(sum(verdicts)), tested=len(verdicts)), ratios]
