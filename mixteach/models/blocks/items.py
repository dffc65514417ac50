"""Categorical items, which are independent within a class.

The density of a subject's answers is the product of ρ, the probability of each. A missing
answer drops its factor.
"""

from collections.abc import Sequence
from copy import copy
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np

from mixteach.core.checks import FloatArray, IntArray
from mixteach.display.words import series
from mixteach.models.blocks.block import (
    Block,
    BoolArray,
    Classes,
    EMBlock,
    Estimates,
    Parameters,
    as_names,
    draw_classes,
    summed,
)
from mixteach.models.identification import NO_ANSWER, refuse_unidentified
from mixteach.models.item_plots import answer_bars, item_profiles
from mixteach.tables import Kind, Study

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MAX_ITEMS = 200
NEVER = 1e-30  # stands for a probability of 0, so that its logarithm is finite
TRACE = 1e-12  # of a subject for each answer, since EM could never leave an exact 0
NOBODY = 1e-4  # an answer that fewer subjects than this give in a class has probability 0


class Answers(NamedTuple):
    codes: np.ndarray  # items × subjects: the category, from 0, or else NO_ANSWER
    made: np.ndarray  # whether each choice was taken and, below that, whether passed


class Items(EMBlock):
    """Answers, symptoms or ratings.

    An item with C categories is C − 1 choices: take this category, or pass to a later?
    So every item is fitted as yes/no items are. A choice's parameter is an angle, with
    P(take) = sin² and P(pass) = cos². Log-odds would have to run off to infinity to reach
    a probability of 0, which is common here. An angle gets there, and stops.
    """

    name, title = "items", "Latent classes from items"
    has_slivers, normal, independent = False, False, True
    data: Answers
    categories: dict[str, Sequence[str]]
    sizes: IntArray  # each item's number of categories
    choices: tuple[IntArray, IntArray]  # the item and the category of each choice
    item: IntArray  # of each possible answer
    category: IntArray
    routes: BoolArray  # the choices that lead to each possible answer
    shown: BoolArray  # of two categories, the first's probability goes without saying

    def __init__(self, columns: str | Sequence[str]) -> None:
        self.columns, self.ranges = as_names(columns), {"probability": (0, 1)}
        if len(self.columns) > MAX_ITEMS:
            raise ValueError(
                f"table has {len(self.columns):,} items; give at most {MAX_ITEMS}, with a "
                "row per subject."
            )

    def needs(self) -> dict[str, Kind]:
        return dict.fromkeys(self.columns, "item")

    def read(self, study: Study) -> Self:
        columns = {name: study.per_subject(name) for name in self.columns}
        categories = {name: column.levels for name, column in columns.items()}
        codes = np.array(
            [
                np.nan_to_num(c.values, nan=NO_ANSWER).astype(np.int8)
                for c in columns.values()
            ]
        )
        new, sizes = copy(self), np.array([*map(len, categories.values())])
        if sizes.max() < 2:
            raise ValueError("table: everyone gave the same answers, so there is no class.")
        new.categories, new.sizes, new.choices = categories, sizes, _pairs(sizes - 1)
        new.item, new.category = item, category = _pairs(sizes)
        alone = np.where(np.arange(len(sizes))[:, None] == item, category, NO_ANSWER)
        new.routes = new._answers(alone).made
        new.shown = (sizes[item] != 2) | (category == 1)
        names = [f"{j} = {c}" for j, levels in categories.items() for c in levels]
        new.labels = {"probability": [names[i] for i in np.flatnonzero(new.shown)]}
        new.own_max_step = [0.4] * len(new.choices[0])
        # Many items make long matrix products, which pay for more trials at a time.
        new.batch_cells = Block.batch_cells * int(np.clip(len(item) // 20, 1, 8))
        return new.holding(new._answers(codes))

    def _answers(self, codes: np.ndarray) -> Answers:
        item, category = self.choices
        answer, offered = codes[item], category[:, None]
        return Answers(codes, np.vstack([answer == offered, answer > offered]))

    def log_densities(self, own: FloatArray, shared: FloatArray) -> FloatArray:
        log_f = _log_chances(own.reshape(len(own), -1)).T @ self.data.made.astype(float)
        return log_f.reshape(*own.shape[1:3], -1)

    def sums(self, own: Any, shared: Any, members: FloatArray | None) -> FloatArray:
        """How many took each choice, and below that, how many passed it."""
        return summed(self.data.made.astype(float), members)

    def m_step(self, own: Any, shared: Any, sums: FloatArray) -> Estimates:
        took, passed = sums.reshape(2, -1, *sums.shape[1:]) + TRACE
        return np.arctan(np.sqrt(took / passed)), []

    def gradient(self, own: FloatArray, shared: FloatArray, sums: FloatArray) -> FloatArray:
        took, passed = sums.reshape(2, -1, *sums.shape[1:])
        take, pass_on = np.sin(own) ** 2 + NEVER, np.cos(own) ** 2 + NEVER
        return took * (np.sin(2 * own) / take) - passed * (np.sin(2 * own) / pass_on)

    def guess(self, members: FloatArray) -> Estimates:
        # EM never leaves a probability of 0, so each class starts with an average subject.
        sums = self.sums(None, None, members)
        average = sums.sum(axis=2, keepdims=True) / members[0].sum()
        return self.m_step(None, None, sums + average)

    def to_limits(self, own: FloatArray, members: FloatArray) -> FloatArray:
        took, passed = np.split(
            np.einsum("cn,bkn->cbk", self.data.made, members)[..., None], 2
        )
        one_sided = (took < NOBODY) != (passed < NOBODY)
        return np.where(one_sided, np.where(took < passed, 0, np.pi / 2), own)

    def features(self) -> FloatArray:
        took, passed = np.split(self.data.made, 2)
        asked = took | passed
        share = (passed.sum(axis=1) / (asked.sum(axis=1) + TRACE)).astype(np.float32)
        return 2 * (passed - share[:, None] * asked)

    def patterns(self) -> np.ndarray:
        return self.data.codes

    def require_identified(self, classes: int) -> None:
        refuse_unidentified(self.data.codes, self.sizes, classes)

    def probabilities(self, own: FloatArray) -> FloatArray:
        """One fit's ρ for every category: classes × possible answers."""
        rho = np.exp(_log_chances(own).T @ self.routes)
        return np.where(rho < 2 * NEVER, 0, rho)

    def describe(self, own: FloatArray, shared: FloatArray) -> Parameters:
        return {"probability": self.probabilities(own)[:, self.shown]}

    def with_the_unsaid(self, parameters: Parameters) -> FloatArray:
        rho = np.zeros((len(parameters["probability"]), len(self.item)))
        rho[:, self.shown] = parameters["probability"]
        unsaid = np.flatnonzero(~self.shown)
        rho[:, unsaid] = 1 - rho[:, unsaid + 1]
        return rho

    def given(self) -> FloatArray:
        """Possible answers × subjects: 1 where the subject gave that answer."""
        return 1.0 * (self.data.codes[self.item] == self.category[:, None])

    def rank(self, parameters: Parameters) -> FloatArray:
        return self.with_the_unsaid(parameters) @ self.category

    def on_boundary(self, parameters: Parameters) -> dict[str, Any]:
        return {"probability": np.isin(parameters["probability"], (0, 1))}

    def record(self) -> dict[str, FloatArray]:
        codes = np.where(self.data.codes == NO_ANSWER, np.nan, self.data.codes)
        return dict(zip(self.columns, codes, strict=True))

    def simulate(
        self, own: FloatArray, shared: FloatArray, classes: IntArray, random: Any
    ) -> Self:
        rho, codes = self.probabilities(own), self.data.codes.copy()
        for j, answers in enumerate(codes):
            drawn = draw_classes(rho[:, self.item == j][classes], random)
            answers[:] = np.where(answers == NO_ANSWER, NO_ANSWER, drawn)
        return self.holding(self._answers(codes))

    def residuals(self, own: FloatArray, shared: FloatArray) -> dict[str, FloatArray]:
        """The rank of each answer among its item's categories, less the class's mean."""
        rho, record = self.probabilities(own) * self.category, self.record()
        return {
            name: ranks - rho[:, self.item == j].sum(axis=1, keepdims=True)
            for j, (name, ranks) in enumerate(record.items())
            if self.sizes[j] > 1
        }

    def notes(self, classes: Classes) -> list[str]:
        same = [j for j, levels in self.categories.items() if len(levels) == 1]
        return [f"Everyone gave the same answer to {series(same, 8)}."] if same else []

    def plot(self, axes: "Axes", classes: Classes) -> None:
        tally = self.given() @ classes.weights
        observed = tally / np.bincount(self.item, tally)[self.item]
        if self.sizes.max() <= 2:
            rho = classes.parameters["probability"]
            item_profiles(axes, self.categories, rho, observed[self.shown], classes)
        else:
            rho = self.with_the_unsaid(classes.parameters)
            answer_bars(axes, self.categories, rho, observed, classes)


def _pairs(sizes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Every (j, c) with c below sizes[j], as an array of j and an array of c."""
    j, c = np.nonzero(np.arange(sizes.max()) < sizes[:, None])
    return j, c


def _log_chances(angles: FloatArray) -> FloatArray:
    """log P(take) for each choice, and below them log P(pass)."""
    take = np.sin(angles) ** 2
    return np.log(np.concatenate([take, 1 - take]) + NEVER)
