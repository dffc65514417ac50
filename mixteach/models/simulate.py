"""Seeded data from each model, with the true classes beside them."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mixteach.core.bayes import posterior
from mixteach.core.checks import FloatArray, IntArray, as_count, as_numbers, as_prior
from mixteach.models.blocks.block import draw_classes, positive

Seed = int | np.random.Generator


class Simulated(NamedTuple):
    """Simulated data, ready to fit, and each subject's true class, counted from 0."""

    data: Any
    classes: IntArray


def _per_class(**values: ArrayLike) -> FloatArray:
    """The named parameters as rows, each with a finite entry for every class."""
    rows = [np.atleast_1d(as_numbers(row, name)) for name, row in values.items()]
    if any(row.shape != (len(rows[0]),) or not np.isfinite(row).all() for row in rows):
        raise ValueError(f"{', '.join(values)}: give each one finite number per class.")
    return np.array(rows)


def _priors(subjects: int, prevalence: ArrayLike, classes: int) -> FloatArray:
    shape = as_count(subjects, "subjects", 1, 10**8), classes
    return np.broadcast_to(as_prior(prevalence, shape, "prevalence"), shape)


def simulate_gaussian(
    subjects: int = 300,
    prevalence: ArrayLike = 0.6,
    mean: ArrayLike = (0.0, 3.0),
    sd: ArrayLike = (1.0, 1.0),
    *,
    seed: Seed = 0,
) -> Simulated:
    """One value per subject.

    >>> x, classes = simulate_gaussian(500, [0.7, 0.3], mean=[0, 4], sd=[1, 2], seed=1)
    >>> x.shape, classes.shape
    ((500,), (500,))
    """
    random = np.random.default_rng(seed)
    means, sds = _per_class(mean=mean, sd=positive(sd, "sd"))
    classes = draw_classes(_priors(subjects, prevalence, len(means)), random)
    return Simulated(random.normal(means[classes], sds[classes]), classes)


def simulate_items(
    subjects: int = 300,
    prevalence: ArrayLike = 0.6,
    probability: ArrayLike = ((0.2,) * 6, (0.8,) * 6),
    *,
    seed: Seed = 0,
) -> Simulated:
    """A table for `fit_items`, with categories counted from 0.

    `probability` is classes × items, each the chance of a 1. For items with more than two
    categories it is classes × items × categories.

    >>> simulate_items(50, 0.5, [[0.1, 0.2, 0], [0.9, 0.7, 1]]).data.shape
    (50, 3)
    """
    import pandas as pd

    random, rho = np.random.default_rng(seed), as_numbers(probability, "probability")
    if rho.ndim == 2:
        rho = np.stack([1 - rho, rho], axis=2)
    if rho.ndim != 3 or not ((rho >= 0).all() and np.allclose(rho.sum(axis=2), 1)):
        raise ValueError(
            "probability: give a row per class, with each item's chance of a 1, or each "
            "item's chances of its categories, which add up to 1."
        )
    classes = draw_classes(_priors(subjects, prevalence, len(rho)), random)
    answers = {
        f"item {j + 1}": draw_classes(rho[classes, j], random) for j in range(rho.shape[1])
    }
    return Simulated(pd.DataFrame(answers), classes)


def simulate_clearance(
    subjects: int = 120,
    prevalence: ArrayLike = 0.4,
    clearance: ArrayLike = (11.0, 4.5),
    volume: float = 50.0,
    omega: float = 0.25,
    sigma: float = 0.2,
    times: ArrayLike = (1.0, 4.0, 8.0, 12.0),
    dose: float = 100.0,
    *,
    seed: Seed = 0,
) -> Simulated:
    """A table for `fit_clearance`, with every subject sampled at the same times."""
    import pandas as pd

    random = np.random.default_rng(seed)
    (typical,) = _per_class(clearance=positive(clearance, "clearance"))
    when = positive(times, "times", or_zero=True).ravel()
    classes = draw_classes(_priors(subjects, prevalence, len(typical)), random)
    eta = positive(omega, "omega", or_zero=True) * random.normal(size=subjects)
    rate = typical[classes] * np.exp(eta) / positive(volume, "volume")
    noise = positive(sigma, "sigma") * random.normal(size=(subjects, len(when)))
    level = positive(dose, "dose") / volume * np.exp(noise - np.outer(rate, when))
    table = {
        "id": np.repeat(np.arange(1, subjects + 1), len(when)),
        "time": np.tile(when, subjects),
        "dose": dose,
        "concentration": level.ravel(),
    }
    return Simulated(pd.DataFrame(table), classes)


def simulate_joint(
    subjects: int = 300,
    prevalence: ArrayLike = 0.6,
    intercept: ArrayLike = (0.0, 1.4),
    slope: ArrayLike = (0.1, 0.35),
    rate: ArrayLike = (0.07, 0.25),
    shape: ArrayLike = (3.0, 1.4),
    covariance: Sequence[Sequence[float]] = ((0.45, -0.015), (-0.015, 0.015)),
    sigma: float = 0.35,
    times: ArrayLike = (0, 0.5, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12),
    follow_up: tuple[float, float] = (5.0, 14.0),
    log_odds_per_x: ArrayLike | None = None,
    *,
    seed: Seed = 0,
) -> Simulated:
    """A table for `fit_joint`. Visits stop at the event, or at a censoring time that is
    uniform over `follow_up`.

    With `log_odds_per_x`, one number per class, the table gains a standard normal
    covariate `x`, and `prevalence` is the prior of a subject whose x is 0.
    """
    import pandas as pd

    random = np.random.default_rng(seed)
    curves = _per_class(
        intercept=intercept,
        slope=slope,
        rate=positive(rate, "rate"),
        shape=positive(shape, "shape"),
    )
    when = positive(times, "times", or_zero=True).ravel()
    if when.min() > 0:
        raise ValueError(f"times is {when}; include 0, so that everybody has a visit.")
    priors = _priors(subjects, prevalence, curves.shape[1])
    baseline = {}
    if log_odds_per_x is not None:
        effects = _per_class(intercept=intercept, log_odds_per_x=log_odds_per_x)[1]
        baseline["x"] = random.normal(size=subjects)
        priors = posterior(priors, log_densities=np.outer(baseline["x"], effects))
    classes = draw_classes(priors, random)

    levels, slopes, rates, shapes = curves[:, classes]
    u, v = random.multivariate_normal(
        [0, 0], covariance, subjects, check_valid="raise", method="eigh"
    ).T
    death = random.weibull(shapes) / rates
    shortest, longest = positive(follow_up, "follow_up")
    end = np.minimum(death, random.uniform(shortest, longest, subjects))
    who, visit = np.nonzero(when <= end[:, None])
    line = (levels + u)[who] + (slopes + v)[who] * when[visit]
    table = {
        "id": who + 1,
        "time": when[visit],
        "y": random.normal(line, positive(sigma, "sigma")),
        "event_time": end[who],
        "event": (death <= end).astype(int)[who],
    } | {name: values[who] for name, values in baseline.items()}
    return Simulated(pd.DataFrame(table), classes)
