"""The patient who runs through the course, and two models of the real enzyme ratios.

The models' numbers are given, because lessons 01 to 07 come before fitting. They are what
`fit_gaussian` finds in lesson 08, to four decimals. Fast comes first in every pair.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from mixteach.core.bayes import posterior
from mixteach.core.checks import FloatArray
from mixteach.models import load_enzyme

__all__ = ["LOG_MODEL", "MODELS", "PATIENT", "RATIO_MODEL", "TwoBells", "load_enzyme"]

PATIENT = 0.45  # a hypothetical patient's ratio


@dataclass(frozen=True)
class TwoBells:
    """A Gaussian for each class, on the ratios or on their logarithms."""

    name: str
    prevalence: float  # of fast
    mean: tuple[float, float]
    sd: tuple[float, float]
    logarithms: bool

    def densities(self, ratio: ArrayLike) -> FloatArray:
        """Per unit of the ratio in both models, so that they can be compared."""
        y = np.asarray(ratio, float)[..., np.newaxis]
        z = ((np.log(y) if self.logarithms else y) - self.mean) / self.sd
        bell = np.exp(-0.5 * z**2) / (np.sqrt(2 * np.pi) * np.array(self.sd))
        return bell / y if self.logarithms else bell

    def posterior(self, ratio: ArrayLike) -> FloatArray:
        """
        >>> print(RATIO_MODEL.posterior(PATIENT).round(3))
        [0.918 0.082]
        """
        return posterior(self.prevalence, self.densities(ratio))


RATIO_MODEL = TwoBells("ratio model", 0.4079, (1.2531, 0.1876), (0.5134, 0.0763), False)
LOG_MODEL = TwoBells("log model", 0.3735, (0.2350, -1.7314), (0.3196, 0.4979), True)
MODELS = (RATIO_MODEL, LOG_MODEL)
