import pytest

from conftest import need
from mixteach.cli import main
from tests.browser.jupyter import chromium, find_chromium
from tests.site.hosting import NO_PYODIDE, PATIENCE, find_pyodide, hosting
from tests.site.practice import build_practice


@pytest.fixture(scope="package")
def pyodide():
    need(find_pyodide(), NO_PYODIDE)
    return find_pyodide()


@pytest.fixture(scope="package")
def site(pyodide, tmp_path_factory):
    """The whole course, with its own copy of Pyodide."""
    folder = tmp_path_factory.mktemp("host") / "course"
    assert main(["site", str(folder), "--pyodide", str(pyodide)]) == 0
    return folder


@pytest.fixture(scope="package")
def browser():
    need(find_chromium(), "needs Chromium on PATH (Debian: apt-get install chromium)")
    with chromium() as launched:
        yield launched


@pytest.fixture
def host(site):
    with hosting(site) as served:
        yield served


@pytest.fixture
def reader(browser):
    """Opens a browser of one's own, which reaches nothing beyond loopback."""
    contexts, outside, faults = [], [], []

    def start(**options):
        context = browser.new_context(
            **{"viewport": {"width": 1280, "height": 720}} | options
        )
        context.set_default_timeout(PATIENCE)
        context.route(
            lambda url: not url.startswith("http://127.0.0.1:"),
            lambda route: (outside.append(route.request.url), route.abort()),
        )
        context.on("weberror", lambda fault: faults.append(str(fault.error)))
        contexts.append(context)
        return context

    yield start
    for context in contexts:
        context.close()
    assert (outside, faults) == ([], [])


@pytest.fixture(scope="package")
def cdn_site(tmp_path_factory):
    """The whole course, with pages that load Pyodide from the CDN."""
    folder = tmp_path_factory.mktemp("host") / "default"
    assert main(["site", str(folder), "--cdn"]) == 0
    return folder


@pytest.fixture(scope="package")
def practice_site(site, tmp_path_factory):
    folder = tmp_path_factory.mktemp("host") / "practice"
    build_practice(folder, site)
    folder.with_name("another").symlink_to(folder)  # a second course on the same host
    return folder


@pytest.fixture
def practice(practice_site):
    with hosting(practice_site) as served:
        yield served
