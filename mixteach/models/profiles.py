"""Latent profiles: several measurements, which are independent Gaussians within a class.

A missing cell drops its factor from the density.
"""

from copy import copy
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from mixteach.core.checks import FloatArray, refuse_rows
from mixteach.display.words import series
from mixteach.models.model import (
    LOG_ROOT_TWO_PI,
    BoolArray,
    Classes,
    EMModel,
    Estimates,
    Parameters,
    draw_classes,
)
from mixteach.models.plots import profile_lines
from mixteach.models.tables import numbers_in, subject_table
from mixteach.tables import Subjects

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

MAX_COLUMNS = 100
SEARCHED_SUBJECTS = 3000
LEAST_SD = 1e-5  # in standard units
TRACE = 1e-12  # of an average subject in each class, so that no variance is exactly 0


class Profiles(EMModel):
    """Own parameters, in standard units: each column's mean, then each column's log
    standard deviation, unless those are `equal` and so shared.
    """

    parts = ("profiles",)
    short_run = 2

    def __init__(self, table: "pd.DataFrame", subjects: Subjects, equal: bool) -> None:
        if table.shape[1] > MAX_COLUMNS:
            raise ValueError(
                f"table has {table.shape[1]:,} columns, and the limit is {MAX_COLUMNS}; "
                "give a row per subject, and only the columns that define the classes."
            )
        self.name = f"Latent profiles with {'equal' if equal else 'unequal'} variances"
        self.equal, self.columns = equal, list(table.columns)
        self.labels = {"mean": self.columns, "sd": self.columns}
        x = _measurements(table)
        self.centre, self.scale = np.array([*map(_units, x, self.columns)]).T
        self.log_constant = np.log(self.scale).reshape(-1, 1, 1, 1) + LOG_ROOT_TWO_PI
        self._take(x, subjects)
        # Small tables have the most optima, and their starts cost next to nothing.
        self.starts_per_class = int(np.clip(1500 / subjects.count, 4, 10))

    def _take(self, x: FloatArray, subjects: Subjects) -> None:
        self.x, self.subjects, self.weights = x, subjects, np.ones(x.shape[1])
        seen = ~np.isnan(x)
        z = np.where(seen, (x - self.centre[:, None]) / self.scale[:, None], 0)
        # A Gaussian's log density is linear in these, so E and M steps are matrix products.
        self.powers = np.vstack([seen, z, z**2])

    def sizes(self) -> tuple[int, int]:
        columns = len(self.columns)
        return (columns, columns) if self.equal else (2 * columns, 0)

    def _mean_and_log_sd(self, own: FloatArray, shared: FloatArray) -> list[FloatArray]:
        mean, log_sd = own[: len(self.columns)], own[len(self.columns) :]
        return [mean, shared if self.equal else log_sd]

    def log_densities(self, own: FloatArray, shared: FloatArray) -> FloatArray:
        mean, log_sd = self._mean_and_log_sd(own, shared)
        precision = np.exp(-2 * log_sd) + 0 * mean
        linear = mean * precision
        factors = np.concatenate(
            [-mean * linear / 2 - log_sd - self.log_constant, linear, -precision / 2]
        )
        log_f = factors.reshape(len(factors), -1).T @ self.powers
        return log_f.reshape(*own.shape[1:3], -1)

    def _sums(self, members: FloatArray) -> FloatArray:
        """Of 1, z and z² over the cells seen: each is columns × trials × classes × 1."""
        sums = self.powers @ members.reshape(-1, members.shape[2]).T
        return sums.reshape(3, -1, *members.shape[:2], 1)

    def m_step(self, members: FloatArray) -> Estimates:
        count, total, squares = self._sums(members)
        count += TRACE
        mean = total / count
        scatter = np.maximum(squares - mean * total, 0) + TRACE
        if self.equal:
            return mean, np.log(scatter.sum(axis=2) / count.sum(axis=2))[..., 0] / 2
        return np.concatenate([mean, np.log(scatter / count) / 2]), []

    def gradient(
        self, own: FloatArray, shared: FloatArray, members: FloatArray
    ) -> FloatArray:
        mean, log_sd = self._mean_and_log_sd(own, shared)
        count, total, squares = self._sums(members)
        precision = np.exp(-2 * log_sd)
        by_log_sd = (squares - 2 * mean * total + count * mean**2) * precision - count
        return np.vstack([(total - count * mean) * precision, by_log_sd])[..., 0]

    def features(self) -> FloatArray:
        z = self.powers[len(self.columns) : 2 * len(self.columns)]
        return z / (z.std(axis=1, keepdims=True) + 1e-300)

    def condensed(self) -> list[Self]:
        if len(self.weights) < 2 * SEARCHED_SUBJECTS:
            return [self]
        random, sample = np.random.default_rng(0), copy(self)
        rows = random.choice(len(self.weights), SEARCHED_SUBJECTS, replace=False)
        sample._take(self.x[:, rows], Subjects(len(rows)))
        sample.exact = False
        return [sample, self]

    def collapsed(
        self, own: FloatArray, shared: FloatArray, members: FloatArray
    ) -> BoolArray:
        narrowest = self._mean_and_log_sd(own, shared)[1].min(axis=0)[..., 0]
        return np.broadcast_to(narrowest < np.log(LEAST_SD), members.shape[:2])

    def explain_collapse(self, subject: int) -> str:
        ties = (self.x == self.x[:, [subject]]).sum(axis=1)
        j = ties.argmax()
        where = f"{self.columns[j]}, where {ties[j]} subjects have {self.x[j, subject]:g}"
        if ties[j] < 3:
            where = f"subject {self.subjects.ids[subject]}"
        remedy = "Check that value" if self.equal else 'Try variances="equal"'
        return f"a class's variance shrank to zero on {where}. {remedy}, or fewer classes"

    def spreads(self, own: FloatArray) -> FloatArray:
        if self.equal:
            return super().spreads(own)
        return np.exp(own[len(self.columns) :, ..., 0].mean(axis=0))

    def describe(self, own: FloatArray, shared: FloatArray) -> Parameters:
        mean, log_sd = (values.T for values in self._mean_and_log_sd(own, shared))
        sd = self.scale * np.exp(log_sd) + 0 * mean
        return {"mean": self.centre + self.scale * mean, "sd": sd}

    def rank(self, parameters: Parameters) -> FloatArray:
        return parameters["mean"][:, 0]

    def for_new(self, data: Any) -> Self:
        table, subjects = subject_table(data)
        if not hasattr(data, "keys") and table.shape[1] == len(self.columns):
            table.columns = self.columns
        if absent := [name for name in self.columns if name not in table]:
            raise ValueError(
                f"table lacks {series(absent, 8)}; give a row per subject, with the fit's "
                "columns. Their cells may be blank."
            )
        new = copy(self)
        new._take(_measurements(table[self.columns]), subjects)
        return new

    def record(self) -> dict[str, FloatArray]:
        return {f"column {name}": x for name, x in zip(self.columns, self.x, strict=True)}

    def simulate(
        self, own: FloatArray, shared: FloatArray, prior: FloatArray, random: Any
    ) -> Self:
        classes, fitted = draw_classes(prior, random), self.describe(own, shared)
        x = random.normal(fitted["mean"][classes], fitted["sd"][classes]).T
        drawn = copy(self)
        drawn._take(np.where(np.isnan(self.x), np.nan, x), self.subjects)
        return drawn

    def plot(self, axes: "Axes", part: str, classes: Classes) -> None:
        centre, scale = np.nanmean(self.x, axis=1), np.nanstd(self.x, axis=1)
        means = (classes.parameters["mean"] - centre) / scale
        profile_lines(axes, self.columns, means, classes, (self.x.T - centre) / scale)
        axes.set(title="Class means, over the subjects", ylabel="SDs from the overall mean")


def _measurements(table: "pd.DataFrame") -> FloatArray:
    """Columns × subjects, with NaN for a missing cell."""
    if (x := table.to_numpy().T).dtype.kind in "iuf" and not np.isinf(x).any():
        return np.array(x, float, order="C")

    def column(name: str) -> FloatArray:
        numbers = numbers_in(cells := table[name])
        refuse_rows(
            "table",
            ~(np.isfinite(numbers) | cells.array.isna()),
            lambda row: (
                f'{name} is "{cells.iloc[row]}"; give a finite number or a blank, or leave '
                "the column out."
            ),
        )
        return numbers

    return np.array([column(name) for name in table.columns])


def _units(values: FloatArray, name: str) -> tuple[float, float]:
    """A centre and a scale that an outlier cannot move."""
    values = values[~np.isnan(values)]
    if not values.size or not np.ptp(values):
        raise ValueError(f"table: {name} is constant or blank; leave that column out.")
    centre = np.median(values)
    gaps = abs(values - centre)
    return float(centre), float(np.median(gaps[gaps > 0]))
