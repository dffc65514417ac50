"""What a question is made of, and how each kind of part marks a typed answer."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from string import ascii_lowercase
from typing import Literal

import numpy as np

from mixteach.display.numbers import num
from mixteach.exercises.markup import to_text
from mixteach.exercises.phrasing import meanings
from mixteach.exercises.precision import (
    DIGITS,
    agrees,
    is_rounding_of,
    last_digit,
    roundings,
    span,
)

Status = Literal["right", "close", "wrong", "unreadable", "empty"]

CLOSE = 0.015  # of the answer
CLOSE_REPLY = "That is close. Check the method, and give three significant digits."


@dataclass(frozen=True)
class Mistake:
    """A known way to go wrong. The gradebook adds up mistakes that share a name."""

    name: str
    answer: float | str  # what it leads to: a value, or the text of a wrong option
    reply: str
    lesson: int | None = None  # the lesson that treats it, if not the question's own


@dataclass(frozen=True)
class Verdict:
    """The mark for one part. `reply` is in markup, and never quotes what was typed."""

    status: Status
    reply: str
    mistake: Mistake | None = None
    value: float | str | None = None  # the number read, or the chosen option's text


@dataclass(frozen=True)
class Number:
    """A part with a numeric answer. A `whole` one, such as a count, must be exact.

    `follows` works the answer out from those of the numeric parts before it.
    """

    label: str
    answer: float
    mistakes: Sequence[Mistake] = ()
    whole: bool = False
    # What rounding on the way leads to. `after` adds what comes from the earlier parts.
    carried: float | Sequence[float] = ()
    follows: Callable[..., float] | None = None
    units: Sequence[str] = ()  # besides the one that the label names
    set_aside: Sequence[Mistake] = ()  # too near the answer, or a mistake listed earlier

    @property
    def shown_answer(self) -> str:
        return num(self.answer)

    @cached_property
    def allowed_units(self) -> list[str]:
        """Labels name a unit as in "The clearance, in L/h" or "The number of classes"."""
        named = re.findall(r"(?:, in|number of) ([^,]+?)[.?]?$", to_text(self.label))
        return [*named, *self.units, *["times"] * bool(re.search(r"\bratio\b", self.label))]

    @cached_property
    def accepted(self) -> tuple[float, float]:
        """The least and the greatest value that is right."""
        if self.whole:
            return self.answer - 1e-9, self.answer + 1e-9
        # Carrying more digits than were asked for lands between these.
        spans = [span(end) for end in (self.answer, *np.ravel(self.carried).tolist())]
        return min(low for low, _ in spans), max(high for _, high in spans)

    @property
    def crowded(self) -> list[Mistake]:
        """Those set aside only for lying near another mistake."""
        return [one for one in self.set_aside if self._stands_out(one, ())]

    def after(self, earlier: Sequence["Number"]) -> "Number":
        """This part, ready to mark, given the numeric parts before it."""
        carried = np.ravel(self.carried or ()).tolist()
        if self.follows or not carried:
            carried += self._carried_from(earlier)
        part = replace(self, carried=carried)
        kept: list[Mistake] = []
        aside: list[Mistake] = []
        for mistake in self.mistakes:
            (kept if part._stands_out(mistake, kept) else aside).append(mistake)
        return replace(part, mistakes=kept, set_aside=aside)

    def _carried_from(self, earlier: Sequence["Number"]) -> tuple[float, ...]:
        given = [
            {*roundings(part.answer), *roundings(part.answer, DIGITS + 1)}
            if not part.whole
            else {part.answer}
            for part in earlier
        ]
        if self.follows:
            return tuple(self.follows(*values) for values in product(*given))
        # With no formula, allow what multiplying or dividing by each of them would do.
        drift = sum(
            max(abs(value / part.answer - 1) for value in values)
            for part, values in zip(earlier, given, strict=True)
            if abs(part.answer) > 1e-12
        )
        return (
            (self.answer / (1 + drift), self.answer / (1 - drift)) if drift > 1e-9 else ()
        )

    def _stands_out(self, mistake: Mistake, others: Sequence[Mistake]) -> bool:
        """Whether it can be told from the answer and the others, even when rounded."""
        value = float(mistake.answer)
        # The margins are untidy so that tidy numbers never fall on one, on any machine.
        margin = max(5.17 * last_digit(self.answer), 0.0203 * abs(self.answer))
        return (
            math.isfinite(value)
            and abs(value - self.answer) > (0.0517 if self.whole else margin)
            and not self._accepts(value)
            and all(
                abs(value - other) > 2.17 * last_digit(max(abs(value), abs(other)))
                for other in (float(one.answer) for one in others)
            )
        )

    def mark(self, text: str, earlier: Sequence[Verdict] = ()) -> Verdict:
        """`earlier` holds the verdicts on the numeric parts before this one."""
        if not text.strip():
            return Verdict("empty", "There is no answer here yet. Type a number.")
        try:
            values = meanings(text, to_text(self.label), self.allowed_units)
        except ValueError as reason:
            examples = "Type a number or a calculation, such as 0.35, 7/20, 35% or log(7)."
            return Verdict("unreadable", f"That cannot be read: {reason}. {examples}")
        typed = next(filter(self._accepts, values), values[0])
        if self._accepts(typed):
            return Verdict("right", "Right.", value=typed)
        if mistake := self._mistake_behind(typed):
            return Verdict("wrong", mistake.reply, mistake, typed)
        verdict = self._diagnose(typed)
        if not self._follows_from(earlier, typed):
            return verdict
        if all(one.status == "right" for one in earlier):
            return Verdict("right", "Right.", value=typed)
        reply = "That follows rightly from your earlier answer. Correct that one first."
        return Verdict(verdict.status, reply, value=typed)

    def _accepts(self, typed: float) -> bool:
        return self.accepted[0] <= typed <= self.accepted[1]

    def _follows_from(self, earlier: Sequence[Verdict], typed: float) -> bool:
        values = [one.value for one in earlier]
        if not self.follows or not values or None in values:
            return False
        try:
            with np.errstate(all="raise"):
                value = float(self.follows(*values))
        except (ArithmeticError, TypeError, ValueError):  # as from the log of a negative
            return False
        return math.isfinite(value) and (
            typed == value if self.whole else agrees(typed, value)
        )

    def _mistake_behind(self, typed: float) -> Mistake | None:
        """A fourth digit, where one is typed, tells apart mistakes that lie together."""
        for mistake in self.mistakes:
            if is_rounding_of(typed, float(mistake.answer), DIGITS):
                return mistake
        near = [
            one
            for one in [*self.mistakes, *self.crowded]
            if agrees(typed, float(one.answer))
        ]
        return min(near, key=lambda one: abs(float(one.answer) - typed), default=None)

    def _diagnose(self, typed: float) -> Verdict:
        if not self.whole and self.is_near(typed):
            return Verdict("close", CLOSE_REPLY, value=typed)
        for mistake in self.mistakes:
            if is_rounding_of(typed, float(mistake.answer), digits=2):
                return Verdict("wrong", mistake.reply, mistake, typed)
        if not self.whole and 0 < self.answer <= 1 and self._accepts(typed / 100):
            reply = "That is close: if it is a percentage, add the % sign."
            return Verdict("close", reply, value=typed)
        reading = f"{typed + 0.0:.6g}".replace("-", "−")
        reply = f"{reading} is not right. Check each step, or take a hint."
        return Verdict("wrong", reply, value=typed)

    def is_near(self, typed: float) -> bool:
        gap, size = abs(typed - self.answer), abs(self.answer)
        return gap <= CLOSE * size or (
            gap <= 0.100001 * size
            and any(is_rounding_of(typed, self.answer, digits) for digits in (1, 2))
        )


def _plain(text: str) -> str:
    return " ".join(text.casefold().split()).strip("(). ")


@dataclass(frozen=True)
class Choice:
    """A multiple-choice part. Each wrong option is a `Mistake`, with the option's text."""

    label: str
    answer: str
    mistakes: Sequence[Mistake]
    order: tuple[int, ...] = ()  # set for each variant; 0 stands for the right option

    @property
    def set_aside(self) -> list[Mistake]:
        """Those that are not offered in this variant, as another option reads the same."""
        return [one for at, one in enumerate(self.mistakes, 1) if at not in self.order]

    def in_order(self, order: Sequence[int]) -> "Choice":
        texts = [self.answer, *(mistake.answer for mistake in self.mistakes)]
        return replace(
            self, order=tuple(at for at in order if texts.index(texts[at]) == at)
        )

    @property
    def options(self) -> dict[str, str]:
        """The options' texts by letter."""
        texts = [self.answer, *(str(mistake.answer) for mistake in self.mistakes)]
        return {ascii_lowercase[at]: texts[index] for at, index in enumerate(self.order)}

    @property
    def shown_answer(self) -> str:
        return ascii_lowercase[self.order.index(0)]

    def mark(self, text: str) -> Verdict:
        """Takes an option's letter, its text, or its words up to the first stop."""
        if not text.strip():
            return Verdict("empty", "There is no answer here yet. Choose an option.")
        typed, letters = _plain(text), list(self.options)
        named = [typed] if typed in letters else self._options_called(typed)
        if len(named) != 1:
            remedy = f"Give one letter from a to {letters[-1]}."
            return Verdict("unreadable", f"That cannot be read as an option. {remedy}")
        if index := self.order[letters.index(named[0])]:
            mistake = self.mistakes[index - 1]
            return Verdict("wrong", mistake.reply, mistake, mistake.answer)
        return Verdict("right", "Right.", value=self.answer)

    def _options_called(self, typed: str) -> list[str]:
        texts = {letter: _plain(to_text(text)) for letter, text in self.options.items()}
        return [
            letter
            for letter, text in texts.items()
            if typed in (text, re.split("[:,;] ", text)[0])
        ]


@dataclass(frozen=True)
class Question:
    """One variant's wording and answers. All its texts are in the course's markup."""

    text: str
    parts: Sequence[Number | Choice]
    hints: Sequence[str]
    solution: str
    # An essay has no parts. A person marks it, and gives a mark for each of these points.
    scheme: Sequence[str] = ()

    @property
    def marking_scheme(self) -> str:
        points = (f"**{at}.** {point}" for at, point in enumerate(self.scheme, start=1))
        return "\n".join(["One mark for each point, in any words:", *points])

    def mark(self, texts: Sequence[str]) -> "Marking":
        """Takes one text for each part."""
        verdicts, numeric = [], list[Verdict]()
        for part, text in zip(self.parts, texts, strict=True):
            if isinstance(part, Number):
                numeric.append(part.mark(text, numeric))
                verdicts.append(numeric[-1])
            else:
                verdicts.append(part.mark(text))
        return Marking(tuple(verdicts))


@dataclass(frozen=True, repr=False)
class Marking:
    """The result of checking an exercise: one verdict for each part."""

    verdicts: tuple[Verdict, ...]

    @property
    def correct(self) -> bool:
        return all(verdict.status == "right" for verdict in self.verdicts)

    @property
    def attempted(self) -> bool:
        """False if every part was empty or unreadable, which is not held against anyone."""
        return any(v.status not in ("empty", "unreadable") for v in self.verdicts)

    @property
    def message(self) -> str:
        replies = [to_text(verdict.reply) for verdict in self.verdicts]
        if len(replies) == 1:
            return replies[0]
        return "\n".join(f"Part {at}: {reply}" for at, reply in enumerate(replies, start=1))

    def __bool__(self) -> bool:
        return self.correct

    def __repr__(self) -> str:
        return self.message
