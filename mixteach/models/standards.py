"""What every model's optima are held to: which are proper, and which are slivers.

A small or narrow class can always be fitted to a chance clump of subjects. Such a sliver
often gives the highest optimum, and posteriors that look certain and are wrong. So optima
are ranked by their log-likelihood less a penalty, which is 0 unless a class is a sliver.
The penalty only chooses between optima. It never moves an estimate.
"""

from typing import Any

import numpy as np

from mixteach.core.checks import FloatArray
from mixteach.models.blocks.block import BoolArray
from mixteach.models.mixture import EStep, Mixture

EMPTY_CLASS = 0.05  # expected subjects
SAME_CLASS = 0.05  # root mean square gap between two classes' log densities
# These three were set by simulation, and tools/sliver_table.py measures what they achieve.
SLIVER = 0.25  # of the bulk of an average class
PENALTY_RATE = 3.0
CHANCE_GAIN = 8.0  # the most log-likelihood that a sliver is likely to win from noise
LAST_RESORT = 1e6


def redundant(at: EStep) -> BoolArray:
    """Which trials have a class that holds nobody, or that copies another class."""
    found = at.members.sum(axis=2).min(axis=1) < EMPTY_CLASS
    for k in range(1, at.members.shape[1]):
        gap = at.log_f[:, :k] - at.log_f[:, [k]]
        pair = at.members[:, :k] + at.members[:, [k]]
        excess = (pair * (gap**2 - SAME_CLASS**2)).sum(axis=2)
        found |= (excess < 0).any(axis=1)
    return found


def penalties(mixture: Mixture, theta: FloatArray, members: FloatArray) -> FloatArray:
    """Trials × classes: the log-likelihood that each class must earn to be believed.

    A class with no more subjects than parameters describes those subjects and no
    population, however much it earns.
    """
    subjects = members.sum(axis=2)
    if not any(block.has_slivers for block in mixture.blocks):
        return np.zeros(subjects.shape)
    share = subjects / subjects.sum(axis=1, keepdims=True)
    spreads = np.prod([b.spreads(own) for b, own, _ in mixture.split(theta)], axis=0)
    usual = np.sqrt((share * spreads**2).sum(axis=1, keepdims=True))
    bulk = mixture.classes * share * np.cbrt(np.minimum(spreads / usual, 1))
    penalty = np.clip(PENALTY_RATE * np.log(SLIVER / bulk), 0, CHANCE_GAIN)
    handful = max(block.handful for block in mixture.blocks)
    too_few = subjects < min(mixture.own_count, handful) + 0.5
    return np.where(too_few, LAST_RESORT, penalty)


def prefer_simpler(
    merit: Any, simpler: Any, its_penalty: Any, saved: int, subjects: Any
) -> Any:
    """Does a simpler model have no sliver, and do better by BIC's charge for parameters?

    `merit` and `simpler` are log-likelihoods less any penalty.
    """
    return (its_penalty == 0) & (simpler + saved * np.log(subjects) / 2 > merit)
