"""A fit's estimates as a table: in a terminal, in a notebook or as a data frame."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from mixteach.core.checks import FloatArray
from mixteach.display.numbers import to_figures, told_apart
from mixteach.models.blocks.block import Parameters

if TYPE_CHECKING:
    import pandas as pd


class Row(NamedTuple):
    name: str
    estimates: FloatArray  # one per class, or just one if the classes share it
    errors: FloatArray


def rows_of(
    values: Parameters, errors: Parameters, labels: Mapping[str, Sequence[str]]
) -> Iterator[Row]:
    for name, value in values.items():
        if np.ndim(value) < 2:
            yield Row(name, np.atleast_1d(value), np.atleast_1d(errors[name]))
        else:
            for j, label in enumerate(labels[name]):
                yield Row(f"{name}: {label}", value[:, j], errors[name][:, j])


def as_frame(
    rows: Sequence[Row], classes: Sequence[str], endings: Sequence[str]
) -> "pd.DataFrame":
    import pandas as pd

    cells = [np.resize(np.column_stack(row[1:]), 2 * len(classes)) for row in rows]
    return pd.DataFrame(
        cells,
        pd.Index([row.name for row in rows], name="parameter"),
        [name + ending for name in classes for ending in endings],
    )


def as_cells(rows: Sequence[Row], classes: int) -> list[list[str]]:
    """A shared parameter stands once, and the next cell says so."""
    shared = ["(shared)", *[""] * classes]
    return [[*_cells(row), *shared][: classes + 1] for row in rows]


def _cells(row: Row) -> list[str]:
    errors = ["none" if np.isnan(error) else to_figures(error, 2) for error in row.errors]
    pairs = zip(told_apart(row.estimates), errors, strict=True)
    return [row.name, *(f"{estimate} ({error})" for estimate, error in pairs)]
