"""The chapter's figures. Importing each part's module registers them."""

import bioage.chapters.exposure.groups.figures
import bioage.chapters.exposure.models.figures
import bioage.chapters.exposure.networks.figures  # noqa: F401
