"""What the models share: the gradient, the result, refits and simulators."""

import io
import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from numpy.testing import assert_allclose

from mixteach import models
from mixteach.display import progress
from mixteach.inference import align_labels
from mixteach.models import optimise
from mixteach.models.search import search


def profiles():
    table = models.load_diabetes().drop(columns="class")
    return table.mask(np.random.default_rng(0).random(table.shape) < 0.05).to_numpy()


def answers():
    rho = [[[0.6, 0.3, 0.1]] * 5, [[0.15, 0.25, 0.6]] * 5]
    table = models.simulate_items(400, 0.4, rho).data.clip(upper=[1, 1, 2, 2, 2])
    return table.mask(np.random.default_rng(0).random(table.shape) < 0.05).to_numpy()


def mixed(table, classes=2):
    blocks = [models.Items(["a", "b", "c"]), models.Gaussian(["x", "y"], correlated=True)]
    return models.fit_mixture(table, blocks, classes, covariates="z")


def items_and_measurements():
    random = np.random.default_rng(0)
    table, classes = models.simulate_items(300, 0.5, [[0.2] * 3, [0.8] * 3])
    x, y, z = random.normal(np.outer([2, -2, 1], classes))
    table = table.set_axis([*"abc"], axis=1).assign(x=x, y=y + x / 2)
    return table.mask(random.random(table.shape) < 0.05).assign(z=z, id=range(1, 301))


def clouds():
    random = np.random.default_rng(0)
    x = random.normal(size=(300, 3)).cumsum(axis=1) + np.repeat([[0], [4]], 150, axis=0)
    return np.where(random.random(x.shape) < 0.05, np.nan, x)


def cohort():
    """Seen only if they reached their entry."""
    table = models.simulate_joint(400, log_odds_per_x=[0, 0]).data
    table = table.assign(entry=table["id"] % 7 / 3, y=table["y"] + table["x"] / 2)
    return table[table["entry"] < table["event_time"]]


CORRELATED = {"correlated": True}
COHORT = {"entry": "entry", "hazard": "x", "adjust": "x", "covariates": "x"}
CASES = {
    "mixed": (mixed, items_and_measurements, {}),
    "correlated": (models.fit_gaussian, clouds, CORRELATED),
    "equal correlated": (
        models.fit_gaussian,
        clouds,
        CORRELATED | {"variances": "equal"},
    ),
    "cohort": (models.fit_joint, cohort, COHORT),
    "items": (models.fit_items, answers, {}),
    "equal": (models.fit_gaussian, models.load_enzyme, {"variances": "equal"}),
    "profiles": (models.fit_gaussian, profiles, {}),
    "equal profiles": (models.fit_gaussian, profiles, {"variances": "equal"}),
    "growth": (models.fit_growth, models.load_pbcseq, {"degree": 2}),
    "gaussian": (models.fit_gaussian, models.load_enzyme, {}),
    "clearance": (models.fit_clearance, models.load_clearance, {}),
    "covariates": (models.fit_joint, models.load_pbcseq, {"covariates": ["age", "oedema"]}),
}


@pytest.fixture(scope="module", params=CASES)
def case(request):
    fitter, load, options = CASES[request.param]
    return load(), lambda data: fitter(data, **options), fitter(load(), **options)


def test_the_gradient_is_the_derivative_of_the_likelihood(case):
    *_, fit = case
    mixture, nudges = fit.mixture, 1e-5 * np.eye(fit.free_parameters)
    theta = fit.theta + np.random.default_rng(0).normal(0, 0.1, (1, fit.free_parameters))
    up, down = (mixture.e_step(theta + s * nudges).log_marginal for s in (1, -1))
    each = (up - down) / 2e-5
    assert_allclose(mixture.scores(theta)[0], each, rtol=1e-5, atol=1e-5)
    gradient = mixture.gradient(theta, mixture.weights)[1][0]
    assert_allclose(gradient, each.sum(axis=1), rtol=1e-5, atol=1e-4)


def test_large_data_are_taken_in_pieces_with_the_same_result(case, monkeypatch):
    *_, fit = case

    def results(mixture):
        theta, weights = fit.theta[None] + 0.05, mixture.weights
        found = [*mixture.gradient(theta, weights), mixture.score_products(theta, weights)]
        return [*found, mixture.m_step(theta, found[2])] if mixture.closed_form else found

    whole = results(fit.mixture)
    monkeypatch.setattr("mixteach.models.mixture.PIECE", 50)
    for ours, right in zip(results(fit.mixture.but()), whole, strict=True):
        assert_allclose(ours, right, rtol=1e-7, atol=1e-8)


def test_a_refit_is_the_fit_to_the_resampled_data(case):
    data, fitter, fit = case
    subjects = len(fit.ids)
    drawn = np.random.default_rng(1).integers(subjects, size=(2, subjects))
    refits = fit.refit([np.bincount(row, minlength=subjects) for row in drawn])
    assert refits.succeeded.all()
    for b, row in enumerate(drawn):
        if isinstance(data, pd.DataFrame):
            picks = pd.DataFrame({"old": fit.ids[row], "id": range(subjects)})
            direct = fitter(picks.merge(data.rename(columns={"id": "old"})))
        else:
            direct = fitter(data[row])
        assert_allclose(refits.log_likelihood[b], direct.log_likelihood, atol=1e-5)
        order = align_labels(direct.classify(data).to_numpy(), refits.posterior[b])
        assert_allclose(refits.prevalence[b, order], direct.prevalence, atol=1e-3)
        assert_allclose(refits.posterior[b][:, order], direct.classify(data), atol=2e-3)


def test_a_refit_leaves_an_optimum_that_has_become_a_sliver():
    x = np.random.default_rng(0).normal(np.repeat([0, 6, 40], [100, 100, 20]))
    counts = np.repeat([[5, 5, 0.01]], [100, 100, 20], axis=1)
    fit = models.fit_gaussian(x)
    warm, fresh = (fit.refit(counts, afresh) for afresh in (False, True))
    assert warm.succeeded.all() and fresh.succeeded.all()
    assert_allclose([warm.prevalence, fresh.prevalence], 0.5, atol=0.01)


def test_a_collapsed_refit_is_marked():
    fit = models.fit_gaussian([*np.linspace(-2, 2, 40), 20, 21, 22])
    counts = np.ones((2, 43), int)
    counts[1, 40:] = [3, 0, 0]
    refits = fit.refit(counts)
    assert list(refits.succeeded) == [True, False]
    assert np.isfinite(refits.posterior).all()
    for bad in (counts[0], counts[:, 1:], -counts, 0 * counts):
        with pytest.raises(ValueError, match="counts"):
            fit.refit(bad)


def test_the_result_holds_together(case):
    data, fitter, fit = case
    entered = fit.mixture.e_step(fit.theta[None]).expected[0]
    assert_allclose(fit.posterior.mean(axis=0), entered.mean(axis=1), atol=1e-5)
    assert fit.aic == pytest.approx(2 * fit.free_parameters - 2 * fit.log_likelihood)
    assert 1 < fit.starts_agreed <= fit.starts
    assert repr(fitter(data)) == repr(fit)
    tau = pickle.loads(pickle.dumps(fit)).classify(data)
    assert tau.index.equals(fit.ids)
    assert_allclose(tau, fit.posterior, atol=1e-8)
    for shown in (repr(fit), fit._repr_html_()):
        assert f"{fit.starts_agreed} of {fit.starts} starts" in shown
        assert all(name in shown for name in fit.parameters)


def test_a_study_simulated_from_a_fit_gives_that_fit_again(case):
    *_, fit = case
    studies = [fit.simulated_study(seed) for seed in range(12)]
    again = [models.Fit(fit.study, one, search(one, 4, 0)).to_frame() for one in studies]
    table, drawn = fit.to_frame().to_numpy(), np.array(again)[..., ::2]
    estimates, errors = table[:, ::2], table[:, 1::2]
    assert (abs(np.median(drawn, axis=0) - estimates) <= 1.5 * errors).all()
    # On real data, which the model fits imperfectly, the two spreads agree only roughly.
    assert 0.5 < np.median(drawn.std(axis=0, ddof=1)[errors > 0] / errors[errors > 0]) < 1.5


def test_a_simulated_study_keeps_the_missing_cells():
    for fitter, table in (models.fit_gaussian, profiles()), (models.fit_items, answers()):
        [block] = fitter(table).simulated_study().blocks
        drawn = np.transpose([*block.record().values()])
        assert np.isnan(table).any() and (np.isnan(drawn) == np.isnan(table)).all()
        assert not np.allclose(drawn, table, equal_nan=True)


def test_intervals_follow_the_level_and_stay_in_range():
    x = models.load_enzyme()
    fit, sd = models.fit_gaussian(x, 1), x.std()
    for level, z in (0.95, 1.959964), (0.5, 0.674490):
        table, reach = fit.conf_int(level), z * np.array([-1, 1]) / np.sqrt(245)
        assert_allclose(table.loc["mean"], x.mean() + sd * reach, rtol=1e-5)
        assert_allclose(table.loc["sd"], sd * np.exp(reach / np.sqrt(2)), rtol=1e-5)
        assert list(table.loc["prevalence"]) == [1, 1]
    fit = models.fit_items(models.load_carcinoma()).named("benign", "ill")
    rho, error = fit.to_frame().loc["probability: B = 2", ["ill", "ill SE"]]
    odds = rho / (1 - rho) * np.exp(1.959964 * error / (rho * (1 - rho)))
    assert rho + 1.96 * error > 1
    assert_allclose(
        fit.conf_int().loc["probability: B = 2", "ill upper"], odds / (1 + odds)
    )
    with pytest.raises(ValueError, match="level is 95"):
        fit.conf_int(95)


def test_the_table_for_a_paper_has_named_classes(case):
    data, _, fit = case
    named = fit.named("low", "high")
    table = named.to_frame()
    assert list(table.columns) == ["low", "low SE", "high", "high SE"]
    assert_allclose(table.loc["prevalence", ["low", "high"]], fit.prevalence)
    assert (table["high SE"] > 0).all() and not fit.on_boundary
    assert {k: np.shape(v) for k, v in fit.standard_errors.items()} == {
        k: np.shape(v) for k, v in fit.parameters.items()
    }
    assert list(named.classify(data).columns) == ["low", "high"]
    assert named.as_posteriors().class_names == ["low", "high"]
    assert fit.class_names == ("class 1", "class 2")
    with pytest.raises(ValueError, match="give 2 different names"):
        fit.named(["same", "same"])


def test_a_plot_shows_each_class_on_the_axes_given(case):
    fit = case[2].named("$^$", "high")  # would be refused as mathtext
    figure = Figure()
    axes = figure.subplots()
    assert fit.plot(ax=axes) is figure
    figure.savefig(io.BytesIO())
    labels = [text.get_text() for text in axes.get_legend().get_texts()]
    assert f"high ({fit.prevalence[1]:.0%})" in labels
    own = fit.plot()
    assert all(axes.get_title("left") and axes.get_ylabel() for axes in own.axes)
    assert own._repr_png_()[0].startswith(b"\x89PNG")


def test_a_long_fit_shows_progress(monkeypatch, capsys):
    models.fit_gaussian(models.load_enzyme())
    assert capsys.readouterr().err == ""
    monkeypatch.setattr(progress, "PATIENCE", -1)
    models.compare_classes(
        models.fit_gaussian, models.load_enzyme(), [2], 1, progress=False
    )
    assert capsys.readouterr().err == ""
    models.fit_gaussian(models.load_enzyme())
    assert "starts" in capsys.readouterr().err


def test_an_option_of_another_model_is_refused():
    with pytest.raises(ValueError, match="until is not an option"):
        models.fit_gaussian(models.load_enzyme()).classify([0.3], until=2)


def test_a_fit_cut_short_says_so(monkeypatch, pbc):
    monkeypatch.setattr(optimise, "MAX_STEPS", 3)
    monkeypatch.setattr(optimise, "STILL_RISING", np.inf)
    fit = models.fit_joint(pbc, starts=1)
    assert not fit.converged
    assert "NOT converged" in repr(fit)


def test_the_table_escapes_names_and_tells_classes_apart(pbc):
    fit = models.fit_joint(pbc.rename(columns={"age": "<b>"}), covariates="<b>")
    assert "log_odds_per_&lt;b&gt;" in fit._repr_html_()
    assert "1000000.19" in repr(models.fit_gaussian(models.load_enzyme() + 1e6))


@pytest.mark.parametrize(
    "simulate", [models.simulate_gaussian, models.simulate_clearance, models.simulate_joint]
)
def test_simulators_are_seeded(simulate):
    first, again, other = (simulate(4000, 0.3, seed=seed) for seed in (1, 1, 2))
    assert np.array_equal(first.data, again.data)
    assert not np.array_equal(first.classes, other.classes)
    assert_allclose(np.mean(first.classes == 0), 0.3, atol=0.025)
    with pytest.raises(ValueError, match="prevalence"):
        simulate(10, [0.2, 0.3, 0.5])


def test_a_fit_of_one_column_loads_nothing_heavy():
    heavy = "{'pandas', 'scipy', 'matplotlib'} & set(sys.modules)"
    fit = "repr(m.fit_gaussian(m.load_enzyme()))"
    code = f"import sys, mixteach.models as m; {fit}; assert not {heavy}"
    subprocess.run([sys.executable, "-c", code], check=True)
