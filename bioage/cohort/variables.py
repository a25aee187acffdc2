"""The columns that a study names beyond markers, exposures and endpoints."""

import re
from dataclasses import astuple
from fnmatch import fnmatchcase

import pandas as pd

from bioage.cohort.cells import (
    read_amounts,
    read_group_codes,
    read_variable,
    require_no_codes_among,
    require_suspected_codes_settled,
)
from bioage.cohort.model import weight_column
from bioage.reading import codes
from bioage.reading.candidates import find_marker
from bioage.reading.catalogue import marker_named
from bioage.reading.measurements import Measurement
from bioage.reading.people import Identity
from bioage.reading.table import Table, quoted
from bioage.study.clocks import ClockColumn
from bioage.study.population import Split
from bioage.study.questions import ExposureSettings, Outcome, Variable
from bioage.study.settings import Study

NUMERIC_SETTINGS = {"outcomes", "mixture", "scan", "clock"}
UNMODELLED_SETTINGS = {"exclude", "by", "groups"}  # Their codes only tell rows apart.
# Weights and sampling units that the study doesn't use: CDC's names, then plain ones.
_OF_A_DESIGN = re.compile(
    r"wt(int|mec|dr|s|ph)\w*(yr|prp|pp|d1|2d)|sdmv\w+|sddsrvyr|seqn"
    r"|(.*[\W_])?(psu|stratum|strata|pweight"
    r"|(survey|sampl(e|ing))[\W_]?(weight|wt))([\W_].*)?",
    re.IGNORECASE,
)


def reserved_names(study: Study) -> list[str]:
    """Return the columns that are no markers whatever they are called, such as a `weight`."""
    names: list[str | None] = [*study.categorical, *(disease.column for disease in study.diseases)]
    names += [study.split.column] if study.split else []
    names += [study.trial.arm] if study.trial else []
    names += [study.clock.column] if isinstance(study.clock, ClockColumn) else []
    for exposure in study.exposures:
        has_levels = exposure.reference is not None or exposure.levels
        names += [exposure.column if has_levels else None, exposure.weight]
    for endpoint in study.endpoints:
        names += [endpoint.time, endpoint.event, endpoint.prevalent, endpoint.competing]
        names += [endpoint.entry, endpoint.start, endpoint.end]
    names += [variable.weight for variable in study.variables.values()]
    names += study.survey.model_dump().values() if study.survey else []
    return [name for name in names if name]


def read_design(table: Table, study: Study) -> dict[str, pd.Series]:
    """Return the columns of `Cohort.people` that hold the split and the survey's design."""
    design = {}
    if study.split:
        with table.collecting():
            design["split"] = _read_split(table, study.split)
    survey = study.survey.model_dump(exclude_none=True) if study.survey else {}
    for part, name in survey.items():
        with table.collecting():
            if part.endswith("weight"):
                design[part] = read_amounts(table, name, f"survey.{part}")
            else:
                design[part] = read_group_codes(table, table.find(name, f"survey.{part}"))
    for name in [*study.mixture, *study.scan] if study.survey else []:
        weight = study.variables.get(name, Variable()).weight
        if weight and weight_column(weight) not in design:
            with table.collecting():
                design[weight_column(weight)] = read_amounts(table, weight, "variables.weight")
    return design


def _read_split(table: Table, split: Split) -> pd.Series:
    column = table.find(split.column, "split")
    sides = codes.read_codes(table, column)
    test = sides.eq(codes.stated_code(table, column, split.test))
    if not test.any():
        raise table.fault(
            column,
            f"no row is {quoted(split.test)}; it holds {codes.listed(sides)}. "
            "Set `split.test` to the value that marks test rows.",
        )
    return test.map({True: "test", False: "train"}).where(sides.notna())


def scanned_columns(table: Table, study: Study, who: Identity) -> list[str]:
    """Return the names in `scan`, with each pattern replaced by the headers that it matches."""
    taken = {*astuple(who), *map(table.lookup, reserved_names(study))}
    names = []
    for pattern in study.scan:
        if pattern in table.cells or not set(pattern) & set("*?["):
            names.append(pattern)
            continue
        numeric = []
        for header in table.headers:
            if not fnmatchcase(header.casefold(), pattern.casefold()) or header in taken:
                continue
            if reason := _why_not_scanned(table, study, header):
                detail = f"`scan` matches it, but {reason}."
                table.note("unused", header, detail, max(1, table.cells[header].count()))
                table.used.add(header)
            else:
                numeric.append(header)
        if not numeric:
            table.problems.append(
                f"{table.name} has no column of numbers that matches {quoted(pattern)} in `scan`. "
                "Correct the pattern, in which * stands for any text."
            )
        names += numeric
    return list(dict.fromkeys(names))


def _why_not_scanned(table: Table, study: Study, header: str) -> str:
    if _OF_A_DESIGN.fullmatch(header):
        return "its name is that of a survey's weight or sampling unit"
    if _level_labels(study, header) is not None:
        return "its numbers are codes for levels"
    values = read_variable(table, header)
    varies = pd.api.types.is_numeric_dtype(values) and values.nunique() > 1
    return "" if varies else "it holds no numbers that vary"


def named_columns(study: Study) -> dict[str, str]:
    """Return each name that goes into `Cohort.columns`, with the setting that gives it."""
    lists = {
        "categorical": study.categorical,
        "by": [study.by] if study.by else [],
        "exclude": [exclusion.column for exclusion in study.exclude],
        "exposure.match": [name for exposure in study.exposures for name in exposure.match or []],
        "groups": study.groups,
        "subgroups": study.subgroups,
        "covariates": [name for names in study.covariates.values() for name in names],
        "models": [name for names in study.models for name in names],
        "scan": study.scan,
        "mixture": study.mixture,
        "clock": [study.clock.column] if isinstance(study.clock, ClockColumn) else [],
        "outcomes": [outcome.column for outcome in study.outcomes],
        "diseases": [disease.column for disease in study.diseases],
    }
    return {name: setting for setting, names in lists.items() for name in names}


def read_columns(
    table: Table, study: Study, who: Identity, people: pd.DataFrame, markers: dict[str, Measurement]
) -> tuple[pd.DataFrame, dict[str, Variable]]:
    """Return `Cohort.columns`, and what the documents should call each of them."""
    measurements = {measurement.column: measurement for measurement in markers.values()}
    known = {header: measurement.values for header, measurement in measurements.items()}
    known |= {who.age or "age": people["age"], who.sex or "sex": people["sex"].astype("category")}
    coded = {
        outcome.column: outcome for outcome in study.outcomes if outcome.present or outcome.absent
    }
    coded |= {disease.column: disease for disease in study.diseases}
    columns, variables = {}, {}
    for name, setting in named_columns(study).items():
        with table.collecting():
            header = age_or_sex_column(table, who, name) or find_marker(table, name, setting)
            require_suspected_codes_settled(table, study, name, header)
            if name in coded:
                values = _read_disease(table, header, coded[name])
            elif (labels := _level_labels(study, name)) is not None:
                values = _read_labelled(table, header, labels)
            elif header in known:
                values = known[header]
            else:
                values = read_variable(table, header)
                if setting not in UNMODELLED_SETTINGS:
                    codes.require_both_answers(table, header, values)
                if setting not in UNMODELLED_SETTINGS and pd.api.types.is_numeric_dtype(values):
                    require_no_codes_among(people["id"], table, header, values)
            is_numeric = pd.api.types.is_numeric_dtype(values)
            if header in table.doubts and values.nunique() > 2 and is_numeric:
                raise table.doubts[header]
            if setting in NUMERIC_SETTINGS and not is_numeric:
                problem = f"a column in `{setting}` must be a number, or yes and no. Recode it."
                raise table.fault(header, problem)
            columns[name] = values
            variables[name] = _describe(table, study, name, header, measurements.get(header))
    return pd.DataFrame(columns, index=table.cells.index), variables


def _level_labels(study: Study, name: str) -> dict[str, str] | None:
    """The names of a categorical column's codes, or None if nothing says that it is one."""
    exposures = [exposure for exposure in study.exposures if exposure.column == name]
    for entry in [*exposures, study.variables.get(name)]:
        if entry and entry.levels:
            return entry.levels
    in_models = any(name in names for names in study.models)
    has_levels = in_models and any(exposure.reference is not None for exposure in exposures)
    return {} if name in study.categorical or has_levels else None


def _read_labelled(table: Table, header: str, labels: dict[str, str]) -> pd.Series:
    if not labels:
        return codes.read_categories(table, header)
    held = codes.read_codes(table, header)
    names = {codes.stated_code(table, header, code): label for code, label in labels.items()}
    values = held.map(names).astype(pd.CategoricalDtype(list(dict.fromkeys(labels.values()))))
    if values.count() < held.count() / 2:
        problem = f"it holds {codes.listed(held)}, which its `levels` mostly lack. Correct those."
        raise table.fault(header, problem)
    table.note(
        "blanked", header, "a code that `levels` doesn't name", held.count() - values.count()
    )
    return values


def _describe(
    table: Table, study: Study, name: str, header: str, measurement: Measurement | None
) -> Variable:
    """The study's own words come first, and then the catalogue's or the file's."""
    entries: list[Outcome | ExposureSettings] = [*study.diseases, *study.outcomes, *study.exposures]
    stated = [*(entry for entry in entries if entry.column == name), study.variables.get(name)]

    def first(field: str) -> str | None:
        return next(filter(None, (getattr(entry, field, None) for entry in stated)), None)

    marker = measurement and marker_named(measurement.marker)
    return Variable(
        label=first("label") or (marker.label if marker else name),
        unit=marker.unit if marker else first("unit") or table.units.get(header),
        definition=first("definition") or table.descriptions.get(header),
    )


def age_or_sex_column(table: Table, who: Identity, name: str) -> str | None:
    """Return the header of age or sex, if that is what this name means."""
    headers = {"age": who.age or "age", "sex": who.sex or "sex"}
    header = table.lookup(name) or headers.get(name)
    return header if header in headers.values() else None


def _read_disease(table: Table, column: str, disease: Outcome) -> pd.Series:
    return codes.read_yes_no(table, column, {"present": disease.present, "absent": disease.absent})
