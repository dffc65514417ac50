"""How the rows of a study were sampled, which decides what counts as independent."""

from dataclasses import dataclass

import numpy as np

from mixteach.core.checks import FloatArray, IntArray
from mixteach.posteriors import Posteriors
from mixteach.tables.doubts import Reading


@dataclass(frozen=True)
class Design:
    """By default, each row is one subject, sampled independently of the others."""

    frequencies: FloatArray | None = None  # (N,): how many subjects each row stands for
    clusters: IntArray | None = None  # (N,): each row's cluster, numbered from 0

    def by_subject(self, terms: FloatArray) -> FloatArray:
        """Rows' terms, scaled so that their squares sum as those of the subjects would."""
        if self.frequencies is None:
            return terms
        return terms / np.sqrt(np.maximum(self.frequencies, 1e-300))

    def by_unit(self, terms: FloatArray) -> FloatArray:
        """Rows' terms, on the last axis, as independent terms: a total for each cluster."""
        if self.clusters is None:
            return self.by_subject(terms)
        rows = terms.reshape(-1, terms.shape[-1])
        totals = np.array([np.bincount(self.clusters, row) for row in rows], float)
        return totals.reshape(*terms.shape[:-1], -1)


INDEPENDENT = Design()


def sampled(posteriors: Posteriors, used: np.ndarray) -> tuple[FloatArray, Design]:
    """Each row's weight, which is 0 unless it is `used`, and the study's design."""
    posteriors.ask_for_weight_type(reading := Reading())
    reading.settle()
    weights, counted = posteriors.weights, posteriors.weight_type == "frequency"
    design = Design(weights if counted else None, posteriors.clusters)
    return used * (1.0 if weights is None else weights / weights.max()), design
