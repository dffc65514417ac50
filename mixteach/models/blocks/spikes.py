"""A Gaussian class can shrink onto one value, where the likelihood has no maximum."""

import numpy as np

from mixteach.core.checks import FloatArray, IntArray
from mixteach.models.blocks.block import BoolArray

HANDFUL, HANDFUL_NARROWNESS, HEAP_NARROWNESS = 6, 30, 10
TIE = 1e-13  # values such as 0.1 + 0.2 and 0.3 differ only by rounding


class Spikes:
    """Knows each column's distinct values. Arguments are columns × trials × classes × 1."""

    def __init__(self, z: FloatArray) -> None:
        self.values, self.ties, gaps = [], [], []
        for column in np.sort(z):
            column = column[~np.isnan(column)]
            steps = np.diff(column, prepend=-np.inf) > TIE * np.maximum(abs(column), 1)
            firsts = np.flatnonzero(steps)
            self.values.append(
                np.concatenate([[-np.inf] * 2, column[firsts], [np.inf] * 2])
            )
            self.ties.append(
                np.pad(np.diff(firsts, append=len(column)) - 1, 2).astype(np.int32)
            )
            gaps.append(np.diff(column[firsts]).min(initial=1))
        self.least_sd = np.reshape(gaps, (-1, 1, 1, 1)) / 20  # any less is surely a spike

    def _nearby(self, mean: FloatArray) -> tuple[FloatArray, IntArray]:
        """The distances to the two distinct values each side of a mean, and their ties."""
        distances, ties = [], []
        for values, tied, centre in zip(self.values, self.ties, mean, strict=True):
            near = np.searchsorted(values[2:-2], centre) + np.arange(4)
            distances.append(abs(values[near] - centre))
            ties.append(tied[near])
        return np.array(distances), np.array(ties)

    def reach(self, mean: FloatArray) -> FloatArray:
        """How far a class must reach from its mean to cover two different values."""
        return np.sort(self._nearby(mean)[0])[..., 1:2]

    def found(
        self, mean: FloatArray, sd: FloatArray, size: FloatArray, equal: bool
    ) -> BoolArray:
        """Trials × classes."""
        distances, ties = self._nearby(mean)
        on_one_value = (distances <= 5 * sd).sum(axis=3, keepdims=True) < 2
        if equal:  # the other classes keep a shared SD from vanishing
            return (on_one_value & on_one_value.all(axis=2, keepdims=True)).any(axis=(0, 3))

        # Inside a far wider class, a handful of close values or a heap of ties is no class.
        other_mean, other_sd, other_size = (v.swapaxes(-1, -2) for v in (mean, sd, size))
        inside = (abs(mean - other_mean) < 3 * other_sd) & (size < other_size / 2)
        narrowness = (inside * other_sd / sd).max(axis=3, keepdims=True)
        tied = (ties * (distances < sd)).max(axis=3, keepdims=True)
        handful = (size < HANDFUL) & (narrowness > HANDFUL_NARROWNESS)
        heap = (tied > size / 2) & (narrowness > HEAP_NARROWNESS)
        return (on_one_value | handful | heap).any(axis=(0, 3))
