"""The lecturer's key to lesson 17, and its rubric, as a workbook."""

import io
from collections.abc import Iterator, Sequence
from typing import Any

import openpyxl
from openpyxl.styles import Alignment, Font
from openpyxl.utils import get_column_letter

from mixteach.classroom.class_list import FAMILY, GIVEN, WHOLE, ClassList, Column, headings
from mixteach.classroom.rubric import RUBRIC
from mixteach.display.progress import Progress
from mixteach.display.words import visible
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


def id_column(table: ClassList, heading: str | None) -> Column:
    """The ids that students were told to type. Where several may be, we must be told."""
    possible = [one for one in table.columns if _may_hold_ids(one)]
    if not heading and len(possible) != 1:
        raise ValueError(
            "say which column students typed as their id, with --column; the class list "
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
