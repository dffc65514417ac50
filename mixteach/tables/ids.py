"""Ids: one spelling for each, whichever program wrote it, and how to spot them."""

import re
from dataclasses import replace
from decimal import Decimal
from typing import Any

import numpy as np

from mixteach.tables.cells import GROUPED, NUMBER, Cells

NO_ID = "none"  # as `id=`, it says that no column identifies the subjects
SAMPLE = 5000  # rows that show what a column holds
# R writes 100000 as 1e+05, and Mplus 3819 as 3819. or 3819.000. A well such as 1E5 stays.
_DISGUISED = re.compile(r"-?\d{1,30}\.0*|-?\d([.,]\d{1,30})?[eE]\+\d{1,2}")
_PADDED = re.compile(r"0*(\d+?)(?:(\.\d*?[1-9])0*)?")


def tidy_id(label: object) -> str:
    """An id as text, without spaces around it, and with a whole number in plain digits.

    >>> [tidy_id(label) for label in ("P1 ", "1e+05", "3819.", 12.0, "007")]
    ['P1', '100000', '3819', '12', '007']
    """
    text = str(label).strip()
    if ("." in text or "+" in text) and _DISGUISED.fullmatch(text):
        number = Decimal(text.replace(",", "."))
        if number == int(number):
            return str(int(number))
    return text


def id_texts(labels: Any) -> list[str]:
    """`tidy_id` of each label in a pandas Index. A missing id is empty."""
    texts = [*map(str, labels.tolist())]
    if re.search(r"[\s.+]", "".join(texts)):  # most columns need no tidying
        texts = [*map(tidy_id, texts)]
    for row in labels.isna().nonzero()[0] if labels.nlevels == 1 else ():
        texts[row] = ""
    return texts


def tidy_ids(labels: Any) -> Any:
    """A pandas Series of ids, with its text tidied. Numbers stay; a blank is missing."""
    if labels.dtype.kind != "O":
        return labels
    if all(isinstance(label, int | float) for label in labels.tolist()):
        return labels.astype(object).infer_objects()
    return labels.astype(object).map(lambda cell: tidy_id(cell) or None, na_action="ignore")


def as_number_reads(text: str) -> str:
    """What is left of an id once a program has read it as a number: 007 is 7."""
    digits = _PADDED.fullmatch(text) if len(text) < 40 else None
    return digits[1] + (digits[2] or "") if digits else text


def could_identify(cells: Cells, first: bool = False) -> bool:
    """Whether a column has a value for each row as ids do, and as measurements seldom do.

    Whole numbers that are all different could be either. But ids count upwards, or are
    packed too closely for chance to spare them a tie, or are long and of one length.
    """
    sample = replace(cells, given=cells.given.iloc[:SAMPLE])
    numbers = sample.numbers[~np.isnan(sample.numbers)]
    count = len(numbers)
    if count < max(4, 0.9 * len(sample.numbers)) or cells.labelled:
        return False
    if np.isinf(numbers).mean() > 0.5:
        texts = [str(cell).strip() for cell in sample.distinct[1][:-1]]
        unread = sum(bool(NUMBER.fullmatch(t) or GROUPED.fullmatch(t)) for t in texts)
        return len(texts) >= 0.9 * count and 2 * unread < len(texts)
    numbers = numbers[np.isfinite(numbers)]
    values = np.unique(numbers)
    if (values % 1).any() or values[0] < 0 or len(values) < max(8, 0.9 * count):
        return False
    steps, ties = np.diff(numbers), len(numbers) - len(values)
    spacing = np.median(np.diff(values))
    by_chance = len(values) * 0.35 / spacing  # ties among independent values
    digits = {len(f"{value:.0f}") for value in values[[0, -1]]}
    even = (values - values[0]) / np.ptp(values) - np.linspace(0, 1, len(values))
    flat = count >= 100 and abs(even).max() < 1.4 / np.sqrt(count)
    return bool(
        (np.mean(steps > 0) > 0.9 and (first or len(digits) == 1 or spacing < 3))
        or spacing == 1 > ties
        or by_chance > 7 + 10 * ties
        or (not ties and flat)
        or (not ties and len(digits) == 1 and min(digits) >= (5 if first else 7))
    )
