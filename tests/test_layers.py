"""The package's layers, as docs/architecture.md gives them."""

import ast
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


def test_every_public_function_and_class_has_a_docstring():
    lacking = [
        f"{module}.{node.name}"
        for module, tree in MODULES.items()
        for node in tree.body
        if isinstance(node, ast.FunctionDef | ast.ClassDef)
        and not node.name.startswith("_")
        and not ast.get_docstring(node)
    ]
    assert lacking == []
