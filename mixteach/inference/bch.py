"""The BCH correction: undo the mixing of classes by inverting the table that mixed them.

An assigned class's mean outcome is a blend of the true classes' means, in the proportions
of its row of the average-posterior table. Solving those K equations gives the same means
as weighting each subject by a row of the inverse classification matrix.
"""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtri

from mixteach.core.checks import FloatArray, as_probabilities, as_weights
from mixteach.core.sample import classification_matrix
from mixteach.core.subject import TieRule
from mixteach.inference.estimates import (
    Estimates,
    IntervalEstimates,
    correlation,
    quantities,
)
from mixteach.inference.labels import LabelMeans
from mixteach.inference.studies import Studies, dot
from mixteach.tables import InputError


def bch_weights(
    tau: ArrayLike, weights: ArrayLike | None = None, *, ties: TieRule = "first"
) -> FloatArray:
    """The inverse of the classification matrix. Subjects take their assigned class's row.

    Negative weights are what removes the other classes' members, so none is clipped.

    >>> bch_weights([[0.9, 0.1], [0.8, 0.2], [0.7, 0.3], [0.4, 0.6]])
    array([[ 1.4, -0.4],
           [-1.4,  2.4]])
    """
    tau = np.atleast_2d(as_probabilities(tau))
    study = Studies.stack(tau[None], np.zeros(1), as_weights(weights, len(tau)), ties)
    require_solvable(study)
    labels = study.assigned[0].argmax(axis=0)  # so that random ties are drawn only once
    return np.linalg.inv(classification_matrix(tau, weights, ties=labels)).astype(float)


def require_solvable(study: Studies, among: str = "") -> None:
    """Refuse a single study whose classification matrix is singular, and say why it is."""
    if study.solvable[0]:
        return
    if (empty := np.flatnonzero(~study.share[0].any(axis=1))).size:
        cause = f"nobody{among} is assigned to class {', '.join(map(str, empty + 1))}"
    else:
        cause = "the assigned classes do not tell the true classes apart"
    raise InputError(
        f"The classification matrix is singular, because {cause}, so no correction exists",
        "fit fewer classes, or classify from a record that separates them better",
    )


def bch_means(studies: Studies) -> FloatArray:
    return dot(studies.unmixing, dot(studies.share, studies.outcome))


def bch_estimates(labels: LabelMeans) -> Estimates:
    """The means, with a variance that holds the posteriors fixed."""
    unmixing = labels.studies.unmixing
    return Estimates(
        dot(unmixing, labels.means),
        unmixing @ labels.covariance @ unmixing.swapaxes(1, 2),
        np.einsum("bs,bjs,bks->bsjk", labels.variance, unmixing, unmixing),
        labels.freedom,
        labels.studies.most_freedom,
    )


def bch_intervals(labels: LabelMeans, level: float) -> IntervalEstimates:
    """Intervals that reach further on the side where the outcome has its tail.

    Every quantity is a weighted sum of the assigned classes' means. To reach its upper
    end, those with a positive weight go up and the others go down, so each contributes its
    spread on that side. This is the "method of variance estimates recovery".
    """
    studies, estimates = labels.studies, bch_estimates(labels)
    values, errors, _ = estimates.summarise(level)
    z, critical = ndtri((1 + level) / 2), estimates.critical_values(level)
    if studies.binary and studies.design.clusters is None:
        critical = np.full_like(critical, z)  # a risk implies its variance
    below, above = (spread[:, None] for spread in labels.spreads(z))
    weights = quantities(labels.means.shape[1]) @ studies.unmixing  # (B, Q, K)

    def reach(rising: np.ndarray) -> FloatArray:
        terms = weights * np.where(rising, above, below)
        variance = (terms @ correlation(labels.covariance) * terms).sum(axis=-1)
        return critical * np.sqrt(np.maximum(variance, 0))

    ends = values - reach(weights < 0), values + reach(weights > 0)
    return IntervalEstimates(values, errors, np.stack(ends, axis=-1))
