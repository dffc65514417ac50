"""Which lessons there are, and where their notebooks are kept."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

START_PAGE = "00_start_here.ipynb"
GLOSSARY = "glossary.ipynb"
PROJECT = "project.ipynb"  # headings and empty cells, for the assessed project
PROJECT_LESSON = 17  # its rehearsal


@dataclass(frozen=True)
class Lesson:
    number: int
    title: str
    own: Path | None = None  # the notebook, if it is a lecturer's

    @property
    def filename(self) -> str:
        if self.own:
            return self.own.name
        words = re.findall(r"\w+", self.title.lower().replace("'", ""))
        return f"{self.number:02}_{'_'.join(words)}.ipynb"

    def __str__(self) -> str:
        return f"Lesson {self.number:02}, {self.title}"


_TITLES = (
    "Prevalence with labels seen",
    "Likelihood with labels hidden",
    "Bayes' rule for one subject",
    "How sure is one assignment",
    "The entropy bound",
    "Uncertainty across a sample",
    "What hard labels do later",
    "Fitting a mixture",
    "Fast and slow clearance",
    "A joint model on real patients",
    "Correcting for classification error",
    "What entropy does not tell you",
    "Your own results",
    "Classes from yes/no answers",
    "How many classes?",
    "Who is in each class?",
    "A whole analysis",
)
LESSONS = {number: Lesson(number, title) for number, title in enumerate(_TITLES, start=1)}


@dataclass(frozen=True)
class Outline:
    """The lessons that are taught, in order, and the files of a lecturer's scenes."""

    lessons: Mapping[int, Lesson]
    scenes: Mapping[str, Path] = field(default_factory=dict)


_outline = Outline(LESSONS)


def outline() -> Outline:
    """All our lessons, unless a course folder has been loaded."""
    return _outline


def follow(chosen: Outline) -> None:
    global _outline
    _outline = chosen


def shipped(name: str) -> Path:
    """A folder that lies inside an installed package, or beside it in a checkout."""
    package = Path(__file__).parent
    return package / name if (package / name).is_dir() else package.parent / name


def notebooks() -> list[Path]:
    return sorted(shipped("lessons").glob("*.ipynb"))
