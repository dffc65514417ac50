"""Anything that holds a table, as rows: a file, a data frame, a dict or an array."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from mixteach.tables.cells import ABOUT, Cells, about, number_in
from mixteach.tables.doubts import Reading
from mixteach.tables.errors import InputError
from mixteach.tables.identity import id_column
from mixteach.tables.ids import tidy_ids
from mixteach.tables.layout import HeaderTest, Layout, heads_any_of
from mixteach.tables.limits import MAX_COLUMNS, file_bytes, require_at_most
from mixteach.tables.missing import plain
from mixteach.tables.names import distinct_names, id_candidates, named
from mixteach.tables.non_subjects import without_headings, without_summaries
from mixteach.tables.rows import UNNAMED, Rows

if TYPE_CHECKING:
    import pandas as pd


def read_table(
    path: str | PathLike[str],
    id: str | None = None,
    missing: Any = None,
    *,
    sheet: int | str | None = None,
) -> "pd.DataFrame":
    """A text table, an .xlsx workbook, an SPSS .sav or a Stata .dta, as a data frame.

    The column `id` becomes the index. Blanks, and the codes in `missing`, become NaN:
    give one code, a list, or a dict of either by column. Value labels become ordered
    categories. Titles, further headings and a labelled row of totals are passed over.

    Nothing is asked here, as most columns may never be used. A fit asks about its own.
    """
    rows = as_rows(Path(path), id=id, sheet=sheet)
    id_name = id_column(rows, id, ())
    rows, reading = without_summaries(rows, id_name, None), Reading(missing)
    frame = as_frame(rows.only(rows.filled()), id_name, reading)
    reading.settle()
    return frame.set_index(id_name) if id and id_name else frame


def as_frame(rows: Rows, id_name: str | None, reading: Reading) -> "pd.DataFrame":
    """Rows with their ids tidied and their missing values NaN. It remembers its file."""
    import pandas as pd

    reading.columns += rows.names
    frame = pd.DataFrame(
        {
            name: tidy_ids(cells.given) if name == id_name else _tidy(cells, reading)
            for name in rows.names
            for cells in [rows.cells(name)]
        }
    )
    real = [name for name in rows.names if reading.missing.is_settled(name)]
    frame.attrs[ABOUT] = {**about(rows.frame), "source": rows.source, "real": real}
    return frame


def _tidy(cells: Cells, reading: Reading) -> Any:
    """Numbers as numbers, whatever the file's decimal mark, even beside words."""
    import pandas as pd

    absent, column = reading.absent(cells), cells.given
    if cells.order is not None:
        return column.mask(absent).cat.remove_unused_categories()
    if column.dtype.kind != "O":
        return column.mask(absent)
    cells.refuse_grouped(~absent)
    places, values = cells.distinct
    tidy = [
        plain(number) if np.isfinite(number) and not isinstance(value, bool) else value
        for value in values
        for number in [number_in(value, cells.decimal)]
    ]
    mixed = np.where(absent, np.nan, np.array(tidy, object)[places])
    return pd.Series(mixed, column.index).infer_objects()


def as_rows(
    table: Any,
    wanted: Sequence[str] = (),
    id: str | None = None,
    sheet: int | str | None = None,
    source: str = UNNAMED,
) -> Rows:
    """A table as it stands, less any further headings below its header.

    In a file, the `wanted` columns help to find the header, and ids keep their spelling.
    """
    import pandas as pd

    if isinstance(table, Rows):
        return table
    if isinstance(table, str | PathLike):

        def id_names(layout: Layout) -> list[str | None]:
            return [named(id, layout.names), *id_candidates(layout.names)]

        rows = read_file(Path(table), heads_any_of([*wanted]), id_names, sheet)
        return replace(rows, given=table)
    try:
        frame = pd.DataFrame(table)
    except (TypeError, ValueError) as error:
        raise InputError(
            f"{source} cannot be read ({error})",
            "give a file's path, a data frame, or a dict of equally long columns",
        ) from None
    frame.attrs = getattr(table, "attrs", {})
    numbered = isinstance(frame.columns, pd.RangeIndex)
    headings = [f"column {j + 1}" for j in frame.columns] if numbered else frame.columns
    frame = frame.set_axis(distinct_names(headings), axis="columns")
    rows = Rows(about(table).get("source", source), frame, given=table)
    return without_headings(rows)


def read_file(
    path: Path,
    is_header: HeaderTest,
    as_text: Callable[[Layout], Collection[str | None]],
    sheet: int | str | None = None,
    content: bytes | None = None,
) -> Rows:
    """The one reader of tables in files.

    `as_text` is shown the layout before the rest is read, and names the columns that must
    keep their spelling. With `content`, nothing is read from the disk.
    """
    from mixteach.tables.delimited import TextTable
    from mixteach.tables.labelled import SUFFIXES, read_labelled
    from mixteach.tables.workbook import WorkbookTable, is_workbook

    path = path.expanduser()
    content = file_bytes(path) if content is None else content
    if sheet is not None and not is_workbook(content):
        raise InputError(f"{path.name} is no workbook, and has no sheets", "choose none")
    if path.suffix.lower() in SUFFIXES:
        return replace(read_labelled(path), path=path)
    table: TextTable | WorkbookTable
    if is_workbook(content):
        table = WorkbookTable(content, path, sheet, is_header)
    else:
        table = TextTable(content, path.name, is_header)
    if not table.layout.body:
        raise InputError(f"{table.source} has no rows of data", "export the table again")
    require_at_most(MAX_COLUMNS, len(table.layout.names), "columns", table.source)
    rows = without_headings(table.rows(as_text(table.layout)))
    return replace(rows, frame=rows.frame.reset_index(drop=True), before=None, path=path)
