"""`mixteach site`: where it gets Pyodide, what it leaves behind, and its preview."""

import mimetypes
import os
import signal
import threading
import urllib.request

import pytest

from mixteach.cli import main
from mixteach.site import build, download, packages
from mixteach.site.folder import RECORD, write_site
from mixteach.site.preview import Preview
from tests.site.hosting import hosting


@pytest.fixture
def site(tmp_path, monkeypatch):
    """Runs the command as a newcomer would, for a quick course of one page."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("MIXTEACH_PYODIDE", raising=False)
    monkeypatch.setenv("MIXTEACH_CACHE", "cache")
    monkeypatch.setattr(build, "precompile", lambda runtime: None)
    monkeypatch.setattr(packages, "own_archives", lambda *_: {})
    monkeypatch.setattr(build.look, "shared_files", dict)
    monkeypatch.setattr(
        "mixteach.course.notebooks.notebooks",
        lambda: [packages.PACKAGE.parent / "lessons/glossary.ipynb"],
    )
    return lambda *options: main(["site", "out", *options])


@pytest.fixture
def mirror(pyodide, tmp_path, monkeypatch):
    for folder in ("npm/pyodide@0.27.7", "pyodide/v0.27.7/full"):
        (tmp_path / "mirror" / folder).parent.mkdir(parents=True)
        (tmp_path / "mirror" / folder).symlink_to(pyodide)
    with hosting(tmp_path / "mirror") as host:
        monkeypatch.setenv("MIXTEACH_MIRROR", host.address)
        yield host


def test_pyodide_is_fetched_once_and_checked(mirror, site, tmp_path, capsys):
    mirror.signed_out = ["scipy"]
    assert site() == 0
    assert "did not give the file that it should" in capsys.readouterr().err
    assert not list(tmp_path.glob("cache/*/scipy*"))
    mirror.signed_out = []
    (download.cache_folder() / "pyodide.js").write_text("damaged")
    assert site() == 0
    assert packages.CDN not in (tmp_path / "out/index.html").read_text("utf-8")
    fetched = [path.rpartition("/")[2] for path, _ in mirror.sent]
    assert sorted(fetched) == sorted(
        [*packages.INTERPRETER, *packages.WHEELS, "pyodide.js"]
    )
    mirror.refused = ["/"]
    assert site() == 0 and list(tmp_path.glob("out/*/*.wasm"))


def test_offline_it_uses_the_cdn_but_never_over_a_whole_site(site, tmp_path, capsys):
    assert site() == 0
    assert "could not be downloaded" in capsys.readouterr().err
    assert packages.CDN in (tmp_path / "out/index.html").read_text("utf-8")
    write_site(tmp_path / "out", {"index.html": b"whole", "p/pyodide.asm.wasm": b""})
    assert site() == site("--cdn") == 1
    assert capsys.readouterr().err.count("its own Pyodide, so it was left alone") == 2
    assert (tmp_path / "out/index.html").read_text() == "whole"


@pytest.mark.skipif(os.name == "nt", reason="Windows ends a process with no signal")
def test_a_killed_build_leaves_no_draft(site, tmp_path, monkeypatch):
    def killed(descriptor):
        if len(list(tmp_path.glob("out/**/.mixteach-*"))) > 1:
            os.kill(os.getpid(), signal.SIGTERM)

    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(os, "fsync", killed)
        site("--cdn")
    assert [one.name for one in tmp_path.glob("out/**/*") if one.is_file()] == [RECORD]
    # A kill that gives no time to tidy is made good by the next build.
    for folder in ("out", "out/notebooks"):
        (tmp_path / folder).mkdir(exist_ok=True)
        (tmp_path / folder / f".mixteach-{'0a' * 8}").write_text("half")
    assert site("--cdn") == 0
    assert not list(tmp_path.glob("out/**/.mixteach-*"))


def test_the_preview_ignores_the_systems_types(site, tmp_path, monkeypatch, capsys):
    mimetypes.init()
    monkeypatch.setitem(mimetypes.types_map, ".js", "text/plain")
    (tmp_path / "page.js").write_text("")
    with Preview(tmp_path, 0) as preview:
        threading.Thread(target=preview.handle_request).start()
        with urllib.request.urlopen(f"{preview.address}page.js") as reply:
            assert reply.headers["Content-Type"] == "text/javascript"
        assert site("--serve", f"--port={preview.server_port}") == 1
    assert "give another with --port" in capsys.readouterr().err
    assert not (tmp_path / "out").exists()
