"""The bootstrap likelihood-ratio test of K classes against K − 1.

The ratio is not chi-squared, since K − 1 classes lie on the edge of the larger model. So
its distribution is simulated, from studies in which the smaller fit is the truth.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from mixteach.core.checks import FloatArray
from mixteach.models.blocks.block import NoProperFit
from mixteach.models.result import Fit
from mixteach.models.search import best_fit

TIE = 1e-4  # ratios this close are equal: a small table can be drawn again exactly


class RatioTest(NamedTuple):
    """A study in which even K − 1 classes had no proper fit is NaN, and is left out."""

    observed: float
    simulated: FloatArray

    @property
    def as_large(self) -> int:
        return int((self.simulated > self.observed - TIE).sum())

    @property
    def p_value(self) -> float:
        """The real study counts among the simulated ones, so p is never 0."""
        return (1 + self.as_large) / (1 + int(np.isfinite(self.simulated).sum()))


def ratio(smaller: Fit, larger: Fit) -> float:
    """Twice the gain in log-likelihood from the extra class."""
    return max(2 * (larger.log_likelihood - smaller.log_likelihood), 0)


def simulated_ratios(
    truth: Fit, starts: int | None = None, seed: int = 0
) -> Iterator[float]:
    """What a needless class gains, in one study after another drawn from this fit.

    Each is searched as hard as the real one was, or p would come out too small.
    """
    classes = len(truth.prevalence)
    random = np.random.default_rng([seed, classes])
    while True:
        study, heights = truth.simulated_study(random), []
        try:
            for k in (classes, classes + 1):
                found = best_fit(study.but(classes=k), starts, seed)
                heights.append(found.optima.log_likelihood[0])
        except NoProperFit:
            yield 0.0 if heights else np.nan
        else:
            yield max(2 * (heights[1] - heights[0]), 0)
