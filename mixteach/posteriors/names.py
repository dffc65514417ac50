"""The names that programs give to posterior probabilities, and the header that has them."""

import re
from collections import defaultdict
from collections.abc import Sequence

from mixteach.tables.layout import HeaderTest, is_number
from mixteach.tables.names import distinct_names, named

# A stem, a class number, and the ending that a merge or a repeated name adds.
_NUMBERED = re.compile(r"(.*?)([0-9]{1,4})([._][xy]|\.[0-9]+)?")
_PROBABILITY_STEM = re.compile(
    r".*(prob|post).*|(v|x|z|tau|comp|pmix|p|pp|(p[._ ]?)?(class|cluster|profile))[._ #]?|"
)
CLASS_NAMES = ("class", "classification", "predclass", "c", "mlcc")


def probability_sets(names: Sequence[str]) -> list[list[str]]:
    """Each run of usual names, numbered from 0 or 1 without a gap, in numeric order."""
    families = defaultdict(list)
    for name in names:
        parts = _NUMBERED.fullmatch(name.casefold()) if len(name) < 100 else None
        if parts and _PROBABILITY_STEM.fullmatch(parts[1]):
            families[parts[1], parts[3]].append((int(parts[2]), name))
    sets = []
    for (stem, _), family in families.items():
        numbers, members = zip(*sorted(family), strict=True)
        unbroken = numbers[0] <= 1 and all(
            number == numbers[0] + step for step, number in enumerate(numbers)
        )
        if unbroken and (stem or numbers != (1,)):
            sets.append(list(members))
    return sets


def heads_probabilities(wanted: Sequence[str]) -> HeaderTest:
    """A header with the columns that were asked for, or else with usual names."""

    def is_header(row: list[str], first: bool) -> bool:
        names = distinct_names(row)
        if wanted:
            return all(named(name, names) for name in wanted)
        sets = probability_sets(names)
        # A lone "Class 1" or "P1" is more likely a title or an id than a heading.
        worded = (found for found in sets if not is_number(found[0]))
        if any(len(found) > 1 or not any(map(is_number, row)) for found in worded):
            return True
        # pandas' header 0,1,2 could be data, so it must lead and hold no other number.
        numbers = {name for name in names if is_number(name)}
        digits = any(set(found) == numbers and found[0].isdigit() for found in sets)
        return first and digits and row != ["1", "0"]

    return is_header
