"""The own-results panel's Python half."""

import pandas as pd
import pytest

from mixteach.files import EXAMPLE
from mixteach.report import classification_report
from mixteach.report.upload import LARGEST_UPLOAD, YourResults
from tests.files.writers import write_mplus
from tests.talk import ask, deliver

PLAIN = b"id,prob1,prob2\na,0.9,0.1\nb,0.2,0.8\n"


class Page:
    """Sends what the page would: all that is shown, with one change."""

    def __init__(self):
        self.panel = YourResults()
        self.state = self.panel.opening()

    def send(self, choices=(), paths=(), **message):
        sources = {
            role: {"path": dict(paths).get(role, shown["path"]), "uploaded": True}
            for role, shown in self.state["sources"].items()
        }
        choices = self.state["choices"] | dict(choices)
        self.state = ask(self.panel, sources=sources, choices=choices, **message)
        return self.state

    def upload(self, files, role="results"):
        receipts = [deliver(self.panel, *file) for file in files.items()]
        return self.send(paths={role: ""}, action="upload", role=role, files=receipts)

    def path(self, path, role="results"):
        return self.send(paths={role: str(path)}, action="read")

    def choose(self, **choices):
        return self.send(choices, action="read")


@pytest.fixture
def page():
    return Page()


@pytest.fixture
def mplus(tmp_path):
    write_mplus(tmp_path, [[0.9, 0.1], [0.2, 0.8]])
    return {name: (tmp_path / name).read_bytes() for name in ("model.out", "saved.dat")}


@pytest.mark.parametrize("order", [1, -1])
def test_an_mplus_pair_may_arrive_in_either_order(page, mplus, order):
    for name in list(mplus)[::order]:
        assert "report" not in page.state
        page.upload({name: mplus[name]})
    assert "Classification report: model.out" in page.state["report"]
    assert "report: other.csv" in page.upload({"other.csv": PLAIN})["report"]


def test_an_out_alone_asks_for_its_data_and_never_takes_another_models(page, mplus):
    assert "report" in page.upload(mplus)
    state = page.upload({"second.out": mplus["model.out"]})
    assert state["words"].endswith("in saved.dat. Upload that file too.")


@pytest.mark.parametrize("role", ["results", "data"])
def test_saved_data_comes_by_either_button_and_can_be_corrected(page, mplus, role):
    page.upload({"model.txt": mplus["model.out"]})
    assert "report" not in page.upload({"SAVED.DAT": b"1 2\n"}, role)
    state = page.upload({"SAVED.DAT": mplus["saved.dat"]}, role)
    assert "Classification report: model.txt" in state["report"]
    assert state["sources"]["data"]["uploads"] == []


def test_a_file_whose_name_an_out_happens_to_hold_is_a_new_file(page, mplus):
    for output in (mplus["model.out"], b"Mplus VERSION 8\nFILE = school_data.csv;"):
        page.upload({"model.out": output + b"\nschool_data.csv"})
        assert "report: data.csv" in page.upload({"data.csv": PLAIN})["report"]


def test_a_failure_replaces_the_report_and_a_new_file_forgets_old_choices(page):
    page.path(f'"{EXAMPLE}"')
    assert "Class means of days_off" in page.choose(outcome="days_off")["report"]
    state = page.upload({"../mine.csv": b"<i>a,b\n0.5,0.5\n"})
    assert ("report" in state, state["choices"], state["asked"]) == (False, {}, ["columns"])
    assert "“Probability columns”" in state["words"]
    assert "report: mine.csv" in page.choose(columns="<i>a, b")["report"]


def test_another_sheet_brings_its_own_columns(page, tmp_path):
    with pd.ExcelWriter(path := tmp_path / "book.xlsx") as book:
        for sheet, outcome in (("one", "pain"), ("two", "sleep")):
            table = {"prob1": [0.9, 0.2], "prob2": [0.1, 0.8], outcome: [1.5, 4.0]}
            pd.DataFrame(table).to_excel(book, sheet_name=sheet, index=False)
    page.path(path)
    assert "means of pain" in page.choose(table="one", outcome="pain")["report"]
    state = page.choose(table="two")
    assert "report" not in state
    assert state["columns"] == ["prob1", "prob2", "sleep"]


def test_every_option_reaches_the_report(page, tmp_path):
    study = pd.read_csv(EXAMPLE)
    rows = study.index
    data = pd.DataFrame({"id": study.iloc[:, 0], "w": 1 + rows % 3, "clinic": rows % 20})
    data["cost"] = study["days_off"].fillna(-99).where(rows % 9 > 0, -99)
    data[::-1].to_csv(path := tmp_path / "visits.csv", index=False)
    page.path(EXAMPLE)
    assert "cost" in page.upload({"visits.csv": path.read_bytes()}, "data")["columns"]
    assert "-99 under “Missing codes”" in page.choose(outcome="cost")["words"]
    assert page.choose(missing="-99", weight_type="sampling")["asked"] == ["weights"]
    state = page.choose(weights="w", clusters="clinic")
    assert len(state["choices"]) == 5
    expected = classification_report(EXAMPLE, data=path, **state["choices"])
    assert state["page"] == expected.html()


def test_a_refused_upload_leaves_no_file_behind(page):
    page.path(EXAMPLE)
    assert "one file at a time" in page.upload({"a.csv": PLAIN, "b.csv": PLAIN})["words"]
    assert "report" not in page.choose(ids="id")
    large = {"key": "k", "name": "large.csv", "size": LARGEST_UPLOAD + 1}
    state = page.send(action="upload", role="results", files=[large])
    assert "large.csv is too large to upload" in state["words"]


def test_another_study_of_the_same_name_does_not_get_the_last_ones_outcome(page):
    page.upload({"posteriors.csv": PLAIN})
    page.upload({"first.csv": b"id,y\na,1\nb,5\n"}, "data")
    assert "The outcome y is from first.csv" in page.choose(outcome="y")["report"]
    state = page.upload({"posteriors.csv": PLAIN.replace(b"0.9,0.1", b"0.7,0.3")})
    assert (state["sources"]["data"]["uploads"], state["choices"]) == ([], {})
