"""Lesson 17 runs to its end with another first cell, and leaves the folder as it was."""

import nbformat
import pytest

from mixteach import models
from mixteach.curriculum import LESSONS, shipped


def run_all(study, classes):
    notebook = nbformat.read(shipped("lessons") / LESSONS[17].filename, 4)
    code = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")
    example = 'simulated_project("example", setting="marker")'
    assert code.count(example) == 1
    variables = {"display": repr}
    exec(code.replace(example, study).replace("K = None", f"K = {classes}"), variables)
    return variables


@pytest.mark.parametrize(
    ("student", "setting", "classes"),
    [(1, "marker", 2), (7, "questionnaire", 1), (13, "questionnaire", 3)],
)
def test_other_ids(student, setting, classes, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    end = run_all(f"simulated_project({student}, {setting!r})", classes)
    assert end["study"].check_classes(end["K"]).passed
    assert end["study"].check_subjects(len(end["data"])).passed
    assert not list(tmp_path.iterdir())


def test_real_data(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table = models.load_cheating()
    table.to_csv("cheating.csv", index=False)
    before = (tmp_path / "cheating.csv").read_bytes()
    items = [*table.columns.drop("GPA")]
    end = run_all(f"real_project('cheating.csv', 'questionnaire', {items}, 'GPA')", 2)
    assert end["fit"].posterior.shape == (319, 2)
    assert (tmp_path / "cheating.csv").read_bytes() == before
