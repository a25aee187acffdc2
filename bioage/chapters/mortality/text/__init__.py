"""The mortality chapter's sentences and tables."""

from bioage.chapters.mortality.text.findings import summary
from bioage.chapters.mortality.text.manuscript import departures, methods

__all__ = ["departures", "methods", "summary"]
