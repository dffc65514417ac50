"""A table whose rows remember where they came from, so that a message can point at one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from mixteach.core.checks import FloatArray
from mixteach.tables.cells import Cells, refuse
from mixteach.tables.errors import Option
from mixteach.tables.names import find
from mixteach.tables.subjects import Subjects

if TYPE_CHECKING:
    import pandas as pd

UNNAMED = "the table"  # the source of one that came from no file


@dataclass(frozen=True, eq=False)
class Rows:
    source: str
    frame: "pd.DataFrame"
    line_of: Callable[[int], int] = lambda row: row + 1
    decimal: str = "."
    unit: str = "row"
    alias: Callable[[str], str] = str  # a column's name here, from the user's name for it
    notes: Sequence[str] = ()  # what was passed over
    path: Path | None = None
    given: Any = None  # the path or table that the user gave, which a remedy must edit
    before: Subjects | None = None  # the row labels, once some rows have been passed over

    @property
    def names(self) -> list[str]:
        return list(self.frame.columns)

    @property
    def everyone(self) -> Subjects:
        """The rows, by their labels."""
        return self.before or Subjects(len(self.frame), self.frame.index)

    def filled(self, apart_from: str | None = None) -> np.ndarray:
        filled = np.zeros(len(self.frame), bool)
        for name in (name for name in self.names if name != apart_from):
            empty = np.flatnonzero(~filled)
            filled[empty] = ~np.isnan(self.numbers(name, empty))
        return filled

    def find(self, wanted: object) -> str:
        """The column of this name, in any letter case."""
        return find(self.alias(str(wanted)), self.names, self.source)

    def place(self, row: int) -> str:
        return f"{self.source}, {self.unit} {self.line_of(row)}"

    def refuse(
        self, bad: ArrayLike, problem: Callable[[int], str], *remedy: str | Option
    ) -> None:
        """Raise for the first row that `bad` marks, and say how many it marks."""
        refuse(bad, self.place, problem, *remedy)

    def cells(self, name: str, rows: Any = slice(None)) -> Cells:
        return Cells(name, self.frame[name].iloc[rows], self.place, self.decimal)

    def numbers(self, name: str, rows: Any = slice(None)) -> FloatArray:
        return self.cells(name, rows).numbers

    def checked_numbers(self, name: str) -> FloatArray:
        cells = self.cells(name)
        remedy = "correct it, or leave it empty if it is missing"
        cells.refuse(np.isinf(cells.numbers), None, remedy)
        return cells.numbers

    def only(self, kept: np.ndarray, *notes: str) -> "Rows":
        """The rows that `kept` marks. They keep their labels and their lines."""
        if kept.all():
            return self
        places = np.flatnonzero(kept)
        return replace(
            self,
            frame=self.frame.iloc[places].infer_objects(),
            line_of=lambda row: self.line_of(int(places[row])),
            notes=[*self.notes, *notes],
            before=self.everyone.only(places, ()),
        )
