"""Default fits beside scikit-learn, and how time and memory grow with the data."""

import tracemalloc
from functools import partial

import numpy as np
from sklearn.mixture import GaussianMixture

from mixteach import models
from tests.benchmarks.timing import Row, alone, beside, medians

ACCURACY = 1e-6  # of the log-likelihood, per observation
TOLERANCES = 10 ** -np.arange(3, 12, 0.5)


def peer(x, tolerance, **options):
    options = {"tol": tolerance, "max_iter": 10_000, "random_state": 0} | options
    return GaussianMixture(2, reg_covar=1e-12, **options).fit(x[:, None])


def gaussian(work, x, starts, repeats):
    """The peer gets the loosest tolerance that brings it within ACCURACY of the optimum."""
    goal = models.fit_gaussian(x).log_likelihood / len(x) - ACCURACY
    enough = (t for t in TOLERANCES if peer(x, t, n_init=starts).score(x[:, None]) > goal)
    if (tolerance := next(enough, None)) is None:
        return alone(
            work, lambda: models.fit_gaussian(x), note="the peer misses the optimum"
        )
    return beside(
        work,
        lambda: models.fit_gaussian(x),
        f"scikit-learn, n_init={starts}",
        lambda: peer(x, tolerance, n_init=starts),
        repeats,
        f"peer's tol {tolerance:.0e}",
    )


def draws(subjects, second_mean, seed=7):
    means, sds = (0, second_mean), (1, 1.3)
    return models.simulate_gaussian(subjects, 0.6, means, sds, seed=seed).data


def profiles(work, table, classes, repeats, correlated=False):
    x, kind = np.asarray(table, float), "full" if correlated else "diag"

    def theirs(tolerance):
        options = {"tol": tolerance, "max_iter": 10_000, "reg_covar": 1e-12}
        mixture = GaussianMixture(classes, covariance_type=kind, n_init=10, **options)
        return mixture.set_params(random_state=0).fit(x)

    ours = partial(models.fit_gaussian, x, classes, correlated=correlated, progress=False)
    goal = ours().log_likelihood / len(x) - ACCURACY
    enough = (t for t in TOLERANCES[:11:2] if theirs(t).score(x) > goal)
    tolerance = next(enough, None)
    return beside(
        f"`fit_gaussian`, {'correlated ' * correlated}profiles, {work}",
        ours,
        "scikit-learn, n_init=10",
        lambda: theirs(tolerance or 1e-6),
        repeats,
        f"peer's tol {tolerance:.0e}" if tolerance else "the peer misses the optimum",
    )


def simulated_profiles(subjects, columns, classes):
    random = np.random.default_rng(5)
    mean = random.normal(0, 2.5 / np.sqrt(columns), (classes, columns))
    sd = random.uniform(0.7, 1.3, (classes, columns))
    drawn = random.integers(classes, size=subjects)
    return random.normal(mean[drawn], sd[drawn])


def correlated_profiles(subjects, columns, classes):
    x = simulated_profiles(subjects, columns, classes).cumsum(axis=1)
    return profiles(f"{subjects:,} × {columns}, {classes} classes", x, classes, 1, True)


def more_classes(name, subjects, **three_classes):
    """Three and four classes beside two, on data that hold two and that hold three."""
    simulate, fit = getattr(models, f"simulate_{name}"), getattr(models, f"fit_{name}")
    for held, design in ((2, {}), (3, three_classes)):
        data = simulate(subjects, **design, seed=11).data
        calls = (partial(fit, data, classes) for classes in (2, 3, 4))
        two, three, four = medians(*calls, repeats=1)
        work = f"`fit_{name}`, 3 classes, {subjects:,} simulated from {held}"
        note = f"{three / two:.1f}× two classes' time; four take {four / two:.1f}×"
        yield Row(work, three, note=note)


def resamples(fit, count=200):
    subjects = len(fit.posterior)
    return np.random.default_rng(0).multinomial(subjects, [1 / subjects] * subjects, count)


def enzyme_refits():
    x = models.load_enzyme()
    fit = models.fit_gaussian(x)
    counts = resamples(fit)
    samples = [np.repeat(x, row) for row in counts]
    goals = fit.refit(counts).log_likelihood / len(x) - ACCURACY
    warm = {
        "init_params": "random",  # the cheapest, and overridden by the three below
        "weights_init": fit.prevalence,
        "means_init": fit.parameters["mean"][:, None],
        "precisions_init": fit.parameters["sd"][:, None, None] ** -2,
    }
    tolerance = next(
        t
        for t in TOLERANCES
        if all(
            peer(sample, t, **warm).score(sample[:, None]) > goal
            for sample, goal in zip(samples, goals, strict=True)
        )
    )
    return beside(
        "`refit`, enzyme, 200 resamples",
        lambda: fit.refit(counts),
        "scikit-learn, warm-started",
        lambda: [peer(sample, tolerance, **warm) for sample in samples],
        3,
        f"peer's tol {tolerance:.0e}",
    )


def scaling(name, subjects):
    simulate, fit = getattr(models, f"simulate_{name}"), getattr(models, f"fit_{name}")
    for size in (subjects, 10 * subjects):
        data = simulate(size, seed=11).data
        (seconds,) = medians(lambda data=data: fit(data), repeats=3)
        tracemalloc.start()
        fit(data)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        yield Row(f"`fit_{name}`, {size:,} simulated", seconds, note=f"{peak / 1e6:.0f} MB")
    yield alone(f"`simulate_{name}`, {size:,}", lambda: simulate(10 * subjects))


def run():
    x, study, pbc = models.load_enzyme(), models.load_clearance(), models.load_pbcseq()
    yield gaussian("`fit_gaussian`, enzyme", x, 10, 15)
    yield gaussian("`fit_gaussian`, 100,000 separated", draws(100_000, 5), 1, 5)
    yield gaussian("`fit_gaussian`, 100,000 overlapping", draws(100_000, 2), 1, 1)
    yield alone("`fit_gaussian`, enzyme, 4 classes", lambda: models.fit_gaussian(x, 4))
    yield enzyme_refits()
    yield profiles("diabetes, 3 classes", models.load_diabetes().iloc[:, 1:], 3, 9)
    yield profiles("2,000 × 8, 4 classes", simulated_profiles(2000, 8, 4), 4, 3)
    yield profiles("50,000 × 10, 3 classes", simulated_profiles(50_000, 10, 3), 3, 1)
    yield correlated_profiles(10_000, 5, 3)
    yield correlated_profiles(30_000, 8, 3)
    yield alone("`check`, enzyme", lambda: repr(models.fit_gaussian(x).check()))
    yield alone("`fit_growth`, pbcseq", lambda: models.fit_growth(pbc))
    yield alone("`fit_clearance`, bundled study", lambda: models.fit_clearance(study))
    for work, options in {
        "default": {},
        "15 starts": {"starts": 15},
        "3 classes": {"classes": 3},
        "2 covariates": {"covariates": ["age", "oedema"]},
    }.items():
        yield alone(
            f"`fit_joint`, pbcseq, {work}", lambda o=options: models.fit_joint(pbc, **o)
        )
    joint, clearance = models.fit_joint(pbc), models.fit_clearance(study)
    yield alone("`refit`, pbcseq, 200 resamples", lambda: joint.refit(resamples(joint)))
    yield alone("`refit`, clearance, 200", lambda: clearance.refit(resamples(clearance)))
    yield alone("`classify`, pbcseq up to year 2", lambda: joint.classify(pbc, until=2))
    yield alone(
        "`clearance_log_densities`, bundled study",
        lambda: models.clearance_log_densities(study, **clearance.parameters),
    )
    yield from more_classes(
        "joint",
        3000,
        prevalence=(0.45, 0.25, 0.3),
        intercept=(-0.2, 0.4, 1.6),
        slope=(0.03, 0.24, 0.37),
        rate=(0.04, 0.11, 0.32),
        shape=(2.5, 3.8, 1.4),
    )
    yield from more_classes(
        "clearance", 1200, prevalence=(0.3, 0.4, 0.3), clearance=(14, 6, 2.5)
    )
    many = draws(1_000_000, 5)
    yield alone(
        "`gaussian_log_densities`, 1,000,000",
        lambda: models.gaussian_log_densities(many, (0, 5), (1, 1.3)),
    )
    yield alone("`em_steps`, enzyme, 50", lambda: models.em_steps(x, 0.5, (0, 1), (1, 1)))
    yield alone("`load_pbcseq`", models.load_pbcseq)
    for name, subjects in (("gaussian", 100_000), ("clearance", 1200), ("joint", 3120)):
        yield from scaling(name, subjects)
