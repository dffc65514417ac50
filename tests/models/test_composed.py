"""What any blocks get: each other, covariates on the prior, and weights."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.stats import norm

from mixteach import models
from mixteach.models import Gaussian, Items, fit_gaussian, fit_items, fit_mixture


@pytest.fixture(scope="module")
def clinic():
    random = np.random.default_rng(0)
    table, classes = models.simulate_items(400, 0.4, [[0.2, 0.3], [0.8, 0.7]])
    crp, age = random.normal(np.outer([3, 1], classes))
    return table.set_axis(["cough", "fever"], axis=1).assign(crp=crp, age=age)


def test_blocks_log_densities_add(clinic):
    fit = fit_mixture(clinic, [Items(["cough", "fever"]), Gaussian(["crp", "age"])], 2)
    rho, mean, sd = fit.parameters.values()
    answers, values = np.hsplit(clinic.to_numpy()[:, None].swapaxes(1, 2), 2)
    log_f = np.log(np.where(answers, rho.T, 1 - rho.T)) + norm.logpdf(values, mean.T, sd.T)
    assert_allclose(fit.log_densities, log_f.sum(axis=1))
    assert_allclose(mean, [[0, 0], [3, 1]], atol=0.2)
    split = fit_mixture(
        clinic, [Items("cough"), Gaussian("crp"), Items("fever"), Gaussian("age")]
    )
    assert_allclose(split.bic, fit.bic)
    assert_allclose(split.parameters["mean_4"], mean[:, 1], atol=1e-4)
    assert "probability_3: fever = 1" in split.conf_int().index


def test_blocks_that_cannot_be_fitted(clinic):
    for blocks, message in (
        ([], "give a list"),
        (["crp"], "give a list"),
        ([Gaussian("crp"), Gaussian(["age", "crp"])], "'crp' is in two blocks"),
        ([Items("rash")], "rash"),
        ([Items("alive"), Gaussian("crp")], "everyone gave the same answers"),
    ):
        with pytest.raises(ValueError, match=message):
            fit_mixture(clinic.assign(alive="yes"), blocks)
    with pytest.raises(TypeError, match="wieghts is not an option"):
        fit_gaussian(clinic["crp"], wieghts=1)


def test_covariates_on_the_prior_of_items_are_polcas():
    """Linzer and Lewis (2011) print these for the cheating data."""
    fit = fit_items(models.load_cheating(), covariates="GPA")
    assert_allclose(fit.log_likelihood, -429.6384, atol=1e-4)
    assert_allclose(fit.parameters["log_odds"], [0, 0.1134], atol=1e-3)
    assert_allclose(fit.parameters["log_odds_per_GPA"], [0, -0.8425], atol=1e-3)


@pytest.mark.parametrize(
    ("fitter", "load", "options"),
    [
        (fit_gaussian, lambda: models.load_diabetes().iloc[:, 1:], {"correlated": True}),
        (fit_items, lambda: models.load_cheating().dropna(), {"covariates": "GPA"}),
        (models.fit_joint, models.load_pbcseq, {"hazard": "age"}),
    ],
)
def test_frequency_weights_are_rows_written_out(fitter, load, options):
    table = load()
    table["id"] = table.get("id", table.index + 1)
    table["n"] = table["id"] % 4
    copies = [table[table["n"] > n].eval(f"id = id + 1000 * {n}") for n in range(3)]
    written_out = fitter(pd.concat(copies).drop(columns="n"), **options)
    fit = fitter(table, weights="n", weight_type="frequency", **options)
    assert_allclose(fit.bic, written_out.bic)
    assert_allclose(fit.to_frame(), written_out.to_frame(), rtol=1e-3, atol=1e-5)
    assert fit.simulated_study().weights.sum() == fit.subject_count


def test_a_level_that_only_subjects_of_weight_0_have_plays_no_part(clinic):
    site = np.resize(["north", "south", "abroad"], 400)
    table = clinic[["crp"]].assign(site=site, w=1.5 * (site != "abroad"))
    fit = fit_gaussian(table, covariates="site", weights="w")
    without = fit_gaussian(table.query("w > 0").drop(columns="w"), covariates="site")
    assert_allclose(fit.bic, without.bic)


def test_sampling_weights_add_no_subjects_and_get_a_sandwich():
    x = models.load_enzyme()
    weights = np.random.default_rng(0).uniform(1000, 20_000, 245) * (np.arange(245) >= 45)
    fit, share = fit_gaussian(x, 1, weights=weights), weights / weights.sum()
    assert fit.subject_count == 200
    assert_allclose(fit.parameters["mean"], share @ x)
    surveys_error = np.sqrt(((share * (x - share @ x)) ** 2).sum() * 200 / 199)
    assert_allclose(fit.standard_errors["mean"], surveys_error, 1e-5)
    assert_allclose(fit.refit(np.ones((1, 245))).log_likelihood, fit.log_likelihood)
    assert fit.as_posteriors().weight_type == "sampling"
    compared = models.compare_classes(fit_gaussian, x, [1, 2], weights=weights)
    assert not compared.tests and "not valid" in repr(compared).replace("\n", " ")
    with pytest.raises(ValueError, match=r'do not round them.*weight_type="sampling"'):
        fit_items(models.load_carcinoma(), counts=weights[-118:])
