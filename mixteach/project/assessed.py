"""The studies of the assessed project. In each, the default analysis goes astray.

A setting's studies share their columns, sizes and wording, so only the data show the trap.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from mixteach.project.dataset import Dataset
from mixteach.project.simulate import OUTCOME, SYMPTOMS, Chance, as_typed, read_back

DOSE, HOURS, LIMIT = 100, (2, 8, 24), 0.1
PAIRS = [SYMPTOMS[at : at + 2] for at in range(0, len(SYMPTOMS), 2)]
SAMPLES = [f"conc_{hours}h" for hours in HOURS]


class Patients(NamedTuple):
    worse: Any  # whether each is of the class that does worse
    severity: Any  # where there are no classes, each one's place on a smooth scale


class Record(NamedTuple):
    columns: dict[str, Any]
    explained: str  # the trap, in words
    clearance: float = np.nan  # the highest typical one


def _skewed_classes(chance: Chance, patients: Patients) -> Record:
    spread = chance.between(0.36, 0.44)
    apart = spread * chance.between(3.6, 4.0)
    log = apart * patients.worse + spread * chance.normal(len(patients.worse))
    return Record(
        {"activity": (chance.between(15, 30) * np.exp(log)).round(1)},
        "Each class is normal on the log scale. On the raw scale, extra classes are spent "
        "on the skew. The student must take logarithms.",
    )


def _skewed_scale(chance: Chance, patients: Patients) -> Record:
    log = chance.between(0.4, 0.6) * patients.severity
    return Record(
        {"activity": (chance.between(30, 60) * np.exp(log)).round(1)},
        "One log-normal population. Normal curves imitate its skew, so BIC asks for "
        "classes that do not exist. The student must decline to report kinds of patient.",
    )


def _overlapping_marker(chance: Chance, patients: Patients) -> Record:
    z = chance.between(2.5, 2.7) * patients.worse + chance.normal(len(patients.worse))
    return Record({"activity": (chance.between(5, 9) * (6 + z)).round(1)}, _OVERLAP)


def _dependent_pair(chance: Chance, patients: Patients) -> Record:
    said = _crossing(chance, patients, 0.18, 0.28)
    first, second = chance.pick(*PAIRS)
    echoes = chance.share(len(patients.worse)) < chance.between(0.55, 0.7)
    said[second] = np.where(echoes, said[first], said[second])
    return Record(
        said,
        f"Most patients answer {second} as they answered {first}. Extra classes only "
        "absorb that dependence. The student must find the pair, and drop or merge.",
    )


def _one_trait(chance: Chance, patients: Patients) -> Record:
    ease, slope = (chance.between(*ends, len(SYMPTOMS)) for ends in [(-1, 1), (1.3, 2)])
    rho = 1 / (1 + np.exp(-ease - slope * patients.severity[:, None]))
    return Record(
        _answers(chance, rho),
        "Every symptom rises with one smooth severity, so BIC's profiles are rungs of a "
        "ladder. The student must decline to report kinds of patient.",
    )


def _overlapping_answers(chance: Chance, patients: Patients) -> Record:
    return Record(_crossing(chance, patients, 0.27, 0.32), _OVERLAP)


def _crossing(chance: Chance, patients: Patients, *rare: float) -> dict[str, Any]:
    """Each class has two of the pairs of symptoms often, and the other two seldom."""
    seldom = chance.between(rare[0], rare[1], (2, len(SYMPTOMS)))
    own = np.repeat(chance.share(len(PAIRS)).argsort() % 2, 2) == [[0], [1]]
    return _answers(chance, np.where(own, 1 - seldom, seldom)[1 * patients.worse])


def _answers(chance: Chance, rho: Any) -> dict[str, Any]:
    said = np.where(chance.share(rho.shape) < rho, "yes", "no")
    return dict(zip(SYMPTOMS, said.T, strict=True))


def _fast_below_the_limit(chance: Chance, patients: Patients) -> Record:
    slow = chance.between(2.2, 2.8)
    fast = slow * chance.between(3.0, 3.5)
    eta = 0.25 * chance.normal(len(patients.worse))
    return Record(
        _assayed(chance, np.where(patients.worse, fast, slow) * np.exp(eta)),
        f"The typical clearances are {fast:.2f} and {slow:.2f} L/h. The fast class's late "
        f"samples are below the limit. {_CENSORED}",
        fast,
    )


def _one_clearance(chance: Chance, patients: Patients) -> Record:
    typical = chance.between(4.0, 5.0)
    return Record(
        _assayed(chance, typical * np.exp(0.45 * patients.severity)),
        f"One population, with a typical clearance of {typical:.2f} L/h. The filled-in "
        f"values pile up, and pass for a class. {_CENSORED}",
        typical,
    )


def _assayed(chance: Chance, clearance: Any) -> dict[str, Any]:
    volume = chance.between(22, 28)
    curve = DOSE / volume * np.exp(-np.outer(clearance / volume, HOURS))
    measured = (curve * np.exp(0.2 * chance.normal(curve.shape))).round(3)
    entered = np.where(measured < LIMIT, LIMIT / 2, measured)
    return dict(zip(SAMPLES, entered.T, strict=True))


_OVERLAP = (
    "The classes overlap, so hard labels shrink the gap in wellbeing to under the "
    "client's threshold. The student must correct for classification error."
)
_CENSORED = "The student must treat such values as known only to lie below the limit."


class Trap(NamedTuple):
    classes: int
    record: Callable[[Chance, Patients], Record]
    gaps: tuple[float, ...] = (0.6, 1.15, 1.5)  # in wellbeing, over the client's threshold


class Setting(NamedTuple):
    patients: tuple[int, int]
    story: str
    traps: dict[str, Trap]


SETTINGS = {
    "marker": Setting(
        (900, 1200),
        "We measured the activity of an enzyme in each patient's blood, in units per "
        "litre (activity).",
        {
            "transformation": Trap(2, _skewed_classes),
            "no classes": Trap(1, _skewed_scale),
            "overlap": Trap(2, _overlapping_marker, (1.12,)),
        },
    ),
    "questionnaire": Setting(
        (900, 1200),
        "We asked each patient whether they had each of eight symptoms in the past month "
        f"({', '.join(SYMPTOMS)}).",
        {
            "dependent items": Trap(2, _dependent_pair),
            "no classes": Trap(1, _one_trait),
            "overlap": Trap(2, _overlapping_answers, (1.15,)),
        },
    ),
    "dosing": Setting(
        (150, 200),
        f"We gave each patient {DOSE} mg of a drug as one intravenous bolus, and measured "
        f"its concentration in mg/L after 2, 8 and 24 hours ({', '.join(SAMPLES)}). One "
        "compartment describes this drug well. The assay's limit of quantification is "
        f"{LIMIT} mg/L, and the laboratory enters {LIMIT / 2} for anything lower. We "
        "would like the typical clearance of each kind of patient, or of all if they are "
        "of one kind.",
        {
            "below the limit": Trap(2, _fast_below_the_limit),
            "no classes": Trap(1, _one_clearance),
        },
    ),
}


@dataclass(frozen=True, eq=False)
class Study:
    setting: str
    csv: bytes
    dataset: Dataset
    threshold: int  # the gap in wellbeing at which the client would act
    trap: str
    explained: str
    clearance: float
    classes: int
    share: float  # of the class that does worse
    gap: float  # between the classes, or for each SD along a smooth scale

    @property
    def truth(self) -> str:
        if self.classes == 1:
            return f"No classes. Wellbeing falls {self.gap:.1f} per SD of a hidden scale."
        return f"2 classes. One, of {self.share:.0%}, is {self.gap:.1f} points worse off."


def draw(text: str, setting: str, trap: str) -> Study:
    """The study that this text stands for."""
    chance = Chance(text)
    classes, record, gaps = SETTINGS[setting].traps[trap]
    n = int(chance.between(*SETTINGS[setting].patients))
    share, threshold = chance.between(0.32, 0.48), chance.pick(10, 12, 14)
    patients = Patients(chance.share(n) < share, chance.normal(n))
    gap = threshold * chance.pick(*gaps) / (1 if classes > 1 else 2)
    harm = patients.worse if classes > 1 else patients.severity
    outcome = chance.between(58, 66) - gap * harm + 6 * chance.normal(n)
    columns, explained, clearance = record(chance, patients)
    ids = pd.Index([f"P{number:04}" for number in range(1, n + 1)], name="id")
    table = pd.DataFrame({**columns, OUTCOME: outcome.round(1)}, ids)
    csv = as_typed(chance, table, [*columns])
    dataset = read_back(csv, [*columns], None)
    return Study(
        setting, csv, dataset, threshold, trap, explained, clearance, classes, share, gap
    )
