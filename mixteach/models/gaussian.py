"""One measurement per subject; each class is a Gaussian with its own mean and spread."""

from collections.abc import Mapping
from copy import copy
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from mixteach.core.checks import FloatArray, IntArray, as_column, as_numbers
from mixteach.models.model import (
    LOG_ROOT_TWO_PI,
    BoolArray,
    Classes,
    Estimates,
    GradientModel,
    Model,
    Parameters,
    class_average,
    draw_classes,
    pooled_average,
    positive,
)
from mixteach.models.plots import bells
from mixteach.models.profiles import Profiles
from mixteach.models.result import Fit
from mixteach.models.search import fit_mixture
from mixteach.models.tables import subject_table
from mixteach.tables import Subjects

if TYPE_CHECKING:
    from matplotlib.axes import Axes

ROUGH_BINS, FINE_BINS = 100, 1000  # of equal count, and as many again of equal width
HANDFUL, HANDFUL_NARROWNESS, HEAP_NARROWNESS = 6, 30, 10


def fit_gaussian(
    x: Any,
    classes: int = 2,
    *,
    variances: str = "unequal",
    starts: int | None = None,
    seed: int = 0,
) -> Fit:
    """Fit a mixture of Gaussians to one column, or latent profiles to several.

    `variances` is "unequal", or "equal" in every class. Classes come in ascending order of
    the first column's mean. Starts are added until they stop finding a better optimum.

    >>> fit = fit_gaussian([1.0, 1.2, 0.9, 1.1, 4.8, 5.3, 5.0, 4.9, 5.1, 5.2])
    >>> fit.prevalence.round(2), fit.parameters["mean"].round(2)
    (array([0.4, 0.6]), array([1.05, 5.05]))
    """
    if variances not in ("equal", "unequal"):
        raise ValueError(f'variances is {variances!r}; give "equal" or "unequal".')
    model: Model
    if _has_several_columns(x) and (read := subject_table(x))[0].shape[1] > 1:
        model = Profiles(*read, equal=variances == "equal")
    else:
        model = Gaussian(x) if variances == "unequal" else EqualGaussian(x)
    return fit_mixture(model, classes, starts, seed)


def _has_several_columns(x: Any) -> bool:
    if isinstance(x, Mapping):
        return True
    shape = x.shape if hasattr(x, "shape") else as_numbers(x, "x").shape
    return len(shape) == 2 and shape[1] > 1


def gaussian_log_densities(x: ArrayLike, mean: ArrayLike, sd: ArrayLike) -> FloatArray:
    """Log densities, subjects × classes, for a mean and a standard deviation per class.

    >>> gaussian_log_densities([0.0], mean=[0, 2], sd=[1, 1]).round(3)
    array([[-0.919, -2.919]])
    """
    means = np.atleast_1d(as_numbers(mean, "mean"))
    sds = positive(sd, "sd")
    if means.ndim > 1 or sds.size != means.size:
        raise ValueError("mean and sd do not match; give one of each for every class.")
    model = Gaussian(x, units=(0.0, 1.0))
    own = np.array([means, np.log(sds).ravel()])[..., None]
    return model.log_densities(own, np.empty(0)).T


class Gaussian(GradientModel):
    """Own parameters: the mean and the log standard deviation, in standard units."""

    name = "Gaussian mixture"
    parts = ("bells",)
    own_max_step: tuple[float, ...] = (np.inf, 1.0)
    is_fallback = False  # fitted in place of the model that was asked for

    def __init__(self, x: Any, units: tuple[float, float] | None = None) -> None:
        if _has_several_columns(x):  # one of them may hold ids
            x = subject_table(x)[0]
        values = as_numbers(x, "x")
        if values.ndim == 2 and values.shape[1] == 1:
            values = values[:, 0]
        if values.ndim > 1:
            raise ValueError(f"x has shape {values.shape}; give one number per subject.")
        self.x = as_column(values, values.size, "x")
        self.subjects = Subjects(values.size, x.index if hasattr(x, "iloc") else None)
        self.label = str(getattr(x, "name", None) or getattr(x, "columns", ["value"])[0])
        self.weights = np.ones(values.size)
        self.within: FloatArray | None = None  # the variance inside each bin, if binned
        self.centre, self.scale = units or self._survey()
        self.z = (self.x - self.centre) / self.scale

    def _survey(self) -> tuple[float, float]:
        """Note the distinct values, and choose a centre and a scale."""
        ordered = np.sort(self.x)
        # Values such as 0.1 + 0.2 and 0.3 differ only by rounding: they are ties.
        steps = np.flatnonzero(np.diff(ordered) > 1e-15 * abs(ordered[1:])) + 1
        if not steps.size:
            raise ValueError(
                f"x is constant: every value is {ordered[0]:g}. Give values that vary."
            )
        centre = ordered[len(ordered) // 2]
        scale = abs(ordered - centre).mean()
        self.firsts = np.concatenate([[0], steps])
        self.ordered = (ordered - centre) / scale
        self.distinct = np.pad(self.ordered[self.firsts], 2, constant_values=np.inf)
        self.repeats = np.pad(np.diff(self.firsts, append=len(ordered)) - 1, 2)
        return centre, scale

    def differentiate(
        self, own: FloatArray, shared: FloatArray
    ) -> tuple[FloatArray, list[FloatArray]]:
        mean, log_sd = own
        precision = np.exp(-2 * log_sd)
        gap = self.z - mean
        by_mean = gap * precision
        square = np.multiply(gap, by_mean, out=gap)
        if self.within is not None:
            square += self.within * precision
        log_f = -0.5 * square
        log_f -= log_sd + (np.log(self.scale) + LOG_ROOT_TWO_PI)
        square -= 1
        return log_f, [by_mean, square]

    def condensed(self) -> list["Gaussian"]:
        rough = self._binned(ROUGH_BINS)
        return [rough] if rough.exact else [rough, self._binned(FINE_BINS)]

    def _binned(self, bins: int) -> "Gaussian":
        """Ties counted once, and many values put in bins that are finest in the tails."""
        z, firsts = self.ordered, self.firsts
        small = copy(self)
        if binned := len(firsts) > 4 * bins:
            tail = np.geomspace(1, len(z) / 10, bins // 4).astype(int)
            by_count = np.arange(bins) * len(z) // bins
            widest_gaps = np.argpartition(np.diff(z), -bins // 4)[-bins // 4 :] + 1
            edges = z[np.concatenate([by_count, tail, -tail, widest_gaps])]
            by_width = np.linspace(z[0], z[-1], bins, endpoint=False)
            firsts = np.unique(np.searchsorted(z, np.concatenate([edges, by_width])))
        sizes = np.diff(firsts, append=len(z))
        small.weights = sizes.astype(float)
        small.z = np.add.reduceat(z, firsts) / sizes
        if binned:
            small.exact = False
            squares = (z - np.repeat(small.z, sizes)) ** 2
            small.within = np.add.reduceat(squares, firsts) / sizes
        return small

    def features(self) -> FloatArray:
        return self.z[None]

    def _nearby(self, mean: FloatArray) -> IntArray:
        """Where the two distinct values on each side of a mean are kept."""
        place = np.searchsorted(self.distinct[2:-2], mean)
        return place + np.arange(4)

    def _second_nearest(self, mean: FloatArray) -> FloatArray:
        """How far a class must reach from its mean to cover two different values."""
        return np.sort(abs(self.distinct[self._nearby(mean)] - mean))[..., 1:2]

    def guess(self, members: FloatArray) -> Estimates:
        mean = class_average(members, self.z)
        within = 0 if self.within is None else self.within
        sd = np.sqrt(class_average(members, (self.z - mean) ** 2 + within))
        return [mean, np.log(np.maximum(sd, self._second_nearest(mean)))], []

    def collapsed(
        self, own: FloatArray, shared: FloatArray, members: FloatArray
    ) -> BoolArray:
        mean, sd = own[0], np.exp(own[1])
        on_one_value = 5 * sd < self._second_nearest(mean)

        # Inside a far wider class, a handful of close values or a heap of ties is no class.
        size = members.sum(axis=2, keepdims=True)
        other_mean, other_sd, other_size = (v.swapaxes(1, 2) for v in (mean, sd, size))
        inside = (abs(mean - other_mean) < 3 * other_sd) & (size < other_size / 2)
        narrowness = (inside * other_sd / sd).max(axis=2, keepdims=True)
        nearby = self._nearby(mean)
        covered = abs(self.distinct[nearby] - mean) < sd
        tied = (self.repeats[nearby] * covered).max(axis=2, keepdims=True)
        handful = (size < HANDFUL) & (narrowness > HANDFUL_NARROWNESS)
        heap = (tied > size / 2) & (narrowness > HEAP_NARROWNESS)
        return (on_one_value | handful | heap)[..., 0]

    def explain_collapse(self, subject: int) -> str:
        value = self.x[subject]
        ties = np.count_nonzero(self.x == value)
        where = f"row {subject + 1}" + (f" and {ties - 1} tied with it" if ties > 1 else "")
        return (
            f"a class collapsed onto the value {value:g} (x, {where}), where its variance "
            "shrinks to zero. Check that value, or fit fewer classes"
        )

    def describe(self, own: FloatArray, shared: FloatArray) -> Parameters:
        return {
            "mean": self.centre + self.scale * own[0],
            "sd": self.scale * np.exp(own[1]),
        }

    def rank(self, parameters: Parameters) -> FloatArray:
        return parameters["mean"]

    def for_new(self, data: Any) -> "Gaussian":
        return type(self)(data, (self.centre, self.scale))

    def simpler(self) -> "Gaussian | None":
        equal = EqualGaussian(self.x)
        equal.subjects, equal.label, equal.is_fallback = self.subjects, self.label, True
        return equal

    def spreads(self, own: FloatArray) -> FloatArray:
        return np.exp(own[1, ..., 0])

    def record(self) -> dict[str, FloatArray]:
        return {"marker": self.x}

    def simulate(
        self, own: FloatArray, shared: FloatArray, prior: FloatArray, random: Any
    ) -> "Gaussian":
        drawn, fitted = draw_classes(prior, random), self.describe(own, shared)
        kind = Gaussian if self.is_fallback else type(self)
        return kind(random.normal(fitted["mean"][drawn], fitted["sd"][drawn]))

    def plot(self, axes: "Axes", part: str, classes: Classes) -> None:
        bells(axes, self.x, self.label, classes)


class EqualGaussian(Gaussian):
    """The same, with the log standard deviation shared."""

    name = "Gaussian mixture with equal variances"
    own_max_step, shared_max_step = (np.inf,), (1.0,)

    def differentiate(
        self, own: FloatArray, shared: FloatArray
    ) -> tuple[FloatArray, list[FloatArray]]:
        return super().differentiate(_as_own(own, shared), shared)

    def guess(self, members: FloatArray) -> Estimates:
        mean, log_sd = super().guess(members)[0]
        return [mean], [np.log(pooled_average(members, np.exp(2 * log_sd))) / 2]

    def collapsed(
        self, own: FloatArray, shared: FloatArray, members: FloatArray
    ) -> BoolArray:
        on_one_value = 5 * np.exp(shared[0]) < self._second_nearest(own[0])
        return (on_one_value & on_one_value.all(axis=1, keepdims=True))[..., 0]

    def simpler(self) -> None:
        return None

    def notes(self, classes: Classes) -> list[str]:
        why = "The variances were made equal, as unequal ones fitted only with a sliver."
        return [why] if self.is_fallback else []

    def spreads(self, own: FloatArray) -> FloatArray:
        return np.ones(own.shape[1:3])

    def describe(self, own: FloatArray, shared: FloatArray) -> Parameters:
        return super().describe(_as_own(own, shared), shared)


def _as_own(own: FloatArray, shared: FloatArray) -> FloatArray:
    return np.array(np.broadcast_arrays(own[0], shared[0]))
