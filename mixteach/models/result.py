"""A fitted mixture: its numbers, and what can be done with it."""

from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from mixteach.core.checks import FloatArray
from mixteach.display.table import Tabulated
from mixteach.display.words import series
from mixteach.models import plots, summary
from mixteach.models.blocks.block import Classes, Parameters
from mixteach.models.checks.finding import Fitted
from mixteach.models.checks.report import Check
from mixteach.models.information import interval, standard_errors
from mixteach.models.mixture import Mixture
from mixteach.models.new_subjects import read_alike, risk
from mixteach.models.optimise import maximise
from mixteach.models.refits import Refits, as_resamples, refit
from mixteach.models.search import FINAL_TOLERANCE, Found
from mixteach.models.slivers import passed_over_note, sliver_notes
from mixteach.posteriors import Posteriors
from mixteach.tables import Study, asks

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

RIVAL_MARGIN = 25.0  # a resample may prefer an optimum that is this far behind
MOST_SIMULATED = 10_000_000  # subjects


class Fit(Tabulated):
    """A mixture, fitted by maximum likelihood.

    `posterior`, `log_densities` and `prior` are subjects × classes, in the order of
    `ids`. `parameters` maps names to numbers, or to arrays with a row per class.
    Of `starts` starting points, `starts_agreed` reached this optimum.
    """

    def __init__(self, study: Study, asked_for: Mixture, found: Found) -> None:
        self.study = replace(study, place=str)  # lets go of the file, so that it pickles
        self._asked_for, self._found = asked_for, found
        self.mixture = mixture = found.mixture
        best = found.optima.only(0)
        self.theta = theta = mixture.in_order(mixture.to_limits(best.theta))
        self.title, self.weights = mixture.title, mixture.weights[0]
        self.converged, self.penalty = bool(best.converged), float(best.penalty)
        self.starts, self.starts_agreed = found.starts, int(best.starts)
        self.class_names = tuple(f"class {k + 1}" for k in range(mixture.classes))
        at = mixture.e_step(theta[None])
        self.posterior, self.log_densities = at.members[0].T, at.log_f[0].T
        self.prior = np.broadcast_to(np.exp(at.log_prior[0].T), self.posterior.shape)
        self.prevalence = mixture.prevalence(theta[None], mixture.weights)[0]
        self.parameters = mixture.describe(theta)
        self.subject_count = float(round(self.weights.sum()))
        self.log_likelihood, self.free_parameters = float(at.log_likelihood[0]), len(theta)
        self.aic = 2 * len(theta) - 2 * self.log_likelihood
        self.bic = float(len(theta) * np.log(self.subject_count) - 2 * self.log_likelihood)

    @property
    def ids(self) -> "pd.Index":
        """Who each row is: the table's ids or row labels, sorted if it holds visits."""
        return self.study.subjects.index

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
        if self._found.highest is None:
            return None
        end = maximise(self._asked_for, self._found.highest[None], FINAL_TOLERANCE)
        if not (end.proper[0] and end.log_likelihood[0] > self.log_likelihood + 0.005):
            return None
        return Fit(self.study, self._asked_for, Found(self._asked_for, end, 1, None))

    @property
    def notes(self) -> list[str]:
        """What the reader of this fit should know. They are shown under its table."""
        notes = [
            note for block, classes in self._by_block() for note in block.notes(classes)
        ]
        if self.mixture is not self._asked_for:
            notes.append(
                "The variances were made equal, as unequal ones fitted only with a sliver."
            )
        subjects = self.study.subjects
        notes += sliver_notes(self.mixture, self.theta, subjects, self.class_names)
        if (higher := self.passed_over) is not None:
            notes.append(passed_over_note(higher.mixture, higher.theta, subjects))
        if boundary := self.on_boundary:
            notes.append(
                "On a boundary or not determined by the data, and so with no standard "
                f"error: {series(boundary, 8)}."
            )
        if self._sampled:
            notes.append("The standard errors are sandwich ones, for sampling weights.")
        return notes

    def as_posteriors(self) -> Posteriors:
        """The posteriors with their ids, as corrections and reports take them."""
        study = self.study
        record = [each for block in self.mixture.blocks for each in block.record().items()]
        record += [
            (f"covariate {n}", study.per_subject(n).values) for n in study.covariates
        ]
        return Posteriors(
            self.posterior,
            study.subjects,
            "the fit",
            weights=study.given_weights if study.weight_type else None,
            weight_type=study.weight_type,
            named_classes=self.class_names,
            inputs=[(f"the fit's own {name}", values) for name, values in record],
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

    @asks
    def classify(
        self, table: Any, *, until: Any = None, marker_only: bool = False
    ) -> "pd.DataFrame":
        """Posteriors for subjects laid out as in the fit, with its parameters held fixed.

        `until` keeps only what was known by then: a time, a Series of times by id, or a
        dict of those by time column. `marker_only` leaves survival out.
        """
        import pandas as pd

        new, subjects = read_alike(self.mixture, self.study, table, until, marker_only)
        tau = new.e_step(self.theta[None]).members[0].T
        return pd.DataFrame(tau, subjects.index, list(self.class_names))

    @asks
    def risk(self, table: Any, within: float, *, until: Any = None) -> "pd.Series":
        """Each subject's chance of the event `within` this time of their record's end.

        The record ends at `event_time`, or earlier at `until`, as for `classify`. The
        classes' risks are averaged by the posterior. It is NaN if the event has come.
        """
        import pandas as pd

        chances, subjects = risk(self.mixture, self.theta, self.study, table, within, until)
        return pd.Series(chances, subjects.index, name="risk")

    def check(self, seed: int = 0, progress: bool = True) -> Check:
        """What a careful analyst would look at, and what to try next.

        It prints, and has `plot()`, `to_frame()` and `changed`.
        """
        fitted, starts = (
            Fitted(self.mixture, self.theta, self.bic),
            (self.starts_agreed, self.starts),
        )
        return Check(
            fitted, self.study, self.class_names, starts, self.converged, seed, progress
        )

    def refit(self, counts: ArrayLike, afresh: bool = False) -> Refits:
        """Fit again to bootstrap resamples, choosing among optima as this fit did.

        `counts` is resamples × subjects: how often each subject was drawn. With `afresh`,
        each starts only from an even split of the subjects.
        """
        weights = as_resamples(counts, len(self.weights))
        found = self._found.optima
        close = found.merit > found.merit[0] - RIVAL_MARGIN
        rivals = found.theta[close & (found.penalty <= self.penalty + 1)][1:]
        weights = weights * self.weights if self._sampled else weights
        return refit(self.mixture, np.vstack([self.theta, rivals]), weights, afresh)

    def simulated_study(self, seed: int | np.random.Generator = 0) -> Mixture:
        """The model that was asked for, holding data drawn from this fit."""
        mixture = self.mixture
        if self.study.weight_type == "frequency":
            if self.subject_count > MOST_SIMULATED:
                raise ValueError(
                    f"The weights count over {MOST_SIMULATED:,} subjects, too many to "
                    'simulate; if they are a survey\'s, give weight_type="sampling".'
                )
            rows = np.repeat(np.arange(mixture.rows), self.weights.astype(np.intp))
            mixture = mixture.of(rows, np.ones(len(rows)))
        drawn = mixture.simulate(self.theta, np.random.default_rng(seed))
        if self.mixture is self._asked_for:
            return drawn
        return drawn.but(blocks=[self._asked_for.blocks[0].holding(drawn.blocks[0].data)])

    def plot(self, ax: Any = None, part: str | None = None) -> "Figure":
        """Draw the fit against the data, on a new figure or on the axes `ax`.

        Each block has a picture: a joint fit's are "trajectories" and "survival". Give
        axes for each, or name the `part` to draw.
        """
        if part not in (None, *(parts := [block.name for block in self.mixture.blocks])):
            raise ValueError(f"part is {part!r}; this fit has {', '.join(parts)}.")
        shown = [(b, classes) for b, classes in self._by_block() if part in (None, b.name)]
        return plots.draw([partial(b.plot, classes=classes) for b, classes in shown], ax)

    def to_frame(self) -> "pd.DataFrame":
        """A row per parameter, with each class's estimate and its standard error."""
        return summary.as_frame(self._rows(), self.class_names, ("", " SE"))

    def conf_int(self, level: float = 0.95) -> "pd.DataFrame":
        """A row per parameter, with the ends of each class's confidence interval.

        For a share or a spread it is made on the log-odds or log scale, to stay in range.
        """
        if not 0 < level < 1:
            raise ValueError(f"level is {level!r}; give a number between 0 and 1, as 0.95.")
        ranges = self.mixture.merged([block.ranges for block in self.mixture.blocks])
        ranges["prevalence"], lower, upper = (0, 1), {}, {}
        for name, value in self._estimates.items():
            limits = ranges.get(name, (-np.inf, np.inf))
            lower[name], upper[name] = interval(value, self._errors[name], limits, level)
        rows = list(summary.rows_of(lower, upper, self._labels))
        return summary.as_frame(rows, self.class_names, (" lower", " upper"))

    @property
    def _sampled(self) -> bool:
        return self.study.weight_type == "sampling"

    @property
    def _estimates(self) -> Parameters:
        return {"prevalence": self.prevalence} | self.parameters

    @property
    def _labels(self) -> Mapping[str, Sequence[str]]:
        return self.mixture.merged([block.labels for block in self.mixture.blocks])

    @cached_property
    def _errors(self) -> Parameters:
        return standard_errors(self.mixture, self.theta, self._sampled)

    def _by_block(self) -> list[tuple[Any, Classes]]:
        common = self.class_names, self.prevalence
        return [
            (block, Classes(*common, block.describe(*its), self.posterior, self.weights))
            for block, *its in self.mixture.one_fit(self.theta)
        ]

    def _rows(self) -> list[summary.Row]:
        return list(summary.rows_of(self._estimates, self._errors, self._labels))

    def _read(self) -> str:
        return self.study.read

    def _title(self) -> str:
        return f"{self.title}: estimates (standard errors)"

    def _table(self) -> tuple[list[str], list[list[str]]]:
        return ["", *self.class_names], summary.as_cells(
            self._rows(), len(self.class_names)
        )

    def _notes(self) -> list[str]:
        ending = "converged" if self.converged else "NOT converged: try fewer classes"
        return [
            f"log-likelihood {self.log_likelihood:.2f}, BIC {self.bic:.1f}; {ending}",
            f"{self.starts_agreed} of {self.starts} starts reached this optimum",
            *self.notes,
            *self.check().cheap(),
        ]
