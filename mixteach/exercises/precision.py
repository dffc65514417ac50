"""When two numbers are the same to so many significant digits."""

import math

from mixteach.display.numbers import exponent

DIGITS = 3
_HALF = 0.500001  # a little over, so that noise in the last bits never decides a tie


def last_digit(value: float, digits: int = DIGITS) -> float:
    """The size of one unit in the last of so many significant digits."""
    return 10.0 ** (exponent(value) - digits + 1) if abs(value) > 1e-12 else 1e-9


def rounded(value: float, digits: int = DIGITS) -> float:
    """A value as a learner rounds it, with a half going away from zero.

    >>> rounded(0.004675), rounded(-1.025)
    (0.00468, -1.03)
    """
    return roundings(value, digits)[-1]


def roundings(value: float, digits: int = DIGITS) -> list[float]:
    """The nearest value with so many digits, or at a tie both, smaller size first."""
    unit = last_digit(value, digits)
    size = abs(value) / unit
    nearest = range(math.ceil(size - _HALF), math.floor(size + _HALF) + 1)
    return [math.copysign(float(f"{units * unit:.11e}"), value) for units in nearest]


def span(value: float, digits: int = DIGITS) -> tuple[float, float]:
    """From the least to the greatest number that counts as `value`.

    That is within half a unit of the last digit, or the same once both are rounded.
    """
    size, ends = abs(value), roundings(abs(value), digits)
    half = _HALF * last_digit(size, digits)
    # Just below a power of ten, the last digit is a tenth of the size.
    low = min(size - half, ends[0] - _HALF * last_digit(ends[0] * (1 - 1e-9), digits))
    high = max(size + half, ends[-1] + _HALF * last_digit(ends[-1], digits))
    return (low, high) if value >= 0 else (-high, -low)


def agrees(typed: float, value: float, digits: int = DIGITS) -> bool:
    if abs(typed - value) > abs(value) / 10 ** (digits - 2) + 1e-9:
        return False  # as most are, and this is quicker than finding the span
    low, high = span(value, digits)
    return low <= typed <= high


def is_rounding_of(typed: float, value: float, digits: int) -> bool:
    unit = last_digit(value, digits)
    on_the_grid = abs(math.remainder(typed, unit)) < 1e-6 * unit
    return on_the_grid and abs(typed - value) <= _HALF * unit
