"""What a fit's columns show: that a variable played a part, or whose each row is."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from mixteach.core.checks import FloatArray
from mixteach.posteriors.study import Posteriors
from mixteach.tables import Column, InputError, Kind, Rows
from mixteach.tables.columns import read_column
from mixteach.tables.doubts import Reading
from mixteach.tables.names import id_candidates

_FEW = 10  # a pattern among fewer values than this could well be chance


def require_external(study: Posteriors, column: Column, is_own: bool) -> None:
    """Refuse what the model used: by its name, if it is one of the source's own columns,
    or else by its values."""
    origin, inputs = study.origin, [*study.inputs]
    if origin and is_own and column.name in origin.modelled:
        raise _not_external(column.name, origin.modelled[column.name])
    for name, role in origin.modelled.items() if origin and not is_own else ():
        if origin and name not in study.names.probabilities:
            inputs.append((role, origin.rows.numbers(name, origin.first_row)))
    for role, values in inputs:
        if _is_same_variable(column.values, values):
            raise _not_external(column.name, role)


def require_same_rows(study: Posteriors, data: Rows) -> None:
    """A fit without ids can only go by row. If `data` has ids, or columns that the fit
    used, then one of those columns must show that its rows are the fit's."""
    own = [
        (name, values)
        for role, values in study.inputs
        for name in data.names
        if role.endswith(f"own {name}")
    ]
    for name, values in own:
        cells = replace(data.cells(name), given=study.match(data.frame[name], data.source))
        kind: Kind = "item" if cells.values.dtype.kind == "O" else "number"
        with suppress(InputError):
            if _is_same_variable(read_column(cells, kind, Reading()).values, values):
                return
    if own or (study.inputs and id_candidates(data.names)):
        raise InputError(
            f"{study.source} has no ids, and nothing shows that {data.source} has its rows "
            "in its order",
            "fit a table that has the ids, or give the table that was fitted",
        )


def _not_external(name: str, role: str) -> InputError:
    return InputError(
        f"{name} is {role}, so it is not external: it is tied to the posteriors by more "
        "than the class, and BCH and ML cannot correct it",
        "choose a variable that played no part in the fit (see lesson 11)",
    )


def _is_same_variable(first: FloatArray, second: FloatArray) -> bool:
    """Whether two columns rank the subjects alike or in reverse, as x and log x do."""
    both = ~(np.isnan(first) | np.isnan(second))
    if both.sum() < _FEW:
        return False
    ours, theirs = (np.unique(v[both], return_inverse=True)[1] for v in (first, second))
    if not (ours.any() and theirs.any()):
        return False
    # Not exactly 1, since a copy may have been rounded.
    return bool(abs(np.corrcoef(ours, theirs)[0, 1]) > 1 - 1e-4)
