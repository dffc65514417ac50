import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from mixteach.core.checks import undo_rounding
from mixteach.files import read_posteriors
from mixteach.tables import limits

TAU = [[0.9, 0.1], [0.25, 0.75], [0.6, 0.4]]
CLEAN = "id,prob1,prob2\n007,0.9,0.1\nNA,0.25,0.75\n1.50,0.6,0.4\n"
IDS, ROWS = ["007", "NA", "1.50"], ["1", "2", "3"]
QUOTED = '"","V1","V2"\n"1",0.9,0.1\n"2",0.25,0.75\n"3",0.6,0.4\n'


@pytest.fixture
def read(tmp_path):
    def written(text, **choices):
        path = tmp_path / "results.csv"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_posteriors(path, **choices)

    return written


FORMS = {
    "clean": (CLEAN, IDS),
    "tabs": (CLEAN.replace(",", "\t"), IDS),
    "semicolons": (CLEAN.replace(",", ";"), IDS),
    "spaces after commas": (CLEAN.replace(",", ", "), IDS),
    "aligned": (CLEAN.replace(",", "    "), IDS),
    "capitals": (CLEAN.upper(), IDS),
    "Excel on Windows": ("\ufeffsep=,\r\n" + CLEAN.replace("\n", ",\r\n") + ",,,\r\n", IDS),
    "old Mac": (CLEAN.replace("\n", "\r"), IDS),
    "title": ("Fit with 2 classes, run 1\n\nExported,2024\n" + CLEAN, IDS),
    "empty rows": (CLEAN.replace("\nNA", "\n\n,,\n  \nNA"), IDS),
    "write.csv": (QUOTED, ROWS),
    "write.csv2": (QUOTED.replace(",", ";").replace("0.", "0,"), ROWS),
    "write.table": (QUOTED.removeprefix('"",').replace(",", " "), ROWS),
    "write.table, decimal commas": (
        '"V1" "V2"\n"1" 0,9 0,1\n"2" 0,25 0,75\n"3" 0,6 0,4',
        ROWS,
    ),
    "quoted decimal commas": ('V1,V2\n"0,9","0,1"\n"0,25","0,75"\n"0,6","0,4"\n', ROWS),
    "to_csv": (pd.DataFrame(TAU).to_csv(), ["0", "1", "2"]),
    "to_csv, no index": (pd.DataFrame(TAU).to_csv(index=False), ROWS),
    "no header": ("9e-1 1e-1\n0.25 0.75\n0.6 0.4\n", ROWS),
    "lcmm": (
        '"","num","class","probYT1","probYT2"\n'
        '"1",11,1,0.9,0.1\n"2",12,2,0.25,0.75\n"3",14,1,0.6,0.4\n',
        ["11", "12", "14"],
    ),
    "tidyLPA": (
        "model_number,classes_number,x1,x2,CPROB1,CPROB2,Class\n"
        "1,2,3.1,4,0.9,0.1,1\n1,2,2.2,5,0.25,0.75,2\n1,2,0.4,1,0.6,0.4,1\n",
        ROWS,
    ),
    "tabs and free text": (
        "id\tnote\tV1\tV2\n1\tweeks 1 2 3\t.9\t.1\n2\t\t.25\t.75\n3\t\t.6\t.4\n",
        ROWS,
    ),
    "mclust": (
        '"","class","sspg","post.1","post.2"\n'
        '"1","Normal",124,0.9,0.1\n"2","Overt",117,0.25,0.75\n"3","Normal",143,0.6,0.4\n',
        ROWS,
    ),
    "poLCA": (
        '"","id","A","post.1","post.2"\n'
        '"1",11,"2 Quite well",0.9,0.1\n"2",12,NA,0.25,0.75\n"4",14,"1 Very",0.6,0.4\n',
        ["11", "12", "14"],
    ),
    "means and totals": (QUOTED + "Mean,0.58,0.42\nSum,1.75,1.25\n", ROWS),
    "record_id": (CLEAN.replace("id", "record_id"), IDS),
    "long ids": (CLEAN.replace("007", "é" * 40), ["é" * 40, *IDS[1:]]),
}


@pytest.mark.parametrize(("text", "ids"), FORMS.values(), ids=FORMS)
def test_every_form_gives_the_same_posteriors(read, text, ids):
    result = read(text)
    assert_allclose(result.posterior, TAU)
    assert (result.ids, result.left_out, result.weights) == (ids, [], None)


def test_a_long_empty_tail_and_a_late_decimal_comma(read):
    result = read("V1;V2\n" + "1;0\n" * 200 + "0,4;0,6\n" + ";\n" * 600_000)
    assert (result.posterior.shape, result.left_out) == ((201, 2), [])
    assert_allclose(result.posterior[-1], [0.4, 0.6])


@pytest.mark.parametrize("index", [True, False])
def test_one_class_from_pandas(read, index):
    assert read(pd.DataFrame([[1.0], [1.0]]).to_csv(index=index)).posterior.shape == (2, 1)


def test_columns_are_taken_in_numeric_order(read):
    tau = np.arange(1, 13) / 78
    table = pd.DataFrame([tau], columns=[f"CProb{k}" for k in range(1, 13)])
    assert_allclose(read(table.sort_index(axis=1).to_csv()).posterior, [tau])


@pytest.mark.parametrize("first", ["1,0", "1.0,0.0"])
def test_a_first_row_of_certainty_is_not_a_header(read, first):
    assert_allclose(read(f"{first}\n0,1\n0.5,0.5\n").posterior[:, 0], [1, 0, 0.5])


def test_a_first_line_that_is_header_or_subject_is_asked_about(read):
    text = pd.DataFrame(TAU, columns=[0.0, 1.0]).to_csv(index=False)
    with pytest.raises(ValueError, match="header or a subject"):
        read(text)
    assert_allclose(read(text, columns="0.0,1.0").posterior, TAU)
    assert_allclose(read(text, columns="V1,V2").posterior, [[0, 1], *TAU])


def test_named_columns_ids_weights_and_outcome(read):
    text = "who,Low,High,w,y\n01,0.1,0.9,2,5\n02,0.75,0.25,1,NA\n"
    result = read(text, columns="high, low", ids="WHO", weights="w", outcome="Y")
    assert_allclose(result.posterior, TAU[:2])
    assert result.ids == list(result.table["who"]) == ["01", "02"]
    assert_allclose(result.weights, [2, 1])
    assert_allclose(result.outcome, [5, np.nan])


def test_a_subject_without_probabilities_shifts_nobody(read):
    result = read("id,prob1,prob2,w\na,0.9,0.1,1\nb,NA,NA,NA\nc,0.6,0.4,3\n", weights="w")
    assert (result.ids, result.left_out) == (["a", "c"], ["b"])
    assert list(result.table["w"]) == list(result.weights) == [1, 3]
    unnamed = read(pd.DataFrame([TAU[0], [np.nan] * 2, TAU[2]]).to_csv(index=False))
    assert (unnamed.ids, unnamed.left_out) == (["1", "3"], ["2"])
    assert read("id,prob1,prob2,age\na,0.9,0.1,50\n,,,61\n").left_out == [""]


def test_a_class_column_settles_ties_only_if_it_is_the_modal_class(read):
    text = "prob1,prob2,class\n0.5,0.5,2\n0.9,0.1,{}\n"
    assert list(read(text.format(1)).ties) == [1, 0]
    assert read(text.format(2)).ties is None


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no rows"),
        ("id,prob1,prob2\n", "no rows"),
        ("id,a,b\n1,0,1\n2,0.5,0.5\n", "id, a, b.*columns="),
        ("id,prob1,prob3\n1,0.5,0.5\n", "id, prob1, prob3.*columns="),
        ('"","n","class","",""\n"1",1,1,.9,.1\n', "n, class, unnamed_4, unnamed_5"),
        ("3.1 0.9 0.1\n2.5 0.2 0.8\n", "no header.*V1, V2, V3.*columns="),
        ("prob1,prob2,probYT1,probYT2\n.9,.1,.8,.2\n", "prob2.*probYT1.*columns="),
        ("prob1,prob2,prob1,prob2\n.9,.1,.8,.2\n", "more than one set"),
        ("Title\n\n" + CLEAN.replace("0.6,", "0.7,"), "line 6: .* sum to 1.1,"),
        (CLEAN.replace("NA", '"two\nlines"').replace("0.6,", "0.7,"), "line 5"),
        (CLEAN.replace("0.9,0.1", "90,10"), "line 2: .*percentages"),
        (CLEAN.replace("0.9,0.1", "1.1,-0.1"), "line 2: -0.1 is negative"),
        (CLEAN.replace("0.25", ""), "line 3: 'prob1' is missing"),
        (CLEAN.replace("0.25", "#DIV/0!"), "line 3: .*#DIV/0!"),
        (CLEAN.replace("0.25", "inf"), "line 3: .*not a number"),
        (CLEAN.replace("NA", "Lee, J") + "9,1,0\n", "line 3: there are 4 fields"),
        (CLEAN.replace("007", "Lee, J"), "line 2: there are 4 fields"),
        (CLEAN + "Source: our study\n", "line 5: 'Source"),
        (CLEAN + '"x\n9,0.5,0.5\n', "line [56]|unclosed quote"),
        ("id,prob1,prob2\n1,NA,NA\n2,,\n", "no subject with probabilities"),
        (CLEAN.encode("utf-16"), "UTF-16"),
        (b"PK\x03\x04 cut short", "cannot be opened"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(read, text, message):
    with pytest.raises(ValueError, match=message) as refusal:
        read(text)
    assert "\n" not in str(refusal.value)


@pytest.mark.parametrize(
    ("choices", "message"),
    [
        (
            {"outcome": "z"},
            "no column 'z' for the outcome; choose among prob1, prob2, w, y",
        ),
        ({"outcome": "y"}, "line 2: 'y' holds '1.234'"),  # a thousand, or a little over 1?
        ({"outcome": "prob1"}, "not external"),
        ({"weights": "w"}, "line 3: the weight"),
        ({"columns": ["prob1", "PROB1"]}, "twice"),
        ({"table": 2}, "does not apply.*leave out table="),
    ],
)
def test_a_bad_choice_is_refused(read, choices, message):
    with pytest.raises(ValueError, match=message):
        read("prob1;prob2;w;y\n0,9;0,1;1;1.234\n0,2;0,8;-1;2,5\n", **choices)


def test_limits(read, monkeypatch):
    with pytest.raises(ValueError, match="300 classes, and the limit is 256"):
        read(pd.DataFrame([[1 / 300] * 300]).to_csv())
    with pytest.raises(ValueError, match="rows, and the limit is 5,000,000"):
        read("prob1\n" + "1\n" * 5_000_001)
    with pytest.raises(ValueError, match="mostly empty"):
        read("prob1" + ",x" * 2000 + "\n1" + "\n" * 20_000 + "1\n")
    monkeypatch.setattr(limits, "MAX_BYTES", 10)
    with pytest.raises(ValueError, match="bytes, and the limit is 10"):
        read(CLEAN)


def test_a_workbook_is_searched_for_its_table(tmp_path):
    book, path = openpyxl.Workbook(), tmp_path / "results.xlsx"
    book.active.append(["Notes on the 2 classes"])
    sheet = book.create_sheet("Fit")
    for row in (["Title"], [], [None, "ID", "V1", "V2"], [None, "007", 0.9, "0.1"]):
        sheet.append(row)
    sheet.append([None, 12, 0.25, 0.75])
    sheet.append([None, "gone"])
    book.save(path)
    result = read_posteriors(path)
    assert_allclose(result.posterior, TAU[:2])
    assert (result.ids, result.left_out) == (["007", "12"], ["gone"])

    book.copy_worksheet(sheet)["C5"] = 0.5
    book.save(path)
    with pytest.raises(ValueError, match=r"several sheets \(Fit, Fit Copy\)"):
        read_posteriors(path)
    assert read_posteriors(path, table="fit").ids == ["007", "12"]
    with pytest.raises(ValueError, match="sheet 'Fit Copy', row 5"):
        read_posteriors(path, table=3)


def test_a_rounded_row_shares_its_gap_equally_and_keeps_its_zeros(read):
    result = read("V1,V2,V3,V4\n0.024,0.002,0.977,0\n")
    assert_allclose(result.posterior, [[0.024 - 0.009 / 8, 0.00125, 0.977 - 0.009 / 8, 0]])
    result = read("V1,V2,V3,V4\n0.333,0.333,0.333,0\n")
    assert_allclose(result.posterior, [[1 / 3, 1 / 3, 1 / 3, 0]])
    assert read("V1,V2\n1.0000002,4e-91\n").posterior[0, 1] == pytest.approx(0, abs=5e-91)


def test_sharing_the_gap_recovers_rounded_posteriors_better_than_rescaling():
    tau = np.random.default_rng(0).dirichlet([0.5] * 4, 20_000)
    rounded = tau.round(3)
    rescaled = rounded / rounded.sum(axis=1, keepdims=True)
    shared = undo_rounding(rounded)
    assert np.mean((shared - tau) ** 2) < 0.8 * np.mean((rescaled - tau) ** 2)


@given(
    st.lists(st.integers(0, 10_000), min_size=1, max_size=12).filter(any), st.integers(2, 6)
)
def test_undoing_rounding_gives_a_distribution_in_the_same_order(parts, decimals):
    rounded = (np.array([parts]) / sum(parts)).round(decimals)
    [row] = undo_rounding(rounded)
    assert row.min() >= 0
    assert row.sum() == pytest.approx(1, abs=1e-11)
    assert np.all(np.diff(row[np.argsort(rounded[0])]) >= -1e-15)


@pytest.mark.parametrize("last", ["8", "007", "1E5", "9007199254740993", "7.10"])
@pytest.mark.parametrize("layout", ["{},{}", '"a,1",{},{}'])
def test_one_id_that_is_no_plain_integer_keeps_its_spelling(last, layout, tmp_path):
    ids = [*map(str, range(7, 0, -1)), last]
    lines = [layout.replace("a,1", "note").format("id", "prob1,prob2")]
    lines += [layout.format(name, f"0.{k},0.{10 - k}") for k, name in enumerate(ids, 1)]
    (path := tmp_path / "study.csv").write_text("\n".join(lines))
    study = read_posteriors(path)
    assert study.ids == study.to_frame().index.tolist() == ids
