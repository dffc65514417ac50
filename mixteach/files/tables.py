"""Text tables, however they were saved: finds the separator, the header and the ids."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from mixteach.files import columns
from mixteach.files.choices import Choices
from mixteach.files.limits import MAX_COLUMNS, require_at_most
from mixteach.files.posteriors import Posteriors, gather, no_set_fits, sets_that_fit
from mixteach.files.sheet import MISSING, NUMBER, Sheet, parse, plain_text, records

SEPARATORS = "\t;,| "
SAMPLE_BYTES, SAMPLE_ROWS = 1_000_000, 120
SUMMARY_ROWS = ("total", "mean", "average")
Rows = list[tuple[int, list[str]]]  # line number, fields


@dataclass(frozen=True)
class Layout:
    separator: str
    header_line: int  # the line above the data
    header: list[str] | None
    body: Rows  # the first rows of data
    recognised: bool  # whether the header holds the probability columns


def read_table(data: bytes, path: Path, choices: Choices) -> Posteriors:
    choices.refuse("a text table", "table", "class_variable")
    text = plain_text(data, path.name)
    sheet, choices = table_sheet(text, path.name, choices, path if text is data else None)
    return gather(sheet, choices, paths=(path,))


def table_sheet(
    text: bytes, source: str, choices: Choices, saved: Path | None = None
) -> tuple[Sheet, Choices]:
    """The table in this text, and the choices with its id column filled in."""
    layout = find_layout(text, choices)
    if not layout.body and len(text) > SAMPLE_BYTES:
        raise ValueError(
            f"{source} has no rows in its first {SAMPLE_BYTES:,} bytes; give each subject "
            f"a line, with at most {MAX_COLUMNS:,} columns."
        )
    if not layout.body:
        raise ValueError(f"{source} has no rows of data; export the posteriors again.")
    unnamed = not (layout.header or choices.probability_names)
    if unnamed and layout.body[0][1] == ["0.0", "1.0"]:
        raise ValueError(
            f"{source} starts with 0.0 and 1.0, which could be a header or a subject. "
            "Give --columns 0.0,1.0 if it is the header, or --columns V1,V2 if it is not."
        )
    names = _names(layout)
    require_at_most(MAX_COLUMNS, len(names), "columns", source)
    if layout.header and not layout.recognised and not choices.probability_names:
        raise no_set_fits(f"the header of {source} (line {layout.header_line})", names)
    if choices.ids is None:
        id_name = columns.usual_id(names) or _leading_labels(names, layout)
    else:
        id_name = columns.find(choices.ids, names, source)
    start = sum(map(len, text[:SAMPLE_BYTES].splitlines(True)[: layout.header_line]))
    whole, text = text, _without_empty_tail(text, layout.separator)
    # pandas skips lines by looser rules than it reads them, so allow one plain header.
    if text is not whole or layout.header_line > 1 or b' "' in text[:start]:
        saved = None
    decimal = _decimal(text, layout)
    sheet = parse(text, source, names, id_name, layout.separator, decimal, start, saved)
    _refuse_notes(text, layout, source)
    if unnamed and not sets_that_fit(sheet):
        raise no_set_fits(
            f"{source}, which has no header (for Mplus, give the .out)", names
        )
    return sheet, replace(choices, ids=id_name)


def find_layout(text: bytes, choices: Choices) -> Layout:
    """Try the separator that yields most numbers first, and take one that has a header."""
    head = text[:SAMPLE_BYTES]
    if len(text) > len(head):
        head = head.rpartition(b"\n")[0] or head
    samples = {mark: list(islice(records(head, mark), SAMPLE_ROWS)) for mark in SEPARATORS}

    def numbers_found(separator: str) -> tuple[int, int]:
        fields = [field for _, row in samples[separator][-20:] for field in row if field]
        return sum(map(_is_number, fields)), -len(fields)

    likeliest = sorted(SEPARATORS, key=numbers_found, reverse=True)
    wanted = choices.probability_names
    # Spaces come last: splitting on them would also split tabs, and lose empty cells.
    for mark in sorted(likeliest, key=lambda mark: mark == " "):
        if (layout := _layout(samples[mark], mark, wanted)).recognised:
            return layout
    return _layout(samples[likeliest[0]], likeliest[0], wanted)


def _is_number(field: str) -> bool:
    return bool(NUMBER.fullmatch(field.strip()))


def _is_value(field: str) -> bool:
    return _is_number(field) or field.strip() in MISSING


def _usual_width(rows: Rows) -> int:
    widths = Counter(len(row) for _, row in rows if any(map(_is_value, filter(None, row))))
    return max(widths, key=lambda width: (widths[width], width), default=1)


def _layout(rows: Rows, separator: str, wanted: list[str]) -> Layout:
    """Pass over titles to the header. Failing that, go by the first full row."""
    width = _usual_width(rows)
    filled = [sum(map(bool, row)) for _, row in rows]
    enough = max(min(2, width), width - 1)
    top = next((index for index, cells in enumerate(filled) if cells >= enough), 0)
    for index, (line, row) in enumerate(rows):
        if len(row) >= width - 1 and _is_header(row, wanted, first=index <= top):
            return Layout(separator, line, row, rows[index + 1 :], True)
    if not rows:
        return Layout(separator, 0, None, [], False)
    # Above the first full row may lie subjects with gaps, and a header with gaps.
    while top and _is_data(rows[top][1]) and len(rows[top - 1][1]) == width:
        top -= 1
    line, row = rows[top]
    if _is_data(row):
        return Layout(separator, line - 1, None, rows[top:], False)
    return Layout(separator, line, row, rows[top + 1 :], False)


def _is_data(row: list[str]) -> bool:
    fraction = any(_is_number(cell) and not cell.strip().isdigit() for cell in row)
    return fraction or all(map(_is_value, row))


def _is_header(row: list[str], wanted: list[str], first: bool) -> bool:
    names = columns.distinct_names(row[: MAX_COLUMNS + 1])
    if wanted:
        return {name.casefold() for name in wanted} <= {name.casefold() for name in names}
    sets = columns.probability_sets(names)
    if any(not _is_number(found[0]) for found in sets):
        return True
    # pandas' header 0,1,2 could be data, so it must lead and hold no other number.
    numbers = {name for name in names if _is_number(name)}
    digits = any(set(found) == numbers and found[0].isdigit() for found in sets)
    return first and digits and row != ["1", "0"]


def _names(layout: Layout) -> list[str]:
    widest = max(len(row) for _, row in layout.body)
    if layout.header is None:
        return [f"V{place}" for place in range(1, _usual_width(layout.body) + 1)]
    header = layout.header
    if any("".join(row[len(header) :]).strip() for _, row in layout.body):
        # R's write.table gives its row names no heading.
        row_names = _usual_width(layout.body) == len(header) + 1
        return columns.distinct_names([""] * row_names + header)
    return columns.distinct_names(header + [""] * (widest - len(header)))


def _leading_labels(names: list[str], layout: Layout) -> str | None:
    """The first column, if it is R's row names, pandas' index or distinct words."""
    cells = [row[0].strip() for _, row in layout.body if row[0].strip()]
    words = not any(map(_is_value, cells))
    labels = names[0] == "unnamed_1" or (words and len(set(cells)) == len(cells))
    probability = any(names[0] in found for found in columns.probability_sets(names))
    return names[0] if cells and labels and not probability else None


def _decimal(text: bytes, layout: Layout) -> str:
    """The decimal mark of the fractions: 0,125 cannot be a number of thousands."""
    fractions = (
        re.match(r"\s*(?:0|1(?=.0+\s*$)|\d(?=.\d+[eE]-))([.,])\d", field)
        for _, row in layout.body
        for field in row
    )
    marks = Counter(fraction[1] for fraction in fractions if fraction)
    if not marks and layout.separator != ",":  # the first rows are all 0, 1 or missing
        return "," if b"0," in text and b"0." not in text else "."
    return "," if marks[","] > marks["."] else "."


def _without_empty_tail(text: bytes, separator: str) -> bytes:
    """Spreadsheets leave rows of bare separators below the data."""
    filler = b' \n"' + separator.encode()
    tail = text[-1000:] if text[-1000:].rstrip(filler) else text  # seldom copy it all
    line_end = tail.find(b"\n", len(tail.rstrip(filler))) + 1
    return text[: line_end - len(tail)] if 0 < line_end < len(tail) else text


def _refuse_notes(text: bytes, layout: Layout, source: str) -> None:
    """A note or a row of means, above or below the data, would pass for a subject."""
    width = _usual_width(layout.body)
    last = records(text[text.rfind(b"\n", 0, -1) + 1 :], layout.separator)
    for line, fields in [*layout.body, *((0, fields) for _, fields in last)]:
        summary = not line and fields[0].strip().casefold() in SUMMARY_ROWS
        if summary or len(fields) == 1 < width:
            line = line or text.count(b"\n", 0, -1) + 1
            raise ValueError(
                f"{source}, line {line}: {fields[0][:40]!r} starts a note, a total or "
                "a row cut short, and not a subject; remove it."
            )
