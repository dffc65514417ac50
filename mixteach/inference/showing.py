"""How results are shown: their frame of intervals, and the digits that numbers deserve."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

if TYPE_CHECKING:
    import pandas as pd


def interval_frame(
    ends: np.ndarray, parameters: Sequence[str], classes: Sequence[str]
) -> "pd.DataFrame":
    """Ends shaped parameters × classes × 2, laid out as a fit's `conf_int()` is."""
    import pandas as pd

    columns = [f"{name} {end}" for name in classes for end in ("lower", "upper")]
    rows = pd.Index(parameters, name="parameter")
    return pd.DataFrame(ends.reshape(len(rows), -1), rows, columns)


def number_format(values: ArrayLike, errors: ArrayLike) -> Callable[[float], str]:
    """Writes numbers to the second digit of the smallest standard error, in any units."""
    sizes, spreads = np.abs(values), np.asarray(errors)
    spreads = spreads[spreads > 0]
    if not spreads.size:
        return "{:.6g}".format
    last = int(np.floor(np.log10(spreads.min()))) - 1
    first = int(np.floor(np.log10(np.nanmax(sizes, initial=spreads.min()))))
    if last < -7 or first > 9:
        return f"{{:z.{min(first - last, 12)}e}}".format
    return f"{{:z.{max(-last, 0)}f}}".format


def p_text(p_value: float) -> str:
    return "p < 0.001" if p_value < 0.001 else f"p = {p_value:.3f}"


def ratio_text(ratio: float) -> str:
    if not np.isfinite(ratio):
        return "undefined" if np.isnan(ratio) else "∞"
    return f"{ratio:.2g}" if ratio < 0.1 else f"{ratio:.2f}"


def odds_ratio_format(error: float) -> Callable[[float], str]:
    """A ratio for one unit of a finely measured covariate is near 1, and needs digits."""
    decimals = int(np.clip(-np.floor(np.log10(max(error, 1e-12))), 2, 12))

    def show(ratio: float) -> str:
        if 0.1 <= ratio < 1e4:
            return f"{ratio:.{decimals}f}"
        return f"{ratio:.2g}" if np.isfinite(ratio) else ratio_text(ratio)

    return show
