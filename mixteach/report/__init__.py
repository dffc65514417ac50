"""The classification report: one content, as text, JSON, a page and a notebook output."""

import json
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from mixteach.core.checks import as_rows
from mixteach.files import read_posteriors
from mixteach.posteriors import Posteriors
from mixteach.report.findings import findings
from mixteach.report.methods import methods_paragraph
from mixteach.report.outcome import outcome_means
from mixteach.report.regression import covariate_effects
from mixteach.report.sections import sections
from mixteach.report.summary import Summary, summarise
from mixteach.report.text import as_text
from mixteach.storage import save_as
from mixteach.tables import asks

__all__ = ["Report", "classification_report"]


@dataclass(frozen=True, repr=False)
class Report:
    """`report["relative_entropy"]` and the other keys of the JSON give its numbers."""

    summary: Summary
    inputs: tuple[Path, ...]

    def __getitem__(self, key: str) -> Any:
        return self.summary[key]

    def __repr__(self) -> str:
        return as_text(self.title, sections(self.summary))

    @property
    def title(self) -> str:
        return f"Classification report: {self['source']}"

    def json(self) -> str:
        return json.dumps(self.summary, indent=2, allow_nan=False)

    def to_frame(self) -> pd.DataFrame:
        """A row of figures for each class, with an outcome's means if there is one."""
        by_class, outcome = self["by_assigned_class"] or {}, self["outcome"] or {}
        figures = {
            "expected_count": self["expected_counts"],
            "hard_count": self["hard_counts"],
            "average_posterior": [
                row[k] for k, row in enumerate(self["average_posterior"])
            ],
            "share_assigned": [
                row[k] for k, row in enumerate(self["classification_matrix"])
            ],
            "mean_normalized_entropy": by_class.get("mean_normalized_entropy"),
        }
        if outcome:
            figures |= {f"{key}_mean": outcome[key] for key in ("hard", "weighted", "bch")}
            figures["bch_standard_error"] = outcome["bch_standard_errors"]
        classes = pd.Index(
            self["class_names"] or range(1, self["classes"] + 1), name="class"
        )
        return pd.DataFrame(figures, classes, dtype=float)

    def html(self, whole_page: bool = True) -> str:
        from mixteach.report.page import as_html  # the terminal need not wait for Jinja

        return as_html(self.title, sections(self.summary), whole_page)

    def _repr_html_(self) -> str:
        return self.html(whole_page=False)

    def save(self, path: str | PathLike[str]) -> None:
        """Write the page. It may replace an earlier page, and no other kind of file."""
        path = Path(path).expanduser()
        if path.exists() and any(path.samefile(p) for p in self.inputs if p.exists()):
            raise ValueError(
                f"{path.name} is a file that this report was read from; give the page "
                "another name, such as report.html."
            )
        save_as(path, self.html().encode(errors="backslashreplace"), (".html", ".htm"))


@asks
def classification_report(source: Any, **choices: Any) -> Report:
    """Report on a file, an array or data frame of posteriors, or one of our own fits.

    The options are those of `read_posteriors`. `weights`, `clusters`, `outcome` and
    `covariates` may also be the values themselves, and so may `ids` except for a file.

    >>> report = classification_report([[0.9, 0.1], [0.6, 0.4], [0.5, 0.5]])
    >>> report["hard_counts"], round(report["relative_entropy"], 3)
    ([3, 0], 0.187)
    """
    posteriors = _posteriors(source, **choices)
    summary = summarise(posteriors)
    summary["outcome"] = outcome_means(posteriors, source)
    summary["covariates"] = covariate_effects(posteriors, source)
    summary["findings"] = findings(summary)
    summary["methods"] = methods_paragraph(summary)
    return Report(summary, posteriors.paths)


def _posteriors(source: Any, **choices: Any) -> Posteriors:
    if isinstance(source, np.ndarray | list | tuple):
        tau = np.atleast_2d(as_rows(source, "tau"))
        if np.isnan(tau).any():  # as in a table, a row of NaN is a subject left out
            source = pd.DataFrame(tau)
    return read_posteriors(source, **choices)
