"""Moodle XML: a category for each exercise, from which a quiz takes a random question.

An exercise of one part is a numerical or multiple-choice question. One of several parts is
an "embedded answers" (cloze) question.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from mixteach.classroom.quiz.bands import wrong_bands
from mixteach.classroom.quiz.pools import Pool
from mixteach.classroom.quiz.writing import (
    Poll,
    changing_text,
    decimal,
    for_a_platform,
    how_to_answer,
    solution_html,
    xml,
)
from mixteach.exercises.marking import Choice, Number
from mixteach.exercises.markup import inline_html, to_html
from mixteach.exercises.posed import Posed

SUFFIX = ".xml"
HOW_TO_IMPORT = "In Moodle: Question bank, Import, Moodle XML format."
HOW_TO_SET = "Then add to a quiz one random question from each exercise's category."
HOW_TO_POLL = "Then add a lesson's polls to a quiz, and set its maximum grade to 0."
_WHERE_REPLIES_ARE = "<p><small>Point at the mark by a box for its feedback.</small></p>"
_SYNTAX = re.compile(r"[{}~\\@]|(?<!&)#")  # of cloze questions, and of @@PLUGINFILE@@


class Answer(NamedTuple):
    text: str
    percent: int
    feedback: str
    tolerance: str = ""


@dataclass(frozen=True)
class Question:
    """As Moodle stores it. A cloze question's text has {#1} where its first gap goes."""

    kind: str
    name: str
    text: str
    solution: str = ""
    answers: Sequence[Answer] = ()
    hints: Sequence[str] = ()
    marks: float = 0
    gaps: Sequence["Question"] = ()
    scheme: str = ""  # for whoever marks an essay
    shuffled: bool = True

    @property
    def text_with_gaps(self) -> str:
        return re.sub(r"\{#(\d+)\}", lambda at: self.gaps[int(at[1]) - 1].text, self.text)


def quiz(title: str, pools: Sequence[Pool]) -> bytes:
    categories = [
        (_category(title, f"{at:02} {pool.title}"), questions(pool))
        for at, pool in enumerate(pools, start=1)
    ]
    return xml("moodle.xml", categories=categories)


def polls(title: str, lessons: Mapping[str, Sequence[Poll]]) -> bytes:
    categories = [
        (_category(title, lesson), map(_poll, found)) for lesson, found in lessons.items()
    ]
    return xml("moodle.xml", categories=categories)


def _category(*names: str) -> str:
    # A slash in a name is doubled, and the spaces keep it apart from a separator.
    return "$course$/top/ " + " / ".join(name.replace("/", "//") for name in names)


def _poll(poll: Poll) -> Question:
    """No option is marked wrong. They keep their order, which is that of the screen."""
    kind = "multichoice" if poll.options else "essay"
    answers = [Answer(shown(option), 100, "") for option in poll.options]
    text, reveal = shown(poll.question), shown(poll.reveal)
    return Question(kind, poll.name, text, reveal, answers, shuffled=False)


def questions(pool: Pool) -> Iterator[Question]:
    return (_question(posed, pool.marks) for posed in pool.variants)


def _question(posed: Posed, marks: Sequence[float]) -> Question:
    question, name = posed.question, f"{posed.name}, variant {posed.variant}"
    text, solution = shown(to_html(question.text)), solution_html(question)
    answers, gaps, scheme = [], [], ""
    if not question.parts:
        kind, scheme = "essay", shown(to_html(question.marking_scheme))
    elif len(question.parts) == 1:
        [part] = question.parts
        kind, answers = _kind(part), list(_answers(part))
        text += shown(to_html(part.label))
    else:
        kind = "cloze"
        gaps = [_gap(name, *one) for one in zip(question.parts, marks, strict=True)]
        for at, label in enumerate(posed.labels, start=1):
            text += f'<div class="mb-3">{shown(inline_html(label))} {{#{at}}}</div>'
        if any(isinstance(part, Number) for part in question.parts):
            solution = _WHERE_REPLIES_ARE + solution
    text += shown(how_to_answer(question.parts))
    hints = [shown(to_html(hint)) for hint in question.hints]
    return Question(
        kind, name, text, shown(solution), answers, hints, sum(marks), gaps, scheme
    )


def _kind(part: Number | Choice) -> str:
    return "numerical" if isinstance(part, Number) else "multichoice"


def _answers(part: Number | Choice) -> Iterator[Answer]:
    if isinstance(part, Choice):
        for letter, text in part.options.items():
            verdict = part.mark(letter)
            percent = 100 * (verdict.status == "right")
            yield Answer(_line(text), percent, _line(verdict.reply))
        return
    # Moodle shows the first right answer as the correct one, and a band's middle is not.
    right = part.answer if part.whole else float(part.shown_answer.replace("−", "-"))
    yield _between(right, right, 100, "Right.")
    yield _between(*part.accepted, 100, "Right.")
    for low, high, reply in wrong_bands(part):
        yield _between(low, high, 0, reply)


def _between(low: float, high: float, percent: int, reply: str) -> Answer:
    tolerance = f"{(high - low) / 2 * (1 + 1e-8):.9g}"  # rounded up, to keep both ends in
    return Answer(decimal((low + high) / 2), percent, _line(reply), tolerance)


def _gap(name: str, part: Number | Choice, marks: float) -> Question:
    kind = "NUMERICAL" if isinstance(part, Number) else "MULTICHOICE_VS"
    answers = list(_answers(part))
    listed = "~".join(
        f"%{percent}%{text}{':' if tolerance else ''}{tolerance}#{feedback}"
        for text, percent, feedback, tolerance in answers
    )
    # Moodle decodes the entities in a gap once, before it treats the rest as HTML.
    code = f"{{{marks:g}:{kind}:{listed.replace('&', '&amp;')}}}"
    return Question(_kind(part), name, code, answers=answers, marks=marks)


@lru_cache(maxsize=4096)
def _line(markup: str) -> str:
    return shown(inline_html(markup))


def shown(html: str) -> str:
    """Moodle's filters would make an emoticon of the (y) in f(y), and links of words."""
    html = changing_text(for_a_platform(html), '<span class="nolink">{}</span>'.format)
    return _SYNTAX.sub(lambda found: f"&#{ord(found[0])};", html)
