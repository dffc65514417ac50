"""Marks reach the student who earned them, whatever the list and the zip look like."""

import re
from pathlib import Path

import openpyxl
import pytest

from mixteach.cli import main
from mixteach.exercises.records import Download
from tests.classroom.handing_in import grade, progress, zipped


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


MOODLE = """\
"First name","Last name","ID number",Institution,"Email address","Course total (Real)"
Ana,Núñez,00123,,ana@example.org,-
Bo,O'Neil,s2,,bo@example.org,4.00
Sam,Lee,s3,,sam1@example.org,-
Sam,Lee,,,sam2@example.org,-
"""
CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Essay (77),Login (78),Current Score
,,,,,Manual Posting,,
    Points Possible,,,,,10.00,1.00,(read only)
"Núñez, Ana",501,00123,ana@example.org,A,9.00,,90
"O'Neil, Bo",502,s2,bo@example.org,A,,,
"Student, Test",509,,8c1f,A,,,
"""


def to_import(roster, *files):
    Path("list.csv").write_text(roster, "utf-8-sig")
    grade(
        *files,
        "--roster",
        "list.csv",
        "--exercises",
        "rare-class",
        "tie-rule",
        "--title",
        "HW",
    )
    return Path("out.csv").read_text("utf-8").splitlines()


@pytest.mark.parametrize(
    "typed",
    ["Ana Núñez", "nunez, ANA", "123", "Ana@Example.org", "ana", "Ana Nunez (00123)"],
)
def test_ways_for_a_student_to_name_themselves(typed):
    Path("a.json").write_bytes(progress(typed, "rare-class"))
    assert to_import(MOODLE, "a.json") == [
        "First name,Last name,ID number,Email address,HW",
        "Ana,Núñez,00123,ana@example.org,1",
    ]


def test_missing_unknown_and_ambiguous_students_are_named(capsys):
    for at, typed in enumerate(["Bo ONeil", "s2", "Sam Lee", "Zed"]):
        Path(f"{at}.json").write_bytes(progress(typed, ["rare-class", "tie-rule"][at % 2]))
    assert to_import(MOODLE, "*.json")[1:] == ["Bo,O'Neil,s2,bo@example.org,2"]
    out, err = capsys.readouterr()
    missing, unknown = out.partition("Missing")[2].split("Unknown")
    assert re.findall(r"\n  (.*) \(", missing) == ["Ana Núñez", "Sam Lee", "Sam Lee"]
    assert "Sam Lee, who scored 1\n  Zed, who scored 1" in unknown
    assert "2.json fits several students, on lines 4 and 5" in err
    assert 'matching users by "Email address"' in out


def test_a_canvas_zip_becomes_a_canvas_import(capsys):
    uploads = {
        "nunezana_501_9001_progress.json": progress("me", "rare-class", "tie-rule"),
        "oneilbo_LATE_502_9002_work.zip": zipped({"a.json": progress("00123", "tie-rule")}),
    }
    Path("submissions.zip").write_bytes(zipped(uploads))
    assert to_import(CANVAS, "submissions.zip") == [
        "Student,ID,SIS User ID,SIS Login ID,Section,HW",
        "Points Possible,,,,,2",
        '"Núñez, Ana",501,00123,ana@example.org,A,2',
        '"O\'Neil, Bo",502,s2,bo@example.org,A,1',
    ]
    out, err = capsys.readouterr()
    assert "Everyone on the list handed in" in out
    assert "was uploaded by O'Neil, Bo" in err


def test_a_moodle_zip_keeps_apart_two_students_who_typed_one_name():
    uploads = {
        "Ana Núñez_41_assignsubmission_file/a.json": progress("me", "rare-class"),
        "Bo O'Neil_42_assignsubmission_file_a.json": progress("me"),
    }
    Path("all.zip").write_bytes(zipped(uploads))
    students = [row["student"] for row in grade("all.zip", "--wide")]
    assert students == ["me (Ana Núñez 41)", "me (Bo O'Neil 42)"]
    assert [line[-1] for line in to_import(MOODLE, "all.zip")[1:]] == ["1", "0"]


@pytest.mark.parametrize(
    "roster",
    [
        "Name,ID\nAnn Lee,7\n",
        "Name,ID\n---,---\nAnn Lee,7\n",
        "Class of 2027;\r\n;\r\nName;ID\r\n;\r\n Ann Lee ;7\r\n",
        "Name\tID\tGroup\nAnn Lee\t7\nAnn Lee\t7\n",
    ],
)
def test_a_list_as_people_save_it(roster, capsys):
    Path("a.json").write_bytes(progress("7", "rare-class"))
    assert to_import(roster, "a.json") == ["Name,ID,HW", "Ann Lee,7,1"]
    assert "Missing" not in capsys.readouterr().out


def test_a_list_of_names_alone():
    Path("a.json").write_bytes(progress("Ann Lee", "rare-class"))
    assert to_import("Name\nLee, Ann\nRay, Bo\n", "a.json") == ["Name,HW", '"Lee, Ann",1']


def test_a_list_in_a_workbook():
    book = openpyxl.Workbook()
    for row in (["Student number", "Name"], [7, "+Ann"]):
        book.active.append(row)
    book.save("list.xlsx")
    Path("a.json").write_bytes(progress("007", "rare-class"))
    [row] = grade("a.json", "--roster", "list.xlsx")
    assert [*row.values()] == ["7", "'+Ann", "1"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"Ann Lee,1001\nBo Ray,1002\n", "row of headings"),
        (b"Name,ID\n", "no rows"),
        (b"Name,ID\nLee, Ann,7\n", "line 2: there are more cells"),
        ("Name\nZoë\n".encode("cp1252"), "not UTF-8"),
        (b"PK\x03\x04", "as an .xlsx"),
        (b"Name\n" + b"a\n" * 20_001, "over 20,000 rows"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_list_is_refused_with_its_cause(content, message, capsys):
    Path("a.json").write_bytes(progress("7"))
    Path("list.csv").write_bytes(content)
    assert main(["gradebook", "a.json", "--roster", "list.csv"]) == 1
    assert message in capsys.readouterr().err


def test_the_list_is_never_written_over():
    Path("a.json").write_bytes(progress("123"))
    Path("list.csv").write_text(MOODLE, "utf-8")
    assert main(["gradebook", "a.json", "--roster", "list.csv", "--out", "list.csv"]) == 1
    assert Path("list.csv").read_text("utf-8") == MOODLE


BOTH = "rare-class", "tie-rule"


def marks(roster, uploads, *options):
    """By the last cell that names each student. A file is (typed name, exercises right)."""
    files = {
        name: progress(typed, *BOTH[:right]) for name, (typed, right) in uploads.items()
    }
    Path("all.zip").write_bytes(zipped(files))
    rows = [line.rsplit(",", 2) for line in to_import(roster, "all.zip", *options)[1:]]
    return {row[-2]: int(row[-1]) for row in rows if row[-2]}


def loose(*typed):
    return {f"{at}.json": (name, at % 3) for at, name in enumerate(typed)}


@pytest.mark.parametrize(
    "pair", [("Thúy Lê", "Thủy Lê"), ("मीना", "मोना"), ("Yang Li", "Li Yang")]
)
def test_a_name_typed_exactly_is_that_students_and_no_other(pair, capsys):
    roster = "Name,Code\n{},s1\n{},s2\n".format(*pair)
    assert marks(roster, loose(*pair)) == {"s1": 0, "s2": 1}
    assert not capsys.readouterr().err


def test_a_near_name_is_not_guessed():
    roster = "Name,Code\nThúy Lê,s1\nThủy Lê,s2\nमीना,s3\nNgô Vũ,s4\n"
    assert marks(roster, loose("Thuy Le", "मोना", "Ngó Vũ")) == {}


@pytest.mark.parametrize(
    "roster",
    [
        "Nr;Nachname;Vorname;Punkte;Matrikel\n1;Li;Yang;2;1001.0\n2;Yang;Li;1;1002.0\n"
        "3;Groß;Zoë;3;1003.0\n4;Roth;Jan;4;1004.0\n",
        '序号,姓名,学号\n1,"Li, Yang",1001\n2,"Yang, Li",1002\n3,"Groß, Zoë",1003\n'
        '4,"Roth, Jan",1004\n',
    ],
)
def test_headings_in_any_language(roster):
    """The 4 is a row number or a mark, and nobody's id."""
    typed = loose("Zoë Groß", "Yang Li", "1002", "4")
    assert marks(roster, typed) == {"1003": 0, "1001": 1, "1002": 2}


def test_the_column_is_the_one_that_the_class_typed():
    roster = "Nom,Rang,Code\nAnn Lee,1,2\nBo Ray,2,3\nCy Ito,3,7\n"
    assert marks(roster, loose("2", "3", "7")) == {"2": 0, "3": 1, "7": 2}
    roster = "Nom,Identifiant\nAnn Lee,alee\nBo Ray,bray\nCy Ito,cito\n"
    assert marks(roster, loose("bray", "ALEE", "Cy Ito")) == {
        "bray": 0,
        "alee": 1,
        "cito": 2,
    }


def test_two_columns_that_fit_equally_are_asked_about(capsys):
    roster = "Nom,Rang,Code\nAnn Lee,1,2\nBo Ray,2,1\n"
    assert marks(roster, loose("1", "2"), "--column", "code") == {"1": 0, "2": 1}
    assert "Bo Ray,1,0" in Path("out.csv").read_text()
    assert main(["gradebook", "all.zip", "--roster", "list.csv"]) == 1
    assert "'Rang' and 'Code' equally" in capsys.readouterr().err


def test_a_first_name_is_not_taken_for_an_address():
    roster = "Name,Email\nSam Lee,sam@example.org\nSam Ray,ray@example.org\n"
    assert marks(roster, loose("Sam", "ray@example.org")) == {"ray@example.org": 1}


def test_a_name_of_one_word_beside_other_words():
    roster = "姓名,专业,学号\n张伟,数学,1001\n李娜,物理,1002\n王芳,化学,1003\n"
    assert marks(roster, loose("1003", "1001", "李娜")) == {"1003": 0, "1001": 1, "1002": 2}


def test_one_id_in_two_assignments_is_one_student():
    for number, name in enumerate(BOTH):
        upload = {f"Ann Lee_{number}_assignsubmission_file/a.json": progress("s1", name)}
        Path(f"{name}.zip").write_bytes(zipped(upload))
    assert [row["score"] for row in grade(".", "--wide")] == ["2"]


@pytest.mark.parametrize(
    "names",
    [
        ("Wei Zhang_101_assignsubmission_file/a", "Wei Zhang_207_assignsubmission_file/a"),
        ("Participant_1_assignsubmission_file_a", "Participant_2_assignsubmission_file_a"),
        ("anon_qb1Xz_9001_a", "LATE_anon_7Hk2p_9002_a"),
        ("zhangwei2_501_9001_a", "मीना_LATE_502_9002_a"),
        ("first", "second"),
    ],
)
@pytest.mark.parametrize("archive", ["all.zip", "stats_2026_2027_week3.zip"])
def test_two_people_who_typed_one_name_get_two_marks(names, archive):
    files = {
        f"{name}.json": progress("Sam", one) for name, one in zip(names, BOTH, strict=True)
    }
    Path(archive).write_bytes(zipped(files))
    assert [row["score"] for row in grade(archive, "--wide")] == ["1", "1"]


def test_a_later_download_is_the_same_person():
    first = Download.from_bytes(progress("Sam", "rare-class")).events
    more = Download.from_bytes(progress("Sam", "tie-rule")).events
    Path("a.json").write_bytes(Download("Sam", first).to_bytes())
    Path("b.json").write_bytes(Download("Sam", [*first, *more]).to_bytes())
    assert [row["score"] for row in grade(".", "--wide")] == ["2"]


def test_two_uploaders_never_share_a_line_of_the_list(capsys):
    def namesakes(first, second):
        folder = "Wei Zhang_{}_assignsubmission_file/a.json".format
        return {folder(101): (first, 1), folder(207): (second, 2)}

    one = "Name,Code\nWei Zhang,s1\nAnn Lee,s3\n"
    assert marks(one + "Wei Zhang,s2\n", namesakes("s2", "s1")) == {"s2": 1, "s1": 2}
    assert marks(one, namesakes("s1", "Wei Zhang")) == {"s1": 1}
    assert marks(one, namesakes("Wei Zhang", "Wei Zhang")) == {}
    assert "Wei Zhang (Wei Zhang 207), who scored 2" in capsys.readouterr().out


def test_canvas_knows_an_uploader_by_number():
    roster = 'Student,ID,SIS User ID,Section\n"Lee 2, Ann",501,s1,A\nमीना,502,s2,B\n'
    uploads = {"lee2ann_501_9001_a.json": ("s2", 1), "मीना_502_9002_a.json": ("me", 2)}
    assert marks(roster, uploads) == {"A": 1, "B": 2}
    own = "Name,Code\nAnn Lee,s1\nBo Ray,s2\n"
    assert marks(own, {"leeann_501_9001_a.json": ("s2", 1)}) == {"s1": 1}


def test_a_title_that_canvas_would_ignore_is_refused(capsys):
    Path("a.json").write_bytes(progress("s2"))
    Path("list.csv").write_text(CANVAS, "utf-8")
    title = "Week 3 Final Score"
    assert main(["gradebook", "a.json", "--roster", "list.csv", "--title", title]) == 1
    assert '"Final Score"' in capsys.readouterr().err
