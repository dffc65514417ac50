"""The lecturer's keys, as workbooks: to lesson 17, and to the assessed project."""

import io
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import openpyxl
from openpyxl.styles import Alignment, Font
from openpyxl.utils import get_column_letter

from mixteach.classroom.project_class import Member
from mixteach.classroom.rubric import HOW_TO_MARK, REHEARSAL_RUBRIC, RUBRIC, Line
from mixteach.display.progress import Progress
from mixteach.display.words import visible
from mixteach.project import simulated_project
from mixteach.project.analysis import Solution
from mixteach.project.findings import Findings, cleaning, criteria
from mixteach.project.remarks import RIGHT
from mixteach.project.reveal import LABELS, true_values
from mixteach.project.worked import Worked

Row = dict[str, Any]  # by heading
WIDEST = 60  # characters in a column


def rehearsal_key(members: Sequence[Member], settings: Sequence[str]) -> bytes:
    rows: list[Row] = []
    with Progress("students", len(members)) as bar:
        for member in members:
            rows += [row for setting in settings for row in _rehearsed(member, setting)]
            bar.add(1)
    return _workbook({"Key": rows, "Rubric": _rubric(REHEARSAL_RUBRIC)})


def _rehearsed(member: Member, setting: str) -> Iterator[Row]:
    """A row for each number of classes that the lesson accepts, and always for one."""
    project = simulated_project(member.id, setting)
    analysis, truth = project.analysis, project.truth
    assert truth
    dataset, order = analysis.dataset, analysis.table.sort_values("bic").index
    fits = {k: analysis.fit(k) for k in sorted(order)}
    for k in order:
        verdict, reason = analysis.defence(k)
        if verdict != RIGHT and k > 1:
            continue
        found, true = Findings(fits[k], dataset), {}
        classes = found.description()
        if k > 1:
            true = true_values(truth, Solution(analysis, k))
        elif 2 in fits:
            two = Findings(fits[2], dataset)
            classes += f"\nWith two classes:\n{two.description()}\n{two.certainty()}"
        checked = fits[k].check(progress=False).to_frame()
        raised = checked["finding"][checked["raised"].fillna(False)]
        yield _who(member) | {
            "setting": setting,
            "K": k,
            "standing": "defensible" if verdict == RIGHT else "hard to defend",
            "data": cleaning(dataset),
            "evidence": f"{reason}\nBIC: {criteria(fits)}.",
            "check": "\n".join(raised) or "Nothing to look into.",
            "classes": classes,
            "certainty": found.certainty(),
            "covariate": found.covariate(),
            "outcome": found.outcome(),
            "truth": "\n".join(
                [truth.kind, *(f"{LABELS[name]} {x:z.2f}" for name, x in true.items())]
            ),
        }


def assessed_rows(member: Member, worked: Worked) -> tuple[Row, list[Row]]:
    """The student's row, and one for each analysis of their study."""
    study = worked.study
    student = _who(member) | {
        "setting": study.setting,
        "threshold": study.threshold,
        "data": cleaning(study.dataset),
        "trap": f"{study.trap.capitalize()}. {study.explained}",
        "sign": worked.sign,
        "truth": study.truth,
    }
    return student, [
        _who(member)
        | {
            "standing": "defensible" if one.careful else "careless",
            "analysis": one.name + ("" if one.careful else ", unchecked, with hard labels"),
            "K": one.findings.classes,
            "evidence": one.evidence,
            "classes": one.findings.description(),
            "certainty": one.findings.certainty(),
            "outcome": one.findings.outcome(),
            "answer": one.answer(study.threshold),
        }
        for one in (*worked.defensible, *worked.careless)
    ]


def assessed_key(students: Sequence[Row], analyses: Sequence[Row], seed: str) -> bytes:
    notes = [*HOW_TO_MARK, f"The seed, which students must never see: {seed}"]
    return _workbook(
        {
            "Read first": [{"How to mark": note} for note in notes],
            "Rubric": _rubric(RUBRIC),
            "Students": students,
            "Analyses": analyses,
        }
    )


def _who(member: Member) -> Row:
    return {"id": visible(member.id), "name": visible(member.name)}


def _rubric(lines: Sequence[Line]) -> list[Row]:
    headings = "step", "marks", "full marks", "half marks", "in the key, see"
    return [dict(zip(headings, line, strict=True)) for line in lines]


def _workbook(sheets: Mapping[str, Sequence[Row]]) -> bytes:
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for column, heading in enumerate(rows[0], start=1):
            values = [heading, *(row[heading] for row in rows)]
            width = min(max(len(str(value)) for value in values) + 4, WIDEST)
            sheet.column_dimensions[get_column_letter(column)].width = width
            for number, value in enumerate(values, start=1):
                cell = sheet.cell(number, column, value)
                cell.alignment = Alignment(wrap_text=True, vertical="top")
                cell.font = Font(bold=number == 1)
                if isinstance(value, str):  # never a formula, a number or a date
                    cell.data_type, cell.number_format = "s", "@"
        if "id" in rows[0]:
            sheet.freeze_panes, sheet.auto_filter.ref = "C2", sheet.dimensions
    book.save(content := io.BytesIO())
    return content.getvalue()
