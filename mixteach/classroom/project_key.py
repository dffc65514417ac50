"""The lecturer's key to lesson 17, and its rubric, as a workbook."""

import io
from collections.abc import Iterator, Sequence
from typing import Any

import openpyxl
from openpyxl.styles import Alignment, Font
from openpyxl.utils import get_column_letter

from mixteach.classroom.roster import Roster
from mixteach.classroom.rubric import RUBRIC
from mixteach.display.progress import Progress
from mixteach.display.words import series, visible
from mixteach.project import simulated_project
from mixteach.project.analysis import Solution
from mixteach.project.remarks import RIGHT
from mixteach.project.reveal import LABELS, WITH_TRUTH, true_values
from mixteach.project.simulate import student_key

MOST_STUDENTS = 2000
HEADINGS = [
    *("id", "setting", "subjects", "truth", "K", "why it can be defended"),
    *LABELS.values(),
    *(f"true {LABELS[name]}" for name in WITH_TRUTH),
]


def roster_ids(roster: Roster, column: str | None) -> list[str]:
    """The ids that students were told to type. With several columns, we must be told."""
    headings = [heading.casefold() for heading in roster.headings]
    if column:
        found = [
            at for at, name in enumerate(headings) if name == column.strip().casefold()
        ]
    else:
        found = [at for at, kind in enumerate(roster.kinds) if kind in ("id", "email")]
    if len(found) != 1:
        raise ValueError(
            "say which column students typed as their id, with --column; the class list "
            f"has {series([repr(heading) for heading in roster.headings])}."
        )
    for student in roster.students:
        if not student.cells[found[0]]:
            raise ValueError(
                f"line {student.line} of the class list has no "
                f"{roster.headings[found[0]]}; fill it in, or remove the line."
            )
    return [student.cells[found[0]] for student in roster.students]


def key_rows(student: str, setting: str) -> Iterator[list[Any]]:
    """A row for each number of classes that the lesson's check accepts."""
    project = simulated_project(student, setting)
    analysis, truth = project.analysis, project.truth
    assert truth
    for classes in analysis.table.sort_values("bic").index:
        verdict, reason = analysis.defence(classes)
        if verdict != RIGHT:
            continue
        numbers = []
        if classes > 1:
            solution = Solution(analysis, classes)
            reported = [getattr(solution, name) for name in LABELS]
            numbers = [one and round(float(one.value), 3) for one in reported]
            numbers += [round(float(x), 3) for x in true_values(truth, solution).values()]
        start = [visible(student), setting, analysis.subjects.value, truth.kind]
        yield [*start, classes, reason, *numbers]


def key_workbook(students: Sequence[str], settings: Sequence[str]) -> bytes:
    students = list(dict.fromkeys(students))
    if len(students) > MOST_STUDENTS:
        raise ValueError(f"there are over {MOST_STUDENTS:,} ids; give one class at a time.")
    for student in students:
        student_key(student)  # so that a bad id is refused before any fitting
    rows = [HEADINGS]
    with Progress("students", len(students)) as bar:
        for student in students:
            rows += [row for setting in settings for row in key_rows(student, setting)]
            bar.add(1)
    book = openpyxl.Workbook()
    book.remove(book.active)
    _fill(book.create_sheet("Key"), rows, [16, 14, 9, 26, 4, 60, *[12] * 9])
    _fill(book.create_sheet("Rubric"), RUBRIC, [20, 7, 60, 45])
    book.save(content := io.BytesIO())
    return content.getvalue()


def _fill(sheet: Any, rows: Sequence[Sequence[Any]], widths: Sequence[int]) -> None:
    for number, row in enumerate(rows, start=1):
        for column, value in enumerate(row, start=1):
            cell = sheet.cell(number, column, value)
            cell.alignment = Alignment(wrap_text=True, vertical="top")
            cell.font = Font(bold=number == 1)
            if isinstance(value, str):  # never a formula, a number or a date
                cell.data_type, cell.number_format = "s", "@"
    for column, width in enumerate(widths, start=1):
        sheet.column_dimensions[get_column_letter(column)].width = width
    sheet.freeze_panes = "B2"
