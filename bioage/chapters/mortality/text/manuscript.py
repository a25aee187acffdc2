"""The mortality chapter's part of the methods section."""

from bioage.chapters.mortality.text.findings import adjusters, facts
from bioage.documents.document import Document
from bioage.documents.markdown import Markdown, paragraph, paragraphs, sentence


def methods(doc: Document) -> Markdown:
    clock = _clock(doc) if doc.ran("mortality.clock") else None
    return paragraphs(clock, _hazards(doc), _discrimination(doc))


def departures(doc: Document) -> list[Markdown]:
    return [
        sentence(
            "Neither @mamoshina2019 nor @yang2022 followed their participants for death, so the "
            "mortality analyses are additions."
        )
    ]


def _clock(doc: Document) -> Markdown:
    ran = facts(doc)
    return paragraph(
        sentence(
            "The mortality clock was a Cox model of sex, a natural spline of age, and {markers} "
            "markers, each with a natural spline of up to three degrees of freedom and a slope "
            "that could change with age. The markers' terms had fixed ridge penalties. It was "
            "cross-fitted in {folds} folds, with the markers scaled and imputed inside each fold "
            "before age was added. Its log hazard was expressed as the age at which people of that "
            "sex had the same mean log hazard, read from a rising broken line that continued "
            "straight beyond the cohort's ages.",
            markers=ran["markers"],
            folds=ran["folds"],
        ),
        "The model's form and penalties were chosen on training rows of NHANES 2001-2016, which "
        "can flatter it in that survey.",
        sentence(
            "Each fold's model was fitted on a random {rows} of its rows.", rows=ran["sampled_rows"]
        )
        if ran["sampled_rows"]
        else None,
        "It was trained without the survey's weights." if doc.study.survey else None,
        "Its risks, from Breslow's baseline hazard, were compared with Kaplan-Meier estimates in "
        "tenths of predicted risk, which were joined where few deaths were expected."
        if doc.ran("mortality.calibration")
        else None,
    )


def _hazards(doc: Document) -> Markdown:
    ran, further = facts(doc), adjusters(doc)
    return paragraph(
        "Only each person's first eligible visit was used, as later visits carry immortal time."
        if ran["repeat_visits"]
        else None,
        sentence(
            "Hazard ratios for a year and for an SD of acceleration came from Cox models of time "
            "since the visit, with Efron's method for ties [@therneau2000], adjusted for sex and a "
            "natural spline of age with up to four degrees of freedom."
        ),
        sentence(
            "A second model added {further}, among people for whom these were known.",
            further=further,
        )
        if further
        else None,
        sentence(
            "That model was repeated among people still followed after {years} years. "
            "Proportional hazards were checked in the model of age and sex, by the score test of a "
            "trend in Kaplan-Meier-transformed time.",
            years=ran["early_years"],
        ),
        "Kaplan-Meier curves were drawn for quartiles of acceleration among people of the same age "
        "and sex, at a few round times."
        if doc.ran("mortality.curves")
        else None,
    )


def _discrimination(doc: Document) -> Markdown:
    return sentence(
        "Clocks were compared on the people who had all of them. Harrell's C [@harrell1982] was "
        "taken for a Cox model of sex and the age spline, with and without each clock's "
        "acceleration. That entered as a line and, since a few extreme values can flatten a line, "
        "also as a natural spline with three degrees of freedom, from which conclusions were "
        "drawn. These models were themselves cross-fitted, in {folds} folds that were not nested "
        "within the clocks' own, and their scores were centred on each fold's training rows before "
        "pooling. Intervals for C and its paired differences came from each person's influence on "
        "them, and take the fitted models as given.",
        folds=facts(doc)["folds"],
    )
