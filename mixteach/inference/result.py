"""What a three-step analysis returns, and how it reads."""

from dataclasses import dataclass
from textwrap import fill

import numpy as np

from mixteach.core.checks import FloatArray
from mixteach.display.table import text_table
from mixteach.inference.digits import number_format
from mixteach.inference.estimates import quantity_names
from mixteach.inference.resampling import rivals_note

CONDITIONAL = "conditional on the posteriors"


@dataclass(frozen=True, repr=False)
class Contrast:
    """The mean of `classes[0]` minus that of `classes[1]`; the indices count from 0."""

    classes: tuple[int, int]
    estimate: float
    standard_error: float
    interval: tuple[float, float]
    level: float
    conditional: bool

    def __repr__(self) -> str:
        show = number_format([self.estimate, *self.interval], [self.standard_error])
        return (
            f"class {self.classes[0] + 1} − class {self.classes[1] + 1}: "
            f"{show(self.estimate)} ({self.level * 100:g}% interval "
            f"{' to '.join(map(show, self.interval))}, "
            f"{CONDITIONAL if self.conditional else 'bootstrap of both steps'})"
        )


@dataclass(frozen=True, repr=False, eq=False)
class ThreeStep:
    """Corrected class means. What cannot be estimated is NaN."""

    method: str
    means: FloatArray  # (K,)
    standard_errors: FloatArray  # (K,)
    intervals: FloatArray  # (K, 2)
    contrasts: tuple[Contrast, ...]  # every later class minus every earlier one
    statistic: float  # F, for the hypothesis that all classes have one mean
    degrees_of_freedom: tuple[int, float]
    p_value: float
    level: float
    n: int  # subjects analysed
    missing: int  # subjects left out because their outcome is missing
    resamples: int  # 0 when the posteriors were held fixed
    failed: int  # resamples that gave no estimate
    rivals: float  # the share of fresh starts that found other classes, about as good

    @property
    def conditional(self) -> bool:
        """True when the intervals leave out the uncertainty of the posteriors."""
        return not self.resamples

    def __repr__(self) -> str:
        rows = [
            *zip(self.means, self.standard_errors, self.intervals, strict=True),
            *((c.estimate, c.standard_error, c.interval) for c in self.contrasts),
        ]
        show = number_format(self.intervals, self.standard_errors)
        kind = "conditional" if self.conditional else "bootstrap"
        table = text_table(
            ["", "estimate", "SE", f"{self.level * 100:g}% {kind} interval"],
            [
                [name, show(estimate), show(error), " to ".join(map(show, interval))]
                for name, (estimate, error, interval) in zip(
                    quantity_names(len(self.means)), rows, strict=True
                )
            ],
        )
        title = f"{self.method.upper()} three-step means of {self.n} subjects"
        if self.missing:
            title += f" ({self.missing} more left out: outcome missing)"
        return "\n".join([title, table, self._test(), fill(self._basis(), 76)])

    def _test(self) -> str:
        if np.isnan(self.p_value):
            return "Equal means: no test, which needs two classes with outcomes that vary."
        p = "p < 0.001" if self.p_value < 0.001 else f"p = {self.p_value:.3f}"
        first, second = self.degrees_of_freedom
        return f"Equal means: F({first}, {second:.0f}) = {self.statistic:.1f}, {p}"

    def _basis(self) -> str:
        if self.conditional:
            return (
                f"Standard errors and intervals are {CONDITIONAL}: they leave out the "
                "uncertainty of the model that gave them."
            )
        return (
            f"Both steps were repeated on {self.resamples} resamples; {self.failed} failed."
            " The test needs no resampling: wrong labels cannot separate equal means."
            + rivals_note(self.rivals)
        )
