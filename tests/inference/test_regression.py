import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from pytest import approx
from scipy.special import expit, logit, softmax
from sklearn.linear_model import LogisticRegression

from mixteach import models
from mixteach.inference import class_regression

# Labels are wrong one time in ten. Of smokers 70% are labelled 2, and of the others 30%.
TAU = np.array([[0.9, 0.1]] * 50 + [[0.1, 0.9]] * 50)
SMOKES = np.array([0] * 35 + [1] * 15 + [0] * 15 + [1] * 35)
SLOPE = logit((0.7 - 0.1) / 0.8) - logit((0.3 - 0.1) / 0.8)


def slope(result):
    return result.coefficients.iloc[1, 0]


def test_a_two_by_two_table_has_a_closed_form():
    result = class_regression(TAU, pd.Series(SMOKES, name="smokes"))
    assert result.coefficients["class 2"].to_dict() == approx(
        {"intercept": logit(0.25), "smokes": SLOPE}
    )
    error = np.sqrt(2 * 0.7 * 0.3 / 50) / 0.8 / (0.75 * 0.25)  # by the delta method
    assert result.standard_errors.loc["smokes", "class 2"] == approx(error)
    row = result.to_frame().loc["class 2", "smokes"]
    assert row["low"] == approx(np.exp(SLOPE - 1.959964 * error))
    assert row["hard_odds_ratio"] == approx(35 * 35 / (15 * 15))
    assert row["hard_standard_error"] == approx(np.sqrt(2 / 35 + 2 / 15))  # Woolf's
    assert result.p_value == approx(1.03e-4, rel=0.01)
    assert "conditional" in repr(result)


def test_agrees_with_stepmix_and_scikit_learn():
    from stepmix import StepMix

    random = np.random.default_rng(1)
    x = random.normal(size=(900, 2))
    prior = softmax(x @ [[0, 1, -0.5], [0, 0, 0.7]], axis=1)
    true = (random.random((900, 1)) > prior.cumsum(axis=1)).sum(axis=1)
    record = 2.5 * np.eye(3)[true] + random.normal(size=(900, 3))
    peer = StepMix(
        3,
        n_steps=3,
        measurement="gaussian_unit",
        structural="covariate",
        structural_params={"method": "newton-raphson", "lr": 1.0, "max_iter": 3},
        correction="ML",
        abs_tol=1e-13,
        random_state=0,
        progress_bar=0,
    ).fit(record, x)
    first = StepMix(
        3, measurement="gaussian_unit", abs_tol=1e-13, random_state=0, progress_bar=0
    )
    tau = first.fit(record).predict_proba(record)
    result = class_regression(tau, x)
    beta = peer.get_parameters()["structural"]["beta"]
    assert result.coefficients.to_numpy() == approx((beta[1:] - beta[0]).T, abs=2e-3)
    hard = LogisticRegression(C=1e12, tol=1e-10).fit(x, tau.argmax(axis=1)).coef_
    assert result.hard_coefficients[1:].to_numpy() == approx((hard[1:] - hard[0]).T, 1e-4)


def test_covariates_are_joined_by_id_in_every_form():
    ids = pd.Index([f"s{k}" for k in range(100)], name="id")
    tau = pd.DataFrame(TAU, ids, ["p1", "p2"])
    words = np.where(SMOKES, "yes", "no")
    words[-1] = "YES"
    data = pd.DataFrame({"id": ids, "smokes": words}).sample(frac=1, random_state=0)
    for result in (
        class_regression(tau, data),
        class_regression(tau, data.set_index("id")["smokes"]),
        class_regression(tau, ["smokes"], data=data),
        class_regression(tau.assign(smokes=words), "smokes"),
    ):
        assert result.coefficients.loc["smokes: yes vs no", "class 2"] == approx(SLOPE)


def test_a_categorical_keeps_its_first_level_and_missing_values_are_counted():
    smokes = pd.Categorical([*SMOKES, None, None], categories=[7, 1, 0])
    result = class_regression([*TAU, [0.5, 0.5], [0.2, 0.8]], smokes)
    assert result.coefficients.loc["x: 0 vs 1", "class 2"] == approx(-SLOPE)
    assert (result.n, result.missing) == (100, 2)


@pytest.mark.parametrize(("unit", "offset"), [(1e-9, 0), (1e9, 0), (1, 1e9)])
def test_units_do_not_matter(unit, offset):
    assert slope(class_regression(TAU, SMOKES * unit + offset)) * unit == approx(SLOPE)


def test_counts_weights_and_clusters():
    plain = class_regression(TAU, SMOKES).standard_errors.to_numpy()
    rows, counts = [0, 35, 50, 65], [35, 15, 15, 35]
    counted = class_regression(TAU[rows], SMOKES[rows], None, counts, "frequency")
    assert (slope(counted), counted.n) == (approx(SLOPE), 100)
    assert counted.standard_errors.to_numpy() == approx(plain)
    weighted = class_regression(TAU, SMOKES, weights=np.full(100, 7.5))
    assert weighted.standard_errors.to_numpy() == approx(plain)
    thrice = np.repeat(np.arange(100), 3)
    copied = class_regression(TAU[thrice], SMOKES[thrice], clusters=thrice)
    assert copied.standard_errors.to_numpy() == approx(plain * np.sqrt(100 / 99))


@pytest.mark.parametrize(
    ("covariates", "message"),
    [
        (np.arange(100) + 0.5, "Separation: some values of 'x'"),
        (np.arange(100) > 90, "Separation: some values of 'x'"),
        # 1 in 20 are labelled 2, which is fewer than wrong labels alone would give.
        (np.isin(np.arange(100), range(31, 51)), "Separation: once classification error"),
        ({"a": SMOKES, "b": np.arange(100) % 3, "c": 1 - SMOKES}, "a and c are collinear"),
        (np.ones(100), "the same for every subject"),
        (np.full(100, np.nan), "No subject has all"),
        (SMOKES[1:], "99 values for 100"),
        (pd.Series([*SMOKES[1:], "two"]), "'two' in x"),
        ([*SMOKES[1:], -99], "code for missing"),
        (pd.Series([f"s{k}" for k in range(100)]), "100 categories"),
        ({"id": range(100), "a": SMOKES}, "no ids to join by"),
        ([], "0 covariates"),
    ],
)
def test_refusals(covariates, message):
    with pytest.raises(ValueError, match=message):
        class_regression(TAU, covariates)


def test_a_fit_adds_the_first_step_and_refuses_its_own_items():
    random = np.random.default_rng(0)
    x = random.normal(size=600)
    true = random.random(600) < expit(x)
    answers = random.random((600, 4)) < np.where(true, 0.75, 0.25)[:, None]
    fit = models.fit_items(answers, 2).named("well", "ill")
    both, fixed = (
        class_regression(fit, x, resamples=199),
        class_regression(fit.posterior, x),
    )
    assert slope(both) == approx(slope(fixed))
    assert both.standard_errors.loc["intercept", "ill"] > 1.2 * fixed.corrected.errors[0]
    row = both.to_frame().loc["ill", "x"]
    assert row["hard_high"] < np.e
    assert row["low"] < np.e < row["high"]
    with pytest.raises(ValueError, match="not external"):
        class_regression(fit, answers[:, 0])


def test_the_plot_draws_both_estimates():
    axes = Figure().subplots()
    assert class_regression(TAU, {"$x^$": SMOKES}).plot(ax=axes) is axes.figure
    points = [line.get_xdata()[0] for line in axes.lines if line.get_marker() == "s"]
    assert points == approx([9, 49 / 9])
    axes.figure.draw_without_rendering()
