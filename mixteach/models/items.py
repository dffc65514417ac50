"""Latent classes from categorical items, which are independent within a class.

The density of a subject's answers is the product of ρ, the probability of each. A missing
answer drops its factor.
"""

from copy import copy
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from mixteach.core.checks import FloatArray, as_count
from mixteach.display.words import counted, series
from mixteach.models.answers import (
    NO_ANSWER,
    Answers,
    Coding,
    distinct_patterns,
    read_answers,
    read_as_before,
)
from mixteach.models.identification import refuse_unidentified
from mixteach.models.item_plots import answer_bars, item_profiles
from mixteach.models.model import Classes, EMModel, Estimates, Parameters, draw_classes
from mixteach.models.result import Fit
from mixteach.models.search import MAX_CLASSES, fit_mixture
from mixteach.tables import Subjects

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MAX_PARAMETERS = 3000
SEARCHED_PATTERNS = 3000
NEVER = 1e-30  # stands for a probability of 0, so that its logarithm is finite
TRACE = 1e-12  # of a subject for each answer, since EM could never leave an exact 0
NOBODY = 1e-7  # an answer that fewer subjects than this give in a class has probability 0


def fit_items(
    table: Any,
    classes: int = 2,
    *,
    counts: Any = None,
    missing: Any = None,
    starts: int | None = None,
    seed: int = 0,
) -> Fit:
    """Fit latent classes to answers or ratings. Every column is an item.

    Blanks are missing answers, and so are any codes in `missing`. If each row is a pattern
    of answers, `counts` gives its number of subjects, or names the column that does.
    Classes that give the later categories, such as 1 or yes, come last.

    >>> from mixteach.models import load_carcinoma
    >>> fit = fit_items(load_carcinoma(), classes=3)
    >>> fit.prevalence.round(2), round(fit.bic, 2)
    (array([0.37, 0.18, 0.44]), 697.14)
    """
    classes = as_count(classes, "classes", 1, MAX_CLASSES)
    model = Items(*read_answers(table, counts, missing))
    if (parameters := classes * (model.sizes()[0] + 1) - 1) > MAX_PARAMETERS:
        raise ValueError(
            f"classes is {classes}, which takes {parameters:,} parameters, and the limit "
            f"is {MAX_PARAMETERS:,}; use fewer classes, items or categories."
        )
    refuse_unidentified(model.answers, model.category_counts, classes)
    return fit_mixture(model, classes, starts, seed)


class Items(EMModel):
    """An item with C categories is C − 1 choices: take this category, or pass to a later?

    So every item is fitted as yes/no items are. A choice's parameter is an angle, with
    P(take) = sin² and P(pass) = cos². Log-odds would have to run off to infinity to reach
    a probability of 0, which is common here. An angle gets there, and stops.
    """

    name = "Latent classes from items"
    parts = ("items",)
    starts_per_class = 10
    short_run = 5
    has_slivers = False

    def __init__(self, answers: Answers, coding: Coding) -> None:
        self.coding = coding
        self.category_counts = sizes = np.array([*map(len, coding.categories.values())])
        self._choices = _pairs(sizes - 1)
        self.item, self.category = _pairs(sizes)  # of each possible answer
        alone = np.where(np.arange(len(sizes))[:, None] == self.item, self.category, -1)
        self._routes = self._choices_made(alone)
        # Of two categories, the first's probability goes without saying.
        self._shown = (sizes[self.item] != 2) | (self.category == 1)
        names = [f"{j} = {c}" for j, levels in coding.categories.items() for c in levels]
        self.labels = {"probability": [names[i] for i in np.flatnonzero(self._shown)]}
        self._take(answers)

    def _take(self, answers: Answers) -> None:
        self.answers = answers
        codes, self.subjects, self.weights = answers
        self.made = self._choices_made(codes)

    def _with(self, answers: Answers) -> Self:
        other = copy(self)
        other._take(answers)
        return other

    def _choices_made(self, codes: np.ndarray) -> FloatArray:
        """1 where a subject took each category, and below that, where they passed it."""
        item, category = self._choices
        answer, offered = codes[item], category[:, None]
        return np.vstack([answer == offered, answer > offered]).astype(float)

    def sizes(self) -> tuple[int, int]:
        return len(self.made) // 2, 0

    def log_densities(self, own: FloatArray, shared: FloatArray) -> FloatArray:
        log_f = _log_chances(own.reshape(len(own), -1)).T @ self.made
        return log_f.reshape(*own.shape[1:3], -1)

    def _tallies(self, members: FloatArray) -> FloatArray:
        """How many took, and how many passed: each is choices × trials × classes × 1."""
        tallies = self.made @ members.reshape(-1, members.shape[2]).T
        return tallies.reshape(2, -1, *members.shape[:2], 1)

    def m_step(self, members: FloatArray) -> Estimates:
        took, passed = self._tallies(members) + TRACE
        return np.arctan(np.sqrt(took / passed)), []

    def gradient(
        self, own: FloatArray, shared: FloatArray, members: FloatArray
    ) -> FloatArray:
        took, passed = self._tallies(members)
        slope = took / (np.sin(own) ** 2 + NEVER) - passed / (np.cos(own) ** 2 + NEVER)
        return (slope * np.sin(2 * own))[..., 0]

    def to_limits(self, own: FloatArray, members: FloatArray) -> FloatArray:
        took, passed = self._tallies(members)
        one_sided = (took < NOBODY) != (passed < NOBODY)
        return np.where(one_sided, np.where(took < passed, 0, np.pi / 2), own)

    def features(self) -> FloatArray:
        took, passed = np.split(self.made, 2)
        share = (passed @ self.weights) / ((took + passed) @ self.weights + TRACE)
        return 2 * (passed - share[:, None] * (took + passed))

    def condensed(self) -> list[Self]:
        patterns = distinct_patterns(self.answers)
        if len(patterns.counts) < 2 * SEARCHED_PATTERNS:
            return [self._with(patterns)]
        shares = patterns.counts / patterns.counts.sum()
        drawn = np.random.default_rng(0).multinomial(SEARCHED_PATTERNS, shares)
        sample = self._with(
            distinct_patterns(patterns._replace(counts=drawn.astype(float)))
        )
        sample.exact = False
        return [sample, self._with(patterns)]

    def describe(self, own: FloatArray, shared: FloatArray) -> Parameters:
        rho = np.exp(_log_chances(own).T @ self._routes[:, self._shown])
        return {"probability": np.where(rho < 2 * NEVER, 0, rho)}

    def probabilities(self, parameters: Parameters) -> FloatArray:
        """Classes × possible answers: ρ for every category, shown or not."""
        rho = np.zeros((len(parameters["probability"]), len(self.item)))
        rho[:, self._shown] = parameters["probability"]
        unsaid = np.flatnonzero(~self._shown)
        rho[:, unsaid] = 1 - rho[:, unsaid + 1]
        return rho

    def given(self) -> FloatArray:
        """Possible answers × subjects: 1 where the subject gave that answer."""
        return 1.0 * (self.answers.codes[self.item] == self.category[:, None])

    def rank(self, parameters: Parameters) -> FloatArray:
        return self.probabilities(parameters) @ self.category

    def on_boundary(self, parameters: Parameters) -> dict[str, Any]:
        return {"probability": np.isin(parameters["probability"], (0, 1))}

    def for_new(self, data: Any) -> Self:
        return self._with(read_as_before(data, self.coding))

    def record(self) -> dict[str, FloatArray]:
        codes = np.where(self.answers.codes == NO_ANSWER, np.nan, self.answers.codes)
        return {
            f"item {j}": row for j, row in zip(self.coding.categories, codes, strict=True)
        }

    def simulate(
        self, own: FloatArray, shared: FloatArray, prior: FloatArray, random: Any
    ) -> Self:
        rows = np.repeat(np.arange(len(prior)), self.weights.astype(np.intp))
        classes = draw_classes(prior[rows], random)
        rho = self.probabilities(self.describe(own, shared))
        codes = self.answers.codes[:, rows]
        for j, answers in enumerate(codes):
            drawn = draw_classes(rho[:, self.item == j][classes], random)
            answers[:] = np.where(answers == NO_ANSWER, NO_ANSWER, drawn)
        study = Answers(codes, Subjects(len(rows)), np.ones(len(rows)))
        return self._with(distinct_patterns(study))

    def notes(self, classes: Classes) -> list[str]:
        notes = super().notes(classes)
        if blanks := (self.answers.codes == NO_ANSWER).sum(axis=0) @ self.weights:
            notes.append(f"{counted(blanks, 'answer')} missing, and taken to be at random.")
        if same := [j for j, levels in self.coding.categories.items() if len(levels) == 1]:
            notes.append(f"Everyone gave the same answer to {series(same, 8)}.")
        return notes

    def plot(self, axes: "Axes", part: str, classes: Classes) -> None:
        tally = self.given() @ self.weights
        observed = tally / np.bincount(self.item, tally)[self.item]
        categories = self.coding.categories
        if self.category_counts.max() <= 2:
            rho = classes.parameters["probability"]
            item_profiles(axes, categories, rho, observed[self._shown], classes)
        else:
            rho = self.probabilities(classes.parameters)
            answer_bars(axes, categories, rho, observed, classes)


def _pairs(sizes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Every (j, c) with c below sizes[j], as an array of j and an array of c."""
    j, c = np.nonzero(np.arange(sizes.max()) < sizes[:, None])
    return j, c


def _log_chances(angles: FloatArray) -> FloatArray:
    """log P(take) for each choice, and below them log P(pass)."""
    take = np.sin(angles) ** 2
    return np.log(np.concatenate([take, 1 - take]) + NEVER)
