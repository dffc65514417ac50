"""The enzyme data as they were measured, and a patient to drag across them."""

import numpy as np
from matplotlib.figure import Figure

from mixteach.display.colours import GREY, INK, SLOW
from mixteach.enzyme import MODELS, PATIENT, load_enzyme
from mixteach.explorers.label import Label
from mixteach.explorers.scene import Reading, Slider, Update, draggable
from mixteach.explorers.shapes import Bars, dots, line

EDGES = np.linspace(0, 3, 41)
CONTROLS = {"ratio": Slider("patient's ratio", PATIENT, 0.02, 3, 0.01)}


def draw(figure: Figure) -> Update:
    figure.set_figheight(2.8)
    people, belief = figure.subplots(1, 2, width_ratios=[2.4, 1])
    counts = np.histogram(load_enzyme(), EDGES)[0]
    top = 1.2 * counts.max()
    people.stairs(counts, EDGES, fill=True, color=GREY)
    people.set(title=f"{counts.sum()} people: two humps, and no labels", ylabel="people")
    people.set(xlim=(0, 3), ylim=(0, 1.1 * top), xlabel="enzyme activity (a ratio)")
    upright = line(people, INK, ":", linewidth=1.2)
    patient = draggable(dots(people, INK, "v", markersize=11), x="ratio")
    belief.set(title="Is the patient slow?", ylabel="probability", yticks=[0, 0.5, 1])
    belief.set(xlim=(-0.6, 1.6), ylim=(0, 1.15))
    belief.set_xticks([0, 1], [model.name for model in MODELS])
    bars, figures = Bars(belief, [SLOW, SLOW]), [Label(belief) for _ in MODELS]

    def update(ratio: float) -> Reading:
        upright.set_data([ratio, ratio], [0, top])
        patient.set_data([ratio], [top])
        slow = [float(model.posterior(ratio)[1]) for model in MODELS]
        bars.place([0, 1], slow)
        for at, label in enumerate(figures):
            label.place(at, slow[at] + 0.02, f"{slow[at]:.3f}")
        first, second = ("slow" if one > 0.5 else "fast" for one in slow)
        return Reading(
            {
                "slow, by the ratio model": f"{slow[0]:.3f}",
                "by the log model": f"{slow[1]:.3f}",
            },
            f"Both models call this patient {first}."
            if first == second
            else f"The ratio model calls this patient {first}, and the log model {second}.",
            "A histogram with a tall, narrow hump near 0.2, a low, wide one near 1.1, and "
            f"few people between. The patient is at {ratio:.2f}, and two bars give their "
            f"probability of being slow: {slow[0]:.3f} and {slow[1]:.3f}.",
        )

    return update
