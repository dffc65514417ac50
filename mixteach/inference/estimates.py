"""Class means with their sampling variance, and the intervals that follow.

Each assigned class adds its own part to the variance, and a small class knows its part
only roughly. Welch's degrees of freedom allow for that: when every posterior is 0 or 1,
the intervals below are exactly Welch's.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from mixteach.core.checks import FloatArray

SIDES = np.array([-1, 1])


def class_pairs(classes: int) -> list[tuple[int, int]]:
    """(later, earlier) for every contrast, in the order in which they are reported."""
    return [(later, earlier) for earlier, later in combinations(range(classes), 2)]


def quantities(classes: int) -> FloatArray:
    """One row of coefficients for each class mean, then one for each contrast."""
    means = np.eye(classes)
    return np.vstack([means, *(means[a] - means[b] for a, b in class_pairs(classes))])


def quantity_names(classes: Sequence[str]) -> list[str]:
    contrasts = [f"{classes[a]} − {classes[b]}" for a, b in class_pairs(len(classes))]
    return [*classes, *contrasts]


def as_level(level: float) -> float:
    if not 0 < level < 1:
        raise ValueError(f"level is {level}; give a fraction, such as 0.95 for 95%.")
    return level


class IntervalEstimates(NamedTuple):
    """One entry for each of the `quantities`, or a row of them for each study."""

    values: FloatArray
    errors: FloatArray
    intervals: FloatArray  # the two ends are on the last axis

    @classmethod
    def reaching(
        cls, values: FloatArray, errors: FloatArray, reach: FloatArray
    ) -> "IntervalEstimates":
        return cls(values, errors, values[..., None] + reach * SIDES)

    @property
    def reach(self) -> FloatArray:
        """How far each interval goes down from its value, and how far up."""
        return (self.intervals - self.values[..., None]) * SIDES

    def of_study(self, study: int) -> "IntervalEstimates":
        return IntervalEstimates(*(part[study] for part in self))


def _variances(covariance: FloatArray) -> FloatArray:
    """Of each of the `quantities`, from the means' covariance on the last two axes."""
    a, b = np.array(class_pairs(covariance.shape[-1]), dtype=int).reshape(-1, 2).T
    of_means = np.einsum("...kk->...k", covariance)
    of_contrasts = of_means[..., a] + of_means[..., b] - 2 * covariance[..., a, b]
    return np.maximum(np.concatenate([of_means, of_contrasts], axis=-1), 0)


@dataclass(frozen=True)
class Estimates:
    """For a stack of B studies. A study that has no answer is NaN throughout."""

    means: FloatArray  # (B, K)
    covariance: FloatArray  # (B, K, K)
    parts: FloatArray  # (B, parts, K, K): they sum to that, unless clusters link them
    freedom: FloatArray  # (B, parts): the degrees of freedom of each part
    most_freedom: float = np.inf

    def critical_values(self, level: float) -> FloatArray:
        """Student's t for each of the `quantities`, on Welch's degrees of freedom."""
        parts = _variances(self.parts)
        fractions = parts / np.maximum(parts.sum(axis=1, keepdims=True), 1e-300)
        roughness = (fractions**2 / self.freedom[..., None]).sum(axis=1)
        freedom = np.minimum(1 / np.maximum(roughness, 1e-12), self.most_freedom)
        return stdtrit(freedom, (1 + level) / 2)

    def summarise(self, level: float) -> IntervalEstimates:
        values = self.means @ quantities(self.means.shape[1]).T
        errors = np.sqrt(_variances(self.covariance))
        reach = errors * self.critical_values(level)
        return IntervalEstimates.reaching(values, errors, reach[..., None])


def correlation(covariance: FloatArray) -> FloatArray:
    """On the last two axes. What does not vary is uncorrelated with the rest."""
    sd = np.sqrt(np.maximum(np.einsum("...kk->...k", covariance), 1e-300))
    scaled = covariance / sd[..., None] / sd[..., None, :]
    return np.where(np.eye(sd.shape[-1], dtype=bool), 1, scaled)
