"""What a fit tells its reader about a sliver that it passed over, or that it has."""

from collections.abc import Sequence

import numpy as np

from mixteach.core.checks import FloatArray
from mixteach.display.words import counted, series
from mixteach.models.mixture import Mixture
from mixteach.models.optimise import maximise
from mixteach.models.standards import CHANCE_GAIN, LAST_RESORT, penalties
from mixteach.tables import Subjects


def passed_over_note(mixture: Mixture, theta: FloatArray, subjects: Subjects) -> str:
    at = mixture.e_step(theta[None], mixture.weights)
    penalty = penalties(mixture, theta[None], at.members)[0]
    members = at.members[0, penalty.argmax()]
    size = counted(round(members.sum()), "subject")
    if penalty.max() < LAST_RESORT:
        why = "a sliver, small or narrow enough for chance to have made it"
    else:
        why = f"too few to estimate a class from. {_check(subjects, members)}"
    return (
        f"Passed over a higher optimum, with log-likelihood {at.log_likelihood[0]:.2f}. "
        f"One of its classes is about {size}: {why}. See .passed_over."
    )


def sliver_notes(
    mixture: Mixture, theta: FloatArray, subjects: Subjects, names: Sequence[str]
) -> list[str]:
    """Warn of each sliver that was kept only because the search found nothing better."""
    at = mixture.e_step(theta[None], mixture.weights)
    penalty = penalties(mixture, theta[None], at.members)[0]
    notes = []
    for k in np.flatnonzero(penalty).tolist():
        members = at.members[0, k]
        size = f"Doubtful: {names[k]} is about {counted(round(members.sum()), 'subject')}"
        if penalty[k] == LAST_RESORT:
            notes.append(
                f"{size}, too few to estimate a class from. {_check(subjects, members)}, "
                "or fit fewer classes."
            )
            continue
        others = np.delete(at.log_prior + at.log_f, k, axis=1)
        gain = at.log_likelihood[0] - _best_from(mixture, others)
        if gain < CHANCE_GAIN:
            notes.append(
                f"{size}, and adds at most {max(gain, 0):.1f} to the log-likelihood. "
                "Chance makes such slivers, and their posteriors look surer than they "
                "are. Try fewer classes."
            )
    return notes


def _best_from(mixture: Mixture, log_terms: FloatArray) -> float:
    """The log-likelihood that the other classes reach when they share out the subjects."""
    fewer = mixture.but(classes=mixture.classes - 1)
    membership = (
        log_terms.argmax(axis=1, keepdims=True) == np.arange(fewer.classes)[:, None]
    )
    return maximise(fewer, fewer.start_from(membership * 1.0), 1e-3).log_likelihood[0]


def _check(subjects: Subjects, members: FloatArray) -> str:
    rows = np.flatnonzero(members >= members.max() / 2)
    kind = "id" if subjects.has_ids else "row"
    return "Check " + series([f"{kind} {text}" for text in subjects.ids_of(rows)], 5)
