"""The Gaussian's formulas, for columns that are independent or correlated within a class.

Each holds z, columns × subjects in standard units, with NaN for a missing cell. A log
density is linear in z's powers, so both steps of EM are matrix products.
"""

from functools import cached_property

import numpy as np

from mixteach.core.checks import FloatArray, IntArray
from mixteach.models.blocks.block import summed
from mixteach.models.matrices import (
    cholesky,
    identity_like,
    invert,
    outer,
    product,
)


class Independent:
    """The spread is each column's log SD."""

    def __init__(self, z: FloatArray) -> None:
        self.z = z

    @cached_property
    def powers(self) -> FloatArray:
        z = np.nan_to_num(self.z)
        return np.vstack([~np.isnan(self.z), z, z**2])

    def sd(self, spread: FloatArray) -> FloatArray:
        return np.exp(spread)

    def correlate(
        self, spread: FloatArray, noise: FloatArray, classes: IntArray
    ) -> FloatArray:
        """Standard normal noise, given the spread of each subject's class in one fit."""
        return np.exp(spread)[:, classes] * noise

    def log_densities(self, mean: FloatArray, log_sd: FloatArray) -> FloatArray:
        """Σ over the cells seen of −(z − mean)² / 2sd² − log sd, multiplied out."""
        precision = np.exp(-2 * log_sd)
        linear = mean * precision
        factors = np.concatenate([-mean * linear / 2 - log_sd, linear, -precision / 2])
        return (factors.reshape(len(factors), -1).T @ self.powers).reshape(
            *mean.shape[1:3], -1
        )

    def sums(self, mean: object, log_sd: object, members: FloatArray | None) -> FloatArray:
        return summed(self.powers, members)

    def m_step(
        self, mean: object, log_sd: object, sums: FloatArray, equal: bool, least: FloatArray
    ) -> tuple[FloatArray, FloatArray]:
        count, total, squares = sums.reshape(3, -1, *sums.shape[1:])
        count = count + 1e-300
        average = total / count
        variance = _per_subject(squares - average * total, count, equal)
        return average, np.log(np.maximum(variance, least**2)) / 2

    def gradient(
        self, mean: FloatArray, log_sd: FloatArray, sums: FloatArray
    ) -> FloatArray:
        count, total, squares = sums.reshape(3, -1, *sums.shape[1:])
        precision = np.exp(-2 * log_sd)
        by_log_sd = (squares - 2 * mean * total + count * mean**2) * precision - count
        return np.concatenate([(total - count * mean) * precision, by_log_sd])


class Correlated:
    """The spread is the log of the diagonal of L, and then the entries below it, where
    the covariance is LL′.

    A subject's density is that of the cells seen. With P the inverse of their covariance,
    padded with zeros, and u = P (z − mean), its logarithm has the derivative u in the mean
    and (uu′ − P) / 2 in the covariance. Subjects who lack the same cells share P.
    """

    def __init__(self, z: FloatArray) -> None:
        self.z, self.size = z, len(z)
        self.below = np.tri(len(z), k=-1, dtype=bool)

    @cached_property
    def groups(self) -> tuple[FloatArray, np.ndarray, list[np.ndarray]]:
        """The patterns of cells seen, the one that each subject has, and who has each."""
        keys = np.packbits(np.ascontiguousarray(np.isnan(self.z).T), axis=1)
        keys = keys.view(f"V{keys.shape[1]}").ravel()
        _, first, pattern = np.unique(keys, return_index=True, return_inverse=True)
        rows = np.split(
            np.argsort(pattern, kind="stable"), np.bincount(pattern).cumsum()[:-1]
        )
        return 1.0 * ~np.isnan(self.z[:, first]), pattern, rows

    @cached_property
    def x(self) -> FloatArray:
        return np.vstack([np.ones(self.z.shape[1]), np.nan_to_num(self.z)])

    def _products(self, rows: np.ndarray) -> FloatArray:
        return outer(self.x.take(rows, axis=1)).reshape(-1, len(rows))

    def factor(self, spread: FloatArray) -> FloatArray:
        factor = np.zeros((self.size, *spread[: self.size].shape))
        factor[np.diag_indices(self.size)] = np.exp(spread[: self.size])
        factor[self.below] = spread[self.size :]
        return factor

    def sd(self, spread: FloatArray) -> FloatArray:
        return np.sqrt((self.factor(spread) ** 2).sum(axis=1))

    def correlate(
        self, spread: FloatArray, noise: FloatArray, classes: IntArray
    ) -> FloatArray:
        for k, factor in enumerate(np.moveaxis(self.factor(spread), 2, 0)):
            noise[:, classes == k] = factor @ noise[:, classes == k]
        return noise

    def covariance(self, spread: FloatArray) -> FloatArray:
        factor = self.factor(spread)
        return product(factor, factor.swapaxes(0, 1))

    def _by_pattern(
        self, mean: FloatArray, spread: FloatArray
    ) -> tuple[FloatArray, FloatArray]:
        """The matrix that turns x = (1, z) into u, and the log determinant."""
        both_seen = outer(self.groups[0][:, None, None])
        padded = np.where(both_seen, self.covariance(spread), identity_like(both_seen))
        precision, log_determinant = invert(padded)
        precision *= both_seen
        to_u = np.hstack([-product(precision, mean[:, None]), precision])
        return to_u, log_determinant

    def log_densities(self, mean: FloatArray, spread: FloatArray) -> FloatArray:
        to_u, log_determinant = self._by_pattern(mean, spread)
        # (z − mean)′u, as a quadratic form in x.
        form = np.vstack([-product(mean[None], to_u), to_u])
        form[0, 0] += log_determinant
        factors = -form.reshape((self.size + 1) ** 2, -1, form.shape[-1]).T / 2
        log_f = np.empty((factors.shape[1], self.z.shape[1]))
        for its_factors, rows in zip(factors, self.groups[2], strict=True):
            log_f[:, rows if len(factors) > 1 else slice(None)] = (
                its_factors @ self._products(rows)
            )
        return log_f.reshape(*mean.shape[1:3], -1)

    def sums(
        self, mean: FloatArray, spread: FloatArray, members: FloatArray | None
    ) -> FloatArray:
        """Of 1, u and uu′ − P."""
        to_u, (_, pattern, groups) = self._by_pattern(mean, spread)[0], self.groups
        if members is None:
            to_u = to_u[..., pattern]
            u = product(to_u, self.x[:, None, None, None])[:, 0]
            count, squares = np.ones(u.shape[1:]), outer(u)
        else:
            each = [summed(self._products(rows), members.take(rows, 2)) for rows in groups]
            moments = np.concatenate(each, axis=3).reshape(self.size + 1, *to_u.shape[1:])
            u_x = product(to_u, moments)
            count, u, squares = moments[0, 0], u_x[:, 0], product(u_x, to_u.swapaxes(0, 1))
        excess = (squares - count * to_u[:, 1:]).reshape(-1, *count.shape)
        sums = np.concatenate([count[None], u, excess])
        return sums if members is None else sums.sum(axis=3, keepdims=True)

    def _unpacked(self, sums: FloatArray) -> tuple[FloatArray, FloatArray, FloatArray]:
        u, excess = sums[1 : self.size + 1], sums[self.size + 1 :]
        return sums[0] + 1e-300, u, excess.reshape(self.size, *u.shape)

    def m_step(
        self,
        mean: FloatArray,
        spread: FloatArray,
        sums: FloatArray,
        equal: bool,
        least: FloatArray,
    ) -> tuple[FloatArray, FloatArray]:
        """The mean and covariance of z, with missing cells drawn given those seen."""
        (count, u, excess), old = self._unpacked(sums), self.covariance(spread)
        shift = product(old, u[:, None])[:, 0] / count
        scatter = count * (old - outer(shift)) + product(product(old, excess), old)
        factor = cholesky(_per_subject(scatter, count, equal), least / 100)
        diagonal = np.log(factor[np.diag_indices(self.size)])
        return mean + shift, np.concatenate([diagonal, factor[self.below]])

    def gradient(
        self, mean: FloatArray, spread: FloatArray, sums: FloatArray
    ) -> FloatArray:
        _, u, excess = self._unpacked(sums)
        by_factor = product(excess, self.factor(spread))
        by_log = by_factor[np.diag_indices(self.size)] * np.exp(spread[: self.size])
        return np.concatenate([u, by_log, by_factor[self.below]])


def _per_subject(scatter: FloatArray, count: FloatArray, pooled: bool) -> FloatArray:
    if pooled:
        scatter, count = (each.sum(axis=-2, keepdims=True) for each in (scatter, count))
    return scatter / count
