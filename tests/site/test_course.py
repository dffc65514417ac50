"""A lecturer's course, from `mixteach new` to a student's mark, on the website."""

import csv
import zipfile
from pathlib import Path

import nbformat

from mixteach.cli import main
from mixteach.exercises.registry import DEFINED
from tests.site.hosting import answer, cell, hosting, run, says

OWN = "50_screening_for_a_rare_disease.ipynb"
IN_A_CELL = """from mixteach.exercises.authoring import Number, Question, question

@question("in-a-cell", "From the data")
def from_data():
    half = float(open("dose.txt").read()) / 2
    return Question("Halve the dose.", [Number("Its half", half)], [], "Divide by 2.")"""


def test_its_exercises_and_scenes_run_and_count(
    reader, pyodide, tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)
    main(["new", "mine"])
    Path("mine/course.toml").write_text(f'lessons = ["{OWN}"]\nfiles = ["dose.txt"]')
    Path("mine/dose.txt").write_text("14")
    Path("mine/key.txt").write_text("for the lecturer alone")
    notebook = nbformat.read(Path("mine", OWN), 4)
    notebook.cells.insert(1, nbformat.v4.new_markdown_cell("Get [the dose](dose.txt)."))
    notebook.cells += map(nbformat.v4.new_code_cell, [IN_A_CELL, 'exercise("in-a-cell")'])
    nbformat.write(notebook, Path("mine", OWN))
    with monkeypatch.context() as patch:
        patch.setattr("mixteach.site.build.precompile", lambda _: None)  # it is slow
        assert main(["site", "site", "--course", "mine", "--pyodide", str(pyodide)]) == 0
    assert "  dose.txt\n" in capsys.readouterr().out
    del DEFINED["in-a-cell"]
    with zipfile.ZipFile(next(Path("site/python").glob("mixteach-*"))) as archive:
        texts = [Path(name).name for name in archive.namelist() if name.endswith(".txt")]
    assert ("dose.txt" in texts, "key.txt" in texts) == (True, False)

    with hosting(tmp_path / "site") as host:
        page = reader().new_page()
        page.goto(host.address)
        page.locator("table").get_by_role("link", name="50 Screening").click()
        link = page.get_by_role("link", name="the dose").get_attribute("href")
        assert page.request.get(host.address + link).text() == "14"
        says(answer(page, "Someone tests positive.", "0.9"), "the other way round")
        says(answer(page, "Someone tests positive.", "0.269"), "Solved")
        says(answer(page, "Halve the dose", "7"), "Solved")
        says(answer(page, "Back to the example", "0.1"), "0.667")
        assert "0.269" in run(cell(page, "mt.posterior"))
        assert "course.load" not in page.inner_text("body")
        page.goto(host.address)
        says(page.locator(".progress"), "1 of 2")
        page.get_by_label("Your name or student id").fill("s17")
        with page.expect_download() as download:
            page.get_by_role("button", name="Download").click()
        download.value.save_as("s17.json")
    main(["gradebook", "s17.json", "--course", "mine", "--wide"])
    [row] = csv.DictReader(Path("gradebook.csv").read_text("utf-8-sig").splitlines())
    assert (row["score"], row["maximum"]) == ("0.5", "2")
