"""Matches what students typed, and who uploaded it, to the people on a class list."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import permutations

from mixteach.classroom.class_list import FAMILY, GIVEN, ClassList, Column, headings
from mixteach.classroom.personal_names import Names, words
from mixteach.classroom.uploads import Uploader

_ID = r"(?-i:I[Dd])\b|(\b|_)id\b|number|username|login"
_MOST_NAME_COLUMNS = 5


@dataclass(frozen=True, eq=False)
class Student:
    name: str
    ids: Sequence[str]  # with addresses
    place: int  # on the list
    cells: Sequence[str]  # under the roster's `headings`

    def __str__(self) -> str:
        others = ", ".join(one for one in self.ids if one != self.name)
        return f"{self.name} ({others})" if others else self.name


def _id(text: str) -> str:
    """So that 00123 is the 123 that Excel leaves of it."""
    text = "".join(unicodedata.normalize("NFKC", text).casefold().split())
    return text.lstrip("0") if text.isdecimal() else text


def _is_surely_an_id(cell: str) -> bool:
    """It is no mark, row number, date or name."""
    return bool(re.fullmatch(r"\S+@\S+|\d{4,}|(?=.*\d)(?=.*[^\W\d_])[\w./-]{2,}", cell))


def _places(column: Column) -> dict[str, list[int]]:
    """Who has each id. An address counts whole, and by its part before the @."""
    found = defaultdict(list)
    for at, cell in enumerate(column.cells):
        for key in {_id(cell), _id(cell.partition("@")[0])} - {""}:
            found[key].append(at)
    return dict(found)


class Roster:
    """It keeps the columns that say who a student is, and none of their other marks.

    `typed` and `uploaded` are the names that came with the files, and show which columns
    those are. `column` is the lecturer's word on which one the students typed.
    """

    def __init__(
        self,
        table: ClassList,
        typed: Sequence[str],
        uploaded: Sequence[str] = (),
        column: str | None = None,
    ) -> None:
        self.is_canvas, self.line_of = table.is_canvas, table.line_of
        self._name_columns = _name_columns(table, {*typed, *uploaded})
        self._names = _names(self._name_columns)
        others = [one for one in table.columns if [one] != self._name_columns]
        self._usual = table.column(column) if column else _usual_id(others, {*typed})
        self._id_columns = [one for one in others if one is self._usual or _holds_ids(one)]
        self._ids = {one: _places(one) for one in self._id_columns}
        used = {*self._name_columns, *self._id_columns}
        self._kept = [one for one in table.columns if one in used or table.is_canvas]
        self.headings = [one.heading for one in self._kept]
        self.students = [self._student(at) for at in range(table.size)]

    def _student(self, at: int) -> Student:
        ids = [one.cells[at] for one in self._id_columns if words(one.cells[at])]
        name = self._names.names[at] if self._name_columns else ""
        cells = [one.cells[at] for one in self._kept]
        return Student(name or next(iter(ids), f"student {at + 1}"), ids, at, cells)

    def _listed(self, places: Sequence[int]) -> list[Student]:
        return [self.students[at] for at in dict.fromkeys(places)]

    def _with_id(self, typed: str) -> list[int]:
        """One student's id may be another's in a column that the class did not use."""
        found = {one: places.get(_id(typed), []) for one, places in self._ids.items()}
        if self._usual and found.get(self._usual):
            found = {self._usual: found[self._usual]}
        places = [at for each in found.values() for at in each]
        by_address = any("@" in one.cells[at] for one in found for at in found[one])
        if by_address and typed.isalpha():  # sam@example.org is not the only Sam
            names = enumerate(self._names.names)
            places += [at for at, name in names if words(typed)[0] in words(name)]
        return places

    def with_id(self, typed: str) -> list[Student]:
        """Those whom a typed id or address fits, alone or beside their name."""
        found = list(self._with_id(typed))
        for piece in re.findall(r"[^\s(),;<>]+", typed):
            rest = typed.replace(piece, " ", 1)
            if places := self._with_id(piece):
                found += [at for at in self._names.alike(rest) if at in places]
        return self._listed(found)

    def called(self, typed: str) -> list[Student]:
        """Those whom a typed id, address or whole name fits."""
        named = self._listed(self._names.called(typed))
        return list(dict.fromkeys([*self.with_id(typed), *named]))

    def uploading_as(self, uploader: Uploader) -> list[Student]:
        """Those whom a platform means by the name that it gives to an upload."""
        if not uploader.in_canvas:
            return self._listed(self._names.called(uploader.name))
        if not self.is_canvas:
            return self._listed(self._names.run_together(uploader.name))
        ids = self._ids.get(self._kept[self.headings.index("ID")], {})
        return self._listed(ids.get(_id(uploader.number), []))

    def key_heading(self) -> str | None:
        """A column that tells every student apart, for Moodle to match on.

        It must have no gap: Moodle gives a row with an empty one to the student above.
        """
        whole = [c for c in self._id_columns if len(set(c.filled)) == len(self.students)]
        whole.sort(key=lambda one: "@" not in one.cells[0])
        return whole[0].heading if whole else None

    def how_matched(self) -> str:
        used = [one for one in self._kept if one in self._ids or one in self._name_columns]
        return f"Students were looked for under {headings(used) or 'no column'}."


def _holds_ids(column: Column) -> bool:
    sure = sum(map(_is_surely_an_id, column.filled)) > len(column.filled) / 2
    is_a_mark = column.is_headed(r"\((real|percentage|letter)\)$")  # as Moodle heads them
    return column.varies and not is_a_mark and (sure or column.is_headed(_ID))


def _usual_id(columns: Sequence[Column], typed: set[str]) -> Column | None:
    """The column from which most of the class typed something, if there is one."""
    found = {}
    for column in columns:
        if column.varies and not column.is_headed(f"{GIVEN}|{FAMILY}"):
            places = _places(column)
            found[column] = {one: places[_id(one)] for one in typed if _id(one) in places}
    most = max(map(len, found.values()), default=0)
    best = [column for column in found if len(found[column]) == most > len(typed) / 2]
    for one, other in permutations(best, 2):
        if any(found[other].get(text, fits) != fits for text, fits in found[one].items()):
            raise ValueError(
                f"what students typed fits the class list's columns {headings(best)} "
                "equally, as different people. Say which they typed, with --column."
            )
    return best[0] if best else None


def _names(columns: Sequence[Column]) -> Names:
    cells = zip(*(column.cells for column in columns), strict=True)
    return Names(" ".join(filter(None, parts)) for parts in cells)


def _name_columns(table: ClassList, given: set[str]) -> Sequence[Column]:
    """The column, or columns in their order, that make most of the given names."""

    def fit(columns: Sequence[Column]) -> tuple[int, int]:
        names = _names(columns)
        whole = [one for one in given if len(columns) > 1 or _may_be_whole(one)]
        return (
            sum(bool(names.called(one)) for one in whole),
            sum(bool(names.exactly(one)) for one in whole),
        )

    return max(_spellings(table), key=fit, default=())


def _may_be_whole(name: str) -> bool:
    """Sam is half a name, but in a script with no capitals one word may be all."""
    return len(words(name)) > 1 or (name.lower() == name.upper() and not name[0].isdigit())


def _spellings(table: ClassList) -> Iterator[Sequence[Column]]:
    """The ways in which the list may hold a name, with the likeliest first."""
    worded = [one for one in table.columns if one.holds_names][:_MOST_NAME_COLUMNS]
    halves = [c for half in (GIVEN, FAMILY) for c in table.columns if c.is_headed(half)]
    if len(halves) == 2:
        yield halves
    yield from ([one] for one in worded if one.holds_whole_names)
    varied = [one for one in worded if len(set(one.filled)) > 1 or table.size == 1]
    yield from permutations([one for one in varied if not one.is_headed(_ID)], 2)
    yield from ([one] for one in varied)
