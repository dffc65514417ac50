"""What hard labels do later."""

import numpy as np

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
    "two-means",
    "A hard mean and a weighted mean",
    high=steps(0.8, 0.95, 0.05),
    middle=steps(0.55, 0.7, 0.05),
    low=steps(0.1, 0.4, 0.1),
    start=range(2, 9),
    step=range(4, 11, 2),
)
def two_means(
    high: float = 0.9, middle: float = 0.6, low: float = 0.3, start: int = 4, step: int = 6
) -> Question:
    weights, z = np.array([high, middle, low]), start + step * np.arange(3)
    tau = np.c_[weights, 1 - weights]
    hard, soft = mt.class_means(tau, z, "hard"), mt.class_means(tau, z, "soft")
    total = float(weights @ z)
    products = " + ".join(
        f"{num(w)} × {value}" for w, value in zip(weights, z, strict=True)
    )
    return Question(
        "A model has two classes. The outcome Z played no part in fitting it."
        + table(
            ("Subject", "Posterior for class 1", "Z"),
            *zip((1, 2, 3), weights, z.tolist(), strict=True),
        ),
        [
            Number(
                "Class 1's mean of Z, by hard labels",
                hard[0],
                [
                    Mistake(
                        "A weighted mean for a hard one",
                        soft[0],
                        "That is the weighted mean. With hard labels, each subject "
                        "assigned to class 1 counts once and the others not at all.",
                    ),
                    other_class(hard[1], "class 2", "class 1"),
                    Mistake(
                        "Averaging over everyone",
                        z.mean(),
                        "That is the mean of all three. Keep only those whose modal class "
                        "is 1.",
                    ),
                ],
            ),
            Number(
                "Class 1's mean of Z, weighted by the posteriors",
                soft[0],
                [
                    mistakes.hard_mean_for_weighted(
                        hard[0],
                        "That is the hard mean. In the weighted mean every subject "
                        "counts, in proportion to their posterior.",
                    ),
                    mistakes.not_normalising(
                        total,
                        "That is the weighted total. Divide it by the sum of the weights.",
                    ),
                    mistakes.dividing_by_subjects(
                        total / 3,
                        "You divided by 3. Divide by the sum of the weights, which is the "
                        "expected count.",
                    ),
                    mistakes.hard_for_expected(
                        total / 2,
                        "You divided by the hard count. Divide by the expected count, the "
                        "sum of the weights.",
                    ),
                    other_class(soft[1], "class 2", "class 1"),
                ],
            ),
        ],
        hints=[
            "Hard labels put the subjects above 0.5 in class 1.",
            f"The weighted mean is Σ τ Z / Σ τ, and here Σ τ = {num(weights.sum())}.",
        ],
        solution=f"Subjects 1 and 2 are assigned to class 1, so the hard mean is ({z[0]} "
        f"+ {z[1]}) / 2 = {num(hard[0])}.\n"
        f"The weighted total is {products} = {num(total)}, and the weighted mean is "
        f"{num(total)} / {num(weights.sum())} = {num(soft[0])}.",
    )


@question(
    "shrunken-contrast",
    "A contrast that shrinks",
    sure=steps(0.6, 0.95, 0.05),
    base=range(10, 41, 10),
    contrast=range(4, 21, 2),
)
def shrunken_contrast(sure: float = 0.7, base: int = 10, contrast: int = 10) -> Question:
    tau = np.array([[sure, 1 - sure], [1 - sure, sure]])
    groups = tau @ [base, base + contrast]
    hard, soft = mt.class_means(tau, groups, "hard"), mt.class_means(tau, groups, "soft")
    by_label, by_weight = hard[1] - hard[0], soft[1] - soft[0]
    rest = num(1 - sure)
    return Question(
        f"An outcome depends on the class alone: its mean is {base} in class 1 and "
        f"{base + contrast} in class 2. In a very large sample, half the subjects have "
        f"posterior ({sure}, {rest}) and half have ({rest}, {sure}). The model is right. "
        "The contrast is class 2's mean minus class 1's.",
        [
            Number(
                "The contrast by hard labels",
                by_label,
                [
                    mistakes.likely_class_as_known(
                        contrast,
                        f"That is the true contrast. But a share of {rest} of each "
                        "assigned group belongs to the other class, and brings that "
                        "class's mean along.",
                    ),
                    Mistake(
                        "Mixing one group only",
                        sure * contrast,
                        "That allows for wrong labels in one group. Both groups have them.",
                    ),
                    mistakes.losing_the_sign(
                        -by_label, "Subtract class 1's mean from class 2's."
                    ),
                ],
            ),
            Number(
                "The contrast by posterior weights",
                by_weight,
                [
                    mistakes.weighting_as_correction(
                        contrast,
                        "Weighting does not bring back the true contrast. Each weighted "
                        "mean draws on both groups, which are already mixed.",
                    ),
                    mistakes.hard_mean_for_weighted(
                        by_label,
                        "That is the contrast by hard labels. The weights mix the two "
                        "groups once more.",
                    ),
                ],
                follows=lambda by_label: by_label * (2 * sure - 1),
            ),
        ],
        hints=[
            f"Of those assigned to class 1, a share of {sure} have mean {base}, and the "
            f"rest have mean {base + contrast}.",
            f"Class 1's weighted mean gives weight {sure} to the first group's mean and "
            f"{rest} to the second group's.",
        ],
        solution=f"The first group's mean is {sure} × {base} + {rest} × {base + contrast} "
        f"= {num(hard[0])}, and the second's is {num(hard[1])}. So the hard contrast is "
        f"{num(by_label)}.\n"
        f"Class 1's weighted mean is {sure} × {num(hard[0])} + {rest} × {num(hard[1])} = "
        f"{num(soft[0])}, and class 2's is {num(soft[1])}. So the weighted contrast is "
        f"{num(by_weight)}, further still from the true {contrast}.",
    )


@question("weighted-mean", "Is weighting a correction?")
def weighted_mean() -> Question:
    return Question(
        "To allow for uncertain classes, a colleague compares the posterior-weighted "
        "means of an outcome that played no part in the fit.",
        [
            Choice(
                "Why is that a description, and not a correction?",
                "It leaves the classes mixed, and ignores the fit's error and the sampling "
                "design.",
                [
                    mistakes.weighting_as_correction(
                        "It is unbiased in a large enough sample, and only its standard "
                        "errors are too small.",
                        "The means themselves are pulled together, because each draws on "
                        "members of the other class. More subjects do not undo that.",
                    ),
                    Mistake(
                        "Rescaling taken for a correction",
                        "Its weights do not add up to 1 in each class, and need to be "
                        "rescaled first.",
                        "Dividing by Σ τ already rescales them. The trouble is whose "
                        "outcomes they let in.",
                    ),
                    Mistake(
                        "Dropping uncertain subjects as a cure",
                        "It keeps the doubtful subjects, who should be left out before "
                        "the means are taken.",
                        "That changes who is being described, and those who remain can "
                        "still be in the wrong class.",
                    ),
                ],
            )
        ],
        hints=[
            "Does a true member of class 2 have any weight in class 1's mean?",
            "The posteriors are treated as fixed, known weights. Are they?",
        ],
        solution="Members of each class leak into the other's mean, and nothing undoes "
        "that. The weights are estimates but are treated as known. Nor do they say what "
        "quantity we want to estimate, or how the sample was drawn. To correct, keep the "
        "outcome inside the likelihood, or use a three-step method that adjusts for "
        "classification error.",
    )


@question("labels-as-data", "Labels used as data")
def labels_as_data() -> Question:
    return Question(
        "An analyst saves each subject's modal class, and uses it in an analysis as if "
        "it had been measured. Many of the largest posteriors are near 0.7.",
        [
            Choice(
                "What can that do to the results?",
                "It can distort estimates and tests, in either direction.",
                [
                    mistakes.one_direction_of_bias(
                        "It can only shrink effects, so a significant result is safe.",
                        "Shrinkage is common, but not guaranteed. If the outcome is tied "
                        "to the record that was used to classify, labels can inflate a "
                        "difference or create one.",
                    ),
                    mistakes.trusting_a_large_sample(
                        "It adds some noise, which averages out in a large sample.",
                        "About three in ten of those labels are wrong, however many "
                        "subjects there are. A larger sample estimates the distorted "
                        "value more precisely.",
                    ),
                    mistakes.likely_class_as_known(
                        "Nothing, since each label is the best guess for that subject.",
                        "The best guess at 0.7 is wrong three times in ten, and the "
                        "analysis is never told.",
                    ),
                ],
            )
        ],
        hints=[
            "How often is a label with posterior 0.7 wrong?",
            "Must the wrong labels be unrelated to the outcome?",
        ],
        solution="A 70% class is not a known class. The analysis takes wrong labels for "
        "right ones, which can move its estimates, its standard errors and its tests. How "
        "far, and which way, depends on the case.",
    )


@question("external-outcome", "An outcome from outside")
def external_outcome() -> Question:
    return Question(
        "Classes were fitted to repeated blood measurements and survival time, with "
        "age as a predictor of class. An outcome is external if it played no part in the "
        "fit or the posteriors.",
        [
            Choice(
                "Which of these is external?",
                "The patient's days off work in the first year.",
                [
                    mistakes.record_as_external(
                        "Each patient's mean blood measurement over all visits.",
                        "That is a summary of the measurements that formed the classes. "
                        "The classes differ in it by construction.",
                    ),
                    Mistake(
                        "The event treated as external",
                        "Whether the patient was alive after five years.",
                        "Survival is part of this model's record, so it has already "
                        "shaped the posteriors.",
                    ),
                    mistakes.covariate_as_external(
                        "The patient's age on entering the study.",
                        "Age sets each patient's prior, so it is inside the posteriors.",
                    ),
                ],
            )
        ],
        hints=[
            "List everything that goes into one patient's posterior, the prior included.",
            "Which could you change without changing any posterior?",
        ],
        solution="Only the days off work played no part in the posteriors. Even for that, "
        "a hard or weighted mean only describes the classes. An estimate of the true "
        "class means needs the outcome in the likelihood, or a three-step correction.",
    )
