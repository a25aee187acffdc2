"""The exposure chapter's sentences and tables."""

from bioage.chapters.exposure.text.findings import summary
from bioage.chapters.exposure.text.methodology import departures, methods

__all__ = ["departures", "methods", "summary"]
