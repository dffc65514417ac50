"""Quasi-Newton (BFGS) steps, for many trials at once."""

import numpy as np

from mixteach.core.checks import FloatArray
from mixteach.models.blocks.block import BoolArray
from mixteach.models.mixture import Mixture, of_trials

RESTART_EVERY = 50  # steps, after which the curvature learned so far is out of date
CHECK_EVERY = 6  # steps between looks for a collapsed class


class Bfgs:
    """Each step goes towards the maximum of a quadratic, whose curvature is learned."""

    log_likelihood: FloatArray
    gradient: FloatArray
    inverse_hessian: FloatArray
    direction: FloatArray
    predicted_gain: FloatArray
    step_size: FloatArray  # as a share of the way to that maximum

    def __init__(self, mixture: Mixture, theta: FloatArray, weights: FloatArray) -> None:
        self.mixture, self.theta, self.weights, self.steps = mixture, theta, weights, 0
        error = sum(block.rounding for block in mixture.blocks)
        self.rounding = error * weights.sum(axis=1).max()
        self._restart()

    @property
    def stalled(self) -> BoolArray:
        return ~(self.step_size > 1e-12) | ~np.isfinite(self.log_likelihood)

    def keep(self, trials: BoolArray) -> None:
        self.theta, self.weights = self.theta[trials], of_trials(self.weights, trials)
        self.log_likelihood = self.log_likelihood[trials]
        self.gradient, self.step_size = self.gradient[trials], self.step_size[trials]
        self.inverse_hessian = self.inverse_hessian[trials]
        self.direction = self.direction[trials]
        self.predicted_gain = self.predicted_gain[trials]

    def step(self) -> None:
        """Try a step. A trial that gains too little stays, and next tries a shorter one."""
        self.steps += 1
        overshoot = (abs(self.direction) / self.mixture.max_step).max(axis=1)
        length = self.step_size / np.maximum(1, overshoot)
        step = self.direction * length[:, None]
        linear_gain = 2 * length * self.predicted_gain
        log_likelihood, gradient, collapsing = self.mixture.in_batches(
            self._evaluate, self.theta + step, self.weights
        )
        gained = log_likelihood - self.log_likelihood > 1e-4 * linear_gain - self.rounding
        step[~gained] = 0
        change = self.gradient - gradient
        bend = (step * change).sum(axis=1)
        _update_inverse(self.inverse_hessian, step, change, bend[:, None])
        self.theta, self.collapsed = self.theta + step, collapsing & gained
        np.copyto(self.log_likelihood, log_likelihood, where=gained)
        np.copyto(self.gradient, gradient, where=gained[:, None])
        # Still as steep after the step as before it: the next one can be bolder.
        bolder = np.where(bend < 0.1 * linear_gain, 3 * self.step_size, 1)
        self.step_size = np.where(gained, bolder, self.step_size / 4)
        if self.steps % RESTART_EVERY:
            self._aim()
        else:
            self._restart()

    def _aim(self) -> None:
        self.direction = (self.inverse_hessian @ self.gradient[..., None])[..., 0]
        self.predicted_gain = (self.gradient * self.direction).sum(axis=1) / 2

    def _evaluate(self, theta: FloatArray, weights: FloatArray) -> tuple[np.ndarray, ...]:
        log_likelihood, gradient, members = self.mixture.gradient(theta, weights)
        if self.steps % CHECK_EVERY:
            return log_likelihood, gradient, np.zeros(len(theta), dtype=bool)
        return log_likelihood, gradient, self.mixture.collapsed(theta, members)

    def _restart(self) -> None:
        """The products of the subjects' scores are roughly the curvature."""
        mixture = self.mixture
        self.log_likelihood, self.gradient, self.collapsed, products = mixture.in_batches(
            lambda *batch: (*self._evaluate(*batch), mixture.score_products(*batch)),
            self.theta,
            self.weights,
        )
        self.inverse_hessian = _invert(products, mixture.max_step)
        self.step_size = np.ones(len(self.theta))
        self._aim()


def _invert(information: FloatArray, max_step: FloatArray) -> FloatArray:
    """The inverse, steadied where the data say next to nothing about a parameter."""
    identity = np.eye(len(max_step))
    information = np.nan_to_num(information) + identity / max_step**2
    root = np.sqrt(np.einsum("bii->bi", information)) + 1e-100
    scale = root[:, :, None] * root[:, None, :]
    return np.linalg.inv(information / scale + 1e-6 * identity) / scale


def _update_inverse(
    inverse: FloatArray, step: FloatArray, change: FloatArray, bend: FloatArray
) -> None:
    """The BFGS update, in place, for the trials whose step met a downward bend."""
    usable = bend > 0
    change = np.where(usable, change, 0)
    scaled = np.where(usable, step / bend, 0)
    mapped = (inverse @ change[..., None])[..., 0]
    size = (change * mapped).sum(axis=1, keepdims=True)
    half = scaled[:, :, None] * ((step + size * scaled) / 2 - mapped)[:, None, :]
    inverse += half + half.swapaxes(1, 2)
