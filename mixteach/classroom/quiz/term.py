"""A term on a platform: a section for each lesson, with its link, quiz and assignments."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import PurePath
from urllib.parse import quote, urlsplit

from mixteach.classroom.quiz.pools import Pool
from mixteach.classroom.rubric import PROJECT_MARKS
from mixteach.classroom.selection import described
from mixteach.curriculum import PROJECT_LESSON, Lesson

_WEEK = timedelta(weeks=1)


@dataclass(frozen=True)
class Link:
    name: str
    address: str


@dataclass(frozen=True)
class Quiz:
    name: str
    pools: Sequence[Pool]
    due: datetime | None
    hidden: bool

    @property
    def maximum(self) -> float:
        return sum(sum(pool.marks) for pool in self.pools)


@dataclass(frozen=True)
class Assignment:
    name: str
    instructions: str  # in markup
    maximum: float
    due: datetime | None


Activity = Link | Quiz | Assignment


@dataclass(frozen=True)
class Section:
    name: str
    activities: list[Activity]


@dataclass(frozen=True)
class Plan:
    """The lecturer's choices. An exam is hidden from students until they show it."""

    title: str | None = None
    site: str | None = None
    due: Sequence[datetime] = ()
    is_exam: bool = False

    def quiz(self, pools: Sequence[Pool], due: datetime | None, about: str = "") -> Quiz:
        name = self.title or ("Exam problems" if self.is_exam else "Quiz")
        return Quiz(name + about, pools, due, hidden=self.is_exam)


def term(
    lessons: Sequence[Lesson], pools: Sequence[Pool], practice: Sequence[str], plan: Plan
) -> list[Section]:
    """`practice` names the exercises that count in the progress file, which comes last."""
    numbers = {lesson.number for lesson in lessons}
    strays = [pool for pool in pools if pool.lesson not in numbers]
    dates = _dates(plan.due, len(lessons) + bool(strays))
    sections = [
        Section(str(lesson), list(_activities(lesson, pools, plan, date)))
        for lesson, date in zip(lessons, dates, strict=False)
    ]
    if strays:
        sections.append(Section("Further questions", [plan.quiz(strays, dates[-1])]))
    if practice:
        instructions = (
            f"This counts your work on the course's site: {described(practice)}. On its "
            "start page, type your student id, press **Download**, and hand in that file."
        )
        assignment = Assignment("Progress file", instructions, len(practice), dates[-1])
        sections[-1].activities.append(assignment)
    return [section for section in sections if section.activities]


def _activities(
    lesson: Lesson, pools: Sequence[Pool], plan: Plan, due: datetime | None
) -> Iterator[Activity]:
    if plan.site:
        page = quote(PurePath(lesson.filename).with_suffix(".html").name)
        yield Link(f"Read lesson {lesson.number:02}", f"{_folder(plan.site)}/{page}")
    if own := [pool for pool in pools if pool.lesson == lesson.number]:
        yield plan.quiz(own, due, f": lesson {lesson.number:02}")
    if lesson.number == PROJECT_LESSON:
        instructions = (
            "Answer the client's question in the brief that you were given. Hand in one "
            "file, with your id, code, pictures and report, that can be read without "
            f"running it. Lesson {lesson.number} is the rehearsal."
        )
        yield Assignment("Project", instructions, PROJECT_MARKS, due)


def _folder(site: str) -> str:
    """
    >>> _folder("https://example.org/course/index.html#Progress")
    'https://example.org/course'
    """
    address = urlsplit(site.strip())
    if address.scheme not in ("http", "https") or not address.netloc:
        raise ValueError(f"--site is {site}; give its whole address, from https://.")
    path = address.path
    if path.endswith(".html"):
        path = path.rpartition("/")[0]
    return f"{address.scheme}://{address.netloc}{path.rstrip('/')}"


def _dates(due: Sequence[datetime], size: int) -> Sequence[datetime | None]:
    """Weeks are added by the clock, so the hour stays when summer time begins."""
    if len(due) > size:
        raise ValueError(f"--due has {len(due)} dates, but there are only {size} sections.")
    if not due:
        return [None] * size
    return [*due, *(due[-1] + weeks * _WEEK for weeks in range(1, size - len(due) + 1))]
