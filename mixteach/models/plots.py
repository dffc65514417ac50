"""Pictures of a fit against its data. Matplotlib loads on first use."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from mixteach.core.checks import FloatArray, IntArray
from mixteach.display.colours import CLASS_LINES, CLASS_MARKERS, FAINT, INK, class_colour
from mixteach.models.blocks.block import Classes

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

MOST_SUBJECTS_DRAWN = 200


def draw(pictures: Sequence[Callable[["Axes"], None]], ax: Any) -> "Figure":
    """Each picture on one of the axes `ax`, or else side by side on a new figure."""
    from mixteach.display.figure import course_style
    from mixteach.display.result_figure import ResultFigure

    def on(places: Any, **legend: Any) -> "Figure":
        for axes, picture in zip(places, pictures, strict=False):
            picture(axes)
        if axes.get_legend_handles_labels()[0]:
            for text in axes.legend(fontsize="small", **legend).get_texts():
                text.set_parse_math(False)
        return axes.figure

    if ax is not None:
        return on(np.ravel(ax))
    with course_style():
        places = np.ravel(ResultFigure().subplots(1, len(pictures)))
        return on(places, loc="upper left", bbox_to_anchor=(1, 1))


def class_curves(
    axes: "Axes", x: FloatArray, curves: FloatArray, classes: Classes, marked: bool = False
) -> None:
    """A line for each row of `curves`, in its class's colour and dashes."""
    for k, curve in enumerate(curves):
        label = f"{classes.names[k]} ({classes.prevalence[k]:.0%})"
        turn = k % len(CLASS_LINES)
        style = CLASS_LINES[turn] + CLASS_MARKERS[turn] * marked
        axes.plot(x, curve, style, color=class_colour(k), label=label, zorder=3)


def subject_lines(
    axes: "Axes", subject: IntArray, x: FloatArray, y: FloatArray, classes: Classes
) -> None:
    """A faint line through each subject's values, in the colour of their modal class."""
    modal = classes.posterior.argmax(axis=1)
    drawn = np.random.default_rng(0).permutation(len(modal)) < MOST_SUBJECTS_DRAWN
    order = np.lexsort([x, subject])
    for k in np.unique(modal):
        rows = order[(drawn & (modal == k))[subject[order]]]
        breaks = np.flatnonzero(np.diff(subject[rows])) + 1
        path = (np.insert(values[rows].astype(float), breaks, np.nan) for values in (x, y))
        axes.plot(*path, color=class_colour(k), alpha=0.25, lw=0.6, marker=".", ms=1.5)


def profile_lines(
    axes: "Axes",
    columns: Sequence[str],
    profiles: FloatArray,
    classes: Classes,
    data: FloatArray | None = None,
) -> None:
    """A line across the columns for each class, over one for each row of `data`."""
    places = np.arange(len(columns), dtype=float)
    if data is not None:
        subject, column = np.nonzero(~np.isnan(data))
        subject_lines(axes, subject, places[column], data[subject, column], classes)
    class_curves(axes, places, profiles, classes, marked=True)
    name_columns(axes, columns)


def name_columns(axes: "Axes", columns: Sequence[str]) -> None:
    crowded = len(columns) * max(map(len, columns)) > 70
    slant: dict[str, Any] = (
        {"rotation": 45, "ha": "right", "rotation_mode": "anchor"} if crowded else {}
    )
    axes.set_xticks(range(len(columns)), columns, parse_math=False, **slant)


def histogram_edges(x: FloatArray, bins: float) -> FloatArray:
    """About this many bins. Each spans as many rounded values, or the bars would comb."""
    unit = max(np.diff(np.unique(x)).min(), np.ptp(x) / 10_000)
    width = unit * np.ceil(np.ptp(x) / bins / unit)
    return x.min() - unit / 2 + width * np.arange((np.ptp(x) + unit / 2) // width + 2)


def weighted_bells(
    edges: FloatArray, prevalence: ArrayLike, mean: ArrayLike, sd: ArrayLike
) -> tuple[FloatArray, FloatArray]:
    """Points across a histogram, dense near each peak, and a row of heights per class."""
    shares, means, sds = (
        np.asarray(each, float)[:, None] for each in (prevalence, mean, sd)
    )
    near_peaks = (means + sds * np.linspace(-4, 4, 49)).clip(edges[0], edges[-1])
    grid = np.union1d(np.linspace(edges[0], edges[-1], 60), near_peaks)
    return grid, shares * np.exp(-(((grid - means) / sds) ** 2) / 2) / (
        sds * np.sqrt(2 * np.pi)
    )


def measurements(
    axes: "Axes", columns: Sequence[str], x: FloatArray, classes: Classes
) -> None:
    """`x` is columns × subjects: bells for one column, and profiles for several."""
    if len(x) == 1:
        return bells(axes, x[0], columns[0], classes)
    centre, scale = np.nanmean(x, axis=1), np.nanstd(x, axis=1)
    means = (classes.parameters["mean"] - centre) / scale
    profile_lines(axes, columns, means, classes, (x.T - centre) / scale)
    axes.set(title="Class means, over the subjects", ylabel="SDs from the overall mean")


def bells(axes: "Axes", x: FloatArray, name: str, classes: Classes) -> None:
    """Each class's bell, times its prevalence, over a histogram."""
    x, weights = x[~np.isnan(x)], classes.weights[~np.isnan(x)]
    edges = histogram_edges(x, int(np.clip(2.5 * np.sqrt(len(x)), 10, 80)))
    axes.stairs(
        *np.histogram(x, edges, density=True, weights=weights), fill=True, color=FAINT
    )
    mean, sd = classes.parameters["mean"], classes.parameters["sd"]
    grid, curves = weighted_bells(edges, classes.prevalence, mean, sd)
    axes.plot(grid, curves.sum(axis=0), color=INK, lw=1, label="their sum")
    class_curves(axes, grid, curves, classes)
    axes.set(title="The classes over the data", ylabel="prevalence × density")
    axes.set_xlabel(name, parse_math=False)


def kaplan_meier(
    entered: FloatArray, followed: FloatArray, event: FloatArray, weights: FloatArray
) -> tuple[FloatArray, FloatArray]:
    """Times and survival as observed, for as long as a subject's weight is at risk."""
    times, moment = np.unique(followed, return_inverse=True)
    joined = np.bincount(np.searchsorted(times, entered, "right"), weights, len(times) + 1)
    left = np.bincount(moment, weights)
    at_risk = joined[:-1].cumsum() - left.cumsum() + left
    seen = at_risk >= 1
    hazard = np.bincount(moment, weights * event)[seen] / at_risk[seen]
    return np.append(entered.min(), times[seen]), np.append(1, np.cumprod(1 - hazard))
