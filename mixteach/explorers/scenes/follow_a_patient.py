"""One patient's posterior, as their visits and their survival accrue."""

from functools import cache

import numpy as np
from matplotlib.figure import Figure

import mixteach as mt
from mixteach.core.checks import FloatArray
from mixteach.display.colours import CLASS_LINES, FAINT, GREY, class_colour
from mixteach.display.words import counted
from mixteach.explorers.label import Label
from mixteach.explorers.pbc_study import (
    PATIENTS,
    VISITS,
    YEARS,
    marker_axes,
    pbc_fit,
    probability_axes,
    weibull_hazard,
    weibull_survival,
)
from mixteach.explorers.scene import Dropdown, Reading, Slider, Update, draggable
from mixteach.explorers.shapes import dots, line

OPENING = 93
CONTROLS = {
    "year": Slider("years of follow-up", 5.0, 0, 14.4, 0.1),
    "patient": Dropdown(
        "patient", {f"{who}": who for who in [OPENING, *PATIENTS.index.drop(OPENING)]}
    ),
}


@cache
def _visits() -> FloatArray:
    """A row per visit: id, time, y, and both posteriors from the marker up to then."""
    # A copy of the patient for each of their visits, so that one call classifies them all.
    cuts = VISITS[["id"]].reset_index(names="copy")
    copies = cuts.merge(VISITS, on="id").drop(columns="id").rename(columns={"copy": "id"})
    until = VISITS["time"].rename_axis("id")
    tau = pbc_fit().classify(copies, until=until, marker_only=True)
    return np.hstack([VISITS[["id", "time", "y"]], tau])


@cache
def _history(patient: int) -> tuple[FloatArray, FloatArray]:
    """Rows of visit time and y. Rows of time, joint and marker-only posterior."""
    record = _visits()[_visits()[:, 0] == patient]
    when, end = record[:, 1], PATIENTS.at[patient, "event_time"]
    news = np.append(when, end)
    times = np.unique(np.concatenate([np.arange(145) / 10, news, news - 1e-6]).clip(0, end))
    from_marker = record[np.searchsorted(when, times, side="right") - 1, 3:]
    rate, shape = pbc_fit().parameters["rate"], pbc_fit().parameters["shape"]
    survival = weibull_survival(rate, shape, times[:, None])
    if PATIENTS.at[patient, "event"]:
        survival[-1] *= weibull_hazard(rate, shape, end)
    joint = mt.posterior(from_marker, survival)
    return record[:, 1:3].T, np.array([times, joint[:, 1], from_marker[:, 1]])


def draw(figure: Figure) -> Update:
    marker, belief = figure.subplots(1, 2)
    marker_axes(marker)
    marker.set_title("The marker, visit by visit")
    probability_axes(belief, "posterior for class 2")
    belief.set_ylim(-0.03, 1.35)
    belief.set_title("The posterior, as time passes")
    belief.axhline(0.5, color=FAINT, linewidth=1)
    parameters = pbc_fit().parameters
    for k, place in enumerate(((11.3, 0.1), (3.9, 4.05))):
        typical = parameters["intercept"][k] + parameters["slope"][k] * YEARS
        marker.plot(YEARS, typical, CLASS_LINES[k], color=class_colour(k), linewidth=1.5)
        marker.text(*place, f"class {k + 1}", color=class_colour(k), size=10)
    visits, now = dots(marker, markersize=5), line(marker, GREY, linewidth=1)
    status = Label(marker, ha="left", size=10)
    alone, both, point = line(belief, GREY, ":"), line(belief), dots(belief, markersize=7)
    draggable(point, x="year")
    names = ["marker and survival so far", "marker alone so far"]
    look = {"fontsize": 10, "handlelength": 3, "labelspacing": 0.2, "borderaxespad": 0}
    belief.legend([both, alone], names, loc="upper left", **look)

    def update(year: float, patient: int) -> Reading:
        (when, y), history = _history(patient)
        times, with_survival, without = history[:, history[0] <= year + 1e-9]
        seen, reached = when <= year + 1e-9, times[-1]
        state = "alive"
        if len(times) == history.shape[1]:
            state = "died" if PATIENTS.at[patient, "event"] else "censored"
        visits.set_data(when[seen], y[seen])
        now.set_data([reached, reached], [-1.7, -1])
        status.place(reached - 0.8, -2.45, state)
        both.set_data(times, with_survival)
        alone.set_data(times, without)
        point.set_data([reached], [with_survival[-1]])
        verb = {"alive": "is alive", "died": "died", "censored": "was censored"}[state]
        sentence = (
            f"Patient {patient} {verb} at {reached:.1f} years, after "
            f"{counted(seen.sum(), 'visit')}."
        )
        return Reading(
            {
                "class 2, from marker and survival so far": f"{with_survival[-1]:.2f}",
                "from the marker alone": f"{without[-1]:.2f}",
            },
            sentence,
            f"{sentence} The posterior for class 2 has gone from {with_survival[0]:.2f} to "
            f"{with_survival[-1]:.2f}, jumping at visits and drifting between them.",
        )

    return update
