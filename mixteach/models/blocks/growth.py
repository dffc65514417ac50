"""A marker measured at visits, which follows a polynomial in time in each class.

    y = (intercept + u₀) + (slope + u₁) t + … + γ′x + ε

Each class has its own curve. All share the covariance of the random effects u, the effects
γ of any adjusting covariates, and σ, the standard deviation of ε.
"""

from collections.abc import Callable, Sequence
from copy import copy
from itertools import combinations
from math import comb
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from mixteach.core.checks import FloatArray, IntArray, as_count
from mixteach.display.words import counted
from mixteach.models.blocks.block import (
    LOG_ROOT_TWO_PI,
    POSITIVE,
    Block,
    BoolArray,
    Classes,
    Derivatives,
    Estimates,
    Parameters,
    as_names,
    class_average,
    effects,
    pooled_average,
    standardised,
)
from mixteach.models.blocks.curves import Curves, Visits
from mixteach.models.matrices import identity_like, invert, lower_triangle, product
from mixteach.models.plots import class_curves, subject_lines
from mixteach.tables import InputError, Kind, Study, Terms

if TYPE_CHECKING:
    from matplotlib.axes import Axes

POWERS = ("intercept", "slope", "quadratic", "cubic")
LEAST_SIGMA = 1e-6  # in standard deviations of the marker
NO_VARIANCE = 1e-7  # as a share of σ²


class Growth(Block):
    """A marker `y` at visits, as a polynomial of `degree` 1 to 3 in `time`. The columns in
    `adjust` shift its level, alike in every class.
    """

    name, title = "trajectories", "Growth mixture"
    visits = True
    ranges = dict.fromkeys(["sigma", *(f"{n}_variance" for n in POWERS)], POSITIVE)
    starts_per_class = 8
    data: Curves
    all_visits: Visits
    blanks: int
    units: tuple[float, float, float, float]  # the centre and scale of time, and then of y
    terms: Terms | None = None

    def __init__(
        self, time: str = "time", y: str = "y", degree: int = 1, adjust: Any = ()
    ) -> None:
        self.time, self.y, self.adjust = time, y, as_names(adjust, y)
        self.size = as_count(degree, "degree", 1, 3) + 1
        self.triangle = np.tri(self.size, dtype=bool)

    def needs(self) -> dict[str, Kind]:
        adjusting: dict[str, Kind] = dict.fromkeys(self.adjust, "covariate")
        return adjusting | {self.time: "number", self.y: "measurement"}

    def read(self, study: Study) -> Self:
        y, new = study[self.y].values, copy(self)
        rows = np.flatnonzero(seen := ~np.isnan(y))
        time, *_ = (study.numbers(name, seen) for name in (self.time, *self.adjust))
        rows = rows[np.lexsort([time[rows], study.subject[rows]])]
        subject, columns = study.subject[rows], [study[n][rows] for n in self.adjust]
        if not self.has_data:
            _require_variation(self.y, y[rows], 2)
            _require_variation(self.time, time[rows], self.size)
            new.units = time[rows].mean(), time[rows].std(), y[rows].mean(), y[rows].std()
            new.terms = Terms(columns, study.weights[subject]) if columns else None
        x = new.terms.of(columns, len(rows))[1:] if new.terms else np.empty((0, len(rows)))
        new = new.taking(Visits(subject, time[rows], y[rows], x), study.subjects.count)
        new.blanks = len(y) - len(rows)
        if not self.has_data:
            new._require_distinct_terms()
        return new

    def taking(self, marker: Visits, subjects: int) -> Self:
        """Own parameters, in standard units: the curve's coefficients. Shared: L, where
        the random effects have covariance LL′; then γ; then log σ."""
        z, y = self._powers(marker.time), (marker.value - self.units[2]) / self.units[3]
        new = self.holding(
            Curves.through(marker.subject, z, np.vstack([y, marker.x]), subjects)
        )
        new.all_visits, new.own_max_step = marker, [2.0] * self.size
        new.shared_max_step = [0.5] * self.triangle.sum() + [1.0] * len(marker.x) + [0.7]
        return new

    @property
    def marker(self) -> Visits:
        return self.all_visits.of(self.data.row)

    def _powers(self, time: FloatArray) -> FloatArray:
        return ((time - self.units[0]) / self.units[1]) ** np.arange(self.size)[:, None]

    def _require_distinct_terms(self) -> None:
        both = np.vstack([self._powers(self.all_visits.time), self.all_visits.x])
        if np.linalg.eigvalsh(both @ both.T)[0] < 1e-9 * both.shape[1]:
            raise InputError(
                f"The covariates in adjust follow from {self.time!r}, so their effects "
                "cannot be told from the curve's",
                "leave one out",
            )

    def known_by(self, time_on: Callable[[str], FloatArray]) -> Self:
        marker, until = self.marker, time_on(self.time)
        return self.taking(marker.only(marker.time <= until[marker.subject]), len(until))

    def _unpacked(self, shared: FloatArray) -> tuple[FloatArray, FloatArray, FloatArray]:
        entries = self.triangle.sum()
        return lower_triangle(shared[:entries], self.size), shared[entries:-1], shared[-1]

    def _parts(self, own: FloatArray, shared: FloatArray) -> tuple[FloatArray, ...]:
        """Q′(y − γ′x) is normal, with mean Rβ and covariance V = RLL′R′ + σ²I. The rest of
        a subject's record is noise alone. This gives the gap d from that mean, V, RL, and
        the rest's products with y and each x."""
        factor, gamma, log_sigma = self._unpacked(shared)
        r, along, across = (matrix[:, :, None, None] for matrix in self.data[2:])
        adjusting = np.concatenate([np.ones_like(shared[:1]), -gamma])[:, None]
        gap = product(along, adjusting) - product(r, own[:, None])
        spread = product(r, factor)
        v = product(spread, spread.swapaxes(0, 1))
        v += identity_like(v) * np.exp(2 * log_sigma)
        return gap, v, spread, product(across, adjusting)[:, 0]

    def differentiate(self, own: FloatArray, shared: FloatArray) -> Derivatives:
        _, gamma, log_sigma = self._unpacked(shared)
        gap, v, spread, rest = self._parts(own, shared)
        precision, log_determinant = invert(v)
        u, noise, n = product(precision, gap), np.exp(2 * log_sigma), self.data.visits
        squares = (rest[0] - (gamma * rest[1:]).sum(axis=0)) / noise
        constant = n * (LOG_ROOT_TWO_PI + np.log(self.units[3]))
        constant = constant + (n - self.size) * log_sigma + (log_determinant + squares) / 2
        log_f = -(gap * u).sum(axis=(0, 1)) / 2 - constant

        r_t, along_t = (m.swapaxes(0, 1)[:, :, None, None] for m in self.data[2:4])
        by_curve, effect = product(r_t, u), product(spread.swapaxes(0, 1), u)
        usual = product(r_t, product(precision, spread))
        entries = np.argwhere(self.triangle)
        by_factor = [by_curve[j, 0] * effect[k, 0] - usual[j, k] for j, k in entries]
        by_gamma = product(along_t[1:], u)[:, 0] + rest[1:] / noise
        by_sigma = noise * ((u**2).sum(axis=(0, 1)) - np.trace(precision))
        by_sigma += squares - (n - self.size)
        return log_f, [*by_curve[:, 0], *by_factor, *by_gamma, by_sigma]

    def _rough(self) -> tuple[FloatArray, FloatArray, float]:
        """Each subject's curve, steadied where visits are few; γ; and σ."""
        _, n, r, along, across = self.data
        terms = np.hstack([r, along[:, 1:]])
        normal = np.einsum("ijn,ikn->jk", terms, terms)
        normal[self.size :, self.size :] += across[1:, 1:].sum(axis=2)
        with_y = np.einsum("ijn,in->j", terms, along[:, 0])
        with_y[self.size :] += across[1:, 0].sum(axis=1)
        pooled = np.linalg.lstsq(normal, with_y, rcond=None)[0]
        usual, gamma = pooled[: self.size], pooled[self.size :]
        gap = along[:, 0] - np.einsum("ijn,j->in", terms, pooled)
        information = product(r.swapaxes(0, 1), r)
        steadying = 0.2 * (r**2).mean(axis=2).diagonal() + 1e-6
        steadying[0] = 0.01
        precision = invert(information + np.diag(steadying)[..., None])[0]
        own = product(precision, product(r.swapaxes(0, 1), gap[:, None]))[:, 0]
        spare = n.sum() - np.count_nonzero(r.diagonal())
        sigma = np.sqrt(across[0, 0].sum() / spare) if spare else 0.3
        return usual[:, None] + own, gamma, max(sigma, LEAST_SIGMA / 10)

    def features(self) -> FloatArray:
        return np.array([standardised(values) for values in self._rough()[0]])

    def guess(self, members: FloatArray) -> Estimates:
        curves, gamma, sigma = self._rough()
        centres = [class_average(members, values) for values in curves]
        factor = np.zeros((self.size, self.size, len(members)))
        for j, (values, centre) in enumerate(zip(curves, centres, strict=True)):
            factor[j, j] = np.sqrt(pooled_average(members, (values - centre) ** 2)) + 0.02
        return centres, [*factor[self.triangle], *gamma, np.log(sigma)]

    def collapsed(
        self, own: FloatArray, shared: FloatArray, members: FloatArray
    ) -> BoolArray:
        return np.broadcast_to(shared[-1, ..., 0] < np.log(LEAST_SIGMA), members.shape[:2])

    def explain_collapse(self, subject: int, who: str) -> str:
        return (
            f"sigma shrank to zero: {self.y} lies exactly on each subject's curve. Check "
            f"that it holds measurements, and that some have over {self.size} visits"
        )

    def _to_data(self) -> FloatArray:
        """From a curve's coefficients in standard units to those in the data's."""
        centre, scale, _, y_scale = self.units
        powers = range(self.size)
        terms = [
            [comb(k, j) * (-centre) ** abs(k - j) / scale**k for k in powers]
            for j in powers
        ]
        return y_scale * np.array(terms)

    def _covariance_names(self) -> dict[str, tuple[int, int]]:
        names = {f"{POWERS[j]}_variance": (j, j) for j in range(self.size)}
        for j, k in combinations(range(self.size), 2):
            names["covariance" + f"_{POWERS[j]}_{POWERS[k]}" * (self.size > 2)] = j, k
        return names

    def describe(self, own: FloatArray, shared: FloatArray) -> Parameters:
        (factor, gamma, log_sigma), (*_, centre, scale) = self._unpacked(shared), self.units
        curve, factor = self._to_data() @ own, self._to_data() @ factor
        at_zero, adjusting = effects("effect", self.terms, gamma * scale)
        curve[0] += centre + at_zero
        covariance = factor @ factor.T
        return {
            **dict(zip(POWERS, curve, strict=False)),
            **adjusting,
            **{
                name: float(covariance[at]) for name, at in self._covariance_names().items()
            },
            "sigma": float(np.exp(log_sigma) * scale),
        }

    def on_boundary(self, parameters: Parameters) -> dict[str, Any]:
        """A variance of 0, or a correlation of ±1, puts the whole matrix on a boundary."""
        names, matrix = self._covariance_names(), np.zeros((self.size, self.size))
        for name, (j, k) in names.items():
            matrix[j, k] = matrix[k, j] = parameters[name]
        back = self.units[3] * np.linalg.inv(self._to_data())
        least = np.linalg.eigvalsh(back @ matrix @ back.T)[0]
        return dict.fromkeys(names, least < NO_VARIANCE * parameters["sigma"] ** 2)

    def record(self) -> dict[str, FloatArray]:
        return self.marker.summaries(self.y, len(self.data.row))

    def simulate(
        self, own: FloatArray, shared: FloatArray, classes: IntArray, random: Any
    ) -> Self:
        (factor, gamma, log_sigma), marker = self._unpacked(shared), self.marker
        curves = own[:, classes] + factor @ random.normal(size=(self.size, len(classes)))
        mean = (curves[:, marker.subject] * self._powers(marker.time)).sum(axis=0)
        y = random.normal(mean + gamma @ marker.x, np.exp(log_sigma))
        drawn = marker._replace(value=self.units[2] + self.units[3] * y)
        return self.taking(drawn, len(classes))

    def residuals(self, own: FloatArray, shared: FloatArray) -> dict[str, FloatArray]:
        """Of each subject's own level, and of their own slope."""
        gap, v, *_ = self._parts(own[:, None, :, None], shared[:, None, None, None])
        return {
            f"the {name} of {self.y}": np.where(
                self.data.r[j, j] > 0, gap[j, 0, 0] / np.sqrt(v[j, j, 0]), np.nan
            )
            for j, name in enumerate(("level", "slope"))
        }

    def rivals(self) -> dict[str, Block]:
        found: dict[str, Block] = {}
        times = len(np.unique(self.all_visits.time))
        for degree in sorted({self.size - 2, self.size} & {*range(1, min(4, times))}):
            other = Growth(self.time, self.y, degree, self.adjust)
            other.units, other.terms = self.units, self.terms
            found[f"degree={degree}"] = other.taking(self.marker, len(self.data.row))
        return found

    def logarithms(self) -> tuple[Block, list[str], FloatArray] | None:
        if (marker := self.marker).value.min() <= 0:
            return None
        logs, other, subjects = np.log(marker.value), copy(self), len(self.data.row)
        other.units = *self.units[:2], logs.mean(), logs.std()
        logged = other.taking(marker._replace(value=logs), subjects)
        return logged, [self.y], -np.bincount(marker.subject, logs, subjects).astype(float)

    def notes(self, classes: Classes) -> list[str]:
        return [f"Left out {counted(self.blanks, 'visit')} with no {self.y}."] * bool(
            self.blanks
        )

    def plot(self, axes: "Axes", classes: Classes) -> None:
        subject, time, y, _ = self.marker
        grid = np.linspace(time.min(), time.max(), 100)
        named: Sequence[FloatArray] = [classes.parameters[n] for n in POWERS[: self.size]]
        curves = np.transpose(named) @ grid ** np.arange(self.size)[:, None]
        if self.terms:  # drawn for the covariates' means
            slopes = [v for name, v in classes.parameters.items() if "effect_" in name]
            curves += np.linalg.inv(self.terms.to_own_units)[1:, 0] @ slopes
        # Each curve ends where its class's visits do.
        for curve, tau in zip(curves, classes.posterior.T, strict=True):
            later = np.bincount(np.searchsorted(grid, time), tau[subject], 100)[
                ::-1
            ].cumsum()
            curve[later[::-1] < 0.03 * later[-1]] = np.nan
        subject_lines(axes, subject, time, y, classes)
        class_curves(axes, grid, curves, classes)
        axes.set_title("Trajectories")
        axes.set_xlabel(self.time, parse_math=False)
        axes.set_ylabel(self.y, parse_math=False)


def _require_variation(name: str, values: FloatArray, least: int) -> None:
    if (found := len(np.unique(values))) < least:
        problem = "is constant" if found == 1 else f"has only {found} different values"
        raise InputError(
            f"{name} {problem}, and this model takes {least} or more",
            "check that it is the right column" + ", or give a lower degree" * (found > 1),
        )
