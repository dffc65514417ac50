"""A learner's events, and the place where they are kept.

Lines are only ever added. So two kernels, or two tabs, need no lock, and a kill in
mid-write can cost only the line being written.
"""

import json
import uuid
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Protocol

from mixteach.exercises.records import VERSION, Draft, Event, merged

FOLDER_NAME = "mixteach-progress"


class Store(Protocol):
    """Keeps lines of JSON. They may come back in any order, and more than once."""

    place: str  # completes "Progress is saved …"

    def read(self) -> Iterable[str]: ...

    def append(self, lines: Sequence[str]) -> None:
        """Raises an OSError whose message tells the learner why, and what to do."""


class Desk(Protocol):
    """Keeps what was typed in cells, where no notebook's file does: on the website."""

    drafts: Sequence[Draft]

    def restore(self, drafts: Sequence[Draft]) -> None: ...


class Folder:
    """A folder beside the lessons, in which each kernel writes a file of its own."""

    place = f"beside the lessons, in the folder {FOLDER_NAME}"

    def __init__(self, lessons: Path) -> None:
        self.path = lessons / FOLDER_NAME
        self._own_file = self.path / f"{uuid.uuid4().hex}.jsonl"

    def read(self) -> Iterator[str]:
        for path in sorted(self.path.glob("*.jsonl")):
            with suppress(OSError):
                yield from path.read_text("utf-8", errors="replace").split("\n")

    def append(self, lines: Sequence[str]) -> None:
        try:
            self.path.mkdir(exist_ok=True)
            with self._own_file.open("ab") as file:
                # The break comes first, so that a line cut short cannot spoil the next.
                file.write("".join(f"\n{line}" for line in lines).encode())
        except OSError as error:
            raise OSError(
                f"this folder cannot be written ({error.strerror}). Marking still works. "
                "To keep your progress, work in a copy of the lessons in a folder of "
                "your own."
            ) from error


class Journal:
    """What the store refuses is held in memory, and offered to it again with the next."""

    def __init__(self, store: Store, desk: Desk | None = None) -> None:
        self.store, self.desk = store, desk
        self.warning = ""  # for the learner, while the store refuses
        self._unsaved: list[Event] = []
        self._read = cache(_event_in)  # every press reads the store, but no line twice

    def add(self, events: Iterable[Event]) -> None:
        self._unsaved += events
        lines = [json.dumps({"version": VERSION} | e.to_json()) for e in self._unsaved]
        if not lines:
            return
        try:
            self.store.append(lines)
        except OSError as error:
            self.warning = f"Nothing is being saved: {error}"
        else:
            self.warning, self._unsaved = "", []

    def events(self, exercise: str | None = None) -> list[Event]:
        """Those of one exercise, or all, oldest first."""
        known = [*filter(None, map(self._read, self.store.read())), *self._unsaved]
        return merged(event for event in known if exercise in (None, event.exercise))

    def missing(self, events: Iterable[Event]) -> list[Event]:
        """Those of the events that are not here yet."""
        known = {event.id for event in self.events()}
        return [event for event in events if event.id not in known]


def _event_in(line: str) -> Event | None:
    """None for a line that was cut short, or is of another version."""
    with suppress(ValueError, RecursionError):
        fields = json.loads(line)
        event = Event.from_json(fields)
        if fields.get("version") == VERSION:
            return event
    return None


_journal: Journal | None = None


def keep_in(store: Store, desk: Desk | None = None) -> Journal:
    """Have the panels that are made from here on keep progress in this store."""
    global _journal
    _journal = Journal(store, desk)
    return _journal


def learners_journal() -> Journal:
    """A kernel starts in its notebook's folder. A later `%cd` does not move the journal."""
    return _journal or keep_in(Folder(Path.cwd()))
