"""Plain-text tables, which read the same in a terminal and in a notebook."""

from collections.abc import Container, Sequence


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
