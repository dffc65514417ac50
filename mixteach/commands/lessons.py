"""`mixteach start` and `mixteach copy`."""

import argparse
import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

from mixteach.commands import Commands
from mixteach.commands.course import run_with_course
from mixteach.curriculum import START_PAGE

WORKSPACE = "mixteach"


def register(commands: Commands) -> None:
    start = commands.add_parser(
        "start",
        help="copy the lessons if need be, and open them in JupyterLab",
        allow_abbrev=False,
        epilog="Other options, such as --port=8890 or --no-browser, go to JupyterLab.",
    )
    start.add_argument(
        "folder", nargs="?", type=Path, default=Path("mixteach-lessons"), metavar="DIR",
        help="where your copy of the lessons is kept (default: ./mixteach-lessons)",
    )  # fmt: skip
    start.set_defaults(passed_on=[])
    copy = commands.add_parser(
        "copy", help="put the lessons in a folder, keeping any there"
    )
    copy.add_argument("folder", type=Path, metavar="DIR")
    for parser, run in ((start, _start), (copy, _copy)):
        run_with_course(parser, run)
        parser.add_argument(
            "--update",
            action="store_true",
            help="rename each older notebook to NAME-old, and copy the new one",
        )


def _copy(options: argparse.Namespace) -> None:
    from mixteach.course.copying import copy_course, is_a_copy
    from mixteach.display.words import counted, series

    folder, course = options.folder, options.course
    if not course and is_a_copy(folder):
        print(
            f"{folder} holds a lecturer's course. To add to it or update it, give --course."
        )
        return
    copy = copy_course(folder, course, options.update)
    for notice in course.notices() if course else ():
        print(notice)
    print(f"Copied {counted(len(copy.copied), 'notebook')} to {folder}.")
    if copy.set_aside:
        print(f"Your older ones are still there, as {series(copy.set_aside, 3)}.")
    if copy.kept:
        print(
            f"Kept {len(copy.kept)} already there, unchanged. "
            "For a fresh copy of one, rename yours."
        )
    if copy.older:
        again = ["mixteach", "copy", str(folder), "--update"]
        again += ["--course", str(options.course_folder)] if course else []
        print(
            f"{counted(len(copy.older), 'notebook is', 'notebooks are')} older than the "
            f"{'course' if course else 'package'}'s:",
            *copy.older,
            sep="\n  ",
        )
        print("To get the new edition, and keep yours as NAME-old.ipynb, run:")
        print(f"  {shlex.join(again)}")
    if copy.edited:
        print(
            f"Edited here, so not brought up to date: {series(copy.edited)}. "
            "To get the course's, move yours out of the folder and copy again."
        )


def _close_file_list() -> None:
    """Give the course a layout of its own. JupyterLab keeps the learner's changes to it."""
    from jupyterlab.commands import get_workspaces_dir
    from jupyterlab_server.workspaces_handler import WorkspacesManager

    workspaces = WorkspacesManager(get_workspaces_dir())
    if not workspaces.load(WORKSPACE)["data"]:
        data = {"layout-restorer:data": {"left": {"collapsed": True}}}
        workspaces.save(
            WORKSPACE, json.dumps({"data": data, "metadata": {"id": WORKSPACE}})
        )


def _start(options: argparse.Namespace) -> int:
    _copy(options)
    _close_file_list()
    landing = f"--LabApp.default_url=/lab/workspaces/{WORKSPACE}/tree/{START_PAGE}"
    command = [sys.executable, "-m", "jupyterlab", landing, *options.passed_on]
    os.chdir(options.folder)
    sys.stdout.flush()
    if os.name == "posix":  # become the server, so that Ctrl+C and kill reach it alone
        os.execv(sys.executable, command)
    return subprocess.call(command)
