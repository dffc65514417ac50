"""The lesson that the reader has open: its variables, its panels and its files."""

import os
import shutil
import sys
import tempfile
from collections.abc import Sequence
from functools import partial
from itertools import count
from pathlib import Path

from mixteach.display.packet import Packet
from mixteach.display.panel import Panel, show_with
from mixteach.exercises.tasks.panel import TaskPanel
from mixteach.site.capture import Capture, Tell
from mixteach.site.cells import Cell
from mixteach.site.outputs import still_bundles
from mixteach.site.published import PublishedPanels, described
from mixteach.site.session import Session


class Lesson:
    def __init__(self, cells: Sequence[Cell], course: Path | None, tell: Tell) -> None:
        """It works in a folder of its own, which starts as a copy of the course's."""
        self._cells, self._tell = cells, tell
        self._published = PublishedPanels(cells)
        self._capture = Capture(tell)
        self._session = Session(self._capture.display)
        self._panels: dict[str, Panel] = {}
        self._numbers = count()
        self._folder = Path(tempfile.mkdtemp())
        if course:
            shutil.copytree(course, self._folder, dirs_exist_ok=True)
        os.chdir(self._folder)

    def close(self) -> None:
        os.chdir(self._folder.parent)
        shutil.rmtree(self._folder, ignore_errors=True)
        self._forget_modules()
        show_with(lambda panel: None)  # or its variables would be held until the next run

    def add_file(self, name: str, content: bytes) -> None:
        (self._folder / name).write_bytes(content)
        self._session = Session(self._capture.display)  # it may hold an older version
        self._forget_modules()

    def answer(self, name: str, packet: Packet) -> None:
        """`name` is the index of a published panel's cell, or came with a cell's output."""
        if name not in self._panels:
            self._host(name, self._published.at(int(name)))
        self._carry(name, self._panels[name].respond(packet))

    def run(self, sources: Sequence[str]) -> None:
        """Run the last of `sources`, which are the cells as the reader has them."""
        show_with(self._show_panel)
        try:
            self._session.run(sources, self._capture.of_cell)
        except BaseException as error:  # exit() must not end the worker
            self._capture.fail(error)

    def _forget_modules(self) -> None:
        """Those that a cell imported from the folder."""
        for name, module in list(sys.modules.items()):
            path = getattr(module, "__dict__", {}).get("__file__")
            if str(path).startswith(str(self._folder)):
                del sys.modules[name]

    def _host(self, name: str, panel: Panel) -> None:
        self._panels[name] = panel
        panel.listeners.append(partial(self._carry, name))

    def _carry(self, name: str, packet: Packet) -> None:
        self._tell("packet", panel=name, packet=packet._asdict())

    def _show_panel(self, panel: Panel) -> None:
        bundles = still_bundles(panel.still())
        if isinstance(panel, TaskPanel):
            # Its wording and hints stand above its cell, where no error can remove them.
            places = [
                at for at, one in enumerate(self._cells) if one.task == panel.task.name
            ]
            for place in places:
                self._carry(str(place), Packet.of({"message": panel.status()}))
            if places:
                html = f'<div class="mixteach mixteach-form">{panel.verdict()}</div>'
                return self._capture.output("html", html=html, bundles=bundles)
        name = f"run {next(self._numbers)}"
        self._host(name, panel)
        self._capture.output("panel", panel=name, bundles=bundles, **described(panel))
