"""Expected and hard counts in a sample of three."""

import numpy as np
from matplotlib.figure import Figure

import mixteach as mt
from mixteach.display.colours import CLASS_COLOURS, INK
from mixteach.display.figure import headline
from mixteach.examples import SAMPLE_POSTERIORS
from mixteach.explorers.label import Label
from mixteach.explorers.scene import Choice, Reading, Slider, Update
from mixteach.explorers.shapes import Bars

CONTROLS: dict[str, Slider | Choice] = {
    f"subject_{number}": Slider(f"subject {number}, class 1", row[0], 0, 1, 0.01)
    for number, row in enumerate(SAMPLE_POSTERIORS, start=1)
}
CONTROLS["ties"] = Choice("a tie goes to", {"class 1": "first", "class 2": "last"})


def draw(figure: Figure) -> Update:
    figure.set_figheight(2.9)
    people, expected, hard = figure.subplots(1, 3, width_ratios=[2.3, 1, 1])
    figure.subplots_adjust(left=0.12, bottom=0.18, top=0.76, wspace=0.3)
    headline(figure, "The same three subjects give two different counts")
    people.set(xlim=(0, 1.42), ylim=(2.5, -0.5), xticks=[0, 0.5, 1])
    people.set_yticks(range(3), [f"subject {number}" for number in (1, 2, 3)])
    people.set_xlabel("posterior: class 1, then class 2", loc="left")
    people.spines["bottom"].set_bounds(0, 1)
    people.axvline(0.5, color=INK, linestyle=":", linewidth=1)
    shares = [Bars(people, [colour], horizontal=True) for colour in CLASS_COLOURS[:2]]
    verdicts = [Label(people, ha="left", va="center") for _ in range(3)]
    tallies = []
    for axes, title in ((expected, "expected count"), (hard, "hard count")):
        axes.set(xlim=(-0.6, 1.6), ylim=(0, 3.5), yticks=range(4), xlabel="class")
        axes.set_xticks([0, 1], ["1", "2"])
        axes.set_title(title, weight="normal")
        tallies.append((Bars(axes, CLASS_COLOURS[:2]), (Label(axes), Label(axes))))

    def update(ties: str, **subjects: float) -> Reading:
        first = np.array(list(subjects.values()))
        tau = np.column_stack([first, 1 - first])
        soft, whole = mt.expected_counts(tau), mt.hard_counts(tau, ties=ties)
        shares[0].place(range(3), first)
        shares[1].place(range(3), 1, np.minimum(first + 0.006, 1))
        for row, assigned in enumerate(mt.modal_class(tau, ties)):
            verdicts[row].colour = CLASS_COLOURS[assigned]
            verdicts[row].place(1.02, row, f"→ class {assigned + 1}")
        for (bars, labels), counts, form in zip(
            tallies, (soft, whole), (".2f", "d"), strict=True
        ):
            bars.place([0, 1], counts)
            for index, label in enumerate(labels):
                label.place(index, counts[index], f"{counts[index]:{form}}")
        relative = mt.relative_entropy(tau)
        tie = " A subject at 0.50 is a tie." * np.isclose(first, 0.5).any().item()
        return Reading(
            {
                "mean modal error": f"{mt.modal_error(tau).mean():.4f}",
                "mean entropy": f"{mt.entropy(tau).mean():.4f}",
                "normalized": f"{1 - relative:.4f}",
                "relative": f"{relative:.3f}",
            },
            f"The model expects {soft[0]:.2f} subjects in class 1; labelling puts "
            f"{whole[0]} there.{tie}",
            f"Three bars split between the classes. Expected counts are {soft[0]:.2f} and "
            f"{soft[1]:.2f}; hard counts are {whole[0]} and {whole[1]}.",
        )

    return update
