"""A folder for each question that the report answers. docs/extending.md shows how to add one."""

from importlib import import_module

from bioage.chapter import Chapter

# The registration: each name is a folder here and under reports/chapters/, in the report's order.
CHAPTERS = [
    "cohort",
    "imputation",
    "clocks",
    "exposure",
    "scan",
    "change",
    "health",
    "mortality",
    "mediation",
    "external",
]


def outline() -> dict[str, Chapter]:
    """Every chapter, by name. No two may declare a table of the same name."""
    chapters = {name: import_module(f"{__name__}.{name}").CHAPTER for name in CHAPTERS}
    owners: dict[str, str] = {}
    for name, chapter in chapters.items():
        for table in chapter.tables:
            if table.name in owners:
                raise ValueError(f"{owners[table.name]} already has a table named {table.name}.")
            owners[table.name] = name
    return chapters
