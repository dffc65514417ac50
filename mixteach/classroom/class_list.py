"""A class list as a table: a gradebook exported from Moodle or Canvas, or one's own.

Its headings may be in any language, so a column is known by what it holds.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

from mixteach.classroom.personal_names import words
from mixteach.display.words import series
from mixteach.exercises.records import tidy_name
from mixteach.tables.layout import Layout
from mixteach.tables.sources import read_file

MOST_ROWS = 20_000
GIVEN, FAMILY = "^(first|given|fore) ?names?$", "^(last|family|sur) ?name$"
WHOLE = "^(full |student )?name$"
_NOT_STUDENTS = ("points possible", "student, test")  # rows that Canvas adds
_NO_HEADING = re.compile(r"\S+@\S+|[^\W\d]*\d{3,}\w*")  # but an address or an id
_SAVED_AS_A_DECIMAL = re.compile(r"(\d+)[.,]0")
_UNDECODED = re.compile(r"\\x[89a-f][0-9a-f]")
_ROUNDED = re.compile(r"\d[.,]\d+E\+[1-9]\d", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Column:
    heading: str
    cells: Sequence[str]

    @cached_property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if words(cell)]

    @cached_property
    def holds_names(self) -> bool:
        """Or any other words, but not ids or addresses."""
        worded = [one for one in self.filled if re.fullmatch(r"[^\d@]+(\s\d{1,3})?", one)]
        return len(worded) > len(self.filled) / 2

    @cached_property
    def varies(self) -> bool:
        """As names and ids do, and groups and most marks do not."""
        return len(set(self.filled)) > len(self.filled) / 2

    @cached_property
    def holds_whole_names(self) -> bool:
        spaced = [cell for cell in self.filled if len(words(cell)) > 1]
        return self.holds_names and self.varies and len(spaced) > len(self.filled) / 2

    def is_headed(self, pattern: str) -> bool:
        """English headings settle what the cells leave open."""
        return bool(re.search(pattern, self.heading, re.IGNORECASE))


@dataclass(frozen=True)
class ClassList:
    columns: Sequence[Column]
    line_of: Callable[[int], int]  # a student's line in the file, which is slow to find
    is_canvas: bool

    @property
    def size(self) -> int:
        return len(self.columns[0].cells)

    def column(self, heading: str) -> Column:
        wanted = tidy_name(heading).casefold()
        found = [one for one in self.columns if one.heading.casefold() == wanted]
        if len(found) != 1:
            raise ValueError(
                f"the class list has {'several columns' if found else 'no column'} called "
                f"{heading!r}; it has {headings(self.columns)}."
            )
        return found[0]


def headings(columns: Sequence[Column]) -> str:
    return series([repr(column.heading) for column in columns])


def read_class_list(path: Path) -> ClassList:
    rows = read_file(path, _heads_a_list, as_text=partial(_every_column, path))
    if len(rows.frame) > MOST_ROWS:
        raise ValueError(f"{path} has over {MOST_ROWS:,} rows; keep only your own class.")
    header = [tidy_name(heading) for heading in rows.names]
    is_canvas = "Section" in header and (
        header[:2] == ["Student", "ID"] or header[:3] == ["LastName", "FirstName", "ID"]
    )
    if is_canvas:  # what follows the section is assignments, whatever their names
        header = header[: header.index("Section") + 1]
    students: dict[tuple[str, ...], int] = {}  # a row that is repeated is one student
    texts = rows.frame.iloc[:, : len(header)].astype(object).fillna("").astype(str)
    for at, row in enumerate(texts.to_numpy().tolist()):
        cells = tuple(_as_typed(cell, partial(rows.place, at)) for cell in row)
        if any(map(words, cells)) and cells[0].casefold() not in _NOT_STUDENTS:
            students.setdefault(cells, at)
    students.pop(tuple(header), None)
    if not students:
        raise ValueError(f"{path} has headings, but no students under them.")
    by_column, places = zip(*students, strict=True), list(students.values())
    columns = [Column(*one) for one in zip(header, by_column, strict=True)]
    return ClassList(columns, lambda at: rows.line_of(places[at]), is_canvas)


def _heads_a_list(row: list[str], first: bool) -> bool:
    """One cell alone is a title, unless it plainly heads a column of names."""
    cells = [cell.strip() for cell in row if cell.strip()]
    return first and (len(cells) > 1 or bool(re.match(WHOLE, "".join(cells), re.I)))


def _every_column(path: Path, layout: Layout) -> list[str]:
    """All keep their spelling, once it is sure that the headings are theirs."""
    header = layout.header or layout.names
    if any(_NO_HEADING.fullmatch(heading.strip()) for heading in layout.header or ()):
        raise ValueError(f"{path} begins with a student; add a row of headings above.")
    for line, row in layout.body:
        if "".join(row[len(header) :]).strip():
            raise ValueError(
                f"{path}, line {line}: there are more cells than headings. Quote a name "
                "that holds the separator, or remove a title above the headings."
            )
    return layout.names


def _as_typed(cell: str, place: Callable[[], str]) -> str:
    """A program that took the id 1001 for a number may have saved it as 1001.0."""
    cell = tidy_name(cell)
    if _UNDECODED.search(cell):
        raise ValueError(f"{place()}: {cell} is not UTF-8; save the list as CSV UTF-8.")
    if _ROUNDED.fullmatch(cell):
        raise ValueError(
            f"{place()}: a spreadsheet has rounded a long number to {cell}. Export the "
            "list again, and do not save it from the spreadsheet."
        )
    whole = _SAVED_AS_A_DECIMAL.fullmatch(cell)
    return whole[1] if whole else cell
