"""When the report gives intervals, and what it says that they are worth."""

import numpy as np

from mixteach.posteriors import Posteriors

BOOTSTRAPPED = (
    "The intervals come from a bootstrap through both steps, so they include the "
    "uncertainty of the fit. They still take the model and its number of classes as right."
)
HELD_FIXED = (
    "The intervals hold the posteriors fixed, so they are a little too short. In simulated "
    "fitted studies with classes as clear as these, such 95% intervals held "
    "the truth at least 90% of the time."
)


def limit(conditional: bool) -> str:
    return HELD_FIXED if conditional else BOOTSTRAPPED


def basis_sentence(conditional: bool, given: bool) -> str:
    """For a methods section."""
    if not conditional:
        return "Intervals come from a bootstrap of both the fit and the correction."
    if given:
        return (
            "Intervals treat the posterior probabilities as known, and so understate the "
            "uncertainty a little."
        )
    return (
        "We give no intervals, since treating the posterior probabilities as known "
        "would understate the uncertainty."
    )


def why_no_interval(posteriors: Posteriors) -> str:
    """Empty where intervals that hold these posteriors fixed can be trusted."""
    from mixteach.inference.support import FEWEST_SUBJECTS, LEAST_ENTROPY, class_entropy

    entropy = class_entropy(posteriors.posterior, posteriors.weights)
    if entropy < LEAST_ENTROPY:
        lack = (
            "every class, taken against the rest, has a relative entropy of "
            f"{LEAST_ENTROPY:.2f} or more; here the least clear has "
            f"{np.floor(100 * entropy) / 100:.2f}"
        )
    elif posteriors.counts.sum() < FEWEST_SUBJECTS:
        lack = f"there are {FEWEST_SUBJECTS} subjects or more"
    else:
        return ""
    return (
        "No interval is given. From posteriors alone it would have to hold their model "
        "fixed, which makes standard errors too small. In simulated fitted studies, "
        "such 95% intervals held the truth at least 90% of the time only where "
        f"{lack}. The test holds if the outcome depends on the class alone. The estimates "
        "also need the model to be right, and are rough. An interval needs a bootstrap "
        "through both steps: refit the model to each resample in the program that made it, "
        "or fit it with mixteach and report on the fit."
    )
