"""A student's project: the study, and a check for each step of its analysis."""

from base64 import b64encode
from collections.abc import Sequence
from functools import cached_property
from html import escape
from os import PathLike
from textwrap import fill
from typing import Any

import pandas as pd

from mixteach.display.words import series, visible
from mixteach.models.fits import MAX_CLASSES
from mixteach.project import simulate
from mixteach.project.analysis import FITTERS, Analysis, Solution
from mixteach.project.dataset import Dataset
from mixteach.project.remarks import WAITING, Remark, Remarks, note, waiting, wrong
from mixteach.project.reveal import LABELS, Reveal
from mixteach.project.writing import judge_names, read_paragraph
from mixteach.tables import Kind, asks

_CHOOSE_FIRST = waiting("In step 2, replace None after K =, and run that cell.")


def simulated_project(student: str | int, setting: str = "marker") -> "Project":
    """The simulated study of this id, as a "marker" or a "questionnaire".

    >>> simulated_project("AB 123").csv == simulated_project("ab123").csv
    True
    """
    setting = _setting(setting)
    csv, truth = simulate.simulate(student, setting)
    dataset = simulate.read_back(csv, simulate.RECORDS[setting], simulate.COVARIATE)
    story = (
        f"The simulated {setting} study of {simulate.student_key(student)}. "
        f"{simulate.STORIES[setting]} It also noted who smokes (1 for yes), and a year "
        "later scored their wellbeing (higher is better). A missing value is blank, or "
        f"{simulate.MISSING}."
    )
    return Project(dataset, setting, story, csv, truth)


@asks
def real_project(
    path: str | PathLike[str] | pd.DataFrame,
    setting: str,
    record: str | Sequence[str],
    covariate: str | None = None,
    outcome: str | None = None,
    missing: Any = None,
    id: str | None = None,
) -> "Project":
    """Your own table, with a row per subject: anything that `read_table` reads.

    `record` names the measurements or items that define the classes. `id` and `missing`
    are as for a fit.
    """
    setting = _setting(setting)
    kind: Kind = "measurement" if setting == "marker" else "item"
    record = [record] if isinstance(record, str) else list(record)
    dataset = Dataset.of(path, kind, record, covariate, outcome, id, missing)
    return Project(dataset, setting, f"Your own {setting} study. {dataset.read}")


def _setting(typed: str) -> str:
    if (setting := str(typed).strip().casefold()) not in FITTERS:
        raise ValueError(f'the setting is {typed!r}; give "marker" or "questionnaire".')
    return setting


class Project:
    """It remembers the answers to its checks, until the number of classes changes."""

    def __init__(
        self,
        dataset: Dataset,
        setting: str,
        story: str,
        csv: bytes | None = None,
        truth: simulate.Truth | None = None,
    ) -> None:
        self.record, self.missing = dataset.record, dataset.missing
        self.covariate, self.outcome = dataset.covariate, dataset.outcome
        self.fitter, self.csv, self.truth = FITTERS[setting], csv, truth
        self._dataset, self._setting, self._story = dataset, setting, story
        self._classes = 0  # none chosen
        self._solution: Solution | None = None
        self._answers: dict[str, Any] = {}

    def read(self) -> pd.DataFrame:
        """The file's rows, before any cleaning."""
        return self._dataset.raw.copy()

    @cached_property
    def analysis(self) -> Analysis:
        return Analysis(self._dataset, self._setting)

    def check_subjects(self, subjects: int | None) -> Remarks:
        return Remarks([self.analysis.subjects.judge(subjects)])

    def check_classes(self, classes: int | None) -> Remarks:
        if classes is None:
            self._classes, self._solution, self._answers = 0, None, {}
            return Remarks([waiting("Put your number of classes in place of None.")])
        if classes not in range(1, MAX_CLASSES + 1):
            return Remarks([wrong(f"Give K as a whole number from 1 to {MAX_CLASSES}.")])
        if not self.analysis.include(classes := int(classes)):
            return Remarks([wrong(f"These data give no fit of {classes} classes.")])
        if classes != self._classes:
            self._classes, self._answers = classes, {}
            self._solution = Solution(self.analysis, classes) if classes > 1 else None
        return Remarks([self.analysis.defence(classes)])

    def check_names(self, names: Sequence[str] | None, share: float | None) -> Remarks:
        checked = self._check(share=share)
        if not self._solution:
            return checked
        fit = self._solution.fit
        one_scale = self._setting == "marker" and len(self.record) == 1
        return Remarks([judge_names(fit, names, one_scale), *checked.remarks])

    def check_certainty(self, entropy: float | None, wrong_labels: float | None) -> Remarks:
        return self._check(entropy=entropy, wrong_labels=wrong_labels)

    def check_covariate(self, odds_ratio: float | None) -> Remarks:
        return self._check(odds_ratio=odds_ratio)

    def check_outcome(self, difference: float | None) -> Remarks:
        return self._check(difference=difference)

    def check_paragraph(self, text: str) -> Remarks:
        if not self._classes:
            return Remarks([_CHOOSE_FIRST])
        wanted = [getattr(self._solution, n) for n in self._asked if n != "wrong_labels"]
        remarks = read_paragraph(text, self._classes, [self.analysis.subjects, *wanted])
        self._remember("paragraph", text, remarks[0])
        return Remarks(remarks)

    def reveal(self) -> Reveal | Remarks:
        """The truth beside your answers, once you have given them all, right or wrong."""
        if not self.truth:
            return Remarks([note("These data are real, so nobody can reveal their truth.")])
        if not self._classes:
            return Remarks([_CHOOSE_FIRST])
        steps = [*self._asked, "paragraph"]
        if left := [LABELS.get(name, name) for name in steps if name not in self._answers]:
            return Remarks([waiting(f"The truth waits for your answers: {series(left)}.")])
        return Reveal(self.truth, self._classes, dict(self._answers), self._solution)

    @property
    def _asked(self) -> list[str]:
        """The numbers that this study, with this many classes, has to report."""
        return [name for name in LABELS if getattr(self._solution, name, None)]

    def _check(self, **answers: object) -> Remarks:
        if not self._classes:
            return Remarks([_CHOOSE_FIRST])
        if not all(getattr(self._solution, name, None) for name in answers):
            reason = "There is no estimate" if self._solution else "You chose one class"
            return Remarks([note(f"{reason}, so this step has nothing to check. Go on.")])
        remarks = []
        for name, answer in answers.items():
            remarks.append(getattr(self._solution, name).judge(answer))
            self._remember(name, answer, remarks[-1])
        return Remarks(remarks)

    def _remember(self, name: str, answer: object, remark: Remark) -> None:
        self._answers[name] = answer
        if remark.verdict == WAITING:
            del self._answers[name]

    def _paragraphs(self) -> list[str]:
        parts = {
            "Record": ", ".join(self.record),
            "Covariate": self.covariate,
            "Outcome": self.outcome,
        }
        return [self._story, " ".join(f"{k}: {v}." for k, v in parts.items() if v)]

    def __repr__(self) -> str:
        return "\n".join(fill(visible(text), 88) for text in self._paragraphs())

    def _repr_html_(self) -> str:
        html = "".join(f"<p>{escape(text)}</p>" for text in self._paragraphs())
        if not self.csv:
            return html
        address = f"data:text/csv;base64,{b64encode(self.csv).decode()}"
        return f'{html}<p><a download="study.csv" href="{address}">Download the CSV</a></p>'
