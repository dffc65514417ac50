"""Each class's answers to the items, beside the whole sample's."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np

from mixteach.core.checks import FloatArray
from mixteach.display.colours import FAINT, GREY, class_colour
from mixteach.models.blocks.block import Classes
from mixteach.models.plots import name_columns, profile_lines

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Categories = Mapping[str, Sequence[str]]


def item_profiles(
    axes: "Axes",
    categories: Categories,
    rho: FloatArray,
    observed: FloatArray,
    classes: Classes,
) -> None:
    """For yes/no items: a line for each class, through the probabilities of yes."""
    yes = {item: levels[-1] for item, levels in categories.items()}
    if len(words := set(yes.values())) == 1:
        names, label = list(yes), f"probability of “{words.pop()}”"
    else:
        names, label = [f"{item} = {word}" for item, word in yes.items()], "probability"
    axes.bar(range(len(names)), observed, 0.5, color=FAINT, label="everyone, observed")
    profile_lines(axes, names, rho, classes)
    axes.set(title="How each class answers", ylim=(-0.04, 1.04))
    axes.set_ylabel(label, parse_math=False)


def answer_bars(
    axes: "Axes",
    categories: Categories,
    rho: FloatArray,
    observed: FloatArray,
    classes: Classes,
) -> None:
    """For any items: a stack of the categories' probabilities, for each class."""
    from matplotlib.colors import to_rgb

    sizes = [*map(len, categories.values())]
    item = np.repeat(range(len(sizes)), sizes)
    depth = np.concatenate([np.linspace(1, 0.2, size) for size in sizes])[:, None]
    shares = zip(classes.names, classes.prevalence, strict=True)
    names = [*(f"{name} ({share:.0%})" for name, share in shares), "everyone, observed"]
    colours = [*map(class_colour, range(len(rho))), GREY]
    width = 0.84 / len(names)
    for k, heights in enumerate([*rho, observed]):
        axes.bar(
            item + (k - len(rho) / 2) * width,
            heights,
            width,
            heights.cumsum() - heights - item,
            color=1 - depth * (1 - np.array(to_rgb(colours[k]))),
            edgecolor="white",
            linewidth=0.5,
            label=names[k],
        )
    name_columns(axes, list(categories))
    axes.set(title="How each class answers", ylim=(0, 1))
    axes.set_ylabel("probability of each category,\nfrom the first upwards")
