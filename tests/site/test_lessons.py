"""Every lesson, run by a site's own Pyodide, gives the figures that its notebook stores."""

import json
from functools import partial

import nbformat
import pytest

from mixteach.curriculum import notebooks
from mixteach.site.cells import ASIDE
from tests.site.hosting import PATIENCE, cell, hosting, run

# Typed into a cell of one page, so that each package is imported once for all the lessons.
SCRIPT = """
import contextlib, io, json
from mixteach.display.panel import show_with
from mixteach.site.cells import Cell
from mixteach.site.session import Session

def show(value):
    if hasattr(value, "_ipython_display_"):
        value._ipython_display_()
    elif not drawn(value):
        print(repr(value))

def drawn(value):
    return repr(value).startswith(("<Figure", "<ResultFigure"))

cells, session, texts = [Cell(*one) for one in CELLS], Session(show), []
show_with(lambda panel: print(panel.still().text))
for end in range(len(cells)):
    sources = [*(one.needed for one in cells[:end] if one.needed), cells[end].source]
    streams = [io.StringIO() for _ in sources]
    session.run(sources, lambda index: contextlib.redirect_stdout(streams[index]))
    texts.append(streams[-1].getvalue())
print("<<", json.dumps(texts), ">>")
"""


@pytest.fixture(scope="module")
def python(site, browser):
    with hosting(site) as host, browser.new_page() as page:
        page.set_default_timeout(4 * PATIENCE)
        page.goto(host.page("00"))
        yield partial(run, cell(page, "import mixteach"))


def stored_text(cell):
    texts = (
        output.get("text") or output.data.get("text/plain", "") + "\n"
        for output in cell.outputs
        if output.get("name") != "stderr" and "image/png" not in output.get("data", {})
    )
    return "".join(texts)


@pytest.mark.parametrize("notebook", notebooks(), ids=lambda path: path.stem)
def test_stored_figures(python, notebook):
    cells = [one for one in nbformat.read(notebook, 4).cells if one.cell_type == "code"]
    listed = [(one.source, ASIDE in one.metadata.get("tags", ())) for one in cells]
    printed = python(f"CELLS = {listed}{SCRIPT}")
    assert "<<" in printed, printed
    texts = json.loads(printed.partition("<<")[2].rpartition(">>")[0])
    assert [text.split() for text in texts] == [stored_text(one).split() for one in cells]
