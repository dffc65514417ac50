"""`three_step`: class means of an outside outcome, corrected for classification error."""

import warnings
from typing import Any, Literal, get_args

import numpy as np

from mixteach.core.checks import FloatArray
from mixteach.core.subject import TieRule
from mixteach.files import read_posteriors
from mixteach.inference.batches import Seed
from mixteach.inference.bch import bch_intervals, bch_means, require_solvable
from mixteach.inference.both_steps import resampled_estimates, with_first_step
from mixteach.inference.design import sampled
from mixteach.inference.equal_means import equal_means
from mixteach.inference.estimates import (
    IntervalEstimates,
    as_level,
    class_pairs,
    quantities,
    quantity_names,
)
from mixteach.inference.labels import LabelMeans
from mixteach.inference.ml import ml_intervals, ml_means
from mixteach.inference.ratios import risk_ratios
from mixteach.inference.resampling import RESAMPLES, Resampling, is_fit
from mixteach.inference.result import Contrast, ThreeStep
from mixteach.inference.studies import Studies
from mixteach.inference.third_step import tally
from mixteach.posteriors import Posteriors
from mixteach.tables import InputError, Option, asks

Method = Literal["bch", "ml"]

MAX_CLASSES = 100


@asks
def three_step(
    source: Any,
    outcome: Any,
    data: Any = None,
    weights: Any = None,
    weight_type: str | None = None,
    clusters: Any = None,
    *,
    method: Method = "bch",
    id: str | None = None,
    missing: Any = None,
    ties: TieRule | None = None,
    level: float = 0.95,
    resamples: int = RESAMPLES,
    seed: Seed = 0,
    progress: bool = True,
) -> ThreeStep:
    """Each class's mean outcome, with contrasts, intervals and a test of equal means.

    `source` is a fit, a file, what `read_posteriors` returns, a data frame or an array.
    Given a fit, both steps are repeated on `resamples` bootstrap samples. The others
    cannot be refitted, so their intervals are conditional on the posteriors.

    `outcome`, `weights` and `clusters` are values, or columns of `data` or of the source.
    They are matched to the subjects by id. `weight_type` is "frequency" or "sampling". An
    outcome of NaN, or of a code in `missing`, leaves that subject out.

    Both methods assume that, within a class, the outcome is independent of the record used
    to classify. The means and intervals of "ml" also take it to be normal in each class.

    >>> tau = [[0.9, 0.1], [0.9, 0.1], [0.2, 0.8], [0.2, 0.8]]
    >>> three_step(tau, [9, 13, 16, 20]).means
    array([10., 20.])
    """
    if isinstance(data, str) and data in get_args(Method):
        raise InputError(
            f"data, the third argument, is the text {data!r}",
            *("give a table there, and name the method, as in ", Option("method", data)),
        )
    posteriors = read_posteriors(
        source,
        outcome=outcome,
        data=data,
        weights=weights,
        weight_type=weight_type,
        clusters=clusters,
        id=id,
        missing=missing,
    )
    fit = source if is_fit(source) and resamples else None
    result = correct(posteriors, fit, method, ties, level, resamples, seed, progress)
    for caution in result.cautions:
        warnings.warn(caution, stacklevel=3)
    return result


def correct(
    posteriors: Posteriors,
    fit: Any = None,
    method: Method = "bch",
    ties: TieRule | None = None,
    level: float = 0.95,
    resamples: int = RESAMPLES,
    seed: Seed = 0,
    progress: bool = True,
) -> ThreeStep:
    """`three_step` for posteriors that carry their outcome, and any `fit` to repeat."""
    if method not in ("bch", "ml"):
        raise ValueError(f'method is {method!r}; give "bch" or "ml".')
    as_level(level)
    classes, values = posteriors.posterior.shape[1], posteriors.outcome
    if classes > MAX_CLASSES:
        raise InputError(
            f"{posteriors.source} has {classes} classes, and the limit is {MAX_CLASSES}",
            "check that it has a row per subject and a column per class",
        )
    if values is None:
        raise InputError("There is no outcome", "give one with ", Option("outcome"))
    absent = np.isnan(values)
    weights, design = sampled(posteriors, ~absent)
    seen = values[weights > 0]
    if not seen.size:
        raise InputError(
            "outcome is missing for every subject", "give at least some values"
        )
    # Work on a scale of 0 to 1, so that neither units nor an offset can cost precision.
    risks = bool(((seen == 0) | (seen == 1)).all())
    low, high = (0.0, 1.0) if risks else (seen.min(), seen.max())
    unit = high - low
    standard = (np.where(weights > 0, values, low) - low) / (unit or 1)

    rule = posteriors.tie_rule if ties is None else ties
    study = Studies.stack(posteriors.posterior[None], standard, weights, rule, design)
    require_solvable(study, " with an outcome" if absent.any() else "")
    _require_clusters(study)
    labels = LabelMeans(study)
    found = bch_intervals(labels, level) if method == "bch" else _ml(study, level)
    found, failed = found.of_study(0), 0
    if fit is not None:
        run = Resampling(fit, resamples, level, seed, progress, design.clusters)
        estimator = bch_means if method == "bch" else ml_means
        (draws,) = resampled_estimates(run, [estimator], study, rule)
        failed = run.count_failures(len(draws))
        found = with_first_step(found, draws @ quantities(classes).T, level)

    points, errors, intervals = (part * unit for part in found)
    means = points[:classes] + low
    contrasts = tuple(
        Contrast(
            pair,
            float(points[row]),
            float(errors[row]),
            (*intervals[row].tolist(),),
            level,
            conditional=fit is None,
            name=quantity_names(posteriors.class_names)[row],
        )
        for row, pair in enumerate(class_pairs(classes), start=classes)
    )
    return ThreeStep(
        method,
        means,
        errors[:classes],
        intervals[:classes] + low,
        contrasts,
        risk_ratios(found, classes) if risks else (),
        *equal_means(labels),
        level=level,
        **tally(posteriors, study, absent),
        resamples=0 if fit is None else resamples,
        failed=failed,
        cautions=_outside_range(means, low, high, posteriors.class_names),
    )


def _require_clusters(study: Studies) -> None:
    if study.design.clusters is not None and (study.units < 1 + 1e-9).any():
        raise InputError(
            f"Everyone assigned to class {study.units.argmin() + 1} is in one cluster, so "
            "a difference between classes cannot be told from one between clusters",
            "a comparison needs each class to appear in two clusters or more",
        )


def _ml(study: Studies, level: float) -> IntervalEstimates:
    remedy = "use ", Option("method", "bch")
    if study.binary:
        kind = "binary" if np.ptp(study.outcome[study.weights > 0]) else "constant"
        raise InputError(
            f"outcome is {kind}, and ML fits a normal curve in each class", *remedy
        )
    found = ml_intervals(study, level)
    if np.isnan(found.values).any():
        raise InputError(
            "outcome: the ML fit has no proper maximum, because a class's normal curve "
            "collapses onto one value or onto tied values",
            *remedy,
        )
    return found


def _outside_range(
    means: FloatArray, low: float, high: float, names: list[str]
) -> tuple[str, ...]:
    slack = 1e-9 * (high - low)
    return tuple(
        f"The corrected mean of {names[k]}, {means[k]:.4g}, lies outside the "
        f"outcome's range of {low:.4g} to {high:.4g}. BCH weights can be negative, so "
        "chance can carry a mean past the range when a class is small or poorly "
        "separated; so can an outcome that depends on the record used to classify. "
        "It is given as computed, since clipping would bias it."
        for k in np.flatnonzero((means < low - slack) | (means > high + slack))
    )
