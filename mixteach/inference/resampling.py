"""Refits of a model to resampled subjects, and the percentile intervals read from them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from mixteach.core.checks import FloatArray, IntArray, as_count
from mixteach.inference.alignment import best_orders
from mixteach.inference.batches import BATCH_NUMBERS, MOST_RUNS, Seed, batches
from mixteach.inference.estimates import as_level
from mixteach.tables import InputError

if TYPE_CHECKING:
    from mixteach.models import Fit

RESAMPLES = 500


def is_fit(source: Any) -> bool:
    return hasattr(source, "refit")


def require_resamples(resamples: int, level: float) -> int:
    """With too few, an interval's ends would lie beyond the most extreme of them."""
    fewest = round(2 / (1 - as_level(level))) - 1
    if fewest > MOST_RUNS:
        raise ValueError(f"level is {level}, too near 1 for a bootstrap; give less.")
    return as_count(resamples, "resamples", fewest, MOST_RUNS)


@dataclass(frozen=True)
class Batch:
    """Refits that succeeded, with the original fit's class labels."""

    counts: FloatArray  # (B, N): how often each subject was drawn
    prevalence: FloatArray  # (B, K)
    posterior: FloatArray  # (B, N, K): of the original subjects


class Resampling:
    """One bootstrap run. Iterate over it for the refits, and then read intervals.

    It draws subjects or, given each one's cluster as a number from 0, whole clusters.
    """

    def __init__(
        self,
        fit: "Fit",
        resamples: int,
        level: float,
        seed: Seed,
        progress: bool,
        clusters: IntArray | None = None,
    ) -> None:
        self.resamples = require_resamples(resamples, level)
        self.frequencies = fit.as_posteriors().counts  # the subjects in each of its rows
        self._clusters = clusters
        self._fit, self._progress = fit, progress
        self.random = np.random.default_rng(seed)

    def __iter__(self) -> Iterator[Batch]:
        size = int(np.clip(BATCH_NUMBERS // self._fit.posterior.size, 1, 100))
        for numbers in batches(self.resamples, size, "refits", self._progress):
            batch = self._refit(self._draw(len(numbers)))
            if len(batch.counts):
                yield batch

    def _draw(self, resamples: int) -> IntArray:
        """Resamples × rows of the fit: how many of each row's subjects were drawn."""
        if self._clusters is not None:
            times = self._times_drawn(resamples, self._clusters.max() + 1)
            return times[:, self._clusters] * self.frequencies
        subjects = self.frequencies.sum()
        if subjects == len(self.frequencies) and self.frequencies.all():
            return self._times_drawn(resamples, subjects)
        return self.random.multinomial(subjects, self.frequencies / subjects, resamples)

    def _times_drawn(self, resamples: int, units: int) -> IntArray:
        """A multinomial draw with equal chances, several times as fast as NumPy's own."""
        drawn = self.random.integers(units, size=(resamples, units)).astype(np.intp)
        drawn += units * np.arange(resamples)[:, None]
        return np.bincount(drawn.ravel(), minlength=drawn.size).reshape(drawn.shape)

    def _refit(self, counts: IntArray) -> Batch:
        refits = self._fit.refit(counts)
        kept = np.flatnonzero(refits.succeeded)
        orders = best_orders(self._fit.posterior, refits.posterior[kept])
        return Batch(
            counts[kept].astype(float),
            refits.prevalence[kept[:, None], orders],
            refits.posterior[kept[:, None], :, orders].swapaxes(1, 2),
        )

    def enough(self, succeeded: int) -> bool:
        return succeeded >= self.resamples / 2

    def count_failures(self, succeeded: int) -> int:
        failed = self.resamples - succeeded
        if not self.enough(succeeded):
            raise InputError(
                f"{failed} of {self.resamples} resamples gave no estimate, so an interval "
                "from the rest would mislead. A class probably rests on very few subjects",
                "fit fewer classes",
            )
        return failed


def percentile_interval(draws: FloatArray, level: float, dropped: int = 0) -> FloatArray:
    """The middle `level` of the draws along the first axis; the ends go on the last axis.

    `dropped` draws from the middle of the sorted order may have been thrown away.
    """
    total = len(draws) + dropped
    ranks = np.clip((total + 1) * np.array([1 - level, 1 + level]) / 2 - 1, 0, total - 1)
    places = (ranks - [0, dropped]) / max(len(draws) - 1, 1)
    return np.moveaxis(np.quantile(draws, places, axis=0), 0, -1)
