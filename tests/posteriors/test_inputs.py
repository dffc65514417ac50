import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import mixteach as mt
from mixteach.inference import three_step
from mixteach.posteriors import Posteriors, as_posteriors
from mixteach.tables import InputError, Option, Subjects

RNG = np.random.default_rng(0)
TAU = RNG.dirichlet([1, 1], 200)
Y = RNG.normal(9.4, 3, 200)
FOUR = [[0.9, 0.1], [0.8, 0.2], [0.3, 0.7], [0.1, 0.9]]


def test_arrays_need_no_pandas():
    script = (
        "import sys, mixteach as mt; assert 'mixteach.posteriors' not in sys.modules;"
        "mt.class_means([[0.9, 0.1], [0.1, 0.9]], [10, 20], 'hard', [1, 2]);"
        "assert 'pandas' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def test_there_is_one_rule_for_rounded_rows():
    row = np.array([0.97, 0.01, 0.01]) + 0.01 / 3
    expected = 1 + row @ np.log(row) / np.log(3)
    assert round(expected, 3) == 0.871
    rounded = [[0.97, 0.01, 0.01]]
    for tau in (rounded, as_posteriors(pd.DataFrame(rounded)).posterior):
        assert mt.relative_entropy(tau) == pytest.approx(expected)


def test_lcmms_frame_keeps_its_ids_and_its_classes():
    pprob = pd.DataFrame(
        {"nr": [4, 9], "class": [2, 1], "prob1": [0.5, 0.8], "prob2": [0.5, 0.2]}
    )
    study = as_posteriors(pprob)
    assert (study.ids, study.ties.tolist()) == (["4", "9"], [1, 0])
    assert study.to_frame().loc[9].tolist() == [0.8, 0.2]
    assert_allclose(mt.class_means(pprob, {9: 1.0, 4: 3.0}, "hard"), [1, 3])


@pytest.mark.parametrize("name", ["id", "PTID", "studyid", "StudyID", "RID", "hospitalID"])
def test_identical_rows_of_one_id_are_one_subject(name):
    visits = pd.DataFrame(np.repeat(FOUR, 3, axis=0), columns=["prob1", "prob2"])
    visits.insert(0, name, np.repeat([7, 8, 9, 10], 3))
    visits = visits.assign(day=range(12), y=np.repeat([1, 2, 3, 4], 3))
    study = as_posteriors(visits, outcome="y")
    assert_allclose(study.posterior, FOUR)
    assert_allclose(study.outcome, [1, 2, 3, 4])
    assert "8 rows repeat an earlier id" in study.notes[0]
    with pytest.raises(InputError, match="row 2: 'day' differs from an earlier row"):
        as_posteriors(study, outcome="day")
    visits.loc[4, ["prob1", "prob2"]] = 0.5
    with pytest.raises(InputError, match="row 5: the id '8' is also on row 4, with other"):
        as_posteriors(visits)


@pytest.mark.parametrize("code", [-99, -999, 999])
def test_a_missing_code_is_asked_about(code):
    coded = np.where(np.arange(200) < 10, code, Y)
    with pytest.raises(InputError, match=f"give missing={code} if") as refusal:
        mt.class_means(TAU, coded, "soft")
    assert f"give --missing={code} if" in refusal.value.message(Option.flag)
    expected = Y[10:] @ TAU[10:] / TAU[10:].sum(axis=0)
    for declared in (code, str(code), [code, -1], f"-1,{code}"):
        assert_allclose(mt.class_means(TAU, coded, "soft", missing=declared), expected)
    assert_allclose(as_posteriors(TAU, outcome=coded, missing="none").outcome, coded)


@pytest.mark.parametrize(
    "values", [np.arange(200) % 101, np.arange(200) - 100, np.arange(200) % 10]
)
def test_a_code_among_its_neighbours_is_a_value(values):
    assert_allclose(as_posteriors(TAU, outcome=values).outcome, values)


def test_masked_values_are_never_used():
    masked = np.ma.array([10, 1e6, 20, 30], mask=[0, 1, 0, 0])
    assert_allclose(mt.class_means(FOUR, masked, "hard"), [10, 25])
    with pytest.raises(ValueError, match=r"row 2: .* missing"):
        mt.class_means(FOUR, [1, 2, 3, 4], "hard", weights=masked)
    with pytest.raises(ValueError, match="row 2: a value is missing"):
        mt.entropy(np.ma.masked_equal(FOUR, 0.8))


@pytest.mark.parametrize(
    "words",
    [
        ["TRUE", "FALSE", "NA", "true"],
        [True, False, None, True],
        pd.array([True, False, None, True]),
        pd.Series(["Yes", "no ", None, "yes"], dtype="category"),
        ["dead", "alive", "", "dead"],
    ],
)
def test_two_words_are_one_and_zero(words):
    assert_allclose(as_posteriors(FOUR, outcome=words).outcome, [1, 0, np.nan, 1])


def test_other_words_are_refused_unless_declared_missing():
    words = ["yes", "no", "unknown", "no"]
    with pytest.raises(InputError, match='missing="unknown"'):
        as_posteriors(FOUR, outcome=words)
    with pytest.raises(InputError, match="just two words"):
        as_posteriors(FOUR, outcome=words, missing="none")
    study = as_posteriors(FOUR, outcome=words, missing="Unknown")
    assert_allclose(study.outcome, [1, 0, np.nan, 0])


def test_whole_weights_are_asked_about_only_when_their_type_is_needed():
    either = as_posteriors(FOUR, weights=[5, 1, 2, 2])
    with pytest.raises(InputError, match='"frequency" if the 4 rows stand for 10 observed'):
        three_step(either, [1, 2, 3, 4])
    assert as_posteriors(either, weight_type="frequency").counts.sum() == 10
    assert as_posteriors(either, weight_type="sampling").counts.sum() == 4
    assert as_posteriors(FOUR, weights=[0.5, 1, 2, 2]).weight_type == "sampling"
    with pytest.raises(InputError, match="not whole numbers"):
        as_posteriors(FOUR, weights=[0.5, 1, 2, 2], weight_type="frequency")


def test_what_the_model_used_is_no_outcome():
    event = (Y > 12).astype(float)
    inputs = [("the fit's own marker", np.exp(Y)), ("the fit's own event", event)]
    study = Posteriors(TAU, Subjects(200), inputs=inputs)
    for outcome, role in [(Y, "marker"), (-Y.round(2), "marker"), (1 - event, "event")]:
        with pytest.raises(InputError, match=f"own {role}, so it is not external"):
            as_posteriors(study, outcome=outcome)
    related = Y + RNG.normal(0, 0.5, 200)
    assert_allclose(as_posteriors(study, outcome=related).outcome, related)


def test_the_rule_for_ties_reaches_both_tables():
    tau = [[0.5, 0.5], [0.9, 0.1], [0.1, 0.9]]
    # Each class holds 1.5 subjects, and the tied subject's half goes with their label.
    assert_allclose(mt.classification_matrix(tau) * 1.5, [[1.4, 0.1], [0.6, 0.9]])
    for ties in ("last", np.array([1, 0, 1])):
        matrix = mt.classification_matrix(tau, ties=ties)
        assert_allclose(matrix * 1.5, [[0.9, 0.6], [0.1, 1.4]])
        assert_allclose(mt.average_posterior(tau, ties=ties), [[0.9, 0.1], [0.3, 0.7]])
        assert_allclose(mt.class_means(tau, [1, 2, 5], "hard", ties=ties), [2, 3])
