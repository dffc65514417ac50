"""What must hold for every exam problem."""

import io
import re
import zipfile
from collections import Counter
from pathlib import Path

import pytest

from mixteach.bank import problems
from mixteach.bank.scenarios import SCENARIOS
from mixteach.classroom.selection import described, select
from mixteach.curriculum import LESSONS, notebooks
from mixteach.exercises import names
from mixteach.exercises.catalogue import definition
from mixteach.exercises.marking import Number
from mixteach.exercises.markup import to_html
from mixteach.exercises.posed import Posed
from mixteach.exercises.precision import rounded
from mixteach.site.packages import own_archives


def test_every_lesson_has_a_worked_problem_and_an_essay():
    for lesson in LESSONS:
        essays = {bool(Posed.of(name, 0).question.scheme) for name in problems(lesson)}
        assert essays == {True, False}


@pytest.mark.parametrize("name", problems())
def test_a_problem_is_sound_in_every_scenario(name):
    settings = {
        one.field for one in SCENARIOS if one.study in definition(name).build(one).text
    }
    assert settings == {"medicine", "psychology", "ecology"}
    first, answers = Posed.of(name, 0).question, Counter()
    for variant in range(1, 41):
        posed = Posed.of(name, variant)
        question = posed.question
        assert question.scheme == first.scheme
        assert [*map(type, question.parts)] == [*map(type, first.parts)]
        assert posed.check(posed.answers).correct
        html = posed.prompt_html() + to_html(question.solution + question.marking_scheme)
        assert not re.search(r"\.\d*(0{7}|9{7})\d|\bnp\.|\bnan\b|[\\${}]|<code>", html)
        answers[tuple(posed.answers)] += 1
        numbers = [part for part in question.parts if isinstance(part, Number)]
        for at, part in enumerate(numbers):
            if part.follows:
                before = [one.answer for one in numbers[:at]]
                assert part.follows(*before) == pytest.approx(part.answer)
            assert part.mark(f"{rounded(part.answer):g}").status == "right"
            assert part.mark(f"{part.answer * 1.08:g}").status != "right"
            for slip in [*part.mistakes, *part.set_aside]:
                assert part.mark(f"{slip.answer:.3g}").status != "right"
    assert first.scheme or len(answers) > 30


def test_no_lesson_and_no_website_has_a_problem():
    assert not set(problems()) & set(names())
    with zipfile.ZipFile(io.BytesIO(own_archives({})["mixteach"])) as archive:
        shipped = b"".join(map(archive.read, archive.namelist()))
        assert not [name for name in archive.namelist() if "/bank/" in name]
    assert b"Update the prior" in shipped
    shipped += b"".join(path.read_bytes() for path in notebooks())
    for name in problems():
        assert name.encode() not in shipped
        assert not any(one.encode() in shipped for one in Posed.of(name, 0).question.scheme)


def test_the_manual_lists_every_problem():
    page = (Path(__file__).parents[2] / "docs" / "exams.md").read_text("utf-8")
    rows = re.findall(r"^\| (\d\d) \|(.*)", page, re.M)
    listed = {int(at): sorted(re.findall(r"`([a-z-]+)`", row)) for at, row in rows}
    assert listed == {lesson: sorted(problems(lesson)) for lesson in LESSONS}


def test_choosing_from_the_bank():
    assert select(bank=True) == problems()
    assert select([3], ["tie-rule"], most=1, bank=True) == ["exam-decision", "tie-rule"]
    assert described(select([3, 4], bank=True)) == "lessons 3 and 4"
    assert select([3]) == names(3)
