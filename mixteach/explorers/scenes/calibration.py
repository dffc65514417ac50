"""Do posteriors come true as often as they claim, under a right and a wrong model?"""

import numpy as np
from matplotlib.figure import Figure

import mixteach as mt
from mixteach.display.colours import GREY, INK
from mixteach.display.figure import headline
from mixteach.explorers.fitted_marker import FittedMarker, bell
from mixteach.explorers.scene import Reading, Slider, Update
from mixteach.explorers.shapes import line
from mixteach.models import fit_gaussian

REFITS = True
CONTROLS = {
    "skew": Slider("skew within a class", 0.0, 0.0, 0.6, 0.05),
    "separation": Slider("separation (SD)", 2.5, 2.0, 4.0, 0.1),
}
SIZES = 3000, 2000
BINS = 10


def draw(figure: Figure) -> Update:
    figure.set_figheight(3.3)
    left, right = figure.subplots(1, 2, width_ratios=[1.35, 1])
    figure.subplots_adjust(left=0.05)
    headline(figure, "Posteriors can be checked only where the true classes are known")
    left.set_xlabel("simulated marker (SD within a class)")
    picture = FittedMarker(left, -3.5, 8)
    right.set(xlim=(0, 1), ylim=(0, 1), xticks=[0, 0.5, 1], yticks=[0, 0.5, 1])
    right.set(xlabel="posterior for class 2", ylabel="share truly in class 2")
    right.plot([0, 1], [0, 1], color=GREY, linestyle=":", linewidth=1.2)
    along = {"rotation": 45, "rotation_mode": "anchor", "transform_rotates_text": True}
    right.text(0.47, 0.55, "perfect calibration", color=GREY, ha="center", **along)
    curve = line(right, INK, marker="o", markersize=6, linewidth=1.4, clip_on=False)
    classes = np.repeat([0, 1], SIZES)
    normal = np.concatenate([bell(size) for size in SIZES])

    def update(skew: float, separation: float) -> Reading:
        noise = np.exp(skew * normal) if skew else normal
        marker = separation * classes + (noise - noise.mean()) / noise.std()
        fit = fit_gaussian(marker)
        picture.show(marker, fit)
        tau = fit.posterior
        bins = np.minimum(tau[:, 1] * BINS, BINS - 1).astype(int)
        groups = [bins == number for number in np.unique(bins)]
        curve.set_data(
            *([values[g].mean() for g in groups] for values in (tau[:, 1], classes))
        )
        expected = mt.modal_error(tau).mean()
        actual = np.mean(mt.modal_class(tau) != classes)
        return Reading(
            {
                "relative entropy": f"{mt.relative_entropy(tau):.2f}",
                "wrong labels expected": f"{expected:.0%}",
                "wrong in fact": f"{actual:.0%}",
            },
            "The classes are skewed, so two Gaussians are the wrong model."
            if skew
            else "The classes are Gaussian, so the model is right.",
            "A histogram with two fitted curves, and posteriors plotted against the true "
            f"shares. The model expects {expected:.0%} wrong labels and has {actual:.0%}.",
        )

    return update
