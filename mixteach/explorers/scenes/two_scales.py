"""Two Gaussians on the enzyme ratios or on their logarithms, and their tails in the gap."""

import numpy as np
from matplotlib.figure import Figure

from mixteach.core.checks import FloatArray
from mixteach.display.colours import FAINT, INK
from mixteach.enzyme import LOG_MODEL, PATIENT, RATIO_MODEL, TwoBells, load_enzyme
from mixteach.explorers.scene import Dropdown, Reading, Slider, Update, draggable, moving
from mixteach.explorers.shapes import class_line, dots, key, line

GAP = np.linspace(0.3, 0.8, 101)
CONTROLS = {
    "ratio": Slider("patient's ratio", PATIENT, 0.3, 0.8, 0.01),
    "logarithms": Dropdown("scale", {"ratios": False, "logarithms": True}),
}
EDGES = {False: np.linspace(0, 2.9, 41), True: np.linspace(-4, 1.2, 41)}
TALLEST = 0.5  # of the weighted densities that the gap's plot shows


def draw(figure: Figure) -> Update:
    figure.set_figheight(3)
    whole, gap = figure.subplots(1, 2, width_ratios=[1.2, 1])
    ratios = load_enzyme()
    whole.set(title="Each scale has its own two bells", yticks=[])
    whole.set(xlabel="ratio", ylabel="prevalence × density")
    gap.set(title="In the gap, their tails decide", xlabel="ratio", yticks=[])
    gap.set(xlim=GAP[[0, -1]], ylim=(0, TALLEST))
    inside = ratios[(GAP[0] <= ratios) & (ratios <= GAP[-1])]
    [people] = gap.plot(inside, np.full(len(inside), 0.012), "|", color=INK, markersize=9)
    bars = moving(whole.stairs([0], [0, 1], fill=True, color=FAINT))
    # As in the fits of its lesson, the lower mean comes first: slow, then fast.
    bells, tails = ([class_line(axes, k) for k in (0, 1)] for axes in (whole, gap))
    key(whole, {"slow": bells[0], "fast": bells[1]})
    key(gap, {"one of the 245 people": people})
    uprights = [line(axes, INK, ":", linewidth=1.2) for axes in (whole, gap)]
    patient = draggable(dots(gap, INK, "v", markersize=11), x="ratio")

    def update(ratio: float, logarithms: bool) -> Reading:
        model, edges = LOG_MODEL if logarithms else RATIO_MODEL, EDGES[logarithms]
        scaled = np.log if logarithms else np.asarray
        observed = np.histogram(scaled(ratios), edges, density=True)[0]
        bars.set_data(observed, edges)
        grid = np.linspace(edges[0], edges[-1], 400)
        at = np.exp(grid) if logarithms else grid
        heights = _weighted(model, at) * (at if logarithms else 1)  # per unit of the axis
        top = 1.05 * max(heights.max(), observed.max())
        whole.set(xlim=edges[[0, -1]], ylim=(0, top))
        whole.set_xlabel("logarithm of the ratio" if logarithms else "ratio")
        for k, tail in enumerate(_weighted(model, GAP)):
            bells[k].set_data(grid, heights[k])
            tails[k].set_data(GAP, np.where(tail <= TALLEST, tail, np.nan))
        uprights[0].set_data(scaled([ratio, ratio]), [0, top])
        uprights[1].set_data([ratio, ratio], [0, 0.92 * TALLEST])
        patient.set_data([ratio], [0.92 * TALLEST])
        (slow, fast), tau = _weighted(model, ratio), model.posterior(ratio)[1]
        higher = "slow" if slow > fast else "fast"
        sentence = f"At {ratio:.2f}, the {model.name}'s {higher} curve is the higher."
        return Reading(
            {
                "weighted term, slow": f"{slow:.4f}",
                "fast": f"{fast:.4f}",
                "posterior for slow": f"{tau:.3f}",
            },
            sentence,
            f"A histogram under two bells, and their tails from 0.3 to 0.8. {sentence}",
        )

    return update


def _weighted(model: TwoBells, ratio: FloatArray | float) -> FloatArray:
    """Prevalence times density: a row for slow, and a row for fast."""
    return (model.densities(ratio) * [model.prevalence, 1 - model.prevalence]).T[::-1]
