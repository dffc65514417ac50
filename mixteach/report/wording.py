"""Words that several parts of the report share."""

from collections.abc import Mapping
from typing import Any

from mixteach.display.numbers import percent
from mixteach.display.words import counted

NO_ID = "(no id)"


def share_text(value: float | None) -> str:
    return percent(value, 1)


def subjects(summary: Mapping[str, Any]) -> str:
    """How many there are, unless that hangs on what the weights mean."""
    unsettled = summary["weight_column"] and not summary["weight_type"]
    return counted(summary["n"], "weighted row" if unsettled else "subject")
