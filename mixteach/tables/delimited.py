"""Text tables, however they were saved: finds the separator and the decimal mark."""

import re
from collections import Counter
from collections.abc import Collection
from itertools import islice

from mixteach.tables.errors import InputError
from mixteach.tables.layout import SAMPLE_ROWS, HeaderTest, Records, find_layout, is_number
from mixteach.tables.limits import MAX_COLUMNS
from mixteach.tables.rows import Rows
from mixteach.tables.text import parse, plain_text, records, without_stray_quotes

SEPARATORS = "\t;,| "
SAMPLE_BYTES = 1_000_000


class TextTable:
    """Its layout is known from the first rows; `rows` reads the rest."""

    def __init__(self, data: bytes, source: str, is_header: HeaderTest) -> None:
        self.source, self._text = source, plain_text(data, source)
        head = self._text[:SAMPLE_BYTES]
        if len(self._text) > len(head):
            head = head.rpartition(b"\n")[0] or head
        top = b"".join(head.splitlines(True)[: 10 * SAMPLE_ROWS])
        samples = {
            mark: list(islice(records(without_stray_quotes(top, mark), mark), SAMPLE_ROWS))
            for mark in SEPARATORS
        }

        # Try the likeliest separator first, and take one that gives the header looked for.
        # Spaces are the last resort: splitting on them also splits tabs and headings.
        likeliest = sorted(SEPARATORS, key=lambda m: _fit(samples[m], m), reverse=True)
        marks = [mark for mark in likeliest if mark != " "] + [" "] * (likeliest[0] == " ")
        layouts = {mark: find_layout(samples[mark], is_header) for mark in marks}
        self._separator = next((m for m in marks if layouts[m].recognised), likeliest[0])
        self.layout = layouts[self._separator]
        if not self.layout.body and len(self._text) > SAMPLE_BYTES:
            raise InputError(
                f"{source} has no rows in its first {SAMPLE_BYTES:,} bytes",
                f"give each subject a line, with at most {MAX_COLUMNS:,} columns",
            )

    def rows(self, id_names: Collection[str | None]) -> Rows:
        layout, separator = self.layout, self._separator
        text = _without_empty_tail(without_stray_quotes(self._text, separator), separator)
        start = sum(map(len, text[:SAMPLE_BYTES].splitlines(True)[: layout.header_line]))
        decimal = layout.decimal_mark() or self._late_decimal_mark(text)
        rows = parse(text, self.source, layout.names, id_names, separator, decimal, start)
        self._refuse_notes(text)
        return rows

    def _late_decimal_mark(self, text: bytes) -> str:
        """For a table with no fraction in its first rows."""
        # 1,234 could be a number of thousands, but 12,5 and 0,125 cannot.
        digits = rb"(?:(?<=\d%b)(?:\d\d?|\d{4,})(?![\d.,])|(?<=\b0%b)\d)"
        comma = b"," + digits % (b",", b",")
        if self._separator == ",":
            comma = rb'"-?\d+' + comma + rb'\d*"' if b'"' in text else rb"(?!)"
        point = rb"(?<![\d.])\d++\." + digits % (rb"\.", rb"\.")
        # Semicolons go with decimal commas, and there 1.220 may be a number of thousands.
        likely = re.search(comma, text) or (self._separator == ";" and b"." in text)
        return "," if likely and not re.search(point, text) else "."

    def _refuse_notes(self, text: bytes) -> None:
        """A note above or below the data would pass for a subject without probabilities."""
        width = self.layout.width
        last = records(text[text.rfind(b"\n", 0, -1) + 1 :], self._separator)
        for line, fields in [*self.layout.body, *((0, fields) for _, fields in last)]:
            if len(fields) == 1 < width:
                line = line or text.count(b"\n", 0, -1) + 1
                raise InputError(
                    f"{self.source}, line {line}: {fields[0][:40]!r} starts a note or a "
                    "row cut short, and not a subject",
                    "remove it",
                )


def _fit(rows: Records, separator: str) -> tuple[bool, float, int]:
    """Whether a separator gives even rows under worded headings, and how many numbers."""
    lower = [row for _, row in rows[len(rows) // 2 :][-20:]]
    fields = [field for row in lower for field in row if field]
    width, even = (Counter(map(len, lower)) or Counter([1])).most_common(1)[0]
    worded = (row for _, row in rows if not any(map(is_number, row)))
    heading = next((row for row in worded if len(row) == width), None)
    # Under a lone heading, "Lee, Ann" is one name.
    lone = separator == "," and width == 2 and rows[1:] and rows[1][1] is heading
    headed = separator != " " and width > 1 and even > 0.7 * len(lower) and bool(heading)
    lone = (
        lone
        and len(rows[0][1]) == 1
        and rows[1][0] == rows[0][0] + 1
        and " " not in rows[0][1][0]
    )
    share = sum(map(is_number, fields)) / max(len(fields), 1)
    return headed and not lone, share, -len(fields)


def _without_empty_tail(text: bytes, separator: str) -> bytes:
    """Spreadsheets leave rows of bare separators below the data."""
    filler = b' \n"' + separator.encode()
    tail = text[-1000:] if text[-1000:].rstrip(filler) else text  # seldom copy it all
    line_end = tail.find(b"\n", len(tail.rstrip(filler))) + 1
    return text[: line_end - len(tail)] if 0 < line_end < len(tail) else text
