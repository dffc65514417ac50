"""The data, drawn against studies simulated from the fit."""

from collections.abc import Callable
from functools import partial
from textwrap import fill
from typing import TYPE_CHECKING

import numpy as np

from mixteach.core.checks import FloatArray
from mixteach.display.colours import FAINT, GREY, INK
from mixteach.models.blocks.items import Items
from mixteach.models.checks.replicas import Measured, Replicas
from mixteach.models.mixture import Mixture
from mixteach.models.plots import histogram_edges

if TYPE_CHECKING:
    from matplotlib.axes import Axes

DRAWN, PAIRS = 20, 6


def pictures(replicas: Replicas) -> list[Callable[["Axes"], None]]:
    """Up to two histograms, the worst shape first, and the strongest dependence."""
    data, weights = _summaries(replicas.data), replicas.data.weights[0]
    drawn = [_summaries(replicas.drawn(number)) for number in range(DRAWN)]
    shapes, pairs = replicas.observed[1], replicas.correlations
    worst = [name for name, *_ in sorted(shapes, key=lambda key: -abs(shapes[key]))]
    names = [*dict.fromkeys(name for name in [*worst, *data] if name in data)]
    found: list[Callable[[Axes], None]] = [
        partial(_histogram, name, data[name], [one[name] for one in drawn], weights)
        for name in names[: 1 if pairs else 2]
    ]
    return found + ([partial(_correlations, pairs)] if pairs else [])


def _summaries(mixture: Mixture) -> dict[str, FloatArray]:
    found: dict[str, FloatArray] = {}
    for block in mixture.blocks:
        record = block.record()
        if isinstance(block, Items):
            record = {"sum of the answers' ranks": np.nansum([*record.values()], axis=0)}
        found |= record
    return found


def _histogram(
    name: str, data: FloatArray, drawn: list[FloatArray], weights: FloatArray, axes: "Axes"
) -> None:
    every = np.concatenate([data, *drawn])
    low, high = np.nanquantile(every, [0.001, 0.999])
    span = [min(low, np.nanmin(data)), max(high, np.nanmax(data))]
    bins = np.clip(1.5 * np.sqrt(len(data)), 8, 40)
    edges = histogram_edges(np.append(data[~np.isnan(data)], span), bins)
    real, *others = (np.histogram(x, edges, weights=weights)[0] for x in (data, *drawn))
    middles = (edges[1:] + edges[:-1]) / 2
    axes.stairs(real, edges, fill=True, color=FAINT)
    axes.stairs(real, edges, color=INK, lw=1.5, label="the data", zorder=3)
    lines = axes.plot(middles, np.transpose(others), color=GREY, lw=0.6, alpha=0.6)
    lines[0].set_label("simulated")
    axes.set(title="The data and simulations", xlabel=name, ylabel="subjects")


def _correlations(found: Measured, axes: "Axes") -> None:
    worst = found.worst_first[:PAIRS][::-1]
    places = np.arange(len(worst))
    others = axes.plot(found.values[1:, worst].T, places, "|", color=GREY, alpha=0.6)
    others[0].set_label("simulated")
    axes.plot(found.values[0, worst], places, "o", color=INK, label="the data")
    names = [fill(" with ".join(name[:20] for name in found.names[at]), 22) for at in worst]
    axes.set_yticks(places, names, fontsize="small")
    axes.set_ylim(-0.6, len(worst) - 0.4)
    axes.set(title="Dependence left over", xlabel="correlation within classes")
