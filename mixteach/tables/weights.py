"""Weights, which either count subjects or make a sample stand for its population."""

from typing import Any, Literal, get_args

import numpy as np

from mixteach.core.checks import FloatArray
from mixteach.tables.cells import Cells
from mixteach.tables.doubts import Reading
from mixteach.tables.errors import InputError, Option

WeightType = Literal["frequency", "sampling"]
GIVEN = "the values given"  # the name of weights that are no column
SHORT_TALLY = 64  # rows
RARE = 10  # subjects


def _called(name: str | None) -> str:
    return "" if name in (GIVEN, None) else f" {name!r}"


def read_weights(cells: Cells) -> FloatArray:
    weights, name = cells.numbers, _called(cells.name)
    cells.refuse(np.isinf(weights), None, "correct it")
    cells.refuse(np.isnan(weights), f"the weight{name} is missing", "give 0 or more")
    cells.refuse(weights < 0, f"the weight{name} is negative", "give 0 or more")
    cells.refuse(weights > 1e100, f"the weight{name} is too large", "scale them down")
    if not weights.any():
        raise InputError(f"The weights{name} are all 0", "give some a positive weight")
    return weights


def look_rounded(weights: FloatArray) -> bool:
    """A long tally of patterns has rare ones. A survey's rounded weights are all large."""
    large = len(weights) > SHORT_TALLY and weights[weights > 0].min() >= RARE
    return bool(large and (weights == weights.round()).all())


def type_of(weights: FloatArray | None, name: str | None, stated: Any) -> WeightType | None:
    """None without weights, and for whole numbers of no stated type."""
    if stated not in (None, *get_args(WeightType)):
        raise InputError(
            f"{stated!r} is no type of weight",
            *("give ", Option("weight_type", "frequency")),
            *(" or ", Option("weight_type", "sampling")),
        )
    if weights is None:
        if stated is None:
            return None
        raise InputError(
            "A type of weight was given, but no weights",
            "give them with ",
            Option("weights"),
        )
    could_count = (weights == weights.round()).all() and weights.sum() < 1e15
    if stated == "frequency" and not could_count:
        raise InputError(
            f"The weights{_called(name)} are not whole numbers, so they cannot count "
            "subjects",
            "do not round them, but give ",
            Option("weight_type", "sampling"),
        )
    # Weights of 0 and 1 mean the same under either reading.
    return stated or ("sampling" if not could_count or weights.max() == 1 else None)


def ask_for_type(
    reading: Reading, weights: FloatArray, name: str | None, counts: bool
) -> None:
    """`counts` is the likelier answer: taking a survey's weights for counts does harm."""
    rows = f" if the {len(weights):,} rows stand for {weights.sum():,.0f} observed subjects"
    readings: list[tuple[Option, str]] = [
        (Option("weight_type", "sampling"), " if each row is one subject"),
        (Option("weight_type", "frequency"), rows),
    ]
    first, second = readings[::-1] if counts else readings
    reading.ask(
        f"The weights{_called(name)} are whole numbers, so they could be counts or "
        "sampling weights, and the standard errors depend on which",
        *("give ", *first, ", or ", *second),
    )
