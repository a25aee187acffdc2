"""From a YAML study file, or a table standing in for one, to validated settings."""

from difflib import get_close_matches
from pathlib import Path
from typing import Any

import yaml
from pydantic import ValidationError
from pydantic_core import ErrorDetails

from bioage.errors import BioageError
from bioage.study.base import Settings
from bioage.study.settings import Study
from bioage.study.table import TableFile
from bioage.study.text_files import encoding_of

MAX_BYTES = 1_000_000
MAX_VALUES = 100_000  # Counted after aliases are expanded.
PLAIN_TAGS = {"str", "int", "float", "bool", "null", "timestamp", "seq", "map", "value"}
MODELS: list[type[Settings]] = [Study, *Settings.__subclasses__()]
KEYS = {
    field.alias or key
    for model in MODELS
    if model.__module__.startswith(__package__ or "")  # Not the catalogue's models.
    for key, field in model.model_fields.items()
}


def is_study_file(path: Path) -> bool:
    """Whether this path names a study file, and not a table."""
    return path.suffix.lower() in {".yml", ".yaml"}


def load_study(path: Path | str) -> Study:
    """A study file's settings, with its paths made absolute. A table gets the defaults."""
    path = Path(path)
    if not path.is_file():
        cause = "is a folder" if path.is_dir() else "does not exist"
        raise BioageError(f"{path} {cause}. Give the path of a study file or a table.")
    if not is_study_file(path):
        return Study(data=path.absolute())
    study = validated(_settings(path), path.name)
    folder = path.absolute().parent
    paths = {
        key: folder / given.expanduser()
        for key in ("external", "citation_style", "word_template")
        if (given := getattr(study, key))
    }
    people = study.people and _in_folder(study.people, folder)
    study = study.with_clocks_in(folder)
    return _in_folder(study, folder).model_copy(update=paths | {"people": people})


def validated(settings: dict[str, Any], source: str) -> Study:
    """These settings as a Study. Each fault gets a plain line that starts with `source`."""
    try:
        return Study.model_validate(settings)
    except ValidationError as error:
        raise BioageError(*(f"{source}: {_explain(e)}" for e in error.errors())) from error


def _in_folder[File: TableFile](file: File, folder: Path) -> File:
    return file.model_copy(update={"data": folder / file.data.expanduser()})


def _settings(path: Path) -> dict[str, Any]:
    if path.stat().st_size > MAX_BYTES:
        raise BioageError(f"{path.name} is over 1 MB, the limit for a study file.")
    try:
        content = path.read_bytes()
        text = content.decode(encoding_of(content)).replace("\N{NO-BREAK SPACE}", " ")
        root = yaml.compose(text, yaml.SafeLoader)
        settings = root and _Builder(path.name).build(root)
    except OSError as error:
        raise BioageError(f"Can't read {path}: {error.strerror}.") from error
    except RecursionError as error:
        raise BioageError(f"{path.name} is nested too deeply, or refers to itself.") from error
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise BioageError(
            f"{path.name}, line {line}: {error.problem}. Indent with spaces, and put quotes "
            "around text that has a colon, a bracket or another sign."
        ) from error
    except (yaml.YAMLError, UnicodeError) as error:
        raise BioageError(f"{path.name} holds a control character. Save it as UTF-8.") from error
    if not isinstance(settings, dict):
        raise BioageError(
            f"{path.name} holds no settings. It needs at least `data: TABLE`; "
            "`bioage init TABLE` writes one."
        )
    return settings


class _Builder:
    """Builds lists, mappings and text alone, so that `no` and `007` stay as they were typed.

    Study turns the text into a number or a truth value where it expects one.
    """

    def __init__(self, name: str) -> None:
        self.name = name
        self.values = 0

    def build(self, node: yaml.Node) -> Any:
        """The value of this node and of all beneath it."""
        self.values += 1
        if self.values > MAX_VALUES:
            raise BioageError(f"{self.name} expands to over {MAX_VALUES:,} values, the limit.")
        tag = node.tag.removeprefix("tag:yaml.org,2002:")
        if tag not in PLAIN_TAGS:
            raise self._fault(node, f"the tag {tag!r} is not allowed. Write plain values")
        if isinstance(node, yaml.MappingNode):
            return self._mapping(node)
        if isinstance(node, yaml.SequenceNode):
            return [self.build(item) for item in node.value]
        return None if tag == "null" else node.value

    def _mapping(self, node: yaml.MappingNode) -> dict[str, Any]:
        mapping: dict[str, Any] = {}
        for key, value in node.value:
            if not isinstance(key, yaml.ScalarNode):
                raise self._fault(key, "a key must be plain text. Put quotes around the value")
            if key.value in mapping:
                advice = "Keep one" if isinstance(value, yaml.ScalarNode) else "Merge their entries"
                raise self._fault(key, f"{key.value!r} is given twice. {advice}")
            mapping[key.value] = self.build(value)
        merged = mapping.pop("<<", {})
        if not isinstance(merged, dict):
            raise self._fault(node, "`<<` takes one mapping")
        # A known key with nothing after it keeps its default.
        return {k: v for k, v in (merged | mapping).items() if v is not None or k not in KEYS}

    def _fault(self, node: yaml.Node, problem: str) -> BioageError:
        return BioageError(f"{self.name}, line {node.start_mark.line + 1}: {problem}.")


def _explain(error: ErrorDetails) -> str:
    steps = [f"item {s + 1}" if isinstance(s, int) else s for s in error["loc"]]
    # Pydantic also lists the branches of a union, which are no part of the file.
    where = " ".join(" > ".join(s for s in steps if "[" not in s).split())
    if error["type"] == "extra_forbidden":
        close = get_close_matches(steps[-1].lower(), KEYS - {steps[-1]}, n=1)
        advice = f"Did you mean `{close[0]}`?" if close else "Remove it; see docs/study-file.md."
        return f"`{where}` is not a setting. {advice}"
    if error["type"] == "missing":
        return f"`{where}` is missing. Add it."
    if error["type"] == "model_type":
        return f"`{where}` takes keys and values, as in {{key: value}}; see docs/study-file.md."
    message = error["msg"].removeprefix("Value error, ").replace("Input should", "it should")
    given = f" is {error['input'][:60]!r}, but" if isinstance(error["input"], str) else ":"
    return f"`{where}`{given} {message}." if where else f"{message}."
