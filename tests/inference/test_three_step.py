"""The corrections on a table of posteriors.

The two CSV files here are simulated posteriors with an outcome, from the course's
reference data. Their expected BCH means agree with StepMix 3.0.
"""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import optimize, stats

import mixteach as mt
from mixteach.inference import Population, bch_weights, three_step

FOUR = [[0.9, 0.1], [0.8, 0.2], [0.7, 0.3], [0.4, 0.6]]
METHODS = pytest.mark.parametrize("method", ["bch", "ml"])
SAMPLE = Population((0.5, 0.3, 0.2), 2.5, (0, 1, -1)).draw(300, seed=3)
TAU, OUTCOME = SAMPLE.posterior, SAMPLE.outcome


def reference(classes):
    table = pd.read_csv(Path(__file__).with_name(f"three_step_k{classes}.csv"))
    return table.filter(like="prob"), table["outcome"]


def assert_same(first, second, rtol=1e-7):
    for name in ("means", "standard_errors", "intervals", "p_value"):
        assert_allclose(getattr(first, name), getattr(second, name), rtol, 1e-12)


@pytest.mark.parametrize(
    ("method", "expected", "tolerance"),
    [
        ("bch", [-0.033991, 2.02067], 1e-6),
        ("bch", [0.063701, 1.103439, -1.04327], 1e-6),
        ("ml", [-0.024072, 2.010438], 1e-5),
        ("ml", [0.069895, 1.069291, -1.016454], 1e-5),
    ],
)
def test_reference_means(method, expected, tolerance):
    result = three_step(*reference(len(expected)), method=method)
    assert_allclose(result.means, expected, 0, tolerance)


@pytest.mark.parametrize(("method", "tolerance"), [("bch", 1e-6), ("ml", 5e-3)])
def test_agrees_with_stepmix(method, tolerance):
    from stepmix import StepMix

    sample = Population((0.4, 0.35, 0.25), 3, (0, 2, 1)).draw(1500, seed=1)
    record, outcome = sample.record[:, None], sample.outcome[:, None]
    peer = StepMix(
        3,
        n_steps=3,
        measurement="gaussian_unit",
        structural="gaussian_diag",
        assignment="modal",
        correction=method.upper(),
        abs_tol=1e-12,
        random_state=0,
        progress_bar=0,
    ).fit(record, outcome)
    ours = three_step(peer.predict_proba(record), outcome, method=method)
    assert_allclose(
        ours.means, peer.get_parameters()["structural"]["means"][:, 0], 0, tolerance
    )


def test_weights_agree_with_mplus(shared):
    saved = np.genfromtxt(shared / "outside-files/mplus/bch-free-k4/3step_savedata.dat")
    theirs, tau, labels = saved[:, 8:12], saved[:, 12:16], saved[:, 16].astype(int) - 1
    assert_allclose(bch_weights(tau, ties=labels)[labels], theirs, 0, 0.002)


def test_worked_weights_are_not_clipped():
    assert_allclose(bch_weights(FOUR), [[1.4, -0.4], [-1.4, 2.4]])


@given(st.integers(0, 10**6), st.integers(2, 5))
def test_means_are_the_bch_weighted_means(seed, classes):
    sample = Population([1 / classes] * classes, 2, range(classes)).draw(200, seed)
    weights = np.random.default_rng(seed).uniform(0.2, 3, 200)
    rows = bch_weights(sample.posterior, weights)[mt.modal_class(sample.posterior)]
    expected = [np.average(sample.outcome, weights=weights * column) for column in rows.T]
    result = three_step(sample.posterior, sample.outcome, weights=weights)
    assert_allclose(result.means, expected, 0, 1e-9)


def test_ml_maximises_the_three_step_likelihood():
    prior = (TAU.mean(axis=0)[:, None] * mt.classification_matrix(TAU)).T[
        TAU.argmax(axis=1)
    ]

    def deviance(theta):
        densities = stats.norm.pdf(OUTCOME[:, None], theta[:3], np.exp(theta[3:]))
        return -np.log((prior * densities).sum(axis=1)).sum()

    best = optimize.minimize(deviance, [0, 1, -1, 0, 0, 0]).x
    assert_allclose(three_step(TAU, OUTCOME, method="ml").means, best[:3], 0, 1e-4)


@METHODS
def test_standard_errors_are_each_subjects_influence_on_the_means(method):
    """A subject also moves the table, and ML's errors are far off if that is left out."""
    sample = Population(0.6, 1.5, (0, 4)).draw(120, seed=3)
    tau, outcome, nudge = sample.posterior, sample.outcome, 1e-3
    result = three_step(tau, outcome, method=method)
    nudged = [
        three_step(tau, outcome, weights=1 + nudge * one, method=method).means
        for one in np.eye(120)
    ]
    labels = tau.argmax(axis=1)
    size = np.bincount(labels)[labels]
    variance = size / (size - 1) @ ((nudged - result.means) / nudge) ** 2
    assert_allclose(result.standard_errors, np.sqrt(variance), 1e-3)


@METHODS
def test_known_classes_give_welchs_t_test(method):
    labels = (SAMPLE.classes == 2).astype(int)
    result = three_step(np.eye(2)[labels], OUTCOME, method=method, level=0.9)
    welch = stats.ttest_ind(OUTCOME[labels == 1], OUTCOME[labels == 0], equal_var=False)
    assert_allclose(result.contrasts[0].interval, welch.confidence_interval(0.9), 1e-6)
    assert_allclose(result.p_value, welch.pvalue, 1e-4)


def test_known_classes_give_welchs_analysis_of_variance():
    groups = pd.Series(OUTCOME).groupby(SAMPLE.classes)
    precision = groups.size() / groups.var()
    between = (
        precision * (groups.mean() - np.average(groups.mean(), 0, precision)) ** 2
    ).sum()
    spread = ((1 - precision / precision.sum()) ** 2 / (groups.size() - 1)).sum()
    result = three_step(np.eye(3)[SAMPLE.classes], OUTCOME)
    assert_allclose(result.statistic, between / 2 / (1 + spread / 4))
    assert_allclose(result.degrees_of_freedom, (2, 8 / (3 * spread)))


def test_contrasts_are_later_minus_earlier_and_say_they_are_conditional():
    result = three_step(TAU, OUTCOME)
    assert [contrast.classes for contrast in result.contrasts] == [(1, 0), (2, 0), (2, 1)]
    assert_allclose(result.contrasts[2].estimate, result.means[2] - result.means[1])
    assert result.conditional
    for shown in (result, *result.contrasts):
        assert "conditional on the posteriors" in repr(shown)


@METHODS
@pytest.mark.parametrize(("unit", "offset"), [(1e-200, 0), (1e200, 0), (1, 1e8), (-3, 5)])
def test_units_do_not_matter(method, unit, offset):
    plain, moved = (
        three_step(TAU, y, method=method) for y in (OUTCOME, OUTCOME * unit + offset)
    )
    assert_allclose((moved.means - offset) / unit, plain.means, 0, 1e-6)
    assert_allclose(moved.standard_errors / abs(unit), plain.standard_errors, 1e-6)
    assert_allclose(moved.statistic, plain.statistic, 1e-6)
    assert max(map(len, repr(moved).splitlines())) < 100


@METHODS
@pytest.mark.parametrize("scale", [1e-300, 1e14])
def test_the_scale_of_the_weights_does_not_matter(method, scale):
    weights = 1.5 + np.arange(300) % 3
    assert_same(
        *(
            three_step(TAU, OUTCOME, method=method, weights=w, weight_type="sampling")
            for w in (weights, weights * scale)
        )
    )


@METHODS
def test_a_weight_moves_the_means_as_repeated_rows_would(method):
    weights = np.arange(300) % 3
    repeated = three_step(TAU.repeat(weights, 0), OUTCOME.repeat(weights), method=method)
    assert_allclose(
        three_step(
            TAU, OUTCOME, method=method, weights=weights, weight_type="sampling"
        ).means,
        repeated.means,
        1e-6,
    )


@METHODS
def test_relabelling_only_permutes_the_means(method):
    permuted = three_step(TAU[:, [2, 0, 1]], OUTCOME, method=method)
    assert_allclose(
        permuted.means, three_step(TAU, OUTCOME, method=method).means[[2, 0, 1]]
    )


GAPS = np.arange(300) % 10 == 0


@METHODS
@pytest.mark.parametrize(
    "outcome",
    [
        np.where(GAPS, np.nan, OUTCOME),
        np.where(GAPS, None, OUTCOME).tolist(),
        pd.Series(OUTCOME, dtype="Float64").mask(GAPS),
        np.ma.masked_array(OUTCOME, GAPS),
    ],
)
def test_missing_outcomes_are_left_out_and_counted(method, outcome):
    result = three_step(TAU, outcome, method=method)
    assert_same(result, three_step(TAU[~GAPS], OUTCOME[~GAPS], method=method))
    assert (result.n, result.missing) == (270, 30)
    assert "30 more left out" in repr(result)


def test_a_series_is_matched_by_id():
    ids = pd.Index([f"P{number}" for number in range(300)])
    table, weights = pd.DataFrame(TAU, ids), 1.5 + GAPS
    outcome, weighing = (
        pd.Series(values, ids).sample(frac=1, random_state=0)
        for values in (OUTCOME, weights)
    )
    assert_same(
        three_step(table, outcome, weights=weighing),
        three_step(TAU, OUTCOME, weights=weights),
    )
    assert three_step(table, outcome[:250]).missing == 50
    assert_same(three_step(table[:200], outcome), three_step(TAU[:200], OUTCOME[:200]))
    with pytest.raises(ValueError, match="no ids"):
        three_step(table, pd.Series(OUTCOME))


@pytest.mark.parametrize(
    ("ids", "index"),
    [
        (pd.Index(range(1, 301), name="id"), range(900)),  # a column of a table of visits
        (pd.Index(range(1, 301), name="id"), range(0, 900, 3)),  # its first visits
        (pd.Index(range(1, 301), name="id"), [1, *range(1, 300)]),
        (None, range(299, -1, -1)),  # was the table sorted too, or only the outcome?
    ],
)
def test_an_index_that_could_pair_the_wrong_subjects_is_refused(ids, index):
    outcome = pd.Series(np.resize(OUTCOME, len(index)), index)
    with pytest.raises(ValueError, match="outcome cannot be matched"):
        three_step(pd.DataFrame(TAU, ids), outcome)


def test_a_mean_outside_the_range_is_returned_with_a_warning():
    with pytest.warns(UserWarning, match="lies outside the outcome's range of 0 to 1"):
        result = three_step(FOUR, [False, False, False, True])
    assert_allclose(result.means, [-1.4 / 2.8, 2.4 / 1.2])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("value", [0, 1, 0.1, -7e250])
def test_a_constant_outcome_has_no_spread_and_no_test(value):
    result = three_step(TAU, np.full(300, value))
    assert_allclose(result.means, value, 1e-14)
    assert not result.standard_errors.any()
    assert "no test" in repr(result)


@METHODS
def test_one_class_gives_the_ordinary_mean(method):
    result = three_step(np.ones((300, 1)), OUTCOME, method=method)
    assert_allclose(
        [*result.means, *result.standard_errors], [OUTCOME.mean(), stats.sem(OUTCOME)]
    )
    assert result.contrasts == ()


def test_ties_follow_the_stated_rule():
    tau, outcome = [[1, 0], [1, 0], [0.5, 0.5], [0, 1], [0, 1]], [-1, 1, 6, 4, 8]
    assert_allclose(three_step(tau, outcome, ties="first").means, [1.2, 6])
    assert_allclose(three_step(tau, outcome, ties="last").means, [0, 7.2])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (
            ([[0.9, 0.1], [0.6, 0.4]], [1, 2]),
            "singular, because nobody is assigned to class 2",
        ),
        ((FOUR, [1, 2, 3, None]), "nobody with an outcome is assigned to class 2"),
        ((FOUR, [np.nan] * 4), "missing for every subject"),
        ((FOUR, [1, 2, 3]), "give 4 values"),
        ((FOUR, [1, np.inf, 3, 4]), "outcome, row 2: .*inf"),
        ((FOUR, list("abcd")), "holds 'a', 'b', 'c' and 'd'"),
        ((FOUR, [1, 2, 3, 4], "ml"), 'name the method, as in method="ml"'),
        ((FOUR, None), "There is no outcome"),
        ((FOUR, [1, 2, 3, 4], None, [1, -1, 1, 1]), "weights, row 2"),
        ((np.eye(101), range(101)), "the limit is 100"),
    ],
)
def test_bad_input_names_the_cause(arguments, message):
    with pytest.raises(ValueError, match=message):
        three_step(*arguments)


@pytest.mark.parametrize(
    ("outcome", "method", "message"),
    [
        (OUTCOME, "soft", 'give "bch" or "ml"'),
        (OUTCOME > 0, "ml", "outcome is binary"),
        (np.ones(300), "ml", "outcome is constant"),
        (OUTCOME * (SAMPLE.classes > 0), "ml", "collapses"),
    ],
)
def test_a_method_that_cannot_be_used_says_why(outcome, method, message):
    with pytest.raises(ValueError, match=message):
        three_step(TAU, outcome, method=method)


def test_a_result_is_a_data_frame_and_a_table_in_the_notebook():
    result = three_step(TAU, OUTCOME)
    frame = result.to_frame()
    assert list(frame) == ["estimate", "standard_error", "low", "high"]
    assert_allclose(frame.iloc[:3, 2:], result.intervals)
    assert frame.estimate["class 3 − class 1"] == result.contrasts[1].estimate
    assert '<th scope="row">class 3 − class 1</th>' in result._repr_html_()
    assert "p &lt; 0.001" in result._repr_html_()


def test_labels_that_carry_no_information_are_refused():
    with pytest.raises(ValueError, match="do not tell the true classes apart"):
        bch_weights([[0.5, 0.5]] * 2, ties=np.array([0, 1]))


def test_correcting_a_table_loads_nothing_heavy():
    script = (
        "import sys; from mixteach.inference import three_step;"
        f"three_step({FOUR}, [1, 5, 2, 3]); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"pandas", "scipy.stats", "scipy.optimize", "mixteach.models"} & set(loaded)
