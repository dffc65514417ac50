"""The start page's panel: progress by lesson, what to revisit, download and restore."""

import re
from collections.abc import Sequence
from html import escape

from mixteach.curriculum import outline
from mixteach.display.inbox import Inbox
from mixteach.display.packet import Message
from mixteach.display.panel import Panel
from mixteach.display.still import Still, invitation
from mixteach.display.table import html_table
from mixteach.display.words import counted, visible
from mixteach.exercises.catalogue import definition, names
from mixteach.exercises.journal import Journal, learners_journal
from mixteach.exercises.records import LARGEST_FILE, Download, Draft, Event, tidy_name
from mixteach.exercises.standing import Standing, standings
from mixteach.exercises.tasks.catalogue import taught
from mixteach.exercises.tasks.standing import task_standing

_PURPOSE = "see your progress, and to download or restore it"


class ProgressPanel(Panel):
    module = "exercises/overview.js"

    def __init__(self, journal: Journal | None = None) -> None:
        self.journal = journal or learners_journal()
        self._inbox = Inbox(LARGEST_FILE)

    def still(self) -> Still:
        return Still(invitation(_PURPOSE), "Your progress")

    def opening(self) -> Message:
        return {
            "summary": summary(self.journal.events()),
            "place": f"Progress is saved {self.journal.store.place}.",
            "warning": self.journal.warning,
            "largest": LARGEST_FILE,
        }

    def answer(self, message: Message) -> Message | None:
        match message:
            case {"action": "piece"}:
                self._inbox.receive(message)
                return None
            case {"action": "refresh"}:
                outcome = {}
            case {"action": "download", "student": str(student)}:
                outcome = self._download(tidy_name(student))
            case {"action": "restore", "file": dict(file), "student": str(student)}:
                outcome = self._restore(
                    file, tidy_name(student), message.get("sure", False)
                )
            case _:
                raise ValueError(f"Progress cannot {message.get('action')!r}.")
        return self.opening() | outcome

    @property
    def _work(self) -> Sequence[Draft]:
        return self.journal.desk.drafts if self.journal.desk else ()

    def _download(self, student: str) -> Message:
        events = self.journal.events()
        if not events and not self._work:
            return _reply("close", "There is no progress to download yet.")
        if not student:
            return _reply("close", "Type your name or student id first.")
        filename = "mixteach-progress-" + re.sub(r"\W+", "-", student)[:60] + ".json"
        content = Download(student, events, self._work).to_bytes()
        file = {"filename": filename, "bytes": content}
        return _reply("right", f"Look for {filename} among your downloads.") | file

    def _restore(self, file: Message, student: str, sure: bool) -> Message:
        """Merges a downloaded file with what is here, which cannot be undone."""
        try:
            download = Download.from_bytes(self._inbox.take(file))
        except ValueError as error:
            return _reply("wrong", f"Nothing has changed: {visible(file['name'])} {error}.")
        new = self.journal.missing(download.events)
        drafts = [draft for draft in download.work if _adds(draft, self._work)]
        doubt = self._doubt(download.student, student)
        if (new or drafts) and doubt and not sure:
            question = f"{doubt} Add its work to yours? That cannot be undone."
            return _reply("close", question) | {"unsure": True}
        self.journal.add(new)
        added = [counted(len(new), "record")] if new else []
        more = ""
        if drafts and self.journal.desk:
            if any(_clashes(draft, self._work) for draft in drafts):
                more = " Where you had changed a cell here too, press its “Other version”."
            self.journal.desk.restore(drafts)
            added.append(f"your work in {counted(len(drafts), 'cell')}")
        elif drafts:
            more = " Keep the file: it also holds code, which only the website can restore."
        outcome = f"added {' and '.join(added)}" if added else "all of it was here"
        words = f"Restored the progress of {download.student}: {outcome}.{more}"
        return _reply("right", words) | {"student": student or download.student}

    def _doubt(self, owner: str, student: str) -> str:
        """Why the file may be someone else's. With no name typed, any work here may be."""
        if student and student.casefold() != owner.casefold():
            return f"This file has the name “{owner}”, and you typed “{student}”."
        if not student and (self.journal.events() or self._work):
            return f"This file has the name “{owner}”, and there is work here already."
        return ""


def summary(events: list[Event]) -> str:
    """Progress by lesson, and what to revisit, as HTML."""
    found = standings(events)
    return _by_lesson(found) + _to_revisit(found) + _tasks(events)


def _adds(draft: Draft, work: Sequence[Draft]) -> bool:
    """Whether restoring it would bring anything back."""
    for own in work:
        if own[:2] == draft[:2] and (own.source is not None or draft.source is None):
            return not {draft.source, *draft.earlier} <= {None, own.source, *own.earlier}
    return True


def _clashes(draft: Draft, work: Sequence[Draft]) -> bool:
    return any(own[:2] == draft[:2] and own.source is not None for own in work)


def _reply(tone: str, words: str) -> Message:
    return {"tone": tone, "words": words}


def _by_lesson(found: dict[str, Standing]) -> str:
    groups = {
        f"{number:02} {lesson.title}": names(number)
        for number, lesson in outline().lessons.items()
    }
    groups["Other exercises"] = [name for name in names() if not definition(name).lesson]
    rows = []
    for title in filter(groups.get, groups):
        results = [found.get(name, Standing()).result for name in groups[title]]
        solved = sum(result.startswith("solved") for result in results)
        dots = '<i class="mixteach-solved"></i>' * solved + "<i></i>" * (
            len(results) - solved
        )
        tally = f'{solved} of {len(results)}<span aria-hidden="true">{dots}</span>'
        rows.append([escape(title), tally])
    return html_table(["Lesson", "Solved"], rows, as_html=str)


def _to_revisit(found: dict[str, Standing]) -> str:
    items = []
    for name in filter(found.__contains__, names()):
        standing = found[name]
        if standing.result == "not solved":
            reason = "not solved yet."
        elif standing.result == "solved after the solution" and definition(name).ranges:
            reason = "solved with the solution open, so try another variant."
        else:
            continue
        if standing.mistakes:
            last = standing.mistakes[-1]
            treated = f" (see lesson {last.lesson:02})" if last.lesson else ""
            reason += f" Last mistake: {last.name}{treated}."
        where = f"“{definition(name).title}”"
        if lesson := definition(name).lesson:
            where = f"Lesson {lesson:02}, {where}"
        items.append(f"<li>{escape(f'{where}: {reason}')}</li>")
    if not items:
        return "<p>Nothing is waiting to be revisited.</p>"
    return f"<p><strong>To revisit</strong></p><ul>{''.join(items)}</ul>"


def _tasks(events: list[Event]) -> str:
    """They are optional, so they stand apart, and only once one has been begun."""
    items, solved, tasks = [], 0, taught()
    for task in tasks:
        standing = task_standing(task.name, events)
        solved += standing.result.startswith("solved")
        words = f"Lesson {task.lesson:02}, “{task.title}”: {standing.result}."
        if standing.result == "not solved" and standing.mistake:
            words += f" Last mistake: {standing.mistake}."
        if standing.result != "not tried":
            items.append(f"<li>{escape(words)}</li>")
    tally = (
        f"<p><strong>Optional coding tasks</strong>: {solved} of {len(tasks)} solved</p>"
    )
    return f"{tally}<ul>{''.join(items)}</ul>" if items else ""
