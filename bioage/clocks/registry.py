"""Every clock that a study can name. To add one, describe it as a `Clock` and list it here."""

from pathlib import Path

from bioage.clocks.clock import Clock, Trained
from bioage.clocks.published.formulas import BORTZ, GOLD, LIGHT, PHENOAGE
from bioage.clocks.published.nhanes3 import DYSREGULATION, KDM, KDM8
from bioage.clocks.published.within_cohort import COHORT_DYSREGULATION, COHORT_KDM
from bioage.clocks.stack_clock import STACK
from bioage.errors import BioageError
from bioage.study.clocks import ClockColumn


def _train_mortality(training, clock):  # TRANSITIONAL, until clocks/mortality.py has MORTALITY.
    from bioage.clocks.mortality import mortality_clock

    people = training.cohort.people.dropna(subset=["time", "event"])
    return Trained(clock, mortality_clock(training, people)["age"].to_numpy())


MORTALITY = Clock(
    "mortality", "Mortality clock", train=_train_mortality, trained_on="death", fewest_markers=1
)

# Documents show clocks in this order.
CLOCKS: dict[str, Clock] = {
    clock.name: clock
    for clock in (
        STACK,
        MORTALITY,
        PHENOAGE,
        KDM,
        KDM8,
        DYSREGULATION,
        GOLD,
        LIGHT,
        BORTZ,
        COHORT_KDM,
        COHORT_DYSREGULATION,
    )
}
DEFAULT_CLOCK = "stack"
DEFAULT_WITHOUT_TRAINING = "panelage"


def ready_made() -> list[Clock]:
    """Return the clocks that can score anyone without being trained."""
    return [clock for clock in CLOCKS.values() if not clock.needs_training]


def find_clock(choice: str | Path | ClockColumn) -> Clock:
    """Return the clock that a setting or argument names: a listed one, a file or a column."""
    if isinstance(choice, ClockColumn):
        return Clock(choice.column, choice.label or choice.column, column=choice.column)
    if isinstance(choice, str) and choice.lower() in CLOCKS:
        return CLOCKS[choice.lower()]
    if not Path(choice).is_file():
        raise BioageError(
            f"{choice} doesn't exist, and is no clock's name. Name a file from `bioage train`, "
            f"or one of {', '.join(CLOCKS)}."
        )
    from bioage.clocks.saving import load_clock

    return load_clock(choice)
