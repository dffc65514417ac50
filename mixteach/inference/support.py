"""Whether an interval that holds another program's model fixed deserves to be printed.

It leaves out the error of that model's fit, which matters less the clearer the classes are.
The limits here come from simulated fitted studies: see "The report's rule" in
docs/methods/inference.md, and tools/coverage_table.py.
"""

import numpy as np
from scipy.special import entr

from mixteach.core.checks import FloatArray

LEAST_ENTROPY = 0.9  # of every class
FEWEST_SUBJECTS = 50  # no smaller study was simulated


def class_entropy(tau: FloatArray, weights: FloatArray | None = None) -> float:
    """The entropy of the least clear class, from 0 to 1. Higher is surer.

    A class's entropy is the share of the doubt about belonging to it that the records
    remove. For two equal classes it is the relative entropy. Unlike that, it is not
    flattered by unequal classes, nor by one clear class beside two that overlap.

    >>> class_entropy(np.array([[1, 0], [0, 1], [0.5, 0.5], [0.5, 0.5]]))
    0.5
    """

    def doubt(p: FloatArray) -> FloatArray:
        return entr(p) + entr(np.maximum(1 - p, 0))

    shares = np.average(tau, axis=0, weights=weights)
    left = np.average(doubt(tau), axis=0, weights=weights) / np.maximum(
        doubt(shares), 1e-300
    )
    return float(1 - left.max())
