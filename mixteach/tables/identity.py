"""Which column says who each row is, and so who the subjects are."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from mixteach.core.checks import IntArray
from mixteach.display.words import counted
from mixteach.tables.doubts import Reading
from mixteach.tables.errors import InputError, Option
from mixteach.tables.ids import NO_ID, SAMPLE, could_identify, tidy_ids
from mixteach.tables.names import id_candidates, is_row_names, listed, named
from mixteach.tables.rows import Rows
from mixteach.tables.subjects import Subjects


def id_column(rows: Rows, id: str | None, taken: Collection[str]) -> str | None:
    """The column that `id` names, or else one that can hardly be anything but the ids.

    None leaves the index to say who the rows are. Columns in `taken` have other parts.
    """
    in_index = str(rows.frame.index.name)
    if id is not None and not isinstance(id, str):
        raise InputError(f"id is a {type(id).__name__}", "give the name of a column")
    if id is not None:
        own = named(rows.alias(id), rows.names)
        return None if not own and (id == NO_ID or named(id, [in_index])) else rows.find(id)
    if id_candidates([in_index]) and not named(in_index, rows.names):
        return None
    free = [name for name in rows.names if name not in taken]
    for name in id_candidates(rows.names):
        numbers = rows.numbers(name, slice(SAMPLE))
        if name in free and not (numbers[np.isfinite(numbers)] % 1).any():
            return name
        if name in free and rows.frame[name].dtype.kind == "O":  # such as 1.10
            return name
    if rows.frame.index.name is None and rows.frame.index.dtype.kind in "iu":
        for name in free[:1] if len(rows.names) > 1 else ():
            cells = rows.cells(name)
            worded = np.isinf(rows.numbers(name, slice(SAMPLE))).mean() > 0.5
            if worded and cells.given.dtype.kind == "O" and could_identify(cells):
                return name
    return None


def ask_about_ids(
    rows: Rows, swept: Sequence[str], id: str | None, has_ids: bool, reading: Reading
) -> list[str]:
    """Those of the columns that nobody named which could be ids. Each is asked about."""
    if id == NO_ID or len(swept) < 2:
        return []
    first = next(name for name in rows.names if not is_row_names(name))
    found = [name for name in swept if could_identify(rows.cells(name), name == first)]
    for name in found:
        problem = f"{name!r} has another value in each row, as an id has"
        real = ", or ", Option("id", NO_ID), " if it is a measurement"
        if has_ids or name != found[0]:
            edit = f".drop(columns={name!r})"
            reading.ask(problem, "leave it out", *real, edit=edit)
        else:
            reading.ask(problem, "give ", Option("id", name), " if it is one", *real)
    return found


def note_unused_ids(rows: Rows, unused: Sequence[str]) -> list[str]:
    """For subjects who go by their rows, when a column might have named them."""
    found = (name for name in unused[:30] if could_identify(rows.cells(name)))
    name = next((name for name in found if not is_row_names(name)), None)
    note = f"{name!r} could be ids, but was not named as the id, so subjects go by row."
    return [note] if name else []


def labels_of(rows: Rows, id_name: str | None, id: str | None) -> Any:
    """Each row's id, or else its row label, as a pandas Index."""
    import pandas as pd

    index = rows.frame.index
    if id_name:
        return pd.Index(tidy_ids(rows.frame[id_name]), name=id_name)
    if id == NO_ID and rows.everyone.has_ids:
        return pd.RangeIndex(len(index))
    if index.dtype.kind == "O" and index.nlevels == 1:
        return pd.Index(tidy_ids(index.to_series()), name=index.name)
    return index


def subjects_of(
    rows: Rows, id_name: str | None, id: str | None, visits: bool, reading: Reading
) -> tuple[Rows, Subjects, IntArray]:
    """The rows that are somebody's, the subjects, and each row's place among them."""
    labels = labels_of(rows, id_name, id)
    subjects = Subjects(len(labels), labels)
    if visits and not subjects.has_ids:
        raise _no_ids_for_visits(rows, reading)
    # A row with nothing in it is nobody, unless its place in a data frame says who.
    if subjects.has_ids or rows.path:
        known = labels.to_frame().notna().all(axis=1).to_numpy() & subjects.has_ids
        filled = rows.filled(apart_from=id_name)
        if subjects.has_ids:
            problem = f"{subjects.id_name} is missing"
            rows.refuse(filled & ~known, lambda _: problem, "say whose row this is")
        rows, labels = rows.only(filled | known), labels[filled | known]
    if visits:
        subject, ids = labels.factorize(sort=True)
        return rows, Subjects(len(ids), ids.set_names(labels.names)), subject
    if subjects.has_ids:
        _ask_about_repeats(rows, labels, id_name, reading)
    by_row = not subjects.has_ids and id != NO_ID
    subjects = rows.everyone if by_row else Subjects(len(labels), labels)
    return rows, subjects, np.arange(len(labels))


def _ask_about_repeats(
    rows: Rows, labels: Any, id_name: str | None, reading: Reading
) -> None:
    if labels.is_unique:
        return
    repeated, name = labels.duplicated(), labels.name or "the index"
    others = rows.frame.drop(columns=id_name or []).set_axis(labels.factorize()[0])
    rows.refuse(
        repeated & ~others.reset_index(allow_duplicates=True).duplicated().to_numpy(),
        lambda row: f"{name} repeats {str(labels[row])[:40]!r}, with other values",
        *("give one row for each subject, or ", Option("id", NO_ID), " if that is no id"),
    )
    ids = f"t[{id_name!r}]" if id_name else "t.index"
    reading.ask(
        f"{counted(repeated.sum(), 'row repeats', 'rows repeat')} an earlier one, id and "
        f"all, first at {rows.place(int(repeated.argmax()))}",
        "keep one row for each subject",
        edit=f".loc[lambda t: ~{ids}.astype(str).str.strip().duplicated()]",
    )


def could_group(rows: Rows, name: str) -> bool:
    """Whether a column could be the ids in a table with several rows for each."""
    cells = rows.cells(name, slice(10 * SAMPLE))
    once = cells.given.dropna().drop_duplicates()
    return len(once) < cells.given.count() and could_identify(replace(cells, given=once))


def _no_ids_for_visits(rows: Rows, reading: Reading) -> InputError:
    problem = f"{rows.source} has no column 'id' to say whose visit each row is"
    # A visit's number repeats too, but not in one run of rows.
    for name in (name for name in rows.names if could_group(rows, name)):
        cells = rows.frame[name].dropna()
        if (cells != cells.shift()).sum() == cells.nunique():
            reading.ask(problem, "give ", Option("id", name), " if that column does")
            reading.settle()
    return InputError(problem, f"name one of {listed(rows.names)} with ", Option("id"))
