"""The variants of an exercise from which a platform draws one for each student."""

from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

from mixteach.classroom.scheme import allot
from mixteach.exercises.catalogue import definition
from mixteach.exercises.marking import Choice, Number
from mixteach.exercises.posed import Posed
from mixteach.exercises.variants import seeded, wording

MOST_VARIANTS = 500
_STARTS = range(1001, 10**8)  # far beyond the variants that "Try another" shows
_MOST_REPEATS = 200  # this many in a row, and the exercise has run out


class Pool(NamedTuple):
    title: str
    lesson: int | None
    marks: Sequence[float]  # of each part, or of an essay
    variants: Sequence[Posed]


def can_be_exported(name: str) -> bool:
    """A platform can take a number, a choice or an essay, which has no parts."""
    original = definition(name).build()
    parts = original.parts if original else []
    return all(isinstance(part, Number | Choice) for part in parts)


def pool(name: str, size: int, seed: int, as_on_paper: bool = False) -> Pool:
    """A part is worth one mark, unless it is an essay or is marked `as_on_paper`."""
    variants = _variants(name, size, seed)
    first, [marks] = variants[0], allot([name])
    if first.question.parts and not as_on_paper:
        marks = [1] * len(marks)
    return Pool(first.title, first.lesson, marks, variants)


def _variants(name: str, size: int, seed: int) -> list[Posed]:
    """So many different ones, or all that there are. The lesson's own is a last resort."""
    if not 1 <= size <= MOST_VARIANTS:
        raise ValueError(f"--variants is {size}; give from 1 to {MOST_VARIANTS}.")
    original = Posed.of(name, 0)
    seen, found, repeats = {wording(original.question)}, list[Posed](), 0
    numbers = count(_STARTS[seeded(seed, name) % len(_STARTS)])
    while definition(name).ranges and len(found) < size and repeats < _MOST_REPEATS:
        posed = Posed.of(name, next(numbers))
        repeats = repeats + 1 if wording(posed.question) in seen else 0
        if not repeats:
            seen.add(wording(posed.question))
            found.append(posed)
    return found or [original]
