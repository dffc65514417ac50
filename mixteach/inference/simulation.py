"""`simulate_studies`: try every method on many studies whose truth is known."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

import numpy as np

from mixteach.core.checks import FloatArray, as_count
from mixteach.core.sample import relative_entropy
from mixteach.display.table import Tabulated
from mixteach.inference.alignment import align_labels
from mixteach.inference.batches import BATCH_NUMBERS, MOST_RUNS, Seed, batches
from mixteach.inference.bch import bch_intervals, bch_means
from mixteach.inference.both_steps import resampled_estimates, with_first_step
from mixteach.inference.estimates import (
    IntervalEstimates,
    as_level,
    quantities,
    quantity_names,
)
from mixteach.inference.labels import LabelMeans
from mixteach.inference.ml import ml_intervals, ml_means
from mixteach.inference.naive import hard_intervals, weighted_intervals
from mixteach.inference.resampling import Resampling
from mixteach.inference.studies import Studies
from mixteach.population import Population, Sample

if TYPE_CHECKING:
    import pandas as pd

Methods = dict[str, Callable[[Studies, float], IntervalEstimates]]

METHODS: Methods = {
    "hard": hard_intervals,
    "weighted": weighted_intervals,
    "bch": lambda studies, level: bch_intervals(LabelMeans(studies), level),
    "ml": ml_intervals,
}
BOOTSTRAPPED = {"bch": bch_means, "ml": ml_means}


@dataclass(frozen=True, eq=False)
class Performance:
    """How one method did. Columns are the class means, and then the contrasts.

    Bias, RMSE and coverage are over the studies that gave an answer.
    """

    truth: FloatArray  # (Q,)
    estimates: FloatArray  # (answered, Q)
    intervals: FloatArray  # (answered, Q, 2)
    failed: int  # studies that gave no answer

    def _average(self, values: np.ndarray) -> FloatArray:
        return values.mean(axis=0) if len(values) else np.full(len(self.truth), np.nan)

    @property
    def bias(self) -> FloatArray:
        return self._average(self.estimates - self.truth)

    @property
    def rmse(self) -> FloatArray:
        return np.sqrt(self._average((self.estimates - self.truth) ** 2))

    @property
    def covered(self) -> np.ndarray:
        return (self.intervals[..., 0] <= self.truth) & (
            self.truth <= self.intervals[..., 1]
        )

    @property
    def coverage(self) -> FloatArray:
        return self._average(self.covered)


@dataclass(frozen=True, repr=False, eq=False)
class Simulation(Tabulated):
    """Index it by a method's name for that method's `Performance`."""

    methods: dict[str, Performance]
    names: list[str]  # of the columns
    studies: int
    subjects: int
    relative_entropy: float  # of the true posteriors

    def __getitem__(self, method: str) -> Performance:
        return self.methods[method]

    def to_frame(self) -> "pd.DataFrame":
        """A row for each quantity and method."""
        import pandas as pd

        columns = ["quantity", "method", "bias", "rmse", "coverage", "failed"]
        return pd.DataFrame(self._numbers(), columns=columns).set_index(columns[:2])

    def _numbers(self) -> list[tuple[str, str, float, float, float, int]]:
        return [
            (name, method, of.bias[at], of.rmse[at], of.coverage[at], of.failed)
            for at, name in enumerate(self.names)
            for method, of in self.methods.items()
        ]

    def _title(self) -> str:
        return (
            f"{self.studies} simulated studies of {self.subjects} subjects; "
            f"relative entropy {self.relative_entropy:.2f}"
        )

    def _table(self) -> tuple[list[str], list[list[str]]]:
        return ["method", "", "bias", "RMSE", "coverage", "no answer"], [
            [method, name, f"{bias:+z.2f}", f"{rmse:.2f}", f"{coverage:.0%}", str(failed)]
            for name, method, bias, rmse, coverage, failed in self._numbers()
        ]


def simulate_studies(
    population: Population,
    studies: int = 200,
    subjects: int = 500,
    *,
    posteriors: Literal["true", "fitted"] = "true",
    methods: str | Iterable[str] = tuple(METHODS),
    resamples: int = 0,
    level: float = 0.95,
    seed: Seed = 0,
    progress: bool = True,
) -> Simulation:
    """The bias, RMSE and coverage of "hard", "weighted", "bch" and "ml" class means.

    Posteriors come from the "true" parameters, or from a Gaussian mixture "fitted" to each
    study. These four `methods` hold them fixed, and naming fewer saves time. With fitted
    posteriors, `resamples` adds "bch bootstrap" and "ml bootstrap", which are what
    `three_step` gives for a fit.

    >>> lab = simulate_studies(Population(prevalence=0.6, separation=2, means=(0, 2)))
    >>> [f"{lab[method].bias[-1]:z.1f}" for method in ("hard", "weighted", "bch", "ml")]
    ['-0.6', '-0.9', '0.0', '0.0']
    """
    if posteriors not in ("true", "fitted"):
        raise ValueError(f'posteriors is {posteriors!r}; give "true" or "fitted".')
    if resamples and posteriors == "true":
        raise ValueError('resamples needs a fit to repeat; give posteriors="fitted".')
    classes = len(population.means)
    as_count(studies, "studies", 1, MOST_RUNS)
    as_count(subjects, "subjects", 3 * classes)
    as_level(level)
    chosen = _chosen(methods, population)
    answers: dict[str, list[IntervalEstimates]] = {name: [] for name in chosen}
    if resamples:
        answers |= {f"{name} bootstrap": [] for name in BOOTSTRAPPED if name in chosen}

    # Resampling has a stream of its own, so that asking for it changes no study.
    for_data, for_resamples = np.random.default_rng(seed).spawn(2)
    size = max(1, BATCH_NUMBERS // (2 * subjects * classes)) if posteriors == "true" else 1
    entropy = 0.0
    for numbers in batches(studies, size, "studies", progress):
        sample = population.draw((len(numbers), subjects), for_data)
        entropy += relative_entropy(sample.posterior.reshape(-1, classes)) * len(numbers)
        if posteriors == "true":
            found = _holding_fixed(
                Studies.stack(sample.posterior, sample.outcome), chosen, level
            )
        else:
            found = _from_a_fit(sample, chosen, level, resamples, for_resamples)
        for name, summary in found.items():
            answers[name].append(summary)

    truth = quantities(classes) @ np.asarray(population.means, float)
    results = {name: _judge(parts, truth, studies) for name, parts in answers.items()}
    return Simulation(
        results,
        quantity_names([f"class {k + 1}" for k in range(classes)]),
        studies,
        subjects,
        entropy / studies,
    )


def _chosen(names: str | Iterable[str], population: Population) -> Methods:
    asked = [names] if isinstance(names, str) else list(names)
    usable = [name for name in METHODS if name != "ml" or population.outcome != "binary"]
    chosen = {name: METHODS[name] for name in usable if name in asked}
    if not chosen or not set(asked) <= set(METHODS):
        raise ValueError(f"methods is {asked}; give some of {usable}.")
    return chosen


def _holding_fixed(
    stack: Studies, methods: Methods, level: float
) -> dict[str, IntervalEstimates]:
    return {name: method(stack, level) for name, method in methods.items()}


def _from_a_fit(
    sample: Sample, methods: Methods, level: float, resamples: int, seed: Seed
) -> dict[str, IntervalEstimates]:
    """One study, analysed as its owner would, with classes then matched to the truth."""
    from mixteach.models import fit_gaussian  # the corrections alone need no models

    classes = sample.posterior.shape[2]
    try:
        fit = fit_gaussian(sample.record[0], classes)
    except ValueError:  # no proper fit: counted as a study with no answer
        return {}
    order = align_labels(np.eye(classes)[sample.classes[0]], fit.posterior)
    study = Studies.stack(fit.posterior[None, :, order], sample.outcome)
    found = _holding_fixed(study, methods, level)
    if resamples and (names := [name for name in BOOTSTRAPPED if name in methods]):
        run = Resampling(fit, resamples, level, seed, progress=False)
        draws = resampled_estimates(run, [BOOTSTRAPPED[name] for name in names], study)
        for name, rows in zip(names, draws, strict=True):
            if run.enough(len(rows)):
                found[f"{name} bootstrap"] = with_first_step(
                    found[name].of_study(0),
                    rows[:, order] @ quantities(classes).T,
                    level,
                )
    return found


def _judge(parts: list[IntervalEstimates], truth: FloatArray, studies: int) -> Performance:
    count = len(truth)
    values = np.vstack([np.empty((0, count)), *(part.values for part in parts)])
    ends = np.vstack([np.empty((0, 2)), *(part.intervals.reshape(-1, 2) for part in parts)])
    intervals = ends.reshape(-1, count, 2)
    answered = np.isfinite(intervals).all(axis=(1, 2))
    return Performance(
        truth, values[answered], intervals[answered], studies - int(answered.sum())
    )
