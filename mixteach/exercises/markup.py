"""The light markup of question text, which serves panels, plain Python and paper alike.

It knows **bold**, `code`, subscripts (f_F, τ_{i1}), superscripts (π^{4}), $LaTeX$, line
breaks, blank lines between paragraphs, and tables whose lines start with a bar.
"""

import re
from collections.abc import Iterable
from functools import lru_cache
from html import escape, unescape

from mixteach.display.numbers import num
from mixteach.display.table import html_table, text_table

# Dollars hug their formula, and no digit follows them, so "$5 or $10" is only money.
LATEX = (
    r"\$\$(?P<shown>[^$]+)\$\$"
    r"|(?<![\w$\\])\$(?P<maths>[^\s$](?:[^$\n]*[^\s$])?)\$(?![\d$])"
)
_INLINE = re.compile(
    LATEX + r"|`(?P<code>[^`]+)`|\*\*(?P<strong>.+?)\*\*|\^\{(?P<sup>[^}]+)\}"
    r"|_\{(?P<sub>[^}]+)\}|(?<=\b[^\W\d_])_(?P<short>[^\W_]+)\b"
)


def vector(values: Iterable[float]) -> str:
    return f"({', '.join(map(num, values))})"


def table(*rows: Iterable[str | float]) -> str:
    """A table, as a paragraph of its own. The first row is the header."""
    cells = ([cell if isinstance(cell, str) else num(cell) for cell in row] for row in rows)
    return "\n\n" + "\n".join(f"| {' | '.join(row)} |" for row in cells) + "\n\n"


def _paragraphs(text: str) -> list[str]:
    return re.split(r"\n{2,}", text.strip())


def _cells(paragraph: str) -> list[list[str]]:
    return [line[2:-2].split(" | ") for line in paragraph.splitlines()]


def _tagged(match: re.Match[str]) -> str:
    kind = str(match.lastgroup)
    if kind in ("maths", "shown"):
        from mixteach.display.maths import mathml  # a download that few questions need

        return mathml(unescape(match[kind]), shown=kind == "shown")
    inner = _INLINE.sub(_tagged, match[kind]) if kind == "strong" else match[kind]
    tag = "sub" if kind == "short" else kind
    return f"<{tag}>{inner}</{tag}>"


def _untagged(match: re.Match[str]) -> str:
    if match.lastgroup in ("maths", "shown"):
        return match[0]
    if match.lastgroup in ("code", "strong"):
        return match[match.lastgroup]
    return re.sub(r"\{(\w+)\}", r"\1", match[0]).replace("{", "(").replace("}", ")")


@lru_cache(maxsize=4096)
def inline_html(text: str) -> str:
    tagged = _INLINE.sub(_tagged, escape(text))
    return tagged.replace("\n", "<br>").replace(" = ", "&nbsp;=&nbsp;")


def _table_html(paragraph: str) -> str:
    header, *body = _cells(paragraph)
    return html_table(header, body, inline_html)


def to_html(text: str) -> str:
    """
    >>> to_html("Is f_F < π^{2}?")
    '<p>Is f<sub>F</sub> &lt; π<sup>2</sup>?</p>'
    """
    return "".join(
        _table_html(block) if block.startswith("| ") else f"<p>{inline_html(block)}</p>"
        for block in _paragraphs(text)
    )


def _table_text(paragraph: str) -> str:
    header, *body = _cells(paragraph)
    return text_table(header, body, words=range(len(header)))


def to_text(text: str) -> str:
    """
    >>> to_text("Is **this** f_F < π^{2}?")
    'Is this f_F < π^2?'
    """
    return "\n\n".join(
        _table_text(block) if block.startswith("| ") else block
        for block in _paragraphs(_INLINE.sub(_untagged, text))
    )
