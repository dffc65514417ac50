"""Builds the website from the stored notebooks."""

import hashlib
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import chdir, contextmanager
from pathlib import Path
from urllib.parse import quote

import jinja2

from mixteach.display import assets
from mixteach.exercises import journal
from mixteach.report.upload import LARGEST_UPLOAD
from mixteach.site import look
from mixteach.site.bytecode import precompile
from mixteach.site.folder import RECORD, write_site, written_before
from mixteach.site.packages import FOR_ANY_PAGE, FOR_PICTURES, Runtime, release_files
from mixteach.site.pages import TEMPLATES, Page, read_page
from mixteach.site.store import BrowserStore


def build(
    out: Path,
    notebooks: Sequence[Path],
    pyodide: Path | None = None,
    course_files: Mapping[str, bytes] | None = None,
    listed: Sequence[str] = (),
) -> None:
    """Write a page for each notebook, in this order. The first is also the front page.

    `pyodide` is an unpacked release to copy from; without it, pages load Pyodide from its
    makers' CDN. `course_files` are those of a course folder, for the browser to load.
    Those that are `listed` also stand beside the pages, for links to reach.
    """
    course_files = course_files or {}
    before = written_before(out)  # a refusal should come before the wait
    if not pyodide and any(name.endswith(".wasm") for name in before):
        raise ValueError(
            f"{out} holds a site with its own Pyodide, so it was left alone rather than "
            "made to depend on the CDN. For pages that do, give another folder."
        )
    runtime = Runtime(release_files(pyodide) if pyodide else None, course_files)
    names = [path.name for path in notebooks]
    pages = []
    for path in [path.absolute() for path in notebooks]:
        with _as_a_new_reader(), chdir(path.parent):  # where Jupyter would run it
            pages.append(read_page(path, names))
    if pyodide:
        precompile(runtime)
    shared = look.shared_files()
    # Named by its content, so that no browser mixes the scripts of two builds.
    home = f"assets-{hashlib.sha256(b''.join(shared.values())).hexdigest()[:12]}/"
    files = runtime.files | {home + path: content for path, content in shared.items()}
    for page, html in zip(pages, _rendered(pages, runtime, home), strict=True):
        files[f"{page.notebook.stem}.html"] = html.encode()
        files[f"notebooks/{page.notebook.name}"] = page.notebook.read_bytes()
    files["index.html"] = files[f"{notebooks[0].stem}.html"]
    if taken := sorted({*files, RECORD} & set(listed)):
        raise ValueError(f"The site has a {taken[0]} of its own; rename the course's.")
    write_site(out, files | {name: course_files[name] for name in listed})


@contextmanager
def _as_a_new_reader() -> Iterator[None]:
    """The builder's own answers must not be published as the way that a panel opens."""
    own = journal.learners_journal().store
    journal.keep_in(BrowserStore(lambda lines: None))
    try:
        yield
    finally:
        journal.keep_in(own)


def _rendered(pages: Sequence[Page], runtime: Runtime, home: str) -> Iterator[str]:
    template = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
    ).get_template("page.html")
    former_keys = {page.notebook.name: page.former_keys() for page in pages}
    for previous, page, following in zip(
        [None, *pages], pages, [*pages[1:], None], strict=False
    ):
        modules = [
            f"{look.STATIC}page.js",
            *(one["module"] for one in page.panels.values()),
        ]
        panel_styles = [path for one in page.panels.values() for path in one["styles"]]
        yield template.render(
            page=page,
            pages=pages,
            previous=previous,
            next=following,
            assets=home,
            styles=dict.fromkeys([*panel_styles, *look.STYLES]),
            scripts=assets.scripts(*modules),
            address=lambda other: quote(f"{other.notebook.stem}.html"),
            numbered=_numbered,
            data={
                "manifest": runtime.manifest(),
                "first": FOR_ANY_PAGE,
                "soon": FOR_PICTURES if page.named("explore") else (),
                "course": pages[0].title,
                "formerKeys": former_keys,
                "name": page.notebook.name,
                "workbook": page.workbook,
                "cells": page.cells,
                "panels": page.panels,
                "screens": page.screens,
                "largestFile": LARGEST_UPLOAD,
            },
        )


def _numbered(title: str) -> tuple[str, str]:
    """
    >>> _numbered("05 The entropy bound"), _numbered("Glossary")
    (('05', 'The entropy bound'), ('', 'Glossary'))
    """
    found = re.fullmatch(r"(\d+)\s+(.+)", title)
    return (found[1], found[2]) if found else ("", title)
