import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.special import logsumexp
from scipy.stats import norm

import mixteach as mt
from mixteach.models import clearance_log_densities, fit_clearance, simulate_clearance


def brute_force(record, clearance, volume, omega, sigma):
    """The integral straight from the model's definition, on a very fine grid."""
    time, dose, concentration = record[["time", "dose", "concentration"]].to_numpy().T

    def log_integrand(eta):
        curve = np.log(dose / volume) - clearance * np.exp(eta)[:, None] * time / volume
        given = norm.logpdf(np.log(concentration), curve, sigma).sum(axis=1)
        return given + norm.logpdf(eta, 0, omega)

    eta = np.linspace(-12, 12, 4001)
    for _ in range(2):
        height = log_integrand(eta)
        kept = np.flatnonzero(height > height.max() - 50)
        eta = np.linspace(eta[max(kept[0] - 1, 0)], eta[min(kept[-1] + 1, 4000)], 4001)
    return logsumexp(log_integrand(eta)) + np.log(np.ptp(eta) / 4000)


def test_reference_fit(study, reference, expected):
    fit, right = fit_clearance(study), expected["clearance.csv"]
    assert_allclose(fit.log_likelihood, right["log_likelihood"], atol=1e-5)
    assert_allclose(fit.prevalence, right["prevalence"], atol=1e-4)
    names = ["clearance_fast", "clearance_slow", "volume", "omega", "sigma"]
    estimates = np.hstack(list(fit.parameters.values()))
    assert_allclose(estimates, [right[name] for name in names], rtol=1e-4)
    subjects = pd.read_csv(reference / "clearance_subjects.csv", index_col="id")
    assert fit.ids.equals(subjects.index)
    assert_allclose(fit.log_densities, subjects[["log_f_fast", "log_f_slow"]], atol=1e-4)
    assert_allclose(fit.posterior[:, 0], subjects["p_fast"], atol=1e-4)


@pytest.mark.parametrize("omega", [0.01, 0.3, 1.5])
@pytest.mark.parametrize("sigma", [0.001, 0.05, 0.8])
@pytest.mark.parametrize("times", [[0], [0.25], [1, 12], np.arange(0, 12, 0.5)])
def test_integral_when_narrow_lopsided_or_far_from_the_class(omega, sigma, times):
    table = simulate_clearance(3, omega=omega, sigma=sigma, times=times, seed=2).data
    log_f = clearance_log_densities(table, [20, 2], 50, omega, sigma)
    right = [
        [brute_force(record, clearance, 50, omega, sigma) for clearance in (20, 2)]
        for _, record in table.groupby("id")
    ]
    assert_allclose(log_f, right, atol=1e-6, rtol=1e-10)


@pytest.mark.parametrize(
    "design",
    [
        {"sigma": 0.002, "times": np.arange(25)},
        {"prevalence": 0.05, "omega": 0.1},
        {"omega": 0.0},
        {"times": [2, 10]},
    ],
)
def test_simulated_truth_is_recovered(design):
    table, classes = simulate_clearance(400, **design, seed=4)
    fit = fit_clearance(table)
    truth = {"omega": 0.25, "sigma": 0.2, "prevalence": 0.4} | design
    log_f = clearance_log_densities(table, [11, 4.5], 50, truth["omega"], truth["sigma"])
    gain = fit.log_likelihood - mt.log_likelihood(truth["prevalence"], log_densities=log_f)
    assert 0 < gain < 11  # twice the gain is χ² on 6 degrees of freedom
    assert_allclose(fit.parameters["clearance"], [11, 4.5], rtol=0.1)
    assert np.mean(mt.modal_class(fit.posterior) == classes) > 0.9


def test_units_row_order_and_text_ids(study):
    changed = study.assign(
        id=study["id"].map("S{:03}".format),
        time=study["time"] * 3600,
        dose=study["dose"] * 10**9,
        concentration=study["concentration"] * 1e-6,
    ).sample(frac=1, random_state=0)
    plain, fit = fit_clearance(study), fit_clearance(changed.rename(columns=str.upper))
    assert list(fit.ids[:2]) == ["S001", "S002"]
    assert_allclose(fit.posterior, plain.posterior, atol=1e-4)
    assert_allclose(fit.log_likelihood, plain.log_likelihood, atol=1e-6)


@pytest.mark.parametrize(
    ("column", "value", "message"),
    [
        ("concentration", 0, "row 4, subject 2: concentration is 0"),
        ("concentration", "<LLOQ", "row 4: 'concentration' holds '<LLOQ'.*too low.*limit="),
        ("time", None, "row 4, subject 2: time is missing"),
        ("time", -1, "row 4, subject 2: time is -1"),
        ("dose", 0, "row 4, subject 2: dose is 0"),
        ("dose", 75, "row 4, subject 2: dose differs"),
        ("id", None, "row 4.*id is missing"),
    ],
)
def test_a_bad_cell_is_named(study, column, value, message):
    table = study.astype({column: object})
    table.loc[3, column] = value
    with pytest.raises(ValueError, match=message):
        fit_clearance(table)


def test_a_table_that_cannot_be_fitted(study):
    for table, message in (
        (study.drop(columns="dose"), "no column 'dose'"),
        (study.head(0), "no values"),
        (study.assign(time=4), "time is constant"),
        (study.assign(time=pd.to_timedelta(study["time"], "h")), "dates or durations"),
        (study.assign(concentration=1), "concentration is constant"),
        (study.assign(concentration=1 / study["concentration"]), "can only fall"),
        (study.assign(id=study.index, concentration=1 + study["time"]), "not fall"),
        (simulate_clearance(30, sigma=1e-14).data, "sigma shrank to zero"),
    ):
        with pytest.raises(ValueError, match=message):
            fit_clearance(table)
