"""A column of entry times that a survival model was not told of would bias it silently."""

from typing import Any

import numpy as np

from mixteach.models.blocks.survival import NO_ENTRY, Survival
from mixteach.tables import Option, Study, as_rows
from mixteach.tables.doubts import Reading
from mixteach.tables.names import named

TOO_MANY_FOR_CHANCE = 10  # subjects, who would break the order if the two were unrelated


def ask_about_entry(table: Any, study: Study, block: Survival) -> None:
    """Such a column has one time per subject, which their event never comes before."""
    rows = as_rows(table, [*study.columns])
    end = rows.numbers(rows.find(block.event_time))
    id_name = named(study.subjects.id_name, rows.names)
    used = {id_name, *(named(name, rows.names) for name in study.columns)}
    ids = rows.frame[id_name] if id_name else rows.frame.index
    subject = ids.factorize()[0] if study.visits else np.arange(len(end))
    for name in (name for name in rows.names if name not in used):
        if rows.frame[name].dtype.kind in "mM":
            continue
        known = np.isfinite(start := rows.numbers(name)) & np.isfinite(end)
        _, first, each = np.unique(subject[known], return_index=True, return_inverse=True)
        starts, ends = start[known][first], end[known][first]
        if (start[known] != starts[each]).any() or not starts.any() or starts.min() < 0:
            continue
        by_chance = np.searchsorted(np.sort(ends), starts).sum() / len(ends)
        in_order = (starts > ends).sum() <= by_chance / TOO_MANY_FOR_CHANCE
        evident = (
            by_chance > TOO_MANY_FOR_CHANCE and in_order and (starts < ends).mean() > 0.8
        )
        if evident or "entry" in name.casefold().split("_")[:1]:
            reading = Reading(table=table)
            reading.ask(
                f"{name!r} looks like the time at which each subject entered the study, "
                "and a fit that ignored late entry would be wrong",
                *("give ", Option("entry", name), " if it is, or "),
                *(Option("entry", NO_ENTRY), " if all were followed from 0"),
            )
            reading.settle()
