"""Saving, reading, downloading and restoring progress."""

import json
import re
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mixteach.exercises import exercise
from mixteach.exercises.journal import Folder, Journal
from mixteach.exercises.overview import ProgressPanel
from mixteach.exercises.records import LARGEST_FILE, Download, Event
from mixteach.exercises.standing import standings
from tests.talk import ask, deliver

VERSION_1 = Path(__file__).with_name("progress_version_1.json")
WRITER = """
import itertools, pathlib, sys
from mixteach.exercises.journal import Folder, Journal
from mixteach.exercises.records import Event
journal = Journal(Folder(pathlib.Path()))
for number in itertools.count():
    event = Event.now("bayes-update", number, "answer", ["0.4" * 99])
    journal.add([event])
    print(event.id, flush=True)
"""


def panel_with(folder, *events):
    journal = Journal(Folder(folder))
    journal.add(events)
    return ProgressPanel(journal)


def restore(panel, content, name="mine.json", student="", **more):
    file = deliver(panel, name, content)
    return ask(panel, action="restore", file=file, student=student, **more)


def test_a_version_1_file_still_means_the_same():
    download = Download.from_bytes(VERSION_1.read_bytes())
    found = standings(download.events)
    assert download.student == "s001"
    assert {name: (one.result, one.attempts, one.hints) for name, one in found.items()} == {
        "bayes-update": ("solved", 2, 1),
        "relabelling": ("solved after the solution", 1, 0),
        "expected-count": ("not solved", 1, 0),
    }
    assert [one.name for one in found["expected-count"].mistakes] == [
        "Hard for expected counts"
    ]
    assert json.loads(download.to_bytes()) == json.loads(VERSION_1.read_bytes())


def test_two_writers_killed_at_work_lose_nothing_that_they_had_saved(tmp_path):
    command = [sys.executable, "-c", WRITER]
    writers = [subprocess.Popen(command, cwd=tmp_path, stdout=-1, text=True) for _ in "ab"]
    saved = {writer.stdout.readline().strip() for _ in range(200) for writer in writers}
    for writer in writers:
        writer.kill()
        writer.communicate()
    assert len(saved) == 400
    assert saved <= {event.id for event in Journal(Folder(tmp_path)).events()}


def test_a_line_cut_at_any_byte_costs_that_line_only(tmp_path):
    journal = Journal(Folder(tmp_path))
    first, cut, last = (Event.now("relabelling", number, "hint") for number in range(3))
    journal.add([first])
    [path] = journal.store.path.iterdir()
    start = path.stat().st_size
    journal.add([cut])
    whole = path.read_bytes()
    for length in range(start, len(whole)):
        path.write_bytes(whole[:length])
        journal.add([last])
        assert journal.events() == [first, last]


def test_any_store_will_do_and_what_it_refused_is_saved_once_it_can_be():
    class Flaky(list):
        place, full = "in this test", True

        def read(self):
            return [*reversed(self), *self, "{"]

        def append(self, lines):
            if self.full:
                raise OSError("it is full.")
            self.extend(lines)

    store = Flaky()
    journal, events = Journal(store), [Event.now("relabelling", n, "hint") for n in (0, 1)]
    journal.add(events[:1])
    assert ProgressPanel(journal).opening()["warning"].endswith("saved: it is full.")
    assert journal.events() == events[:1]
    store.full = False
    journal.add(events[1:])
    assert not journal.warning
    assert set(Journal(store).events()) == set(events)


def test_copying_the_solution_is_listed_until_another_variant_is_solved(tmp_path):
    copied = [Event.now("bayes-update", 0, "solution")]
    copied.append(Event.now("bayes-update", 0, "answer", ["0.4"]))
    assert "try another variant" in panel_with(tmp_path, *copied).opening()["summary"]
    again = Event.now("bayes-update", 1, "answer", exercise("bayes-update", 1).answers)
    assert "Nothing is waiting" in panel_with(tmp_path, again).opening()["summary"]


def test_restoring_merges_and_can_be_repeated(tmp_path):
    panel = panel_with(tmp_path, Event.now("rare-class", 0, "answer", ["0.18"]))
    for outcome in ("added 6 records", "all of it was here"):
        reply = restore(panel, VERSION_1.read_bytes(), student=" S001 ")
        assert outcome in reply["words"]
    assert "2 of 7" in reply["summary"]
    reply = ask(panel, action="download", student="s001")
    assert reply["filename"] == "mixteach-progress-s001.json"
    assert len(Download.from_bytes(reply["bytes"]).events) == 7


@pytest.mark.parametrize(
    ("student", "work_here", "asks"),
    [("s002", 0, True), ("s002", 1, True), ("", 1, True), ("", 0, False)],
)
def test_a_file_that_may_be_anothers_waits_for_a_yes(tmp_path, student, work_here, asks):
    panel = panel_with(tmp_path, *[Event.now("rare-class", 0, "hint")] * work_here)
    reply = restore(panel, VERSION_1.read_bytes(), student=student)
    assert reply.get("unsure", False) == asks
    assert len(panel.journal.events()) == work_here + (0 if asks else 6)
    reply = restore(panel, VERSION_1.read_bytes(), student=student, sure=True)
    assert len(panel.journal.events()) == work_here + 6
    assert reply["student"] == (student or "s001")


def test_a_file_that_was_cut_short_on_its_way_is_refused(tmp_path):
    panel = panel_with(tmp_path)
    file = deliver(panel, "mine.json", VERSION_1.read_bytes()) | {"size": 10**6}
    assert "arrive whole" in ask(panel, action="restore", file=file, student="")["words"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (b'"version": 1', b'"version": 2', "later release"),
        (b"mixteach-progress", b"other", "not a mixteach progress file"),
        (b'"s001"', b'" "', "no student"),
        (b'"variant": 0', b'"variant": -1', "damaged at event 1"),
        (b"+00:00", b"", "damaged at event 1"),
        (b"]", b"", "damaged"),
        (b"{", b"[" * 100_000, "damaged"),
        (b'"s001"', b" " * LARGEST_FILE, "too large"),
    ],
    ids=range(8),
)
def test_a_bad_file_is_named_and_changes_nothing(tmp_path, old, new, message):
    reply = restore(panel_with(tmp_path), VERSION_1.read_bytes().replace(old, new))
    assert re.search(f"mine.json .*{message}", reply["words"])
    assert not list(tmp_path.iterdir())


@given(
    st.sampled_from(["id", "time", "exercise", "variant", "action", "answers"]),
    st.recursive(
        st.none() | st.booleans() | st.integers() | st.floats() | st.text(), st.lists
    ),
)
def test_any_value_in_any_field_is_marked_or_refused(field, value):
    fields = json.loads(VERSION_1.read_bytes())
    fields["events"][0][field] = value
    events = None
    with suppress(ValueError):
        events = Download.from_bytes(json.dumps(fields).encode()).events
    assert events is None or standings(events)["expected-count"].attempts == 1


@pytest.mark.parametrize(
    "work",
    [
        3,
        [{"lesson": "a", "cell": "b", "source": 1, "earlier": [], "added": None}],
        [{"lesson": "a", "cell": "b", "source": "", "earlier": [1], "added": None}],
        [
            {
                "lesson": "a",
                "cell": "b",
                "source": "",
                "earlier": [],
                "added": {"kind": "raw"},
            }
        ],
    ],
)
def test_damaged_work_is_refused(work):
    fields = json.loads(Download("s1", []).to_bytes()) | {"work": work}
    with pytest.raises(ValueError, match="damaged where it holds code"):
        Download.from_bytes(json.dumps(fields).encode())
