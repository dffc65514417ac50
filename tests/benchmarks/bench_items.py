"""The item model and its bootstrap test beside StepMix, which has 20 starts a fit."""

import contextlib
import io
import time
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from stepmix import StepMix
from stepmix.bootstrap import blrt

from mixteach import models
from tests.benchmarks.timing import Row, alone, medians

ACCURACY = 1e-3  # of the log-likelihood
TOLERANCES = 10.0 ** -np.arange(4, 11)
STUDIES = 9
ELECTION = Path(__file__).parents[1] / "models" / "reference" / "election.csv"


def peer(codes, classes, tolerance, starts=20):
    kind = "binary" if np.nanmax(codes) == 1 else "categorical"
    return StepMix(
        classes,
        measurement=kind + "_nan" * bool(np.isnan(codes).any()),
        n_init=starts,
        abs_tol=tolerance,
        max_iter=10_000,
        random_state=0,
        progress_bar=0,
    )


def as_codes(table):
    return (table - table.min()).to_numpy(float)


def shortfall(fitted, codes, fit):
    return fit.log_likelihood - fitted.score(codes) * len(codes)


def loosest_tolerance(codes, classes):
    """At which one of the peer's starts stops within ACCURACY of where it was heading."""

    def height(tolerance):
        return peer(codes, classes, tolerance, 1).fit(codes).score(codes) * len(codes)

    goal = height(TOLERANCES[-1]) - ACCURACY
    return next(tolerance for tolerance in TOLERANCES if height(tolerance) > goal)


def once(call):
    start = time.perf_counter()
    return call(), time.perf_counter() - start


def fits(name, table, classes):
    codes, fit = as_codes(table), models.fit_items(table, classes)
    tolerance = loosest_tolerance(codes, classes)
    theirs, seconds = once(lambda: peer(codes, classes, tolerance).fit(codes))
    return Row(
        f"`fit_items`, {name}, {classes} classes",
        *medians(lambda: models.fit_items(table, classes)),
        "StepMix",
        seconds,
        f"peer's tol {tolerance:.0e}, which ends {shortfall(theirs, codes, fit):.0e} lower",
    )


def mixed(subjects):
    """Eight yes/no items and three measurements, in three classes."""
    random = np.random.default_rng(3)
    rho, mean = random.beta(2, 2, (3, 8)), random.normal(size=(3, 3))
    table, classes = models.simulate_items(subjects, [0.5, 0.3, 0.2], rho, seed=3)
    blocks = [models.Items(table.columns), models.Gaussian([*"xyz"])]
    table[[*"xyz"]] = random.normal(mean[classes])
    fit, values = models.fit_mixture(table, blocks, 3), table.to_numpy(float)
    parts = {"items": ("binary", 8), "values": ("gaussian_diag", 3)}
    described = {name: {"model": m, "n_columns": n} for name, (m, n) in parts.items()}
    for tolerance in TOLERANCES:
        theirs = peer(values, 3, tolerance).set_params(measurement=described)
        _, seconds = once(lambda theirs=theirs: theirs.fit(values))
        if (lower := shortfall(theirs, values, fit)) < ACCURACY:
            break
    return Row(
        f"`fit_mixture`, {subjects:,} × (8 items, 3 measurements), 3 classes",
        *medians(lambda: models.fit_mixture(table, blocks, 3)),
        "StepMix",
        seconds,
        f"peer's tol {tolerance:.0e}, which ends {lower:.0e} lower",
    )


def ratio_tests(name, table, classes):
    """The peer's tolerance is the median of those that three simulated studies need."""
    codes, null = as_codes(table), models.fit_items(table, classes - 1)
    truth = len(table), null.prevalence, null.parameters["probability"]
    studies = (models.simulate_items(*truth, seed=seed).data for seed in range(3))
    tolerance = np.median([loosest_tolerance(as_codes(one), classes) for one in studies])
    pair = (peer(codes, k, tolerance) for k in (classes - 1, classes))
    with (
        contextlib.redirect_stdout(io.StringIO()),
        contextlib.redirect_stderr(io.StringIO()),
    ):
        _, seconds = once(lambda: blrt(*pair, codes, n_repetitions=STUDIES))
    return Row(
        f"bootstrap test, {name}, {classes} against {classes - 1}, {STUDIES} studies",
        *medians(
            lambda: models.compare_classes(models.fit_items, table, [classes], STUDIES),
            repeats=3,
        ),
        "StepMix",
        seconds,
        f"peer's tol {tolerance:.0e}",
    )


def simulated(subjects, items):
    rho = np.random.default_rng(3).beta(2, 2, (3, items))
    return models.simulate_items(subjects, [0.5, 0.3, 0.2], rho, seed=3).data


def run():
    slides, students = models.load_carcinoma(), models.load_cheating().drop(columns="GPA")
    election = pd.read_csv(ELECTION).drop(columns="PARTY")
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        yield fits("carcinoma", slides, 3)
        yield fits("cheating", students, 2)
        yield fits("election", election, 3)
        yield fits("5,000 × 10 simulated", simulated(5000, 10), 3)
        yield mixed(2000)
        yield ratio_tests("carcinoma", slides, 3)
    large = simulated(100_000, 40)
    yield alone(
        "`fit_items`, 100,000 × 40 simulated", lambda: models.fit_items(large, 3), 1
    )
    fit = models.fit_items(election, 3)
    yield alone("`pairwise_residuals`, election", lambda: models.pairwise_residuals(fit))
    yield alone(
        "`compare_classes`, carcinoma, 1 to 4 classes, 100 studies each",
        lambda: models.compare_classes(models.fit_items, slides, progress=False),
        1,
    )
