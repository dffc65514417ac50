"""Each scene's bars and curves at one setting, against a calculation made here."""

import numpy as np
import pytest
from pytest import approx
from scipy import integrate, optimize, stats
from sklearn.mixture import GaussianMixture

from mixteach import models
from mixteach.course.checks.figures import bars
from mixteach.display.colours import CLASS_COLOURS, FAST, GREY, INK, SLOW
from mixteach.explorers import names, questionnaire
from mixteach.inference import Population, bootstrap, simulate_studies
from tests.explorers.pictures import drawn, fills, scene, shown

ENZYME = np.asarray(models.load_enzyme())
PAIR = list(enumerate((FAST, SLOW)))


def plots(name, **values):
    return shown(name, **values)[1].axes


def heights(axes, which=0):
    return bars(axes)[which][:, 1, 1]


def tick_names(axes):
    return [name.get_text() for name in axes.get_xticklabels()]


def assert_mixture(axes, values, shares, mean, sd, tolerance=1e-9):
    for k, colour in PAIR:
        x, y = drawn(axes, colour)
        assert y == approx(shares[k] * stats.norm.pdf(x, mean[k], sd[k]), abs=tolerance)
    x, y = drawn(axes, INK)
    assert y == approx(stats.norm.pdf(x[:, None], mean, sd) @ shares, abs=2 * tolerance)
    areas, edges, _ = axes.patches[0].get_data()
    assert areas * np.diff(edges) * len(values) == approx(np.histogram(values, edges)[0])


def peer_fit(values, means):
    peer = GaussianMixture(2, tol=1e-9, max_iter=5000, means_init=np.c_[means], reg_covar=0)
    peer.set_params(random_state=0).fit(values[:, None])
    return peer, (peer.weights_, peer.means_.ravel(), np.sqrt(peer.covariances_.ravel()))


def test_every_scene_has_a_test_here():
    assert [
        name for name in names() if f"test_{name.replace('-', '_')}" not in globals()
    ] == []


def test_cost_of_errors():
    (axes,) = plots("cost-of-errors", a=4, b=1, posterior=0.7)
    points = [line.get_xydata() for line in axes.lines if line.get_color() in (FAST, SLOW)]
    expected = [[0, 4], [1, 0]], [[0, 0], [1, 1]], [[0.7, 1.2]], [[0.7, 0.7]]
    for found, wanted in zip(points, expected, strict=True):
        assert found == approx(np.array(wanted))
    threshold, patient = (line for line in axes.lines if line.get_color() == INK)
    assert threshold.get_xdata() == approx([0.8, 0.8])
    assert patient.get_xdata() == approx([0.7])


def test_enzyme_histogram():
    axes, _ = plots("enzyme-histogram")
    counts, edges, _ = axes.patches[0].get_data()
    assert list(np.cumsum(counts)) == [np.sum(edge > ENZYME) for edge in edges[1:]]
    assert counts.sum() == 245


def test_bayes_table():
    expected = (
        [0.08, 0.92],
        [0.88, 0.15],
        [0.0704, 0.138],
        [0.0704 / 0.2084, 0.138 / 0.2084],
    )
    columns = plots("bayes-table", prior=0.08, fast=0.88, slow=0.15)
    for axes, column in zip(columns, expected, strict=True):
        assert heights(axes) == approx(column)
        assert bars(axes)[0][..., 0].mean(axis=1) == approx(axes.get_xticks())
        assert (tick_names(axes), fills(axes)) == (["fast", "slow"], [FAST, SLOW])
        assert max(column) < axes.get_ylim()[1]


def test_moving_boundary():
    (axes,) = plots("moving-boundary", prior=0.1, observed=23)
    # Bells of SD 4 that are 0.08 and 0.02 high at 23, on its left and on its right.
    means = [
        optimize.brentq(lambda at, f=f: stats.norm.pdf(23, at, 4) - f, 23, end)
        for f, end in ((0.08, 0), (0.02, 50))
    ]
    for colour, prior, mean in zip((FAST, SLOW), (0.1, 0.9), means, strict=True):
        x, y = drawn(axes, colour)
        assert y == approx(prior * stats.norm.pdf(x, mean, 4))
    assert drawn(axes, FAST, "o").ravel() == approx([23, 0.008])
    assert drawn(axes, SLOW, "s").ravel() == approx([23, 0.018])
    fast, slow = stats.norm.pdf(drawn(axes, INK)[0, 0], means, 4)
    assert 0.1 * fast == approx(0.9 * slow)


def test_two_heights():
    (axes,) = plots("two-heights")
    for colour, style, marker, height in ((FAST, "-", "o", 0.12), (SLOW, "--", "s", 0.04)):
        x, y = drawn(axes, colour, style=style)
        assert np.interp(22, x, y) == approx(height, abs=1e-4)
        assert integrate.trapezoid(y, x) == approx(1, abs=1e-3)
        assert drawn(axes, colour, marker).ravel() == approx([22, height])


def test_seen_labels():
    study, axes = plots("seen-labels", fast=7, slow=23, prevalence=0.35)
    x, y = drawn(axes, INK)
    peak = stats.binom.pmf(7, 30, 7 / 30)
    assert y == approx(stats.binom.pmf(7, 30, x) / peak)
    assert drawn(axes, INK, "D").ravel() == approx(
        [0.35, stats.binom.pmf(7, 30, 0.35) / peak]
    )
    assert (drawn(study, FAST, "o").shape[1], drawn(study, SLOW, "s").shape[1]) == (7, 23)


def test_hidden_labels():
    axes, pulls = plots("hidden-labels", prevalence=0.3)
    x, y = drawn(axes, INK)
    assert y == approx(np.log((0.04 + 0.08 * x) * (0.09 - 0.06 * x) / 0.0048), abs=1e-8)
    each = [0.08 / 0.064, -0.06 / 0.072]
    assert heights(pulls) == approx([*each, sum(each)])
    assert fills(pulls) == [FAST, SLOW, GREY]
    run, rise = np.diff(drawn(axes, GREY, style="--")).ravel()
    assert rise / run == approx(sum(each))


def test_triangle():
    corners = np.array([[0.5, 3**0.5 / 2], [0, 0], [1, 0]])
    left, right = plots("triangle", first=0.2, second=0.7)
    for axes, measure in ((left, stats.entropy), (right, max)):
        assert drawn(axes, INK, "D").ravel() == approx([0.2, 0.7, 0.1] @ corners)
        (contours,) = axes.collections
        for level, path in zip(contours.levels, contours.get_paths(), strict=True):
            points = np.c_[path.vertices, np.ones(len(path.vertices))]
            tau = np.linalg.solve(np.c_[corners, np.ones(3)].T, points.T).T.clip(0)
            assert [measure(row) for row in tau] == approx([level] * len(tau), abs=0.01)


def test_entropy_bound():
    tau = np.array([0.8, 0.15, 0.05])
    vector, gauge, lemma = plots("entropy-bound")
    assert (heights(vector), fills(vector)[:3]) == (approx(tau), list(CLASS_COLOURS[:3]))
    assert heights(gauge) == approx([np.log(3), stats.entropy(tau)])
    assert heights(lemma) == approx(1 / (3 * tau) - 1)
    assert bars(lemma)[0][:, 0, 1] == approx(-np.log(3 * tau))


def test_three_subjects():
    people, expected, hard = plots("three-subjects", subject_3=0.2)
    assert bars(people)[0][:, 1, 0] == approx([0.9, 0.6, 0.2])
    assert (heights(expected), heights(hard)) == (approx([1.7, 1.3]), approx([2, 1]))
    assert fills(people) == [FAST] and fills(expected) == fills(hard) == [FAST, SLOW]


def true_posterior(record, prevalence, separation):
    first = prevalence * stats.norm.pdf(record)
    return first / (first + (1 - prevalence) * stats.norm.pdf(record, separation))


def test_simulated_cohort():
    strip, errors = plots("simulated-cohort", prevalence=0.7, seed=4, reveal=True)
    cohort = Population(0.7, 2.0).draw(200, 4)
    tau = true_posterior(cohort.record, 0.7, 2)
    wrong = (tau < 0.5) != cohort.classes
    assert drawn(strip, FAST, "o")[0] == approx(tau[cohort.classes == 0])
    assert drawn(strip, INK, "o")[0] == approx(tau[wrong])
    assert heights(errors) == approx([np.minimum(tau, 1 - tau).sum(), wrong.sum()])


def test_crossing_the_line():
    people, means = plots("crossing-the-line", posterior=0.3, outcome=20)
    assert drawn(people, FAST, "o").tolist() == [[0.9, 0.8], [10, 12]]
    assert drawn(means, INK)[1, [0, -1]] == approx([11, 14])
    assert drawn(means, INK, "D").ravel() == approx([0.3, 11])
    x, y = drawn(means, GREY, style="--")
    others = 0.9 * 10 + 0.8 * 12 + 0.45 * 16 + 0.2 * 18 + 0.1 * 20
    assert y == approx((others + 20 * x) / (2.45 + x))


def test_shrinking_contrast():
    (axes,) = plots("shrinking-contrast", separation=1.5, prevalence=0.7)
    cohort = Population(0.7, 1.5, (0, 2)).draw(2000, seed=1)
    second = 1 - true_posterior(cohort.record, 0.7, 1.5)
    contrasts = [
        np.average(cohort.outcome, weights=w) - np.average(cohort.outcome, weights=1 - w)
        for w in (cohort.classes, second.round(), second)
    ]
    assert bars(axes)[0][:, 1, 0] == approx(contrasts)


def test_fit_by_hand():
    frame, figure = shown("fit-by-hand", mean_1=0.2, sd_1=0.1, prevalence=0.6)
    assert_mixture(figure.axes[0], ENZYME, [0.6, 0.4], [0.2, 1.6], [0.1, 0.5])
    density = stats.norm.pdf(ENZYME[:, None], [0.2, 1.6], [0.1, 0.5]) @ [0.6, 0.4]
    assert frame.reading.numbers["log-likelihood"] == f"{np.log(density).sum():.2f}"


def test_em_steps():
    curves, climb = plots("em-steps", step=1)
    before = stats.norm.pdf(ENZYME[:, None], [0.8, 1.6], 0.5) / 2
    tau = before / before.sum(axis=1, keepdims=True)
    mean = ENZYME @ tau / tau.sum(axis=0)
    sd = np.sqrt(ENZYME**2 @ tau / tau.sum(axis=0) - mean**2)
    assert_mixture(curves, ENZYME, tau.mean(axis=0), mean, sd)
    after = stats.norm.pdf(ENZYME[:, None], mean, sd) * tau.mean(axis=0)
    assert drawn(climb, INK)[1] == approx(np.log([before.sum(1), after.sum(1)]).sum(1))


def test_fitted_mixture():
    assert_mixture(*plots("fitted-mixture"), ENZYME, *peer_fit(ENZYME, [0.2, 1.2])[1], 2e-3)


def quantiles(count):
    return stats.norm.ppf((np.arange(count) + 0.5) / count)


def test_classes_from_skew():
    marker = np.exp(quantiles(1000))
    assert_mixture(*plots("classes-from-skew"), marker, *peer_fit(marker, [1, 4])[1], 1e-3)


def test_calibration():
    left, right = plots("calibration", skew=0.6)
    noise, truth = (
        np.exp(0.6 * np.r_[quantiles(3000), quantiles(2000)]),
        np.arange(5000) >= 3000,
    )
    marker = 2.5 * truth + stats.zscore(noise)
    peer, parameters = peer_fit(marker, [-0.5, 2])
    assert_mixture(left, marker, *parameters, 2e-3)
    tau = peer.predict_proba(marker[:, None])[:, 1]
    means = stats.binned_statistic(tau, [tau, truth], bins=10, range=(0, 1)).statistic
    assert drawn(right, INK, "o") == approx(means[:, np.isfinite(means[0])], abs=0.01)


def test_posterior_band():
    (axes,) = plots("posterior-band")
    marker = np.sort(
        Population(separation=3).draw(1000, scene("posterior-band").SEED).record[:150]
    )
    tau = peer_fit(marker, [0, 3])[0].predict_proba(marker[:, None])[:, 1]
    assert drawn(axes, SLOW) == approx(np.array([marker, tau]), abs=1e-3)
    interval = bootstrap(
        models.fit_gaussian(marker), 399, progress=False
    ).posterior_interval
    outline = axes.patches[0].get_xy()[:300, 1]
    assert np.c_[outline[:150], outline[:149:-1]] == approx(interval[:, 1])


def test_correction_lab():
    _, figure = shown("correction-lab", separation=1.0, subjects=60)
    lab = simulate_studies(Population(0.6, 1.0, (0, 2)), 200, 60, progress=False)
    edges, (hits, misses) = np.linspace(-1, 4.5, 138), bars(figure.axes[0])
    labels = {getattr(artist, "text", "") for artist in figure.axes[0].artists}
    for floor, method in enumerate(["ml", "bch", "weighted", "hard"]):
        estimates, (low, high) = (
            lab[method].estimates[:, -1],
            lab[method].intervals[:, -1].T,
        )
        counts = np.histogram(estimates, edges)[0]
        covering = np.histogram(estimates[(low <= 2) & (high >= 2)], edges)[0]
        row, scale = hits[:, 0, 1] == floor, 0.88 / counts.max()
        assert hits[row, 0, 0] == approx(edges[:-1][counts > 0])
        assert hits[row, 1, 1] == approx(floor + scale * covering[counts > 0])
        assert misses[row, 1, 1] == approx(floor + scale * counts[counts > 0])
    assert f"{np.sum(lab['bch'].estimates[:, -1] > 4.5)} more →" in labels


def test_random_effects():
    spread, curves = plots("random-effects", omega=0.4)
    for colour, typical in ((FAST, 11), (SLOW, 4.5)):
        x, y = drawn(spread, colour)
        assert y == approx(np.exp(-((np.log(x / typical) / 0.4) ** 2) / 2))
        thick, thin = (
            line.get_xydata().T for line in curves.lines if line.get_color() == colour
        )
        assert thick[1] == approx(2 * np.exp(-typical / 50 * thick[0]))
        ends = stats.lognorm.ppf([0.05, 0.95], 0.4, scale=typical)
        assert thin[1, thin[0] == 12] == approx(2 * np.exp(-ends / 50 * 12))


def test_integrand():
    record, axes = plots("integrand", observed=0.6)

    def integrand(eta, clearance):
        expected = np.log(2) - clearance * np.exp(eta) * 8 / 50
        return stats.norm.pdf(np.log(0.6), expected, 0.1) * stats.norm.pdf(eta, 0, 0.25)

    grid = np.linspace(-2, 2, 4001)
    highest = max(integrand(grid, 11).max(), integrand(grid, 4.5).max())
    for colour, clearance in ((FAST, 11), (SLOW, 4.5)):
        x, y = drawn(axes, colour)
        assert y == approx(integrand(x, clearance) / highest, abs=2e-3)
        rate = clearance * np.exp(grid[integrand(grid, clearance).argmax()]) / 50
        hours, level = drawn(record, colour)
        assert level == approx(2 * np.exp(-rate * hours), abs=5e-3)


def test_study_design():
    curves, spread = plots("study-design", omega=0, sigma=0.02, ratio=3, last=6)
    for colour, marker, clearance in ((FAST, "o", 13.5), (SLOW, "s", 4.5)):
        share, level = drawn(curves, colour, marker)
        expected = np.log10(2 * np.exp(-clearance / 50 * 6 * share))
        assert level == approx(expected, abs=0.03, nan_ok=True)
    assert heights(spread) == approx([60, *[0] * 18, 40])  # everyone is known


def test_weibull():
    risk, alive = plots("weibull", rate=0.1, shape=1.5)
    peer = stats.weibull_min(1.5, scale=10)
    (t, hazard), (_, survival) = drawn(risk, INK), drawn(alive, INK)
    assert (hazard, survival) == (approx(peer.pdf(t) / peer.sf(t)), approx(peer.sf(t)))
    assert drawn(alive, INK, "o").ravel() == approx([10, peer.sf(10)])


@pytest.fixture(scope="module")
def pbc():
    visits = models.load_pbcseq()
    return visits, models.fit_joint(visits)


def test_censoring(pbc):
    (axes,) = plots("censoring")
    patients = pbc[0].drop_duplicates("id").head(8)
    ends = [(*line.get_xydata()[0], line.get_marker() == "X") for line in axes.lines[1:]]
    assert np.array(ends) == approx(patients[["event_time", "id", "event"]].to_numpy())


def test_joint_classes(pbc):
    marker, alive = plots("joint-classes")
    fitted = pbc[1].parameters
    for k, colour in PAIR:
        t, y = drawn(marker, colour)
        t, y = t[~np.isnan(y)], y[~np.isnan(y)]  # it ends where the class's visits do
        assert t.max() > 5
        assert y == approx(fitted["intercept"][k] + fitted["slope"][k] * t, abs=1e-3)
        curves = alive.get_legend_handles_labels()[0]
        t, y = curves[k].get_xydata().T
        peer = stats.weibull_min(fitted["shape"][k], scale=1 / fitted["rate"][k])
        assert y == approx(peer.sf(t), abs=1e-3)


def test_follow_a_patient(pbc):
    visits, fit = pbc
    marker, belief = plots("follow-a-patient", patient=22, year=1.5)
    own = visits[visits["id"] == 22]
    seen = own.loc[own["time"] <= 1.5, ["time", "y"]].to_numpy().T
    assert drawn(marker, INK, "o") == approx(seen)
    for colour, alone in ((INK, False), (GREY, True)):
        tau = fit.classify(own, until=1.2, marker_only=alone)["class 2"].item()
        assert np.interp(1.2, *drawn(belief, colour)) == approx(tau, abs=1e-3)


def test_rate_a_slide():
    rho = models.fit_items(models.load_carcinoma()).parameters["probability"]
    yes = np.array([1, 1, 1, 0, 0, 0, 1])
    benign, carcinoma = stats.bernoulli.logpmf(yes, rho.clip(0.01, 0.99))
    (axes,) = plots("rate-a-slide", C=True)
    steps = bars(axes)[0][:, :, 1]
    assert steps[:, 1] - steps[:, 0] == approx(carcinoma - benign)
    assert steps[1:, 0] == approx(steps[:-1, 1])
    log_odds = np.log(0.501212 / 0.498788) + (carcinoma - benign).sum()
    assert drawn(axes, INK, "D")[1] == approx(log_odds, abs=1e-4)
    assert fills(axes) == [CLASS_COLOURS[answer] for answer in yes]


def test_copying_raters():
    """A full copy makes the classes A's answers. A is right 80% of the time, and others
    agree with A when both are right or both are wrong.
    """
    profile, errors = plots("copying-raters", copied=1)
    agrees = (0.4 * 0.8 * 0.8 + 0.6 * 0.2 * 0.2) / (0.4 * 0.8 + 0.6 * 0.2)
    assert drawn(profile, SLOW, "s")[1] == approx([1, 1, *[agrees] * 3], abs=0.05)
    assert heights(errors) == approx([0, 20], abs=2.5)


def test_bootstrap_test():
    answers = questionnaire.from_classes(200)
    test = models.compare_classes(models.fit_items, answers, [4], 6).tests[4]
    (axes,) = plots("bootstrap-test", studies=6, tested=4)
    large = test.simulated >= test.observed
    assert drawn(axes, INK, "X")[0] == approx(np.sort(test.simulated[large]), abs=0.5)
    assert drawn(axes, GREY, "o")[0] == approx(np.sort(test.simulated[~large]), abs=0.5)
    assert drawn(axes, INK)[0] == approx([test.observed] * 2)


def test_classes_and_sample_size():
    answers = questionnaire.from_a_scale(300)
    fits = [models.fit_items(answers, k).log_likelihood for k in range(1, 5)]
    (axes,) = plots("classes-and-sample-size", subjects=300, has_classes=False)
    assert heights(axes) == approx(2 * np.diff(fits))
    assert drawn(axes, INK)[1] == approx([7 * np.log(300)] * 2)
    assert drawn(axes, GREY)[1] == approx([14, 14])


def test_odds_ratio_from_labels():
    """With 35% cheating and answers right 80% of the time, the label takes three yeses."""
    (axes,) = plots("odds-ratio-from-labels", accuracy=0.8, odds_ratio=4)
    false, caught = stats.binom.sf(2, 4, [0.2, 0.8])
    labelled = false + (caught - false) * np.array([0.2, 0.5])
    rest, low = labelled / (1 - labelled)
    assert bars(axes)[0][:, 1, 0] == approx([4, low / rest, 4], abs=2e-3)


def test_direct_effect():
    """The label still takes three yeses, and the first comes more easily to one group."""
    (axes,) = plots("direct-effect", direct=0.3)
    rho = np.array([0.2, 0.8])
    first = np.array([rho, rho + 0.3 * (1 - rho)])
    labelled = (rho**3 + first * stats.binom.pmf(2, 3, rho)) @ [0.8, 0.2]
    rest, low = labelled / (1 - labelled)
    truth, hard, corrected = bars(axes)[0][:, 1, 0]
    assert (truth, hard) == approx((1, low / rest), abs=2e-3)
    assert corrected > hard + 0.03


@pytest.mark.parametrize("logarithms", [False, True])
def test_two_scales(logarithms):
    values = np.log(ENZYME) if logarithms else ENZYME
    _, (shares, mean, sd) = peer_fit(values, np.quantile(values, [0.3, 0.8]))
    whole, gap = plots("two-scales", logarithms=logarithms)
    for k, colour in enumerate(CLASS_COLOURS[:2]):
        x, y = drawn(whole, colour)
        assert y == approx(shares[k] * stats.norm.pdf(x, mean[k], sd[k]), abs=0.005)
        x, y = np.array(drawn(gap, colour))[:, -20:]  # per unit of the ratio, either way
        density = stats.norm.pdf(np.log(x) if logarithms else x, mean[k], sd[k])
        assert y == approx(shares[k] * density / (x if logarithms else 1), abs=0.002)
