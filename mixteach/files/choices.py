"""What the user has said about a file."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from mixteach.tables.doubts import Reading
from mixteach.tables.errors import InputError, Option


@dataclass(frozen=True)
class Choices:
    reading: Reading
    taken: Sequence[str]  # columns that were named for a part that the ids cannot have
    columns: str | Sequence[str] | None
    id: str | None
    weights: Any
    clusters: Any
    table: int | str | None
    class_variable: str | None

    def refuse(self, kind: str, *options: str) -> None:
        """An option that means nothing for this kind of file is a slip: say so."""
        for option in options:
            if getattr(self, option) is not None:
                raise InputError(
                    f"A choice of {option.replace('_', ' ')} does not apply to {kind}",
                    "leave out ",
                    Option(option),
                )
