"""The findings of each of the chapter's parts."""

from functools import cached_property

from bioage.chapters.exposure.groups.printed import PrintedGroups
from bioage.chapters.exposure.models.findings import ModelFindings
from bioage.chapters.exposure.networks.printed import PrintedNetworks
from bioage.documents.findings import ChapterFindings


class Findings(ChapterFindings):
    """Templates reach each part through one of these properties."""

    @cached_property
    def models(self) -> ModelFindings:
        """The nested models of every exposure."""
        return ModelFindings(self.chapter, self.results, self.labels)

    @cached_property
    def groups(self) -> list[PrintedGroups]:
        """One for each categorical exposure whose levels could be compared."""
        compared = self.facts.get("groups", {})
        return [
            PrintedGroups(self.chapter, self.results, self.labels, exposure)
            for exposure in self.results.exposures
            if exposure.name in compared
        ]

    @cached_property
    def networks(self) -> PrintedNetworks:
        """The marker ranking and the networks."""
        return PrintedNetworks(self.chapter, self.results, self.labels)
