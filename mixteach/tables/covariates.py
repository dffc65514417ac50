"""Covariates as the terms of a regression: a number is one, and a category is several."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from mixteach.core.checks import FloatArray
from mixteach.display.words import series
from mixteach.tables.columns import Column
from mixteach.tables.errors import InputError
from mixteach.tables.names import split_names

MAX_TERMS = 30
INTERCEPT = "intercept"


class Term(NamedTuple):
    """A number, or a 0/1 term for one `level` of a category against its `first`."""

    covariate: str
    level: str | None = None
    first: str | None = None

    def __str__(self) -> str:
        against = "" if self.level is None else f": {self.level} vs {self.first}"
        return self.covariate + against


class Terms:
    """`x` is terms × rows: ones, and then uncorrelated terms of variance 1.

    That suits the arithmetic. Coefficients of `x`, times `to_own_units`, are those of
    `names`: the intercept, and then `terms`. Rows of weight 0 play no part.
    """

    def __init__(self, covariates: Sequence[Column], weights: FloatArray) -> None:
        used = weights > 0
        self.terms = [term for one in covariates for term in _terms_of(one, used)]
        if len(self.terms) > MAX_TERMS:
            raise InputError(
                f"Covariates take {len(self.terms)} terms, and the limit is {MAX_TERMS}",
                "leave some out, or merge their categories",
            )
        self.names = [INTERCEPT, *map(str, self.terms)]
        values = np.where(used, self.values(covariates, len(weights)), 0)
        self._centre = values @ weights / weights.sum()
        values = (values - self._centre[:, None]) * used
        largest = abs(values).max(axis=1)
        values /= largest[:, None]
        covariance = values * weights @ values.T / weights.sum()
        sd = np.sqrt(np.diag(covariance))
        variances, axes = np.linalg.eigh(covariance / np.outer(sd, sd))
        if (variances < 1e-9).any():
            tied = [self.names[1 + j] for j in np.flatnonzero(abs(axes[:, 0]) > 1e-3)]
            raise InputError(
                f"{series(tied, 8)} are collinear: one follows from the others, so their "
                "effects cannot be told apart",
                "leave one out",
            )
        self.to_own_units = np.eye(len(self.names))
        self.to_own_units[1:, 1:] = (axes / np.sqrt(variances) / sd[:, None]).T / largest
        self.to_own_units[1:, 0] = -self.to_own_units[1:, 1:] @ self._centre
        self.x = self.of(covariates, len(weights))
        # An ordinary change in each term: from one value to its other, or else one SD.
        two_valued = np.array([len(np.unique(row[used])) == 2 for row in values], bool)
        self.change = largest * np.where(two_valued, np.ptp(values[:, used], axis=1), sd)

    def values(self, covariates: Sequence[Column], rows: int) -> FloatArray:
        """Terms × rows in their own units, without the intercept."""
        column = {one.name: one for one in covariates}
        values = np.empty((len(self.terms), rows))
        for row, (name, level, _) in zip(values, self.terms, strict=True):
            one = column[name]
            row[:] = one.values if level is None else one.values == one.levels.index(level)
        return values

    def of(self, covariates: Sequence[Column], rows: int) -> FloatArray:
        """`x` for these rows, which may be other subjects'."""
        centred = np.nan_to_num(self.values(covariates, rows) - self._centre[:, None])
        return np.vstack([np.ones(rows), self.to_own_units[1:, 1:] @ centred])


def _terms_of(covariate: Column, used: np.ndarray) -> list[Term]:
    """Each level that the `used` rows have is set against the first of them."""
    seen = np.unique(covariate.values[used])
    if len(seen) < 2:
        raise InputError(
            f"{covariate.name!r} is constant: the same for every subject analysed",
            "leave it out",
        )
    if not covariate.levels:
        return [Term(covariate.name)]
    first, *later = (covariate.levels[int(k)] for k in seen)
    return [Term(covariate.name, level, first) for level in later]


def as_names(covariates: Any) -> list[str] | None:
    """The columns that "age,sex" or ["age", "sex"] names; None if these are values."""
    if isinstance(covariates, str):
        return split_names(covariates)
    listing = isinstance(covariates, list | tuple)
    return (
        [*covariates] if listing and all(isinstance(c, str) for c in covariates) else None
    )


def as_table(covariates: Any) -> Any:
    """Values as a data frame. Those without names are called x, or x1, x2…"""
    import pandas as pd

    if isinstance(covariates, pd.Series):
        return covariates.to_frame("x" if covariates.name is None else covariates.name)
    if isinstance(covariates, pd.DataFrame):
        return covariates
    if isinstance(covariates, Mapping) and all(map(np.ndim, covariates.values())):
        return pd.DataFrame(covariates)
    if isinstance(covariates, Mapping):
        return pd.Series(covariates).rename_axis("id").to_frame("x")
    if not isinstance(covariates, pd.Categorical) and np.ndim(covariates) not in (1, 2):
        raise InputError(
            f"covariates has {np.ndim(covariates)} dimensions",
            "give a row for each subject and a column for each covariate",
        )
    table = pd.DataFrame(covariates)
    names = [f"x{k + 1}" for k in range(table.shape[1])]
    return table.set_axis(["x"] if len(names) == 1 else names, axis="columns")
