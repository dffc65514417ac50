"""Print the table of slivers in docs/methods/models.md: python tools/sliver_table.py"""

import numpy as np

from mixteach import modal_class, modal_error
from mixteach.models import Fit, fit_gaussian, simulate_gaussian

FIRST_SEED = 1000
# Subjects, and the second class's share, mean and SD. The first is standard normal.
REAL_CLASSES = {
    "100 of 200, with a class of 3% at 5 SD": (200, 0.03, 5, 1),
    "100 of 500, the same": (500, 0.03, 5, 1),
    "100 of 300, with a class of 25% at 1 SD, five times narrower": (300, 0.25, 1, 0.2),
}


def both(x: np.ndarray) -> tuple[Fit, Fit]:
    fit = fit_gaussian(x)
    return fit, fit.passed_over or fit


def errors(fit: Fit, classes: np.ndarray) -> list[float]:
    wrong = np.mean(modal_class(fit.posterior) != classes)
    expected = modal_error(fit.posterior).mean()
    return [fit.prevalence.min() < 0.1, expected, min(wrong, 1 - wrong)]


def found(fit: Fit, share: float, mean: float, sd: float) -> bool:
    near = abs(fit.parameters["mean"] - mean) < sd
    return bool((near & (share / 3 < fit.prevalence) & (fit.prevalence < 3 * share)).any())


def main() -> None:
    print("| Samples | Result | The default fit | The highest optimum that it came upon |")
    print("|---|---|--:|--:|")
    seeds = range(FIRST_SEED, FIRST_SEED + 400)
    samples = (simulate_gaussian(200, 0.5, (0, 2), seed=seed) for seed in seeds)
    rates = np.mean(
        [[errors(fit, truth) for fit in both(x)] for x, truth in samples], axis=0
    )
    small = " | ".join(f"{rate:.0%}" for rate in rates[:, 0])
    wrong = " | ".join(f"{expected:.0%}, {actual:.0%}" for _, expected, actual in rates)
    print(f"| 400 of 200, two equal classes 2 SD apart | A class under 10% | {small} |")
    print(f"| | Labels wrong: expected, actual | {wrong} |")
    for name, (subjects, share, mean, sd) in REAL_CLASSES.items():
        counts = np.zeros(2, int)
        for seed in seeds[:100]:
            x = simulate_gaussian(subjects, 1 - share, (0, mean), (1, sd), seed=seed).data
            counts += [found(fit, share, mean, sd) for fit in both(x)]
        print(f"| {name} | Found | {counts[0]} | {counts[1]} |", flush=True)


if __name__ == "__main__":
    main()
