"""Other subjects, or part of a record, on the scales of a fit."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from mixteach.core.checks import FloatArray, as_column, as_numbers
from mixteach.display.words import series
from mixteach.models.blocks.block import positive
from mixteach.models.blocks.growth import Growth
from mixteach.models.blocks.survival import Survival
from mixteach.models.mixture import Mixture
from mixteach.tables import Study, Subjects, read_like


def read_alike(
    mixture: Mixture,
    study: Study,
    table: Any,
    until: Any = None,
    marker_only: bool = False,
    optional: tuple[str, ...] = (),
) -> tuple[Mixture, Subjects]:
    survival = [block for block in mixture.blocks if isinstance(block, Survival)]
    others = [block for block in mixture.blocks if block not in survival]
    if marker_only and not survival:
        raise ValueError("marker_only is not an option of this fit, which has no survival.")
    absent = {*optional, *(name for block in mixture.blocks for name in block.optional)}
    if marker_only:
        needed = {*study.covariates, *(name for block in others for name in block.needs())}
        absent |= {name for block in survival for name in block.needs()} - needed
    needs = {name: kind for block in mixture.blocks for name, kind in block.needs().items()}
    new = read_like(study, table, {name: needs[name] for name in absent})
    for block in mixture.blocks:
        new = block.usable(new)
    blocks = [block.read(new) for block in mixture.blocks]
    if until is not None:
        times = _horizons(mixture, new.subjects, until)
        blocks = [block.known_by(times.__getitem__) for block in blocks]
    if marker_only:
        at_start = np.zeros(new.subjects.count)
        blocks = [
            b.known_by(lambda _: at_start) if isinstance(b, Survival) else b for b in blocks
        ]
    weights = np.ones(new.subjects.count)
    return Mixture(blocks, mixture.prior.read(new), weights, mixture.classes), new.subjects


def risk(
    mixture: Mixture, theta: FloatArray, study: Study, table: Any, within: Any, until: Any
) -> tuple[FloatArray, Subjects]:
    """Σ_k τ_k (1 − S_k(t + within) / S_k(t)), where the record ends at t."""
    found = [block for block in mixture.blocks if isinstance(block, Survival)]
    if len(found) != 1:
        raise ValueError("risk needs a fit with one time to an event, as from fit_joint.")
    if (ahead := positive(within, "within")).ndim:
        raise ValueError("within: give one length of time, in the unit of the event times.")
    # Someone who is known to have reached `until` needs no record of follow-up.
    optional = [found[0].entry_time] + [found[0].event_time, found[0].event] * (
        until is not None
    )
    new, subjects = read_alike(
        mixture, study, table, until, False, (*filter(None, optional),)
    )
    block, *its = next(
        each for each in new.split(theta[None]) if isinstance(each[0], Survival)
    )
    now, later = (block.cumulative(*its, block.data.followed + t) for t in (0, ahead))
    chances = (new.e_step(theta[None]).members * -np.expm1(now - later))[0].sum(axis=0)
    return np.where(block.data.event, np.nan, chances), subjects


def _horizons(mixture: Mixture, subjects: Subjects, until: Any) -> dict[str, FloatArray]:
    """By time column, the time at which each subject's record is to be cut off."""
    growth = [block for block in mixture.blocks if isinstance(block, Growth)]
    survival = [block for block in mixture.blocks if isinstance(block, Survival)]
    clocks = [*{b.time: 0 for b in growth}, *(block.event_time for block in survival)]
    if not clocks:
        raise ValueError("until is not an option of this fit, which has no trajectories.")
    if not (isinstance(until, Mapping) and set(until) == set(clocks)):
        if not all(_share_a_clock(g, s) for g in growth for s in survival):
            example = ", ".join(f"{clock!r}: ..." for clock in clocks)
            raise ValueError(
                f"until: {series(clocks)} do not run on one clock; give a time on each, as "
                f"until={{{example}}}."
            )
        until = dict.fromkeys(clocks, until)

    def times(given: Any) -> FloatArray:
        if np.iterable(given):
            return as_column(subjects.match(given, "until"), subjects.count, "until")
        if np.isnan(time := as_numbers(given, "until")):
            raise ValueError("until is missing; give a time, or a Series of times by id.")
        return np.full(subjects.count, time)

    return {clock: times(given) for clock, given in until.items()}


def _share_a_clock(growth: Growth, survival: Survival) -> bool:
    """Do most visits fall during follow-up, and do they cover a good part of it?"""
    subject, time, *_ = growth.marker
    entered, followed, *_ = survival.data
    during = (entered[subject] <= time) & (time <= followed[subject])
    return bool(during.mean() > 0.5 and time.max() > followed.max() / 5)
