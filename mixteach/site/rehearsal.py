"""The part of `bytecode.py` that runs in Pyodide."""

import codecs
import importlib
import io
import json
import marshal
import sys
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from importlib.util import MAGIC_NUMBER, cache_from_source
from pathlib import Path

from mixteach.site.packages import PACKAGE

# The flag for "never check the source": unpacking changes a file's date.
_HEADER = MAGIC_NUMBER + (1).to_bytes(4, "little") + bytes(8)


def rehearse(modules: Iterable[str]) -> bytes:
    """Import these. Gives a zip of the files that this made, and of early.json."""
    tried = set()  # an import that fails, as one for Windows does, needs its file too

    def note(event: str, given: tuple[str, ...]) -> None:
        if event == "import":
            tried.add(given[0])

    sys.addaudithook(note)
    _first_minute()
    early = json.dumps(sorted({*sys.modules, *tried}))
    for name in modules:
        with suppress(ModuleNotFoundError):  # Jupyter's adapter, and the build's own tools
            importlib.import_module(name)
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr("early.json", early)
        for name, content in sorted({*_from_packages(), *_from_stdlib()}):
            archive.writestr(name, content)
    return buffer.getvalue()


def _first_minute() -> None:
    """What every page does, with an early lesson's explorer and a question."""
    importlib.import_module("mixteach.site.worker")
    from mixteach.exercises import exercise, names
    from mixteach.exercises.form import AnswerForm
    from mixteach.explorers import explore

    explore("bayes-table").opening()
    AnswerForm(exercise(names()[0])).opening()
    codecs.lookup("utf-8-sig")  # for a course's settings


def _sources() -> list[str]:
    specs = (getattr(module, "__spec__", None) for module in list(sys.modules.values()))
    return [spec.origin for spec in specs if spec and str(spec.origin).endswith(".py")]


def _from_packages() -> Iterator[tuple[str, bytes]]:
    root = PACKAGE.parent
    for source in map(Path, _sources()):
        cached = Path(cache_from_source(str(source)))
        if source.is_relative_to(root) and cached.exists():
            code = cached.read_bytes()[len(_HEADER) :]
            # In __pycache__ it leaves the source in place, and learners read ours.
            path = cached if source.is_relative_to(PACKAGE) else source.with_suffix(".pyc")
            yield str(path.relative_to(root)), _HEADER + code
    fonts = "matplotlib/fontlist.json"
    yield fonts, (root / fonts).read_bytes()


def _from_stdlib() -> Iterator[tuple[str, bytes]]:
    stdlib = next(path for path in sys.path if path.endswith(".zip"))
    with zipfile.ZipFile(stdlib) as archive:
        for source in _sources():
            if source.startswith(stdlib):
                name = source.removeprefix(f"{stdlib}/")
                code = compile(archive.read(name), source, "exec", dont_inherit=True)
                yield f"{name}c", _HEADER + marshal.dumps(code)
