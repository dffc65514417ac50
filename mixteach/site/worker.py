"""Answers one tab from inside its Web Worker. `static/python.js` is the page's side."""

import warnings
from collections.abc import Callable, Sequence

from mixteach.course import load
from mixteach.display.packet import Message, Packet
from mixteach.display.panel import Panel
from mixteach.exercises import journal
from mixteach.exercises.overview import summary
from mixteach.exercises.records import TASK_PREFIX, Draft
from mixteach.exercises.standing import standings
from mixteach.exercises.tasks.standing import task_standing
from mixteach.site import memory
from mixteach.site.cells import Cell
from mixteach.site.lesson import Lesson
from mixteach.site.packages import COURSE
from mixteach.site.store import BrowserDesk, BrowserStore


class Worker:
    def __init__(self, post: Callable[[str, Sequence[bytes]], None]) -> None:
        self._post = post
        self._store = BrowserStore(lambda lines: self._tell("save", lines=lines))
        self._desk = BrowserDesk(
            lambda drafts: self._tell("restore", drafts=[one._asdict() for one in drafts])
        )
        self._journal = journal.keep_in(self._store, self._desk)
        self._course = load(COURSE).folder if COURSE.is_dir() else None
        self._lesson = Lesson([], None, self._tell)
        Panel.tries_opening = False  # the build has tried them, and pages hold the result
        warnings.filterwarnings("ignore", "FigureCanvasAgg is non-interactive")

    def hear(self, text: str, buffers: Sequence[bytes]) -> None:
        request = Packet(text, buffers).message()
        self._store.lines += request["progress"]
        self._store.blocked = request["blocked"]
        if "drafts" in request:
            self._desk.drafts = [Draft.from_json(one) for one in request["drafts"]]
        match request["kind"]:
            case "open":
                self._lesson.close()
                cells = [Cell(one["source"], one["aside"]) for one in request["cells"]]
                self._lesson = Lesson(cells, self._course, self._tell)
                memory.tidy()
            case "packet":
                packet = Packet(request["text"], request["buffers"])
                self._lesson.answer(request["panel"], packet)
            case "run":
                self._lesson.run(request["sources"])
            case "file":
                self._lesson.add_file(request["name"], request["bytes"])
            case "standing":
                self._tell("standing", **self._standing())

    def _tell(self, kind: str, **fields: object) -> None:
        self._post(*Packet.of({"kind": kind, **fields}))

    def _standing(self) -> Message:
        """For the next visit to show before Python has started."""
        events = self._journal.events()
        results = {name: one.result for name, one in standings(events).items()}
        for name in {event.exercise for event in events}:
            if name.startswith(TASK_PREFIX):
                results[name] = task_standing(name.removeprefix(TASK_PREFIX), events).result
        return {"results": results, "summary": summary(events) if events else ""}
