"""Curved trajectories, delayed entry, hazard covariates, and one subject's risk."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.stats import multivariate_normal

from mixteach.models import Survival, fit_growth, fit_joint, fit_mixture

CURVE = {"time": "age65", "y": "score", "degree": 2, "adjust": "CEP"}
EVENT = {"event_time": "agedem", "event": "dem", "hazard": ["CEP", "male"]}


@pytest.fixture(scope="module")
def paquid(reference):
    return pd.read_csv(reference / "paquid.csv")


@pytest.fixture(scope="module")
def at_risk(paquid):
    return paquid.query("agedem > age_init")


@pytest.fixture(scope="module")
def joint(at_risk):
    return fit_joint(at_risk, **CURVE, **EVENT, entry="age_init")


def test_curved_growth_is_lcmms(paquid):
    """lcmm 2.2.1, hlme."""
    one, two = (fit_growth(paquid, classes, **CURVE) for classes in (1, 2))
    assert_allclose(
        [one.log_likelihood, two.log_likelihood], [-8920.6227, -8899.2277], 2e-8
    )
    assert (one.free_parameters, two.free_parameters) == (11, 15)
    assert sorted(np.bincount(two.posterior.argmax(axis=1))) == [62, 438]
    for name, right in {
        "intercept": 64.611751,
        "slope": 5.637746,
        "quadratic": -6.106142,
        "effect_per_CEP": 13.676248,
        "intercept_variance": 212.869397,
        "covariance_slope_quadratic": -145.715516,
        "quadratic_variance": 59.351,
        "sigma": 10.072221,
    }.items():
        assert_allclose(one.parameters[name], right, 1e-3)


def test_delayed_entry_is_lcmms(joint):
    """lcmm 2.2.1, Jointlcmm, which prints the roots of the rate and the shape."""
    assert_allclose(joint.log_likelihood, -9337.186692, 1e-8)
    got = joint.parameters
    assert_allclose(got["rate"] ** 0.5, [0.10969, 0.102317], 1e-4)
    assert_allclose(got["shape"] ** 0.5, [4.695468, 5.323549], 1e-3)
    assert_allclose(got["log_hazard_per_CEP"], -0.809788, 1e-3)
    assert_allclose(joint.prevalence[0], 1 / (1 + np.exp(0.615089)), 1e-3)


def test_a_cubic_with_a_changing_covariate_is_its_normal_density(pbc):
    table = pbc[pbc["id"] <= 100].assign(season=lambda t: np.cos(7 * t["time"]))
    table = pd.concat([table, table[:3].assign(y=2.0)])  # measured twice at one visit
    fit = fit_growth(table, degree=3, adjust="season", starts=2)
    got, powers = fit.parameters, ["intercept", "slope", "quadratic", "cubic"]
    g = np.diag([got[f"{name}_variance"] for name in powers])
    for j, k in zip(*np.triu_indices(4, 1), strict=True):
        g[j, k] = g[k, j] = got[f"covariance_{powers[j]}_{powers[k]}"]
    for log_f, (_, own) in zip(fit.log_densities[:20], table.groupby("id"), strict=False):
        z = np.vander(own["time"], 4, increasing=True)
        noise = multivariate_normal(cov=z @ g @ z.T + got["sigma"] ** 2 * np.eye(len(z)))
        y = own["y"].to_numpy() - got["effect_per_season"] * own["season"].to_numpy()
        curves = z @ [got[name] for name in powers]
        assert_allclose(log_f, [noise.logpdf(y - curve) for curve in curves.T], 1e-7)


def test_entry_times_that_are_not_used_are_asked_about(at_risk, pbc):
    with pytest.raises(ValueError, match='entry="age_init"'):
        fit_joint(at_risk, 1, **CURVE, **EVENT)
    with pytest.raises(ValueError, match='entry="entry"'):
        fit_joint(pbc.assign(entry=0.01))
    ignored = fit_joint(at_risk, 1, **CURVE, **EVENT, entry="none")
    assert_allclose(ignored.parameters["shape"], 17, atol=0.5)
    with pytest.raises(ValueError, match=r"subject 1: age_init is 70.*give a time from 0"):
        fit_joint(at_risk.assign(age_init=70), **CURVE, **EVENT, entry="age_init")


def test_survival_alone_recovers_a_hazard_ratio_under_late_entry():
    random = np.random.default_rng(0)
    x, entry = random.integers(2, size=6000), random.uniform(0, 12, 6000)
    death = 10 * (random.exponential(size=6000) / 2.0**x) ** (1 / 3)
    table = {"start": entry, "event_time": np.minimum(death, 14), "event": death < 14}
    table = pd.DataFrame(table).assign(x=x)[death > entry]
    got = fit_mixture(table, [Survival(entry="start", hazard="x")], 1).parameters
    found = np.hstack([got["rate"], got["shape"], got["log_hazard_per_x"]])
    assert_allclose(found, [0.1, 3, np.log(2)], 0.1)


def test_risk_is_the_classes_risks_averaged_by_the_posterior(at_risk, joint):
    record, got = at_risk.query("ID == 2"), joint.parameters
    until = {"age65": 1.5, "agedem": 80}
    tau = joint.classify(record, until=until).to_numpy()[0]
    ratio = np.exp(got["log_hazard_per_CEP"])  # she has the diploma
    now, later = (np.exp(-((got["rate"] * t) ** got["shape"]) * ratio) for t in (80, 85))
    by_hand = tau @ (1 - later / now)
    assert 0.05 < tau[0] < 0.95
    assert_allclose(joint.risk(record, 5, until=until), by_hand)
    so_far = record.query("age65 <= 1.5")
    assert_allclose(joint.risk(so_far.assign(agedem=80, dem=0), 5), by_hand)
    visits_only = so_far[["ID", "age65", "score", "CEP", "male"]]
    assert_allclose(joint.risk(visits_only, 5, until=until), by_hand)
    assert joint.risk(record, 5).isna().all()  # the event has come by the record's end
    with pytest.raises(ValueError, match="do not run on one clock"):
        joint.risk(record, 5, until=80)
    with pytest.raises(ValueError, match="male is missing"):
        joint.risk(record.assign(male=np.nan), 5)
