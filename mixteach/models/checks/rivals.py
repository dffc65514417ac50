"""Change one assumption, and see whether the fit is better and whose label moves."""

from collections.abc import Iterator

import numpy as np

from mixteach.core.checks import IntArray
from mixteach.display.words import counted, series
from mixteach.models.checks.finding import CLEAR, STRONG, Finding, Fitted
from mixteach.tables import Subjects

MANY = 0.05  # of the labels


def on_logarithms(fit: Fitted) -> Fitted | None:
    """The best fit to the logarithms, with as many classes or with fewer."""
    blocks, log_jacobian = [*fit.mixture.blocks], 0.0
    names: list[str] = []
    for place, block in enumerate(blocks):
        if logged := block.logarithms():
            blocks[place], its_names, each = logged
            log_jacobian, names = (
                log_jacobian + each @ fit.mixture.weights[0],
                names + its_names,
            )
    if not names:
        return None
    change, classes = f"the logarithms of {series(names, 4)}", fit.mixture.classes
    if names == ["value"]:
        change = "the logarithms"
    rivals = [fit.rival(change, blocks, classes, log_jacobian)]
    for k in range(1, classes):
        fewer = f"{change} and {counted(k, 'class', 'classes')}"
        rivals.append(fit.rival(fewer, blocks, k, log_jacobian))
    return min(filter(None, rivals), key=lambda rival: rival.bic, default=None)


def log_scale(fit: Fitted, logs: Fitted | None) -> Finding:
    if logs is None:
        return Finding(None, "There is no fit to logarithms, which need values above 0.")
    better = logs.bic < fit.bic - STRONG
    return Finding(
        better,
        f"The log scale fits {'better' if better else 'no better, or not by much'}. With "
        f"{logs.change}, BIC on the data's scale is {logs.bic:.1f}, against {fit.bic:.1f}.",
        "Fit np.log of the values, and compare the posteriors."
        if fit.mixture.classes > 1
        else "Before you choose a scale, try more classes on both.",
    )


def others(fit: Fitted) -> Iterator[Fitted | None]:
    blocks, classes = [*fit.mixture.blocks], fit.mixture.classes
    for place, block in enumerate(blocks):
        for change, rival in block.rivals().items():
            yield fit.rival(change, [*blocks[:place], rival, *blocks[place + 1 :]], classes)
    for k in (classes - 1, classes + 1):
        if k > 1:
            yield fit.rival(counted(k, "class", "classes"), blocks, k)


def labels_under(rival: Fitted, fit: Fitted) -> IntArray:
    """Each of the rival's classes counts as the fit's class with which it shares most, so
    a class that is only split in two changes no label."""
    theirs, ours = rival.posterior, fit.posterior
    nearest = ((theirs * fit.mixture.weights) @ ours.T).argmax(axis=1)
    return ((nearest == np.arange(len(ours))[:, None]) @ theirs).argmax(axis=0)


def labels(fit: Fitted, rival: Fitted | None, subjects: Subjects) -> Finding:
    if rival is None or fit.mixture.classes == 1:
        return Finding(None, "There are no labels that a rival model could change.")
    moved = labels_under(rival, fit) != fit.posterior.argmax(axis=0)
    weights = fit.mixture.weights[0]
    share, kind = moved @ weights / weights.sum(), "id" if subjects.has_ids else "row"
    who = series(subjects.ids_of(np.flatnonzero(moved)), 5)
    changes = "no label changes"
    if moved.any():
        changes = (
            f"{share:.1%} of the labels change ({kind}{'s' * int(moved.sum() > 1)} {who})"
        )
    # A simpler model that sorts the subjects alike is no cause for doubt.
    gain, simpler = fit.bic - rival.bic, len(rival.theta) < len(fit.theta)
    return Finding(
        bool(gain > CLEAR if share > MANY else gain > STRONG and not simpler),
        f"The nearest rival is the fit with {rival.change}. Its BIC is {rival.bic:.1f}, "
        f"against {fit.bic:.1f}, and {changes}.",
        "Fit it too, and treat any label that changes as open. See .changed.",
    )
