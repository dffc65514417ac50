"""Columns that cannot play the part given to them, such as counts taken for an item."""

from collections.abc import Mapping, Sequence
from math import prod

import numpy as np

from mixteach.display.words import series
from mixteach.tables.cells import Cells
from mixteach.tables.columns import Kind
from mixteach.tables.doubts import Reading
from mixteach.tables.errors import InputError, Option
from mixteach.tables.names import listed
from mixteach.tables.rows import Rows
from mixteach.tables.study import Study

RECORD = ("measurement", "item")
MOST_CATEGORIES = 20
_MOST_FRACTIONS = 11  # as on a scale from 0 to 5 in halves
_SHORT_SCALE = 7  # more categories than this must be shared by subjects to be believed
_SAMPLE = 5000
_NO_ITEM = (
    "{!r} has {:,} different values, so it looks like an id or a measurement. An item has "
    f"at most {MOST_CATEGORIES} categories, which subjects share"
)


def ask_about_counts(rows: Rows, swept: Sequence[str], reading: Reading) -> list[str]:
    """A table of answer patterns has each once, and a column that counts its subjects."""
    if len(rows.frame) > _SAMPLE or len(swept) < 3:
        return []
    kinds = rows.frame[swept].nunique()
    name, others = kinds.idxmax(), kinds.drop(kinds.idxmax())
    counts = rows.numbers(name)
    # So many subjects would not all answer differently.
    crowded = len(counts) ** 2 > 3 * prod(others.tolist())
    if (
        kinds[name] > others.max()
        and (np.isfinite(counts) & (counts >= 0) & (counts == counts.round())).all()
        and (crowded or name.casefold() in ("n", "count", "freq", "frequency"))
        and not rows.frame[others.index].duplicated().any()
    ):
        reading.ask(
            f"{name!r} looks like the number of subjects with each pattern of answers",
            *("give ", Option("weights", name), " if it is"),
        )
        reading.ask(
            "Counts are one type of weight", "give ", Option("weight_type", "frequency")
        )
        return [name]
    return []


def holds_patterns(study: Study) -> bool:
    """Whether the rows are patterns of answers, each given once."""
    answers = np.nan_to_num([study[name].values for name in study.names("item")], nan=-1)
    only_items = len(answers) == len(study.columns)
    return only_items and np.unique(answers, axis=1).shape == answers.shape


def usable(
    kinds: Mapping[str, Kind], cells: Mapping[str, Cells], reading: Reading
) -> dict[str, Kind]:
    """The columns that can be read as their kinds. The others are asked about."""
    problems = {name: _unfit(cells[name], kind, reading) for name, kind in kinds.items()}
    if unfit := [name for name in kinds if problems[name]]:
        record = sum(kind in RECORD for kind in kinds.values())
        _ask_to_drop(
            ". ".join(problems[name] for name in unfit[:8]), unfit, record, reading
        )
    return {name: kind for name, kind in kinds.items() if not problems[name]}


def _unfit(cells: Cells, kind: Kind, reading: Reading) -> str:
    if kind not in RECORD or (kind == "measurement" and cells.values.dtype.kind == "f"):
        return ""
    given = ~np.any(
        [np.isnan(cells.numbers), *reading.missing.marks(cells).values()], axis=0
    )
    numbers = cells.numbers[given]
    if kind == "measurement":
        texts = [str(cell)[:40] for cell in cells.values[given][np.isinf(numbers)][:20]]
        worded = 2 * np.isinf(numbers).sum() > len(numbers)
        worded = worded and any(map(str.isalpha, "".join(texts)))
        return (
            f"{cells.name!r} holds words, such as {texts[0]!r}, and no measurements"
            if worded
            else ""
        )
    values = np.count_nonzero(np.bincount(cells.distinct[0][given]))
    fractions = (numbers[np.isfinite(numbers)] % 1).any()
    # Some of these values may prove to be codes, or spellings of one answer.
    most = _MOST_FRACTIONS if fractions else MOST_CATEGORIES + 10
    return _NO_ITEM.format(cells.name, values) if values > most else ""


def ask_about_values(study: Study, reading: Reading) -> None:
    """Yes/no answers are no measurements, and answers that nobody shares are no item."""
    record = [name for name, kind in study.kinds.items() if kind in RECORD]
    two_valued = []
    for name in record:
        given = ~np.isnan(study[name].values)
        values, levels = study[name].values[given], study[name].levels
        if not values.size:
            _ask_to_drop(f"{name!r} has no values", [name], len(record), reading)
        elif levels:
            sharing = study.given_weights[study.subject][given].sum() / 2
            if len(levels) - reading.doubted(name) > min(
                MOST_CATEGORIES, max(_SHORT_SCALE, sharing)
            ):
                _ask_to_drop(
                    _NO_ITEM.format(name, len(levels)), [name], len(record), reading
                )
        elif values.size >= 10 and np.ptp(values):
            at_an_end = (values == values.min()) | (values == values.max())
            two_valued += [name] if at_an_end.all() else []
    if two_valued:
        problem = (
            f"There are only two values in {listed(two_valued, 8)}, and a normal curve "
            "cannot describe yes/no answers"
        )
        _ask_to_drop(problem, two_valued, len(record), reading)


def _ask_to_drop(problem: str, names: Sequence[str], among: int, reading: Reading) -> None:
    models = "fit_items takes categories, fit_gaussian measurements, and fit_mixture both"
    if len(names) == among:
        raise InputError(problem, models)
    edit = f".drop(columns={[*names]!r})"
    reading.ask(problem, f"leave out {series(names, 8)} ({models})", edit=edit)
