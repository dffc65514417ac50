"""What the samples show without a fit: rough parameters, and whether they rise."""

from typing import NamedTuple

import numpy as np

from mixteach.core.checks import FloatArray
from mixteach.models.dosing.kinetics import log_amount
from mixteach.models.dosing.samples import Samples
from mixteach.tables import InputError, Option

ENOUGH_SUBJECTS = 1000
ABSORPTION_RATIOS = (1.5, 3, 6, 12, 25, 50)  # ka ÷ k
LEAST_FALL = 0.01  # k × the longest time
SURE_RISE = 3.5  # a z score


class Curve(NamedTuple):
    """One curve through everybody's samples. By mouth, it has ka > k."""

    log_rate: float
    log_volume: float
    log_absorption: float | None

    def swapped(self) -> "Curve":
        """The same oral curve, and clearance, with k and ka swapped."""
        assert self.log_absorption is not None
        log_volume = self.log_volume + self.log_rate - self.log_absorption
        return Curve(self.log_absorption, log_volume, self.log_rate)

    def heights(self, samples: Samples) -> FloatArray:
        each = np.ones(len(samples.time))
        absorbed = None if self.log_absorption is None else self.log_absorption * each
        return log_amount(samples.past, self.log_rate * each, absorbed)[0] - self.log_volume


def curve(samples: Samples, oral: bool) -> Curve:
    """Where to start a fit, unless the model plainly does not suit these samples."""
    check = "check the columns of times, doses and concentrations"
    if samples.below.all():
        raise InputError("Every concentration is below the limit", "check its unit")
    for name, values in (("time", samples.time), ("concentration", samples.value)):
        if not np.ptp(values):
            raise InputError(f"{name} is constant, so the model cannot be fitted", check)
    if not oral and _rises(samples):
        raise InputError(
            "Concentrations rise between one sample and the next, with no dose between. "
            "After a bolus they can only fall",
            *("give ", Option("route", "oral"), " if the drug is absorbed, "),
            "or a RATE column if it is infused. If a sample was taken just before a dose, ",
            "give it a time before the dose, or leave it out",
        )
    found = _pooled_curve(samples, oral)
    if not oral and np.exp(found.log_rate) * samples.time.max() < 1.01 * LEAST_FALL:
        raise InputError("The concentration does not fall with time", check)
    return found


def _pooled_curve(samples: Samples, oral: bool) -> Curve:
    """The best of a grid of curves, by least squares on the measured samples."""
    longest = samples.time.max()
    usual = samples.past.latest().mean() or longest
    some = np.unique(samples.subject[~samples.below])
    samples = samples.of_subjects(some[:: 1 + len(some) // ENOUGH_SUBJECTS])
    measured = ~samples.below
    best, least = Curve(0, 0, None), np.inf
    for log_rate in np.linspace(np.log(LEAST_FALL / longest), np.log(20 / usual), 50):
        for log_absorption in log_rate + np.log(ABSORPTION_RATIOS) if oral else [None]:
            heights = Curve(log_rate, 0, log_absorption).heights(samples)
            misses = (heights - samples.value)[measured]
            if misses.var() < least:
                best, least = Curve(log_rate, misses.mean(), log_absorption), misses.var()
    return best


def own_clearances(samples: Samples, curve: Curve) -> tuple[FloatArray, FloatArray]:
    """Each subject's rough log CL on such a curve, and the mean square that it leaves."""
    best, least = np.zeros(samples.subjects), np.full(samples.subjects, np.inf)
    for change in np.linspace(-2.5, 2.5, 51):
        theirs = curve._replace(log_rate=curve.log_rate + change)
        misses = theirs.heights(samples) - samples.value
        squares = samples.totals(np.where(samples.below, misses.clip(0), misses) ** 2)
        squares += 0.03 * change**2  # holds a record that says little near the others
        best, least = np.where(squares < least, change, best), np.minimum(squares, least)
    return curve.log_rate + curve.log_volume + best, least / np.bincount(samples.subject)


def _rises(samples: Samples) -> bool:
    """Do concentrations rise, beyond chance, from one sample to the next with no dose
    between? Absorption shows soon after a dose, so the earliest pairs are tried alone."""
    subject, time, value, below, past = samples
    paired = (np.diff(subject) == 0) & (np.diff(time) > 0) & ~(below[1:] & below[:-1])
    paired &= np.diff(past.given()) == 0
    change, when = np.diff(value)[paired], past.latest()[1:][paired]
    for end in np.quantile(when, [0.05, 0.1, 0.25, 0.5, 1]) if paired.any() else []:
        early = change[when <= end]
        if len(early) > 2 and early.mean() > 0:
            # Student's t, as nearly a z score: z² = (n − 1) log(1 + t² / (n − 1)).
            unexplained = early.var() / np.mean(early**2)
            if unexplained < np.exp(-(SURE_RISE**2) / (len(early) - 1)):
                return True
    return False
