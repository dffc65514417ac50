"""The example study, saved as analysts really save theirs."""

import numpy as np
import openpyxl
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import mixteach as mt
from mixteach.files import EXAMPLE, read_posteriors
from mixteach.posteriors import as_posteriors
from mixteach.report import classification_report
from mixteach.tables import InputError, as_rows

PROBABILITIES = ["prob1", "prob2", "prob3"]
STUDY = pd.read_csv(EXAMPLE).dropna(subset="prob1").reset_index(drop=True)
TAU = STUDY[PROBABILITIES].to_numpy()
MEANS = STUDY.mean(numeric_only=True).to_frame().T


@pytest.fixture
def saved(tmp_path):
    def save(table, name="study.csv", **options):
        path = tmp_path / name
        if isinstance(table, str):
            path.write_text(table)
        else:
            write = table.to_excel if path.suffix == ".xlsx" else table.to_csv
            write(path, **({"index": False} | options))
        return path

    return save


def assert_is_the_study(study):
    assert_allclose(study.posterior, TAU, atol=1e-3)
    assert study.left_out == []


@pytest.mark.parametrize("separator", "\t,;")
@pytest.mark.parametrize("place", [0, 1, 99])
@pytest.mark.parametrize(
    "notes",
    [
        {100: '"worse', 249: 'at night"'},
        {1: '"worse', 2: '"better'},
        {5: '"worse', 397: "5'11\""},
        {397: '"worse'},
        {3: '"two\nlines"', 100: '"worse', 249: '"better'},
    ],
)
def test_stray_quotes_lose_nobody(saved, separator, place, notes):
    rows = [[*STUDY.columns], *STUDY.astype(str).to_numpy().tolist()]
    for number, row in enumerate(rows, start=-1):
        row.insert(place, "notes" if number < 0 else notes.get(number, "fine"))
    study = read_posteriors(saved("\n".join(map(separator.join, rows))))
    assert_is_the_study(study)
    assert study.ids == STUDY.patient.tolist()


def test_rows_inside_a_quote_that_cannot_be_mended_are_not_lost_in_silence(saved):
    text = 'id,prob1,prob2,note\n1,.9,.1,a\n2,.8,.2,"b\nc\n3,.7,.3,d\n4,.6,.4,e"\n'
    with pytest.raises(InputError, match="line 6: a quote that ends here"):
        read_posteriors(saved(text))


@pytest.mark.parametrize("name", ["study.csv", "study.xlsx"])
@pytest.mark.parametrize("decimals", [2, 3, 15])
@pytest.mark.parametrize(
    "label", [None, "Grand Total", "Overall", "All (n = 398)", "Mittel"]
)
def test_a_row_of_means_is_no_subject(saved, name, decimals, label):
    table = pd.concat([STUDY, MEANS.round(decimals).assign(patient=label)])
    study = read_posteriors(saved(table, name))
    assert_is_the_study(study)
    assert "row of column means" in study.notes[0]
    assert " 400 " in study.notes[0]
    assert_is_the_study(as_posteriors(table))


def test_a_row_of_means_may_lead_and_ids_may_be_numbers(saved):
    numbered = STUDY.assign(patient=range(1, 399))
    table = pd.concat([MEANS.assign(patient="Overall"), numbered])[STUDY.columns]
    assert_is_the_study(read_posteriors(saved(table)))


@pytest.mark.parametrize("columns", [PROBABILITIES, MEANS.columns])
@pytest.mark.parametrize("index", [False, True])
def test_a_row_of_means_without_ids_is_asked_about(saved, columns, index):
    table = pd.concat([STUDY, MEANS], ignore_index=True)[columns]
    with pytest.raises(InputError, match="line 400: this looks like the totals, means"):
        read_posteriors(saved(table, index=index))


def test_a_last_subject_whose_posterior_is_the_class_shares_stays(saved):
    last = MEANS.assign(patient="P401", days_off=3)
    table = pd.concat([STUDY, last])
    assert len(read_posteriors(saved(table)).ids) == 399
    assert len(read_posteriors(saved(table.drop(columns="patient"))).ids) == 399


def test_dummies_are_not_taken_for_the_posteriors(saved):
    dummies = {"x1": STUDY.index % 2, "x2": 1 - STUDY.index % 2}
    table = pd.DataFrame(TAU, columns=["Class1", "Class2", "Class3"]).assign(**dummies)
    assert_is_the_study(read_posteriors(saved(table)))
    table.columns = ["mild", "moderate", "severe", *dummies]
    with pytest.raises(InputError, match="x1, x2 hold no fractions, but mild, moderate"):
        read_posteriors(saved(table))


@pytest.mark.parametrize("name", ["study.xlsx", "study.tsv"])
def test_headings_are_not_split_at_their_spaces(saved, name):
    options = {"sep": "\t"} if name.endswith("tsv") else {}
    table = pd.DataFrame({"ID": [1, 2], "Class 1": [0.9, 0.2], "Class 2": [0.1, 0.8]})
    study = read_posteriors(saved(table, name, **options))
    assert (study.ids, study.posterior.tolist()) == (["1", "2"], [[0.9, 0.1], [0.2, 0.8]])
    table.columns = ["ID", "Path 1", "Path 2"]
    with pytest.raises(InputError, match="columns are ID, Path 1, Path 2;"):
        read_posteriors(saved(table, name, **options))


def test_a_workbooks_cells_may_hold_any_character(tmp_path):
    book = openpyxl.Workbook()
    for row in (["id", "note", "prob1", "prob2"], [1, '"a;b,\tc\nd', 0.9, 0.1]):
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    assert read_posteriors(tmp_path / "a.xlsx").table["note"][0] == '"a;b,\tc\nd'


@pytest.mark.parametrize("name", ["patient", "PTID", "studyid"])
def test_a_row_for_each_visit_is_not_a_subject_each(saved, name):
    visits = STUDY.loc[STUDY.index.repeat([3] * 288 + [2] * 110)].drop(columns="class")
    visits = visits.assign(patient=visits.index + 1, day=range(1084))
    path = saved(visits.rename(columns={"patient": name}).sample(frac=1, random_state=0))
    report, right = (classification_report(p, outcome="days_off") for p in (path, EXAMPLE))
    assert "We assigned 398 subjects" in report["methods"]
    assert "686 rows repeat an earlier id" in " ".join(str(report).split())
    errors = [each["outcome"]["bch_standard_errors"] for each in (report, right)]
    assert_allclose(*errors)


def test_numeric_ids_from_r_all_match(saved):
    path = saved(
        '"ID","class","prob1","prob2","died"\n99999,1,0.9,0.1,TRUE\n1e+05,1,0.8,0.2,FALSE\n'
        "100001,1,0.7,0.3,NA\n2e+05,2,0.4,0.6,TRUE\n"
    )
    study = read_posteriors(path, outcome="died")
    assert_allclose(study.outcome, [1, 0, np.nan, 1])
    assert study.ids == ["99999", "100000", "100001", "200000"]
    outcome = pd.Series([40, 30, 20, 10], [200000, 100001, 100000, 99999])
    assert study.match(outcome).tolist() == [10, 20, 30, 40]
    assert_allclose(mt.class_means(study, outcome, "hard"), [20, 40])


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("people.csv", {}),
        ("people.csv", {"sep": ";", "decimal": ","}),
        ("people.csv", {"index": True}),
        ("people.xlsx", {"startrow": 2}),
    ],
)
def test_another_file_is_joined_by_id(saved, name, options):
    people = pd.read_csv(EXAMPLE).sample(frac=1, random_state=0)
    people = pd.DataFrame({"Patient": people.patient + " ", "Cost": people.days_off + 0.5})
    data = saved(people, name, **options)
    study = read_posteriors(EXAMPLE, data=data, outcome="cost")
    assert_allclose(study.outcome, STUDY.days_off + 0.5)
    assert study.paths == (EXAMPLE, data)
    assert as_rows(data).names[-2:] == ["Patient", "Cost"]


def test_row_numbers_are_not_joined_to_ids(saved):
    people = saved(pd.DataFrame({"id": range(398, 0, -1), "y": 1.5}), "people.csv")
    bare = STUDY[PROBABILITIES].set_axis(range(1, 399))
    for index, cause in ((False, "has no ids"), (True, "may count the rows")):
        with pytest.raises(InputError, match=cause):
            read_posteriors(saved(bare, index=index), data=people, outcome="y")
