"""The settings that ask the study's questions: exposures, outcomes, endpoints and trials."""

from collections.abc import Callable
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from bioage.study.base import ColumnShorthand, ListShorthand, Settings, Texts

AdjustedChapter = Literal["exposure", "health", "mortality"]


class ExposureSettings(Settings):
    """An exposure. It is categorical if it has a `reference`, and otherwise continuous."""

    column: str
    reference: str | None = None
    exposed: Texts = []  # The first is the headline comparison. Empty: every other level.
    levels: dict[str, str] = {}  # A name for each code.
    label: str | None = None
    definition: str | None = None
    unit: str | None = None
    scale: Literal["linear", "log2"] = "linear"
    weight: str | None = None  # Its own survey weight, if it was measured in a subsample.
    dose: str | None = None
    match: Texts | None = None  # Columns to match on besides age and sex. None: no matching.
    own_markers: Texts = []  # Markers that measure the exposure itself.
    ingredients: Texts | None = None  # Markers that it is computed from. None: as far as is known.

    @model_validator(mode="after")
    def _require_an_amount_for_a_scale(self) -> Self:
        if self.scale != "linear" and (self.reference is not None or self.levels):
            raise ValueError("`scale` is for an amount, which takes no `reference` or `levels`")
        return self


class Outcome(Settings):
    """A disease, or another outcome, and the markers that compute or diagnose it."""

    column: str
    label: str | None = None
    definition: str | None = None
    ingredients: Texts | None = None  # None: whatever the catalogue knows for this name.
    present: Texts = []  # With `absent`, the codes of a column that doesn't say yes and no.
    absent: Texts = []


class EndpointSettings(Settings):
    """An event that people are followed for."""

    time: str  # A duration in `unit`, or without a unit the date on which follow-up ended.
    event: str | None = None
    unit: Literal["days", "weeks", "months", "years"] | None = None
    label: str | None = None  # None: death, unless the event's column names something else.
    definition: str | None = None
    died: Texts = []  # With `alive`, the codes of an `event` that doesn't say yes and no.
    alive: Texts = []
    causes: Texts = []  # The values of `event` that count. Any other value competes.
    prevalent: str | None = None
    competing: str | None = None
    all_cause_death: bool | None = None  # None: the label says.

    counts_from: Literal["visit", "entry"] | None = None  # None: as repeat visits show.
    entry: str | None = None  # The time from the start of follow-up to the visit, in `unit`.
    start: str | None = None  # The date on which follow-up started, if not the visit's.
    end: str | None = None  # The date on which it ended without an event: a column, or one date.

    @model_validator(mode="after")
    def _require_one_meaning(self) -> Self:
        if self.event is None and self.end is None:
            raise ValueError("give `event`, or `end` if `time` is a date that only cases have")
        if self.unit and self.end:
            raise ValueError("`end` goes with a `time` that is a date, which takes no `unit`")
        if not self.unit and (self.entry or self.counts_from):
            raise ValueError("`entry` and `counts_from` need `time` as a duration with a `unit`")
        if sum(map(bool, (self.entry, self.start, self.counts_from))) > 1:
            raise ValueError("give only one of `entry`, `start` and `counts_from`")
        if self.causes and self.died:
            raise ValueError("`causes` takes the place of `died`, so give only one of them")
        if not self.label and (self.causes or self.prevalent or self.competing):
            raise ValueError("give it a `label`, as in `label: cardiovascular death`")
        return self


class Trial(Settings):
    """The column of a trial's arms, and the arm that the others are compared with."""

    arm: str
    reference: str
    levels: dict[str, str] = {}  # A name for each code.
    label: str | None = None


class Variable(Settings):
    """What the documents call a covariate or any other column, and how they define it."""

    label: str | None = None
    unit: str | None = None
    definition: str | None = None
    levels: dict[str, str] = {}  # A name for each code, which makes the column categorical.
    weight: str | None = None  # The survey weight of the subsample that it was measured in.
    suspected_codes: Texts = []  # To be listed under `missing`, or `confirmed`, before it is used.


class RiskGroups(Settings):
    """The limits of Mamoshina et al.'s cardiometabolic groups."""

    cholesterol_ratio: float = Field(4.0, gt=0)
    glucose: float = Field(5.0, gt=0)  # mmol/L
    fasted: bool = False  # Says that `glucose` was measured fasting.


class QuestionSettings(Settings):
    """What biological age is set against, and what is adjusted for."""

    exposures: Annotated[list[Annotated[ExposureSettings, ColumnShorthand]], ListShorthand] = Field(
        [], alias="exposure"
    )
    endpoints: Annotated[list[EndpointSettings], ListShorthand] = Field([], alias="survival")
    diseases: list[Annotated[Outcome, ColumnShorthand]] = []
    outcomes: list[Annotated[Outcome, ColumnShorthand]] = []
    trial: Trial | None = None

    covariates: dict[AdjustedChapter | Literal["all"], Texts] = {}
    models: list[Texts] = []  # Model 1 is age and sex. Each list adds to the model before it.
    categorical: Texts = []  # Numeric covariates that are codes.
    variables: dict[str, Variable] = {}
    groups: Texts = []
    subgroups: Texts = []
    mixture: Texts = []
    scan: Texts = []  # Columns or patterns.
    mediation: Texts = []  # Endpoints' labels, or diseases.
    time_scale: Literal["follow-up", "age"] = "follow-up"

    age_bands: list[float] = [30, 40, 50, 60, 70]  # Inner edges; an edge opens the band above it.
    risk_groups: RiskGroups = RiskGroups()

    @model_validator(mode="before")
    @classmethod
    def _share_a_plain_covariate_list(cls, settings: Any) -> Any:
        if isinstance(settings, dict) and not isinstance(settings.get("covariates", {}), dict):
            return settings | {"covariates": {"all": settings["covariates"]}}
        return settings

    @model_validator(mode="after")
    def _require_rising_bands(self) -> Self:
        if self.age_bands != sorted(set(self.age_bands)):
            raise ValueError("`age_bands` must rise, as in [30, 40, 50]")
        return self

    @model_validator(mode="after")
    def _require_each_exposure_once(self) -> Self:
        columns = [exposure.column for exposure in self.exposures]
        if repeated := [column for column in columns if columns.count(column) > 1]:
            raise ValueError(f"`exposure` lists {repeated[0]!r} twice. Keep one")
        return self

    def additions_for(self, chapter: AdjustedChapter) -> list[list[str]]:
        """Return what Models 2, 3, ... each add. `covariates` makes one model after `models`."""
        further = [*self.covariates.get("all", []), *self.covariates.get(chapter, [])]
        return [names for names in [*self.models, further] if names]

    def covariates_for(self, chapter: AdjustedChapter) -> list[str]:
        """Return the covariates of the chapter's last model, besides age and sex."""
        return list(dict.fromkeys(name for names in self.additions_for(chapter) for name in names))

    def without_covariates(self, unwanted: Callable[[str], bool]) -> Self:
        """Return these settings with the unwanted columns neither adjusted for nor matched on."""

        def others(names: list[str]) -> list[str]:
            return [name for name in names if not unwanted(name)]

        exposures = [
            exposure.model_copy(update={"match": exposure.match and others(exposure.match)})
            for exposure in self.exposures
        ]
        changes = {
            "covariates": {chapter: others(names) for chapter, names in self.covariates.items()},
            "models": [others(names) for names in self.models],
            "exposures": exposures,
        }
        return self.model_copy(update=changes)
