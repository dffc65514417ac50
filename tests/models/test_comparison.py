"""The table for choosing a number of classes, and its bootstrap test."""

import io
from functools import partial

import numpy as np
import pytest
from matplotlib.figure import Figure
from numpy.testing import assert_allclose
from scipy.special import entr

from mixteach import models
from mixteach.models import compare_classes, fit_gaussian, fit_items
from mixteach.models.ratio_test import RatioTest


@pytest.fixture(scope="module")
def students():
    return models.load_cheating().drop(columns="GPA")


@pytest.fixture(scope="module")
def cheating(students):
    return compare_classes(fit_items, students, range(1, 4), resamples=4)


def test_the_criteria_follow_from_polcas_likelihoods(cheating):
    table = cheating.to_frame().loc[:2]
    deviance, parameters = 2 * np.array([467.438195, 440.027112]), np.array([4, 9])
    assert list(table["free_parameters"]) == [4, 9]
    assert_allclose(table["aic"], deviance + 2 * parameters)
    assert_allclose(table["bic"], [957.937154, 931.940945])
    assert_allclose(table["adjusted_bic"], deviance + parameters * np.log(321 / 24))
    assert_allclose(table["smallest_class"], [1, 0.160571], atol=1e-4)
    entropy = 1 - entr(cheating.fits[2].posterior).sum() / 319 / np.log(2)
    assert_allclose(table["relative_entropy"], [np.nan, entropy])
    assert_allclose(table["p_value"], [np.nan, 1 / 5])
    assert table["repeated"].all()


def test_counted_patterns_give_the_same_table(cheating, students):
    patterns = students.value_counts().reset_index()
    counted = compare_classes(fit_items, patterns, [2], 4, counts="count").to_frame()
    assert_allclose(
        counted.iloc[0, :8].astype(float),
        cheating.to_frame().iloc[1, :8].astype(float),
        rtol=1e-4,
    )


def test_a_model_that_is_not_identified_is_a_row(cheating):
    row = cheating.to_frame().loc[3]
    assert row["note"] == "not identified" and row.iloc[:8].isna().all()
    for shown in (repr(cheating), cheating._repr_html_()):
        assert "not identified" in shown and "Jacobian" in shown


def test_no_proper_fit_is_a_row():
    scores = np.repeat([1, 2, 3], [20, 30, 20])
    comparison = compare_classes(fit_gaussian, scores, [1, 3, 4], resamples=3)
    assert list(comparison.to_frame()["note"]) == ["", "no proper fit", "no proper fit"]
    nothing = compare_classes(fit_gaussian, scores, [4], resamples=0)
    assert "No number of classes" in repr(nothing)
    nothing.plot().savefig(io.BytesIO())


@pytest.mark.parametrize(
    ("fitter", "data"),
    [
        (fit_gaussian, models.load_enzyme),
        (
            partial(fit_gaussian, variances="equal"),
            lambda: models.load_diabetes().drop(columns="class"),
        ),
        (models.fit_growth, models.load_pbcseq),
        (models.fit_joint, models.load_pbcseq),
        (models.fit_clearance, models.load_clearance),
    ],
)
def test_every_model_can_be_compared(fitter, data):
    comparison = compare_classes(fitter, data(), [1, 2], resamples=2, starts=6)
    assert comparison.to_frame().loc[2, "bic"] == fitter(data(), starts=6).bic
    test = comparison.tests[2]
    assert len(test.simulated) == 2 and test.p_value == 1 / 3


def test_a_needless_class_is_not_significant():
    table = models.simulate_items(300, seed=1).data
    p_values = compare_classes(fit_items, table, [2, 3], 9).to_frame()["p_value"]
    assert p_values[2] == 0.1 < p_values[3]


def test_ties_count_against_the_extra_class():
    assert RatioTest(3.0, np.array([1, 3 - 1e-9, 5, 0, np.nan])).p_value == 3 / 5
    assert RatioTest(0.0, np.zeros(9)).p_value == 1


def test_a_seed_repeats_the_test(students):
    first, again, other = (
        compare_classes(fit_items, students, [2], 2, seed=seed).tests[2].simulated
        for seed in (1, 1, 2)
    )
    assert list(first) == list(again) != list(other)


def test_the_plot_draws_the_table(cheating):
    axes = Figure().subplots()
    assert cheating.plot(ax=axes) is axes.figure
    lines = {line.get_label(): line.get_ydata() for line in axes.lines}
    assert_allclose(lines["BIC"], cheating.to_frame()["bic"])
    assert axes.get_title() == "All three criteria are lowest at 2 classes"
    assert "not identified" in axes.get_xticklabels()[2].get_text()


def test_bad_input_is_an_error_and_no_row(students):
    for arguments, message in [
        ((students, fit_items), "fitter is not a function"),
        ((fit_items, students, 4), r"range\(1, 5\)"),
        ((fit_items, students, range(3)), "classes"),
        ((fit_items, students, [2], -1), "resamples"),
        ((fit_items, students.assign(nr=range(319))), 'id="nr"'),
    ]:
        with pytest.raises(ValueError, match=message):
            compare_classes(*arguments)
