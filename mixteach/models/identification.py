"""Could any amount of data tell the item model's parameters apart?

It could if every small change in them changes the probability of some pattern of answers:
that is, if the Jacobian of those probabilities has a rank equal to the parameters' number.
The rank is the same at almost every point, so it is found at a random one.
"""

from math import ceil, log2, prod

import numpy as np

from mixteach.core.checks import FloatArray
from mixteach.display.words import counted
from mixteach.models.blocks.block import BoolArray, NotIdentified

NO_ANSWER = -1
PATTERNS_PER_PARAMETER = 10  # where there are too many patterns to list


def refuse_unidentified(codes: np.ndarray, sizes: np.ndarray, classes: int) -> None:
    """`codes` is items × subjects, and `sizes` is each item's number of categories."""
    answered = (codes != NO_ANSWER)[sizes > 1].T
    sizes = sizes[sizes > 1]
    # By Kruskal's theorem, this many items are always enough if answered together.
    enough = answered.sum(axis=1) > 2 * ceil(log2(classes))
    if answered[enough].any(axis=0).all():
        return
    parameters = classes * int((sizes - 1).sum() + 1) - 1
    patterns = prod(sizes.tolist())
    if parameters >= patterns:
        why = f"the {patterns} possible patterns of answers can fix at most {patterns - 1}"
    elif (rank := jacobian_rank(answered, sizes, classes)) < parameters:
        why = f"the answers can fix only {rank} (the rank of the Jacobian)"
    else:
        return
    raise NotIdentified(
        f"A model with {classes} classes is not identified by "
        f"{counted(len(sizes), 'item')}: it has {parameters} parameters, and {why}. Many "
        "different fits would be equally good, however large the sample. Fit fewer "
        "classes, or have each subject answer more items."
    )


def jacobian_rank(answered: BoolArray, sizes: np.ndarray, classes: int) -> int:
    """`answered` is subjects × items: only items that are seen together make a pattern."""
    random = np.random.default_rng(0)
    rho = [random.dirichlet(np.full(size, 2.0), classes) for size in sizes]
    budget = PATTERNS_PER_PARAMETER * classes * int(sizes.sum())
    codes = _patterns(answered, sizes, budget, random)
    factors = [
        np.where(y == NO_ANSWER, 1, p[:, y]) for p, y in zip(rho, codes, strict=True)
    ]
    f = np.prod(factors, axis=0)
    # P(pattern) is the mean of f over classes. A last share or category is 1 − the others.
    derivatives: list[FloatArray] = [f[:-1] - f[-1]]
    for y, size, factor in zip(codes, sizes, factors, strict=True):
        derivatives += [
            f / factor * (1.0 * (y == c) - (y == size - 1)) for c in range(size - 1)
        ]
    return int(np.linalg.matrix_rank(np.vstack(derivatives) / f.sum(axis=0)))


def _patterns(
    answered: BoolArray, sizes: np.ndarray, budget: int, random: np.random.Generator
) -> np.ndarray:
    """Items × patterns: all that each set of answered items allows, or a sample of them."""
    complete = answered.all(axis=1)
    sets = answered[complete][:1] if complete.any() else np.unique(answered, axis=0)
    sets = sets[sets.any(axis=1)]
    most, blocks = max(budget // len(sets), 4 * sizes.max()), []
    for items in sets:
        if prod(sizes[items].tolist()) <= most:
            answers = np.indices(sizes[items]).reshape(items.sum(), -1)
        else:
            answers = random.integers(sizes[items, None], size=(items.sum(), most))
        blocks.append(np.full((len(sizes), answers.shape[1]), NO_ANSWER, np.intp))
        blocks[-1][items] = answers
    return np.hstack(blocks)
