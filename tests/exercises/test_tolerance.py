"""The edges of what earns a mark, on parts small enough to work out by hand."""

import math

import pytest

from mixteach.exercises.marking import Choice, Mistake, Number, Question
from mixteach.exercises.precision import rounded


def question(*parts):
    ready = []
    for part in parts:
        ready.append(part.after(ready))
    return Question("", ready, [], "")


def statuses(part, *texts):
    return " ".join(part.mark(str(text)).status for text in texts)


@pytest.mark.parametrize(
    ("answer", "right", "not_right"),
    [
        (0.63158, [0.6311, 0.6324], [0.631, 0.6326]),
        (-0.63158, [-0.6311, -0.6324], [-0.631, -0.6326, 0.632]),
        (0.6324, [0.6316, 0.6328], [0.6314, 0.633]),
        (0.1235, [0.123, 0.124], [0.122, 0.125]),  # a half goes either way
        (0.9996, [0.9992, 1, 1.004], [0.999, 1.006]),
        (1, [0.9951, 1.004], [0.994, 1.006]),
        (0, [0, 1e-10], [1e-6, -1e-6]),
        (1.014, [1.0051], [1.004]),
        (2e-9, [2.004e-9], [2.01e-9, 0]),
    ],
)
def test_three_digits(answer, right, not_right):
    part = Number("", answer).after([])
    assert set(statuses(part, *right).split()) == {"right"}
    assert "right" not in statuses(part, *not_right)


def test_a_count_is_exact_and_never_close():
    part = Number("", 1000, whole=True).after([])
    assert (
        statuses(part, "0.1*3/0.0003", 1001, 999.999, 1000.001) == "right wrong wrong wrong"
    )
    assert statuses(Number("", 1, whole=True), 100) == "wrong"


def test_close_is_one_and_a_half_percent_or_a_coarse_rounding():
    part = Number("", -0.634)
    assert (
        statuses(part, -0.643, -0.645, -0.6, -0.61, -0.7) == "close wrong close wrong wrong"
    )
    assert statuses(Number("", 0.104), 0.1, 10.4) == "close close"
    assert statuses(Number("", 0.134), 0.13, 0.1) == "close wrong"
    assert statuses(Number("", 1.04), 104) == statuses(Number("", -0.2), -20) == "wrong"


def test_a_later_part_allows_for_a_rounded_earlier_one():
    """1.004 rounds to 1.00, which moves a product or a quotient by 0.4%."""
    later = question(Number("", -1.004), Number("", 900)).parts[1]
    assert statuses(later, 895, 896, 904, 905) == "close right right close"
    assert (
        statuses(question(Number("", 1.004e-6), Number("", 900)).parts[1], 896) == "right"
    )
    for exact in (Number("", 1004, whole=True), Number("", 0), Number("", 2)):
        later = question(exact, Number("", 900)).parts[1]
        assert statuses(later, 899, 900, 901) == "close right close"


def test_a_formula_or_a_carried_value_replaces_that_allowance():
    first = Number("", 1.0044)
    later = question(first, Number("", 44, follows=lambda x: 1e4 * (x - 1))).parts[1]
    assert statuses(later, 0, 40, 44, 45) == "right right right wrong"
    four_digits = Number("", 51, follows=lambda x: 1e4 * (x - 1))  # from 1.005, not 1.01
    assert statuses(question(Number("", 1.0051), four_digits).parts[1], 50) == "right"
    later = question(first, Number("", 900, carried=901)).parts[1]
    assert statuses(later, 899, 901, 902) == "close right close"
    both = Number("", 900, carried=901, follows=lambda x: 900 * x / 1.0044)
    assert statuses(question(first, both).parts[1], 895, 896, 901) == "close right right"


def test_following_through_earns_the_mark_only_if_all_earlier_parts_are_right():
    asked = question(
        Number("", 2), Number("", 3), Number("", 100, follows=lambda a, b: 100 * (b - a))
    )

    def last(*texts):
        verdict = asked.mark(texts).verdicts[-1]
        return verdict.status, "follows rightly" in verdict.reply

    assert last("2.004", "2.996", "99.2") == ("right", False)
    assert last("2", "3", "99.2") == ("close", False)
    assert last("2", "5", "300") == ("wrong", True)
    assert last("2", "5", "310") == last("", "5", "300") == ("wrong", False)


def test_following_through_to_a_count_or_to_no_value():
    count = question(Number("", 2), Number("", 2000, whole=True, follows=lambda x: 1e3 * x))
    assert "follows" in count.mark(["3", "3000"]).message
    assert "follows" not in count.mark(["3", "3001"]).message
    for formula in (math.log, lambda x: 1 / x, lambda x: math.inf if x == 0 else 1):
        asked = question(Number("", 2), Number("", formula(2), follows=formula))
        assert asked.mark(["0", "5"]).verdicts[1].status == "wrong"


def test_a_mistake_is_diagnosed_only_where_it_stands_out():
    values = [0.509, 0.512, 0.513, 0.6, math.nan, math.inf]
    part = Number("", 0.5, [Mistake(str(one), one, "") for one in values]).after([])
    assert [one.name for one in part.mistakes] == ["0.512", "0.6"]
    named = [part.mark(text).mistake for text in ("0.509", "0.513", "0.6004", "0.61")]
    assert [one and one.name for one in named] == [None, "0.513", "0.6", None]
    assert not Number("", 0.5, [Mistake("", 0.55, "")], carried=0.56).after([]).mistakes
    assert Number("", 100, [Mistake("", 101, "")], whole=True).after([]).mistakes


def test_an_option_is_named_by_its_letter_or_by_words_that_fit_no_other():
    wrong = [Mistake("", text, "") for text in ("No: never", "No: seldom", "Yes: often")]
    part = Choice("", "Yes: often", wrong).in_order([1, 0, 3, 2])
    assert statuses(part, "B", "yes", "a", "No: seldom") == "right right wrong wrong"
    assert (part.shown_answer, part.set_aside) == ("b", wrong[2:])
    assert statuses(part, "no", "d", " ") == "unreadable unreadable empty"


def test_following_through_with_negative_numbers():
    asked = question(Number("", -1.004), Number("", -2.008, follows=lambda x: 2 * x))
    assert asked.mark(["-1.00", "-2.00"]).correct
    assert asked.mark(["-1.0049", "-2.014"]).correct
    assert "follows" in asked.mark(["-3.333", "-6.67"]).message
    assert rounded(-0.1235) == -0.124


def test_one_part_answered_is_an_attempt():
    asked = question(Number("", 2), Number("", 3))
    assert asked.mark(["1", ""]).attempted
    assert not asked.mark(["?", ""]).attempted


@pytest.mark.parametrize(
    ("answer", "text", "status"),
    [
        (-1 / 3, "-1/3 = -0.33", "right"),
        (0.6, "0.6 = 1", "wrong"),  # too rough to be a rounding
        (0.9, "0.9 = 1", "wrong"),
        (0.91, "0.91 = 1", "right"),
        (0.4, "5 nats 0.4", "unreadable"),
        (0.4, "0.4 weight", "right"),
        (0.4, "0.4 nats weight", "right"),
        (0.4, "0.4" + " " * 297, "right"),
        (0.4, "0.4" + " " * 298, "unreadable"),
        (0.4, "0.4" + "0" * 298, "unreadable"),
        (4, "四", "unreadable"),
        (4, "0·5 + 2·2", "wrong"),  # the first dot is a point, so the second is too
    ],
    ids=lambda value: str(value)[:16],
)
def test_the_edges_of_reading(answer, text, status):
    assert Number("The weight, in nats", answer).mark(text).status == status
