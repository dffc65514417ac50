"""The data, beside studies that are simulated from the fit and fitted again.

Whatever is measured of the data is measured of each replica, which shows how large it
would be by chance if the model were right.
"""

from collections.abc import Sequence
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

import numpy as np

from mixteach.core.checks import FloatArray
from mixteach.display.progress import Progress
from mixteach.models.checks.finding import Finding
from mixteach.models.mixture import Mixture
from mixteach.models.optimise import maximise

REPLICAS = 59
LEVEL = 0.05
MOST_SUBJECTS = 2000  # of a larger study, this many are drawn at random
TOLERANCE = 1e-2  # in log-likelihood


class Measured(NamedTuple):
    """Named statistics: the data's in the first row, and then each replica's."""

    names: Sequence[tuple]
    values: FloatArray

    @property
    def z(self) -> FloatArray:
        return (self.values - self.values.mean(axis=0)) / (self.values.std(axis=0) + 1e-6)

    @property
    def worst_first(self) -> np.ndarray:
        return np.argsort(-abs(self.z[0]))

    @property
    def unusual(self) -> bool:
        """Is the data's most extreme statistic beyond that of nearly every replica?"""
        extremes = abs(self.z).max(axis=1)
        return bool(np.mean(extremes >= extremes[0]) <= LEVEL)


class Replicas:
    def __init__(
        self, mixture: Mixture, theta: FloatArray, counted: bool, seed: int, progress: bool
    ) -> None:
        random, weights = np.random.default_rng(seed), mixture.weights[0]
        times = weights.astype(np.int64) if counted else 1 * (weights > 0)
        self.is_sample = times.sum() > MOST_SUBJECTS
        if self.is_sample:
            drawn = random.choice(times.sum(), MOST_SUBJECTS, replace=False)
            times = np.bincount(np.searchsorted(times.cumsum(), drawn, "right"))
        rows = np.repeat(np.arange(len(times)), times.astype(np.intp))
        self.data = mixture.of(rows, np.ones(len(rows)) if counted else None)
        self.theta = _refitted(self.data, theta) if self.is_sample else theta
        # Correlations and shapes, by name.
        self.observed = _statistics(self.data, self.theta)
        self._seed, self._progress = int(random.integers(2**31)), progress

    def drawn(self, number: int) -> Mixture:
        return self.data.simulate(self.theta, np.random.default_rng([self._seed, number]))

    @cached_property
    def _measured(self) -> list[Measured | None]:
        each = [self.observed]
        with Progress("simulated studies", REPLICAS) as bar:
            for number in range(REPLICAS):
                study = self.drawn(number)
                each.append(_statistics(study, _refitted(study, self.theta)))
                if self._progress:
                    bar.add(1)
        return [
            Measured([*kind[0]], np.array([[*one.values()] for one in kind]))
            if kind[0]
            else None
            for kind in zip(*each, strict=True)
        ]

    @property
    def correlations(self) -> Measured | None:
        return self._measured[0] if self.observed[0] else None

    @property
    def shapes(self) -> Measured | None:
        return self._measured[1] if self.observed[1] else None

    def dependence(self) -> Finding:
        if (found := self.correlations) is None:
            return Finding(None, "The model takes no two columns to be independent.")
        if not found.unusual:
            return Finding(
                False, "No two columns go together more than the classes explain."
            )
        first, second = found.names[worst := found.worst_first[0]]
        by_chance = np.quantile(abs(found.values[1:, worst]), 0.95)
        return Finding(
            True,
            f"Within a class, {first} and {second} still have a correlation of "
            f"{found.values[0, worst]:.2f}, where chance alone would seldom pass "
            f"{by_chance:.2f}. The model takes them to be independent.",
            f"Try one more class{self._other_remedy(first, second)}.",
        )

    def _other_remedy(self, *pair: str) -> str:
        for block, *its in self.data.one_fit(self.theta):
            if {*pair} <= {*block.residuals(*its)}:
                return (
                    ", or correlated=True"
                    if block.normal
                    else ", or drop or merge one of them"
                )
        return ""

    def shape(self, class_names: Sequence[str]) -> Finding:
        if (found := self.shapes) is None:
            return Finding(None, "The model has no normal curves whose shape is checked.")
        if not found.unusual:
            return Finding(False, "Within each class, the values are near a normal curve.")
        name, k, moment = found.names[worst := found.worst_first[0]]
        how = ("is skewed to the left", "is skewed to the right")
        if moment == 4:
            how = ("has shorter tails than a normal curve", "has heavy tails")
        return Finding(
            True,
            f"In {class_names[k]}, {name} {how[int(found.z[0, worst] > 0)]}, more than "
            "chance explains. That matters most where a tail faces another class.",
            "Look for outliers or a ceiling, try another scale, and see which labels move.",
        )


def _refitted(mixture: Mixture, theta: FloatArray) -> FloatArray:
    end = maximise(mixture, theta[None], TOLERANCE)
    return end.theta[0] if end.proper[0] else theta


def _statistics(mixture: Mixture, theta: FloatArray) -> tuple[dict, dict]:
    """The residuals' correlations within classes, and their skew and kurtosis in each."""
    members = mixture.e_step(theta[None], mixture.weights).members[0]
    found = [
        (block, name, values)
        for block, *its in mixture.one_fit(theta)
        for name, values in block.residuals(*its).items()
    ]
    if not found:
        return {}, {}
    blocks, names, each = zip(*found, strict=True)
    seen, r = ~np.isnan(each), np.nan_to_num(each)
    weighted = (r * members).reshape(len(r), -1)
    products = weighted @ r.reshape(len(r), -1).T
    squares = weighted * r.reshape(len(r), -1) @ seen.reshape(len(r), -1).T  # of both seen
    correlation = products / np.sqrt(squares * squares.T + 1e-12)
    correlations = {
        (names[a], names[b]): correlation[a, b]
        for a, b in combinations(range(len(r)), 2)
        if blocks[a] is not blocks[b] or blocks[a].independent
    }
    # A small class's moments are noisy. Scaled by its size, they are all of order 1.
    root = np.sqrt((seen * members).sum(axis=2)) + 1e-12
    hermite = {3: r * (r * r - 3), 4: seen * ((r * r - 3) ** 2 - 6)}
    moments = {
        n: np.arcsinh((h * members).sum(axis=2) / root / 5) for n, h in hermite.items()
    }
    shapes = {
        (names[a], k, n): moments[n][a, k]
        for a, k in np.ndindex(root.shape)
        for n in moments
        if blocks[a].normal
    }
    return correlations, shapes
