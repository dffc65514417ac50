"""The Python that a site runs: Pyodide, its compiled packages, and archives of our own."""

import hashlib
import importlib.metadata
import io
import json
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import mixteach

VERSION = "0.27.7"
HOST = "https://cdn.jsdelivr.net/"
CDN = f"{HOST}pyodide/v{VERSION}/full/"
RELEASE = f"https://github.com/pyodide/pyodide/releases/tag/{VERSION}"
LOCK, STDLIB = "pyodide-lock.json", "python_stdlib.zip"
INTERPRETER = ("pyodide.js", "pyodide.asm.js", "pyodide.asm.wasm", LOCK, STDLIB)

_WASM, _PURE = "cp312-cp312-pyodide_2024_0_wasm32.whl", "py3-none-any.whl"
# By the name that imports it. Nothing else is offered, or pandas would fetch all that it
# can use but does not need.
FROM_PYODIDE = {
    "numpy": [f"numpy-2.0.2-{_WASM}"],
    "matplotlib": [f"matplotlib-3.8.4-{_WASM}"],
    "PIL": [f"pillow-10.2.0-{_WASM}"],
    "contourpy": [f"contourpy-1.3.0-{_WASM}"],
    "cycler": [f"cycler-0.12.1-{_PURE}"],
    "dateutil": [f"python_dateutil-2.9.0.post0-py2.{_PURE}"],
    "fontTools": [f"fonttools-4.51.0-{_PURE}"],
    "kiwisolver": [f"kiwisolver-1.4.5-{_WASM}"],
    "packaging": [f"packaging-24.2-{_PURE}"],
    "pyparsing": [f"pyparsing-3.1.2-{_PURE}"],
    "six": [f"six-1.16.0-py2.{_PURE}"],
    "pandas": [f"pandas-2.2.3-{_WASM}"],
    "pytz": [f"pytz-2024.1-py2.{_PURE}"],
    "scipy": ["openblas-0.3.26.zip", f"scipy-1.14.1-{_WASM}"],
}
WHEELS = [name for names in FROM_PYODIDE.values() for name in names]
# Pure Python, copied from this installation: the versions that the lessons were run with.
FROM_HERE = (
    *("sympy", "mpmath", "jinja2", "markupsafe", "tqdm", "openpyxl", "et_xmlfile"),
    *("mistune", "latex2mathml"),
)
FOR_ANY_PAGE = ("numpy", "mixteach")
FOR_PICTURES = (
    *("matplotlib", "PIL", "cycler", "dateutil", "kiwisolver", "packaging", "pyparsing"),
    "six",
)
PACKAGE = Path(mixteach.__file__).parent
COURSE = (
    PACKAGE / "site" / "course-folder"
)  # only in the browser, and only if one was given


def release_files(folder: Path) -> dict[str, bytes]:
    """The files that a site needs from an unpacked release, checked against its lock."""
    remedy = f"Unpack pyodide-{VERSION}.tar.bz2 from {RELEASE}, and give its folder."
    if not (folder / LOCK).is_file() and (folder / "pyodide" / LOCK).is_file():
        folder /= "pyodide"  # as the release unpacks
    try:
        lock = json.loads((folder / LOCK).read_bytes())
        version = lock["info"]["version"]
        digests = {one["file_name"]: one["sha256"] for one in lock["packages"].values()}
    except (OSError, ValueError, KeyError, TypeError):
        raise ValueError(f"{folder} has no readable {LOCK}. {remedy}") from None
    if version != VERSION:
        raise ValueError(f"{folder} holds Pyodide {version}, not {VERSION}. {remedy}")
    files = {}
    for name in (*INTERPRETER, *WHEELS):
        if not (folder / name).is_file():
            raise ValueError(f"{folder} lacks {name}. {remedy}")
        files[name] = (folder / name).read_bytes()
        if name in WHEELS and hashlib.sha256(files[name]).hexdigest() != digests.get(name):
            raise ValueError(f"{folder / name} is damaged. {remedy}")
    return files


def own_archives(course_files: Mapping[str, bytes]) -> dict[str, bytes]:
    """mixteach and its pure-Python dependencies, zipped, by the name that imports each."""
    ours = {
        path.relative_to(PACKAGE.parent).as_posix(): path.read_bytes()
        for path in sorted(PACKAGE.rglob("*"))
        if path.is_file()
        and path.suffix not in (".pyc", ".ipynb")
        and not path.is_relative_to(PACKAGE / "bank")  # exam problems, with their answers
    }
    home = COURSE.relative_to(PACKAGE.parent).as_posix()
    ours |= {f"{home}/{name}": content for name, content in course_files.items()}
    return {"mixteach": zipped(ours)} | {
        name: zipped(installed_files(name)) for name in FROM_HERE
    }


def installed_files(name: str) -> dict[str, bytes]:
    """A distribution's code, data and licence, without tests or anything compiled."""
    return {
        path.as_posix(): Path(path.locate()).read_bytes()
        for path in importlib.metadata.files(name) or ()
        if path.parts[0].lower().startswith(name)
        and path.suffix not in (".pyc", ".so", ".pyd")
        and not {"tests", "RECORD", "direct_url.json"} & set(path.parts)
    }


def zipped(files: Mapping[str, bytes]) -> bytes:
    """The same files give the same bytes, so a rebuilt site keeps its readers' caches."""
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


class Runtime:
    """The files of a site's Python, and the manifest by which its worker finds them."""

    def __init__(
        self, release: Mapping[str, bytes] | None, course_files: Mapping[str, bytes]
    ) -> None:
        home = f"pyodide-{VERSION}/" if release else CDN
        self.files = {home + name: content for name, content in (release or {}).items()}
        self.home, self.stdlib = home, home + STDLIB
        self.packages = {
            name: [home + wheel for wheel in wheels]
            for name, wheels in FROM_PYODIDE.items()
        }
        for name, archive in own_archives(course_files).items():
            self.packages[name] = [self.keep(name, archive)]
        self.later: dict[
            str, list[str]
        ] = {}  # an archive, and the modules that call for it
        self.fonts: dict[str, str] = {}  # where each belongs, and its address

    def keep(self, name: str, archive: bytes, suffix: str = ".zip") -> str:
        """Add a file at an address that changes with it, so that caches hold."""
        address = f"python/{name}-{hashlib.sha256(archive).hexdigest()[:12]}{suffix}"
        self.files[address] = archive
        return address

    def manifest(self) -> dict[str, Any]:
        parts = "home", "stdlib", "packages", "later", "fonts"
        return {part: getattr(self, part) for part in parts}
