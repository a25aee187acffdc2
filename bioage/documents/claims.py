"""What an estimate and its interval allow a sentence to say."""

from typing import Literal

from bioage.documents.formats import is_known

Claim = Literal["higher", "lower", "unclear", "not estimable"]


def claim(estimate: float, low: float, high: float, null: float = 0.0) -> Claim:
    """`null` is 0 for a difference and 1 for a ratio. An interval that touches it is unclear."""
    if not all(is_known(value) for value in (estimate, low, high)):
        return "not estimable"
    if low > null:
        return "higher"
    return "lower" if high < null else "unclear"


def choose(
    estimate: float,
    low: float,
    high: float,
    *,
    null: float = 0.0,
    higher: str = "higher",
    lower: str = "lower",
    unclear: str = "not clearly different",
    not_estimable: str = "not estimable",
) -> str:
    """The wording that fits: a word, or a whole template for `sentence`."""
    wording = {"higher": higher, "lower": lower, "unclear": unclear, "not estimable": not_estimable}
    return wording[claim(estimate, low, high, null)]
