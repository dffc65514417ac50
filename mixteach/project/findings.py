"""What a fit lets a student report, with intervals, in the words of a marker's key."""

import re
import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd

import mixteach as mt
from mixteach.inference import class_regression, three_step
from mixteach.models import Fit
from mixteach.project.dataset import Dataset

RESAMPLES = 100  # as in lesson 17, whose intervals the key's then equal
Z = 1.96


class Estimate(NamedTuple):
    value: float
    low: float
    high: float

    def text(self, spec: str = ".2f") -> str:
        return f"{self.value:z{spec}} ({self.low:z{spec}} to {self.high:z{spec}})"

    def negated(self) -> "Estimate":
        return Estimate(-self.value, -self.high, -self.low)


Contrasts = dict[tuple[int, int], Estimate]  # the first class's mean minus the second's


def cleaning(dataset: Dataset) -> str:
    raw, data = dataset.raw, dataset.cleaned()
    once = len(raw.drop_duplicates())
    return (
        f"{len(raw)} rows, less {len(raw) - once} entered twice and {once - len(data)} "
        f"with no record, leave {len(data)} patients. {data[dataset.outcome].count()} of "
        f"them have the outcome, and {len(data.dropna())} have no gap at all."
    )


def criteria(fits: Mapping[int, Fit | None]) -> str:
    return ", ".join(
        f"{'no fit' if fit is None else format(fit.bic, '.1f')} at K = {k}"
        for k, fit in fits.items()
    )


@dataclass(frozen=True, eq=False)
class Findings:
    fit: Fit
    dataset: Dataset
    logs: bool = False  # it was fitted to logarithms
    resamples: int = RESAMPLES

    @property
    def classes(self) -> int:
        return len(self.fit.prevalence)

    @cached_property
    def _data(self) -> pd.DataFrame:
        return self.dataset.cleaned().loc[self.fit.ids]

    def estimate(self, parameter: str, k: int) -> Estimate:
        name, ends = self.fit.class_names[k], self._ends.loc[parameter]
        value = self._values.loc[parameter, name]
        return Estimate(value, ends[f"{name} lower"], ends[f"{name} upper"])

    @cached_property
    def _values(self) -> pd.DataFrame:
        return self.fit.to_frame()

    @cached_property
    def _ends(self) -> pd.DataFrame:
        return self.fit.conf_int()

    def description(self) -> str:
        """A line for each class."""
        lines = []
        for k, name in enumerate(self.fit.class_names):
            rows = self._values[name].dropna().index.drop("prevalence")
            parts = [self._parameter(row, k) for row in rows]
            share = f"{name}, {self.estimate('prevalence', k).text()}"
            lines.append(f"{share if self.classes > 1 else 'Everyone'}: {', '.join(parts)}")
        return "\n".join(lines)

    def _parameter(self, row: str, k: int) -> str:
        estimate = self.estimate(row, k)
        if self.logs and row.startswith("mean"):
            return f"geometric {row} {Estimate(*np.exp(estimate)).text('.1f')}"
        row = re.sub(r"^probability: | = yes$", "", row, flags=re.I)
        located = row.startswith(("mean", "clearance"))
        return f"{row} {estimate.text() if located else format(estimate.value, '.2f')}"

    def certainty(self) -> str:
        if self.classes == 1:
            return ""
        tau = self.fit.posterior
        return (
            f"Relative entropy {mt.relative_entropy(tau):.2f}; "
            f"{mt.modal_error(tau).mean():.1%} of labels expected to be wrong"
        )

    @cached_property
    def corrected(self) -> Contrasts:
        """Empty if a class is too small to give an answer."""
        outcome = self._data[self.dataset.outcome]
        try:
            with warnings.catch_warnings(action="ignore"):
                result = three_step(
                    self.fit, outcome, resamples=self.resamples, progress=False
                )
        except ValueError:
            return {}
        return {c.classes: Estimate(c.estimate, *c.interval) for c in result.contrasts}

    @cached_property
    def hard(self) -> Contrasts:
        groups = self._data[self.dataset.outcome].groupby(self.fit.posterior.argmax(axis=1))
        mean, error, found = groups.mean(), groups.sem().dropna(), {}
        for a, b in combinations(error.index, 2):
            gap, reach = mean[b] - mean[a], Z * np.hypot(error[a], error[b])
            found[b, a] = Estimate(gap, gap - reach, gap + reach)
        return found

    def outcome(self) -> str:
        if self.classes == 1:
            return self._trend(self.dataset.outcome)
        corrected = "Corrected" if self.resamples else "Corrected, with no resampling"
        return "\n".join(
            f"{kind}: {_listed(found) or 'no estimate, as a class is too small'}"
            for kind, found in ((corrected, self.corrected), ("Hard labels", self.hard))
        )

    def covariate(self) -> str:
        """The odds ratio of the last class against the first."""
        if self.classes == 1:
            return self._trend(self.dataset.covariate)
        values = self._data[[self.dataset.covariate]]
        try:
            result = class_regression(
                self.fit, values, resamples=self.resamples, progress=False
            )
        except ValueError:
            return "No estimate, as a class is too small"
        last = result.to_frame().iloc[-1]
        return "\n".join(
            f"{kind}: class {self.classes} against class 1, "
            + Estimate(*(last[prefix + n] for n in ("odds_ratio", "low", "high"))).text()
            for kind, prefix in (("Corrected", ""), ("Hard labels", "hard_"))
        )

    def _trend(self, column: str | None) -> str:
        """With no classes, a column can still go with the record itself."""
        record = self._data[self.dataset.record]
        if record.select_dtypes("number").empty:
            said = record.map(lambda word: word.casefold() == "yes", na_action="ignore")
            score, about = said.astype(float).mean(axis=1), "the number of symptoms"
        else:
            score = record.rank(pct=True).mean(axis=1)
            about = "the mean rank of " * (record.shape[1] > 1) + ", ".join(record)
        both = pd.concat([score, self._data[column]], axis=1).dropna()
        r = both.rank().corr().to_numpy()[0, 1]
        ends = np.tanh(np.arctanh(r) + np.array([-Z, Z]) / np.sqrt(len(both) - 3))
        return f"Rank correlation of {column} with {about}: {Estimate(r, *ends).text()}"


def _listed(contrasts: Contrasts) -> str:
    return "; ".join(
        f"class {a + 1} − class {b + 1}, {estimate.text('.1f')}"
        for (a, b), estimate in contrasts.items()
    )
