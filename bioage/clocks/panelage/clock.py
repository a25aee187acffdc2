"""PanelAge as a ready-made clock. Its parameters are read when it first scores someone."""

from dataclasses import replace

import pandas as pd

from bioage.clocks.clock import Clock
from bioage.clocks.panelage.markers import FEWEST_MARKERS, MARKERS, SYSTEMS
from bioage.clocks.panelage.parameters import shipped_scorer
from bioage.clocks.panelage.scoring import PanelScorer


def _system(name: str, markers: tuple[str, ...]) -> Clock:
    """Return PanelAge from one system's markers alone, of which one is enough."""

    def scorer() -> PanelScorer:
        return replace(shipped_scorer(), fewest_markers=1)

    def only_its_markers(people: pd.DataFrame) -> pd.DataFrame:
        return people.filter([*markers, "age", "sex"])

    return replace(
        _WHOLE_BODY,
        name=f"panelage_{name}",
        label=f"{name.capitalize()} age",
        markers=markers,
        fewest_markers=1,
        score=lambda people: scorer()(only_its_markers(people)),
        details=lambda people: scorer().details(only_its_markers(people)),
        parts=lambda people: scorer().parts(only_its_markers(people)),
    )


_WHOLE_BODY = Clock(
    name="panelage",
    label="PanelAge",
    markers=MARKERS,
    fewest_markers=FEWEST_MARKERS,
    score=lambda people: shipped_scorer()(people),
    details=lambda people: shipped_scorer().details(people),
    parts=lambda people: shipped_scorer().parts(people),
    takes_sex=True,
    trained_on="death",
    population="adults of NHANES 2001-2018",
    ages=(18, 90),  # NHANES starts its adults at 20, and records its oldest as 80 or 85.
)
PANELAGE = replace(_WHOLE_BODY, systems=tuple(_system(*system) for system in SYSTEMS.items()))
