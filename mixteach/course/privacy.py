"""Notices students' data and answer keys among the files that a pattern would publish.

It errs towards holding a file back, since naming that file in full then publishes it.
"""

import re
from pathlib import Path

from mixteach.exercises.records import FORMAT

_TABLES = (".csv", ".tsv", ".txt", ".xlsx")
_UNSEEN = (".zip", ".mbz", ".7z", ".rar", ".tar", ".gz", ".tgz", ".xls", ".ods", ".numbers")
_HEAD = 1_000_000  # bytes that are searched
_OUR_NAMES = re.compile(r"(gradebook|(project-)?key|worksheets|quiz)(-\d+)?")
_ADDRESS = re.compile(r"\w@[\w-]+\.\w")
_HEADINGS = re.compile(
    r"student|(first|last|full|family|given|sur|user) ?name"
    "|e-?mail|net ?id|id number|login",
    re.IGNORECASE,
)


def why_private(path: Path, folder: Path) -> str | None:
    """A reason that reads well after "it", or None for a file that anyone may see."""
    suffix = path.suffix.lower()
    if any(part.startswith(".") for part in path.relative_to(folder).parts):
        return "is hidden"
    if suffix in _UNSEEN:
        return "could not be looked into"
    with path.open("rb") as file:
        head = file.read(_HEAD)
    if f'"{FORMAT}"'.encode() in head:
        return "is a student's progress"
    is_ours = _OUR_NAMES.fullmatch(path.stem) and suffix in (*_TABLES, ".html")
    if is_ours or b"<quiz>" in head:
        return "holds marks or answers"
    return _why_private_table(path, head) if suffix in _TABLES else None


def _why_private_table(path: Path, head: bytes) -> str | None:
    from mixteach.tables import read_table

    try:
        table = read_table(path)
    except ValueError:
        is_prose = path.suffix.lower() == ".txt" and b"\0" not in head
        named = _ADDRESS.search(head.decode(errors="replace"))
        return None if is_prose and not named else "could not be looked into"
    columns = (table[name].dropna().head(200).astype(str).tolist() for name in table)
    if any(_HEADINGS.match(str(name)) for name in table) or any(map(_are_people, columns)):
        return "seems to list people"
    return None


def _are_people(cells: list[str]) -> bool:
    """Names and addresses seldom repeat, as the words of a data set do."""
    people = {cell for cell in cells if _ADDRESS.search(cell) or _is_a_name(cell)}
    return len(people) > len(cells) / 2


def _is_a_name(cell: str) -> bool:
    return cell[:1].isalpha() and not re.search(r"\d", cell)
