"""Turns a stored notebook into the body of its page."""

import hashlib
import json
import re
from base64 import b64encode
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from mimetypes import guess_type
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

import nbformat
from bs4 import BeautifulSoup, Tag
from nbconvert import TemplateExporter
from nbconvert.filters import strip_ansi
from nbconvert.preprocessors import CoalesceStreamsPreprocessor, TagRemovePreprocessor
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from mixteach.display.packet import Packet
from mixteach.display.prose import markdown_html
from mixteach.explorers.explorer import Explorer
from mixteach.explorers.picture import NARROWEST, View
from mixteach.site.cells import ASIDE, Cell
from mixteach.site.outputs import bundle_html, text_html
from mixteach.site.published import PublishedPanels, described
from mixteach.site.screens import screens

TEMPLATES = Path(__file__).with_name("templates")
JUPYTER_ONLY = "jupyter-only"  # a cell's tag, or an element's class: the site leaves it out
ON_A_PHONE = View(NARROWEST, ratio=2)
FORMER_CELLS = Path(__file__).with_name("former_cells.json")  # see tools/former_cells.py


@dataclass(frozen=True)
class Page:
    notebook: Path
    title: str
    body: str
    sections: dict[str, str]  # each heading's words, by its id
    cells: list[dict[str, Any]]  # of code, or for the reader's text; see _described
    panels: dict[int, dict[str, Any]]  # by the index of the cell that shows each
    screens: int
    workbook: bool  # the reader adds cells of their own

    def named(self, maker: str) -> list[str]:
        """The names of its explorers, for "explore", or its exercises, for "exercise"."""
        return [panel["name"] for panel in self.panels.values() if panel["maker"] == maker]

    def former_keys(self) -> dict[str, str]:
        """The id of each cell, by the key under which release 0.2 stored an edit of it."""
        name = self.notebook.name
        return {
            former_key(name, cell["source"]): cell["id"]
            for cell in self.cells
            if cell["source"] and not cell["hidden"] and not cell["panel"]
        } | json.loads(FORMER_CELLS.read_bytes()).get(name, {})


def former_key(notebook: str, source: str) -> str:
    return hashlib.sha256(f"{notebook} {source}".encode()).hexdigest()[:16]


def read_page(path: Path, linked: Collection[str]) -> Page:
    """`linked` names the notebooks that have pages, to which links should lead instead."""
    try:
        notebook = nbformat.read(path, as_version=4)
    except (ValueError, AttributeError, nbformat.ValidationError) as error:
        raise ValueError(f"{path} is not a readable notebook: {error}") from None
    workbook = notebook.metadata.get("mixteach", {}).get("workbook") is True
    for position, stored in enumerate(notebook.cells):
        stored.metadata["position"] = position  # in the notebook that is downloaded
    notebook, _ = TagRemovePreprocessor(remove_cell_tags={JUPYTER_ONLY}).preprocess(
        notebook, {}
    )
    live = [
        one
        for one in notebook.cells
        if one.cell_type == "code"
        or (workbook and one.cell_type == "markdown" and not one.source.strip())
    ]
    cells = [Cell(one.source, ASIDE in one.metadata.get("tags", ())) for one in live]
    repeats: Counter[str] = Counter()
    for index, (stored, cell) in enumerate(zip(live, cells, strict=True)):
        repeats[key := former_key(path.name, cell.source)] += 1
        stored.metadata["site"] = _described(cell, workbook) | {
            "index": index,
            "id": stored.get("id") or f"{key}-{repeats[key]}",  # an old notebook has none
            "kind": stored.cell_type,
            "position": stored.metadata["position"],
        }
    html, _ = _exporter().from_notebook_node(notebook)
    soup = BeautifulSoup(html, "html.parser")
    for left_out in soup.select(f".{JUPYTER_ONLY}, .mixteach-invitation, .still style"):
        left_out.extract()
    _link(soup, linked, path.parent)
    _dress(soup)
    _name_explorers(soup, cells)
    dealt = screens(soup.find_all(True, recursive=False))
    for number, screen in enumerate(dealt, start=1):
        for block in screen:
            block["data-screens"] = f"{block.get('data-screens', '')} {number}".strip()
    return Page(
        path,
        title=soup.h1.get_text() if soup.h1 else path.stem,
        body=str(soup),
        sections={str(heading["id"]): heading.get_text() for heading in soup("h2")},
        cells=[one.metadata["site"] for one in live],
        panels=_panels(path, cells),
        screens=len(dealt),
        workbook=workbook,
    )


def _described(cell: Cell, workbook: bool) -> dict[str, Any]:
    """What the template and `static/cell.js` need to know of a cell's code."""
    return {
        "source": cell.source,
        "needed": cell.needed,
        "aside": cell.aside,
        "task": cell.task,
        "panel": cell.panel and cell.panel[0],
        "hidden": cell.only_imports and not workbook,
    }


def _exporter() -> TemplateExporter:
    return TemplateExporter(
        template_file="cells.html.j2",
        extra_template_paths=[str(TEMPLATES)],
        preprocessors=[CoalesceStreamsPreprocessor],
        filters={
            "prose": _prose,
            "python": lambda code: highlight(
                code, PythonLexer(stripnl=False), HtmlFormatter(nowrap=True)
            ),
            "bundle": bundle_html,
            "text": lambda text: text_html(strip_ansi(text)),
        },
    )


def _prose(cell: Any) -> str:
    html = markdown_html(cell.source)
    for name, bundle in cell.get("attachments", {}).items():
        for kind, content in bundle.items():
            html = html.replace(f"attachment:{name}", f"data:{kind};base64,{content}")
    return str(BeautifulSoup(html, "html.parser"))  # a tag left open ends with its cell


def _panels(path: Path, cells: list[Cell]) -> dict[int, dict[str, Any]]:
    """How each panel opens for a new reader, to take input before Python starts."""
    published, panels = PublishedPanels(cells), {}
    for index, cell in enumerate(cells):
        if shown := cell.panel or (cell.task and ("task", cell.task)):
            try:
                made = published.at(index)
                panel = described(made)
            except Exception as error:
                call = cell.source.strip().splitlines()[-1]
                raise ValueError(f"In {path.name}, {call} fails: {error}") from error
            panel["opening"] = _as_json(Packet(**panel["opening"]))
            if isinstance(made, Explorer):
                panel["narrow"] = _as_json(Packet.of(made.opening(ON_A_PHONE)))
            panels[index] = panel | dict(zip(("maker", "name"), shown, strict=True))
    return panels


def _as_json(packet: Packet) -> dict[str, Any]:
    buffers = [b64encode(one).decode() for one in packet.buffers]
    return {"text": packet.text, "buffers": buffers}


def _link(soup: BeautifulSoup, linked: Collection[str], folder: Path) -> None:
    """Point links at pages in place of notebooks, and take in the pictures beside them."""
    for link in soup.select("a[href]"):
        address = urlsplit(str(link["href"]))
        name = Path(unquote(address.path)).name
        if not address.netloc and name in linked:
            page = address.path.rpartition("/")[2].removesuffix(".ipynb") + ".html"
            link["href"] = address._replace(path=page).geturl()
    for picture in soup.select("img[src]:not([src*=':'])"):
        file = folder / unquote(str(picture["src"]))
        kind = guess_type(file)[0] or ""
        if kind.startswith("image/") and file.is_file():
            picture["src"] = f"data:{kind};base64,{b64encode(file.read_bytes()).decode()}"


def _dress(soup: BeautifulSoup) -> None:
    for heading in soup.find_all(re.compile("^h[1-4]$")):
        if not heading.get("id"):  # as Jupyter makes them, so that one link serves both
            heading["id"] = "-".join(heading.get_text().split())
    for reveal in soup("details", recursive=False):
        del reveal["style"]  # it stands in for a stylesheet in Jupyter
    for table in soup("table", recursive=False):
        _scrolling(table.wrap(soup.new_tag("div", attrs={"class": "table"})))
    for wide in soup.select(".equation, pre:has(> code)"):
        _scrolling(wide)


def _name_explorers(soup: BeautifulSoup, cells: list[Cell]) -> None:
    """Give each an id for links. The second of a name is name-2."""
    seen: Counter[str] = Counter()
    shown = (cell.panel[1] for cell in cells if cell.panel and cell.panel[0] == "explore")
    for place, called in zip(soup.select(".panel.explore"), shown, strict=True):
        name = called or "picture"
        seen[name] += 1
        place["id"] = name if seen[name] == 1 else f"{name}-{seen[name]}"


def _scrolling(block: Tag) -> None:
    block["tabindex"] = "0"  # so that keys can scroll it on a narrow screen
