"""The students who are to have a study each: typed ids, or a class list's."""

from collections.abc import Sequence
from typing import NamedTuple

from mixteach.classroom.class_list import FAMILY, GIVEN, WHOLE, ClassList, Column, headings
from mixteach.classroom.roster import Roster
from mixteach.project.simulate import student_key

MOST_STUDENTS = 2000


class Member(NamedTuple):
    id: str
    name: str = ""


def listed(table: ClassList, ids: Column) -> list[Member]:
    students = Roster(table, typed=[], column=ids.heading).students
    return [
        Member(id, "" if student.name in student.ids else student.name)
        for id, student in zip(ids.cells, students, strict=True)
    ]


def each_once(members: Sequence[Member]) -> list[Member]:
    """The first spelling of each id."""
    found: dict[str, Member] = {}
    for member in members:
        found.setdefault(student_key(member.id), member)
    if len(found) > MOST_STUDENTS:
        raise ValueError(f"there are over {MOST_STUDENTS:,} ids; give one class at a time.")
    return [*found.values()]


def id_column(table: ClassList, heading: str | None) -> Column:
    """Where several columns may hold the ids, we must be told which."""
    possible = [one for one in table.columns if _may_hold_ids(one)]
    if not heading and len(possible) != 1:
        raise ValueError(
            "say which column holds the students' ids, with --column; the class list "
            f"has {headings(table.columns)}."
        )
    column = table.column(heading) if heading else possible[0]
    first_seen: dict[str, int] = {}
    for at, cell in enumerate(column.cells):
        if not cell:
            raise ValueError(
                f"line {table.line_of(at)} of the class list has no {column.heading}; fill "
                "it in, or remove the line."
            )
        if (first := first_seen.setdefault(student_key(cell), at)) != at:
            raise ValueError(
                f"lines {table.line_of(first)} and {table.line_of(at)} of the class list "
                f"have the same {column.heading}, and so the same study; correct one."
            )
    return column


def _may_hold_ids(column: Column) -> bool:
    is_a_name = column.holds_whole_names or column.is_headed(f"{GIVEN}|{FAMILY}|{WHOLE}")
    return bool(column.varies and not is_a_name)
