"""Refits of a model to resampled subjects, and the percentile intervals read from them.

A mixture's likelihood can have several peaks of almost equal height, and the highest may
be a sliver of a class that chance made. A refit that starts from the original fit never
leaves that peak, so it hides the largest doubt of all. Every other resample is therefore
also fitted afresh, and the fresh solution is used unless the data reject it.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from scipy.special import chdtri

from mixteach.core.checks import FloatArray, IntArray, as_count
from mixteach.inference.alignment import best_orders
from mixteach.inference.batches import BATCH_NUMBERS, Seed, batches
from mixteach.inference.estimates import as_level

if TYPE_CHECKING:
    from mixteach.models import Fit

RESAMPLES = 500
SAME_PEAK = 0.02  # in log-likelihood
# When rival peaks are common, refits land on them and not on the ground between, where the
# truth may lie. An interval then keeps more of its tails: 95% is read at 99%. These two
# numbers were set by simulation, and docs/inference.md gives the coverage that results.
COMMON_RIVALS = 0.1
TAILS_LEFT_OUT = 0.2


@dataclass(frozen=True)
class Batch:
    """Refits that succeeded, with the original fit's class labels."""

    counts: FloatArray  # (B, N): how often each subject was drawn
    prevalence: FloatArray  # (B, K)
    posterior: FloatArray  # (B, N, K): of the original subjects


class Resampling:
    """One bootstrap run. Iterate over it for the refits, and then read intervals."""

    def __init__(
        self, fit: "Fit", resamples: int, level: float, seed: Seed, progress: bool
    ) -> None:
        # With fewer, the interval's ends would lie beyond the most extreme resamples.
        self.resamples = as_count(
            resamples, "resamples", round(2 / (1 - as_level(level))) - 1
        )
        self._fit, self._level, self._progress = fit, level, progress
        self._random = np.random.default_rng(seed)
        self._rivals = 0

    def __iter__(self) -> Iterator[Batch]:
        subjects = len(self._fit.posterior)
        size = int(np.clip(BATCH_NUMBERS // self._fit.posterior.size, 1, 100))
        for numbers in batches(self.resamples, size, "refits", self._progress):
            drawn = self._random.integers(subjects, size=(len(numbers), subjects))
            drawn += subjects * np.arange(len(numbers))[:, None]
            counts = np.bincount(drawn.ravel(), minlength=drawn.size).reshape(drawn.shape)
            batch = self._refit(counts, np.array(numbers) % 2 == 1)
            if len(batch.counts):
                yield batch

    def _refit(self, counts: IntArray, twice: np.ndarray) -> Batch:
        fit = self._fit
        warm = fit.refit(counts)
        prevalence, posterior, succeeded = warm.prevalence, warm.posterior, warm.succeeded
        if (again := np.flatnonzero(twice | ~succeeded)).size:
            fresh = fit.refit(counts[again], afresh=True)
            loss = np.where(succeeded, warm.log_likelihood, -np.inf)[again]
            loss -= fresh.log_likelihood
            inside_95_region = loss < chdtri(fit.free_parameters, 0.05) / 2
            rival = fresh.succeeded & inside_95_region & (abs(loss) > SAME_PEAK)
            rows = again[rival]
            prevalence[rows], posterior[rows] = (
                fresh.prevalence[rival],
                fresh.posterior[rival],
            )
            succeeded[rows] = True
            self._rivals += int(twice[rows].sum())
        kept = np.flatnonzero(succeeded)[:, None]
        orders = best_orders(fit.posterior, posterior[succeeded])
        return Batch(
            counts[succeeded].astype(float),
            prevalence[kept, orders],
            posterior[kept, :, orders].swapaxes(1, 2),
        )

    @property
    def rivals(self) -> float:
        """The share of fresh starts that found another solution, about as good."""
        return self._rivals / max(self.resamples // 2, 1)

    @property
    def span(self) -> float:
        """The share of the draws that an interval must hold."""
        return 1 - (1 - self._level) * (
            TAILS_LEFT_OUT if self.rivals > COMMON_RIVALS else 1
        )

    def enough(self, succeeded: int) -> bool:
        return succeeded >= self.resamples / 2

    def count_failures(self, succeeded: int) -> int:
        failed = self.resamples - succeeded
        if not self.enough(succeeded):
            raise ValueError(
                f"fit: {failed} of {self.resamples} resamples gave no estimate, so an "
                "interval from the rest would mislead. A class probably rests on very few "
                "subjects; fit fewer classes."
            )
        return failed


def percentile_interval(draws: FloatArray, span: float, dropped: int = 0) -> FloatArray:
    """The middle `span` of the draws along the first axis; the ends go on the last axis.

    `dropped` draws from the middle of the sorted order may have been thrown away.
    """
    total = len(draws) + dropped
    ranks = np.clip((total + 1) * np.array([1 - span, 1 + span]) / 2 - 1, 0, total - 1)
    places = (ranks - [0, dropped]) / max(len(draws) - 1, 1)
    return np.moveaxis(np.quantile(draws, places, axis=0), 0, -1)


def rivals_note(rivals: float) -> str:
    """What a reader should be told when the intervals were widened."""
    if rivals <= COMMON_RIVALS:
        return ""
    return (
        f" In {rivals:.0%} of fresh starts, different classes fitted about as well: the "
        "data do not settle the classes, and the intervals are widened for that."
    )
