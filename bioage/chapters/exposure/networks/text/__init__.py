"""The words and printed tables of the marker ranking and the paper's networks."""

from bioage.chapters.exposure.networks.text.findings import summary
from bioage.chapters.exposure.networks.text.procedure import departures, methods

__all__ = ["departures", "methods", "summary"]
