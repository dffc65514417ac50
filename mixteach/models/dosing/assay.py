"""The density of a subject's log concentrations about a curve.

A sample misses the curve by  residual = σ ε − spread · w,  with ε and w standard normal.
All of a subject's samples share w, because a larger volume lowers the whole curve. For a
sample below the limit, `residual` is the limit's, and all that is known is that it lies
lower still. That has the probability Φ((residual + spread · w) / σ).
"""

import math
from functools import cache
from typing import NamedTuple

import numpy as np

from mixteach.core.checks import FloatArray
from mixteach.core.logspace import shares_and_log_sum
from mixteach.models.blocks.block import LOG_ROOT_TWO_PI
from mixteach.models.dosing.samples import Samples

FAR_TAIL = -30.0  # a little further out, Φ underflows


class Assayed(NamedTuple):
    """Log densities, curves × subjects, and their derivatives."""

    log_density: FloatArray
    by_curve: FloatArray  # in the curve's height at each sample
    by_spread: FloatArray
    by_log_sigma: FloatArray


def assayed(
    samples: Samples, curve: FloatArray, spread: FloatArray, sigma: FloatArray, points: int
) -> Assayed:
    """`curve` is curves × samples. `spread` and `sigma` have an entry per subject.

    Over w, the measured samples integrate exactly, and those below the limit by a
    Gauss–Hermite rule of so many `points`. Each derivative is a mean over w.
    """
    subject, below, residual = samples.subject, samples.below, samples.value - curve
    measured = np.where(below, 0, residual)
    count, total, squares = map(samples.totals, (1.0 - below, measured, measured**2))
    # Given the measured samples, w is normal.
    variance = 1 / (1 + count * (spread / sigma) ** 2)
    mean = -total * spread * variance / sigma**2
    mean_square = mean**2 + variance
    log_density = (mean**2 / variance - squares / sigma**2 + np.log(variance)) / 2
    log_density -= count * (np.log(sigma) + LOG_ROOT_TWO_PI)
    by_curve, (by_spread, by_log_sigma) = np.zeros(curve.shape), np.zeros((2, *mean.shape))

    if below.any():
        some, firsts, whose = np.unique(subject[below], True, True)
        nodes, log_weights = _gauss_hermite(points)
        w = mean[:, some] + np.sqrt(variance[some]) * nodes
        x = (residual[:, below] + (spread[some] * w)[..., whose]) / sigma[subject[below]]
        log_chance = log_normal_cdf(x)
        height = np.add.reduceat(log_chance, firsts, axis=-1) + log_weights
        shares, log_sum = shares_and_log_sum(height, axis=0)
        log_density[:, some] += log_sum[0]
        mean[:, some], mean_square[:, some] = ((shares * v).sum(axis=0) for v in (w, w**2))
        by_x = shares[..., whose] * np.exp(-(x**2) / 2 - LOG_ROOT_TWO_PI - log_chance)
        with_w, with_x = ((by_x * v).sum(axis=0) for v in (w[..., whose], x))
        by_curve[:, below] = -by_x.sum(axis=0) / sigma[subject[below]]
        by_spread[:, some] = np.add.reduceat(with_w, firsts, axis=-1) / sigma[some]
        by_log_sigma[:, some] = -np.add.reduceat(with_x, firsts, axis=-1)

    by_curve += (measured + (spread * mean)[:, subject]) * (~below / sigma[subject] ** 2)
    cross = total * mean + count * spread * mean_square
    by_spread -= cross / sigma**2
    by_log_sigma += (squares + spread * (total * mean + cross)) / sigma**2 - count
    return Assayed(log_density, by_curve, by_spread, by_log_sigma)


@cache
def _gauss_hermite(points: int) -> tuple[FloatArray, FloatArray]:
    nodes, weights = np.polynomial.hermite_e.hermegauss(points)
    return nodes[:, None, None], np.log(weights / weights.sum())[:, None, None]


def log_normal_cdf(x: FloatArray) -> FloatArray:
    """log Φ(x), without SciPy, which a browser would have to download."""
    near, far = np.maximum(x, FAR_TAIL), np.minimum(x, FAR_TAIL)
    twice = np.fromiter(map(math.erfc, (near / -math.sqrt(2)).ravel().tolist()), float)
    # In the far tail, Φ(x) is very nearly proportional to φ(x) / x.
    return np.log(twice.reshape(x.shape) / 2 * FAR_TAIL / far) - (far**2 - FAR_TAIL**2) / 2
