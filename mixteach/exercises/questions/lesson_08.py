"""Fitting a mixture."""

import math

import mixteach as mt
from mixteach.exercises.authoring import (
    Choice,
    Mistake,
    Number,
    Question,
    mistakes,
    num,
    other_class,
    question,
    steps,
    table,
)


@question(
    "em-update",
    "One M step",
    first=(0.8, 0.85, 0.9, 0.95),
    second=steps(0.55, 0.75, 0.05),
    third=(0.05, 0.1, 0.2, 0.3),
    largest=(5, 6, 7, 8, 9),
)
def em_update(
    first: float = 0.9, second: float = 0.7, third: float = 0.2, largest: int = 6
) -> Question:
    shares, values = [first, second, third], [1, 2, largest]
    tau = [[share, 1 - share] for share in shares]
    count = mt.expected_counts(tau)[0]
    means = mt.class_means(tau, values, "soft")
    counted = "EM makes no assignments. Each subject counts in proportion to their τ."
    return Question(
        "An E step has given three subjects these posteriors."
        + table(("Measurement", "Posterior for class 1"), *zip(values, shares, strict=True))
        + "Carry out the M step for class 1.",
        [
            Number(
                "The new prevalence",
                count / 3,
                [
                    mistakes.hard_for_expected(mt.hard_counts(tau)[0] / 3, counted),
                    mistakes.sum_for_mean(
                        count,
                        "That is the expected count. Divide it by the number of subjects.",
                    ),
                ],
            ),
            Number(
                "The new mean",
                means[0],
                [
                    mistakes.hard_mean_for_weighted(
                        mt.class_means(tau, values, "hard")[0], counted
                    ),
                    mistakes.dividing_by_subjects(
                        means[0] * count / 3,
                        "Divide the weighted total by the sum of the weights, not by 3.",
                    ),
                    other_class(means[1], "class 2", "class 1"),
                ],
                follows=lambda prevalence: means[0] * count / (3 * prevalence),
            ),
        ],
        hints=[
            "Treat each posterior as the fraction of that subject that is in class 1.",
            f"The fractions add up to {num(count)}. Both answers need that number.",
        ],
        solution=f"The expected count is {num(count)}, so the prevalence is {num(count)} / "
        f"3 = {num(count / 3)}. The weighted total is {first} × 1 + {second} × 2 + {third} "
        f"× {largest} = {num(means[0] * count)}, and dividing by {num(count)} gives the "
        f"mean, {num(means[0])}.",
    )


@question(
    "bic-by-hand",
    "Work out a BIC",
    classes=(2, 3, 4),
    subjects=(100, 150, 200, 250, 400),
    depth=range(40, 130, 5),
)
def bic_by_hand(classes: int = 3, subjects: int = 200, depth: int = 80) -> Question:
    free, log_n = 3 * classes - 1, math.log(subjects)
    bic = 2 * depth + free * log_n
    all_shares = "The prevalences add up to 1, so the last one is not free."
    return Question(
        f"A mixture of {classes} Gaussians, each with its own mean and SD, is fitted to "
        f"{subjects} subjects. Its log-likelihood is −{depth}.",
        [
            Number(
                "The number of free parameters",
                free,
                [
                    Mistake("Counting every prevalence", free + 1, all_shares),
                    mistakes.forgetting_the_prevalences(
                        2 * classes,
                        "That counts the means and SDs. Prevalences are estimated too.",
                    ),
                ],
                whole=True,
                units=["parameters"],
            ),
            Number(
                "The BIC",
                bic,
                [
                    mistakes.not_doubling(
                        bic - depth,
                        "The first term is −2ℓ. You have used −ℓ.",
                    ),
                    mistakes.aic_for_bic(
                        2 * depth + 2 * free,
                        "That charges 2 for each parameter. BIC charges log N, with the "
                        "natural logarithm.",
                    ),
                    mistakes.losing_the_sign(
                        bic - 4 * depth, "ℓ is negative here, so −2ℓ is positive."
                    ),
                    mistakes.base_ten(
                        2 * depth + free * math.log10(subjects),
                        "That takes log N to base 10. Ours are natural logarithms, ln.",
                    ),
                    mistakes.bits(
                        2 * depth + free * math.log2(subjects),
                        "That takes log N to base 2. Ours are natural logarithms, ln.",
                    ),
                ],
                follows=lambda free: 2 * depth + free * log_n,
            ),
        ],
        hints=[
            "Count the means, the SDs, and the prevalences that are free to vary.",
            f"BIC = −2ℓ + p log N, and log {subjects} = {num(log_n)}.",
        ],
        solution=f"There are {classes} means and {classes} SDs, and all but one of the "
        f"prevalences are free: p = {free}. BIC = {2 * depth} + {free} × {num(log_n)} = "
        f"{num(bic)}.",
    )


@question("two-runs", "Three runs of EM")
def two_runs() -> Question:
    return Question(
        "Three runs of EM fit two classes to the same data, and all converge."
        + table(
            ("Run", "Prevalences", "Means", "SDs", "ℓ"),
            ("A", "0.7, 0.3", "1.0, 4.0", "0.8, 1.1", "−310.2"),
            ("B", "0.3, 0.7", "4.0, 1.0", "1.1, 0.8", "−310.2"),
            ("C", "0.9, 0.1", "1.6, 4.6", "1.4, 0.5", "−322.8"),
        ),
        [
            Choice(
                "What has happened?",
                "A and B are one fit with its labels switched. C is a local optimum.",
                [
                    Mistake(
                        "Switched labels read as another fit",
                        "There are three different fits, so their estimates should be "
                        "averaged.",
                        "Swap B's classes and you have A. Averaging them would put both "
                        "means at 2.5, which fits nobody.",
                    ),
                    Mistake(
                        "Convergence read as the best fit",
                        "All converged, so all are maximum-likelihood estimates.",
                        "Converged means that no small step helps. C is on a lower hill.",
                    ),
                    mistakes.losing_the_sign(
                        "C is the best, because its log-likelihood is the largest.",
                        "−322.8 is less than −310.2.",
                    ),
                ],
            )
        ],
        hints=["Compare the log-likelihoods first.", "Read B's classes in reverse order."],
        solution="A and B describe the same two curves, so their likelihoods are equal. C "
        "has stopped on a lower hill. Report A or B, and try more starts.",
    )


@question("collapsed-class", "A very high likelihood")
def collapsed_class() -> Question:
    return Question(
        "Of 50 starts, 49 agree. The other has a far higher likelihood. One of its classes "
        "has an expected count of 1.0 and an SD of 10^{−9}.",
        [
            Choice(
                "Which fit do you report?",
                "The one that 49 starts agree on: the other has collapsed onto one value.",
                [
                    Mistake(
                        "A collapsed class read as the best fit",
                        "The other, since the highest likelihood always wins, however few "
                        "starts reach it.",
                        "A spike on any one value sends the likelihood towards infinity, "
                        "whatever the data. It is no evidence of a class.",
                    ),
                    Mistake(
                        "A small class read as a collapsed one",
                        "The one that 49 starts agree on: small classes are never real.",
                        "That is the right fit for the wrong reason. A small class can be "
                        "real. The fault here is a spread that is shrinking to zero.",
                    ),
                    Mistake(
                        "Starts read as votes",
                        "The one that 49 starts agree on: the majority decides.",
                        "That is the right fit for the wrong reason. A proper fit with a "
                        "higher likelihood and no sliver wins, even if only one start "
                        "finds it.",
                    ),
                ],
            )
        ],
        hints=[
            "How many subjects does the narrow class describe?",
            "What happens to the height of a bell curve as its SD shrinks?",
        ],
        solution="The narrow class is a spike on one subject, whose density grows without "
        "limit as the SD shrinks. Set it aside, and report the best proper fit.",
    )


@question("choosing-classes", "BIC or relative entropy?")
def choosing_classes() -> Question:
    return Question(
        "Three mixtures are fitted to the same data."
        + table(
            ("Classes", "ℓ", "BIC", "Relative entropy"),
            (2, "−520.0", "1068.5", "0.93"),
            (3, "−498.0", "1041.6", "0.74"),
            (4, "−495.0", "1052.7", "0.78"),
        ),
        [
            Choice(
                "Which number of classes do these figures support?",
                "Three, which has the lowest BIC.",
                [
                    mistakes.entropy_as_fit(
                        "Two, which has the highest relative entropy.",
                        "Relative entropy says how sharply a model sorts the subjects. It "
                        "does not say whether the model fits.",
                    ),
                    Mistake(
                        "Choosing K by likelihood alone",
                        "Four, which has the highest log-likelihood.",
                        "One more class usually raises the likelihood by chance. BIC asks "
                        "whether the gain is worth the extra parameters.",
                    ),
                    mistakes.reversed_bic(
                        "Two, which has the highest BIC.",
                        "BIC is misfit plus a penalty, so lower is better.",
                    ),
                ],
            )
        ],
        hints=[
            "Which column weighs fit against the number of parameters?",
            "For that column, is higher or lower better?",
        ],
        solution="BIC is lowest for three classes. Their relative entropy of 0.74 is worth "
        "reporting, as it warns that many labels are uncertain, but it does not choose K.",
    )
