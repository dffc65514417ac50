"""From any table to a `Study`, or to one error that holds every doubt about it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from os import PathLike
from typing import Any

import numpy as np

from mixteach.display.words import series
from mixteach.tables import identity, roles
from mixteach.tables.cells import Cells, as_cells
from mixteach.tables.columns import Column, Kind, orders_note, read_column
from mixteach.tables.covariates import as_names, as_table
from mixteach.tables.doubts import Reading
from mixteach.tables.errors import InputError
from mixteach.tables.missing import NO_OTHER
from mixteach.tables.names import is_row_names, listed, named
from mixteach.tables.non_subjects import without_summaries
from mixteach.tables.rows import UNNAMED, Rows
from mixteach.tables.sources import as_rows
from mixteach.tables.study import Study
from mixteach.tables.subjects import Subjects, is_labelled
from mixteach.tables.weights import (
    GIVEN,
    ask_for_type,
    look_rounded,
    read_weights,
    type_of,
)
from mixteach.tables.words import strangers_across

MAX_COLUMNS = 200

Kinds = Mapping[str, Kind]


def read_study(
    table: Any,
    columns: Kinds | None = None,
    rest: Kind | None = None,
    *,
    optional: Sequence[str] = (),
    visits: bool = False,
    id: str | None = None,
    missing: Any = None,
    covariates: Any = None,
    weights: Any = None,
    weight_type: str | None = None,
    tally: bool = False,
) -> Study:
    """Read a path, a data frame, a Series, a dict or an array, or ask about it.

    `columns` gives the kind of each column that is needed, but those in `optional` may
    be absent. Every other column is of the kind `rest`, or else is not read. With
    `visits`, a subject may have several rows. Subjects with no measurement or item, or
    without some covariate, are left out. `tally` says that the weights count patterns.

    >>> table = {"id": [7, 8, 9], "crp": [2.5, -99, 4.1]}
    >>> study = read_study(table, rest="measurement", missing=-99)
    >>> study["crp"].values, study.subjects.ids, study.subjects.left_out
    (array([2.5, 4.1]), ['7', '9'], ['8'])
    """
    reading, kinds = (
        Reading(missing, table.given if isinstance(table, Rows) else table),
        dict(columns or {}),
    )
    if rest and not kinds and covariates is None and _is_one_column(table, weights, id):
        study, cells = _from_array(table, {"value": rest}, weights)
    else:
        study, cells = _from_table(
            table, kinds, rest, optional, visits, id, covariates, weights, reading
        )
    found = {name: read_column(cells[name], k, reading) for name, k in study.kinds.items()}
    study = replace(study, columns=found, missing=reading.missing)
    study = _weighted(study, cells.get(GIVEN), weight_type, tally, reading)
    items = {found[n].name: (found[n].values, found[n].levels) for n in study.names("item")}
    for name, words in strangers_across(items).items():
        reading.ask_about(name, words)
    roles.ask_about_values(study, reading)
    reading.settle()

    study = replace(study, notes=[*study.notes, *reading.taken_as_missing()])
    record = [name for name, kind in study.kinds.items() if kind in roles.RECORD]
    study = _having(study, record, "with no values") if record else study
    for name in study.names("covariate"):
        study = _having(study, [name], f"with no {name}")
    used = study.given_weights[study.subject] > 0
    found = {name: column.among(used) for name, column in study.columns.items()}
    return replace(study, columns=found, notes=[*study.notes, *orders_note(found.values())])


def read_like(old: Study, table: Any, optional: Kinds | None = None) -> Study:
    """Other subjects, laid out as in `old`, with its codes and categories. Nobody is left
    out, and nothing is asked: a new subject's value may be far from anyone's.

    The `optional` columns are read if they are there, whether or not `old` had them.
    """
    wanted = {**(optional or {}), **old.kinds}
    if getattr(table, "ndim", 0) == len(old.kinds) == 1 and hasattr(table, "to_frame"):
        table = table.to_frame()
    if getattr(table, "shape", ())[1:] == (len(old.kinds),) == (1,) and _is_table(table):
        table = table.set_axis([*old.kinds], axis="columns")
    codes = {name: [*old.missing.codes(name), NO_OTHER] for name in wanted}
    reading = Reading(codes, table)
    if _is_table(table):
        rows, id = as_rows(table, [*old.kinds]), old.subjects.id_name
        own_id = id if named(id, rows.names) else None
        kinds: Kinds = dict.fromkeys(wanted, "number")
        new, cells = _from_table(
            rows, kinds, None, [*(optional or ())], old.visits, own_id, None, None, reading
        )
    else:
        new, cells = _from_array(table, old.kinds, None)
    columns = {}
    for name in new.kinds:
        known = old[name].levels if name in old else ()
        plain: Kind = "label" if wanted[name] == "label" else "number"
        column = read_column(cells[name], "item" if known else plain, reading)
        columns[name] = column.recoded(known) if known else column
        new.refuse(
            np.isnan(columns[name].values) & ~np.isnan(column.values),
            lambda row, c=column: (  # type: ignore[misc]
                f"{c.name} is {c.levels[int(c.values[row])]!r}, which nobody in the fit had"
            ),
            f"give a blank or one of {series(known)}",
        )
    kinds = {name: wanted[name] for name in columns}
    return replace(
        new, columns=columns, kinds=kinds, covariates=old.covariates, missing=old.missing
    )


def _is_table(table: Any) -> bool:
    return isinstance(table, str | PathLike | Rows) or hasattr(table, "keys")


def _is_one_column(table: Any, *options: Any) -> bool:
    """One column of bare numbers needs no pandas, which a browser would have to fetch."""
    if _is_table(table) or any(isinstance(option, str) for option in options):
        return False
    array = np.atleast_1d(as_cells(table))
    return array.dtype.kind == "f" and array.size == len(array)


def _from_array(table: Any, kinds: Kinds, weights: Any) -> tuple[Study, dict[str, Cells]]:
    array = np.atleast_1d(as_cells(table))
    if not array.size or array.size != len(array) * len(kinds):
        raise InputError(
            f"The values have shape {array.shape}",
            f"give a row for each subject, with {listed([*kinds], 8)}",
        )
    subjects, count = Subjects(len(array)), len(array)
    given = dict(zip(kinds, array.reshape(count, -1).T, strict=True))
    given |= {} if weights is None else {GIVEN: subjects.match(weights, "weights")}

    def place(row: int) -> str:
        return f"the values, row {row + 1}"

    study = Study(subjects, np.arange(count), {}, kinds, place, np.ones(count))
    return study, {name: Cells(name, values, place) for name, values in given.items()}


def _from_table(
    table: Any,
    kinds: Kinds,
    rest: Kind | None,
    optional: Sequence[str],
    visits: bool,
    id: str | None,
    covariates: Any,
    weights: Any,
    reading: Reading,
) -> tuple[Study, dict[str, Cells]]:
    """Who the rows are and what each column is for. No column has been read yet."""
    predictors = [] if covariates is None else as_names(covariates)
    wanted = [*kinds, *(predictors or ()), *[weights] * isinstance(weights, str)]
    rows = as_rows(table, wanted, id)
    if rows.frame.empty:
        raise InputError(f"{rows.source} has no values", "give a row for each subject")
    own = {n: rows.find(n) for n in wanted if n not in optional or named(n, rows.names)}
    id_name = identity.id_column(rows, id, own.values())
    reading.columns += rows.names

    beside = {} if predictors is not None else dict(as_table(covariates).items())
    beside = {str(n): v for n, v in beside.items() if not named(n, [id_name or ""])}
    predictors = [*beside] if predictors is None else predictors
    if isinstance(weights, str):
        own[GIVEN] = own[weights]
    elif weights is not None:
        beside[GIVEN] = weights
    rows, own = (
        _with_values(rows, id_name, id, beside),
        own | {name: name for name in beside},
    )
    if twice := [n for n in predictors if kinds.get(n) in roles.RECORD]:
        raise InputError(f"{twice[0]!r} defines the classes", "it can be no covariate too")

    rows = without_summaries(rows, id_name, reading)
    swept = [
        n
        for n in rows.names
        if n not in (id_name, *own.values()) and not _is_padding(rows, n)
    ]
    if rest and len(swept) > MAX_COLUMNS:
        raise InputError(
            f"There are {len(swept):,} columns to fit, and the limit is {MAX_COLUMNS}",
            "give only those that define the classes, with a row per subject",
        )
    rows, subjects, subject = identity.subjects_of(rows, id_name, id, visits, reading)
    kinds = {name: kinds[name] for name in kinds if name in own}
    if rest:
        aside = identity.ask_about_ids(rows, swept, id, subjects.has_ids, reading)
        swept = [name for name in swept if name not in aside]
        if rest == "item" and weights is None:
            aside = roles.ask_about_counts(rows, swept, reading)
        kinds |= {name: rest for name in swept if name not in aside}
    elif not (subjects.has_ids or id):
        rows = replace(rows, notes=[*rows.notes, *identity.note_unused_ids(rows, swept)])
    if not kinds:
        reading.settle()
        raise InputError(f"{rows.source} has no column to fit", "give one beside the ids")
    kinds |= dict.fromkeys(predictors, "covariate")
    cells = {name: rows.cells(own.get(name, name)) for name in [*kinds, *own]}
    study = Study(
        *(subjects, subject, {}, roles.usable(kinds, cells, reading), rows.place),
        given_weights=np.ones(subjects.count),
        covariates=predictors,
        source="" if rows.source == UNNAMED else rows.source,
        visits=visits,
        notes=rows.notes,
    )
    return study, cells


def _is_padding(rows: Rows, name: str) -> bool:
    """Saved row names, or the nameless empty column that a closing separator leaves."""
    nameless = name.casefold().startswith("unnamed")
    return is_row_names(name) or (nameless and bool(np.isnan(rows.numbers(name)).all()))


def _with_values(
    rows: Rows, id_name: str | None, id: str | None, beside: Mapping[str, Any]
) -> Rows:
    """Values that were given beside the table join it: by id, or else by their rows."""
    columns = {}
    for name, values in beside.items():
        index = rows.frame.index
        if hasattr(values, "reindex") and values.index.is_unique and index.is_unique:
            same_rows = len(values) == len(index) and values.index.isin(index).all()
            if same_rows and values.index.name == index.name:
                values = values.reindex(index)
        by_id = id_name and is_labelled(values) and not values.index.equals(index)
        everyone = Subjects(len(index), identity.labels_of(rows, id_name, id))
        role = "weights" if name == GIVEN else name
        matched = (everyone if by_id else rows.everyone).match(values, role)
        columns[name] = getattr(matched, "array", matched)
    return replace(rows, frame=rows.frame.assign(**columns)) if columns else rows


def _weighted(
    study: Study, cells: Cells | None, stated: Any, tally: bool, reading: Reading
) -> Study:
    if cells is None:
        return replace(study, weight_type=type_of(None, None, stated))
    weights = study.per_subject(Column(cells.name, read_weights(cells))).values
    if tally and not look_rounded(weights):
        stated = stated or "frequency"
    if not (kind := type_of(weights, cells.name, stated)):
        counts = roles.holds_patterns(study) and not look_rounded(weights)
        ask_for_type(reading, weights, cells.name, counts)
    note = f"Weighted by {cells.name}, as {kind} weights."
    return replace(
        study, given_weights=weights, weight_type=kind, notes=[*study.notes, note]
    )


def _having(study: Study, names: Sequence[str], why: str) -> Study:
    """The subjects who have a value in any of these columns."""
    given = np.any([~np.isnan(study[name].values) for name in names], axis=0)
    if given.all():
        return study
    return study.only((np.bincount(study.subject, given) > 0)[study.subject], why)
