"""Nothing that a student types is lost, and no output passes for that of other code."""

import json
import random
from hashlib import sha256
from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import expect

from mixteach.exercises.records import Download
from tests.site.hosting import (
    PATIENCE,
    answer,
    downloaded,
    press,
    run,
    says,
    source,
    throttled,
    turn_to,
    write,
)
from tests.site.practice import SUMS, TASK, from_the_top

STORED_BY_0_2 = Path(__file__).with_name("storage_0_2.json")


def cells(page):
    return page.locator(".cell").all()


def holds(cell, code):
    expect(cell.locator(".CodeMirror-code")).to_have_text(code.replace("\n", ""))
    assert source(cell) == code


def stale(page):
    return [
        at for at, one in enumerate(cells(page)) if "stale" in one.get_attribute("class")
    ]


def update(page):
    press(page, "Update the page")
    page.wait_for_selector("#stop", state="hidden")


@pytest.fixture
def held_back(reader, practice):
    """A slow machine, on which Python has not yet started."""
    practice.gate.clear()
    page = throttled(reader().new_page())
    page.goto(practice.page("sums"))
    return page


def test_the_editor_indents_undoes_and_lets_the_keyboard_out(held_back):
    page, first = held_back, cells(held_back)[0]
    write(first, "if x:")
    page.keyboard.type("\ny = 1\n")
    for key in ("Tab", "z", "Shift+Tab"):
        page.keyboard.press(key)
    holds(first, "if x:\n    y = 1\n    z")
    expect(first.locator(".cm-keyword")).to_have_text("if")
    page.keyboard.press("ControlOrMeta+z")
    assert source(first) != "if x:\n    y = 1\n    z"
    page.keyboard.press("ControlOrMeta+Shift+z")
    holds(first, "if x:\n    y = 1\n    z")
    for key in ("Escape", "Tab"):
        page.keyboard.press(key)
    expect(first.get_by_role("button", name="Run")).to_be_focused()
    for _ in range(3):  # Reset, the next editor, and out of it
        page.keyboard.press("Tab")
    expect(cells(page)[1].get_by_role("button", name="Run")).to_be_focused()
    assert source(cells(page)[1]) == SUMS["draw"]
    write(first, f"words = '{'long prose ' * 60}'")
    assert first.locator(".CodeMirror-line").evaluate("line => line.offsetHeight") > 80


def test_reset_is_undone_after_a_reload_and_tabs_keep_each_others_code(held_back, practice):
    one, other = held_back, held_back.context.new_page()
    other.goto(practice.page("sums"))
    write(cells(one)[0], "mine = 1")
    holds(cells(other)[0], "mine = 1")
    press(cells(other)[0], "Reset")
    holds(cells(one)[0], SUMS["start"])
    one.reload()
    press(cells(one)[0], "Undo reset")
    holds(cells(one)[0], "mine = 1")

    # A tab that was asleep has heard nothing.
    other.add_init_script("addEventListener('storage', e => e.stopImmediatePropagation())")
    other.reload()
    write(cells(one)[1], "first = 1")
    other.wait_for_function("Object.values(localStorage).join().includes('first = 1')")
    write(cells(other)[1], "second = 2")
    holds(cells(one)[1], "second = 2")
    press(cells(one)[1], "Other version")
    holds(cells(one)[1], "first = 1")


def test_outputs_are_out_of_date_until_one_button_updates_them(held_back, practice):
    page = held_back
    write(cells(page)[0], SUMS["start"].replace("[2]", "[5]"))
    page.reload()
    assert stale(page) == [0, 1, 2, 3, 4]
    page.emulate_media(media="print")
    expect(cells(page)[4].get_by_text("Out of date")).to_be_visible()
    page.emulate_media(media="screen")
    practice.gate.set()
    update(page)
    assert stale(page) == []
    says(cells(page)[3], "[5, 15]")
    press(cells(page)[0], "Reset")
    says(cells(page)[3], "[2, 6]")
    assert stale(page) == []

    # A task keeps its wording and hints, and is passed over by the cells below.
    task, wording, last = cells(page)[5], page.locator(".panel.task"), cells(page)[6]
    assert "SyntaxError" in run(task, "def my_posterior(")
    press(wording, "Hint")
    says(wording, "1 hint")
    assert "ignores the prior" in run(
        task, TASK.replace("...", "densities / densities.sum(axis=1)[:, None]")
    )
    says(wording, "Not solved · 1 attempt")
    assert "stands apart" in run(last, "my_posterior")
    write(task, "while True: pass")
    assert run(last, "len(found)") == "2"
    press(task, "Run")
    press(task, "Stop")
    press(wording, "Show the solution")
    says(wording, "One solution")
    says(wording, "Hint 1")


def test_the_progress_file_carries_code_and_restoring_runs_none(reader, practice, tmp_path):
    page = reader().new_page()
    page.goto(practice.page("sums"))
    trap = "raise SystemExit('</script><b>ran')"
    write(cells(page)[0], "discarded = 1")
    press(cells(page)[0], "Reset")
    write(cells(page)[1], trap)
    turn_to(page, "Start here")
    page.get_by_label("Your name or student id").fill("s17")
    file = downloaded(
        page, page.get_by_role("button", name="Download"), tmp_path / "s.json"
    )
    assert {one.source for one in Download.from_bytes(file.read_bytes()).work} == {
        None,
        trap,
    }

    # The other course on this host has none of it, until it is restored there.
    page.goto(practice.page("sums").replace("/practice/", "/another/"))
    assert [source(one) for one in cells(page)[:5]] == list(SUMS.values())
    press(page, "That is another course")
    write(cells(page)[1], "here = 1")
    turn_to(page, "Start here")
    page.locator(".progress input[type=file]").set_input_files(file)
    press(page, "Add it to my progress")
    says(page.locator(".progress"), "your work in 2 cells")
    page.locator(".progress input[type=file]").set_input_files(file)
    says(page.locator(".progress"), "all of it was here")
    turn_to(page, "Sums")
    holds(cells(page)[1], "here = 1")
    press(cells(page)[1], "Other version")
    press(cells(page)[0], "Undo reset")
    assert [source(one) for one in cells(page)[:2]] == ["discarded = 1", trap]
    assert page.locator(".output.error, main b").count() == 0


def test_a_course_that_has_moved_offers_its_work(held_back, practice):
    write(cells(held_back)[0], "mine = 1")
    held_back.goto(practice.page("sums").replace("/practice/", "/another/"))
    with held_back.expect_navigation():
        press(held_back, "Bring it here")
    holds(held_back.locator(".cell").first, "mine = 1")
    expect(held_back.locator("#moved")).to_have_count(0)


def test_what_release_0_2_stored_is_all_there(reader, host, tmp_path):
    stored = json.loads(STORED_BY_0_2.read_bytes())
    code = [text for key, text in stored.items() if key.startswith("mixteach code")]
    host.gate.clear()
    page = reader().new_page()
    page.goto(host.page("glossary"))
    page.evaluate("stored => Object.assign(localStorage, stored)", stored)
    page.goto(host.page("03"))
    says(page.locator("#contents [aria-current] .tick"), "1/")
    expect(page.locator(".mixteach-status", has_text="Solved")).to_have_count(1)
    shown = []
    for lesson in ("03", "17"):
        page.goto(host.page(lesson))
        shown += [
            *map(source, cells(page)),
            *page.locator("#set-aside pre").all_text_contents(),
        ]
    assert set(code) <= set(shown)
    host.gate.set()
    turn_to(page, "Start here")
    page.get_by_label("Your name or student id").fill("s17")
    file = downloaded(
        page, page.get_by_role("button", name="Download"), tmp_path / "s.json"
    )
    download = Download.from_bytes(file.read_bytes())
    assert sorted(one.source for one in download.work) == sorted(code)
    assert [event.answers for event in download.events] == [("2/5",)]


def test_a_lecturers_cell_keeps_its_edit_from_release_0_2(held_back):
    key = sha256(f"sums.ipynb {SUMS['grow']}".encode()).hexdigest()[:16]
    held_back.evaluate(f"localStorage['mixteach code {key}'] = 'mine = 1'")
    held_back.reload()
    holds(cells(held_back)[3], "mine = 1")


def test_progress_is_shown_before_python_starts_and_courses_are_apart(reader, practice):
    page = reader().new_page()
    page.goto(practice.page("pictures"))
    answer(page, "Check", "2/5")
    turn_to(page, "Start here")  # before Python has started
    says(page.locator("#contents"), "✓")
    says(page.locator(".progress"), "1 of ")
    page.add_init_script("Worker = class { postMessage() {} terminate() {} }")
    page.reload()
    says(page.locator(".progress"), "1 of ")
    page.goto(practice.page("pictures"))
    says(page.locator(".mixteach-status"), "Solved")
    page.goto(practice.page("pictures").replace("/practice/", "/another/"))
    says(page.locator(".mixteach-status"), "Not tried")


def test_a_project_is_handed_in_as_one_notebook(reader, practice, tmp_path):
    (raw := tmp_path / "raw.txt").write_text("3 4 8")
    page = reader().new_page()
    page.goto(practice.page("project"))
    page.locator("main input[type=file]").set_input_files(raw)
    typed = [
        "import numpy as np\ny = np.loadtxt('raw.txt')\nprint(y.mean())",
        "I chose <b>one</b> class.",
        "import matplotlib.pyplot as plt\nplt.plot(y);",
        "The report.",
    ]
    write(cells(page)[0], typed[0])
    write(cells(page)[1], typed[3])
    for kind, text in (("+ Code", typed[2]), ("+ Code", "dropped"), ("+ Text", typed[1])):
        press(cells(page)[0], kind)
        write(cells(page)[1], text)
    press(cells(page)[2], "Delete")
    page.reload()
    assert [source(one) for one in cells(page)] == typed
    page.locator("main input[type=file]").set_input_files(raw)
    says(page.locator("#your-files"), "raw.txt")
    notebook = nbformat.read(downloaded(page, page.locator("#notebook"), tmp_path / "p"), 4)
    nbformat.validate(notebook)
    heading, mean, choice, picture, _, report = notebook.cells
    assert [one.source for one in (mean, choice, picture, report)] == typed
    assert (heading.cell_type, choice.cell_type) == ("markdown", "markdown")
    assert mean.outputs[0].text == "5.0\n"
    assert picture.outputs[0].data["image/png"].startswith("iVBOR")
    page.locator("#set-aside summary").click()
    press(page, "Put this cell back")
    holds(cells(page)[2], "dropped")


def test_the_switch_that_hides_code_is_remembered(held_back):
    page = held_back
    page.get_by_label("Hide the code").check()
    page.reload()
    expect(page.locator(".source:visible, .tools:visible, .task:visible")).to_have_count(0)
    expect(page.get_by_text("[2, 6]")).to_be_visible()
    page.get_by_label("Hide the code").uncheck()
    holds(cells(page)[3], SUMS["grow"])
    turn_to(page, "Pictures")
    page.get_by_label("Hide the code").check()
    turn_to(page, "Project")
    expect(page.locator(".source:visible")).to_have_count(2)


EDITS = [
    "found = [{n}]\nimport numpy as np\nnp.random.seed({n})\nprint({n})",
    "found.append({n})\nprint(found)",
    "print(np.random.randint(1000), {n})",
    "def later(): return math.sqrt({n})\nprint('defined')",
    "import math\nprint(later() + {n})",
    "np.set_printoptions(precision=2)\nprint(np.array([1 / {n}]))",
    "print(np.array([sum(found) / {n}]))",
    "print(misspelt + {n})",
]
SHOWN = """() => [...document.querySelectorAll(".cell")].slice(0, 5).map((cell) => [
  cell.querySelector(".CodeMirror").CodeMirror.getValue(),
  cell.matches(".stale") ? null : cell.querySelector(".outputs").textContent])"""


@pytest.mark.parametrize("seed", [20])
def test_no_sequence_loses_code_or_shows_a_wrong_output(reader, practice, seed):
    import numpy as np

    rng, context = random.Random(seed), reader()
    tabs = [context.new_page(), throttled(context.new_page(), 2)]
    for page in tabs:
        page.goto(practice.page("sums"))
    latest, set_aside, compared = list(SUMS.values()), [set() for _ in SUMS], 0
    acts = ["edit"] * 16 + ["run"] * 14 + ["reset", "update"] * 7 + ["stop", "reload"] * 2
    for number, act in enumerate(rng.sample(acts, len(acts)), start=3):
        page, at = rng.choice(tabs), rng.randrange(5)
        page.bring_to_front()
        cell, published = cells(page)[at], list(SUMS.values())[at]
        if act == "edit":
            # The first cell always seeds, or no two runs from the top would agree.
            latest[at] = (rng.choice(EDITS) if at else EDITS[0]).format(n=number)
            write(cell, latest[at])
        elif act == "run":
            run(cell)
        elif act == "reset" and latest[at] != published:
            press(cell, "Reset")
            set_aside[at].add(latest[at])
            latest[at] = published
        elif act == "update" and page.locator("#update").is_visible():
            update(page)
        elif act == "stop":
            write(cells(page)[6], "print('begun')\nwhile True: pass")
            press(cells(page)[6], "Run")
            page.evaluate("document.querySelector('#stop:not([hidden])')?.click()")
            press(cells(page)[6], "Reset")
        elif act == "reload":
            page.reload()
        with np.printoptions():
            expected = from_the_top(latest)
        for tab in tabs:
            tab.wait_for_function(
                f"latest => ({SHOWN})().every(([code], at) => code === latest[at])",
                arg=latest,
                timeout=PATIENCE,
            )
            for place, (_, output) in enumerate(tab.evaluate(SHOWN)):
                if output is not None:
                    compared += 1
                    failed = place >= len(expected)
                    right = "Error" in output if failed else output == expected[place]
                    assert right, (number, act, place, output, latest)
    assert compared > 100
    for cell, texts in zip(cells(tabs[0]), set_aside, strict=False):
        for _ in list(texts):
            cell.locator(".tools button").nth(2).click()
            texts.discard(source(cell))
        assert not texts
