"""Sets a problem: an exercise whose variants draw a scenario as well as numbers."""

from collections.abc import Callable, Iterable, Mapping
from itertools import count
from random import Random
from typing import TypeVar

from mixteach.bank.scenarios import SCENARIOS, Scenario
from mixteach.exercises.marking import Choice, Mistake, Number, Question
from mixteach.exercises.registry import DEFINED
from mixteach.exercises.releases import Release
from mixteach.exercises.variants import Definition, seeded, steps

SLACK = 0.005  # of an answer, for rounding in steps that no part asks for
_SEEDS = range(200)  # sets of numbers for each scenario

Item = TypeVar("Item")


class Draw(Random):
    def __call__(self, first: float, last: float, step: float = 1) -> float:
        """One of the tidy values from `first` to `last`."""
        return self.choice(steps(first, last, step))

    def shuffled(self, items: Iterable[Item]) -> list[Item]:
        return sorted(items, key=lambda _: self.random())


Writer = Callable[[Scenario, Draw], Question | None]


def problem(lesson: int, title: str) -> Callable[[Writer], Definition]:
    """The function `a_b` becomes "exam-a-b". If it returns None, it draws again."""

    def register(write: Writer) -> Definition:
        name = "exam-" + write.__name__.replace("_", "-")

        def build(scenario: Scenario = SCENARIOS[0], seed: int = 0) -> Question:
            draw = Draw(seeded(name, scenario.study, seed))
            return next(
                one for _ in count() if (one := write(scenario, draw)) and _fair(one)
            )

        ranges = {"scenario": SCENARIOS, "seed": _SEEDS}
        DEFINED[name] = Definition(
            name, title, lesson, build, dict(ranges), Release(), in_bank=True
        )
        return DEFINED[name]

    return register


def _fair(question: Question) -> bool:
    """Whether every known mistake would lose its marks, by a clear margin."""
    return all(
        abs(float(slip.answer) - part.answer) > 0.03 * abs(part.answer)
        for part in question.parts
        if isinstance(part, Number)
        for slip in part.mistakes
    )


def number(
    label: str,
    answer: float,
    slips: Mapping[str, float] | None = None,
    follows: Callable[..., float] | None = None,
    whole: bool = False,
) -> Number:
    """`slips` gives the values that known mistakes lead to, by the mistakes' names."""
    known = [
        Mistake(name, float(value), f"{name}.") for name, value in (slips or {}).items()
    ]
    carried = [float(answer) * (1 - SLACK), float(answer) * (1 + SLACK)]
    return Number(label, float(answer), known, whole, carried, follows)


def choice(label: str, *options: str, right: int = 0) -> Choice:
    """The options are shuffled for each variant."""
    wrong = [text for at, text in enumerate(options) if at != right]
    return Choice(
        label, options[right], [Mistake("", text, "Not right.") for text in wrong]
    )


def worked(text: str, *parts: Number | Choice, solution: str) -> Question:
    return Question(text, parts, (), solution)


def essay(text: str, *points: str) -> Question:
    """The points are the same in every variant, so that a key prints them once."""
    return Question(text, (), (), "", scheme=points)
