"""The columns that a study names beyond markers: exposure, outcomes, survival and the design."""

import numpy as np
import pandas as pd

from bioage.reading import codes
from bioage.reading.markers import find_marker
from bioage.reading.measurements import Measurement, blank_unreadable, read_cells
from bioage.reading.people import DAYS_IN_A_YEAR, OLDEST, Identity
from bioage.reading.table import Table, quoted
from bioage.study.population import Split
from bioage.study.questions import EndpointSettings, ExposureSettings, Outcome
from bioage.study.settings import Study

IN_A_YEAR = {"days": DAYS_IN_A_YEAR, "months": 12, "years": 1}


def reserved_names(study: Study) -> list[str]:
    """Columns that are no markers whatever they are called, such as a survey's `weight`."""
    names: list[str | None] = [*study.categorical, *(disease.column for disease in study.diseases)]
    names += [setting.column for setting in (study.split, study.exposure) if setting]
    names += [study.survival.time, study.survival.event] if study.survival else []
    names += study.survey.model_dump().values() if study.survey else []
    return [name for name in names if name]


def read_design(table: Table, study: Study) -> dict[str, pd.Series]:
    """The columns of Cohort.people that follow id, visit, age and sex."""
    design = {}
    if study.split:
        with table.collecting():
            design["split"] = _read_split(table, study.split)
    if study.exposure:
        with table.collecting():
            design["exposure"] = _read_exposure(table, study.exposure)
        with table.collecting():
            if study.exposure.dose:
                design["dose"] = _read_amounts(table, study.exposure.dose, "exposure.dose")
    if study.survival:
        with table.collecting():
            design["time"] = _read_time(table, study.survival)
        with table.collecting():
            stated = {"died": study.survival.died, "alive": study.survival.alive}
            column = table.find(study.survival.event, "survival.event")
            design["event"] = codes.read_yes_no(table, column, stated, codes.DEATH)
    survey = study.survey.model_dump(exclude_none=True) if study.survey else {}
    for part, name in survey.items():
        with table.collecting():
            if part.endswith("weight"):
                design[part] = _read_amounts(table, name, f"survey.{part}")
            else:
                design[part] = _read_labels(table, table.find(name, f"survey.{part}"))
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


def _read_exposure(table: Table, exposure: ExposureSettings) -> pd.Series:
    column = table.find(exposure.column, "exposure")
    levels = codes.read_categories(table, column)
    held = {codes.code(level): level for level in levels.cat.categories}
    names: dict[str, str] = {}  # The table's spelling, and the study's.
    for name in [exposure.reference, *exposure.exposed]:
        wanted = codes.stated_code(table, column, name)
        truth = codes.YES_NO.get(wanted, np.nan)
        alike = [level for code, level in held.items() if codes.YES_NO.get(code) == truth]
        found = alike if alike and codes.is_yes_no(pd.Series(list(held))) else [held.get(wanted)]
        if None in found or names.keys() & set(found):
            cause = (
                f"no row is {quoted(name)}" if None in found else f"{quoted(name)} is named twice"
            )
            raise table.fault(
                column,
                f"{cause}; it holds {codes.listed(levels)}. "
                "Correct `reference` and `exposed` in the study file.",
            )
        names |= dict.fromkeys(filter(None, found), name)
    if not exposure.exposed:
        others = [level for code, level in held.items() if code not in codes.UNKNOWN]
        names |= {level: level for level in others if level not in names}
    order = list(dict.fromkeys(names.values()))
    if not 2 <= len(order) <= 20:
        raise table.fault(
            column,
            f"an exposure needs 2 to 20 levels, and it has {len(order):,}. "
            "Name a column of groups; an amount goes in `dose`.",
        )
    groups = levels.astype(object).map(names).astype(pd.CategoricalDtype(order))
    detail = "neither the reference nor an exposed level"
    table.note("blanked", column, detail, levels.count() - groups.count())
    return groups


def read_numbers(table: Table, column: str) -> pd.Series:
    cells = read_cells(table, column)
    return blank_unreadable(table, column, cells, _not_plain(cells))


def _not_plain(cells: pd.DataFrame) -> pd.Series:
    marked = cells["unit"].notna() | cells["limit"].ne(0) | cells["flagged"]
    return cells["unreadable"] | marked | np.isinf(cells["value"])


def _read_amounts(table: Table, name: str, setting: str) -> pd.Series:
    column = table.find(name, setting)
    amounts = read_numbers(table, column)
    if (negative := amounts < 0).any():
        problem = f"`{setting}` can't be negative. Correct it, or leave the cell empty."
        raise table.fault(column, problem, negative.idxmax())
    return amounts


def _read_time(table: Table, survival: EndpointSettings) -> pd.Series:
    column = table.find(survival.time, "survival.time")
    years = _read_amounts(table, column, "survival.time") / IN_A_YEAR[survival.unit]
    if (too_long := years > OLDEST).any():
        problem = f"follow-up comes to over {OLDEST} years. Check it, and `survival.unit`."
        raise table.fault(column, problem, too_long.idxmax())
    if survival.unit != "years":
        table.note("converted", column, f"from {survival.unit} to years", years.count())
    return years


def _read_labels(table: Table, column: str) -> pd.Series:
    labels = codes.read_categories(table, column).astype(object)
    plain = all(label.isdecimal() and len(label) < 15 for label in labels.dropna().unique())
    return labels.astype(float) if plain else labels


def named_columns(study: Study) -> dict[str, str]:
    """Each name that goes into Cohort.columns, with the setting that gives it."""
    lists = {
        "categorical": study.categorical,
        "by": [study.by] if study.by else [],
        "exclude": [exclusion.column for exclusion in study.exclude],
        "exposure.match": (study.exposure and study.exposure.match) or [],
        "groups": study.groups,
        "covariates": [name for names in study.covariates.values() for name in names],
        "outcomes": [outcome.column for outcome in study.outcomes],
        "diseases": [disease.column for disease in study.diseases],
    }
    return {name: setting for setting, names in lists.items() for name in names}


def read_columns(
    table: Table, study: Study, who: Identity, people: pd.DataFrame, markers: dict[str, Measurement]
) -> pd.DataFrame:
    known = {measurement.column: measurement.values for measurement in markers.values()}
    known |= {who.age or "age": people["age"], who.sex or "sex": people["sex"].astype("category")}
    coded = {
        outcome.column: outcome for outcome in study.outcomes if outcome.present or outcome.absent
    }
    coded |= {disease.column: disease for disease in study.diseases}
    columns = {}
    for name, setting in named_columns(study).items():
        with table.collecting():
            column = own_column(table, who, name) or find_marker(table, name, setting)
            if name in coded:
                columns[name] = _read_disease(table, column, coded[name])
            elif name in study.categorical:
                columns[name] = codes.read_categories(table, column)
            else:
                columns[name] = known[column] if column in known else _read_any(table, column)
            is_numeric = pd.api.types.is_numeric_dtype(columns[name])
            if column in table.doubts and columns[name].nunique() > 2 and is_numeric:
                raise table.doubts[column]
            if setting == "outcomes" and not is_numeric:
                raise table.fault(column, "an outcome must be a number, or yes and no. Recode it.")
    return pd.DataFrame(columns, index=table.cells.index)


def own_column(table: Table, who: Identity, name: str) -> str | None:
    """The column of age or sex, if that is what this name means."""
    own = {"age": who.age or "age", "sex": who.sex or "sex"}
    column = table.lookup(name) or own.get(name)
    return column if column in own.values() else None


def _read_disease(table: Table, column: str, disease: Outcome) -> pd.Series:
    return codes.read_yes_no(table, column, {"present": disease.present, "absent": disease.absent})


def _read_any(table: Table, column: str) -> pd.Series:
    cells = read_cells(table, column)
    odd = _not_plain(cells)
    if not odd.any():
        return cells["value"]
    texts = codes.read_codes(table, column)
    if codes.is_yes_no(texts):
        return _read_disease(table, column, Outcome(column=column))
    # A few words among many different numbers are remarks; among a few, they are levels ("3+").
    distinct = cells["value"][~odd].nunique()
    if (distinct > 10 and odd.sum() < texts.count() / 2) or set(texts[odd]) <= codes.UNKNOWN:
        return blank_unreadable(table, column, cells, odd)
    return codes.read_categories(table, column)
