"""The package's layers, as docs/architecture.md gives them."""

import ast
from collections import Counter
from graphlib import TopologicalSorter
from pathlib import Path

import bioage

PACKAGE = Path(bioage.__file__).parent
LAYERS = [
    "errors", "running", "study", "stats", "reading", "cohort", "clocks", "tables", "chapter",
    "results", "documents", "chapters", "reuse", "pipeline", "rendering", "api", "commands",
]  # fmt: skip


def name_of(path):
    parts = path.relative_to(PACKAGE.parent).with_suffix("").parts
    return ".".join(parts).removesuffix(".__init__")


MODULES = {name_of(path): ast.parse(path.read_text("utf-8")) for path in PACKAGE.rglob("*.py")}


def imported_by(tree):
    """Including imports inside functions and those for type checking."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            for alias in node.names:
                submodule = f"{node.module}.{alias.name}"
                yield submodule if submodule in MODULES else node.module


IMPORTS = {
    name: {each for each in imported_by(tree) if each in MODULES and each != "bioage"} - {name}
    for name, tree in MODULES.items()
    if name != "bioage"
}


def test_no_import_runs_upwards():
    def layer(module):
        return LAYERS.index(module.split(".")[1])

    upwards = [(a, b) for a, imports in IMPORTS.items() for b in imports if layer(b) > layer(a)]
    assert upwards == []


def test_no_import_is_circular():
    assert len(list(TopologicalSorter(IMPORTS).static_order())) == len(IMPORTS)


def public_definitions(parent):
    return [
        node
        for node in parent.body
        if isinstance(node, ast.FunctionDef | ast.ClassDef) and not node.name.startswith("_")
    ]


def test_every_public_function_class_and_method_has_a_docstring():
    lacking = [
        f"{module}: {node.name}"
        for module, tree in MODULES.items()
        for outer in public_definitions(tree)
        for node in [outer, *(public_definitions(outer) if isinstance(outer, ast.ClassDef) else [])]
        if not ast.get_docstring(node)
    ]
    assert lacking == []


def test_no_two_classes_share_a_name_but_each_chapters_findings():
    names = Counter(
        node.name
        for tree in MODULES.values()
        for node in public_definitions(tree)
        if isinstance(node, ast.ClassDef)
    )
    assert [name for name, count in names.items() if count > 1] == ["Findings"]
