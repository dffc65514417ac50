import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import mixteach as mt
from mixteach.posteriors import Posteriors, as_posteriors
from mixteach.tables import InputError, Subjects
from mixteach.tables.ids import tidy_ids

N = 120
FIRST = np.linspace(0.01, 0.99, N)
TAU = np.column_stack([FIRST, 1 - FIRST])
Y = np.arange(N) + 0.5
NAMES = [f"P{number}" for number in range(1, N + 1)]
NUMBERS = list(range(1, N + 1))
UNMATCHED = "cannot be matched to the subjects"


def table(ids, name="patient"):
    return pd.DataFrame({name: ids, "prob1": TAU[:, 0], "prob2": TAU[:, 1]})


def shuffled(values):
    return values.sample(frac=1, random_state=1)


def joined(source, outcome, **options):
    return as_posteriors(source, outcome=outcome, **options).outcome


@pytest.mark.parametrize("ids", [NAMES, NUMBERS, list(range(N))])
@pytest.mark.parametrize("in_index", [False, True])
def test_labelled_values_are_matched_by_id(ids, in_index):
    source = table(ids).set_index("patient") if in_index else table(ids)
    people = shuffled(pd.DataFrame({"patient": ids, "y": Y})).reset_index(drop=True)
    assert_allclose(joined(source, people.set_index("patient").y), Y)
    assert_allclose(joined(source, dict(zip(people.patient, people.y, strict=True))), Y)
    assert_allclose(joined(source, "y", data=people), Y)
    assert_allclose(joined(source, "Y", data=people.rename(columns={"patient": "ID"})), Y)
    assert_allclose(joined(source, "y", data=people.set_index("patient")), Y)


@pytest.mark.parametrize("ids", [NAMES, sorted(NAMES), NUMBERS])
@pytest.mark.parametrize("outcome", [Y, list(Y), pd.Series(Y)])
def test_position_is_refused_whenever_the_subjects_have_ids(ids, outcome):
    for study in (Posteriors(TAU, Subjects(N, pd.Index(ids, name="patient"))), table(ids)):
        with pytest.raises(InputError, match=r'no ids.*set_index\("patient"\)'):
            joined(study, outcome)


@pytest.mark.parametrize("source", [TAU, pd.DataFrame(TAU)])
@pytest.mark.parametrize("outcome", [Y, pd.Series(Y)])
def test_position_is_used_where_nobody_has_an_id(source, outcome):
    assert_allclose(joined(source, outcome), Y)


def test_a_column_of_the_source_itself_is_in_its_order():
    source = shuffled(table(NAMES).assign(y=Y))
    study = as_posteriors(source)
    for own in ("y", source.y, source.y.to_numpy(), study.table["y"]):
        assert_allclose(joined(study, own), source.y)
    with pytest.raises(InputError, match=UNMATCHED):
        joined(study, Y)


@pytest.mark.parametrize("source", [table(NUMBERS), pd.DataFrame(TAU, NUMBERS)])
@pytest.mark.parametrize(
    "outcome",
    [
        pd.Series([np.nan, *Y[1:]]).dropna(),
        pd.Series(Y)[::-1],
        pd.Series(np.repeat(Y, 3)),
        pd.Series(np.repeat(Y, 3))[::3],
    ],
)
def test_row_numbers_are_never_taken_for_ids(source, outcome):
    with pytest.raises(InputError, match=f"{UNMATCHED}|360 values for 120"):
        joined(source, outcome)


def test_ids_from_zero_are_not_matched_to_row_numbers():
    with pytest.raises(InputError, match=UNMATCHED):
        joined(table(range(N)), shuffled(pd.Series(Y)))


def test_each_programs_spelling_of_an_id_matches():
    source = table(NAMES)[:4].assign(patient=["99999", "1e+05", "3819.", "007 "])
    outcome = pd.Series([4.0, 3.0, 2.0, 1.0], [7, 3819, 100000, 99999])
    assert_allclose(joined(source, outcome), [1, 2, 3, 4])
    assert as_posteriors(source).ids == ["99999", "100000", "3819", "007"]
    tidied = tidy_ids(pd.Series(["P1", "P1 ", " ", None, "1E5"]))
    assert tidied.fillna("none").tolist() == ["P1", "P1", "none", "none", "1E5"]


def test_ids_that_differ_only_in_zeros_stay_apart():
    source = table(NAMES)[:4].assign(patient=["1.1", "1.10", "07", "7"])
    outcome = pd.Series([3.0, 2.0, 1.0], ["07", "1.10", "1.1"])
    assert_allclose(joined(source, outcome), [1, 2, 3, np.nan])


def test_extra_ids_or_absent_ones_are_allowed_but_not_both():
    outcome = pd.Series(Y, NAMES)
    assert_allclose(joined(table(NAMES)[:50], outcome), Y[:50])
    assert np.isnan(joined(table(NAMES), outcome[:100])).sum() == 20
    with pytest.raises(InputError, match="lacks the ids P1, and has p1;"):
        joined(table(NAMES), outcome.rename({"P1": "p1"}))


def test_a_table_of_visits_joins_if_each_subject_has_one_value():
    visits = pd.DataFrame({"patient": NAMES * 2, "y": [*Y * np.nan, *Y], "day": range(240)})
    assert_allclose(joined(table(NAMES), "y", data=visits), Y)
    with pytest.raises(InputError, match="different values for the id P1,"):
        joined(table(NAMES), "day", data=visits)


def test_data_needs_one_column_of_ids():
    with pytest.raises(InputError, match="data has no column of ids"):
        joined(table(NAMES), "y", data=pd.DataFrame({"y": Y}))
    twice = pd.DataFrame({"id": NUMBERS, "subject": NUMBERS[::-1], "y": Y})
    with pytest.raises(InputError, match="more than one column of ids"):
        joined(table(NUMBERS), "y", data=twice)


def test_weights_and_clusters_are_joined_as_outcomes_are():
    people = pd.DataFrame({"id": NAMES, "w": Y, "school": np.repeat(["a", "b"], 60)})
    study = as_posteriors(table(NAMES), data=people[::-1], weights="w", clusters="school")
    assert_allclose(study.weights, Y)
    assert study.clusters.tolist() == [0] * 60 + [1] * 60


def test_class_means_joins_by_index():
    frame = pd.DataFrame([[0.9, 0.1], [0.1, 0.9]], ["a", "b"])
    outcome = pd.Series([10, 20], ["a", "b"])[::-1]
    for source in (frame, as_posteriors(frame)):
        assert_allclose(mt.class_means(source, outcome, "soft"), [11, 19])
        assert_allclose(mt.class_means(source, outcome, "hard"), [10, 20])


def test_an_outcome_names_the_column_that_it_is_indexed_by():
    outcome = shuffled(pd.Series(Y, pd.Index(NAMES, name="mouse")))
    source = table(NAMES, "mouse").assign(age=3)
    assert_allclose(joined(source, outcome), Y)
    with pytest.raises(InputError, match="it has ids, and the posteriors have none"):
        joined(source.drop(columns="mouse"), outcome)


def test_a_shuffled_frame_keeps_pandas_own_row_labels():
    frame = shuffled(pd.DataFrame(TAU))
    assert_allclose(joined(frame, pd.Series(Y)), Y[frame.index])
    with pytest.raises(InputError, match=UNMATCHED):
        joined(pd.DataFrame(TAU), shuffled(pd.Series(Y)))


def test_values_for_every_row_lose_those_who_are_left_out():
    source = table(NAMES)
    source.loc[3, ["prob1", "prob2"]] = np.nan
    assert_allclose(joined(source, pd.Series(Y, NAMES)), np.delete(Y, 3))
    for outcome in (Y, list(Y), pd.Series(Y)):
        assert_allclose(joined(source.drop(columns="patient"), outcome), np.delete(Y, 3))


def test_rows_left_out_on_each_side_are_not_paired_by_position():
    source = pd.DataFrame(TAU)
    source.loc[3] = np.nan
    assert_allclose(joined(source, pd.Series(Y).drop(3)), np.delete(Y, 3))
    with pytest.raises(InputError, match=UNMATCHED):
        joined(source, pd.Series(Y).drop(50))


def test_a_column_that_data_lacks_is_said_to_be_the_sources():
    people = pd.DataFrame({"id": NAMES, "Days Off": 1})
    study = as_posteriors(table(NAMES).assign(days_off=Y), outcome="days_off", data=people)
    assert study.notes == ["data has no days_off, so it is from the table."]
