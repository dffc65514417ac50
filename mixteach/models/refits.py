"""Fits to bootstrap resamples, held to the same standards as the original."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mixteach.core.checks import FloatArray, as_numbers, refuse_rows
from mixteach.models.blocks.block import BoolArray
from mixteach.models.mixture import Mixture
from mixteach.models.optimise import SAME_OPTIMUM, Optima, maximise
from mixteach.models.standards import prefer_simpler
from mixteach.models.starts import Starts

TOLERANCE = 1e-6
CATCH_UP = 4.0  # a rival that starts further behind on a resample is not run on it


@dataclass(frozen=True, eq=False)
class Refits:
    """One fit per resample. Their classes are in no fixed order.

    A refit that collapsed or did not converge holds the original fit's values.
    """

    prevalence: FloatArray  # resamples × classes
    posterior: FloatArray  # resamples × original subjects × classes
    log_likelihood: FloatArray  # of each resample
    succeeded: BoolArray


def refit(whole: Mixture, optima: FloatArray, weights: FloatArray, afresh: bool) -> Refits:
    """`optima` are the fit and its close rivals, any of which a resample may prefer."""
    mixture, row = whole.distinct
    if (row != np.arange(whole.rows)).any():
        weights = np.array([np.bincount(row, each) for each in weights])
    if afresh:
        ends = _run(mixture, _even_split(mixture), weights)
    else:
        ends = _best_of(mixture, optima, weights)
    theta = np.where(ends.proper[:, None], ends.theta, optima[0])
    results: list[Any] = [*_results(mixture, theta, weights), ends.proper]

    doubtful = np.flatnonzero(~ends.proper | (ends.penalty > 0))
    if doubtful.size and not afresh and (simpler := mixture.simpler()):
        others = _run(simpler, _even_split(simpler), weights[doubtful])
        saved = mixture.free_parameters - simpler.free_parameters
        subjects = weights[doubtful].sum(axis=1)
        taken = prefer_simpler(
            ends.merit[doubtful], others.merit, others.penalty, saved, subjects
        )
        if (rows := doubtful[taken]).size:
            new = [*_results(simpler, others.theta[taken], weights[rows]), True]
            for column, values in zip(results, new, strict=True):
                column[rows] = values
    prevalence, posterior, *rest = results
    return Refits(prevalence, posterior.take(row, axis=2).swapaxes(1, 2), *rest)


def _run(mixture: Mixture, start: FloatArray, weights: FloatArray) -> Optima:
    ends = maximise(mixture, np.tile(start, (len(weights), 1)), TOLERANCE, weights)
    return ends._replace(proper=ends.proper & ends.converged)


def _best_of(mixture: Mixture, optima: FloatArray, weights: FloatArray) -> Optima:
    def try_also(start: FloatArray, rows: np.ndarray) -> None:
        others = _run(mixture, start, weights[rows])
        better = others.merit > ends.merit[rows] + SAME_OPTIMUM
        for column, values in zip(ends, others.only(better), strict=True):
            column[rows[better]] = values

    at = mixture.e_step(optima)
    # EM cannot leave a probability of 0, so it starts again from who is in each class.
    own_optimum, *rivals = mixture.start_from(at.members) if mixture.closed_form else optima
    ends = _run(mixture, own_optimum, weights)
    at_optima = at.log_marginal @ weights.T
    for rival, gap in zip(rivals, at_optima[0] - at_optima[1:], strict=True):
        if (close := np.flatnonzero(gap < CATCH_UP)).size:
            try_also(rival, close)
    if (doubtful := np.flatnonzero(~ends.proper | (ends.penalty > 0))).size:
        try_also(_even_split(mixture), doubtful)
    return ends


def _results(mixture: Mixture, theta: FloatArray, weights: FloatArray) -> Sequence[Any]:
    """Each refit's prevalence, posteriors and log-likelihood."""

    def summarise(theta: FloatArray, weights: FloatArray) -> tuple[FloatArray, ...]:
        at = mixture.e_step(theta)
        total = (at.log_marginal * weights).sum(axis=1)
        return mixture.prevalence(theta, weights), at.members, total

    return mixture.in_batches(summarise, theta, weights)


def _even_split(mixture: Mixture) -> FloatArray:
    return mixture.start_from(Starts(mixture, 0).draw(1))


def as_resamples(counts: ArrayLike, subjects: int) -> FloatArray:
    weights = np.ascontiguousarray(as_numbers(counts, "counts"))
    if weights.ndim != 2 or weights.shape[1] != subjects:
        raise ValueError(
            f"counts has shape {weights.shape}; give a row per resample, "
            f"with a count for each of the {subjects} subjects."
        )
    usable = (np.isfinite(weights) & (weights >= 0)).all(axis=1) & weights.any(axis=1)
    refuse_rows("counts", ~usable, lambda _: "give counts of 0 or more, not all 0.")
    return weights
