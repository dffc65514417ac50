"""All that a question file needs, with ready replies for the commonest mistakes."""

import math
from collections.abc import Iterable

from mixteach.core.subject import entropy
from mixteach.display.numbers import num
from mixteach.exercises import mistakes
from mixteach.exercises.marking import Choice, Mistake, Number, Question
from mixteach.exercises.markup import table, vector
from mixteach.exercises.precision import rounded, roundings
from mixteach.exercises.registry import question
from mixteach.exercises.variants import steps

__all__ = [
    "PEOPLE",
    "Choice",
    "Mistake",
    "Number",
    "Question",
    "base_ten",
    "bits",
    "entropy_working",
    "mistakes",
    "num",
    "other_class",
    "question",
    "reversed_scale",
    "rounded",
    "roundings",
    "steps",
    "table",
    "vector",
]

PEOPLE = ("subjects", "patients", "people", "members")  # the units of a count


def base_ten(natural: float) -> Mistake:
    """For an answer that is a sum of natural logarithms."""
    reply = "That uses logarithms to base 10. Ours are natural: ln on a calculator."
    return mistakes.base_ten(natural / math.log(10), reply)


def bits(nats: float) -> Mistake:
    reply = (
        "That is in bits: it uses base 2, which is the same as dividing by log 2. "
        "We want nats, from natural logarithms."
    )
    return mistakes.bits(nats / math.log(2), reply)


def other_class(value: float, given: str, wanted: str) -> Mistake:
    reply = f"That is the value for {given}. The question asks about {wanted}."
    return mistakes.other_class(value, reply)


def reversed_scale(right: float, wanted: str) -> Mistake:
    """For an answer on one of the two scales from 0 to 1, "normalized" or "relative"."""
    reply = (
        "That scale runs the other way. Normalized entropy, H / log K, is 0 for a certain "
        "class. Relative entropy is 1 minus its mean, so there 1 is certain. "
        f"The question asks for {wanted} entropy."
    )
    return mistakes.reversed_scale(1 - right, reply)


def entropy_working(tau: Iterable[float]) -> str:
    """The sum for H, term by term, for a worked solution."""
    shares = list(tau)
    formula = " − ".join(f"{num(share)} log {num(share)}" for share in shares)
    terms = " + ".join(f"{-share * math.log(share):.4f}" for share in shares)
    return f"H = −{formula} = {terms} = {entropy(shares):.4f}"
