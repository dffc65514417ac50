"""How many digits an estimate deserves."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike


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
