"""A table of answers, coded in any way, read as a category's number for each item."""

from collections.abc import Sequence
from math import isfinite
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mixteach.core.checks import FloatArray, as_numbers, refuse_rows
from mixteach.display.words import series
from mixteach.models.codes import (
    USUAL_CODES,
    declared_missing,
    refuse_missing_codes,
)
from mixteach.models.tables import numbers_in, subject_table
from mixteach.tables import Subjects
from mixteach.tables.names import named

if TYPE_CHECKING:
    import pandas as pd

Codes = NDArray[np.int8]  # items × subjects: the category, from 0, or else NO_ANSWER
NO_ANSWER = -1

MAX_ITEMS = 200
MAX_CATEGORIES = 20
MAX_SUBJECTS = 10_000_000
SHORT_SCALE = 7  # categories: more than this must be shared by subjects to be believed
MOST_FRACTIONS = 11  # as on a scale from 0 to 5 in halves
SYNONYMS = {"y": "yes", "n": "no"}
COUNT_NAMES = ("count", "counts", "freq", "frequency", "n", "weight", "weights")


class Coding(NamedTuple):
    """Each item's categories in order, and the codes that stand for no answer."""

    categories: dict[str, list[str]]
    missing: Any = None


class Answers(NamedTuple):
    codes: Codes
    subjects: Subjects
    counts: FloatArray  # the subjects in each row


def read_answers(table: Any, counts: Any, missing: Any) -> tuple[Answers, Coding]:
    if getattr(table, "ndim", 0) == 2 and table.shape[1] > MAX_ITEMS + 1:
        _refuse_width(table.shape[1])
    if counts is not None and not isinstance(counts, str):
        table, counts = _with_counts(table, counts), "(counts)"
    frame, subjects = subject_table(table)
    if (name := frame.index.name) != getattr(getattr(table, "index", None), "name", None):
        raise ValueError(
            f"table: {name} holds ids, and every column must be an item; make it the "
            f"index, with table.set_index({name!r})."
        )
    cells = dict(frame.items())
    if counts is None:
        _refuse_unnamed_counts(frame)
        weights = np.ones(len(frame))
    elif (column := named(counts, list(cells))) is None:
        raise ValueError(f"counts is {counts!r}; the columns are {series([*cells], 12)}.")
    else:
        weights = _as_counts(cells.pop(column))
    if not 0 < len(cells) <= MAX_ITEMS:
        _refuse_width(len(cells))
    read = {name: _read_item(cells[name], weights, missing) for name in cells}
    codes = np.array([codes for codes, _ in read.values()])
    coding = Coding({name: categories for name, (_, categories) in read.items()}, missing)
    return _without_silent_rows(Answers(codes, subjects, weights)), coding


def read_as_before(table: Any, coding: Coding) -> Answers:
    """New subjects' answers, with the categories of an earlier table."""
    frame, subjects = subject_table(table)
    if not hasattr(table, "keys") and frame.shape[1] == len(coding.categories):
        frame.columns = list(coding.categories)
    if absent := [name for name in coding.categories if name not in frame]:
        raise ValueError(
            f"table lacks {series(absent, 8)}; give a row per subject, with the fit's "
            "items. Their cells may be blank."
        )
    codes = []
    for name, categories in coding.categories.items():
        places, answers = _distinct_answers(frame[name], coding.missing)
        known = {"", *map(_meaning, categories)}
        if unknown := [answer for answer in answers if _meaning(answer) not in known]:
            raise ValueError(
                f'table: {name} is "{unknown[0]}", which nobody in the fit answered; give '
                f"a blank or one of {series(categories)}."
            )
        codes.append(_numbered(answers, categories)[places])
    return Answers(np.array(codes), subjects, np.ones(len(frame)))


def distinct_patterns(answers: Answers) -> Answers:
    """Each pattern of answers once, with its count."""
    rows = np.ascontiguousarray(answers.codes.T).view(f"V{len(answers.codes)}").ravel()
    _, first, pattern = np.unique(rows, return_index=True, return_inverse=True)
    counts = np.bincount(pattern, answers.counts).astype(float)
    first, counts = first[counts > 0], counts[counts > 0]
    return Answers(answers.codes[:, first], Subjects(len(first)), counts)


def _without_silent_rows(answers: Answers) -> Answers:
    """A row with only a count, or only codes for missing, is as good as blank."""
    codes, subjects, counts = answers
    if (heard := (codes != NO_ANSWER).any(axis=0)).all():
        return answers
    kept = subjects.only(np.flatnonzero(heard))
    return Answers(codes[:, heard], kept, counts[heard])


def _read_item(
    cells: "pd.Series", counts: FloatArray, missing: Any
) -> tuple[Codes, list[str]]:
    places, answers = _distinct_answers(cells, missing)
    given = np.bincount(places, counts, len(answers))
    spellings = {_meaning(a): a for a, n in zip(answers, given, strict=True) if a and n}
    categories = list(spellings.values())
    if not categories:
        raise ValueError(f"table: {cells.name} has no answers; leave that column out.")
    numbers = np.array([*map(_as_number, answers)])
    most = MOST_FRACTIONS if (numbers > np.floor(numbers)).any() else MAX_CATEGORIES
    if len(categories) > min(most, max(SHORT_SCALE, given[:-1].sum() / 2)):
        raise _not_an_item(cells.name, len(categories))
    if any(str(code) in spellings for code in USUAL_CODES):
        each = np.repeat(numbers[places], counts.astype(np.intp))
        refuse_missing_codes(each, str(cells.name), missing)
    if missing is None and cells.dtype != "category" and (odd := _odd_one_out(categories)):
        raise ValueError(
            f"table: {cells.name} has {series(categories, 8)}, so {odd} may stand for no "
            f'answer; give missing={odd!r} if it does, or missing="none" if it is one.'
        )
    return _numbered(answers, categories)[places], categories


def _odd_one_out(categories: Sequence[str]) -> str | None:
    """A usual code among words, a word among numbers, or a negative number below a scale
    that starts at 1."""
    numbers = sorted(filter(isfinite, map(_as_number, categories)))
    words = [c for c in categories if not (isfinite(_as_number(c)) or c[0].isdigit())]
    if words and numbers and set(numbers) <= set(USUAL_CODES):
        return f"{numbers[0]:g}"
    if words and len(numbers) > 1:
        return words[0]
    if (
        len(numbers) > 2
        and numbers[0] < 0
        and 0 not in numbers
        and -numbers[0] != numbers[-1]
    ):
        return categories[0]
    return None


def _meaning(answer: str) -> str:
    return SYNONYMS.get(answer.casefold(), answer.casefold())


def _distinct_answers(cells: "pd.Series", missing: Any) -> tuple[np.ndarray, list[str]]:
    """The answers as tidy text, in order and ending with a blank, and each cell's place."""
    import pandas as pd

    in_own_order = isinstance(cells.dtype, pd.CategoricalDtype)
    places, values = pd.factorize(cells.values, sort=in_own_order)
    if len(values) > 10 * MAX_CATEGORIES:
        raise _not_an_item(cells.name, len(values))
    texts = [str(value).strip() for value in values.tolist()]
    numbers = [*map(_as_number, texts)]
    answers = [t if n != n else f"{n:.12g}" for t, n in zip(texts, numbers, strict=True)]
    if missing is not None and str(missing).casefold() != "none":
        words_as_inf = np.where(np.isnan(numbers), np.inf, numbers)
        for place in declared_missing(np.array(texts), words_as_inf, missing).nonzero()[0]:
            answers[place] = ""
    order = list(range(len(answers)))
    if not in_own_order:  # numbers by size, and then words by the alphabet
        sizes = [np.inf if number != number else number for number in numbers]
        order.sort(key=lambda place: (sizes[place], texts[place].casefold()))
    return np.argsort([*order, len(order)])[places], [*(answers[i] for i in order), ""]


def _as_number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return np.nan


def _numbered(answers: Sequence[str], categories: Sequence[str]) -> Codes:
    number = {_meaning(category): c for c, category in enumerate(categories)}
    return np.array([number.get(_meaning(a), NO_ANSWER) for a in answers], np.int8)


def _with_counts(table: Any, counts: Any) -> "pd.DataFrame":
    import pandas as pd

    frame = pd.DataFrame(table)
    if isinstance(counts, pd.Series) and not counts.index.equals(frame.index):
        counts = counts.reindex(frame.index)
    if (counts := as_numbers(counts, "counts")).shape != (len(frame),):
        raise ValueError(
            f"counts has shape {counts.shape}; give a column's name, or a count for each "
            f"of the {len(frame)} rows."
        )
    if isinstance(frame.columns, pd.RangeIndex):
        frame = frame.rename(columns=lambda j: f"column {j + 1}")
    return frame.assign(**{"(counts)": counts})


def _as_counts(cells: "pd.Series") -> FloatArray:
    counts = numbers_in(cells)
    refuse_rows(
        "counts",
        ~(np.isfinite(counts) & (counts >= 0) & (counts == np.round(counts))),
        lambda row: f'"{cells.iloc[row]}" is no count; give whole numbers, 0 or more.',
    )
    if not 0 < counts.sum() <= MAX_SUBJECTS:
        raise ValueError(
            f"counts add up to {counts.sum():,.0f}; give 1 to {MAX_SUBJECTS:,} subjects."
        )
    return counts


def _refuse_unnamed_counts(frame: "pd.DataFrame") -> None:
    """A column of counts, read as one more item, would give a fit that means nothing."""
    for name in frame.columns:
        if (
            name.casefold() in COUNT_NAMES
            and frame[name].dtype.kind in "iuf"
            and frame[name].nunique() > max(frame.drop(columns=name).nunique(), default=0)
        ):
            raise ValueError(
                f"table: {name} looks like the number of subjects in each row; give "
                f"counts={name!r} if it is, or rename the column if it is an item."
            )


def _refuse_width(items: int) -> None:
    raise ValueError(
        f"table has {items:,} items; give 1 to {MAX_ITEMS}, with a row per subject."
    )


def _not_an_item(name: object, values: int) -> ValueError:
    return ValueError(
        f"table: {name} has {values:,} different values, so it looks like an id or a "
        f"measurement. An item has at most {MAX_CATEGORIES} categories, which subjects "
        "share. Leave the column out, cut it into bands, or name it as counts=. For "
        "measurements, see fit_gaussian."
    )
