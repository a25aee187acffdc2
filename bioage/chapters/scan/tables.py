"""The shapes of the scan's tables."""

from bioage.tables.shape import ESTIMATE_COLUMNS, ResultTable

HALVES = ("discovery", "replication")
REPLICATED, NOT_REPLICATED, NOT_DISCOVERED = "replicated", "not replicated", "not discovered"

# `family` is the study's clock. Its conclusions are drawn from its rows that aren't `circular`.
SCAN = ResultTable(
    "scan",
    keys=["exposure", "clock"],
    counts=["n", "n_people"],
    statistics=ESTIMATE_COLUMNS,
    shares=["sd"],  # That of a yes-or-no column tells how many said yes.
    text=["family", "circular", "two_valued", "replication", "note"],
    about=["exposure"],
)
REPLICATION = ResultTable(
    "scan_replication",
    keys=["exposure", "clock", "half"],
    counts=["n", "n_people"],
    statistics=ESTIMATE_COLUMNS,
    text=["note"],
    totals=["half"],
    about=["exposure"],
)
