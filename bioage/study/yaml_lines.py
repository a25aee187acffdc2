"""Lines of a study file, written so that users' text stays text."""

import math
from typing import Any

import yaml


def comment(text: str) -> str:
    """A comment on one line, whatever the text holds."""
    return "# " + "".join(c if c.isprintable() else " " for c in text)


def setting(name: str, value: Any) -> str:
    """A key and its value, on one line."""
    return f"{flow(name)}: {flow(value)}"


def flow(value: Any) -> str:
    """YAML on one line, whatever the text holds."""
    if isinstance(value, dict):
        return "{" + ", ".join(setting(*item) for item in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(flow, value))}]"
    style = None if value.isprintable() else '"'
    listing = yaml.safe_dump(
        [value], default_flow_style=True, default_style=style, allow_unicode=True, width=math.inf
    )
    return listing.strip()[1:-1]
