"""What a three-step analysis returns, and how it reads."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from mixteach.core.checks import FloatArray
from mixteach.display.numbers import number_format, p_text, ratio_text
from mixteach.display.words import visible
from mixteach.inference.equal_means import FISHER
from mixteach.inference.interval_frame import interval_frame
from mixteach.inference.ratios import RiskRatio
from mixteach.inference.third_step import CONDITIONAL, ThirdStep

if TYPE_CHECKING:
    import pandas as pd

ADJUSTED = (
    "Each mean is what the class would show with the covariates of all subjects together. "
    "A covariate is taken to have one effect in every class, and to act on the record only "
    "through the class."
)


@dataclass(frozen=True, repr=False)
class Contrast:
    """The mean of `classes[0]` minus that of `classes[1]`; the indices count from 0."""

    classes: tuple[int, int]
    estimate: float
    standard_error: float
    interval: tuple[float, float]
    level: float
    conditional: bool
    name: str

    def __repr__(self) -> str:
        show = number_format([self.estimate, *self.interval], [self.standard_error])
        return (
            f"{self.name}: "
            f"{show(self.estimate)} ({self.level * 100:g}% interval "
            f"{' to '.join(map(show, self.interval))}, "
            f"{CONDITIONAL if self.conditional else 'bootstrap of both steps'})"
        )


class Effect(NamedTuple):
    """What a rise of 1 in a covariate's term adds to the outcome, within any class."""

    estimate: float
    standard_error: float
    interval: tuple[float, float]


@dataclass(frozen=True, repr=False, eq=False)
class ThreeStep(ThirdStep):
    """Corrected class means. What cannot be estimated is NaN."""

    method: str
    means: FloatArray  # (K,)
    standard_errors: FloatArray  # (K,)
    intervals: FloatArray  # (K, 2)
    contrasts: tuple[Contrast, ...]  # every later class minus every earlier one
    risk_ratios: tuple[RiskRatio, ...]  # of the same pairs, if the outcome is 0 or 1
    effects: dict[str, Effect]  # by term, of the covariates that were adjusted for
    test: str  # the name of the test that all classes have one mean
    statistic: float  # F; Fisher's test has none
    degrees_of_freedom: tuple[int, float]
    p_value: float
    cautions: tuple[str, ...]  # what `three_step` warned of

    @property
    def disagreement(self) -> str:
        """Why the test and the contrasts' intervals tell different stories, if they do."""
        rejects = self.p_value < 1 - self.level
        apart = any(c.interval[0] > 0 or c.interval[1] < 0 for c in self.contrasts)
        if np.isnan(self.p_value) or rejects == apart:
            return ""
        several = len(self.contrasts) > 1
        if rejects:
            what = "The test finds a difference, yet " + (
                "every contrast's interval holds 0."
                if several
                else "the contrast's interval holds 0."
            )
        else:
            what = "An interval leaves out 0, yet the test finds no difference."
        if rejects and not self.conditional:
            why = (
                "The test asks only whether the classes differ. An interval says by how "
                "much, which also depends on how well the fit has placed the classes, and "
                "so is less certain. Report that they differ, by an uncertain amount."
            )
        elif self.method == "ml":
            why = (
                "ML's intervals rely on a normal outcome in each class, and a skewed one "
                "can make them invent or hide a difference. The test does not rely on "
                "that: believe it, and use BCH for the means."
            )
        elif several:
            why = (
                "The test weighs all the classes at once, and each interval looks at one "
                "pair. "
            ) + (
                "Several small gaps can add up to evidence that no one pair gives."
                if rejects
                else "Among several pairs, one can stand out by chance: go by the test."
            )
        else:
            why = (
                "The test supposes equal means, and the interval does not, so they judge "
                "the play of chance a little differently when events are few or the "
                "outcome is skewed. The evidence is borderline: report it as such."
            )
        return f"{what} {why}"

    def conf_int(self, level: float | None = None) -> "pd.DataFrame":
        """The ends of the means' intervals, by default at this result's level."""
        ends = self._at_level(self.level if level is None else level).intervals
        return interval_frame(ends[: len(self.means)], ["mean"], self.class_names)

    def to_frame(self) -> "pd.DataFrame":
        """A row for each class mean, contrast, risk ratio and covariate's effect."""
        import pandas as pd

        rows = {name: numbers for name, numbers, _ in self._rows()}
        columns = ["estimate", "standard_error", "low", "high"]
        return pd.DataFrame.from_dict(rows, orient="index", columns=columns)

    def _rows(self) -> Iterator[tuple[str, tuple[float, ...], Callable[[float], str]]]:
        """Each row's name, its four numbers, and how to write them."""
        names, in_units = (
            self.class_names,
            number_format(self.intervals, self.standard_errors),
        )
        for name, *numbers in zip(
            names, self.means, self.standard_errors, *self.intervals.T, strict=True
        ):
            yield name, (*numbers,), in_units
        for gap in self.contrasts:
            yield gap.name, (gap.estimate, gap.standard_error, *gap.interval), in_units
        for ratio in self.risk_ratios:
            name = " / ".join(names[k] for k in ratio.classes)
            yield name, (ratio.estimate, np.nan, *ratio.interval), ratio_text
        for term, (estimate, error, ends) in self.effects.items():
            yield (
                f"effect of {term}",
                (estimate, error, *ends),
                number_format(ends, [error]),
            )

    def _title(self) -> str:
        what = "adjusted " * bool(self.effects) + ("risks" if self.risk_ratios else "means")
        lacking = "outcome or covariate" if self.effects else "outcome"
        return f"{self.method.upper()} three-step {what} of {self._subjects(lacking)}"

    def _table(self) -> tuple[list[str], list[list[str]]]:
        rows = []
        for name, (estimate, error, low, high), show in self._rows():
            spread = "" if show is ratio_text else show(error)
            rows.append(
                [visible(name), show(estimate), spread, f"{show(low)} to {show(high)}"]
            )
        return ["", "estimate", "SE", self._interval_heading()], rows

    def _notes(self) -> list[str]:
        return [
            self._verdict(),
            ADJUSTED * bool(self.effects),
            self._basis(),
            self.disagreement,
        ]

    def _verdict(self) -> str:
        if np.isnan(self.p_value):
            return "Equal means: no test, which needs two classes with outcomes that vary."
        first, second = self.degrees_of_freedom
        statistic = f"F({first}, {second:.0f}) = {self.statistic:.1f}"
        how = FISHER if self.test == FISHER else statistic
        return f"Equal means: {how}, {p_text(self.p_value)}"

    def _basis(self) -> str:
        if self.conditional:
            return (
                f"Standard errors and intervals are {CONDITIONAL}: they leave out the "
                "uncertainty of the model that gave them."
            )
        return (
            f"{self._resampled()} The test is not resampled: if the classes had one mean, "
            "so would the labelled groups, however poor the fit that made them."
        )
