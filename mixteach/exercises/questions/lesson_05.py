"""The entropy bound."""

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
    steps,
    vector,
)


@question("entropy-range", "The least and the greatest entropy", classes=range(3, 21))
def entropy_range(classes: int = 4) -> Question:
    least = float(mt.entropy(np.eye(classes)[0]))
    greatest = float(mt.entropy(np.full(classes, 1 / classes)))
    return Question(
        f"A model has K = {classes} classes. Think of every posterior that a subject "
        "could have.",
        [
            Number(
                "The least entropy, in nats",
                least,
                [
                    mistakes.reversed_scale(
                        1,
                        "A certain class scores 1 on the reversed scale that many "
                        "programs print. For H itself, work out −1 × log 1.",
                    ),
                    mistakes.range_ends_swapped(
                        greatest,
                        "That is the other end of the range. Entropy is least when there "
                        "is no doubt.",
                    ),
                    Mistake(
                        "A probability for an entropy",
                        1 / classes,
                        "That is the least that the largest posterior can be. Entropy can "
                        "go lower.",
                    ),
                ],
            ),
            Number(
                "The greatest entropy, in nats",
                greatest,
                [
                    bits(greatest),
                    base_ten(greatest),
                    Mistake(
                        "Normalized entropy for entropy",
                        1,
                        "It is normalized entropy that stops at 1. In nats the limit "
                        "grows with K.",
                    ),
                    Mistake(
                        "K for log K",
                        classes,
                        "That is K itself. Put 1/K into −Σ τ log τ and simplify.",
                    ),
                    mistakes.error_for_entropy(
                        1 - 1 / classes,
                        "That is the greatest modal error. Entropy is not a probability, "
                        "and can exceed 1.",
                    ),
                ],
            ),
            Choice(
                "Where are they reached?",
                f"Least with one class certain; greatest with all at 1/{classes}.",
                [
                    mistakes.range_ends_swapped(
                        f"Least with all at 1/{classes}; greatest with one class certain.",
                        "Entropy measures doubt, so certainty is its low end.",
                    ),
                    Mistake(
                        "A two-way tie taken for the greatest doubt",
                        "Least with one class certain; greatest with two at 1/2.",
                        "A two-way tie rules out the other classes, and its entropy is "
                        "only log 2.",
                    ),
                    Mistake(
                        "Taking 0 log 0 as undefined",
                        f"The least is never reached; greatest with all at 1/{classes}.",
                        "τ log τ tends to 0 as τ does, so 0 log 0 counts as 0 and the "
                        "lower end is reached.",
                    ),
                ],
            ),
        ],
        hints=[
            "Try the surest posterior that you can think of, and the least sure.",
            f"With all classes equal, H has {classes} terms, each −(1/{classes}) "
            f"log(1/{classes}).",
        ],
        solution="No term −τ log τ is negative, and all are 0 when one class is certain. "
        f"With every class at 1/{classes}, the terms add up to log {classes} = "
        f"{num(greatest)}, and the bound says that no posterior does more.",
    )


@question("bound-steps", "The steps of the proof")
def bound_steps() -> Question:
    return Question(
        "The proof that H ≤ log K starts from log x ≤ x − 1. For each class, put x = "
        "(1/K) / τ, where τ is that class's posterior. Multiply by τ, and add over the "
        "classes.",
        [
            Choice(
                "The right-hand side becomes Σ (1/K − τ). Why is that 0?",
                "The K values 1/K add up to 1, and so do the posteriors.",
                [
                    Mistake(
                        "Assuming the uniform case in the proof",
                        "Each posterior equals 1/K, so that every term is 0.",
                        "That is true of the uniform posterior only, and the proof must "
                        "cover them all. The terms need not vanish; their sum does.",
                    ),
                    Mistake(
                        "Taking the bound as a large-K result",
                        "It is not quite 0, but it tends to 0 as K grows.",
                        "It is exactly 0 for every K. Split it into two sums.",
                    ),
                ],
            ),
            Choice(
                "When does H equal log K?",
                "When x = 1 for every class.",
                [
                    Mistake(
                        "Equality in one term taken for all",
                        "When x = 1 for at least one class.",
                        "Every other class would still leave a gap in its own inequality, "
                        "and the gaps cannot cancel.",
                    ),
                    mistakes.range_ends_swapped(
                        "When τ = 1 for one class.",
                        "That posterior has H = 0, as far from log K as it can be.",
                    ),
                ],
            ),
        ],
        hints=[
            "Write Σ (1/K − τ) as Σ 1/K − Σ τ.",
            "The line x − 1 touches the curve log x at one point only.",
        ],
        solution="The right-hand side is 1 − 1 = 0. The left is Σ τ log((1/K) / τ) = H − "
        "log K, so H ≤ log K. Equality needs log x = x − 1 in every term. That means x = "
        "1, so every τ is 1/K.",
    )


@question(
    "entropy-gap",
    "How far below the bound?",
    first=steps(0.05, 0.9, 0.05),
    second=steps(0.05, 0.9, 0.05),
)
def entropy_gap(first: float = 0.7, second: float = 0.2) -> Question | None:
    if first + second > 0.97:
        return None
    tau = [first, second, 1 - first - second]
    entropy = float(mt.entropy(tau))
    gap = math.log(3) - entropy
    if gap < 0.053:
        return None
    return Question(
        f"A posterior over K = 3 classes is {vector(tau)}. How far is its entropy H below "
        "the ceiling?",
        [
            Number(
                "The distance log K − H, in nats",
                gap,
                [
                    Mistake(
                        "The entropy for its gap to the bound",
                        entropy,
                        "That is H. Take it away from the ceiling, log K.",
                    ),
                    mistakes.losing_the_sign(
                        -gap,
                        "The sign is reversed. H cannot pass the ceiling, so the distance "
                        "is never negative.",
                    ),
                    bits(gap),
                    base_ten(gap),
                ],
            )
        ],
        hints=[
            "First find H: add up −τ log τ over the three classes.",
            "The ceiling is log 3. Take H away from it.",
        ],
        solution="Find the entropy, and take it from the ceiling.\n"
        f"{entropy_working(tau)}\n"
        f"log 3 − H = {math.log(3):.4f} − {entropy:.4f} = {num(gap)}.",
    )


@question(
    "entropy-across-models",
    "Comparing models of different size",
    entropy=steps(0.2, 1.0, 0.05),
    classes=range(3, 10),
)
def entropy_across_models(entropy: float = 0.6, classes: int = 5) -> Question:
    bound = float(mt.entropy(np.full(classes, 1 / classes)))
    return Question(
        f"Under a model with {classes} classes, a subject's entropy is {entropy} nats.",
        [
            Number(
                "The normalized entropy",
                entropy / bound,
                [
                    reversed_scale(entropy / bound, "normalized"),
                    mistakes.k_for_log_k(
                        entropy / classes,
                        f"You divided by {classes}. The bound is log {classes}.",
                    ),
                    mistakes.base_ten(
                        entropy / math.log10(classes),
                        "The entropy is in nats, so log K must be a natural logarithm too.",
                    ),
                    mistakes.bits(
                        entropy / math.log2(classes),
                        "That divides nats by a bound in bits. Use the natural logarithm "
                        "of K.",
                    ),
                ],
            ),
            Choice(
                "Does the bound tell you whether this subject is well classified?",
                "No: it gives the ends of the scale, and no pass mark.",
                [
                    mistakes.bound_as_threshold(
                        "Yes: below half of the bound counts as well classified.",
                        "Nothing in the proof singles out a half, or any other cut-off. "
                        "How sure is sure enough depends on the use.",
                    ),
                    Mistake(
                        "Normalising taken to remove the model",
                        "Yes: once normalized, entropy no longer depends on the model.",
                        "Normalising puts every K on a scale from 0 to 1. The value still "
                        "depends on the model and on the record used.",
                    ),
                ],
            ),
        ],
        hints=[
            "Divide by the greatest entropy that this many classes allow.",
            f"That is log {classes}. Does the proof say anything about values between the "
            "ends?",
        ],
        solution=f"H / log K = {entropy} / {num(bound)} = {num(entropy / bound)}. That "
        "places the subject between certain (0) and uniform (1). It sets no threshold, "
        "and another model or record would give another value.",
    )


@question("relabelling", "New names for the classes")
def relabelling() -> Question:
    return Question(
        "You fit the same model again and get the same classes in another order. A "
        "subject's posterior was (0.7, 0.2, 0.1), and is now (0.1, 0.7, 0.2).",
        [
            Choice(
                "What happens to the subject's entropy?",
                "Unchanged: the same terms are added in another order.",
                [
                    Mistake(
                        "Entropy tied to class 1",
                        "Higher: class 1 has fallen from 0.7 to 0.1.",
                        "Entropy gives class 1 no special place. The 0.7 is still there, "
                        "under another name.",
                    ),
                    Mistake(
                        "Relabelling read as reclassification",
                        "Higher: the two fits disagree about the subject.",
                        "They agree. The old class 1 is now called class 2, which is why "
                        "labels must be aligned before fits are compared.",
                    ),
                    Mistake(
                        "Class numbers read as quantities",
                        "Lower: the probability now sits around the middle class.",
                        "A variance would depend on the order, but class numbers are only "
                        "names. They do not appear in −Σ τ log τ.",
                    ),
                ],
            )
        ],
        hints=[
            "Write out the three terms of H for each posterior.",
            "Does the order of the terms change a sum?",
        ],
        solution="Both entropies are made of the terms for 0.7, 0.2 and 0.1, so they are "
        "equal. The maximum and the modal error stay too. Only the modal class's name "
        "changes, so align the labels before you compare two fits.",
    )
