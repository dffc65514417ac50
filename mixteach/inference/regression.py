"""`class_regression`: who is in each class, corrected for classification error."""

from functools import partial
from typing import Any

import numpy as np
from scipy.special import chdtrc, fdtrc, stdtrit

from mixteach.core.checks import FloatArray
from mixteach.core.subject import TieRule
from mixteach.files import read_posteriors
from mixteach.inference.batches import Seed
from mixteach.inference.bch import require_solvable
from mixteach.inference.both_steps import Uncertainty, resampled_estimates
from mixteach.inference.design import sampled
from mixteach.inference.estimates import IntervalEstimates, as_level
from mixteach.inference.multinomial import Multinomial, maximise
from mixteach.inference.odds_ratios import ClassRegression
from mixteach.inference.resampling import RESAMPLES, Resampling, is_fit
from mixteach.inference.studies import Studies
from mixteach.inference.third_step import tally
from mixteach.posteriors import Posteriors
from mixteach.tables import InputError, Option, Terms, asks

MAX_CLASSES = 20
# Doubt of this much in the log-odds, a factor of 3,000, is as good as no bound at all.
UNBOUNDED = 8.0


class Separation(InputError):
    """The likelihood has no finite maximum, or none that the data can locate."""


@asks
def class_regression(
    source: Any,
    covariates: Any,
    data: Any = None,
    weights: Any = None,
    weight_type: str | None = None,
    clusters: Any = None,
    *,
    id: str | None = None,
    missing: Any = None,
    ties: TieRule | None = None,
    level: float = 0.95,
    resamples: int = RESAMPLES,
    seed: Seed = 0,
    progress: bool = True,
) -> ClassRegression:
    """How covariates change the odds of each class against class 1: the ML three-step.

    `covariates` is a data frame, a Series, an array, or names of columns in `data` or in
    the source. Words and categoricals are set against their first level. A subject who
    lacks any covariate is left out. The other arguments are those of `three_step`, and
    given a fit, both steps are repeated on `resamples` bootstrap samples.

    It assumes that the covariates act on the record only through the class.

    >>> tau = [[0.9, 0.1]] * 50 + [[0.1, 0.9]] * 50
    >>> smokes = [0] * 35 + [1] * 15 + [0] * 15 + [1] * 35
    >>> result = class_regression(tau, {"smokes": smokes})
    >>> print(result.odds_ratios.round(2))
            class 2
    smokes      9.0
    """
    posteriors = read_posteriors(
        source,
        covariates=covariates,
        data=data,
        weights=weights,
        weight_type=weight_type,
        clusters=clusters,
        id=id,
        missing=missing,
    )
    fit = source if is_fit(source) and resamples else None
    return regress(posteriors, fit, ties, level, resamples, seed, progress)


def regress(
    posteriors: Posteriors,
    fit: Any = None,
    ties: TieRule | None = None,
    level: float = 0.95,
    resamples: int = RESAMPLES,
    seed: Seed = 0,
    progress: bool = True,
) -> ClassRegression:
    """`class_regression` for posteriors that carry covariates, and any `fit` to repeat."""
    as_level(level)
    classes = posteriors.posterior.shape[1]
    if not 2 <= classes <= MAX_CLASSES:
        raise InputError(
            f"A regression takes 2 to {MAX_CLASSES} classes, and {posteriors.source} has "
            f"{classes}",
            "check that it has a row per subject and a column per class",
        )
    if not posteriors.covariates:
        raise InputError("There is no covariate", "give one with ", Option("covariates"))
    absent = np.isnan([one.values for one in posteriors.covariates]).sum(axis=0) > 0
    weights, design = sampled(posteriors, ~absent)
    if not weights.any():
        raise InputError("No subject has all the covariates", "leave the emptiest out")
    names = posteriors.class_names
    terms = Terms(posteriors.covariates, weights)
    rule = posteriors.tie_rule if ties is None else ties
    study = Studies.stack(posteriors.posterior[None], np.zeros(1), weights, rule, design)
    require_solvable(study, " with the covariates" if absent.any() else "")
    _require_clusters(study, (classes - 1) * len(terms.names))

    counts = tally(posteriors, study, absent)
    counted = posteriors.weights is None or design.frequencies is not None
    subjects = counts["n"] if counted and design.clusters is None else None
    hard_beta, hard_covariance = _estimate(study, terms, names, subjects, corrected=False)
    hard = _wald(hard_beta, hard_covariance, terms, study.most_freedom, level).of_study(0)
    beta, covariance = _estimate(study, terms, names, subjects, corrected=True)
    doubt, failed = (
        Uncertainty(partial(_wald, beta, covariance, terms, study.most_freedom)),
        0,
    )
    if fit is not None:
        run = Resampling(fit, resamples, level, seed, progress, design.clusters)
        (draws,) = resampled_estimates(run, [lambda s: _draws(s, terms)], study, rule)
        failed = run.count_failures(len(draws))
        doubt = doubt._replace(draws=draws, resamples=resamples)
    return ClassRegression(
        terms.names,
        _bounded(doubt, terms, level),
        hard,
        _no_effect(hard_beta, hard_covariance, study.most_freedom),
        level=level,
        **counts,
        resamples=0 if fit is None else resamples,
        failed=failed,
        _at_level=partial(_bounded, doubt, terms),
    )


def _require_clusters(study: Studies, coefficients: int) -> None:
    if study.most_freedom < coefficients:
        raise InputError(
            f"{study.most_freedom + 1:.0f} clusters are too few for the variances of "
            f"{coefficients} coefficients",
            "use fewer covariates",
        )


def _estimate(
    study: Studies, terms: Terms, names: list[str], subjects: int | None, corrected: bool
) -> tuple[FloatArray, FloatArray]:
    """Coefficients of `terms.x` and their covariance, with D fixed.

    That is the inverse information for so many independent `subjects`, and a sandwich
    without them, which allows for sampling weights and clusters.
    """
    model = Multinomial.start(study, terms.x, corrected)
    beta, converged = maximise(model)
    model = model.at(beta)
    variances, axes = np.linalg.eigh(model.information[0])
    inverse = axes / np.maximum(variances, 1e-15) @ axes.T
    plain = inverse / (subjects or study.subjects.sum())
    doubt = 2 * _errors(plain, terms).reshape(beta[0].shape)[:, 1:] * terms.change
    if not converged[0] or doubt.max() > UNBOUNDED:
        k, j = np.unravel_index(doubt.argmax(), doubt.shape)
        raise _separated(terms.names[j + 1], names[k + 1], names[0], corrected)
    if subjects:
        return beta[0], plain
    scores = (model.residuals[0][:, None] * terms.x).reshape(beta.size, -1)
    influence = inverse @ study.design.by_unit(scores)
    return beta[0], influence @ influence.T * (1 + 1 / study.most_freedom)


def _separated(term: str, one: str, first: str, corrected: bool) -> Separation:
    how = "once classification error is allowed for, " if corrected else ""
    return Separation(
        f"Separation: {how}some values of {term!r} leave nobody, or almost nobody, in "
        f"{one} or in {first}, so the data set no bound on its odds ratio",
        "merge rare categories, leave that covariate out, or fit fewer classes",
    )


def _errors(covariance: FloatArray, terms: Terms) -> FloatArray:
    change = np.kron(np.eye(len(covariance) // len(terms.x)), terms.to_own_units)
    return np.sqrt(np.einsum("ij,ij->j", change, covariance @ change))


def _wald(
    beta: FloatArray, covariance: FloatArray, terms: Terms, freedom: float, level: float
) -> IntervalEstimates:
    values, errors = (
        (beta @ terms.to_own_units).reshape(1, -1),
        _errors(covariance, terms)[None],
    )
    reach = stdtrit(min(freedom, 1e9), (1 + level) / 2) * errors
    return IntervalEstimates.reaching(values, errors, reach[..., None])


def _draws(studies: Studies, terms: Terms) -> FloatArray:
    """A resample with separation is kept: it lies in a tail, which is what is wanted."""
    beta, _ = maximise(Multinomial.start(studies, terms.x, corrected=True))
    draws = (beta @ terms.to_own_units).reshape(len(beta), -1)
    return np.where(studies.solvable[:, None], draws, np.nan)


def _bounded(doubt: Uncertainty, terms: Terms, level: float) -> IntervalEstimates:
    """An end that separated resamples set says only where their search stopped."""
    values, errors, intervals = found = doubt.at(level)
    if doubt.draws is None:
        return found
    change = np.resize([0, *terms.change], len(values))
    open_ended = abs(intervals - values[:, None]) * change[:, None] > UNBOUNDED
    return IntervalEstimates(
        values,
        np.where(open_ended.any(axis=1), np.inf, errors),
        np.where(open_ended, [-np.inf, np.inf], intervals),
    )


def _no_effect(beta: FloatArray, covariance: FloatArray, freedom: float) -> float:
    """Wald's p for the labels, which cannot depend on covariates unless the classes do."""
    is_slope = np.resize(np.arange(beta.shape[1]) > 0, beta.size)
    slopes, count = beta.ravel()[is_slope], int(is_slope.sum())
    wald = slopes @ np.linalg.pinv(covariance[np.ix_(is_slope, is_slope)]) @ slopes
    if np.isinf(freedom):
        return float(chdtrc(count, wald))
    left = freedom - count + 1
    return float(fdtrc(count, left, wald * left / (freedom * count)))
