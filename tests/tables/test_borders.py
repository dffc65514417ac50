"""Inputs on each side of a rule, where the wrong side would change a user's numbers."""

import numpy as np
import openpyxl
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from mixteach.inference import three_step
from mixteach.tables import Doubts, InputError, Subjects, read_like, read_study, read_table
from mixteach.tables.missing import likely_codes

RANDOM = np.random.default_rng(1)
SCORE = RANDOM.normal(20, 4, 40).round(1)
X = np.arange(40.0) ** 0.5
IDS = pd.Index([f"P{n}" for n in RANDOM.permutation(40)], name="id")


def measured(table, **options):
    return read_study(table, rest="measurement", **options)


def asked(table, kind="measurement", **options):
    """What the error suggests, or {} if the table is read."""
    try:
        read_study(table, rest=kind, **options)
    except Doubts as doubts:
        return dict(doubts.answers) or doubts.edits
    return {}


@pytest.mark.parametrize(
    "given", [X, X[:, None], {"x": X}, pd.Series(X), pd.DataFrame({"x": X})[::-1]]
)
def test_a_covariate_may_be_given_as_values(given):
    assert_array_equal(measured({"a": SCORE}, covariates=given)["x"].values, X)


@pytest.mark.parametrize(
    "given",
    [
        pd.Series(X, IDS)[::-1],
        dict(zip(IDS[::-1], X[::-1], strict=True)),
        pd.Series(X)[::-1],  # a column of the table itself
    ],
)
def test_values_beside_a_table_with_ids_reach_their_subjects(given):
    study = measured(pd.DataFrame({"id": IDS, "a": SCORE}), covariates=given)
    assert_array_equal(study["x"].values, X)


def test_values_from_other_rows_are_refused():
    for rows in (np.arange(40) + 1, np.arange(39)):
        with pytest.raises(InputError, match=r"^weights (cannot be matched|has 39)"):
            measured(pd.DataFrame({"a": SCORE}), weights=pd.Series(X[: len(rows)], rows))


def test_fresh_row_numbers_go_by_position_only_if_they_cannot_be_the_old_ones():
    values = pd.Series([5, 6, 7])
    assert Subjects(3, pd.Index([4, 9, 1])).match(values).tolist() == [5, 6, 7]
    with pytest.raises(InputError, match="cannot be matched"):
        Subjects(4, pd.Index([2, 9, 1, 0])).match(values)


def test_ids_match_without_their_zeros_only_if_they_must():
    subjects = Subjects(2, pd.Index(["007", "08"], name="id"))
    assert subjects.match({8: 1, 7: 2}).tolist() == [2, 1]
    visits = pd.DataFrame({"a": 1, "b": [2, 3, 4]}, pd.Index(["007", "007", "08"]))
    with pytest.raises(InputError, match="different values for the id 007"):
        subjects.match(visits)


def test_collinear_covariates_are_named():
    table = {"a": SCORE, "x": X, "other": SCORE[::-1], "double": 2 * X}
    study = read_study(table, {"a": "measurement"}, covariates="x,other,double")
    with pytest.raises(InputError, match=r"^x and double are collinear"):
        study.terms(study.covariates)


def test_one_fraction_makes_the_weights_a_surveys():
    weights = [*[2] * 39, 2.5]
    assert measured({"a": SCORE}, weights=weights).weight_type == "sampling"


@pytest.mark.parametrize(
    ("values", "first", "later"),
    [
        (np.sort(RANDOM.choice(5000, 40, replace=False)), True, False),
        (np.sort(RANDOM.choice(np.arange(1000, 9999), 40, replace=False)), True, True),
        (80 + np.arange(0, 80, 2), True, True),
        (RANDOM.choice(np.arange(10_000, 99_999), 40, replace=False), True, False),
        (
            RANDOM.choice(np.arange(5_000, 99_999), 400, replace=False)[:40] // 7,
            False,
            False,
        ),
        (np.r_[np.arange(1, 40), 40.5], False, False),
    ],
)
def test_what_could_be_an_id_in_the_first_column_and_in_a_later_one(values, first, later):
    assert bool(asked({"v": values, "a": SCORE})) == first
    assert bool(asked({"a": SCORE, "v": values})) == later


def test_an_id_by_its_name_or_its_words():
    assert measured({"name": IDS, "a": SCORE}).subjects.ids == [*IDS]
    assert measured({"a": SCORE, "id": [f"1.{n}" for n in range(40)]}).subjects.has_ids
    fractions = measured({"a": SCORE, "subject": [*[3] * 20, *SCORE[:20] / 5]})
    assert fractions.names("measurement") == ["a", "subject"]
    assert not measured(pd.DataFrame({"a": SCORE}, IDS), id="none").subjects.has_ids
    padded = pd.DataFrame({"a": SCORE}, IDS + " ")
    assert measured(padded).subjects.index.equals(IDS)


@pytest.mark.parametrize(
    ("values", "scale", "codes"),
    [
        ([*np.linspace(0, 500, 200), -99], False, [-99]),  # the only negative number
        ([*np.linspace(-1, 500, 200), -99], False, []),
        ([*RANDOM.normal(0, 12, 2000), 45, -99], False, [-99]),
        ([*[0, 1, 2] * 20, 8], False, []),  # an ordinary count
        ([*[0, 1, 2] * 20, 8, 8], False, [8]),
        ([*[0, 1, 2] * 20, 9], False, []),
        ([*[0, 1, 2] * 20, 8], True, []),
        ([*range(-1, 5)] * 9, True, [-1]),
        ([*range(-2, 4)] * 9, True, []),
        ([*range(1, 8)] * 9, True, []),
        ([-9, 0, 9] * 9, True, []),  # a scale about 0
        ([-9, 1, 2, 9] * 9, True, [-9, 9]),
        ([*np.linspace(0, 50, 99), *[-20] * 9], False, [-20]),
        ([*np.linspace(0, 50, 99), *[-2.5] * 9], False, []),
    ],
)
def test_the_border_between_a_code_and_a_value(values, scale, codes):
    assert likely_codes(np.array(values, float), scale) == codes


def test_a_design_has_gaps_but_no_far_codes():
    assert asked({"time": [0, 1, 2, 4, 96] * 8}, "number") == {}
    for code in (999, -9):
        assert asked({"time": [0, 1, 2, 4, code] * 8}, "number") == {"missing": code}


def test_pandas_own_blanks_are_missing():
    for dtype in ("string", "category", object):
        table = pd.DataFrame({"a": ["no", pd.NA, "yes"], "b": [1, 2, 1]}).astype(
            {"a": dtype}
        )
        assert_array_equal(read_study(table, rest="item")["a"].values, [0, np.nan, 1])


@pytest.mark.parametrize(("word", "value"), [("Yes", 1), ("no", 0), ("TRUE", 1)])
def test_an_outcome_with_one_answer_keeps_its_meaning(word, value):
    posteriors = [[0.9, 0.1], [0.2, 0.8]] * 10
    assert_allclose(three_step(posteriors, [word] * 20).means, value)


def test_saved_row_numbers_are_padding_but_a_nameless_measurement_is_not():
    table = {"Unnamed: 0": range(40), "a": SCORE, "Unnamed: 2": [np.nan, *X[1:]]}
    assert measured(table).names("measurement") == ["a", "Unnamed: 2"]


@pytest.mark.parametrize(
    ("last", "summary"),
    [
        (lambda t: t.mean().round(3), True),
        (lambda t: t.mean().round(1), True),
        (lambda t: t.sum(), True),
        (lambda t: t.mean().round(1) + 0.2, False),
        (lambda t: t.sum() + 2, False),
    ],
)
def test_an_unlabelled_last_row_is_asked_about_if_it_is_the_means_or_totals(last, summary):
    table = pd.DataFrame(np.random.default_rng(2).normal(50, 10, (60, 3)).round(1))
    table.loc[60] = last(table)
    assert asked(table, missing="none") == ([".drop(index=[60])"] if summary else {})


def test_a_coarse_last_subject_may_equal_the_means_by_chance():
    table = pd.DataFrame({"a": [1, 2, 3] * 10 + [2], "b": [4, 6, 5] * 10 + [5]})
    assert measured(table).subjects.count == 31


def test_a_row_of_wording_above_answers_in_words_is_no_subject(tmp_path):
    rows = ["q1,q2", "Do you smoke?,Do you drink?", *["yes,no", "no,yes", "no,no"] * 5]
    (tmp_path / "a.csv").write_text("\n".join(rows))
    assert read_study(tmp_path / "a.csv", rest="item").subjects.count == 15


@pytest.mark.parametrize(
    ("name", "values", "counts"),
    [
        ("n", [5, 30, 2], True),
        ("grade", [5, 3, 2], False),
        ("n", [1.5, 3, 2], False),
        ("n", [-1, 1, 0], False),
    ],
)
def test_a_few_patterns_are_counted_only_by_a_column_of_counts(name, values, counts):
    table = {"a": [0, 1, 1], "b": [0, 0, 1], "c": [1, 0, 1], name: values}
    assert ("weights" in asked(table, "item", missing="none")) == counts


def test_whole_weights_are_offered_as_counts_only_for_distinct_patterns():
    table = pd.DataFrame({"a": [0, 1, 1], "b": [0, 0, 1], "w": [5, 30, 2]})
    for rows, kind in (table, "frequency"), (table.iloc[[0, 1, 2, 2]], "sampling"):
        found = asked(rows.reset_index(drop=True), "item", weights="w")
        assert found == {"weight_type": kind}


def test_a_workbook_gives_its_one_table_with_numbers_kept_as_text(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes on the study"])
    sheet = book.create_sheet("data")
    for row in (["a", "b"], ["1.5", "yes"], [2.25, 3], ["3", "no"]):
        sheet.append(row)
    book.save(tmp_path / "a.xlsx")
    table = read_table(tmp_path / "a.xlsx")
    assert table.values.tolist() == [[1.5, "yes"], [2.25, 3], [3, "no"]]


def test_one_new_column_needs_no_name():
    old = measured({"a": SCORE})
    for new in (pd.Series([1.5, 2], name="b"), pd.DataFrame({"b": [1.5, 2]}), [1.5, 2]):
        assert_array_equal(read_like(old, new)["a"].values, [1.5, 2])


def test_nameless_covariates_are_numbered_and_a_categorical_keeps_its_order():
    study = measured({"a": SCORE}, covariates=np.c_[X, X**3])
    assert_array_equal([study["x1"].values, study["x2"].values], [X, X**3])
    dose = pd.Categorical(["none", "half"] * 20, ["none", "half"])
    assert measured({"a": SCORE}, covariates=dose)["x"].levels == ["none", "half"]
    with pytest.raises(InputError, match="has 3 dimensions"):
        measured({"a": SCORE}, covariates=np.ones((40, 2, 2)))


def test_terms_are_uncorrelated_with_variance_one():
    study = measured({"a": SCORE}, covariates={"x": X, "y": 100 * X + 30 * SCORE})
    x = study.terms(study.covariates).x
    assert_allclose(x @ x.T / 40, np.eye(3), atol=1e-10)


def test_an_answer_that_only_rows_of_weight_zero_gave_is_no_category():
    table = {"a": [1, 2, 3], "b": [1, 2, 1]}
    study = read_study(table, rest="item", weights=[4, 1, 0], weight_type="frequency")
    assert study["a"].levels == ["1", "2"]


def test_an_array_is_refused_by_its_shape_or_by_the_row():
    old = measured({"a": SCORE, "b": X})
    for new in (np.ones((4, 3)), np.ones((0, 2))):
        with pytest.raises(InputError, match="have shape"):
            read_like(old, new)
    with pytest.raises(InputError, match=r"row 3\b"):
        measured([1.5, 2.5, np.inf, 4.5])


def test_a_covariate_has_at_most_31_categories():
    sites = [f"site {n}" for n in range(32)]
    table = pd.DataFrame({"a": [*SCORE[:32]] * 2, "site": sites * 2})
    study = measured(table[table.site != "site 0"], covariates="site")
    assert len(study.terms(study.covariates).terms) == 30
    with pytest.raises(InputError, match="has 32 categories"):
        measured(table, covariates="site")


@pytest.mark.parametrize(
    ("answers", "codes"),
    [
        (["no", "yes", 9], 9),
        (["no", "yes", -9, 99], [-9, 99]),
        (["none", "some", 3], None),
        ([1, 2, "3 or more"], None),
        ([1, 2, 3, "lots"], "lots"),
    ],
)
def test_numbers_among_words_and_words_among_numbers(answers, codes):
    table = {"a": answers * 20, "b": [0, 1] * 10 * len(answers)}
    assert asked(table, "item").get("missing") == codes


def test_a_note_below_a_long_file_is_refused_by_its_line(tmp_path):
    (tmp_path / "a.csv").write_text("a,b\n" + "1.5,2\n" * 300 + "Source: a survey\n")
    with pytest.raises(InputError, match="line 302: 'Source"):
        read_table(tmp_path / "a.csv")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"weights": np.zeros(40)}, "weights are all 0"),
        ({"weights": X, "weight_type": "survey"}, "'survey' is no type of weight"),
        ({"weight_type": "sampling"}, "was given, but no weights"),
    ],
)
def test_weights_that_mean_nothing_are_refused(options, cause):
    with pytest.raises(InputError, match=cause):
        measured({"a": SCORE}, **options)


def test_a_table_of_ids_alone_is_refused():
    with pytest.raises(InputError, match="no column to fit"):
        measured(pd.DataFrame({"id": IDS}), id="id")
