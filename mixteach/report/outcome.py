"""An external outcome's class means: two descriptions, the BCH correction, and its test."""

from typing import TYPE_CHECKING, Any

import numpy as np

from mixteach.core.sample import hard_means, soft_means
from mixteach.posteriors import Posteriors
from mixteach.report.intervals import limit, why_no_interval
from mixteach.report.summary import Summary, plain
from mixteach.tables import InputError, Option

if TYPE_CHECKING:
    from mixteach.inference import ThreeStep

MAX_CORRECTED_CLASSES = 64  # the correction compares every pair of classes
CORRECTED = (
    "bch",
    "bch_standard_errors",
    "bch_intervals",
    "contrasts",
    "risk_ratios",
    "test",
    "p_value",
)
ASSUMPTION = (
    "BCH and the test assume that, within a class, the outcome is independent of the "
    "record used to classify. If the outcome played a part in the fit, or is linked to "
    "that record by more than the class, neither is valid, and hard labels can inflate a "
    "contrast."
)


def outcome_means(posteriors: Posteriors, source: Any) -> Summary | None:
    """What the correction cannot give is None, and `notes` or `limit` says why.

    If their `source` is one of our fits, the intervals include its uncertainty.
    """
    outcome, name = posteriors.outcome, posteriors.names.outcome
    if outcome is None:
        return None
    # These load SciPy, which nothing else here needs.
    from mixteach.inference.design import sampled
    from mixteach.inference.resampling import is_fit
    from mixteach.inference.three_step import correct

    tau, seen = posteriors.posterior, ~np.isnan(outcome)
    if tau.shape[1] > MAX_CORRECTED_CLASSES:
        raise InputError(
            f"An outcome takes at most {MAX_CORRECTED_CLASSES} classes, and there are "
            f"{tau.shape[1]}",
            "leave it out or, for Mplus, choose one ",
            Option("class_variable"),
        )
    weights, _ = sampled(posteriors, seen)
    if not weights.any():
        raise InputError(f"The outcome {name!r} is missing for everyone", "choose another")
    filled, values = np.where(seen, outcome, 0), outcome[weights > 0]
    fit = source if is_fit(source) else None
    means: Summary = {
        "name": name,
        "n": int(posteriors.counts[weights > 0].sum()),
        "missing": int(posteriors.counts[~seen].sum()),
        "range": plain([values.min(), values.max()]),
        "binary": bool(np.isin(values, (0, 1)).all()),
        "clusters": None,
        "hard": plain(hard_means(tau, filled, weights, ties=posteriors.tie_rule)),
        "weighted": plain(soft_means(tau, filled, weights)),
        **dict.fromkeys(CORRECTED),
        "assumption": ASSUMPTION,
        "conditional": fit is None,
    }
    try:
        result = correct(posteriors, fit)
    except InputError as error:
        return means | {
            "notes": [f"BCH is undefined here. {error.problem}."],
            "limit": None,
        }

    withheld = "" if fit else why_no_interval(posteriors)
    notes = [*result.cautions, "" if withheld else result.disagreement]
    return (
        means
        | _corrected(result, not withheld)
        | {
            "notes": [note for note in notes if note],
            "limit": withheld or limit(result.conditional),
        }
    )


def _corrected(result: "ThreeStep", with_intervals: bool) -> Summary:
    def interval(ends: Any) -> Any:
        return plain(ends) if with_intervals else None

    def comparison(pair: Any) -> Summary:
        return {
            "classes": [k + 1 for k in pair.classes],
            "estimate": plain(pair.estimate),
            "interval": interval(pair.interval),
        }

    return {
        "clusters": result.clusters or None,
        "bch": plain(result.means),
        "bch_standard_errors": plain(result.standard_errors),
        "bch_intervals": interval(result.intervals),
        "contrasts": [*map(comparison, result.contrasts)],
        "risk_ratios": [*map(comparison, result.risk_ratios)] or None,
        "test": result.test,
        "p_value": plain(result.p_value),
    }
