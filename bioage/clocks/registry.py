"""Every clock that a study can name. To add one, describe it as a `Clock` and list it here."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from bioage.clocks.clock import Clock
from bioage.clocks.mortality import MORTALITY
from bioage.clocks.panelage.clock import PANELAGE
from bioage.clocks.published.formulas import BORTZ, GOLD, LIGHT, PHENOAGE
from bioage.clocks.published.nhanes3 import DYSREGULATION, KDM, KDM8
from bioage.clocks.published.within_cohort import COHORT_DYSREGULATION, COHORT_KDM
from bioage.clocks.stack_clock import STACK
from bioage.errors import BioageError
from bioage.study.clocks import ClockColumn
from bioage.study.settings import Study

# Documents show clocks in this order.
CLOCKS: dict[str, Clock] = {
    clock.name: clock
    for clock in (
        STACK,
        MORTALITY,
        PANELAGE,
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
        label = choice.label or choice.column
        return Clock(choice.column, label, column=choice.column, unit=choice.unit)
    if isinstance(choice, str) and choice.lower() in CLOCKS:
        return CLOCKS[choice.lower()]
    if not Path(choice).is_file():
        raise BioageError(
            f"{choice} doesn't exist, and is no clock's name. Name a file from `bioage train`, "
            f"or one of {', '.join(CLOCKS)}."
        )
    from bioage.clocks.saving import load_clock

    saved = load_clock(choice)
    return replace(saved, name=f"saved_{saved.name}") if saved.name.lower() in CLOCKS else saved


def clocks_to_apply(choices: Iterable[Clock | str | Path]) -> list[Clock]:
    """Return the chosen clocks, each once. All must be ready to score new people."""
    clocks = [c if isinstance(c, Clock) else find_clock(c) for c in dict.fromkeys(choices)]
    for clock in clocks:
        if clock.score is None:
            raise BioageError(
                f"{clock.name} is trained on a cohort. Name a file from `bioage train`, or one of "
                f"{', '.join(ready.name for ready in ready_made())}."
            )
        if any(other.name == clock.name and other is not clock for other in clocks):
            raise BioageError(f"Two clocks are called {clock.name}. Rename one of their files.")
    return list(dict.fromkeys(clocks))


def clock_to_save(name: str | None, study: Study) -> Clock:
    """Return the named clock, or else the study's own if that can be saved, or else the stack."""
    saveable = {clock.name: clock for clock in (STACK, MORTALITY)}
    if name is None:
        return saveable.get(str(study.clock).lower(), STACK)
    if name.lower() not in saveable:
        raise BioageError(
            f"{name} can't be trained and saved. Choose {' or '.join(saveable)}; a ready-made "
            "clock goes straight to `bioage predict`."
        )
    return saveable[name.lower()]
