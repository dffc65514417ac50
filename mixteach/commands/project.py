"""`mixteach deal` and `mixteach key`."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from mixteach.commands import Commands

if TYPE_CHECKING:
    from mixteach.classroom.project_class import Member

REHEARSED = ("marker", "questionnaire")
ASSESSED = (*REHEARSED, "dosing")


def register(commands: Commands) -> None:
    deal = commands.add_parser(
        "deal", help="deal each student a study for the assessed project, and write its key"
    )
    _add_class(deal)
    deal.add_argument(
        "--setting",
        choices=ASSESSED,
        action="append",
        help="may be given more than once (default: any, by chance)",
    )
    deal.add_argument("--seed", help="from an earlier key, to deal the same studies again")
    deal.add_argument(
        "--out",
        type=Path,
        default=Path("project"),
        metavar="DIR",
        help="where to make the folders students and key (default: project)",
    )
    deal.set_defaults(run=_deal)

    key = commands.add_parser(
        "key", help="write the key and the rubric for students' studies in lesson 17"
    )
    _add_class(key)
    key.add_argument("--setting", choices=REHEARSED, help="(default: both)")
    key.add_argument(
        "--out",
        type=Path,
        default=Path(),
        metavar="DIR",
        help="the folder for a new project-key.xlsx (default: this one)",
    )
    key.set_defaults(run=_key)


def _add_class(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("ids", nargs="*", metavar="ID", help="a student's id")
    parser.add_argument(
        "--roster", type=Path, metavar="FILE", help="a class list to take the ids from"
    )
    parser.add_argument(
        "--column", metavar="HEADING", help="the list's column of ids, if it has several"
    )


def _members(options: argparse.Namespace) -> "list[Member]":
    from mixteach.classroom.class_list import read_class_list
    from mixteach.classroom.project_class import Member, each_once, id_column, listed

    if files := [
        id for id in options.ids if id.lower().endswith((".csv", ".xlsx", ".txt"))
    ]:
        raise ValueError(f"{files[0]} looks like a file; give a class list with --roster.")
    if options.out.is_file() or options.out.suffix.lower() in (".xlsx", ".csv"):
        raise ValueError(f"--out is {options.out}; give a folder.")
    members = [Member(id) for id in options.ids]
    if options.roster:
        table = read_class_list(options.roster)
        column = id_column(table, options.column)
        print(f"The ids are those under {column.heading!r}, such as {column.cells[0]}.")
        members = [*listed(table, column), *members]
    if not members:
        raise ValueError("give the students' ids, or a class list with --roster.")
    return each_once(members)


def _deal(options: argparse.Namespace) -> None:
    from mixteach.classroom.dealing import KEY, STUDENTS, deal

    deal(_members(options), options.setting or ASSESSED, options.out, options.seed)
    print(f"Give each student their own folder from {options.out / STUDENTS}")
    print(f"Key, rubric and seed, for you alone: {options.out / KEY}")


def _key(options: argparse.Namespace) -> None:
    from mixteach.classroom.output import write_beside
    from mixteach.classroom.project_key import rehearsal_key

    settings = [options.setting] if options.setting else REHEARSED
    content = rehearsal_key(_members(options), settings)
    [path] = write_beside(options.out, {"project-key.xlsx": content})
    print(f"Key and rubric, for you alone: {path}")
