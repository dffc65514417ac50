"""The search: maximise from many starts, until the best optimum has been reached again."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from mixteach.core.checks import FloatArray
from mixteach.models.blocks.block import NoProperFit
from mixteach.models.mixture import Mixture
from mixteach.models.optimise import Optima, maximise
from mixteach.models.standards import prefer_simpler
from mixteach.models.starts import Starts, sample
from mixteach.tables import Subjects

REPEATS = 5  # of the best optimum, after which the search stops
MAX_ROUNDS = 10
LEADERS = 4  # optima that are finished on all the data
# In units of log-likelihood:
SEARCH_TOLERANCE = 1e-4
FINAL_TOLERANCE = 1e-10

Report = Callable[[int], None] | None


class Found(NamedTuple):
    mixture: Mixture
    optima: Optima  # the leaders, best first
    starts: int
    highest: FloatArray | None  # a higher optimum, which has a sliver


def search(mixture: Mixture, starts: int | None, seed: int, report: Report = None) -> Found:
    """Run `starts` starts or, without it, as many rounds of them as it takes."""
    data = mixture.distinct[0]
    small = sample(data)
    is_sample = small.rows < np.count_nonzero(data.weights)
    guesses, rounds = Starts(small, seed), []
    per_class = min(block.starts_per_class for block in mixture.blocks)
    size = per_class * mixture.classes if mixture.classes > 1 else 3
    most = starts or MAX_ROUNDS * size
    for done in range(0, most, size):
        theta = small.start_from(guesses.draw(min(size, most - done)))
        rounds.append(maximise(small, theta, SEARCH_TOLERANCE))
        ends = Optima(*map(np.concatenate, zip(*rounds, strict=True)))
        found = ends.ranked()
        if is_sample:  # which has chance optima of its own
            found = found.judged_on(data).ranked()
        if report:
            report(len(theta))
        if not starts and found.starts[:1].sum() >= min(REPEATS, per_class, size):
            break

    # A start that paused on a plateau may go on to meet another, or to collapse.
    for first in range(0, len(found.theta), LEADERS):
        leaders = found.only(slice(first, first + LEADERS))
        finished = maximise(data, leaders.theta, FINAL_TOLERANCE)
        if finished.proper.any():
            optima = finished._replace(starts=leaders.starts).ranked()
            top = found.only(found.log_likelihood.argmax())
            highest = top.theta if top.penalty else None
            return Found(mixture, optima, len(ends.theta), highest)
    raise NoStartEnded(mixture, ends.theta)


def best_fit(
    mixture: Mixture, starts: int | None, seed: int, report: Report = None
) -> Found:
    """The search's result or, if that has a sliver, perhaps that of a simpler model."""
    found = search(mixture, starts, seed, report)
    if not found.optima.penalty[0] or (simpler := mixture.simpler()) is None:
        return found
    try:
        plain = search(simpler, 2 * mixture.classes, seed, report)
    except NoProperFit:
        return found
    saved = mixture.free_parameters - simpler.free_parameters
    merits = found.optima.merit[0], plain.optima.merit[0]
    if prefer_simpler(*merits, plain.optima.penalty[0], saved, np.sum(mixture.weights)):
        return plain._replace(highest=found.highest)
    return found


class NoStartEnded(NoProperFit):
    """Carries the mixture and where its starts went, from which the cause can be told."""

    @np.errstate(all="ignore")
    def explained(self, subjects: Subjects) -> str:
        """Name the subject on which most of the starts collapsed, if any did."""
        mixture, ends = self.args
        culprits = []
        for theta in ends[:30, None]:
            members = mixture.e_step(theta, mixture.weights).members
            for block, *its in mixture.split(theta):
                collapsed = members[0, block.collapsed(*its, members)[0]]
                culprits += [(block, int(row)) for row in collapsed.argmax(axis=1)]
        cause = "a class emptied or became a copy of another. Fit fewer classes"
        if culprits:
            block, row = max(culprits, key=culprits.count)
            [name] = subjects.ids_of(np.array([row]))
            cause = block.explain_collapse(
                row, f"{'id' if subjects.has_ids else 'row'} {name}"
            )
        return (
            f"These data cannot bear a fit with classes={mixture.classes}: none of "
            f"{len(ends)} starts reached a proper fit, because {cause}."
        )
