"""The truth behind a simulated study, beside a student's answers."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from mixteach.display.table import Tabulated
from mixteach.project.analysis import Solution
from mixteach.project.simulate import ALIKE, SCALE, Truth

LABELS = {
    "share": "last class's prevalence",
    "entropy": "relative entropy",
    "wrong_labels": "share of wrong labels",
    "odds_ratio": "odds ratio",
    "difference": "difference in outcome",
}
WITH_TRUTH = ("share", "wrong_labels", "odds_ratio", "difference")
_STORIES = {
    ALIKE: "Every patient came from one population, and all their differences were chance.",
    SCALE: "The patients lay along one smooth scale, on which smokers were higher and "
    "wellbeing fell. Classes can only cut such a slope into steps.",
}


def true_values(truth: Truth, solution: Solution) -> dict[str, float]:
    """Each fitted class stands for the true class that most of it came from."""
    if len(truth.prevalence) == 1:
        return {}
    member = truth.member[solution.fit.ids].to_numpy()
    overlap = solution.fit.posterior.T @ np.eye(len(truth.prevalence))[member]
    match = overlap.argmax(axis=1)
    first, last = match[0], match[-1]
    return {
        "share": truth.prevalence[last],
        "wrong_labels": np.mean(match[solution.labels] != member),
        "odds_ratio": np.exp(truth.log_odds_ratios[last] - truth.log_odds_ratios[first]),
        "difference": truth.outcome_means[last] - truth.outcome_means[first],
    }


@dataclass(frozen=True, repr=False)
class Reveal(Tabulated):
    truth: Truth
    classes: int
    answers: dict[str, Any]
    solution: Solution | None

    def _title(self) -> str:
        return "Your answers, and the truth"

    def _table(self) -> tuple[list[str], list[list[str]]]:
        rows = [["classes", str(self.classes), self.truth.kind]]
        if self.solution:
            true = true_values(self.truth, self.solution)
            for name in filter(self.answers.__contains__, WITH_TRUTH):
                known = f"{true[name]:z.2f}" if true else "none"
                rows.append([LABELS[name], f"{float(self.answers[name]):g}", known])
        return ["", "yours", "the truth"], rows

    def _notes(self) -> list[str]:
        true_classes = len(self.truth.prevalence)
        if true_classes == 1:
            verdict = (
                "You were right to report no classes."
                if self.classes == 1
                else "Your classes may be a useful summary, but are not kinds of people."
            )
            return [_STORIES[self.truth.kind], verdict]
        if self.classes == true_classes:
            return [
                "You found the true number. Estimates differ from the truth by chance, so "
                "look back: did your intervals hold it?"
            ]
        slip = "merges" if self.classes < true_classes else "splits"
        return [
            f"Your choice {slip} true classes. Each of yours is compared with the true "
            "class that most of it came from. A choice can be well argued and still miss "
            "the truth."
        ]
