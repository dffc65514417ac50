import re

import openpyxl
import pytest

from mixteach.classroom.class_list import read_class_list
from mixteach.classroom.project_class import id_column
from mixteach.cli import main
from mixteach.project import simulated_project


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def rows_of(sheet):
    headings, *rows = sheet.values
    return [dict(zip(headings, row, strict=True)) for row in rows]


def numbers(text):
    return [float(one) for one in re.findall(r"-?\d+\.\d+", text)]


def after(words, text):
    return numbers(text.partition(words)[2])[0]


def test_the_key_passes_the_students_checks_and_ids_stay_text():
    ids = ["0013", "=1+1"]
    assert main(["key", *ids, "--setting", "questionnaire"]) == 0
    book = openpyxl.load_workbook("project-key.xlsx")
    cells = book["Key"]["A"][1:]
    assert {(cell.value, cell.data_type) for cell in cells} == {(one, "s") for one in ids}
    row, alone = (one for one in rows_of(book["Key"]) if one["id"] == "0013")
    study = simulated_project(13, "questionnaire")
    entropy, wrong = numbers(row["certainty"])
    ratio, *ends = numbers(row["covariate"])[:3]
    checks = [
        study.check_subjects(int(re.search(r"leave (\d+)", row["data"])[1])),
        study.check_classes(row["K"]),
        study.check_names(["few", "aches", "many"], after("class 3", row["classes"])),
        study.check_certainty(entropy, wrong / 100),
        study.check_covariate(ratio),
        study.check_outcome(after("class 3 − class 1", row["outcome"])),
    ]
    assert all(check.passed for check in checks)
    assert ends[0] < ratio < ends[1]
    assert row["truth"].startswith("3 classes")
    assert (alone["K"], alone["standing"]) == (1, "hard to defend")
    assert "With two classes" in alone["classes"]
    assert sum(cell.value or 0 for cell in book["Rubric"]["B"][1:]) == 20


def test_a_class_list_and_an_earlier_key(tmp_path, capsys):
    (tmp_path / "class.csv").write_text("Name;ID number;Email\nAnn;13;ann@example.org\n")
    (tmp_path / "project-key.xlsx").write_text("marks")
    command = ["key", "--roster", "class.csv", "--setting", "questionnaire"]
    assert main(command) == 1
    assert "--column" in capsys.readouterr().err
    assert main([*command, "--column", "id number"]) == 0
    assert (tmp_path / "project-key.xlsx").read_text() == "marks"
    assert openpyxl.load_workbook("project-key-2.xlsx")["Key"]["A2"].value == "13"


@pytest.mark.parametrize("words", [[], [" "], ["class.csv"], ["a", "--out", "key.xlsx"]])
def test_slips_write_nothing(words, tmp_path):
    assert main(["key", *words]) == 1
    assert not list(tmp_path.iterdir())


def test_the_column_of_ids_is_asked_for_and_may_have_any_heading(tmp_path, capsys):
    (tmp_path / "class.csv").write_text(
        "Name,NetID,Email\nStudent One,s1a,one@example.org\n"
        "Student Two,s2b,two@example.org\n"
    )
    assert main(["key", "--roster", "class.csv"]) == 1
    assert "'Name', 'NetID' and 'Email'" in capsys.readouterr().err
    table = read_class_list(tmp_path / "class.csv")
    assert list(id_column(table, "NetID").cells) == ["s1a", "s2b"]


@pytest.mark.parametrize(
    "text",
    [
        "Nom,Matricule\nAnn Lee,1001.0\nBo Ray,0042\n",
        "Nom;No\nAnn Lee;1001,0\nBo Ray;0042\n",
    ],
)
def test_an_id_that_was_saved_as_a_decimal(text, tmp_path):
    (tmp_path / "class.csv").write_text(text)
    column = id_column(read_class_list(tmp_path / "class.csv"), None)
    assert list(column.cells) == ["1001", "0042"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("ab123\ncd456\nef789\n", "row of headings"),
        ("Name,ID\nAnn Lee,1.23457E+11\n", "line 2: a spreadsheet has rounded"),
        ("Name,ID\nAnn Lee,07\nBo Ray,7\nCy Ito,8\n", "lines 2 and 3"),
        ("Name,ID\nAnn Lee,7\nBo Ray,\nCy Ito,8\n", "line 3 of the class list has no ID"),
    ],
)
def test_ids_that_would_give_the_wrong_studies_are_refused(text, message, tmp_path, capsys):
    (tmp_path / "class.csv").write_text(text)
    assert main(["key", "--roster", "class.csv"]) == 1
    assert message in capsys.readouterr().err
