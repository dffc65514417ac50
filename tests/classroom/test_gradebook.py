import json
import re
import zipfile
from pathlib import Path

import pytest

from mixteach.classroom import handed_in
from mixteach.cli import main
from mixteach.exercises import names
from mixteach.exercises.records import Download, Event
from tests.classroom.handing_in import grade, progress, zipped


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def hand_in(filename, student, *texts, name="bayes-update"):
    events = [Event.now(name, 0, "answer", text.split(";")) for text in texts]
    Path(filename).write_bytes(Download(student, events).to_bytes())


def results(rows):
    return {
        row["student"]: (row["result"], row["attempts"], row["right_first_time"])
        for row in rows
        if row["exercise"] == "bayes-update"
    }


def test_results_and_the_commonest_mistakes(capsys):
    hand_in("a.json", "Zoë", "2/3", "0.667", "0.6", "0.4")
    hand_in("b.json", "s2", "40%")
    hand_in("c.json", "s3", "0.25", name="three-classes")
    hand_in("d.json", "s4", "0.75", name="three-classes")
    assert results(grade("*.json")) == {
        "s2": ("solved", "1", "1"),
        "s3": ("not tried", "0", "0"),
        "s4": ("not tried", "0", "0"),
        "Zoë": ("solved", "4", "0"),
    }
    first, second = capsys.readouterr().out.splitlines()[3:5]
    assert re.match(r" +2 +3  Ignoring the prior +Lesson 03", first)
    assert re.match(r" +1 +1  Giving the other class +Lesson 03", second)
    wide = [
        (r["solved"], r["bayes-update"], r["three-classes"]) for r in grade(".", "--wide")
    ]
    assert wide == [("1", "1", ""), ("0", "", "0"), ("0", "", "0"), ("1", "1", "")]


def test_a_claim_to_be_right_is_not_trusted():
    hand_in("a.json", "s1", "0.9")
    fields = json.loads(Path("a.json").read_bytes())
    fields["events"][0] |= {"correct": True, "result": "solved"}
    Path("a.json").write_text(json.dumps(fields))
    assert results(grade("a.json")) == {"s1": ("not solved", "1", "0")}


def test_a_coding_task_changes_nothing(capsys):
    hand_in("a.json", "s1", "0.4")
    without = grade("a.json"), capsys.readouterr()
    events = Download.from_bytes(Path("a.json").read_bytes()).events
    solved = Event.now("task:entropy", 0, "answer", ["right", "", "0"])
    Path("a.json").write_bytes(Download("s1", [*events, solved]).to_bytes())
    Path("out.csv").unlink()
    assert (grade("a.json"), capsys.readouterr()) == without


def test_odd_files_are_named_and_the_rest_count(capsys):
    hand_in("a.json", "s1", "0.9")
    content = Path("a.json").read_bytes()
    Path("b.json").write_bytes(content)
    Path("c.json").write_bytes(content[:-20])
    Path("d.json").write_bytes(content.replace(b'"s1"', b'"s2"'))
    hand_in("e.json", " S1", "0.4")
    hand_in("f.json", "s1", "1", name="not-written-yet")
    assert results(grade(".", "missing.json")) == {
        "s1": ("solved", "2", "0"),
        "s2": ("not solved", "1", "0"),
    }
    warnings = capsys.readouterr().err
    for start in (
        "Repeated: b.json",
        "Left out: c.json is damaged",
        "Check: d.json repeats work from a.json",
        "Merged: e.json",
        "Check: f.json has exercises",
        "Left out: missing.json cannot be opened",
    ):
        assert start in warnings


@pytest.mark.parametrize(
    "student", ["=1+1", "+1", "-1", "@A1", "\t=1", "a;=1", 'a,"=1', "a\r=1"]
)
@pytest.mark.parametrize("options", [[], ["--wide"]])
def test_no_name_becomes_a_formula(student, options):
    hand_in("a.json", student, "=1+1")
    grade("a.json", *options)
    pieces = re.split("[,;\t\r\n]", Path("out.csv").read_text("utf-8-sig"))
    assert not any(piece.lstrip('" ').startswith(tuple("=+-@")) for piece in pieces)


def test_nothing_is_replaced_unasked(capsys):
    hand_in("a.json", "s1", "0.4")
    hand_in("b.json", "s2", "0.4")
    Path("gradebook.csv").write_text("edited")
    assert main(["gradebook", "a.json"]) == 0
    assert "gradebook-2.csv" in capsys.readouterr().out
    assert Path("gradebook.csv").read_text() == "edited"
    assert main(["gradebook", "--out", "a.json", "b.json"]) == 1
    assert Download.from_bytes(Path("a.json").read_bytes()).student == "s1"


def test_no_readable_file_is_an_error(capsys):
    assert main(["gradebook", "."]) == 1
    assert "No progress file could be read" in capsys.readouterr().err
    assert not list(Path().iterdir())


def test_one_part_at_a_time_is_right_first_time():
    hand_in("a.json", "s1", "1.3;", "1.3;1", name="expected-count")
    [row] = grade("a.json", "--exercises", "expected-count")
    assert (row["right_first_time"], row["attempts"], row["score"]) == ("1", "1", "1")


def test_an_answer_after_the_solution_is_not_counted_as_solved():
    events = [
        Event.now("bayes-update", 0, "solution"),
        Event.now("bayes-update", 0, "answer", ["0.4"]),
    ]
    Path("a.json").write_bytes(Download("s1", events).to_bytes())
    [row] = grade("a.json", "--wide")
    assert (row["solved"], row["score"], row["bayes-update"]) == ("0", "0", "0")


def test_halves_round_up_and_the_long_table_keeps_four_decimals():
    hand_in("a.json", "s1", "7", "8", "9", "0.4")
    [row] = grade("a.json", "--exercises", "bayes-update", "--wide")
    assert row["score"] == "0.13"
    hand_in("a.json", "s1", "1", name="modal-entropy")
    [row] = grade("a.json", "--exercises", "modal-entropy")
    assert (row["lesson"], row["score"]) == ("4", "0.3333")


def test_a_shared_mistake_is_ranked_under_one_name(capsys):
    hand_in("a.json", "s1", "0.508", name="entropy-conventions")
    hand_in("b.json", "s2", ";0.998", name="printed-entropy")
    grade(".")
    assert re.search(r" 2 +2  The reversed entropy scale", capsys.readouterr().out)


def test_only_the_homework_counts(capsys):
    Path("a.json").write_bytes(progress("did it", *names(3)))
    Path("b.json").write_bytes(progress("did other work", *names(1), *names(2)))

    def scores(*options):
        return [(row["score"], row["maximum"]) for row in grade(".", "--wide", *options)]

    size = str(len(names(3)))
    assert scores("--lessons", "03") == [(size, size), ("0", size)]
    assert f"maximum of {size}" in capsys.readouterr().out
    three = [
        "--exercises",
        "rare-class,bayes-update",
        "label-likelihood",
        "--out-of",
        "100",
    ]
    assert scores(*three) == [("66.67", "100"), ("33.33", "100")]


def test_odd_names_and_zips_are_read_and_the_rest_is_named(capsys):
    Path("in").mkdir()
    files = {
        "bob.JSON": progress("bob", "rare-class"),
        "cy.json.txt": progress("cy", "rare-class"),
        "eve.zip": zipped({"a/eve.json": progress("eve"), "__MACOSX/a/._eve.json": b"\0"}),
        "essay.pdf": b"%PDF",
        "cut.zip": zipped({"a.json": progress("fay")})[:-30],
        "empty.zip": zipped({}),
        "rare.zip": zipped({"a.json": progress("gus")}, zipfile.ZIP_BZIP2),
        "deep.zip": zipped({"b.zip": zipped({"c.zip": zipped({"d.zip": zipped({})})})}),
    }
    for name, content in files.items():
        Path("in", name).write_bytes(content)
    assert [row["student"] for row in grade("in", "--wide")] == ["bob", "cy", "eve"]
    warnings = capsys.readouterr().err
    assert warnings.count("Left out") == 5
    for name in (
        "essay.pdf",
        "cut.zip is damaged",
        "empty.zip",
        "unusual",
        "d.zip is a zip",
    ):
        assert name in warnings


def test_a_zip_past_the_limits_is_left_out_unread(capsys):
    Path("a.json").write_bytes(progress("ann"))
    Path("many.zip").write_bytes(zipped({f"{n}.json": b"" for n in range(20_001)}))
    huge = bytearray(zipped({"a.json": b"{}"}))
    at = huge.index(b"PK\x01\x02") + 24  # where the directory states the unpacked size
    huge[at : at + 4] = (handed_in.MOST_UNPACKED + 1).to_bytes(4, "little")
    Path("huge.zip").write_bytes(huge)
    assert len(grade(".", "--wide")) == 1
    assert capsys.readouterr().err.count("unpacks to over 20,000 files or 500 MB") == 2
