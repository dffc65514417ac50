"""A time to an event, which may be censored, and may be seen only from a later entry.

    S(t) = exp(−(rate t)^shape exp(γ′x))

Each class has its own rate and shape. All share γ, the log hazard ratios of any covariates.
"""

from collections.abc import Callable
from copy import copy
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np

from mixteach.core.checks import FloatArray, IntArray
from mixteach.display.colours import class_colour
from mixteach.models.blocks.block import (
    POSITIVE,
    Block,
    BoolArray,
    Classes,
    Derivatives,
    Estimates,
    Parameters,
    as_names,
    covariates_of,
    effects,
    standardised,
)
from mixteach.models.plots import class_curves, kaplan_meier
from mixteach.tables import InputError, Kind, Study, Terms

if TYPE_CHECKING:
    from matplotlib.axes import Axes

NO_ENTRY = "none"
# A Weibull curve with a huge shape puts all of a class's events at one moment.
STEEPEST_SHAPE = 200
FEW_EVENTS, STEEPEST_SHAPE_FOR_FEW = 30, 25
NO_EVENTS = 1e-3  # expected in a class
NO_HAZARD = -1000.0  # a logarithm so low that the hazard is exactly 0


class FollowUp(NamedTuple):
    entered: FloatArray
    followed: FloatArray  # until the event or censoring
    event: FloatArray
    x: FloatArray  # terms × subjects


class Survival(Block):
    """`event` is 1 at `event_time`, or 0 if censored then. `entry` is when each subject
    came under observation, if not at 0. The columns in `hazard` multiply the hazard.
    """

    name, title = "survival", "Weibull mixture"
    ranges = dict.fromkeys(("rate", "shape"), POSITIVE)
    normal = False
    starts_per_class = 10
    # The log cumulative hazard at the usual time, and the log shape.
    own_max_step = (2.0, 0.7)
    data: FollowUp
    usual_time: float
    log_spread: float  # the SD of the log times of events
    terms: Terms | None = None

    def __init__(
        self,
        event_time: str = "event_time",
        event: str = "event",
        entry: str | None = None,
        hazard: Any = (),
    ) -> None:
        self.event_time, self.event = event_time, event
        self.hazard = as_names(hazard, event_time, event)
        self.entry_was_given = entry is not None
        self.entry_time = None if entry == NO_ENTRY else entry

    def needs(self) -> dict[str, Kind]:
        times = filter(None, [self.event_time, self.event, self.entry_time])
        needs: dict[str, Kind] = dict.fromkeys(self.hazard, "covariate")
        return needs | dict.fromkeys(times, "number")

    def read(self, study: Study) -> Self:
        """A new subject without these columns is taken to be free of the event so far."""
        new, count = copy(self), study.subjects.count
        entered, followed, event = np.zeros(count), np.full(count, np.inf), np.zeros(count)
        if self.event_time in study:
            entered, followed, event = self._follow_up(study)
        if not self.has_data:
            if not event.any():
                raise InputError(
                    f"{self.event} is 0 for every subject, so there is no survival curve",
                    "give 1 for those who had the event, or use fit_growth",
                )
            new.usual_time = followed.mean()
            # On a clock such as age, all events come late, and steep curves are natural.
            new.log_spread = np.clip(np.log(followed[event == 1]).std(), 0.02, 1)
            new.terms = study.terms(self.hazard) if self.hazard else None
            new.shared_max_step = [1.0] * (len(new.terms.terms) if new.terms else 0)
        x = np.zeros((len(new.shared_max_step), count))
        if new.terms and all(name in study for name in self.hazard):
            x = new.terms.of(covariates_of(study, self.hazard), count)[1:]
        return new.holding(FollowUp(entered, followed, event, x))

    def _follow_up(self, study: Study) -> list[FloatArray]:
        def require(name: str, good: BoolArray, remedy: str) -> None:
            each = study.per_subject(name).values[study.subject]
            study.refuse(
                ~good[study.subject], lambda row: f"{name} is {each[row]:g}", remedy
            )

        end, event = (c.values for c in covariates_of(study, [self.event_time, self.event]))
        require(self.event, np.isin(event, (0, 1)), "give 1 for the event, 0 if censored")
        timed = (end > 0) | ((end == 0) & (event == 0))
        require(self.event_time, timed, "give the time since the clock's start, above 0")
        if self.entry_time is None or self.entry_time not in study:
            return [np.zeros(len(end)), end, event]
        start = covariates_of(study, [self.entry_time])[0].values
        require(
            self.entry_time,
            (start >= 0) & ((start < end) | ((start == end) & (event == 0))),
            f"give a time from 0 to just before {self.event_time}, on the same clock, and "
            "leave out subjects who had the event before they entered",
        )
        return [start, end, event]

    def known_by(self, time_on: Callable[[str], FloatArray]) -> Self:
        entered, followed, event, x = self.data
        end = np.clip(time_on(self.event_time), 0, followed)
        return self.holding(
            FollowUp(np.minimum(entered, end), end, event * (end == followed), x)
        )

    def _log_cumulative(
        self, own: FloatArray, shared: FloatArray, time: FloatArray
    ) -> tuple[FloatArray, list[Any]]:
        """log H(t), where S(t) = exp(−H(t)), and its derivatives."""
        growth = np.exp(own[1]) * np.log(np.where(time > 0, time / self.usual_time, 1))
        ratio = sum(gamma * x for gamma, x in zip(shared, self.data.x, strict=True))
        return own[0] + growth + ratio, [1, growth, *self.data.x]

    def cumulative(
        self, own: FloatArray, shared: FloatArray, time: FloatArray
    ) -> FloatArray:
        return _exp(self._log_cumulative(own, shared, time)[0]) * (time > 0)

    def differentiate(self, own: FloatArray, shared: FloatArray) -> Derivatives:
        """log S(t) for everybody, plus the log hazard for those who had the event."""
        _, time, event, _ = self.data
        log_cumulative, slopes = self._log_cumulative(own, shared, time)
        cumulative = _exp(log_cumulative) * (time > 0)
        log_hazard = log_cumulative + own[1] - np.log(np.where(time > 0, time, 1))
        by = [(event - cumulative) * slope for slope in slopes]
        by[1] += event
        return event * log_hazard - cumulative, by

    def entry(self, own: FloatArray, shared: FloatArray) -> Derivatives | None:
        if self.entry_time is None:
            return None
        log_cumulative, slopes = self._log_cumulative(own, shared, self.data.entered)
        log_survival = -_exp(log_cumulative) * (self.data.entered > 0)
        return log_survival, [log_survival * slope for slope in slopes]

    def _exposure(self) -> tuple[FloatArray, float]:
        """Each subject's time at risk, on a clock that suits a rough shape."""
        shape = max(1, 0.7 / self.log_spread)
        start, end = ((time / self.usual_time) ** shape for time in self.data[:2])
        return end - start, shape

    def features(self) -> FloatArray:
        exposure, event = self._exposure()[0], self.data.event
        return standardised(event - exposure * event.sum() / exposure.sum())[None]

    def guess(self, members: FloatArray) -> Estimates:
        exposure, shape = self._exposure()
        level = np.log((members @ self.data.event + 0.5) / (members @ exposure + 0.5))
        log_shape = np.full(level.shape, np.log(shape))
        return [level[..., None], log_shape[..., None]], [0.0] * len(self.data.x)

    def collapsed(
        self, own: FloatArray, shared: FloatArray, members: FloatArray
    ) -> BoolArray:
        shape, events = np.exp(own[1, ..., 0]), members @ self.data.event
        steepest = np.where(events < FEW_EVENTS, STEEPEST_SHAPE_FOR_FEW, STEEPEST_SHAPE)
        return (shape * self.log_spread > steepest) & (events > NO_EVENTS)

    def explain_collapse(self, subject: int, who: str) -> str:
        return (
            f"the survival curve of the class with {who} collapsed onto a single event "
            "time. Check for tied or very few events, or fit fewer classes"
        )

    def to_limits(self, own: FloatArray, members: FloatArray) -> FloatArray:
        """A class without events has a rate of 0, and then its shape means nothing."""
        own, eventless = own.copy(), members @ self.data.event <= NO_EVENTS
        own[0, eventless], own[1, eventless] = NO_HAZARD, 0
        return own

    def describe(self, own: FloatArray, shared: FloatArray) -> Parameters:
        at_zero, ratios = effects("log_hazard", self.terms, shared)
        shape = np.exp(own[1])
        rate = np.exp(np.minimum((own[0] + at_zero) / shape, 600)) / self.usual_time
        return {"rate": rate, "shape": shape} | ratios

    def on_boundary(self, parameters: Parameters) -> dict[str, Any]:
        return dict.fromkeys(("rate", "shape"), parameters["rate"] == 0)

    def notes(self, classes: Classes) -> list[str]:
        return [
            f"No events fall in {classes.names[k]}, so its rate is 0. Its shape cannot be "
            "estimated, and is shown as 1."
            for k in np.flatnonzero(classes.parameters["rate"] == 0).tolist()
        ]

    def record(self) -> dict[str, FloatArray]:
        return {self.event_time: self.data.followed, self.event: self.data.event}

    def residuals(self, own: FloatArray, shared: FloatArray) -> dict[str, FloatArray]:
        """Events, less those expected: the martingale residual."""
        start, end = (self.cumulative(own[..., None], shared, t) for t in self.data[:2])
        return {"the event": self.data.event - (end - start)}

    @np.errstate(divide="ignore", over="ignore")
    def simulate(
        self, own: FloatArray, shared: FloatArray, classes: IntArray, random: Any
    ) -> Self:
        # From entry on, the cumulative hazard at the event is a standard exponential.
        own, entered = own[:, classes], self.data.entered
        needed = self.cumulative(own, shared, entered) + random.exponential(
            size=len(classes)
        )
        usual = self.cumulative(own, shared, np.full(len(classes), self.usual_time))
        event_time = self.usual_time * (needed / usual) ** np.exp(-own[1])
        followed = np.minimum(event_time, entered + self._time_watched(random))
        return self.holding(
            self.data._replace(followed=followed, event=1.0 * (event_time == followed))
        )

    def _time_watched(self, random: Any) -> FloatArray:
        """For how long each subject might have been followed, but for their event.

        A subject with an event passes to somebody who was followed for longer, until a
        censored one is reached: this draws from Kaplan and Meier's estimate.
        """
        length = self.data.followed - self.data.entered
        order = np.argsort(length, kind="stable")
        place, last = np.argsort(order), len(order) - 1
        while (hidden := (self.data.event[order[place]] == 1) & (place < last)).any():
            place[hidden] = random.integers(place[hidden] + 1, last + 1)
        return length[order[place]]

    def plot(self, axes: "Axes", classes: Classes) -> None:
        entered, followed, event, _ = self.data
        for k, tau in enumerate(classes.posterior.T):
            steps = kaplan_meier(entered, followed, event, tau * classes.weights)
            axes.step(*steps, where="post", color=class_colour(k), lw=1, alpha=0.7)
        rate, shape, *gamma = classes.parameters.values()
        grid = np.linspace(entered.min(), followed.max(), 200)
        cumulative = (rate[:, None] * grid) ** shape[:, None]
        if self.terms:  # drawn for the covariates' means
            cumulative *= np.exp(np.linalg.inv(self.terms.to_own_units)[1:, 0] @ gamma)
        class_curves(axes, grid, np.exp(cumulative[:, :1] - cumulative), classes)
        axes.set(title="Survival, fitted and observed", ylim=(-0.03, 1.03))
        axes.set(xlabel="time", ylabel="share without the event")


def _exp(logarithm: FloatArray) -> FloatArray:
    return np.exp(np.minimum(logarithm, 200))
