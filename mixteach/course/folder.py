"""Reads what a course folder holds. No code in it runs here."""

import re
import tomllib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NoReturn

from mixteach.course.privacy import why_private
from mixteach.curriculum import LESSONS, START_PAGE, Lesson
from mixteach.exercises.releases import RECORD
from mixteach.user_code import place

SETTINGS = "course.toml"
OWN_NUMBERS = range(50, 100)  # the lower ones are kept for our lessons
_KINDS = {"title": str, "lessons": list, "files": list}


@dataclass(frozen=True, repr=False)
class Course:
    folder: Path
    title: str
    lessons: dict[int, Lesson]  # in the order of teaching
    start_page: Path | None  # if it has its own
    exercise_files: list[Path]
    scenes: dict[str, Path]
    files: dict[str, list[Path]]  # what each entry of that setting matches
    exercises: tuple[str, ...] = ()  # their names, once it is loaded

    @property
    def code_files(self) -> list[Path]:
        return [*self.exercise_files, *self.scenes.values()]

    @property
    def own_notebooks(self) -> list[Path]:
        found = [self.start_page, *(lesson.own for lesson in self.lessons.values())]
        return list(filter(None, found))

    @cached_property
    def withheld(self) -> dict[Path, str]:
        """The files that a pattern matches but students do not get, and why."""
        named = {self.folder / entry for entry in self.files}
        matched = {path for paths in self.files.values() for path in paths}
        reasons = {path: why_private(path, self.folder) for path in sorted(matched - named)}
        return {path: reason for path, reason in reasons.items() if reason}

    @property
    def data_files(self) -> list[Path]:
        for entry, paths in self.files.items():
            if self.withheld.keys() >= {*paths}:  # a student's copy would match nothing
                raise ValueError(
                    f"{place(self.folder / SETTINGS)}: {entry!r} matches only files that "
                    f"are not for students. Remove it. {self.notices()[0]}"
                )
        matched = dict.fromkeys(path for paths in self.files.values() for path in paths)
        return [path for path in matched if path not in self.withheld]

    def notices(self) -> list[str]:
        return [
            f"Students do not get {place(path)}, as it {reason}. If they should, list "
            f'"{path.relative_to(self.folder).as_posix()}" under files.'
            for path, reason in self.withheld.items()
        ]

    def supporting_files(self) -> dict[str, bytes]:
        """All that students get besides notebooks. Keys and marks may lie beside it."""
        record = (self.folder / "exercises").glob(RECORD)
        paths = [self.folder / SETTINGS, *self.code_files, *record, *self.data_files]
        return {one.relative_to(self.folder).as_posix(): one.read_bytes() for one in paths}

    def __repr__(self) -> str:
        parts = {
            "Lessons": [f"{number:02}" for number in self.lessons],
            "Own exercises": self.exercises,
            "Own explorers": list(self.scenes),
        }
        lines = (f"{what}: {', '.join(each)}" for what, each in parts.items() if each)
        return "\n".join([self.title, *lines])


def read_course(folder: Path) -> Course:
    if not (folder / SETTINGS).is_file():
        raise ValueError(
            f"{folder} is not a course folder, as it has no {SETTINGS}. "
            "`mixteach new DIR` makes one."
        )
    folder = folder.resolve()
    settings = _Settings(folder / SETTINGS)
    entries = settings.values.get("lessons", list(LESSONS))
    lessons: dict[int, Lesson] = {}
    for entry in entries:
        if entry != START_PAGE:
            lesson = settings.lesson(entry)
            if lesson.number in lessons:
                settings.refuse(entry, f"there are two lessons {lesson.number}.")
            lessons[lesson.number] = lesson
    if not lessons:
        settings.refuse("lessons", "it lists no lesson; give at least one.")
    patterns = settings.values.get("files", [])
    return Course(
        folder,
        " ".join(settings.values.get("title", "").split()) or "Latent-class probabilities",
        lessons,
        folder / START_PAGE if START_PAGE in entries else None,
        _python_files(folder / "exercises"),
        {path.stem.replace("_", "-"): path for path in _python_files(folder / "scenes")},
        {str(pattern): settings.files(pattern) for pattern in patterns},
    )


def _python_files(folder: Path) -> list[Path]:
    """Not those that editors and file systems leave, such as ._dose.py."""
    return sorted(folder.glob("[!._]*.py"))


class _Settings:
    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            self.text = path.read_text("utf-8-sig")
            self.values = tomllib.loads(self.text)
        except UnicodeDecodeError:
            raise ValueError(f"{place(path)} is not in UTF-8; save it as that.") from None
        except tomllib.TOMLDecodeError as error:
            raise ValueError(f"{place(path)}: {error}.") from None
        for key, value in self.values.items():
            if key not in _KINDS:
                self.refuse(key, f"there is no setting {key!r}; use {', '.join(_KINDS)}.")
            if not isinstance(value, _KINDS[key]):
                form = "text in quotes" if key == "title" else "a list in square brackets"
                self.refuse(key, f"{key} must be {form}.")

    def refuse(self, culprit: object, problem: str) -> NoReturn:
        word = re.compile(rf"[^#]*(?<!\w){re.escape(str(culprit))}(?!\w)", re.IGNORECASE)
        lines = enumerate(self.text.splitlines(), start=1)
        line = max((number for number, text in lines if word.match(text)), default=None)
        raise ValueError(f"{place(self.path, line)}: {problem}")

    def lesson(self, entry: Any) -> Lesson:
        if type(entry) is int and entry in LESSONS:
            return LESSONS[entry]
        named = re.fullmatch(r"([0-9]{2})[_ -]([^/\\]+)\.ipynb", str(entry))
        if not named:
            self.refuse(
                entry,
                f"{entry!r} is no lesson. Give one of ours, from 1 to {max(LESSONS)} with "
                'no quotes, or a notebook of yours, such as "50_screening.ipynb".',
            )
        number, path = int(named[1]), self.path.with_name(entry)
        if number in LESSONS and LESSONS[number].filename == entry:
            return Lesson(number, LESSONS[number].title, path)
        if number not in OWN_NUMBERS:
            self.refuse(entry, f"number {entry} from 50 to 99; the others are mixteach's.")
        words = named[2].replace("_", " ")
        return Lesson(number, words[0].upper() + words[1:], path)

    def files(self, pattern: Any) -> list[Path]:
        relative = Path(str(pattern))
        if relative.anchor or ".." in relative.parts or not relative.parts:
            self.refuse(pattern, f"{pattern!r} is not a file inside the course folder.")
        found = sorted(filter(Path.is_file, self.path.parent.glob(str(pattern))))
        if not found:
            self.refuse(
                pattern, f'no file matches {pattern!r}. For a folder, write "data/*".'
            )
        if notebook := next((path for path in found if path.suffix == ".ipynb"), None):
            self.refuse(pattern, f"{notebook.name} is a notebook; list it under lessons.")
        return found
