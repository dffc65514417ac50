import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import multivariate_normal, weibull_min

import mixteach as mt
from mixteach.models import fit_joint, simulate_joint


def covariance_of(parameters):
    between = parameters["covariance"]
    return [
        [parameters["intercept_variance"], between],
        [between, parameters["slope_variance"]],
    ]


def by_definition(record, parameters, until=np.inf, survival=True):
    """One patient's log densities, from full matrices and SciPy's distributions."""
    end, event = record[["event_time", "event"]].iloc[0]
    record = record[record["time"] <= until]
    z = np.column_stack([np.ones(len(record)), record["time"]])
    spread = z @ covariance_of(parameters) @ z.T + parameters["sigma"] ** 2 * np.eye(len(z))
    lines = zip(parameters["intercept"], parameters["slope"], strict=True)
    log_f = np.array(
        [multivariate_normal(z @ b, spread).logpdf(record["y"]) for b in lines]
    )
    curve = weibull_min(parameters["shape"], scale=1 / parameters["rate"])
    died = event and end <= until
    return log_f + survival * (curve.logpdf(end) if died else curve.logsf(min(end, until)))


@pytest.mark.parametrize("classes", [1, 2, 3])
def test_reference_fits(pbc, expected, classes):
    fit, right = fit_joint(pbc, classes), expected["pbcseq.csv"][f"classes={classes}"]
    got = fit.parameters
    assert fit.converged
    assert_allclose(fit.log_likelihood, right["log_likelihood"], atol=1e-5)
    assert_allclose(fit.prevalence, right["prevalence"], atol=1e-4)
    for name, ours in {
        "intercept_slope": np.column_stack([got["intercept"], got["slope"]]),
        "weibull_rate_shape": np.column_stack([got["rate"], got["shape"]]),
        "random_effects_covariance": covariance_of(got),
        "sigma": got["sigma"],
    }.items():
        assert_allclose(ours, right[name], atol=1e-3)
    if classes > 1:
        marker = fit.classify(pbc, marker_only=True)
        changed = mt.modal_class(marker) != mt.modal_class(fit.posterior)
        assert changed.sum() == right["subjects_changing_class_marker_only"]
        assert list(mt.hard_counts(fit.posterior)) == right["hard_counts"]


@pytest.mark.parametrize("until", [0, 1.5, 6, np.inf])
@pytest.mark.parametrize("marker_only", [False, True])
def test_part_of_the_record(pbc, pbc_fit, until, marker_only):
    table = pbc[pbc["id"] <= 12]
    log_f = [
        by_definition(record, pbc_fit.parameters, until, not marker_only)
        for _, record in table.groupby("id")
    ]
    given = table[["id", "time", "y"]] if marker_only else table
    assert_allclose(
        pbc_fit.classify(given, until=until, marker_only=marker_only),
        mt.posterior(pbc_fit.prevalence, log_densities=log_f),
        atol=1e-10,
    )


def test_a_time_for_each_subject_and_no_record_yet(pbc, pbc_fit):
    table = pbc[pbc["id"] <= 2]
    tau = pbc_fit.classify(table, until={1: -1, 2: 3})
    assert_allclose(tau.loc[1], pbc_fit.prevalence)
    assert_allclose(tau.loc[2], pbc_fit.classify(table, until=3).loc[2])
    with pytest.raises(ValueError, match="until"):
        pbc_fit.classify(table, until=np.nan)


def test_units_and_row_order_do_not_matter(pbc, pbc_fit):
    days = pbc.assign(
        time=pbc["time"] * 365.25,
        event_time=pbc["event_time"] * 365.25,
        y=pbc["y"] * 1e6 + 1e9,
        event=pbc["event"] == 1,
    )
    fit = fit_joint(days.sample(frac=1, random_state=0))
    assert_allclose(fit.posterior, pbc_fit.posterior, atol=1e-4)
    jacobian = len(pbc) * np.log(1e6) + 140 * np.log(365.25)
    assert_allclose(fit.log_likelihood + jacobian, pbc_fit.log_likelihood, atol=1e-5)


def test_a_covariate_prior_is_recovered():
    table, classes = simulate_joint(
        3000,
        [0.5, 0.3, 0.2],
        intercept=[0, 1.5, 3],
        slope=[0, 0.2, 0.4],
        rate=[0.05, 0.1, 0.3],
        shape=[1, 3, 1.5],
        log_odds_per_x=[0, 1, -0.8],
    )
    table["age"] = 50 + 10 * table["x"]
    fit = fit_joint(table, 3, covariates="age", starts=6)
    base, per_year = fit.parameters["log_odds"], fit.parameters["log_odds_per_age"]
    assert_allclose(10 * per_year, [0, 1, -0.8], atol=0.15)
    assert_allclose(base + 50 * per_year, np.log([1, 0.6, 0.4]), atol=0.15)
    assert_allclose(fit.parameters["rate"], [0.05, 0.1, 0.3], rtol=0.1)
    assert_allclose(fit.prevalence, np.bincount(classes) / 3000, atol=0.02)
    odds = np.exp(base + np.outer(table.groupby("id")["age"].first(), per_year))
    assert_allclose(fit.prior, odds / odds.sum(axis=1, keepdims=True))
    assert_allclose(fit.classify(table[table["id"] == 1]), fit.posterior[:1])


@pytest.mark.parametrize("seed", range(6))
def test_sparse_visits_and_a_singular_covariance(seed):
    covariance = np.diag([0.4, 0.02 * (seed % 2)])
    table = simulate_joint(120, 0.85, covariance=covariance, seed=seed).data
    table = table.sample(frac=0.3, random_state=seed)
    fit = fit_joint(table)
    assert fit.converged
    assert fit.log_likelihood > fit_joint(table, starts=90, seed=9).log_likelihood - 1e-4
    log_f = [by_definition(record, fit.parameters) for _, record in table.groupby("id")]
    assert_allclose(fit.log_densities, log_f, rtol=1e-8, atol=1e-8)


@pytest.mark.parametrize(
    ("column", "value", "message"),
    [
        ("event", 2, "subject 2: event is 2"),
        ("event_time", -1, "subject 2: event_time is -1"),
        ("event_time", np.nan, "subject 2: event_time is missing"),
        ("y", np.inf, "'y' is infinite"),
        ("age", range(9), "subject 2: age differs"),
    ],
)
def test_a_bad_cell_is_named(pbc, column, value, message):
    table = pbc.copy()
    table.loc[table["id"] == 2, column] = value
    with pytest.raises(ValueError, match=message):
        fit_joint(table, covariates="age")


def test_a_table_that_cannot_be_fitted(pbc):
    for table, covariates, message in (
        (pbc.assign(event=0), [], "event is 0 for every subject"),
        (pbc.assign(y=1), [], "y is constant"),
        (pbc.assign(event_time=15), [], "collapsed onto a single event time"),
        (pbc.assign(y=pbc["id"] + pbc["time"]), [], "sigma shrank to zero"),
        (pbc[pbc["id"] < 9], [], "8 subjects can bear"),
        (pbc, ["event"], "'event' is given twice"),
        (pbc, ["sex"], "no column 'sex'"),
        (pbc.assign(months=12 * pbc["age"]), ["age", "months"], "follows from the others"),
    ):
        with pytest.raises(ValueError, match=message):
            fit_joint(table, covariates=covariates)
