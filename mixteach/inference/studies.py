"""A stack of studies, which is what every estimator here works on.

One analysis is a stack of one. A bootstrap or a simulation is a stack of hundreds, and
NumPy then handles them all at once. Shapes use B studies, K classes and N subjects;
subjects run along the last axis, where sums are fastest.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from mixteach.core.checks import FloatArray
from mixteach.core.subject import TieRule, modal_class
from mixteach.inference.design import INDEPENDENT, Design

Flags = NDArray[np.bool_]


@dataclass(frozen=True)
class Studies:
    tau: FloatArray  # (B, K, N)
    assigned: FloatArray  # (B, K, N): 1 in the modal class, 0 elsewhere
    outcome: FloatArray  # (B, N)
    weights: FloatArray  # (B, N): 0 leaves a subject out
    share: FloatArray  # (B, K, N): a subject's part of the weight of an assigned class
    average_posterior: FloatArray  # (B, K, K): the core's table, for each study
    solvable: Flags  # (B,): whether that table has an inverse
    design: Design

    @classmethod
    def stack(
        cls,
        tau: FloatArray,
        outcome: FloatArray,
        weights: FloatArray | float = 1.0,
        ties: TieRule = "first",
        design: Design = INDEPENDENT,
    ) -> "Studies":
        """From posteriors shaped (B, N, K). Studies may share an outcome or weights."""
        count, subjects, classes = tau.shape
        if isinstance(ties, np.ndarray) and ties.shape == (subjects,):
            ties = np.tile(ties, count)
        labels = modal_class(tau.reshape(-1, classes), ties).reshape(count, 1, subjects)
        assigned = (labels == np.arange(classes)[:, None]).astype(float)
        weights = np.broadcast_to(weights, (count, subjects))
        share = shares(assigned, weights)
        table = share @ tau
        return cls(
            np.ascontiguousarray(tau.swapaxes(1, 2)),
            assigned,
            np.broadcast_to(outcome, (count, subjects)),
            weights,
            share,
            table,
            np.linalg.svd(table, compute_uv=False)[:, -1] > 1e-10,
            design,
        )

    @cached_property
    def unmixing(self) -> FloatArray:
        """(B, K, K): turns the assigned classes' means into those of the true classes."""
        return inverse(self.average_posterior, self.solvable)

    @cached_property
    def binary(self) -> bool:
        return bool(((self.outcome == 0) | (self.outcome == 1)).all())

    @cached_property
    def subjects(self) -> FloatArray:
        """(B, K): each assigned class's size, which unequal weights make smaller."""
        return effective_size(self.design.by_subject(self.share))

    @cached_property
    def units(self) -> FloatArray:
        """(B, K): the same in independent units, which are clusters if there are any."""
        if self.design.clusters is None:
            return self.subjects
        return effective_size(self.design.by_unit(self.share))

    @property
    def most_freedom(self) -> float:
        """One less than the number of clusters: no variance can have more."""
        if self.design.clusters is None:
            return np.inf
        return int(np.count_nonzero(self.design.by_unit(self.weights[0]))) - 1


def effective_size(share: FloatArray) -> FloatArray:
    """Kish's: how many equal weights would give a mean as precise as these shares do."""
    return 1 / np.maximum(np.einsum("bkn,bkn->bk", share, share), 1e-300)


def shares(membership: FloatArray, weights: FloatArray) -> FloatArray:
    """Weighted memberships, scaled to sum to 1 in each class (to 0 in an empty one)."""
    counted = membership * weights[:, None]
    counted /= np.maximum(counted.sum(axis=2, keepdims=True), np.finfo(float).tiny)
    return counted


def pooled(values: FloatArray, weights: FloatArray) -> FloatArray:
    """(B, 1): the weighted average over the assigned classes."""
    with np.errstate(invalid="ignore"):
        return (values * weights).sum(1, keepdims=True) / weights.sum(1, keepdims=True)


def inverse(matrices: FloatArray, usable: Flags) -> FloatArray:
    """The inverse of each usable matrix, and NaN in place of the others."""
    inverses = np.full(matrices.shape, np.nan)
    inverses[usable] = np.linalg.inv(matrices[usable])
    return inverses


def dot(rows: FloatArray, vectors: FloatArray) -> FloatArray:
    """Each study's matrix times that study's vector."""
    return (rows @ vectors[..., None])[..., 0]
