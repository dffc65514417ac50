"""Tables with a row per visit, read and checked.

pandas loads on first use, which keeps `import mixteach.models` quick.
"""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from mixteach.core.checks import FloatArray, refuse_first
from mixteach.display.words import counted, series
from mixteach.models.model import BoolArray
from mixteach.models.tables import numbers_in, without_blanks
from mixteach.tables import Subjects
from mixteach.tables.ids import id_texts, tidy_ids

if TYPE_CHECKING:
    import pandas as pd


class Visits:
    """The named columns of a table. Subjects come in sorted order of id.

    A visit with no value of the marker is left out, and so is a subject with none at all.
    """

    def __init__(self, table: Any, marker: str, columns: Sequence[str]) -> None:
        import pandas as pd

        cells = _find_columns(table, ["id", *columns])
        labels = tidy_ids(cells.pop("id"))
        measured = cells[marker].notna().to_numpy()
        if not measured.any():
            raise ValueError(
                f"table has no rows with a {marker}; give a row for each visit."
            )
        self.marker, self.rows = marker, np.flatnonzero(measured)
        self._cells = {name: column[measured] for name, column in cells.items()}
        self._numbers: dict[str, FloatArray] = {}
        self.subject, ids = pd.factorize(labels[measured], sort=True)
        self.ids = ids.rename("id")
        if self.subject.min() < 0:
            row = self.rows[self.subject.argmin()] + 1
            raise ValueError(f"table, row {row}: id is missing; say whose visit this is.")
        unmeasured = labels[~measured].dropna()
        self.left_out = len(unmeasured)
        absent = id_texts(pd.Index(unmeasured[~unmeasured.isin(ids)].unique()))
        self._first_rows = np.unique(self.subject, return_index=True)[1]
        self.subjects = Subjects(len(ids), self.ids, absent)

    def __getitem__(self, name: str) -> FloatArray:
        """A column of finite numbers."""
        if name not in self._numbers:
            numbers = numbers_in(self._cells[name])
            self._require_cells(name, np.isfinite(numbers), "a finite number")
            self._numbers[name] = numbers
        return self._numbers[name]

    def levels(self, name: str) -> list[str]:
        """The categories of a column of words, or of a categorical; none for numbers."""
        cells = self._cells[name]
        if hasattr(cells, "cat"):
            found = cells.cat.remove_unused_categories().cat.categories
        elif np.isfinite(numbers_in(cells)).mean() > 0.5 or cells.isna().all():
            return []
        else:
            found = sorted(cells.dropna().unique(), key=_folded)
        return list({_folded(level): str(level).strip() for level in found}.values())

    def per_subject(self, name: str, levels: Sequence[str] = ()) -> FloatArray:
        """A column that must not change from one of a subject's rows to the next.

        With `levels`, each value is its place among them.
        """
        cells = self._cells[name]
        if levels:
            places = {_folded(level): place for place, level in enumerate(levels)}
            values = np.array([places.get(_folded(cell), np.nan) for cell in cells], float)
            self._require_cells(name, ~np.isnan(values), f"one of {series(levels, 8)}")
        else:
            values = self[name]
        first = self._first_rows[self.subject]
        self.refuse(
            values != values[first],
            lambda row: (
                f"{name} is {cells.iloc[row]} here but {cells.iloc[first[row]]} in the "
                "subject's first row; give one value per subject, repeated in each row."
            ),
        )
        return values[self._first_rows]

    def notes(self) -> list[str]:
        if not self.left_out:
            return []
        absent = len(self.subjects.left_out)
        also = f", and so {counted(absent, 'subject')} with none at all" if absent else ""
        return [f"Left out {counted(self.left_out, 'visit')} with no {self.marker}{also}."]

    def _require_cells(self, name: str, good: BoolArray, wanted: str) -> None:
        def problem(row: int) -> str:
            cells = self._cells[name]
            cell = "missing" if cells.isna().iloc[row] else f'"{cells.iloc[row]}"'
            return f"{name} is {cell}; give {wanted}, or leave that row out."

        self.refuse(~good, problem)

    def refuse(self, bad: BoolArray, problem: Callable[[int], str]) -> None:
        """Raise for the first row that `bad` marks, naming its subject."""

        def message(row: int) -> str:
            subject = self.ids[self.subject[row]]
            return f"table, subject {subject}, row {self.rows[row] + 1}: {problem(row)}"

        refuse_first(bad, message)

    def require(self, name: str, good: BoolArray, remedy: str) -> None:
        self.refuse(~good, lambda row: f"{name} is {self[name][row]:g}; {remedy}.")

    def require_variation(self, name: str) -> None:
        if np.ptp(self[name]) == 0:
            raise ValueError(
                f"table: {name} is constant, {self[name][0]:g} in every row, so the model "
                "cannot be fitted; check that this is the right column."
            )


def _folded(cell: object) -> str:
    return str(cell).strip().casefold()


def _find_columns(table: Any, names: Sequence[str]) -> dict[str, "pd.Series"]:
    """The columns of these names, in any letter case."""
    import pandas as pd

    wanted = ", ".join(map(str, names))
    try:
        frame = pd.DataFrame(table)
    except (TypeError, ValueError) as error:
        raise ValueError(
            f"table cannot be read ({error}); give a data frame, or a dict of equally "
            f"long columns, with {wanted}."
        ) from None
    folded = np.array([_folded(label) for label in frame.columns])
    columns = {}
    for name in names:
        exact = np.flatnonzero(frame.columns == name)
        found = exact if exact.size else np.flatnonzero(folded == _folded(name))
        if len(found) != 1:
            raise ValueError(
                f"table has {'more than one' if len(found) else 'no'} column {name!r}; "
                f"it needs {wanted}, and has {', '.join(map(str, frame.columns))}."
            )
        cells = frame.iloc[:, found[0]]
        columns[name] = cells if name == "id" else without_blanks(cells)
    return columns
