"""Maximise a likelihood from many starts at once.

Each pass of the loop takes one step for every trial that is still running, so that thirty
starts or two hundred resamples cost few more NumPy calls than one.
"""

from typing import Any, NamedTuple

import numpy as np

from mixteach.core.checks import FloatArray
from mixteach.models.bfgs import Bfgs
from mixteach.models.blocks.block import BoolArray
from mixteach.models.mixture import Mixture, of_trials
from mixteach.models.squarem import Squarem
from mixteach.models.standards import penalties, redundant

MAX_STEPS = 600
MATRIX_CELLS = 4_000_000  # trials × parameters², for BFGS at one time
# In units of log-likelihood:
STILL_RISING = 0.1  # a trial that gives up with this much to gain is near no optimum
SAME_OPTIMUM = 2e-3


class Optima(NamedTuple):
    """Where each trial ended. A proper one has no collapsed, empty or copied class."""

    theta: FloatArray
    log_likelihood: FloatArray
    penalty: FloatArray  # for slivers
    converged: BoolArray
    proper: BoolArray
    starts: FloatArray  # that ended here

    @property
    def merit(self) -> FloatArray:
        """What optima are ranked by."""
        return np.where(self.proper, self.log_likelihood - self.penalty, -np.inf)

    def only(self, trials: Any) -> "Optima":
        return Optima(*(column[trials] for column in self))

    @np.errstate(all="ignore")
    def judged_on(self, data: Mixture) -> "Optima":
        """The same parameters, with their log-likelihood on other data."""
        if not len(self.theta):
            return self
        [heights] = data.in_batches(
            lambda *its: data.e_step(*its)[:1], self.theta, data.weights
        )
        return self._replace(log_likelihood=heights, proper=np.isfinite(heights))

    def ranked(self) -> "Optima":
        """Each proper optimum once, best first, with the starts that reached it."""
        left, firsts, starts = self.proper.copy(), [], []
        while left.any():
            firsts.append(np.where(left, self.merit, -np.inf).argmax())
            gap = abs(self.log_likelihood - self.log_likelihood[firsts[-1]])
            starts.append(self.starts[left & (gap < SAME_OPTIMUM)].sum())
            left &= ~(gap < SAME_OPTIMUM)
        return self.only(firsts)._replace(starts=np.array(starts))


# A step too far may overflow. Its log-likelihood is then NaN or −inf, and it is not taken.
@np.errstate(all="ignore")
def maximise(
    mixture: Mixture,
    theta: FloatArray,
    tolerance: float,
    resamples: FloatArray | None = None,
) -> Optima:
    """Run each row of `theta` until it is predicted to gain less than `tolerance`.

    `resamples` gives each trial its own weights. Where there is an M step, EM goes first:
    it is sure-footed, but slow to finish. It gets a step for each parameter, which is
    about what it costs BFGS to begin.
    """
    weights = mixture.weights if resamples is None else resamples
    theta, gain = theta.copy(), np.full(len(theta), np.inf)

    def run(method: type[Squarem | Bfgs], running: np.ndarray, steps: int) -> None:
        trials = method(mixture, theta[running], of_trials(weights, running))
        for step in range(steps + 1):
            to_come = np.where(trials.collapsed, np.nan, abs(trials.predicted_gain))
            theta[running], gain[running] = trials.theta, to_come
            going = (to_come >= tolerance) & ~trials.stalled
            if step == steps or not len(running := running[going]):
                return
            if not going.all():
                trials.keep(going)
            trials.step()

    if mixture.closed_form:
        run(Squarem, np.arange(len(theta)), mixture.free_parameters)
    unfinished = np.flatnonzero(gain >= tolerance)
    size = max(1, MATRIX_CELLS // mixture.free_parameters**2)
    for first in range(0, len(unfinished), size):
        run(Bfgs, unfinished[first : first + size], MAX_STEPS)

    def judge(theta: FloatArray, weights: FloatArray) -> tuple[np.ndarray, ...]:
        at = mixture.e_step(theta, weights)
        flawed = mixture.collapsed(theta, at.members) | redundant(at)
        return at.log_likelihood, penalties(mixture, theta, at.members).sum(axis=1), flawed

    height, penalty, flawed = mixture.in_batches(judge, theta, weights)
    proper = (gain < STILL_RISING) & ~flawed & np.isfinite(height)
    return Optima(theta, height, penalty, gain < tolerance, proper, np.ones(len(theta)))
