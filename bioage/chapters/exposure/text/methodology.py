"""The chapter's methods, from what ran, and where they differ from the paper."""

from bioage.chapters.exposure.networks import text as exposure_networks
from bioage.chapters.exposure.text.analyses import dose_name, risk_group_basis
from bioage.chapters.exposure.text.rows import (
    allowed_for,
    exposure_name,
    facts,
    group,
    levels,
    reference_group,
)
from bioage.documents import formats
from bioage.documents.document import Document
from bioage.documents.markdown import Markdown, paragraph, paragraphs, sentence


def methods(doc: Document) -> Markdown:
    optional = {
        "markers": _markers,
        "comparators": _comparators,
        "dose": _dose,
        "matching": _matching,
    }
    further = [write(doc) for name, write in optional.items() if doc.ran(f"exposure.{name}")]
    return paragraphs(_gaps(doc), _ratios(doc), paragraph(*further), exposure_networks.methods(doc))


def departures(doc: Document) -> list[str]:
    found: list[str] = [
        sentence(
            "Conclusions about the exposure rest on the gap at equal age, where "
            "@mamoshina2019 compared log2 ageing ratios in groups matched on age, sex and "
            "residence. Predictions shrink towards the mean age, so without matching the ratio is "
            "higher in any younger group, and even with it a constant effect seems to fade with "
            "age."
        ),
        "The exposure's headline clock is the stack, trained on the reference group, and not a "
        "single network. Both groups are scored out of fold, so that everyone can be analysed.",
    ]
    if doc.ran("exposure.risk_groups"):
        found.append(
            "The cardiometabolic groups are descriptive, as they are made from markers that the "
            "exposure may change. The paper lists one group twice; the fourth here is a low "
            "cholesterol ratio with low glucose."
        )
    return [*found, *exposure_networks.departures(doc)]


def _gaps(doc: Document) -> Markdown:
    found = facts(doc)
    errors = "robust (HC3)"
    if found["survey"]:
        errors = "linearised for the survey design, with subgroups taken as subpopulations"
    elif found["clustered"]:
        errors = "clustered by person"
    return sentence(
        "To study {exposure}, the stack was trained again on {reference} alone, in {folds} folds. "
        "Exposed people were dealt into the same folds and scored by the same models. The gap is "
        "the difference in age acceleration between the reference and each of {exposed}, from a "
        "{model} on complete cases with a natural spline of age for each sex. Adjusted models "
        "allowed for {allowed}. Standard errors were {errors}, and treat the clock as fixed. "
        "Change with age was tested by the exposure's interaction with age, as a straight line and "
        "as a spline. Equivalent years are the shift in age that puts the exposed group's mean "
        "prediction on the reference group's curve of prediction against age, with an interval "
        "from inverting that test. The curve was fitted to the whole reference group and never "
        "extrapolated, so exposed people whose shifted age lay beyond it were left out of this "
        "measure; `tables/exposure_effect.csv` gives the n that remained. No shift is given where "
        "the curve was flat or where one shift for all thirds of age and both sexes was rejected "
        "at p < 0.001. Benjamini-Hochberg q-values [@benjamini1995] take each clock, measure and "
        "model as a family, across levels and subgroups.",
        exposure=exposure_name(doc),
        reference=reference_group(doc),
        folds=found["reference_folds"],
        exposed=formats.listed(map(group, levels(doc))),
        model="survey-weighted linear regression" if found["weighted"] else "linear regression",
        allowed=allowed_for(doc),
        errors=errors,
    )


def _ratios(doc: Document) -> Markdown:
    ratios = sentence(
        "Following @mamoshina2019, the log2 ageing ratio, log~2~(predicted age "
        "/ age), was compared by sex and age band with two-sided Mann-Whitney tests [@mann1947], "
        "unweighted and on each person's first visit, with the rank-biserial correlation as the "
        "effect size."
    )
    if not doc.ran("exposure.risk_groups"):
        return ratios
    groups = sentence(
        "The same was done, as a separate family of tests, in four groups made by a ratio of total "
        "to HDL cholesterol above {ratio} and glucose above {glucose} mmol/L. The gap was "
        "estimated in each of them too.",
        ratio=f"{doc.study.risk_groups.cholesterol_ratio:g}",
        glucose=f"{doc.study.risk_groups.glucose:g}",
    )
    return paragraph(ratios, groups, risk_group_basis(doc))


def _markers(doc: Document) -> Markdown:
    rows = facts(doc)["decomposed_rows"]
    return paragraph(
        sentence(
            "To divide the gap among markers, the clock's predictions were approximated in each "
            "sex by a sum of natural splines, one for each marker, with a light ridge penalty. A "
            "marker's part is the adjusted gap in its own spline; the parts and a remainder add up "
            "to the gap [@gelbach2016]."
        ),
        sentence("This used a random sample of {rows} rows.", rows=rows) if rows else None,
    )


def _comparators(doc: Document) -> Markdown:
    return sentence(
        "The gap was estimated again with {clocks}, among the people who had every one of them.",
        clocks=formats.listed(map(doc.labels.inline, facts(doc)["comparators"])),
    )


def _dose(doc: Document) -> Markdown:
    return sentence(
        "Dose-response used a natural spline of {dose} among the exposed. As doses can build up "
        "with age, the gap was allowed its own curve of age, and is shown averaged over the "
        "exposed group's ages.",
        dose=dose_name(doc),
    )


def _matching(doc: Document) -> Markdown:
    assert doc.study.exposure is not None
    columns = map(doc.labels.inline, doc.study.exposure.match or [])
    return sentence(
        "Exposed people's first visits were matched one to one, without replacement, on age within "
        "{years:.0f} years and exactly on {columns} (numbers by fifth). The matched gap is "
        "unweighted, is adjusted for the covariates and matching columns, and has errors clustered "
        "by {unit}.",
        years=facts(doc)["matched_within_years"],
        columns=formats.listed(["sex", *columns]),
        unit="sampling unit" if doc.study.survey and doc.study.survey.psu else "pair",
    )
