"""How often `class_regression`'s 95% intervals hold a true slope of 1, in fitted studies.

Usage: python tools/regression_coverage.py [STUDIES]
"""

import sys
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from mixteach import models
from mixteach.inference import class_regression
from mixteach.inference.support import class_entropy
from mixteach.tables import InputError


class Design(NamedTuple):
    subjects: int
    items: int
    accuracy: float
    intercept: float
    binary: bool  # the covariate; otherwise it is standard normal
    resamples: int


DESIGNS = (
    Design(500, 5, 0.8, 0, False, 99),
    Design(300, 4, 0.8, -1.5, True, 99),
    Design(500, 7, 0.83, 0, False, 0),
    Design(500, 7, 0.84, -2, True, 0),
    Design(50, 7, 0.82, 0, False, 0),
)


def simulate(random: np.random.Generator, design: Design) -> tuple[models.Fit, np.ndarray]:
    n, items, right, intercept, binary, _ = design
    x = 1.0 * (random.random(n) < 0.5) if binary else random.normal(size=n)
    true = random.random(n) < expit(intercept + x)
    answers = random.random((n, items)) < np.where(true, right, 1 - right)[:, None]
    return models.fit_items(answers, 2), x


def row(design: Design, studies: int) -> str:
    random, found = np.random.default_rng(0), []
    for _ in range(studies):
        fit, x = simulate(random, design)
        try:
            result = class_regression(fit, x, resamples=design.resamples, progress=False)
        except InputError:
            continue
        both = result.corrected, result.hard
        held = [one.intervals[1, 0] < 1 < one.intervals[1, 1] for one in both]
        slopes = [one.values[1] for one in both]
        found.append([class_entropy(fit.posterior), *slopes, *held])
    entropy, slope, hard = np.median(found, axis=0)[:3]
    cover, hard_cover = np.mean(found, axis=0)[3:]
    error = np.sqrt(cover * (1 - cover) / len(found))
    return (
        f"{entropy:.2f} | {hard:.2f} | {hard_cover:.1%} | {slope:.2f} | {cover:.1%} ± "
        f"{100 * error:.1f} | {studies - len(found)}"
    )


if __name__ == "__main__":
    for design in DESIGNS:
        print(
            design, "|", row(design, int(sys.argv[1]) if sys.argv[1:] else 400), flush=True
        )
