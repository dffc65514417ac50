"""Numbers as readers see them: with the digits that they deserve, and never rounded into
something untrue."""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

UNDEFINED = "undefined"
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def number(value: float | None, decimals: int = 3) -> str:
    # Rounding twice keeps a sum's last bit, which varies by machine, from showing.
    return UNDEFINED if value is None else f"{round(value, 9):z,.{decimals}f}"


def count(value: float) -> str:
    return number(value, 0 if isinstance(value, int) else 1)


def exponent(value: float) -> int:
    """The power of ten of the leading digit, unmoved by noise in the last bits."""
    return int(f"{value:.11e}".partition("e")[2])


def num(value: float, digits: int = 4) -> str:
    """A number for a reader: four significant digits, a true minus, no trailing zeros.

    >>> num(0.631578), num(-2.5), num(12345.6), num(0.00119439)
    ('0.6316', '−2.5', '12346', '0.001194')
    """
    value = float(f"{value:.11e}") + 0.0
    text = f"{value:.{max(0, digits - 1 - exponent(value))}f}"
    return (text.rstrip("0").rstrip(".") if "." in text else text).replace("-", "−")


def in_full(setting: float, decimals: int = 2) -> str:
    """A control's value, with more decimals if it was typed with more.

    >>> in_full(0.3), in_full(0.005), in_full(1 / 3)
    ('0.30', '0.005', '0.33333')
    """
    return np.format_float_positional(float(f"{setting:.5g}"), min_digits=decimals)


def rounded(value: float, decimals: int) -> str:
    """To so many decimals, unless that would make a small amount into none.

    >>> rounded(0.038, 4), rounded(0.00001, 4), rounded(0, 4)
    ('0.0380', '0.00001', '0.0000')
    """
    if 0 < value < 10**-decimals:
        return significant(value, 1)
    return f"{value:.{decimals}f}"


def significant(value: float, figures: int = 4) -> str:
    """
    >>> significant(4.0), significant(19801), significant(2.5e-12)
    ('4', '19,800', '2.5 × 10⁻¹²')
    """
    if value and not 1e-6 <= value < 1e9:
        return from_log(math.log(value), figures)
    plain = np.format_float_positional(float(f"{value:.{figures}g}"), trim="-")
    whole, point, fraction = plain.partition(".")
    return f"{int(whole):,}{point}{fraction}"


def from_log(log: float, figures: int = 4) -> str:
    """A number given by its logarithm, as it may be too small for a float.

    >>> from_log(math.log(0.5)), from_log(-1000)
    ('0.5', '5.076 × 10⁻⁴³⁵')
    """
    if log == -math.inf or -13 < log < 20:
        return significant(math.exp(log), figures)
    power = math.floor(log / math.log(10) + 1e-12)
    return f"{10 ** (log / math.log(10) - power):.{figures}g} × {power_of_ten(power)}"


def power_of_ten(power: int) -> str:
    return "10" + str(power).translate(_RAISED)


def percent(share: float | None, decimals: int = 0) -> str:
    """
    >>> percent(0.2), percent(0.001), percent(0.999), percent(1), percent(0.0001, 1)
    ('20%', 'under 1%', 'over 99%', '100%', 'under 0.1%')
    """
    if share is None:
        return UNDEFINED
    least = 10.0**-decimals
    if 1e-9 < share <= least / 200:
        return f"under {number(least, decimals)}%"
    if 1 - least / 200 <= share < 1 - 1e-9:
        return f"over {number(100 - least, decimals)}%"
    return f"{number(100 * share, decimals)}%"


def told_apart(values: np.ndarray) -> list[str]:
    """Three significant figures, or as many more as it takes to tell the classes apart."""
    gap = np.ptp(values) * (np.ptp(values) > 1e-11 * abs(values).max())  # not by rounding
    extra = int(np.clip(np.log10(abs(values).max() / gap) + 0.5, 0, 12)) if gap else 0
    return [to_figures(value, 3 + extra) for value in values]


def to_figures(value: float, digits: int) -> str:
    whole = value == 0 or 10 ** (digits - 1) <= abs(value) < 1e15
    return f"{value:.0f}" if whole else f"{value:#.{digits}g}"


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
