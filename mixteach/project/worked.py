"""An assessed study, analysed carefully and carelessly. Neither sees the truth."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import count
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from mixteach.models import Fit, compare_classes, fit_clearance, fit_gaussian, fit_items
from mixteach.models.checks.finding import STRONG
from mixteach.project.assessed import DOSE, HOURS, LIMIT, SETTINGS, Study, draw
from mixteach.project.findings import RESAMPLES, Estimate, Findings, criteria
from mixteach.project.simulate import Chance

MOST_CLASSES = 4
FAR_OUT = 0.15  # of a clearance, and so of a dose
STANDS_OUT = 0.2  # a pair's correlation, above the next
LEEWAY = 0.25  # of an interval's width, by which another program may move its ends


@dataclass(frozen=True, eq=False)
class Model:
    """One way to prepare and fit the record."""

    name: str
    fitter: Callable[..., Fit]
    table: Any
    log_jacobian: float = 0  # added to BIC, it puts logarithms on the data's scale
    resamples: int = RESAMPLES
    _tried: dict[int, Fit | None] = field(default_factory=dict, init=False)

    def _fit(self, k: int) -> Fit | None:
        """By the student's own call, so that the key has the student's numbers."""
        if k not in self._tried:
            found = compare_classes(self.fitter, self.table, [k], 0, progress=False)
            self._tried[k] = found.fits.get(k)
        return self._tried[k]

    @cached_property
    def fits(self) -> dict[int, Fit]:
        """One more class, until BIC rises."""
        fits: dict[int, Fit] = {}
        for k in range(1, MOST_CLASSES + 1):
            if (fit := self._fit(k)) is None:
                break
            fits[k] = fit
            if k > 1 and fit.bic > fits[k - 1].bic:
                break
        return fits

    @property
    def best(self) -> int:
        return min(self.fits, key=lambda k: self.fits[k].bic)

    @property
    def bic(self) -> float:
        return self.fits[self.best].bic + self.log_jacobian

    def evidence(self, classes: int) -> str:
        """BIC on the scale that was fitted, up to one class more than these at least."""
        fits = {k: self._fit(k) for k in range(1, max(classes, self.best) + 2)}
        return f"BIC{' of the logarithms' * bool(self.log_jacobian)}: {criteria(fits)}."


class Approach(NamedTuple):
    name: str
    evidence: str
    findings: Findings
    careful: bool

    @property
    def gap(self) -> tuple[int, Estimate] | None:
        """The class that is worst off, and how far it is below the best."""
        found = self.findings
        if found.classes == 1:
            return None
        contrasts = found.corrected if self.careful else found.hard
        gaps = [
            (b, e) if e.value > 0 else (a, e.negated()) for (a, b), e in contrasts.items()
        ]
        return max(gaps, key=lambda gap: gap[1].value, default=None)

    def acts(self, threshold: float) -> bool:
        return bool(self.gap and self.gap[1].value >= threshold)

    @property
    def clearance(self) -> float:
        return float(np.max(self.findings.fit.parameters.get("clearance", np.nan)))

    def answer(self, threshold: float) -> str:
        if not self.gap:
            return "No kinds of patient are shown, so none can be singled out."
        worst, gap = self.gap
        verdict = f"Yes: over {threshold}"
        if gap.low <= threshold <= gap.high:
            verdict = f"Open: probably {'over' if self.acts(threshold) else 'under'} "
            verdict += f"{threshold}, but the interval holds it"
        elif gap.high < threshold:
            verdict = f"No: under {threshold}"
        for end, settled in (gap.low, "Yes"), (gap.high, "No"):
            if abs(end - threshold) <= LEEWAY * (gap.high - gap.low):
                verdict += f". An end is so near that either verdict, {settled} or Open, "
                verdict += "follows from this analysis"
        return (
            f"{self.findings.classes} kinds. Class {worst + 1} is {gap.text('.1f')} points "
            f"below the best off. {verdict}."
        )

    def departs_from(
        self, classes: int, acts: bool, clearance: float, threshold: int
    ) -> bool:
        """In a way that matters: the kinds, the client's decision, or a dose."""
        return (
            self.findings.classes != classes
            or self.acts(threshold) != acts
            or abs(self.clearance / clearance - 1) > FAR_OUT
        )


class Models(NamedTuple):
    sound: list[Model]
    careless: list[Model]  # the default comes first
    sign: str = ""  # what tells them apart


def _of_marker(record: pd.DataFrame) -> Models:
    logs = np.log(record)
    raw = Model("The raw values", fit_gaussian, record)
    logged = Model("Logarithms", fit_gaussian, logs, 2 * logs.to_numpy().sum())
    near = min(raw.bic, logged.bic) + STRONG
    scales = sorted((m for m in (raw, logged) if m.bic < near), key=lambda m: m.bic)
    fitter = partial(fit_gaussian, variances="equal")
    equal = [
        replace(m, name=f"{m.name} with equal variances", fitter=fitter) for m in scales
    ]
    equal = [m for m in equal if m.best > 1 and m.bic < near]  # one class has one variance
    lowest = "; ".join(f"{m.name.lower()}, {m.bic:.1f}" for m in (raw, logged, *equal))
    return Models(
        [*scales, *equal],
        [raw],
        f"The best BIC on the data's scale, which adds 2 Σ log y = "
        f"{logged.log_jacobian:.1f} to that of logarithms: {lowest}.",
    )


def _of_questionnaire(record: pd.DataFrame) -> Models:
    words = record.apply(lambda item: item.astype("string").str.casefold())
    whole = Model("All eight items", fit_items, record)
    r = (words == "yes").astype(float).corr().abs()
    pairs = r.where(np.triu(np.ones(r.shape, bool), 1)).stack().nlargest(2)
    if pairs.iloc[0] - pairs.iloc[1] < STANDS_OUT:
        return Models([whole], [whole], "No pair of items stands out as dependent.")
    first, second = pairs.index[0]
    without = [
        Model(f"Without {n}", fit_items, record.drop(columns=n)) for n in (second, first)
    ]
    joined = {f"{first}/{second}": words[first] + "/" + words[second]}
    merged = record.drop(columns=[first, second]).assign(**joined)
    return Models(
        [*without, Model(f"{first} and {second} merged into one item", fit_items, merged)],
        [whole],
        f"{first} and {second} have a correlation of {pairs.iloc[0]:.2f}, and no other "
        f"pair has over {pairs.iloc[1]:.2f}. BIC cannot compare fits to different items.",
    )


def _of_dosing(record: pd.DataFrame) -> Models:
    by_time = record.set_axis(pd.Index(HOURS, name="time"), axis=1)
    table = by_time.stack().dropna().rename("concentration").reset_index().assign(dose=DOSE)
    below = table["concentration"] < LIMIT
    # These refits are slow, and where the classes are this clear they add little.
    censored = Model(
        f"limit={LIMIT} (M3)", partial(fit_clearance, limit=LIMIT), table, resamples=0
    )
    return Models(
        [censored],
        [
            # Other programs do this unasked. Ours does once a BLQ column says to.
            Model(f"{LIMIT / 2} taken as measured", fit_clearance, table.assign(blq=0)),
            Model("Values below the limit dropped", fit_clearance, table[~below]),
        ],
        f"{below.sum()} of {len(table)} samples ({below.mean():.0%}) are below the limit.",
    )


_MODELS = {"marker": _of_marker, "questionnaire": _of_questionnaire, "dosing": _of_dosing}


class Worked:
    def __init__(self, study: Study) -> None:
        self.study = study
        self.models = _MODELS[study.setting](study.dataset.cleaned()[study.dataset.record])

    @property
    def sign(self) -> str:
        """What in the data could have warned the student."""
        best, default = self.defensible[0], self.careless[0]
        signs = [self.models.sign]
        if best.findings.classes == 1:
            signs.append(best.evidence)
        elif default.findings.fit is best.findings.fit:
            signs.append(f"{best.findings.certainty()}.")
        return " ".join(signs)

    @cached_property
    def defensible(self) -> list[Approach]:
        """The first departs least from the defaults, and decides if a study is dealt."""
        return [one for model in self.models.sound for one in self._choices(model)]

    @cached_property
    def careless(self) -> list[Approach]:
        """BIC's choice, unchecked, and then hard labels. The default comes first.

        Many a student takes two classes whatever BIC says, so those are given too.
        """
        default, *others = self.models.careless
        choices = [(default, default.best), *((model, model.best) for model in others)]
        if default.best != 2 and 2 in default.fits:
            choices.append((default, 2))
        return [self._approach(m, k, careful=False) for m, k in choices]

    def _choices(self, model: Model) -> Iterator[Approach]:
        fits, checked = model.fits, ""
        if model.best > 1:
            smooth = fits[model.best].check(progress=False).smooth_scale
            checked = f" {smooth.text}"
            if smooth.raised:
                yield self._approach(model, 1, checked)
                return
        for k in sorted(fits, key=lambda k: fits[k].bic):
            if fits[k].bic <= fits[model.best].bic + STRONG:
                yield self._approach(model, k, checked)

    def _approach(
        self, model: Model, k: int, checked: str = "", careful: bool = True
    ) -> Approach:
        logs, resamples = bool(model.log_jacobian), model.resamples if careful else 0
        findings = Findings(model.fits[k], self.study.dataset, logs, resamples)
        return Approach(model.name, model.evidence(k) + checked, findings, careful)

    @property
    def needs_a_decision(self) -> bool:
        """Care finds the true number of classes, and the default says something else."""
        best, threshold = self.defensible[0], self.study.threshold
        found = best.findings.classes, best.acts(threshold), best.clearance
        return found[0] == self.study.classes and self.careless[0].departs_from(
            *found, threshold
        )


def dealt(seed: str, student: str, settings: list[str]) -> Worked:
    """A student's study. One in which chance has spoilt the trap is drawn again."""
    chance = Chance(f"{seed}/{student}")
    setting = chance.pick(*settings)
    trap = chance.pick(*SETTINGS[setting].traps)
    studies = (draw(f"{seed}/{student}/{n}", setting, trap) for n in count())
    return next(worked for worked in map(Worked, studies) if worked.needs_a_decision)
