"""What nbval does not check about the stored notebooks."""

import ast
import os
import re
import shutil
import subprocess
import sys
from collections import Counter
from itertools import accumulate
from pathlib import Path

import nbformat
import pytest
from nbconvert import HTMLExporter

import mixteach
from mixteach import exercises, explorers
from mixteach.curriculum import GLOSSARY, LESSONS, PROJECT, START_PAGE, notebooks
from mixteach.display.jupyter import WIDGET_VIEW
from tools.refresh_lessons import refresh

PATHS = {path.name: path for path in notebooks()}
STORED = {name: nbformat.read(path, as_version=4) for name, path in PATHS.items()}
BAYES = LESSONS[3].filename


def source(name, kind):
    return "\n".join(cell.source for cell in STORED[name].cells if cell.cell_type == kind)


def test_the_start_page_links_every_lesson():
    lessons = [lesson.filename for lesson in LESSONS.values()]
    assert list(STORED) == [START_PAGE, *lessons, GLOSSARY, PROJECT]
    assert all(f"({name})" in source(START_PAGE, "markdown") for name in list(STORED)[1:])


def anchors(name):
    """The ids that Jupyter, and the website, give to a notebook's headings."""
    headings = re.findall(r"^#+ (.+)", source(name, "markdown"), re.M)
    return [heading.replace(" ", "-") for heading in headings]


def terms_linked(name):
    return re.findall(rf"\({GLOSSARY}#([^)]+)\)", source(name, "markdown"))


@pytest.mark.parametrize("name", STORED)
def test_a_link_to_a_heading_finds_it(name):
    for page, anchor in re.findall(r"\((\w+\.ipynb)#([^)]+)\)", source(name, "markdown")):
        assert anchors(page).count(anchor) == 1, f"{page}#{anchor}"


def test_the_glossary_is_in_order_and_every_term_is_used():
    _title, *terms = anchors(GLOSSARY)
    assert terms == sorted(terms, key=str.lower)
    assert set(terms) == {term for name in STORED for term in terms_linked(name)}


@pytest.mark.parametrize("name", [lesson.filename for lesson in LESSONS.values()])
def test_a_lesson_links_its_terms_once_and_has_further_reading(name):
    linked = terms_linked(name)
    assert linked and len(linked) == len(set(linked))
    assert "Further-reading" in anchors(name)


@pytest.mark.parametrize(
    ("call", "names"), [("explore", explorers.names), ("exercise", exercises.names)]
)
def test_every_explorer_and_exercise_is_in_a_lesson(call, names):
    code = "\n".join(source(name, "code") for name in STORED)
    assert set(re.findall(rf'\b{call}\("([\w-]+)"', code)) == set(names())


@pytest.mark.parametrize("name", [name for name in STORED if name != PROJECT])
def test_a_stored_notebook_is_whole_and_fully_checked(name):
    assert set(re.findall(r"\]\((\w+\.ipynb)", source(name, "markdown"))) <= set(STORED)
    assert "nbval" not in nbformat.writes(STORED[name]).lower()
    for cell in STORED[name].cells:
        if cell.cell_type == "code":
            kinds = {kind for output in cell.outputs for kind in output.get("data", {})}
            assert cell.execution_count
            assert WIDGET_VIEW not in kinds
            assert "image/png" in kinds or "explore(" not in cell.source
            assert all(output.get("name") != "stderr" for output in cell.outputs)


@pytest.mark.parametrize(
    "name", [name for name in STORED if name not in (GLOSSARY, PROJECT)]
)
def test_a_panels_cell_runs_first_in_a_fresh_kernel(name):
    """A newcomer clicks a question, far down the page, and presses Shift+Enter."""
    calls = re.compile(r"\b(exercise|explore|predict|progress|YourResults)\(")
    code = [cell.source for cell in STORED[name].cells if cell.cell_type == "code"]
    panels = list(filter(calls.search, code))
    assert panels or any("study.check_" in cell for cell in code)
    for cell in panels:
        nodes = list(ast.walk(ast.parse(cell)))
        used = {node.id for node in nodes if isinstance(node, ast.Name)}
        assert used <= {node.name for node in nodes if isinstance(node, ast.alias)}, cell


def words(cell):
    prose = re.sub(r"\$\$.*?\$\$|<[^>]*>|\]\([^)]*\)", " ", cell.source, flags=re.S)
    return len(re.findall(r"\S*\w\S*", prose)) if cell.cell_type == "markdown" else 0


def calls(cell, function):
    return cell.cell_type == "code" and f"{function}(" in cell.source


@pytest.mark.parametrize("name", [lesson.filename for lesson in LESSONS.values()])
def test_a_lesson_is_short_and_asks_as_it_goes(name):
    cells = STORED[name].cells
    read = list(accumulate(map(words, cells)))
    asked = [
        so_far
        for so_far, cell in zip(read, cells, strict=True)
        if calls(cell, "exercise") or re.search(r"^study\.check_", cell.source, re.M)
    ]
    assert read[-1] < 1900
    assert asked[0] <= 0.4 * read[-1]
    assert max(Counter(asked).values()) <= 2  # no heap of questions at the end


@pytest.mark.parametrize("name", [lesson.filename for lesson in LESSONS.values()])
def test_a_prediction_is_one_question_then_options_then_a_reveal(name):
    order = ""
    for cell in STORED[name].cells:
        order += "o" * calls(cell, "predict")
        if cell.cell_type == "markdown":
            for found in re.findall(r"<details|\*\*[^*\n]+\?\*\*", cell.source):
                order += "r" if found == "<details" else "q" * found.count("?")
    assert re.fullmatch("(qor)+", order)


def test_lesson_2_does_not_lean_on_bayes_rule():
    name = LESSONS[2].filename
    text = source(name, "markdown") + source(name, "code")
    assert not re.search(r"[Pp]osterior|\bEM\b", text)


def test_exported_html_shows_the_picture_with_its_alt_text():
    page, _ = HTMLExporter().from_notebook_node(STORED[BAYES])
    assert page.count('src="data:image/png') == 3
    assert 'aria-label="Bars for fast and slow' in page


def test_a_second_refresh_leaves_no_diff(tmp_path):
    copy = Path(shutil.copy(PATHS[BAYES], tmp_path))
    refresh(copy)
    first = copy.read_bytes()
    refresh(copy)
    assert copy.read_bytes() == first


def test_a_wrong_formula_in_the_core_fails_a_notebook(tmp_path):
    package = shutil.copytree(Path(mixteach.__file__).parent, tmp_path / "mixteach")
    bayes = package / "core" / "bayes.py"
    bayes.write_text(
        bayes.read_text("utf-8").replace("shape)) + log_f", "shape)) - log_f"), "utf-8"
    )
    shutil.copy(PATHS[BAYES], tmp_path)
    run = subprocess.run(
        [sys.executable, "-m", "pytest", "--nbval", "--nbval-current-env", "-x", BAYES],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(tmp_path)},
        capture_output=True,
    )
    assert b"Cell outputs differ" in run.stdout
