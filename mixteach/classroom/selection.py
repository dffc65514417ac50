"""Which exercises a lecturer means by some lessons and some names."""

from collections.abc import Collection, Iterable, Sequence

from mixteach.bank import problems
from mixteach.curriculum import Lesson, outline
from mixteach.display.words import series
from mixteach.exercises.catalogue import definition, names


def select(
    lessons: Iterable[int] = (),
    exercises: Sequence[str] = (),
    most: int | None = None,
    bank: bool = False,
) -> list[str]:
    """The lessons' exercises in course order, and then those named, each once.

    With `most`, a lesson gives only so many, and those with numbers to vary come first.
    With `bank`, the lessons give their exam problems, and no choice at all means them all.

    >>> select([3], ["tie-rule"], most=2)
    ['bayes-update', 'posterior-odds', 'tie-rule']
    """
    chosen, asked = [], set(lessons)
    if bank:
        problems()  # so that one can be asked for by name
        asked = asked if asked or exercises else set(outline().lessons)
    for lesson in numbered(asked):
        found = problems(lesson.number) if bank else names(lesson.number)
        if most:
            found.sort(key=lambda name: not definition(name).ranges)
        chosen += found[:most]
    if asked and not chosen:
        raise ValueError(f"Lesson {min(asked)} has no exercises; choose another.")
    return list(dict.fromkeys([*chosen, *(definition(name).name for name in exercises)]))


def numbered(numbers: Collection[int]) -> list[Lesson]:
    """Those lessons, in the order of teaching."""
    taught = outline().lessons
    if unknown := set(numbers) - taught.keys():
        raise ValueError(f"There is no lesson {min(unknown)}; choose from {_span(taught)}.")
    return [lesson for number, lesson in taught.items() if number in numbers]


def _span(lessons: Iterable[int]) -> str:
    numbers = sorted(lessons)
    if len(numbers) > 2 and numbers[-1] - numbers[0] == len(numbers) - 1:
        return f"{numbers[0]} to {numbers[-1]}"
    return series([*map(str, numbers)])


def described(chosen: Sequence[str]) -> str:
    """Whole lessons by their numbers, and other exercises by their names.

    >>> described(select([3, 4], ["relabelling"]))
    'lessons 3 and 4, relabelling'
    """
    homes = {name: definition(name).lesson for name in chosen}
    lessons = sorted({n for n in homes.values() if n and _is_whole(n, chosen)})
    whole = f"lesson{'s' * (len(lessons) > 1)} {series([*map(str, lessons)])}"
    others = [name for name in chosen if homes[name] not in lessons]
    return ", ".join([whole, *others] if lessons else others)


def _is_whole(lesson: int, chosen: Sequence[str]) -> bool:
    return any(
        listed and set(listed) <= set(chosen)
        for listed in (names(lesson), problems(lesson))
    )
