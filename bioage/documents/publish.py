"""From a study's results to its folder of documents, figures and tables."""

import json
import re
import tempfile
import time
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path, PurePath
from typing import Any

import pandas as pd

from bioage.documents.data_files import DataFiles
from bioage.documents.manuscript.paper import Manuscript
from bioage.documents.manuscript.questions import questions
from bioage.documents.manuscript.styles import check_styles, write_styles
from bioage.documents.output import check_replaceable, deliver, plain_errors
from bioage.documents.page import FIGURE_FOLDER, Page
from bioage.documents.project import BUILT_IN, STUDY_DOCUMENTS, check_templates
from bioage.documents.quarto import FORMATS, render
from bioage.documents.report import Report
from bioage.documents.templates import Templates
from bioage.errors import BioageError
from bioage.results import Results
from bioage.running.cache import Cache
from bioage.running.spreadsheets import write_csv
from bioage.running.workers import Workers
from bioage.study.settings import Study
from bioage.tables.marks import printable

_PATH_SETTINGS = (
    "data",
    "external",
    "clock",
    "clocks",
    "cache",
    "study",
    "out",
    "templates",
    "citation_style",
    "word_template",
)


def check_output(
    out: Path, formats: Sequence[str] = tuple(FORMATS), documents: Sequence[str] = STUDY_DOCUMENTS
) -> None:
    """Finds out before training whether the report could be written."""
    if unknown := [name for name in formats if name not in FORMATS]:
        raise BioageError(f'"{unknown[0]}" is not a format. Choose from {", ".join(FORMATS)}.')
    names = [f"{document}.{suffix}" for document in documents for suffix in formats]
    check_replaceable(out, [*names, "run.json", "tables.xlsx", "private/ages.csv"])


def check_manuscript(study: Study, templates: Path | None = None) -> None:
    """Finds out before training whether the study's settings for its manuscript can be used."""
    check_templates(templates or BUILT_IN)
    questions(Templates((templates or BUILT_IN) / "reports"), study.question)
    check_styles(study)


def publish(
    results: Results,
    out: Path,
    formats: Sequence[str] = tuple(FORMATS),
    workers: Workers | None = None,
    cache: Cache | None = None,
    templates: Path | None = None,
) -> list[Path]:
    """Writes the folder `out`, and returns the report's documents and then the manuscript's."""
    from bioage.documents.figures.files import save_figures, save_for_journal
    from bioage.documents.figures.registry import data_files, drawings

    check_output(out, formats)
    if formats:
        check_manuscript(results.study, templates)
    with plain_errors(out), tempfile.TemporaryDirectory(prefix="bioage-") as scratch:
        folder = Path(scratch)
        started = time.perf_counter()
        possible = drawings(results)
        figures = save_figures(possible, folder / "figures", workers, cache)
        drawn = time.perf_counter()
        content = results.public, figures, data_files(results)
        pages = partial(_open_pages, *content)
        markdown = render(
            STUDY_DOCUMENTS, content, folder / "figures", formats, folder, templates, pages, cache
        )
        shown = re.findall(rf"\({FIGURE_FOLDER}/(\w+)\.png\)", markdown.get("manuscript", ""))
        for_journal = [drawing for name in shown if (drawing := possible.get(name))]
        save_for_journal(for_journal, folder / "manuscript-figures", workers, cache)
        seconds = {"figures": drawn - started, "documents": time.perf_counter() - drawn}

        write_tables(results.tables, folder)
        _write_run(results.run, seconds, folder / "run.json")
        (folder / "private").mkdir()
        for name, table in {"ages": results.ages, **results.private}.items():
            write_csv(table, folder / "private" / f"{name}.csv", private=True)
        deliver(folder, out)
    return [out / f"{document}.{suffix}" for document in STUDY_DOCUMENTS for suffix in formats]


def _open_pages(
    results: Results, figures: Mapping[str, bool], data: DataFiles, reports: Path
) -> dict[str, Page]:
    report = Report(results, figures, Templates(reports), data)
    write_styles(results.study, reports)
    return {"report": report, "manuscript": Manuscript(report)}


def write_tables(tables: Mapping[str, pd.DataFrame], folder: Path) -> None:
    """Each protected table as tables/NAME.csv, and all of them in tables.xlsx."""
    (folder / "tables").mkdir()
    options = {"in_memory": True}
    with pd.ExcelWriter(
        folder / "tables.xlsx", engine="xlsxwriter", engine_kwargs={"options": options}
    ) as workbook:
        for index, (name, table) in enumerate(tables.items(), start=1):
            shown = printable(table)
            write_csv(shown, folder / "tables" / f"{name}.csv")
            title = name if len(name) <= 31 else f"{name[:27]}~{index}"  # Excel's limit.
            sheet = workbook.book.add_worksheet(title)
            sheet.add_write_handler(str, _write_text)
            shown.to_excel(workbook, sheet_name=title, index=False, freeze_panes=(1, 0))
            sheet.autofit()


def _write_text(sheet: Any, row: int, column: int, text: str, *style: Any) -> int | None:
    """XlsxWriter takes "{=...}" for a formula whatever its options say."""
    return sheet.write_string(row, column, text, *style) if text else None


def _write_run(run: dict[str, Any], seconds: dict[str, float], path: Path) -> None:
    steps = run.get("seconds", {}) | {step: round(took, 2) for step, took in seconds.items()}
    record = _without_folders(run | {"seconds": steps})
    path.write_text(json.dumps(record, indent=2, ensure_ascii=False) + "\n", encoding="utf-8")


def _without_folders(value: Any, key: str = "") -> Any:
    if isinstance(value, Mapping):
        return {name: _without_folders(item, name) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [_without_folders(item, key) for item in value]
    if isinstance(value, PurePath) or (isinstance(value, str) and key in _PATH_SETTINGS):
        return PurePath(value).name
    return value
