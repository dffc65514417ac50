"""Delimited text, parsed into rows that remember their lines."""

import csv
import io
import re
import warnings
from collections.abc import Collection, Iterator, Sequence
from itertools import islice

import pandas as pd

from mixteach.tables.cells import BLANKS, NUMBER
from mixteach.tables.errors import InputError
from mixteach.tables.limits import require_readable_shape
from mixteach.tables.rows import Rows


def decoded(data: bytes) -> str:
    return data.decode(errors="backslashreplace")


def plain_text(data: bytes, source: str) -> bytes:
    """The file with one kind of line end and no byte-order mark."""
    if b"\0" in data:
        raise InputError(
            f"{source} is not plain text (it may be UTF-16, .xls or a program's own "
            "format)",
            "save it as CSV UTF-8 or as .xlsx",
        )
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return data.removeprefix(b"\xef\xbb\xbf")


def records(data: bytes, separator: str, start: int = 0) -> Iterator[tuple[int, list[str]]]:
    """The line number and fields of each row that is not blank, from byte `start` on."""
    stream, lines_above = io.BytesIO(data), data.count(b"\n", 0, start)
    stream.seek(start)
    lines: Iterator[str] = map(decoded, stream)
    if separator == " ":
        lines = (line.replace("\t", " ").strip() for line in lines)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    try:
        for fields in reader:
            if len(fields) > 1 or "".join(fields).strip():
                yield lines_above + reader.line_num, fields
    except csv.Error:  # a field without end; pandas goes on to say where
        return


def without_stray_quotes(text: bytes, separator: str) -> bytes:
    """A quote that opens a field and is not closed swallows lines up to the next quote.

    That is how a note of several lines is written. But where its line and the next are
    both whole rows, it is only a character that someone typed.
    """
    mark = re.escape(separator.encode())
    opening = rb'(?m)"(?<![^%b\n ]")(?:[^"\n]++|"")*+$' % mark
    if b'"' not in text or not re.search(opening, text):
        return text

    def fields(line: bytes) -> list[str]:
        return next(records(line, separator), (0, []))[1]

    def is_open(line: bytes) -> bool:
        return fields(line + b"\nmore") != fields(line + b"\n")

    def is_row(line: bytes) -> bool:
        cells = fields(line)
        return len(cells) >= width > 1 and any(NUMBER.fullmatch(cell) for cell in cells)

    lines, width, inside = text.split(b"\n"), 0, False
    filled = [number for number, line in enumerate(lines) if line.strip()]
    for place, number in enumerate(filled):
        line = lines[number]
        if inside:
            inside = line.count(b'"') % 2 == 0
        elif (quote := re.search(opening, line)) and is_open(line):
            mended = line[: quote.start()] + line[quote.start() + 1 :]
            width = width or (len(fields(lines[filled[place - 1]])) if place else 0)
            below = [lines[n].replace(b'"', b"") for n in filled[place + 1 : place + 2]]
            inside = not all(map(is_row, [mended, *below]))
            lines[number] = line if inside else mended
    return b"\n".join(lines)


def parse(
    data: bytes,
    source: str,
    names: Sequence[str],
    id_names: Collection[str | None],
    separator: str = " ",
    decimal: str = ".",
    start: int = 0,
) -> Rows:
    """The rows from byte `start` on. Ids keep their spelling: 007 is not 7."""
    lines = data.count(b"\n", start)
    require_readable_shape(lines, len(names), source)
    if lines * len(names) > 4 * len(data) + 1_000_000:
        raise InputError(f"{source} is mostly empty lines or short rows", "remove them")

    def refuse_long_rows(most: int | None) -> None:
        for line, fields in islice(records(data, separator, start), most):
            if len(fields) > len(names):
                raise InputError(
                    f"{source}, line {line}: there are {len(fields)} fields for "
                    f"{len(names)} columns",
                    "put quotes round text that holds the separator",
                )

    def line_of(row: int) -> int:
        return next(islice(records(data, separator, start), row, None), (lines, []))[0]

    def keeps_text(name: str) -> bool:
        return not _plain_integers(data, separator, start, names.index(name))

    refuse_long_rows(1)  # pandas would cut the first row short without a word
    stream = io.BytesIO(data)
    stream.seek(start)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", pd.errors.DtypeWarning)
            frame = pd.read_csv(
                stream,
                sep=r"\s+" if separator == " " else separator,
                decimal=decimal,
                names=names,
                index_col=False,
                dtype={name: object for name in id_names if name and keeps_text(name)},
                skipinitialspace=True,
                keep_default_na=False,
                na_values={name: BLANKS for name in names if name not in id_names},
                encoding_errors="backslashreplace",
            )
    except (ValueError, OverflowError) as error:
        refuse_long_rows(None)
        detail = " ".join(str(error).split())
        raise InputError(
            f"{source} cannot be read as a table ({detail})", "look for an unclosed quote"
        ) from None
    rows = Rows(source, frame, line_of, decimal, "line")
    if len(frame) < lines - 1 and b'"' in data:
        _refuse_swallowed_rows(rows, separator)
    return rows


def _plain_integers(data: bytes, separator: str, start: int, column: int) -> bool:
    """Whether a column loses nothing as numbers, which take far less time than text."""
    mark = re.escape(separator.encode())
    before = rb'(?:(?:"[^"\n]*+"|[^"\n%b]++)%b){%d}' % (mark, mark, column)
    lines = re.compile(rb"(?:%b[1-9]\d{0,14}%b.*+\n?)++" % (before, mark))
    return separator != " " and bool(lines.fullmatch(data, start))


def _refuse_swallowed_rows(rows: Rows, separator: str) -> None:
    """Whatever the quotes were meant for, no one cell holds whole rows of the table."""
    width = len(rows.names)

    def holds_rows(cell: object) -> bool:
        inner = cell.split("\n")[1:-1] if isinstance(cell, str) else []
        split = (line.split(separator.strip(" ") or None) for line in inner)
        return any(len(row) >= width and any(map(NUMBER.fullmatch, row)) for row in split)

    for name in rows.names:
        if rows.frame[name].dtype.kind == "O":
            rows.refuse(
                [*map(holds_rows, rows.frame[name].tolist())],
                lambda _: "a quote that ends here was opened several rows above",
                'remove the stray " from both lines',
            )
