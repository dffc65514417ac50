import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.stats import norm
from sklearn.mixture import GaussianMixture

from mixteach.models import (
    em_steps,
    fit_gaussian,
    gaussian_log_densities,
    load_enzyme,
    simulate_gaussian,
)

ENZYME = load_enzyme()


def peer_from(x, prevalence, mean, sd, **options):
    """scikit-learn's EM, from given parameters."""
    return GaussianMixture(
        len(mean),
        weights_init=prevalence,
        means_init=np.reshape(mean, (-1, 1)),
        precisions_init=np.reshape(sd, (-1, 1, 1)) ** -2.0,
        init_params="random",
        reg_covar=1e-14,
        **{"tol": 1e-6, "max_iter": 5000} | options,
    ).fit(x[:, None])


def test_reference_fits(reference, expected):
    faithful = np.loadtxt(reference / "faithful.csv", skiprows=1, dtype=int)
    for name, x in (("enzyme.csv", ENZYME), ("faithful.csv", faithful)):
        fit = fit_gaussian(x)
        assert fit.converged
        assert_allclose(fit.log_likelihood, expected[name]["log_likelihood"], atol=1e-5)
        assert_allclose(fit.prevalence, expected[name]["prevalence"], atol=1e-4)
        assert_allclose(fit.bic, 5 * np.log(len(x)) - 2 * fit.log_likelihood)
        bells = norm.logpdf(x[:, None], fit.parameters["mean"], fit.parameters["sd"])
        assert_allclose(fit.log_densities, bells, atol=1e-9)
    assert fit_gaussian(faithful.astype(float)).log_likelihood == fit.log_likelihood


@pytest.mark.parametrize("seed", range(16))
def test_no_worse_than_the_peer_started_at_the_truth(seed):
    random = np.random.default_rng(seed)
    classes = 2 + seed % 4
    prevalence = random.dirichlet(np.full(classes, 6))
    mean, sd = random.uniform(3, 6, classes).cumsum(), random.uniform(0.5, 1.3, classes)
    x = simulate_gaussian(400, prevalence, mean, sd, seed=seed).data.round(1 + seed % 3)
    peer = peer_from(x, prevalence, mean, sd)
    fit = fit_gaussian(x, classes)
    assert fit.log_likelihood > peer.score(x[:, None]) * len(x) - 1e-6
    assert np.all(np.diff(fit.parameters["mean"]) > 0)


@pytest.mark.parametrize(
    ("sizes", "mean", "sd"),
    [
        ((500, 4), (0, 9), (1, 0.3)),
        ((50_000, 6), (0, 7), (1, 0.1)),
        ((20_000, 100), (0, 1), (1, 0.005)),
        ((1000, 100), (0, 0.1), (1, 4)),
        ((3000, 50), (0, 1e6), (1e-3, 1e3)),
        ((12_000, 8000), (0, 2), (1, 1.3)),
    ],
)
def test_small_nested_distant_and_binned_classes(sizes, mean, sd):
    x = np.random.default_rng(1).normal(np.repeat(mean, sizes), np.repeat(sd, sizes))
    fit = fit_gaussian(x)
    peer = peer_from(x, np.divide(sizes, len(x)), mean, sd, tol=1e-8)
    assert 0.1 > fit.log_likelihood - peer.score(x[:, None]) * len(x) > -1e-6


@pytest.mark.parametrize(("scale", "offset"), [(1e-150, 0), (1e140, 0), (1, 1e8), (-3, 1)])
def test_units_and_row_order_do_not_matter(scale, offset):
    order = np.random.default_rng(0).permutation(len(ENZYME))
    plain, moved = fit_gaussian(ENZYME, 3), fit_gaussian(ENZYME[order] * scale + offset, 3)
    assert_allclose(
        moved.posterior[:, :: int(np.sign(scale))], plain.posterior[order], atol=1e-3
    )
    jacobian = len(ENZYME) * np.log(abs(scale))
    assert_allclose(moved.log_likelihood + jacobian, plain.log_likelihood, atol=1e-4)


@pytest.mark.parametrize(
    "extra", [[14.0], [0.0] * 15, [0.3] * 8 + [0.1 + 0.2] * 8, [2.0, 2.00001, 2.00002]]
)
def test_a_spike_is_never_the_best_fit(extra):
    x = np.append(simulate_gaussian(300, mean=(0, 5)).data, extra)
    for classes in (2, 3):
        assert fit_gaussian(x, classes).parameters["sd"].min() > 0.005


def test_one_class_is_the_sample_mean_and_sd():
    fit = fit_gaussian(ENZYME, 1)
    assert_allclose(fit.parameters["mean"], ENZYME.mean())
    assert_allclose(fit.parameters["sd"], ENZYME.std())


def test_a_series_keeps_its_labels():
    x = pd.Series(ENZYME, index=[f"p{i}" for i in range(len(ENZYME))])
    for given in (x, x.to_frame()):
        assert fit_gaussian(given).ids.equals(x.index)
    assert fit_gaussian(ENZYME).ids.equals(pd.RangeIndex(len(x)))


@pytest.mark.parametrize(
    ("x", "options", "message"),
    [
        ([2.5] * 20, {}, "constant"),
        ([1, 2, 3], {}, "more than 3 subjects can bear"),
        ([0, 1, 2] * 30, {"classes": 3}, "collapsed onto the value . .*29 tied"),
        ([*ENZYME, 1e7], {}, "collapsed onto the value 1e.07 .value, row 246"),
        (np.ones((9, 2, 2)), {}, "cannot be read"),
        (ENZYME, {"variances": "same"}, "give .equal. or .unequal."),
        (ENZYME, {"classes": 0}, "classes is 0"),
        (ENZYME, {"classes": 2.5}, "whole number"),
        (ENZYME, {"starts": 0}, "starts is 0"),
    ],
)
def test_bad_input_names_its_cause(x, options, message):
    with pytest.raises(ValueError, match=message):
        fit_gaussian(x, **options)


def test_log_densities_need_a_positive_sd_for_each_mean():
    for sd, message in (([1, 0], "above 0"), ([1], "do not match")):
        with pytest.raises(ValueError, match=message):
            gaussian_log_densities([1.0], [0, 1], sd)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_em_steps_are_the_peers_steps():
    start = [0.5, 0.5], [0.8, 1.6], [0.5, 0.5]
    path, peer = em_steps(ENZYME, *start, 4), peer_from(ENZYME, *start, max_iter=4)
    assert_allclose(path[-1].prevalence, peer.weights_)
    assert_allclose(path[-1].mean, peer.means_.ravel())
    assert_allclose(path[-1].sd ** 2, peer.covariances_.ravel())


def test_em_stops_at_a_collapse():
    assert len(em_steps(ENZYME, 0.99, [0.6, ENZYME.max()], [0.6, 0.01], 50)) < 5
