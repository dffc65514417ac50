"""The options `--lessons` and `--exercises`, for each command that takes some exercises."""

import argparse
import re
from typing import Any


def add_selection(parser: argparse.ArgumentParser, default: str) -> None:
    """They arrive as flat lists, for `mixteach.classroom.selection.select`."""
    parser.add_argument(
        "--lessons",
        type=_lesson_numbers,
        action=_Gather,
        nargs="+",
        default=[],
        metavar="N",
        help=f"such as 3, or 1-3 6 (default: {default})",
    )
    parser.add_argument(
        "--exercises",
        type=lambda text: text.replace(",", " ").split(),
        action=_Gather,
        nargs="+",
        default=[],
        metavar="NAME",
        help="such as bayes-update rare-class, alone or on top of --lessons",
    )


def add_bank(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--bank",
        action="store_true",
        help="set the lessons' exam problems, which students have not seen on the site",
    )


class _Gather(argparse.Action):
    def __call__(
        self, _: object, options: argparse.Namespace, lists: Any, flag: str | None = None
    ) -> None:
        if not (given := [one for listed in lists for one in listed]):
            raise argparse.ArgumentError(self, "it names nothing")
        setattr(options, self.dest, [*getattr(options, self.dest), *given])


def _lesson_numbers(text: str) -> list[int]:
    numbers: list[int] = []
    for piece in text.strip(",").split(","):
        span = re.fullmatch(r"\s*(\d{1,2})(?:[-–](\d{1,2}))?\s*", piece)
        if not span or not (listed := range(int(span[1]), int(span[2] or span[1]) + 1)):
            raise argparse.ArgumentTypeError(f"{piece!r} is not a lesson such as 3 or 1-3")
        numbers += listed
    return numbers
