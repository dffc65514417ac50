"""A QTI 1.2 package for Canvas: a quiz with a group of variants for each part.

Canvas has one numeric box to a question, and compares the text in several blanks letter by
letter. So each part is a question of its own, which keeps its tolerance.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from hashlib import sha256
from typing import NamedTuple

from mixteach.classroom.quiz.pools import Pool
from mixteach.classroom.quiz.writing import (
    Poll,
    decimal,
    for_a_platform,
    how_to_answer,
    solution_html,
    xml,
    zipped,
)
from mixteach.display.numbers import exponent, num
from mixteach.exercises.marking import Choice, Number
from mixteach.exercises.markup import inline_html, to_html
from mixteach.exercises.posed import Posed
from mixteach.exercises.precision import DIGITS, roundings

SUFFIX = ".zip"
HOW_TO_IMPORT = "In Canvas: Settings, Import Course Content, QTI .zip file."
HOW_TO_SET = "Then publish it in Quizzes."
HOW_TO_POLL = "Then publish a lesson's survey in Quizzes."
_DECIMALS = 4  # Canvas may round what a student types to so many


class _Option(NamedTuple):
    text: str
    is_right: bool
    feedback: str


@dataclass(frozen=True)
class _Item:
    kind: str
    name: str
    text: str
    solution: str
    options: Sequence[_Option] = ()
    accepted: Sequence[str] = ()
    if_wrong: str = ""


class _Group(NamedTuple):
    title: str
    items: Sequence[_Item]
    points: float = 0


def quiz(title: str, pools: Sequence[Pool]) -> bytes:
    groups = [
        _Group(
            _titled(pool.title, pool.variants[0], at),
            [_item(posed, at) for posed in pool.variants],
            marks,
        )
        for pool in pools
        for at, marks in enumerate(pool.marks)
    ]
    return _package({title: groups}, marked=True)


def polls(title: str, lessons: Mapping[str, Sequence[Poll]]) -> bytes:
    surveys = {
        f"{title}: {lesson}": [_Group(poll.name, [_poll(poll)]) for poll in found]
        for lesson, found in lessons.items()
    }
    return _package(surveys, marked=False)


def _package(quizzes: Mapping[str, Sequence[_Group]], marked: bool) -> bytes:
    files, identifiers = {}, []
    for title, groups in quizzes.items():
        # Canvas replaces what it imported under the same identifier, so each has its own.
        names = [title, *(item.name for group in groups for item in group.items)]
        ident = "mixteach" + sha256(ascii(names).encode()).hexdigest()[:16]
        identifiers.append(ident)
        values = {"ident": ident, "title": title, "groups": groups, "marked": marked}
        files[f"{ident}/{ident}.xml"] = xml("qti.xml", **values)
        files[f"{ident}/assessment_meta.xml"] = xml("canvas_settings.xml", **values)
    files["imsmanifest.xml"] = xml("manifest.xml", identifiers=identifiers)
    return zipped(files)


def _titled(name: str, posed: Posed, at: int) -> str:
    return f"{name}, part {at + 1}" if len(posed.labels) > 1 else name


def _poll(poll: Poll) -> _Item:
    """No option is marked wrong."""
    question, reveal = for_a_platform(poll.question), for_a_platform(poll.reveal)
    kind = "multiple_choice_question" if poll.options else "essay_question"
    options = [_Option(for_a_platform(option), True, "") for option in poll.options]
    return _Item(kind, poll.name, question, reveal, options)


def _item(posed: Posed, at: int) -> _Item:
    question = posed.question
    name = _titled(f"{posed.name}, variant {posed.variant}", posed, at)
    text, solution = to_html(question.text), for_a_platform(solution_html(question))
    if not question.parts:
        scheme = for_a_platform(to_html(question.marking_scheme))
        return _Item("essay_question", name, for_a_platform(text), scheme + solution)
    part = question.parts[at]
    text += _asking(posed, at)
    if isinstance(part, Choice):
        options = [_option(part, letter) for letter in part.options]
        return _Item(
            "multiple_choice_question", name, for_a_platform(text), solution, options
        )
    scale = _scale(part)
    if scale > 1:
        text += to_html(f"**Multiply your answer by {scale:,}** before you type it.")
    return _Item(
        "numerical_question",
        name,
        for_a_platform(text + how_to_answer([part])),
        solution,
        accepted=_accepted(part, scale),
        if_wrong=for_a_platform(_diagnoses(part, scale)),
    )


def _asking(posed: Posed, at: int) -> str:
    """A part may refer to those before it, so they are shown as steps on the way."""
    if len(posed.labels) == 1:
        return to_html(posed.labels[0])
    steps = ""
    if at:
        own = "These numbers may differ from the last question's. " * bool(posed.variant)
        steps = to_html("\n".join([f"{own}Work out for yourself:", *posed.labels[:at]]))
    heading = f"Answer part {at + 1} of {len(posed.labels)} here:"
    return steps + to_html(f"**{heading}** {posed.question.parts[at].label}")


def _option(part: Choice, letter: str) -> _Option:
    verdict = part.mark(letter)
    text, reply = inline_html(part.options[letter]), inline_html(verdict.reply)
    return _Option(for_a_platform(text), verdict.status == "right", for_a_platform(reply))


def _scale(part: Number) -> int:
    """The power of ten that keeps the answer's digits from being rounded away."""
    if abs(part.answer) < 1e-12 or exponent(part.answer) >= DIGITS - 1 - _DECIMALS:
        return 1
    return int(10 ** -exponent(part.answer))


def _accepted(part: Number, scale: int) -> list[str]:
    """Our interval, with room for a right 0.05455 that Canvas has made 0.0546."""
    values = [end * scale for end in part.accepted]
    if not part.whole:
        typed = roundings(part.answer * scale, DIGITS + 1)
        values += [
            round(one + nudge, _DECIMALS) for one in typed for nudge in (-1e-9, 1e-9)
        ]
    return [decimal(min(values)), decimal(max(values))]


def _diagnoses(part: Number, scale: int) -> str:
    """A list, as Canvas gives full marks for any number that has its own feedback."""
    mistakes = sorted([*part.mistakes, *part.crowded], key=lambda one: float(one.answer))
    lines = [f"**{num(float(one.answer) * scale)}**: {one.reply}" for one in mistakes]
    items = "".join(f"<li>{inline_html(line)}</li>" for line in lines)
    return items and f"<p>Is your answer one of these?</p><ul>{items}</ul>"
