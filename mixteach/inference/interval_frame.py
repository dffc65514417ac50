"""Intervals as a data frame."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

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
