"""What every corrected analysis says of its subjects and of its intervals."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypedDict

import numpy as np

from mixteach.display.table import Tabulated
from mixteach.display.words import counted
from mixteach.inference.estimates import IntervalEstimates
from mixteach.inference.studies import Studies
from mixteach.posteriors import Posteriors

CONDITIONAL = "conditional on the posteriors"


@dataclass(frozen=True, repr=False, eq=False, kw_only=True)
class ThirdStep(Tabulated):
    read: str  # what was read, in a line or two
    class_names: Sequence[str]
    level: float
    n: int  # subjects analysed
    missing: int  # subjects left out because the outcome or a covariate is missing
    clusters: int  # 0 when the subjects are independent
    resamples: int  # 0 when the posteriors were held fixed
    failed: int  # resamples that gave no estimate
    _at_level: Callable[[float], IntervalEstimates]

    @property
    def conditional(self) -> bool:
        """True when the intervals leave out the uncertainty of the posteriors."""
        return not self.resamples

    def _read(self) -> str:
        return self.read

    def _subjects(self, lacking: str) -> str:
        words = counted(self.n, "subject")
        if self.clusters:
            words += f" in {self.clusters:,} clusters"
        if self.missing:
            words += f" ({self.missing:,} more left out: {lacking} missing)"
        return words

    def _interval_heading(self) -> str:
        kind = "conditional" if self.conditional else "bootstrap"
        return f"{self.level * 100:g}% {kind} interval"

    def _resampled(self) -> str:
        return (
            f"Both steps were repeated on {self.resamples} resamples"
            f"{' of whole clusters' if self.clusters else ''}; {self.failed} failed."
        )


class Tally(TypedDict):
    read: str
    class_names: Sequence[str]
    n: int
    missing: int
    clusters: int


def tally(posteriors: Posteriors, study: Studies, absent: np.ndarray) -> Tally:
    """A `ThirdStep`'s account of its subjects, clusters and classes."""
    return {
        "read": posteriors.read,
        "class_names": posteriors.class_names,
        "n": int(posteriors.counts[study.weights[0] > 0].sum()),
        "missing": int(posteriors.counts[absent].sum()),
        "clusters": 0 if study.design.clusters is None else int(study.most_freedom) + 1,
    }
