"""`mixteach key`."""

import argparse
from pathlib import Path

from mixteach.commands import Commands

SETTINGS = ("marker", "questionnaire")


def register(commands: Commands) -> None:
    key = commands.add_parser(
        "key", help="write the key and the rubric for students' studies in lesson 17"
    )
    key.add_argument("ids", nargs="*", metavar="ID", help="a student's id")
    key.add_argument(
        "--roster", type=Path, metavar="FILE", help="a class list to take the ids from"
    )
    key.add_argument(
        "--column", metavar="HEADING", help="the list's column of ids, if it has several"
    )
    key.add_argument("--setting", choices=SETTINGS, help="(default: both)")
    key.add_argument(
        "--out",
        type=Path,
        default=Path(),
        metavar="DIR",
        help="the folder for a new project-key.xlsx (default: this one)",
    )
    key.set_defaults(run=_key)


def _key(options: argparse.Namespace) -> None:
    from mixteach.classroom.class_list import read_class_list
    from mixteach.classroom.output import write_beside
    from mixteach.classroom.project_key import id_column, key_workbook

    ids = list(options.ids)
    if files := [one for one in ids if one.lower().endswith((".csv", ".xlsx", ".txt"))]:
        raise ValueError(f"{files[0]} looks like a file; give a class list with --roster.")
    if options.roster:
        column = id_column(read_class_list(options.roster), options.column)
        print(f"The ids are those under {column.heading!r}, such as {column.cells[0]}.")
        ids += column.cells
    if not ids:
        raise ValueError("give the students' ids, or a class list with --roster.")
    if options.out.is_file() or options.out.suffix.lower() in (".xlsx", ".csv"):
        raise ValueError(f"--out is {options.out}; give a folder.")
    content = key_workbook(ids, [options.setting] if options.setting else SETTINGS)
    [path] = write_beside(options.out, {"project-key.xlsx": content})
    print(f"Key and rubric, for you alone: {path}")
