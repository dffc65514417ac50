"""A mixture is a prior and some blocks. Here is its likelihood, for many trials at once.

    log L = Σ_i weight_i log Σ_k π_ik f_k(record_i),   log f_k = Σ blocks' log densities

A trial is one row of `theta`: each class's own parameters, the shared ones, and then the
prior's coefficients. `weights` has a row for each trial, or one row for them all.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from mixteach.core.checks import FloatArray, IntArray
from mixteach.core.logspace import shares_and_log_sum
from mixteach.display.words import series
from mixteach.models.blocks.block import (
    Block,
    BoolArray,
    EMBlock,
    Estimates,
    Parameters,
    draw_classes,
)
from mixteach.models.prior import LOG_ODDS_MAX_STEP, Prior

# So much is worked on at once as keeps the arrays small.
PIECE = 4000  # subjects
SCORE_CELLS = 1_000_000  # trials × parameters × subjects


class EStep(NamedTuple):
    log_likelihood: FloatArray  # of each trial
    members: FloatArray  # posterior × weight: trials × classes × subjects
    log_marginal: FloatArray  # each subject's part of the log-likelihood, unweighted
    log_f: FloatArray
    log_prior: FloatArray
    expected: FloatArray  # the prior, given that the subject entered the study


class Mixture:
    def __init__(
        self, blocks: Sequence[Block], prior: Prior, weights: FloatArray, classes: int
    ) -> None:
        self.blocks, self.prior, self.classes = blocks, prior, classes
        self.weights = weights.reshape(1, -1)
        self.rows = self.weights.size
        self.closed_form = all(isinstance(block, EMBlock) for block in blocks)
        own = [step for block in blocks for step in block.own_max_step]
        shared = [step for block in blocks for step in block.shared_max_step]
        self.own_count, self.own_end = len(own), len(own) * classes
        self.shared_end = self.own_end + len(shared)
        log_odds = [LOG_ODDS_MAX_STEP] * (classes - 1) * len(prior.design)
        self.max_step = np.array([*np.repeat(own, classes), *shared, *log_odds])
        self.free_parameters = len(self.max_step)

    @property
    def title(self) -> str:
        names = series([block.name for block in self.blocks])
        alone = len(self.blocks) == 1
        return self.blocks[0].title if alone else f"Joint latent class model of {names}"

    # Other mixtures.

    def but(self, **changes: Any) -> "Mixture":
        names = ("blocks", "prior", "weights", "classes")
        return Mixture(**{name: getattr(self, name) for name in names} | changes)

    def of(self, rows: IntArray | slice, weights: FloatArray | None = None) -> "Mixture":
        return self.but(
            blocks=[block.of(rows) for block in self.blocks],
            prior=self.prior.of(rows),
            weights=self.weights[:, rows] if weights is None else weights,
        )

    @cached_property
    def _split_up(self) -> list[tuple[slice, Any]]:
        starts = range(0, self.rows, PIECE)
        return [(rows, self.of(rows)) for rows in (slice(n, n + PIECE) for n in starts)]

    @property
    def pieces(self) -> list[tuple[slice, Any]]:
        return self._split_up if self.rows > PIECE else [(slice(None), self)]

    @property
    def distinct(self) -> tuple["Mixture", IntArray]:
        """Subjects with the same data as one row, and the row that each subject went to.

        Large data are sorted even without ties, so that a piece's subjects are alike.
        """
        return self._merged_rows or (self, np.arange(self.rows))

    @cached_property
    def _merged_rows(self) -> tuple["Mixture", IntArray] | None:
        keys: list[Any] = [block.patterns() for block in self.blocks]
        keys += [self.prior.design] * self.prior.varies
        if any(key is None for key in keys):
            return None
        cells = np.hstack([np.ascontiguousarray(np.transpose(k)).view("u1") for k in keys])
        whole_rows = cells.view(f"V{cells.shape[1]}").ravel()
        _, first, row = np.unique(whole_rows, return_index=True, return_inverse=True)
        if len(first) == self.rows <= PIECE:
            return None
        return self.of(first, np.bincount(row, self.weights[0]).astype(float)), row

    def simpler(self) -> "Mixture | None":
        block = self.blocks[0].simpler() if len(self.blocks) == 1 else None
        return None if block is None else self.but(blocks=[block])

    def simulate(self, theta: FloatArray, random: np.random.Generator) -> "Mixture":
        """A study with the same subjects, drawn from one fit."""
        chances = self.e_step(theta[None]).expected[0].T
        classes = draw_classes(np.broadcast_to(chances, (self.rows, self.classes)), random)
        return self.but(
            blocks=[
                b.simulate(own, shared, classes, random)
                for b, own, shared in self.one_fit(theta)
            ]
        )

    # The layout of theta.

    def split(self, theta: FloatArray) -> Iterator[tuple[Any, FloatArray, FloatArray]]:
        """Each block with its own and shared parameters, shaped as it takes them."""
        own = theta[:, : self.own_end].reshape(len(theta), -1, self.classes, 1)
        own, shared = own.swapaxes(0, 1), theta.T[self.own_end :, :, None, None]
        for block in self.blocks:
            owns, shares = len(block.own_max_step), len(block.shared_max_step)
            yield block, own[:owns], shared[:shares]
            own, shared = own[owns:], shared[shares:]

    def one_fit(self, theta: FloatArray) -> Iterator[tuple[Block, FloatArray, FloatArray]]:
        for block, own, shared in self.split(theta[None]):
            yield block, own[:, 0, :, 0], shared[:, 0, 0, 0]

    def join(self, estimates: Sequence[Estimates], coefficients: FloatArray) -> FloatArray:
        """The reverse of `split`."""
        trials = len(coefficients)
        own = [np.asarray(own).swapaxes(0, 1).reshape(trials, -1) for own, _ in estimates]
        shared = [values + np.zeros(trials) for _, each in estimates for values in each]
        return np.column_stack([*own, *shared, coefficients])

    def coefficients(self, theta: FloatArray) -> FloatArray:
        terms = len(self.prior.design)
        table = np.zeros((len(theta), self.classes * terms))
        table[:, terms:] = theta[:, self.shared_end :]
        return table.reshape(-1, self.classes, terms)

    def in_order(self, theta: FloatArray) -> FloatArray:
        """One trial, with its classes sorted as the first block ranks them."""
        block, *its = next(self.one_fit(theta))
        order = np.argsort(block.rank(block.describe(*its)))
        own = theta[: self.own_end].reshape(-1, self.classes)[:, order]
        table = self.coefficients(theta[None])[0, order]
        shared = theta[self.own_end : self.shared_end]
        return np.concatenate([own.ravel(), shared, (table[1:] - table[0]).ravel()])

    def describe(self, theta: FloatArray) -> Parameters:
        """One trial's parameters in the data's units, with the classes' own first."""
        described = [block.describe(*its) for block, *its in self.one_fit(theta)]
        named = self.merged(described).items()
        parameters = dict(sorted(named, key=lambda item: np.ndim(item[1]) == 0))
        return parameters | self.prior.describe(self.coefficients(theta[None])[0])

    def to_limits(self, theta: FloatArray) -> FloatArray:
        """One trial, with any parameter that would drift for ever put at its limit."""
        members = self.e_step(theta[None], self.weights).members
        own = [block.to_limits(own, members) for block, own, _ in self.split(theta[None])]
        return np.concatenate([np.concatenate(own).ravel(), theta[self.own_end :]])

    def merged(self, by_block: Sequence[Any]) -> dict[str, Any]:
        """One dict from one for each block."""
        return {
            name + ending: value
            for ending, named in zip(self._endings, by_block, strict=True)
            for name, value in named.items()
        }

    @cached_property
    def _endings(self) -> list[str]:
        """Blocks that share a parameter's name add their place in the list to theirs."""
        anywhere = self.one_fit(np.zeros(self.free_parameters))
        names = [[*block.describe(*its)] for block, *its in anywhere]
        times = Counter(name for own in names for name in own)
        clashes = (any(times[name] > 1 for name in own) for own in names)
        return [f"_{place}" * clash for place, clash in enumerate(clashes, 1)]

    # The likelihood.

    def log_densities(self, theta: FloatArray) -> FloatArray:
        if self.rows > PIECE:
            return np.dstack([piece.log_densities(theta) for _, piece in self.pieces])
        return _total([block.log_densities(*its) for block, *its in self.split(theta)])

    def e_step(
        self,
        theta: FloatArray,
        weights: FloatArray | None = None,
        log_f: FloatArray | None = None,
    ) -> EStep:
        """Without `weights`, `members` are the posteriors themselves."""
        log_f = self.log_densities(theta) if log_f is None else log_f
        log_prior = self.prior.log_chances(self.coefficients(theta))
        members, log_sum = shares_and_log_sum(log_f + log_prior, axis=1)
        expected = np.exp(log_prior)
        if entries := [e[0] for b, *its in self.split(theta) if (e := b.entry(*its))]:
            # Each likelihood is divided by Σ π_k S_k(entry), the chance of being seen.
            expected, log_seen = shares_and_log_sum(log_prior + sum(entries), axis=1)
            log_sum -= log_seen
        if weights is not None:
            members *= weights[:, None]
        total = (log_sum[:, 0] * (self.weights if weights is None else weights)).sum(axis=1)
        return EStep(total, members, log_sum[:, 0], log_f, log_prior, expected)

    def m_step(self, theta: FloatArray, members: FloatArray) -> FloatArray:
        estimates = []
        for place, (block, *its) in enumerate(self.split(theta)):
            sums = [
                p.blocks[place].sums(*its, members[..., rows]) for rows, p in self.pieces
            ]
            estimates.append(block.m_step(*its, _total(sums)))
        return self.join(estimates, self.prior.m_step(members, self.coefficients(theta)))

    def gradient(
        self, theta: FloatArray, weights: FloatArray
    ) -> tuple[FloatArray, FloatArray, FloatArray]:
        """The log-likelihood, its gradient, and the members.

        The gradient of log Σ π f is the posterior mean of the gradients of log π f.
        """
        if self.rows > PIECE:
            each = [piece.gradient(theta, weights[:, rows]) for rows, piece in self.pieces]
            heights, gradients, members = zip(*each, strict=True)
            return _total(heights), _total(gradients), np.dstack(members)
        found: list[Any] = [
            (b.log_densities(*its), ()) if isinstance(b, EMBlock) else b.differentiate(*its)
            for b, *its in self.split(theta)
        ]
        at = self.e_step(theta, weights, _total([log_f for log_f, _ in found]))
        estimates: list[Estimates] = []
        for (block, own, shared), (_, each) in zip(self.split(theta), found, strict=True):
            if isinstance(block, EMBlock):
                slopes = block.gradient(own, shared, block.sums(own, shared, at.members))
            else:
                slopes = _weighted_sums(at.members, each)
            if entry := block.entry(own, shared):
                slopes -= _weighted_sums(at.expected * weights[:, None], entry[1])
            estimates.append((slopes[: len(own)], slopes[len(own) :].sum(axis=(2, 3))))
        gradient = self.join(estimates, self.prior.gradient(at.members, at.expected))
        return at.log_likelihood, gradient, at.members

    def scores(self, theta: FloatArray) -> FloatArray:
        """Each subject's own gradient: trials × parameters × subjects. Only for a piece."""
        found = [block.differentiate(*its) for block, *its in self.split(theta)]
        at = self.e_step(theta, None, _total([log_f for log_f, _ in found]))
        by_own, by_shared = [], []
        for (block, own, shared), (_, each) in zip(self.split(theta), found, strict=True):
            slopes = [at.members * slope for slope in each]
            if entry := block.entry(own, shared):
                slopes = [
                    s - at.expected * e for s, e in zip(slopes, entry[1], strict=True)
                ]
            by_own += slopes[: len(own)]
            by_shared += [slope.sum(axis=1, keepdims=True) for slope in slopes[len(own) :]]
        surplus = at.members - at.expected
        by_log_odds = [surplus[:, [k]] * self.prior.design for k in range(1, self.classes)]
        return np.hstack([*by_own, *by_shared, *by_log_odds])

    def score_products(self, theta: FloatArray, weights: FloatArray) -> FloatArray:
        """Σ weight × score × score′, for each trial."""
        products = np.zeros((len(theta), self.free_parameters, self.free_parameters))
        for rows, piece in self.pieces:
            size = max(1, SCORE_CELLS // (self.free_parameters * piece.rows))
            for batch in (slice(n, n + size) for n in range(0, len(theta), size)):
                scores, weight = piece.scores(theta[batch]), of_trials(weights, batch)
                products[batch] += scores * weight[:, None, rows] @ scores.swapaxes(1, 2)
        return products

    def prevalence(self, theta: FloatArray, weights: FloatArray) -> FloatArray:
        """Trials × classes: the mean of the subjects' priors."""
        prior = np.exp(self.prior.log_chances(self.coefficients(theta)))
        if not self.prior.varies:
            return prior[..., 0]
        return (prior @ weights[..., None])[..., 0] / weights.sum(axis=1, keepdims=True)

    @np.errstate(all="ignore")  # a start that overflows is no proper fit
    def start_from(self, membership: FloatArray) -> FloatArray:
        """Trials that roughly fit these memberships, trials × classes × subjects."""
        members = membership * self.weights
        sizes = members.sum(axis=2) + 0.5
        coefficients = np.zeros((len(sizes), self.free_parameters - self.shared_end))
        coefficients[:, :: len(self.prior.design)] = np.log(sizes[:, 1:] / sizes[:, :1])
        return self.join([block.guess(members) for block in self.blocks], coefficients)

    def collapsed(self, theta: FloatArray, members: FloatArray) -> BoolArray:
        """Which trials have a class whose spread is vanishing."""
        each = [block.collapsed(*its, members) for block, *its in self.split(theta)]
        return np.any(each, axis=(0, 2))

    def in_batches(
        self,
        work: Callable[[FloatArray, FloatArray], Sequence[Any]],
        theta: FloatArray,
        weights: FloatArray,
    ) -> Sequence[Any]:
        """`work(theta, weights)`, a few trials at a time, with its results joined up."""
        cells = min(block.batch_cells for block in self.blocks)
        size = max(1, cells // (self.classes * self.rows))
        if len(theta) <= size:
            return work(theta, weights)
        batches = (slice(first, first + size) for first in range(0, len(theta), size))
        parts = [work(theta[batch], of_trials(weights, batch)) for batch in batches]
        return [np.concatenate(column) for column in zip(*parts, strict=True)]


def of_trials(weights: FloatArray, trials: Any) -> FloatArray:
    """The weights for some of the trials."""
    return weights if len(weights) == 1 else weights[trials]


def _total(terms: Sequence[FloatArray]) -> FloatArray:
    return sum(terms[1:], terms[0])


def _weighted_sums(members: FloatArray, slopes: Any) -> FloatArray:
    return np.array([np.einsum("...n,...n", members, each) for each in slopes])[..., None]
