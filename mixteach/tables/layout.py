"""Where a table's header is, and what its columns are called, from its first rows."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from mixteach.tables.cells import BLANKS, NUMBER
from mixteach.tables.limits import MAX_COLUMNS
from mixteach.tables.names import distinct_names, named

SAMPLE_ROWS = 120
Records = list[tuple[int, list[str]]]  # line number, fields
# Whether a row is the header, given whether it is the first full row or above that.
HeaderTest = Callable[[list[str], bool], bool]


@dataclass(frozen=True)
class Layout:
    header_line: int  # the line above the data
    header: list[str] | None
    body: Records  # the first rows of data
    recognised: bool  # whether the header holds the columns that were looked for

    @property
    def width(self) -> int:
        return _usual_width(self.body)

    @property
    def names(self) -> list[str]:
        if self.header is None:
            return [f"V{place}" for place in range(1, self.width + 1)]
        header, widest = self.header, max(len(row) for _, row in self.body)
        if any("".join(row[len(header) :]).strip() for _, row in self.body):
            # R's write.table gives its row names no heading.
            return distinct_names([""] * (self.width == len(header) + 1) + header)
        return distinct_names(header + [""] * (widest - len(header)))

    def decimal_mark(self) -> str | None:
        """That of the fractions, if any: 0,125 cannot be a number of thousands."""
        fractions = (
            re.match(r"\s*(?:0|\d(?=.\d+[eE]-))([.,])\d", field)
            for _, row in self.body
            for field in row
        )
        marks = Counter(fraction[1] for fraction in fractions if fraction)
        return None if not marks else "," if marks[","] > marks["."] else "."


def find_layout(rows: Records, is_header: HeaderTest) -> Layout:
    """Pass over titles to the header. Failing that, go by the first full row."""
    width = _usual_width(rows)
    filled = [sum(map(bool, row)) for _, row in rows]
    enough = max(min(2, width), width - 1)
    top = next((index for index, cells in enumerate(filled) if cells >= enough), 0)
    for index, (line, row) in enumerate(rows):
        if len(row) >= width - 1 and is_header(row[: MAX_COLUMNS + 1], index <= top):
            return Layout(line, row, rows[index + 1 :], True)
    if not rows:
        return Layout(0, None, [], False)
    # Above the first full row may lie subjects with gaps, and a header with gaps.
    while top and _is_data(rows[top][1]) and len(rows[top - 1][1]) == width:
        top -= 1
    # A title or a date may fill all but one cell of a narrow table.
    while top + 2 < len(rows) and filled[top] <= 2 and _heads_better(rows, top, width):
        top += 1
    line, row = rows[top]
    if _is_data(row):
        return Layout(line - 1, None, rows[top:], False)
    return Layout(line, row, rows[top + 1 :], False)


def _heads_better(rows: Records, top: int, width: int) -> bool:
    """Whether this row has a gap, and the next full one has only words that never recur."""
    (_, row), *below = rows[top:]
    below = [
        (line, cells) for line, cells in below if all(cells[1:]) and len(cells) == width
    ]
    if not below or (all(row[1:]) and len(row) >= width) or _is_data(row):
        return False
    (_, heading), *body = below
    recurs = any(a == b for _, cells in body for a, b in zip(heading, cells, strict=True))
    return not (recurs or any(map(_is_value, heading[1:])) or is_number(heading[0]))


def heads_any_of(wanted: Sequence[str]) -> HeaderTest:
    def is_header(row: list[str], _: bool) -> bool:
        names = [cell.strip() for cell in row if cell.strip()]
        return len(names) > 1 and any(named(name, names) for name in wanted)

    return is_header


def is_number(field: str) -> bool:
    return bool(NUMBER.fullmatch(field.strip()))


def _is_value(field: str) -> bool:
    return is_number(field) or field.strip() in BLANKS


def _is_data(row: list[str]) -> bool:
    fraction = any(is_number(cell) and not cell.strip().isdigit() for cell in row)
    return fraction or all(map(_is_value, row))


def _usual_width(rows: Records) -> int:
    valued = [row for _, row in rows if any(map(_is_value, filter(None, row)))]
    widths = Counter(map(len, valued or [row for _, row in rows]))
    return max(widths, key=lambda width: (widths[width], width), default=1)
