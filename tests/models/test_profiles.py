import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.stats import multivariate_normal, norm
from sklearn.mixture import GaussianMixture

from mixteach.models import NoProperFit, fit_gaussian, load_diabetes, load_enzyme

DIABETES = load_diabetes().drop(columns="class")


@pytest.mark.parametrize(
    ("variances", "classes", "log_likelihood", "free_parameters"),
    [  # mclust 6.1.1, models EEI and VVI
        ("equal", 2, -2559.815893, 10),
        ("equal", 3, -2464.382779, 14),
        ("unequal", 2, -2445.312186, 13),
        ("unequal", 3, -2364.137203, 20),
    ],
)
def test_reference_fits(variances, classes, log_likelihood, free_parameters):
    fit = fit_gaussian(DIABETES, classes, variances=variances)
    assert fit.converged and fit.free_parameters == free_parameters
    assert_allclose(fit.log_likelihood, log_likelihood, atol=1e-5)


@pytest.mark.parametrize(
    ("variances", "classes", "log_likelihood", "free_parameters"),
    [  # mclust 6.1.1, models EEE and VVV
        ("equal", 2, -2473.143879, 13),
        ("equal", 3, -2417.341395, 17),
        ("unequal", 2, -2354.646674, 19),
        ("unequal", 3, -2303.491843, 29),
    ],
)
def test_correlated_reference_fits(variances, classes, log_likelihood, free_parameters):
    fit = fit_gaussian(DIABETES, classes, variances=variances, correlated=True)
    assert fit.converged and fit.free_parameters == free_parameters
    assert_allclose(fit.log_likelihood, log_likelihood, atol=1e-5, rtol=0)


def test_correlated_columns_have_the_density_of_the_cells_seen():
    table = DIABETES.mask(np.random.default_rng(0).random(DIABETES.shape) < 0.15)
    fit = fit_gaussian(table, correlated=True)
    for k, (mean, sd, (a, b, c)) in enumerate(zip(*fit.parameters.values(), strict=True)):
        covariance = np.outer(sd, sd) * [[1, a, b], [a, 1, c], [b, c, 1]]
        for x, log_f in zip(table.loc[fit.ids].to_numpy(), fit.log_densities, strict=True):
            seen = ~np.isnan(x)
            normal = multivariate_normal(mean[seen], covariance[seen][:, seen])
            assert_allclose(log_f[k], normal.logpdf(x[seen]))
    with pytest.raises(NoProperFit, match="followed from the others"):
        fit_gaussian(DIABETES.assign(total=DIABETES.sum(axis=1)), correlated=True)


def test_the_pisa_scales_reach_the_optima_of_mplus(shared):
    pisa = shared / "outside-files" / "pisa.csv"
    for seed in range(5):
        assert_allclose(
            fit_gaussian(pisa, 3, seed=seed).log_likelihood, -1877.965, atol=1e-3, rtol=0
        )
    fit = fit_gaussian(pisa, 4, variances="equal", correlated=True)
    assert round(fit.bic, 1) == 3861.2


def test_a_few_equal_values_in_one_column_are_no_class():
    x = np.random.default_rng(0).normal(size=(200, 3))
    x[:8, 0] = 4.0
    try:
        assert fit_gaussian(x, 2).parameters["sd"].min() > 0.05
    except NoProperFit as refusal:
        assert "collapsed onto the value 4" in str(refusal)


def test_one_class_has_the_textbook_standard_errors():
    fit, sd = fit_gaussian(DIABETES, 1), DIABETES.std(ddof=0)
    assert_allclose(fit.standard_errors["mean"][0], sd / np.sqrt(145), rtol=1e-5)
    assert_allclose(fit.standard_errors["sd"][0], sd / np.sqrt(290), rtol=1e-5)


def test_one_column_with_equal_variances_is_the_peers_fit():
    x = load_enzyme()[:, None]
    peer = GaussianMixture(2, covariance_type="tied", reg_covar=0, tol=1e-10, n_init=5)
    peer.set_params(random_state=0, max_iter=1000).fit(x)
    fit = fit_gaussian(x, variances="equal")
    assert_allclose(fit.bic, peer.bic(x), atol=1e-5)
    assert_allclose(fit.parameters["sd"] ** 2, peer.covariances_.item(), rtol=1e-4)


def test_a_missing_cell_drops_its_factor_and_a_masked_one_is_missing():
    hidden = np.random.default_rng(0).random(DIABETES.shape) < 0.15
    hidden[7] = True
    table = DIABETES.mask(hidden)
    fit, kept = fit_gaussian(table, 3), table.dropna(how="all")
    mean, sd = fit.parameters.values()
    log_f = np.nansum(norm.logpdf(kept.to_numpy()[:, None], mean, sd), axis=2)
    assert_allclose(fit.log_densities, log_f)
    assert fit.ids.equals(kept.index)
    assert f"Left out {145 - len(kept)} subject" in fit.study.read
    masked = np.ma.array(np.where(hidden, -999, DIABETES), mask=hidden)
    for same in (masked, table.astype(object).fillna("."), table.astype("Float64")):
        assert_allclose(fit_gaussian(same, 3).posterior, fit.posterior, atol=1e-6)


def test_a_column_of_ids_names_the_subjects_and_new_columns_go_by_name():
    table = DIABETES.assign(ID=np.arange(145) + 1001)
    fit = fit_gaussian(table)
    assert fit.ids[0] == 1001 and fit.parameters["mean"].shape == (2, 3)
    assert_allclose(fit.classify(table.iloc[:5, ::-1]), fit.posterior[:5])
    assert fit_gaussian(table[["ID", "insulin_area"]]).parameters["mean"].shape == (2,)
    with pytest.raises(ValueError, match="no column 'insulin_area'"):
        fit.classify(table.drop(columns="insulin_area"))


def test_a_large_table_is_searched_on_a_sample_and_finished_on_all():
    random = np.random.default_rng(0)
    means = np.array([[0, 0, 0], [2, 3, 0], [4, 0, 3]])
    x = random.normal(means[random.choice(3, 8000, p=[0.6, 0.37, 0.03])])
    peer = GaussianMixture(3, covariance_type="diag", reg_covar=0, tol=1e-10)
    peer.set_params(means_init=means, random_state=0).fit(x)
    assert_allclose(fit_gaussian(x, 3).bic, peer.bic(x), atol=1e-3)


def test_an_optimum_of_the_sample_never_outranks_one_of_all_the_data():
    random = np.random.default_rng(0)
    corners = np.array([[0, 0], [9, 0], [0, 6], [9, 6]])  # split across, or less well up
    x = random.normal(corners[random.integers(4, size=8000)])
    fit = fit_gaussian(x, variances="equal", starts=40)
    assert fit.starts_agreed < 40
    assert_allclose(fit.parameters["mean"], [[0, 3], [9, 3]], atol=0.2)


def test_a_weak_class_is_not_lost_among_the_samples_chance_optima():
    random = np.random.default_rng(5)
    mean, sd = random.normal(0, 2.5 / 5**0.5, (3, 5)), random.uniform(0.7, 1.3, (3, 5))
    k = random.integers(3, size=10_000)
    x = random.normal(mean[k], sd[k]).cumsum(axis=1)
    peer = GaussianMixture(3, means_init=mean.cumsum(axis=1), tol=1e-6, random_state=0)
    fit = fit_gaussian(x, 3, correlated=True, starts=16)
    assert fit.log_likelihood > peer.fit(x).score(x) * 10_000 - 1e-3
    assert_allclose(fit.prevalence, 1 / 3, atol=0.08)


def test_a_table_that_cannot_be_fitted():
    for table, message in (
        (load_diabetes(), "'class' holds words"),
        (DIABETES.assign(insulin_area=3), "insulin_area is constant"),
        (DIABETES.assign(id=1), "one row for each subject"),
        (np.ones((3, 5000)), "the limit is"),
    ):
        with pytest.raises(ValueError, match=message):
            fit_gaussian(table)
    ratings = pd.DataFrame(np.random.default_rng(0).integers(3, size=(100, 2)))
    with pytest.raises(NoProperFit, match='variances="equal"'):
        fit_gaussian(ratings, 9)
