"""The methods of PhenoAge, KDM and homeostatic dysregulation, for whichever chapter used them."""

from collections.abc import Collection, Sequence

from bioage.documents import formats
from bioage.documents.labels import Labels
from bioage.documents.markdown import Markdown, paragraph, sentence


def comparator_methods(
    clocks: Collection[str], markers: Sequence[str], has_bmi: bool, labels: Labels
) -> Markdown:
    """Empty if `clocks` has none of them. markers: `Clocks.published_markers`' columns."""
    phenoage = sentence(
        "PhenoAge [@levine2018] was computed with its published coefficients from age, albumin, "
        "creatinine, glucose, the logarithm of C-reactive protein in mg/dL, lymphocyte percentage, "
        "mean cell volume, red cell distribution width, alkaline phosphatase and white cell count, "
        "only for people who had all nine."
    )
    kdm = sentence(
        "Klemera-Doubal age (KDM) [@klemera2006] included chronological age; a missing marker was "
        "left out of both sums, and people who lacked over a quarter of the markers had no score."
    )
    dysregulation = sentence(
        "Homeostatic dysregulation [@cohen2013] was the logarithm of the Mahalanobis distance from "
        "people aged 20 to 30{lean}, divided by its SD in the training rows, for people who had "
        "every marker.",
        lean=Markdown(" with a body mass index under 30" * has_bmi),
    )
    fitted = [name for name in ("kdm", "dysregulation") if name in clocks]
    fitting = sentence(
        "{clocks} {were} fitted to this cohort for each sex, inside the folds, as in the BioAge "
        "package [@kwon2021], from {markers}.",
        clocks=formats.listed([*map(labels, fitted[:1]), *map(labels.inline, fitted[1:])]),
        were="were" if len(fitted) > 1 else "was",
        markers=formats.listed(
            f"log {labels.inline(name)}" if name in ("crp", "creatinine") else labels.inline(name)
            for name in markers
        ),
    )
    described = {"phenoage": phenoage, "kdm": kdm, "dysregulation": dysregulation}
    return paragraph(
        *(text for name, text in described.items() if name in clocks), fitting if fitted else None
    )
