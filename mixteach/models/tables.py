"""Tables with a row per subject and a column per measurement or item."""

from typing import TYPE_CHECKING, Any

from mixteach.core.checks import FloatArray
from mixteach.tables import Subjects
from mixteach.tables.ids import tidy_ids
from mixteach.tables.names import distinct_names, id_candidates, is_row_names

if TYPE_CHECKING:
    import pandas as pd

BLANKS = ("", ".", "NA", "N/A", "NAN")


def subject_table(table: Any) -> tuple["pd.DataFrame", Subjects]:
    """The table's columns, and who its rows are. Rows with no values are left out.

    A column of ids becomes the index. Blank cells become NaN.
    """
    import pandas as pd

    try:
        frame = pd.DataFrame(table)
    except (TypeError, ValueError) as error:
        raise ValueError(
            f"table cannot be read ({error}); give a data frame with a row per subject."
        ) from None
    numbered = isinstance(frame.columns, pd.RangeIndex)
    headings = [f"column {j + 1}" for j in frame.columns] if numbered else frame.columns
    frame.columns = names = distinct_names(headings)
    for name, kind in zip(names, frame.dtypes, strict=True):
        if is_row_names(name):
            frame = frame.drop(columns=name)
        elif kind.kind == "O":
            frame = frame.assign(**{name: without_blanks(frame[name])})
    for name in id_candidates(list(frame.columns)):
        cells = frame[name].dropna()
        if cells.dtype.kind != "f" or (cells % 1 == 0).all():
            if not cells.is_unique:
                raise ValueError(
                    f"table: {name} looks like the subjects' ids, but repeats "
                    f"{cells[cells.duplicated()].iloc[0]}; give one row per subject, or "
                    "rename the column if it holds no ids."
                )
            frame = frame.drop(columns=name).set_index(tidy_ids(frame[name]))
            break
    filled = pd.notna(frame.to_numpy()).any(axis=1)
    if not filled.any():
        raise ValueError("table has no values; give a row for each subject.")
    everyone = Subjects(len(frame), frame.index)
    return frame[filled], everyone.only(filled.nonzero()[0])


def without_blanks(cells: "pd.Series") -> "pd.Series":
    """NaN for text that only says that there is no value."""
    if cells.dtype.kind != "O":
        return cells
    return cells.mask(cells.astype(str).str.strip().str.upper().isin(BLANKS))


def numbers_in(cells: "pd.Series") -> FloatArray:
    """NaN for each cell that holds no number."""
    import pandas as pd

    if cells.dtype.kind in "mM":
        raise ValueError(
            f"table: {cells.name} holds dates or durations; give plain numbers, such as "
            "hours or years since each subject's start."
        )
    numbers = pd.to_numeric(cells, errors="coerce") if cells.dtype.kind == "O" else cells
    return numbers.to_numpy(float, na_value=float("nan"))
