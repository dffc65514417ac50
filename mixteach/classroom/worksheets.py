"""A different sheet of questions for each student, and the key to them all."""

from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import count, islice
from pathlib import Path

import jinja2

from mixteach.bank import problems
from mixteach.classroom.output import write_beside
from mixteach.classroom.scheme import allot, grids, scheme_html
from mixteach.classroom.selection import select
from mixteach.curriculum import outline
from mixteach.display.words import counted
from mixteach.exercises.catalogue import definition, names
from mixteach.exercises.markup import to_html
from mixteach.exercises.posed import Posed
from mixteach.exercises.variants import DISTINCT_VARIANTS, seeded

MOST_STUDENTS = 2000
USUAL_QUESTIONS = 12
USUAL_PROBLEMS = 8  # those of the bank are longer
_MOST_REPEATS = 200  # this many repeated sheets in a row, and the questions have run out

Sheet = Sequence[Posed]


def choose_exercises(
    lessons: Sequence[int],
    exercises: Sequence[str],
    per_lesson: int | None,
    bank: bool = False,
) -> list[str]:
    """Each lesson's first few exercises, and those named. With neither, every lesson."""
    if not lessons and not exercises:
        lessons = [*filter(problems if bank else names, outline().lessons)]
    if per_lesson is None:
        usual = USUAL_PROBLEMS if bank else USUAL_QUESTIONS
        per_lesson = max(1, usual // max(1, len(set(lessons))))
    elif per_lesson < 1:
        raise ValueError(f"--per-lesson is {per_lesson}; give 1 or more.")
    return select(lessons, exercises, most=per_lesson, bank=bank)


def _variants(name: str, seed: int, reuse: bool) -> Iterator[Posed]:
    """A hundred at a time, in a seeded order. The first hundred are sure to differ."""
    for hundred in count():
        first = 1 if reuse else 1 + hundred * DISTINCT_VARIANTS
        numbers = range(first, first + DISTINCT_VARIANTS)
        for variant in sorted(numbers, key=partial(seeded, seed, name, hundred)):
            yield Posed.of(name, variant)


def _different_sheets(chosen: Sequence[str], seed: int) -> Iterator[Sheet]:
    # A few questions reshuffled make sheets enough, and that saves building new variants.
    varying = sum(bool(definition(name).ranges) for name in chosen)
    reuse = varying >= 3
    seen, repeats = set(), 0
    for sheet in zip(*(_variants(name, seed, reuse) for name in chosen), strict=True):
        wording = tuple(served.question.text for served in sheet)
        repeats = repeats + 1 if varying and wording in seen else 0
        if repeats == _MOST_REPEATS:
            return
        if not repeats:
            seen.add(wording)
            yield sheet


def deal(students: int, seed: int, chosen: Sequence[str]) -> list[Sheet]:
    """Asking for more students later leaves the earlier sheets as they were."""
    if not 1 <= students <= MOST_STUDENTS:
        raise ValueError(f"--students is {students}; give from 1 to {MOST_STUDENTS}.")
    sheets = list(islice(_different_sheets(chosen, seed), students))
    if len(sheets) < students:
        raise ValueError(
            f"These questions make only {len(sheets)} different sheets, not {students}; "
            "add a lesson or an exercise, or raise --per-lesson."
        )
    return sheets


def _question(posed: Posed, marks: Sequence[float]) -> str:
    return posed.prompt_html('<span class="blank"></span>', marks)


def _answered(posed: Posed, marks: Sequence[float]) -> str:
    working = to_html(posed.worked_solution()) if posed.question.parts else ""
    return (
        f'{posed.prompt_html()}<div class="working">{working}</div>'
        f'<div class="scheme">{scheme_html(posed, marks)}</div>'
    )


def write_worksheets(
    folder: Path,
    chosen: Sequence[str],
    students: int,
    seed: int,
    title: str | None = None,
    marks: Sequence[float] = (),
) -> list[Path]:
    """Returns the paths of the sheets, the key and the solutions. The key has the seed."""
    by_part = [tuple(parts) for parts in allot(chosen, marks)]
    sheets = deal(students, seed, chosen)
    pages = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, "."), autoescape=True
    )
    render = partial(
        pages.get_template("worksheets.html").render,
        title=title or "Latent-class probabilities",
        marks=by_part,
        total=sum(map(sum, by_part)),
        counted=counted,
    )
    contents = {
        "worksheets.html": render(kind="sheets", sheets=sheets, body=cache(_question)),
        "key.html": render(
            kind="key", sheets=sheets[:1], body=_answered, grids=grids(sheets), seed=seed
        ),
        "solutions.html": render(kind="solutions", sheets=sheets, body=cache(_answered)),
    }
    return write_beside(folder, {name: page.encode() for name, page in contents.items()})
