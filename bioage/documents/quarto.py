"""Running Quarto, in a private copy of the templates."""

import json
import os
import pickle
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any

from bioage.documents.fonts import chinese_font
from bioage.documents.page import FIGURE_FOLDER, Page, located_faults
from bioage.documents.project import copy_project
from bioage.documents.unedited import all_but_words, filled, is_unedited
from bioage.errors import BioageError
from bioage.running.cache import Cache

FORMATS = {"html": "html", "pdf": "typst", "docx": "docx"}  # File suffix: Quarto's name.
OLDEST_QUARTO = (1, 7)
_NEXT_DOCUMENT = "::: {.bioage-next-document}\n:::"  # style/report.lua drops all that follows it.
_FRONT_MATTER = re.compile(r"\A---\n.*?\n---\n", re.DOTALL)
_PARAMETERS = re.compile(r"```\{python\}\n#\| tags: \[parameters\].*?```", re.DOTALL)
_RENDERED = shutil.ignore_patterns(".quarto", "_output", "report.*.md", "libs")
_PREFIX = Path(sys.prefix)
# conda-forge's Quarto finds its parts through variables that only activation sets.
_CONDA_PARTS = {
    "QUARTO_DENO": "bin/deno",
    "QUARTO_DENO_DOM": "lib/deno_dom.so",
    "QUARTO_PANDOC": "bin/pandoc",
    "QUARTO_ESBUILD": "bin/esbuild",
    "QUARTO_TYPST": "bin/typst",
    "QUARTO_DART_SASS": "bin/sass",
    "QUARTO_SHARE_PATH": "share/quarto",
}


def require_quarto() -> Path:
    """The Quarto in this Python's environment, or else on the PATH."""
    found = shutil.which("quarto", path=_PREFIX / "bin") or shutil.which("quarto")
    if not found:
        raise BioageError(
            "Quarto, which makes the documents, is not installed. Get it from "
            "https://quarto.org/docs/get-started/ or with `conda install -c conda-forge quarto`, "
            "or pass `--to none` for tables and figures alone."
        )
    return Path(found)


def require_working_quarto() -> None:
    """Raise an error unless Quarto starts, finds its Pandoc, and is new enough to make the PDF."""
    quarto, answers = require_quarto(), []
    advice = "Install it again, or pass `--to none` for tables and figures alone."
    for question in (["--version"], ["pandoc", "--version"]):
        try:
            asked = subprocess.run(
                [quarto, *question],
                env=environment(),
                stdin=subprocess.DEVNULL,
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                timeout=120,
                check=False,
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            raise BioageError(f"Quarto ({quarto}) can't start: {error}. {advice}") from error
        if asked.returncode:
            cause = _cause(asked.stdout + asked.stderr)
            raise BioageError(f"Quarto ({quarto}) can't start: {cause.rstrip('.')}. {advice}")
        answers.append(asked.stdout.strip())
    if tuple(map(int, re.findall(r"\d+", answers[0])[:2])) < OLDEST_QUARTO:
        raise BioageError(
            f"Quarto {answers[0]} ({quarto}) is too old: the documents need "
            f"{OLDEST_QUARTO[0]}.{OLDEST_QUARTO[1]} or later. {advice}"
        )


def environment() -> dict[str, str]:
    """The variables that Quarto needs in order to find its own parts, this Python and the fonts."""
    variables = os.environ | {"QUARTO_PYTHON": sys.executable, "NO_COLOR": "1"}
    variables["JUPYTER_PREFER_ENV_PATH"] = "1"  # This Python's kernel, not the user's own.
    # With only its usual 8 MB for new objects, Pandoc spends a third of its time freeing them.
    variables.setdefault("GHCRTS", "-A128m")
    prefix = require_quarto().parents[1]
    if (prefix / "conda-meta").is_dir():
        parts = {name: prefix / part for name, part in _CONDA_PARTS.items()}
        variables |= {name: str(path) for name, path in parts.items() if path.exists()}
    if font := chinese_font():
        variables["TYPST_FONT_PATHS"] = str(font.parent)
    return variables


def render(
    documents: Sequence[str],
    content: Any,
    figures: Path,
    formats: Sequence[str],
    out: Path,
    templates: Path | None = None,
    open_pages: Callable[[Path], Mapping[str, Page]] | None = None,
    cache: Cache | None = None,
) -> dict[str, str]:
    """Renders each reports/DOCUMENT.qmd to out/DOCUMENT.html, .pdf and .docx, side by side.

    `open_pages` gives each document's page for a reports/ folder, which spares running the cells
    of unedited documents. Otherwise `content` is pickled to the file that their `results`
    parameter names. Either way Python runs once, and its Markdown is returned by document.
    """
    if not formats:
        return {}
    with tempfile.TemporaryDirectory(prefix="bioage-") as scratch:
        reports = Path(scratch, "executed", "reports")
        copy_project(templates, reports.parent, documents)
        shutil.copytree(figures, reports / FIGURE_FOLDER)
        sources = {name: (reports / f"{name}.qmd").read_text("utf-8") for name in documents}
        names = [f"{name}.{suffix}" for name in documents for suffix in dict.fromkeys(formats)]
        if open_pages and is_unedited(sources):
            with located_faults():
                pages = open_pages(reports)
                markdown = {name: filled(text, pages[name], name) for name, text in sources.items()}
            setting = [all_but_words(reports.parent, pages.values()), _installation()]
        else:
            markdown = _executed(sources, content, reports, out / names.pop(0))
            setting, cache = [], None  # An author's own cells may read anything.

        def converted(name: str) -> bytes:
            # A project for each: renders that share one overwrite each other's files.
            project = shutil.copytree(reports.parent, Path(scratch, name), ignore=_RENDERED)
            return _render(markdown[Path(name).stem], project / "reports", name, [])

        def write(name: str) -> None:
            make = partial(converted, name)
            key = cache and cache.key(name, markdown[Path(name).stem], setting, code=[__file__])
            (out / name).write_bytes(cache.load_or_make(key, make) if cache and key else make())

        with ThreadPoolExecutor() as pool:
            list(pool.map(write, names))
    return markdown


def _installation() -> list[object]:
    """What changes when Quarto is installed again, or a font for Chinese is added."""
    program = require_quarto().resolve()
    return [program, program.stat().st_ctime_ns, chinese_font()]


def _executed(sources: dict[str, str], content: Any, reports: Path, first: Path) -> dict[str, str]:
    """Has Quarto run all the cells as it makes the file `first`, and returns the Markdown."""
    handover, parameters = (reports.parents[1] / name for name in ("results.pickle", "run.json"))
    handover.write_bytes(pickle.dumps(content))
    parameters.write_text(json.dumps({"results": str(handover)}), encoding="utf-8")
    options = ["--execute-params", str(parameters), "-M", "keep-md:true"]
    texts = list(sources.values())
    first.write_bytes(_render(_joined(texts), reports, first.name, options))
    (executed,) = reports.glob("report.*.md")
    return dict(zip(sources, _parted(executed.read_text("utf-8"), texts), strict=True))


def _joined(sources: Sequence[str]) -> str:
    """One document with the cells of them all, and the first one's settings and parameters."""
    later = [_PARAMETERS.sub("", _FRONT_MATTER.sub("", source)) for source in sources[1:]]
    return f"\n\n{_NEXT_DOCUMENT}\n\n".join([sources[0], *later])


def _parted(executed: str, sources: Sequence[str]) -> list[str]:
    """The documents apart again, each under its own settings."""
    first, *later = executed.split(_NEXT_DOCUMENT)
    settings = ["".join(_FRONT_MATTER.findall(source)) for source in sources[1:]]
    return [first, *(head + body for head, body in zip(settings, later, strict=True))]


def _render(document: str, reports: Path, target: str, options: list[str]) -> bytes:
    # The project's settings reach only the files that it lists, so every document takes this name.
    source = reports / "report.qmd"
    source.write_text(document, encoding="utf-8")
    project, suffix = reports.parent, Path(target).suffix[1:]
    finished = subprocess.run(
        [require_quarto(), "render", source.name, "--to", FORMATS[suffix], *options],
        cwd=source.parent,
        env=environment(),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
        check=False,
    )
    name = f"{source.stem}.{suffix}"
    made = next((p for p in project.rglob(name) if p.is_file()), None)
    if finished.returncode or not made:
        error = BioageError(f"Quarto could not make {target}: {_cause(finished.stdout)}")
        error.add_note(finished.stdout)
        raise error
    return made.read_bytes()


def _cause(log: str) -> str:
    lines = [line.strip() for line in re.sub(r"\x1b\[[\d;]*m", "", log).splitlines()]
    lines = [line for line in lines if line]
    python = [line for line in lines if re.match(r"[\w.]+(Error|Exception)\b.*:", line)]
    python = [line.replace("BioageError: ", "") for line in python]
    others = [
        f"{line} {following}" if line.endswith(":") else line
        for line, following in pairwise([*lines, ""])
        if re.match(r"(?i)error\b", line)
    ]
    return (python[-1:] or others or lines[-1:] or ["it stopped without saying why"])[0]
