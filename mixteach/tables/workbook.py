"""Excel workbooks, read cell by cell."""

import io
import warnings
import zipfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from mixteach.tables.cells import Cells
from mixteach.tables.errors import InputError, SeveralSheets
from mixteach.tables.layout import SAMPLE_ROWS, HeaderTest, Layout, find_layout
from mixteach.tables.limits import (
    MAX_BYTES,
    MAX_CELLS,
    require_at_most,
    require_readable_shape,
)
from mixteach.tables.names import listed, place_among
from mixteach.tables.rows import Rows


def is_workbook(data: bytes) -> bool:
    return data.startswith(b"PK\x03\x04")


class WorkbookTable:
    """The sheet that was asked for, or else the one with a fitting header."""

    def __init__(
        self, data: bytes, path: Path, sheet: int | str | None, is_header: HeaderTest
    ) -> None:
        import openpyxl  # slow to load, and few files need it

        with _reading(path), zipfile.ZipFile(io.BytesIO(data)) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
        require_at_most(MAX_BYTES, unpacked, "bytes once unpacked", path.name)
        with _reading(path):
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            pages = book.worksheets
            titles, page = [page.title for page in pages], pages[0]
        if sheet is not None:
            page = pages[place_among(titles, sheet, path.name)]
        elif len(pages) > 1:
            layouts = {page: _layout(page, path, is_header) for page in pages}
            fitting = [page for page in pages if layouts[page].recognised] or [
                page for page in pages if len(layouts[page].body) > 1 < layouts[page].width
            ]
            if len(fitting) > 1:
                raise SeveralSheets(
                    f"{path.name} has such a table on several sheets "
                    f"({listed([page.title for page in fitting])})",
                    "save the one that you want as a file of its own, or read it with "
                    f"read_table(path, sheet={fitting[0].title!r})",
                )
            page = fitting[0] if fitting else page
        self.source = path.name if len(pages) == 1 else f"{path.name}, sheet {page.title!r}"
        self.layout = _layout(page, path, is_header)
        self._page, self._path = page, path

    def rows(self, id_names: Collection[str | None]) -> Rows:
        names, decimal = self.layout.names, self.layout.decimal_mark() or "."
        body = {
            number: cells[: len(names)] + [None] * (len(names) - len(cells))
            for number, cells in _filled_rows(self._page, self._path)
            if number > self.layout.header_line
        }
        frame = pd.DataFrame(list(body.values()), columns=names, dtype=object)
        for name in set(names) - set(id_names):
            numbers = Cells(name, frame[name], str, decimal).numbers  # some are text
            if not np.isinf(numbers).any():
                frame[name] = frame[name].infer_objects()
                frame[name] = numbers if frame[name].dtype.kind == "O" else frame[name]
        return Rows(self.source, frame, list(body).__getitem__, decimal)


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles and extensions that we ignore
            yield
    except Exception as error:  # a damaged workbook can raise almost anything
        raise InputError(
            f"{path.name} cannot be opened as an .xlsx workbook ({type(error).__name__})",
            "save it again as .xlsx or as CSV",
        ) from None


def _all_rows(page: Any, path: Path) -> Iterator[tuple[object, ...]]:
    with _reading(path):
        page.reset_dimensions()  # some programs state a wrong size
        yield from page.iter_rows(values_only=True)


def _filled_rows(page: Any, path: Path) -> Iterator[tuple[int, list[object]]]:
    """The number and cells of each row that has any, up to its last."""
    width = visited = 0
    for number, row in enumerate(_all_rows(page, path), start=1):
        cells = list(row)
        while cells and cells[-1] in (None, ""):
            cells.pop()
        width = max(width, len(cells))
        visited += len(row)  # a cell that is only formatted takes time too
        require_at_most(MAX_CELLS, visited, "cells or more", path.name)
        require_readable_shape(number, width, path.name)
        if cells:
            yield number, cells


def _layout(page: Any, path: Path, is_header: HeaderTest) -> Layout:
    top = list(islice(_filled_rows(page, path), SAMPLE_ROWS))
    width = max((len(cells) for _, cells in top), default=0)
    texts = [
        (number, ["" if c is None else str(c) for c in cells] + [""] * (width - len(cells)))
        for number, cells in top
    ]
    return find_layout(texts, is_header)
