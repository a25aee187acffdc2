"""The samples that the chapters' main analyses share, known before any chapter runs."""

import numpy as np

from bioage.cohort.exposure import Exposure
from bioage.cohort.frames import analysis_frame, design_of, nested_models
from bioage.cohort.model import Cohort
from bioage.study.questions import AdjustedChapter


def shared_samples(cohort: Cohort) -> list[np.ndarray]:
    """Return which rows are complete cases for each main question, the primary one first.

    Analyses in different chapters start from these samples, so one that is a few people short of
    a sample would give those people away, whether or not its own chapter prints the sample's size.
    """
    frame = analysis_frame(cohort)

    def complete(chapter: AdjustedChapter, exposure: Exposure | None, *more: str) -> np.ndarray:
        needed = [*nested_models(cohort, chapter, exposure)[-1].covariates, *more]
        needed += [exposure.term] if exposure else []
        return frame.index.isin(design_of(cohort, exposure).sample(frame, needed).rows.index)

    samples = [complete("exposure", exposure) for exposure in cohort.exposures[:1]]
    samples.append(complete("health", None))
    samples += [
        complete("mortality", exposure, endpoint.time, endpoint.event)
        for endpoint in cohort.endpoints[:1]
        for exposure in [*cohort.exposures[:1], None]
    ]
    return [rows for rows in samples if not rows.all()]
