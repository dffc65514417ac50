"""What a code cell binds, uses and shows, read from its source without running it."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

PANEL_MAKERS = ("explore", "exercise", "predict", "progress", "YourResults")
ASIDE = "aside"  # a cell's tag


@dataclass(frozen=True)
class Cell:
    source: str
    aside: bool = False  # its author says that no cell below needs it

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
        return bool(self.statements) and not self._work

    def defines(self, name: str) -> bool:
        """Whether it registers the exercise or scene of that name, by a decorator."""
        return any(
            isinstance(node, ast.Constant) and node.value == name
            for statement in self.statements
            for decorator in getattr(statement, "decorator_list", ())
            for node in ast.walk(decorator)
        )

    @property
    def needed(self) -> str:
        """What is run of it for the sake of the cells below.

        >>> Cell('from mixteach.explorers import explore\\nexplore("triangle")').needed
        'from mixteach.explorers import explore'
        """
        if self.aside or not self.source.strip():
            return ""
        return "\n".join(line for _, line in self.imports()) if self.panel else self.source

    @cached_property
    def task(self) -> str | None:
        """The name of the coding task that it ends by checking."""
        match self.statements[-1:]:
            case [ast.Expr(ast.Call(ast.Name("task"), [ast.Constant(str(name)), *_]))]:
                return name
        return None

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


def _is_import(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Import | ast.ImportFrom) and all(
        alias.name != "*" for alias in statement.names
    )
