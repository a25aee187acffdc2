"""Events, time at risk and their ratio."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import special

from bioage.stats.design import INDEPENDENT, Design, Sample
from bioage.stats.follow_up import FollowUp, interval_allowance
from bioage.stats.groups import subgroups
from bioage.stats.tidy import Row, exponentiated, interval, result


def event_rates(
    frame: pd.DataFrame,
    follow_up: FollowUp,
    by: str | Sequence[str] = (),
    design: Design = INDEPENDENT,
) -> pd.DataFrame:
    """Return the events for one unit of time at risk, weighted if the design is.

    The interval is Poisson's exact one for independent rows, and otherwise the design's, on the
    log scale. Key: `by`. Extras, all unweighted: `events`, `competing_events` and `person_time`.
    """
    return pd.DataFrame(
        key | _rate(follow_up.sample(frame[member], [], design), follow_up)
        for key, member in subgroups(frame, by)
    )


def _rate(sample: Sample, follow_up: FollowUp) -> Row:
    spans = follow_up.spans(sample)
    at_risk = spans.time - spans.entry if follow_up.entry else spans.time
    counts = {
        "events": sample.people(spans.event),
        "competing_events": sample.people(spans.competing),
        "person_time": float(at_risk.sum()),
    }
    events, time = sample.weights @ spans.event, sample.weights @ at_risk
    if time <= 0:
        return result(sample.n, "nobody was followed") | counts
    if sample.design.is_independent:
        low = special.gammaincinv(events, 0.025) if events else 0.0
        high = special.gammaincinv(events + 1, 0.975)
        row = result(sample.n, estimate=events / time, ci_low=low / time, ci_high=high / time)
    elif events:
        se = sample.se(sample.weights * (spans.event / events - at_risk / time))
        allowed = interval_allowance(sample, spans.event)
        row = exponentiated(interval(np.log(events / time), se, sample.n, *allowed))
    else:
        row = result(sample.n, "no interval, as nobody had an event", estimate=0.0)
    return row | counts
