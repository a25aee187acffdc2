"""The encoding of a text file that a user saved."""

import charset_normalizer

# A table has too few letters to choose among more: with Korean here, Chinese files are misread.
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252", "gb18030"]


def encoding_of(content: bytes) -> str:
    """The likeliest encoding of these bytes, as Python's codecs spell it. UTF-8 if none fits."""
    # Tables and settings are not prose, so none is rejected for looking untidy.
    matches = charset_normalizer.from_bytes(content, cp_isolation=ENCODINGS, threshold=1.0)
    # Whatever can be UTF-8 is. By its score alone, the library often prefers "Âµ" to "µ".
    if not matches or any("utf_8" in match.could_be_from_charset for match in matches):
        return "utf_8"
    return matches[0].encoding
