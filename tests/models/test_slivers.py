"""The highest optimum is often a chance sliver. The default fit must not be."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.stats import norm

import mixteach as mt
from mixteach.models import fit_gaussian, fit_joint, simulate_gaussian, simulate_joint


def overlapping(gap, seed):
    return simulate_gaussian(200, 0.5, (0, gap), (1, 1), seed=seed)


def test_a_sliver_is_passed_over_and_the_fit_says_so():
    x, classes = overlapping(2.5, 24)
    fit = fit_gaussian(x)
    assert fit.prevalence.min() > 0.3
    assert np.mean(mt.modal_class(fit.posterior) != classes) < 0.25
    assert_allclose(fit.posterior.mean(axis=0), fit.prevalence, atol=1e-6)  # an optimum

    higher = fit.passed_over
    bells = norm.pdf(x[:, None], higher.parameters["mean"], higher.parameters["sd"])
    assert np.log(bells @ higher.prevalence).sum() > fit.log_likelihood
    assert higher.prevalence.min() < 0.1
    assert "Passed over a higher optimum" in repr(fit)
    assert f"{higher.log_likelihood:.2f}" in fit._repr_html_()


def test_few_samples_two_sd_apart_give_a_small_class():
    fits = [fit_gaussian(overlapping(2, seed).data) for seed in range(1000, 1100)]
    assert sum(fit.prevalence.min() < 0.1 for fit in fits) <= 10


def test_equal_variances_stand_in_where_unequal_ones_give_only_slivers():
    x = overlapping(2, 1021).data
    fit, equal = fit_gaussian(x), fit_gaussian(x, variances="equal")
    assert_allclose(fit.to_frame(), equal.to_frame(), atol=1e-4)
    assert fit.free_parameters == 4
    assert "made equal" in fit.notes[0] and "Passed over" in fit.notes[1]
    assert "Doubtful" in fit.passed_over.notes[0]
    assert fit.simulated_study().title == "Gaussian mixture"  # as was asked for


def test_refits_of_resamples_avoid_slivers_too():
    counts = np.random.default_rng(0).multinomial(200, [1 / 200] * 200, 50)
    fits = [fit_gaussian(overlapping(2, seed).data) for seed in range(20)]
    refits = [fit.refit(counts) for fit in fits]
    assert np.mean([run.succeeded for run in refits]) > 0.95
    assert np.mean([run.prevalence.min(axis=1) < 0.1 for run in refits]) < 0.1


@pytest.mark.parametrize(
    ("subjects", "share", "mean", "sd"), [(500, 0.03, 5, 1), (300, 0.25, 1, 0.2)]
)
def test_a_real_small_or_narrow_class_is_found(subjects, share, mean, sd):
    found = 0
    for seed in range(20):
        x = simulate_gaussian(subjects, 1 - share, (0, mean), (1, sd), seed=seed).data
        fit = fit_gaussian(x)
        near = abs(fit.parameters["mean"][1] - mean) < sd
        found += near and share / 2 < fit.prevalence[1] < 2 * share and not fit.notes
    assert found >= 17


def test_a_class_of_two_subjects_is_doubted_and_they_are_named():
    fit = fit_gaussian([*np.linspace(-2, 2, 40), 50, 51])
    assert "too few to estimate a class from. Check row 41 and row 42" in fit.notes[0]


def test_a_class_without_events_has_no_hazard_and_no_shape():
    table = simulate_joint(200, intercept=(0, 6), rate=(1e-9, 0.25), seed=1).data
    fit = fit_joint(table)
    assert fit.converged
    assert (fit.parameters["rate"][0], fit.parameters["shape"][0]) == (0, 1)
    assert fit.on_boundary == ["rate in class 1", "shape in class 1"]
    assert "No events fall in class 1" in repr(fit)
    assert_allclose(fit.parameters["rate"][1], 0.25, rtol=0.2)
    assert np.isfinite(fit.standard_errors["rate"][1])


def test_paquid_gives_no_class_of_two_subjects(shared):
    fit = fit_joint(pd.read_csv(shared / "outside-files" / "paquid_joint.csv"), 3)
    assert fit.parameters["shape"].max() < 25
    assert fit.posterior.sum(axis=0).min() > 10
    assert "Check id 204 and id 416" in " ".join(fit.notes)
    assert fit.passed_over.parameters["shape"].max() < 25
