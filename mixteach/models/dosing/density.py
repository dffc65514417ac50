"""The density of a subject's samples, with the random effects integrated out.

The curve's shape depends on k = CL / V and on ka. Given those, V only moves it up or down,
and `assay` integrates that out. So the independent effects on CL and V are rotated, by the
angle a with tan a = ω_V / ω_CL, into independent standard normals u and w:

    log k  = log(typical k)  + √(ω_CL² + ω_V²) u
    log V  = log(typical V)  − ω_V sin(a) u + ω_V cos(a) w
    log ka = log(typical ka) + ω_ka v

That leaves u and v for `quadrature`. Swapping k and ka keeps the curve's shape, so where
both vary, the integrand can have two peaks. It is then split into two smooth parts, one on
each side of k = ka, and each gets a grid of its own.
"""

from typing import NamedTuple

import numpy as np

from mixteach.core.checks import FloatArray, IntArray
from mixteach.core.logspace import shares_and_log_sum
from mixteach.models.dosing.assay import Assayed, assayed
from mixteach.models.dosing.kinetics import log_amount
from mixteach.models.dosing.quadrature import fine_grid, place_nodes
from mixteach.models.dosing.samples import Samples

CELLS = 100_000  # nodes × entries of history at a time, to bound the memory used
POINTS_FOR_W = 7
OVERLAP = 0.25  # of the two sides, in SDs of log ka − log k


class Kinetics(NamedTuple):
    """The parameters, or the derivatives in them. An ω's sign is idle."""

    log_clearance: FloatArray
    log_volume: FloatArray
    log_absorption: FloatArray
    omega: FloatArray
    omega_volume: FloatArray
    omega_absorption: FloatArray
    log_sigma: FloatArray


def log_density(samples: Samples, at: Kinetics, oral: bool) -> tuple[FloatArray, Kinetics]:
    """Log densities and derivatives. The parameters broadcast against the subjects."""
    varying = np.array(
        [np.any(at.omega) | np.any(at.omega_volume), at.omega_absorption.any()]
    )
    subject, *columns = np.broadcast_arrays(np.arange(samples.subjects), *at)
    sides = np.array([1, -1] if varying.all() else [0])
    # A column for each integral.
    table = np.tile(np.reshape(columns, (len(at), -1)), len(sides))
    whose, side = np.tile(subject.ravel(), len(sides)), sides.repeat(subject.size)
    entries = np.bincount(samples.subject[samples.past.sample])[whose]
    batch = entries.cumsum(dtype=float) * len(fine_grid(varying.sum()).nodes) // CELLS
    found = np.empty((1 + len(at), len(whose)))
    with np.errstate(all="ignore"):  # far from the peak, a node may overflow
        for part in np.split(np.arange(len(whose)), np.flatnonzero(np.diff(batch)) + 1):
            integrals = Integrals(
                samples.of_subjects(whose[part]),
                Kinetics(*table[:, part]),
                side[part],
                oral,
            )
            found[:, part] = integrals.solved(varying)
        log_parts, *derivatives = found.reshape(len(found), len(sides), *subject.shape)
        shares, log_f = shares_and_log_sum(log_parts, axis=0)
        return log_f[0], Kinetics(*(_mean(shares, each) for each in derivatives))


def _mean(shares: FloatArray, values: FloatArray) -> FloatArray:
    return np.where(shares > 0, shares * values, 0).sum(axis=0)


class Integrals(NamedTuple):
    """A batch in which each subject has one integral, with parameters of its own."""

    samples: Samples
    at: Kinetics
    side: IntArray  # 1 for the part with ka > k, −1 for the rest, and 0 for the whole
    oral: bool

    def solved(self, varying: np.ndarray) -> list[FloatArray]:
        """The log integrals, then their derivatives. `varying` says if u and v matter."""
        samples, at = self.samples, self.at

        def effects(z: FloatArray) -> FloatArray:
            both = np.zeros((2, *z.shape[1:]))
            both[varying] = z
            return both

        def roughly(z: FloatArray, some: IntArray) -> FloatArray:
            theirs = Kinetics(*(column[some] for column in at))
            few = Integrals(samples.of_subjects(some), theirs, self.side[some], self.oral)
            return few.given(*effects(z), points=1)[0].log_density

        z, log_weights = place_nodes(roughly, samples.subjects, varying.sum())
        u, v = effects(z)
        points = POINTS_FOR_W if np.any(at.omega * at.omega_volume) else 1
        given, slopes = self.given(u, v, points=points)
        height = np.fmax(given.log_density + log_weights, -np.inf)
        shares, log_f = shares_and_log_sum(height, axis=0)

        # Each derivative is a mean over the nodes, weighted by the integrand.
        by_level, by_rate = (samples.totals(given.by_curve * s) for s in (1, slopes[0]))
        by_absorption = samples.totals(given.by_curve * slopes[1]) if self.oral else 0 * u
        by_width, by_tilt = _mean(shares, by_rate * u), _mean(shares, by_level * u)
        by_spread = _mean(shares, given.by_spread)
        angle = np.arctan2(at.omega_volume, at.omega)
        sin, cos = np.sin(angle), np.cos(angle)
        derivatives = Kinetics(
            log_clearance=_mean(shares, by_rate),
            log_volume=-_mean(shares, by_rate + by_level),
            log_absorption=_mean(shares, by_absorption),
            omega=cos * by_width - sin**2 * cos * by_tilt + sin**3 * by_spread,
            omega_volume=sin * by_width + (2 * sin - sin**3) * by_tilt + cos**3 * by_spread,
            omega_absorption=_mean(shares, by_absorption * v),
            log_sigma=_mean(shares, given.by_log_sigma),
        )
        return [log_f[0], *derivatives]

    def given(
        self, u: FloatArray, v: FloatArray, *, points: int
    ) -> tuple[Assayed, list[FloatArray]]:
        """The densities at these nodes, and the curves' slopes in log k and log ka."""
        samples, at, subject = self.samples, self.at, self.samples.subject
        width, angle = (
            np.hypot(at.omega, at.omega_volume),
            np.arctan2(at.omega_volume, at.omega),
        )
        log_rate = at.log_clearance - at.log_volume + width * u
        log_volume = at.log_volume - at.omega_volume * np.sin(angle) * u
        log_absorption = at.log_absorption + at.omega_absorption * v
        absorbed = log_absorption[:, subject] if self.oral else None
        amount, *slopes = log_amount(samples.past, log_rate[:, subject], absorbed)
        curve, spread = amount - log_volume[:, subject], at.omega_volume * np.cos(angle)
        found = assayed(samples, curve, spread, np.exp(at.log_sigma), points)
        if self.side.any():  # shares that sum to 1, and vanish quickly on the wrong side
            gap = (log_absorption - log_rate) / np.hypot(width, at.omega_absorption)
            log_odds = np.sinh(np.clip(self.side * gap / OVERLAP, -30, 30))
            found.log_density[:] -= np.logaddexp(0, -log_odds)
        return found, slopes
