"""A study: all of its settings, validated."""

from pydantic import ConfigDict, Field

from bioage.study.base import Settings, Texts
from bioage.study.clocks import ClockSettings
from bioage.study.markers import MarkerSettings
from bioage.study.population import PopulationSettings
from bioage.study.questions import QuestionSettings
from bioage.study.table import TableSettings


class DocumentSettings(Settings):
    """What only the authors know, and what may be published."""

    title: str = "Biological age from routine blood tests"
    authors: Texts = []
    setting: str | None = None
    ethics: str | None = None
    funding: str | None = None
    simulated: bool = False
    smallest_group: int = Field(5, ge=1)


class Study(
    DocumentSettings,
    QuestionSettings,
    ClockSettings,
    PopulationSettings,
    MarkerSettings,
    TableSettings,
):
    """The settings of a study file, under the same keys. docs/study-file.md describes them."""

    model_config = ConfigDict(allow_inf_nan=False)
