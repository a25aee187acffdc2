"""The study file that goes with a harmonised NHANES table."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

from bioage.cohort.folder import write_files, write_settings
from bioage.cohort.nhanes.cycles import spans
from bioage.cohort.nhanes.harmonise import Harmonised, holds_answers
from bioage.cohort.nhanes.variables import variable_map
from bioage.study.questions import Variable

TABLE = "nhanes.parquet"
AGES = [20, 79]  # Since 2007, everyone of 80 or more is recorded as 80.
COVARIATES = ("race", "cycle", "family_history", "education", "income_to_poverty")


def write_nhanes(data: Harmonised, out: Path, added: Mapping[str, Variable] | None = None) -> Path:
    """Write nhanes.parquet and study.yml, and return the latter's path."""
    writers = {
        TABLE: partial(data.table.to_parquet, index=False),
        "study.yml": partial(write_settings, study_settings(data, added or {})),
    }
    write_files(out, writers)
    return out / "study.yml"


def study_settings(data: Harmonised, added: Mapping[str, Variable]) -> dict[str, Any]:
    """Return settings that name only columns which hold something."""
    table = data.table
    filled, varied = table.columns[table.count() > 0], table.columns[table.nunique() > 1]
    markers = {name: v for name, v in variable_map().markers.items() if name in filled}
    years = spans(data.cycles)
    exposure = {"column": "smoking", "reference": "never", "exposed": ["current", "former"]}
    survival = {"label": "death", "time": "followup_months", "event": "died", "unit": "months"}
    survey = {"weight": "survey_weight", "stratum": "stratum", "psu": "psu"}
    if "fasting_weight" in filled:
        survey["fasting_weight"] = "fasting_weight"
    covariates = [name for name in COVARIATES if name in varied]
    described = {**variable_map().descriptions, **added}
    settings = {
        "title": f"Biological age in NHANES {years}",
        "setting": "The National Health and Nutrition Examination Survey of the civilian, "
        f"non-institutionalised population of the United States, {years}.",
        "data": TABLE,
        "id": "id",
        "age": "age",
        "sex": "sex",
        "ages": AGES,
        "exclude": [
            {"column": "not_examined", "reason": "Interviewed but not examined"},
            {"column": "pregnant", "reason": "Pregnant"},
        ],
        "exposure": exposure | {"dose": "pack_years"} if "smoking" in filled else None,
        "diseases": [name for name in variable_map().diseases if name in filled],
        "models": [covariates] if covariates else None,
        "groups": [name for name in ("race", "cycle") if name in varied],
        "survival": survival if "died" in filled else None,
        "survey": survey,
        "smallest_group": 1,  # The data are public.
        "markers": [name for name, marker in markers.items() if marker.clock_input],
        "units": {name: marker.unit for name, marker in markers.items()},
        "variables": {
            name: _with_gaps(data, name, variable).model_dump(exclude_defaults=True)
            for name, variable in described.items()
            if name in filled
        },
    }
    return {key: value for key, value in settings.items() if value}


def _with_gaps(data: Harmonised, name: str, variable: Variable) -> Variable:
    """Adds the cycles that lack a variable to its definition, so that the Methods say it."""
    has_it = data.table[name].groupby(data.table["cycle"]).agg(holds_answers)
    if lacking := [cycle for cycle in data.cycles if not has_it[cycle.label]]:
        definition = f"{variable.definition or ''} It was not available for {spans(lacking)}."
        return variable.model_copy(update={"definition": definition.strip()})
    return variable
