"""An endpoint: an event that participants are followed for."""

from dataclasses import dataclass, replace

from bioage.cohort.age_terms import AGE
from bioage.stats.follow_up import FollowUp
from bioage.stats.terms import Spline


@dataclass(frozen=True)
class Endpoint:
    """An endpoint, and the columns of `analysis_frame(cohort)` that hold it.

    time: years from this row's own visit to the event or to censoring. Curves, person-years,
        concordance and landmarks use it as it is, whichever visit the row is.
    event: 1 if the event ended follow-up, and otherwise 0. Both this and `time` are missing where
        a row has no follow-up, or already had the endpoint at its visit.
    entry, exit: a Cox model's time axis, which is age or the time since follow-up began. `entry`
        is None when every row enters at zero, and `exit` is then the same column as `time`.
    age: age at that axis's time zero, for a Cox model to adjust for. With delayed entry, age at the
        visit would make late entrants look protected. It is None where age is the axis.
    competing: 1 if another event ended follow-up first. It is None when nothing competes.
    prevalent: 1 if the row already had the endpoint at its visit. It is None when none had.
    is_death: whether it is death from any cause, the only endpoint that a clock may learn from.
    """

    label: str
    time: str
    event: str
    exit: str
    entry: str | None = None
    competing: str | None = None
    prevalent: str | None = None
    is_death: bool = False
    definition: str | None = None
    age: str | None = "age"

    @property
    def on_time_scale(self) -> FollowUp:
        """Its follow-up on the study's time scale, for Cox models."""
        return FollowUp(self.exit, self.event, self.entry, self.competing)

    @property
    def age_terms(self) -> list[Spline]:
        """How a Cox model of `on_time_scale` allows for age."""
        return [replace(AGE, column=self.age)] if self.age else []

    @property
    def since_visit(self) -> FollowUp:
        """Its follow-up in years since the visit, for risks, person-years and concordance."""
        return FollowUp(self.time, self.event, competing=self.competing)
