"""The stored form of progress: events, and the file that a learner downloads.

docs/progress.md describes the format. Marks are never stored, only what was typed.
A coding task is the exception: its verdict is stored. Code is only ever text here.
"""

import json
import uuid
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, Literal, NamedTuple

FORMAT, VERSION = "mixteach-progress", 1
LARGEST_FILE = 20_000_000  # bytes; about 100,000 events
LONGEST_NAME = 200
TASK_PREFIX = "task:"  # starts the `exercise` of an event that belongs to a coding task

Action = Literal["answer", "hint", "solution"]


class Event(NamedTuple):
    """One thing that a learner did. The id is what makes merging safe to repeat."""

    id: str
    time: datetime
    exercise: str
    variant: int
    action: Action
    answers: tuple[str, ...] = ()

    @classmethod
    def now(
        cls, exercise: str, variant: int, action: Action, answers: Sequence[str] = ()
    ) -> "Event":
        moment = datetime.now(UTC)
        return cls(uuid.uuid4().hex, moment, exercise, variant, action, tuple(answers))

    @classmethod
    def from_json(cls, fields: Any) -> "Event":
        match fields:
            case {
                "id": str(id_),
                "time": str(time),
                "exercise": str(exercise),
                "variant": int(variant),
                "action": "answer" | "hint" | "solution" as action,
                "answers": list(answers),
            } if variant >= 0 and all(isinstance(text, str) for text in answers):
                moment = datetime.fromisoformat(time)
                if moment.tzinfo:
                    return cls(id_, moment, exercise, variant, action, tuple(answers))
        raise ValueError("a field is missing or of the wrong kind")

    def to_json(self) -> dict[str, Any]:
        return self._asdict() | {"time": self.time.isoformat()}


def merged(events: Iterable[Event]) -> list[Event]:
    """Each event once, oldest first."""
    return sorted({event.id: event for event in events}.values(), key=lambda e: e.time)


class Draft(NamedTuple):
    """What a learner has typed in one cell on the website. `static/work.js` keeps these."""

    lesson: str  # the notebook's name
    cell: str  # the cell's id
    source: str | None  # None once it has been reset or deleted
    earlier: tuple[str, ...] = ()  # versions that were set aside, the latest last
    added: dict[str, Any] | None = None  # the kind and place of a cell of their own

    @classmethod
    def from_json(cls, fields: Any) -> "Draft":
        match fields:
            case {
                "lesson": str(lesson),
                "cell": str(cell),
                "source": str() | None as source,
                "earlier": list(earlier),
                "added": None
                | {"kind": "code" | "markdown", "after": str(), "order": int() | float()},
            } if all(isinstance(text, str) for text in earlier):
                json.dumps(fields["added"], allow_nan=False)  # a page cannot be sent a NaN
                return cls(lesson, cell, source, tuple(earlier), fields["added"])
        raise ValueError("a field is missing or of the wrong kind")


@dataclass(frozen=True)
class Download:
    student: str
    events: Sequence[Event]
    work: Sequence[Draft] = ()

    def to_bytes(self) -> bytes:
        events = [event.to_json() for event in self.events]
        header = {"format": FORMAT, "version": VERSION, "student": self.student}
        work = {"work": [draft._asdict() for draft in self.work]} if self.work else {}
        return json.dumps(header | {"events": events} | work, indent=1).encode()

    @classmethod
    def from_bytes(cls, content: bytes) -> "Download":
        """Raises a ValueError that reads well after the file's name."""
        remedy = "download it again from the start page"
        if len(content) > LARGEST_FILE:
            raise ValueError(
                f"is over {LARGEST_FILE // 10**6} MB, too large to be progress"
            )
        try:
            fields = json.loads(content)
        except (ValueError, RecursionError) as error:
            raise ValueError(f"is damaged or is not progress ({error}); {remedy}") from None
        if not isinstance(fields, dict) or fields.get("format") != FORMAT:
            raise ValueError(f"is not a mixteach progress file; {remedy}")
        match fields:
            case {"version": int(version)} if version > VERSION:
                raise ValueError("comes from a later release; upgrade mixteach to read it")
            case {"version": 1, "student": str(student), "events": list(listed)}:
                student = tidy_name(student)
            case _:
                raise ValueError(f"lacks its version, student or events; {remedy}")
        if not student:
            raise ValueError(f"has no student's name or id; {remedy}")
        events = []
        for number, entry in enumerate(listed, start=1):
            try:
                events.append(Event.from_json(entry))
            except ValueError as error:
                raise ValueError(
                    f"is damaged at event {number} ({error}); {remedy}"
                ) from None
        try:
            work = [Draft.from_json(entry) for entry in fields.get("work", [])]
        except (ValueError, TypeError):
            raise ValueError(f"is damaged where it holds code; {remedy}") from None
        return cls(student, merged(events), work)


def tidy_name(typed: str) -> str:
    """On one line, with single spaces and no characters that a terminal would act on."""
    printable = (c if c.isprintable() else " " for c in typed[:LONGEST_NAME])
    return " ".join("".join(printable).split())
