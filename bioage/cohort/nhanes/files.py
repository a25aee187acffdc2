"""Finding CDC's files in a folder or on CDC's servers, and reading them."""

import warnings
import zlib
from collections.abc import Callable
from pathlib import Path

import pandas as pd

from bioage.errors import BioageError

SURVEY_URL = "https://wwwn.cdc.gov/Nchs/Data/Nhanes/Public/{year}/DataFiles/"
MORTALITY_URL = "https://ftp.cdc.gov/pub/Health_Statistics/NCHS/datalinkage/linked_mortality/"
RETRIES = 3
MORTALITY_FIELDS = {
    "SEQN": (0, 6),
    "linked": (14, 15),
    "died": (15, 16),
    "cause": (16, 19),
    "months": (45, 48),
}

# Given a file's name and its cycle's first year: its path, or None if there is no such file.
Source = Callable[[str, int], Path | None]


def folder_source(folder: Path) -> Source:
    """Return a source of the files in or under a folder, plain or gzipped, in any letter case."""
    if not folder.is_dir():
        raise BioageError(f"{folder} is not a folder. Give --source the folder of NHANES files.")
    paths = sorted(folder.rglob("*"), reverse=True)
    by_name = {path.name.lower().removesuffix(".gz"): path for path in paths}
    return lambda name, year: by_name.get(name.lower())


def download_source(cache: Path) -> Source:
    """Return a source of CDC's files. Each is downloaded once, and cached if it reads as data."""
    import pooch
    import requests

    pooch.get_logger().setLevel("WARNING")

    def fetch(name: str, year: int) -> Path | None:
        def download(url: str, draft: str, fetcher: pooch.Pooch) -> None:
            pooch.HTTPDownloader(timeout=60, chunk_size=1 << 16)(url, draft, fetcher)
            _parse(Path(draft), name)  # CDC sends its error pages with status 200.

        base = SURVEY_URL.format(year=year) if name.endswith(".xpt") else MORTALITY_URL
        fetcher = pooch.Pooch(cache, base, registry={name: None}, retry_if_failed=RETRIES)
        try:
            return Path(fetcher.fetch(name, downloader=download))
        except requests.RequestException as error:
            status = None if error.response is None else error.response.status_code
            if status == requests.codes.not_found:
                return None
            cause = f"the server answered {status}" if status else "the connection failed"
        except ValueError:
            cause = "the server sent an error page or a damaged file"
        except OSError as error:
            raise BioageError(f"Can't write to {cache}: {error}. Set --cache.") from None
        raise BioageError(
            f"Can't download {base}{name}: {cause}. Run the command again to resume, "
            "or put the files in a folder and pass it as --source."
        )

    return fetch


def read_file(path: Path) -> pd.DataFrame:
    """Return a transport or mortality file's numbers, indexed by participant."""
    try:
        frame = _parse(path, path.name)
    except (ValueError, OSError, EOFError, zlib.error):
        raise BioageError(
            f"{path} is damaged or is not an NHANES file. Delete it and download it again."
        ) from None
    if not frame.index.is_unique:
        raise BioageError(
            f"{path} has several rows for a participant, as files of foods or medicines do. "
            "Summarise it for each SEQN, and join that to the table's `id` yourself."
        )
    return frame


def read_variable_labels(path: Path) -> dict[str, str]:
    """Return CDC's label for each variable of a transport file that `read_file` has accepted."""
    with pd.read_sas(path, format="xport", encoding="latin-1", iterator=True) as reader:
        return {
            field["name"].decode().upper(): field["label"].decode("cp1252", "replace")
            for field in reader.fields  # type: ignore[attr-defined]
        }


def _parse(path: Path, name: str) -> pd.DataFrame:
    frame = _transport(path) if ".xpt" in name.lower() else _mortality(path)
    if frame.empty or "SEQN" not in frame:
        raise ValueError("no participants")
    return frame.astype({"SEQN": int}).set_index("SEQN")


def _transport(path: Path) -> pd.DataFrame:
    with warnings.catch_warnings():
        # pandas merely warns of a file that was cut short.
        warnings.filterwarnings("error", "xport file may be corrupted")
        try:
            frame = pd.read_sas(path, format="xport", encoding="latin-1")
        except (UserWarning, StopIteration) as error:
            raise ValueError("cut short") from error
    numbers = frame.select_dtypes("number").rename(columns=str.upper)
    # pandas reads this format's zero as 5.4e-79.
    return numbers.mask(numbers.abs() < 1e-70, 0.0)


def _mortality(path: Path) -> pd.DataFrame:
    frame = pd.read_fwf(
        path,
        colspecs=list(MORTALITY_FIELDS.values()),
        names=list(MORTALITY_FIELDS),
        na_values=".",
        dtype=float,
        compression="infer",
    )
    if not frame["linked"].isin([1, 2, 3]).all():
        raise ValueError("not a mortality file")
    return frame
