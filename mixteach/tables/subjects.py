"""Who the rows of a table are, and the one rule for pairing values with them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from mixteach.core.checks import IntArray
from mixteach.display.words import counted
from mixteach.tables.cells import as_cells
from mixteach.tables.errors import InputError, Option
from mixteach.tables.ids import as_number_reads, id_texts
from mixteach.tables.names import is_row_names, listed

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False)
class Subjects:
    """`labels` is a pandas Index of ids or of row numbers, or None for an array.

    `left_out` are the ids of known subjects who have no row. `whole` is everyone before
    they were left out, and `kept` says which of those these are.
    """

    count: int
    labels: Any = None
    left_out: Sequence[str] = ()
    whole: "Subjects | None" = None
    kept: IntArray | None = None

    def only(self, kept: IntArray, left_out: Sequence[str] | None = None) -> "Subjects":
        """These of the subjects. The others are left out, unless some were nobody."""
        if len(kept) == self.count:
            return self
        if left_out is None:
            left_out = self.ids_of(np.setdiff1d(np.arange(self.count), kept))
        return Subjects(
            len(kept),
            None if self.labels is None else self.labels[kept],
            [*self.left_out, *left_out],
            self.whole or self,
            kept if self.kept is None else self.kept[kept],
        )

    @property
    def has_ids(self) -> bool:
        return self.labels is not None and not _only_row_numbers(self.labels)

    @property
    def id_name(self) -> str:
        return str(getattr(self.labels, "name", None) or "id")

    @property
    def index(self) -> "pd.Index":
        """The labels for a data frame of results."""
        import pandas as pd

        if self.labels is None:
            return pd.RangeIndex(self.count) if self.kept is None else pd.Index(self.kept)
        return self.labels

    @cached_property
    def ids(self) -> list[str]:
        return self.ids_of(np.arange(self.count))

    def ids_of(self, rows: IntArray) -> list[str]:
        """As text. For a table without labels of its own, they are row numbers from 1."""
        whole = (self.whole or self).labels
        if whole is None or _as_numbered(whole):
            return [
                str(row + 1) for row in (rows if self.kept is None else self.kept[rows])
            ]
        return id_texts(self.labels[rows])

    def match(self, values: Any, name: str = "values") -> Any:
        """A Series, data frame or dict put in the subjects' order. It never guesses.

        Subjects with ids are matched by them alone, and one with no entry gets NaN. Others
        go by their row labels, or by position if the values or they have none.
        """
        if isinstance(values, Mapping):
            import pandas as pd

            values = pd.Series(values).rename_axis("id")
        index = values.index if hasattr(values, "reindex") else None
        if self.has_ids:
            if is_labelled(values) or (index is not None and self._are_the_ids(index)):
                return self._by_id(values, name)
            raise InputError(
                f"{name} cannot be matched to the subjects: they have ids "
                f"({listed(self.ids[:3])}…) and it has no ids, so its order may be another",
                f'write table.set_index("{self.id_name}")[column] to index it by id, or '
                "pd.Series(values, index=fit.ids) if it is in the subjects' own order",
            )
        if index is None or self.labels is None:
            return self._by_position(values, name)
        return self._by_row_label(values, name)

    def _by_row_label(self, values: Any, name: str) -> Any:
        if is_labelled(values):
            raise _no_ids(name, "have none")
        index, whole = values.index, (self.whole or self).labels
        if index.equals(self.labels) or index.equals(whole):
            return self._by_position(values, name)
        ours = set(self.labels)
        # Labels 0, 1, 2… may have been made afresh, for rows in any order.
        if not _as_numbered(whole) and index.is_unique and set(index) in (ours, set(whole)):
            return values.reindex(self.labels)
        if _as_numbered(index) and not set(index) <= ours:
            return self._by_position(values, name)
        raise InputError(
            f"{name} cannot be matched to the subjects: its index starts "
            f"{index[:3].tolist()}, and may be row numbers that sorting or dropna() left "
            "behind in one table and not in the other",
            f"write {name}.reindex(fit.ids) if the numbers are the same rows', or "
            f"{name}.to_numpy() if it is already in the subjects' order",
        )

    def _by_position(self, values: Any, name: str) -> Any:
        sized = hasattr(values, "__len__") and getattr(values, "ndim", 1) > 0
        size = len(values) if sized else 1
        if size == self.count:
            return values
        if self.whole and size == self.whole.count:
            is_pandas = hasattr(values, "iloc")
            return values.iloc[self.kept] if is_pandas else as_cells(values)[self.kept]
        raise InputError(
            f"{name} has {counted(size, 'value')} for {self.count:,} subjects",
            f"give {self.count} values, one per subject",
        )

    def _are_the_ids(self, index: "pd.Index") -> bool:
        """Whether an index of nameless numbers holds every subject and no one else."""
        theirs = set(map(as_number_reads, id_texts(index)))
        ours = set(map(as_number_reads, self.ids))
        absent = set(map(as_number_reads, self.left_out))
        # Ids from 0 look just like the row numbers of a table in another order.
        return theirs in (ours, ours | absent) and "0" not in theirs

    def _are_saved_row_numbers(self) -> bool:
        """R and pandas save them without a heading, and skip any row that was dropped."""
        limit = 10 * (self.count + len(self.left_out))
        small = (
            text.isdecimal() and len(text) < 10 and int(text) <= limit for text in self.ids
        )
        return is_row_names(self.id_name) and all(small)

    def _by_id(self, values: Any, name: str) -> Any:
        import pandas as pd

        ours, theirs, absent = self.ids, id_texts(values.index), self.left_out
        alike = theirs == ours or is_row_names(str(values.index.name))
        if self._are_saved_row_numbers() and not alike:
            raise _no_ids(name, "have only a nameless column that may count the rows")
        if not set(ours) <= set(theirs):
            loose = [[*map(as_number_reads, side)] for side in (ours, theirs, absent)]
            if [len({*side}) for side in loose[:2]] == [len({*ours}), len({*theirs})]:
                ours, theirs, absent = loose
        keyed = values.set_axis(pd.Index(theirs, dtype=object))
        keyed = keyed[keyed.index != ""]
        if not keyed.index.is_unique:
            keyed = _one_each(keyed, name)
        listed_there, known_here = set(theirs), {"", *ours, *absent}
        unmatched = [text for text in ours if text and text not in listed_there]
        strangers = [text for text in dict.fromkeys(theirs) if text not in known_here]
        if unmatched and (strangers or len(unmatched) == self.count):
            raise InputError(
                f"{name} cannot be matched to the subjects: it lacks the ids "
                f"{listed(unmatched, 3)}, and has {listed(strangers, 3) or 'no others'}",
                "spell the ids alike on both sides or, if the others are not in this "
                "study, leave them out",
            )
        return keyed.reindex(ours).set_axis(self.labels)


def is_labelled(values: Any) -> bool:
    return hasattr(values, "reindex") and not _only_row_numbers(values.index)


def _no_ids(name: str, lack: str) -> InputError:
    return InputError(
        f"{name} cannot be matched to the subjects: it has ids, and the posteriors {lack}",
        "save the ids with them under a heading, and name that with ",
        Option("id"),
    )


def _one_each(keyed: Any, name: str) -> Any:
    """A table of visits repeats each subject's value, or gives it in one row only."""
    by_id = keyed.groupby(level=0, sort=False)
    kinds = by_id.nunique()
    differing = kinds.index[(kinds.to_numpy() > 1).reshape(len(kinds), -1).any(axis=1)]
    if len(differing):
        raise InputError(
            f"{name} cannot be matched to the subjects: it has different values for the "
            f"id {listed(differing.tolist(), 3)}",
            "give one value for each subject",
        )
    return by_id.first()


def _only_row_numbers(index: "pd.Index") -> bool:
    """pandas numbers rows by itself, and those numbers outlive sorting and filtering."""
    return index.name is None and index.dtype.kind in "iu"


def _as_numbered(index: "pd.Index") -> bool:
    """Whether the index is still pandas' own 0, 1, 2…"""
    return _only_row_numbers(index) and np.array_equal(index, np.arange(len(index)))
