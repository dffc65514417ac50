import csv
import io
import zipfile
from pathlib import Path

from mixteach.cli import main
from mixteach.exercises import exercise
from mixteach.exercises.records import Download, Event


def grade(*arguments):
    assert main(["gradebook", *arguments, "--out", "out.csv"]) == 0
    with Path("out.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def progress(student, *solved):
    events = [Event.now(name, 0, "answer", exercise(name).answers) for name in solved]
    return Download(student, events).to_bytes()


def zipped(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(content := io.BytesIO(), "w", method) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()
