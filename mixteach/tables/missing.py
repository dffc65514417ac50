"""Codes for a missing value: those that were declared, and numbers that look like one."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from mixteach.core.checks import FloatArray, IntArray
from mixteach.tables.cells import Cells, as_word, number_in

NO_OTHER = "none"  # among the codes, it says that every other value is real
_MOST_CODES = 12  # at one end of a column
_NINES = re.compile(r"-?9+\.?9+|-9|-?9{2,}\d")
_CODE = re.compile(r"-1?\d|-10+|[6-9]|-?(?:([5-8])\1+|9+\d|9+\.9+)")


@dataclass(frozen=True)
class Missing:
    """What `missing=` says: a code, a list of them, or a dict of either by column."""

    everywhere: list[Any] = field(default_factory=list)
    by_column: dict[str, list[Any]] = field(default_factory=dict)

    @classmethod
    def of(cls, given: Any) -> "Missing":
        if isinstance(given, Mapping):
            return cls([], {str(name): _listed(codes) for name, codes in given.items()})
        if not isinstance(given, str):
            return given if isinstance(given, Missing) else cls(_listed(given))
        missing = cls()
        for piece in given.split(","):  # as typed in a box or a command: -9,age=99
            name, _, code = (part.strip() for part in piece.rpartition("="))
            codes = missing.by_column.setdefault(name, []) if name else missing.everywhere
            codes.append(code)
        return missing

    def __bool__(self) -> bool:
        return bool(self.everywhere or self.by_column)

    def codes(self, column: str) -> list[Any]:
        own = (c for name, c in self.by_column.items() if as_word(name) == as_word(column))
        return [*self.everywhere, *next(own, [])]

    def is_settled(self, column: str) -> bool:
        return NO_OTHER in self.codes(column)

    def marks(self, cells: Cells) -> dict[Any, np.ndarray]:
        """Which cells hold each of the codes that occur."""
        marks = {}
        for code in (code for code in self.codes(cells.name) if code != NO_OTHER):
            if np.isfinite(number := number_in(code)):
                marks[plain(number)] = cells.numbers == number
            elif cells.values.dtype.kind == "O" and np.isinf(number):
                places, values = cells.distinct
                marks[code] = np.array([as_word(v) == as_word(code) for v in values])[
                    places
                ]
        return {code: marked for code, marked in marks.items() if marked.any()}


def _listed(codes: Any) -> list[Any]:
    if isinstance(codes, str) or not np.iterable(codes):
        codes = [] if codes is None else [codes]
    return [code if isinstance(code, str) else plain(number_in(code)) for code in codes]


def plain(number: float) -> float:
    """As a person would type it: −99, and not −99.0."""
    return int(number) if float(number).is_integer() else float(number)


def likely_codes(numbers: FloatArray, scale: bool = False) -> list[float]:
    """The values that stand apart from the others as a code for missing would.

    With `scale`, the numbers are an item's answers, where one stray value is enough.

    >>> likely_codes(np.array([1, 2, 2, 3, -99, 5, 4, 999]))
    [-99, 999]
    >>> likely_codes(np.array([-3, -2, -1, 0, 1, 2, 3] * 5))
    []
    """
    values, times = np.unique(numbers[np.isfinite(numbers)], return_counts=True)
    if len(values) < 3 or abs(values[[0, -1]]).max() > 1e100 or _is_balanced(values):
        return []
    low, high = (_run_of_codes(end) for end in (values, values[::-1]))
    low, high = min(low, int((values < 0).sum())), min(high, int((values > 0).sum()))
    # Codes at one end must not stretch the range by which the other end is judged.
    top, bottom = max(len(values) - high, low + 2), max(min(low, len(values) - high - 2), 0)
    below = _apart(-values[:top][::-1], times[:top][::-1], low, scale, negative=True)
    above = _apart(values[bottom:], times[bottom:], high, scale, negative=False)
    coded = np.r_[np.arange(below), len(values) - 1 - np.arange(above)].astype(int)
    if scale and not below and _is_lopsided(np.delete(values, coded)):
        coded = np.r_[coded, np.flatnonzero(values < 0)]
    return [plain(value) for value in values[np.union1d(coded, _piles(values, times))]]


def _run_of_codes(values: FloatArray) -> int:
    """How many values, from this end on, are written as codes usually are."""
    shaped = [bool(_CODE.fullmatch(f"{value:.12g}")) for value in values[:_MOST_CODES]]
    return [*shaped, False].index(False)


def _apart(
    values: FloatArray, times: IntArray, most: int, scale: bool, negative: bool
) -> int:
    """How many of the last `most` of these rising values a gap parts from the rest."""
    for size in range(min(most, len(values) - 2), 0, -1):
        rest, first = values[:-size], values[-size]
        gap, step = first - rest[-1], np.diff(rest[-10:]).min()
        pile = times[-size:][values[-size:] <= first + gap].max()
        far = gap >= rest[-1] - rest[0] and gap > np.diff(rest).max()
        if negative and first > 9:  # far below the rest, or the only negative numbers
            far |= gap > 3 * rest.std() or (rest[-1] <= 0 and _is_nines(-first))
        # A 7 or an 8 is an ordinary count, so it takes more to doubt one.
        odd = first > 9 and (pile > 1 or first > 50)
        unusual = odd or (pile > 1 and times.sum() > 10) or (scale and first == 9)
        # If a value comes up this often, so should those in the gap before it.
        empty = gap / max(step, min(1, gap / 2) if first % 1 == 0 else 0) - 1
        if (far and unusual) or (pile > 2 and (pile - 1) * empty >= 6):
            return size
    return 0


def _piles(values: FloatArray, times: IntArray) -> IntArray:
    """Among many different values, one that comes up far more often than its neighbours,
    and is all nines, or lies a whole range beyond the others."""
    if len(values) <= 20:
        return np.array([], int)
    around = sliding_window_view(np.pad(times, 3), 7)
    often = np.flatnonzero(times >= 5)
    piles = often[times[often] >= 5 * np.delete(around[often], 3, axis=1).max(axis=1)]
    span, last = values[-2] - values[1], len(values) - 1
    gaps = {0: values[1] - values[0], last: values[-1] - values[-2]}
    lone_negative = values[0] < 0 <= values[1] and values[0] % 1 == 0
    coded = [
        _is_nines(values[at])
        or (at == 0 and lone_negative)
        or (gaps.get(at, 0) >= span and values[at] != 0)
        for at in piles.tolist()
    ]
    return piles[np.array(coded, bool)]


def _is_nines(value: float) -> bool:
    return bool(_NINES.fullmatch(f"{value:.12g}"))


def _is_balanced(values: FloatArray) -> bool:
    """A scale such as −3 to 3, with or without its 0."""
    mirrored = np.isin(-values, values).mean() if len(values) < 25 else 0
    return bool(values[0] == -values[-1] and mirrored > 0.75)


def _is_lopsided(values: FloatArray) -> bool:
    """Answers such as −1 to 4, or −5 to 1, are seldom one scale."""
    ends = sorted([-values[0], values[-1]])
    return bool(ends[0] > 0 and ends[1] >= 3 * ends[0])
