"""A class's results, marked afresh from what each student typed."""

import csv
import io
import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from statistics import median
from textwrap import fill
from typing import Literal, NamedTuple

from mixteach.classroom.roster import Roster, Student
from mixteach.classroom.selection import described
from mixteach.classroom.submissions import Submission
from mixteach.curriculum import LESSONS, outline
from mixteach.display.table import text_table
from mixteach.display.words import counted
from mixteach.exercises.catalogue import definition, names
from mixteach.exercises.marking import Mistake
from mixteach.exercises.standing import SCORING, Standing, standings

SHOWN_MISTAKES = 10
_WIDTH = 88
_CANVAS_TOTAL = re.compile(
    "(Current|Final) (Score|Points|Grade)|Override (Score|Grade|Status)"
)

Row = list[str | float]


@lru_cache(maxsize=4096)
def _as_text(typed: str) -> str:
    """Disarm a formula, also where a spreadsheet might split the cell at a separator."""
    return re.sub(r'(^|[,;])(?=[\s"]*[-=+@－＝＋＠])', r"\1'", typed)


def _tidy(score: float, decimals: int = 2) -> float:
    return int(score) if (score := round(score + 1e-9, decimals)) % 1 == 0 else score


def _csv(rows: Iterable[Row], quoting: Literal[0, 2] = csv.QUOTE_NONNUMERIC) -> str:
    text = io.StringIO()
    csv.writer(text, quoting=quoting).writerows(
        [_as_text(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    return text.getvalue()


class _Outcome(NamedTuple):
    """What is kept of a Standing, whose record of every try is large for a whole class."""

    result: str
    attempts: int
    right_first_time: int
    hints: int
    mistakes: tuple[Mistake, ...]
    score: float

    @classmethod
    def of(cls, one: Standing) -> "_Outcome":
        counts = one.attempts, int(one.right_first_time), one.hints
        return cls(one.result, *counts, tuple(one.mistakes), one.score)


@dataclass(frozen=True)
class _Marked:
    name: str
    listed: Student | None
    work: dict[str, _Outcome]

    @classmethod
    def of(cls, submission: Submission, wanted: Container[str]) -> "_Marked":
        found = standings(event for event in submission.events if event.exercise in wanted)
        work = {name: _Outcome.of(standing) for name, standing in found.items()}
        return cls(submission.name, submission.listed, work)


class Gradebook:
    """With no `exercises`, it counts all those of the lessons that anyone began."""

    def __init__(
        self,
        submissions: Iterable[Submission],
        exercises: Sequence[str] = (),
        out_of: float | None = None,
    ) -> None:
        wanted = set(exercises or names())
        self.students = [_Marked.of(one, wanted) for one in submissions]
        self.was_chosen = bool(exercises)
        tried = {name for one in self.students for name in one.work}
        begun = {definition(name).lesson for name in tried}
        self.exercises = exercises or [n for n in names() if definition(n).lesson in begun]
        self.maximum = _tidy(out_of or len(self.exercises))

    def _score(self, student: _Marked) -> float:
        earned = sum(standing.score for standing in student.work.values())
        return _tidy(earned and earned * self.maximum / len(self.exercises))

    def to_csv(self, wide: bool = False) -> bytes:
        """In UTF-8 with the mark that Excel needs to read accents."""
        return _csv(self._wide_rows() if wide else self._long_rows()).encode("utf-8-sig")

    def _long_rows(self) -> Iterator[Row]:
        yield ["student", "lesson", "exercise", *_Outcome._fields]
        untried = _Outcome.of(Standing())
        lessons = {name: definition(name).lesson for name in self.exercises}
        for student in self.students:
            for name, lesson in lessons.items():
                one = student.work.get(name, untried)
                made = "; ".join(dict.fromkeys(mistake.name for mistake in one.mistakes))
                counts = one.attempts, one.right_first_time, one.hints
                marks = one.result, *counts, made, _tidy(one.score, 4)
                yield [student.name, lesson or "", name, *marks]

    def _wide_rows(self) -> Iterator[Row]:
        yield ["student", "solved", "score", "maximum", *self.exercises]
        for student in self.students:
            solved = {
                name: int(one.result == "solved") for name, one in student.work.items()
            }
            totals = sum(solved.values()), self._score(student), self.maximum
            yield [
                student.name,
                *totals,
                *(solved.get(name, "") for name in self.exercises),
            ]

    def to_import(self, roster: Roster, title: str | None = None) -> bytes:
        """The list's own columns and one of scores, as Moodle or Canvas imports them.

        Those who handed in nothing get no row, as an empty cell would erase a mark.
        """
        scores = {one.listed: self._score(one) for one in self.students}
        heading = title or f"mixteach {described(self.exercises)}"[:200]
        if roster.is_canvas and (total := _CANVAS_TOTAL.search(heading)):
            raise ValueError(
                f'Canvas takes a column with "{total[0]}" in its title for one of its own '
                "totals, and ignores it. Give another --title, and name the assignment so."
            )
        rows: list[Row] = [[*roster.headings, heading]]
        if roster.is_canvas:
            rows.append(
                ["Points Possible", *[""] * (len(roster.headings) - 1), self.maximum]
            )
        rows += [[*one.cells, scores[one]] for one in roster.students if one in scores]
        return _csv(rows, csv.QUOTE_MINIMAL).encode()

    def how_to_import(self, roster: Roster) -> str:
        if roster.is_canvas:
            return "To import into Canvas (Grades, Import)"
        if key := roster.key_heading():
            return (
                f'To import into Moodle (Grades, Import), matching users by "{key}", into '
                f"an item with a maximum of {self.maximum}"
            )
        return "Scores (Moodle can import them only if every student has an address or id)"

    def summary(self) -> str:
        size = counted(len(self.students), "student")
        table = self._commonest_mistakes()
        found = (
            f"Their commonest mistakes:\n\n{table}"
            if table
            else "None made a known mistake."
        )
        return f"{size}. {found}\n\n{self._scoring()}"

    def _commonest_mistakes(self) -> str:
        """By how many students made each."""
        makers: Counter[str] = Counter()
        treated: dict[str, Counter[int | None]] = defaultdict(Counter)
        for student in self.students:
            made = [(n, one) for n, work in student.work.items() for one in work.mistakes]
            makers.update({mistake.name for _, mistake in made})
            for name, mistake in made:
                treated[mistake.name][mistake.lesson or definition(name).lesson] += 1
        ranked = sorted(makers, key=lambda n: (-makers[n], -treated[n].total(), n))
        rows, lessons = [], {**LESSONS, **outline().lessons}
        for name in ranked[:SHOWN_MISTAKES]:
            [(lesson, _)] = treated[name].most_common(1)
            tallies = makers[name], treated[name].total()
            rows.append([*map(str, tallies), name, str(lessons.get(lesson or 0, ""))])
        header = ["Students", "Times", "Mistake", "Treated in"]
        return text_table(header, rows, words=(2, 3)) if rows else ""

    def _scoring(self) -> str:
        if not self.exercises:
            return "Nobody has begun an exercise."
        middle = _tidy(median(map(self._score, self.students)))
        scope = f"{counted(len(self.exercises), 'exercise')}: {described(self.exercises)}."
        if not self.was_chosen:
            scope += " That is all that anyone began; for an assignment, give --lessons."
        opening = f"Scores have a maximum of {self.maximum}, and a median of {middle}."
        return fill(
            f"{opening} They count {scope} {SCORING}", _WIDTH, break_on_hyphens=False
        )

    def roll_call(self, roster: Roster) -> str:
        """Who is on the list without a file, and who has a file but is not on it."""
        present = {one.listed for one in self.students}
        missing = [str(one) for one in roster.students if one not in present]
        unknown = [
            f"{one.name}, who scored {self._score(one)}"
            for one in self.students
            if not one.listed
        ]
        lists = {
            "Missing (on the list, with no file)": missing,
            "Unknown (not matched to the list, so left out of the import)": unknown,
        }
        blocks = ["\n  ".join([f"{title}:", *who]) for title, who in lists.items() if who]
        if unknown:
            blocks.append(f"{roster.how_matched()} If that is wrong, give --column.")
        return "\n\n".join(blocks) or "Everyone on the list handed in, and nobody else."
