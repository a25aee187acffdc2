"""The encoding of a text file that a user saved."""

import charset_normalizer

# A table has too few letters to choose among more: with Korean here, Chinese files are misread.
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252", "gb2312", "gb18030"]
# Other text hardly ever keeps the rules of these two by chance, whereas any bytes are cp1252.
# Each is read as the encoding beside it, which for GB 2312 is its superset.
SELF_EVIDENT = {"utf_8": "utf_8", "gb2312": "gb18030"}


def encoding_of(content: bytes) -> str:
    """Return the likeliest encoding of these bytes, as Python spells it, or UTF-8 if none fits."""
    # Tables and settings are not prose, so none is rejected for looking untidy.
    matches = charset_normalizer.from_bytes(content, cp_isolation=ENCODINGS, threshold=1.0)
    possible = {name for match in matches for name in match.could_be_from_charset}
    # The library's scores need prose. Given one sign among numbers, they prefer "Âµ" to "µ".
    for strict, encoding in SELF_EVIDENT.items():
        if strict in possible:
            return encoding
    return matches[0].encoding if matches else "utf_8"
