"""Markdown and LaTeX as HTML and MathML, for stored cells and for outputs made live."""

import re
from typing import TYPE_CHECKING, Any

import mistune

from mixteach.display.maths import mathml

if TYPE_CHECKING:
    from bs4 import Tag

_MATHS = r"\$\$(?P<shown>[\s\S]+?)\$\$|\$(?P<inline>(?:[^$\\]|\\.)+?)\$"
# A line of an equation that starts with + or - must not be taken for a list.
_SHOWN_MATHS = r"^ {0,3}\$\$(?P<block>(?:(?!\$\$)[\s\S])+)\$\$[ \t]*$"


def _inline_maths(_parser: Any, match: re.Match[str], state: Any) -> int:
    html = mathml(match["shown"] or match["inline"], shown=bool(match["shown"]))
    state.append_token({"type": "inline_html", "raw": html})
    return match.end()


def _block_maths(_parser: Any, match: re.Match[str], state: Any) -> int:
    state.append_token({"type": "block_html", "raw": mathml(match["block"], shown=True)})
    return match.end()


_markdown = mistune.create_markdown(escape=False, plugins=["table", "strikethrough", "url"])
_markdown.inline.register("maths", _MATHS, _inline_maths, before="emphasis")
_markdown.block.register("shown_maths", _SHOWN_MATHS, _block_maths, before="list")


def markdown_html(text: str) -> str:
    """
    >>> markdown_html("**Bold**, and `$HOME` or `$PATH`")
    '<p><strong>Bold</strong>, and <code>$HOME</code> or <code>$PATH</code></p>\\n'
    """
    return str(_markdown(text))


def asks(block: "Tag") -> bool:
    """A prediction is a question in bold, unless that is the next lesson's title."""
    questions = (one for one in block("strong") if "?" in one.get_text())
    return block.name == "p" and any(not one.a for one in questions)
