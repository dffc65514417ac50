"""What can be checked in a student's words: class names, and the closing paragraph."""

import re
from collections.abc import Sequence

import numpy as np

from mixteach.display.words import series
from mixteach.models import Fit
from mixteach.project.remarks import Remark, note, waiting, wrong
from mixteach.project.reported import Reported

_LOW = re.compile(r"\b(low(er|est)?|few(er|est)?|slow|mild)\b", re.I)
_HIGH = re.compile(r"\b(high(er|est)?|many|fast|severe)\b", re.I)
_CAUSAL = re.compile(r"\b(caus(es|ed)|leads? to|led to|proves?|proved)\b", re.I)
_NUMBER = re.compile(r"(\d+(?:,\d{3})*(?:\.\d+)?|\.\d+)\s*(%|per ?cent)?")
_LEVEL = re.compile(  # of an interval, which is no estimate
    r"(?<![\d.])(95\s*(%|per ?cent)|(0?\.)?9[059]\s*%?[\s-]*(?=CI|confidence|interval))"
    r"|(?<=\bCI)[\s_]?95\b(?!\.\d)",
    re.I,
)
_COUNTS = ("one|single|no", "two", "three", "four", "five", "six", "seven", "eight")


def judge_names(fit: Fit, names: object, one_scale: bool) -> Remark:
    """With `one_scale`, the classes rise in order, so "low" cannot come after "high"."""
    classes = len(fit.prevalence)
    if names is None:
        return waiting(f'Give a list of {classes} names, in order: ["…", "…"].')
    given = [str(n).strip() for n in names] if isinstance(names, list | tuple) else []
    if not len(given) == len({name.casefold() for name in given if name}) == classes:
        return wrong(f"Give a list of {classes} different names, each in quotes.")
    if any(re.fullmatch(r"(class|group)?\s*\w?", name, re.I) for name in given):
        return wrong("A number or a letter tells a reader nothing. Describe the members.")
    level = [bool(_HIGH.search(name)) - bool(_LOW.search(name)) for name in given]
    if one_scale and (np.diff([one for one in level if one]) < 0).any():
        return wrong("The names seem to be out of order: class 1 has the lowest values.")
    return note(
        f"Your classes are {series(given)}. No program can tell whether names are apt, so "
        "hold each against the picture."
    )


def read_paragraph(text: object, classes: int, wanted: Sequence[Reported]) -> list[Remark]:
    """What it seems to hold. A list of numbers would hold as much, so there is no tick."""
    if not isinstance(text, str) or not text.strip():
        return [waiting("Write your paragraph between the triple quotes.")]
    numbers = {
        found[0].strip(): float(found[1].replace(",", "")) / (100 if found[2] else 1)
        for found in _NUMBER.finditer(_LEVEL.sub(" ", text))
    }
    quotes: dict[str, str | None] = {}
    for one in wanted:  # a difference may be put in words, as in "8.1 lower"
        near = (typed for typed, x in numbers.items() if one.near(x) or one.near(-x))
        quotes[one.name] = next(near, None)
    count = "|".join([str(classes), *_COUNTS[classes - 1 : classes]])
    patterns = {
        "the number of classes": rf"\b({count})\b( [a-z-]+){{0,3}}?[ -]class(es)?"
        rf"|\bK ?= ?{classes}\b",
        "a criterion for K": r"\bBIC\b|bootstrap|criteri\w+",
    }
    if classes > 1:
        patterns["a mention of intervals"] = r"intervals?|\bCIs?\b"
    for name, pattern in patterns.items():
        found = re.search(pattern, " ".join(text.split()), re.I)
        quotes[name] = found[0] if found else None
    present = [f"{name} (“{quote}”)" for name, quote in quotes.items() if quote]
    absent = [name for name, quote in quotes.items() if not quote]
    remarks = [
        note(f"{heading}: {'; '.join(names)}.")
        for heading, names in (("Found", present), ("Not found", absent))
        if names
    ]
    if causal := _CAUSAL.search(text):
        remarks.append(
            note(f"You wrote “{causal[0]}”. Such a study shows association, and not cause.")
        )
    return [*remarks, note("This only matches numbers and words. Ask a person to read it.")]
