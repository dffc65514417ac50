"""`Posteriors`: the one form in which a study's probabilities travel."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from mixteach.core.checks import FloatArray, IntArray
from mixteach.core.subject import TieRule
from mixteach.display.words import counted
from mixteach.tables import Column, InputError, Option, Rows, Subjects, as_rows
from mixteach.tables.cells import as_cells
from mixteach.tables.doubts import Reading
from mixteach.tables.identity import id_column
from mixteach.tables.ids import id_texts
from mixteach.tables.names import id_candidates, is_row_names, listed, named
from mixteach.tables.non_subjects import without_summaries
from mixteach.tables.subjects import is_labelled
from mixteach.tables.weights import SHORT_TALLY, WeightType, ask_for_type

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Names:
    """What the columns in use are called, whether they were named or found."""

    probabilities: Sequence[str] = ()
    weights: str | None = None
    clusters: str | None = None
    outcome: str | None = None


@dataclass(frozen=True, eq=False)
class Origin:
    """The table that posteriors were read from. A subject may have several of its rows."""

    rows: Rows
    subject: IntArray  # of each row, and −1 for a row without probabilities
    first_row: IntArray  # of each subject
    modelled: Mapping[str, str]  # what each column that the model used or made is

    @property
    def repeats(self) -> int:
        return int(np.count_nonzero(self.subject >= 0)) - len(self.first_row)

    def column(self, name: str) -> "pd.Series":
        """One value for each subject, which all their rows must agree on."""
        cells = self.rows.frame[name]
        if not self.repeats:
            return cells.iloc[self.first_row]
        own = cells.groupby(self.subject).transform("first")
        self.rows.refuse(
            (self.subject >= 0) & (cells.notna() & (cells != own)).to_numpy(bool),
            lambda _: f"{name!r} differs from an earlier row of the same subject",
            "give one value for each subject",
        )
        return own.iloc[self.first_row]

    def name_of(self, values: Any) -> str | None:
        """Values that are one of these very columns need no ids to be in their order."""
        import pandas as pd

        if len(values) not in (len(self.subject), len(self.first_row)):
            return None
        rows = slice(None) if len(values) == len(self.subject) else self.first_row
        given = pd.Series(as_cells(values).tolist(), dtype=object)
        for name, cells in self.rows.frame.iloc[rows].items():
            if given.equals(pd.Series(as_cells(cells).tolist(), dtype=object)):
                return str(name)
        return None


@dataclass(frozen=True, eq=False, repr=False)
class Posteriors:
    """Every array has one row per subject. Those in `left_out` are in none of them."""

    posterior: FloatArray
    subjects: Subjects
    source: str = "the array"
    ties: IntArray | None = None  # the source's own assignments, which settle ties
    weights: FloatArray | None = None
    weight_type: WeightType | None = None  # None for whole numbers that could be either
    clusters: IntArray | None = None  # numbered from 0
    outcome: FloatArray | None = None  # NaN where it is missing
    covariates: Sequence[Column] = ()
    # What the model was fitted to, which is no outcome: ("the fit's own marker", values).
    inputs: Sequence[tuple[str, FloatArray]] = ()
    names: Names = field(default_factory=Names)
    notes: Sequence[str] = ()
    paths: tuple[Path, ...] = ()
    row_sums: FloatArray | None = None  # as written, before rounding was undone
    origin: Origin | None = None
    named_classes: Sequence[str] = ()  # as a fit's `named` gave them

    @property
    def ids(self) -> list[str]:
        """As text. Without an id column they are row numbers, from 1."""
        return self.subjects.ids

    @property
    def left_out(self) -> list[str]:
        return list(self.subjects.left_out)

    @property
    def class_names(self) -> list[str]:
        numbered = [f"class {k + 1}" for k in range(self.posterior.shape[1])]
        return [*self.named_classes] or numbered

    @property
    def tie_rule(self) -> TieRule:
        return "first" if self.ties is None else self.ties

    @property
    def column_names(self) -> list[str]:
        return self.origin.rows.names if self.origin else []

    @cached_property
    def table(self) -> "pd.DataFrame":
        """Every column of the source, from each subject's first row."""
        if self.origin is None:
            return self.to_frame().reset_index(drop=not self.subjects.has_ids)
        table = self.origin.rows.frame.iloc[self.origin.first_row].reset_index(drop=True)
        if self.subjects.has_ids and self.subjects.id_name in self.column_names:
            table[self.subjects.id_name] = self.ids
        return table

    def own_name(self, wanted: str) -> str | None:
        """The source's column that the user means by this name, if it has one."""
        if self.origin is None:
            return None
        return named(self.origin.rows.alias(wanted), self.column_names)

    def noting(self, note: str) -> "Posteriors":
        return replace(self, notes=[*self.notes, note])

    def to_frame(self) -> "pd.DataFrame":
        """The probabilities by id, with a column for each class."""
        import pandas as pd

        index = self.subjects.index
        if self.paths and self.subjects.has_ids:  # a file's ids are text, however parsed
            index = pd.Index(self.ids, object, name=index.name)
        return pd.DataFrame(self.posterior, index, self.class_names)

    def match(self, values: Any, name: str = "values", data: Any = None) -> Any:
        """Values in the subjects' order: see `Subjects.match`.

        Text names a column of `data`, a table that is joined by its id column, or else
        one of the source's own columns.
        """
        if isinstance(values, str):
            return self._column(values, name, data)
        if any(values is own for own in (self.outcome, self.weights, self.clusters)):
            return values
        is_column = getattr(values, "ndim", isinstance(values, Sequence)) == 1
        has_no_ids = is_column and not is_labelled(values)
        if self.origin and has_no_ids and (own := self.origin.name_of(values)):
            return self.origin.column(own)
        if len(getattr(values, "columns", ())) > 1:
            values = self._indexed(as_rows(values, source=name)).frame
        return self.subjects.match(values, name)

    def columns_of(self, table: "pd.DataFrame", name: str) -> list["pd.Series"]:
        """A table's columns, ready for `match`: its id column becomes their index."""
        table = self._indexed(as_rows(table, source=name)).frame
        if ids := named(self.subjects.id_name, [*table.columns]):
            raise InputError(
                f"{name} has the column {ids!r}, but {self.source} has no ids to join by",
                "leave it out if the rows are in the same order, or else give the "
                "posteriors their ids",
            )
        return [column for _, column in table.items()]

    def joinable(self, data: Any, wanted: Sequence[str], id: str | None = None) -> Rows:
        """Another table, indexed as the subjects are. `id` may name its column of ids."""
        rows = as_rows(data, wanted, id or self.subjects.id_name, source="data")
        if not self.subjects.has_ids and (self.paths or (rows.path and self.origin)):
            raise InputError(
                f"{self.source} has no ids by which to join {rows.source}",
                *("save them with the probabilities, and name them with ", Option("id")),
            )
        rows = self._indexed(rows, id, wanted)
        if self.subjects.has_ids and not rows.everyone.has_ids:
            raise self._no_ids_in(rows)
        return rows

    def _no_ids_in(self, rows: Rows) -> InputError:
        """Suggest a column that holds most of the subjects' ids."""
        problem = f"{rows.source} has no column of ids, among {listed(rows.names, 12)}"
        ours, reading = self.subjects.id_name, Reading(table=rows.given)
        for name in rows.names[:30]:
            theirs = id_texts(rows.frame.set_index(name).index)
            if 2 * len({*theirs} & {*self.ids}) > len(self.ids):
                edit = f".rename(columns={ {name: ours}!r})"
                reading.ask(problem, f"if {name!r} holds them, call it {ours!r}", edit=edit)
                reading.settle()
        return InputError(problem, f"call the one that identifies the subjects {ours!r}")

    def _column(self, wanted: str, name: str, data: Any) -> "pd.Series":
        own = self.own_name(wanted)
        if data is not None:
            rows = data if isinstance(data, Rows) else self.joinable(data, [wanted])
            if named(wanted, rows.names) or not own:
                found = rows.find(wanted)
                return self.subjects.match(rows.frame[found], f"{found!r} in {rows.source}")
        if self.origin is None or not own:
            known = f"choose among {listed(self.column_names)}, or "
            raise InputError(
                f"{self.source} has no column {wanted!r} for the {name}",
                f"{known if self.origin else ''}give the table that holds it with ",
                Option("data"),
            )
        return self.origin.column(own)

    def _indexed(
        self, rows: Rows, id: str | None = None, taken: Sequence[str] = ()
    ) -> Rows:
        """Another table, with any id column as its index, if the subjects have ids."""
        if not self.subjects.has_ids:
            return rows
        names = [*rows.names, str(rows.frame.index.name)]
        same = named(id, names) or named(self.subjects.id_name, names)
        if not same and len(found := id_candidates(rows.names)) > 1:
            raise InputError(
                f"{rows.source} has more than one column of ids, among {listed(found, 12)}",
                f"call the one that identifies the subjects {self.subjects.id_name!r}",
            )
        id_name = id_column(rows, same, [named(name, rows.names) or "" for name in taken])
        rows = without_summaries(rows, id_name, None)
        frame = rows.frame.set_index(id_name) if id_name else rows.frame
        return replace(rows, frame=frame, before=None)

    def require_clusters(self) -> None:
        if self.names.clusters and self.clusters is None:
            raise InputError(
                f"{self.source} has clusters in {self.names.clusters}, which it did not "
                "save, and the standard errors depend on them",
                *("name a column that holds them with ", Option("clusters")),
            )

    def ask_for_weight_type(self, reading: Reading) -> None:
        if self.weights is not None and self.weight_type is None:
            patterns = len(self.weights) <= SHORT_TALLY and not self.subjects.has_ids
            ask_for_type(reading, self.weights, self.names.weights, counts=patterns)

    @property
    def read(self) -> str:
        """What was read, to head a result. Of bare arrays there is nothing to say."""
        subjects = self.subjects
        if not (subjects.has_ids or self.paths or self.notes or self.left_out):
            return ""
        by = "their row names" if is_row_names(subjects.id_name) else subjects.id_name
        ids = f", identified by {by}" if subjects.has_ids else ""
        lines = [f"Read {counted(self.counts.sum(), 'subject')} from {self.source}{ids}."]
        if gone := self.left_out:
            who = f"{counted(len(gone), 'subject')} with no probabilities"
            lines.append(f"Left out {who} ({listed(gone, 5)}).")
        return " ".join([*lines, *self.notes])

    @property
    def counts(self) -> IntArray:
        """How many observed subjects each row is: 1, but for frequency weights."""
        if self.weights is not None and self.weight_type == "frequency":
            return self.weights.astype(np.int64)
        return np.ones(self.subjects.count, np.int64)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        raise TypeError("write its .posterior, and its .weights if it has any")

    def __repr__(self) -> str:
        return (
            f"Posteriors from {self.source}: subjects {self.counts.sum()}, "
            f"classes {self.posterior.shape[1]}, left out {len(self.left_out)}"
        )
