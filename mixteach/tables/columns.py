"""A column that has been read for the part that it plays: as numbers, or as categories."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from mixteach.core.checks import FloatArray
from mixteach.display.words import series, visible
from mixteach.tables.cells import Cells, number_in
from mixteach.tables.doubts import Reading
from mixteach.tables.errors import InputError
from mixteach.tables.missing import likely_codes
from mixteach.tables.names import listed
from mixteach.tables.words import meaning, rungs, strangers

# Measurements and items are a subject's record. Numbers and labels are part of the design,
# such as a time or a compartment. A label or a covariate holds numbers or words, and an
# outcome numbers or two words.
Kind = Literal["measurement", "item", "number", "label", "covariate", "outcome"]

MOST_LEVELS = 31
_MOST_STRAY_WORDS = 12
_TOO_LOW = re.compile(r"(?i)[<≤](?!na>)|b(lq|ql|loq|lod)$|below ")


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    values: FloatArray  # a number, or a place among the levels; NaN where it is missing
    levels: Sequence[str] = ()  # of a category, in order

    def __getitem__(self, rows: Any) -> "Column":
        return replace(self, values=self.values[rows])

    def among(self, used: np.ndarray) -> "Column":
        """With only the levels that the `used` rows have. Others become missing."""
        seen = np.unique(self.values[used & ~np.isnan(self.values)]) if self.levels else ()
        if len(seen) == len(self.levels):
            return self
        return self.recoded([self.levels[int(k)] for k in seen])

    def recoded(self, levels: Sequence[str]) -> "Column":
        place = {meaning(level): k for k, level in enumerate(levels)}
        places = np.array([*(place.get(meaning(x), np.nan) for x in self.levels), np.nan])
        return Column(
            self.name, places[np.nan_to_num(self.values, nan=-1).astype(int)], levels
        )


def read_column(cells: Cells, kind: Kind, reading: Reading) -> Column:
    """The column, with its doubtful values noted in `reading` and left out meanwhile."""
    if getattr(getattr(cells.given, "dtype", None), "kind", "") in ("m", "M"):
        raise InputError(
            f"{cells.name!r} holds dates or durations",
            "give plain numbers, such as hours or years since each subject's start",
        )
    absent = reading.absent(cells)
    cells.refuse_grouped(~absent)
    words = np.isinf(cells.numbers) & ~absent
    worded = 2 * words.sum() > (~absent).sum() and cells.values.dtype.kind == "O"
    if kind == "item" or (
        kind in ("covariate", "label") and (worded or cells.order is not None)
    ):
        return _categories(cells, absent, reading)
    if kind == "outcome" and (worded or cells.labelled):
        return _two_words(cells, absent, reading)
    if words.any():
        _ask_about_words(cells, words, reading)
    values = np.where(absent | words, np.nan, cells.numbers)
    largest = 1e300 if kind == "outcome" else 1e150  # the others get squared
    cells.refuse(abs(values) > largest, f"{cells.name!r} is too large", "change its unit")
    codes = likely_codes(values)
    if kind in ("number", "label"):  # designs have gaps, and 96 hours is a usual time
        codes = [code for code in codes if code <= -9 or code >= 888]
    if codes and not reading.is_settled(cells.name):
        reading.ask_about(cells.name, codes)
        values = np.where(np.isin(values, codes), np.nan, values)
    return Column(cells.name, values)


def orders_note(columns: Iterable[Column]) -> list[str]:
    """The order in which words were put, as it decides which class comes first."""
    orders = {
        frozenset(map(meaning, column.levels)): " < ".join(column.levels)
        for column in columns
        if len(column.levels) > 1 and np.isinf([*map(number_in, column.levels)]).any()
    }
    whole = [
        visible(text) for own, text in orders.items() if not any(own < o for o in orders)
    ]
    more = f"; and {len(whole) - 4} more" if whole[4:] else ""
    return [f"Order of answers: {'; '.join(whole[:4])}{more}."] if whole else []


def _ask_about_words(cells: Cells, words: np.ndarray, reading: Reading) -> None:
    """Among numbers, a word may stand for missing. A slip such as 1o2 does not, nor <5."""
    if cells.values.dtype.kind == "f":
        cells.refuse(words, f"{cells.name!r} is infinite", "correct it, or leave it empty")
    places, values = cells.distinct
    texts = {at: str(values[at]).strip() for at in np.unique(places[words])[:100]}
    cells.refuse(
        np.isin(places, [at for at, text in texts.items() if _TOO_LOW.match(text)]),
        None,
        "a value too low to measure is not missing, and to leave it out biases a fit. "
        "fit_clearance takes it as 0, with limit=; the other fits need a number for it",
    )
    slips = [at for at, text in texts.items() if any(map(str.isdigit, text))]
    unasked = reading.is_settled(cells.name) or len(texts) > _MOST_STRAY_WORDS
    if unasked or 2 * words.sum() > (~np.isnan(cells.numbers)).sum():
        slips = [*texts]
    cells.refuse(np.isin(places, slips), None, "correct it, or leave it empty if missing")
    reading.ask_about(cells.name, texts.values())


def _categories(cells: Cells, absent: np.ndarray, reading: Reading) -> Column:
    """Levels come in a categorical's own order. Otherwise numbers go by size, and then
    words by a usual scale or by the alphabet."""
    places, values = cells.distinct
    given = np.flatnonzero(np.bincount(places[~absent], minlength=len(values)))
    if len(given) > 20 * MOST_LEVELS:
        raise _too_many(cells.name, [str(values[at]) for at in given])
    sizes = {at: _size(values[at], cells.decimal) for at in given}
    texts = {
        at: f"{size:.12g}" if np.isfinite(size) else " ".join(str(values[at]).split())
        for at, size in sizes.items()
    }
    if cells.order is None:
        scale = rungs([text for at, text in texts.items() if np.isinf(sizes[at])])
        key: Any = {
            at: (sizes[at], scale.get(t, np.inf), meaning(t)) for at, t in texts.items()
        }
    else:
        key = dict(
            zip(given, cells.order.get_indexer([values[at] for at in given]), strict=True)
        )
    spellings: dict[str, str] = {}
    for at in sorted(given, key=key.__getitem__):
        spellings.setdefault(meaning(texts[at]), texts[at])
    levels = [*spellings.values()]
    place = {word: k for k, word in enumerate(spellings)}
    codes = np.full(len(values), np.nan)
    codes[given] = [place[meaning(texts[at])] for at in given]
    odd = _odd_levels(cells, levels, absent)
    if len(levels) - len(odd) > MOST_LEVELS:
        raise _too_many(cells.name, levels)
    reading.ask_about(cells.name, odd)
    return Column(cells.name, codes[places], levels)


def _size(value: object, decimal: str) -> float:
    return np.inf if isinstance(value, bool) else number_in(value, decimal)


def _odd_levels(cells: Cells, levels: Sequence[str], absent: np.ndarray) -> list[Any]:
    """Codes beside a scale, words among numbers, numbers among words, and stray words."""
    numbers = [number for number in map(number_in, levels) if np.isfinite(number)]
    words = [level for level in levels if np.isinf(number_in(level))]
    unnumbered = [word for word in words if not word[0].isdigit()]  # not "5 or more"
    label_of = {number: label for label, number in cells.labelled.items()}
    codes = likely_codes(cells.numbers[~absent], scale=True)
    if 0 < len(numbers) <= len(unnumbered):
        codes = likely_codes(np.array([1, 2, *numbers]), scale=True)
    among_numbers = unnumbered if len(numbers) - len(codes) > 1 else []
    return [*(label_of.get(c, c) for c in codes), *among_numbers, *strangers(words)]


def _two_words(cells: Cells, absent: np.ndarray, reading: Reading) -> Column:
    """0 and 1 stand for no and yes, or else for the two words in the alphabet's order."""
    column = _categories(replace(cells, given=cells.values), absent, reading)
    odd = (
        [] if reading.is_settled(cells.name) else _odd_levels(cells, column.levels, absent)
    )
    levels = [level for level in column.levels if level not in map(str, odd)]
    for pair in (("no", "yes"), ("false", "true")):  # one of them may never occur
        if len(levels) == 1 and meaning(levels[0]) in pair:
            return column.recoded(pair)
    if len(levels) != 2:
        raise InputError(
            f"{cells.name!r} holds {series([*map(repr, column.levels)], 6)}",
            "an outcome holds numbers, or just two words, and is empty where it is missing",
        )
    return column.recoded(levels)


def _too_many(name: str, levels: Sequence[str]) -> InputError:
    return InputError(
        f"{name!r} has {len(levels):,} categories ({listed(levels, 4)}), and the limit is "
        f"{MOST_LEVELS}",
        "merge some, or leave it out if it is an id or a measurement",
    )
