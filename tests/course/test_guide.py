"""The teacher's term, as the guide has it. The tests of the site build that."""

import csv
import re
import shlex
import zipfile
from pathlib import Path

from mixteach.cli import main
from mixteach.exercises.records import Download, Event

GUIDE = Path(__file__).parents[2] / "docs" / "teaching.md"


def test_the_term_ends_in_marks(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("class.csv").write_text("First name,Last name,ID number\nAnn,Ito,17\nBo,Lee,18\n")
    work = Download("17", [Event.now("bayes-update", 0, "answer", ["2/5"])])
    with zipfile.ZipFile("submissions.zip", "w") as archive:
        archive.writestr("progress.json", work.to_bytes())
    term = GUIDE.read_text("utf-8").split("\n## ")[1]
    for command in re.findall(r"^mixteach (?!site)(.*)", term, re.M):
        assert main(shlex.split(command)) == 0, command
    [row] = csv.DictReader(Path("marks.csv").read_text().splitlines())
    assert (row["ID number"], row["Practice"]) == ("17", "1")
    assert all(map(Path.exists, map(Path, ["quiz.mbz", "midterm/key.html"])))
