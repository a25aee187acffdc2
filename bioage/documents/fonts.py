"""A font for Chinese, in a weight that can be read."""

import functools
import sys
import tempfile
from pathlib import Path

import platformdirs

_VARIABLE_FONT = Path(sys.prefix) / "fonts" / "NotoSansCJKsc-VF.ttf"
_REGULAR_WEIGHT = 400


@functools.cache
def chinese_font() -> Path | None:
    """The regular weight of the font in environment.yml. None leaves it to the system's fonts.

    That font is variable, and matplotlib and Typst can use only its default weight, a hairline.
    """
    regular = platformdirs.user_cache_path("bioage") / "fonts" / "NotoSansCJKsc-Regular.ttf"
    try:
        if not regular.is_file():
            content = _at_weight(_VARIABLE_FONT.read_bytes(), _REGULAR_WEIGHT)
            regular.parent.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            regular.parent.mkdir(exist_ok=True)
            with tempfile.NamedTemporaryFile(dir=regular.parent, delete=False) as draft:
                draft.write(content)
            Path(draft.name).replace(regular)  # Another worker may be reading it.
    except (ImportError, OSError):
        return None
    return regular


def _at_weight(font: bytes, weight: int) -> bytes:
    import uharfbuzz as harfbuzz

    face, wanted = harfbuzz.Face(font), harfbuzz.SubsetInput()
    wanted.keep_everything()
    wanted.pin_axis_location(face, "wght", weight)
    return harfbuzz.subset(face, wanted).blob.data
