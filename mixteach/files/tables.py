"""A table of posteriors in a file."""

from dataclasses import replace
from pathlib import Path

from mixteach.files.choices import Choices
from mixteach.posteriors import Posteriors
from mixteach.posteriors.gather import from_rows, no_set_fits, sets_that_fit
from mixteach.posteriors.names import heads_probabilities
from mixteach.tables.errors import InputError, Option, SeveralSheets
from mixteach.tables.layout import Layout
from mixteach.tables.names import id_candidates, is_row_names, named, split_names
from mixteach.tables.sources import read_file
from mixteach.tables.workbook import is_workbook


def read_probabilities(data: bytes, path: Path, choices: Choices) -> Posteriors:
    if is_workbook(data):
        choices.refuse("a workbook", "class_variable")
    else:
        choices.refuse("a text table", "table", "class_variable")
    wanted, headless = split_names(choices.columns), False

    def id_names(layout: Layout) -> list[str | None]:
        nonlocal headless
        headless, names = not (layout.header or wanted), layout.names
        if headless and layout.body[0][1] == ["0.0", "1.0"]:
            raise InputError(
                f"{path.name} starts with 0.0 and 1.0, which may be a header or a subject",
                *("give ", Option("columns", "0.0,1.0"), " if it is the header, or "),
                *(Option("columns", "V1,V2"), " if it is not"),
            )
        if layout.header and not layout.recognised and not wanted:
            raise no_set_fits(
                f"the header of {path.name} (line {layout.header_line})", names
            )
        found = [name for name in id_candidates(names) if not named(name, choices.taken)]
        return [named(choices.id, names) or [*found, *filter(is_row_names, names), None][0]]

    try:
        rows = read_file(path, heads_probabilities(wanted), id_names, choices.table, data)
    except SeveralSheets as error:
        raise InputError(error.problem, "choose one with ", Option("table")) from None
    if headless and not sets_that_fit(rows):
        where = f"{rows.source}, which has no header (for Mplus, give the .out)"
        raise no_set_fits(where, rows.names)
    study = from_rows(rows, wanted, choices.id, choices.taken, choices.reading)
    return replace(study, paths=(path,))
