"""The report's numbers, as plain values ready for JSON. What is undefined is None."""

from dataclasses import replace
from typing import Any

import numpy as np

import mixteach as mt
from mixteach.core.checks import FLOAT_NOISE, FloatArray, IntArray
from mixteach.posteriors import Posteriors

Summary = dict[str, Any]

ROUNDED = 1e-9  # a row sum further than this from 1 was rounded when it was written
BINS = 20
LISTED = 10  # how many of the most ambiguous subjects are named
# Places at which to count subjects. None of them is a pass mark.
CUTS = (0.5, 0.7, 0.9)
DIFFUSE, EXTREME, NEAR = 0.7, 0.999, 0.05


def plain(values: Any) -> Any:
    """NumPy numbers as Python's own, with None for NaN."""
    numbers = np.array(values, dtype=object)
    numbers[~np.isfinite(values)] = None
    return numbers.tolist()


def summarise(posteriors: Posteriors) -> Summary:
    tau, weights = posteriors.posterior, posteriors.weights
    classes, counts = tau.shape[1], posteriors.counts
    assigned = mt.modal_class(tau, posteriors.tie_rule)
    largest, entropy = 1 - mt.modal_error(tau), mt.entropy(tau)
    tied = (tau >= largest[:, None] - FLOAT_NOISE).sum(axis=1) > 1
    expected = mt.expected_counts(tau, weights)
    hard = mt.hard_counts(tau, weights, ties=posteriors.tie_rule)
    if posteriors.weight_type == "frequency":
        hard = hard.astype(np.int64)
    average = mt.average_posterior(tau, weights, ties=posteriors.tie_rule)
    matrix = mt.classification_matrix(tau, weights, ties=posteriors.tie_rule)

    def mean(values: np.ndarray) -> float:
        return float(np.average(values, weights=weights))

    normalized = entropy / np.log(classes) if classes > 1 else None
    shares = expected / expected.sum()
    return {
        **_provenance(posteriors),
        "n": int(counts.sum()),
        "rows": len(tau),
        "classes": classes,
        "expected_counts": plain(expected),
        "hard_counts": plain(hard),
        "ties": int(counts[tied].sum()),
        "tie_rule": "first" if posteriors.ties is None else "file",
        "mean_modal_error": 1 - mean(largest),
        "mean_entropy": mean(entropy),
        "mean_normalized_entropy": None if normalized is None else mean(normalized),
        "relative_entropy": None if normalized is None else 1 - mean(normalized),
        "average_posterior": plain(average),
        "classification_matrix": plain(matrix),
        "diffuse_share": mean(largest < DIFFUSE - ROUNDED),
        "extreme_share": mean(largest >= EXTREME - ROUNDED),
        "near_prevalence_share": mean(_near(tau, shares)),
        "only_labels": bool(largest.min() >= 1),
        "by_assigned_class": None
        if normalized is None
        else _by_class(assigned, largest, normalized, weights, hard),
        "most_ambiguous": _most_ambiguous(posteriors, assigned, largest, entropy),
    }


def _provenance(posteriors: Posteriors) -> Summary:
    names, clusters, sums = posteriors.names, posteriors.clusters, posteriors.row_sums
    sums = np.ones(1) if sums is None else sums
    subjects, own_names = posteriors.subjects, posteriors.class_names
    numbered = replace(posteriors, named_classes=()).class_names
    return {
        "source": posteriors.source,
        "class_names": own_names if own_names != numbered else None,
        "columns": list(names.probabilities),
        "id_column": subjects.id_name if subjects.has_ids else None,
        "weight_column": names.weights,
        "weight_type": posteriors.weight_type,
        "cluster_column": names.clusters,
        "clusters": None if clusters is None else int(clusters.max()) + 1,
        "notes": list(posteriors.notes),
        "left_out": len(posteriors.left_out),
        "left_out_ids": posteriors.left_out,
        "repeated_ids": posteriors.origin.repeats if posteriors.origin else 0,
        "row_sum_range": [float(sums.min()), float(sums.max())],
        "rounded_rows": int(np.count_nonzero(abs(sums - 1) > ROUNDED)),
    }


def _near(tau: FloatArray, shares: FloatArray) -> np.ndarray:
    """Who has a posterior that hardly differs from the class shares."""
    near = np.ones(len(tau), bool)
    for column, share in zip(tau.T, shares, strict=True):
        # A rare class's share is itself small, so nearness is also judged in proportion.
        reach = min(NEAR, share / 2) + ROUNDED
        near &= (column >= share - reach) & (column <= share + reach)
    return near


def _by_class(
    assigned: IntArray,
    largest: FloatArray,
    normalized: FloatArray,
    weights: FloatArray | None,
    hard: np.ndarray,
) -> Summary:
    classes = len(hard)
    size = np.where(hard > 0, hard, np.nan)

    def mean(values: FloatArray) -> Any:
        counted = values if weights is None else values * weights
        return plain(np.bincount(assigned, counted, classes) / size)

    def shares(band: np.ndarray, bands: int) -> FloatArray:
        counts = np.bincount(assigned * bands + band, weights, classes * bands)
        return counts.reshape(classes, bands) / size[:, None]

    def histogram(values: FloatArray, low: float) -> Summary:
        band = ((values + (ROUNDED - low)) * (BINS / (1 - low))).astype(np.intp)
        return {
            "edges": plain(np.linspace(low, 1, BINS + 1)),
            "shares": plain(shares(band.clip(0, BINS - 1), BINS)),
        }

    cuts = [cut for cut in CUTS if cut > 1 / classes]
    cuts_passed = np.zeros(len(largest), np.int8)
    for cut in cuts:
        cuts_passed += largest >= cut - ROUNDED
    below = shares(cuts_passed, len(cuts) + 1).cumsum(axis=1)
    return {
        "mean_largest": mean(largest),
        "mean_normalized_entropy": mean(normalized),
        "share_below": {str(cut): plain(below[:, place]) for place, cut in enumerate(cuts)},
        "largest_histogram": histogram(largest, 1 / classes),
        "entropy_histogram": histogram(normalized, 0),
    }


def _most_ambiguous(
    posteriors: Posteriors, assigned: IntArray, largest: FloatArray, entropy: FloatArray
) -> list[Summary]:
    """Those whose largest probability is least; among equals, the first in the file."""
    last = min(LISTED, len(largest)) - 1
    bar = np.partition(largest, last)[last] + ROUNDED
    rows = np.flatnonzero((largest <= bar) & (largest < 1))
    rows = rows[np.argsort(largest[rows].round(9), kind="stable")][:LISTED]
    return [
        {
            "id": name,
            "assigned_class": int(assigned[row]) + 1,
            "largest": float(largest[row]),
            "entropy": float(entropy[row]),
            "posterior": plain(posteriors.posterior[row]),
        }
        for row, name in zip(rows, posteriors.subjects.ids_of(rows), strict=True)
    ]
