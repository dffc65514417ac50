"""Deals the assessed project: a folder for each student, and the lecturer's key."""

import re
from collections.abc import Sequence
from pathlib import Path
from secrets import token_hex
from textwrap import fill

from mixteach.classroom.project_class import Member
from mixteach.classroom.project_key import assessed_key, assessed_rows
from mixteach.classroom.rubric import PROJECT_MARKS, RUBRIC
from mixteach.course.notebooks import as_bytes, for_students
from mixteach.curriculum import PROJECT
from mixteach.display.progress import Progress
from mixteach.display.words import visible
from mixteach.project.assessed import SETTINGS, Study
from mixteach.project.simulate import MISSING, student_key
from mixteach.project.worked import dealt
from mixteach.storage import write_whole

STUDENTS, KEY = Path("students"), Path("key", "project-key.xlsx")
SEED_BYTES = 16
BRIEF = """\
PROJECT FOR {who}

The client, a clinic, writes:

"We have a file, study.csv, with a row for each patient. {story} A year later we scored \
their wellbeing (higher is better). The file was typed by hand, and nobody has cleaned it. \
A missing value is blank, or {missing}.

"First, are there distinct kinds of patient here? If so, what are they like, and how \
common is each? Second, we would set up a separate service for one kind, but only if its \
mean wellbeing is at least {threshold} points below another's. Should we?"

The study is simulated, and no other student has it. It may have no classes at all, and \
the first model that you try may mislead you. You are marked for decisions that you \
support from the data.

Work in {notebook}, in Jupyter with study.csv beside it, or on the course site's page \
"The assessed project", where you add the file. You may use R instead.

Hand in one file that holds your id, your code, its output and pictures, and a report of \
at most 400 words for the client. It must be readable without being run: the notebook, \
saved or downloaded after you have run every cell, or HTML or PDF from R Markdown or Quarto.

Marks, of {total}: {marks}.
"""


def deal(
    members: Sequence[Member], settings: Sequence[str], folder: Path, seed: str | None
) -> None:
    if seed is None:
        seed = token_hex(SEED_BYTES)
    elif not re.fullmatch(f"[0-9a-f]{{{2 * SEED_BYTES}}}", seed := seed.strip().lower()):
        raise ValueError(
            "--seed takes the one in an earlier key, as students could guess a seed of "
            "your own. Leave it out for a new one."
        )
    _require_empty(folder)
    notebook = as_bytes(for_students(None)[PROJECT])
    files, students, analyses = {}, [], []
    with Progress("students", len(members)) as bar:
        for member, name in zip(members, _folder_names(members), strict=True):
            worked = dealt(seed, student_key(member.id), sorted({*settings}))
            student, rows = assessed_rows(member, worked)
            students.append(student | {"folder": name})
            analyses += rows
            own = folder / STUDENTS / name
            files[own / "brief.txt"] = brief(member, worked.study).encode()
            files[own / "study.csv"] = worked.study.csv
            files[own / PROJECT] = notebook
            bar.add(1)
    _require_empty(folder)  # another deal may have begun there since
    write_whole({folder / KEY: assessed_key(students, analyses, seed)} | files)


def brief(member: Member, study: Study) -> str:
    text = BRIEF.format(
        who=visible(f"{member.name} ({member.id})" if member.name else member.id),
        story=SETTINGS[study.setting].story,
        missing=MISSING,
        threshold=study.threshold,
        notebook=PROJECT,
        total=PROJECT_MARKS,
        marks=", ".join(f"{line.step.lower()} {line.marks}" for line in RUBRIC),
    )
    return "".join(f"{fill(line, 80)}\n" for line in text.splitlines())


def _require_empty(folder: Path) -> None:
    if any((folder / part).exists() for part in (STUDENTS, KEY.parent)):
        raise ValueError(
            f"{folder} already has a folder {STUDENTS} or {KEY.parent}, so it was left "
            "alone; name another with --out."
        )


def _folder_names(members: Sequence[Member]) -> list[str]:
    """Safe on any system, and distinct even where letter case is ignored."""
    names: dict[str, str] = {}
    for member in members:
        words = re.findall(r"\w+", f"{member.id} {member.name}")
        name = stem = f"project-{'-'.join(words)}"[:60].rstrip("-")
        while name.casefold() in names:
            name = f"{stem}-{len(names)}" if name == stem else f"{name}-2"
        names[name.casefold()] = name
    return [*names.values()]
