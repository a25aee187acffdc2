"""The findings of each of the chapter's parts."""

from functools import cached_property

from bioage.chapters.exposure.groups.printed import PrintedGroups
from bioage.chapters.exposure.models.findings import ModelFindings
from bioage.chapters.exposure.networks.printed import PrintedNetworks
from bioage.documents.findings import ChapterFindings, MainFinding


class Findings(ChapterFindings):
    """Templates reach each part through one of these properties."""

    @cached_property
    def models(self) -> ModelFindings:
        """The nested models of every exposure."""
        return ModelFindings(self.chapter, self.results, self.labels)

    @property
    def main_findings(self) -> list[MainFinding]:
        """Each exposure's last model, on the leading clock and on one trained on death."""
        return [
            MainFinding(
                f"Difference in acceleration ({one.units[clock]})",
                f"{one.label}, {one.contrast(term)}",
                clock,
                one.gap(term, clock),
                "exposure_models",
            )
            for one in (self.models.exposures if self.ran("models") else [])
            if one.terms
            for term in one.main_terms
            for clock in filter(None, [one.leading, one.on_death])
        ]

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
