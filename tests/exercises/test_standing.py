"""Attempts, mistakes and scores from stored events."""

import pytest

from mixteach.exercises import exercise, names
from mixteach.exercises.marking import Choice, Number, Question
from mixteach.exercises.records import Event
from mixteach.exercises.standing import standings


def after(name, *steps):
    """A step is a variant to move to, "hint", "solution", or answers split by ";"."""
    events, variant = [], 0
    for step in steps:
        if isinstance(step, int):
            variant = step
        elif step in ("hint", "solution"):
            events.append(Event.now(name, variant, step))
        else:
            events.append(Event.now(name, variant, "answer", step.split(";")))
    return standings(events)[name]


@pytest.mark.parametrize("steps", [("1.3;", "1.3;1"), ("1.3;", ";1"), ("1.3;?", "1.30;1")])
def test_checking_one_part_at_a_time_is_no_wrong_attempt(steps):
    found = after("expected-count", *steps)
    assert (found.result, found.attempts, found.right_first_time) == ("solved", 1, True)
    assert found.score == 1


def test_half_an_answer_is_not_solved():
    found = after("expected-count", "1.3")
    assert (found.result, found.right_first_time, found.score) == ("not solved", False, 0.5)


def test_a_wrong_part_left_standing_is_one_mistake():
    found = after("modal-entropy", "2", "2;0.25", "2;0.25;0.562", "1;0.25;0.562")
    assert [one.name for one in found.mistakes] == ["Giving the other class"]
    assert (found.result, found.attempts, found.right_first_time) == ("solved", 2, False)
    assert found.score == pytest.approx((0.5 + 1 + 1) / 3)


def test_different_mistakes_in_two_parts_are_two():
    first, _, third = exercise("modal-entropy").question.parts
    made = [first.mistakes[0], third.mistakes[0]]
    assert (
        after("modal-entropy", "{};;{}".format(*(m.answer for m in made))).mistakes == made
    )


def test_a_mistake_carried_into_the_next_part_is_one_mistake():
    assert len(after("own-clearance", "15", "15;0.331").mistakes) == 1


@pytest.mark.parametrize(
    ("steps", "score"),
    [
        (["0.4"], 1),
        (["hint", "hint", "0.4"], 1),
        (["0.6", "60%", "0.4"], 0.5),
        (["0.6", "0.25", "0.4"], 0.25),
        (["0.4", "0.6", "solution"], 1),
        (["solution", "0.4"], 0),
        (["solution", "0.4", 1, *exercise("bayes-update", 1).answers], 1),
    ],
)
def test_scores(steps, score):
    assert after("bayes-update", *steps).score == score


def test_the_best_score_stands_after_a_worse_one():
    right = exercise("bayes-update", 1).answers
    assert after("bayes-update", "0.4", 1, "7", *right).score == 1
    assert after("bayes-update", "7", "0.4", 1, "solution", *right).score == 0.5


@pytest.mark.parametrize(
    ("steps", "result"),
    [
        (["solution", "0.4"], "solved after the solution"),
        (["0.4", "solution", "0.4"], "solved"),
        (["solution", "0.4", 1, *exercise("bayes-update", 1).answers], "solved"),
    ],
)
def test_copying_the_solution_is_not_solving(steps, result):
    assert after("bayes-update", *steps).result == result


def test_a_part_that_follows_from_one_wrong_answer_among_several_earns_nothing():
    parts = [Number("a", 2), Number("b", 3), Number("a + b", 5, follows=lambda a, b: a + b)]
    marking = Question("", parts, [], "").mark(["2", "4", "6"])
    assert [one.status for one in marking.verdicts] == ["right", "wrong", "wrong"]
    assert "follows rightly" in marking.verdicts[2].reply


@pytest.mark.parametrize("help_", ["hint", "solution"])
def test_help_comes_before_right_first_time(help_):
    assert not after("bayes-update", help_, "0.4").right_first_time


def test_an_unreadable_answer_is_no_try():
    assert after("bayes-update", "?").result == "not tried"


def test_a_question_without_numbers_is_one_question_whatever_its_variant():
    found = after("tie-rule", "solution", 1, *exercise("tie-rule", 1).answers)
    assert (found.result, found.score) == ("solved after the solution", 0)


def test_hints_read_again_are_not_counted_again():
    assert after("bayes-update", *["hint"] * 5, 1, "hint").hints == 3


@pytest.mark.parametrize("name", names())
def test_trying_every_option_earns_less_than_knowing_even_on_a_new_variant(name):
    posed, fresh = exercise(name), ";".join(exercise(name, 1).answers)
    assert after(name, 1, fresh).score == pytest.approx(1)
    for at, part in enumerate(posed.question.parts):
        if isinstance(part, Choice):
            wrong = [";" * at + key for key in part.options if key != part.shown_answer]
            lost = (1 - 0.5 ** len(wrong)) / len(posed.answers)
            assert after(name, *wrong, 1, fresh).score == pytest.approx(1 - lost)
