"""Tables of strings: as plain text for a terminal, and as HTML for a page."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Container, Sequence
from html import escape
from textwrap import fill, wrap


def text_table(
    header: Sequence[str], body: Sequence[Sequence[str]], words: Container[int] = (0,)
) -> str:
    """Columns line up on the right, but for those in `words`.

    >>> print(text_table(["class", "n"], [["fast", "120"]]))
    class    n
    fast   120
    """
    rows = [header, *body]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join(
            cell.ljust(widths[at]) if at in words else cell.rjust(widths[at])
            for at, cell in enumerate(row)
        ).rstrip()
        for row in rows
    )


def html_table(
    header: Sequence[str],
    body: Sequence[Sequence[str]],
    as_html: Callable[[str], str] = escape,
) -> str:
    """Each row is headed by its first cell. A short row's last cell spans what is left.

    Cells stay text, unless `as_html` turns them into markup.
    """

    def row(name: str, *cells: str) -> str:
        spare = len(header) - len(cells)
        last = f'<td colspan="{spare}" style="text-align:center">' if spare > 1 else "<td>"
        tags = [*["<td>"] * (len(cells) - 1), last]
        data = (
            f"{tag}{as_html(cell)}</td>" for tag, cell in zip(tags, cells, strict=False)
        )
        return f'<tr><th scope="row">{as_html(name)}</th>{"".join(data)}</tr>'

    head = "".join(
        f'<th scope="col">{as_html(name)}</th>' if name else "<td></td>" for name in header
    )
    return (
        f'<table style="margin-left:0"><thead><tr>{head}</tr></thead>'
        f"<tbody>{''.join(row(*cells) for cells in body)}</tbody></table>"
    )


class Tabulated(ABC):
    """A title, a table and notes: as text in a terminal, and as HTML in a notebook."""

    @abstractmethod
    def _title(self) -> str: ...

    @abstractmethod
    def _table(self) -> tuple[list[str], list[list[str]]]:
        """The header, and the rows."""

    def _read(self) -> str:
        """What was read to make it, which comes first."""
        return ""

    def _notes(self) -> list[str]:
        return []

    def __repr__(self) -> str:
        notes = [fill(note, 76) for note in self._notes() if note]
        return "\n".join(
            [*wrap(self._read(), 76), self._title(), text_table(*self._table()), *notes]
        )

    def _repr_html_(self) -> str:
        notes = "".join(f"<p>{escape(note)}</p>" for note in self._notes() if note)
        read = f"<p>{escape(self._read())}</p>" if self._read() else ""
        title = f"<p><b>{escape(self._title())}</b></p>"
        return f"{read}{title}{html_table(*self._table())}{notes}"
