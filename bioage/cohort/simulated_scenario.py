"""The simulator's options. docs/simulator.md says what each one does."""

from typing import Literal

from pydantic import Field, model_validator

from bioage.cohort.simulated_markers import decimal_places
from bioage.study.base import Settings

YEARS_BETWEEN_VISITS = 2
PATCHY = ("ldl", "triglycerides", "hba1c", "urine_protein", "bun", "bilirubin", "hemoglobin", "hdl")
_ABOUT_CHANGE = ("smoking_pace", "pace_sd", "quitting", "drop_out", "dropped_marker", "trial_years")


class Scenario(Settings):
    """Everything that can be asked of the simulator."""

    rows: int = Field(ge=10)
    seed: int = Field(ge=0)
    smoking_years: float = Field(ge=-20, le=20)
    former_years: float = Field(0.0, ge=-20, le=20)
    markers: Literal[25, 50] = 25
    exposed_younger: bool = True
    visits: int = Field(1, ge=1, le=10)
    missing: float = Field(0.01, ge=0, lt=1)
    patchy_markers: int = Field(0, ge=0, le=len(PATCHY))
    moved_marker: str | None = None
    moved_sd: float = Field(1.0, ge=-3, le=3)
    survivor_bias: float = Field(0.0, ge=0, le=1)
    survey: bool = False
    sites: int = Field(3, ge=1, le=26)
    site_shift: float = Field(0.0, ge=-3, le=3)
    lab_shift: float = Field(0.0, ge=-3, le=3)
    pollutant_years: float | None = Field(None, ge=-10, le=10)
    measured_sd: float | None = Field(None, ge=0, le=20)

    smoking_pace: float = Field(0.0, ge=-2, le=2)
    pace_sd: float = Field(0.0, ge=0, le=2)
    quitting: float = Field(0.0, ge=0, le=1)
    drop_out: float = Field(0.0, ge=0, lt=1)
    dropped_marker: str | None = None
    trial_years: float | None = Field(None, ge=-20, le=20)

    causes: bool = False
    incident_disease: bool = False
    late_entry: float = Field(0.0, ge=0, le=15)

    @model_validator(mode="after")
    def _require_a_movable_marker(self) -> "Scenario":
        if self.moved_marker not in {None, *decimal_places(self.markers)} - {"urine_protein"}:
            raise ValueError("moved_marker must be a continuous marker in the panel, such as rdw")
        return self

    @model_validator(mode="after")
    def _require_visits_for_a_change(self) -> "Scenario":
        fields = type(self).model_fields
        for name in _ABOUT_CHANGE if self.visits == 1 else ():
            if getattr(self, name) != fields[name].default:
                raise ValueError(f"{name} acts between visits, so set visits to 2 or more")
        if self.dropped_marker not in {None, *decimal_places(self.markers)}:
            raise ValueError("dropped_marker must be a marker in the panel, such as rdw")
        return self
