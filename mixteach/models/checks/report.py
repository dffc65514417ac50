"""`fit.check()`. Each finding is worked out when it is first asked for."""

from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from html import escape
from textwrap import fill
from typing import TYPE_CHECKING, Any

import numpy as np

from mixteach.display.words import counted, series, visible
from mixteach.models import plots
from mixteach.models.checks import rivals
from mixteach.models.checks.finding import Finding, Fitted
from mixteach.models.checks.picture import pictures
from mixteach.models.checks.replicas import MOST_SUBJECTS, Replicas
from mixteach.models.checks.smooth import smooth_scale
from mixteach.tables import Study

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

TOPICS = (
    "optimum",
    "small_class",
    "dependence",
    "shape",
    "log_scale",
    "smooth_scale",
    "labels",
)
SEVERAL = 3  # starts
QUICK_ROWS = 5000
SMALL = 0.05  # a class's share
MARKS = {True: "✗ Look:", False: "✓"}


@dataclass(frozen=True, eq=False, repr=False)
class Check:
    """Each of `TOPICS` is a `Finding`, with `raised`, `text` and `advice`."""

    _fit: Fitted
    _study: Study
    _class_names: Sequence[str]
    _starts: tuple[int, int]  # that agreed, and in all
    _converged: bool
    _seed: int = 0
    _progress: bool = True

    @property
    def optimum(self) -> Finding:
        agreed, starts = self._starts
        reached = f"{agreed} of {counted(starts, 'start')} reached this optimum"
        if not self._converged:
            return Finding(True, "The fit did not converge.", "Try fewer classes.")
        if agreed >= SEVERAL:
            return Finding(False, f"{reached}.")
        advice = f"Try starts={np.clip(10 * starts, 100, 1000)}, or fewer classes."
        return Finding(True, f"Only {reached}, so there may be a better one.", advice)

    @property
    def small_class(self) -> Finding:
        if self._fit.mixture.classes == 1:
            return Finding(None, "There is only one class.")
        sizes = self._fit.posterior @ self._fit.mixture.weights[0]
        k, share = sizes.argmin(), sizes.min() / sizes.sum()
        about = counted(round(sizes[k]), "subject")
        return Finding(
            bool(share < SMALL),
            f"The smallest class, {self._class_names[k]}, is {share:.1%} of the sample, or "
            f"about {about}.",
            "It may be an accident of this sample: look at who is in it.",
        )

    @cached_property
    def dependence(self) -> Finding:
        return self._replicas.dependence()

    @cached_property
    def shape(self) -> Finding:
        return self._replicas.shape(self._class_names)

    @cached_property
    def log_scale(self) -> Finding:
        return rivals.log_scale(self._fit, self._logs)

    @cached_property
    def smooth_scale(self) -> Finding:
        return smooth_scale(self._fit)

    @cached_property
    def labels(self) -> Finding:
        return rivals.labels(self._fit, self._nearest, self._study.subjects)

    @property
    def changed(self) -> "pd.DataFrame":
        """The subjects whose label changes under the nearest rival, with both labels."""
        import pandas as pd

        names, ours = np.array(self._class_names), self._fit.posterior.argmax(axis=0)
        theirs = rivals.labels_under(self._nearest or self._fit, self._fit)
        both = {"label": names[ours], "under the rival": names[theirs]}
        return pd.DataFrame(both, self._study.subjects.index)[ours != theirs]

    def cheap(self) -> list[str]:
        """The raised findings that take next to no time, for a printed fit."""
        found = [self.optimum] * self._converged + [self.small_class]
        if self._fit.mixture.closed_form and self._fit.mixture.rows <= QUICK_ROWS:
            found.append(self.log_scale)
        return [str(finding) for finding in found if finding.raised]

    def to_frame(self) -> "pd.DataFrame":
        """A row per check. `raised` is missing for one that does not apply."""
        import pandas as pd

        rows = [(f.raised, f.text, f.advice * bool(f.raised)) for f in self._findings]
        table = pd.DataFrame(
            rows, pd.Index(TOPICS, name="check"), ["raised", "finding", "advice"]
        )
        return table.astype({"raised": "boolean"})

    def plot(self, ax: Any = None) -> "Figure":
        """The data against studies simulated from the fit, on a new figure or on `ax`."""
        return plots.draw(pictures(self._replicas), ax)

    @cached_property
    def _replicas(self) -> Replicas:
        counted_rows = self._study.weight_type == "frequency"
        return Replicas(*self._fit[:2], counted_rows, self._seed, self._progress)

    @cached_property
    def _logs(self) -> Fitted | None:
        return rivals.on_logarithms(self._fit)

    @cached_property
    def _nearest(self) -> Fitted | None:
        found = filter(None, [self._logs, *rivals.others(self._fit)])
        return min(found, key=lambda rival: rival.bic, default=None)

    @property
    def _findings(self) -> list[Finding]:
        return [getattr(self, topic) for topic in TOPICS]

    def _lines(self) -> list[str]:
        made = [finding for finding in self._findings if finding.raised is not None]
        raised = sum(bool(finding.raised) for finding in made)
        lines = [f"Checks of the fit: {raised or 'none'} of {len(made)} to look into"]
        made.sort(key=lambda finding: not finding.raised)
        lines += [f"{MARKS[bool(finding.raised)]} {finding}" for finding in made]
        unmade = [t.replace("_", " ") for t in TOPICS if getattr(self, t).raised is None]
        if unmade:
            lines.append(f"Not checked for this model: {series(unmade)}.")
        if self._replicas.is_sample:
            lines.append(f"Shape and dependence are of {MOST_SUBJECTS:,} random subjects.")
        return lines

    def __repr__(self) -> str:
        return "\n".join(
            fill(visible(line), 76, subsequent_indent="  ") for line in self._lines()
        )

    def _repr_html_(self) -> str:
        title, *lines = map(escape, self._lines())
        png, about = self.plot()._repr_png_()  # type: ignore[attr-defined]
        return (
            f'<div class="tex2jax_ignore mathjax_ignore"><p><b>{title}</b></p>'
            + "".join(f"<p>{line}</p>" for line in lines)
            + f'<img src="data:image/png;base64,{b64encode(png).decode()}" '
            f'width="{about["width"]}" alt="{escape(about["alt"])}"></div>'
        )
