"""BCH class means, adjusted for covariates: an analysis of covariance.

    outcome = μ_class + γ′(x − mean x) + error

This is weighted least squares on a table that lists each subject once in every class, with
their BCH weights. So γ is the regression within the classes, and μ_k is class k's BCH mean
of the outcome, less γ′ times its BCH mean of x − mean x. Shapes use B studies, K classes,
P terms and N subjects.
"""

from dataclasses import replace
from functools import cached_property

import numpy as np
from scipy.special import stdtrit

from mixteach.core.checks import FloatArray
from mixteach.display.words import series
from mixteach.inference import skew
from mixteach.inference.bch import bch_estimates, bch_intervals
from mixteach.inference.estimates import Estimates, IntervalEstimates, quantities
from mixteach.inference.labels import LabelMeans
from mixteach.inference.studies import Studies, dot, effective_size
from mixteach.tables import InputError, Terms

NO_VARIANCE = 1e-9  # of a term within the classes, where its variance in all is 1
SPARE_UNITS = 3  # subjects or clusters, beyond one for each coefficient


class Adjusted:
    def __init__(self, studies: Studies, terms: Terms) -> None:
        self.studies, self.terms, outcome = studies, terms, studies.outcome
        self.weight = studies.weights / studies.weights.sum(1, keepdims=True).clip(1e-300)
        self.x = terms.x[1:] - (self.weight @ terms.x[1:].T)[..., None]  # (B, P, N)
        self.bch = np.nan_to_num(studies.unmixing) @ studies.share  # (B, K, N)
        self.x_means, y_means = self.bch @ self.x.swapaxes(1, 2), dot(self.bch, outcome)
        self.sizes = dot(studies.tau, self.weight)
        # Products within the classes are those in all, less those between the classes.
        weighted = self.x * self.weight[:, None]
        between = self.x_means.swapaxes(1, 2) * self.sizes[:, None]
        within = weighted @ self.x.swapaxes(1, 2) - between @ self.x_means
        self.variances, self.axes = np.linalg.eigh(within)
        # A resample may lack a rare category, which then gets no effect.
        scales = 1 / np.where(self.variances > NO_VARIANCE, self.variances, np.inf)
        self.inverse = self.axes * scales[:, None] @ self.axes.swapaxes(1, 2)
        self.slopes = dot(self.inverse, dot(weighted, outcome) - dot(between, y_means))
        self.means = y_means - dot(self.x_means, self.slopes)
        self.explained = (self.slopes[:, None] @ self.x)[:, 0]

    @property
    def values(self) -> FloatArray:
        """The means, their contrasts, and each term's effect; NaN if a study has none."""
        contrasted = self.means @ quantities(self.means.shape[1]).T
        found = np.hstack([contrasted, self.slopes @ self.terms.to_own_units[1:, 1:]])
        usable = self.studies.solvable & (self.variances[:, 0] > -NO_VARIANCE)
        return np.where(usable[:, None], found, np.nan)

    def require_an_answer(self) -> None:
        """Refuse a single study that cannot tell the covariates from the classes."""
        coefficients = self.means.shape[1] + self.slopes.shape[1]
        kind = "subject" if self.studies.design.clusters is None else "cluster"
        if self._units < coefficients + SPARE_UNITS:
            raise InputError(
                f"{self._units:.0f} {kind}s are too few for {coefficients} coefficients",
                "adjust for fewer covariates",
            )
        if self.variances[0, 0] <= NO_VARIANCE:
            part = (
                abs(self.axes[0, :, 0] @ self.terms.to_own_units[1:, 1:])
                * self.terms.change
            )
            names = np.array(self.terms.names[1:])[part > 0.2 * part.max()].tolist()
            raise InputError(
                f"Once classification error is allowed for, the class all but fixes "
                f"{series(names, 8)}, so its effect cannot be told from the class's",
                "leave that out of adjust",
            )
        if (freedom := self._slope_freedom[0]).min() < 0.5:
            term = self.terms.names[1 + freedom.argmin()]
            raise InputError(
                f"The effect of {term} rests on one {kind}",
                "merge a rare category with another, or check an extreme value",
            )

    @cached_property
    def _slope_freedom(self) -> FloatArray:
        """(B, P): one less than the number of subjects or clusters that each effect rests
        on, in effect. For a rare category, those are its members."""
        design, own = self.studies.design, self.terms.to_own_units[1:, 1:].T @ self.inverse
        pull = (own @ self.x) ** 2 * self.weight[:, None]
        shares = design.by_unit(pull / pull.sum(axis=2, keepdims=True))
        return effective_size(shares) - 1

    @cached_property
    def _units(self) -> float:
        """How many independent subjects or clusters the first study has."""
        studies, counts = self.studies, self.studies.design.frequencies
        rows = (studies.weights[0] > 0) * (1 if counts is None else counts)
        return min(studies.most_freedom + 1, rows.sum())

    @cached_property
    def labels(self) -> LabelMeans:
        """Of the outcome less what the covariates explain."""
        return LabelMeans(
            replace(self.studies, outcome=self.studies.outcome - self.explained)
        )

    @cached_property
    def _influence(self) -> FloatArray:
        """(B, K + P, N): how far each subject moves each mean, and then each slope."""
        tau, z = self.studies.tau, self.studies.outcome - self.explained
        x_means, weight = self.x_means.swapaxes(1, 2), self.weight[:, None]
        # A subject moves a BCH mean by how far they lie from what their posterior predicts.
        on_means = self.bch * (z[:, None] - self.means[:, None] @ tau)
        x_gaps, totals = self.x - x_means @ tau, (self.sizes * self.means)[:, None]
        on_products = (
            weight * (self.x * z[:, None] - (x_means * self.means[:, None]) @ tau)
            - x_gaps * (totals @ self.bch)
            - (x_means * self.sizes[:, None]) @ on_means
        )
        on_slopes = self.inverse @ on_products
        on_means += weight * self.explained[:, None] - self.x_means @ on_slopes
        return np.concatenate([on_means, on_slopes], axis=1)

    def _covariance(self, counted: FloatArray | float = 1.0) -> FloatArray:
        """A sandwich, from the subjects that are `counted`, enlarged for small samples."""
        studies, terms = self.studies, self.slopes.shape[1]
        small_class = np.sqrt(1 + 1 / self.labels.freedom)[:, None] @ studies.assigned
        parts = studies.design.by_unit(self._influence * small_class * counted)
        spare = self._units - self.means.shape[1]
        return parts @ parts.swapaxes(1, 2) * spare / (spare - terms)

    def estimates(self) -> Estimates:
        """The means, with a variance that holds the posteriors fixed."""
        studies, classes = self.studies, self.means.shape[1]
        parts = [self._covariance(studies.assigned[:, [k]]) for k in range(classes)]
        return Estimates(
            self.means,
            self._covariance()[:, :classes, :classes],
            np.stack(parts, axis=1)[..., :classes, :classes],
            self.labels.freedom,
            min(studies.most_freedom, self._units - classes - self.slopes.shape[1]),
        )

    def intervals(self, level: float) -> IntervalEstimates:
        """For each of the `values`."""
        estimates, classes = self.estimates(), self.means.shape[1]
        plain = estimates.summarise(level)
        unskewed = bch_estimates(self.labels).summarise(level).reach
        room = skew.room_for_the_tail(bch_intervals(self.labels, level), unskewed)
        units, of_slopes = (
            self.terms.to_own_units[1:, 1:],
            self._covariance()[:, classes:, classes:],
        )
        errors = np.sqrt(np.einsum("ij,bik,kj->bj", units, of_slopes, units))
        critical = stdtrit(
            self._slope_freedom.clip(1, estimates.most_freedom), (1 + level) / 2
        )
        reach = np.sqrt(plain.reach**2 + room), np.dstack([critical * errors] * 2)
        return IntervalEstimates.reaching(
            self.values, np.hstack([plain.errors, errors]), np.hstack(reach)
        )

    def of_labels(self) -> "Adjusted":
        """The same analysis of the assigned classes, as if they were the true ones."""
        studies = self.studies
        certain = studies.assigned.swapaxes(1, 2)
        hard = Studies.stack(
            certain, studies.outcome, studies.weights, design=studies.design
        )
        return Adjusted(hard, self.terms)
