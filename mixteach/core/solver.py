"""The numerical work behind `fit_prevalence`, for any number of classes.

`f` is subjects × classes: each subject's densities, on any one scale.
"""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from mixteach.core.checks import FloatArray


def root(curve: Callable[[float], float], a: float, b: float) -> float:
    """Where `curve` changes sign between a and b, by Ridders' method.

    SciPy has this, but a browser would fetch 14 MB of it to draw lesson 02.

    >>> round(root(math.cos, 0, 2), 12)
    1.570796326795
    """
    at_a, at_b = curve(a), curve(b)
    while abs(b - a) > 2e-15:
        middle = (a + b) / 2
        if (at_middle := curve(middle)) == 0:
            return middle
        if (at_middle > 0) == (at_b > 0):
            a, at_a, b, at_b = b, at_b, a, at_a  # so the root is between the middle and b
        share = 1 / math.sqrt(1 - (at_a / at_middle) * (at_b / at_middle))
        # Stopping short of b lets the bracket close from both sides.
        guess = middle + math.copysign(
            min(share * abs(b - middle), abs(b - middle) - 5e-16), b - a
        )
        if (at_guess := curve(guess)) == 0:
            return guess
        if (at_guess > 0) == (at_b > 0):
            a, at_a, b, at_b = middle, at_middle, guess, at_guess
        else:
            a, at_a = guess, at_guess
    return (a + b) / 2


def best_shares(f: FloatArray) -> FloatArray:
    """Newton's method. Each step is a least-squares problem over non-negative shares."""
    from scipy.optimize import nnls

    subjects, classes = f.shape
    shares = np.full(classes, 1 / classes)
    for _ in range(200):
        ratio = f / (f @ shares)[:, None]
        # To second order, the best shares x minimise |(ratio − 2) x| with Σx = 1.
        triangle = _triangle(ratio, 2) / np.sqrt(subjects)
        system = np.vstack([triangle, np.ones(classes)])
        target = nnls(system, np.eye(len(system))[-1], maxiter=100 * classes)[0]
        target /= target.sum()
        change = ratio @ target - 1
        if abs(change).max() < 1e-9:  # Newton squares this error in the step just solved
            return target
        # A step that at most halves each marginal density always gains.
        shares += (target - shares) / max(1, -2 * change.min())
    return shares


def _triangle(rows: FloatArray, less: float) -> FloatArray:
    """R in the QR factors of `rows − less`, by blocks that fit the processor's cache."""
    blocks = np.array_split(rows, 1 + len(rows) // 20_000)
    stacked = np.vstack([np.linalg.qr(block - less, mode="r") for block in blocks])
    return np.asarray(np.linalg.qr(stacked, mode="r"))


def undetermined(f: FloatArray, shares: FloatArray) -> NDArray[np.bool_]:
    """Which shares can trade against others and leave every marginal density as it is."""
    ratio = f / (f @ shares)[:, None]
    in_play = ratio.mean(axis=0) > 1 - 1e-7  # any other class would cost likelihood
    _, sizes, directions = np.linalg.svd(_triangle(ratio, 0)[:, in_play])
    flat_directions = directions[np.sum(sizes > 1e-11 * sizes[0]) :]
    flat = np.zeros_like(in_play)
    flat[in_play] = (abs(flat_directions) > 1e-6).any(axis=0)
    return flat
