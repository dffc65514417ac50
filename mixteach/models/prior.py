"""Each subject's chance of each class, before their record is seen.

The log-odds of each class against the first are linear in the subject's covariates.
`coefficients` are trials × classes × terms, and the first class's are 0.
"""

from typing import NamedTuple

import numpy as np

from mixteach.core.checks import FloatArray, IntArray
from mixteach.core.logspace import log_sum_exp
from mixteach.models.blocks.block import Parameters, covariates_of, effects
from mixteach.tables import Study, Terms

LOG_ODDS_MAX_STEP = 2.0


class Prior(NamedTuple):
    terms: Terms | None = None
    design: FloatArray = np.ones((1, 1))  # terms × subjects; the first term is 1

    def read(self, study: Study) -> "Prior":
        """For this study's subjects. The first study sets the terms."""
        if not study.covariates:
            return self
        terms = self.terms or study.terms(study.covariates)
        columns = covariates_of(study, study.covariates)
        return Prior(terms, terms.of(columns, study.subjects.count))

    @property
    def varies(self) -> bool:
        return len(self.design) > 1

    def of(self, rows: IntArray | slice) -> "Prior":
        return self._replace(design=self.design[:, rows]) if self.varies else self

    def log_chances(self, coefficients: FloatArray) -> FloatArray:
        """Trials × classes × subjects, or × 1 if all subjects have the same."""
        log_odds = coefficients @ self.design if self.varies else coefficients
        return log_odds - log_sum_exp(log_odds, axis=1, keepdims=True)

    def gradient(self, members: FloatArray, expected: FloatArray) -> FloatArray:
        """For the later classes: who is in each, less who was `expected` to be."""
        if expected.shape[2] == 1:
            members = members.sum(axis=2, keepdims=True)
        surplus = (members - expected * members.sum(axis=1, keepdims=True))[:, 1:]
        if self.varies:
            return (surplus @ self.design.T).reshape(len(members), -1)
        return surplus.sum(axis=2)

    def m_step(self, members: FloatArray, coefficients: FloatArray) -> FloatArray:
        """For the later classes: their shares or, with covariates, one Newton step."""
        if not self.varies or members.shape[1] == 1:
            sizes = members.sum(axis=2) + 1e-300
            return np.log(sizes[:, 1:] / sizes[:, :1])
        chances = np.exp(self.log_chances(coefficients))
        gradient, later = self.gradient(members, chances), chances[:, 1:]
        trials, size = gradient.shape
        # The information is Σ weight × (diag π − ππ′) ⊗ xx′.
        spread = np.eye(later.shape[1])[..., None] - later[:, None]
        spread *= (later * members.sum(axis=1, keepdims=True))[:, :, None]
        information = (spread[..., None, :] * self.design) @ self.design.T
        information = np.nan_to_num(information).swapaxes(2, 3).reshape(trials, size, size)
        step = np.linalg.solve(information + 1e-6 * np.eye(size), gradient[..., None])[
            ..., 0
        ]
        step /= np.maximum(1, abs(step).max(axis=1, keepdims=True) / LOG_ODDS_MAX_STEP)
        return coefficients[:, 1:].reshape(trials, size) + step

    def describe(self, coefficients: FloatArray) -> Parameters:
        """One fit's coefficients in the covariates' units."""
        if self.terms is None:
            return {}
        at_zero, each = effects("log_odds", self.terms, coefficients[:, 1:].T)
        return {"log_odds": coefficients[:, 0] + at_zero} | each
