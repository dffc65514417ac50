"""A pattern such as *.csv gives students the data, and nothing about each other."""

from pathlib import Path

import openpyxl
import pytest

from mixteach.cli import main
from mixteach.course import load
from mixteach.exercises.records import Download

PRIVATE = {
    "class.csv": b"Name,NetID\nAnn Lee,al1\nBo Ray,br2\n",
    "liste.csv": "Vorname;Nachname;Matrikel\nZoë;Groß;1001\nJan;Roth;1002\n".encode(
        "cp1252"
    ),
    "名单.csv": "学号,姓名\n1001,张伟\n1002,李娜\n".encode(),
    "upload.csv": b"Correo,Tarea\na1@example.org,3\nb2@example.org,4\n",
    "week3.csv": b'"student","solved","score"\n"1001",3,2.5\n"1002",4,4\n',
    "marks.csv": b"ID number,Week 3\n1001,3\n1002,4\n",
    "unicode.txt": "Nom\tCode\nAnn Lee\t1\n".encode("utf-16"),
    "ann.json.txt": Download("ann", []).to_bytes(),
    "submissions.zip": b"PK\5\6" + bytes(18),
    "key-2.html": b"<p>0.4</p>",
    "week-3.xml": b"<?xml?><quiz></quiz>",
    ".git/config": b"[remote]",
}
PUBLIC = {
    "patients.csv": b"id,sex,dose\n" + b"".join(b"P%d,male,1.5\n" % n for n in range(9)),
    "figure.png": b"\x89PNG",
}


@pytest.fixture
def data(folder):
    for name, content in (PRIVATE | PUBLIC).items():
        (folder / "data" / name).parent.mkdir(exist_ok=True, parents=True)
        (folder / "data" / name).write_bytes(content)
    book = openpyxl.Workbook()
    for row in (["Nom", "Note"], ["Ana Núñez", 12], ["Bo Ray", 15]):
        book.active.append(row)
    book.save(folder / "data/notes.xlsx")


def test_a_pattern_takes_the_data_and_says_what_it_leaves(data, edit, capsys):
    edit("course.toml", "files = []", 'files = ["data/**/*"]')
    assert main(["copy", "ann", "--course", "mine"]) == 0
    assert {path.name for path in Path("ann/data").rglob("*")} == set(PUBLIC)
    said = capsys.readouterr().out
    assert all(f'list "data/{name}" under files' in said for name in PRIVATE)
    assert {path.name for path in load("ann").data_files} == set(PUBLIC)


def test_a_file_named_in_full_is_given(data, edit):
    edit("course.toml", "files = []", 'files = ["data/*.csv", "data/class.csv"]')
    assert {path.name for path in load("mine").data_files} == {"patients.csv", "class.csv"}


def test_a_pattern_that_would_match_nothing_in_a_copy_is_refused(data, edit, capsys):
    edit("course.toml", "files = []", 'files = ["data/*.zip"]')
    assert main(["copy", "ann", "--course", "mine"]) == 1
    assert "matches only files that are not for students" in capsys.readouterr().err
    assert not Path("ann").exists()
