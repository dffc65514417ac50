"""Who uploaded each file, going by the names in a platform's zip of submissions."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import PurePath
from typing import NamedTuple

from mixteach.classroom.handed_in import HandedIn

_UPLOAD = re.compile(
    r"(?:late_)?(?P<anon>anon)_(?P<code>[^\W_]{5})_\d+_"  # Canvas, marked anonymously
    r"|(?P<name>.*?)_(?:late_)?(?P<number>\d+)_(?:(?P<moodle>assignsubmission)|\d{3,})_",
    re.IGNORECASE,
)


class Uploader(NamedTuple):
    name: str  # "Ann Lee" or "Participant" from Moodle, and "leeann" or "anon" from Canvas
    number: str  # Canvas's id for the student, or Moodle's for them in one assignment
    in_canvas: bool

    def __str__(self) -> str:
        return f"{self.name} {self.number}"


class Upload(NamedTuple):
    uploader: Uploader
    batch: PurePath  # the zip or folder, in which a person has one number


def uploads(files: Sequence[HandedIn]) -> list[Upload | None]:
    """The outermost name counts, as the student chose those inside it.

    A lecturer's stats_2026_2027_week3.zip looks like a Canvas upload too, but holds the
    work of several people, or all the work that there is.
    """
    named = [list(_along(file.path)) for file in files]
    holds = defaultdict(list)
    for file, found in zip(files, named, strict=True):
        for at, (path, _) in enumerate(found):
            inner = (upload.uploader for _, upload in found[at + 1 :])
            holds[path].append((file.download.student.casefold(), *inner))
    batches = {
        path
        for path, held in holds.items()
        if len(set(held)) > 1 or len(held) == len(files) > 1
    }
    chosen = []
    for found in named:
        moodle = (one for _, one in found if not one.uploader.in_canvas)
        canvas = (one for path, one in found if path not in batches)
        chosen.append(next(moodle, None) or next(canvas, None))
    return chosen


def _along(file: PurePath) -> Iterator[tuple[PurePath, Upload]]:
    """Each part of a path that is named as an upload, from the outside in."""
    for path in [*reversed(file.parents), file]:
        found = _UPLOAD.match(path.name)
        if found and (found["moodle"] or path.suffix):
            name, number = found["anon"] or found["name"], found["code"] or found["number"]
            yield path, Upload(Uploader(name, number, not found["moodle"]), path.parent)
