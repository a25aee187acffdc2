"""UK Biobank's column names and codes, for its baseline visit."""

import re

# 30740-0.0, f.30740.0.0, n_30740_0_0, glucose_f30740_0_0, p30740_i0, participant.p31, and a title
# that ends in any of them. The field decides, since several fields have the title "Albumin".
FIELD = re.compile(
    r"(?i)(?:.*[ (\[|])?(?:(?:f\.|n_|[xf]|\w+_f)?(\d{2,5})[-._]0[._]0"
    r"|(?:participant\.)?p(?:(\d{2,5})_i0(?:_a0)?|(31|21022)))[)\]]?"
)
DECORATION = re.compile(r" \| Instance 0(?: \| Array 0)?$|^(?:participant\.|f\.|n_)(?=eid$)")


def plain_name(header: str) -> str:
    """Return any spelling of a baseline field as "ukb 30740", and other headers as they are."""
    if field := FIELD.fullmatch(header):
        return f"ukb {field[1] or field[2] or field[3]}"
    return DECORATION.sub("", header)
