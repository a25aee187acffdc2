"""The chapter's tables, arranged for the page."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from bioage.chapters.health import rows as find
from bioage.chapters.health.tables import (
    ADJUSTED,
    AGE_AND_SEX,
    AMONG,
    COUNT,
    CRUDE,
    UNLIMITED,
    YANG_CLOCKS,
)
from bioage.documents import formats
from bioage.documents.labels import Labels
from bioage.documents.printed_tables import Column, N, P, PrintedTable, Q, with_interval
from bioage.tables.shape import WITHHELD

_CONTRAST = ["outcome", "term", "measure", "per"]
_TERM, _HEADING = Column("label", width=21), Column("heading")


@dataclass(frozen=True)
class HealthTables:
    """Each method returns one printed table."""

    tables: Mapping[str, pd.DataFrame]
    facts: Mapping[str, Any]
    labels: Labels

    def side_by_side(self, *kinds: str) -> PrintedTable:
        """The headline's first and last models, and the last without each outcome's markers."""
        headline, table = self.facts["headline"], self.tables["associations"]
        table = table[table["kind"].isin(kinds) & table["whole_clock"].eq(headline)]
        table = table[table["per"].ne("unit") & table["model"].isin([AGE_AND_SEX, ADJUSTED])]
        lines = []
        for _, part in table.groupby(_CONTRAST, sort=False):
            found = {(row["clock"] == headline, row["model"]): row for _, row in part.iterrows()}
            whole, without = found.get((True, ADJUSTED)), found.get((False, ADJUSTED))
            if whole is not None:
                cells = {
                    "first": found.get((True, AGE_AND_SEX)),
                    "adjusted": whole,
                    "without": without,
                }
                last = whole if without is None else without
                lines.append(self._line(last, cells) | {"q": last["q"]})
        rows = pd.DataFrame(lines)
        columns = [
            _TERM,
            N,
            *(
                [Column("cases", "Cases", formats.count)]
                if table["measure"].eq("odds_ratio").any()
                else []
            ),
            Column("first", "Age and sex (95% CI)"),
            Column("adjusted", "Adjusted (95% CI)"),
            *(
                [Column("without", "Without its markers (95% CI)")]
                if table["clock"].ne(headline).any()
                else []
            ),
            Q,
        ]
        return PrintedTable(rows, columns, group=_HEADING)

    def models(self) -> PrintedTable:
        """Each main result, free of circularity, under every model."""
        table = find.without_circularity(self.tables["associations"], self.facts["headline"])
        models = list(table["model"].unique())
        main = pd.concat(
            [table.iloc[:0], *(find.summary_rows(table, model, per="unit") for model in models)]
        )
        lines = [
            self._line(
                part.iloc[0], {row["model"]: row for _, row in part.iterrows()}, counts=False
            )
            for _, part in main.sort_index().groupby(_CONTRAST, sort=False)
        ]
        headings = {AGE_AND_SEX: "Age and sex", UNLIMITED: "Adjusted, not limited"}
        columns = [Column(model, headings.get(model) or self.labels(model)) for model in models]
        return PrintedTable(pd.DataFrame(lines), [_TERM, *columns], group=_HEADING)

    def other_clocks(self) -> PrintedTable:
        """Each other clock's main results, beside the headline's in the same participants."""
        headline, main = self.facts["headline"], find.summary_rows(self.tables["associations"])
        lines = []
        for _, part in main.groupby(_CONTRAST, sort=False):
            found = {row["clock"]: row for _, row in part.iterrows()}
            for clock in self.facts["beside"]:
                other = found.get(clock + AMONG + headline, found.get(clock))
                if other is not None:
                    first = found.get(headline + AMONG + clock, found.get(headline))
                    line = self._line(other, {"other": other, "headline": first})
                    heading = f"{line['heading']}: {formats.inline(line['label'])}"
                    lines.append(line | {"heading": heading, "label": self.labels.clock(clock)})
        columns = [
            Column("label", "Clock"),
            N,
            Column("other", "Estimate (95% CI)"),
            Column("headline", f"{self.labels.clock(headline)}, same participants"),
        ]
        return PrintedTable(pd.DataFrame(lines), columns, group=_HEADING)

    def omitted_markers(self) -> PrintedTable:
        """The markers that each clock went without, for each outcome."""
        lines = [
            {
                "heading": self.labels.clock(clock),
                "outcome": self._outcome(outcome),
                "markers": formats.capital(
                    ", ".join(self.labels.markers_inline(omitted["markers"]))
                )
                + ("" if omitted["possible"] else " (too few would remain)"),
            }
            for clock, by_outcome in self.facts["omitted"].items()
            for outcome, omitted in by_outcome.items()
        ]
        columns = [Column("outcome", "Outcome", width=1), Column("markers", "Markers", width=3)]
        return PrintedTable(pd.DataFrame(lines), columns, group=_HEADING)

    def groups(self) -> PrintedTable:
        """The size and mean ages of each quintile and each number of diseases."""
        table = self.tables["health_groups"]
        columns = [
            Column("level", "Group", find.level_label),
            Column("n_people", "Participants", formats.count),
            Column("mean", "Mean value", formats.significant),
            Column("mean_age", "Mean age", 1),
            Column("mean_biological_age", "Mean biological age", 1),
        ]
        shown = table.assign(mean=table["mean"].mask(table["outcome"].eq(COUNT)))
        return PrintedTable(shown, columns, group=Column("outcome", format=self._outcome))

    def yang_errors(self) -> PrintedTable:
        """The errors of Yang et al.'s three clocks."""
        columns = [
            Column("clock", "Clock", self.labels.clock),
            Column("split", "Data", self.labels),
            N,
            with_interval("mae", "MAE, years"),
            with_interval("rmse", "RMSE, years"),
        ]
        return PrintedTable(self.tables["overfitting_errors"], columns)

    def yang_coefficients(self) -> PrintedTable:
        """The three clocks' coefficients for the number of diseases, in Yang et al.'s layout."""
        table = self.tables["associations"]
        table = table[table["clock"].isin(YANG_CLOCKS) & table["outcome"].eq(COUNT)]
        table = table[table["model"].isin([CRUDE, ADJUSTED]) & table["per"].ne("sd")]
        headings = (
            table["term"]
            .map(find.level_label)
            .mask(table["per"].eq("year"), "Log rate ratio per year")
        )
        columns = [
            Column("clock", "Clock", self.labels.clock),
            Column("model", "Model", self.labels),
            N,
            Column("coefficient", "Coefficient", formats.significant),
            Column("se", "SE", lambda value: formats.significant(value, 2)),
            Column("z", "z or t", 1),
            P,
        ]
        return PrintedTable(table.assign(heading=headings), columns, group=_HEADING)

    def _outcome(self, name: str) -> str:
        return find.outcome_label(name, self.facts, self.labels)

    def _line(
        self, row: pd.Series, cells: Mapping[str, pd.Series | None], counts: bool = True
    ) -> dict[Any, Any]:
        names = {"heading": self._outcome(row["outcome"]), "label": find.term_label(row)}
        kept = row.filter(["n", "cases", WITHHELD]).to_dict() if counts else {}
        return kept | names | {name: _cell(found) for name, found in cells.items()}


def _cell(row: pd.Series | None) -> str:
    if row is None:
        return ""
    estimate = find.association_estimate(row)
    return estimate.cell + ("†" if row["circular"] and estimate.is_known else "")
