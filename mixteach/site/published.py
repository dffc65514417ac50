"""The panels of a lesson as published, whatever a reader has done to its cells."""

from collections.abc import Sequence
from contextlib import redirect_stdout
from io import StringIO

from mixteach.display import assets
from mixteach.display.packet import Message, Packet
from mixteach.display.panel import Panel, show_with
from mixteach.exercises.tasks.catalogue import task_called
from mixteach.exercises.tasks.panel import TaskPanel
from mixteach.site.cells import Cell
from mixteach.site.session import Session


class PublishedPanels:
    def __init__(self, cells: Sequence[Cell]) -> None:
        self._cells = cells
        self._session = Session(self._display)

    def at(self, index: int) -> Panel:
        """The panel of this cell, or the wording of its task."""
        if name := self._cells[index].task:
            return TaskPanel(task_called(name))
        shown: list[Panel] = []
        usual = show_with(shown.append)
        try:
            with redirect_stdout(StringIO()):
                self._session.run(self._sources(index))
        finally:
            show_with(usual)
        return shown[-1]

    def _sources(self, index: int) -> list[str]:
        """The cells above are run only if it needs what they make, and not just import."""
        *above, cell = self._cells[: index + 1]
        _, called = cell.panel or ("", "")
        imports = dict(pair for one in (*above, cell) for pair in one.imports())
        if cell.names <= imports.keys() and not any(one.defines(called) for one in above):
            return [*(imports[name] for name in sorted(cell.names)), cell.source]
        return [*(one.needed for one in above), cell.source]

    @staticmethod
    def _display(value: object) -> None:
        if hasattr(type(value), "_ipython_display_"):
            value._ipython_display_()  # type: ignore[attr-defined]


def described(panel: Panel) -> Message:
    """What a page needs in order to mount a panel before it has heard from Python."""
    return {
        "module": panel.module,
        "styles": assets.stylesheets(assets.HOST, panel.module),
        "opening": Packet.of(panel.opening())._asdict(),
    }
