"""The bootstrap likelihood-ratio test, built up one simulated study at a time."""

from collections.abc import Iterator
from functools import cache

import numpy as np
from matplotlib.figure import Figure

from mixteach.display.colours import GREY, INK
from mixteach.display.words import counted
from mixteach.explorers.label import Label
from mixteach.explorers.questionnaire import compared
from mixteach.explorers.scene import Dropdown, Reading, Slider, Update
from mixteach.explorers.shapes import dots, key, line
from mixteach.models.ratio_test import RatioTest, ratio, simulated_ratios

SUBJECTS, WIDEST, TALLEST = 200, 40, 20
CONTROLS = {
    "studies": Slider("simulated studies", 1, 1, 99, 1),
    "tested": Dropdown("test", {"3 classes against 2": 3, "4 classes against 3": 4}),
}
REFITS = True


@cache
def _simulation(truth: int) -> tuple[list[float], Iterator[float]]:
    """The ratios so far, and where the next come from: no study is fitted twice."""
    return [], simulated_ratios(compared(SUBJECTS).fits[truth])


def draw(figure: Figure) -> Update:
    axes, fits = figure.subplots(), compared(SUBJECTS).fits
    axes.set(title="What a needless class gains by chance", ylabel="simulated studies")
    axes.set(xlabel="gain, G", xlim=(0, WIDEST), ylim=(0, TALLEST + 2))
    axes.set_yticks(range(0, TALLEST + 1, 4))
    smaller, as_large = dots(axes, GREY, markersize=7), dots(axes, INK, "X", markersize=8)
    ours, label = line(axes, INK, "--", linewidth=1.5), Label(axes, covers=True)
    key(axes, {"gained less than ours": smaller, "as much or more": as_large})

    def update(studies: int, tested: int) -> Reading:
        known, more = _simulation(tested - 1)
        try:
            known.extend(next(more) for _ in range(studies - len(known)))
        except BaseException:  # an interrupt ends the generator for good
            _simulation.cache_clear()
            raise
        gains = np.sort(known[:studies])
        test = RatioTest(ratio(fits[tested - 1], fits[tested]), gains)
        column = np.floor(gains)
        row = np.arange(studies) - np.searchsorted(column, column)
        points, split = np.array([column + 0.5, row + 0.6]), studies - test.as_large
        smaller.set_data(points[:, :split])
        as_large.set_data(points[:, split:])
        ours.set_data([test.observed] * 2, [0, TALLEST + 2])
        label.place(test.observed, TALLEST, f"our study: {test.observed:.1f}")
        sentence = (
            f"Of {counted(studies, 'study', 'studies')} simulated with {tested - 1} "
            f"classes, {test.as_large or 'none'} gained as much as ours did."
        )
        return Reading(
            {
                "latest gain": f"{known[studies - 1]:.1f}",
                "mean gain": f"{gains.mean():.1f}",
                "p": f"({test.as_large} + 1) ÷ ({studies} + 1) = {test.p_value:.2f}",
            },
            sentence,
            f"A dot for each simulated study's gain, the largest at {gains[-1]:.1f}, and a "
            f"line at our study's {test.observed:.1f}. {sentence}",
        )

    return update
