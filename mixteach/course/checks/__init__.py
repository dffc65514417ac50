"""Tries a course's exercises, scenes and notebooks. Our own tests use the same checks."""

import ast
from collections.abc import Iterator
from pathlib import Path

from mixteach.course import pins
from mixteach.course.checks.exercises import exercise_findings
from mixteach.course.checks.finding import Finding
from mixteach.course.checks.notebooks import notebook_findings
from mixteach.course.checks.scenes import scene_findings
from mixteach.course.folder import SETTINGS, Course
from mixteach.course.notebooks import code_of, for_students, mentions
from mixteach.exercises.catalogue import definition
from mixteach.explorers.catalogue import in_file
from mixteach.user_code import explained, place, place_in, place_of


def findings(course: Course) -> Iterator[Finding]:
    """For a course that is loaded."""
    for path in course.exercise_files:
        yield from _repeated_names(path)
    sound = []
    for name in course.exercises:
        found = exercise_findings(name)
        yield from found
        if not any(finding.fault for finding in found):
            sound.append(name)
            yield from _in_its_course(name, course)
    for name, problem in pins.changes(course, sound).items():
        record = place(course.folder / "exercises" / pins.PINS)
        where = place_in(definition(name).build) if name in sound else record
        yield Finding(where, problem, name)
    shown = code_of(for_students(course))
    for name, path in course.scenes.items():
        yield from _scene_file(path)
        if not mentions(shown, name):
            problem = f'no notebook shows it; add a cell with explore("{name}").'
            yield Finding(place(path), problem, fault=False)
    for notice in course.notices():
        yield Finding(place(course.folder / SETTINGS), notice, fault=False)
    yield from notebook_findings(course)


def _repeated_names(path: Path) -> Iterator[Finding]:
    """A function that was copied whole would take the place of the first in silence."""
    seen = set()
    for node in ast.walk(ast.parse(path.read_bytes())):
        match node:
            case ast.Call(ast.Name("question"), [ast.Constant(name), *_]):
                if name in seen:
                    problem = f"there is already an exercise called {name!r}."
                    yield Finding(place(path, node.lineno), problem)
                seen.add(name)


def _in_its_course(name: str, course: Course) -> Iterator[Finding]:
    found = definition(name)
    where = place_in(found.build)
    if found.lesson and found.lesson not in course.lessons:
        problem = f"course.toml lists no lesson {found.lesson!r}, so it is left out."
        yield Finding(where, problem, name, fault=False)


def _scene_file(path: Path) -> list[Finding]:
    try:
        scene = in_file(path)
    except Exception as error:
        return [Finding(place_of(error, [path]) or place(path), explained(error))]
    return scene_findings(scene)
