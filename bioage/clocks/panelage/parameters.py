"""The file of PanelAge's fitted parameters, and which of its folds scores whom."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from zipfile import BadZipFile, ZipFile

import numpy as np

from bioage.clocks.panelage.markers import FEWEST_MARKERS
from bioage.clocks.panelage.model import PanelModel
from bioage.clocks.panelage.scoring import PanelScorer
from bioage.errors import BioageError

SHIPPED = Path(__file__).with_name("parameters.npz")
FOLDS = 30


def fold_of(male: np.ndarray, age: np.ndarray) -> np.ndarray:
    """Return the fold of people of this sex and age in whole years.

    Everyone is scored by the model that left their fold out. So a participant of NHANES is never
    scored by a model that saw them, whatever their id and whichever markers an extract has, and
    nobody needs to be recognised.
    """
    return (2 * np.floor(age) + male).astype(int) % FOLDS


def require_replaceable_parameters(path: Path) -> None:
    """Raise an error unless parameters can be written here without replacing anything else."""
    if not path.parent.is_dir():
        raise BioageError(f"The folder {path.parent} doesn't exist. Make it, or choose another.")
    if path.exists():
        with suppress(BadZipFile, OSError), ZipFile(path) as archive:
            if "covariance_root.npy" in archive.namelist():
                return
        raise BioageError(f"{path} exists and isn't PanelAge's parameters. Choose another path.")


def write_parameters(path: Path, markers: Sequence[str], models: Sequence[PanelModel]) -> None:
    """Write the folds' models as plain arrays, in single precision."""
    folds = [model.arrays() for model in models]
    arrays = {name: np.array([fold[name] for fold in folds], dtype="f4") for name in folds[0]}
    with path.open("wb") as file:
        np.savez_compressed(file, markers=np.array(markers), allow_pickle=False, **arrays)


def read_parameters(path: Path) -> PanelScorer:
    """Return the scorer whose parameters are in this file."""
    with np.load(path, allow_pickle=False) as file:
        arrays = dict(file)
    markers = tuple(arrays.pop("markers").tolist())
    models = [
        PanelModel.from_arrays({name: array[fold] for name, array in arrays.items()})
        for fold in range(FOLDS)
    ]
    return PanelScorer(markers, models, FEWEST_MARKERS, fold_of)


@cache
def shipped_scorer() -> PanelScorer:
    """Return PanelAge as it ships with the package."""
    return read_parameters(SHIPPED)
