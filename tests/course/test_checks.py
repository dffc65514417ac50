"""`mixteach check` passes the example, and finds each fault that is put into it."""

import re
from pathlib import Path

import pytest

from mixteach.cli import main
from mixteach.course import load
from mixteach.course.checks import exercise_findings, findings, scene_findings
from mixteach.course.pins import release
from mixteach.exercises.records import Download, Event
from mixteach.explorers.catalogue import find

EXERCISES, SCENE = "exercises/lesson_50.py", "scenes/predictive_value.py"
NOTEBOOK = "50_screening_for_a_rare_disease.ipynb"


@pytest.fixture
def exercises_alone(folder, edit):
    edit("course.toml", f'"{NOTEBOOK}", ', "")
    (folder / SCENE).unlink()


def test_the_example_passes(folder, capsys):
    assert main(["check", "mine"]) == 0
    assert capsys.readouterr().out == (
        "Checked 2 exercises, 1 explorer and 1 notebook: 0 faults, 0 warnings.\n"
    )


@pytest.mark.parametrize(
    ("old", "new", "words", "fault"),
    [
        ("            sensitivity,\n", "            ill * 1.001,\n", "collides", True),
        ("sensitivity / (sensitivity + false_alarm)", "sensitivity", "collides", True),
        ("ill, known)]", "ill, known)] * (1 + (prevalence > 0.09))", "parts differ", True),
        ("{num(false_alarm)}", "{false_alarm}", "float noise", False),
        ("Someone tests", r"\\\\pi tests", "LaTeX", False),
        ("Someone tests", r"$\tau$ tests", "raw string", False),
        ("ill, known)]", "ill)]", "no mistake", False),
        ("of {prevalence}. A test for it has a sensitivity of \"\n        f\"{sensitivity}",
         "", "variants 1 to 100 differ", False),
    ],
)  # fmt: skip
def test_a_flawed_exercise(old, new, words, fault, folder, edit):
    edit(EXERCISES, old, new)
    load(folder)
    [finding] = exercise_findings("positive-test")
    assert (words in finding.problem, finding.fault) == (True, fault)


def test_a_crash_in_some_variants_has_its_line(folder, edit):
    line = edit(
        EXERCISES, "= 1 - specificity", "= 1 - specificity + 0 / (prevalence - 0.1)"
    )
    load(folder)
    [finding] = exercise_findings("positive-test")
    assert finding.where == f"{Path('mine', EXERCISES)}, line {line}"
    assert "ZeroDivisionError" in finding.problem


def test_a_crash_at_a_sliders_end_has_its_line_and_settings(folder, edit):
    line = edit(SCENE, "1 - specificity]", "1 - specificity + 0 / (specificity - 0.995)]")
    edit(SCENE, "ylim=(0, 1)", "ylim=(0, 0.5)")
    load(folder)
    found = scene_findings(find("predictive-value"))
    [crash], [stray] = ([one for one in found if one.fault == kind] for kind in (1, 0))
    assert crash.where == f"{Path('mine', SCENE)}, line {line}"
    assert "specificity=0.995" in crash.case
    assert "off its axes" in stray.problem


def test_a_notebook_is_run_with_only_what_students_get(folder, edit, capsys):
    (folder / "unlisted.csv").write_text("1")
    edit(NOTEBOOK, "mt.posterior(0.02", "open('unlisted.csv'); mt.posterior(0.02")
    edit(NOTEBOOK, "## Questions", "![A test](test.png)")
    line = edit(SCENE, "SENSITIVITY = 0.9", "SENSITIVITY = unknown")
    assert main(["check", "mine"]) == 1
    said = capsys.readouterr().out
    assert "the picture test.png is missing" in said
    assert f"{NOTEBOOK}, cell 4: fault: FileNotFoundError" in said
    assert f"predictive_value.py, line {line}: fault: NameError" in said


def test_an_exercise_copied_whole_is_noticed(folder, exercises_alone, capsys):
    text = (folder / EXERCISES).read_text("utf-8")
    (folder / EXERCISES).write_text(text + text[text.rindex("@question") :], "utf-8")
    assert main(["check", "mine"]) == 1
    assert "already an exercise called 'screen-or-clinic'" in capsys.readouterr().out


def test_after_release_only_changes_that_keep_the_marks_pass(edit, exercises_alone, capsys):
    assert main(["check", "mine", "--release"]) == 0
    edit(EXERCISES, "Someone tests", "A patient tests")
    last = 'false alarms.",\n        ),\n'
    edit(EXERCISES, last, last + 'Mistake("New", "It is 1", "No."),\n')
    assert main(["check", "mine"]) == 0
    edit(EXERCISES, "steps(0.8, 0.95", "steps(0.7, 0.95")
    assert main(["check", "mine"]) == 1
    assert "(positive-test): its numbers" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("prevalence: float = 0.02", "prevalence: float = 0.03", "have changed"),
        ('"positive-test"', '"renamed"', "is now gone"),
    ],
)
def test_no_marks_come_from_a_changed_release(old, new, words, folder, edit, capsys):
    (folder / "course.toml").write_text("lessons = [3]")
    (folder / SCENE).unlink()
    release(load(folder))
    right = Event.now("positive-test", 0, "answer", ["0.018/0.067"])
    Path("ann.json").write_bytes(Download("ann", [right]).to_bytes())
    marking = ["gradebook", "ann.json", "--course", "mine", "--out", "marks.csv"]
    edit(EXERCISES, old, new)
    assert main(marking) == 1
    assert words in capsys.readouterr().err
    assert not Path("marks.csv").exists()
    assert main(["check", "mine"]) == 1
    remedy = re.search("`mixteach (.*)`", capsys.readouterr().out)[1]
    assert main(remedy.replace("DIR", "mine").split()) == 0
    assert main(marking) == 0


def test_a_scene_that_no_notebook_shows_is_named(folder, monkeypatch):
    monkeypatch.setattr("mixteach.course.checks.scene_findings", lambda _: [])
    (folder / "course.toml").write_text("lessons = [3]")
    (folder / EXERCISES).unlink()
    [finding] = findings(load(folder))
    assert 'add a cell with explore("predictive-value")' in finding.problem
    assert not finding.fault
