"""`mixteach report`."""

import argparse
import io
import shlex
import sys

from mixteach.commands import Commands

_CHOICES = {
    "outcome": ("COLUMN", "an outcome from outside the model, to compare across classes"),
    "data": ("FILE", "a table with the outcome or other columns, to join by its ids"),
    "weights": ("COLUMN", "the column of weights (Mplus's own are found without it)"),
    "weight_type": ("TYPE", "frequency if the weights count subjects, or else sampling"),
    "clusters": ("COLUMN", "each subject's school, site or family (found for Mplus)"),
    "table": ("N", "a table of a .phm (default: the last), or a sheet of a workbook"),
    "class_variable": ("NAME", "one of several class variables in an Mplus model"),
}


def register(commands: Commands) -> None:
    parser = commands.add_parser(
        "report",
        help="report on the posterior probabilities from your own model",
        description="How sure is a classification? Reads a table of posterior "
        "probabilities (CSV, TSV, .xlsx, .sav, .dta), an Mplus .out or a NONMEM .phm.",
    )
    parser.add_argument("file", metavar="FILE")
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="print JSON in place of text")
    form.add_argument("--html", metavar="OUT", help="write one self-contained web page")
    parser.add_argument(
        "--columns",
        nargs="+",
        metavar="A,B",
        help="the probability columns, in class order, if their names are not the usual",
    )
    parser.add_argument(
        "--covariates",
        nargs="+",
        action="extend",
        metavar="A,B",
        help="columns from outside the model that may predict who is in each class",
    )
    parser.add_argument(
        "--id", "--ids", metavar="COLUMN", help="the column that identifies the subjects"
    )
    for name, (metavar, description) in _CHOICES.items():
        parser.add_argument(
            f"--{name.replace('_', '-')}", metavar=metavar, help=description
        )
    parser.add_argument(
        "--missing",
        action="append",
        metavar="CODE",
        help="a code for missing, such as -99, or age=99 for one column; repeatable",
    )
    parser.set_defaults(run=_report)


def _report(options: argparse.Namespace) -> None:
    from mixteach.report import classification_report
    from mixteach.tables import Doubts, InputError, Option

    choices = {
        "columns": ",".join(options.columns or []),
        "covariates": ",".join(options.covariates or []),
        "missing": ",".join(options.missing or []),
        **{name: getattr(options, name) for name in ("id", *_CHOICES)},
    }
    choices = {name: value for name, value in choices.items() if value}
    try:
        report = classification_report(options.file, **choices)
    except InputError as error:
        message = error.message(Option.flag)
        if isinstance(error, Doubts) and not error.edits:
            choices |= dict(error.answers) | {"html": options.html}
            flags = [Option(*choice).flag() for choice in choices.items() if choice[1]]
            words = [
                "mixteach report",
                shlex.quote(options.file),
                *flags,
                *["--json"] * options.json,
            ]
            message += f" With those answers, the command is:\n\n    {' '.join(words)}"
        raise ValueError(message) from None
    if isinstance(sys.stdout, io.TextIOWrapper):  # on Windows, a pipe is not UTF-8
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    if options.html is not None:
        report.save(options.html)
        print(f"Wrote {options.html}.")
    else:
        print(report.json() if options.json else report)
