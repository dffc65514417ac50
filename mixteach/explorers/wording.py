"""What a scene needs to put its numbers and names into words."""

from mixteach.display.numbers import (
    from_log,
    in_full,
    percent,
    power_of_ten,
    rounded,
    significant,
)

__all__ = [
    "capitalised",
    "from_log",
    "in_full",
    "percent",
    "power_of_ten",
    "rounded",
    "significant",
]


def capitalised(name: str) -> str:
    """A class's name at the start of a sentence. One such as pTau is left as it is."""
    return name.capitalize() if name.islower() else name
