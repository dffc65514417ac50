"""What must hold for every variant of an exercise."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import partial

from mixteach.course.checks.finding import Finding, crash, each_once
from mixteach.exercises.catalogue import definition
from mixteach.exercises.marking import Choice, Mistake, Number
from mixteach.exercises.markup import LATEX
from mixteach.exercises.posed import Posed
from mixteach.exercises.variants import DISTINCT_VARIANTS
from mixteach.user_code import place_in

VARIANTS = 1000
_MOST_HIDDEN = 33  # of the distinct variants, in which a mistake may go undiagnosed
_UNTIDY = {
    r"\.\d*(0{7}|9{7})\d": "shows a number with float noise; write it with num()",
    r"\bnp\.": "shows a NumPy value as code; write it with num()",
    r"\bnan\b": 'shows "nan"',
    r"\\[a-zA-Z(\[]": "seems to hold LaTeX outside dollar signs; write it as $\\pi$",
    "[\a\b\f\r\t\v]": 'holds a control character; write LaTeX in a raw string, r"…"',
}


def exercise_findings(name: str) -> list[Finding]:
    return list(each_once(_findings(name)))


def _findings(name: str) -> Iterator[Finding]:
    found = definition(name)
    finding = partial(Finding, place_in(found.build))
    distinct: list[Posed] = []
    for variant in range(VARIANTS + 1 if found.ranges else DISTINCT_VARIANTS + 1):
        case = f"{name}, variant {variant}"
        try:
            posed = Posed.of(name, variant)
            if variant <= DISTINCT_VARIANTS:
                distinct.append(posed)
                yield from (finding(one, case, False) for one in _wording(posed))
            if _kinds(posed) != _kinds(distinct[0]):
                yield finding("its parts differ in kind or number from variant 0's.", case)
            yield from (finding(one, case) for one in _marking(posed))
        except Exception as error:
            yield crash(error, found.build, case)
            return
    yield from (finding(one, name) for one in _collisions(distinct))
    different = len({(one.question.text, *one.labels) for one in distinct[1:]})
    if found.ranges and different < DISTINCT_VARIANTS:
        problem = f"only {different} of variants 1 to 100 differ; widen its ranges."
        yield finding(problem, name, False)


def _kinds(posed: Posed) -> list[type]:
    return [type(part) for part in posed.question.parts]


def _marking(posed: Posed) -> Iterator[str]:
    """The solution passes, and each mistake draws its own reply."""
    if not posed.question.parts:
        yield "it has no part to answer."
    elif not posed.check(posed.solution.rpartition(": ")[2].split("; ")).correct:
        yield "the answers that its solution shows are not marked right."
    for number, part in enumerate(posed.question.parts, start=1):
        if len({mistake.reply for mistake in part.mistakes}) < len(part.mistakes):
            yield f"two mistakes of part {number} have the same reply."
        for mistake in part.mistakes:
            verdict = part.mark(_typed(part, mistake))
            if (verdict.status, verdict.reply) != ("wrong", mistake.reply):
                yield f"the mistake “{mistake.name}” does not draw its own reply."
        if isinstance(part, Number) and not part.whole:
            three, two = (part.mark(f"{part.answer:.{n}g}").status for n in (3, 2))
            if three != "right" or two not in ("right", "close"):
                yield f"the answer to part {number}, once rounded, is marked wrong."


def _typed(part: Number | Choice, mistake: Mistake) -> str:
    """What a learner who made this mistake would enter."""
    if isinstance(part, Choice):
        letters = {text: letter for letter, text in part.options.items()}
        return letters[str(mistake.answer)]
    return f"{mistake.answer:.3g}"


def _wording(posed: Posed) -> Iterator[str]:
    parts = posed.question.parts
    replies = [mistake.reply for part in parts for mistake in part.mistakes]
    text = "\n".join([posed.prompt, *posed.hints, posed.solution, *replies])
    text = re.sub(LATEX, _left_of_formula, text)
    yield from (f"it {words}." for slip, words in _UNTIDY.items() if re.search(slip, text))
    if isinstance(posed.question.hints, str) or len(posed.hints) < 2:
        yield "give it a list of at least two hints."
    if not replies:
        yield "it diagnoses no mistake."


def _left_of_formula(formula: re.Match[str]) -> str:
    """All but its commands, since Python may have made a form feed of \\frac."""
    return formula[0].replace("\\", "")


def _collisions(distinct: list[Posed]) -> Iterator[str]:
    hidden = Counter(
        (number, mistake.name)
        for posed in distinct
        for number, part in enumerate(posed.question.parts, start=1)
        for mistake in part.set_aside
        if part.mark(str(mistake.answer)).mistake != mistake
    )
    for (number, name), times in hidden.items():
        if times > _MOST_HIDDEN:
            yield (
                f"in part {number}, the mistake “{name}” collides with the answer or with "
                f"another mistake in {times} of {len(distinct)} variants. Change the "
                "ranges, or return None for such numbers."
            )
