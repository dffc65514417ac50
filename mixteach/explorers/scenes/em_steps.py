"""EM on the enzyme data, one step at a time, from good starts and a bad one."""

import numpy as np
from matplotlib.figure import Figure

from mixteach.display.colours import GREY, INK
from mixteach.explorers.enzyme import ACTIVITY, mixture_over_histogram
from mixteach.explorers.scene import Choice, Reading, Slider, Update
from mixteach.explorers.shapes import dots, line
from mixteach.models import em_steps

STEPS = 30
STARTS = {  # prevalence, means, standard deviations
    "our guess": (0.5, (0.8, 1.6), (0.5, 0.5)),
    "our guess, swapped": (0.5, (1.6, 0.8), (0.5, 0.5)),
    "two curves nearly alike": (0.5, (0.6, 0.61), (0.6, 0.6)),
    "a narrow curve at 1.8": (0.9, (0.6, 1.8), (0.6, 0.05)),
}
CONTROLS = {
    "step": Slider("EM step", 0, 0, STEPS, 1),
    "start": Choice("start", {name: name for name in STARTS}),
}


def draw(figure: Figure) -> Update:
    curves, climb = figure.subplots(1, 2, width_ratios=[1.6, 1])
    figure.subplots_adjust(left=0.07, wspace=0.3)
    curves.set_title("Each step refits the curves")
    show = mixture_over_histogram(curves)
    paths = {name: em_steps(ACTIVITY, *start, STEPS) for name, start in STARTS.items()}
    best = max(path[-1].log_likelihood for path in paths.values())
    climb.set(xlim=(-1, STEPS + 1), ylim=(-340, -15), xlabel="EM step")
    climb.set(ylabel="log-likelihood", yticks=[-300, -200, -100])
    climb.set_title("No step goes downhill")
    climb.axhline(best, color=GREY, linestyle=":", linewidth=1)
    climb.text(STEPS, best + 14, "the best fit", color=GREY, ha="right", size=10)
    trail, point = line(climb, INK), dots(climb)

    def update(step: int, start: str) -> Reading:
        heights = [visited.log_likelihood for visited in paths[start][: step + 1]]
        prevalence, mean, sd, height = paths[start][step]
        show(prevalence, mean, sd)
        trail.set_data(np.arange(step + 1), heights)
        point.set_data([step], [height])
        if step == 0:
            verdict = "This is the start. Move the slider to take a step."
        elif (gain := height - heights[-2]) >= 0.005:
            verdict = f"This step raised the log-likelihood by {gain:.2f}."
        elif height > best - 0.1:
            verdict = "The steps have stopped gaining, and this is the best fit."
        else:
            verdict = f"The steps have all but stopped, {best - height:.0f} below the best."
        return Reading(
            {
                "log-likelihood": f"{height:.2f}",
                "prevalence": "{:.3f}, {:.3f}".format(*prevalence),
                "means": "{:.3f}, {:.3f}".format(*mean),
                "SDs": "{:.3f}, {:.3f}".format(*sd),
            },
            verdict,
            f"Bell curves at {mean[0]:.2f} and {mean[1]:.2f} over the histogram, beside a "
            f"log-likelihood that has climbed from {heights[0]:.0f} to {height:.0f}.",
        )

    return update
