"""The documents' sources, which a user can take out and edit."""

import shutil
from pathlib import Path

from bioage.errors import BioageError

_PACKAGE = Path(__file__).parents[1]
# A wheel carries them inside the package; a checkout has them at its top.
BUILT_IN = _PACKAGE / "project" if (_PACKAGE / "project").is_dir() else _PACKAGE.parent
_OUTPUTS = shutil.ignore_patterns(
    ".*",
    "_figures",
    "*_files",
    "*.quarto_ipynb*",
    "report.*.md",
    *(f"report.{suffix}" for suffix in ("typ", "html", "pdf", "docx")),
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


def check_templates(templates: Path, document: str = "report") -> None:
    """Raises an error unless this folder has the project file and the document."""
    for name in ("_quarto.yml", f"reports/{document}.qmd"):
        if not (templates / name).is_file():
            raise BioageError(
                f"{templates} has no {name}. Name a folder from `bioage init --templates FOLDER`."
            )


def copy_project(templates: Path | None, folder: Path, document: str = "report") -> None:
    """A writable copy of the user's templates, or of ours."""
    source = templates or BUILT_IN
    check_templates(source, document)
    for parent, folders, files in (source / "reports").walk(follow_symlinks=True):
        ignored = _OUTPUTS(str(parent), folders + files)
        folders[:] = set(folders) - ignored
        target = folder / parent.relative_to(source)
        target.mkdir(parents=True, exist_ok=True)
        for name in set(files) - ignored:
            shutil.copyfile(parent / name, target / name)
    shutil.copyfile(source / "_quarto.yml", folder / "_quarto.yml")
