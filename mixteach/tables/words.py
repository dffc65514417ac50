"""Answers in words: their natural order, and those that may be no answer at all."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from mixteach.tables.cells import as_word

_DEGREES = (
    "completely|totally|extremely|definitely",
    "strongly|very",
    "",
    "mostly|moderately|fairly|quite",
    "somewhat|partly|tend to|rather",
    "slightly|a little",
)


def _two_sided(against: str, favour: str) -> list[str]:
    def side(word: str) -> list[str]:
        return [f"({how}) {word}|{word} ({how})" if how else word for how in _DEGREES]

    return [*side(against), "neither.*|neutral|undecided", *side(favour)[::-1]]


# Each is a ladder of patterns, from least to most.
_SCALES = [
    *(
        ladder.split(", ")
        for ladder in (
            "no|nein|non|nee|nej|nei|não|nie|false|f|absent|negative, "
            "maybe|sometimes|partly, yes|ja|oui|s[iíì]|sim|tak|true|t|present|positive",
            "never|none of the time, almost never|hardly ever|very rarely, "
            "rarely|seldom|a little of the time, occasionally, sometimes|some of the time, "
            "(about )?half (of )?the time, fairly often, often|frequently, "
            "very (often|frequently), usually|most of the time, (almost|nearly) always, "
            "always|all (of )?the time",
            "never, yearly|once a year, less than monthly, monthly|once a month, "
            "weekly|once a week, several times a week, daily|every day|once a day",
            "not at all, several days, more than half (of )?the days, nearly every day",
            "not at all, a little( bit)?|slightly, somewhat, moderately, quite a bit, "
            "a lot|very( much)?, a great deal|extremely",
            "none|absent, very (low|mild), low|mild|slight, medium|moderate|middle, "
            "high|severe|marked, very (high|severe)|extreme",
            "very (poor|bad), poor|bad, fair|average, good, very good, excellent",
        )
    ),
    _two_sided("disagree", "agree"),
    _two_sided("(dis|un)satisfied", "satisfied"),
    _two_sided("unlikely", "likely"),
]
_SHORT_FOR = {"y": "yes", "n": "no"}
# A convenience, for a word that nothing else in the table sets apart.
_NO_ANSWER = re.compile(
    r"null|unk(nown)?|dk|missing|.*\b(refus|declin|skip|prefer not|rather not|unsure"
    r"|do(n'?t| not) know|can(no|')t (say|choose)|not (applic|answ|asked|sure|stated|known"
    r"|recorded|avail|ascert)|no (answer|response|reply|opinion|data)|did(n't| not) (part"
    r"|answer|respond|take)|verweigert|wei(ß|ss) nicht|keine angabe|ne sai[st] pas"
    r"|no sabe|no contesta).*"
)


def meaning(answer: object) -> str:
    return _SHORT_FOR.get(as_word(answer), as_word(answer))


def rungs(answers: Sequence[str]) -> dict[str, int]:
    """The place of each answer on a usual scale, if at least half are on one.

    >>> rungs(["Often", "Never", "Refused"])
    {'Often': 7, 'Never': 0}
    """
    best: dict[str, int] = {}
    for scale in _SCALES:
        found = {
            answer: rung
            for answer in answers
            for rung, pattern in enumerate(scale)
            if re.fullmatch(pattern, meaning(answer)[:60])
        }
        best = max(best, found, key=len)
    return best if len(best) >= max(2, len(answers) / 2) else {}


def strangers(words: Sequence[str]) -> list[str]:
    """Those of one column's words that do not belong with the others."""
    scale, spelled = rungs(words), [w for w in words if any(map(str.isalnum, w))]
    return [
        word
        for word in words
        if (scale and word not in scale)
        or (spelled and word not in spelled)
        or word == "?"
        or _NO_ANSWER.fullmatch(as_word(word)[:200])
    ]


def strangers_across(
    items: Mapping[str, tuple[np.ndarray, Sequence[str]]],
) -> dict[str, list[str]]:
    """For each item, its words that behave across the items as no answer does.

    An item is each subject's place among its levels, and those levels. This works in any
    language: such a word is shared by items whose other answers differ, or fills whole
    rows, or is everywhere a rare third beside two answers.
    """
    items = {name: item for name, item in items.items() if len(item[1]) > 2}
    words = {name: [*map(meaning, levels)] for name, (_, levels) in items.items()}
    found: dict[str, list[str]] = {name: [] for name in items}
    for word, sharing in Counter(w for some in words.values() for w in some).items():
        names = [name for name in items if word in words[name]]
        if sharing < 3 or word[0].isdigit() or word in rungs(words[names[0]]):
            continue
        given = np.array([items[n][0] == words[n].index(word) for n in names])
        others = [set(words[name]) - {word} for name in names]
        apart = not set.intersection(*others) and not any(map(rungs, map(words.get, names)))  # type: ignore[arg-type]
        whole_rows = given[:, given.all(axis=0)].sum() > 0.9 * given.sum()
        rare = given.mean(axis=1).max() < 0.1 and all(len(some) == 2 for some in others)
        for name in names if apart or whole_rows or rare else ():
            found[name].append(items[name][1][words[name].index(word)])
    return found
