"""Reads a Moodle backup by the references that a restore follows."""

import json
import re
import zipfile
from datetime import datetime
from xml.etree import ElementTree

import pytest

from mixteach.classroom.rubric import PROJECT_MARKS
from mixteach.cli import main
from mixteach.exercises import names
from tests.classroom.test_quiz import export, moodle_parts


class Backup:
    def __init__(self, folder, *options):
        path = folder / "term.mbz"
        words = ["quiz", "--format", "mbz", "--variants", "2", "--out", str(path)]
        assert main([*words, *options]) == 0
        with zipfile.ZipFile(path) as archive:
            self.files = {n: ElementTree.XML(archive.read(n)) for n in archive.namelist()}
        self.listed = list(
            self.files["moodle_backup.xml"].iterfind(".//activities/activity")
        )
        self.questions = {
            q.get("id"): q for q in self.files["questions.xml"].iter("question")
        }

    def file(self, title, name=None):
        [entry] = (one for one in self.listed if one.findtext("title") == title)
        name = name or entry.findtext("modulename")
        return self.files[f"{entry.findtext('directory')}/{name}.xml"]

    def drawn_from(self, title):
        """For each slot of a quiz, its marks and the questions that it may draw."""
        used = {one.text for one in self.file(title, "inforef").iter("id")}
        for slot in self.file(title).iter("question_instance"):
            id_ = json.loads(slot.findtext(".//filtercondition"))["questioncategoryid"]
            category = self.files["questions.xml"].find(f"question_category[@id='{id_}']")
            assert {str(id_), category.findtext("parent")} <= used
            assert category.findtext("contextid") == self.file(title).findtext("contextid")
            yield (
                float(slot.findtext("maxmark")),
                category.findall(".//question[parent='0']"),
            )


def test_a_term(tmp_path):
    backup = Backup(
        tmp_path,
        *("--lessons", "3", "4", "17", "--section", "5"),
        *("--site", "https://example.org/lca/index.html"),
        *("--due", "2027-03-19", "2027-03-26T17:00"),
    )
    assert [
        (one.findtext("sectionid"), one.findtext("title")) for one in backup.listed
    ] == [
        ("5", "Read lesson 03"),
        ("5", "Quiz: lesson 03"),
        ("6", "Read lesson 04"),
        ("6", "Quiz: lesson 04"),
        ("7", "Read lesson 17"),
        ("7", "Project"),
        ("7", "Progress file"),
    ]
    link = backup.file("Read lesson 03").findtext(".//externalurl")
    assert link == "https://example.org/lca/03_bayes_rule_for_one_subject.html"
    slots = list(backup.drawn_from("Quiz: lesson 03"))
    drawn = [{one.findtext("name").partition(",")[0] for one in pool} for _, pool in slots]
    assert drawn == [{name} for name in names(3)]
    expected = {
        "Quiz: lesson 03": (sum(marks for marks, _ in slots), (3, 19, 23, 59)),
        "Progress file": (len(names(3) + names(4)), (4, 2, 17, 0)),
        "Project": (PROJECT_MARKS, (4, 2, 17, 0)),
    }
    for title, (maximum, due) in expected.items():
        activity = backup.file(title)
        assert float(activity.findtext(".//grade")) == maximum
        assert float(backup.file(title, "grades").findtext(".//grademax")) == maximum
        seconds = activity.findtext(".//timeclose") or activity.findtext(".//duedate")
        assert datetime.fromtimestamp(int(seconds)) == datetime(2027, *due)
    assert backup.file("Quiz: lesson 03").findtext(".//reviewrightanswer") == "16"


@pytest.mark.parametrize("chosen", [["--lessons", "4"], ["--lessons", "13", "--bank"]])
def test_its_questions_are_those_of_the_xml_export(tmp_path, chosen):
    backup = Backup(tmp_path, *chosen, "--seed", "1")
    exported = export(tmp_path, "moodle", *chosen, "--seed", "1", "--variants", "2")
    title = "Exam problems: lesson 13" if "--bank" in chosen else "Quiz: lesson 04"
    assert backup.file(title, "module").findtext("visible") == "10"["--bank" in chosen]
    slots = backup.drawn_from(title)
    stored = [(marks, one) for marks, pool in slots for one in pool]
    for (marks, one), element in zip(
        stored, exported.findall("question[name]"), strict=True
    ):
        assert marks == float(element.findtext("defaultgrade"))
        assert one.findtext(".//graderinfo") == element.findtext("graderinfo/text")
        gaps = [
            backup.questions[n] for n in re.findall(r"\d+", one.findtext(".//sequence", ""))
        ]
        assert len(gaps) == one.findtext("questiontext").count("{#")
        assert sum(float(gap.findtext("defaultmark")) for gap in gaps or [one]) == marks
        assert [*map(answers, gaps or [one])] == moodle_parts(element)


def answers(question):
    tolerances = {
        one.findtext("answer"): one.findtext("tolerance")
        for one in question.iter("numerical_record")
    }
    return [
        (
            one.findtext("answertext"),
            tolerances.get(one.get("id")),
            100 * float(one.findtext("fraction")),
            one.findtext("feedback"),
        )
        for one in question.iterfind(".//answers/answer")
    ]


def test_named_exercises_make_one_quiz(tmp_path):
    backup = Backup(tmp_path, "--exercises", "tie-rule", "bayes-update")
    assert len(backup.listed) == 1
    assert len(list(backup.drawn_from("Quiz"))) == 2


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--site", "javascript:alert(1)"], "from https://"),
        (["--due", "2027-01-01", "2027-01-08"], "has 2 dates"),
        (["--section", "0"], "give 1 to"),
        (["--polls"], "holds no polls"),
        (["--format", "qti", "--due", "2027-01-01"], "for --format mbz"),
    ],
)
def test_bad_options_write_nothing(tmp_path, monkeypatch, capsys, options, message):
    monkeypatch.chdir(tmp_path)
    assert main(["quiz", "--format", "mbz", "--lessons", "3", *options]) == 1
    assert message in capsys.readouterr().err
    assert not list(tmp_path.iterdir())
