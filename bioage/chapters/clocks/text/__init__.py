"""Sentences and printed tables about the clocks."""

from bioage.chapters.clocks.text.description import departures, methods
from bioage.chapters.clocks.text.findings import summary

__all__ = ["departures", "methods", "summary"]
