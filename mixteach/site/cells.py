"""What a code cell binds, uses and shows, read from its source without running it."""

import ast
import builtins
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from symtable import SymbolTable, symtable

PANEL_MAKERS = ("explore", "exercise", "predict", "progress", "YourResults")


@dataclass(frozen=True)
class Cell:
    source: str
    shows: bool = False  # as published, it has an output

    @cached_property
    def statements(self) -> list[ast.stmt]:
        try:
            return ast.parse(self.source).body
        except (SyntaxError, ValueError):  # running it will say why
            return [ast.Pass()]

    @cached_property
    def names(self) -> set[str]:
        """Every name that it mentions."""
        nodes = (node for statement in self.statements for node in ast.walk(statement))
        return {node.id for node in nodes if isinstance(node, ast.Name)}

    @cached_property
    def _work(self) -> list[ast.stmt]:
        """All but its plain imports."""
        return [statement for statement in self.statements if not _is_import(statement)]

    def imports(self) -> Iterator[tuple[str, str]]:
        """Each name that it imports, with a statement that imports that name alone.

        >>> dict(Cell("from math import e, pi as π").imports())
        {'e': 'from math import e', 'π': 'from math import pi as π'}
        """
        for statement in self.statements:
            if isinstance(statement, ast.Import | ast.ImportFrom):
                start = ast.unparse(statement).rpartition("import ")[0]
                for alias in statement.names:
                    name = alias.asname or alias.name.partition(".")[0]
                    yield name, f"{start}import {ast.unparse(alias)}"

    @property
    def only_imports(self) -> bool:
        return not self._work

    def defines(self, name: str) -> bool:
        """Whether it registers the exercise or scene of that name, by a decorator."""
        return any(
            isinstance(node, ast.Constant) and node.value == name
            for statement in self.statements
            for decorator in getattr(statement, "decorator_list", ())
            for node in ast.walk(decorator)
        )

    def without_work(self) -> "Cell":
        return Cell("\n".join(statement for _, statement in self.imports()))

    def only_shows(self, imported: Collection[str]) -> bool:
        """Whether it is one expression, there for its output, that touches no variable."""
        match self._work:
            case [ast.Expr()]:
                return self.shows and self.names <= {*imported, "print", "range"}
        return False

    def is_lone_task(self, imported: Collection[str]) -> bool:
        """Whether it checks a coding task, and needs nothing from above but imports."""
        if not re.search(r"^task\(", self.source, re.M):
            return False
        try:
            scope = symtable(self.source, "cell", "exec")
        except (SyntaxError, ValueError):  # running it will say why
            return True
        own = {one.get_name() for one in scope.get_symbols() if one.is_local()}
        return set(_globals(scope)) <= {*own, *imported, *vars(builtins)}

    @cached_property
    def panel(self) -> tuple[str, str] | None:
        """If all it does is show a panel: the function that it calls, and the panel's name.

        >>> Cell('explore("triangle")').panel
        ('explore', 'triangle')
        >>> Cell('task("entropy", my_entropy)').panel  # the reader runs this one
        """
        match self._work:
            case [ast.Expr(ast.Call(ast.Name(maker), arguments))] if maker in PANEL_MAKERS:
                if maker == "explore" or self.names == {maker}:
                    first = arguments[0] if arguments else None
                    return maker, str(first.value) if isinstance(
                        first, ast.Constant
                    ) else ""
        return None


def _globals(scope: SymbolTable) -> Iterator[str]:
    yield from (one.get_name() for one in scope.get_symbols() if one.is_global())
    for inner in scope.get_children():
        yield from _globals(inner)


def _is_import(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Import | ast.ImportFrom) and all(
        alias.name != "*" for alias in statement.names
    )
