"""Marks for the questions of a paper, and what earns them."""

import math
from collections.abc import Iterator, Sequence

from mixteach.display.numbers import num
from mixteach.display.table import html_table
from mixteach.exercises.marking import Choice, Number
from mixteach.exercises.markup import to_html
from mixteach.exercises.posed import Posed
from mixteach.exercises.precision import DIGITS, last_digit

MOST_MARKS = 1000
_WIDEST_GRID = 190  # characters, across a page on its side

Part = Number | Choice


def allot(chosen: Sequence[str], marks: Sequence[float] = ()) -> list[list[float]]:
    """For each question, the marks of its parts. One number in `marks` serves for all."""
    if len(marks) not in (0, 1, len(chosen)):
        raise ValueError(
            f"--marks has {len(marks)} numbers for {len(chosen)} questions; give one for "
            "each, or one for all."
        )
    if odd := [one for one in marks if not 0 < one <= MOST_MARKS or one % 0.5]:
        raise ValueError(
            f"--marks has {odd[0]:g}; give whole or half marks, from 0.5 to {MOST_MARKS}."
        )
    usual = [
        [*map(_usual_marks, one.parts)] or [len(one.scheme)]
        for one in (Posed.of(name, 0).question for name in chosen)
    ]
    if not marks:
        return usual
    return [_shared(marks[at % len(marks)], weights) for at, weights in enumerate(usual)]


def _usual_marks(part: Part) -> float:
    """Two where there is working to credit."""
    return 2 if isinstance(part, Number) and not part.whole else 1


def _shared(total: float, weights: Sequence[float]) -> list[float]:
    """In proportion, as nearly as the roundest marks allow.

    >>> _shared(5, [1, 2, 2]), _shared(3, [2, 2]), _shared(1, [1, 1, 2])
    ([1.0, 2.0, 2.0], [1.5, 1.5], [0.25, 0.25, 0.5])
    """
    unit = 0.5
    while total / unit < len(weights):
        unit /= 2
    shares = [unit] * len(weights)
    while sum(shares) < total:
        poorest = min(range(len(shares)), key=lambda at: (shares[at] / weights[at], -at))
        shares[poorest] += unit
    return shares


def scheme_html(posed: Posed, marks: Sequence[float]) -> str:
    if points := posed.question.scheme:
        rescaled = f" Then scale {len(points)} to {marks[0]:g}." * (marks[0] != len(points))
        return to_html(posed.question.marking_scheme + "\n" + rescaled)
    parts = zip(posed.question.parts, marks, strict=True)
    rows = [
        [str(at), f"{worth:g}", full_marks(part), _known_mistakes(part)]
        for at, (part, worth) in enumerate(parts, start=1)
    ]
    return html_table(["Part", "Marks", "Full marks for", "Known mistakes"], rows)


def full_marks(part: Part) -> str:
    """Every answer to three digits that the notebook would accept."""
    if isinstance(part, Choice):
        return f"({part.shown_answer})"
    if part.whole or abs(part.answer) < 1e-12:
        return part.shown_answer
    low, high = part.accepted
    least = math.ceil(low / last_digit(low)) * last_digit(low)
    greatest = math.floor(high / last_digit(high)) * last_digit(high)
    return " to ".join(dict.fromkeys(num(end, DIGITS) for end in (least, greatest)))


def grids(sheets: Sequence[Sequence[Posed]]) -> Iterator[str]:
    """The answers, with a row for each sheet, in as many tables as will fit a page."""
    header, columns = list[str](), list[list[str]]()
    for number, served in enumerate(zip(*sheets, strict=True), start=1):
        answers = ([*map(full_marks, one.question.parts)] for one in served)
        own = [*map(list, zip(*answers, strict=True))]
        if columns and sum(max(map(len, one)) + 3 for one in columns + own) > _WIDEST_GRID:
            yield _grid(header, columns)
            header, columns = [], []
        header += [f"{number}.{at}" for at in range(1, len(own) + 1)]
        columns += own
    if columns:
        yield _grid(header, columns)


def _grid(header: Sequence[str], columns: Sequence[Sequence[str]]) -> str:
    rows = enumerate(zip(*columns, strict=True), start=1)
    return html_table(["Sheet", *header], [[str(sheet), *row] for sheet, row in rows])


def _known_mistakes(part: Part) -> str:
    if isinstance(part, Choice):
        letters = {text: letter for letter, text in part.options.items()}
        offered = [one for one in part.mistakes if one.name and one not in part.set_aside]
        return "\n".join(sorted(f"({letters[str(m.answer)]}) {m.name}" for m in offered))
    return "\n".join(
        f"{num(float(one.answer), DIGITS)}: {one.name}" for one in part.mistakes
    )
