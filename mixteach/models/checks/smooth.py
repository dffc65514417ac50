"""Are the classes only steps along one smooth scale? Fit a model that says so, and see.

It has a single class, in which subjects differ by degree. Each block has its own form of
that, and one with random effects is smooth as it stands.
"""

from typing import Any

import numpy as np

from mixteach.core.checks import FloatArray
from mixteach.core.logspace import shares_and_log_sum
from mixteach.models.blocks.block import Block, Derivatives, Estimates
from mixteach.models.blocks.gaussian import MAX_CORRELATED, Gaussian
from mixteach.models.blocks.items import Items
from mixteach.models.checks.finding import CLEAR, Finding, Fitted

LEVELS = np.linspace(-4.5, 4.5, 31)  # of a standard normal trait
LOG_SHARES = -(LEVELS**2) / 2 - np.log(np.exp(-(LEVELS**2) / 2).sum())


def smooth_scale(fit: Fitted) -> Finding:
    if fit.mixture.classes == 1:
        return Finding(None, "One class has no steps.")
    blocks, kinds = zip(*map(_smooth, fit.mixture.blocks), strict=True)
    if (rival := fit.rival(kinds[0], blocks, 1)) is None:
        return Finding(None, "No model of one smooth scale could be fitted.")
    better = rival.bic < fit.bic - CLEAR
    verdict = "may be only steps on" if better else "fit as well as, or better than,"
    return Finding(
        better,
        f"The classes {verdict} one smooth scale: {rival.change} has a BIC of "
        f"{rival.bic:.1f}, against {fit.bic:.1f}.",
        "These data do not show that they are kinds. Report both readings.",
    )


def _smooth(block: Block) -> tuple[Block, str]:
    if isinstance(block, Items):
        return Trait(block), "a single trait behind the answers"
    if isinstance(block, Gaussian) and block.size == 1:
        return Hump(block), "a single skewed hump"
    if isinstance(block, Gaussian) and block.size <= MAX_CORRELATED:
        cloud = Gaussian(block.columns, correlated=True).taking(block.data.x, block)
        return cloud, "a single cloud of correlated values"
    return block, "a single class"


class _Smooth(Block):
    """Another density for a block's data. It is only ever fitted, and never reported."""

    def __init__(self, source: Any) -> None:
        self.source = source

    def of(self, rows: Any) -> Any:
        return type(self)(self.source.of(rows))

    def features(self) -> FloatArray:
        return self.source.features()

    def patterns(self) -> np.ndarray | None:
        return self.source.patterns()

    needs = read = describe = simulate = record = None  # type: ignore[assignment]


class Hump(_Smooth):
    """Jones and Pewsey's curve: sinh(δ asinh((z − centre) / width) − skew) is normal."""

    own_max_step = (1.0, 1.0, 0.5, 0.5)

    def log_densities(self, own: FloatArray, shared: FloatArray) -> FloatArray:
        centre, log_width, skew, log_delta = own
        u = (self.source.form.z[0] - centre) / np.exp(log_width)
        inner = np.exp(log_delta) * np.arcsinh(u) - skew
        log_slope = np.log(np.cosh(inner)) + log_delta - log_width - np.log1p(u**2) / 2
        log_f = log_slope - np.sinh(inner) ** 2 / 2 + self.source.data.constant
        return np.where(np.isnan(self.source.form.z[0]), 0, log_f)

    def guess(self, members: FloatArray) -> Estimates:
        return np.zeros((4, len(members), 1, 1)), []


class Trait(_Smooth):
    """Item response theory: the log-odds of passing a category are a + b × trait, with an
    a for each category and a b for each item."""

    def __init__(self, source: Items) -> None:
        super().__init__(source)
        _, self.item = np.unique(source.choices[0], return_inverse=True)
        self.own_max_step = [1.0] * (len(self.item) + self.item.max() + 1)

    def differentiate(self, own: FloatArray, shared: FloatArray) -> Derivatives:
        a, b = np.split(own[:, :, 0].swapaxes(0, 1), [len(self.item)], axis=1)
        log_odds = a + b[:, self.item] * LEVELS  # trials × choices × levels
        took, passed = np.split(self.source.data.made.astype(float), 2)
        asked, log_take = took + passed, -np.logaddexp(0, log_odds)
        log_terms = log_take.swapaxes(1, 2) @ asked + log_odds.swapaxes(1, 2) @ passed
        posterior, log_f = shares_and_log_sum(log_terms + LOG_SHARES[:, None], axis=1)
        chance = np.exp(log_odds + log_take)
        by_a = passed - asked * (chance @ posterior)
        by_b = passed * (LEVELS @ posterior)[:, None] - asked * (
            chance * LEVELS @ posterior
        )
        by_b = (self.item == np.unique(self.item)[:, None]) @ by_b
        return log_f, np.hstack([by_a, by_b]).swapaxes(0, 1)[:, :, None]

    def guess(self, members: FloatArray) -> Estimates:
        # Items may be worded either way round, so the slopes follow their main component.
        features = self.features()
        loadings = np.linalg.eigh(features @ features.T)[1][:, -1]
        own = np.append(np.zeros(len(self.item)), np.sign(np.bincount(self.item, loadings)))
        return own.reshape(-1, 1, 1, 1) + np.zeros((len(members), 1, 1)), []
