"""Finds the progress files among what a class hands in: files, folders and zips.

Zips are read in memory, and nothing in them is ever written to disk or run.
"""

import glob
import io
import re
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePath, PurePosixPath
from typing import IO

from mixteach.display.words import series, visible
from mixteach.exercises.records import LARGEST_FILE, Download

MOST_FILES = 20_000  # in one zip, with the zips inside it
MOST_UNPACKED = 500_000_000  # bytes, likewise
DEEPEST_ZIP = 3

_CLUTTER = re.compile(r"\._.*|\.DS_Store|Thumbs\.db|desktop\.ini")
_DAMAGED_ZIP = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError)

Warn = Callable[[str], None]


@dataclass(frozen=True)
class HandedIn:
    path: PurePath  # in a zip, the zip's path and then the member's
    download: Download

    @property
    def shown(self) -> str:
        return visible(str(self.path))


@dataclass
class _Allowance:
    """What one zip may still unpack. Sizes are the stated ones, which zipfile keeps to."""

    files: int = MOST_FILES
    size: int = MOST_UNPACKED

    def spend(self, members: list[zipfile.ZipInfo]) -> None:
        self.files -= len(members)
        self.size -= sum(one.file_size for one in members if _worth_opening(one.filename))
        if self.files < 0 or self.size < 0:
            raise ValueError(
                f"unpacks to over {MOST_FILES:,} files or {MOST_UNPACKED // 10**6} MB; "
                "unzip it, and give the folder"
            )


def _worth_opening(name: str) -> bool:
    """Browsers and editors turn a.json into a.JSON, a.json.txt and a.json (1)."""
    path = PurePosixPath(name.lower())
    return ".json" in path.name or path.suffix in ("", ".txt", ".zip")


class _Search:
    def __init__(self, warn: Warn) -> None:
        self.warn = warn
        self.other_files: list[str] = []

    def given(self, path: Path) -> Iterator[HandedIn]:
        """Patterns are expanded here, because Windows shells leave them be."""
        matches = [] if path.exists() else sorted(glob.glob(str(path)))  # noqa: PTH207
        for match in [*map(Path, matches)] or [path]:
            files = [match]
            if match.is_dir():
                inside = sorted(one for one in match.rglob("*") if not one.is_dir())
                files = [one for one in inside if self._wanted(one)]
            for file in files:
                yield from self._read(file, partial(_open_file, file), _Allowance())

    def _wanted(self, path: PurePath) -> bool:
        if _CLUTTER.fullmatch(path.name):
            return False
        if not _worth_opening(path.name):
            self.other_files.append(visible(str(path)))
            return False
        return True

    def _read(
        self,
        path: PurePath,
        opened: Callable[[], IO[bytes]],
        allowance: _Allowance,
        depth: int = 0,
    ) -> Iterator[HandedIn]:
        try:
            with opened() as file:
                if path.suffix.lower() != ".zip":
                    yield HandedIn(path, Download.from_bytes(file.read(LARGEST_FILE + 1)))
                elif depth == DEEPEST_ZIP:
                    raise ValueError(f"is a zip inside {DEEPEST_ZIP} others; unzip them")
                else:
                    # Seeking in a compressed member would unpack it again each time.
                    source = io.BytesIO(file.read()) if depth else file
                    yield from self._unzip(path, source, allowance, depth + 1)
        except OSError as error:
            self._leave_out(path, f"cannot be opened ({error.strerror})")
        except (*_DAMAGED_ZIP, UnicodeError):
            self._leave_out(path, "is damaged, or is in a damaged zip; download it again")
        except ValueError as error:
            self._leave_out(path, str(error))

    def _unzip(
        self, path: PurePath, source: IO[bytes], allowance: _Allowance, depth: int
    ) -> Iterator[HandedIn]:
        with zipfile.ZipFile(source) as archive:
            members = [one for one in archive.infolist() if not one.is_dir()]
            if not members:
                raise ValueError("is an empty zip")
            allowance.spend(members)
            for member in sorted(members, key=lambda one: one.filename):
                inner = PurePath(f"{path}/{member.filename}")
                if self._wanted(inner):
                    opened = partial(_open_member, archive, member)
                    yield from self._read(inner, opened, allowance, depth)

    def _leave_out(self, path: PurePath, reason: str) -> None:
        self.warn(f"Left out: {visible(str(path))} {reason}.")


def _open_file(path: Path) -> IO[bytes]:
    return path.open("rb")


def _open_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> IO[bytes]:
    # With the rarer methods, zipfile may unpack far more than it is asked for.
    usual = member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
    if member.flag_bits & 1 or not usual:
        raise ValueError("has a password or an unusual compression; unzip it first")
    return archive.open(member)


def read_files(given: Iterable[Path], warn: Warn) -> list[HandedIn]:
    """Every progress file that can be read. `warn` hears of all that is left out."""
    search = _Search(warn)
    found = [one for path in given for one in search.given(path)]
    if search.other_files:
        warn(f"Left out: {series(search.other_files)} (not .json, .txt or .zip).")
    if not found:
        raise ValueError(
            "No progress file could be read; give the .json files that students "
            "download from the start page, or a folder or zip of them."
        )
    return found
