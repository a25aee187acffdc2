"""The settings that choose the clocks."""

import zipfile
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import Field, field_validator

from bioage.study.base import Settings, Texts

Effort = Literal["quick", "standard", "thorough"]
Imputer = Literal["regression", "mean", "knn", "mice", "autoencoder"]


class ClockColumn(Settings):
    """A biological age that is already in the table."""

    column: str
    label: str | None = None
    unit: Literal["years", "SD"] = "years"


class ClockSettings(Settings):
    """The headline clock, those shown beside it, and how they are trained and validated."""

    clock: str | ClockColumn | None = None  # None: the stack, or PanelAge in a small cohort.
    clocks: Texts | None = None  # None: every ready-made clock that the markers allow.
    imputer: Imputer | Literal["auto"] = "regression"
    external: Path | None = None
    seed: int = Field(1, ge=0)

    @field_validator("clock", "clocks", mode="before")
    @classmethod
    def _paths_as_text(cls, value: Any) -> Any:
        if isinstance(value, list | tuple):
            return [cls._paths_as_text(each) for each in value]
        return str(value) if isinstance(value, Path) else value

    def with_clocks_in(self, folder: Path) -> Self:
        """Return the settings with the paths of saved clocks taken as relative to this folder."""

        def located(name: str) -> str:
            path = folder / Path(name).expanduser()
            return str(path) if Path(name).suffix or zipfile.is_zipfile(path) else name

        clock = located(self.clock) if isinstance(self.clock, str) else self.clock
        clocks = self.clocks and [located(name) for name in self.clocks]
        return self.model_copy(update={"clock": clock, "clocks": clocks})
