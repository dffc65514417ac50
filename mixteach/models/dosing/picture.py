"""Concentrations against each class's typical curve, whatever doses the subjects had."""

from typing import TYPE_CHECKING

import numpy as np

from mixteach.core.checks import FloatArray
from mixteach.display.colours import GREY
from mixteach.models.blocks.block import Classes
from mixteach.models.dosing.kinetics import History, log_amount
from mixteach.models.dosing.samples import Samples
from mixteach.models.plots import class_curves, subject_lines

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MOST_MARKED = 300


def draw_concentrations(axes: "Axes", samples: Samples, classes: Classes) -> None:
    """Each sample is scaled to a single dose of 1, as its subject's likeliest class would
    have it. After one bolus or tablet, that just divides it by the dose."""
    from matplotlib.ticker import LogLocator

    subject, _, value, below, past = samples
    found = classes.parameters

    def typical(history: History, clearance: FloatArray) -> FloatArray:
        log_rate = np.log(clearance / found["volume"])
        absorbed = (
            0 * log_rate + np.log(found["absorption"]) if "absorption" in found else None
        )
        return log_amount(history, log_rate, absorbed)[0] - np.log(found["volume"])

    def one_dose(time: FloatArray) -> History:
        ones = np.ones(len(time))
        return History(np.arange(len(time)), time, ones, 0 * ones, ones, ones)

    time, own = past.latest(), found["clearance"][classes.posterior.argmax(axis=1)[subject]]
    scaled = np.exp(value - typical(past, own) + typical(one_dose(time), own))
    grid = time.max() * np.linspace(0.01, 1, 100) ** 2
    curves = np.exp(typical(one_dose(grid), np.outer(found["clearance"], np.ones(100))))
    subject_lines(axes, subject[~below], time[~below], scaled[~below], classes)
    class_curves(axes, grid, np.where(curves > scaled.min() / 2, curves, np.nan), classes)
    if (marked := np.flatnonzero(below)[:MOST_MARKED]).size:
        label = "below the limit"
        axes.plot(time[marked], scaled[marked], "v", c=GREY, mfc="none", ms=3, label=label)
    plain = past.is_one_dose()
    axes.set(title="Each class's typical subject", yscale="log")
    axes.set_xlabel("time since the dose" if plain else "time since the latest dose ended")
    axes.set_ylabel("concentration ÷ dose" if plain else "concentration, for one dose of 1")
    if scaled.max() < 30 * scaled.min():  # powers of ten alone would leave one tick
        axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axes.yaxis.set_major_formatter("{x:g}")
    axes.tick_params(axis="y", which="minor", labelleft=False)
