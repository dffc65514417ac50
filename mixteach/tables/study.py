"""A study's table, checked for a model: its subjects, columns, covariates and weights."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from mixteach.core.checks import FloatArray, IntArray
from mixteach.display.words import counted
from mixteach.tables.cells import refuse
from mixteach.tables.columns import Column, Kind
from mixteach.tables.covariates import Terms
from mixteach.tables.errors import InputError, Option
from mixteach.tables.missing import Missing
from mixteach.tables.names import listed
from mixteach.tables.subjects import Subjects
from mixteach.tables.weights import WeightType


@dataclass(frozen=True, eq=False)
class Study:
    """`study[name]` is a column, with a value for each row. `subject` is each row's place
    among `subjects`. In a table of visits those are in sorted order of id."""

    subjects: Subjects
    subject: IntArray
    columns: Mapping[str, Column]  # by the names that they were asked for
    kinds: Mapping[str, Kind]
    place: Callable[[int], str]
    given_weights: FloatArray  # for each subject
    weight_type: WeightType | None = None  # None without weights
    covariates: Sequence[str] = ()  # of the prior
    source: str = ""
    visits: bool = False
    missing: Missing = field(default_factory=Missing)
    notes: Sequence[str] = ()

    def __getitem__(self, name: str) -> Column:
        return self.columns[name]

    def __contains__(self, name: str) -> bool:
        return name in self.columns

    def names(self, kind: Kind) -> list[str]:
        return [name for name in self.columns if self.kinds[name] == kind]

    @property
    def weights(self) -> FloatArray:
        """For each subject. Sampling weights are scaled to sum to those who have any."""
        weights = self.given_weights
        sampled = self.weight_type == "sampling"
        return weights * np.count_nonzero(weights) / weights.sum() if sampled else weights

    @property
    def read(self) -> str:
        """What was read, for the head of a result."""
        count = counted(round(self.weights.sum()), "subject")
        rows = self.visits or self.weight_type == "frequency"
        within = f" in {counted(len(self.subject), 'row')}" if rows else ""
        source = f" from {self.source}" if self.source else ""
        name = self.subjects.id_name if getattr(self.subjects.labels, "name", "") else ""
        ids = f", identified by {name or 'their row names'}" * self.subjects.has_ids
        return " ".join([f"Read {count}{within}{source}{ids}.", *self.notes])

    def numbers(self, name: str, rows: np.ndarray | bool = True) -> FloatArray:
        """A column that must have no gap in these rows."""
        values = self[name].values
        self.refuse(np.isnan(values) & rows, lambda _: f"{name} is missing", "fill it in")
        return values

    def per_subject(self, name: str | Column) -> Column:
        """A column with one value for each subject, which some of their rows may lack."""
        column = self[name] if isinstance(name, str) else name
        if not self.visits:
            return column
        given = np.flatnonzero(~np.isnan(column.values))[::-1]
        own = np.full(self.subjects.count, np.nan)
        own[self.subject[given]] = column.values[given]
        self.refuse(
            abs(column.values - own[self.subject]) > 0,
            lambda _: f"{column.name} differs from the subject's first row",
            "give one value per subject",
        )
        return replace(column, values=own)

    def terms(self, names: Sequence[str], by_row: bool = False) -> Terms:
        """These covariates as terms: for each subject, or else for each row."""
        columns = [self[name] if by_row else self.per_subject(name) for name in names]
        return Terms(columns, self.weights[self.subject] if by_row else self.weights)

    def refuse(
        self, bad: Any, problem: Callable[[int], str], *remedy: str | Option
    ) -> None:
        """Raise for the first row that `bad` marks, naming its subject."""

        def place(row: int) -> str:
            [name] = self.subjects.ids_of(self.subject[[row]])
            return self.place(row) + f", subject {name[:40]}" * self.subjects.has_ids

        refuse(bad, place, problem, *remedy)

    def only(self, kept: np.ndarray, why: str) -> "Study":
        """The rows that `kept` marks, noting who was left out and why: "with no y"."""
        if kept.all():
            return self
        rows = np.flatnonzero(kept)
        stay, subject = np.unique(self.subject[rows], return_inverse=True)
        if not self.given_weights[stay].any():
            raise InputError(
                f"{self.source or 'The table'} has only rows {why}", "check its columns"
            )
        subjects = self.subjects.only(stay)
        gone = subjects.left_out[len(self.subjects.left_out) :]
        rows_named = "" if subjects.has_ids else f"row{'s' * (len(gone) > 1)} "
        who = f"{counted(len(gone), 'subject')} {why} ({rows_named}{listed(gone, 5)})"
        if np.isin(self.subject[~kept], stay).any():
            also = f", and so {counted(len(gone), 'subject')} ({listed(gone, 5)})"
            who = f"{counted((~kept).sum(), 'row')} {why}{also if gone else ''}"
        return replace(
            self,
            subjects=subjects,
            subject=subject,
            columns={name: column[rows] for name, column in self.columns.items()},
            given_weights=self.given_weights[stay],
            place=lambda row: self.place(int(rows[row])),
            notes=[*self.notes, f"Left out {who}."],
        )
