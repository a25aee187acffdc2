"""STROBE's and TRIPOD+AI's items, in our own words, and where this report answers each."""

from dataclasses import dataclass

import pandas as pd

from bioage.chapters import CHAPTERS
from bioage.documents.document import Document
from bioage.documents.markdown import Markdown
from bioage.documents.printed_tables import Column

COLUMNS = [
    Column("item", "Item", str, width=7),
    Column("asks", "Asks for", str, width=41),
    Column("where", "Sections", width=16),
    Column("authors", "Left to the authors", str, width=36),
]
_ANALYSES = "exposure health mortality"
_THEIR_METHODS = "methods-exposure methods-health methods-mortality"
# These sections say something only if the study file does.
_SUPPLIED = {"methods-setting": "setting", "ethics": "ethics", "funding": "funding"}


@dataclass(frozen=True)
class Item:
    """sections: anchors without their `sec-`. authors: what is theirs even where those exist."""

    asks: str
    sections: str = ""
    authors: str = ""


STROBE = [
    Item("The design in the title; a fair abstract", "summary", "Name the design"),
    Item("Why the study was done"),
    Item("Aims and prior hypotheses"),
    Item("Outline of the design", "methods-setting"),
    Item("Places and dates", "methods-setting", "Check that the dates are given"),
    Item("Who was eligible, and how chosen", "cohort", "Recruitment and follow-up"),
    Item("What each variable means", f"methods-headline {_THEIR_METHODS}", "Diagnostic criteria"),
    Item("How each was measured", "", "Assays, instruments and questionnaires"),
    Item("Steps against bias", "methods-headline methods-departures", "Steps in collecting data"),
    Item("Reason for the study's size", "methods-inference", "Why this size is enough"),
    Item("Treatment of continuous variables", f"methods-headline {_THEIR_METHODS}"),
    Item("Statistical methods", "methods", "Loss to follow-up"),
    Item("Numbers at each stage", "cohort", "People who never entered the table"),
    Item("Participants described, with missing data", "cohort imputation"),
    Item("Outcomes counted or summarised", _ANALYSES),
    Item("Crude and adjusted estimates, with intervals", _ANALYSES, "Why these covariates"),
    Item("Subgroup and sensitivity analyses", f"{_ANALYSES} external"),
    Item("The main findings", "summary", "Relate them to the aims"),
    Item("Limits and likely biases", "summary", "Their direction and size"),
    Item("What the findings mean"),
    Item("To whom they apply", "external", "Discuss"),
    Item("Funders and their part", "funding"),
]
TRIPOD_AI = [
    Item("A title that names the model, people and outcome"),
    Item("Abstract", "summary", "Follow the checklist for abstracts"),
    Item("Context, intended use and known inequalities"),
    Item("Aims"),
    Item("Sources and dates of the data", "methods-setting", "How representative they are"),
    Item("Setting, eligibility and treatments", "methods-setting cohort", "Treatments received"),
    Item("Cleaning and checking of the data", "cohort"),
    Item("The predicted outcome", "methods-headline", "How age was established"),
    Item("The predictors and their choice", "methods-headline", "How and when they were measured"),
    Item("Reason for the sample's size", "methods-inference", "Why this size is enough"),
    Item("Missing values", "methods-headline imputation"),
    Item("Building and evaluating the model", "methods-headline methods-clocks methods-external"),
    Item("Unequal classes", "methods-exposure", "Age is continuous; say so"),
    Item("Steps towards fairness", "clocks", "Any beyond comparing groups' errors"),
    Item("What the model returns", "methods-headline"),
    Item("How training and evaluation data differ", "methods-headline external"),
    Item("Approval and consent", "ethics"),
    Item(
        "Funding, interests, protocol, registration, data and code",
        "funding methods-software",
        "Interests, protocol, registration and access to data",
    ),
    Item("Involvement of patients and the public"),
    Item("Participants' flow and characteristics", "cohort external"),
    Item("Numbers in each analysis", f"clocks {_ANALYSES}"),
    Item("The model, for others to apply", "methods-software", "Share the saved clock"),
    Item("Performance, with intervals and in subgroups", "clocks external"),
    Item("Results of any updating", "external"),
    Item("What the results mean"),
    Item("Limits", "summary", "Discuss"),
    Item("Use in care, and next steps", "methods-software", "Users' skills; further research"),
]


def rows(doc: Document, items: list[Item]) -> pd.DataFrame:
    found = []
    for number, item in enumerate(items, start=1):
        named = item.sections.split()
        present = [section for section in named if _is_present(doc, section)]
        unsupplied = [_SUPPLIED[s] for s in named if s in _SUPPLIED and s not in present]
        left = "; ".join(filter(None, [*map(str.capitalize, unsupplied), item.authors]))
        theirs = left if present or (item.authors and not named) else "All of it"
        found.append((str(number), item.asks, _references(present), theirs))
    return pd.DataFrame(found, columns=[column.name for column in COLUMNS], dtype=object)


def _is_present(doc: Document, section: str) -> bool:
    if section in _SUPPLIED:
        return bool(getattr(doc.study, _SUPPLIED[section]))
    chapter = section.removeprefix("methods-")
    return chapter not in CHAPTERS or doc.ran(chapter)


def _references(sections: list[str]) -> Markdown:
    # The summary has no number to refer to.
    links = [
        "[Summary](#sec-summary)" if section == "summary" else f"[-@sec-{section}]"
        for section in sections
    ]
    return Markdown(", ".join(links))
