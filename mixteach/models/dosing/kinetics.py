"""How much drug is in the body: one compartment, with first-order elimination.

Doses add up. With the elimination rate k = CL / V, what is left of a dose D is

    D exp(−k t)                                      t after a bolus,
    D exp(−k t) (1 − exp(−k T)) / (k T)              t after an infusion that lasted T,
    D (exp(−k t) − exp(−ka t)) ka / (ka − k)         t after a tablet.

Equal doses at equal intervals make a geometric series, so a year's course costs no more
than one dose.
"""

from typing import NamedTuple

import numpy as np

from mixteach.core.checks import FloatArray, IntArray
from mixteach.models.blocks.block import BoolArray

LEAST_GAP = 1e-5  # between log ka and log k: the tablet's formula is 0 / 0 where they meet


class Doses(NamedTuple):
    """An entry for each course of equal doses, in order of subject and time."""

    subject: IntArray
    time: FloatArray  # of the first dose
    amount: FloatArray
    duration: FloatArray  # of each infusion, or 0
    number: FloatArray  # of doses
    interval: FloatArray  # between them: above 0, and with several, at least `duration`

    def merged(self) -> "Doses":
        """The same doses, with each run of equal ones at equal intervals as one course."""
        subject, time, amount, duration, number, interval = self
        gap = np.diff(time, prepend=time[0])
        alike = (number == 1) & (gap > 0) & (gap >= duration)
        for column in (subject, amount, duration, number):
            alike &= column == np.roll(column, 1)
        joins = alike & np.roll(alike, 1) & np.isclose(gap, np.roll(gap, 1), 1e-9, 0)
        first = np.flatnonzero(~joins)
        last = np.append(first[1:], len(time)) - 1
        return Doses(
            subject[first],
            time[first],
            amount[first],
            duration[first],
            number=number[first] + last - first,
            interval=np.where(last > first, gap[last], interval[first]),
        )


class History(NamedTuple):
    """What each sample is made of: an entry for each course that came before it."""

    sample: IntArray  # in order, and each at least once
    elapsed: FloatArray  # since the course's latest dose was all in
    amount: FloatArray
    duration: FloatArray
    number: FloatArray
    interval: FloatArray

    def latest(self) -> FloatArray:
        """For each sample, the time since any drug was given."""
        return np.minimum.reduceat(self.elapsed, firsts(self.sample))

    def is_one_dose(self) -> bool:
        """Does every sample follow a single bolus or tablet?"""
        one_course = len(self.sample) == self.sample[-1] + 1
        return bool(one_course and (self.number == 1).all() and not self.duration.any())

    def given(self) -> FloatArray:
        """For each sample, the amount given so far."""
        return np.bincount(self.sample, self.amount * self.number).astype(float)


def firsts(groups: IntArray) -> IntArray:
    """The row at which each group begins. `groups` is in ascending order."""
    return np.flatnonzero(np.append(True, groups[1:] != groups[:-1]))


def members(groups: IntArray, chosen: IntArray) -> tuple[IntArray, IntArray]:
    """The rows of each chosen group in turn: whose turn it is, and the row.

    `groups` gives each row's group, in ascending order.
    """
    first, end = np.searchsorted(groups, chosen), np.searchsorted(groups, chosen, "right")
    turn = np.repeat(np.arange(len(chosen)), end - first)
    return turn, np.arange(len(turn)) + (end - (end - first).cumsum())[turn]


def history(doses: Doses, subject: IntArray, time: FloatArray, after: BoolArray) -> History:
    """The doses before each sample. One at the very time of a dose may be `after` it."""
    sample, rows = members(doses.subject, subject)
    _, start, amount, duration, number, interval = (column[rows] for column in doses)
    rounding = np.where(after[sample], 1e-9, -1e-9)
    begun = np.clip(np.ceil((time[sample] - start) / interval + rounding), 0, number)
    begun = np.maximum(begun, time[sample] > start)  # only later doses' times are computed
    since_begun = np.maximum(time[sample] - start - (begun - 1) * interval, 0)
    running = (begun > 0) & (since_begun < duration)
    finished = begun - running
    since_finished = since_begun + running * interval - duration
    # An infusion that is still running counts as a shorter one that has just ended.
    so_far = amount * since_begun / np.where(running, duration, 1)
    whole = sample, since_finished, amount, duration, finished, interval
    partial = sample, 0 * start, so_far, since_begun, 1.0 * running, interval
    both = History(*(np.column_stack(p).ravel() for p in zip(whole, partial, strict=True)))
    return History._make(column[both.number > 0] for column in both)


def log_amount(
    past: History, log_rate: FloatArray, log_absorption: FloatArray | None = None
) -> tuple[FloatArray, ...]:
    """The log of the amount at each sample, and its derivatives in log k and log ka.

    The last axis of the rates runs over the samples. Without ka, doses go into a vein.
    """
    latest = past.latest()
    if log_absorption is None:
        rate = np.exp(log_rate)
        left, slope = _left(past, rate, rate * latest)
        return np.log(left) - rate * latest, slope / left

    gap = log_absorption - log_rate
    nudge = np.where(abs(gap) < LEAST_GAP, (LEAST_GAP - gap) / 2, 0)
    rate, absorption = np.exp(log_rate - nudge), np.exp(log_absorption + nudge)
    fall = np.minimum(rate, absorption) * latest
    left, slope = _left(past, rate, fall)
    unabsorbed, unabsorbed_slope = _left(past, absorption, fall)
    difference, ratio = left - unabsorbed, rate / (absorption - rate)
    return (
        np.log(difference / (absorption - rate)) + log_absorption - fall,
        slope / difference + ratio,
        -unabsorbed_slope / difference - ratio,
    )


def _left(past: History, rate: FloatArray, fall: FloatArray) -> list[FloatArray]:
    """Σ D exp(−k t) over the doses, and its derivative in log k.

    Both are multiplied by exp(`fall`), or a late sample would underflow to 0.
    """
    several = len(past.sample) > rate.shape[-1]
    if several:
        rate, fall = rate.take(past.sample, axis=-1), fall.take(past.sample, axis=-1)
    log_slope = -rate * past.elapsed
    left = past.amount * np.exp(log_slope + fall)
    if past.duration.any():
        lasting = rate * np.maximum(past.duration, 1e-100)
        lost = -np.expm1(-lasting)
        left *= lost / lasting
        log_slope += lasting / lost - lasting - 1
    if (past.number > 1).any():  # 1 + r + … + rⁿ⁻¹ = (1 − rⁿ) / (1 − r)
        one = rate * past.interval
        lost_in_one, lost_in_all = -np.expm1(-one), -np.expm1(-one * past.number)
        left *= lost_in_all / lost_in_one
        log_slope += one * (past.number / lost_in_all - past.number - 1 / lost_in_one + 1)
    terms = [left, left * log_slope]
    if several:
        return [np.add.reduceat(each, firsts(past.sample), axis=-1) for each in terms]
    return terms
