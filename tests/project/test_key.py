import openpyxl
import pytest

from mixteach.classroom.class_list import read_class_list
from mixteach.classroom.project_key import id_column
from mixteach.cli import main
from mixteach.project import simulated_project


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_key_passes_the_students_checks_and_ids_stay_text():
    ids = ["0013", "=1+1", "1e5"]
    assert main(["key", *ids, "--setting", "questionnaire"]) == 0
    book = openpyxl.load_workbook("project-key.xlsx")
    cells = book["Key"]["A"][1:]
    assert {(cell.value, cell.data_type) for cell in cells} == {(one, "s") for one in ids}
    row = [cell.value for cell in book["Key"][2]]
    study = simulated_project(13, "questionnaire")
    checks = [
        study.check_subjects(row[2]),
        study.check_classes(row[4]),
        study.check_names(["few", "aches", "many"], row[6]),
        study.check_certainty(*row[7:9]),
        study.check_covariate(row[9]),
        study.check_outcome(row[10]),
    ]
    assert all(check.passed for check in checks)
    assert row[3] == "3 classes"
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
