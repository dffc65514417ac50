"""Keeps a tab small, as its one Python goes from lesson to lesson."""

import gc
import sys
from pathlib import Path

from mixteach.site.packages import PACKAGE


def tidy() -> None:
    """Call it between lessons, when nothing is in use but the libraries."""
    gc.collect()  # figures are cycles, and memory that WebAssembly takes is never returned
    gc.freeze()  # so the next collection need not go through the libraries again
    if sys.platform == "emscripten":
        _drop_compiled_files()


def _drop_compiled_files() -> None:
    """In a browser files are memory too, and an imported module's is not read again."""
    for module in list(sys.modules.values()):
        path = str(getattr(module, "__dict__", {}).get("__file__"))
        if path.startswith(str(PACKAGE.parent)) and path.endswith((".so", ".pyc")):
            Path(path).unlink(missing_ok=True)
