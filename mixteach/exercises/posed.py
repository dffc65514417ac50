"""One variant of one exercise: its wording, its answers and its marking."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Self

from mixteach.exercises.catalogue import definition
from mixteach.exercises.marking import Choice, Marking, Question
from mixteach.exercises.markup import inline_html, to_html, to_text
from mixteach.exercises.variants import Definition


@dataclass(frozen=True, repr=False, eq=False)
class Posed:
    name: str
    variant: int
    title: str
    lesson: int | None
    question: Question

    @classmethod
    def of(cls, name: str, variant: int) -> Self:
        return cls._of(definition(name), variant)

    @classmethod
    @lru_cache(maxsize=8192)
    def _of(cls, found: Definition, variant: int) -> Self:
        """Kept by definition and not by name, as a notebook cell may be run again."""
        return cls(found.name, variant, found.title, found.lesson, found.variant(variant))

    @property
    def prompt(self) -> str:
        """The question and its parts, as plain text."""
        lines = []
        for label, part in zip(self.labels, self.question.parts, strict=True):
            lines.append(label)
            if isinstance(part, Choice):
                lines += [f"   ({letter}) {text}" for letter, text in part.options.items()]
        return to_text(self.question.text + "\n\n" + "\n".join(lines))

    @property
    def labels(self) -> list[str]:
        """What each part asks for, numbered if there are several."""
        labels = [part.label for part in self.question.parts]
        if len(labels) == 1:
            return labels
        return [f"{at}. {label}" for at, label in enumerate(labels, start=1)]

    @property
    def hints(self) -> list[str]:
        return [to_text(hint) for hint in self.question.hints]

    @property
    def answers(self) -> list[str]:
        """The right answers, as texts that `check` accepts."""
        return [part.shown_answer for part in self.question.parts]

    @property
    def solution(self) -> str:
        return to_text(self.worked_solution())

    def worked_solution(self) -> str:
        """The working and then the answers, in markup."""
        answers = [
            f"({answer})" if isinstance(part, Choice) else answer
            for part, answer in zip(self.question.parts, self.answers, strict=True)
        ]
        heading = "Answer" if len(answers) == 1 else "Answers"
        return f"{self.question.solution}\n\n**{heading}:** {'; '.join(answers)}"

    def check(self, *answers: str | float | Sequence[str | float]) -> Marking:
        """Mark one text for each part, given one by one or as a list. Nothing is saved."""
        listed = len(answers) == 1 and isinstance(answers[0], list | tuple)
        given: Sequence[object] = answers[0] if listed else answers  # type: ignore[assignment]
        texts = ["" if text is None else str(text) for text in given]
        parts = self.question.parts
        if len(texts) > len(parts):
            raise ValueError(
                f"{len(texts)} answers were given but {self.name} asks for {len(parts)}; "
                "give one text for each part."
            )
        texts += [""] * (len(parts) - len(texts))
        return self.question.mark(texts)

    def prompt_html(self, blank: str = "", marks: Sequence[float] = ()) -> str:
        """The question for reading, with `blank` where a number would be written.

        Where there are several parts, each shows its `marks`.
        """
        blocks, labels = [to_html(self.question.text)], self.labels
        if len(marks) > 1:
            labels = [
                f"{one} [{worth:g}]" for one, worth in zip(labels, marks, strict=True)
            ]
        for label, part in zip(labels, self.question.parts, strict=True):
            if isinstance(part, Choice):
                options = "<br>".join(
                    f"<span>({letter}) {inline_html(text)}</span>"
                    for letter, text in part.options.items()
                )
                blocks += [to_html(label), f'<p class="options">{options}</p>']
            else:
                blocks.append(f"<p>{inline_html(label)}{blank}</p>")
        return "".join(blocks)

    def __repr__(self) -> str:
        return f"Exercise: {self.title}\n\n{self.prompt}"
