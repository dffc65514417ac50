"""How many classes? The table that papers print, for any model."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING, Any

import numpy as np

from mixteach.core.checks import as_count
from mixteach.core.sample import relative_entropy
from mixteach.display.colours import GREY, INK
from mixteach.display.progress import Progress
from mixteach.display.table import Tabulated
from mixteach.display.words import counted
from mixteach.models.blocks.block import NoProperFit, NotIdentified
from mixteach.models.fits import MAX_CLASSES
from mixteach.models.ratio_test import RatioTest, ratio, simulated_ratios
from mixteach.models.result import Fit
from mixteach.tables import asks

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

MAX_RESAMPLES = 10_000
# Each number's heading and format.
COLUMNS = {
    "log_likelihood": ("log-lik.", ".2f"),
    "free_parameters": ("param.", ".0f"),
    "aic": ("AIC", ".1f"),
    "bic": ("BIC", ".1f"),
    "adjusted_bic": ("adj. BIC", ".1f"),
    "relative_entropy": ("rel. entropy", ".2f"),
    "smallest_class": ("smallest", ".1%"),
    "p_value": ("p", ".2g"),
}
CRITERIA = {"aic": "s--", "adjusted_bic": "^:", "bic": "o-"}  # and their lines


@asks
def compare_classes(
    fitter: Callable[..., Fit],
    data: Any,
    classes: Iterable[int] = range(1, 5),
    resamples: int = 100,
    *,
    progress: bool = True,
    **options: Any,
) -> "Comparison":
    """Fit each number of classes, and test each against one fewer by the bootstrap.

    `fitter` is a function such as `fit_items`, and `options` are passed to it. The test
    takes two fits for each of the `resamples`; give 0 to leave it out.

    >>> from mixteach.models import fit_items, load_carcinoma
    >>> table = compare_classes(fit_items, load_carcinoma(), resamples=0).to_frame()
    >>> table["bic"].round(2).to_dict()
    {1: 1082.32, 2: 706.07, 3: 697.14, 4: 726.46}
    """
    if not callable(fitter):
        raise ValueError(
            "fitter is not a function; give one such as fit_items, and then the data."
        )
    if not isinstance(classes, Iterable) or not (wanted := list(classes)):
        raise ValueError(
            f"classes is {classes!r}; give the numbers to compare, such as range(1, 5)."
        )
    wanted = sorted({as_count(k, "classes", 1, MAX_CLASSES) for k in wanted})
    resamples = as_count(resamples, "resamples", 0, MAX_RESAMPLES)
    nulls = {k - 1 for k in wanted if resamples and k > 1}
    fits, failures = {}, {}
    options |= {} if progress else {"progress": False}
    for k in sorted({*wanted, *nulls}):
        try:
            fits[k] = fitter(data, classes=k, **options)
        except NoProperFit as failure:
            failures[k] = failure
    valid = {k for k, fit in fits.items() if fit.study.weight_type != "sampling"}
    tested = [k for k in wanted if resamples and {k - 1, k} <= valid]
    starts, seed, tests = options.get("starts"), options.get("seed", 0), {}
    with Progress("simulated studies", resamples * len(tested)) as bar:
        for k in tested:
            simulated = []
            for gain in islice(simulated_ratios(fits[k - 1], starts, seed), resamples):
                simulated.append(gain)
                if progress:
                    bar.add(1)
            tests[k] = RatioTest(ratio(fits[k - 1], fits[k]), np.array(simulated))
    return Comparison(
        {k: fits[k] for k in wanted if k in fits},
        {k: failures[k] for k in wanted if k in failures},
        tests,
    )


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(Tabulated):
    """By number of classes: the fit or why there is none, and the test of one fewer."""

    fits: dict[int, Fit]
    failures: dict[int, NoProperFit]
    tests: dict[int, RatioTest]

    def to_frame(self) -> "pd.DataFrame":
        """A row for each number of classes. One with no fit has only its `note`."""
        import pandas as pd

        index = pd.Index(self._classes, name="classes")
        table = pd.DataFrame([*map(self._numbers, index)], index, list(COLUMNS), float)
        table["repeated"] = [k in self.fits and _repeated(self.fits[k]) for k in index]
        table["note"] = [*map(self._note, index)]
        return table

    def plot(self, ax: Any = None) -> "Figure":
        """The three criteria against the number of classes, with the lowest ringed."""
        from mixteach.display.figure import course_style
        from mixteach.display.result_figure import ResultFigure

        if ax is not None:
            return self._draw(ax)
        with course_style():
            return self._draw(ResultFigure().subplots())

    def _draw(self, axes: "Axes") -> Any:
        classes = self._classes
        for name, style in CRITERIA.items():
            values = [self._numbers(k).get(name, np.nan) for k in classes]
            colour = INK if name == "bic" else GREY
            axes.plot(classes, values, style, color=colour, label=COLUMNS[name][0])
            if best := self._lowest(name):
                lowest = values[classes.index(best)]
                axes.plot(best, lowest, "o", color=colour, ms=15, mfc="none")
        ticks = [f"{k}\n{self._note(k)}" if k in self.failures else str(k) for k in classes]
        axes.set_xticks(classes, ticks)
        axes.set_xlim(classes[0] - 0.4, classes[-1] + 0.4)
        axes.margins(y=0.1)
        axes.set(title=self._verdict(), xlabel="classes", ylabel="lower is better")
        axes.legend(fontsize="small")
        return axes.figure

    @property
    def _classes(self) -> list[int]:
        return sorted({*self.fits, *self.failures})

    def _numbers(self, k: int) -> dict[str, float]:
        if (fit := self.fits.get(k)) is None:
            return {}
        deviance, parameters = -2 * fit.log_likelihood, fit.free_parameters
        return {
            "log_likelihood": fit.log_likelihood,
            "free_parameters": parameters,
            "aic": fit.aic,
            "bic": fit.bic,
            "adjusted_bic": deviance + parameters * np.log((fit.subject_count + 2) / 24),
            "relative_entropy": relative_entropy(fit.posterior, fit.weights)
            if k > 1
            else np.nan,
            "smallest_class": fit.prevalence.min(),
            "p_value": self.tests[k].p_value if k in self.tests else np.nan,
        }

    def _note(self, k: int) -> str:
        if k in self.failures:
            unidentified = isinstance(self.failures[k], NotIdentified)
            return "not identified" if unidentified else "no proper fit"
        return "" if self.fits[k].converged else "not converged"

    def _lowest(self, criterion: str) -> int | None:
        return min(self.fits, key=lambda k: self._numbers(k)[criterion], default=None)

    def _verdict(self) -> str:
        bic, adjusted, aic = map(self._lowest, ("bic", "adjusted_bic", "aic"))
        if bic is None:
            return "No number of classes gave a fit"
        choice = counted(bic, "class", "classes")
        if bic == adjusted == aic:
            return f"All three criteria are lowest at {choice}"
        return f"BIC is lowest at {choice}, adjusted BIC at {adjusted} and AIC at {aic}"

    def _table(self) -> tuple[list[str], list[list[str]]]:
        shown = {n: c for n, c in COLUMNS.items() if self.tests or n != "p_value"}
        body = []
        for k in self._classes:
            if k in self.failures:
                body.append([str(k), self._note(k), *[""] * len(shown)])
                continue
            numbers = self._numbers(k)
            cells = [
                "" if np.isnan(numbers[name]) else format(numbers[name], spec)
                for name, (_, spec) in shown.items()
            ]
            body.append([str(k), *cells, "yes" if _repeated(self.fits[k]) else "no"])
        return ["K", *(heading for heading, _ in shown.values()), "repeated"], body

    def _read(self) -> str:
        return next((fit.study.read for fit in self.fits.values()), "")

    def _title(self) -> str:
        return self._verdict()

    def _notes(self) -> list[str]:
        lines = []
        if any(fit.study.weight_type == "sampling" for fit in self.fits.values()):
            lines.append(
                "With sampling weights these criteria are only a rough guide, and the "
                "bootstrap test is not valid, so it is left out."
            )
        if self.tests:
            studies = max(len(test.simulated) for test in self.tests.values())
            lines.append(
                f"p tests each row against one class fewer, by "
                f"{counted(studies, 'simulated study', 'simulated studies')}; it cannot "
                f"go below {1 / (studies + 1):.2g}."
            )
        for k, test in self.tests.items():
            if lost := np.isnan(test.simulated).sum():
                lines.append(f"The test of {k} left out {lost} that had no fit of {k - 1}.")
        for k, fit in self.fits.items():
            if (optimum := fit.check().optimum).raised:
                lines.append(f"With {counted(k, 'class', 'classes')}: {optimum}")
            if fit.title != self.fits[min(self.fits)].title:
                lines.append(f"The fit of {k} is another model: {fit.title}.")
            if fit.passed_over is not None:
                lines.append(
                    f"The fit of {k} passed over a higher optimum with a sliver of a class."
                )
        return lines + [str(failure) for failure in self.failures.values()]


def _repeated(fit: Fit) -> bool:
    """Did a second start reach this optimum? If not, there may well be a better one."""
    return fit.starts_agreed > 1
