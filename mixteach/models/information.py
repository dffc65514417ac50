"""Standard errors, from the observed information and the delta method."""

from collections.abc import Callable
from functools import reduce
from statistics import NormalDist

import numpy as np

from mixteach.core.checks import FloatArray
from mixteach.models.blocks.block import Parameters
from mixteach.models.mixture import Mixture

NUDGE = 1e-5
NO_INFORMATION = 1e-4  # an error above 100, in parameters that are of order 1
UNRELATED = 1e-6  # the share of a parameter's variance that rounding may add


def standard_errors(mixture: Mixture, theta: FloatArray, sampled: bool) -> Parameters:
    """For the prevalence and each parameter. It is NaN where there is none: on a boundary,
    or where the likelihood is flat.

    If the weights are `sampled`, they add no subjects, and the covariance is the sandwich
    H⁻¹ (Σ weight² × score × score′) H⁻¹ in place of H⁻¹.
    """

    def reported(theta: FloatArray) -> Parameters:
        prevalence = mixture.prevalence(theta[None], mixture.weights)[0]
        return {"prevalence": prevalence} | mixture.describe(theta)

    def flattened(trials: FloatArray) -> FloatArray:
        rows = [[np.ravel(value) for value in reported(row).values()] for row in trials]
        return np.array([np.concatenate(row) for row in rows])

    information, nudges = _observed_information(mixture.distinct[0], theta)
    sizes, directions = np.linalg.eigh(information)
    along = _derivatives(flattened, theta, nudges).T @ directions
    informed = sizes > NO_INFORMATION
    variance = (along[:, informed] ** 2 / sizes[informed]).sum(axis=1)
    if sampled:
        subjects = np.count_nonzero(mixture.weights)
        filling = mixture.score_products(theta[None], mixture.weights**2)[0]
        bread = along[:, informed] / sizes[informed] @ directions[:, informed].T
        variance = abs((bread @ filling * bread).sum(axis=1)) * subjects / (subjects - 1)
    flat = (along[:, ~informed] ** 2).sum(axis=1) > UNRELATED * variance
    errors = np.where(flat, np.nan, np.sqrt(variance))

    values = reported(theta)
    boundary = mixture.merged(
        [block.on_boundary(block.describe(*its)) for block, *its in mixture.one_fit(theta)]
    )
    ends = np.cumsum([np.size(value) for value in values.values()])
    return {
        name: np.where(boundary.get(name, False), np.nan, part.reshape(np.shape(value)))[()]
        for (name, value), part in zip(values.items(), np.split(errors, ends), strict=False)
    }


def _observed_information(
    mixture: Mixture, theta: FloatArray
) -> tuple[FloatArray, FloatArray]:
    """Minus the log-likelihood's second derivatives, and the nudges that found them."""

    def of_piece(piece: Mixture, trials: FloatArray) -> FloatArray:
        batches = piece.in_batches(
            lambda *its: piece.gradient(*its)[1:2], trials, piece.weights
        )
        return batches[0]

    def gradient(trials: FloatArray) -> FloatArray:
        return reduce(np.add, (of_piece(piece, trials) for _, piece in mixture.pieces))

    nudges = np.full(len(theta), NUDGE)
    information = -_derivatives(gradient, theta, nudges)
    # A class that is very narrow in standard units needs a nudge in proportion.
    if (sharp := information.diagonal() > (0.01 / NUDGE) ** 2).any():
        nudges[sharp] = 0.01 / np.sqrt(information.diagonal()[sharp])
        information = -_derivatives(gradient, theta, nudges)
    return (information + information.T) / 2, nudges


@np.errstate(all="ignore")
def _derivatives(
    function: Callable[[FloatArray], FloatArray], theta: FloatArray, nudges: FloatArray
) -> FloatArray:
    """Central differences, with a row for each entry of `theta`."""
    up, down = function(theta + np.diag(nudges)), function(theta - np.diag(nudges))
    return np.nan_to_num((up - down) / (2 * nudges[:, None]))


@np.errstate(all="ignore")
def interval(
    estimate: FloatArray, error: FloatArray, limits: tuple[float, float], level: float
) -> FloatArray:
    """Estimate ± z errors, on a scale that has no limits: the log or the log-odds."""
    (low, high), reach = limits, NormalDist().inv_cdf((1 + level) / 2) * error
    reach = np.array([-reach, reach])
    if np.isinf(low):
        return estimate + reach
    above, below = estimate - low, high - estimate
    if np.isinf(high):
        return low + above * np.exp(reach / above)
    odds = above / below * np.exp(reach * (1 / above + 1 / below))
    return np.where(error == 0, estimate, high - (high - low) / (1 + odds))
