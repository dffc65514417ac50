"""The simulated study that a student's id stands for.

A lecturer's key must match what the student saw, so an id's study must never change.
Draws come from NumPy's `RandomState`, whose stream is frozen, and the tests pin them.
"""

import unicodedata
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from mixteach.core.checks import FloatArray
from mixteach.project.dataset import Dataset, raw_table
from mixteach.tables.layout import heads_any_of
from mixteach.tables.sources import read_file

MISSING = -99
COVARIATE, OUTCOME = "smoker", "wellbeing"
SYMPTOMS = ["tired", "sleepless", "sad", "worried", "headache", "backache", "sick", "dizzy"]
RECORDS = {"marker": ["activity"], "questionnaire": SYMPTOMS}
STORIES = {
    "marker": "A clinic measured the activity of an enzyme in each patient's blood. Are "
    "there distinct kinds of patient?",
    "questionnaire": "A clinic asked each patient about eight symptoms. Are there distinct "
    "kinds of patient?",
}
ALIKE, SCALE = "no classes: one population", "no classes: a smooth scale"
# Which symptoms are common in each class. They cross, as a smooth scale's cannot.
_PROFILES = {
    2: [[1, 1, 1, 0, 0, 0, 0, 0], [0, 0, 1, 1, 1, 1, 1, 0]],
    3: [[0, 0, 0, 0, 0, 0, 0, 1], [1, 1, 1, 1, 0, 0, 0, 0], [0, 0, 1, 1, 1, 1, 1, 1]],
}


@dataclass(frozen=True, eq=False)
class Truth:
    """What made the data. Each array has an entry per class."""

    kind: str
    member: "pd.Series[int]"  # each subject's class, by id
    prevalence: FloatArray
    log_odds_ratios: FloatArray  # for the covariate, against the first class
    outcome_means: FloatArray


def student_key(student: object) -> str:
    """One spelling of an id. Leading zeros go too, as spreadsheets drop them.

    >>> student_key(" AB 123 "), student_key("00123")
    ('ab123', '123')
    """
    key = "".join(unicodedata.normalize("NFKC", str(student)).casefold().split())
    if not key or not isinstance(student, str | int):
        raise ValueError(f'the id is {student!r}; give yours in quotes, such as "ab123".')
    return (key.lstrip("0") or "0") if key.isdecimal() else key


class Chance:
    """Draws that depend on a text alone."""

    def __init__(self, text: str) -> None:
        seed = np.frombuffer(sha256(text.encode()).digest(), "<u4")
        state = np.random.RandomState(seed)
        self.share, self.normal = state.random_sample, state.standard_normal

    def between(self, low: float, high: float, size: Any = None) -> Any:
        return low + (high - low) * self.share(size)

    def pick(self, *options: Any) -> Any:
        return options[int(self.share() * len(options))]


def simulate(student: object, setting: str) -> tuple[bytes, Truth]:
    """The study as a CSV file, and the truth behind it."""
    chance = Chance(f"{student_key(student)}/{setting}")
    kind = chance.pick(ALIKE, SCALE, *["2 classes"] * 3, *["3 classes"] * 3)
    classes = 1 if kind in (ALIKE, SCALE) else int(kind[0])
    n = int(chance.between(400, 600))
    ids = pd.Index([f"P{number:03}" for number in range(1, n + 1)], name="id")

    smoker = (chance.share(n) < 0.35).astype(int)
    place = np.arange(classes) / max(classes - 1, 1)  # from 0 for the first class to 1
    log_ratios = place * np.log(chance.pick(0.4, 1, 2, 3))
    odds = chance.between(1, 2, classes) * np.exp(np.outer([-0.35, 0.65], log_ratios))
    prior = odds / odds.sum(axis=1, keepdims=True)  # for non-smokers, and smokers
    member = (chance.share((n, 1)) > prior[smoker].cumsum(axis=1)[:, :-1]).sum(axis=1)
    severity = (chance.normal(n) + 0.5 * (smoker - 0.35)) * (kind == SCALE)

    means = chance.between(55, 65) + place * chance.pick(-12, -8, -5, 0, 6)
    outcome = means[member] - 4 * severity + 8 * chance.normal(n)
    record = _marker if setting == "marker" else _answers
    columns = record(chance, classes, member, severity)
    table = pd.DataFrame({**columns, COVARIATE: smoker, OUTCOME: outcome.round(1)}, ids)
    prevalence = np.array([0.65, 0.35]) @ prior
    truth = Truth(kind, pd.Series(member, ids), prevalence, log_ratios, means)
    return as_typed(chance, table, RECORDS[setting]), truth


def _marker(chance: Chance, classes: int, member: Any, severity: Any) -> dict[str, Any]:
    if severity.any():
        return {"activity": (40 * np.exp(0.35 * severity)).round(1)}
    sd = np.linspace(4, 8, classes)
    apart = chance.between(3.0, 3.8) + 0.5 * (classes - 2)  # in the neighbours' mean SD
    mean = chance.between(30, 45) + np.cumsum([0, *apart * (sd[1:] + sd[:-1]) / 2])
    return {"activity": (mean[member] + sd[member] * chance.normal(len(member))).round(1)}


def _answers(chance: Chance, classes: int, member: Any, severity: Any) -> dict[str, Any]:
    items = len(SYMPTOMS)
    if classes == 1:
        log_odds = chance.between(-1, 0.6, items) + 1.4 * severity[:, None]
        rho = 1 / (1 + np.exp(-log_odds))
    else:
        rare = chance.between(0.12, 0.3, (classes, items))
        order = chance.share(items).argsort()
        rho = np.where(_PROFILES[classes], 1 - rare, rare)[:, order][member]
    said = np.where(chance.share(rho.shape) < rho, "yes", "no")
    return dict(zip(SYMPTOMS, said.T, strict=True))


def as_typed(chance: Chance, table: pd.DataFrame, record: list[str]) -> bytes:
    """With mixed spellings, blanks, a code for no value, and some rows entered twice."""
    cells, n = table.astype(str).to_numpy(object), len(table)
    capitals = chance.share((n, 1)) < 0.2
    cells = np.where(capitals, np.vectorize(str.capitalize, [object])(cells), cells)
    lost = chance.share(cells.shape)
    cells[lost < 0.03] = str(MISSING)
    cells[lost < 0.015] = ""
    cells[chance.share(n).argsort()[:3], : len(record)] = ""  # they never came
    twice = chance.share(n).argsort()[: int(chance.between(4, 10))]
    typed = pd.DataFrame(cells, table.index, table.columns).iloc[
        np.sort([*range(n), *twice])
    ]
    return typed.to_csv(lineterminator="\n").encode()


def read_back(csv: bytes, record: list[str], covariate: str | None) -> Dataset:
    """A simulated file, as a student reads it."""
    rows = read_file(Path("study.csv"), heads_any_of(record), lambda _: ["id"], content=csv)
    raw = raw_table(rows, "id", [*record, *filter(None, [covariate]), OUTCOME], None)
    return Dataset(raw, [*record], covariate, OUTCOME, [MISSING, str(MISSING)])
