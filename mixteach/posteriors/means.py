"""`class_means`: the core's two averages, for posteriors and outcomes in any form."""

from typing import Any, Literal

import numpy as np

from mixteach.core.checks import FloatArray, refuse_rows
from mixteach.core.sample import hard_means, soft_means
from mixteach.core.subject import TieRule
from mixteach.posteriors.sources import as_posteriors
from mixteach.tables import asks


@asks
def class_means(
    tau: Any,
    outcome: Any,
    method: Literal["soft", "hard"],
    weights: Any = None,
    *,
    ties: TieRule | None = None,
    data: Any = None,
    id: str | None = None,
    missing: Any = None,
) -> FloatArray:
    """The outcome's mean in each class, by posterior weight ("soft") or label ("hard").

    Both describe; neither corrects for classification error. For that, see `three_step`,
    which takes `tau`, `outcome`, `weights` and `data` in the same forms. Masked values are
    left out. So are those that are NaN or absent, once `missing` is given: NaN, or a code.

    >>> class_means([[0.9, 0.1], [0.1, 0.9]], [10, 20], method="soft")
    array([11., 19.])
    """
    if method not in ("soft", "hard"):
        raise ValueError(f'method is {method!r}; give "soft" or "hard".')
    study = as_posteriors(
        tau,
        outcome=outcome,
        data=data,
        weights=weights,
        id=id,
        missing=missing,
        external=False,
    )
    if study.outcome is None:
        raise ValueError("outcome is None; give one value per subject.")
    absent = np.isnan(study.outcome)
    if missing is None:  # the means alone would not show that anyone was left out
        masked = outcome.mask.ravel() if np.ma.is_masked(outcome) else np.False_
        remedy = "the value is missing; fill it in, or give missing=np.nan to leave it out."
        refuse_rows("outcome", absent & ~masked, lambda _: remedy)
    counted = ~absent * (1.0 if study.weights is None else study.weights)
    if not counted.any():
        raise ValueError("outcome is missing for every subject; give at least some values.")
    values = np.where(absent, 0, study.outcome)
    if method == "soft":
        return soft_means(study.posterior, values, counted)
    rule = study.tie_rule if ties is None else ties
    return hard_means(study.posterior, values, counted, ties=rule)
