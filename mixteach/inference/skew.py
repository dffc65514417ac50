"""Our own allowances for a skewed outcome. Everything outside this file is textbook.

Think of costs, where a few subjects are very dear. A small class that happens to have none
of them shows a low mean and a small variance together, so the usual interval is both too
low and too short. Wilson's interval mends this for a risk, by judging each end by the
variance that the mean would have there. These functions do the like for any outcome.

Each is here because coverage falls under 92% without it, which
`python tools/coverage_table.py skew` measures. Arrays are studies × assigned classes.
"""

import numpy as np

from mixteach.core.checks import FloatArray
from mixteach.inference.estimates import IntervalEstimates
from mixteach.inference.studies import Flags, Studies, dot, pooled

EVIDENT = 3  # standard errors: a skewness within this many is taken to be chance


def variance_growth(
    studies: Studies, residuals: FloatArray, constant: Flags, size: FloatArray
) -> FloatArray:
    """How fast the variance of each class's mean grows as the mean does.

    That is skewness × SD / size, and so 0 unless the outcome is evidently skewed.
    """
    second, third = (dot(studies.share, residuals**power) for power in (2, 3))
    found = np.where(constant, 0, third / np.maximum(second, 1e-100) ** 1.5)
    own = own_skewness(found, studies.subjects)
    shared = shared_skewness(found, studies.subjects, constant)
    skewness = np.where(abs(own) > abs(shared), own, shared)
    borrowed = borrowed_spread(second, studies.subjects, skewness, size)
    return skewness * np.maximum(np.sqrt(second), borrowed) / size


def _if_evident(skewness: FloatArray, subjects: FloatArray) -> FloatArray:
    return np.where(abs(skewness) > EVIDENT * np.sqrt(6 / subjects), skewness, 0)


def own_skewness(skewness: FloatArray, subjects: FloatArray) -> FloatArray:
    """One class may be skewed where the others are not."""
    return _if_evident(skewness, subjects)


def shared_skewness(
    skewness: FloatArray, subjects: FloatArray, constant: Flags
) -> FloatArray:
    """A class that missed the tail cannot show its skew, but the others can."""
    everyone = subjects.sum(axis=1, keepdims=True)
    return _if_evident(pooled(skewness, subjects * ~constant), everyone)


def borrowed_spread(
    variance: FloatArray, subjects: FloatArray, skewness: FloatArray, size: FloatArray
) -> FloatArray:
    """About one subject in skewness² lies in the tail. A class that expects few such may
    have met none, so it takes on part of all the classes' SD."""
    in_tail = size / np.maximum(skewness**2, 1e-9)
    return np.sqrt(pooled(variance, subjects)) * np.exp(-in_tail / 4)


def errors_at_the_ends(
    variance: FloatArray, growth: FloatArray, z: float
) -> tuple[FloatArray, FloatArray]:
    """Each mean's standard error at the lower end of its interval, and at the upper.

    On the side of the tail, error² = variance + growth × z × error.
    """
    below, above = (z * np.maximum(side * growth, 0) / 2 for side in (-1, 1))
    return below + np.sqrt(below**2 + variance), above + np.sqrt(above**2 + variance)


def variance_at_one_mean(
    variance: FloatArray, growth: FloatArray, shifts: FloatArray
) -> FloatArray:
    """For one study's test: what to add to each variance, were each mean so shifted.

    What some classes lose offsets what others gain, but the total never falls.
    """
    change = np.maximum(growth * shifts, -variance / 2)
    gains = np.maximum(change, 0)
    return gains * change.sum() / gains.sum() if change.sum() > 0 else 0 * gains


def room_for_the_tail(found: IntervalEstimates, plain_reach: FloatArray) -> FloatArray:
    """What these intervals' squared reach, down and up, has beyond that of plain ones.

    Independent doubts add as squares, so this can be added to another interval's.
    """
    return np.fmax(found.reach**2 - plain_reach**2, 0)
