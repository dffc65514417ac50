"""What an outcome's cells mean: missing codes, yes and no, and whether it is external."""

from typing import Any

import numpy as np

from mixteach.core.checks import FloatArray
from mixteach.tables import InputError, Option
from mixteach.tables.cells import number_in

USUAL_CODES = [
    sign * code
    for code in (9, 77, 88, 97, 98, 99, 777, 888, 997, 998, 999, 8888, 9998, 9999, 99999)
    for sign in (-1, 1)
]
_NO_AND_YES = [("false", "true"), ("no", "yes"), ("f", "t"), ("n", "y")]
_FEW = 10  # a pattern among fewer values than this could well be chance


def declared_missing(cells: np.ndarray, numbers: FloatArray, missing: Any) -> np.ndarray:
    """Which cells hold one of the codes, which may be numbers or words."""
    codes = np.array(_codes(missing), dtype=object)
    values = np.array([*map(number_in, codes)], float)
    marked = np.isin(numbers, values[np.isfinite(values)])
    words = {as_word(code) for code in codes[np.isinf(values)]}
    for row in np.flatnonzero(np.isinf(numbers)):
        marked[row] = as_word(cells[row]) in words
    return marked


def _codes(missing: Any) -> list[Any]:
    if isinstance(missing, str):
        return missing.split(",")
    return [] if missing is None else [*np.ravel(np.array(missing, dtype=object))]


def as_word(cell: object) -> str:
    return str(cell).strip().casefold()


def refuse_missing_codes(values: FloatArray, name: str, missing: Any) -> None:
    """Ask about a usual code for "missing" that lies far outside the other values."""
    if "none" in map(as_word, _codes(missing)):
        return
    seen = values[~np.isnan(values)]
    coded = np.isin(seen, USUAL_CODES)
    if not coded.any() or coded.all():
        return
    others = seen[~coded]
    low, high = others.min(), others.max()
    for code, times in zip(*np.unique(seen[coded], return_counts=True), strict=True):
        if code < 0:  # nothing else is negative, or it is far below what is
            far = low >= 0 or low - code > 3 * others.std()
        else:
            far = code - high >= high - low > 0
        # A 9 is an ordinary count, so it takes more to doubt one.
        if far and (abs(code) > 9 or (times > 1 and len(others) >= _FEW)):
            raise InputError(
                f"{name!r} is {code:g} for {times:,} of the subjects, and its other values "
                f"run from {low:g} to {high:g}, so that looks like a code for missing",
                "give ",
                Option("missing", int(code)),
                " if it is, or ",
                Option("missing", "none"),
                " if it is a real value",
            )
