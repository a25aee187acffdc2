"""Readable names for the keys in result tables."""

from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from bioage.reading.catalogue import catalogue
from bioage.results import Results

CLOCKS = {
    "stack": "Stack",
    "reference": "Reference-group clock",
    "reference_same_people": "Reference-group clock",
    "network": "Age network",
    "phenoage": "PhenoAge",
    "kdm": "KDM",
    "mortality": "Mortality clock",
    "lightgbm": "LightGBM",
    "xgboost": "XGBoost",
    "catboost": "CatBoost",
    "svm": "SVM",
    "knn": "KNN",
    "mice": "MICE",
    "gam": "GAM",
    "stk_ba": "STK-BA",
    "xgb_ba1": "XGB-BA1 (in sample)",
    "xgb_ba2": "XGB-BA2 (in sample)",
    "mlr": "MLR",
    "adaboost": "AdaBoost",
    "gbdt": "GBDT",
    "extra_trees": "Extra Trees",
    "dnn": "DNN",
    "cnn": "CNN",
    "meta_mlr": "MLR meta-model",
    "meta_gam": "GAM meta-model",
    "meta_svm": "SVM meta-model",
    "meta_forest": "Random forest meta-model",
}
KEYS = {
    "cv": "Cross-validation",
    "train": "Training",
    "gap_years": "Age gap (years)",
    "equivalent_years": "Equivalent years",
    "log2_ratio": "Log2 ageing ratio",
    "absi": "ABSI",
    "whtr": "Waist-to-height ratio",
    "sd": "SD",
    "follow_up": "Follow-up (years)",
    "age_with_exposure": "Age, given the exposure",
}
COX_MODELS = {"age_sex": "Age and sex", "adjusted": "Adjusted", "late": "Without early deaths"}
# Kept apart from the rest, as these keys mean other things in other tables.
IMPUTERS = {
    "mean": "Mean",
    "knn": "KNN",
    "mice": "MICE",
    "autoencoder": "Autoencoder",
    "regression": "Round-robin regression",
}
SCENARIOS = {
    "random_5": "5% at random",
    "random_10": "10% at random",
    "random_20": "20% at random",
    "random_30": "30% at random",
    "observed": "Each marker's observed rate",
    "high_values": "High values likelier",
    "all": "Average of the scenarios",
}
HEADINGS = {
    "n": "n",
    "p": "p",
    "q": "q",
    "r": "r",
    "r2": "R²",
    "mae": "MAE (years)",
    "rmse": "RMSE (years)",
    "se": "SE",
    "auc": "AUC",
    "percent": "%",
    "c_index": "C-index",
    "c_gain": "Gain in C",
    "hr_per_sd": "HR per SD",
}


@dataclass(frozen=True)
class Labels:
    """Call it with any key. `levels` are the exposure's, with the reference first."""

    names: dict[str, str] = field(default_factory=dict)
    units: dict[str, str] = field(default_factory=dict)
    levels: tuple[str, ...] = ()

    @classmethod
    def of(cls, results: Results) -> "Labels":
        study, markers = results.study, catalogue().markers
        names = CLOCKS | KEYS | HEADINGS | {name: markers[name].label for name in markers}
        names |= {name: outcome.label for name, outcome in catalogue().outcomes.items()}
        names |= {o.column: o.label for o in [*study.diseases, *study.outcomes] if o.label}
        levels: list[str] = []
        if exposure := study.exposure:
            found = results.tables.get("exposure_effect", {}).get("level", [])
            levels = [exposure.reference, *exposure.exposed, *sorted(set(found))]
            if exposure.dose:
                names["dose"] = cls(names)(exposure.dose)
            if exposure.label:
                names |= dict.fromkeys(["exposure", exposure.column], exposure.label)
        units = {name: markers[name].unit for name in markers}
        return cls(names, units, tuple(dict.fromkeys(levels)))

    def __call__(self, key: Any) -> str:
        """For a heading, cell or axis."""
        if pd.isna(key):
            return ""
        text = str(key)
        if text in self.names:
            return self.names[text]
        text = text.replace("_", " ")
        # "eGFR" and "pH" keep their case.
        return text[:1].upper() + text[1:] if text.split(" ")[0].islower() else text

    def inline(self, key: Any) -> str:
        """For the middle of a sentence: "albumin", but "HbA1c" and "C-reactive protein"."""
        label = self(key)
        word = label.split(" ")[0]
        is_plain = word[1:2].isalpha() and word[1:].islower() and word.replace("-", "").isalpha()
        return label[0].lower() + label[1:] if is_plain else label

    def with_unit(self, marker: str) -> str:
        unit = self.units.get(marker)
        return f"{self(marker)} ({unit})" if unit else self(marker)
