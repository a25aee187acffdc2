"""The numbers, verdicts and printed tables that the templates of one person's page can use."""

import pickle
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from bioage.clocks.explanation import Explanation
from bioage.documents import formats
from bioage.documents.labels import Labels
from bioage.documents.page import Page
from bioage.documents.printed_tables import Column, PrintedTable
from bioage.documents.templates import Templates
from bioage.errors import BioageError

NAMED_MARKERS = 3  # In each direction.
COMPLETE_PANEL = 0.999  # Of the information.


class PersonPage(Page):
    """The page of one `Explanation`."""

    def __init__(
        self, person: Explanation, figures: Mapping[str, bool], templates: Templates | None = None
    ) -> None:
        super().__init__(figures, templates)
        self.person = person
        self.digits = digits_of(person)

    def names(self) -> dict[str, Any]:
        """Return what reports/person/ can use, beside what every document can."""
        person, clock = self.person, self.person.clock
        visit, parts = person.visits.iloc[person.shown], labelled_parts(person).round(self.digits)
        accuracy = clock.training.accuracy if clock.training and not clock.takes_age else []
        return super().names() | {
            "person": person,
            "clock": clock,
            "digits": self.digits,
            "known": formats.is_known,
            "known_sex": pd.notna(visit["sex"]),
            "visit": visit.to_dict(),
            "gap": visit["score"] - visit["age"],
            "is_complete": visit["information"] > COMPLETE_PANEL,
            "mean_error": next((row.mae for row in reversed(accuracy) if row.mae), None),
            "adding": list(parts[parts > 0].head(NAMED_MARKERS).items()),
            "taking_off": list(parts[parts < 0].tail(NAMED_MARKERS).iloc[::-1].items()),
            "unscored": person.visits[person.visits["flag"].ne("")].to_dict("records"),
            "course": person.course.to_dict("records"),
            "marker_table": self._marker_table(),
            "system_table": self._system_table(),
            "course_table": self._course_table(),
        }

    def _signed(self, value: float) -> str:
        return formats.number(value, self.digits, signed=True)

    def _marker_table(self) -> PrintedTable:
        columns = [
            Column("marker", "Marker", Labels().marker),
            Column("value", "Result", _rounded),
            Column("typical", "Typical", _rounded),
            Column("unit", "Unit"),
            Column("part", formats.capital(self.person.clock.unit), self._signed),
        ]
        return PrintedTable(self.person.markers, columns)

    def _system_table(self) -> PrintedTable:
        columns = [
            Column("label", "System"),
            Column("score", "Years", 1),
            Column("acceleration", "Difference from age", self._signed),
            Column("percentile", "Percentile", 0),
            Column("markers", "Markers", 0),
        ]
        return PrintedTable(self.person.systems, columns)

    def _course_table(self) -> PrintedTable:
        course, clock = self.person.course, self.person.clock
        rows = course.assign(gap=course["score"] - course["age"] if clock.in_years else None)
        columns = [
            Column("visit", "Visit"),
            Column("age", "Age", 1),
            Column("score", "Score", self.digits),
            Column("gap", "Difference from age", self._signed),
            Column("percentile", "Percentile", 0),
        ]
        return PrintedTable(rows, [column for column in columns if rows[column.name].notna().any()])


def open_page(results: str) -> PersonPage:
    """Return the page that `bioage explain` has handed to reports/person.qmd."""
    if not results:
        raise BioageError("person.qmd is rendered by `bioage explain CLOCK TABLE --out DIR`.")
    person, figures = pickle.loads(Path(results).read_bytes())
    return PersonPage(person, figures, Templates(Path.cwd()))


def labelled_parts(person: Explanation) -> pd.Series:
    """Return each marker's part under its label, from highest to lowest."""
    return person.markers["part"].set_axis(person.markers["marker"].map(Labels().marker))


def digits_of(person: Explanation) -> int:
    """Return the decimals that the clock's scores are printed with."""
    return 1 if person.clock.in_years else 2


def _rounded(value: float) -> str:
    """Return three significant figures, without zeros that a laboratory didn't report."""
    text = formats.significant(value)
    return text.rstrip("0").rstrip(".") if "." in text else text
