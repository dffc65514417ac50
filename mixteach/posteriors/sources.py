"""`as_posteriors`: a fit, a table or an array, with its outcome, weights and clusters."""

from dataclasses import replace
from typing import Any

import numpy as np

from mixteach.core.checks import as_probabilities, as_rows
from mixteach.posteriors.external import require_external, require_same_rows
from mixteach.posteriors.gather import from_rows
from mixteach.posteriors.study import Posteriors
from mixteach.tables import Column, InputError, Kind, Option, Rows, Subjects, sources
from mixteach.tables.cells import Cells, about, as_cells
from mixteach.tables.columns import orders_note, read_column
from mixteach.tables.covariates import MAX_TERMS, as_names, as_table
from mixteach.tables.doubts import Reading
from mixteach.tables.ids import id_texts
from mixteach.tables.names import distinct_names, named
from mixteach.tables.rows import UNNAMED
from mixteach.tables.weights import read_weights, type_of


def as_posteriors(
    source: Any,
    *,
    outcome: Any = None,
    covariates: Any = None,
    data: Any = None,
    weights: Any = None,
    weight_type: str | None = None,
    clusters: Any = None,
    missing: Any = None,
    id: Any = None,
    columns: Any = None,
    external: bool = True,
) -> Posteriors:
    """The posteriors of a fit, of what `read_posteriors` gave, of a data frame or an array.

    `outcome`, `weights` and `clusters` are values, or columns of `data` or of the source;
    `Posteriors.match` pairs each with the subjects. `covariates` are several such columns.
    `missing` declares their codes, and the outcome's, for a missing value. An outcome or
    covariate that the model used is refused if it must be `external`.

    A fit is anything with a method `as_posteriors()`.

    >>> as_posteriors([[0.9, 0.1], [0.2, 0.8]], outcome=["yes", "no"]).outcome
    array([1., 0.])
    """
    reading = missing if isinstance(missing, Reading) else Reading(missing, source)
    wanted = named_columns(outcome, covariates, weights, clusters)
    if hasattr(source, "columns") and hasattr(source, "iloc"):
        key = getattr(
            getattr(covariates if outcome is None else outcome, "index", 0), "name", 0
        )
        if id is None and key and named(key, distinct_names(source.columns)):
            id = str(key)  # the outcome says which column it is indexed by
        study = _from_frame(source, id, columns, wanted, reading)
    else:
        study, id = _from_object(source, id, columns)
    if data is not None:
        study, data = _with_data(study, data, wanted, id if isinstance(id, str) else None)
    reading.columns += [*study.column_names, *(data.names if data else ())]

    # What the source already holds keeps what is known of it, such as its type.
    own = isinstance(weights, str) and study.own_name(weights)
    held = weights is study.weights or (own and own == study.names.weights)
    if weights is not None and not held:
        cells = _cells(study, weights, "weights", data)
        names = replace(study.names, weights=cells.name)
        study = replace(study, weights=read_weights(cells), weight_type=None, names=names)
    kind = type_of(study.weights, study.names.weights, weight_type or study.weight_type)
    study = replace(study, weight_type=kind)
    if clusters is not None:
        study = _with_clusters(study, _cells(study, clusters, "clusters", data))
    if outcome is None or outcome is study.outcome:
        outcome = study.outcome if reading.missing else None
    if external and (outcome is not None or covariates is not None):
        study.require_clusters()

    def read(values: Any, kind: Kind, role: str) -> Column:
        column = read_column(_cells(study, values, role, data), kind, reading)
        if external:
            require_external(study, column, _table_of(study, values, data) is not data)
        return column

    notes = []
    if outcome is not None:
        column = read(outcome, "outcome", "outcome")
        if column.levels:
            no, yes = column.levels
            notes.append(f"In {column.name}, {yes!r} counts as 1 and {no!r} as 0.")
        notes += _whence(study, outcome, f"The outcome {column.name} is", data)
        names = replace(study.names, outcome=column.name)
        study = replace(study, outcome=column.values, names=names)
    if covariates is not None:
        given = as_names(covariates) or study.columns_of(as_table(covariates), "covariates")
        if not 0 < len(given) <= MAX_TERMS:
            raise InputError(
                f"There are {len(given):,} covariates", f"give 1 to {MAX_TERMS}"
            )
        study = replace(
            study, covariates=[read(v, "covariate", "covariates") for v in given]
        )
        notes += _whence(study, given[0], "Covariates are", data)
        notes += orders_note(study.covariates)
    if reading.in_doubt and external:  # otherwise, it is asked once a result hangs on it
        study.ask_for_weight_type(reading)
    reading.settle()
    return replace(study, notes=[*study.notes, *notes, *reading.taken_as_missing()])


def named_columns(outcome: Any, covariates: Any, weights: Any, clusters: Any) -> list[str]:
    """Those that were given by name."""
    given = [outcome, weights, clusters, *(as_names(covariates) or ())]
    return [name for name in given if isinstance(name, str)]


def _from_frame(
    frame: Any, id: Any, wanted: Any, taken: list[str], reading: Reading
) -> Posteriors:
    rows = sources.as_rows(frame.rename(columns=str))
    if not rows.names:
        raise InputError("The table has no columns", "give one for each class")
    if not isinstance(id, str | None):
        labels = _id_index(rows.everyone.match(id, "ids"))
        rows, id = (
            replace(rows, frame=rows.frame.set_axis(labels), before=None),
            labels.name,
        )
    return from_rows(rows, wanted, id, taken, reading)


def _from_object(source: Any, id: Any, wanted: Any) -> tuple[Posteriors, str | None]:
    """The posteriors, and any name that was given for the id column of another table."""
    if hasattr(source, "as_posteriors"):
        source = source.as_posteriors()
    if not isinstance(source, Posteriors):
        written = np.atleast_2d(as_rows(source, "tau"))
        tau, sums = as_probabilities(written), written.sum(axis=1)
        source = Posteriors(tau, Subjects(len(tau)), row_sums=sums)
    if wanted is not None or (isinstance(id, str) and not source.subjects.has_ids):
        raise InputError(
            f"The columns of {source.source} are settled",
            *("give ", Option("id" if wanted is None else "columns")),
            " to the fit, or with a data frame, or where a file is read",
        )
    if isinstance(id, str | None):
        return source, id
    labels = _id_index(id if source.subjects.has_ids else source.match(id, "ids"))
    if len(set(id_texts(labels))) != source.subjects.count:
        raise InputError("ids holds an id twice, or too few", "give each subject their own")
    return replace(source, subjects=Subjects(len(labels), labels, source.left_out)), None


def _id_index(ids: Any) -> Any:
    import pandas as pd

    return pd.Index(ids, name=getattr(ids, "name", None) or "id")


def _with_data(
    study: Posteriors, data: Any, wanted: list[str], id: str | None
) -> tuple[Posteriors, Rows]:
    rows = study.joinable(data, wanted, id)
    if not study.subjects.has_ids:
        require_same_rows(study, rows)
    if rows.path and not wanted:
        problem = f"Nothing was asked of {rows.source}"
        raise InputError(problem, "name a column with ", Option("outcome"))
    notes = [
        f"{rows.source} has no {name}, so it is from {study.source}."
        for name in wanted
        if not named(name, rows.names)
    ]
    paths = (*study.paths, rows.path) if rows.path else study.paths
    return replace(study, notes=[*study.notes, *rows.notes, *notes], paths=paths), rows


def _table_of(study: Posteriors, values: Any, data: Rows | None) -> Rows | None:
    """The table that a name is a column of. For values, it is taken to be `data`."""
    in_data = not isinstance(values, str) or (data and named(values, data.names))
    return data if in_data or not study.origin else study.origin.rows


def _whence(study: Posteriors, values: Any, lead: str, data: Rows | None) -> list[str]:
    """Which file a column came from, where that is known."""
    table = _table_of(study, values, data) if isinstance(values, str) else None
    source = table.source if table else about(values).get("source")
    return [] if source in (None, UNNAMED, "data") else [f"{lead} from {source}."]


def _cells(study: Posteriors, values: Any, role: str, data: Rows | None) -> Cells:
    """One cell for each subject, and the means to say which of them is wrong."""
    matched, subjects = study.match(values, role, data), study.subjects
    title = (
        study.names.outcome if values is study.outcome else getattr(matched, "name", None)
    )
    name = role if title is None else distinct_names([title])[0]
    shape = matched.shape if hasattr(matched, "shape") else as_cells(matched).shape
    if (shape or (1,)) not in ((subjects.count,), (subjects.count, 1)):
        raise InputError(f"{role} has shape {shape}", "give one value per subject")
    table = _table_of(study, values, data) if isinstance(values, str) else None

    def place(row: int) -> str:
        if study.origin and table is study.origin.rows:
            return table.place(int(study.origin.first_row[row]))
        if subjects.has_ids:
            return f"{role}, subject {subjects.ids[row][:40]!r}"
        return f"{role}, row {row + 1}"

    return Cells(name, matched, place, table.decimal if table else ".")


def _with_clusters(study: Posteriors, cells: Cells) -> Posteriors:
    import pandas as pd

    cells.refuse(
        np.isnan(cells.numbers),
        f"the cluster {cells.name!r} is missing",
        "say which cluster every subject is in",
    )
    codes, clusters = pd.factorize(np.array(id_texts(pd.Index(cells.values)), dtype=object))
    if len(clusters) < 2:
        raise InputError(
            f"{cells.name!r} puts everyone in one cluster", "give two clusters or more"
        )
    return replace(study, clusters=codes, names=replace(study.names, clusters=cells.name))
