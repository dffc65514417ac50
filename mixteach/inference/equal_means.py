"""The test that all classes have one mean.

If they have, then so has every group made from them, however many labels are wrong. So the
test compares the assigned classes. It needs no correction and no bootstrap, and it is the
same for BCH and ML.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import fdtrc, gammaln

from mixteach.core.checks import FloatArray, IntArray
from mixteach.inference import skew
from mixteach.inference.estimates import Estimates
from mixteach.inference.labels import LabelMeans

WELCH, FISHER = "Welch's test", "Fisher's exact test"
PLENTY = 30  # events and non-events expected in every class, for Welch's test to be safe
TABLES = 100_000  # Fisher's test lists up to this many; of more, it draws this many


class EqualMeans(NamedTuple):
    test: str
    statistic: float  # F; Fisher's test has none
    degrees_of_freedom: tuple[int, float]
    p_value: float


def equal_means(
    labels: LabelMeans, study: int = 0, adjusted: Estimates | None = None
) -> EqualMeans:
    """With covariates, `labels` are of what they leave, and `adjusted` has its variance."""
    means, size = labels.means[study], labels.size[study]
    common = np.average(means, weights=size)
    covariance = (adjusted or labels).covariance[study]
    counted = np.maximum(size, labels.studies.subjects[study])
    if not labels.studies.binary:
        growth, shifts = labels.growth[study], common - means
        added = skew.variance_at_one_mean(np.diag(covariance), growth, shifts)
        covariance = covariance + np.diag(added)
    elif len(means) > 1 and 0 < min(common, 1 - common) * counted.min() < PLENTY:
        whole = np.maximum(size.round(), 1)
        p_value = _fisher((means * whole).round().astype(np.int64), whole.astype(np.int64))
        return EqualMeans(FISHER, np.nan, (len(means) - 1, np.nan), p_value)
    return _welch(means, covariance, labels.freedom[study], labels.studies.most_freedom)


def _welch(
    means: FloatArray, covariance: FloatArray, freedom: FloatArray, most_freedom: float
) -> EqualMeans:
    gaps = np.diff(np.eye(len(means)), axis=0)
    count, differences, of_gaps = len(gaps), gaps @ means, gaps @ covariance @ gaps.T
    if not (count and np.isfinite(of_gaps).all()) or np.linalg.cond(of_gaps) > 1e14:
        return EqualMeans(WELCH, np.nan, (count, np.nan), np.nan)
    wald = differences @ np.linalg.solve(of_gaps, differences)
    # Each assigned class's part of the variance is known only as well as its size allows.
    variance = np.diag(covariance)
    fractions = variance * (gaps * np.linalg.solve(gaps * variance @ gaps.T, gaps)).sum(0)
    roughness = max(np.sum(fractions**2 / freedom), count * (count + 1) / 2 / most_freedom)
    statistic = float(wald / (count + 2 * roughness - 6 * roughness / (count + 2)))
    degrees = count, float(count * (count + 2) / (3 * roughness))
    return EqualMeans(WELCH, statistic, degrees, float(fdtrc(*degrees, statistic)))


def _fisher(events: IntArray, sizes: IntArray) -> float:
    """The chance of a split of the events among the classes no likelier than this one."""

    def log_ways(tables: np.ndarray) -> FloatArray:
        return -(gammaln(tables + 1) + gammaln(sizes - tables + 1)).sum(axis=-1)

    order = np.argsort(sizes)
    events, sizes = events[order], sizes[order]
    total, observed = events.sum(), log_ways(events) + 1e-7
    choices = np.minimum(sizes[:-1], total) + 1
    if choices.prod(dtype=float) > TABLES:
        drawn = np.random.default_rng(0).multivariate_hypergeometric(sizes, total, TABLES)
        return float((np.count_nonzero(log_ways(drawn) <= observed) + 1) / (TABLES + 1))
    tables = np.indices(choices.tolist()).reshape(len(choices), -1).T
    ways = log_ways(np.column_stack([tables, total - tables.sum(axis=1)]))
    return float(np.average(ways <= observed, weights=np.exp(ways - ways.max())))
