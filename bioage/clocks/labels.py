"""A plain label for every name that can stand in a table's `clock` column."""

from collections.abc import Callable

from bioage.clocks.registry import CLOCKS
from bioage.clocks.stack_clock import REFERENCE_STACK

# Joins a clock's name to that of the outcome or exposure whose markers it lacks.
WITHOUT = "_without_"

# The papers' learners and clocks, which are reported but which a study can't choose.
_PAPERS = {
    "network": "Age network",
    "stk_ba": "STK-BA",
    "xgb_ba1": "XGB-BA1 (in sample)",
    "xgb_ba2": "XGB-BA2 (in sample)",
    "mlr": "MLR",
    "gam": "GAM",
    "svm": "SVM",
    "adaboost": "AdaBoost",
    "gbdt": "GBDT",
    "lightgbm": "LightGBM",
    "catboost": "CatBoost",
    "xgboost": "XGBoost",
    "extra_trees": "Extra Trees",
    "dnn": "DNN",
    "cnn": "CNN",
    "meta_mlr": "MLR meta-model",
    "meta_gam": "GAM meta-model",
    "meta_svm": "SVM meta-model",
    "meta_forest": "Random forest meta-model",
}


def clock_labels() -> dict[str, str]:
    """Return the labels that are the same in every study, by name."""
    systems = [system for clock in CLOCKS.values() for system in clock.systems]
    return {c.name: c.label for c in [*CLOCKS.values(), *systems, REFERENCE_STACK]} | _PAPERS


def label_without(label: str, subject: str) -> str:
    """Return the label of a clock that lacks the markers of this outcome or exposure."""
    return f"{label} without markers of {subject}"


def clock_label(name: str, label_of: Callable[[str], str] = str) -> str:
    """Return any clock's label. `label_of` labels the study's own clocks and columns."""
    labels = clock_labels()
    whole, _, subject = name.partition(WITHOUT)
    label = labels.get(whole) or label_of(whole)
    return label_without(label, label_of(subject)) if subject else label
