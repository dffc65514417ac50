"""Columns' names: finding one, and those that are usual for ids."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from mixteach.display.words import visible
from mixteach.tables.errors import InputError

_SUBJECT = re.compile(
    r"(u?subj|subject|pat|pt|patient|participant|person|respondent|case)"
    r"[._ ]?(id|no|nr|num|number|code)?|(study|record|sample|individual|unique)[._ ]?id"
    r"|(child|student|animal|mouse|user|member|resp|part)id"
    r"|id[._ ]?(no|nr|num|number|code)"
)
# Not "valid", "lipid" or "opioid": a word that only ends in these letters.
_ANY_ID = re.compile(r"(?i:(?!acid|paid|grid)[a-z]{1,2}id|.+[._ ]id)|.*[a-z](ID|Id)")
_GROUP = re.compile(
    r"(site|cent(re|er)|school|clinic|family|household|class|cluster|visit)"
)


def distinct_names(header: Iterable[object]) -> list[str]:
    """Trimmed names, with one for each nameless column and `.1` after a repeat."""
    names: dict[str, str] = {}
    repeats: Counter[str] = Counter()
    for place, cell in enumerate(header, start=1):
        name = stem = str(cell).strip() or f"unnamed_{place}"
        while name.casefold() in names:
            repeats[stem.casefold()] += 1
            name = f"{stem}.{repeats[stem.casefold()]}"
        names[name.casefold()] = name
    return list(names.values())


def id_candidates(names: Sequence[str]) -> list[str]:
    """The columns whose name or place says that they identify subjects, likeliest first."""
    first = int(not names or is_row_names(names[0]))
    found = [name for name in names if name.casefold() == "id"]
    # lcmm writes the subject under the user's own name for it, and then the class.
    after = [name.casefold() for name in names[first + 1 : first + 3]]
    if after in (["class", "prob1"], ["class", "probyt1"]):
        found.insert(0, names[first])
    found += [name for name in names if _SUBJECT.fullmatch(name.casefold())]
    found += [
        name
        for name in names[first : first + 1]
        if _ANY_ID.fullmatch(name) and not _GROUP.match(name.casefold())
    ]
    return list(dict.fromkeys(found))


def is_row_names(name: str) -> bool:
    """R's row names and pandas' index are saved in a first column with no heading."""
    return name in ("unnamed_1", "Unnamed: 0")


def named(wanted: object, names: Sequence[str]) -> str | None:
    """The column of this name, in any letter case."""
    folded = None if wanted is None else str(wanted).strip().casefold()
    return next((name for name in names if name.casefold() == folded), None)


def find(wanted: object, names: Sequence[str], source: str) -> str:
    if (name := named(wanted, names)) is None:
        raise InputError(
            f"{source} has no column {wanted!r}", f"its columns are {listed(names)}"
        )
    return name


def split_names(given: str | Sequence[object] | None) -> list[str]:
    """Names from a list, or from text with commas between them."""
    given = [] if given is None else given
    names = given.split(",") if isinstance(given, str) else map(str, given)
    return [name.strip() for name in names if name.strip()]


def listed(names: Sequence[str], most: int = 60) -> str:
    """Names for a message of one line."""
    shown = (visible(name[:40]) + "…" * (len(name) > 40) for name in names[:most])
    return ", ".join(shown) + (f" and {len(names) - most} more" if names[most:] else "")


def place_among(titles: Sequence[str], wanted: int | str, source: str) -> int:
    """Which of a file's tables or sheets was asked for, by title or by place from 1."""
    for labels in (titles, map(str, range(1, len(titles) + 1))):
        for index, label in enumerate(labels):
            if label.casefold() == str(wanted).casefold():
                return index
    known = "; ".join(f"{n}: {title!r}" for n, title in enumerate(titles[:20], 1))
    raise InputError(f"{source} has no table {wanted!r}", f"give one of {known}")
