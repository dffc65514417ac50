"""How sure is one assignment."""

import math

import numpy as np

import mixteach as mt
from mixteach.exercises.authoring import (
    Choice,
    Mistake,
    Number,
    Question,
    base_ten,
    bits,
    entropy_working,
    mistakes,
    num,
    question,
    reversed_scale,
    rounded,
    steps,
    table,
    vector,
)

# Whole percentages alone leave too few fair variants.
LEADS = (
    *steps(0.04, 0.96, 0.01),
    *steps(0.025, 0.975, 0.05),
    *steps(0.055, 0.955, 0.05),
    *steps(0.045, 0.945, 0.05),
)


def _error_for_entropy(error: float) -> Mistake:
    reply = (
        "That is the modal error, which reads only the largest entry. Entropy uses every "
        "entry, and is not a probability."
    )
    return mistakes.error_for_entropy(error, reply)


@question("modal-entropy", "Class, error and entropy", first=LEADS)
def modal_entropy(first: float = 0.75) -> Question | None:
    if first == 0.5:
        return None
    tau = [first, 1 - first]
    modal = int(mt.modal_class(tau)) + 1
    error, entropy = float(mt.modal_error(tau)), float(mt.entropy(tau))
    return Question(
        f"A subject's posterior over classes 1 and 2 is {vector(tau)}.",
        [
            Number(
                "The modal class",
                modal,
                [
                    mistakes.other_class(
                        3 - modal,
                        "That is the less probable class. The modal class has the largest "
                        "posterior.",
                    ),
                    Mistake(
                        "A probability for a class",
                        1 - error,
                        "That is the largest posterior. Give the number of the class that "
                        "has it.",
                    ),
                    Mistake(
                        "Counting classes from 0",
                        0,
                        "Python counts from 0, but here the classes are called 1 and 2.",
                    ),
                ],
                whole=True,
                units=["class"],
            ),
            Number(
                "The probability that this class is wrong",
                error,
                [
                    mistakes.maximum_for_error(
                        1 - error,
                        "That is the probability that the modal class is right. The error "
                        "is what is left.",
                    ),
                    mistakes.entropy_for_error(
                        entropy,
                        "That is the entropy, which measures spread and is not an error "
                        "probability. The error is 1 minus the largest posterior.",
                    ),
                ],
            ),
            Number(
                "The entropy, in nats",
                entropy,
                [
                    bits(entropy),
                    base_ten(entropy),
                    _error_for_entropy(error),
                    mistakes.losing_the_sign(
                        -entropy,
                        "The minus sign in front of the sum is missing. Entropy is never "
                        "negative.",
                    ),
                    mistakes.leaving_out_a_class(
                        -(1 - error) * math.log(1 - error),
                        "That is the modal class's term alone. Add the other class's term.",
                    ),
                    mistakes.reversed_scale(
                        mt.relative_entropy(tau),
                        "That is 1 − H / log 2, the reversed scale that many programs "
                        "print. Give H itself.",
                    ),
                ],
            ),
        ],
        hints=[
            "The modal class has the largest posterior, and it is wrong whenever the "
            "subject belongs to the other.",
            "H = −Σ τ log τ, with one term for each class and natural logarithms.",
        ],
        solution=f"Class {modal} has the larger posterior, so the error is 1 − "
        f"{num(1 - error)} = {num(error)}.\n"
        f"{entropy_working(tau)}.",
    )


@question(
    "three-classes",
    "Bayes' rule with three classes",
    prior=(
        (0.5, 0.3, 0.2),
        (0.6, 0.3, 0.1),
        (0.2, 0.5, 0.3),
        (0.1, 0.2, 0.7),
        (0.25, 0.25, 0.5),
    ),
    first=steps(0.1, 0.8, 0.1),
    second=steps(0.1, 0.8, 0.1),
    third=steps(0.1, 0.8, 0.1),
)
def three_classes(
    prior: tuple[float, ...] = (0.5, 0.3, 0.2),
    first: float = 0.1,
    second: float = 0.6,
    third: float = 0.1,
) -> Question:
    f = [first, second, third]
    tau, marginal = mt.posterior(prior, f), float(mt.marginal_density(prior, f))
    entropy, normalized = float(mt.entropy(tau)), float(mt.normalized_entropy(tau))
    return Question(
        "A model has three classes. Here are one subject's priors, and the density of the "
        "subject's record under each class."
        + table(("Class", "Prior", "Density"), *zip((1, 2, 3), prior, f, strict=True)),
        [
            Number(
                "The posterior probability of class 2",
                tau[1],
                [
                    mistakes.ignoring_the_prior(
                        second / sum(f),
                        "That uses the densities alone. Multiply each by its prior first.",
                    ),
                    mistakes.not_normalising(
                        prior[1] * second,
                        "That is class 2's product. Divide it by the sum of all three "
                        "products.",
                    ),
                    mistakes.giving_the_prior(
                        prior[1], "That is the prior. Update it with the densities."
                    ),
                ],
            ),
            Number(
                "The normalized entropy of the posterior, H / log K",
                normalized,
                [
                    mistakes.entropy_unnormalized(
                        entropy, "That is H in nats. Divide it by log 3."
                    ),
                    mistakes.k_for_log_k(
                        entropy / 3,
                        "You divided by 3. The greatest possible entropy is log 3.",
                    ),
                    mistakes.bits(
                        entropy / math.log(2),
                        "You divided by log 2, which gives bits. With three classes, "
                        "divide by log 3.",
                    ),
                    reversed_scale(normalized, "normalized"),
                    mistakes.base_ten(
                        entropy / math.log10(3),
                        "That divides nats by a logarithm to base 10. Use ln 3.",
                    ),
                    mistakes.base_ten(
                        normalized / math.log(10),
                        "That takes H to base 10 and log 3 to base e. Use ln for both.",
                    ),
                    mistakes.bits(
                        entropy / math.log2(3),
                        "That divides nats by a bound in bits. Use ln 3.",
                    ),
                ],
                carried=-sum(t * math.log(t, 3) for t in map(rounded, tau)),
            ),
        ],
        hints=[
            "Multiply each prior by its density, and divide each product by their total.",
            f"The products are {vector(tau * marginal)}. You need all three posteriors "
            "for H = −Σ τ log τ.",
        ],
        solution=f"The products are {vector(tau * marginal)}, with total {num(marginal)}. "
        f"So the posterior is {vector(tau)}.\n"
        f"{entropy_working(tau)}\n"
        f"H / log 3 = {entropy:.4f} / {math.log(3):.4f} = {num(normalized)}.",
    )


@question(
    "same-maximum",
    "One maximum, two entropies",
    top=steps(0.5, 0.9, 0.02),
    classes=range(3, 9),
)
def same_maximum(top: float = 0.6, classes: int = 3) -> Question:
    rest, others = 1 - top, classes - 1
    narrow, wide = [top, rest], np.r_[top, np.full(others, rest / others)]
    low, high, error = (
        float(mt.entropy(narrow)),
        float(mt.entropy(wide)),
        float(mt.modal_error(wide)),
    )
    return Question(
        f"A model has {classes} classes. Subjects A and B both have posterior {top} for "
        "class "
        "1. The rest of A's is all on class 2. The rest of B's is shared equally by "
        f"the other {others} classes.",
        [
            Number(
                "B's modal error",
                error,
                [
                    Mistake(
                        "The runner-up for the error",
                        rest / others,
                        "That is one rival class. The assignment is wrong if B is in "
                        "any of them.",
                    ),
                    mistakes.entropy_for_error(
                        high,
                        "That is B's entropy, which is not an error probability. The "
                        "error depends on the maximum alone.",
                    ),
                ],
            ),
            Number(
                "B's entropy, in nats",
                high,
                [
                    Mistake(
                        "Entropy read from the maximum alone",
                        low,
                        "That is A's entropy. The two share a maximum, but entropy "
                        "reads every entry, and B's are more spread out.",
                    ),
                    bits(high),
                    base_ten(high),
                    _error_for_entropy(error),
                ],
            ),
        ],
        hints=[
            "The error needs only the largest entry. Entropy needs them all.",
            f"B has one entry of {top}, and {others} entries of {num(rest)} / {others}.",
        ],
        solution=f"Both have error 1 − {top} = {num(error)}. B's entropy is −{top} log "
        f"{top} − {num(rest)} log({num(rest)} / {others}) = {num(high)}, and A's is "
        f"only {num(low)}. With more than two classes, one maximum goes with many "
        "entropies.",
    )


@question("tie-rule", "A tie")
def tie_rule() -> Question:
    return Question(
        "A subject's posterior is (0.45, 0.45, 0.10). The software assigns class 1.",
        [
            Choice(
                "What does that assignment tell you?",
                "Only which rule the software uses to break ties.",
                [
                    Mistake(
                        "A tie rule read as evidence",
                        "That the record supports class 1 slightly more than class 2.",
                        "The posteriors are equal. Number the classes the other way "
                        "round, and the same rule picks the other one.",
                    ),
                    Mistake(
                        "Counting the prior twice",
                        "That class 1 is commoner, which makes it the better bet.",
                        "The prior is already in the posterior. After counting it, the "
                        "two classes are level.",
                    ),
                    Mistake(
                        "A tie read as an even chance",
                        "That the subject has an even chance of being in class 1.",
                        "Class 3 is possible too. Whichever tied class is chosen, it is "
                        "wrong with probability 0.55.",
                    ),
                ],
            )
        ],
        hints=[
            "Is there anything in the three numbers that separates class 1 from class 2?",
            "What would the software say if those two classes swapped names?",
        ],
        solution="Classes 1 and 2 are equally probable, so a rule has to choose: the "
        "first, the last or one at random. State the rule, and do not read its choice as "
        "evidence.",
    )


@question("plug-in-posterior", "What a posterior takes as given")
def plug_in_posterior() -> Question:
    return Question(
        "A model fitted to 40 patients gives one of them a posterior of 0.95 for class 1.",
        [
            Choice(
                "Which uncertainty does the remaining 0.05 cover?",
                "The patient's class, taking the model and its estimates as true.",
                [
                    mistakes.posterior_covers_parameters(
                        "The patient's class, and the sampling error in the estimates.",
                        "The estimates were plugged in as if exact. Another 40 patients "
                        "would give other estimates and another posterior. Resampling "
                        "shows by how much.",
                    ),
                    mistakes.posterior_covers_model(
                        "The patient's class, and the chance that the model is wrong.",
                        "Every term in Bayes' rule came from this one model, so the "
                        "result cannot allow for its being wrong.",
                    ),
                    Mistake(
                        "A posterior read as a p-value",
                        "The chance of such a record if the patient were not in class 1.",
                        "That turns the condition round. A posterior is about the class, "
                        "given the record.",
                    ),
                ],
            )
        ],
        hints=[
            "List what goes into Bayes' rule: priors and densities.",
            "Where did those come from? Did their standard errors go in too?",
        ],
        solution="The priors and densities are computed from the fitted parameters, as if "
        "those and the model were exactly right. That is why the posterior is called a "
        "plug-in value. Uncertainty in the parameters needs resampling or a larger model.",
    )


@question("whole-record", "Which record?")
def whole_record() -> Question:
    return Question(
        "A model uses each patient's repeated blood tests and their time to death or last "
        "contact. It gives one patient 0.90 for class 2. From the blood tests alone, the "
        "same model gives 0.60.",
        [
            Choice(
                "How can both be?",
                "They condition on different records, so the questions differ.",
                [
                    Mistake(
                        "Expecting one posterior for each subject",
                        "One is miscalculated, since a patient has only one true class.",
                        "There is one true class, but the probability we give it depends "
                        "on what we know.",
                    ),
                    Mistake(
                        "Expecting more data always to raise a posterior",
                        "More data always raise the largest posterior, so a rise was "
                        "certain.",
                        "Further data can point the other way. A long survival might have "
                        "pulled this posterior down.",
                    ),
                    mistakes.posterior_covers_parameters(
                        "The gap between them is the sampling error in the estimates.",
                        "Both use the same estimates. Only the information about this "
                        "patient differs.",
                    ),
                ],
            )
        ],
        hints=[
            "A posterior is a probability given something. Given what, in each case?",
            "Which of the two could you have worked out while the patient was still being "
            "followed?",
        ],
        solution="The model's posterior conditions on the whole record: measurements, "
        "event or censoring, and any covariates. Leaving out a part gives a valid answer "
        "to another question, so always say which record was used.",
    )
