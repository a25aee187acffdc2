"""A study: all of its settings, validated."""

from pathlib import Path

from pydantic import ConfigDict, Field

from bioage.study.base import Settings, Texts
from bioage.study.clocks import ClockSettings
from bioage.study.markers import MarkerSettings
from bioage.study.population import PopulationSettings
from bioage.study.questions import QuestionSettings
from bioage.study.table import TableSettings


class DocumentSettings(Settings):
    """What only the authors know, how the manuscript is set, and what may be published."""

    title: str = "Biological age from routine blood tests"
    authors: Texts = []
    setting: str | None = None
    ethics: str | None = None
    funding: str | None = None
    question: str | None = None  # A folder of reports/manuscript/questions/. None: as suits.
    citation_style: Path | None = None
    word_template: Path | None = None
    simulated: bool = False
    smallest_group: int = Field(5, ge=1)

    @property
    def has_title(self) -> bool:
        """Whether the study has a title of its own."""
        return self.title != DocumentSettings.model_fields["title"].default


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
