"""The manuscript's citation style and Word template: the study's own, or else ours."""

import re
import shutil
import zipfile
from pathlib import Path
from xml.etree import ElementTree

from bioage.errors import BioageError
from bioage.study.settings import Study

STYLE_FOLDER = "_styles"  # manuscript.qmd names the two files in it.
_BODY = "word/document.xml"
_LINE_NUMBERS = b'<w:lnNumType w:countBy="1" w:restart="continuous"/>'
# Word wants a section's settings in a fixed order, in which line numbers come before these.
_AFTER_LINE_NUMBERS = re.compile(
    rb"<w:(pgNumType|cols|formProt|vAlign|noEndnote|titlePg|textDirection|bidi|rtlGutter|docGrid)\b"
    rb"|</w:sectPr>"
)


def check_styles(study: Study) -> None:
    """Raise an error unless the study's citation style and Word template can be used."""
    for key, path in {
        "citation_style": study.citation_style,
        "word_template": study.word_template,
    }.items():
        if path and not path.is_file():
            raise BioageError(f"`{key}`: there is no file {path}. Correct it, or remove the key.")
    if study.citation_style and not _is_whole_style(study.citation_style):
        raise BioageError(
            f"`citation_style`: {study.citation_style} is not a whole CSL style. Give the "
            "journal's .csl file or, if that only links to a parent style, the parent's file."
        )
    if study.word_template and not _is_word_file(study.word_template):
        raise BioageError(
            f"`word_template`: {study.word_template} is not a Word document. Save it as .docx."
        )


def write_styles(study: Study, reports: Path) -> None:
    """Put the citation style, and the Word template with line numbers, in the folder `reports`."""
    check_styles(study)
    folder = reports / STYLE_FOLDER
    folder.mkdir(exist_ok=True)
    style = study.citation_style or reports / "style/numbered.csl"
    shutil.copyfile(style, folder / "citations.csl")
    with (
        zipfile.ZipFile(study.word_template or reports / "style/paper.docx") as source,
        zipfile.ZipFile(folder / "word.docx", "w") as target,
    ):
        for name in source.namelist():
            content = source.read(name)
            member = zipfile.ZipInfo(name)  # Without the time, so that a rerun finds it unchanged.
            target.writestr(member, _with_line_numbers(content) if name == _BODY else content)


def _with_line_numbers(body: bytes) -> bytes:
    if b"<w:lnNumType" in body:
        return body
    body = re.sub(rb"<w:sectPr\b([^>]*)/>", rb"<w:sectPr\1></w:sectPr>", body)
    if b"<w:sectPr" not in body:
        body = body.replace(b"</w:body>", b"<w:sectPr></w:sectPr></w:body>")
    return re.sub(
        rb"(?s)<w:sectPr\b.*?</w:sectPr>",
        lambda section: _AFTER_LINE_NUMBERS.sub(_LINE_NUMBERS + rb"\g<0>", section[0], count=1),
        body,
    )


def _is_whole_style(path: Path) -> bool:
    """A dependent style has no rules of its own, and Pandoc would fetch them from the web."""
    try:
        return ElementTree.parse(path).find("{*}citation") is not None
    except ElementTree.ParseError:
        return False


def _is_word_file(path: Path) -> bool:
    return zipfile.is_zipfile(path) and zipfile.Path(path, _BODY).exists()
