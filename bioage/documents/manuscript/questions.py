"""Which question a manuscript asks. Each kind is a folder in reports/manuscript/questions/."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import yaml

from bioage.documents.templates import Templates
from bioage.errors import BioageError

FOLDER = "manuscript/questions"


@dataclass(frozen=True)
class Question:
    """One kind of question, as its question.yml describes it.

    rank: of the questions that suit a study, the lowest is asked.
    possible: a Jinja expression for whether the results can answer it.
    suits: one for whether it is also asked when the study file names no question.
    """

    name: str
    rank: int
    possible: str
    suits: str = "true"

    def template(self, part: str) -> str:
        """Return the path under reports/ of one of its templates."""
        return f"{FOLDER}/{self.name}/{part}.md"


def questions(templates: Templates, named: str | None = None) -> list[Question]:
    """Return every kind of question, by rank. It is an error if `named` is not among them."""
    found = [
        Question(path.split("/")[-2], **yaml.safe_load(templates.source(path)))
        for path in templates.list_templates()
        if path.startswith(f"{FOLDER}/") and path.endswith("/question.yml")
    ]
    found.sort(key=lambda question: question.rank)
    names = [question.name for question in found]
    if named and named not in names:
        raise BioageError(
            f"`question: {named}` is not a kind of question. Choose from {', '.join(names)}. "
            "The manuscript is about the first exposure or endpoint, so list yours first."
        )
    return found


def chosen_question(templates: Templates, named: str | None, names: Mapping[str, Any]) -> Question:
    """Return the question `named` if the results can answer it, or else the first that suits."""

    def holds(expression: str) -> bool:
        return bool(templates.compile_expression(expression, undefined_to_none=False)(**names))

    possible = [question for question in questions(templates, named) if holds(question.possible)]
    wanted = [question for question in possible if question.name == named]
    return (wanted or [question for question in possible if holds(question.suits)])[0]
