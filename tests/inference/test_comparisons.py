"""Comparisons on the outcomes and designs that real studies have, all simulated."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from mixteach.inference import (
    Population,
    bootstrap,
    equal_means,
    simulate_studies,
    three_step,
)
from mixteach.inference.labels import LabelMeans
from mixteach.inference.studies import Studies
from mixteach.models import fit_gaussian, fit_items, simulate_items
from tests.faults import fault

pytestmark = pytest.mark.filterwarnings("ignore:The corrected mean")

METHODS = pytest.mark.parametrize("method", ["bch", "ml"])
SAMPLE = Population((0.5, 0.3, 0.2), 2.5, (0, 1, -1)).draw(300, seed=3)
TAU, OUTCOME = SAMPLE.posterior, SAMPLE.outcome


def known_classes(*groups):
    """Certain posteriors and a yes/no outcome, from (events, subjects) for each class."""
    outcome = np.concatenate([np.arange(size) < events for events, size in groups])
    return np.eye(len(groups)).repeat([size for _, size in groups], axis=0), outcome


def wilson(events, subjects):
    return stats.binomtest(events, subjects).proportion_ci(method="wilson")


def test_no_events_in_a_small_class_are_no_evidence():
    result = three_step(fault("rare_binary"), "ae")
    assert_allclose(result.p_value, stats.fisher_exact([[12, 158], [0, 30]]).pvalue)
    assert_allclose(result.intervals, [wilson(12, 170), wilson(0, 30)], 0, 1e-9)
    assert result.standard_errors.min() > 0.01
    low, high = result.contrasts[0].interval
    assert low < 0 < high
    assert result.risk_ratios[0].interval[0] == 0 and result.risk_ratios[0].interval[1] > 1
    assert "Fisher's exact test, p = 0.22" in repr(result)


def test_nor_are_they_from_a_fit():
    tau, outcome = known_classes((12, 170), (0, 30))
    fit = fit_gaussian(np.random.default_rng(0).normal(12 * tau[:, 1]))
    result = three_step(fit, outcome)
    assert_allclose([result.p_value, result.intervals[1, 1]], [0.22, 0.11], 0, 0.005)
    assert result.contrasts[0].interval[1] > 0 and not result.disagreement


def test_no_events_at_all_leave_room_for_some():
    result = three_step(*known_classes((0, 170), (0, 30)))
    assert_allclose(result.intervals, [wilson(0, 170), wilson(0, 30)], 0, 1e-9)


def test_any_two_values_are_treated_as_yes_and_no():
    tau, outcome = known_classes((12, 170), (0, 30))
    plain, recoded = three_step(tau, outcome), three_step(tau, 2 - outcome)
    assert_allclose(recoded.intervals, 2 - plain.intervals[:, ::-1])
    assert_allclose(recoded.p_value, plain.p_value)
    assert recoded.risk_ratios == ()


def test_differences_and_ratios_of_risks_combine_wilsons_limits():
    result = three_step(*known_classes((48, 80), (56, 70)))
    (p, q), (p_low, p_high), (q_low, q_high) = (0.6, 0.8), wilson(48, 80), wilson(56, 70)
    newcombe = 0.2 - np.hypot(q - q_low, p_high - p), 0.2 + np.hypot(q_high - q, p - p_low)
    assert_allclose(result.contrasts[0].interval, newcombe)
    (ratio,) = result.risk_ratios
    assert_allclose(ratio.estimate, q / p)
    log_error = np.sqrt(1 / 48 - 1 / 80 + 1 / 56 - 1 / 70)
    assert_allclose(
        ratio.interval, q / p * np.exp([-1.96 * log_error, 1.96 * log_error]), 0.01
    )
    assert result.to_frame().estimate["class 2 / class 1"] == ratio.estimate


def test_a_ratio_to_a_risk_that_may_be_0_has_no_upper_end():
    result = three_step(*known_classes((0, 30), (30, 100)))
    (ratio,) = result.risk_ratios
    assert ratio.estimate == ratio.interval[1] == np.inf and 1 < ratio.interval[0] < 10
    assert "to ∞" in repr(result)


def test_intervals_for_a_corrected_ratio_cover():
    sample = Population(0.7, 2.5, (0.1, 0.3), "binary").draw((400, 300))
    results = map(three_step, sample.posterior, sample.outcome)
    low, high = np.array([result.risk_ratios[0].interval for result in results]).T
    assert 0.92 < np.mean((low <= 3) & (high >= 3)) < 0.98


def test_an_outcome_that_splits_the_classes_perfectly_is_found():
    assert three_step(*known_classes((0, 300), (300, 300))).p_value < 1e-10


@pytest.mark.parametrize(("tables", "tolerance"), [(100_000, 1e-9), (200, 0.05)])
def test_fishers_test_for_three_classes(monkeypatch, tables, tolerance):
    monkeypatch.setattr(equal_means, "TABLES", tables)
    sizes, events = [60, 25, 15], [7, 3, 5]
    splits = [(a, b, 15 - a - b) for a in range(16) for b in range(16 - a)]
    chances = stats.multivariate_hypergeom.pmf(splits, sizes, 15)
    expected = chances[chances <= chances[splits.index((7, 3, 5))] * 1.000001].sum()
    result = three_step(*known_classes(*zip(events, sizes, strict=True)))
    assert_allclose(result.p_value, expected, 0, tolerance)


@pytest.mark.parametrize(
    ("shares", "shape", "mean"),
    [
        ((0.85, 0.15), "binary", 0.05),
        ((0.85, 0.15), "count", 0.1),
        ((0.85, 0.15), "lognormal", 1),
        ((0.5, 0.3, 0.2), "binary", 0.05),
        ((0.5, 0.3, 0.2), "normal", 0),
    ],
)
@pytest.mark.parametrize("separation", [2.2, 30])
def test_equal_means_are_seldom_rejected_and_are_covered(shares, shape, mean, separation):
    population = Population(shares, separation, [mean] * len(shares), shape)
    sample = population.draw((1500, 200))
    labels = LabelMeans(Studies.stack(sample.posterior, sample.outcome))
    rejected = [equal_means.equal_means(labels, row).p_value < 0.05 for row in range(1500)]
    assert 0.01 < np.mean(rejected) <= 0.07
    assert simulate_studies(population, 1500, 200)["bch"].coverage.min() >= 0.92


@pytest.mark.parametrize("means", [(1, 3), (3, 1)])
@pytest.mark.parametrize(
    ("shape", "unit"), [("binary", 0.05), ("count", 0.2), ("lognormal", 1)]
)
def test_unequal_means_are_covered_in_a_small_class(shape, unit, means):
    population = Population(0.85, 2.5, np.multiply(means, unit), shape)
    assert simulate_studies(population, 1000, 200)["bch"].coverage.min() >= 0.92


def test_skew_does_not_make_the_ml_test_find_a_difference():
    table = fault("skewed_no_difference")
    bch, ml = (three_step(table, "cost", method=method) for method in ("bch", "ml"))
    assert ml.p_value == bch.p_value == pytest.approx(0.42, abs=0.05)
    assert not bch.disagreement
    assert "ML's intervals rely on a normal outcome" in " ".join(repr(ml).split())


def test_a_test_and_an_interval_that_disagree_are_explained():
    borderline = three_step(*known_classes((4, 100), (12, 100)))
    assert borderline.contrasts[0].interval[0] > 0 and borderline.p_value > 0.05
    assert "borderline" in borderline.disagreement
    chance = three_step(*known_classes((30, 100), (38, 100), (37, 100), (45, 100)))
    assert "one can stand out by chance" in chance.disagreement


def test_counted_patterns_are_their_subjects():
    table = fault("counted_patterns")
    result = three_step(table, "y", weights="w", weight_type="frequency")
    assert result.n == 5000
    assert_allclose(result.standard_errors, [0.0124, 0.0094], 0, 5e-5)
    assert three_step(table, "y", weights="w", weight_type="sampling").n == 10
    with pytest.raises(ValueError, match="could be counts or sampling weights"):
        three_step(table, "y", weights="w")


@pytest.mark.parametrize("clusters", [None, np.arange(300) // 10])
@pytest.mark.parametrize(
    ("method", "outcome"),
    [("bch", OUTCOME), ("ml", OUTCOME), ("bch", OUTCOME > 1.8), ("bch", np.exp(OUTCOME))],
)
def test_frequency_weights_give_what_the_rows_written_out_do(method, outcome, clusters):
    counts = np.arange(300) % 4
    outcome = np.where(np.arange(300) < 8, np.nan, outcome)
    counted = three_step(TAU, outcome, None, counts, "frequency", clusters, method=method)
    written = three_step(
        TAU.repeat(counts, 0),
        outcome.repeat(counts),
        clusters=None if clusters is None else clusters.repeat(counts),
        method=method,
    )
    assert_allclose(counted.to_frame(), written.to_frame(), 1e-6)
    assert_allclose(counted.p_value, written.p_value, 1e-5)
    assert (counted.n, counted.missing) == (written.n, written.missing) == (438, 12)


def test_frequency_weights_from_a_fit_count_the_outcomes():
    sample = Population(0.5, 30).draw(200)
    fit, counts = fit_gaussian(sample.record), np.full(200, 9)
    counted = three_step(fit, sample.outcome, weights=counts, weight_type="frequency")
    assert_allclose(counted.standard_errors, 1 / 30, 0.2)


def test_a_fit_to_counted_patterns_resamples_subjects_and_not_patterns():
    table, classes = simulate_items(2000, 0.6, [[0.25] * 4, [0.75] * 4])
    table["y"] = np.random.default_rng(1).random(2000) < 0.2 + 0.5 * classes
    patterns = table.value_counts().reset_index()
    counted = fit_items(patterns.drop(columns="y"), counts="count")
    written = fit_items(table.drop(columns="y"))
    ours, theirs = three_step(counted, patterns.y), three_step(written, table.y)
    assert ours.n == 2000
    assert_allclose(ours.means, theirs.means, 1e-4)
    assert_allclose(ours.standard_errors, theirs.standard_errors, 0.2)
    assert_allclose(bootstrap(counted).to_frame(), bootstrap(written).to_frame(), 0, 0.015)


def test_controls_that_were_sampled_sparsely_cost_no_power():
    tau, outcome = known_classes((60, 260), (140, 340))
    result = three_step(tau, outcome, weights=np.where(outcome, 1, 100.5))
    assert result.p_value < 0.001
    assert result.risk_ratios[0].interval[0] > 1.4


@METHODS
def test_clusters_of_one_change_nothing(method):
    plain = three_step(TAU, OUTCOME, method=method)
    alone = three_step(TAU, OUTCOME, clusters=np.arange(300), method=method)
    assert_allclose(alone.to_frame(), plain.to_frame())
    assert_allclose(alone.p_value, plain.p_value)


@METHODS
def test_copies_in_one_cluster_add_no_information(method):
    clusters = np.arange(300).repeat(5)
    copied = three_step(TAU[clusters], OUTCOME[clusters], clusters=clusters, method=method)
    plain = three_step(TAU, OUTCOME, method=method)
    assert_allclose(copied.standard_errors, plain.standard_errors, 1e-6)
    assert "1,500 subjects in 300 clusters" in repr(copied)


@pytest.mark.parametrize("binary", [False, True])
@pytest.mark.parametrize("schools_differ_in_class", [False, True])
def test_intervals_and_the_test_hold_in_a_dozen_schools(binary, schools_differ_in_class):
    random, school = np.random.default_rng(0), np.arange(12).repeat(25)
    shares = np.tile([0.1, 0.9], 6)[school] if schools_differ_in_class else 0.5
    rejected, covered = [], []
    for _ in range(300):
        record = random.normal(3 * (random.random(300) < shares))
        second = 1 / (1 + np.exp(4.5 - 3 * record))
        outcome = random.normal(random.normal(0, 0.6, 12)[school], 0.8)
        outcome, truth = (outcome > 1, stats.norm.sf(1)) if binary else (outcome, 0)
        result = three_step(np.c_[1 - second, second], outcome, clusters=school)
        rejected.append(result.p_value < 0.05)
        covered.append((result.intervals[:, 0] < truth) & (truth < result.intervals[:, 1]))
    assert np.mean(rejected) < 0.1 and np.mean(covered) > 0.9  # chance moves each by 0.013


def test_a_fit_resamples_whole_clusters():
    sample, copies = Population(0.6, 3).draw(300, seed=2), np.arange(300).repeat(6)
    plain = three_step(fit_gaussian(sample.record), sample.outcome)
    fit = fit_gaussian(sample.record[copies])
    copied = three_step(fit, sample.outcome[copies], clusters=copies)
    assert_allclose(copied.standard_errors, plain.standard_errors, 0.1)


def test_a_class_within_one_cluster_is_refused():
    with pytest.raises(ValueError, match="class 2 is in one cluster"):
        three_step(*known_classes((3, 20), (4, 10)), clusters=np.arange(30) // 10)
