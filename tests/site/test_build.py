"""What the build writes, read without a browser. These need no Pyodide."""

import json
import re
from urllib.parse import unquote, urlsplit

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from mixteach.cli import main
from mixteach.course.folder import read_course
from mixteach.course.notebooks import for_students
from mixteach.curriculum import START_PAGE, notebooks
from mixteach.display.prose import markdown_html
from mixteach.exercises import exercise, journal
from mixteach.exercises.form import AnswerForm
from mixteach.site import packages
from mixteach.site.build import build
from mixteach.site.folder import RECORD, write_site
from mixteach.site.pages import read_page
from tests.talk import ask

LESSONS = [path for path in notebooks() if re.match(r"(?!00)\d\d_", path.name)]


def read(folder, notebook):
    html = (folder / f"{notebook.stem}.html").read_text("utf-8")
    return BeautifulSoup(html, "html.parser")


def page_of(folder, *cells):
    nbformat.write(new_notebook(cells=list(cells)), folder / "own.ipynb")
    return BeautifulSoup(read_page(folder / "own.ipynb", ["own.ipynb"]).body, "html.parser")


@pytest.mark.parametrize("notebook", notebooks(), ids=lambda path: path.stem)
def test_a_page_has_its_notebooks_content_and_no_broken_link(cdn_site, notebook):
    page, stored = read(cdn_site, notebook), nbformat.read(notebook, 4)
    offered = (cdn_site / "notebooks" / notebook.name).read_bytes()
    assert json.loads(offered)["cells"] == json.loads(notebook.read_bytes())["cells"]
    outputs = [output for cell in stored.cells for output in cell.get("outputs", [])]
    pictures = [output for output in outputs if "image/png" in output.get("data", {})]
    assert len(page.select("main .output > img")) == len(pictures)
    for tag in page.select("link[href], [src], a[href]"):
        address = urlsplit(tag.get("href") or tag["src"])
        if address.scheme:
            assert address.scheme == "data" or tag.name == "a"
            continue
        target = cdn_site / unquote(address.path or f"{notebook.stem}.html")
        assert not address.path.startswith("/") and target.is_file(), tag
        if address.fragment:
            assert f'id="{unquote(address.fragment)}"' in target.read_text("utf-8"), tag
    for code in page.select("pre, code"):
        assert not re.search(r'^(explore|exercise)\("[\w-]+"\)', code.text, re.M)
        code.decompose()
    # No LaTeX is left, and no advice that holds only in Jupyter.
    assert not re.findall(r"\\[a-z]+|\$\S+\$|Run All", page.main.text)


@pytest.mark.parametrize("notebook", LESSONS, ids=lambda path: path.stem)
def test_every_lesson_can_be_presented(cdn_site, notebook):
    blocks = read(cdn_site, notebook).main.find_all(True, recursive=False)
    on = {id(block): set(block.get("data-screens", "").split()) for block in blocks}
    [title] = [block for block in blocks if block.name == "h1"]
    assert on[id(title)] == {"1"}
    explorers = [block for block in blocks if "explore" in block.get("class", [])]
    reveals = [block for block in blocks if block.name == "details"]
    recap = [block for block in blocks if block.name == "h2" and block.text == "Recap"]
    alone = [on[id(block)] for block in (*explorers, *reveals, *recap)]
    assert all(len(screens) == 1 for screens in alone)
    assert len(set().union(*alone)) == len(alone)  # no reveal shares its explorer's screen


def test_a_cell_that_answers_a_prediction_comes_a_screen_later(tmp_path):
    answer = new_code_cell("2 + 2", outputs=[new_output("stream", text="4")])
    page = page_of(
        tmp_path,
        new_markdown_cell("# Sums\n\nWhy?\n\n## Try\n\n**What is it?**"),
        answer,
        new_markdown_cell("<details><summary>See</summary>\n\nFour.\n\n</details>"),
    )
    places = [
        page.select_one(one)["data-screens"]
        for one in ("p:has(strong)", ".cell", "details")
    ]
    assert places == ["2 3 4", "3", "4"]


def test_code_and_output_stay_text(tmp_path):
    markup = "</script><b>"
    cell = new_code_cell(f"print('{markup}')", outputs=[new_output("stream", text=markup)])
    page = page_of(tmp_path, new_markdown_cell(r"$\text{<b>} < 1$"), cell)
    assert not page("b") and page.text.count("<b>") == 3


def test_maths_is_not_taken_for_markdown():
    html = markdown_html("$a_1 * b_2 * c$ costs \\$5\n\n$$x\n- y$$")
    assert html.count("<math") == 2 and "$5" in html
    assert "<em>" not in html and "<li>" not in html


def test_a_panel_that_fails_is_named(tmp_path):
    cell = new_code_cell('from mixteach.explorers import explore\nexplore("nothing")')
    with pytest.raises(ValueError, match=r'In own.ipynb, explore\("nothing"\) fails'):
        page_of(tmp_path, cell)


def test_the_builders_own_answers_are_not_published(tmp_path, monkeypatch):
    monkeypatch.setattr(journal, "_journal", journal.Journal(journal.Folder(tmp_path)))
    ask(
        AnswerForm(exercise("bayes-update")), action="check", variant=0, answers=["0.98765"]
    )
    cell = new_code_cell(
        'from mixteach.exercises import exercise\nexercise("bayes-update")'
    )
    nbformat.write(new_notebook(cells=[cell]), tmp_path / "own.ipynb")
    build(tmp_path / "site", [tmp_path / "own.ipynb"])
    assert "0.98765" not in (tmp_path / "site/index.html").read_text("utf-8")
    assert journal.learners_journal().events()[0].answers == ("0.98765",)


@pytest.mark.parametrize("kept", ["thesis.txt", "index.html", RECORD])
def test_a_folder_that_is_not_ours_is_left_alone(tmp_path, capsys, kept):
    (tmp_path / kept).write_text("mine")
    assert main(["site", str(tmp_path)]) == 1
    assert main(["site", str(tmp_path / kept)]) == 1
    assert capsys.readouterr().err.count("left alone") == 2
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_a_rebuild_replaces_only_what_a_build_wrote(tmp_path):
    write_site(tmp_path, {"index.html": b"1", "old/page.js": b"1"})
    (tmp_path / "CNAME").write_text("mine")
    write_site(tmp_path, {"index.html": b"2"})
    assert {path.name for path in tmp_path.iterdir()} == {"index.html", "CNAME", RECORD}
    with pytest.raises(ValueError, match="CNAME was not written by"):
        write_site(tmp_path, {"index.html": b"3", "CNAME": b"3"})
    assert [(tmp_path / name).read_text() for name in ("index.html", "CNAME")] == [
        "2",
        "mine",
    ]


def test_a_record_cannot_reach_outside_its_folder(tmp_path):
    (tmp_path / "thesis.txt").write_text("mine")
    write_site(tmp_path / "site", {"index.html": b"1"})
    (tmp_path / "site" / RECORD).write_text(json.dumps({"files": ["../thesis.txt"]}))
    with pytest.raises(ValueError, match="nothing was changed"):
        write_site(tmp_path / "site", {})
    assert (tmp_path / "thesis.txt").read_text() == "mine"


@pytest.mark.parametrize(
    ("lock", "words"),
    [
        ("", "has no readable pyodide-lock.json"),
        ('{"info": {"version": "0.26.0"}, "packages": {}}', "holds Pyodide 0.26.0"),
        ('{"info": {"version": "0.27.7"}, "packages": {}}', "lacks pyodide.js"),
    ],
)
def test_a_wrong_pyodide_is_refused_before_anything_is_written(
    tmp_path, capsys, lock, words
):
    (tmp_path / packages.LOCK).write_text(lock)
    assert main(["site", str(tmp_path / "site"), "--pyodide", str(tmp_path)]) == 1
    assert words in capsys.readouterr().err
    assert not (tmp_path / "site").exists()


def test_a_courses_start_page_cites_only_its_own_lessons(tmp_path):
    def start_page(*lessons):
        (tmp_path / "course.toml").write_text(f"lessons = {[*lessons]}")
        cells = for_students(read_course(tmp_path))[START_PAGE].cells
        return "\n".join(cell.source for cell in cells)

    whole, short = start_page(*range(1, 18)), start_page(5)
    assert set(re.findall(r"[Ll]essons? (\d+)", whole)) - {"05"}
    assert set(re.findall(r"[Ll]essons? (\d+)", short)) <= {"05"}
    assert "Every logarithm is natural." in short
