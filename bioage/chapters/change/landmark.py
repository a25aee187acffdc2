"""Does change up to a landmark visit foretell what happens after it?"""

import pandas as pd

from bioage.chapters.change.paired import Paired
from bioage.cohort.endpoint import Endpoint
from bioage.cohort.frames import covariates
from bioage.stats.cox import fit_cox
from bioage.stats.describe import weighted_sd
from bioage.stats.terms import Spline, columns_of

# The column of acceleration that each model holds equal.
_GIVEN = {"baseline": "before", "landmark": "after"}


def landmark_ratios(paired: Paired, endpoint: Endpoint) -> pd.DataFrame:
    """Return hazard ratios per SD of change, among those still at risk at their second visit.

    Follow-up starts at that visit, so the time that it took to come back protects nobody.
    """
    cohort, follow_up, design = paired.cohort, endpoint.on_time_scale, paired.design()
    rows = paired.second_visits
    at_landmark = [*follow_up.columns, *columns_of(endpoint.age_terms)]
    rows = rows.assign(**{name: cohort.people[name] for name in at_landmark})
    sample = follow_up.sample(rows, ["change"], design)
    if not sample.n:
        return pd.DataFrame()
    sd = weighted_sd(sample.values("change"), sample.weights)
    adjust: list[str | Spline] = [
        "sex",
        *endpoint.age_terms,
        *(["elapsed"] if rows["elapsed"].notna().any() else []),
        *([cohort.arm.term] if cohort.arm else []),
        *covariates(cohort, "mortality"),
    ]
    fits = {
        given: fit_cox(rows, follow_up, "change", [*adjust, column], design)
        for given, column in _GIVEN.items()
    }
    table = pd.DataFrame(fit.contrast([sd]) | fit.extras for fit in fits.values())
    return table.assign(endpoint=endpoint.label, given=list(fits), sd=sd)
