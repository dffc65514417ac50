"""From a table of any origin to checked posteriors, one row for each subject."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from mixteach.core.checks import (
    FLOAT_NOISE,
    FloatArray,
    IntArray,
    rounding_allowance,
    undo_rounding,
)
from mixteach.display.words import counted
from mixteach.posteriors.names import CLASS_NAMES, probability_sets
from mixteach.posteriors.study import Names, Origin, Posteriors
from mixteach.tables import InputError, Option, Rows, Subjects
from mixteach.tables.doubts import Reading
from mixteach.tables.identity import id_column, note_unused_ids
from mixteach.tables.ids import NO_ID, SAMPLE, id_texts
from mixteach.tables.names import is_row_names, listed, named, split_names
from mixteach.tables.non_subjects import without_summaries

MAX_CLASSES = 256


def from_rows(
    rows: Rows, wanted: Any, id: str | None, taken: Sequence[str], reading: Reading
) -> Posteriors:
    """Find the ids and the probabilities. The columns in `taken` have other parts."""
    others = [named(name, rows.names) for name in (*taken, *split_names(wanted))]
    id_name = id_column(rows, id, [*filter(None, others)])
    if rows.path and id is None and not id_name:
        id_name = next(filter(is_row_names, rows.names), None)
    sets = probability_sets(rows.names)
    if wanted is None and (not sets or any(len(s) == len(rows.names) for s in sets)):
        # A data frame's own order, as the core's functions take it.
        wanted = [
            n for n in rows.names if n not in (id_name, *others) and not is_row_names(n)
        ]
    names = probability_columns(rows, wanted)
    if len(names) < len(rows.names) or rows.path or rows.frame.index.dtype.kind == "O":
        rows = without_summaries(rows, id_name, reading)
    if id == NO_ID:
        rows = replace(rows, frame=rows.frame.reset_index(drop=True), before=None)
    try:
        study = gather(rows, names, id_name)
    except InputError:
        reading.settle()  # a row that may be a summary is the likelier cause
        raise
    if id is None and study.origin and not study.origin.repeats:
        free = [n for n in rows.names if n not in (id_name, *names, *others)]
        for name in (name for name in free if _marks_visits(study, rows, name)):
            reading.ask(
                f"Rows with one {name!r} have the same probabilities, as one subject's "
                "visits have",
                *("give ", Option("id", name), " if it identifies the subjects, or "),
                *(Option("id", id_name or NO_ID), " if each row is another subject"),
            )
            break
        if not study.subjects.has_ids:
            return replace(study, notes=[*study.notes, *note_unused_ids(rows, free)])
    return study


def _marks_visits(study: Posteriors, rows: Rows, name: str) -> bool:
    """Whether the probabilities are the same for each of a column's repeated values.

    So they are for a marker that the model used, but then they change smoothly with it.
    """
    assert study.origin
    cells = rows.frame[name].iloc[study.origin.first_row[: 4 * SAMPLE]]
    subject = cells.factorize()[0]
    first = np.unique(subject, return_index=True)[1]
    tau = study.posterior[: len(cells)]
    if subject.min() < 0 or not 5 <= len(first) < len(cells):
        return False
    if abs(tau - tau[first[subject]]).max() > 1e-9:
        return False
    numbers = rows.numbers(name, study.origin.first_row[first])
    rises = np.sign(np.diff(tau[first[np.argsort(numbers, kind="stable")], 0]))
    turns = np.count_nonzero(np.diff(rises[rises != 0]))
    whole = not (numbers[np.isfinite(numbers)] % 1).any()
    rough = turns > min(2 * tau.shape[1], len(first) / 5)
    return whole and bool(rough or np.isinf(numbers).all())


def gather(
    rows: Rows,
    names: Sequence[str],
    id_name: str | None,
    class_name: str | None = None,
    modelled: Mapping[str, str] | None = None,
) -> Posteriors:
    """Check every row of the probabilities in the columns `names`.

    `modelled` says, of each column that the model used, what it is.
    """
    tau, sums = _distributions(rows, names)
    present = ~np.isnan(sums)
    if not present.any():
        raise InputError(
            f"{rows.source} has no subject with probabilities in {listed(names)}",
            "export the posteriors again",
        )
    subject, first_row, subjects = _subjects(rows, id_name, present)
    if len(first_row) < present.sum():
        rows.refuse(
            present & (abs(tau - tau[first_row[subject]]) > 1e-9).any(axis=1),
            lambda row: (
                f"the id {subjects.ids[subject[row]][:40]!r} is also on {rows.unit} "
                f"{rows.line_of(first_row[subject[row]])}, with other probabilities"
            ),
            f"keep one row for each subject or, if {subjects.id_name!r} does not identify "
            "them, name the column that does with ",
            Option("id"),
        )
    if len(first_row) < len(tau):
        tau, sums = np.asfortranarray(tau[first_row]), sums[first_row]
    tau = undo_rounding(tau)
    class_name = class_name or _class_column(rows)
    ties = own_class(tau, rows.numbers(class_name)[first_row]) if class_name else None
    roles = dict.fromkeys(names, "one of the posterior probabilities")
    if class_name and ties is not None:
        roles[class_name] = "the assigned class"
    origin = Origin(rows, subject, first_row, roles | dict(modelled or {}))
    note = (
        f"{counted(origin.repeats, 'row repeats', 'rows repeat')} an earlier id with the "
        "same probabilities, as in a table of visits. Each id is counted as one subject."
    )
    return Posteriors(
        tau,
        subjects,
        rows.source,
        ties,
        names=Names(names),
        notes=[*rows.notes, *[note] * bool(origin.repeats)],
        row_sums=sums,
        origin=origin,
    )


def _class_column(rows: Rows) -> str | None:
    usual = (name for name in rows.names if name.casefold() in CLASS_NAMES)
    return next((name for name in usual if rows.frame[name].dtype.kind in "iuf"), None)


def own_class(tau: FloatArray, written: FloatArray) -> IntArray | None:
    """The column as class indices, if it names a most probable class in every row."""
    largest = tau.max(axis=1) - FLOAT_NOISE
    for first in (1, 0):
        if np.all((written >= first) & (written < tau.shape[1] + first)):
            indices = written.astype(np.intp) - first
            if np.all(np.take_along_axis(tau, indices[:, None], 1)[:, 0] >= largest):
                return indices
    return None


def _subjects(
    rows: Rows, id_name: str | None, present: np.ndarray
) -> tuple[IntArray, IntArray, Subjects]:
    """Each row's subject, each subject's first row, and who they are."""
    import pandas as pd

    labels = pd.Index(rows.frame[id_name]) if id_name else rows.frame.index
    everyone = Subjects(len(labels), labels) if id_name else rows.everyone
    first_row, absent = np.flatnonzero(present), np.flatnonzero(~present)
    subject = np.where(present, present.cumsum() - 1, -1)
    # A row with nothing in it is nobody.
    filled = rows.frame.iloc[absent].drop(columns=id_name or []).notna().any(axis="columns")
    left_out = [
        text
        for text, more in zip(everyone.ids_of(absent), filled, strict=True)
        if more or (text and (everyone.has_ids or not id_name))
    ]
    nothing_to_tidy = labels.dtype.kind == "i" and labels.is_unique and not labels.hasnans
    if everyone.has_ids and not nothing_to_tidy:
        texts = np.array(id_texts(labels), dtype=object)
        if labels.dtype.kind == "O" and labels.nlevels == 1:
            labels = pd.Index(texts, dtype=object, name=labels.name)
        named = texts[first_row]
        seen = set(named.tolist())
        if len(seen) < len(named):
            codes, blank = pd.factorize(named)[0], named == ""
            codes[blank] = len(seen) + np.arange(blank.sum())  # each is a subject
            subject[first_row] = codes = pd.factorize(codes)[0]
            first_row = first_row[np.unique(codes, return_index=True)[1]]
        others = [text for text in dict.fromkeys(left_out) if text and text not in seen]
        left_out = others + [""] * left_out.count("")
    if everyone.has_ids:
        return subject, first_row, Subjects(len(first_row), labels[first_row], left_out)
    return subject, first_row, everyone.only(first_row, left_out)


def probability_columns(rows: Rows, wanted: str | Sequence[object] | None) -> list[str]:
    """The columns that were asked for, or else the one set that can be the posteriors."""
    if wanted := split_names(wanted):
        names = [rows.find(name) for name in wanted]
        if len(set(names)) < len(names):
            raise InputError(
                "A column is named twice", "name each class once in ", Option("columns")
            )
        return names
    sets = probability_sets(rows.names)
    sets = sets if len(sets) == 1 else sets_that_fit(rows) or sets
    if not sets:
        raise no_set_fits(rows.source, rows.names)
    # Dummies for the levels of a covariate sum to 1 too.
    sets = [names for names in sets if _has_fractions(rows, names)] or sets
    if len(sets) > 1:
        options = " or ".join(f"({listed(names, 12)})" for names in sets[:6])
        raise InputError(
            f"{rows.source} has more than one set of columns that could be the "
            f"probabilities: {options}",
            "choose one with ",
            Option("columns"),
        )
    if not _has_fractions(rows, sets[0]):
        rivals = [name for name in rows.names if _has_fractions(rows, [name])]
        if len(rivals) > 1:
            raise InputError(
                f"In {rows.source}, {listed(sets[0], 12)} hold no fractions, but "
                f"{listed(rivals, 12)} do",
                "name the probabilities, in order, with ",
                Option("columns"),
            )
    return sets[0]


def _has_fractions(rows: Rows, names: Sequence[str]) -> bool:
    return any(((values > 0) & (values < 1)).any() for values in map(rows.numbers, names))


def no_set_fits(where: str, names: Sequence[str]) -> InputError:
    return InputError(
        f"No probability columns were recognised in {where}. The columns are "
        f"{listed(names)}",
        "name those of the classes, in order, with ",
        Option("columns"),
    )


def sets_that_fit(rows: Rows) -> list[list[str]]:
    """The sets of usual names whose first rows mostly sum to 1."""
    fitting = []
    for names in probability_sets(rows.names):
        with np.errstate(all="ignore"):
            sums = np.sum([rows.numbers(name, slice(1000)) for name in names], axis=0)
        near = abs(sums - 1) <= rounding_allowance(len(names))
        if 2 * near.sum() >= np.count_nonzero(~np.isnan(sums)) and near.any():
            fitting.append(names)
    return fitting


def _distributions(rows: Rows, names: Sequence[str]) -> tuple[FloatArray, FloatArray]:
    """The probabilities and their row sums. A row is all missing, or a distribution."""
    if len(names) > MAX_CLASSES:
        raise InputError(
            f"{rows.source} has {len(names):,} classes, and the limit is {MAX_CLASSES}",
            "check that each row is a subject and each column a class",
        )
    tau = np.stack([rows.checked_numbers(name) for name in names]).T
    shown, missing = listed(names, 12), np.isnan(tau)
    rows.refuse(
        missing.any(axis=1) & ~missing.all(axis=1),
        lambda row: (
            f"{names[missing[row].argmax()]!r} is missing, but other probabilities are not"
        ),
        "give all of a subject's probabilities, or none",
    )
    rows.refuse(
        (tau < -FLOAT_NOISE).any(axis=1),
        lambda row: f"{tau[row].min():g} is negative, so {shown} are not probabilities",
        "leave a missing value empty, or name other columns with ",
        Option("columns"),
    )
    tau = np.maximum(tau, 0)
    with np.errstate(over="ignore"):
        sums = tau.sum(axis=1)
    rows.refuse(
        abs(sums - 1) > rounding_allowance(len(names)),
        lambda row: f"the probabilities in {shown} sum to {sums[row]:.6g}, not 1",
        "give one for every class, as fractions and not percentages, or name other "
        "columns with ",
        Option("columns"),
    )
    return tau, sums
