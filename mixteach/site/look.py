"""The scripts, stylesheets and font that all of a site's pages share."""

import importlib.metadata
import io
from pathlib import Path

from fontTools import subset
from fontTools.ttLib import TTFont

from mixteach.site.packages import PACKAGE

STATIC = "site/static/"
STYLES = [f"{STATIC}{name}.css" for name in ("book", "codemirror", "cells", "present")]
_EDITOR = (
    *("lib/codemirror", "mode/python/python"),
    *("addon/comment/comment", "addon/edit/matchbrackets"),
)
# Latin, accents, Greek, punctuation, arrows, operators, brackets, and maths alphabets.
_SYMBOLS = "20-17F,2C6-36F,370-3FF,2000-23FF,27E6-27FF,2A7D-2A7E,1D400-1D56B,1D6A4-1D755"


def shared_files() -> dict[str, bytes]:
    """By their paths in the package, so that their relative imports hold."""
    found = (path for path in sorted(PACKAGE.rglob("*")) if path.stem != "jupyter")
    return {
        path.relative_to(PACKAGE).as_posix(): path.read_bytes()
        for path in found
        if path.suffix in (".js", ".css", ".svg")
    } | {
        f"{STATIC}maths.woff": _maths_font(),
        f"{STATIC}codemirror.js": _editor(*(f"{name}.js" for name in _EDITOR)),
        f"{STATIC}codemirror.css": _editor("lib/codemirror.css"),
    }


def _editor(*names: str) -> bytes:
    """These files of CodeMirror as one. Each opens with its copyright and licence."""
    package = importlib.metadata.distribution("nbclassic")
    folder = Path(str(package.locate_file("nbclassic/static/components/codemirror")))
    return b"\n".join((folder / name).read_bytes() for name in names)


def _maths_font() -> bytes:
    """STIX Two Math, cut down. Many devices have no font that can stretch a bracket."""
    source = importlib.metadata.distribution("ziamath").locate_file("ziamath/fonts")
    font = TTFont(Path(str(source), "STIXTwoMath-Regular.ttf"), recalcTimestamp=False)
    # Every name is kept, as the font's licence is among them.
    cutter = subset.Subsetter(
        subset.Options(name_IDs=["*"], layout_features=["ssty", "dtls"])
    )
    cutter.populate(unicodes=subset.parse_unicodes(_SYMBOLS))
    cutter.subset(font)
    font.flavor = "woff"
    font.save(buffer := io.BytesIO())
    return buffer.getvalue()
