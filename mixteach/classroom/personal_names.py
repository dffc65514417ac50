"""Finds people by a name, however it was typed, and never by somebody else's."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property, lru_cache

# Accents, which people leave off. The vowel signs of मीना and मोना are not among them.
_ACCENT = re.compile("[\u0300-\u036f]")


@lru_cache(maxsize=2**16)
def words(name: str) -> tuple[str, ...]:
    """In the order in which they are said, without case or punctuation.

    >>> words("O'Neil, Mary-Jo")
    ('mary', 'jo', 'oneil')
    """
    family, _, given = unicodedata.normalize("NFKD", name).casefold().partition(",")
    letters = re.sub("['’]", "", f"{given} {family}")
    return tuple("".join(one if _in_a_word(one) else " " for one in letters).split())


def _in_a_word(character: str) -> bool:
    return unicodedata.category(character)[0] in "LMN"


def _outline(name: str) -> tuple[str, ...]:
    return tuple(sorted(_ACCENT.sub("", word) for word in words(name)))


def _accents(name: str) -> set[str]:
    return set(_ACCENT.findall("".join(words(name))))


class Names:
    """People are known by their places in the list of names."""

    def __init__(self, names: Iterable[str]) -> None:
        self.names = list(names)
        self._exact, self._loose = defaultdict(list), defaultdict(list)
        for at, name in enumerate(self.names):
            if words(name):
                self._exact["".join(words(name))].append(at)
                self._loose[_outline(name)].append(at)

    def exactly(self, typed: str) -> list[int]:
        return self._exact.get("".join(words(typed)), [])

    def alike(self, typed: str) -> list[int]:
        return self._loose.get(_outline(typed), [])

    def called(self, typed: str) -> list[int]:
        """Those with just that name, or else with it in any order or with fewer accents.

        >>> names = Names(["Yang Li", "Li Yang", "Thúy Le"])
        >>> [names.called(one) for one in ("yang li", "Le Thuy", "Thủy Le")]
        [[0], [2], []]
        """
        alike, accents = self.alike(typed), _accents(typed)
        return (
            self.exactly(typed)
            or [at for at in alike if sorted(words(self.names[at])) == sorted(words(typed))]
            or [
                at
                for at in alike
                if accents <= (listed := _accents(self.names[at])) or listed <= accents
            ]
        )

    def run_together(self, letters: str) -> list[int]:
        """Canvas names a file "leeann", with the family name first if it knows which."""
        return self._family_first.get("".join(words(letters))) or self.exactly(letters)

    @cached_property
    def _family_first(self) -> dict[str, list[int]]:
        found = defaultdict(list)
        for at, said in enumerate(map(words, self.names)):
            for turned in {"".join(said[cut:] + said[:cut]) for cut in range(1, len(said))}:
                found[turned].append(at)
        return found
