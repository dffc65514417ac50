"""The outcome's mean in each assigned class, and how far chance could have moved it."""

from functools import cached_property

import numpy as np

from mixteach.core.checks import FloatArray
from mixteach.inference import skew
from mixteach.inference.studies import Studies, dot, pooled

FEW = 10  # events, or non-events: too few to show what the weights and clusters cost


class LabelMeans:
    """Arrays are (B, K), for B studies and K assigned classes."""

    def __init__(self, studies: Studies) -> None:
        self.studies = studies
        self.means = dot(studies.share, studies.outcome)
        self._constant = self._spread < 1e-26
        if studies.binary:  # so that rounding error is never taken for a difference
            self.means = np.where(self._constant, self.means.round(), self.means)
        self.freedom = np.maximum(studies.units - 1, 1)
        # The table comes from the same subjects as the outcomes, so all that is left to
        # chance is how far each outcome lies from what that subject's posterior predicts.
        origin = self.means[:, :1]
        predicted = dot(studies.unmixing, self.means - origin)[:, None] @ studies.tau
        self._residuals = studies.outcome - origin - predicted[:, 0]
        terms = studies.design.by_unit(studies.share * self._residuals[:, None])
        small_sample = np.sqrt(1 + 1 / np.maximum(studies.units - 1, 1e-9))
        alone = studies.units < 1 + 1e-9
        terms *= np.where(alone, 0, small_sample)[..., None]
        self.covariance = terms @ terms.swapaxes(1, 2)  # (B, K, K)
        self.variance = np.einsum("bkk->bk", self.covariance)  # a view of its diagonal

        # One subject shows no spread, so a class of one borrows that of the others.
        with np.errstate(invalid="ignore", over="ignore"):
            others = pooled(self.variance * studies.units, studies.units - 1)
        self.variance[...] = np.where(alone, others, self.variance)
        if studies.binary:  # nor does a class with no events: credit it with half of one
            overall = pooled(self.means, studies.subjects)
            half = np.minimum(0.5 / (studies.subjects + 1), overall * (1 - overall))
            least = np.where(self._constant, half * (1 - half) / self.size, 0)
            np.maximum(self.variance, least, out=self.variance)

    @cached_property
    def _spread(self) -> FloatArray:
        """The outcome's variance within each assigned class."""
        squares = (self.studies.outcome[:, None] - self.means[..., None]) ** 2
        return np.einsum("bkn,bkn->bk", self.studies.share, squares)

    @cached_property
    def size(self) -> FloatArray:
        """How many independent, equally weighted subjects each assigned class is worth."""
        studies = self.studies
        plain = np.maximum(self._spread, 1e-300) / np.maximum(studies.subjects - 1, 1e-9)
        effect = np.where(self._constant, 0, self.variance / plain)  # the design effect
        effect = np.where(self._constant, effect.max(axis=1, keepdims=True), effect)
        trusted = np.zeros_like(self._constant)
        if studies.binary:
            copies = studies.design.frequencies
            seen = np.where(studies.share > 0, 1.0 if copies is None else copies, 0.0)
            events = dot(seen, studies.outcome)
            trusted = np.minimum(events, seen.sum(axis=2) - events) >= FEW
        return studies.subjects / np.maximum(effect, np.where(trusted, 1e-9, 1))

    @cached_property
    def growth(self) -> FloatArray:
        return skew.variance_growth(
            self.studies, self._residuals, self._constant, self.size
        )

    def spreads(self, z: float) -> tuple[FloatArray, FloatArray]:
        """How far each mean's interval reaches down, and how far up, divided by z."""
        if not self.studies.binary:
            return skew.errors_at_the_ends(self.variance, self.growth, z)
        risk, size = self.means.clip(0, 1), self.size  # Wilson's interval
        lean = z * (0.5 - risk) / (size + z**2)
        middle = np.sqrt(size * risk * (1 - risk) + z**2 / 4) / (size + z**2)
        return middle - lean, middle + lean
