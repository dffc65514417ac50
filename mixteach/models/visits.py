"""Tables with a row per visit: checked, and boiled down to a line per subject.

pandas loads on first use, which keeps `import mixteach.models` quick.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from mixteach.core.checks import FloatArray, refuse_first
from mixteach.models.model import BoolArray


class Lines(NamedTuple):
    """Each subject's least-squares line: all that a normal likelihood needs of a record."""

    visits: FloatArray
    mean_time: FloatArray
    mean_value: FloatArray
    time_spread: FloatArray  # Σ (t − mean t)²
    slope: FloatArray  # 0 for a subject seen at one time only
    residual: FloatArray  # the sum of squares about the line

    def noise(self) -> float:
        """The standard deviation about the lines; 0 if they leave nothing to judge by."""
        spare = np.sum(self.visits - 1 - (self.time_spread > 0))
        return float(np.sqrt(self.residual.sum() / spare)) if spare > 0 else 0.0


class Visits:
    """The named columns of a table as numbers. Subjects come in sorted order of id."""

    def __init__(self, table: Any, columns: Sequence[str]) -> None:
        import pandas as pd

        wanted = ", ".join(map(str, ["id", *columns]))
        try:
            frame = pd.DataFrame(table)
        except (TypeError, ValueError) as error:
            raise ValueError(
                f"table cannot be read ({error}); give a data frame, or a dict of equally "
                f"long columns, with {wanted}."
            ) from None

        def column(name: str) -> "pd.Series":
            labels = [str(label).strip().lower() for label in frame.columns]
            exact = np.flatnonzero(frame.columns == name)
            found = (
                exact if exact.size else np.flatnonzero(np.isin(labels, str(name).lower()))
            )
            if len(found) != 1:
                raise ValueError(
                    f"table has {'more than one' if len(found) else 'no'} column {name!r}; "
                    f"it needs {wanted}, and has {', '.join(map(str, frame.columns))}."
                )
            return frame.iloc[:, found[0]]

        raw = {name: column(name) for name in ["id", *columns]}
        if frame.empty:
            raise ValueError("table has no rows; give a row for each visit.")
        self.subject, ids = pd.factorize(raw.pop("id"), sort=True)
        self.ids = ids.rename("id")
        if self.subject.min() < 0:
            row = self.subject.argmin() + 1
            raise ValueError(f"table, row {row}: id is missing; say whose visit this is.")
        self.columns = {
            name: pd.to_numeric(cells, errors="coerce").to_numpy(float, na_value=np.nan)
            for name, cells in raw.items()
        }
        for name, cells in raw.items():
            if cells.dtype.kind in "mM":
                raise ValueError(
                    f"table: {name} holds dates or durations; give plain numbers, such as "
                    "hours or years since each subject's start."
                )
            self._require_numbers(name, cells)

    def _require_numbers(self, name: str, cells: Any) -> None:
        def problem(row: int) -> str:
            cell = "missing" if cells.isna().iloc[row] else f'"{cells.iloc[row]}"'
            return f"{name} is {cell}; give a finite number, or leave that row out."

        self.refuse(~np.isfinite(self[name]), problem)

    def __getitem__(self, name: str) -> FloatArray:
        return self.columns[name]

    def refuse(self, bad: BoolArray, problem: Callable[[int], str]) -> None:
        """Raise for the first row that `bad` marks, naming its subject."""

        def message(row: int) -> str:
            subject = self.ids[self.subject[row]]
            return f"table, subject {subject}, row {row + 1}: {problem(row)}"

        refuse_first(bad, message)

    def require(self, name: str, good: BoolArray, remedy: str) -> None:
        self.refuse(~good, lambda row: f"{name} is {self[name][row]:g}; {remedy}.")

    def require_variation(self, name: str) -> None:
        if np.ptp(self[name]) == 0:
            raise ValueError(
                f"table: {name} is constant, {self[name][0]:g} in every row, so the model "
                "cannot be fitted; check that this is the right column."
            )

    def per_subject(self, name: str) -> FloatArray:
        """A column that must not change from one of a subject's rows to the next."""
        values = self[name]
        first = values[np.unique(self.subject, return_index=True)[1]]
        self.refuse(
            values != first[self.subject],
            lambda row: (
                f"{name} is {values[row]:g} here but {first[self.subject[row]]:g} in the "
                "subject's first row; give one value per subject, repeated in each row."
            ),
        )
        return first

    def lines(self, time: FloatArray, value: FloatArray, kept: Any = slice(None)) -> Lines:
        subject, time, value = self.subject[kept], time[kept], value[kept]

        def total(terms: FloatArray) -> FloatArray:
            return np.bincount(subject, terms, len(self.ids)).astype(float)

        visits = total(np.ones(len(subject)))
        mean_time, mean_value = (total(v) / np.maximum(visits, 1) for v in (time, value))
        lag, rise = time - mean_time[subject], value - mean_value[subject]
        lag[abs(lag) < 1e-13 * abs(time)] = 0  # repeats at one time, but for rounding
        spread = total(lag**2)
        slope = total(lag * rise) / np.where(spread > 0, spread, 1)
        residual = total((rise - slope[subject] * lag) ** 2)
        return Lines(visits, mean_time, mean_value, spread, slope, residual)


def standardised(values: FloatArray) -> FloatArray:
    return (values - values.mean()) / (values.std() or 1)
