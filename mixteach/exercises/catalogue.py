"""Finds exercises, and imports no more of the course's questions than it must."""

import difflib
import importlib.util
from functools import cache

from mixteach.curriculum import LESSONS, outline
from mixteach.exercises.registry import DEFINED, QUESTIONS, is_ours
from mixteach.exercises.releases import released
from mixteach.exercises.variants import Definition


@cache
def _load(lesson: int) -> None:
    """Importing a file of questions registers them."""
    module = f"mixteach.exercises.questions.lesson_{lesson:02}"
    if importlib.util.find_spec(module):
        importlib.import_module(module)


def names(lesson: int | None = None) -> list[str]:
    """The names of one lesson's exercises, or of all that are taught, in course order.

    >>> names(lesson=3)[:2]
    ['bayes-update', 'equal-densities']
    """
    wanted: list[int | None] = [*outline().lessons, None] if lesson is None else [lesson]
    for number in filter(None, wanted):
        _load(number)
    found = [one for one in DEFINED.values() if one.lesson in wanted and not one.in_bank]
    found.sort(key=lambda one: (wanted.index(one.lesson), not is_ours(one.build)))
    return [one.name for one in found]


def find(name: str) -> Definition | None:
    if name not in DEFINED:
        release = released(QUESTIONS).get(name)
        for lesson in [release.lesson] if release and release.lesson else LESSONS:
            _load(lesson)
    return DEFINED.get(name)


def definition(name: str) -> Definition:
    if found := find(name):
        return found
    nearest = difflib.get_close_matches(name, names(), n=1)
    guess = f' Did you mean "{nearest[0]}"?' if nearest else ""
    raise ValueError(
        f'No exercise is called "{name}".{guess} mixteach.exercises.names() lists them.'
    )
