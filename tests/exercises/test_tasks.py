"""Coding tasks: their solutions, their known mistakes, and what is saved."""

import math
import re
import subprocess
import sys

import nbformat
import numpy as np
import pytest

from mixteach.curriculum import notebooks
from mixteach.display.panel import show_with
from mixteach.exercises import journal, task
from mixteach.exercises.overview import ProgressPanel
from mixteach.exercises.records import Download
from mixteach.exercises.standing import standings
from mixteach.exercises.tasks.catalogue import TASKS
from mixteach.exercises.tasks.checking import check
from mixteach.models import fit_gaussian

SLIPS = [(one, slip) for one in TASKS.values() for slip in one.slips]
WITH_TASKS = [path for path in notebooks() if "02" <= path.name[:2] <= "16"]


def entropy_by_loops(tau):
    return [-sum(p * math.log(p) for p in row if p) for row in tau]


def entropy_in_bits(tau):
    return -(tau * np.log2(tau)).sum(axis=1)


@pytest.mark.parametrize("name", TASKS)
def test_the_solution_passes_and_a_remembered_answer_does_not(name):
    one = TASKS[name]
    assert task(name, one.function()).correct
    assert all(np.isfinite(answer).all() for answer in one.expected)
    answer = one.expected[0]
    remembered = (lambda y, ax: ax.plot(*answer.T)) if one.plots else (lambda *_: answer)
    assert "same answer for every input" in task(name, remembered).message


@pytest.mark.parametrize(
    ("draw", "words"),
    [
        (lambda ax, bics: ax.bar([1, 2, 3], bics), "Right"),
        (lambda ax, bics: (ax.axvline(3), ax.scatter([1, 2, 3], bics)), "Right"),
        (lambda ax, bics: [ax.plot(k, bics[k - 1], "o") for k in (1, 2, 3)], "Right"),
        (lambda ax, bics: [ax.scatter(k, bics[k - 1]) for k in (3, 1, 2, 2)], "Right"),
        (lambda ax, bics: [ax.bar(k, bics[k - 1]) for k in (1, 2, 3)], "Right"),
        (lambda ax, bics: [ax.plot(range(1, k + 1), bics[:k]) for k in (1, 2, 3)], "Right"),
        (lambda ax, bics: [ax.scatter(k, bics[0]) for k in (1, 2, 3)], "Not right yet"),
        (lambda ax, bics: bics, "Nothing was drawn on ax"),
        (lambda ax, bics: ax.plot([2, 3], bics[1:]), "draws 2 points, and not 3"),
        (lambda ax, bics: ax.plot(bics, [1, 2, 3]), "Not right yet"),
    ],
)
def test_a_plot_is_judged_by_its_points(draw, words):
    def plot(y, ax):
        return draw(ax, [fit_gaussian(y, k, variances="equal").bic for k in (1, 2, 3)])

    assert words in task("fit-and-compare", plot).message


@pytest.mark.parametrize(
    ("one", "slip"), SLIPS, ids=[f"{t.name}-{s.name}" for t, s in SLIPS]
)
def test_each_known_mistake_draws_its_own_reply(one, slip):
    reply = check(one, one.function(slip))
    assert (reply.status, reply.mistake) == ("wrong", slip.name)
    assert reply.words.startswith(slip.reply)


def test_other_right_ways_pass_even_if_they_change_their_input():
    def in_place(tau):
        tau += 1e-12
        tau *= -np.log(tau)
        return tau.sum(axis=1)

    for function in (in_place, entropy_by_loops):
        assert task("entropy", function).correct


def test_the_first_of_two_mistakes_is_named_and_then_the_second():
    assert "in bits" in task("entropy", entropy_in_bits).message
    message = task("entropy", lambda tau: entropy_in_bits(tau) * math.log(2)).message
    assert "0 × log 0" in message
    assert message.endswith("tau = [[1, 0]]\n\nexpected: [0]\nyours:    [nan]")


@pytest.mark.parametrize(
    ("function", "words"),
    [
        (lambda tau: None, "gives nothing back"),
        (lambda: 1, "Begin it def my_entropy(tau):"),
        (lambda tau: "high", "numbers alone"),
        (lambda tau: [1, [2, 3]], "numbers alone"),
        (lambda tau: tau, "shape (1, 2), and the task asks for an array of shape (1,)"),
        (lambda tau: np.round(entropy_by_loops(tau), 3), "Do not round"),
        (lambda tau: tau[:, 0] / 0, "dividing by 0"),
        (lambda tau: math.log(tau), "not those of math"),
        (lambda tau: tau[99], "tau[99]"),
        (lambda tau: sys.exit(), "SystemExit"),
        (0.693, "Give the function itself"),
    ],
)
def test_any_other_failure_is_explained(function, words):
    attempt = task("entropy", function)
    assert not attempt.correct
    assert words in attempt.message


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Shows an attempt as a cell would, and gives its panel."""
    monkeypatch.setattr(journal, "_journal", journal.Journal(journal.Folder(tmp_path)))
    shown = []
    usual = show_with(shown.append)
    yield lambda function: task("entropy", function)._ipython_display_() or shown[-1]
    show_with(usual)


def test_progress_is_saved_once_and_travels_as_version_1(run):
    assert run(lambda tau: ...).journal.events() == []
    run(entropy_in_bits)
    panel = run(entropy_in_bits)
    for _ in range(2):
        status = panel.answer({"action": "hint", "number": 1})["status"]
    assert status == "Not solved · 1 attempt · 1 hint"
    assert "Last mistake: Bits for nats" in ProgressPanel().opening()["summary"]
    assert run(entropy_by_loops).opening()["status"] == "Solved · 2 attempts · 1 hint"
    assert panel.answer({"action": "solution"})["status"].startswith("Solved ·")
    assert "tasks</strong>: 1 of" in ProgressPanel().opening()["summary"]
    events = panel.journal.events()
    assert len(events) == 4
    assert Download.from_bytes(Download("s1", events).to_bytes()).events == events
    assert standings(events) == {}


def test_the_solution_is_sent_only_when_asked_for_and_is_remembered(run):
    panel = run(None)
    assert "np.where" not in str(panel.opening()) + panel.still().html
    assert "np.where" in panel.answer({"action": "solution"})["solution"]
    assert run(entropy_by_loops).opening()["status"].startswith("Solved after the solution")


def test_what_a_function_gives_stays_text(run):
    assert "&lt;b&gt;" in run(lambda tau: "<b>").opening()["question"]


def test_the_first_course_needs_numpy_alone():
    script = """
import sys
from mixteach.exercises.tasks.catalogue import TASKS
from mixteach.exercises import task
for one in TASKS.values():
    if one.lesson <= 7:
        task(one.name, one.function(one.slips[0]))
print(*sys.modules)"""
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"sympy", "scipy", "pandas", "matplotlib"} & set(loaded)


@pytest.mark.parametrize("path", WITH_TASKS, ids=lambda path: path.name[:2])
def test_a_lesson_has_its_starters_and_each_runs_alone(path):
    cells = [one.source for one in nbformat.read(path, 4).cells if one.cell_type == "code"]
    cells = [source for source in cells if re.search(r"^task\(", source, re.M)]
    tasks = [one for one in TASKS.values() if one.lesson == int(path.name[:2])]
    assert tasks
    for source, one in zip(cells, tasks, strict=True):
        assert one.starter in source
        above, _, call = source.rpartition("\n")
        exec(above, names := {})
        assert eval(call, names).message.startswith("Not tried")


def test_prints_show_for_the_failing_case_alone(capsys):
    assert not task("entropy", lambda tau: print("looking")).correct
    assert capsys.readouterr().out == "looking\n"
