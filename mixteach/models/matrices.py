"""Many small symmetric matrices at once, with the rows and columns as the first two axes.

Elimination along those axes is several times as fast as LAPACK on each matrix in turn, and
a singular matrix gives NaN in its own trial rather than an error for them all.
"""

import numpy as np

from mixteach.core.checks import FloatArray


def product(first: FloatArray, second: FloatArray) -> FloatArray:
    return np.einsum("ij...,jk...->ik...", first, second)


def outer(vector: FloatArray) -> FloatArray:
    return vector[:, None] * vector


def identity_like(matrix: FloatArray) -> FloatArray:
    return np.eye(len(matrix)).reshape(matrix.shape[:2] + (1,) * (matrix.ndim - 2))


def invert(matrix: FloatArray) -> tuple[FloatArray, FloatArray]:
    """The inverse and the log determinant, by Gauss–Jordan elimination."""
    swept, log_determinant = matrix.copy(), np.zeros(matrix.shape[2:])
    for j in range(len(matrix)):
        pivot = swept[j, j].copy()
        row = swept[j] / pivot
        swept -= swept[:, [j]] * row
        swept[j] = swept[:, j] = row
        swept[j, j] = -1 / pivot
        log_determinant += np.log(pivot)
    return -swept, log_determinant


def cholesky(matrix: FloatArray, least: FloatArray) -> FloatArray:
    """The lower triangle L with LL′ = matrix, and no L[j, j] under `least[j]`."""
    left, factor = matrix.copy(), np.zeros(matrix.shape)
    for j in range(len(matrix)):
        factor[j, j] = np.sqrt(np.maximum(left[j, j], least[j] ** 2))
        factor[j + 1 :, j] = left[j + 1 :, j] / factor[j, j]
        left -= outer(factor[:, j])
    return factor


def lower_triangle(entries: FloatArray, size: int) -> FloatArray:
    """The matrix whose lower triangle has these entries, row by row."""
    matrix = np.zeros((size, size, *entries.shape[1:]))
    matrix[np.tri(size, dtype=bool)] = entries
    return matrix
