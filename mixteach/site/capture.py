"""Tells the page what a running cell prints, shows and raises."""

import io
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout

from mixteach.site.outputs import bundle_html, bundle_of
from mixteach.site.session import FILE_PREFIX

MOST_OUTPUTS = 4000  # from one run of a cell, so that a runaway print cannot fill the tab
LONGEST_TEXT = 200_000

Tell = Callable[..., None]  # given a message's kind, then its fields by name


class Capture:
    def __init__(self, tell: Tell) -> None:
        self._tell = tell
        self._outputs, self._letters = 0, 0

    @contextmanager
    def of_cell(self, index: int) -> Iterator[None]:
        self._outputs, self._letters = 0, 0
        self._tell("begin", cell=index)
        with redirect_stdout(_Stream(self._print)), redirect_stderr(_Stream(self._print)):
            try:
                yield
            finally:
                self._show_figures()
        self._tell("end")

    def output(self, kind: str, **fields: object) -> None:
        self._outputs += 1
        if self._outputs <= MOST_OUTPUTS:
            self._tell(kind, **fields)
        elif self._outputs == MOST_OUTPUTS + 1:
            self._tell("text", text="\n[The rest is too long to show.]")

    def display(self, *values: object) -> None:
        for value in values:
            if hasattr(type(value), "_ipython_display_"):
                value._ipython_display_()  # type: ignore[attr-defined]
                continue
            bundle = bundle_of(value)
            self.output("html", html=bundle_html(bundle), bundles=[bundle])
            pyplot = sys.modules.get("matplotlib.pyplot")
            if pyplot and type(value) is pyplot.Figure:
                pyplot.close(value)  # or it would be shown again when the cell ends

    def fail(self, error: BaseException) -> None:
        self._tell("error", name=type(error).__name__, text=_explained(error))

    def _print(self, text: str) -> None:
        self.output("text", text=text[: max(0, LONGEST_TEXT - self._letters)])
        self._letters += len(text)
        if self._letters > LONGEST_TEXT:
            self._outputs = max(self._outputs, MOST_OUTPUTS)

    def _show_figures(self) -> None:
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            self.display(*map(pyplot.figure, pyplot.get_fignums()))


class _Stream(io.TextIOBase):
    def __init__(self, send: Callable[[str], None]) -> None:
        self._send = send

    def write(self, text: str) -> int:
        self._send(text)
        return len(text)


def _explained(error: BaseException) -> str:
    """The lines of the reader's own cells that led to the error, and the error."""
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if frame.filename.startswith(FILE_PREFIX)][-5:]
    lines = [f"Line {frame.lineno}: {frame.line}\n" for frame in own]
    told = "".join(traceback.format_exception_only(error))
    lines.append(told.removeprefix(f"{type(error).__module__}."))
    if isinstance(error, FileNotFoundError):
        lines.append("For a file of your own, press “Add a data file”.")
    return "".join(lines)[:LONGEST_TEXT]
