"""Do two items go together more than the classes explain?"""

from typing import TYPE_CHECKING

import numpy as np

from mixteach.models.blocks.items import Items
from mixteach.models.result import Fit

if TYPE_CHECKING:
    import pandas as pd


def pairwise_residuals(fit: Fit) -> "pd.DataFrame":
    """How badly a fit of items predicts each pair's cross-table, worst pair first.

    `residual` is Pearson's chi-squared over its degrees of freedom, among the subjects who
    answered both. Above about 4, the two items are probably not independent within a class.

    >>> from mixteach.models import fit_items, load_carcinoma
    >>> pairwise_residuals(fit_items(load_carcinoma(), 3)).shape
    (21, 3)
    """
    import pandas as pd

    each = fit.mixture.one_fit(fit.theta) if isinstance(fit, Fit) else ()
    if not (found := [(b, own) for b, own, _ in each if isinstance(b, Items)]):
        raise ValueError("fit is not a fit of items; give what fit_items returned.")
    (model, own), *_ = found
    given, rho = model.given(), model.probabilities(own)
    of_item = 1.0 * (model.item[:, None] == np.arange(len(model.sizes)))
    observed = (given * fit.weights) @ given.T
    answered_both = of_item.T @ observed @ of_item
    expected = (rho.T * fit.prevalence) @ rho * (of_item @ answered_both @ of_item.T)
    misfit = (observed - expected) ** 2 / np.where(expected > 0, expected, np.inf)
    chi_squared = of_item.T @ misfit @ of_item
    freedom = np.outer(model.sizes - 1, model.sizes - 1)

    pairs = np.nonzero(np.triu(freedom * answered_both, 1))
    names = np.array(list(model.categories), dtype=object)
    table = pd.DataFrame(
        {"chi_squared": chi_squared[pairs], "degrees_of_freedom": freedom[pairs]},
        pd.MultiIndex.from_arrays([names[side] for side in pairs], names=["item", "with"]),
    )
    table["residual"] = table["chi_squared"] / table["degrees_of_freedom"]
    return table.sort_values("residual", ascending=False, kind="stable")
