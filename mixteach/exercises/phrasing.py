"""Finds the number in an answer that is phrased, as in "2 classes" or "f_F > 0.18"."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from mixteach.arithmetic import LONGEST_ANSWER, plain, readings, rounds_to

_NUMERALS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_SIGNS = {"above": ">=?|≥", "below": "<=?|≤"}  # each is read where the label has its word
_UNIT = re.compile(r", in [^,]+$")
_DOTS = re.compile(r"(?<=\d) ?\.{3}")


def meanings(text: str, label: str, units: Sequence[str]) -> list[float]:
    """Every value that `text` could fairly give for this label, the likeliest first.

    >>> meanings("two classes", "The number of classes that BIC prefers", [])
    [2.0]
    >>> meanings("1/8 = 0.13", "The share", [])
    [0.13, 0.125]
    """
    if len(text) > LONGEST_ANSWER or re.fullmatch(r"-?\d*\.?\d+", text):
        return readings(text)  # too long to read, or a bare number, as most answers are
    text, label = plain(text), plain(label)
    for said in (label, _UNIT.sub("", label)):
        text = re.sub(rf"^(the )?{re.escape(said.removeprefix('the '))}:? ", "", text)
    for word, signs in _SIGNS.items():
        if word in label.split():
            text = re.sub(signs, "=", text)
    if "times" in units:
        text = re.sub(r"(?<=\d) ?(x|\*|-?fold)\.?$", " times", text)
    *working, last = re.split("[=≈~]", text)
    found = [
        value for one in _continuations(last) for value in _read(one.strip(), label, units)
    ]
    for side in reversed(working):  # in "1/3 = 0.33", the rounding loses nothing
        with suppress(ValueError):
            found += [one for one in readings(side, units) if rounds_to(one, found[0])]
    return list(dict.fromkeys(found))


def _continuations(text: str) -> Iterator[str]:
    """Dots stand for digits that recur, as in 0.33..., or that were cut off."""
    yield _DOTS.sub("", text)
    if cut := re.search(r"[.,]\d*(\d)(?= ?\.{3})", text):
        yield from (_DOTS.sub(more, text, count=1) for more in (cut[1] * 9, "5"))


def _read(text: str, label: str, units: Sequence[str]) -> list[float]:
    """As arithmetic if it can be, since a label may hold such words as "log"."""
    try:
        return readings(text, units)
    except ValueError:
        with suppress(ValueError):
            return readings(_without_label(text, label), units)
        raise


def _without_label(text: str, label: str) -> str:
    # A piece of a unit is not that unit, and a bare digit may be the answer.
    known = {*map(_stem, [*_UNIT.sub("", label).split(), "the", "a", "is", "are"]), ""}
    known = {word for word in known if not re.fullmatch(r"[-+*/^\d.]+", word)}
    words = text.split()
    while len(words) > 1 and _stem(words[-1]) in known:
        words.pop()
    while len(words) > 1 and _stem(words[0]) in known:
        words.pop(0)
    counted = [str(_NUMERALS.index(one)) if one in _NUMERALS else one for one in words]
    return " ".join(counted)


def _stem(word: str) -> str:
    return re.sub(r"(?<=\w{3})(s*es|s+|e)$", "", word.strip(".,:;?"))
