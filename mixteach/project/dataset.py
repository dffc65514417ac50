"""A study's file, and the part that each of its columns plays."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from mixteach.tables import InputError, Kind, Rows, as_rows, read_study
from mixteach.tables.cells import ABOUT, about
from mixteach.tables.doubts import Reading
from mixteach.tables.identity import id_column
from mixteach.tables.non_subjects import without_summaries
from mixteach.tables.sources import as_frame


@dataclass(frozen=True, eq=False)
class Dataset:
    raw: pd.DataFrame  # a row for each of the file's, with its ids in "id"
    record: list[str]
    covariate: str | None
    outcome: str | None
    missing: Sequence[Any] = ()  # codes that are still in it, for the student to remove
    read: str = ""

    @classmethod
    def of(
        cls,
        table: Any,
        kind: Kind,
        record: Sequence[str],
        covariate: str | None,
        outcome: str | None,
        id: str | None,
        missing: Any,
    ) -> "Dataset":
        """A real table, once every doubt about it is settled. Repeated rows stay in it."""
        parts: dict[Any, Kind] = {covariate: "label", outcome: "outcome"}
        kinds = dict.fromkeys(record, kind) | {n: k for n, k in parts.items() if n}
        rows = as_rows(table, [*kinds], id)
        own = {name: rows.find(name) for name in kinds}
        if not record or len({*own.values()}) < len(record) + bool(covariate) + bool(
            outcome
        ):
            raise InputError(
                "No column can play two parts",
                "give those that define the classes as record, and others as covariate "
                "and outcome",
            )
        id_name = id_column(rows, id, own.values())
        # Without ids, two equal rows are two subjects who answered alike.
        once = rows.only(~rows.frame.duplicated().to_numpy()) if id_name else rows
        study = read_study(once, kinds, id=id, missing=missing)
        return cls(
            raw_table(
                without_summaries(rows, id_name, None), id_name, [*own.values()], missing
            ),
            [own[name] for name in record],
            own.get(covariate),
            own.get(outcome),
            read=study.read,
        )

    def cleaned(self) -> pd.DataFrame:
        """The lesson's own cleaning: a row for each subject who has a record.

        Every value left is real, even if chance has piled some on 9.9, like a code.
        """
        data = self.raw.drop_duplicates().set_index("id")
        data = data.mask(data.isin(self.missing)).dropna(subset=self.record, how="all")
        data.attrs[ABOUT] = {**about(data), "real": [*data.columns]}
        return data


def raw_table(
    rows: Rows, id_name: str | None, used: list[str], missing: Any
) -> pd.DataFrame:
    """The columns in use, after one of ids. Without any, the rows are numbered."""
    rows = rows.only(rows.filled())
    kept = replace(rows, frame=rows.frame[[*filter(None, [id_name]), *used]])
    raw = as_frame(kept, id_name, Reading(missing)).reset_index(drop=True)
    ids = raw.pop(id_name) if id_name else raw.index + 1
    raw = raw.astype(dict.fromkeys(raw.select_dtypes("number"), float))
    raw.insert(0, "id", ids)
    return raw
