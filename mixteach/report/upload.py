"""The widget of lesson 13: give it a file, by upload or by path, and read the report."""

import base64
import tempfile
from html import escape
from pathlib import Path, PureWindowsPath
from typing import Any

import ipywidgets

from mixteach.display.live import ANNOUNCED, on_load, panel, show_live
from mixteach.files import Posteriors, read_posteriors
from mixteach.report import classification_report

INVITATION = (
    "Upload a file of up to 10 MB, or type a path and press Enter. For Mplus, upload both "
    "the .out and the data that it saved."
)
STILL = "Run this cell to upload your own results, or to give their path."
SIZE_GUARD = Path(__file__).with_name("upload.js").read_text("utf-8")


def _named_in(output: bytes, files: dict[str, bytes]) -> dict[str, bytes]:
    text = output.decode(errors="replace").casefold()
    return {name: content for name, content in files.items() if name.casefold() in text}


class YourResults:
    """Uploads stay in memory, and touch the disk only while they are being read."""

    def __init__(self) -> None:
        self._uploads: dict[str, bytes] = {}
        self._file = ""  # the name of an upload or, if there are none, a path
        self._resetting = False
        self.upload = ipywidgets.FileUpload(multiple=True, description="Upload")
        self.upload.layout = {"width": "220px", "margin": "2px 2px 2px 170px"}
        self.path = self._text("or path", "results/posteriors.csv")
        # Each is named as in the messages, which speak of the command's options.
        self.typed = {
            "columns": self._text("--columns", "if asked: p_low, p_high"),
            "table": self._text("--table", "a .phm table or a sheet"),
            "class_variable": self._text("--class-variable", "if Mplus has several"),
        }
        self.picked = {
            name: ipywidgets.Dropdown(description=f"--{name}")
            for name in ("outcome", "ids", "weights")
        }
        self.status = ipywidgets.HTML(INVITATION).add_class(ANNOUNCED)
        self.view = ipywidgets.HTML()
        self._options = self._row(*self.picked.values(), *self.typed.values())
        self._options.layout.display = "none"
        self.widget = panel(
            self._row(self.upload, self.path),
            self._options,
            self.status,
            self.view,
            on_load(SIZE_GUARD),
        )
        self.upload.observe(self._uploaded, "value")
        self.path.observe(self._path_given, "value")
        for control in (*self.typed.values(), *self.picked.values()):
            control.observe(self._refresh, "value")

    def _ipython_display_(self) -> None:
        show_live(self.widget, STILL, STILL)

    @staticmethod
    def _text(description: str, placeholder: str) -> ipywidgets.Text:
        return ipywidgets.Text(
            description=description, placeholder=placeholder, continuous_update=False
        )

    @staticmethod
    def _row(*controls: ipywidgets.Widget) -> ipywidgets.HBox:
        return ipywidgets.HBox(controls).add_class("mixteach-controls")

    def _uploaded(self, _: Any) -> None:
        new = {
            PureWindowsPath(file["name"]).name: bytes(file["content"])
            for file in self.upload.value
        }
        if not new:
            return
        self.upload.value, self.path.value = (), ""
        # An Mplus .out and the data file that it names may arrive one after the other.
        known = self._uploads | new
        outputs = [name for name in new if name.lower().endswith(".out")]
        waiting = self._file.lower().endswith(".out") and self._file in self._uploads
        if waiting and not outputs and _named_in(known[self._file], new):
            outputs = [self._file]
        if len(outputs or new) > 1:
            self._say("Upload one file at a time, or one Mplus .out with its saved data.")
            return
        [name] = outputs or new
        self._uploads = {name: known[name]}
        if outputs:
            self._uploads |= _named_in(known[name], known)
        self._open(name)

    def _path_given(self, _: Any) -> None:
        if typed := self.path.value.strip().strip("\"'"):  # Windows copies paths in quotes
            self._uploads = {}
            self._open(typed)

    def _open(self, file: str) -> None:
        """Start on a new file, and forget the choices made for the last."""
        self._file, self._resetting = file, True
        for box in self.typed.values():
            box.value = ""
        self._offer([])
        self._resetting = False
        self._options.layout.display = None
        self._refresh()

    def _offer(self, names: list[str]) -> None:
        for role, menu in self.picked.items():
            default = "none" if role == "outcome" else "as in the file"
            options = ((f"({default})", None), *((name, name) for name in names))
            if menu.options != options:
                menu.options = options
                menu.index = 0

    def _refresh(self, _: Any = None) -> None:
        if self._resetting or not self._file:
            return
        choices = {name: box.value.strip() or None for name, box in self.typed.items()}
        choices |= {name: menu.value for name, menu in self.picked.items()}
        self._say("Reading…")
        try:
            posteriors = self._read(choices)
            report = classification_report(posteriors)
        except Exception as error:  # one raised in a callback would show nowhere
            self._say(str(error))
            return
        self._resetting = True
        self._offer(posteriors.column_names)
        self._resetting = False
        page = base64.b64encode(report.html().encode()).decode()
        self.status.value = (
            f'The report is below. <a download="classification-report.html" '
            f'href="data:text/html;base64,{page}" style="text-decoration: underline">'
            "Download it as a web page</a>."
        )
        self.view.value = report.html(whole_page=False)

    def _read(self, choices: dict[str, Any]) -> Posteriors:
        if not self._uploads:
            return read_posteriors(self._file, **choices)
        with tempfile.TemporaryDirectory(prefix="mixteach-") as folder:
            for name, content in self._uploads.items():
                Path(folder, name).write_bytes(content)
            return read_posteriors(Path(folder, self._file), **choices)

    def _say(self, message: str) -> None:
        """Show a message in place of the report, which would now be out of date."""
        self.view.value = ""
        self.status.value = (
            f'<strong class="tex2jax_ignore mathjax_ignore">{escape(message)}</strong>'
        )
