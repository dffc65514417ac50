"""Runs one cell of a lesson as if the notebook had been run from the top down to it."""

import ast
import copy
import linecache
import sys
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from itertools import combinations
from types import FunctionType, ModuleType
from typing import Any, NamedTuple

import numpy as np

from mixteach.site import settings

FILE_PREFIX = "cell "  # in tracebacks


class State(NamedTuple):
    """What these cells leave behind them."""

    sources: list[str]
    variables: dict[str, Any]
    settings: settings.Settings

    def leads_to(self, sources: list[str]) -> bool:
        return self.sources == sources[: len(self.sources)]


class Session:
    """Every cell that is given is run, in order, but none twice without need.

    It goes on from the last cell that was run, or else from a copy of what stood just
    before that cell, so that trying a cell again does not repeat a slow fit above it.
    """

    def __init__(self, display: Callable[[object], None]) -> None:
        self._display = display
        # Always one dictionary: it is the globals of each function that a cell defines.
        self._variables: dict[str, Any] = {}
        self._latest: State | None = None
        self._before: State | None = None

    def run(
        self,
        sources: Sequence[str],
        around: Callable[[int], AbstractContextManager[object]] = nullcontext,
    ) -> None:
        """Run the last of `sources`. Each that runs does so inside `around(its index)`."""
        *above, last = sources
        start = self._start_for(above)
        self._latest = None  # a cell that fails leaves the variables half changed
        self._variables.clear()
        self._variables.update({"__name__": "__main__", "display": self._display})
        self._variables.update(start.variables)
        with settings.in_force(start.settings):
            for index in range(len(start.sources), len(above)):
                with around(index):
                    self._execute(index, above[index])
            with suppress(Exception):  # not everything can be copied; then it is run again
                self._before = State(above, _copied(self._variables), settings.current())
            with around(len(above)):
                self._execute(len(above), last)
            self._latest = State([*sources], dict(self._variables), settings.current())

    def _start_for(self, above: list[str]) -> State:
        if self._latest and self._latest.leads_to(above):
            return self._latest
        if self._before and self._before.leads_to(above):
            return self._before._replace(variables=_copied(self._before.variables))
        self._before = None
        return State([], {}, {})

    def _execute(self, index: int, source: str) -> None:
        name = f"{FILE_PREFIX}{index + 1}"
        linecache.cache[name] = (len(source), None, source.splitlines(True), name)
        module = ast.parse(source, name)
        last = module.body[-1] if module.body else None
        if isinstance(last, ast.Expr):
            module.body.pop()
        exec(compile(module, name, "exec"), self._variables)
        if isinstance(last, ast.Expr):
            value = eval(compile(ast.Expression(last.value), name, "eval"), self._variables)
            if value is not None and not source.rstrip().endswith(";"):
                self._display(value)


def _copied(variables: dict[str, Any]) -> dict[str, Any]:
    """Raises an error where a copy would not behave as the originals do."""
    own = {
        name: one
        for name, one in variables.items()
        if name not in ("display", "__builtins__")
    }
    arrays = {id(one): one for one in own.values() if isinstance(one, np.ndarray)}
    views = (np.may_share_memory(*pair) for pair in combinations(arrays.values(), 2))
    if any(map(_holds_state, own.values())) or any(views):
        raise copy.Error
    modules = {
        id(one): one for one in list(sys.modules.values()) if isinstance(one, ModuleType)
    }
    return copy.deepcopy(own, modules)


def _holds_state(value: object) -> bool:
    """Classes and functions are never copied, and those of a cell may hold values."""
    if isinstance(value, FunctionType) and value.__module__ == "__main__":
        defaults = [*(value.__defaults__ or ()), *(value.__kwdefaults__ or {}).values()]
        changeable = any(copy.deepcopy(one) is not one for one in defaults)
        return bool(value.__closure__ or vars(value) or changeable)
    return isinstance(value, type) and value.__module__ == "__main__"
