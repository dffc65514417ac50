"""From a sheet of any origin to checked posteriors, with their ids and weights."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from mixteach.core.checks import FLOAT_NOISE, FloatArray, IntArray, rounding_allowance
from mixteach.files import columns
from mixteach.files.choices import Choices
from mixteach.files.limits import MAX_CLASSES
from mixteach.files.sheet import Sheet, cell_text

BLOCK = 16_384  # rows at a time: few enough to stay in the processor's cache
ROUNDED = 1e-9  # a row sum further than this from 1 was rounded when it was written


@dataclass(repr=False, eq=False)
class Posteriors:
    """`posterior`, `ids`, `weights`, `outcome` and `table` have one row per subject.

    Subjects without probabilities are in none of them: their ids are in `left_out`.
    """

    source: str
    posterior: FloatArray
    weights: FloatArray | None
    outcome: FloatArray | None
    own_class: IntArray | None  # the file's assignments, which settle ties
    row_sums: FloatArray  # as written
    choices: Choices  # the columns that were used, whether named or found
    left_out: list[str]
    paths: tuple[Path, ...]
    notes: list[str]
    _frame: pd.DataFrame
    _labels: np.ndarray  # the ids as they were read; they become text on demand

    @cached_property
    def ids(self) -> list[str]:
        """As written. Without an id column they are row numbers, from 1."""
        return self.ids_of(slice(None))

    def ids_of(self, rows: IntArray | slice) -> list[str]:
        return [cell_text(label).strip() for label in self._labels[rows].tolist()]

    @cached_property
    def table(self) -> pd.DataFrame:
        """Every column of the file."""
        table = self._frame.reset_index(drop=True)
        if self.choices.ids:
            table[self.choices.ids] = self.ids
        return table

    @property
    def column_names(self) -> list[str]:
        """Those of `table`, without the work of building it."""
        return list(self._frame.columns)

    def repeated_ids(self) -> int:
        """How many rows carry an id that an earlier row has."""
        if self._labels.dtype.kind != "S":
            return int(pd.Index(self._labels).duplicated().sum())
        # Sorting hashes of the bytes is many times quicker than comparing strings.
        hashes = np.zeros(len(self._labels), np.uint64)
        for word in self._labels.view(np.uint64).reshape(len(hashes), -1).T:
            if not word.any():
                break
            hashes = pd.util.hash_array(hashes ^ word)
        hashes.sort()
        return int(np.count_nonzero(hashes[1:] == hashes[:-1]))

    def __repr__(self) -> str:
        subjects, classes = self.posterior.shape
        return (
            f"Posteriors from {self.source}: subjects {subjects}, classes {classes}, "
            f"left out {len(self.left_out)}"
        )


def gather(
    sheet: Sheet,
    choices: Choices,
    paths: tuple[Path, ...] = (),
    class_name: str | None = None,
    modelled: Mapping[str, str] | None = None,
) -> Posteriors:
    """Check every row. `modelled` says, of each column that the model used, what it is."""
    names = _probability_columns(sheet, choices)
    id_name, weight_name, outcome_name = (
        None if name is None else columns.find(name, sheet.names, sheet.source)
        for name in (choices.ids, choices.weights, choices.outcome)
    )
    usual = (name for name in sheet.names if name.casefold() in columns.CLASS_NAMES)
    class_name = class_name or next(
        (name for name in usual if sheet.frame[name].dtype.kind in "iuf"), None
    )
    tau, sums = _distributions(sheet, names)
    present = ~np.isnan(sums)
    if not present.any():
        raise ValueError(
            f"{sheet.source} has no subject with probabilities in "
            f"{columns.listed(names)}; export the posteriors again."
        )
    kept = slice(None) if present.all() else present
    tau, sums = undo_rounding(tau[kept], sums[kept]), sums[kept]
    labels = _labels(sheet, id_name)
    assigned = own_class(tau, sheet.numbers(class_name)[kept]) if class_name else None
    reasons = dict.fromkeys(names, "one of the posterior probabilities")
    if class_name and assigned is not None:
        reasons[class_name] = "the assigned class"
    reasons |= modelled or {}
    if outcome_name in reasons:
        raise ValueError(
            f"{outcome_name} is {reasons[outcome_name]}, so it is not external: it is tied "
            "to the posteriors by more than the class, and BCH and ML cannot correct it. "
            "Choose an outcome that played no part in the fit (see lesson 11)."
        )
    return Posteriors(
        source=sheet.source,
        posterior=tau,
        weights=_weights(sheet, weight_name, present)[kept] if weight_name else None,
        outcome=_outcome(sheet, outcome_name, present)[kept] if outcome_name else None,
        own_class=assigned,
        row_sums=sums,
        choices=Choices(names, id_name, weight_name, outcome_name),
        left_out=_left_out(sheet, id_name, labels, ~present),
        paths=paths,
        notes=[],
        _frame=sheet.frame.iloc[kept],
        _labels=labels[kept],
    )


def undo_rounding(tau: FloatArray, sums: FloatArray) -> FloatArray:
    """Make each row sum to 1, in place, by sharing its gap equally among its entries.

    Rounding moves 0.976 no further than it moves 0.023, so rescaling the row would put
    nearly all the blame on the largest entry, and bias the entropy. An entry smaller than
    the gap takes a share in proportion to its size: zeros stay, and none turns negative.
    """
    for top in range(0, len(tau), BLOCK):
        rows, gap = tau[top : top + BLOCK], 1 - sums[top : top + BLOCK]
        if abs(gap).max() > FLOAT_NOISE:
            shares = np.minimum(rows, np.maximum(abs(gap), FLOAT_NOISE)[:, None])
            shares *= (gap / shares.sum(axis=1))[:, None]
            rows += shares
            np.clip(rows, 0, 1, out=rows)
    return tau


def no_set_fits(where: str, names: Sequence[str]) -> ValueError:
    return ValueError(
        f"No probability columns were recognised in {where}. The columns are "
        f"{columns.listed(names)}; name those of the classes, in order, with --columns."
    )


def sets_that_fit(sheet: Sheet) -> list[list[str]]:
    """The sets of usual names whose first rows mostly sum to 1."""
    fitting = []
    for names in columns.probability_sets(sheet.names):
        with np.errstate(all="ignore"):
            sums = np.sum([sheet.numbers(name, slice(1000)) for name in names], axis=0)
        near = abs(sums - 1) <= rounding_allowance(len(names))
        if 2 * near.sum() >= np.count_nonzero(~np.isnan(sums)) and near.any():
            fitting.append(names)
    return fitting


def _probability_columns(sheet: Sheet, choices: Choices) -> list[str]:
    wanted = choices.probability_names
    if wanted:
        names = [columns.find(name, sheet.names, sheet.source) for name in wanted]
        if len(set(names)) < len(names):
            raise ValueError("--columns names a column twice; name each class once.")
    else:
        sets = columns.probability_sets(sheet.names)
        sets = sets if len(sets) == 1 else sets_that_fit(sheet) or sets
        if not sets:
            raise no_set_fits(sheet.source, sheet.names)
        if len(sets) > 1:
            options = " or ".join(f"({columns.listed(names, 12)})" for names in sets[:6])
            raise ValueError(
                f"{sheet.source} has more than one set of columns that could be the "
                f"probabilities: {options}; choose one with --columns."
            )
        names = sets[0]
    if len(names) > MAX_CLASSES:
        raise ValueError(
            f"{sheet.source} has {len(names):,} classes, and the limit is {MAX_CLASSES}; "
            "check that each row is a subject and each column a class."
        )
    return names


def _distributions(sheet: Sheet, names: list[str]) -> tuple[FloatArray, FloatArray]:
    """The probabilities and their row sums. A row is all missing, or a distribution."""
    tau = np.stack([sheet.checked_numbers(name) for name in names]).T
    shown = columns.listed(names, 12)
    with np.errstate(over="ignore", invalid="ignore"):
        sums = tau.sum(axis=1)
    if not tau.min(initial=0) >= 0:  # also true when any entry is NaN
        missing = np.isnan(tau)
        sheet.refuse(
            missing.any(axis=1) & ~missing.all(axis=1),
            lambda row: (
                f"{names[missing[row].argmax()]!r} is missing, but other probabilities "
                "are not; give all of a subject's probabilities, or none."
            ),
        )
        sheet.refuse(
            (tau < -FLOAT_NOISE).any(axis=1),
            lambda row: (
                f"{tau[row].min():g} is negative, so {shown} are not probabilities; leave "
                "a missing value empty, or name other columns with --columns."
            ),
        )
        np.maximum(tau, 0, out=tau)
    sheet.refuse(
        abs(sums - 1) > rounding_allowance(len(names)),
        lambda row: (
            f"the probabilities in {shown} sum to {sums[row]:.6g}, not 1; give one for "
            "every class, as fractions and not percentages, or name other columns with "
            "--columns."
        ),
    )
    return tau, sums


def _labels(sheet: Sheet, id_name: str | None) -> np.ndarray:
    if id_name is None:
        return np.arange(1, len(sheet.frame) + 1)
    return sheet.frame[id_name].to_numpy()


def _left_out(
    sheet: Sheet, id_name: str | None, labels: np.ndarray, absent: np.ndarray
) -> list[str]:
    """The ids of those without probabilities. A row with nothing in it is nobody."""
    others = sheet.frame.loc[absent, sheet.frame.columns != id_name]
    texts = (cell_text(label).strip() for label in labels[absent].tolist())
    filled = others.notna().any(axis="columns")
    return [text for text, more in zip(texts, filled, strict=True) if text or more]


def own_class(tau: FloatArray, written: FloatArray) -> IntArray | None:
    """The column as class indices, if it names a most probable class in every row."""
    largest = tau.max(axis=1) - FLOAT_NOISE
    for first in (1, 0):
        if np.all((written >= first) & (written < tau.shape[1] + first)):
            indices = written.astype(np.intp) - first
            if np.all(np.take_along_axis(tau, indices[:, None], 1)[:, 0] >= largest):
                return indices
    return None


def _outcome(sheet: Sheet, name: str, present: np.ndarray) -> FloatArray:
    outcome = sheet.checked_numbers(name, present)
    sheet.refuse(
        present & (abs(outcome) > 1e100),
        lambda _: f"{name!r} is too large to average; leave it empty if it is missing.",
    )
    return outcome


def _weights(sheet: Sheet, name: str, present: np.ndarray) -> FloatArray:
    weights = sheet.checked_numbers(name, present)
    sheet.refuse(
        present & ~((weights >= 0) & (weights <= 1e15)),
        lambda _: f"the weight {name!r} is missing or out of range; give 0 to 1e15.",
    )
    if not weights[present].any():
        raise ValueError(f"The weights {name!r} are all 0; give some a positive weight.")
    return weights
