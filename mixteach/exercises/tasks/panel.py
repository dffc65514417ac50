"""The panel under a learner's function. It is an exercise's form with no boxes to fill."""

from collections.abc import Sequence
from html import escape
from zlib import crc32

from mixteach.display.packet import Message
from mixteach.display.panel import Panel
from mixteach.display.still import Still
from mixteach.exercises.form import SIGNS, status_of
from mixteach.exercises.journal import Journal, learners_journal
from mixteach.exercises.markup import to_html, to_text
from mixteach.exercises.records import TASK_PREFIX, Action, Event
from mixteach.exercises.tasks.checking import Reply
from mixteach.exercises.tasks.definition import Task
from mixteach.exercises.tasks.standing import TaskStanding, task_standing


class TaskPanel(Panel):
    module = "exercises/form.js"

    def __init__(
        self, task: Task, reply: Reply | None = None, journal: Journal | None = None
    ) -> None:
        """With no reply, it is the task's wording and hints alone."""
        self.task, self.reply = task, reply
        self.journal = journal or learners_journal()
        self._stored_as = TASK_PREFIX + task.name

    def save_attempt(self) -> None:
        """Code that draws a reply already given is no new attempt, so Run All is free."""
        if not (reply := self.reply):
            return
        answers = (reply.status, reply.mistake, f"{crc32(str(reply).encode()):08x}")
        earlier = (event.answers for event in self.journal.events(self._stored_as))
        if reply.status != "not tried" and answers not in earlier:
            self._record("answer", answers)

    def still(self) -> Still:
        title = f"<p><strong>{escape(self.task.title)}</strong></p>"
        text = f"Task: {self.task.title}\n\n{to_text(self.task.text)}\n\n{self.reply}"
        return Still(title + self._html(), text)

    def opening(self) -> Message:
        return {
            "variant": 0,
            "title": self.task.title,
            "subtitle": "",
            "question": self._html(),
            "parts": [],
            "hints": len(self.task.hints),
            "varies": False,
            "original": True,
            "marked": None,
            **self.status(),
        }

    def answer(self, message: Message) -> Message:
        match message:
            case {"action": "open"}:
                return self.opening()
            case {"action": "hint", "number": int(number)}:
                hint = to_html(f"**Hint {number}.** {self.task.hints[number - 1]}")
                if number > self._standing().hints:
                    self._record("hint")
                return {"hint": hint, **self.status()}
            case {"action": "solution"}:
                if not self._standing().solution_seen:
                    self._record("solution")
                solution = to_html("**One solution**") + _code(self.task.solution)
                return {"solution": solution, **self.status()}
        raise ValueError(f"A task cannot {message.get('action')!r}.")

    def verdict(self) -> str:
        """The reply, as HTML."""
        if not (reply := self.reply):
            return ""
        words = to_html(SIGNS.get(reply.status, "") + reply.words) + _code(reply.listing)
        return f'<div class="mixteach-note" data-tone="{reply.status}">{words}</div>'

    def _html(self) -> str:
        return to_html(self.task.text) + self.verdict()

    def _standing(self) -> TaskStanding:
        return task_standing(self.task.name, self.journal.events(self._stored_as))

    def status(self) -> Message:
        standing = self._standing()
        return status_of(standing.result, standing.attempts, standing.hints, self.journal)

    def _record(self, action: Action, answers: Sequence[str] = ()) -> None:
        self.journal.add([Event.now(self._stored_as, 0, action, answers)])


def _code(text: str) -> str:
    return f'<pre tabindex="0">{escape(text)}</pre>' if text else ""
