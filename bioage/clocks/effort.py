"""How much work each level of `--effort` does."""

from dataclasses import dataclass

from bioage.study.clocks import Effort


@dataclass(frozen=True)
class Workload:
    """The folds, networks and tuning that one level of effort asks for."""

    folds: int
    network_copies: int  # Networks averaged within each fold of the stack.
    tuning_trials: int  # For each learner. Zero keeps the default settings.


WORKLOADS: dict[Effort, Workload] = {
    "quick": Workload(folds=3, network_copies=1, tuning_trials=0),
    "standard": Workload(folds=10, network_copies=1, tuning_trials=0),
    "thorough": Workload(folds=10, network_copies=4, tuning_trials=12),
}
