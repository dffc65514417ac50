"""From one lesson to a working slider in the next, and a tab's size after the course."""

import sys
import tempfile
import time
from pathlib import Path

from mixteach.curriculum import notebooks
from mixteach.site.build import build
from tests.benchmarks.bench_site import new_page, tab_size
from tests.benchmarks.timing import Row
from tests.browser import jupyter
from tests.site.hosting import NO_PYODIDE, find_pyodide, hosting
from tests.site.hosting import run as run_cell

MOVE = """() => {
  const explorer = document.querySelector(".explore:has([type=range])");
  if (!explorer) return false;
  const slider = explorer.querySelector("[type=range]");
  const words = explorer.querySelector(".mixteach-words");
  slider.value = slider.value === slider.max ? slider.min : slider.max;
  slider.dispatchEvent(new Event("input", { bubbles: true }));
  return new Promise((done) => {
    const look = () => (words.ariaBusy === "false" ? done(true) : setTimeout(look, 5));
    look();
  });
}"""


def run():
    if not (pyodide := find_pyodide()):
        print(f"The site's benchmark {NO_PYODIDE}.", file=sys.stderr)
        return
    with tempfile.TemporaryDirectory() as scratch:
        build(Path(scratch, "site"), notebooks(), pyodide)
        with hosting(Path(scratch, "site")) as host, jupyter.chromium() as browser:
            yield from turns(browser, host.address)
            yield whole_course(browser, host.address)


def timed(page, arrive):
    page.wait_for_function("mixteach.idle")
    start = time.perf_counter()
    arrive()
    page.wait_for_function(MOVE)
    return time.perf_counter() - start


def turn(page):
    following = page.locator("[rel=next]").get_attribute("href")
    page.evaluate("document.querySelector('[rel=next]').click()")
    page.wait_for_url(f"**/{following}", wait_until="commit")


def turns(browser, address):
    """Each lesson is then reloaded, with all that it needs in the browser's cache."""
    with new_page(browser) as page:
        page.goto(address)
        for number in range(1, 8):
            seconds = timed(page, lambda: turn(page))
            if number >= 2:
                reload = timed(page, lambda: page.reload(wait_until="commit"))
                yield Row(f"On to {number:02}'s slider", seconds, "a reload", reload)


def whole_course(browser, address):
    """Every explorer is drawn and every cell is run, in one tab."""
    with new_page(browser) as page:
        page.goto(address)
        start = time.perf_counter()
        while page.locator("[rel=next]").count():
            for cell in page.locator(".cell:not(.markdown)").all():
                run_cell(cell)
            page.wait_for_function("mixteach.idle")
            turn(page)
        seconds = time.perf_counter() - start
        at_once = tab_size(browser)
        page.wait_for_timeout(30_000)  # the browser collects its garbage when idle
        note = f"the tab holds {at_once}, and {tab_size(browser)} after 30 s at rest"
        return Row("The whole course", seconds, note=note)
