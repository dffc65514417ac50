"""Likelihood with labels hidden."""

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
    mistakes,
    num,
    question,
    steps,
    table,
)

SHARES = steps(0.1, 0.9, 0.1)
DENSITIES = steps(0.01, 0.12, 0.01)
PAIRS = [(fast, slow) for fast in DENSITIES for slow in DENSITIES if fast != slow]

Pair = tuple[float, float]


def _two_subjects(share: float, first: Pair, second: Pair) -> str:
    return (
        f"The prevalence of fast is π = {share}. Two independent subjects have these "
        "densities under fast and under slow."
        + table(("Subject", "f_F", "f_S"), (1, *first), (2, *second))
    )


def _weighted_sum(share: float, pair: Pair) -> str:
    marginal = num(float(mt.marginal_density(share, pair)))
    return f"{share} × {pair[0]} + {num(1 - share)} × {pair[1]} = {marginal}"


@question(
    "marginal-density",
    "One subject, class unknown",
    share=SHARES,
    fast=steps(1.2, 3.0, 0.2),
    slow=steps(0.1, 0.9, 0.1),
)
def marginal_density(share: float = 0.3, fast: float = 2.4, slow: float = 0.5) -> Question:
    marginal = float(mt.marginal_density(share, [fast, slow]))
    return Question(
        f"The prevalence of fast is π = {share}. One subject's record has density f_F = "
        f"{fast} if the subject is fast, and f_S = {slow} if slow.",
        [
            Number(
                "The marginal density m",
                marginal,
                [
                    mistakes.larger_density_only(
                        fast,
                        "That is the larger density, as if we knew the class. We do not, "
                        "so both classes contribute.",
                    ),
                    Mistake(
                        "Keeping only the larger term",
                        max(share * fast, (1 - share) * slow),
                        "That is the larger of the two weighted terms. The record could "
                        "have come from either class, so add them.",
                    ),
                    mistakes.ignoring_the_prior(
                        (fast + slow) / 2,
                        "That is the plain average. Weight each density by how common its "
                        "class is.",
                    ),
                    Mistake(
                        "Adding unweighted densities",
                        fast + slow,
                        "You added the densities as they stand. Multiply each by its "
                        "class's share first.",
                    ),
                    mistakes.swapping_the_classes(
                        float(mt.marginal_density(share, [slow, fast])),
                        "The weights have changed places. π goes with f_F.",
                    ),
                ],
            ),
            Choice(
                "The density under fast is above 1. What follows?",
                "Nothing: a density may exceed 1.",
                [
                    mistakes.density_as_probability(
                        "There is an error, since no probability exceeds 1.",
                        "A density is probability per unit of measurement. Its area is 1, "
                        "but a narrow curve can be as tall as it likes.",
                    ),
                    Mistake(
                        "A density read as a posterior",
                        "The subject is certainly fast.",
                        "A density's size depends on the unit of measurement. Change the "
                        "unit and both densities could fall below 1, with the evidence "
                        "unchanged.",
                    ),
                ],
            ),
        ],
        hints=[
            "The subject is fast or slow. Find what each possibility contributes, and add.",
            "m = π f_F + (1 − π) f_S. For the second part, think of a very narrow bell "
            "curve with area 1.",
        ],
        solution=f"m = {_weighted_sum(share, (fast, slow))}. A density is a height on a "
        "curve whose area is 1, so it may exceed 1.",
    )


@question(
    "hidden-likelihood",
    "Two subjects, labels hidden",
    share=SHARES,
    first=PAIRS,
    second=PAIRS,
)
def hidden_likelihood(
    share: float = 0.3, first: Pair = (0.1, 0.02), second: Pair = (0.04, 0.08)
) -> Question:
    one, two = mt.marginal_density(share, [first, second])
    value = mt.log_likelihood(share, [first, second])
    likelihood = math.exp(value)
    added = "The two marginal densities have been added. Independent subjects multiply"
    same_class = share * first[0] * second[0] + (1 - share) * first[1] * second[1]
    return Question(
        _two_subjects(share, first, second),
        [
            Number(
                "The likelihood L",
                likelihood,
                [
                    mistakes.adding_likelihoods(one + two, f"{added}."),
                    mistakes.larger_density_only(
                        max(first) * max(second),
                        "That gives each subject the larger density, as if the labels "
                        "were known. A hidden label contributes a weighted sum.",
                    ),
                    Mistake(
                        "One class for the whole sample",
                        same_class,
                        "That makes both subjects fast or both slow. Each has a class of "
                        "their own, so take the weighted sum for each subject and then "
                        "multiply.",
                    ),
                ],
            ),
            Number(
                "The log-likelihood ℓ",
                value,
                [
                    base_ten(value),
                    mistakes.adding_likelihoods(
                        math.log(one + two), f"{added}, so it is their logarithms that add."
                    ),
                    mistakes.losing_the_sign(-value, "Check the sign. L is below 1 here."),
                    bits(value),
                ],
                follows=math.log,
                units=["nats"],
            ),
        ],
        hints=[
            "Find each subject's marginal density, m = π f_F + (1 − π) f_S.",
            f"m_1 = {_weighted_sum(share, first)}. Find m_2 in the same way, and multiply.",
        ],
        solution=f"m_1 = {_weighted_sum(share, first)}\n"
        f"m_2 = {_weighted_sum(share, second)}\n"
        f"L = {num(one)} × {num(two)} = {num(likelihood)}, and ℓ = log L = {num(value)}.",
    )


@question(
    "score-direction", "Which way should π move?", share=SHARES, first=PAIRS, second=PAIRS
)
def score_direction(
    share: float = 0.6, first: Pair = (0.09, 0.03), second: Pair = (0.01, 0.08)
) -> Question | None:
    f = np.array([first, second])
    score, marginal = mt.score(share, f), mt.marginal_density(share, f)
    gaps, tau = f[:, 0] - f[:, 1], mt.posterior(share, f)[:, 0]
    if abs(score) < 0.203 or gaps.prod() > 0:
        return None
    pulls = " + ".join(
        f"({num(gap)} / {num(m)})" for gap, m in zip(gaps, marginal, strict=True)
    )
    return Question(
        _two_subjects(share, first, second)
        + "The score is the slope of ℓ at this π. A subject's share, τ = π f_F / m, is the "
        "fast term's part of the marginal density m.",
        [
            Number(
                "The score",
                score,
                [
                    mistakes.not_normalising(
                        gaps.sum(),
                        "That adds the differences f_F − f_S as they stand. The "
                        "derivative of log m divides each by that subject's m.",
                    ),
                    mistakes.swapping_the_classes(
                        -score,
                        "The sign is reversed. A subject who fits fast better pulls π up, "
                        "so the difference is f_F − f_S.",
                    ),
                    mistakes.mean_for_sum(
                        score / 2,
                        "That is the mean pull. ℓ is a sum over subjects, and so is its "
                        "slope.",
                    ),
                ],
            ),
            Number(
                "The mean of the two shares",
                tau.mean(),
                [
                    mistakes.giving_the_prior(
                        share,
                        "That is π itself. The mean share equals π only where the "
                        "score is zero.",
                    ),
                    mistakes.ignoring_the_prior(
                        mt.posterior(0.5, f)[:, 0].mean(),
                        "Those shares use the densities alone. Weight them by π and 1 − π.",
                    ),
                    mistakes.sum_for_mean(
                        tau.sum(),
                        "That is the sum of the shares. Divide by the number of subjects.",
                    ),
                    mistakes.hard_for_expected(
                        (tau > 0.5).mean(),
                        "That counts each subject wholly in their likelier class. Average "
                        "the shares themselves.",
                    ),
                ],
                follows=lambda slope: share + slope * share * (1 - share) / 2,
            ),
        ],
        hints=[
            "Each subject adds (f_F − f_S) / m to the score.",
            f"The marginal densities are {num(marginal[0])} and {num(marginal[1])}.",
        ],
        solution=f"m_1 = {_weighted_sum(share, first)}\n"
        f"m_2 = {_weighted_sum(share, second)}\n"
        f"The score is {pulls} = {num(score)}.\n\n"
        f"The shares are {num(tau[0])} and {num(tau[1])}, with mean "
        f"{num(tau.mean())}. The two results agree: the score is Σ (τ − π) / (π (1 − π)), "
        f"so both put the peak {'above' if score > 0 else 'below'} {share}.",
    )


@question("counting-labels", "Why not assign and count?")
def counting_labels() -> Question:
    return Question(
        "A colleague gives every subject their more probable label, counts the fast ones, "
        "and treats the counts as seen labels.",
        [
            Choice(
                "Why is that not the likelihood with labels hidden?",
                "It drops the doubt: 0.51 and 0.99 both count as one sure label.",
                [
                    mistakes.trusting_a_large_sample(
                        "It is noisier, though in a large sample the two estimates agree.",
                        "More subjects do not make any one label surer. Where the classes "
                        "overlap, counting can settle on the wrong prevalence however "
                        "large the sample.",
                    ),
                    mistakes.one_direction_of_bias(
                        "It always gives too high a prevalence for the fast class.",
                        "The count can be too high or too low. That depends on the "
                        "prevalence and on how the densities overlap.",
                    ),
                    mistakes.larger_density_only(
                        "It should label by the larger density, and then it would be "
                        "right.",
                        "Any rule that picks one class for each subject has the same "
                        "fault. The likelihood keeps both classes, in a weighted sum.",
                    ),
                ],
            )
        ],
        hints=[
            "Think of one subject who is barely more likely to be fast, and one who is "
            "almost surely fast.",
            "What does each add to the count? Would they add the same to the score?",
        ],
        solution="With the label hidden, a subject contributes π f_F + (1 − π) f_S, which "
        "keeps the strength of the evidence. A count keeps only which side won, and then "
        "treats that guess as an observation.",
    )


@question("flat-likelihood", "A flat curve")
def flat_likelihood() -> Question:
    return Question(
        "For every subject in a study, f_F and f_S are almost equal. The software "
        "finishes and prints π̂ = 0.31.",
        [
            Choice(
                "What should you conclude?",
                "Very little: almost any π fits these data about as well.",
                [
                    Mistake(
                        "An estimate taken as evidence of two groups",
                        "There are two groups, and about 31% of subjects are fast.",
                        "An optimiser reports the highest point even of a nearly level "
                        "curve. Look at how little ℓ falls on either side.",
                    ),
                    Mistake(
                        "Equal densities read as equal classes",
                        "The true π is near 0.5, since the classes fit equally well.",
                        "Equal densities favour no value of π, not even 0.5. The marginal "
                        "density is the same whatever π is.",
                    ),
                    Mistake(
                        "Blaming the optimiser for a flat likelihood",
                        "The fit needs to search for longer to find the true π.",
                        "That would locate the top of the same flat curve more exactly. "
                        "The information is missing from the data.",
                    ),
                ],
            )
        ],
        hints=[
            "Put f_F = f_S into m = π f_F + (1 − π) f_S.",
            "If m does not depend on π, what does that subject add to the score?",
        ],
        solution="When f_F = f_S, the marginal density does not depend on π and the "
        "subject adds nothing to the score. If that nearly holds for everyone, ℓ is "
        "nearly flat, and the position of its peak is no evidence of two groups.",
    )


@question("class-densities", "Where the densities come from")
def class_densities() -> Question:
    return Question(
        "So far the densities were handed to us. In a real model each class has a typical "
        "clearance, and each subject departs from it by an unseen amount η, called a "
        "random effect.",
        [
            Choice(
                "What is a subject's density under fast?",
                "The record's density, averaged over all the η that a fast subject might "
                "have.",
                [
                    mistakes.density_at_estimated_effect(
                        "The record's density at the one value of η that suits this "
                        "subject best under fast.",
                        "That treats η as known. Like the class it is hidden, so we take "
                        "a weighted sum over its values, which is an integral.",
                    ),
                    mistakes.ignoring_the_random_effect(
                        "The record's density at η = 0, which is the typical fast subject.",
                        "That allows for no variation within the class, so an ordinary "
                        "subject a little way from typical would look impossible.",
                    ),
                ],
            ),
            Choice(
                "How are π and the class parameters estimated?",
                "Together, by maximising one likelihood over all of them.",
                [
                    Mistake(
                        "Fitting classes to assigned labels",
                        "Subjects are assigned first, and each class is then fitted to "
                        "its own.",
                        "That treats guessed labels as seen. Every subject bears on both "
                        "classes, through the weighted sum.",
                    ),
                    Mistake(
                        "Holding the densities fixed in a real fit",
                        "The class parameters come first, since they do not depend on π.",
                        "The best class parameters do depend on π, and the best π on "
                        "them. We held the densities fixed only to see one thing at a "
                        "time.",
                    ),
                ],
            ),
        ],
        hints=[
            "The class is hidden, and we summed over it. What else is hidden?",
            "Changing a class's typical clearance changes every subject's density under "
            "that class, and so the best π.",
        ],
        solution="Whatever is hidden is summed or integrated out: f_F = ∫ p(record | η, "
        "fast) p(η | fast) dη. The densities depend on the class parameters, so a real "
        "fit maximises ℓ over those and π together.",
    )
