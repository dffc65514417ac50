"""Starting points, as first guesses at who belongs with whom.

They are memberships, starts × classes × subjects, drawn with the
subjects sorted by their features, so the order of the data's rows makes no difference.
"""

import numpy as np

from mixteach.core.checks import FloatArray, IntArray
from mixteach.models.mixture import Mixture

SMALLEST_PATCH = 3
SAMPLE = 2000  # rows, on which larger data are searched


def sample(mixture: Mixture) -> Mixture:
    """Rows to try starts on: all of them or, of very many, a weighted sample.

    It takes remote subjects more often, since a small class would be among them.
    """
    rows = np.flatnonzero(mixture.weights[0])
    if len(rows) < 2 * SAMPLE:
        return mixture if len(rows) == mixture.rows else mixture.of(rows)
    features = _features(mixture)
    remoteness = np.einsum("jn,jn->n", features, features, dtype=float)
    rows = rows[np.lexsort([remoteness[rows], features[0, rows]])]
    remoteness = remoteness[rows]
    weights = mixture.weights[0, rows]
    chances = weights * (1 + remoteness / np.average(remoteness, weights=weights))
    chances = np.minimum(SAMPLE * chances / chances.sum(), 1)
    taken = np.diff(np.floor(chances.cumsum() + 0.5), prepend=0) > 0
    return mixture.of(rows[taken], (weights / chances)[taken])


def _features(mixture: Mixture) -> FloatArray:
    return np.vstack([block.features() for block in mixture.blocks])


class Starts:
    def __init__(self, mixture: Mixture, seed: int) -> None:
        features = _features(mixture)
        order = np.lexsort(features[::-1].round(9))
        self.features, self.weights = features[:, order], mixture.weights[0, order]
        self.remoteness = (self.features**2).sum(axis=0)
        self.unsort = np.argsort(order)
        self.classes = mixture.classes
        self.random = np.random.default_rng(seed)

    def draw(self, count: int) -> FloatArray:
        """A quarter are slices and a quarter clusters. The rest are slices with a patch."""
        quarter = count // 4
        if self.classes == 1 or not quarter:
            return self._memberships(self._slices(count, self.classes))
        rest = count - 2 * quarter
        plain = [self._slices(quarter, self.classes), self._clusters(quarter)]
        patched = np.where(self._patches(rest), 0, 1 + self._slices(rest, self.classes - 1))
        return self._memberships(np.vstack([*plain, patched]))

    def _memberships(self, labels: IntArray) -> FloatArray:
        chosen = labels[:, None, self.unsort] == np.arange(self.classes)[:, None]
        return chosen.astype(float)

    def _share_before(self, keys: FloatArray) -> FloatArray:
        """For each subject, the share of the sample that has a smaller key."""
        order = np.argsort(keys, axis=1, kind="stable")
        weights = self.weights[order]
        shares = np.empty_like(keys)
        np.put_along_axis(shares, order, weights.cumsum(axis=1) - weights, axis=1)
        return shares / self.weights.sum()

    def _slices(self, count: int, classes: int) -> IntArray:
        """Line the subjects up in a random direction and cut the line at random."""
        directions = self.random.normal(size=(count, len(self.features)))
        cuts = self.random.dirichlet(np.full(classes, 2.0), count).cumsum(axis=1)[:, :-1]
        if classes == 1:
            return np.zeros((count, len(self.weights)), np.intp)
        directions[0], cuts[0] = 1, np.arange(1, classes) / classes
        position = self._share_before(directions @ self.features)
        return (position[:, None] >= cuts[..., None]).sum(axis=1)

    def _spread(self, count: int) -> FloatArray:
        """Random numbers that cover 0 to 1 evenly, so that no region goes untried."""
        return (self.random.permutation(count) + self.random.random(count)) / count

    def _distances(self, chances: FloatArray) -> FloatArray:
        """Squared distances from one subject per start, drawn by these chances."""
        running = chances.cumsum(axis=1)
        draw = self._spread(len(running))[:, None] * running[:, -1:]
        centres = (running < draw).sum(axis=1)
        products = self.features[:, centres].T @ self.features
        squares = self.remoteness + self.remoteness[centres, None] - 2 * products
        return np.maximum(squares, 0)

    def _clusters(self, count: int) -> IntArray:
        """Each subject joins the nearest of centres drawn far apart, as in k-means++."""
        distances = [self._distances(np.tile(self.weights, (count, 1)))]
        for _ in range(1, self.classes):
            distances.append(self._distances(self.weights * np.min(distances, axis=0)))
        return np.argmin(distances, axis=0)

    def _patches(self, count: int) -> FloatArray:
        """One subject's neighbours, few or many: this is how a small class is found."""
        total = self.weights.sum()
        favours_the_fringe = np.arange(count)[:, None] % 4 == 0
        chances = self.weights * np.where(favours_the_fringe, self.remoteness**2, 1)
        distances = self._distances(chances)
        sizes = SMALLEST_PATCH * (total / 2 / SMALLEST_PATCH) ** self._spread(count) ** 0.5
        return self._share_before(distances) * total < sizes[:, None]
