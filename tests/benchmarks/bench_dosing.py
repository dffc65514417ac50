"""Oral, repeated doses with a limit, beside the plain way to fit them with SciPy."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_ndtr, logsumexp
from scipy.stats import norm

from mixteach import models
from tests.benchmarks.timing import alone, beside

LIMIT, BOTH = 0.05, ("clearance", "volume")
POINTS = 21  # along each effect; 15 would miss the optimum by 0.25


def scipy_fit(table, points=POINTS):
    """One fixed grid for everybody, one start, and numerical gradients."""
    samples = table[table.EVID == 0]
    time, value = (samples[name].to_numpy().reshape(-1, 6, 1) for name in ("TIME", "DV"))
    below, value = value[..., 0] < LIMIT, np.log(np.maximum(value, LIMIT))
    axis = np.linspace(-4.5, 4.5, points)
    z = np.reshape(np.meshgrid(axis, axis), (2, -1))
    log_weights = (norm.logpdf(z) + np.log(axis[1] - axis[0])).sum(axis=0)

    def log_density(typical, volume, absorption, omega, omega_volume, sigma):
        volumes = volume * np.exp(omega_volume * z[1])
        rate = typical * np.exp(omega * z[0]) / volumes
        since = (np.maximum(time - day, 0) for day in (0, 24, 48))
        left = sum(np.exp(-rate * t) - np.exp(-absorption * t) for t in since)
        x = (
            value - np.log(300 / volumes * absorption / (absorption - rate) * left)
        ) / sigma
        each = -(x**2) / 2 - np.log(sigma * np.sqrt(2 * np.pi))
        each[below] = log_ndtr(x[below])
        return logsumexp(each.sum(axis=1) + log_weights, axis=1)

    def deviance(theta):
        share, (fast, slow, *shared) = expit(theta[0]), np.exp(theta[1:])
        log_f = np.column_stack([log_density(each, *shared) for each in (fast, slow)])
        return -logsumexp(log_f, axis=1, b=[share, 1 - share]).sum()

    start = np.append(0, np.log([35, 15, 60, 1.5, 0.3, 0.3, 0.3]))
    return -minimize(deviance, start, method="L-BFGS-B", tol=1e-6).fun


def run():
    tablets, found = models.load_tablets(), {}
    row = beside(
        "`fit_clearance`, tablets, 2 classes",
        lambda: found.update(ours=models.fit_clearance(tablets, 2, "oral", BOTH, LIMIT)),
        "SciPy on a fixed grid, 1 start",
        lambda: found.update(theirs=scipy_fit(tablets)),
        repeats=1,
    )
    row.note = (
        f"log-likelihoods {found['ours'].log_likelihood:.3f} and {found['theirs']:.3f}"
    )
    yield row
    theophylline = models.load_theophylline()
    yield alone(
        "`fit_clearance`, theophylline, 3 random effects",
        lambda: models.fit_clearance(theophylline, 1, "oral", (*BOTH, "absorption")),
        repeats=3,
    )
