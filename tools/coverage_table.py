"""The tables of docs/methods/inference.md: python tools/coverage_table.py [TABLE...]"""

import argparse
import warnings
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from itertools import product
from typing import Any, Literal
from unittest.mock import patch

import numpy as np

from mixteach.inference import Population, align_labels, simulate_studies, skew, three_step
from mixteach.inference.estimates import quantities
from mixteach.inference.support import FEWEST_SUBJECTS, LEAST_ENTROPY, class_entropy
from mixteach.models import Fit, fit_gaussian

SETTINGS = {
    "A": Population(0.5, 2.4, (0, 1)),
    "B": Population(0.3, 2.3, (0, 3)),
    "C": Population(0.85, 2.1, (0, 1.5)),
    "D": Population(0.65, 3.2, (0, 2)),
    "E": Population((0.35, 0.35, 0.3), 2.1, (0, 1, 2)),
    "F": Population((0.25, 0.3, 0.45), 2.4, (0, 2, 1)),
    "G": Population((0.45, 0.2, 0.35), 3.0, (1, -1, 0)),
}
# The lowest and the highest class mean of each other shape of outcome.
SHAPES = {"binary": (0.05, 0.2), "count": (0.3, 1.5), "lognormal": (1, 3)}
SMALL = Population(0.85, 2.5, (0, 1))
TRUE_STUDIES, FITTED_STUDIES, RULE_STUDIES = 4000, 150, 3000
SUBJECTS, RESAMPLES, SEED = 500, 99, 2027


def shaped(population: Population, shape: Any, equal: bool = False) -> Population:
    """The same classes with another outcome, whose means are in the same order or equal."""
    means = np.array(population.means) * (not equal)
    if shape in SHAPES:
        means = np.interp(means, (means.min(), means.max() + equal), SHAPES[shape])
    return replace(population, outcome=shape, means=tuple(means))


def cell(coverage: np.ndarray, classes: int) -> str:
    """Coverage in per cent: the range over class means, then the range over contrasts."""
    ranges = []
    for part in (coverage[:classes], coverage[classes:]):
        ends = f"{100 * part.min():.0f}", f"{100 * part.max():.0f}"
        ranges.append("–".join(dict.fromkeys(ends)))
    return " / ".join(ranges)


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def header(*names: str) -> None:
    print()
    row(*names)
    row(*["---"] * len(names))


def true_posteriors() -> None:
    methods = "Hard", "Weighted", "BCH", "ML"
    header("Setting", "Shares", "Separation", "Means", "Entropy", *methods)
    for name, population in SETTINGS.items():
        lab = simulate_studies(
            population, TRUE_STUDIES, SUBJECTS, seed=SEED, progress=False
        )
        row(
            name,
            ", ".join(f"{share:g}" for share in population.shares),
            population.separation,
            ", ".join(map(str, population.means)),
            f"{lab.relative_entropy:.2f}",
            *(cell(of.coverage, len(population.means)) for of in lab.methods.values()),
        )


def other_outcomes() -> None:
    header("Setting", "Outcome", "Means differ", "Means equal", "Test rejects equal means")
    studies = {"Small": (SMALL, 200)} | {key: (SETTINGS[key], SUBJECTS) for key in "ACF"}
    for name, (setting, subjects) in studies.items():
        for shape in SHAPES:
            cells = []
            for equal in (False, True):
                population = shaped(setting, shape, equal)
                sample = population.draw((TRUE_STUDIES // 2, subjects), SEED)
                results = [*map(three_step, sample.posterior, sample.outcome)]
                held = [covers(result, population) for result in results]
                cells.append(cell(np.mean(held, axis=0), len(population.means)))
            row(
                name,
                shape,
                *cells,
                f"{100 * np.mean([r.p_value < 0.05 for r in results]):.1f}",
            )


def covers(result: Any, population: Population, order: Any = slice(None)) -> np.ndarray:
    """Whether each interval holds the truth. `order` gives each true class's number."""
    classes = len(population.means)
    rows, true_means = quantities(classes), np.empty(classes)
    true_means[order] = population.means
    low, high = np.array([*result.intervals, *(c.interval for c in result.contrasts)]).T
    held = (low <= rows @ true_means) & (rows @ true_means <= high)
    # Put the answers in the order of the true classes.
    return held[(abs(rows)[:, None, order] == abs(rows)).all(axis=2).argmax(axis=0)]


def remember_refits(fit: Fit) -> None:
    """One seed draws the same resamples for every outcome, so refit each only once."""
    refit, made = fit.refit, {}

    def once(counts: np.ndarray) -> Any:
        key = counts.tobytes()
        if key not in made:
            made[key] = refit(counts)
        return made[key]

    vars(fit)["refit"] = once


def fitted(population: Population, subjects: int, seed: int) -> tuple[Fit, np.ndarray]:
    """A study's fit, and the number that it gave to each true class."""
    sample, classes = population.draw(subjects, seed), len(population.means)
    fit = fit_gaussian(sample.record, classes)
    return fit, align_labels(np.eye(classes)[sample.classes], fit.posterior)


def analyses(setting: Population, subjects: int, seed: int) -> Iterator[tuple[str, Any]]:
    fit, order = fitted(setting, subjects, seed)
    remember_refits(fit)
    columns: dict[str, tuple[Population, Literal["bch", "ml"], int]] = {
        "BCH, fixed": (setting, "bch", 0),
        "BCH": (setting, "bch", RESAMPLES),
        "ML": (setting, "ml", RESAMPLES),
        **{shape: (shaped(setting, shape), "bch", RESAMPLES) for shape in SHAPES},
    }
    for name, (population, method, resamples) in columns.items():
        outcome = population.draw(subjects, seed).outcome
        with suppress(ValueError):
            result = three_step(
                fit, outcome, method=method, resamples=resamples, progress=False
            )
            yield name, covers(result, population, order)


def fitted_posteriors() -> None:
    names = "BCH, fixed", "BCH", "ML", *SHAPES
    header("Setting", *names, "No answer")
    studies = {"Small": (SMALL, 200)} | {key: (SETTINGS[key], SUBJECTS) for key in "ABCDE"}
    for key, (setting, subjects) in studies.items():
        held = defaultdict(list)
        for seed in range(SEED, SEED + FITTED_STUDIES):
            with suppress(ValueError):
                for name, covered in analyses(setting, subjects, seed):
                    held[name].append(covered)
        cells = (cell(np.mean(held[name], axis=0), len(setting.means)) for name in names)
        row(key, *cells, FITTED_STUDIES - min(map(len, held.values())))


def conditional_studies() -> Iterator[tuple[np.ndarray, dict[str, np.ndarray]]]:
    """Fitted studies of many kinds: their posteriors, and which intervals held."""
    random = np.random.default_rng(SEED)
    for seed in range(RULE_STUDIES):
        classes = random.choice([2, 3, 4], p=[0.7, 0.22, 0.08])
        shares = tuple(random.dirichlet([3] * classes))
        subjects = int(np.exp(random.uniform(np.log(FEWEST_SUBJECTS), np.log(3000))))
        setting = Population(
            shares, random.uniform(3, 7), tuple(random.permutation(classes))
        )
        outcomes = {
            f"{gap} SD": replace(setting, means=tuple(gap * np.array(setting.means)))
            for gap in (1, 3)
        } | {shape: shaped(setting, shape) for shape in SHAPES}
        with suppress(ValueError):
            fit, order = fitted(setting, subjects, seed)
            held = {}
            for name, population in outcomes.items():
                result = three_step(fit.posterior, population.draw(subjects, seed).outcome)
                held[name] = covers(result, population, order)
            yield fit.posterior, held


def reports_rule() -> None:
    groups = defaultdict(list)
    for tau, held in conditional_studies():
        smallest, clarity = tau.sum(axis=0).min(), class_entropy(tau)
        size = max(edge for edge in (0, 15, 100) if edge <= smallest)
        entropy = max(edge for edge in (0, 0.8, LEAST_ENTROPY, 0.95) if edge <= clarity)
        groups[size, entropy].append([covered.mean() for covered in held.values()])
    header("Smallest class from", "Class entropy from", "Studies", *held, "Interval")
    for (size, entropy), studies in sorted(groups.items()):
        cells = (f"{100 * share:.0f}" for share in np.mean(studies, axis=0))
        verdict = "printed" if entropy >= LEAST_ENTROPY else "withheld"
        row(size, entropy, len(studies), *cells, verdict)


def adjusted_study(population: Population, subjects: int, seed: int) -> tuple[Any, ...]:
    """A study in which later classes score higher on two covariates, and the true adjusted
    means. The covariates add to the outcome or, if it is binary, to its risk."""
    sample, random = population.draw(subjects, seed), np.random.default_rng([seed, 1])
    chances = 0.2 + 0.2 * np.arange(len(population.means))
    x = np.column_stack(
        [
            random.normal(0.6 * sample.classes),
            random.random(subjects) < chances[sample.classes],
        ]
    )
    means, average = np.array(population.means), population.shares @ chances
    if population.outcome == "binary":
        outcome = random.random(subjects) < means[sample.classes] + 0.1 * x[:, 1]
        return sample, x, outcome, replace(population, means=tuple(means + 0.1 * average))
    average += 0.6 * population.shares @ np.arange(len(means))
    truth = replace(population, means=tuple(means + average / 2))
    return sample, x, sample.outcome + x.sum(axis=1) / 2, truth


def adjusted_means() -> None:
    header(
        "Setting", "Outcome", "Means differ", "Means equal", "Test rejects", "From a fit"
    )
    studies = {"Small": (SMALL, 200)} | {key: (SETTINGS[key], SUBJECTS) for key in "AF"}
    for name, (setting, subjects) in studies.items():
        for shape in ("normal", "binary", "lognormal"):
            held: dict[bool | str, list[np.ndarray]] = defaultdict(list)
            rejected = []
            for seed, equal in product(range(TRUE_STUDIES // 4), (False, True)):
                population = shaped(setting, shape, equal)
                sample, x, outcome, truth = adjusted_study(population, subjects, seed)
                result = three_step(sample.posterior, outcome, adjust=x)
                held[equal].append(covers(result, truth))
                rejected += [result.p_value < 0.05] * equal
                if seed < FITTED_STUDIES and not equal and len(setting.means) == 2:
                    with suppress(ValueError):
                        fit, order = fitted(population, subjects, seed)
                        result = three_step(
                            fit, outcome, adjust=x, resamples=RESAMPLES, progress=False
                        )
                        held["fit"].append(covers(result, truth, order))
            cells = {
                k: cell(np.mean(v, axis=0), len(setting.means)) for k, v in held.items()
            }
            size = f"{100 * np.mean(rejected):.1f}"
            row(name, shape, cells[False], cells[True], size, cells.get("fit", ""))


def allowances_for_skew() -> None:
    """Each allowance, in a small study that needs it, with it and then without."""

    def true_study(population: Population, one_class: bool = False) -> Iterator[Any]:
        sample = population.draw((TRUE_STUDIES, 200 if one_class else 100), SEED)
        normal = np.random.default_rng(SEED).normal(
            population.means[0], 1, sample.classes.shape
        )
        outcome = np.where(one_class & (sample.classes == 0), normal, sample.outcome)
        for result in map(three_step, sample.posterior, outcome):
            yield [*covers(result, population), result.p_value >= 0.05]

    @cache
    def remembered(seed: int) -> tuple[Fit, np.ndarray]:
        fit, order = fitted(SMALL, 200, seed)
        remember_refits(fit)
        return fit, order

    def fitted_study(population: Population) -> Iterator[Any]:
        for seed in range(SEED, SEED + 4 * FITTED_STUDIES):
            with suppress(ValueError):
                (fit, order), outcome = remembered(seed), population.draw(200, seed).outcome
                result = three_step(fit, outcome, resamples=RESAMPLES, progress=False)
                yield [*covers(result, population, order), True]

    def nothing(first: Any, *_: Any) -> Any:
        return np.zeros(np.shape(getattr(first, "intervals", first)))

    costs, rare = (
        shaped(SMALL, "lognormal", True),
        replace(SMALL, means=(0.2, 0.2), outcome="count"),
    )
    dearer = partial(fitted_study, shaped(SMALL, "lognormal"))
    trials: dict[str, tuple[str, Any, Any]] = {
        "errors_at_the_ends": (
            "Log-normal",
            partial(true_study, costs),
            lambda v, *_: [v**0.5] * 2,
        ),
        "shared_skewness": ("Log-normal", partial(true_study, costs), nothing),
        "own_skewness": (
            "Log-normal in the small class alone",
            partial(true_study, replace(costs, separation=5), True),
            nothing,
        ),
        "borrowed_spread": ("Counts of mean 0.2", partial(true_study, rare), nothing),
        "variance_at_one_mean": (
            "Counts of mean 0.2; the test",
            partial(true_study, rare),
            nothing,
        ),
        "room_for_the_tail": ("Log-normal, from a fit", dearer, nothing),
    }
    header("Allowance", "Outcome", "With it", "Without it")
    for name, (outcome, study, stand_in) in trials.items():
        with_it = np.mean([*study()], axis=0)
        with patch.object(skew, name, stand_in):
            without = np.mean([*study()], axis=0)
        judged = slice(3, 4) if "test" in outcome else slice(3)
        row(
            f"`{name}`",
            outcome,
            *(f"{100 * c[judged].min():.1f}" for c in (with_it, without)),
        )


TABLES = {
    "true": true_posteriors,
    "outcomes": other_outcomes,
    "fitted": fitted_posteriors,
    "adjusted": adjusted_means,
    "skew": allowances_for_skew,
    "rule": reports_rule,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", help=f"some of: {' '.join(TABLES)}")
    warnings.filterwarnings("ignore", "The corrected mean")
    for table in parser.parse_args().tables or TABLES:
        TABLES[table]()
