"""The text of a file that a user saved."""

from pathlib import Path

import charset_normalizer

from bioage.errors import BioageError

ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252", "gb2312", "gb18030"]
UNTIDY = 0.2  # Where charset_normalizer would by default reject a reading.


def encoding_of(path: Path) -> str:
    # Tables and settings are not prose, so none is rejected for looking untidy.
    matches = charset_normalizer.from_path(path, cp_isolation=ENCODINGS, threshold=1.0)
    if not matches:
        raise BioageError(f"{path.name} is not text in a known encoding. Save it as UTF-8.")
    return min(matches, key=_doubt).encoding.replace("gb2312", "gb18030")


def _doubt(match: charset_normalizer.CharsetMatch) -> tuple[bool, ...]:
    """A table of numbers has too few letters to judge by, so the stricter encoding wins.

    Western text is often valid GB 18030 ("µmol" reads "祄ol"), but hardly ever its subset GB 2312.
    """
    return (
        match.encoding != "utf_8",
        "gb2312" not in match.could_be_from_charset,
        match.chaos > UNTIDY,
        match.encoding == "gb18030",
    )
