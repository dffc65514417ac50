"""Reads back what a learner's function has drawn."""

from typing import Any

import numpy as np


def blank_axes() -> Any:
    from matplotlib.figure import Figure  # a download that other tasks do not need

    return Figure().subplots()


def points_on(axes: Any) -> np.ndarray:
    """Rows of (x, y), in order of x: the bars, lines or dots that hold the most points.

    A loop draws each point by itself, or draws the points so far again at each step.
    """
    patches = (bar for bars in axes.containers for bar in getattr(bars, "patches", ()))
    bars = [(bar.get_center()[0], bar.get_height()) for bar in patches]
    lines = [line.get_xydata() for line in axes.lines]
    dots = [scatter.get_offsets() for scatter in axes.collections]
    alone = [[points[0] for points in kind if len(points) == 1] for kind in (lines, dots)]
    drawn = (np.array(one, float).reshape(-1, 2) for one in [bars, *alone, *lines, *dots])
    return max((np.unique(points, axis=0) for points in drawn), key=len)
