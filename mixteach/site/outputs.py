"""A cell's output as HTML. Stored outputs and those made in the browser look the same."""

import re
import sys
from base64 import b64encode
from collections.abc import Mapping
from html import escape
from io import BytesIO
from typing import Any

from mixteach.display.still import Still

Bundle = Mapping[str, str]  # as in a notebook: one value's forms, by MIME type

_METHODS = {
    "text/html": "_repr_html_",
    "text/markdown": "_repr_markdown_",
    "text/latex": "_repr_latex_",
}
_ARRAY = re.compile(r"array\((\[[^()]*\])\)")


def bundle_of(value: object) -> Bundle:
    """The forms that Jupyter would ask `value` for."""
    figures = sys.modules.get("matplotlib.figure")
    if figures and isinstance(value, figures.Figure):
        value.savefig(png := BytesIO(), format="png", bbox_inches="tight")
        return {"image/png": b64encode(png.getvalue()).decode()}
    if not isinstance(value, type):
        for kind, method in _METHODS.items():
            if hasattr(value, method) and (form := getattr(value, method)()):
                return {kind: form}
    return {"text/plain": repr(value)}


def still_bundles(still: Still) -> list[Bundle]:
    """What a notebook stores in a panel's place."""
    words = {"text/html": still.html, "text/plain": still.text}
    return [{"image/png": b64encode(still.png).decode()}, words] if still.png else [words]


def bundle_html(data: Bundle, metadata: Mapping[str, Any] | None = None) -> str:
    """The richest form of a value."""
    if "text/html" in data:
        return data["text/html"]
    if text := data.get("text/markdown") or data.get("text/latex"):
        from mixteach.display.prose import markdown_html  # a download that few cells need

        return markdown_html(text)
    for kind in ("image/png", "image/jpeg", "image/svg+xml"):
        if kind in data:
            return _picture(kind, data[kind], (metadata or {}).get(kind, {}))
    return text_html(data.get("text/plain", ""))


def _picture(kind: str, content: str, about: Mapping[str, Any]) -> str:
    encoded = b64encode(content.encode()).decode() if kind.endswith("xml") else content
    attributes = {"alt": "The picture that this cell draws"} | {
        name: about[name] for name in ("alt", "width", "height") if name in about
    }
    listed = "".join(f' {name}="{escape(str(one))}"' for name, one in attributes.items())
    return f'<img src="data:{kind};base64,{escape(encoded.strip())}"{listed}>'


def text_html(text: str) -> str:
    """Plain text. NumPy's wrapping of an array is marked, for a slide to leave out.

    >>> text_html("array([1, 2])")
    '<pre><span class="wrapping">array(</span>[1, 2]<span class="wrapping">)</span></pre>'
    """
    if array := _ARRAY.fullmatch(text):
        start, indent, end = (
            f'<span class="wrapping">{part}</span>' for part in ("array(", " " * 6, ")")
        )
        rows = escape(array[1]).replace("\n" + " " * 6, "\n" + indent)
        return f"<pre>{start}{rows}{end}</pre>"
    return f"<pre>{escape(text)}</pre>"
