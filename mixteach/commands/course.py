"""`mixteach new` and `mixteach check`, and the option `--course` of the other commands."""

import argparse
import shlex
from collections.abc import Callable
from functools import partial
from pathlib import Path

from mixteach.commands import Commands
from mixteach.curriculum import shipped
from mixteach.storage import write_whole

Run = Callable[[argparse.Namespace], int | None]


def register(commands: Commands) -> None:
    new = commands.add_parser("new", help="make a course folder, with a working example")
    new.add_argument("folder", type=Path, metavar="DIR", help="a new or empty folder")
    new.set_defaults(run=_new)
    check = commands.add_parser(
        "check", help="try a course folder's exercises, explorers and notebooks"
    )
    check.add_argument("course_folder", type=_named_folder, metavar="DIR")
    check.add_argument(
        "--release",
        action="store_true",
        help="if it has no fault, record its exercises, so that later checks notice any "
        "change that would alter students' marks",
    )
    check.add_argument(
        "--withdraw",
        nargs="+",
        default=[],
        metavar="NAME",
        help="accept that these released exercises have changed or gone, with their marks",
    )
    check.set_defaults(run=_check)


def run_with_course(parser: argparse.ArgumentParser, run: Run) -> None:
    """Add `--course`. The folder is loaded before `run`, and is its `options.course`."""
    parser.set_defaults(run=partial(_in_course, run))
    parser.add_argument(
        "--course",
        dest="course_folder",
        type=_named_folder,
        metavar="DIR",
        help="a course folder, whose code is run (see `mixteach new`)",
    )


def _in_course(run: Run, options: argparse.Namespace) -> int | None:
    options.course = None
    if not options.course_folder:
        return run(options)
    from mixteach.course.loading import in_force, try_out
    from mixteach.course.pins import refuse_changes

    with in_force(options.course_folder) as options.course:
        try_out(options.course)
        refuse_changes(options.course)
        return run(options)


def _named_folder(text: str) -> Path:
    if not text:  # as from a variable that is not set; a Path would take it for "here"
        raise argparse.ArgumentTypeError("it names no folder")
    return Path(text)


def _new(options: argparse.Namespace) -> None:
    folder, example = options.folder, shipped("example-course")
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise ValueError(f"{folder} is not empty, so it was left alone; give a new folder.")
    files = [one for one in example.rglob("*") if one.suffix in (".toml", ".py", ".ipynb")]
    write_whole({folder / one.relative_to(example): one.read_bytes() for one in files})
    named = shlex.quote(str(folder))
    print(f"Made {folder}. Begin with its course.toml. Then:")
    print(f"  mixteach check {named}\n  mixteach start preview --course {named}")


def _check(options: argparse.Namespace) -> int:
    from mixteach.course.checks import findings
    from mixteach.course.loading import in_force
    from mixteach.course.pins import release, withdraw
    from mixteach.display.words import counted

    with in_force(options.course_folder) as course:
        if options.withdraw:
            withdraw(course, options.withdraw)
        faults = warnings = 0
        for finding in findings(course):
            print(finding, flush=True)
            faults, warnings = faults + finding.fault, warnings + (not finding.fault)
        print(
            f"Checked {counted(len(course.exercises), 'exercise')}, "
            f"{counted(len(course.scenes), 'explorer')} and "
            f"{counted(len(course.own_notebooks), 'notebook')}: "
            f"{counted(faults, 'fault')}, {counted(warnings, 'warning')}."
        )
        if options.release and not faults:
            print(f"Recorded {counted(release(course), 'new exercise')} as released.")
    return 1 if faults else 0
