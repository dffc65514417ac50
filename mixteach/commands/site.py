"""`mixteach site`."""

import argparse
import os
import signal
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from mixteach.commands import Commands
from mixteach.commands.course import run_with_course
from mixteach.storage import write_whole


def register(commands: Commands) -> None:
    site = commands.add_parser(
        "site", help="write the course as a static website, with Python in the browser"
    )
    site.add_argument(
        "out", type=Path, metavar="OUT", help="a new or empty folder, or an earlier site's"
    )
    site.add_argument(
        "--serve", action="store_true", help="then show it on this computer, until Ctrl+C"
    )
    site.add_argument("--port", type=int, default=8000, help="for --serve (default: 8000)")
    source = site.add_mutually_exclusive_group()
    source.add_argument(
        "--pyodide",
        type=Path,
        metavar="DIR",
        default=os.environ.get("MIXTEACH_PYODIDE") or None,
        help="an unpacked Pyodide release to copy from (default: it is downloaded, once)",
    )
    source.add_argument(
        "--cdn",
        action="store_true",
        help="a smaller, slower site, whose pages load Pyodide from its makers' CDN",
    )
    run_with_course(site, _site)


def _site(options: argparse.Namespace) -> None:
    from mixteach.site.preview import Preview

    if not options.serve:
        _build(options)
        print("To see it on this computer, run the same command with --serve.")
        return
    with Preview(options.out, options.port) as preview:  # a refusal comes before the wait
        _build(options)
        print(f"Open {preview.address} in a browser. Press Ctrl+C to stop.", flush=True)
        with suppress(KeyboardInterrupt):
            preview.serve_forever()


def _build(options: argparse.Namespace) -> None:
    from mixteach.course.notebooks import as_bytes, for_students
    from mixteach.site.build import build
    from mixteach.site.folder import written_before

    course = options.course
    lessons = {
        name: as_bytes(one) for name, one in for_students(course, loads=False).items()
    }
    files = course.supporting_files() if course else {}
    data = course.data_files if course else []
    listed = [path.relative_to(course.folder).as_posix() for path in data]
    for notice in course.notices() if course else ():
        print(notice)
    written_before(options.out)  # a refusal comes before the download
    pyodide = None if options.cdn else options.pyodide or _downloaded()
    print(f"Building {len(lessons)} pages, which can take a minute.", flush=True)
    with _tidy_if_killed(), tempfile.TemporaryDirectory() as copy:
        write_whole({Path(copy, name): one for name, one in (lessons | files).items()})
        build(options.out, [Path(copy, name) for name in lessons], pyodide, files, listed)
    print(f"Wrote {options.out}.")
    if files:
        print("Anyone who can open the site can read these files of your course:")
        print(*(f"  {name}" for name in sorted(files)), sep="\n")


def _downloaded() -> Path | None:
    from mixteach.site.download import NotFetched, cache_folder, fetch_pyodide

    if not cache_folder().is_dir():
        print(f"Downloading Pyodide (52 MB) into {cache_folder()}.", flush=True)
    try:
        return fetch_pyodide()
    except NotFetched as error:
        print(
            f"Pyodide could not be downloaded: {error}. Without it, pages load it from "
            "its makers' CDN, and start more slowly. Run this again when you are online, "
            "or give a copy with --pyodide DIR.",
            file=sys.stderr,
        )
        return None


@contextmanager
def _tidy_if_killed() -> Iterator[None]:
    """By default these signals end Python at once, with its drafts left where they lie."""
    names = {"SIGTERM", "SIGHUP"} & set(signal.Signals.__members__)
    endings = [signal.Signals[name] for name in names]
    heeded = [one for one in endings if signal.getsignal(one) == signal.SIG_DFL]
    for one in heeded:
        signal.signal(one, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        for one in heeded:
            signal.signal(one, signal.SIG_DFL)
