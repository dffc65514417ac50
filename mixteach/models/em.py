"""Plain EM for a Gaussian mixture, kept step by step so that it can be watched.

`fit_gaussian` maximises the same likelihood by a quicker route.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mixteach.core.bayes import log_likelihood, posterior
from mixteach.core.checks import FloatArray, as_column, as_numbers, as_prior
from mixteach.core.sample import expected_counts, soft_means
from mixteach.models.blocks.block import LOG_ROOT_TWO_PI, positive


def gaussian_log_densities(x: ArrayLike, mean: ArrayLike, sd: ArrayLike) -> FloatArray:
    """Log densities, subjects × classes, for a mean and a standard deviation per class.

    >>> gaussian_log_densities([0.0], mean=[0, 2], sd=[1, 1]).round(3)
    array([[-0.919, -2.919]])
    """
    means, sds = np.atleast_1d(as_numbers(mean, "mean")), positive(sd, "sd").ravel()
    if means.shape != sds.shape:
        raise ValueError("mean and sd do not match; give one of each for every class.")
    values = as_numbers(x, "x")
    if values.ndim and values.size != len(values):
        raise ValueError(f"x has shape {values.shape}; give one number per subject.")
    z = (as_column(values.ravel(), values.size, "x")[:, None] - means) / sds
    return -(z**2) / 2 - np.log(sds) - LOG_ROOT_TWO_PI


class Step(NamedTuple):
    prevalence: FloatArray
    mean: FloatArray
    sd: FloatArray
    log_likelihood: float


def em_steps(
    x: ArrayLike, prevalence: ArrayLike, mean: ArrayLike, sd: ArrayLike, steps: int = 50
) -> list[Step]:
    """The start, then the fit after each step. It ends early if a class collapses.

    >>> path = em_steps([0, 1, 2, 7, 8, 9], 0.5, mean=[3, 5], sd=[2, 2], steps=10)
    >>> path[-1].mean.round(2)
    array([1., 8.])
    """
    values = as_numbers(x, "x").ravel()
    means, sds = as_numbers(mean, "mean"), as_numbers(sd, "sd")
    shares = as_prior(prevalence, (means.size,), "prevalence")
    path = []
    for _ in range(steps + 1):
        log_f = gaussian_log_densities(x, means, sds)
        path.append(Step(shares, means, sds, log_likelihood(shares, log_densities=log_f)))
        tau = posterior(shares, log_densities=log_f)
        counts = expected_counts(tau)
        if not counts.all():
            break
        shares, means = counts / len(values), soft_means(tau, values)
        sds = np.sqrt((tau * (values[:, None] - means) ** 2).sum(axis=0) / counts)
        if sds.min() <= 1e-12 * values.std():
            break
    return path
