"""Turns the definition of an exercise into its numbered variants.

Saved progress names a variant by its number alone, so what a number means must never
change. Draws therefore come from SHA-256, and not from a library's random generator, and
an exercise's mistakes have no say in which numbers are drawn.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from hashlib import sha256
from typing import Any

from mixteach.exercises.marking import Choice, Number, Question
from mixteach.exercises.releases import Release

DISTINCT_VARIANTS = 100
_MOST_DRAWS = 20_000

Builder = Callable[..., Question | None]


def seeded(*key: object) -> int:
    """A large number that depends on the key alone, on every machine."""
    return int.from_bytes(sha256("/".join(map(str, key)).encode()).digest()[:16])


def steps(first: float, last: float, step: float) -> tuple[float, ...]:
    """Tidy values from `first` to `last`, both included.

    >>> steps(0.1, 0.3, 0.1)
    (0.1, 0.2, 0.3)
    """
    count = round((last - first) / step) + 1
    return tuple(round(first + at * step, 10) for at in range(count))


@dataclass(eq=False)
class Definition:
    name: str
    title: str
    lesson: int | None
    build: Builder
    ranges: dict[str, Sequence[Any]]
    release: Release
    in_bank: bool = False  # set in exams, and in no lesson
    _distinct: dict[str, Question] = field(default_factory=dict)  # by wording
    _tried: set[int] = field(default_factory=set)
    _draws: int = 0

    def variant(self, number: int) -> Question:
        if number == 0 or not self.ranges:
            drawn = self._original()
        elif number <= DISTINCT_VARIANTS:
            drawn = self._distinct_variant(number)
        else:
            drawn = self._free_variant(number)
        parts: list[Number | Choice] = []
        released_options = iter(self.release.options)
        for at, part in enumerate(drawn.parts):
            if isinstance(part, Number):
                parts.append(part.after([one for one in parts if isinstance(one, Number)]))
            else:
                parts.append(self._shuffled(part, next(released_options, None), number, at))
        return replace(drawn, parts=parts)

    def as_released(self) -> Release:
        """What to record about this exercise as it stands."""
        parts = self._original().parts
        choices = [part for part in parts if isinstance(part, Choice)]
        return Release(self.lesson, [len(part.mistakes) + 1 for part in choices])

    @property
    def _room(self) -> int:
        return math.prod(map(len, self.ranges.values()))

    def _original(self) -> Question:
        if original := _if_answerable(self.build()):
            return original
        raise ValueError(
            f"With its default numbers, {self.name} gives no question with finite answers; "
            "change the defaults."
        )

    def _distinct_variant(self, number: int) -> Question:
        """Draws without repeats. A question with too little room starts over."""
        if not self._distinct:
            original = self._original()
            self._distinct[wording(original)] = original
        while (
            len(self._distinct) <= number
            and len(self._tried) < self._room
            and self._draws < _MOST_DRAWS
        ):
            index = seeded(self.name, self._draws) % self._room
            if index not in self._tried and (drawn := self._at(index)):
                self._distinct.setdefault(wording(drawn), drawn)
            self._tried.add(index)
            self._draws += 1
        return list(self._distinct.values())[number % len(self._distinct)]

    def _free_variant(self, number: int) -> Question:
        """Needs none of the earlier variants, so a large number costs no more."""
        draws = (self._at(seeded(self.name, number, at)) for at in range(_MOST_DRAWS))
        return next(filter(None, draws), None) or self._original()

    def _at(self, index: int) -> Question | None:
        """Reads `index` as an odometer with one wheel for each range."""
        if self.release.skips(index % self._room):
            return None
        givens = {}
        for name, values in self.ranges.items():
            index, position = divmod(index, len(values))
            givens[name] = values[position]
        return _if_answerable(self.build(**givens))

    def _shuffled(self, part: Choice, released: int | None, *key: int) -> Choice:
        """Options added since the release come last, so that no letter changes hands."""
        options = range(len(part.mistakes) + 1)
        shuffled = sorted(options[:released], key=lambda one: seeded(self.name, *key, one))
        return part.in_order([*shuffled, *options[len(shuffled) :]])


def _if_answerable(drawn: Question | None) -> Question | None:
    numbers = [part for part in drawn.parts if isinstance(part, Number)] if drawn else []
    return drawn if all(math.isfinite(part.answer) for part in numbers) else None


def wording(drawn: Question) -> str:
    return "\n".join([drawn.text, *(part.label for part in drawn.parts)])
