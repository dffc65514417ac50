"""The report as HTML. Its pictures are inline SVG, so the page needs no other file."""

from functools import cache

import jinja2
from markupsafe import Markup, escape

from mixteach.display.colours import class_colour
from mixteach.display.numbers import number
from mixteach.display.table import html_table
from mixteach.display.words import visible
from mixteach.report.layout import Section, Table
from mixteach.report.wording import share_text


def _table(table: Table) -> Markup:
    return Markup(html_table(table.header, table.rows, lambda cell: escape(visible(cell))))


@cache
def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("mixteach.report", "."),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.filters |= {
        "number": number,
        "percent": share_text,
        "visible": visible,
        "table": _table,
    }
    return environment.get_template("page.html", globals={"class_colour": class_colour})


def as_html(title: str, sections: list[Section], whole_page: bool) -> str:
    return _template().render(title=title, sections=sections, whole_page=whole_page)
