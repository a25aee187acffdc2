"""The settings that say who is analysed, and how they were sampled."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from bioage.study.base import ColumnShorthand, Settings, Share, Texts


class Split(Settings):
    """The column that marks test rows."""

    column: str
    test: str = "test"


class Survey(Settings):
    """The columns of a survey's design."""

    weight: str
    stratum: str | None = None
    psu: str | None = None
    fasting_weight: str | None = None


class Exclusion(Settings):
    """People to leave out, by the values of one column."""

    column: str
    values: Texts = ["yes"]
    reason: str | None = None

    @property
    def description(self) -> str:
        """Its reason in the participant flow."""
        return self.reason or f"{self.column} is {' or '.join(self.values)}"


class Eligibility(Settings):
    """How complete a marker and a person must be."""

    marker_missing: Share = 0.8
    person_missing: Share = 0.2
    outliers: bool = False
    outlier_sd: float = Field(4.0, gt=0)


class PopulationSettings(Settings):
    """Who is eligible, who is held out, and the survey's design."""

    ages: tuple[float, float] | None = None
    exclude: list[Annotated[Exclusion, ColumnShorthand]] = []
    eligibility: Eligibility = Eligibility()
    split: Annotated[Split, ColumnShorthand] | None = None
    survey: Survey | None = None
    by: str | None = None

    @model_validator(mode="after")
    def _require_rising_ages(self) -> Self:
        if self.ages and self.ages[0] >= self.ages[1]:
            raise ValueError("`ages` must be [youngest, oldest]")
        return self
