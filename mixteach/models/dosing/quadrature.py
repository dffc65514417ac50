"""Where to put the nodes of an integral over one or two random effects, z ~ N(0, I).

A subject's record can make the integrand very narrow or lopsided, and move it far from 0.
So each integral gets its own grid. A coarse grid is moved and scaled, again and again, to
the mean and covariance that it finds. A fine grid in that place then gives the integral by
the trapezoid rule, which is very accurate for a smooth curve that dies away on all sides.
"""

from collections.abc import Callable
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np

from mixteach.core.checks import FloatArray, IntArray
from mixteach.core.logspace import shares_and_log_sum

# Points along each axis, for 0, 1 and 2 dimensions, and how many SDs they reach.
COARSE_POINTS, COARSE_REACH = (2, 13, 11), 5.0
FINE_POINTS, FINE_REACH = (2, 41, 27), 10.0
STRETCH = 2.0  # nodes lie at sinh(STRETCH × even steps), so that they reach a long tail
MOST_ROUNDS = 40


class Grid(NamedTuple):
    nodes: FloatArray  # nodes × dimensions
    log_weights: FloatArray  # nodes × 1


@cache
def _grid(dimensions: int, points: int, reach: float) -> Grid:
    even = np.array(list(product(np.linspace(-1, 1, points), repeat=dimensions)))
    even = even[(even**2).sum(axis=1) < 1.1]  # the corners hold nothing
    scale = reach / np.sinh(STRETCH)
    widths = scale * STRETCH * np.cosh(STRETCH * even) * 2 / (points - 1)
    log_weights = np.log(widths / np.sqrt(2 * np.pi)).sum(axis=1, keepdims=True)
    return Grid(scale * np.sinh(STRETCH * even), log_weights)


def fine_grid(dimensions: int) -> Grid:
    return _grid(dimensions, FINE_POINTS[dimensions], FINE_REACH)


def place_nodes(
    log_likelihood: Callable[[FloatArray, IntArray], FloatArray],
    integrals: int,
    dimensions: int,
) -> tuple[FloatArray, FloatArray]:
    """Nodes z, dimensions × nodes × integrals, and log weights that include z's density.

    `log_likelihood(z, some)` is asked about some of the integrals, and may be rough.
    """
    identity = np.eye(dimensions)
    centre, root = np.zeros((integrals, dimensions)), np.tile(identity, (integrals, 1, 1))

    def laid(grid: Grid, some: IntArray | slice) -> tuple[FloatArray, FloatArray]:
        z = (centre[some, :, None] + root[some] @ grid.nodes.T).transpose(1, 2, 0)
        return z, grid.log_weights - (z**2).sum(axis=0) / 2

    coarse = _grid(dimensions, COARSE_POINTS[dimensions], COARSE_REACH)
    x, moving = coarse.nodes, np.arange(integrals)
    for _ in range(MOST_ROUNDS if dimensions else 0):
        z, log_weights = laid(coarse, moving)
        height = np.fmax(log_likelihood(z, moving) + log_weights, -1e300)
        shares = shares_and_log_sum(height, axis=0)[0].T
        mean = shares @ x
        shift, distance = mean[:, :, None] * mean[:, None, :], (mean**2).sum(axis=1)
        variance = np.tensordot(shares, x[:, :, None] * x[:, None, :], 1) - shift
        # A peak may hide between two nodes, or lie beyond the edge: leave room for both.
        to_edge = distance[:, None, None] / COARSE_REACH**2
        room = 0.02 * identity + shift * to_edge**2
        centre[moving] += (root[moving] @ mean[..., None])[..., 0]
        root[moving] = root[moving] @ np.linalg.cholesky(variance + room)
        sizes = np.linalg.eigvalsh(variance)
        moving = moving[(distance > 1) | (sizes[:, 0] < 0.4) | (sizes[:, -1] > 2)]
        if not moving.size:
            break
    z, log_weights = laid(fine_grid(dimensions), slice(None))
    return z, log_weights + np.linalg.slogdet(root)[1]
