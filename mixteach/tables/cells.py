"""One column as it was written: which of its cells are blank, numbers or words."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from numbers import Real
from types import NoneType
from typing import Any

import numpy as np

from mixteach.core.checks import FloatArray, IntArray
from mixteach.tables.errors import InputError

# What programs write for no value. A dash or a "null" can be a result, and is asked about.
BLANKS = (
    *("", ".", "*", "NA", "na", "Na", "N/A", "n/a", "N/a", "<NA>", "NaN", "NAN", "nan"),
    *("#N/A", "#NULL!"),
)
NUMBER = re.compile(r"[-+]?(\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d+)?")
GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([.,'’\s]\d{3})+([.,]\d+)?")  # such as 1 503,2
ABOUT = "mixteach"  # our key in a data frame's attrs


@dataclass(frozen=True, eq=False)
class Cells:
    name: str
    given: Any  # a Series, an array or a list
    place: Callable[[int], str]  # says where a cell is, for a message
    decimal: str = "."

    @cached_property
    def labelled(self) -> Mapping[str, float]:
        """The number behind each of an SPSS or Stata column's value labels."""
        labels = about(self.given).get("labels", {}).get(self.name, {})
        return labels if self.order is not None else {}

    @cached_property
    def values(self) -> np.ndarray:
        return as_cells(self.given).ravel()

    @property
    def order(self) -> Any:
        """A categorical's own categories, and otherwise None."""
        return getattr(getattr(self.given, "dtype", None), "categories", None)

    @cached_property
    def distinct(self) -> tuple[IntArray, list[Any]]:
        """Each cell's place among the different values, the last of which is a blank."""
        return _distinct(self.given if _is_logical(self.given) else self.values)

    @cached_property
    def numbers(self) -> FloatArray:
        """NaN for a blank, and infinity for a word. A value label gives its number."""
        if self.values.dtype.kind == "f":
            return self.values
        places, values = self.distinct
        numbers = [self.labelled.get(v, number_in(v, self.decimal)) for v in values]
        return np.array(numbers, float)[places]

    def refuse(self, bad: np.ndarray, problem: str | None, remedy: str) -> None:
        """Raise for the first cell that `bad` marks: by default, for being no number."""

        def describe(row: int) -> str:
            return problem or (
                f"{self.name!r} holds {str(self.values[row])[:40]!r}, which is not a "
                f"number written like 1234{self.decimal}5"
            )

        refuse(bad, self.place, describe, remedy)

    def refuse_grouped(self, among: np.ndarray | bool = True) -> None:
        """1.220 may be a thousand and more, or a little over one."""
        if self.values.dtype.kind == "O":
            places, values = self.distinct
            grouped = np.array([bool(GROUPED.fullmatch(str(v).strip())) for v in values])
            self.refuse(
                grouped[places] & np.isinf(self.numbers) & among,
                None,
                "its mark may be for thousands or for decimals, so save the file without "
                "marks for thousands, or as .xlsx",
            )


def about(values: Any) -> Mapping[str, Any]:
    """What a data frame that we read, and any part of it, remembers: its "source", its
    value "labels", and the columns whose every value was said to be "real"."""
    return getattr(values, "attrs", {}).get(ABOUT, {})


def refuse(
    bad: Any, place: Callable[[int], str], problem: Callable[[int], str], *remedy: Any
) -> None:
    """Raise for the first row that `bad` marks, and say how many it marks."""
    if (rows := np.flatnonzero(bad)).size:
        row = int(rows[0])
        more = f" ({rows.size:,} rows are like this)" if rows.size > 1 else ""
        raise InputError(f"{place(row)}: {problem(row)}{more}", *remedy)


def as_cells(values: Any) -> np.ndarray:
    """Floats if the values are numbers, and otherwise objects. What is missing is NaN."""
    if hasattr(values, "to_numpy") and hasattr(values, "isna"):
        if values.ndim == 1 and values.dtype.kind in "fiub":
            return values.to_numpy(float, na_value=np.nan)
        return np.where(np.asarray(values.isna()), np.nan, values.to_numpy(object))
    if not hasattr(values, "dtype"):
        values = np.array(values, dtype=object)
        if set(map(type, values.flat)) <= {
            int,
            float,
            bool,
            NoneType,
            np.float64,
            np.int64,
        }:
            return np.array([*map(number_in, values.flat)], float).reshape(values.shape)
    kind = float if values.dtype.kind in "fiub" else object
    return np.ma.filled(values.astype(kind, copy=False), np.nan)


def number_in(cell: object, decimal: str = ".") -> float:
    """NaN if the cell is blank, and infinite if it is no number."""
    if isinstance(cell, float | bool | np.bool_):
        return float(cell)
    if isinstance(cell, Real):
        return float(cell) if -1e300 < cell < 1e300 else np.inf  # type: ignore[operator]
    text = "" if cell is None or cell is np.ma.masked else str(cell).strip()
    if text in BLANKS:
        return np.nan
    text, other_mark = text.replace("−", "-"), "," if decimal == "." else "."
    readable = NUMBER.fullmatch(text) and other_mark not in text
    return float(text.replace(",", ".")) if readable else np.inf


def as_word(cell: object) -> str:
    """Letter case, spacing and the kind of apostrophe make no difference."""
    return " ".join(str(cell).replace("’", "'").casefold().split())


def _is_logical(values: Any) -> bool:
    return getattr(getattr(values, "dtype", None), "kind", "") == "b"


def _distinct(values: Any) -> tuple[IntArray, list[Any]]:
    import pandas as pd

    try:
        places, found = pd.factorize(values)
    except TypeError:  # cells that are lists, say
        places, found = pd.factorize(np.array([*map(str, values)], object))
    return np.where(places < 0, len(found), places), [*found.tolist(), ""]
