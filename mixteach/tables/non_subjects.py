"""Rows that are no subject: further headings at the top, and totals or means at an end."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from mixteach.core.checks import FLOAT_NOISE, FloatArray
from mixteach.display.words import series
from mixteach.tables.doubts import Reading
from mixteach.tables.ids import id_texts
from mixteach.tables.names import is_row_names
from mixteach.tables.rows import Rows

_MOST_HEADINGS = 3
_MOST_SUMMARIES = 8  # such as the count, total, mean, SD, median, least and greatest
_SAMPLE = 500  # rows that show how a table writes its ids and numbers
_BY_CHANCE = 5e-4  # a subject is this unlikely to match the means


def without_headings(rows: Rows) -> Rows:
    """Pass over a row of units, or a survey program's rows of wording, below the header.

    None of such a row's cells is like those below it, and in two columns that shows.
    """
    top = slice(_SAMPLE)
    texts = [name for name, kind in rows.frame.dtypes.items() if kind.kind == "O"]
    numeric = rows.frame.iloc[:_MOST_HEADINGS].drop(columns=texts).notna().any(axis=1)
    if len(rows.frame) < _MOST_HEADINGS + 3 or numeric.iloc[0]:
        return rows
    alike, unlike = numeric.to_numpy().copy(), np.zeros(_MOST_HEADINGS)
    for cells in (rows.cells(name, top) for name in texts):
        filled, words = ~np.isnan(cells.numbers), [str(cell) for cell in cells.values]
        below = [word for word, n in zip(words, filled, strict=True) if n][_MOST_HEADINGS:]
        shapes = {shape for shape in map(_shape, below) if "9" in shape}
        regular = shapes and np.isinf(cells.numbers[_MOST_HEADINGS:]).mean() < 0.2
        regular = regular or 3 * len(set(below)) <= len(below)
        for row in np.flatnonzero(filled[:_MOST_HEADINGS]):
            usual = words[row] in below or _shape(words[row]) in shapes
            alike[row] |= usual or np.isfinite(cells.numbers[row])
            unlike[row] += bool(regular)
    count = [*(~alike & (unlike > 1)), False].index(False)
    if not count:
        return rows
    lines = series([str(rows.line_of(row)) for row in range(count)])
    note = f"Passed over more headings at {rows.unit}{'s' * (count > 1)} {lines}."
    return rows.only(np.arange(len(rows.frame)) >= count, note)


def without_summaries(rows: Rows, id_name: str | None, reading: Reading | None) -> Rows:
    """Pass over a row of totals or means that its label sets apart from the subjects.

    One that only may be a summary stays, and is asked about in `reading`.
    """
    count = len(rows.frame)
    ends = np.unique(np.r_[: min(_SAMPLE, count), max(count - _SAMPLE, 0) : count])
    filled = ends[replace(rows, frame=rows.frame.iloc[ends]).filled()]
    if len(filled) < 4:
        return rows
    apart, like = _labels(rows, id_name, filled)
    closing = [*apart[::-1], False].index(False)
    closing = closing if closing <= min(_MOST_SUMMARIES, len(filled) // 2) else 0
    suspects = dict.fromkeys(filled[len(filled) - closing :], True)
    suspects |= {filled[0]: True} if apart[0] and not apart[1] else {}
    suspects |= {} if closing or like[-1] else dict.fromkeys(filled[-2:], False)
    if not suspects:
        return rows
    names = [n for n in rows.names if n != id_name and not is_row_names(n)]
    found = _summaries(rows, names, suspects)
    sure = {row: what for row, (what, _) in found.items() if suspects[row]}
    doubtful = [row for row, (_, chance) in found.items() if chance < _BY_CHANCE]
    # Beside a total or a mean, a row that is labelled in words is an SD or the like.
    doubtful = [row for row in ([*suspects] if sure else doubtful) if row not in sure]
    doubtful = [row for row in doubtful if suspects[row] or not sure]
    if reading and doubtful:
        lines = series([str(rows.line_of(int(row))) for row in doubtful])
        labels = rows.frame.index[doubtful].tolist()
        reading.ask(
            f"{rows.source}, {rows.unit} {lines}: this looks like the totals, means or "
            "another summary of the rows above, and not like a subject",
            "remove it or, if it is a subject, give every row a numbered id",
            edit=f".drop(index={labels!r})" if rows.frame.index.is_unique else ".iloc[:-1]",
        )
    notes = [
        f"The row of column {what} at {rows.unit} {rows.line_of(int(row))} is no subject."
        for row, what in sorted(sure.items())
    ]
    return rows.only(~np.isin(np.arange(count), [*sure]), *notes) if sure else rows


def _labels(rows: Rows, id_name: str | None, filled: np.ndarray) -> tuple[list[bool], ...]:
    """Which rows have a word or a blank among numbered ids, and which have such an id."""
    import pandas as pd

    frame = rows.frame.iloc[filled]
    first = rows.names[0]
    labels = [pd.Index(frame[name]) for name in dict.fromkeys([id_name or first])]
    apart, like = np.zeros((2, len(filled)), bool)
    for index in [*labels, frame.index]:
        shapes = [*map(_shape, id_texts(index))]
        usual = Counter(shapes).most_common(1)[0][0]
        is_id = index.name == id_name and id_name
        if "9" in usual and (is_id or index is frame.index or usual != "9.9"):
            apart |= [(bool(s) or bool(is_id)) and _is_word(s, usual) for s in shapes]
            # Row numbers, saved or not, would run on through a summary.
            counts_rows = usual == "9" and is_row_names(str(index.name or "unnamed_1"))
            if (is_id or index is frame.index) and not counts_rows:
                like |= [shape == usual for shape in shapes]
    return apart.tolist(), like.tolist()


def _shape(label: str) -> str:
    """P017 and Q4 are both a9."""
    return re.sub(r"\d+", "9", re.sub(r"[^\W\d]+", "a", label.strip()[:200]))


def _is_word(shape: str, usual: str) -> bool:
    return "9" not in shape or (" " in shape and " " not in usual)


def _summaries(
    rows: Rows, names: Sequence[str], suspects: Mapping[int, bool]
) -> dict[int, tuple[str, float]]:
    """The rows that equal the others' totals or means, and a subject's chance to.

    `suspects` says of each row whether its label sets it apart. Most rows fail at their
    first column, so little of a large table is read.
    """
    found = {}
    for row, labelled in suspects.items():
        others = np.ones(len(rows.frame), bool)
        others[[*suspects] if labelled else slice(row, None)] = False
        chances, compared = {"totals": 1.0, "means": 1.0}, False
        for name in names:
            if chances and np.isfinite(value := rows.numbers(name, [row])[0]):
                fits = _chances(value, rows.numbers(name)[others])
                chances = {
                    what: c * fits[what] for what, c in chances.items() if what in fits
                }
                compared = True
        if chances and compared:
            found[row] = chances.popitem()
    return found


def _chances(value: float, others: FloatArray) -> dict[str, float]:
    """The summaries that a value rounds from, and how often a subject's value would."""
    others = others[np.isfinite(others)]
    if len(others) < 2 or max(-others.min(), others.max()) > 1e150:
        return {}
    mean, sd, sample = (
        others.mean(),
        others[:: 1 + len(others) // 10_000].std(),
        others[:_SAMPLE],
    )
    own, theirs = _unit(np.array([value])), _unit(sample)
    # A summary may have been taken before the rows were rounded, and rounded after.
    slack = min(own, max(theirs, 0.1), sd / 2) / 2 + FLOAT_NOISE * max(1, abs(value))
    noise = min(theirs, 0.01) / np.sqrt(len(others))
    density = np.exp(-(((value - mean) / sd) ** 2) / 2) / (2.5 * sd) if sd else np.inf
    near = np.mean(abs(sample - value) <= slack)
    chance = 0.0 if own < theirs / 2 and not near else np.clip(theirs * density, near, 1)
    fits = {
        "totals": abs(value - others.sum()) <= slack + noise * len(others),
        "means": abs(value - mean) <= slack + noise,
    }
    return {what: float(chance) for what, fit in fits.items() if fit}


def _unit(values: FloatArray) -> float:
    """The last decimal place that these numbers use."""
    exact = (d for d in range(7) if np.allclose(values, values.round(d), 0, FLOAT_NOISE))
    return 10.0 ** -next(exact, 7)
