"""Measurements that are Gaussian within each class. A missing cell drops out."""

from collections.abc import Sequence
from copy import copy
from itertools import combinations
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np

from mixteach.core.checks import FloatArray, IntArray
from mixteach.display.words import series
from mixteach.models import plots
from mixteach.models.blocks.block import (
    LOG_ROOT_TWO_PI,
    POSITIVE,
    Block,
    BoolArray,
    Classes,
    EMBlock,
    Estimates,
    Parameters,
    as_names,
)
from mixteach.models.blocks.covariances import Correlated, Independent
from mixteach.models.blocks.spikes import Spikes
from mixteach.tables import Kind, Study

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MAX_COLUMNS, MAX_CORRELATED = 100, 30
FLAT = 1e-3  # the share of a column's SD that the earlier columns must leave unexplained


class Values(NamedTuple):
    x: FloatArray  # columns × subjects, with NaN for a missing cell
    constant: FloatArray  # the part of each log density that no parameter changes
    spikes: Spikes  # of the whole study


class Gaussian(EMBlock):
    """Measurements. `variances` is "unequal", or "equal" in every class. Within a class
    the columns are independent, unless `correlated`.
    """

    data: Values
    form: Independent | Correlated
    centre: FloatArray
    scale: FloatArray

    def __init__(
        self,
        columns: str | Sequence[str],
        variances: str = "unequal",
        correlated: bool = False,
    ) -> None:
        if variances not in ("equal", "unequal"):
            raise ValueError(f'variances is {variances!r}; give "equal" or "unequal".')
        if correlated not in (True, False):
            raise ValueError(f"correlated is {correlated!r}; give True or False.")
        self.columns, self.variances = as_names(columns), variances
        self.size = size = len(self.columns)
        self.equal, self.correlated = variances == "equal", correlated and size > 1
        if size > (most := MAX_CORRELATED if correlated else MAX_COLUMNS):
            raise ValueError(
                f"table has {size:,} columns, and the limit is {most}; give a row per "
                "subject, and only the columns that define the classes."
            )
        pairs = [*map(" with ".join, combinations(self.columns, 2))] * self.correlated
        self.labels = {"mean": self.columns, "sd": self.columns, "correlation": pairs}
        self.ranges = {"sd": POSITIVE, "correlation": (-1, 1)}
        means, spreads = [np.inf] * size, [1.0] * (size + len(pairs))
        self.own_max_step = means if self.equal else means + spreads
        self.shared_max_step = spreads if self.equal else ()
        self.independent = not self.correlated
        self.batch_cells *= int(np.clip(size // 8, 1, 8))
        if self.correlated:  # a few more subjects than columns can lie near a plane
            self.handful, self.batch_cells = 2 * size + 2, 4_000_000 // max(size**2, 100)
        if size == 1:
            self.name = "a measurement"
            self.title = "Gaussian mixture" + " with equal variances" * self.equal
        else:
            spread = "covariances" if self.correlated else "variances"
            self.name, self.title = "profiles", f"Latent profiles with {variances} {spread}"

    def needs(self) -> dict[str, Kind]:
        return dict.fromkeys(self.columns, "measurement")

    def read(self, study: Study) -> Self:
        x = np.array([study.per_subject(name).values for name in self.columns])
        return self.taking(x, self if self.has_data else None)

    def taking(self, x: FloatArray, like: "Gaussian | None" = None) -> Self:
        """A copy that holds these values, in their own units or those of another block."""
        new = copy(self)
        if like is None:
            new.centre, new.scale = np.array([*map(_units, x, self.columns)]).T[..., None]
        else:
            new.centre, new.scale = like.centre, like.scale
        constant = -(np.log(new.scale[:, 0]) + LOG_ROOT_TWO_PI) @ ~np.isnan(x)
        return new.holding(Values(x, constant, Spikes((x - new.centre) / new.scale)))

    def of(self, rows: IntArray | slice) -> Self:
        x, constant, spikes = self.data
        return self.holding(Values(x[:, rows], constant[rows], spikes))

    def holding(self, data: Values) -> Self:
        new = super().holding(data)
        z = (data.x - self.centre) / self.scale
        new.form = Correlated(z) if self.correlated else Independent(z)
        return new

    def _mean_and_spread(
        self, own: FloatArray, shared: FloatArray
    ) -> tuple[FloatArray, FloatArray]:
        if not self.equal:
            return own[: self.size], own[self.size :]
        spread = shared[:, None] if shared.ndim == 1 else shared
        return own, spread + np.zeros(own.shape[1:])

    def _estimates(self, mean: FloatArray, spread: FloatArray) -> Estimates:
        return (mean, spread[..., 0, 0]) if self.equal else (np.vstack([mean, spread]), [])

    def log_densities(self, own: FloatArray, shared: FloatArray) -> FloatArray:
        log_f = self.form.log_densities(*self._mean_and_spread(own, shared))
        log_f += self.data.constant
        return log_f

    def sums(
        self, own: FloatArray, shared: FloatArray, members: FloatArray | None
    ) -> FloatArray:
        return self.form.sums(*self._mean_and_spread(own, shared), members)

    def m_step(self, own: FloatArray, shared: FloatArray, sums: FloatArray) -> Estimates:
        mean, spread = self._mean_and_spread(own, shared)
        least = self.data.spikes.least_sd
        return self._estimates(*self.form.m_step(mean, spread, sums, self.equal, least))

    def gradient(self, own: FloatArray, shared: FloatArray, sums: FloatArray) -> FloatArray:
        return self.form.gradient(*self._mean_and_spread(own, shared), sums)

    def guess(self, members: FloatArray) -> Estimates:
        alone, rules = Independent(self.form.z), (self.equal, self.data.spikes.least_sd)
        mean, spread = alone.m_step(None, None, alone.sums(None, None, members), *rules)
        if not self.equal:  # a class that starts on ties is given room to leave them
            spread = np.maximum(spread, np.log(self.data.spikes.reach(mean)))
        if self.correlated:
            below = np.zeros((len(self.labels["correlation"]), *mean.shape[1:]))
            spread = np.vstack([spread + 0 * mean, below])
            sums = self.form.sums(mean, spread, members)
            mean, spread = self.form.m_step(mean, spread, sums, *rules)
        return self._estimates(mean, spread)

    def features(self) -> FloatArray:
        z = np.nan_to_num(self.form.z)
        z /= z.std(axis=1, keepdims=True) + 1e-300
        return z

    def patterns(self) -> FloatArray | None:
        if self.correlated:  # the first row brings together those who lack the same cells
            lacking = 2.0 ** np.arange(self.size) @ np.isnan(self.data.x)
            return np.vstack([lacking, self.data.x])
        return self.data.x if self.size == 1 else None

    def collapsed(
        self, own: FloatArray, shared: FloatArray, members: FloatArray
    ) -> BoolArray:
        mean, spread = self._mean_and_spread(own, shared)
        sd, sizes = self.form.sd(spread), members.sum(axis=2, keepdims=True)
        flat = (np.exp(spread[: self.size]) < FLAT * sd).any(axis=(0, 3))
        return flat | self.data.spikes.found(mean, sd, sizes, self.equal)

    def explain_collapse(self, subject: int, who: str) -> str:
        ties = (self.data.x == self.data.x[:, [subject]]).sum(axis=1)
        j, equal = ties.argmax(), ', try variances="equal"' * (not self.equal)
        if self.correlated:
            return (
                f"within a class, one of {series(self.columns, 8)} was constant or "
                f"followed from the others. Leave out any total or copy{equal}, or fit "
                "fewer classes"
            )
        tied = f" and {ties[j] - 1} tied with it" * int(ties[j] > 1)
        return (
            f"a class collapsed onto the value {self.data.x[j, subject]:g} "
            f"({self.columns[j]}, {who}{tied}), where its variance shrinks to zero. Check "
            f"that value{equal}, or fit fewer classes"
        )

    def spreads(self, own: FloatArray) -> FloatArray:
        if self.equal:
            return super().spreads(own)
        return np.exp(own[self.size : 2 * self.size].mean(axis=0))[..., 0]

    def simpler(self) -> "Gaussian | None":
        if self.equal or self.size > 1:
            return None
        return Gaussian(self.columns, "equal").taking(self.data.x, self).holding(self.data)

    def describe(self, own: FloatArray, shared: FloatArray) -> Parameters:
        mean, spread = self._mean_and_spread(own, shared)
        sd = self.form.sd(spread)
        found = {"mean": self.centre + self.scale * mean, "sd": self.scale * sd}
        if isinstance(self.form, Correlated):
            j, k = np.triu_indices(self.size, 1)
            found["correlation"] = self.form.covariance(spread)[j, k] / (sd[j] * sd[k])
        return {name: v.T if self.size > 1 else v[0] for name, v in found.items()}

    def simulate(
        self, own: FloatArray, shared: FloatArray, classes: IntArray, random: Any
    ) -> Self:
        mean, spread = self._mean_and_spread(own, shared)
        noise = self.form.correlate(spread, random.normal(size=self.data.x.shape), classes)
        x = self.centre + self.scale * (mean[:, classes] + noise)
        return self.taking(np.where(np.isnan(self.data.x), np.nan, x), self)

    def record(self) -> dict[str, FloatArray]:
        return dict(zip(self.columns, self.data.x, strict=True))

    def residuals(self, own: FloatArray, shared: FloatArray) -> dict[str, FloatArray]:
        mean, spread = self._mean_and_spread(own, shared)
        each = (self.form.z[:, None] - mean[..., None]) / self.form.sd(spread)[..., None]
        return dict(zip(self.columns, each, strict=True))

    def rivals(self) -> dict[str, Block]:
        other = "unequal" if self.equal else "equal"
        found = {f'variances="{other}"': (other, self.correlated)}
        if 1 < self.size <= MAX_CORRELATED:
            found[f"correlated={not self.correlated}"] = self.variances, not self.correlated
        x = self.data.x
        return {n: Gaussian(self.columns, *how).taking(x, self) for n, how in found.items()}

    def logarithms(self) -> tuple[Block, list[str], FloatArray] | None:
        if not (logged := np.nanmin(self.data.x, axis=1) > 0).any():
            return None
        x = self.data.x.copy()
        x[logged] = np.log(x[logged])
        names = [self.columns[j] for j in np.flatnonzero(logged)]
        return self.taking(x), names, -np.nansum(x[logged], axis=0)

    def plot(self, axes: "Axes", classes: Classes) -> None:
        plots.measurements(axes, self.columns, self.data.x, classes)


def _units(values: FloatArray, name: str) -> tuple[float, float]:
    """A centre and a scale that an outlier cannot move."""
    values = values[~np.isnan(values)]
    if not values.size or not np.ptp(values):
        raise ValueError(f"table: {name} is constant or blank; give values that vary.")
    centre = np.median(values)
    gaps = abs(values - centre)
    return float(centre), float(np.median(gaps[gaps > 0]))
