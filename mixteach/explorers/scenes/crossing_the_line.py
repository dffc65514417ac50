"""One subject crosses 0.5: the hard mean jumps, and the weighted mean glides."""

from functools import lru_cache
from typing import Literal

import numpy as np
from matplotlib.figure import Figure

import mixteach as mt
from mixteach.core.checks import FloatArray
from mixteach.display.colours import CLASS_COLOURS, CLASS_MARKERS, GREY, INK
from mixteach.examples import OUTCOME_POSTERIORS, OUTCOMES
from mixteach.explorers.label import Label
from mixteach.explorers.scene import Reading, Slider, Update, draggable
from mixteach.explorers.shapes import dots, line
from mixteach.explorers.wording import percent

MOVED = 2
CLASSES = ("class 1", "class 2")
CONTROLS = {
    "posterior": Slider("subject 3, {0}", OUTCOME_POSTERIORS[MOVED], 0, 1, 0.01),
    "outcome": Slider("subject 3, outcome Z", OUTCOMES[MOVED], 6, 24, 1, valid=(-100, 100)),
}
GRID = np.linspace(0, 1, 6)


def draw(figure: Figure, classes: tuple[str, ...], controls: dict) -> Update:
    people, means = figure.subplots(1, 2, width_ratios=[1, 1.25])
    lowest, highest = controls["outcome"].low, controls["outcome"].high
    unit = (highest - lowest) / 18
    people.set(xlim=(0, 1), ylim=(lowest - unit, highest + 3.5 * unit), ylabel="outcome Z")
    people.set(title="Subject 3 crosses 0.5…", xlabel=f"posterior for {classes[0]}")
    people.axvline(0.5, color=INK, linestyle=":", linewidth=1)
    for k, centre in enumerate((0.75, 0.25)):
        Label(
            people,
            classes[k],
            CLASS_COLOURS[k],
            room=0.46,
            at=(centre, highest + 1.3 * unit),
        )
    reach = np.concatenate([*_paths(lowest), *_paths(highest)])
    means.set(xlim=(0, 1), ylim=(reach.min() - unit, reach.max() + 1.2 * unit))
    means.set(title="…and two means respond", ylabel=f"mean of Z in {classes[0]}")
    means.set_xlabel(f"subject 3's posterior for {classes[0]}")
    groups = [dots(people, CLASS_COLOURS[k], CLASS_MARKERS[k]) for k in (0, 1)]
    ring = dots(people, INK, markerfacecolor="none", markersize=17)
    draggable(ring, x="posterior", y="outcome")
    steps, glide = line(means), line(means, GREY, "--")
    marks = [dots(means, INK, "D"), dots(means, GREY)]
    hard_label, soft_label = Label(means, "hard", va="top"), Label(means, "weighted", GREY)

    def update(posterior: float, outcome: int) -> Reading:
        tau, z = _sample(posterior, outcome)
        assigned = mt.modal_class(tau)
        hard, soft = (
            mt.class_means(tau, z, how, missing="none") for how in ("hard", "soft")
        )
        for index, group in enumerate(groups):
            group.set_data(tau[assigned == index, 0], z[assigned == index])
        ring.set_data([posterior], [outcome])
        (without, within), weighted = _paths(outcome)
        steps.set_data([0, 0.5, np.nan, 0.5, 1], [without, without, np.nan, within, within])
        glide.set_data(GRID, weighted)
        hard_label.place(0.15, without - unit / 4)
        soft_label.place(0.15, weighted[:3].max() + unit / 4)
        for mark, mean in zip(marks, (hard[0], soft[0]), strict=True):
            mark.set_data([posterior], [mean])
        tie = ", which wins the tie only by coming first" * (posterior == 0.5)
        return Reading(
            {
                "hard means": f"{hard[0]:.2f}, {hard[1]:.2f}",
                "contrast": f"{hard[1] - hard[0]:z.2f}",
                "weighted means": f"{soft[0]:.2f}, {soft[1]:.2f}",
                "their contrast": f"{soft[1] - soft[0]:z.2f}",
            },
            f"Labelling puts all of subject 3 in {classes[assigned[MOVED]]}{tie}; "
            f"weighting puts {percent(posterior)} in {classes[0]} and "
            f"{percent(1 - posterior)} in {classes[1]}.",
            "Six subjects by posterior and outcome. As subject 3 passes 0.5, the hard mean "
            f"of {classes[0]} goes from {without:.2f} to {within:.2f} at once, while its "
            f"weighted mean moves smoothly. They stand at {hard[0]:.2f} and {soft[0]:.2f}.",
        )

    return update


def _sample(posterior: float, outcome: float) -> tuple[FloatArray, FloatArray]:
    first, z = np.array(OUTCOME_POSTERIORS), np.array(OUTCOMES, float)
    first[MOVED], z[MOVED] = posterior, outcome
    return np.column_stack([first, 1 - first]), z


@lru_cache(maxsize=1)
def _paths(outcome: float) -> tuple[FloatArray, FloatArray]:
    """Class 1's hard mean on either side of 0.5, and its weighted mean along GRID."""

    def along(posteriors: FloatArray, method: Literal["soft", "hard"]) -> FloatArray:
        return np.array(
            [
                mt.class_means(*_sample(p, outcome), method, missing="none")[0]
                for p in posteriors
            ]
        )

    return along(GRID[[0, -1]], "hard"), along(GRID, "soft")
