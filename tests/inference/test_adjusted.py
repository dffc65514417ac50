"""Class means adjusted for covariates. All the data are simulated."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from mixteach.inference import Population, bch_weights, three_step
from mixteach.models import fit_gaussian

pytestmark = pytest.mark.filterwarnings("ignore:The corrected mean")
POPULATION = Population((0.5, 0.3, 0.2), 2.8, (0, 1, -1))


def study(subjects, seed, population=POPULATION):
    """Later classes are older and smoke more, and both raise the outcome."""
    sample, random = population.draw(subjects, seed), np.random.default_rng([seed, 1])
    age = random.normal(50 + 6 * sample.classes, 10)
    smokes = random.random(subjects) < 0.2 + 0.2 * sample.classes
    table = {"age": age, "smokes": np.where(smokes, "yes", "no")}
    return sample, pd.DataFrame(table).assign(y=sample.outcome + 0.1 * age + smokes)


SAMPLE, TABLE = study(400, 0)
TAU, BOTH = SAMPLE.posterior, ["age", "smokes"]


def least_squares(tau, table, weights):
    """Each subject is listed once in every class, with their BCH weight for it."""
    x = np.column_stack([table.age, table.smokes == "yes"])
    x = np.tile(x - np.average(x, axis=0, weights=weights), (3, 1))
    design = np.hstack([np.eye(3).repeat(len(tau), axis=0), x])
    each = (bch_weights(tau, weights)[tau.argmax(axis=1)].T * weights).ravel()
    return np.linalg.solve(design.T * each @ design, design.T * each @ np.tile(table.y, 3))


def test_it_is_weighted_least_squares_with_that_estimates_own_variance():
    weights = np.random.default_rng(1).uniform(0.5, 2, 400)
    result = three_step(TAU, "y", TABLE, weights, "sampling", adjust=BOTH)
    assert list(result.effects) == ["age", "smokes: yes vs no"]
    rows = result.to_frame().iloc[[0, 1, 2, 6, 7]]
    estimates = least_squares(TAU, TABLE, weights)
    assert_allclose(rows.estimate, estimates)
    # The infinitesimal jackknife: how far each subject's weight moves the estimates.
    moved = [least_squares(TAU, TABLE, weights * (1 + 1e-6 * e)) for e in np.eye(400)]
    errors = np.linalg.norm(moved - estimates, axis=0) / 1e-6
    assert (rows.standard_error > errors).all()
    assert_allclose(rows.standard_error, errors, 0.012)
    assert "three-step adjusted means" in repr(result) and "effect of age" in repr(result)


def test_counts_clusters_and_gaps():
    counts = np.arange(400) % 3
    copies = np.arange(400).repeat(counts)
    written = TABLE.iloc[copies].reset_index(drop=True)
    counted = three_step(TAU, "y", TABLE, counts, "frequency", adjust=BOTH)
    out = three_step(TAU[copies], "y", written, adjust=BOTH)
    assert_allclose(counted.to_frame(), out.to_frame(), 1e-6)
    assert_allclose(counted.p_value, out.p_value, 1e-4)

    copies = np.arange(400).repeat(4)
    written = TABLE.iloc[copies].reset_index(drop=True)
    clustered = three_step(TAU[copies], "y", written, clusters=copies, adjust=BOTH)
    plain = three_step(TAU, "y", TABLE, adjust=BOTH)
    assert_allclose(clustered.standard_errors, plain.standard_errors, 1e-6)

    gaps = three_step(TAU, TABLE.y, adjust=TABLE[BOTH].assign(age=TABLE.age[10:]))
    rest = three_step(TAU[10:], "y", TABLE[10:].reset_index(drop=True), adjust=BOTH)
    assert (gaps.n, gaps.missing) == (390, 10)
    assert_allclose(gaps.to_frame(), rest.to_frame())


def test_intervals_cover_and_the_test_holds_its_size():
    population, held, rejected = Population(0.8, 2.5, (1, 1), "lognormal"), [], []
    truth = np.array([*[1 + 0.1 * 51.2 + 0.24] * 2, 0, 0.1, 1])
    for seed in range(250):
        sample, table = study(200, seed, population)
        x = np.column_stack([table.age, table.smokes == "yes"])
        result = three_step(sample.posterior, table.y.to_numpy(), adjust=x)
        rows = result.to_frame()
        held.append((rows.low < truth) & (truth < rows.high))
        rejected.append(result.p_value < 0.05)
    assert np.mean(held, axis=0).min() >= 0.92 and np.mean(rejected) < 0.08


def test_from_a_fit_both_steps_are_resampled():
    sample, table = study(400, 2, Population(0.6, 2.6, (0, 2)))
    fit = fit_gaussian(sample.record)
    table["site"] = ["far"] * 2 + ["near"] * 398  # many resamples have nobody from afar
    fixed, resampled = (
        three_step(fit, "y", table, adjust=[*BOTH, "site"], resamples=n) for n in (0, 199)
    )
    assert_allclose(resampled.means, fixed.means)
    assert resampled.failed == 0
    assert (resampled.standard_errors > 1.2 * fixed.standard_errors).all()


def test_what_cannot_be_adjusted_for():
    table = TABLE.assign(label=TAU.argmax(axis=1) == 1, months=12 * TABLE.age)
    for options, message in (
        ({"adjust": ["age", "label"]}, "the class all but fixes label,"),
        ({"adjust": {"first": np.arange(400) == 0}}, "first rests on one subject"),
        ({"adjust": ["age", "months"]}, "collinear"),
        ({"adjust": "age", "method": "ml"}, "Only BCH can adjust"),
        ({"adjust": BOTH, "clusters": np.arange(400) % 6}, "6 clusters are too few"),
        ({"adjust": ["age", "y"]}, "the outcome itself"),
    ):
        with pytest.raises(ValueError, match=message):
            three_step(TAU, table.y, table, **options)
