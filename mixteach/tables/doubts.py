"""Asking once: every doubt about a table in one error, with the whole call to paste."""

import ast
import inspect
import linecache
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import wraps
from os import PathLike
from typing import Any, ParamSpec, TypeVar

import numpy as np

from mixteach.display.words import counted, series
from mixteach.tables.cells import Cells, about
from mixteach.tables.errors import InputError, Option
from mixteach.tables.missing import NO_OTHER, Missing
from mixteach.tables.names import find, listed

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


class Doubts(InputError):
    """`answers` and `edits` settle every doubt in the likelier way. An edit is a method
    to call on the table, such as `.drop(columns=["age"])`."""

    answers: Sequence[Option] = ()
    edits: Sequence[str] = ()
    table: Any = None  # the argument that the edits are for
    call = ""  # the user's own call, with those changes

    def __str__(self) -> str:
        paste = f" With those answers, the call is:\n\n    {self.call}" * bool(self.call)
        return super().__str__() + paste


class Reading:
    """What one call was told of missing values, what it took as missing, and its doubts."""

    def __init__(self, missing: Any = None, table: Any = None) -> None:
        self.missing, self._table = Missing.of(missing), table
        self.columns: list[str] = []  # others that `missing=` may name
        self._problems: list[str] = []
        self._remedies: list[list[str | Option]] = []
        self._answers: list[Option] = []
        self._edits: list[str] = []
        self._codes: dict[str, list[Any]] = {}
        self._cells: dict[str, Cells] = {}
        self._taken: dict[str, dict[str, int]] = defaultdict(dict)

    def absent(self, cells: Cells) -> np.ndarray:
        """Which cells are blank, or hold a declared code."""
        self._cells[cells.name] = cells
        marks = {repr(code): marked for code, marked in self.missing.marks(cells).items()}
        marks["blank"] = np.isnan(cells.numbers)
        for code, marked in marks.items():
            if times := int(marked.sum()):
                self._taken[code][cells.name] = times
        return np.any([*marks.values()], axis=0)

    def taken_as_missing(self) -> list[str]:
        kinds = [
            f"{code} ({counted(sum(times.values()), 'cell')} of {listed([*times], 4)})"
            for code, times in self._taken.items()
        ]
        return [f"Taken as missing: {series(kinds, 8)}."] if kinds else []

    def ask(self, problem: str, *remedy: str | Option, edit: str = "") -> None:
        """The first option of the remedy, or else the edit, is the likelier answer."""
        self._problems.append(problem)
        self._remedies.append([*remedy])
        self._answers += [o for o in remedy if isinstance(o, Option) and not edit][:1]
        self._edits += [edit] if edit else []

    def is_settled(self, column: str) -> bool:
        """Whether the user has said that the column's other values are real."""
        real = about(self._cells[column].given).get("real", ())
        return self.missing.is_settled(column) or column in real

    def ask_about(self, column: str, codes: Iterable[Any]) -> None:
        if not self.is_settled(column):
            self._codes[column] = [*dict.fromkeys([*self._codes.get(column, []), *codes])]

    @property
    def in_doubt(self) -> bool:
        return bool(self._problems or any(self._codes.values()))

    def doubted(self, column: str) -> int:
        return len(self._codes.get(column, ()))

    def settle(self) -> None:
        """Raise if anything is in doubt."""
        for name in self.missing.by_column:
            find(
                name,
                [*dict.fromkeys([*self.columns, *self._cells])],
                "For missing=, the table",
            )
        if codes := {name: found for name, found in self._codes.items() if found}:
            self._ask_about_codes(codes)
        if not self._problems:
            return
        numbered = len(self._problems) > 1
        pieces: list[str | Option] = []
        for n, (problem, remedy) in enumerate(
            zip(self._problems, self._remedies, strict=True)
        ):
            pieces += [f". ({n + 1}) {problem}; "] * (n > 0) + remedy
        doubts = Doubts("(1) " * numbered + self._problems[0], *pieces)
        doubts.answers, doubts.edits, doubts.table = self._answers, self._edits, self._table
        raise doubts

    def _ask_about_codes(self, codes: dict[str, list[Any]]) -> None:
        holders = defaultdict(list)
        for name, found in codes.items():
            holders[series([*map(repr, found)], 12)].append(name)
        held = [f"{found} in {listed(names, 8)}" for found, names in holders.items()]
        everywhere = [*dict.fromkeys(code for found in codes.values() for code in found)]
        # One list will do, unless a code is an ordinary value of another column.
        by_column = self.missing.by_column or any(
            set(Missing(everywhere).marks(cells)) - set(codes.get(name, ()))
            for name, cells in self._cells.items()
        )
        answer: Any = [*self.missing.everywhere, *everywhere]
        if by_column:
            each = {n: [*self.missing.codes(n), *codes.get(n, ())] for n in self._cells}
            answer = {name: found for name, found in each.items() if found}
        self.ask(
            "Some values stand apart from the others, as a code for missing would: "
            + series(held, 20),
            "give ",
            Option("missing", answer[0] if len(answer) == 1 and not by_column else answer),
            f' if they are missing, with "{NO_OTHER}" in place of any that is real',
        )


def asks(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Lets a function that takes a table end its doubts with the whole call to paste."""

    @wraps(function)
    def asking(*args: Arguments.args, **keywords: Arguments.kwargs) -> Result:
        try:
            return function(*args, **keywords)
        except Doubts as doubts:
            doubts.call = _corrected(function, args, keywords, doubts)
            raise

    return asking


def _corrected(function: Any, args: tuple, keywords: dict[str, Any], doubts: Doubts) -> str:
    parameters = [*inspect.signature(function).parameters, *["..."] * len(args)]
    given = [*zip(parameters, args, strict=False), *keywords.items()]
    name, written = function.__name__, [_as_code(*pair) for pair in given]
    if (call := _call_as_typed()) and [k.arg for k in call.keywords] == [*keywords]:
        typed = [*call.args, *(k.value for k in call.keywords)]
        if len(typed) == len(given) and not any(isinstance(a, ast.Starred) for a in typed):
            name, written = ast.unparse(call.func), [*map(ast.unparse, typed)]
    answers, edits = {option.name: option for option in doubts.answers}, doubts.edits
    pieces = []
    for place, ((parameter, value), code) in enumerate(zip(given, written, strict=True)):
        if edits and value is doubts.table:
            table = f"read_table({code})" if isinstance(value, str | PathLike) else code
            code, edits = table + "".join(edits), ()
        if parameter in answers:
            code = answers.pop(parameter).keyword().partition("=")[2]
        pieces.append(code if place < len(args) else f"{parameter}={code}")
    if edits or not (doubts.answers or doubts.edits):
        return ""
    call_text = f"{name}({', '.join([*pieces, *map(Option.keyword, answers.values())])})"
    needs_reader = bool(doubts.edits) and isinstance(doubts.table, str | PathLike)
    return "from mixteach.tables import read_table; " * needs_reader + call_text


def _as_code(parameter: str, value: object) -> str:
    """For a call whose source is gone: a small value as itself, a table by its role."""
    if isinstance(value, PathLike):
        return repr(str(value))
    small = isinstance(value, str | int | float | range | list | tuple | None)
    if small and len(repr(value)) < 300:
        return repr(value)
    return str(getattr(value, "__name__", parameter)) if callable(value) else parameter


def _call_as_typed() -> ast.Call | None:
    """The call that `asks` is answering, from the caller's source."""
    caller = inspect.stack(0)[3]
    at = caller.positions
    if not (at and at.lineno and at.end_lineno):
        return None
    lines = linecache.getlines(caller.filename)[at.lineno - 1 : at.end_lineno]
    source = [line.encode() for line in lines] or [b""]  # positions count bytes
    source[-1] = source[-1][: at.end_col_offset]
    try:
        call = ast.parse(b"(" + b"".join(source)[at.col_offset :] + b")", mode="eval").body
    except SyntaxError:
        return None
    return call if isinstance(call, ast.Call) else None
