"""A fitted mixture: its numbers, its table, and what can be done with it."""

from dataclasses import dataclass
from html import escape
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from mixteach.core.bayes import log_likelihood, posterior
from mixteach.core.checks import FloatArray, as_numbers, refuse_rows
from mixteach.display.table import text_table
from mixteach.models.climb import climb
from mixteach.models.likelihood import Likelihood
from mixteach.models.model import BoolArray
from mixteach.models.starts import Starts

if TYPE_CHECKING:
    import pandas as pd

REFIT_TOLERANCE = 1e-6


@dataclass(frozen=True, eq=False)
class Refits:
    """One fit per resample. Classes keep the labels they started with, and may swap.

    A refit that collapsed or did not converge holds the original fit's values.
    """

    prevalence: FloatArray  # resamples × classes
    posterior: FloatArray  # resamples × original subjects × classes
    log_likelihood: FloatArray  # of each resample
    succeeded: BoolArray


class Fit:
    """The maximum-likelihood fit of a mixture.

    `posterior`, `log_densities` and `prior` are subjects × classes, in the order of
    `ids`. `parameters` maps names to numbers, or to arrays with an entry per class.
    Of `starts` starting points, `starts_agreed` reached this optimum.
    """

    def __init__(
        self,
        likelihood: Likelihood,
        theta: FloatArray,
        converged: bool,
        starts: int,
        starts_agreed: int,
    ) -> None:
        self._likelihood, self._theta = likelihood, theta[None]
        self.converged, self.starts, self.starts_agreed = converged, starts, starts_agreed
        model = likelihood.model
        prior, self.log_densities = _bayes_inputs(likelihood, self._theta)
        self.prior = np.broadcast_to(prior, self.log_densities.shape)
        self.prevalence = np.atleast_2d(prior).mean(axis=0)
        self.posterior = posterior(prior, log_densities=self.log_densities)
        self.log_likelihood = log_likelihood(prior, log_densities=self.log_densities)
        self.free_parameters = len(theta)
        self.bic = float(len(theta) * np.log(len(self.posterior)) - 2 * self.log_likelihood)
        own, shared = likelihood.split(self._theta)
        self.parameters = model.describe(own[:, 0, :, 0], shared[:, 0, 0, 0])
        self.parameters |= model.describe_prior(likelihood.coefficients(self._theta)[0])

    @property
    def ids(self) -> "pd.Index":
        """Who each row is: a table's sorted ids, a Series' index, or else 0, 1, 2…"""
        import pandas as pd

        return pd.Index(self._likelihood.model.ids)

    def classify(self, data: Any, **options: Any) -> "pd.DataFrame":
        """Posteriors for subjects laid out as in the fit, with its parameters held fixed.

        A joint fit also takes `marker_only=True`, to leave survival out, and
        `until=`, a time or one per subject, to use only what was known by then.
        """
        import pandas as pd

        fitted = self._likelihood.model
        if unknown := sorted(set(options) - set(fitted.record_options)):
            known = ", ".join(fitted.record_options) or "none"
            raise ValueError(
                f"{unknown[0]} is not an option of this fit; it takes {known}."
            )
        model = fitted.for_new(data, **options)
        classes = self._likelihood.classes
        prior, log_f = _bayes_inputs(Likelihood(model, classes), self._theta)
        return pd.DataFrame(
            posterior(prior, log_densities=log_f),
            index=model.ids,
            columns=self._class_names(),
        )

    def refit(self, counts: ArrayLike, afresh: bool = False) -> Refits:
        """Fit again to bootstrap resamples, each time starting from this fit.

        `counts` is resamples × subjects: how often each subject was drawn. With `afresh`,
        each starts from an even split of the subjects, and may reach another optimum.
        """
        weights = np.ascontiguousarray(as_numbers(counts, "counts"))
        subjects, classes = self.posterior.shape
        if weights.ndim != 2 or weights.shape[1] != subjects:
            raise ValueError(
                f"counts has shape {weights.shape}; give a row per resample, "
                f"with a count for each of the {subjects} subjects."
            )
        usable = (np.isfinite(weights) & (weights >= 0)).all(axis=1) & weights.any(axis=1)
        refuse_rows("counts", ~usable, lambda _: "give counts of 0 or more, not all 0.")

        likelihood = self._likelihood
        start = self._theta
        if afresh:
            start = likelihood.start_from(Starts(likelihood.model, classes, 0).fresh(1))
        start = np.repeat(start, len(weights), axis=0)
        ends = climb(likelihood, start, REFIT_TOLERANCE, weights)
        succeeded = ends.converged & ends.proper
        theta = np.where(succeeded[:, None], ends.theta, self._theta)
        tau = np.empty((len(theta), subjects, classes))
        heights = np.empty(len(theta))
        for batch in likelihood.batches(len(theta)):
            at = likelihood.evaluate(theta[batch], np.ones(subjects))
            tau[batch] = at.members.swapaxes(1, 2)
            heights[batch] = (at.log_marginal * weights[batch]).sum(axis=1)
        prior = np.exp(likelihood.log_prior(theta))
        prevalence = (prior * weights[:, None]).sum(axis=2) / weights.sum(axis=1)[:, None]
        return Refits(prevalence, tau, heights, succeeded)

    def _class_names(self) -> list[str]:
        return [f"class {k + 1}" for k in range(len(self.prevalence))]

    def _rows(self) -> list[list[str]]:
        """A name, then a cell per class, or one cell for a parameter that they share."""
        rows = [["prevalence", *(f"{share:.3f}" for share in self.prevalence)]]
        for name, values in self.parameters.items():
            rows.append([name, *_readable(np.atleast_1d(values))])
        return rows

    def _title(self) -> str:
        return f"{self._likelihood.model.name}, {len(self.posterior)} subjects"

    def _quality(self) -> str:
        ending = "converged" if self.converged else "NOT converged: try fewer classes"
        return f"log-likelihood {self.log_likelihood:.2f}, BIC {self.bic:.1f}; {ending}"

    def _agreement(self) -> str:
        return f"{self.starts_agreed} of {self.starts} starts reached this optimum"

    def __repr__(self) -> str:
        header = ["", *self._class_names(), ""]
        rows = self._rows()
        for row in rows:
            gaps = len(header) - 1 - len(row)
            row += [""] * gaps + ["(shared)" if gaps else ""]
        table = text_table(header, rows)
        return "\n".join([self._title(), table, self._quality(), self._agreement()])

    def _repr_html_(self) -> str:
        classes = len(self.prevalence)
        head = "".join(f'<th scope="col">{name}</th>' for name in self._class_names())
        body = ""
        for name, *cells in self._rows():
            if len(cells) < classes:
                row = f'<td colspan="{classes}" style="text-align:center">{cells[0]}</td>'
            else:
                row = "".join(f"<td>{cell}</td>" for cell in cells)
            body += f'<tr><th scope="row">{escape(name)}</th>{row}</tr>'
        return (
            f'<p><b>{self._title()}</b></p><table style="margin-left:0">'
            f"<thead><tr><td></td>{head}</tr></thead><tbody>{body}</tbody></table>"
            f"<p>{self._quality()}<br>{self._agreement()}</p>"
        )


def _bayes_inputs(
    likelihood: Likelihood, theta: FloatArray
) -> tuple[FloatArray, FloatArray]:
    """One trial's prior and log densities, laid out as the core takes them."""
    prior = np.exp(likelihood.log_prior(theta))[0].T
    return prior[0] if len(prior) == 1 else prior, likelihood.log_densities(theta)[0].T


def _readable(values: FloatArray) -> list[str]:
    """Three significant figures, or as many more as it takes to tell the classes apart."""
    gap = np.ptp(values)
    extra = int(np.clip(np.log10(abs(values).max() / gap) + 0.5, 0, 12)) if gap else 0
    digits = 3 + extra
    return [
        f"{value:.0f}"
        if 10 ** (digits - 1) <= abs(value) < 1e15
        else f"{value:#.{digits}g}"
        for value in values
    ]
