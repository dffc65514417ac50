"""A fitted mixture: its numbers, and what can be done with it."""

from collections.abc import Sequence
from copy import copy
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mixteach.core.checks import FloatArray
from mixteach.display.words import counted, series
from mixteach.models import summary
from mixteach.models.information import standard_errors
from mixteach.models.likelihood import Likelihood
from mixteach.models.model import Classes, Model, Parameters
from mixteach.models.optimise import FINAL_TOLERANCE, maximise
from mixteach.models.plots import draw_fit
from mixteach.models.refits import Refits, refit
from mixteach.models.slivers import passed_over_note, sliver_notes
from mixteach.posteriors import Posteriors

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure


class Findings(NamedTuple):
    """How the search went. `rivals` and `higher` are other optima that it found."""

    converged: bool
    starts: int
    starts_agreed: int
    penalty: float  # for slivers
    rivals: FloatArray  # nearly as good, and no slivers
    higher: FloatArray | None  # with a sliver


class Fit:
    """A mixture, fitted by maximum likelihood.

    `posterior`, `log_densities` and `prior` are subjects × classes, in the order of
    `ids`. `parameters` maps names to numbers, or to arrays with a row per class.
    Of `starts` starting points, `starts_agreed` reached this optimum.
    """

    def __init__(self, likelihood: Likelihood, theta: FloatArray, found: Findings) -> None:
        self._likelihood, self._found = likelihood, found
        self._theta = theta = likelihood.in_order(theta)
        self.model = likelihood.model
        self.converged, self.starts, self.starts_agreed, self.penalty = found[:4]
        self.class_names = tuple(f"class {k + 1}" for k in range(likelihood.classes))
        at = likelihood.e_step(theta[None], np.ones(likelihood.weights.shape))
        self.posterior, self.log_densities = at.members[0].T, at.log_f[0].T
        self.prior = np.broadcast_to(np.exp(at.log_prior[0].T), self.posterior.shape)
        self.prevalence = likelihood.prevalence(theta[None], likelihood.weights)[0]
        self.parameters = likelihood.describe(theta)
        self.subject_count = float(self.model.weights.sum())
        self.log_likelihood = float((at.log_marginal[0] * self.model.weights).sum())
        self.free_parameters = len(theta)
        self.bic = float(len(theta) * np.log(self.subject_count) - 2 * self.log_likelihood)

    @property
    def ids(self) -> "pd.Index":
        """Who each row is: a table's sorted ids, a Series' index, or else 0, 1, 2…"""
        return self.model.subjects.index

    @property
    def standard_errors(self) -> Parameters:
        """Shaped like `parameters`, with NaN for those in `on_boundary`."""
        return {name: self._errors[name] for name in self.parameters}

    @property
    def prevalence_standard_errors(self) -> FloatArray:
        return self._errors["prevalence"]

    @property
    def on_boundary(self) -> list[str]:
        """The parameters that have no standard error, as they are at the end of their
        range or the data do not determine them.
        """
        return [
            row.name + (f" in {self.class_names[k]}" if len(row.errors) > 1 else "")
            for row in self._rows()
            for k in np.flatnonzero(np.isnan(row.errors))
        ]

    @cached_property
    def passed_over(self) -> "Fit | None":
        """An optimum with a higher likelihood, which was not chosen as it has a sliver."""
        if self._found.higher is None:
            return None
        end = maximise(self._likelihood, self._found.higher[None], FINAL_TOLERANCE)
        if not (end.proper[0] and end.log_likelihood[0] > self.log_likelihood + 0.005):
            return None
        found = Findings(bool(end.converged[0]), 1, 1, end.penalty[0], end.theta[:0], None)
        return Fit(self._likelihood, end.theta[0], found)

    @property
    def notes(self) -> list[str]:
        """What the reader of this fit should know. They are shown under its table."""
        notes = self.model.notes(self._classes())
        notes += sliver_notes(self._likelihood, self._theta, self.class_names)
        if (higher := self.passed_over) is not None:
            notes.append(passed_over_note(higher._likelihood, higher._theta))
        if boundary := self.on_boundary:
            notes.append(
                "On a boundary or not determined by the data, and so with no standard "
                f"error: {series(boundary, 8)}."
            )
        return notes

    def as_posteriors(self) -> Posteriors:
        """The posteriors with their ids, as corrections and reports take them."""
        model = self.model
        inputs = [(f"the fit's own {name}", v) for name, v in model.record().items()]
        counted_rows = bool((model.weights != 1).any())
        return Posteriors(
            self.posterior,
            model.subjects,
            "the fit",
            weights=model.weights if counted_rows else None,
            weight_type="frequency" if counted_rows else None,
            inputs=inputs,
            named_classes=self.class_names,
        )

    def named(self, *names: str | Sequence[str]) -> "Fit":
        """This fit with a name for each class, in order: `fit.named("slow", "fast")`."""
        given = [str(name) for name in np.hstack([*names, np.array([], str)])]
        if not len(given) == len(set(given)) == len(self.prevalence):
            raise ValueError(
                f"names are {given}; give {len(self.prevalence)} different names, one for "
                "each class in order."
            )
        renamed = copy(self)
        renamed.class_names = tuple(given)
        return renamed

    def classify(self, data: Any, **options: Any) -> "pd.DataFrame":
        """Posteriors for subjects laid out as in the fit, with its parameters held fixed.

        Growth and joint fits take `until=`, a time or a Series of times by id, to use only
        what was known by then. A joint fit takes `marker_only=True`, to leave survival out.
        """
        import pandas as pd

        if unknown := sorted(set(options) - set(self.model.record_options)):
            known = ", ".join(self.model.record_options) or "none"
            raise ValueError(
                f"{unknown[0]} is not an option of this fit; it takes {known}."
            )
        new = Likelihood(self.model.for_new(data, **options), len(self.prevalence))
        tau = new.e_step(self._theta[None], np.ones(new.weights.shape)).members[0].T
        return pd.DataFrame(
            tau, index=new.model.subjects.index, columns=list(self.class_names)
        )

    def refit(self, counts: ArrayLike, afresh: bool = False) -> Refits:
        """Fit again to bootstrap resamples, choosing among optima as this fit did.

        `counts` is resamples × subjects: how often each subject was drawn. With `afresh`,
        each starts only from an even split of the subjects.
        """
        optima = np.vstack([self._theta, self._found.rivals])
        return refit(self._likelihood, optima, counts, afresh)

    def simulated_model(self, seed: int | np.random.Generator = 0) -> Model:
        """A study of the same design, drawn from this fit, to pass to `fit_mixture`."""
        own, shared = self._likelihood.split(self._theta[None])
        random = np.random.default_rng(seed)
        return self.model.simulate(own[:, 0, :, 0], shared[:, 0, 0, 0], self.prior, random)

    def plot(self, ax: Any = None, part: str | None = None) -> "Figure":
        """Draw the fit against the data, on a new figure or on the axes `ax`.

        A joint fit has two parts, "trajectories" and "survival". Give it two axes, or
        name the one to draw.
        """
        return draw_fit(self.model, self._classes(), ax, part)

    def to_frame(self) -> "pd.DataFrame":
        """A row per parameter, with each class's estimate and its standard error."""
        return summary.as_frame(self._rows(), self.class_names)

    @cached_property
    def _errors(self) -> Parameters:
        return standard_errors(self._likelihood, self._theta)

    def _classes(self) -> Classes:
        return Classes(self.class_names, self.prevalence, self.parameters, self.posterior)

    def _rows(self) -> list[summary.Row]:
        values = {"prevalence": self.prevalence} | self.parameters
        return list(summary.rows_of(values, self._errors, self.model.labels))

    def _summary(self) -> tuple[str, list[summary.Row], Sequence[str], list[str]]:
        subjects = counted(self.subject_count, "subject")
        title = f"{self.model.name}, {subjects}: estimates (standard errors)"
        ending = "converged" if self.converged else "NOT converged: try fewer classes"
        lines = [
            f"log-likelihood {self.log_likelihood:.2f}, BIC {self.bic:.1f}; {ending}",
            f"{self.starts_agreed} of {self.starts} starts reached this optimum",
        ]
        return title, self._rows(), self.class_names, lines + self.notes

    def __repr__(self) -> str:
        return summary.as_text(*self._summary())

    def _repr_html_(self) -> str:
        return summary.as_html(*self._summary())
