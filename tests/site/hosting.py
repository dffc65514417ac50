"""A plain static host on loopback, and what a reader does on a site's pages."""

import contextlib
import gzip
import os
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote

from playwright.sync_api import expect

NO_PYODIDE = (
    "needs Pyodide 0.27.7, unpacked in MIXTEACH_PYODIDE (see docs/methods/website.md)"
)
PATIENCE = 180_000  # ms
_SOURCE = "cell => cell.querySelector('.CodeMirror').CodeMirror.getValue()"


def find_pyodide():
    folder = os.environ.get("MIXTEACH_PYODIDE")
    return Path(folder) if folder and Path(folder, "pyodide-lock.json").is_file() else None


class _Handler(SimpleHTTPRequestHandler):
    def do_GET(self):
        self.server.before(self.path)
        if any(part in self.path for part in self.server.refused):
            self.send_error(404)
        elif any(part in self.path for part in self.server.signed_out):
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.send_header("Cache-Control", "max-age=600")
            self.end_headers()
            self.wfile.write(b"<h1>Sign in</h1>")
        else:
            with contextlib.suppress(ConnectionError):
                super().do_GET()

    def guess_type(self, path):
        return self.server.types.get(Path(path).suffix) or super().guess_type(path)

    def copyfile(self, source, outputfile):
        self.server.sent.append((self.path, os.fstat(source.fileno()).st_size))
        super().copyfile(source, outputfile)

    def log_message(self, *_):
        pass


class Host(ThreadingHTTPServer):
    """Serves `folder` under a sub-path, with no special headers."""

    request_queue_size = 64

    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), partial(_Handler, directory=folder.parent))
        self.address = f"http://127.0.0.1:{self.server_port}/{folder.name}/"
        self.folder = folder
        self.sent = []  # (path, bytes) of each file
        self.refused = []  # parts of the paths that it does not find
        self.signed_out = []  # and of those for which it sends its login page
        self.types = {}  # the wrong ones that it sends, by suffix
        self.gate = threading.Event()  # while it is shut, Python cannot be fetched
        self.gate.set()

    def before(self, path):
        if path.endswith(".wasm"):
            self.gate.wait()

    def carried(self):
        """The bytes sent so far, if text and WebAssembly went gzipped, as on most hosts."""
        files = [self.folder.parent / unquote(path[1:]) for path, _ in self.sent]
        return sum(
            one.stat().st_size
            if one.suffix in (".zip", ".ttf", ".png", ".woff")
            else len(gzip.compress(one.read_bytes(), 6))
            for one in files
            if one.is_file()
        )

    def page(self, start):
        """The address of the page whose name starts so."""
        return self.address + next(self.folder.glob(f"{start}*.html")).name


@contextlib.contextmanager
def hosting(folder):
    with Host(folder) as host:
        threading.Thread(target=host.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield host
        finally:
            host.gate.set()
            host.shutdown()


def ready(page):
    page.wait_for_selector("html:is([data-python=ready], [data-python=failed])")
    assert page.locator("#failed").is_hidden(), page.inner_text("#failed")


def cell(page, words):
    """The first code cell that holds these words as published."""
    found = page.locator(".cell", has=page.locator(".source", has_text=words)).first
    return page.locator(f".cell[data-cell='{found.get_attribute('data-cell')}']")


def write(cell, code):
    """Type this in place of all that the cell holds."""
    cell.locator(".CodeMirror").click()
    cell.page.keyboard.press("ControlOrMeta+a")
    cell.page.keyboard.insert_text(code)
    cell.page.wait_for_function(
        f"([box, code]) => ({_SOURCE})(box) === code", arg=[cell.element_handle(), code]
    )


def source(cell):
    return cell.evaluate(_SOURCE)


def run(cell, code=None):
    """Type the code, if any, press Run, and give the output when it has ended."""
    if code is not None:
        write(cell, code)
    cell.get_by_role("button", name="Run", exact=True).click()
    cell.get_by_role("button", name="Run", exact=True).wait_for()
    return cell.locator(".outputs").inner_text()


def says(element, words):
    expect(element).to_contain_text(words, timeout=PATIENCE, use_inner_text=True)


def answer(page, title, text):
    """Type an answer to the question of this title and press Enter. Gives its panel."""
    panel = page.locator(".panel", has_text=title)
    panel.get_by_role("textbox").first.fill(text)
    page.keyboard.press("Enter")
    return panel


def type_prior(page, text):
    """Type in the first box of lesson 03's first explorer. Gives its panel."""
    panel = page.locator("#bayes-table")
    panel.get_by_role("textbox").first.fill(text)
    page.keyboard.press("Enter")
    return panel


def press(place, words):
    place.get_by_role("button", name=words, exact=True).click()


def turn_to(page, title):
    """Follow the link in the contents."""
    page.locator("#contents > ol > li > a", has_text=title).click()
    expect(page.locator("[aria-current]")).to_contain_text(title, timeout=PATIENCE)


def downloaded(page, control, path):
    with page.expect_download() as download:
        control.click()
    download.value.save_as(path)
    return path


def throttled(page, rate=4):
    page.context.new_cdp_session(page).send(
        "Emulation.setCPUThrottlingRate", {"rate": rate}
    )
    return page
