"""What the scan's templates know."""

from functools import cached_property

import pandas as pd

from bioage.chapters.scan import tables
from bioage.documents import formats
from bioage.documents.estimate import Estimate
from bioage.documents.findings import ChapterFindings, MainFinding
from bioage.documents.printed_tables import Column, N, P, PrintedTable, Q, with_interval
from bioage.stats.tidy import SIGNIFICANCE

MOST_PRINTED = 25


def conclusive(scan: pd.DataFrame, clock: str) -> pd.DataFrame:
    """Return a clock's tests that are free of circularity, with the smallest p first."""
    rows = scan[scan["family"].eq(clock) & scan["circular"].eq(False) & scan["p"].notna()]
    return rows.sort_values("p", kind="stable")


class Findings(ChapterFindings):
    """The headline clock's scan, unless a method is given another clock."""

    @cached_property
    def tested(self) -> pd.DataFrame:
        """The tests that conclusions are drawn from."""
        return conclusive(self.tables["scan"], self.results.headline.name)

    @property
    def discoveries(self) -> pd.DataFrame:
        """Those within the false discovery rate."""
        return self.discoveries_on(self.results.headline.name)

    @property
    def main_findings(self) -> list[MainFinding]:
        """The discoveries with the smallest p-values."""
        clock = self.results.headline
        measure = f"Difference in acceleration per SD, strongest of the scan ({clock.unit})"
        return [
            MainFinding(
                measure, self.labels.variable(row["exposure"]), clock.name, Estimate.of(row), "scan"
            )
            for row in self.discoveries.to_dict("records")
        ]

    def discoveries_on(self, clock: str) -> pd.DataFrame:
        """The same for any clock that was scanned."""
        rows = conclusive(self.tables["scan"], clock)
        return rows[rows["q"] < SIGNIFICANCE]

    def shared_with(self, clock: str) -> int:
        """How many of the discoveries are also that clock's, in the same direction."""
        both = self.discoveries.merge(self.discoveries_on(clock), on="exposure")
        return int((both["estimate_x"] * both["estimate_y"] > 0).sum())

    @property
    def other_clocks(self) -> list[str]:
        """The clocks that were scanned besides the headline."""
        return list(self.tables["scan"]["family"].unique()[1:])

    @property
    def directions(self) -> tuple[int, int]:
        """How many discoveries went with higher acceleration, and how many with lower."""
        estimates = self.discoveries["estimate"]
        return int(estimates.gt(0).sum()), int(estimates.lt(0).sum())

    @property
    def strongest(self) -> list[tuple[str, Estimate]]:
        """The three discoveries with the smallest p-values."""
        unit, rows = self.results.headline.unit, self.discoveries.head(3).to_dict("records")
        return [(row["exposure"], Estimate.of(row, unit=unit)) for row in rows]

    @property
    def replication(self) -> dict[str, int]:
        """How many exposures were `tested` in the first half, `discovered` and `replicated`."""
        verdicts = self.tested["replication"].dropna()
        return {
            "tested": len(verdicts),
            "discovered": int(verdicts.ne(tables.NOT_DISCOVERED).sum()),
            "replicated": int(verdicts.eq(tables.REPLICATED).sum()),
        }

    @property
    def untested(self) -> dict[str, list[str]]:
        """The columns without a result, under each reason. A withheld one has none."""
        rows = self.rows("scan", clock=self.results.headline.name)
        rows = rows[rows["p"].isna()].fillna({"note": ""})
        return {str(note): list(part["exposure"]) for note, part in rows.groupby("note")}

    @property
    def circular(self) -> list[str]:
        """The columns that share markers with the clock."""
        return list(self.rows("scan", family=self.results.headline.name, circular=True)["exposure"])

    @property
    def unresolved(self) -> list[str]:
        """Those of them that the clock could not be computed without."""
        rows = self.rows("scan", family=self.results.headline.name, circular=False)
        return [name for name in self.circular if name not in set(rows["exposure"])]

    @property
    def printed(self) -> PrintedTable:
        """The tests with the smallest p-values, and their estimates in the two halves."""
        rows, halves = self.tested.head(MOST_PRINTED), []
        for half in tables.HALVES:
            of_half = self.rows("scan_replication", half=half)[["exposure", "estimate"]]
            rows = rows.merge(
                of_half.rename(columns={"estimate": f"in_{half}"}), "left", "exposure"
            )
            halves.append(Column(f"in_{half}", f"{formats.capital(half)} half"))
        verdicts = {tables.REPLICATED: "Yes", tables.NOT_REPLICATED: "No"}
        replicated = Column("replication", "Replicated", lambda verdict: verdicts.get(verdict, ""))
        difference = with_interval(heading="Difference")
        return PrintedTable(rows, [self._exposure, N, difference, Q, *halves, replicated])

    @property
    def printed_circular(self) -> PrintedTable:
        """Each circular column's result with the clock's shared markers, and without them."""
        rows = self.rows("scan", family=self.results.headline.name)
        without = rows[rows["circular"].eq(False)].set_index("exposure")
        rows = rows[rows["circular"].eq(True)].drop(columns="p")
        renamed = {"estimate": "free", "ci_low": "free_low", "ci_high": "free_high", "p": "p"}
        rows = rows.join(without[list(renamed)].rename(columns=renamed), on="exposure")
        estimates = [with_interval(heading="Whole clock"), with_interval("free", "Without them")]
        return PrintedTable(rows, [self._exposure, N, *estimates, P])

    @property
    def _exposure(self) -> Column:
        return Column("exposure", "Exposure", self.labels.variable)
