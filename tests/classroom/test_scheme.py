"""The marks of a paper's parts, and the answers that earn them."""

import pytest

from mixteach.classroom.scheme import allot, full_marks
from mixteach.exercises.marking import Choice, Mistake, Number


@pytest.mark.parametrize(
    ("marks", "shares"),
    [
        ([], [1, 2, 2]),  # a class's number, and two calculations
        ([10], [2, 4, 4]),
        ([3], [0.5, 1, 1.5]),
        ([1.5], [0.5, 0.5, 0.5]),
        ([1], [0.25, 0.25, 0.5]),
        ([0.5], [0.125, 0.125, 0.25]),
    ],
)
def test_parts_share_a_questions_marks(marks, shares):
    assert allot(["modal-entropy"], marks) == [shares]


def test_each_question_has_its_own_marks_or_all_have_one():
    chosen = ["bayes-update", "tie-rule"]
    assert [allot(chosen, marks) for marks in ([], [3], [3, 5])] == [
        [[2], [1]],
        [[3], [3]],
        [[3], [5]],
    ]


@pytest.mark.parametrize("marks", [[0], [0.7], [1001], [1, 2]])
def test_odd_marks_are_refused(marks):
    with pytest.raises(ValueError, match="--marks has"):
        allot(["bayes-update"], marks)


def test_the_key_gives_just_the_answers_that_are_marked_right():
    part = Number("", 0.4567, carried=[0.4549, 0.4612])
    low, high = map(float, full_marks(part).split(" to "))
    verdicts = [
        part.mark(f"{x:.3f}").status for x in (low - 0.001, low, high, high + 0.001)
    ]
    assert [one == "right" for one in verdicts] == [False, True, True, False]
    assert full_marks(Number("", 1234, whole=True)).replace(",", "") == "1234"
    assert full_marks(Number("", 0.0)) == "0"
    choice = Choice("", "Yes", [Mistake("", "No", "")]).in_order([1, 0])
    assert full_marks(choice) == "(b)"
