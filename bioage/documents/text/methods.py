"""The methods section, from what ran. Each chapter adds its own part."""

from bioage.chapters import CHAPTERS
from bioage.documents import formats
from bioage.documents.document import Document
from bioage.documents.markdown import Markdown, bullets, paragraph, paragraphs, sentence
from bioage.documents.text.comparators import comparator_methods
from bioage.documents.text.summary import from_chapters

_IMPUTERS = {
    "regression": "regressing each marker on the others in turn",
    "mean": "the marker's mean",
    "knn": "the mean of the nearest neighbours",
    "mice": "the mean of several chains of chained equations [@vanbuuren2011]",
    "autoencoder": "an autoencoder",
}
_LIBRARIES = {
    "numpy": "NumPy",
    "scipy": "SciPy",
    "scikit-learn": "scikit-learn",
    "lightgbm": "LightGBM",
    "xgboost": "XGBoost",
    "xgboost-cpu": "XGBoost",
    "pygam": "pyGAM",
    "keras": "Keras",
    "jax": "JAX",
}


def of_chapter(doc: Document, chapter: str) -> Markdown:
    found = from_chapters(doc, "methods", [chapter]).get(chapter)
    return paragraphs(*found) if isinstance(found, list) else paragraphs(found)


def from_authors(text: str | None, what: str) -> Markdown:
    return (
        paragraph(text) if text else sentence("*[For the authors to supply: {what}.]*", what=what)
    )


def setting(doc: Document) -> Markdown:
    if doc.study.simulated:
        return paragraph("The data were simulated.", doc.study.setting)
    what = "the design, setting and dates, how people were recruited, and how each was measured"
    return from_authors(doc.study.setting, what)


def headline_clock(doc: Document) -> Markdown:
    return paragraphs(_inputs(doc), _training(doc), _speed_ups(doc), _acceleration())


def _inputs(doc: Document) -> Markdown:
    clock = doc.results.run["headline"]
    return sentence(
        "The headline clock predicted chronological age from sex and {count} markers: {markers}. "
        "Markers were put on a roughly logarithmic scale (inverse hyperbolic sine), standardised, "
        "and limited smoothly to ±4 SD. Gaps were filled by {imputer}, without the use of age.",
        count=len(clock["markers"]),
        markers=formats.listed(map(doc.labels.inline, clock["markers"])),
        imputer=Markdown(_IMPUTERS[clock["imputer"]]),
    )


def _training(doc: Document) -> Markdown:
    clock = doc.results.run["headline"]
    split = (
        "The study's own test set was" if doc.study.split else "A random fifth of the people was"
    )
    copies, trials = clock["network_copies"], clock["tuning_trials"]
    return paragraph(
        sentence(
            "The clock was a stack [@wolpert1992], in which a generalised additive model blended "
            "{members}. {split} held out, and the rest were dealt into {folds} folds{visits}. "
            "Scaling, imputation and the members were fitted afresh in each fold. A training row "
            "was scored by the models that had not seen it, and a test row by the mean of all "
            "folds' models.",
            members="; ".join(clock["members"][:-1]) + f"; and {clock['members'][-1]}",
            split=split,
            folds=clock["folds"],
            visits=Markdown(", with each person's visits together" * clock["repeat_visits"]),
        ),
        f"Each fold's network was the mean of {copies}." if copies > 1 else None,
        f"Each member's settings were the best of {trials} trials if that beat the defaults by two "
        "standard errors on a fifth of the training rows, which makes cross-validated errors "
        "slightly optimistic."
        if trials
        else "Settings were defaults scaled to the number of rows, and were not tuned in this run.",
        "The defaults were chosen on training rows of NHANES 2001-2016, which can flatter the "
        "clock in that survey.",
    )


def _speed_ups(doc: Document) -> Markdown:
    samples = doc.results.run["headline"].get("samples", {})
    sampled = [f"the {step} on {formats.count(rows)} rows" for step, rows in samples.items()]
    return paragraph(
        "For speed, the trees split binned values, no model was refitted to all training rows, and "
        "the blend was cross-fitted on its members' own folds and not in nested ones. The last can "
        "flatter the cross-validated error slightly, but not the test error.",
        f"Random samples were used to fit {formats.listed(sampled)}." if sampled else None,
    )


def _acceleration() -> Markdown:
    return paragraph(
        "Predictions shrink towards the mean age, so age acceleration was defined as predicted age "
        "less a natural spline of predicted age on age, fitted for each sex to the training rows. "
        "Accuracy was measured on uncorrected predictions."
    )


def comparators(doc: Document) -> Markdown:
    return comparator_methods(**doc.results.run["comparators"], labels=doc.labels)


def inference(doc: Document) -> Markdown:
    study, sampling = doc.study, None
    if survey := study.survey:
        parts = {"weights": survey.weight, "strata": survey.stratum, "sampling units": survey.psu}
        sampling = sentence(
            "Associations allowed for the survey's {parts}, with Taylor-linearised standard errors "
            "that treat the people analysed as a subpopulation [@lumley2004]. The headline clock "
            "was trained, and its accuracy measured, without weights.",
            parts=formats.listed(name for name, column in parts.items() if column),
        )
    clustered = doc.results.run["headline"]["repeat_visits"] and not (survey and survey.psu)
    return paragraph(
        sentence(
            "Intervals are 95% and tests two-sided. They take the fitted clock as given. Within "
            "each family of tests, q-values control the false discovery rate [@benjamini1995]."
        ),
        sampling,
        "Standard errors were clustered by person." if clustered else None,
        "All eligible people were analysed, with no calculation of sample size.",
        f"Results for groups of fewer than {study.smallest_group} people were withheld, as were "
        "further counts from which their size would follow."
        if study.smallest_group > 1
        else None,
    )


def departures(doc: Document) -> Markdown:
    of_the_clock = sentence(
        "The headline clock is neither paper's own. It blends a network, the learner of "
        "@mamoshina2019, with boosted trees by stacking, as @yang2022 did, and its fixed recipe "
        "can be saved and applied to other cohorts."
    )
    found = from_chapters(doc, "departures", CHAPTERS).values()
    return bullets(dict.fromkeys([of_the_clock, *(line for lines in found for line in lines)]))


def software(doc: Document) -> Markdown:
    run = doc.results.run
    versions = run["versions"]
    used = _LIBRARIES | ({"catboost": "CatBoost"} if doc.ran("clocks") else {})
    used |= {"optuna": "Optuna"} if run["headline"]["tuning_trials"] else {}
    return sentence(
        "The analysis ran in bioage {bioage} on Python {python}, at {effort} effort with seed "
        "{seed}, using {libraries}. The data's SHA-256 digest begins {digest}; `run.json` has "
        "the whole digest, every setting and the other libraries' versions. Given the same study "
        "file and effort, `bioage train` saves the headline clock, and `bioage predict` applies it "
        "to new people, flagging those with too few markers or values outside the training range.",
        bioage=versions["bioage"],
        python=versions["python"],
        effort=run["effort"],
        seed=str(doc.study.seed),
        libraries=formats.listed(
            f"{label} {versions[name]}" for name, label in used.items() if name in versions
        ),
        digest=run["data_hash"][:12],
    )
