"""Settings shared by the tests, the doctests and the notebooks."""

import os
import socket
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
# Workers and kernels inherit this. Their threads would only fight for the same cores.
os.environ.setdefault("OMP_NUM_THREADS", "1")

SHARING_A_SERVER = ("tests/site/", "tests/browser/")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """With -n, one process takes all of a file, or all the tests that share a server.

    Those are the longest jobs, so they start first.
    """
    items.sort(key=lambda item: not item.nodeid.startswith(SHARING_A_SERVER))
    for item in items:
        file = item.nodeid.partition("::")[0]
        group = file.split("/")[1] if file.startswith(SHARING_A_SERVER) else file
        item.add_marker(pytest.mark.xdist_group(group))


def need(present, reason):
    """Skip a test whose tool or data is absent, unless CI has promised to supply it."""
    if not present:
        (pytest.fail if os.environ.get("MIXTEACH_REQUIRE_ALL") else pytest.skip)(reason)


@pytest.fixture(scope="session")
def shared():
    """The folder of outside reference files, which the repository may not hold."""
    folder = Path(__file__).parent.parent / "shared"
    need(folder.is_dir(), "needs the outside reference files in ../shared")
    return folder


@pytest.fixture(scope="session", autouse=True)
def _own_trust_store(tmp_path_factory):
    """Copying lessons signs them. Keep those signatures out of the developer's Jupyter."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("JUPYTER_DATA_DIR", str(tmp_path_factory.mktemp("jupyter")))
        yield


@pytest.fixture(scope="session", autouse=True)
def _no_downloads(tmp_path_factory):
    """A site's build finds an empty cache, and a mirror that refuses to connect."""
    with socket.socket() as deaf, pytest.MonkeyPatch.context() as patch:
        deaf.bind(("127.0.0.1", 0))
        patch.setenv("MIXTEACH_MIRROR", f"http://127.0.0.1:{deaf.getsockname()[1]}/")
        patch.setenv("MIXTEACH_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("no_proxy", "127.0.0.1")
        yield
