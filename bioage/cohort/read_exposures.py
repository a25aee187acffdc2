"""From the settings of an exposure or a trial's arm to an Exposure and its columns."""

from dataclasses import replace

import numpy as np
import pandas as pd

from bioage.cohort.cells import (
    read_amounts,
    read_variable,
    require_no_codes_among,
    require_suspected_codes_settled,
)
from bioage.cohort.exposure import Exposure
from bioage.cohort.model import user_column, weight_column
from bioage.reading import codes
from bioage.reading.candidates import find_marker
from bioage.reading.catalogue import marker_named
from bioage.reading.measurements import Measurement
from bioage.reading.table import Table, quoted
from bioage.study.questions import ExposureSettings, Trial
from bioage.study.settings import Study

MOST_LEVELS = 20

Columns = dict[str, pd.Series]


def read_exposure(
    table: Table,
    study: Study,
    settings: ExposureSettings,
    ids: pd.Series,
    markers: dict[str, Measurement],
) -> tuple[Exposure, Columns]:
    """Return the exposure, and the columns of `Cohort.people` that it names."""
    name = settings.column
    header = find_marker(table, name, "exposure")
    if not (settings.levels or settings.exposed):
        require_suspected_codes_settled(table, study, name, header)
    described = study.variables.get(name)
    exposure = Exposure(
        name=name,
        label=settings.label or (described and described.label) or name,
        kind="categorical",
        column=f"exposure: {name}",
        term=f"exposure: {name}",
        unit=settings.unit or (described and described.unit) or None,
        definition=settings.definition or (described and described.definition) or None,
        match=None if settings.match is None else tuple(map(user_column, settings.match)),
        ingredients=None if settings.ingredients is None else tuple(settings.ingredients),
    )
    measurement = next((found for found in markers.values() if found.column == header), None)
    settings = settings if measurement else _with_plain_reference(table, study, header, settings)
    if settings.reference is None:
        exposure, columns = _continuous(table, header, settings, exposure, ids, measurement)
    else:
        if not (settings.levels or settings.exposed):
            numbers = pd.to_numeric(table.cells[header], errors="coerce")
            require_no_codes_among(ids, table, header, numbers)
        groups = _read_levels(table, header, settings, "exposure")
        exposure = replace(exposure, levels=tuple(groups.cat.categories))
        columns = {exposure.column: groups}
    if settings.dose:
        exposure = replace(exposure, dose=f"dose: {name}")
        columns[f"dose: {name}"] = dose = read_amounts(table, settings.dose, "exposure.dose")
        require_no_codes_among(ids, table, table.find(settings.dose, "exposure.dose"), dose)
    if weight := settings.weight or (study.survey and described and described.weight):
        exposure = replace(exposure, weight=weight_column(weight))
        columns[weight_column(weight)] = read_amounts(table, weight, "exposure.weight")
    return exposure, columns


def read_arm(table: Table, trial: Trial, ids: pd.Series) -> tuple[Exposure, Columns]:
    """Return a trial's arm as a categorical exposure, the same at each of a person's visits."""
    header = table.find(trial.arm, "trial.arm")
    settings = ExposureSettings(column=trial.arm, reference=trial.reference, levels=trial.levels)
    arms = _read_levels(table, header, settings, "trial")
    first = arms.groupby(ids).transform("first")
    if (switched := arms.notna() & arms.ne(first)).any():
        raise table.fault(
            header,
            f"an earlier row has the same person in another arm ({ids[switched].nunique():,} such "
            "people). Give every visit the arm that the person was randomised to.",
            switched.idxmax(),
        )
    arm = Exposure(
        name=trial.arm,
        label=trial.label or trial.arm,
        kind="categorical",
        column="arm",
        term="arm",
        levels=tuple(arms.cat.categories),
    )
    return arm, {arm.column: first}


def _with_plain_reference(
    table: Table, study: Study, header: str, settings: ExposureSettings
) -> ExposureSettings:
    """Supplies the reference of a column that is no amount, where only one can be meant."""
    if settings.reference is not None:
        return settings
    if settings.levels:
        return settings.model_copy(update={"reference": next(iter(settings.levels))})
    values = read_variable(table, header)
    if pd.api.types.is_numeric_dtype(values):
        codes.require_both_answers(table, header, values)
    if values.nunique() < 2:
        raise _constant(table, header, values)
    is_amount = pd.api.types.is_numeric_dtype(values) and settings.column not in study.categorical
    if is_amount and set(values.dropna().unique()) == {0, 1} and settings.scale == "linear":
        return settings.model_copy(update={"reference": "no", "exposed": ["yes"]})
    if not is_amount or settings.exposed:
        raise table.fault(
            header,
            f"which of {codes.listed(codes.read_categories(table, header))} is unexposed? "
            "Give it as the exposure's `reference` in the study file.",
        )
    return settings


def _continuous(
    table: Table,
    header: str,
    settings: ExposureSettings,
    exposure: Exposure,
    ids: pd.Series,
    measurement: Measurement | None,
) -> tuple[Exposure, Columns]:
    exposure = replace(exposure, kind="continuous", scale=settings.scale)
    values = read_variable(table, header)
    if measurement:
        exposure, values = _as_marker(exposure, values, measurement)
    else:
        require_no_codes_among(ids, table, header, values)
    if values.nunique() < 2:
        raise _constant(table, header, values)
    columns = {exposure.column: values}
    if settings.scale == "log2":
        if (undefined := values <= 0).any():
            raise table.fault(
                header,
                f"`scale: log2` needs values above zero, and {undefined.sum():,} are zero or less. "
                'Remove `scale`, or write results below a detection limit as "<0.1".',
                undefined.idxmax(),
            )
        exposure = replace(exposure, term=f"log2 exposure: {exposure.name}")
        columns[exposure.term] = values.transform(np.log2)
    return exposure, columns


def _as_marker(
    exposure: Exposure, values: pd.Series, measurement: Measurement
) -> tuple[Exposure, pd.Series]:
    """A marker stays in the table's unit, unless its cells give units of their own."""
    exposure = replace(exposure, marker=measurement.marker)
    usable = measurement.values.notna()
    is_plain = pd.api.types.is_numeric_dtype(values) and values[usable].notna().all()
    if is_plain and measurement.source != "each row":
        return replace(exposure, unit=exposure.unit or measurement.unit), values.where(usable)
    return replace(exposure, unit=marker_named(measurement.marker).unit), measurement.values


def _constant(table: Table, header: str, values: pd.Series) -> Exception:
    cause = "everyone has the same value" if values.count() else "it is empty"
    return table.fault(header, f"{cause}, so it can't be an exposure. Name another column.")


def _read_levels(table: Table, header: str, settings: ExposureSettings, setting: str) -> pd.Series:
    """The reference first, and each level under the name that the study gives it."""
    cells = codes.read_categories(table, header)
    if cells.nunique() < 2:
        raise _constant(table, header, cells)
    held = {codes.code(level): level for level in cells.cat.categories}
    labels = {
        level: label
        for code, label in settings.levels.items()
        for level in _levels_coded(table, header, held, code)
    }
    names: dict[str, str] = {}  # From the table's spelling to the study's.
    for name in filter(None, [settings.reference, *settings.exposed]):
        labelled = [level for level, label in labels.items() if label == name]
        found = labelled or _levels_coded(table, header, held, name)
        if not found or names.keys() & set(found):
            cause = f"{quoted(name)} is named twice" if found else f"no row is {quoted(name)}"
            raise table.fault(
                header,
                f"{cause}; it holds {codes.listed(cells)}. "
                f"Correct the levels that `{setting}` names in the study file.",
            )
        label = labels.get(found[0], name)
        names |= dict.fromkeys([*found, *(k for k in labels if labels[k] == label)], label)
    if not settings.exposed:
        known = labels or {level: level for c, level in held.items() if c not in codes.UNKNOWN}
        names |= {level: label for level, label in known.items() if level not in names}
    order = list(dict.fromkeys(names.values()))
    if not 2 <= len(order) <= MOST_LEVELS:
        raise table.fault(
            header,
            f"`{setting}` needs 2 to {MOST_LEVELS} levels, and it has {len(order):,}. Name a "
            "column of groups. An exposure that is an amount takes no `reference`.",
        )
    groups = cells.astype(object).map(names).astype(pd.CategoricalDtype(order))
    detail = "neither the reference nor an exposed level"
    table.note("blanked", header, detail, cells.count() - groups.count())
    return groups


def _levels_coded(table: Table, header: str, held: dict[str, str], stated: str) -> list[str]:
    """The table's levels that a code means. In a yes/no column, `no` also means 0 and false."""
    wanted = codes.stated_code(table, header, stated)
    if wanted in codes.YES_NO and codes.is_yes_no(pd.Series(list(held))):
        truth = codes.YES_NO[wanted]
        return [level for code, level in held.items() if codes.YES_NO.get(code) == truth]
    return [held[wanted]] if wanted in held else []
