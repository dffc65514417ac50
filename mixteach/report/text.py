"""The report for a terminal."""

import math
import textwrap

from mixteach.display.numbers import number
from mixteach.display.table import text_table
from mixteach.display.words import visible
from mixteach.report.layout import Section, Spread, Table

WIDTH = 80
BARS = " ▁▂▃▄▅▆▇█"


def as_text(title: str, sections: list[Section]) -> str:
    blocks = [_underlined(title, "=")]
    for section in sections:
        blocks.append(
            f"{_underlined(section.title, '-')}\n{_wrapped(section.lead)}".strip()
        )
        if section.table:
            blocks.append(_table(section.table))
        if section.spreads:
            blocks.append(_spreads(section.spreads))
        if section.points:
            points = (f"* {heading}. {text}" for heading, text in section.points)
            blocks.append("\n".join(_wrapped(point, "  ") for point in points))
    return "\n\n".join(blocks)


def _underlined(title: str, rule: str) -> str:
    return f"{visible(title)}\n{rule * min(len(title), WIDTH)}"


def _wrapped(text: str, indent: str = "") -> str:
    return textwrap.fill(
        visible(text),
        WIDTH,
        subsequent_indent=indent,
        break_long_words=False,
        break_on_hyphens=False,
    )


def _table(table: Table) -> str:
    header, *body = ([*map(visible, row)] for row in (table.header, *table.rows))
    return text_table(header, body, (0, len(header) - 1) if table.last_is_words else (0,))


def _spreads(spreads: list[Spread]) -> str:
    """Histograms of one line each, side by side. A class's tallest bar fills its line."""

    def bars(shares: list[float] | None) -> str:
        if shares is None:
            return "nobody is assigned"
        levels = (math.ceil(round(8 * share / max(shares), 9)) for share in shares)
        return "|" + "".join(BARS[level] for level in levels) + "|"

    def ends(left: str, right: str) -> str:
        return left + right.rjust(width - len(left))

    width = len(spreads[0].edges) + 1
    rows = [["", *(spread.measure for spread in spreads)]]
    by_class = zip(*(spread.shares for spread in spreads), strict=True)
    rows += [[f"Class {k}", *map(bars, shares)] for k, shares in enumerate(by_class, 1)]
    rows.append(["", *(ends(number(spread.edges[0], 2), "1.00") for spread in spreads)])
    rows.append(["", *(ends(spread.low_end, spread.high_end) for spread in spreads)])
    return "\n".join(
        (label.ljust(11) + "".join(cell.ljust(width + 4) for cell in cells)).rstrip()
        for label, *cells in rows
    )
