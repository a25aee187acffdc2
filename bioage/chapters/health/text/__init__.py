"""The health chapter's part of the first page and the methods section."""

from bioage.chapters.health.text import findings
from bioage.chapters.health.text import rows as find
from bioage.documents import formats
from bioage.documents.document import Document
from bioage.documents.markdown import Markdown, paragraph, paragraphs, sentence


def summary(doc: Document) -> Markdown:
    return findings.in_brief(doc)


def adjustment(doc: Document) -> Markdown:
    facts = doc.results.chapters["health"].facts
    terms = ["a natural spline of age", "sex", *map(doc.labels.inline, facts["covariates"])]
    return sentence(
        "The crude model (Model 1) had no covariates. Model 2 adjusted for {terms}{bmi}.",
        terms=formats.listed(terms),
        bmi=", and for body shape also BMI" if facts["adjusted_for_bmi"] else "",
    )


def methods(doc: Document) -> Markdown:
    kinds = set(doc.tables["associations"]["kind"])
    models = [text for needed, text in _MODELS if needed & kinds]
    return paragraphs(
        paragraph(*models, adjustment(doc), _SPLINE_AND_SD, _errors(doc)),
        paragraph(
            _CIRCULARITY if doc.ran("health.circularity") else None,
            _OVERFITTING if doc.ran("health.overfitting") else None,
            _comparators(doc),
        ),
    )


_MODELS = [
    (
        {"body shape"},
        sentence(
            "Predicted age was regressed on body shape (A Body Shape Index, ABSI [@krakauer2012], "
            "and waist-to-height ratio, WHtR, where the cohort had them), as a continuous term and "
            "in unweighted quintiles, whose rank gave the test for trend."
        ),
    ),
    (
        {"count"},
        sentence(
            "Predicted age was compared between people with no, one, and two or more diseases by "
            "linear regression, and the count was regressed on it by Poisson regression. The count "
            "was unknown for anyone with a disease of unknown status."
        ),
    ),
    (
        {"disease", "binary"},
        sentence(
            "Each disease or yes-or-no outcome was regressed on predicted age by logistic "
            "regression, among people whose status was known."
        ),
    ),
    ({"continuous"}, sentence("Continuous outcomes were regressed linearly on predicted age.")),
]
_SPLINE_AND_SD = sentence(
    "The spline had up to four degrees of freedom, and each model used its complete cases. Results "
    "per SD of biological age use the SD of acceleration in Model 2, and of predicted age in "
    "Model 1. Benjamini-Hochberg q-values [@benjamini1995] were computed over each clock's tests "
    "under each model."
)
_CIRCULARITY = sentence(
    "Where an outcome is computed from or diagnosed by the stack's markers, the stack was "
    "cross-fitted again without them, and without any marker computed from them. Conclusions rest "
    "on those clocks, whose tests were counted among the stack's."
)
_OVERFITTING = sentence(
    "Following Yang et al. [-@yang2022], every analysis was repeated with STK-BA and with two "
    "XGBoost clocks that scored their own training rows. Each of the two was compared with STK-BA "
    "by regressing the difference between their predictions."
)


def _errors(doc: Document) -> Markdown:
    if doc.study.survey:
        return sentence(
            "Models were weighted, with linearised errors for the survey's design [@lumley2004]."
        )
    if doc.results.chapters["health"].facts["repeat_visits"]:
        return sentence("Standard errors were clustered by person.")
    return sentence("Linear and Poisson models had robust errors (HC3 and HC0).")


def _comparators(doc: Document) -> Markdown | None:
    clocks = doc.results.chapters["health"].facts["comparators"]
    names = formats.listed(find.clock_name(clock, doc.labels) for clock in clocks)
    template = "The stack was set beside {names} in the people who had every one of them."
    return sentence(template, names=names) if clocks else None


def departures(doc: Document) -> list[Markdown]:
    found = [
        sentence(
            "The adjusted health models take age as a spline and add sex, since predicted age is "
            "not linear in age and differs between the sexes. Their other covariates are this "
            "study's own, where Yang et al. used family history."
        )
    ]
    if doc.ran("health.circularity"):
        found.append(
            sentence(
                "Yang et al. relate body shape and disease to clocks that take waist, blood "
                "pressure and glucose as inputs. Such results appear here too, but conclusions "
                "rest on clocks without each outcome's ingredients."
            )
        )
    if doc.ran("health.count"):
        found.append(sentence("Poisson errors are robust, so they hold under overdispersion."))
    return found
