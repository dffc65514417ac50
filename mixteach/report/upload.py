"""The panel of lesson 13: give it a file, by upload or by path, and read the report.

Each reply holds the files and options that it was made from, and upload.js shows them
together. So a report never stands under choices that did not make it.
"""

import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path, PureWindowsPath
from typing import Any, NamedTuple, get_args

from mixteach.display.inbox import Inbox
from mixteach.display.packet import Message
from mixteach.display.panel import Panel
from mixteach.display.still import Still, invitation
from mixteach.display.words import visible
from mixteach.files import read_posteriors
from mixteach.files.mplus import SavedDataMissing
from mixteach.report import classification_report
from mixteach.tables import InputError, Option, as_rows
from mixteach.tables.weights import WeightType

LARGEST_UPLOAD = 100_000_000  # bytes. An upload is held in memory; a path is not.
FILES = {"results": "Results file", "data": "Data file"}
_INVITATION = "Choose your results. For Mplus, upload the .out and the data that it saved."


class Control(NamedTuple):
    label: str
    blank: str  # what it shows while nothing is chosen
    menu: Sequence[str] | None = None  # None for a box to type in; empty for the columns


CONTROLS = {
    "outcome": Control("Outcome", "none", ()),
    "covariates": Control("Covariates", "such as age, sex"),
    "missing": Control("Missing codes", "such as -99"),
    "clusters": Control("Clusters", "none", ()),
    "weights": Control("Weights", "as in the file", ()),
    "weight_type": Control("Weight type", "as in the file", get_args(WeightType)),
    "id": Control("Id column", "found if it is clear"),
    "columns": Control("Probability columns", "found by name"),
    "table": Control("Sheet or table", "name or number"),
    "class_variable": Control("Class variable", "for Mplus"),
}
_FOR_READING = ("id", "columns", "table", "class_variable")


@dataclass(frozen=True)
class Source:
    """A path, or else the name of one of the uploads. With no name, there is no file."""

    name: str = ""
    uploads: Mapping[str, bytes] = field(default_factory=dict)

    def shown(self) -> Message:
        return {"path": "" if self.uploads else self.name, "uploads": list(self.uploads)}

    def updated(self, shown: Message) -> "Source":
        """The source that the page shows: a typed path, or these uploads, or nothing."""
        if path := shown["path"].strip().strip("\"'"):  # Windows copies paths in quotes
            return Source(path)
        return self if self.uploads and shown["uploaded"] else Source()

    def is_same_study(self, other: "Source") -> bool:
        """Every program calls its export the same, so a name alone does not say."""
        common = self.uploads.keys() & other.uploads.keys()
        alike = all(self.uploads[name] == other.uploads[name] for name in common)
        return (
            self.name == other.name and alike and bool(self.uploads) == bool(other.uploads)
        )

    @contextmanager
    def on_disk(self) -> Iterator[Path | None]:
        """Uploads touch the disk only while they are being read."""
        if not self.uploads:
            yield Path(self.name) if self.name else None
            return
        with tempfile.TemporaryDirectory(prefix="mixteach-") as folder:
            for name, content in self.uploads.items():
                Path(folder, name).write_bytes(content)
            yield Path(folder, self.name)


class YourResults(Panel):
    module = "report/upload.js"

    def __init__(self) -> None:
        self._inbox = Inbox(LARGEST_UPLOAD)
        self._sources = dict.fromkeys(FILES, Source())
        self._choices: dict[str, str] = {}
        self._columns: list[str] = []
        self._latest: Message = {"words": _INVITATION}  # the report, or why there is none

    def still(self) -> Still:
        return Still(invitation("report on a file of your own"), "Your own results")

    def opening(self) -> Message:
        controls = {name: control._asdict() for name, control in CONTROLS.items()}
        layout = {"files": FILES, "controls": controls, "largest": LARGEST_UPLOAD}
        return layout | self._state()

    def answer(self, message: Message) -> Message | None:
        if message["action"] == "piece":
            self._inbox.receive(message)
            return None
        sources = {
            role: source.updated(message["sources"][role])
            for role, source in self._sources.items()
        }
        self._choices = {k: v.strip() for k, v in message["choices"].items() if v.strip()}
        self._columns, refusal = [], None
        if message["action"] == "upload":
            role = message["role"]
            try:
                upload = self._uploaded(message["files"])
            except ValueError as error:
                upload, refusal = Source(), error
            if pair := self._mplus_pair(sources["results"], upload):
                role, upload = "results", pair  # whichever button the saved data came by
            sources[role] = upload
        if not sources["results"].is_same_study(self._sources["results"]):
            sources["data"], self._choices = Source(), {}  # they were for another study
        self._sources = sources
        self._latest = self._refused(refusal) if refusal else self._report()
        return self._state()

    def _state(self) -> Message:
        return self._latest | {
            "sources": {role: source.shown() for role, source in self._sources.items()},
            "choices": self._choices,
            "columns": self._columns,
        }

    def _uploaded(self, receipts: Sequence[Message]) -> Source:
        new, refusals = {}, []
        for receipt in receipts:
            name = PureWindowsPath(receipt["name"]).name
            try:
                new[name] = self._inbox.take(receipt)
            except ValueError as error:
                refusals.append(f"{name} {error}.")
        outputs = [name for name in new if name.lower().endswith(".out")]
        if refusals:
            raise ValueError(" ".join(refusals))
        if len(outputs or new) > 1:
            raise ValueError("Upload one file at a time, or one .out with its saved data.")
        [name] = outputs or new
        return Source(name, new)

    def _mplus_pair(self, held: Source, new: Source) -> Source | None:
        """An .out and the data that it saved may come one after the other."""
        if len(new.uploads) != 1 or not held.uploads:
            return None
        companions = held.uploads.keys() - {held.name}
        if new.name.casefold() == self._latest.get("wanted") or new.name in companions:
            return Source(held.name, {**held.uploads, **new.uploads})
        # Data that came with another .out is that model's, whatever it is called.
        if not companions and _wanted_by(new) == held.name.casefold():
            return Source(new.name, {**new.uploads, **held.uploads})
        return None

    def _report(self) -> Message:
        results, data = self._sources["results"], self._sources["data"]
        choices: dict[str, Any] = dict(self._choices)
        reading = {name: choices.pop(name) for name in _FOR_READING if name in choices}
        try:
            with results.on_disk() as path, data.on_disk() as data_path:
                if path is None:
                    return {"words": _INVITATION}
                study = read_posteriors(path, **reading)
                self._columns = study.column_names
                if data_path:
                    both = [*as_rows(data_path).names, *self._columns]
                    self._columns = list(dict.fromkeys(both))
                report = classification_report(study, data=data_path, **choices)
        except (ValueError, OSError) as error:
            return self._refused(error)
        return {
            "words": f"The report on {visible(Path(results.name).name)} is below.",
            "tone": "right",
            "report": report.html(whole_page=False),
            "page": report.html(),
        }

    def _refused(self, error: Exception) -> Message:
        """The error in the panel's own words, and the controls that it asks for."""
        if isinstance(error, SavedDataMissing) and self._sources["results"].uploads:
            words = (
                f"{self._sources['results'].name} saved its probabilities in "
                f"{error.filename}. Upload that file too."
            )
            wanted = error.filename.casefold()
            return {"words": visible(words), "tone": "close", "wanted": wanted}
        if isinstance(error, InputError):
            asked = [option.name for option in error.options]
            return {
                "words": visible(error.message(_spell)),
                "tone": "wrong",
                "asked": asked,
            }
        return {"words": visible(str(error)), "tone": "wrong"}


def _wanted_by(source: Source) -> str | None:
    """The name, in lower case, of the saved data that an Mplus .out lacks."""
    if source.name.lower().endswith(".out"):
        with suppress(ValueError, OSError), source.on_disk() as path:
            try:
                read_posteriors(str(path))
            except SavedDataMissing as error:
                return error.filename.casefold()
    return None


def _spell(option: Option) -> str:
    label = FILES.get(option.name) or CONTROLS[option.name].label
    return f"“{label}”" if option.value is None else f"{option.text()} under “{label}”"
