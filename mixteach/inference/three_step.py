"""`three_step`: class means of an outside outcome, corrected for classification error."""

import warnings
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Literal, get_args

import numpy as np

from mixteach.core.checks import FloatArray
from mixteach.core.subject import TieRule
from mixteach.files import read_posteriors
from mixteach.inference.adjusted import Adjusted
from mixteach.inference.batches import Seed
from mixteach.inference.bch import bch_intervals, bch_means, require_solvable
from mixteach.inference.both_steps import Uncertainty, resampled_estimates
from mixteach.inference.design import sampled
from mixteach.inference.equal_means import EqualMeans, equal_means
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
from mixteach.inference.result import Contrast, Effect, ThreeStep
from mixteach.inference.studies import Studies
from mixteach.inference.third_step import tally
from mixteach.posteriors import Posteriors
from mixteach.tables import Column, InputError, Option, Terms, asks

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
    adjust: Any = None,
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

    `adjust` gives covariates, as for `class_regression`. The classes are then compared at
    the same values of those: their averages over all the subjects.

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
    if isinstance(adjust, list | tuple) and not adjust:
        adjust = None
    posteriors = read_posteriors(
        source,
        outcome=outcome,
        covariates=adjust,
        data=data,
        weights=weights,
        weight_type=weight_type,
        clusters=clusters,
        id=id,
        missing=missing,
    )
    fit = source if is_fit(source) and resamples else None
    covariates = () if adjust is None else posteriors.covariates
    result = correct(
        posteriors, fit, method, ties, level, resamples, seed, progress, covariates
    )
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
    adjust: Sequence[Column] = (),
) -> ThreeStep:
    """`three_step` for posteriors that carry their outcome, and any `fit` to repeat."""
    if method not in ("bch", "ml"):
        raise ValueError(f'method is {method!r}; give "bch" or "ml".')
    if adjust and method == "ml":
        raise InputError("Only BCH can adjust", "give ", Option("method", "bch"))
    as_level(level)
    classes, values = posteriors.posterior.shape[1], posteriors.outcome
    if classes > MAX_CLASSES:
        raise InputError(
            f"{posteriors.source} has {classes} classes, and the limit is {MAX_CLASSES}",
            "check that it has a row per subject and a column per class",
        )
    if values is None:
        raise InputError("There is no outcome", "give one with ", Option("outcome"))
    for one in adjust:
        if np.array_equal(one.values, values, equal_nan=True):
            raise InputError(f"{one.name} is the outcome itself", "leave it out of adjust")
    absent = np.isnan([values, *(one.values for one in adjust)]).sum(axis=0) > 0
    weights, design = sampled(posteriors, ~absent)
    seen = values[weights > 0]
    if not seen.size:
        what = "outcome, or a covariate," if adjust else "outcome"
        raise InputError(
            f"{what} is missing for every subject", "give at least some values"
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
    terms = Terms(adjust, weights) if adjust else None
    estimator, conditional, test = _analysis(study, method, terms)
    doubt, failed = Uncertainty(conditional), 0
    if fit is not None:
        conditional(level)  # what cannot be estimated is refused before the long wait
        run = Resampling(fit, resamples, level, seed, progress, design.clusters)
        (draws,) = resampled_estimates(run, [estimator], study, rule)
        failed = run.count_failures(len(draws))
        doubt = Uncertainty(conditional, draws, resamples)

    at_level = partial(_in_units, doubt, classes, low, unit)
    points, errors, intervals = found = at_level(level)
    rows = [Effect(a, b, (c, d)) for a, b, c, d in np.column_stack(found).tolist()]
    names, pairs = quantity_names(posteriors.class_names), class_pairs(classes)
    return ThreeStep(
        method,
        points[:classes],
        errors[:classes],
        intervals[:classes],
        tuple(
            Contrast(pair, *rows[row], level, fit is None, names[row])
            for row, pair in enumerate(pairs, start=classes)
        ),
        risk_ratios(found, classes) if risks else (),
        dict(zip(terms.names[1:] if terms else (), rows[len(names) :], strict=True)),
        *test,
        level=level,
        **tally(posteriors, study, absent),
        resamples=0 if fit is None else resamples,
        failed=failed,
        cautions=_outside_range(points[:classes], low, high, posteriors.class_names),
        _at_level=at_level,
    )


def _analysis(
    study: Studies, method: Method, terms: Terms | None
) -> tuple[
    Callable[[Studies], FloatArray], Callable[[float], IntervalEstimates], EqualMeans
]:
    """How to estimate from resamples, how to make conditional intervals, and the test."""
    if terms:
        adjusted = Adjusted(study, terms)
        adjusted.require_an_answer()
        hard = adjusted.of_labels()
        test = equal_means(hard.labels, adjusted=hard.estimates())
        return lambda studies: Adjusted(studies, terms).values, adjusted.intervals, test
    labels, rows = LabelMeans(study), quantities(study.tau.shape[1]).T
    means = bch_means if method == "bch" else ml_means
    conditional = partial(bch_intervals, labels) if method == "bch" else partial(_ml, study)
    return lambda studies: means(studies) @ rows, conditional, equal_means(labels)


def _in_units(
    doubt: Uncertainty, classes: int, low: float, unit: float, level: float
) -> IntervalEstimates:
    """From the scale of 0 to 1. The means come first, and only they have an offset."""
    values, errors, intervals = (part * unit for part in doubt.at(level))
    values[:classes] += low
    intervals[:classes] += low
    return IntervalEstimates(values, errors, intervals)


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
