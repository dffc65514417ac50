"""The simplest design: one bolus, every sample measured, and only CL varying.

    log(C / dose) = −log V − k exp(η) t + ε

A subject's record then boils down to their least-squares line, however many samples it
has. So the lessons' fits and bootstraps are several times quicker than by `density`.

With η = ω z, everything in the integral over η that depends on z is

    exp(−z²/2 − (typical · exp(ω z) − observed)² / 2),

where `typical` is the class's elimination rate and `observed` is the subject's own, both
in units of the standard error of the subject's own. This can be very narrow, lopsided or
two-humped. So each integral gets its own window, and the trapezoid rule, which is
extremely accurate for a smooth curve that dies away at both ends.
"""

from typing import NamedTuple

import numpy as np

from mixteach.core.checks import FloatArray
from mixteach.core.logspace import shares_and_log_sum
from mixteach.models.blocks.block import LOG_ROOT_TWO_PI
from mixteach.models.dosing.density import Kinetics
from mixteach.models.dosing.samples import Samples

DEPTH = 24.0  # the window covers all that lies within exp(−DEPTH) of the peak
SCOUTS = np.linspace(0, 1, 17)[:, None]
MOST_NODES = 400
CHUNK = 512  # integrals at a time, to bound the memory used


class Lines(NamedTuple):
    """Each subject's least-squares line of log(C / dose) against time."""

    samples: FloatArray
    mean_time: FloatArray
    mean_value: FloatArray
    time_spread: FloatArray  # Σ (t − mean t)²
    slope: FloatArray  # 0 for a subject sampled at one time only
    residual: FloatArray  # the sum of squares about the line


def lines(samples: Samples) -> Lines | None:
    """None unless each sample is measured, and follows a single bolus."""
    subject, time, value, below, past = samples
    if below.any() or not past.is_one_dose():
        return None
    value, n = value - np.log(past.amount), np.bincount(subject).astype(float)
    mean_time, mean_value = samples.totals(time) / n, samples.totals(value) / n
    lag, rise = time - mean_time[subject], value - mean_value[subject]
    lag[abs(lag) < 1e-13 * time] = 0  # repeats at one time, but for rounding
    spread = samples.totals(lag**2)
    slope = samples.totals(lag * rise) / np.where(spread > 0, spread, 1)
    residual = samples.totals((rise - slope[subject] * lag) ** 2)
    return Lines(n, mean_time, mean_value, spread, slope, residual)


def log_density(lines: Lines, at: Kinetics) -> tuple[FloatArray, Kinetics]:
    """Log densities and derivatives, as from `density.log_density`."""
    n, mean_time, mean_value, spread, slope, residual = lines
    # Σ t², kept above 0 for a subject sampled only at the moment of the dose.
    leverage = np.maximum(spread + n * mean_time**2, 1e-200)
    # The rate that fits each subject best, given the volume, and the misfit that it leaves.
    rate = -(spread * slope + n * mean_time * (mean_value + at.log_volume)) / leverage
    offset = mean_value + at.log_volume + rate * mean_time
    squares = residual + n * offset**2 + spread * (slope + rate) ** 2

    sigma, typical = np.exp(at.log_sigma), np.exp(at.log_clearance - at.log_volume)
    error = sigma / np.sqrt(leverage)
    log_area, by_rate, by_observed, by_omega = integrate(
        typical / error, rate / error, np.maximum(abs(at.omega), 1e-9)
    )
    misfit = squares / (2 * sigma**2) + n * at.log_sigma + (n + 1) * LOG_ROOT_TWO_PI
    by_level = n * offset / sigma**2 + by_observed * n * mean_time / (leverage * error)
    idle = np.zeros(1)
    return log_area - misfit, Kinetics(
        log_clearance=by_rate,
        log_volume=-by_rate - by_level,
        log_absorption=idle,
        omega=np.sign(at.omega) * by_omega,
        omega_volume=idle,
        omega_absorption=idle,
        log_sigma=squares / sigma**2 - n - by_rate - by_observed * rate / error,
    )


def integrate(typical: FloatArray, observed: FloatArray, omega: FloatArray) -> FloatArray:
    """The log integral, then its derivatives in log(typical), observed and ω > 0."""
    inputs = np.array(np.broadcast_arrays(typical, observed, omega))
    flat = inputs.reshape(3, -1)
    with np.errstate(all="ignore"):  # far from the peak, the integrand may overflow to −inf
        parts = [
            _integrate(*flat[:, i : i + CHUNK]) for i in range(0, flat.shape[1], CHUNK)
        ]
    return np.hstack(parts).reshape(4, *inputs.shape[1:])


def _log_integrand(
    z: FloatArray, typical: FloatArray, observed: FloatArray, omega: FloatArray
) -> FloatArray:
    return -(z**2 + (typical * np.exp(omega * z) - observed) ** 2) / 2


def _window(
    typical: FloatArray, observed: FloatArray, omega: FloatArray
) -> tuple[FloatArray, FloatArray]:
    def z_at(rate: FloatArray) -> FloatArray:
        return np.log(np.maximum(rate, 0) / typical) / omega

    # Neither square can exceed what the two together reach at the edge of the window.
    nearest = np.fmin((typical - observed) ** 2, z_at(observed) ** 2)
    radius = np.sqrt(nearest + 2 * DEPTH)
    low = np.fmax(-radius, z_at(observed - radius))
    high = np.fmin(radius, z_at(observed + radius))

    # For a subject far from the class that window is loose: close in on the peak.
    loose = np.flatnonzero(nearest > DEPTH)
    for _ in range(12):
        if not loose.size:
            break
        width = high[loose] - low[loose]
        z = low[loose] + width * SCOUTS
        level = _log_integrand(z, typical[loose], observed[loose], omega[loose])
        alive = level >= level.max(axis=0) - DEPTH
        first = np.maximum(alive.argmax(axis=0) - 1, 0)
        last = np.maximum(alive[::-1].argmax(axis=0) - 1, 0)
        low[loose] += width * SCOUTS[first, 0]
        high[loose] -= width * SCOUTS[last, 0]
        loose = loose[first + last > len(SCOUTS) // 2]
    return low, high


def _integrate(typical: FloatArray, observed: FloatArray, omega: FloatArray) -> FloatArray:
    low, high = _window(typical, observed, omega)
    # Space the nodes by the sharpest bend in the window, which is at its upper end.
    top = typical * np.exp(omega * high)
    sharpness = np.sqrt(1 + omega**2 * top * abs(2 * top - observed))
    needed = np.nan_to_num((high - low) * sharpness).max() / 1.4
    nodes = int(np.clip(needed, 24, MOST_NODES))

    z = low + (high - low) * np.linspace(0, 1, nodes)[:, None]
    rate = typical * np.exp(omega * z)
    shortfall = observed - rate
    # Each derivative is a mean over z, weighted by the integrand.
    weighted, log_sum = shares_and_log_sum(-0.5 * (z**2 + shortfall**2), axis=0)
    weighted *= shortfall
    by_observed = -weighted.sum(axis=0)
    weighted *= rate
    by_typical, by_omega = weighted.sum(axis=0), np.einsum("ij,ij->j", weighted, z)
    log_area = log_sum[0] + np.log((high - low) / (nodes - 1))
    return np.array([log_area, by_typical, by_observed, by_omega])
