"""`mixteach worksheets` and `mixteach gradebook`."""

import argparse
import math
import secrets
import sys
from functools import partial
from pathlib import Path

from mixteach.commands import Commands
from mixteach.commands.course import run_with_course
from mixteach.commands.selection import add_bank, add_selection
from mixteach.storage import save_as


def register(commands: Commands) -> None:
    sheets = commands.add_parser(
        "worksheets", help="write a different printable sheet for each student, and the key"
    )
    sheets.add_argument(
        "--students",
        type=int,
        default=30,
        metavar="N",
        help="how many sheets (default: 30)",
    )
    sheets.add_argument(
        "--seed",
        type=int,
        help="the same seed gives the same sheets (default: a secret one, kept in the key)",
    )
    sheets.add_argument(
        "--out",
        type=Path,
        default=Path("worksheets"),
        metavar="DIR",
        help="the folder to write in (default: ./worksheets)",
    )
    add_selection(sheets, default="all")
    add_bank(sheets)
    sheets.add_argument(
        "--per-lesson",
        type=int,
        metavar="N",
        help="questions from each lesson (default: about 12 on a sheet, or 8 with --bank)",
    )
    sheets.add_argument("--title", help="the heading of each sheet")
    sheets.add_argument(
        "--marks",
        type=float,
        nargs="+",
        default=[],
        metavar="N",
        help="for each question, or one number for all (default: 1 or 2 for each part)",
    )
    run_with_course(sheets, _worksheets)

    book = commands.add_parser(
        "gradebook", help="mark downloaded progress files, and list the commonest mistakes"
    )
    book.add_argument(
        "files",
        type=Path,
        nargs="+",
        metavar="FILE",
        help="a progress file, or a folder or zip of them",
    )
    book.add_argument(
        "--out",
        type=Path,
        metavar="CSV",
        help="the file to write or replace (default: a new gradebook.csv)",
    )
    book.add_argument(
        "--wide", action="store_true", help="one row a student, and one column an exercise"
    )
    add_selection(book, default="those that anyone began")
    book.add_argument(
        "--out-of",
        type=float,
        metavar="N",
        help="scale scores to this maximum (default: 1 for each exercise)",
    )
    book.add_argument(
        "--roster",
        type=Path,
        metavar="FILE",
        help="the class list, such as a gradebook exported from Moodle or Canvas; "
        "the CSV is then the one to import",
    )
    book.add_argument(
        "--column",
        metavar="HEADING",
        help="the list's column of the ids that students typed (default: what fits)",
    )
    book.add_argument("--title", help="with --roster, the name of the column of scores")
    run_with_course(book, _gradebook)


def _worksheets(options: argparse.Namespace) -> None:
    from mixteach.classroom.worksheets import choose_exercises, write_worksheets

    chosen = choose_exercises(
        options.lessons, options.exercises, options.per_lesson, options.bank
    )
    seed = secrets.randbits(64) if options.seed is None else options.seed
    title = options.title or (options.course and options.course.title)
    sheets, key, solutions = write_worksheets(
        options.out, chosen, options.students, seed, title, options.marks
    )
    print(f"Sheets to print: {sheets}\nKey, for you alone: {key}")
    print(f"Each sheet's solutions, to look up or hand back: {solutions}")


def _gradebook(options: argparse.Namespace) -> None:
    from mixteach.classroom.class_list import read_class_list
    from mixteach.classroom.gradebook import Gradebook
    from mixteach.classroom.handed_in import read_files
    from mixteach.classroom.output import write_beside
    from mixteach.classroom.selection import select
    from mixteach.classroom.submissions import by_student, roster_for

    _check_gradebook(options)
    chosen = select(options.lessons, options.exercises)
    table = read_class_list(options.roster) if options.roster else None
    warn = partial(print, file=sys.stderr)
    files = read_files(options.files, warn)
    roster = roster_for(files, table, options.column) if table else None
    submissions = by_student(files, warn, roster)
    book = Gradebook(submissions, chosen, options.out_of)
    if roster and not options.wide:
        content, label = book.to_import(roster, options.title), book.how_to_import(roster)
    else:
        content, label = book.to_csv(options.wide), "Results by student and exercise"
    if path := options.out:
        save_as(path, content, (".csv", ".txt"))
    else:
        [path] = write_beside(Path(), {"gradebook.csv": content})
    roll_call = [book.roll_call(roster)] if roster else []
    print(book.summary(), *roll_call, f"{label}: {path}", sep="\n\n")


def _check_gradebook(options: argparse.Namespace) -> None:
    out, roster = options.out, options.roster
    # `--out *.json`, with the name forgotten, must not replace a student's file, and CSV
    # text under a workbook's name would open nowhere.
    if out and out.suffix.lower() not in (".csv", ".txt", ""):
        raise ValueError(f"--out is {out}; give a name that ends in .csv.")
    inputs = [path for path in (roster, *options.files) if path and path.is_file()]
    if out and out.exists() and any(map(out.samefile, inputs)):
        raise ValueError(
            f"--out would replace {out}, which is being read; give another name."
        )
    if options.out_of is not None and not 0.01 <= options.out_of < math.inf:
        raise ValueError(f"--out-of is {options.out_of:g}; give a positive number.")
    if options.column and not roster:
        raise ValueError("--column names a column of the class list; give --roster too.")
    if options.title and not roster:
        raise ValueError("--title names a column of the file to import; give --roster too.")
