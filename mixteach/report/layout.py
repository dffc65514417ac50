"""The pieces that a report is made of, whether it is laid out as text or as a page."""

from dataclasses import dataclass, field, replace


@dataclass(frozen=True)
class Table:
    header: list[str]
    rows: list[list[str]]
    last_is_words: bool = False
    by_class: bool = False  # a row for each, in order


@dataclass(frozen=True)
class Spread:
    """A histogram for each assigned class, as shares of that class; None if it is empty."""

    measure: str
    low_end: str
    high_end: str
    edges: list[float]
    shares: list[list[float] | None]


@dataclass(frozen=True)
class Section:
    title: str
    lead: str = ""
    table: Table | None = None
    spreads: list[Spread] = field(default_factory=list)
    points: list[tuple[str, str]] = field(default_factory=list)  # a heading, and its text


def class_table(corner: str, columns: dict[str, list[str]]) -> Table:
    rows = zip(*columns.values(), strict=True)
    return Table(
        [corner, *columns], [[str(k), *row] for k, row in enumerate(rows, 1)], by_class=True
    )


def with_class_names(section: Section, names: list[str] | None) -> Section:
    if not (names and section.table and section.table.by_class):
        return section
    named = zip(names, section.table.rows, strict=True)
    rows = [[f"{number} {name}", *cells] for name, (number, *cells) in named]
    return replace(section, table=replace(section.table, rows=rows))
