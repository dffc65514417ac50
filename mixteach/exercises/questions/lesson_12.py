"""What entropy does not tell you."""

from statistics import NormalDist

from mixteach.exercises.authoring import (
    PEOPLE,
    Choice,
    Mistake,
    Number,
    Question,
    mistakes,
    num,
    question,
    steps,
)


@question(
    "missing-variance",
    "The uncertainty that was left out",
    fixed=steps(0.06, 0.3, 0.02),
    first_step=steps(0.1, 0.4, 0.02),
)
def missing_variance(fixed: float = 0.12, first_step: float = 0.16) -> Question:
    whole = (fixed**2 + first_step**2) ** 0.5
    reach = 1.96 * fixed / whole
    return Question(
        "With the posteriors held fixed, a corrected class mean has standard error "
        f"{fixed}. "
        "Estimating the mixture adds an independent error, with standard deviation "
        f"{first_step}. Independent errors combine as the square root of the sum of "
        f"their squares. The conditional 95% interval is the estimate ± 1.96 × {fixed}. "
        "An honest one reaches 1.96 full standard errors each way. Does this one?",
        [
            Number(
                "The standard error that allows for both",
                whole,
                [
                    Mistake(
                        "Holding the first step fixed",
                        fixed,
                        "That leaves out the error from estimating the mixture.",
                    ),
                    Mistake(
                        "Adding standard errors",
                        fixed + first_step,
                        "Independent errors add as variances. Square, add, and take the "
                        "root.",
                    ),
                    Mistake(
                        "A variance for a standard error",
                        whole**2,
                        "That is the variance. Take its square root.",
                    ),
                ],
            ),
            Number(
                f"The half-width, 1.96 × {fixed}, as a multiple of that standard error",
                reach,
                [
                    Mistake(
                        "Holding the first step fixed",
                        1.96,
                        "It reaches 1.96 of its own standard errors, which are too small.",
                    ),
                    mistakes.ratio_upside_down(
                        1.96 * whole / fixed,
                        "The conditional interval is too short, so the answer is below "
                        "1.96.",
                    ),
                ],
                follows=lambda error: 1.96 * fixed / error,
                units=["standard errors", "SE", "SEs"],
            ),
        ],
        hints=[
            "A variance is a standard error squared, and independent variances add.",
            f"The conditional interval reaches 1.96 × {fixed} either side. Divide that by "
            "your first answer.",
        ],
        solution=f"The standard error is √({fixed}² + {first_step}²) = {num(whole)}.\n"
        f"The conditional interval reaches 1.96 × {fixed} / {num(whole)} = {num(reach)} of "
        f"them. For a normal error, that covers the truth about "
        f"{2 * NormalDist().cdf(reach) - 1:.0%} of the time.",
    )


@question(
    "calibration-gap",
    "Promised and delivered",
    subjects=range(100, 501, 50),
    claimed=steps(0.8, 0.96, 0.02),
    actual=steps(0.56, 0.72, 0.04),
)
def calibration_gap(
    subjects: int = 200, claimed: float = 0.9, actual: float = 0.72
) -> Question:
    members = round(subjects * actual)
    return Question(
        f"In a simulation, a model gives {subjects} subjects a posterior of {claimed} for "
        f"class 2. Of these, {members} truly belong to class 2.",
        [
            Number(
                "How many wrong labels the model expects among them",
                subjects * (1 - claimed),
                [
                    Mistake(
                        "An observed rate for an expected one",
                        subjects - members,
                        "That is how many are wrong. The model sees only its posteriors.",
                        lesson=6,
                    ),
                    mistakes.maximum_for_error(
                        subjects * claimed, "That is how many it expects to be right."
                    ),
                ],
                units=["wrong labels", "labels", "errors", *PEOPLE],
            ),
            Number(
                "The posterior that would have been calibrated for this group",
                members / subjects,
                [
                    mistakes.posterior_covers_model(
                        claimed,
                        "That is what the model claims. A calibrated posterior equals the "
                        "share who really are in the class.",
                    ),
                    mistakes.other_class(
                        1 - members / subjects,
                        "That is the share in class 1. The question asks about class 2.",
                    ),
                ],
            ),
        ],
        hints=[
            "Each subject's modal error is 1 minus their largest posterior.",
            "Calibrated means that the posterior matches the share truly in the class.",
        ],
        solution=f"The model expects {subjects} × {num(1 - claimed)} = "
        f"{num(subjects * (1 - claimed))} wrong labels, and there are "
        f"{subjects - members}. "
        f"A calibrated posterior would be {members} / {subjects}. Entropy is computed from "
        f"the {claimed} alone, so it cannot notice the gap.",
    )


@question("posterior-interval", "An interval for a probability")
def posterior_interval() -> Question:
    return Question(
        "A patient's posterior for class 2 is 0.90, with a 95% bootstrap interval from "
        "0.45 to 0.99. The study is then repeated with a hundred times as many patients, "
        "each measured in the same way.",
        [
            Choice(
                "What do you expect for a patient with the same record?",
                "A narrow interval, but perhaps still far from 0 and 1.",
                [
                    mistakes.more_subjects_separate_classes(
                        "A narrow interval, around a posterior that is now almost 0 or 1.",
                        "More patients pin down the parameters. The classes overlap as "
                        "much "
                        "as before, and this patient's record is no longer.",
                    ),
                    Mistake(
                        "Parameter uncertainty taken for overlap",
                        "An interval just as wide, since the patient's record is the same.",
                        "The interval comes from doubt about the parameters, and a larger "
                        "study reduces that.",
                    ),
                    mistakes.posterior_covers_parameters(
                        "A posterior of 0.90 again, since it already allowed for the "
                        "error.",
                        "The 0.90 took the first study's estimates as exact. The interval "
                        "shows how far better estimates could move it.",
                    ),
                ],
            )
        ],
        hints=[
            "There are two doubts: about the parameters, and about the class given them.",
            "Which of the two would remain if the parameters were known exactly?",
        ],
        solution="A larger study shrinks the interval towards the posterior that the true "
        "parameters give. To move that posterior towards 0 or 1, you need a more telling "
        "record of the patient.",
    )


@question("classes-or-skew", "Two classes, or one long tail?")
def classes_or_skew() -> Question:
    return Question(
        "A positive biomarker has one peak and a long right tail. Two Gaussians fit it far "
        "better than one by BIC, with a relative entropy of 0.75 and a narrow bootstrap "
        "interval for the prevalence.",
        [
            Choice(
                "Which step would best test whether there are two kinds of patient?",
                "Let one class be skewed, and see whether a second is still needed.",
                [
                    mistakes.entropy_proves_classes(
                        "Check that the relative entropy stays high in a larger sample.",
                        "It would, with or without real classes. One skewed population is "
                        "cut in the same place every time.",
                    ),
                    Mistake(
                        "A bootstrap taken to check the model",
                        "Run more bootstrap refits, to be sure of the prevalence.",
                        "Every refit assumes two Gaussians. The bootstrap measures how "
                        "steady the answer is, and a wrong answer can be steady.",
                    ),
                    mistakes.record_as_external(
                        "Test whether the two classes differ in their mean biomarker.",
                        "The classes were made by splitting that biomarker, so they differ "
                        "in it by construction.",
                    ),
                ],
            )
        ],
        hints=[
            "What else, besides two classes, could make one Gaussian fit badly?",
            "Which of these steps could come out differently if there were only one class?",
        ],
        solution="BIC has shown only that the data are not one Gaussian. Try a rival with "
        "one skewed class, for example by fitting the logarithms. If it does as well, the "
        "second class was describing a tail.",
    )
