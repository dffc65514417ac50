"""EM steps with squared extrapolation (SQUAREM), for many trials at once."""

import numpy as np

from mixteach.core.checks import FloatArray
from mixteach.models.blocks.block import BoolArray
from mixteach.models.mixture import Mixture, of_trials

STEPS_TO_COME = 10  # EM slows down gradually, so allow for this many more of the last gain


class Squarem:
    """Two EM steps show where EM is heading. Leap along that curve, and take a third."""

    def __init__(self, mixture: Mixture, theta: FloatArray, weights: FloatArray) -> None:
        self.mixture, self.theta, self.weights = mixture, theta, weights
        self.predicted_gain = np.full(len(theta), np.inf)
        self.longest_leap = np.full(len(theta), 2.0)
        self.collapsed = np.zeros(len(theta), dtype=bool)

    @property
    def stalled(self) -> BoolArray:
        return np.isnan(self.predicted_gain)

    def keep(self, trials: BoolArray) -> None:
        self.theta, self.weights = self.theta[trials], of_trials(self.weights, trials)
        self.longest_leap = self.longest_leap[trials]

    def step(self) -> None:
        batched, start = self.mixture.in_batches, self.theta
        before, first, self.collapsed = batched(self._checked_em_step, start, self.weights)
        plain, second = batched(self._em_step, first, self.weights)
        speed, bend = first - start, second - 2 * first + start
        ratio = np.sqrt((speed**2).sum(axis=1) / ((bend**2).sum(axis=1) + 1e-300))
        leap = ratio.clip(1, self.longest_leap)[:, None]
        leapt, third = batched(
            self._em_step, start + 2 * leap * speed + leap**2 * bend, self.weights
        )
        gained = leapt >= plain
        self.theta = np.where(gained[:, None], third, second)
        self.theta[self.collapsed] = start[self.collapsed]
        self.longest_leap = np.maximum(leap[:, 0] * np.where(gained, 4, 0.5), 2)
        gain = abs(np.where(gained, leapt, plain) - before) - 1e-14 * abs(before)
        self.predicted_gain = STEPS_TO_COME * np.maximum(gain, 0)

    def _em_step(self, theta: FloatArray, weights: FloatArray) -> tuple[FloatArray, ...]:
        """The log-likelihood before the step, and the parameters after it."""
        at = self.mixture.e_step(theta, weights)
        return at.log_likelihood, self.mixture.m_step(theta, at.members)

    def _checked_em_step(
        self, theta: FloatArray, weights: FloatArray
    ) -> tuple[np.ndarray, ...]:
        at = self.mixture.e_step(theta, weights)
        collapsed = self.mixture.collapsed(theta, at.members)
        return at.log_likelihood, self.mixture.m_step(theta, at.members), collapsed
