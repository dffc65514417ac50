"""An error with a problem and a remedy, so that each interface can name its own option."""

import json
import re
import shlex
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

_UNDECODED = re.compile(r"\\x[b-f][0-9a-f]")  # how a byte that is not UTF-8 is shown


class Option(NamedTuple):
    """A choice that the user can make: its keyword, and perhaps a value to suggest."""

    name: str
    value: Any = None

    def keyword(self) -> str:
        """As Python writes it: weight_type="sampling"."""
        value = "" if self.value is None else json.dumps(self.value, ensure_ascii=False)
        return f"{self.name}={value}"

    def flag(self) -> str:
        """As the command line writes it: --weight-type=sampling."""
        value = "" if self.value is None else f"={shlex.quote(self.text())}"
        return f"--{self.name.replace('_', '-')}{value}"

    def text(self) -> str:
        """The value as it is typed into a box: -9,age=99."""
        if isinstance(self.value, Mapping):
            pairs = self.value.items()
            return ",".join(f"{name}={code}" for name, codes in pairs for code in codes)
        several = isinstance(self.value, list)
        return ",".join(map(str, self.value if several else [self.value]))


class InputError(ValueError):
    """What is wrong, and then the remedy in pieces: text, and options to be spelled.

    >>> error = InputError("No ids were found", "name them with ", Option("id", "pid"))
    >>> print(error)
    No ids were found; name them with id="pid".
    >>> print(error.message(Option.flag))
    No ids were found; name them with --id=pid.
    """

    def __init__(self, problem: str, *remedy: str | Option) -> None:
        super().__init__(problem, *remedy)
        self.problem, self.remedy = problem, remedy

    @property
    def options(self) -> list[Option]:
        return [piece for piece in self.remedy if isinstance(piece, Option)]

    def message(self, spell: Callable[[Option], str]) -> str:
        remedy = (
            piece if isinstance(piece, str) else spell(piece) for piece in self.remedy
        )
        message = f"{self.problem}; {''.join(remedy)}."
        if byte := _UNDECODED.search(message):
            message += f" The {byte[0]} is text that is not UTF-8: save it as CSV UTF-8."
        return message

    def __str__(self) -> str:
        return self.message(Option.keyword)


class SeveralSheets(InputError):
    """More than one sheet of a workbook could be the table."""
