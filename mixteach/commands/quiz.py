"""`mixteach quiz`."""

import argparse
import secrets
import sys
from collections.abc import Sequence
from datetime import date, datetime, time
from importlib import import_module
from pathlib import Path
from textwrap import shorten
from types import ModuleType
from typing import TYPE_CHECKING

from mixteach.commands import Commands
from mixteach.commands.course import run_with_course
from mixteach.commands.selection import add_bank, add_selection
from mixteach.display.words import counted, series
from mixteach.storage import save_as

if TYPE_CHECKING:
    from mixteach.classroom.quiz.pools import Pool

_PLATFORMS = {"moodle": "moodle", "qti": "canvas", "mbz": "backup"}
_LONGEST_TITLE = 200  # the platforms store 255 characters
_MOST_SECTIONS = 52  # as Moodle allows by default


def register(commands: Commands) -> None:
    quiz = commands.add_parser(
        "quiz", help="export exercises for Moodle or Canvas to deal out and mark"
    )
    quiz.add_argument(
        "--format",
        type=str.lower,
        choices=_PLATFORMS,
        required=True,
        help="Moodle XML; a QTI 1.2 package for Canvas; or a Moodle backup, with a section "
        "and a quiz for each lesson",
    )
    add_selection(quiz, default="all")
    add_bank(quiz)
    quiz.add_argument(
        "--variants",
        type=int,
        default=20,
        metavar="N",
        help="of each exercise, for the platform to draw from (default: 20)",
    )
    quiz.add_argument(
        "--seed",
        type=int,
        help="the same seed gives the same variants (default: a new one, which is printed)",
    )
    quiz.add_argument(
        "--polls",
        action="store_true",
        help="export the lessons' predictions, unmarked, in place of their exercises",
    )
    quiz.add_argument("--title", help="the name of the quizzes, or of their category")
    quiz.add_argument(
        "--out",
        type=Path,
        metavar="FILE",
        help="the file to write or replace (default: a new quiz.xml, .zip or .mbz)",
    )
    backup = quiz.add_argument_group("with --format mbz")
    backup.add_argument(
        "--site", metavar="URL", help="where the course's site is, for each lesson's link"
    )
    backup.add_argument(
        "--due",
        type=_moment,
        nargs="+",
        default=[],
        metavar="DATE",
        help="when each quiz closes, such as 2027-01-15 or 2027-01-15T17:00; the rest "
        "follow a week apart (default: never)",
    )
    backup.add_argument(
        "--section",
        type=int,
        metavar="N",
        help="the section of your Moodle course for the first lesson (default: 1)",
    )
    run_with_course(quiz, _quiz)


def _moment(text: str) -> datetime:
    """A day ends at 23:59, on this computer's clock."""
    try:
        if len(text) <= len("2027-01-15"):
            return datetime.combine(date.fromisoformat(text), time(23, 59))
        return datetime.fromisoformat(text)
    except ValueError:
        raise argparse.ArgumentTypeError(
            f"{text!r} is not a date such as 2027-01-15 or 2027-01-15T17:00"
        ) from None


def _quiz(options: argparse.Namespace) -> None:
    from mixteach.classroom.output import write_beside

    platform = import_module(f"mixteach.classroom.quiz.{_PLATFORMS[options.format]}")
    path, suffix = options.out, platform.SUFFIX
    if path and path.suffix.lower() not in (suffix, ""):
        raise ValueError(
            f"--out is {path}; for {options.format}, give a name that ends in {suffix}."
        )
    _check(options)
    content, summary = (_polls if options.polls else _exercises)(platform, options)
    if path:
        save_as(path, content, (suffix,))
    else:
        [path] = write_beside(
            Path(), {("polls" if options.polls else "quiz") + suffix: content}
        )
    then = platform.HOW_TO_POLL if options.polls else platform.HOW_TO_SET
    print(f"{summary}: {path}", platform.HOW_TO_IMPORT, then, sep="\n")


def _check(options: argparse.Namespace) -> None:
    if options.format != "mbz":
        if options.site or options.due or options.section is not None:
            raise ValueError("--site, --due and --section are for --format mbz.")
    elif options.polls:
        raise ValueError("A backup holds no polls; give --format moodle for those.")
    elif options.section is not None and not 1 <= options.section <= _MOST_SECTIONS:
        raise ValueError(f"--section is {options.section}; give 1 to {_MOST_SECTIONS}.")


def _exercises(platform: ModuleType, options: argparse.Namespace) -> tuple[bytes, str]:
    from mixteach.classroom.quiz.pools import can_be_exported, pool
    from mixteach.classroom.selection import described, select
    from mixteach.exercises.catalogue import names

    chosen = select(options.lessons, options.exercises, bank=options.bank)
    course = options.course.title if options.course else "Latent-class probabilities"
    title = options.title or ", ".join(filter(None, [course, described(chosen)]))
    title = shorten(title, _LONGEST_TITLE, placeholder="…")
    seed = secrets.randbelow(10**9) if options.seed is None else options.seed
    pools, left_out = [], []
    for name in chosen or names():
        if can_be_exported(name):
            pools.append(pool(name, options.variants, seed, as_on_paper=options.bank))
        else:
            left_out.append(name)
    if left_out:
        reason = "as a platform marks only numbers and choices, and cannot run code"
        print(f"Left out, {reason}: {series(left_out)}.", file=sys.stderr)
    if not pools:
        raise ValueError("That leaves nothing to export; choose other exercises.")
    variants = counted(sum(len(one.variants) for one in pools), "variant")
    summary = f"{counted(len(pools), 'exercise')}, with {variants} in all (--seed {seed})"
    if options.format != "mbz":
        return platform.quiz(title, pools), summary
    content, advice = _backup(title, pools, options)
    return content, advice + summary


def _backup(
    title: str, pools: Sequence["Pool"], options: argparse.Namespace
) -> tuple[bytes, str]:
    """With it comes a line on what the lecturer must know."""
    from mixteach.classroom.quiz.backup import backup
    from mixteach.classroom.quiz.term import Plan, term
    from mixteach.classroom.selection import numbered
    from mixteach.curriculum import outline
    from mixteach.exercises.catalogue import names

    lessons = numbered(options.lessons or ([] if options.exercises else outline().lessons))
    practice = [] if options.bank else [n for one in lessons for n in names(one.number)]
    plan = Plan(options.title, options.site, options.due, is_exam=options.bank)
    sections = term(lessons, pools, practice, plan)
    if practice and not options.site:
        print("The sections have no links to the lessons. Give --site.", file=sys.stderr)
    advice = "Its quizzes are hidden from students until you show them.\n" * options.bank
    if practice:
        numbers = " ".join(str(lesson.number) for lesson in lessons)
        advice = (
            f"The progress file's maximum is {len(practice)}, as for `mixteach gradebook` "
            f"with --lessons {numbers}.\n"
        )
    return backup(title, sections, options.section or 1), advice


def _polls(platform: ModuleType, options: argparse.Namespace) -> tuple[bytes, str]:
    from mixteach.classroom.quiz.predictions import polls_in
    from mixteach.classroom.selection import numbered
    from mixteach.curriculum import outline

    if options.exercises:
        raise ValueError("Polls belong to lessons; give --lessons in place of --exercises.")
    found = polls_in(numbered(options.lessons or outline().lessons))
    if not found:
        raise ValueError("Those lessons have no prediction, which is a question in bold.")
    polls = counted(sum(map(len, found.values())), "poll")
    summary = f"{polls} from {counted(len(found), 'lesson')}"
    return platform.polls(options.title or "Predictions", found), summary
