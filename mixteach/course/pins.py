"""Keeps what a released exercise's variants mean, as progress stores only numbers."""

import json
from collections.abc import Callable, Container, Sequence
from hashlib import sha256
from pathlib import Path
from typing import Any

from mixteach.course.folder import Course
from mixteach.exercises.catalogue import definition
from mixteach.exercises.marking import Choice
from mixteach.exercises.posed import Posed
from mixteach.exercises.releases import record, released
from mixteach.storage import write_whole

PINS = "pinned.json"
_VARIANTS = [*range(121), 1000, 54_321]


def fingerprint(
    name: str, folder: Path, pinned_as: Callable[[int, int], str | None] = lambda *_: None
) -> str:
    """Of which typed answer gets which verdict. Wording is free to improve.

    `folder` holds the record of its release. `pinned_as(part, mistake)` gives the name
    that a wrong option's mistake had when it was pinned, if it has been renamed.
    """
    meanings = []
    for variant in _VARIANTS:
        options = iter(released(folder)[name].options)
        meaning: list[Any] = []
        for at, part in enumerate(Posed.of(name, variant).question.parts):
            if isinstance(part, Choice):
                count = next(options, 0)
                wrong = enumerate(part.mistakes[: count - 1])
                called = [pinned_as(at, k) or one.name for k, one in wrong]
                meaning.append([part.order[:count], called])
            else:
                tidy = f"{float(f'{part.answer:.9e}'):.4e}"
                meaning.append(tidy if abs(part.answer) > 1e-12 else "0")
        meanings.append(meaning)
    return sha256(json.dumps(meanings).encode()).hexdigest()[:16]


def pin(names: list[str], folder: Path, file: Path) -> int:
    """Record and pin those exercises that are new, and say how many were."""
    record(folder, {name: definition(name).as_released() for name in names})
    pins = _read(file)
    new = {name: fingerprint(name, folder) for name in names if name not in pins}
    _write(file, pins | new)
    return len(new)


def release(course: Course) -> int:
    folder = course.folder / "exercises"
    return pin(list(course.exercises), folder, folder / PINS)


def withdraw(course: Course, names: Sequence[str]) -> None:
    """Stop guarding those exercises, whose stored answers may then be marked otherwise."""
    file = course.folder / "exercises" / PINS
    pins = _read(file)
    if unknown := [name for name in names if name not in pins]:
        raise ValueError(f"{unknown[0]} is not among the course's released exercises.")
    _write(file, {name: pinned for name, pinned in pins.items() if name not in names})


def changes(course: Course, names: Container[str] | None = None) -> dict[str, str]:
    """What has become of each released exercise that would now alter students' marks."""
    folder, found = course.folder / "exercises", {}
    for name, pinned in _read(folder / PINS).items():
        accept = f"To accept that, run `mixteach check DIR --withdraw {name}`."
        if name not in course.exercises:
            found[name] = (
                "it was released and is now gone, so students would lose its marks. Put "
                f"it back. {accept}"
            )
        elif (names is None or name in names) and (
            name not in released(folder) or fingerprint(name, folder) != pinned
        ):
            found[name] = (
                "its numbers, answers or options have changed since its release, which "
                "would alter students' marks. Undo the change, and add a new exercise "
                f"beside it. {accept}"
            )
    return found


def refuse_changes(course: Course) -> None:
    for name, problem in changes(course).items():
        raise ValueError(f"The exercise {name}: {problem}")


def _read(file: Path) -> dict[str, str]:
    return json.loads(file.read_bytes()) if file.exists() else {}


def _write(file: Path, pins: dict[str, str]) -> None:
    write_whole({file: (json.dumps(pins, indent=1) + "\n").encode()})
