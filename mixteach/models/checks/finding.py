"""What a check is given, and what it says."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mixteach.core.checks import FloatArray
from mixteach.models.blocks.block import NoProperFit
from mixteach.models.mixture import Mixture
from mixteach.models.optimise import maximise
from mixteach.models.search import FINAL_TOLERANCE, best_fit

CLEAR, STRONG = 2.0, 6.0  # gaps in BIC


class Finding(NamedTuple):
    """`raised` is None if the check does not apply. `advice` is for one that is raised."""

    raised: bool | None
    text: str
    advice: str = ""

    def __str__(self) -> str:
        return f"{self.text} {self.advice}" if self.raised else self.text


class Fitted(NamedTuple):
    """A model at its optimum. `change` says how it differs from the user's."""

    mixture: Mixture
    theta: FloatArray
    bic: float
    change: str = ""

    @property
    def posterior(self) -> FloatArray:
        """Classes × subjects."""
        return self.mixture.e_step(self.theta[None]).members[0]

    def rival(
        self, change: str, blocks: Sequence, classes: int, log_jacobian: float = 0
    ) -> "Fitted | None":
        """Another model of the same data, by the usual search and from this fit's classes.

        `log_jacobian` puts the density of transformed data back on the data's scale.
        """
        other = self.mixture.but(blocks=blocks, classes=classes)
        subjects = other.weights.sum()
        if subjects <= other.free_parameters:
            return None
        try:
            if len(blocks) == 1:
                blocks[0].require_identified(classes)
            found = best_fit(other, None if classes > 1 else 3, 0)
        except NoProperFit:
            return None
        other, best = found.mixture, found.optima
        if classes == self.mixture.classes:
            near = maximise(other, other.start_from(self.posterior[None]), FINAL_TOLERANCE)
            best = near if near.merit[0] > best.merit[0] else best
        if best.penalty[0] > STRONG:  # a handful of subjects is no class
            return None
        height = best.log_likelihood[0] + log_jacobian
        bic = other.free_parameters * np.log(subjects) - 2 * height
        return Fitted(other, best.theta[0], float(bic), change)
