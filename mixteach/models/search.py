"""The one fitting routine: climb from many starts, and keep the best proper optimum."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from mixteach.core.checks import FloatArray, as_count
from mixteach.models.climb import Summits, climb, joined
from mixteach.models.likelihood import Likelihood
from mixteach.models.model import BoolArray, Model
from mixteach.models.result import Fit
from mixteach.models.starts import Starts

MAX_CLASSES = 20
MAX_ROUNDS = 10
OPTIMA_REFINED = 10
# In units of log-likelihood:
SEARCH_TOLERANCE = 1e-4
FINAL_TOLERANCE = 1e-10
SAME_OPTIMUM = 2e-3
CHANCE_GAIN = 4.0  # what a second class can win from noise
BINNING_ERROR = 5.0


def fit_mixture(model: Model, classes: int, starts: int | None, seed: int) -> Fit:
    """Maximise the likelihood over prevalence and class parameters together."""
    classes = as_count(classes, "classes", 1, MAX_CLASSES)
    full = Likelihood(model, classes)
    if (subjects := len(model.ids)) <= max(len(full.reach), 2 * classes):
        raise ValueError(
            f"classes is {classes}, which takes {len(full.reach)} parameters: more than "
            f"{subjects} subjects can bear. Fit fewer classes, or add subjects."
        )
    rough, *finer = (Likelihood(stand_in, classes) for stand_in in model.stand_ins())
    draw = Starts(rough.model, classes, seed)
    if starts is None:
        found = _search(rough, draw)
    else:
        found = _climb_from(rough, draw.fresh(as_count(starts, "starts", 1, 1000)))
    for likelihood in finer:
        _refine(likelihood, found)

    for start, alike in _optima(found):
        best = climb(
            full, found.theta[[start]], FINAL_TOLERANCE, None, found.inverse[[start]]
        )
        if best.proper[0]:
            own, shared = full.split(best.theta)
            rank = model.rank(model.describe(own[:, 0, :, 0], shared[:, 0, 0, 0]))
            theta = full.reordered(best.theta[0], np.argsort(rank).tolist())
            return Fit(full, theta, bool(best.converged[0]), len(alike), int(alike.sum()))
    raise ValueError(_why_no_fit(full, found))


def _climb_from(likelihood: Likelihood, membership: FloatArray) -> Summits:
    return climb(likelihood, likelihood.start_from(membership), SEARCH_TOLERANCE)


def _proper_heights(found: Summits) -> FloatArray:
    return np.where(found.proper, found.height, -np.inf)


def _settled(model: Model, heights: FloatArray) -> bool:
    """Most starts agree, and the others gained far less over a single class."""
    best = heights.max()
    agreed = heights > best - SAME_OPTIMUM
    rival = heights[~agreed].max(initial=-np.inf)
    if agreed.mean() <= 0.5 or rival == -np.inf:
        return bool(agreed.mean() > 0.5)
    everybody = np.ones((1, 1, len(model.weights)))
    one_class = _climb_from(Likelihood(model, 1), everybody).height[0]
    return bool(rival - one_class < max(CHANCE_GAIN, (best - one_class) / 2))


def _search(likelihood: Likelihood, draw: Starts) -> Summits:
    """One round of starts if that settles it; otherwise go on until rounds stop gaining."""
    classes = likelihood.classes
    count = likelihood.model.starts_per_class * classes if classes > 1 else 3
    found = _climb_from(likelihood, draw.fresh(count))
    heights = _proper_heights(found)
    if classes <= 2 and _settled(likelihood.model, heights):
        return found
    idle = 0
    for _ in range(1, MAX_ROUNDS):
        record = heights.max()
        membership = draw.fresh(count)
        if classes > 1 and record > -np.inf:
            leader = found.theta[[heights.argmax()]]
            log_terms = likelihood.log_prior(leader) + likelihood.log_densities(leader)
            membership = np.vstack([membership, draw.near(log_terms[0], count)])
        found = joined([found, _climb_from(likelihood, membership)])
        heights = _proper_heights(found)
        gained = heights.max() > record + SAME_OPTIMUM or record == -np.inf
        idle = 0 if gained else idle + 1
        if idle >= min(classes - 1, 3):
            break
    return found


def _optima(found: Summits) -> Iterator[tuple[int, BoolArray]]:
    """The proper optima, best first: one start that reached each, and all that did."""
    heights = _proper_heights(found)
    while (height := heights.max()) > -np.inf:
        alike = heights > height - SAME_OPTIMUM
        yield int(heights.argmax()), alike
        heights[alike] = -np.inf


def _refine(likelihood: Likelihood, found: Summits) -> None:
    """Move the leading optima, in place, to where a finer view of the data puts them."""
    cutoff = _proper_heights(found).max() - BINNING_ERROR
    for start, alike in list(islice(_optima(found), OPTIMA_REFINED)):
        if found.height[start] > cutoff:
            end = climb(likelihood, found.theta[[start]], SEARCH_TOLERANCE)
            for column, value in zip(found, end, strict=True):
                column[alike] = value


def _why_no_fit(full: Likelihood, found: Summits) -> str:
    """Name the subject on which most of the starts collapsed, if any did."""
    culprits = []
    with np.errstate(all="ignore"):
        for theta in found.theta[:30, None]:
            at = full.evaluate(theta, full.model.weights)
            collapsed = full.collapsed(theta, at.members)[0]
            culprits += at.members[0, collapsed].argmax(axis=1).tolist()
    if culprits:
        cause = full.model.explain_collapse(int(np.bincount(culprits).argmax()))
    else:
        cause = "a class emptied or became a copy of another. Fit fewer classes"
    return (
        f"These data cannot bear a fit with classes={full.classes}: none of "
        f"{len(found.height)} starts reached a proper fit, because {cause}."
    )
