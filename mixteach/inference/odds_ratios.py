"""What a class regression returns, and how it reads."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from mixteach.core.checks import FloatArray
from mixteach.display.colours import CLASS_MARKERS, GREY, class_colour
from mixteach.display.numbers import odds_ratio_format, p_text
from mixteach.display.words import visible
from mixteach.inference.estimates import IntervalEstimates
from mixteach.inference.interval_frame import interval_frame
from mixteach.inference.third_step import CONDITIONAL, ThirdStep

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes


@dataclass(frozen=True, repr=False, eq=False)
class ClassRegression(ThirdStep):
    """Log-odds of each later class against the first. Frames are terms × those classes."""

    terms: Sequence[str]  # the intercept comes first
    corrected: IntervalEstimates  # every term of class 2, then of class 3…
    hard: IntervalEstimates  # the same, had the labels been taken for the classes
    p_value: float  # of the test that no covariate has any effect

    @property
    def open_ended(self) -> bool:
        return bool(np.isinf(self.corrected.intervals).any())

    @property
    def coefficients(self) -> "pd.DataFrame":
        return self._by_class(self.corrected.values)

    @property
    def standard_errors(self) -> "pd.DataFrame":
        return self._by_class(self.corrected.errors)

    @property
    def odds_ratios(self) -> "pd.DataFrame":
        return self._by_class(_exp(self.corrected.values)).iloc[1:]

    @property
    def hard_coefficients(self) -> "pd.DataFrame":
        return self._by_class(self.hard.values)

    def conf_int(self, level: float | None = None) -> "pd.DataFrame":
        """The ends of the `coefficients`' intervals, by default at this result's level."""
        ends = self._at_level(self.level if level is None else level).intervals
        by_term = ends.reshape(-1, len(self.terms), 2).swapaxes(0, 1)
        return interval_frame(by_term, self.terms, self.class_names[1:])

    def _by_class(self, values: FloatArray) -> "pd.DataFrame":
        import pandas as pd

        by_term = values.reshape(-1, len(self.terms)).T
        return pd.DataFrame(by_term, [*self.terms], [*self.class_names[1:]])

    def to_frame(self) -> "pd.DataFrame":
        """A row for each class and term. `low` and `high` bound the odds ratio."""
        import pandas as pd

        columns: dict[str, FloatArray] = {}
        for prefix, (values, errors, ends) in (("", self.corrected), ("hard_", self.hard)):
            columns |= {
                f"{prefix}coefficient": values,
                f"{prefix}standard_error": errors,
                f"{prefix}odds_ratio": _exp(values),
                f"{prefix}low": _exp(ends[:, 0]),
                f"{prefix}high": _exp(ends[:, 1]),
            }
        rows = [self.class_names[1:], self.terms]
        return pd.DataFrame(
            columns, pd.MultiIndex.from_product(rows, names=["class", "term"])
        )

    def _slopes(self) -> list[tuple[int, int, str]]:
        """The place, class and name of every coefficient but the intercepts."""
        size, several = len(self.terms), len(self.class_names) > 2
        return [
            ((k - 1) * size + j, k, visible(f"{name}, {term}" if several else term))
            for k, name in enumerate(self.class_names)
            for j, term in enumerate(self.terms)
            if j and k
        ]

    def plot(self, ax: "Axes | None" = None) -> Any:
        """Each odds ratio with its interval, and the hard-label one beneath it."""
        from mixteach.display.figure import course_style
        from mixteach.display.result_figure import ResultFigure

        if ax is not None:
            return self._draw(ax)
        with course_style():
            figure = ResultFigure()
            figure.set_figheight(1.7 + 0.5 * len(self._slopes()))
            return self._draw(figure.subplots())

    def _draw(self, ax: "Axes") -> Any:
        from matplotlib.lines import Line2D

        slopes = self._slopes()
        places = [place for place, *_ in slopes]
        ends = np.append([self.corrected.intervals[places], self.hard.intervals[places]], 0)
        ends = np.append(ends[np.isfinite(ends)], self.corrected.values[places])
        limits = np.clip(
            [ends.min(), ends.max()] + np.ptp(ends) * np.r_[-0.1, 0.1], -99, 99
        )
        for row, (place, k, _) in enumerate(slopes):
            marker = CLASS_MARKERS[k % len(CLASS_MARKERS)]
            for found, y, colour, face in (
                (self.corrected, row - 0.15, class_colour(k), class_colour(k)),
                (self.hard, row + 0.15, GREY, "white"),
            ):
                ax.plot(np.exp(found.intervals[place].clip(*limits)), [y, y], color=colour)
                ax.plot(_exp(found.values[place]), y, marker, color=colour, mfc=face)
        ax.axvline(1, color=GREY, linestyle=":", linewidth=1)
        ax.set(xscale="log", xlim=np.exp(limits), ylim=(len(slopes) - 0.5, -1))
        ax.set_xlabel(f"odds ratio, with {self.level * 100:g}% interval (log scale)")
        ticks = _ticks(*np.exp(limits))
        ax.set_xticks(ticks, [f"{tick:g}" for tick in ticks])
        ax.minorticks_off()
        ax.set_yticks(range(len(slopes)), [name for *_, name in slopes], parse_math=False)
        ax.set_title(self._against(), loc="left", parse_math=False)
        keys = [
            Line2D([], [], color=class_colour(1), marker="s", label="three-step"),
            Line2D([], [], color=GREY, marker="s", mfc="white", label="hard labels"),
        ]
        ax.legend(handles=keys, loc="upper left", ncols=2, frameon=False)
        return ax.figure

    def _against(self) -> str:
        first, *others = self.class_names
        which = others[0] if len(others) == 1 else "each class"
        return visible(f"Odds of {which} against {first}")

    def _title(self) -> str:
        return f"{self._against()}, from {self._subjects('covariate')}"

    def _table(self) -> tuple[list[str], list[list[str]]]:
        rows = []
        for place, _, name in self._slopes():
            show = odds_ratio_format(self.hard.errors[place])
            hard, ratio = _exp(np.r_[self.hard.values[place], self.corrected.values[place]])
            ends = " to ".join(map(show, _exp(self.corrected.intervals[place])))
            rows.append([name, show(hard), show(ratio), ends])
        return ["odds ratio", "hard labels", "three-step", self._interval_heading()], rows

    def _notes(self) -> list[str]:
        basis = self._resampled()
        if self.conditional:
            basis = (
                f"Intervals are {CONDITIONAL}: they leave out the uncertainty of the model "
                "that gave them."
            )
        notes = [f"Test that no covariate has an effect: {p_text(self.p_value)}.", basis]
        return [*notes, OPEN_ENDED * self.open_ended]


OPEN_ENDED = (
    "An interval that ends at 0 or ∞ has no bound on that side: in too many resamples, "
    "some values of the covariate left a class empty."
)


def _exp(log_odds: FloatArray) -> FloatArray:
    with np.errstate(over="ignore"):
        return np.exp(log_odds)


def _ticks(low: float, high: float) -> FloatArray:
    """Round odds ratios, as a log axis has too few of its own over a short range."""
    from matplotlib.ticker import LogLocator, MaxNLocator

    steps = (1, 2, 5) if high < 300 * low else (1,)
    locator = MaxNLocator(5) if high < 8 * low else LogLocator(subs=steps, numticks=8)
    ticks = np.asarray(locator.tick_values(low, high))
    return ticks[(ticks >= low) & (ticks <= high)]
