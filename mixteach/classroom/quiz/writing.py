"""What the formats share: their wording, and HTML that a platform shows as it is."""

import io
import re
import zipfile
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from html import escape
from typing import Any, NamedTuple

import jinja2
from markupsafe import Markup

from mixteach.display.words import visible
from mixteach.exercises.marking import Choice, Number, Question
from mixteach.exercises.markup import to_html

_TAG_OR_TEXT = re.compile(r"<math\b.*?</math>|<[^>]*>|(?P<text>[^<]+)", re.S)
_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_CELL = re.compile(r"<(t[dh])\b(?![^>]*style=)")


class Poll(NamedTuple):
    """A prediction, and what the lesson then reveals, both in HTML."""

    name: str
    question: str
    reveal: str
    options: tuple[str, ...] = ()  # in HTML too. With none, the answer is in free words


def changing_text(html: str, change: Callable[[str], str]) -> str:
    """Apply `change` to each run of text between tags, other than MathML's."""
    return _TAG_OR_TEXT.sub(
        lambda found: change(found[0]) if (found["text"] or "").strip() else found[0], html
    )


def for_a_platform(html: str) -> str:
    r"""No stylesheet spaces a table there, and MathJax would typeset \( or $$.

    >>> for_a_platform("<td>$$</td>")
    '<td style="padding:2px 10px"><span>$</span><span>$</span></td>'
    """
    if "\\" in html or "$" in html:
        html = changing_text(
            html, lambda text: re.sub(r"[\\$]", r"<span>\g<0></span>", text)
        )
    html = html.replace('<table style="', '<table style="margin-bottom:1em;')
    return _CELL.sub(r'<\1 style="padding:2px 10px"', html)


def how_to_answer(parts: Iterable[Number | Choice]) -> str:
    """A platform reads no fraction, percentage or unit, as the course's own forms do."""
    if all(isinstance(part, Choice) or part.whole for part in parts):
        return ""
    return (
        "<p><small>Type a decimal such as 0.352, to at least three significant digits, "
        "with no fraction, % sign or unit.</small></p>"
    )


def solution_html(question: Question) -> str:
    """An option is given by its text, since the platform shuffles them."""
    answers = [
        part.shown_answer if isinstance(part, Number) else part.answer
        for part in question.parts
    ]
    if not answers:
        return question.solution and to_html(question.solution)
    if len(answers) == 1:
        return to_html(f"{question.solution}\n\n**Answer:** {answers[0]}")
    lines = [f"**Part {at}:** {answer}" for at, answer in enumerate(answers, start=1)]
    return to_html(question.solution + "\n\n" + "\n".join(lines))


def decimal(value: float) -> str:
    """
    >>> decimal(0.1 + 0.2), decimal(-0.0)
    ('0.3', '0')
    """
    return f"{value + 0.0:.12g}"


@cache
def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["cdata"] = _cdata
    return templates


def _cdata(text: str) -> Markup:
    return Markup(f"<![CDATA[{text.replace(']]>', ']]]]><![CDATA[>')}]]>")


def xml(template: str, **values: object) -> bytes:
    return _encoded(_templates().get_template(template).render(values))


def as_xml(root: str, fields: Mapping[str, Any]) -> bytes:
    """Nested records as Moodle's backups have them. A list repeats its tag."""
    return _encoded(f'<?xml version="1.0" encoding="UTF-8"?>\n{_element(root, fields)}')


def _element(tag: str, content: Any) -> str:
    """
    >>> _element("a", {"id": 1, "b": ["<", 2]})
    '<a id="1"><b>&lt;</b><b>2</b></a>'
    """
    if isinstance(content, list):
        return "".join(_element(tag, one) for one in content)
    if not isinstance(content, dict):
        return f"<{tag}>{escape(str(content), quote=False)}</{tag}>"
    # An id is an attribute, unless that leaves an empty record, which Moodle passes over.
    inner = dict(content)
    id_ = f' id="{inner.pop("id")}"' if "id" in inner and len(inner) > 1 else ""
    return f"<{tag}{id_}>{''.join(_element(*one) for one in inner.items())}</{tag}>"


def _encoded(text: str) -> bytes:
    return _NOT_XML.sub(lambda found: visible(found[0]), text).encode()


def plain_name(name: str) -> str:
    """Moodle strips what looks like a tag from a name, and stores 255 characters."""
    return name.replace("<", "&lt;").replace(">", "&gt;")[:255]


def zipped(files: Mapping[str, bytes]) -> bytes:
    with zipfile.ZipFile(archive := io.BytesIO(), "w") as package:
        for name, content in files.items():  # undated, so the same quiz is the same file
            package.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return archive.getvalue()
