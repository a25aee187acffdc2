"""The documents' sources, which a user can take out and edit."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from bioage.errors import BioageError

_PACKAGE = Path(__file__).parents[1]
# A wheel carries them inside the package; a checkout has them at its top.
BUILT_IN = _PACKAGE / "project" if (_PACKAGE / "project").is_dir() else _PACKAGE.parent
STUDY_DOCUMENTS = ("report", "manuscript")
_OUTPUTS = shutil.ignore_patterns(
    ".*",
    "_figures",
    "_styles",
    "tables",
    "*_files",
    "*.quarto_ipynb*",
    *(
        f"{name}.{suffix}"
        for name in STUDY_DOCUMENTS
        for suffix in ("*.md", "typ", "html", "pdf", "docx")
    ),
)


def copy_templates(folder: Path) -> list[Path]:
    """Copies _quarto.yml and reports/ into `folder`, unless that would overwrite something."""
    targets = [folder / "_quarto.yml", folder / "reports"]
    if taken := [path for path in targets if path.exists() or path.is_symlink()]:
        raise BioageError(
            *(f"{path} exists already. Move it, or choose another folder." for path in taken)
        )
    try:
        copy_project(None, folder)
    except OSError as error:
        raise BioageError(f"Cannot write the templates to {folder}: {error}.") from error
    return targets


def check_templates(templates: Path, documents: Sequence[str] = STUDY_DOCUMENTS) -> None:
    """Raises an error unless this folder has the project file and these documents."""
    if not (templates / "_quarto.yml").is_file():
        raise BioageError(
            f"{templates} has no _quarto.yml. Name a folder from `bioage init --templates FOLDER`."
        )
    needed = [f"reports/{document}.qmd" for document in documents]
    if "manuscript" in documents:
        ours = (BUILT_IN / "reports/manuscript").glob("*.md")
        needed += [f"reports/manuscript/{path.name}" for path in sorted(ours)]
        needed += ["reports/style/numbered.csl", "reports/style/paper.docx"]
    if missing := [name for name in needed if not (templates / name).is_file()]:
        raise BioageError(
            f"{templates} has no {missing[0]}, which this release of bioage needs. Make a new "
            "folder with `bioage init --templates FOLDER`, and carry your changes over to it."
        )


def copy_project(
    templates: Path | None, folder: Path, documents: Sequence[str] = STUDY_DOCUMENTS
) -> None:
    """A writable copy of the user's templates, or of ours."""
    source = templates or BUILT_IN
    check_templates(source, documents)
    for parent, folders, files in (source / "reports").walk(follow_symlinks=True):
        ignored = _OUTPUTS(str(parent), folders + files)
        folders[:] = set(folders) - ignored
        target = folder / parent.relative_to(source)
        target.mkdir(parents=True, exist_ok=True)
        for name in set(files) - ignored:
            shutil.copyfile(parent / name, target / name)
    shutil.copyfile(source / "_quarto.yml", folder / "_quarto.yml")
