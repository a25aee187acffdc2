"""The files of statistical packages: SAS, SPSS, Stata and R."""

import re
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from bioage.errors import BioageError
from bioage.reading.codes import as_text, each_distinct
from bioage.reading.layout import from_frame, the_likely_sheet
from bioage.reading.table import Table, require_within_limits

READERS = {
    ".sas7bdat": "read_sas7bdat",
    ".xpt": "read_xport",
    ".sav": "read_sav",
    ".zsav": "read_sav",
    ".dta": "read_dta",
}
# pyreadstat knows only the plainest spellings of these formats.
DATE_FORMATS = re.compile(r"%-?t?d.*|(DATE|DDMMYY|MMDDYY|YYMMDD|WORDDAT|[EB]8601DA)[A-Z]?[\d.]*")
DATETIME_FORMATS = re.compile(r"%-?t[cC].*|(DATETIME|DATEAMPM|[EB]8601DT)[\d.]*")


def read_statistical(path: Path, encoding: str | None) -> Table:
    """A SAS, SPSS or Stata file, with labels for codes and declared missing values empty."""
    import pyreadstat

    read = getattr(pyreadstat, READERS[path.suffix.lower()])
    try:
        _, about = read(path, metadataonly=True, encoding=encoding)
        require_within_limits(path.name, about.number_rows or 0, about.number_columns)
        formats = set(filter(None, about.original_variable_types.values()))
        frame, about = read(
            path,
            encoding=encoding,
            extra_date_formats=list(filter(DATE_FORMATS.fullmatch, formats)),
            extra_datetime_formats=list(filter(DATETIME_FORMATS.fullmatch, formats)),
        )
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError) as error:
        raise BioageError(f"Can't read {path.name}: {error}. Export it again.") from error
    table = from_frame(path.name, frame)
    for name, labels in about.variable_value_labels.items():
        apply_labels(table, name, labels)
    table.descriptions = {name: text for name, text in about.column_names_to_labels.items() if text}
    return table


def apply_labels(table: Table, name: str, labels: dict) -> None:
    """Replace a column's codes by their labels, less any repeat of the code, as in "1. Yes"."""
    bare = {
        value: re.sub(
            rf"^{re.escape(as_text(value))}(\s*[.=:)]\s*(?=[^\W\d])| (?=[A-Z]))", "", text
        )
        for value, text in labels.items()
    }
    labels = bare if len(set(bare.values())) == len(set(labels.values())) else labels
    by_text = {as_text(value): label for value, label in labels.items()}
    table.cells[name] = each_distinct(table.cells[name], lambda c: by_text.get(as_text(c), c))
    table.value_labels[name] = labels


def read_r(path: Path, sheet: str | None, encoding: str | None) -> Table:
    """The data frame in an .rds file, or in a workspace the one that looks like a cohort."""
    import rdata

    constructors = dict(rdata.conversion.DEFAULT_CLASS_MAP) | {
        "Date": lambda days, _: pd.to_datetime(_floats(days), unit="D"),
        "POSIXct": _local_times,
        "haven_labelled": _labelled,
    }
    try:
        with warnings.catch_warnings(action="ignore"):  # About classes, such as a tibble's.
            objects = rdata.read_rda(
                path, constructor_dict=constructors, default_encoding=encoding or "utf-8"
            )
    except Exception as error:  # The parser has no error of its own.
        raise BioageError(
            f"{path.name} is damaged, or holds more than data frames. "
            "Save the data frame alone, with saveRDS()."
        ) from error
    objects = objects if isinstance(objects, dict) else {path.stem: objects}
    frames = {str(name): item for name, item in objects.items() if isinstance(item, pd.DataFrame)}
    if not frames:
        raise BioageError(f"{path.name} holds no data frame. Save one with saveRDS().")
    name = the_likely_sheet(path, {name: [list(f.columns)] for name, f in frames.items()}, sheet)
    frame = frames[name]
    factors = frame.select_dtypes(["category", "string", "boolean"]).columns
    frame[factors] = frame[factors].astype(object).where(frame[factors].notna())
    return from_frame(path.name, frame)


def _floats(values: Any) -> np.ndarray:
    return np.ma.filled(np.ma.asarray(values).astype(float), np.nan)


def _local_times(seconds: Any, attributes: Any) -> pd.DatetimeIndex:
    zone = str(attributes.get("tzone", [""])[0]) or "UTC"
    return pd.to_datetime(_floats(seconds), unit="s", utc=True).tz_convert(zone).tz_localize(None)


def _labelled(values: Any, attributes: Any) -> np.ndarray:
    """The labels of a column that R's haven package read from SPSS or Stata."""
    named = attributes.get("labels")
    labels = (
        {} if named is None else dict(zip(named.values, named.indexes[named.dims[0]], strict=True))
    )
    return np.array([labels.get(v, v) for v in np.ma.asarray(values).tolist()], dtype=object)
