"""A clock as one zip file of JSON, NumPy arrays and the boosters' own formats. No pickle."""

import io
import json
import re
import uuid
import zipfile
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator

from bioage.clocks.clock import Clock
from bioage.clocks.imputers import MeanImputer, RoundRobinImputer
from bioage.clocks.meta import AdditiveBlend
from bioage.clocks.mortality import MORTALITY, with_panel_models
from bioage.clocks.networks.estimators import AutoencoderImputer, HistogramNetwork
from bioage.clocks.panelage.model import PanelModel
from bioage.clocks.panelage.scoring import PanelScorer
from bioage.clocks.preparation import Preparation
from bioage.clocks.scaling import MarkerScaler
from bioage.clocks.stack import FrozenStack
from bioage.clocks.stack_clock import STACK, StackScorer, with_stack
from bioage.clocks.training_summary import TrainingSummary
from bioage.errors import BioageError
from bioage.reading.catalogue import catalogue
from bioage.stats.age_curve import AgeCurve

FORMAT = "bioage clock"
FORMAT_VERSION = 2
LARGEST_BYTES = 512 * 2**20
_INDEX = "clock.json"

# For each kind of part: its class, and all that scoring reads from it. Changing this changes
# the format, and needs a new FORMAT_VERSION with a migration.
_PARTS: dict[str, tuple[type, tuple[str, ...]]] = {
    "preparation": (Preparation, ("scaler_", "imputer_", "binary_", "levels_")),
    "scaler": (MarkerScaler, ("knee_", "centre_", "spread_")),
    "mean imputer": (MeanImputer, ("means_",)),
    "regression imputer": (RoundRobinImputer, ("means_", "order_", "weights_")),
    "autoencoder": (AutoencoderImputer, ("weights_",)),
    "network": (HistogramNetwork, ("ages_", "weights_")),
    "blend": (AdditiveBlend, ("grids_", "curves_", "intercept_")),
}
_UNSAVEABLE = {
    "knn": "keeps participants' rows",
    "mice": "draws at random, so a person's score would depend on who else is scored",
}


def require_saveable(imputer: str) -> None:
    """Raise an error that says why, if a clock with this imputer can't be saved."""
    if imputer in _UNSAVEABLE:
        raise BioageError(
            f"A clock with the {imputer} imputer can't be saved, as it {_UNSAVEABLE[imputer]}. "
            "Set `imputer` to regression, mean or autoencoder."
        )


def require_replaceable(path: Path) -> None:
    """Raise an error if something other than a saved clock is at this path."""
    if not path.exists():
        return
    if path.is_file():
        with suppress(zipfile.BadZipFile, OSError), zipfile.ZipFile(path) as archive:
            if _INDEX in archive.namelist():
                return
    raise BioageError(f"{path} exists and is not a saved clock. Choose another path.")


def save_clock(clock: Clock, path: Path | str) -> None:
    """Write a clock from `train`, whole or not at all. It replaces nothing but another clock."""
    if not isinstance(clock, Clock) or clock.training is None or clock.curve is None:
        raise BioageError("Only a clock from `bioage.train` or `bioage.load_clock` can be saved.")
    path = Path(path)
    require_replaceable(path)
    files: dict[str, bytes] = {}
    index = {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "training": clock.training.model_dump(mode="json"),
        "curve": clock.curve.state,
        **_encode_scorer(clock, files),
    }
    draft = path.with_name(f".{uuid.uuid4().hex}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED) as archive:
                for name, content in {_INDEX: json.dumps(index).encode(), **files}.items():
                    archive.writestr(name, content)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise BioageError(f"Can't write {path}: {error.strerror}.") from error


def load_clock(path: Path | str) -> Clock:
    """Return the clock in a file from `save_clock`. It goes by the file's name."""
    path = Path(path)
    if not path.is_file():
        raise BioageError(f"{path} doesn't exist. Name a file from `bioage train`.")
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > LARGEST_BYTES:
                raise BioageError(f"{path.name} unpacks to over 512 MB, which no clock does.")
            index = json.loads(archive.read(_INDEX))
            _require_known_format(index, path)
            clock = _decode_clock(index, archive)
        _try_out(clock)
    except BioageError:
        raise
    except Exception as error:  # Each library has errors of its own for bytes that it can't read.
        raise BioageError(
            f"{path.name} is damaged, or is not a clock from `bioage train`. Get a new copy."
        ) from error
    _require_same_units(clock, path)
    return replace(clock, name=path.stem, label=f"{clock.label} ({path.name})", train=None)


def _encode_scorer(clock: Clock, files: dict[str, bytes]) -> dict[str, Any]:
    """Return the index's entries for how the clock scores, and add its parts to `files`."""
    if isinstance(clock.score, StackScorer):
        stack = clock.score.stack
        parts = {"folds": _encode(stack.folds, files), "meta": _encode(stack.meta, files)}
        return parts | {"format_version": 1}  # So that earlier releases can still read it.
    if isinstance(clock.score, PanelScorer):
        folds = [model.arrays() for model in clock.score.models]
        return {"panel_models": [{k: _encode(v, files) for k, v in fold.items()} for fold in folds]}
    raise BioageError(f"{clock.label} can't be saved.")


def _decode_clock(index: dict[str, Any], archive: zipfile.ZipFile) -> Clock:
    summary = TrainingSummary(**index["training"])
    curve = AgeCurve(index["curve"])
    if "panel_models" in index:
        models = [
            PanelModel.from_arrays({name: _decode(part, archive) for name, part in fold.items()})
            for fold in index["panel_models"]
        ]
        scorer = PanelScorer(tuple(marker.name for marker in summary.markers), models)
        return replace(with_panel_models(MORTALITY, scorer, summary), curve=curve)
    folds = [tuple(fold) for fold in _decode(index["folds"], archive)]
    stack = FrozenStack(folds, _decode(index["meta"], archive))
    return replace(with_stack(STACK, stack, summary), curve=curve)


def _try_out(clock: Clock) -> None:
    """Score one person, so that parts which don't fit together fail now."""
    assert clock.score is not None
    person = dict.fromkeys(clock.markers, 1.0) | {"id": "1", "age": 50.0, "sex": "female"}
    clock.score(pd.DataFrame([person]))


def _require_known_format(index: dict[str, Any], path: Path) -> None:
    if index["format"] != FORMAT:
        raise ValueError(index["format"])
    if index["format_version"] > FORMAT_VERSION:
        raise BioageError(
            f"{path.name} has format version {index['format_version']:d}, and this bioage reads up "
            f"to {FORMAT_VERSION}. Upgrade bioage."
        )


def _require_same_units(clock: Clock, path: Path) -> None:
    known = catalogue().markers
    for marker in clock.training.markers if clock.training else []:
        if marker.name in known and known[marker.name].unit != marker.unit:
            raise BioageError(
                f"{path.name} expects {marker.name} in {marker.unit}, and this bioage reads it in "
                f"{known[marker.name].unit}. Upgrade bioage, or train the clock again."
            )


def _encode(part: Any, files: dict[str, bytes]) -> Any:
    def stored(kind: str, suffix: str, content: bytes) -> dict[str, str]:
        name = f"parts/{len(files)}.{suffix}"
        files[name] = content
        return {"kind": kind, "file": name}

    library = type(part).__module__.partition(".")[0]
    if isinstance(part, float):
        return part
    if isinstance(part, list | tuple):
        return [_encode(item, files) for item in part]
    if isinstance(part, np.ndarray):
        buffer = io.BytesIO()
        np.save(buffer, part, allow_pickle=False)
        return stored("array", "npy", buffer.getvalue())
    if library == "lightgbm":
        booster = part.booster_ if isinstance(part, BaseEstimator) else part
        return stored("lightgbm", "txt", _without_extremes(booster.model_to_string()).encode())
    if library == "xgboost":
        return stored("xgboost", "ubj", bytes(part.get_booster().save_raw("ubj")))
    for kind, (cls, names) in _PARTS.items():
        if type(part) is cls:
            return {"kind": kind} | {name: _encode(getattr(part, name), files) for name in names}
    raise BioageError(f"A clock with a {type(part).__name__} can't be saved. Change `imputer`.")


def _without_extremes(model: str) -> str:
    """LightGBM notes each input's lowest and highest value, and predicts without them."""
    return re.sub(
        r"(?m)(?<=^feature_infos=).*", lambda ranges: re.sub(r"\S+", "none", ranges[0]), model
    )


def _decode(part: Any, archive: zipfile.ZipFile) -> Any:
    if isinstance(part, float):
        return part
    if isinstance(part, list):
        return [_decode(item, archive) for item in part]
    if part["kind"] == "array":
        return np.load(io.BytesIO(archive.read(part["file"])), allow_pickle=False)
    if part["kind"] == "lightgbm":
        from lightgbm import Booster

        return Booster(model_str=archive.read(part["file"]).decode())
    if part["kind"] == "xgboost":
        from xgboost import XGBRegressor

        booster = XGBRegressor(n_jobs=1)
        booster.load_model(bytearray(archive.read(part["file"])))
        return booster
    cls, names = _PARTS[part["kind"]]
    estimator = cls(imputer=None) if cls is Preparation else cls()
    for name in names:
        setattr(estimator, name, _decode(part[name], archive))
    return estimator
