"""A marker's visits, and the few numbers per subject that a normal likelihood needs."""

from typing import NamedTuple

import numpy as np

from mixteach.core.checks import FloatArray, IntArray


class Visits(NamedTuple):
    """The last axis has an entry per visit, in order of subject and then of time."""

    subject: IntArray
    time: FloatArray
    value: FloatArray
    x: FloatArray  # the terms that adjust the level

    def only(self, kept: np.ndarray) -> "Visits":
        return Visits._make(array[..., kept] for array in self)

    def of(self, chosen: IntArray) -> "Visits":
        """The visits of each chosen subject in turn, who are numbered afresh."""
        first, end = (np.searchsorted(self.subject, chosen + n) for n in (0, 1))
        subject = np.repeat(np.arange(len(chosen)), end - first)
        within = np.arange(len(subject)) - np.searchsorted(subject, subject)
        return self.only(first[subject] + within)._replace(subject=subject)

    def summaries(self, name: str, subjects: int) -> dict[str, FloatArray]:
        """Each subject's first, last, mean, lowest and highest value."""
        seen, first, visits = np.unique(self.subject, return_index=True, return_counts=True)
        found = np.full((5, subjects), np.nan)
        found[:, seen] = [
            self.value[first],
            self.value[first + visits - 1],
            np.add.reduceat(self.value, first) / visits,
            np.minimum.reduceat(self.value, first),
            np.maximum.reduceat(self.value, first),
        ]
        kinds = ("first", "last", "mean", "lowest", "highest")
        return {f"{kind} {name}": row for kind, row in zip(kinds, found, strict=True)}


class Curves(NamedTuple):
    """Each subject's own least-squares polynomial. With Z = QR the powers of their visit
    times, and W their marker and its adjusting terms:"""

    row: IntArray  # the subject's number among the `Visits`
    visits: FloatArray
    r: FloatArray  # R: powers × powers × subjects
    along: FloatArray  # Q′W, the part of W that a curve can follow
    across: FloatArray  # W′(I − QQ′)W, the squares and products of the rest

    @classmethod
    def through(
        cls, subject: IntArray, z: FloatArray, w: FloatArray, subjects: int
    ) -> "Curves":
        """By Gram–Schmidt. A subject with too few times gets rows of 0."""

        def total(terms: FloatArray) -> FloatArray:
            return np.bincount(subject, terms, subjects).astype(float)

        left, size = np.vstack([z, w]), len(z)
        r = np.zeros((size, len(left), subjects))
        for j in range(size):
            squares = total(left[j] ** 2)
            length = np.where(squares > 1e-20 * total(z[j] ** 2), np.sqrt(squares), np.inf)
            q = left[j] / length[subject]
            for k in range(j, len(left)):
                r[j, k] = total(q * left[k])
                left[k] -= q * r[j, k, subject]
        across = np.array([[total(a * b) for a in left[size:]] for b in left[size:]])
        return cls(np.arange(subjects), total(z[0]), r[:, :size], r[:, size:], across)
