"""Intervals that include the uncertainty of the fitted mixture: both steps, resampled."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from mixteach.core.checks import FloatArray
from mixteach.core.subject import TieRule
from mixteach.inference import skew
from mixteach.inference.estimates import IntervalEstimates, as_level
from mixteach.inference.resampling import Resampling, percentile_interval, require_resamples
from mixteach.inference.studies import Studies


def resampled_studies(run: Resampling, study: Studies, ties: TieRule) -> Iterator[Studies]:
    """The one `study` again for each resample, with its refit's posteriors and labels."""
    frequencies, in_fit = study.design.frequencies, np.maximum(run.frequencies, 1)
    for batch in run:
        weights = batch.counts * (study.weights / in_fit)
        if frequencies is not None and study.design.clusters is None and in_fit.max() == 1:
            # The fit saw rows, but the outcome was seen in each subject that a row counts.
            drawn = run.random.poisson(frequencies, weights.shape)
            weights = np.sign(study.weights) * drawn
        yield Studies.stack(batch.posterior, study.outcome[0], weights, ties)


def resampled_estimates(
    run: Resampling,
    estimators: Sequence[Callable[[Studies], FloatArray]],
    study: Studies,
    ties: TieRule = "first",
) -> list[FloatArray]:
    """For each estimator, a row from every resample in which it had an answer."""
    draws: list[list[FloatArray]] = [[] for _ in estimators]
    for studies in resampled_studies(run, study, ties):
        for rows, estimator in zip(draws, estimators, strict=True):
            estimates = estimator(studies)
            rows.extend(estimates[np.isfinite(estimates).all(axis=1)])
    return [np.array(rows) for rows in draws]


def with_first_step(
    conditional: IntervalEstimates, draws: FloatArray, level: float
) -> IntervalEstimates:
    """One study's estimates, with errors and intervals from a column of draws for each."""
    values, errors, _ = conditional
    # A nearly singular table throws a draw far out, which would swamp a standard deviation.
    spread = np.ptp(percentile_interval(draws, 0.95), axis=1) / (2 * ndtri(0.975))
    resampled = IntervalEstimates(values, spread, percentile_interval(draws, level)).reach
    room = skew.room_for_the_tail(conditional, ndtri((1 + level) / 2) * errors[:, None])
    reach = np.sqrt(np.maximum(resampled, 0) ** 2 + room)
    # The first step can only add doubt, though no resample shows any about an event that
    # the study lacks.
    return IntervalEstimates.reaching(
        values,
        np.fmax(spread, errors),
        np.fmax(reach, conditional.reach),
    )


class Uncertainty(NamedTuple):
    """What gives one study's intervals, at any level."""

    conditional: Callable[[float], IntervalEstimates]  # for a stack of that one study
    draws: FloatArray | None = None  # if both steps were resampled
    resamples: int = 0

    def at(self, level: float) -> IntervalEstimates:
        found = self.conditional(as_level(level)).of_study(0)
        if self.draws is None:
            return found
        require_resamples(self.resamples, level)
        return with_first_step(found, self.draws, level)
