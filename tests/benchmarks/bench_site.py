"""From opening a page with a cold cache to its first answers, against JupyterLite."""

import shutil
import statistics
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import psutil

from mixteach.curriculum import notebooks
from mixteach.site.build import build
from tests.benchmarks.bench_explorers import race as race_sliders
from tests.benchmarks.jupyterlite import build_jupyterlite
from tests.benchmarks.timing import Row, medians
from tests.browser import jupyter
from tests.browser.stopwatch import Stopwatch
from tests.site.hosting import NO_PYODIDE, PATIENCE, find_pyodide, hosting
from tests.site.hosting import run as run_cell

ROUNDS = 3
# Playwright's own waits look only twice a second, which would add a sixth to our time.
SAYS = """(panel, words) => new Promise((done) => {
  const look = () => (panel.textContent.includes(words) ? done() : setTimeout(look, 10));
  look();
})"""
HAS_RUN = """source => jupyterapp.shell.currentWidget.content.widgets.some(cell =>
  cell.model.sharedModel.source.includes(source) && cell.model.outputs?.length)"""


def run():
    if not (pyodide := find_pyodide()):
        print(f"The site's benchmark {NO_PYODIDE}.", file=sys.stderr)
        return
    lesson = next(path for path in notebooks() if path.name.startswith("03"))
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        start = time.perf_counter()
        build(folder / "site", notebooks(), pyodide)
        yield Row("`mixteach site`", time.perf_counter() - start)
        lite = build_jupyterlite(folder, lesson, pyodide)
        with hosting(folder / "site") as ours, hosting(lite) as theirs:
            yield from race(ours, theirs, lesson)
            with jupyter.chromium() as browser:
                yield from every_page(browser, ours)
                yield slider(browser, ours, lesson, folder)


def new_page(browser):
    page = browser.new_page(viewport={"width": 1280, "height": 1000})
    page.set_default_timeout(4 * PATIENCE)
    return page


def mark(scope):
    scope.locator(".mixteach-exercise input").first.fill("2/5")
    scope.get_by_role("button", name="Check").first.click()
    scope.locator(".mixteach-exercise").first.evaluate(SAYS, "Solved")


def slide(scope):
    scope.get_by_role("slider").first.press("ArrowRight")
    scope.locator(".mixteach-explorer").first.evaluate(SAYS, "from 0.31")


def race(ours, theirs, lesson):
    """Each timing has a new browser, which has neither fetched nor compiled anything."""
    times, peers = {mark: [], slide: []}, []
    for _ in range(ROUNDS):
        for act, taken in times.items():
            with jupyter.chromium() as browser:
                page = new_page(browser)
                ours.sent.clear()
                start = time.perf_counter()
                page.goto(ours.page(lesson.stem), wait_until="commit")
                act(page)
                taken.append(time.perf_counter() - start)
        theirs.sent.clear()
        peers.append(in_jupyterlite(theirs, lesson))
    sent = f"{fetched(ours)} fetched, against {fetched(theirs)}"
    notes = {mark: "", slide: f"{sent}; {ours.carried() / 1e6:.1f} MB if the host gzips"}
    for act, work in ((slide, "first slider"), (mark, "first marking")):
        seconds, peer = map(statistics.median, (times[act], [one[act] for one in peers]))
        yield Row(f"03, {work}", seconds, "JupyterLite", peer, notes[act])


def in_jupyterlite(host, lesson):
    """Run All Cells is chosen as soon as it can be, and each panel used as it appears."""
    with jupyter.chromium() as browser:
        page, times = new_page(browser), {}
        start = time.perf_counter()
        page.goto(f"{host.address}lab/index.html?path={lesson.name}", wait_until="commit")
        page.wait_for_function(
            "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel"
        )
        page.evaluate("() => void jupyterapp.commands.execute('notebook:run-all-cells')")
        for act, source in ((slide, "bayes-table"), (mark, "bayes-update")):
            page.wait_for_function(HAS_RUN, arg=source)
            outputs = jupyter.scroll_to(page, source)
            if act is slide:
                slide(outputs)
            else:  # it cannot mark before its form is there, so this flatters it
                outputs.get_by_role("button", name="Check").wait_for()
            times[act] = time.perf_counter() - start
    return times


def every_page(browser, host):
    """Until every panel on the page has answered. A page may keep what the last fetched."""
    with browser.new_context() as context:
        for notebook in notebooks():
            with context.new_page() as page:
                page.set_default_timeout(4 * PATIENCE)
                host.sent.clear()
                start = time.perf_counter()
                page.goto(host.page(notebook.stem))
                if not page.locator(".cell, .panel").count():
                    continue
                page.wait_for_function("window.mixteach?.idle", polling=50)
                seconds = time.perf_counter() - start
                note = f"{fetched(host)} fetched; the tab holds {tab_size(browser)}"
                yield Row(f"{notebook.name[:2]}, every panel", seconds, note=note)
                if cells := page.locator(".cell:not(.markdown)").all():
                    yield from every_cell(notebook, cells, browser)


def every_cell(notebook, cells, browser):
    times = medians(*(partial(run_cell, cell) for cell in cells), repeats=1)
    note = f"the slowest takes {max(times):.1f} s; the tab holds {tab_size(browser)}"
    yield Row(f"{notebook.name[:2]}, then each cell in turn", sum(times), note=note)


def fetched(host):
    return f"{sum(size for _, size in host.sent) / 1e6:.1f} MB"


def tab_size(browser):
    """The memory that the largest renderer shares with no other process."""
    session = browser.new_browser_cdp_session()
    found = session.send("SystemInfo.getProcessInfo")["processInfo"]
    tabs = [psutil.Process(one["id"]) for one in found if one["type"] == "renderer"]
    return f"{max(tab.memory_full_info().uss for tab in tabs) / 1e6:.0f} MB"


def slider(browser, host, lesson, folder):
    shutil.copy(lesson, folder)
    with jupyter.Lab.serve(folder, browser) as lab, new_page(browser) as page:
        page.goto(host.page(lesson.stem))
        page.wait_for_function("window.mixteach?.idle")
        places = (
            page.locator("#bayes-table .mixteach-explorer"),
            jupyter.scroll_to(lab.open(lesson.name), "bayes-table"),
        )
        ours, theirs = race_sliders(*map(Stopwatch, places))
    return Row("03, a slider's step", ours, "JupyterLab", theirs)
