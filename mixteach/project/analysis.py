"""The analysis that a student's answers are held against. It never sees the truth."""

import warnings
from collections.abc import Callable
from functools import cached_property

import numpy as np
import pandas as pd

import mixteach as mt
from mixteach.inference import class_regression, three_step
from mixteach.models import Fit, compare_classes, fit_gaussian, fit_items
from mixteach.project.dataset import Dataset
from mixteach.project.remarks import Remark, right, wrong
from mixteach.project.reported import Reported

FITTERS: dict[str, Callable[..., Fit]] = {
    "marker": fit_gaussian,
    "questionnaire": fit_items,
}
COMPARED = range(1, 5)
STRONG = 6  # a gap in BIC, as in lesson 15
SMALL = 0.05  # a class's share
TWO_DECIMALS = 0.0051


class Analysis:
    def __init__(self, dataset: Dataset, setting: str) -> None:
        self.dataset, self.fitter = dataset, FITTERS[setting]
        self.data = dataset.cleaned()
        self._record = self.data[dataset.record]
        self._compared = compare_classes(self.fitter, self._record, COMPARED, resamples=0)

    def fit(self, classes: int) -> Fit:
        return self._compared.fits[classes]

    def include(self, classes: int) -> bool:
        """Widen the comparison to this many classes, and say whether they have a fit."""
        tried = {*self._compared.fits, *self._compared.failures}
        if classes not in tried:
            wanted = range(1, classes + 1)
            self._compared = compare_classes(self.fitter, self._record, wanted, resamples=0)
        return classes in self._compared.fits

    @property
    def table(self) -> pd.DataFrame:
        return self._compared.to_frame().dropna(subset="bic")

    def defence(self, classes: int) -> Remark:
        """Whether these data give a reason for this number of classes."""
        table = self.table
        best, row = int(table["bic"].idxmin()), table.loc[classes]
        gap = row["bic"] - table["bic"].min()
        behind = f"its BIC is {gap:.1f} above that of K = {best}"
        smooth = self.fit(best).check().smooth_scale
        if classes == best:
            doubt = f" {smooth.text}" if smooth.raised else ""
            if row["smallest_class"] < SMALL:
                doubt += f" Its class of {row['smallest_class']:.1%} may be an accident."
            return right(f"K = {classes} has the lowest BIC.{doubt}")
        if classes == 1 and smooth.raised:
            return right(f"K = 1 can be defended, though {behind}. {smooth.text} Say so.")
        if row["smallest_class"] < SMALL:
            return wrong(
                f"K = {classes} has a class of {row['smallest_class']:.1%}, which may be "
                f"an accident of this sample, and {behind}."
            )
        if gap <= STRONG:
            return right(f"K = {classes} can be defended, as {behind}: a close call.")
        extra = table.loc[best, "smallest_class"]
        if 1 < classes == best - 1 and extra < 2 * SMALL:
            return right(
                f"K = {classes} can be defended: {behind}, but that fit has a class of "
                f"only {extra:.1%}. Report both."
            )
        if classes == table["adjusted_bic"].idxmin():
            return right(
                f"K = {classes} can be defended by adjusted BIC, though {behind}. Report "
                "both, and say what the classes mean."
            )
        habits = {
            "aic": (table["aic"].idxmin(), "AIC alone often takes a class too many."),
            "entropy": (
                table["relative_entropy"].fillna(0).idxmax(),
                "It sorts most sharply, but entropy does not measure fit.",
            ),
            "likelihood": (
                table["log_likelihood"].idxmax(),
                "The log-likelihood nearly always rises with one more class.",
            ),
        }
        habit = next(
            (why for k, why in habits.values() if k == classes), "Lower is better."
        )
        return wrong(f"K = {classes} is hard to defend: {behind}. {habit}")

    @cached_property
    def subjects(self) -> Reported:
        raw, record = self.dataset.raw, self.dataset.record
        once = raw.drop_duplicates()
        return Reported(
            "the number of subjects analysed",
            len(self.data),
            0.5,
            "Count the rows that are left after all the cleaning.",
            {
                "That counts every row of the file, and some were entered twice.": len(raw),
                "That includes subjects who have no record to classify them by.": len(once),
                "That takes the code for a missing value as a real record.": len(
                    once.dropna(subset=record, how="all")
                ),
                "That drops everyone with any gap, and wastes their other data.": len(
                    self.data.dropna()
                ),
            },
        )


class Solution:
    """The numbers to report for one choice of two or more classes."""

    def __init__(self, analysis: Analysis, classes: int) -> None:
        self.fit, self._data = analysis.fit(classes), analysis.data.loc[analysis.fit(1).ids]
        self._dataset, self._tau = analysis.dataset, self.fit.posterior
        self.labels = self._tau.argmax(axis=1)

    @property
    def share(self) -> Reported:
        return Reported(
            "the last class's prevalence",
            self.fit.prevalence[-1],
            TWO_DECIMALS,
            "Read the last column of the row for prevalence, to two decimals.",
            {
                "That is the first class's.": self.fit.prevalence[0],
                "That counts hard labels, which ignores their doubt (lesson 06).": np.mean(
                    self.labels == self._tau.shape[1] - 1
                ),
            },
        )

    @property
    def entropy(self) -> Reported:
        value = mt.relative_entropy(self._tau)
        return Reported(
            "the relative entropy",
            value,
            TWO_DECIMALS,
            "It is in the table of step 2, in the row for your K. Give two decimals.",
            {
                "That scale runs the other way. Papers print 1 minus it.": 1 - value,
                "That is the mean entropy. Divide it by log K, and take that from 1.": (
                    mt.entropy(self._tau).mean()
                ),
                "That is the share of labels expected to be right.": (
                    self._tau.max(axis=1).mean()
                ),
            },
        )

    @property
    def wrong_labels(self) -> Reported:
        errors = mt.modal_error(self._tau)
        return Reported(
            "the expected share of wrong labels",
            errors.mean(),
            TWO_DECIMALS,
            "Average each subject's chance of a wrong label. Give two decimals.",
            {
                "That is the share expected to be right.": 1 - errors.mean(),
                "That is the median subject's chance. Take the mean.": np.median(errors),
                "That is 1 minus the relative entropy, which is no error rate.": (
                    1 - mt.relative_entropy(self._tau)
                ),
            },
        )

    @cached_property
    def odds_ratio(self) -> Reported | None:
        """None if there is no covariate, or if the classes are too small to give one."""
        if not self._dataset.covariate:
            return None
        try:
            covariate = self._data[[self._dataset.covariate]]
            corrected = class_regression(self.fit, covariate, resamples=0)
        except ValueError:  # the lesson's own cell shows the reason
            return None
        slope, error = (
            corrected.coefficients.iloc[1, -1],
            corrected.standard_errors.iloc[1, -1],
        )
        hard = corrected.hard_coefficients.iloc[1, -1]
        return Reported(
            "the odds ratio of the last class against the first",
            np.exp(slope),
            np.exp(slope) * min(error, 0.3) / 10 + min(error, TWO_DECIMALS),
            "Read the three-step column, in the covariate's first row for the last class.",
            {
                "That is its logarithm, the coefficient. Take exp of it.": slope,
                "That is the first class against the last. Take 1 over it.": np.exp(-slope),
                "That treats the labels as true, which pulls it towards 1.": np.exp(hard),
            },
        )

    @cached_property
    def difference(self) -> Reported | None:
        if not self._dataset.outcome:
            return None
        try:
            outcome = self._data[self._dataset.outcome]
            with warnings.catch_warnings(action="ignore"):  # the lesson's cell gave them
                result = three_step(self.fit, outcome, resamples=0)
        except ValueError:
            return None
        ends = (self._tau.shape[1] - 1, 0)
        [contrast] = [one for one in result.contrasts if one.classes == ends]
        known = outcome.notna().to_numpy()
        mistakes = {
            "That is the first class minus the last.": -contrast.estimate,
            "That is the last class's mean. Take away the first's.": result.means[-1],
        }
        if outcome.dtype.kind == "f":
            hard = np.eye(self._tau.shape[1])[self.labels]
            for how, weights in ("hard labels", hard), ("posteriors as weights", self._tau):
                means = (
                    outcome.to_numpy()[known] @ weights[known] / weights[known].sum(axis=0)
                )
                reply = f"That uses {how}, which mixes the classes together (lesson 07)."
                mistakes[reply] = means[-1] - means[0]
        return Reported(
            "the last class's mean outcome minus the first's",
            contrast.estimate,
            contrast.standard_error / 10,
            "Read the row of the table that takes class 1 from the last class.",
            mistakes,
        )
