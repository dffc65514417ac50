"""`bootstrap`: how far a fit's prevalence, entropy and posteriors could be out."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from mixteach.core.checks import FloatArray
from mixteach.core.sample import relative_entropy
from mixteach.core.subject import normalized_entropy
from mixteach.display.table import Tabulated
from mixteach.inference.batches import Seed
from mixteach.inference.interval_frame import interval_frame
from mixteach.inference.resampling import (
    RESAMPLES,
    Resampling,
    is_fit,
    percentile_interval,
    require_resamples,
)
from mixteach.posteriors import as_posteriors

if TYPE_CHECKING:
    import pandas as pd

    from mixteach.models import Fit

MOST_HELD = 250_000_000  # refitted posteriors in memory at once: 2 GB


@dataclass(frozen=True, repr=False, eq=False)
class Bootstrap(Tabulated):
    """Percentile intervals, with their two ends on the last axis."""

    fit: "Fit"
    prevalence_interval: FloatArray  # (K, 2)
    relative_entropy_interval: FloatArray  # (2,)
    posterior_interval: FloatArray  # (N, K, 2), in the order of fit.ids
    prevalence_draws: FloatArray  # a row for each refit that succeeded
    level: float
    resamples: int
    failed: int

    def subjects(self, index: int = 0) -> "pd.DataFrame":
        """A data frame by subject id: the posterior for one class, and its interval."""
        import pandas as pd

        low, high = self.posterior_interval[:, index].T
        columns = {"posterior": self.fit.posterior[:, index], "low": low, "high": high}
        return pd.DataFrame(columns, index=self.fit.ids)

    def conf_int(self, level: float | None = None) -> "pd.DataFrame":
        """The ends of each prevalence's interval, by default at this run's level."""
        level = self.level if level is None else level
        require_resamples(self.resamples, level)
        ends = percentile_interval(self.prevalence_draws, level)
        return interval_frame(ends, ["prevalence"], self.fit.class_names)

    def to_frame(self) -> "pd.DataFrame":
        """A row for each prevalence, and one for the relative entropy."""
        import pandas as pd

        columns = ["estimate", "low", "high"]
        return pd.DataFrame.from_dict(self._numbers(), orient="index", columns=columns)

    def _numbers(self) -> dict[str, tuple[float, ...]]:
        shares = zip(self.fit.prevalence, *self.prevalence_interval.T, strict=True)
        names = (f"prevalence, {name}" for name in self.fit.class_names)
        numbers = dict(zip(names, shares, strict=True))
        entropy = relative_entropy(self.fit.posterior, self.fit.as_posteriors().counts)
        return numbers | {"relative entropy": (entropy, *self.relative_entropy_interval)}

    def _title(self) -> str:
        return f"Bootstrap of {self.resamples} refits; {self.failed} failed"

    def _table(self) -> tuple[list[str], list[list[str]]]:
        return ["", "estimate", f"{self.level * 100:g}% interval"], [
            [name, f"{estimate:.2f}", f"{low:.2f} to {high:.2f}"]
            for name, (estimate, low, high) in self._numbers().items()
        ]


def bootstrap(
    fit: "Fit",
    resamples: int = RESAMPLES,
    *,
    clusters: Any = None,
    seed: Seed = 0,
    level: float = 0.95,
    progress: bool = True,
) -> Bootstrap:
    """Refit the model to subjects drawn with replacement, and see how much it moves.

    Each refit's classes are matched to the original's. A refit that does not converge, or
    in which a class collapses, is left out and counted in `.failed`. Given each subject's
    cluster, whole clusters are drawn.
    """
    if not is_fit(fit):
        raise ValueError(
            "fit is not a fitted model, and a table of posteriors cannot be refitted; give "
            "the result of a function such as fit_gaussian."
        )
    subjects, classes = fit.posterior.shape
    if classes == 1:
        raise ValueError("fit has one class, so every posterior is 1; fit two or more.")
    units = None if clusters is None else as_posteriors(fit, clusters=clusters).clusters
    run = Resampling(fit, resamples, level, seed, progress, units)
    tail = int((resamples + 1) * (1 - level) / 2) + 2
    if min(resamples, 4 * tail) * fit.posterior.size > MOST_HELD:
        raise ValueError(
            f"resamples is {resamples:,}, and intervals for {subjects:,} subjects from so "
            "many would take over 2 GB of memory; give fewer."
        )
    prevalence, entropy, posteriors, dropped = [], [], [], 0
    for batch in run:
        prevalence.append(batch.prevalence)
        doubt = normalized_entropy(batch.posterior.reshape(-1, classes)).reshape(
            -1, subjects
        )
        entropy.append(1 - np.average(doubt, weights=batch.counts, axis=1))
        posteriors.append(batch.posterior)
        # Only the most extreme draws can end an interval, so memory need hold no others.
        held = sum(map(len, posteriors))
        if held > 4 * tail and held * fit.posterior.size > 1_000_000:
            ordered = np.concatenate(posteriors)
            ordered.sort(axis=0)
            posteriors = [np.concatenate([ordered[:tail], ordered[-tail:]])]
            dropped += held - 2 * tail
    failed = run.count_failures(sum(map(len, prevalence)))
    prevalence_draws = np.concatenate(prevalence)
    return Bootstrap(
        fit,
        percentile_interval(prevalence_draws, level),
        percentile_interval(np.concatenate(entropy), level),
        percentile_interval(np.concatenate(posteriors), level, dropped),
        prevalence_draws,
        level,
        resamples,
        failed,
    )
