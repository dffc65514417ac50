"""Classes from yes/no answers."""

import numpy as np

import mixteach as mt
from mixteach.exercises.authoring import (
    Choice,
    Mistake,
    Number,
    Question,
    base_ten,
    mistakes,
    num,
    other_class,
    question,
    steps,
    table,
)


@question(
    "product-of-answers",
    "A density from three answers",
    first=steps(0.7, 0.95, 0.05),
    second=steps(0.6, 0.9, 0.1),
    alarm=steps(0.1, 0.3, 0.05),
    prevalence=steps(0.1, 0.4, 0.1),
)
def product_of_answers(
    first: float = 0.9, second: float = 0.7, alarm: float = 0.2, prevalence: float = 0.3
) -> Question:
    rho = np.array([[first, second, 0.6], [alarm, 0.1, 0.25]])
    factors = np.where([True, False, True], rho, 1 - rho)
    ill, well = density = factors.prod(axis=1)
    posterior = mt.posterior(prevalence, density)[0]
    ill_product, well_product = (" × ".join(map(num, row)) for row in factors)
    terms = [num(prevalence * ill), num((1 - prevalence) * well)]
    return Question(
        f"A share of {prevalence} of patients are ill. Within each class, three symptoms "
        "are independent, with these probabilities. A patient has a cough and a rash, but "
        "no fever."
        + table(("Class", "Cough", "Fever", "Rash"), ("ill", *rho[0]), ("well", *rho[1])),
        [
            Number(
                "The density of this record in the ill class",
                ill,
                [
                    Mistake(
                        "The chance of yes for an answer of no",
                        rho[0].prod(),
                        "That is for all three symptoms. This patient has no fever, so "
                        "that factor is 1 minus the probability in the table.",
                    ),
                    Mistake(
                        "A no treated as a blank",
                        first * 0.6,
                        "You left fever out, which is right only if nobody asked. An "
                        "answer of no is evidence, and has its own factor.",
                    ),
                    mistakes.adding_likelihoods(
                        factors[0].sum(), "Independent probabilities multiply."
                    ),
                ],
            ),
            Number(
                "Its density in the well class",
                well,
                [
                    other_class(ill, "the ill class", "the well class"),
                    Mistake(
                        "Densities taken to add up to 1",
                        1 - ill,
                        "The two densities need not add up to 1. Build this one from the "
                        "well class's own row.",
                    ),
                ],
            ),
            Number(
                "The posterior probability that the patient is ill",
                posterior,
                [
                    mistakes.ignoring_the_prior(
                        ill / (ill + well),
                        "That compares the densities alone. Multiply each by its class's "
                        "prevalence first.",
                    ),
                    mistakes.not_normalising(
                        prevalence * ill,
                        "That is the weighted term. Divide it by the sum of both.",
                    ),
                ],
                follows=lambda ill, well: 1 / (1 + (1 / prevalence - 1) * well / ill),
            ),
        ],
        hints=[
            "Take one factor for each symptom: the table's number for a yes, and 1 minus "
            "that for a no.",
            "With both densities in hand, use the Bayes table of lesson 03.",
        ],
        solution=f"The densities are {ill_product} = {num(ill)} if ill, and {well_product} "
        f"= {num(well)} if well.\nTimes their prevalences they are {terms[0]} and "
        f"{terms[1]}, and the first's share of their sum is {num(posterior)}.",
    )


@question(
    "weight-of-an-answer",
    "The weights of yes and no",
    sensitivity=steps(0.4, 0.96, 0.02),
    specificity=steps(0.8, 0.98, 0.01),
)
def weight_of_an_answer(
    sensitivity: float = 0.6, specificity: float = 0.95
) -> Question | None:
    if abs(sensitivity - specificity) < 0.05:
        return None
    for_yes, for_no = sensitivity / (1 - specificity), (1 - sensitivity) / specificity
    yes, no = np.log([for_yes, for_no])
    return Question(
        f"A pathologist has sensitivity {sensitivity} and specificity {specificity}. The "
        "weight of a rating is what it adds to the log-odds of carcinoma.",
        [
            Number(
                "The weight of a yes",
                yes,
                [
                    Mistake(
                        "Specificity for the chance of a false yes",
                        np.log(sensitivity / specificity),
                        "The specificity is the chance of a no on a benign slide. You need "
                        "the chance of a yes there, which is 1 minus that.",
                    ),
                    Mistake(
                        "A ratio for its logarithm",
                        for_yes,
                        "That is the likelihood ratio. The weight is its logarithm.",
                    ),
                    base_ten(yes),
                ],
            ),
            Number(
                "The weight of a no",
                no,
                [
                    Mistake(
                        "A no taken to undo a yes",
                        -yes,
                        "A no is not a yes with its sign changed. It has its own ratio, "
                        "from the chance of a no in each class.",
                    ),
                    mistakes.ratio_upside_down(
                        -no, "Carcinoma goes on top, so a no has a negative weight."
                    ),
                    base_ten(no),
                ],
            ),
        ],
        hints=[
            "A weight is the logarithm of a ratio: the chance of that rating with "
            "carcinoma, over its chance on a benign slide.",
            f"The chance of a yes is {sensitivity} with carcinoma, and "
            f"{num(1 - specificity)} on a benign slide.",
        ],
        solution=f"A yes weighs log({sensitivity} / {num(1 - specificity)}) = {num(yes)}. "
        f"A no weighs log({num(1 - sensitivity)} / {specificity}) = {num(no)}.",
    )


@question("local-independence", "Independent of what?")
def local_independence() -> Question:
    return Question(
        "Over all the slides, pathologists A and B agree far more often than chance would "
        "have it. A colleague says that this rules out the item model.",
        [
            Choice(
                "Is the colleague right?",
                "No. The model expects that, and fails only if they also go together "
                "within a class.",
                [
                    Mistake(
                        "Local independence read as overall independence",
                        "Yes. The model multiplies their probabilities, so their ratings "
                        "must be unrelated.",
                        "It multiplies them within a class. Over all the slides the two "
                        "agree, because both respond to the class.",
                    ),
                    mistakes.entropy_as_fit(
                        "No, provided that the relative entropy of the fit is close to 1.",
                        "Raters who copy each other raise the relative entropy. It cannot "
                        "check this assumption.",
                    ),
                    Mistake(
                        "Copying taken to be harmless",
                        "No. Even if B copied A, that would only add a rating that changes "
                        "nothing.",
                        "The model would count A's evidence twice, and take the pair's "
                        "agreement for accuracy.",
                    ),
                ],
            )
        ],
        hints=[
            "Two perfect pathologists never speak to each other. How often do they agree?",
            "What does the word local refer to?",
        ],
        solution="Agreement over all the slides is what reveals the classes. Local "
        "independence says that none is left once the class is known. Pairwise residuals "
        "check that, by comparing the agreement with what the fit predicts.",
    )


@question("count-the-parameters", "Enough items?", items=range(3, 21), classes=range(2, 9))
def count_the_parameters(items: int = 4, classes: int = 3) -> Question:
    parameters, shares = classes * items + classes - 1, 2**items - 1
    return Question(
        f"You plan to fit {classes} classes to {items} yes/no items.",
        [
            Number(
                "The number of free parameters",
                parameters,
                [
                    Mistake(
                        "Counting every prevalence as free",
                        parameters + 1,
                        "The prevalences add up to 1, so the last is not free.",
                    ),
                    mistakes.forgetting_the_prevalences(
                        classes * items,
                        "Those are the probabilities of yes. Add the free prevalences.",
                    ),
                    Mistake(
                        "Counting both yes and no",
                        parameters + classes * items,
                        "The probability of no is 1 minus that of yes, so it is not free.",
                    ),
                ],
                whole=True,
            ),
            Number(
                "How many free numbers the patterns of answers supply",
                shares,
                [
                    Mistake(
                        "Counting every pattern's share",
                        shares + 1,
                        "That is the number of patterns. Their shares add up to 1, so the "
                        "last tells you nothing new.",
                    )
                ],
                whole=True,
            ),
            Choice(
                "If a model has no more parameters than that, is it identified?",
                "Not always: the count is necessary, but it is not enough.",
                [
                    Mistake(
                        "The count taken as proof of identification",
                        "Yes, always: there is an equation for every unknown.",
                        "Some equations can repeat what others say. Three classes on four "
                        "yes/no items pass the count, and are not identified.",
                    ),
                    Mistake(
                        "More subjects taken to identify a model",
                        "Yes, as long as the sample is large enough.",
                        "More subjects only give the patterns' shares more precisely. If "
                        "two fits give the same shares, no sample can choose between them.",
                    ),
                ],
            ),
        ],
        hints=[
            "Each class has a probability of yes for each item. Then add the prevalences.",
            f"The data are the shares of the 2^{{{items}}} patterns of answers.",
        ],
        solution=f"There are {classes} × {items} probabilities and {classes} − 1 free "
        f"prevalences, which make {parameters}. The patterns have 2^{{{items}}} − 1 = "
        f"{shares} free shares. A model with more parameters than that is never "
        "identified, and one with fewer may still not be.",
    )


@question("no-gold-standard", "Sensitivity to what?")
def no_gold_standard() -> Question:
    return Question(
        "Five new tests for an infection are compared, with no gold standard. A fit of two "
        "classes gives test A a probability of 0.97 of being positive in class 2. The "
        "abstract says that A's sensitivity is 97%.",
        [
            Choice(
                "What must be true for that to be right?",
                "Class 2 is the infected, and the tests err independently.",
                [
                    mistakes.entropy_proves_classes(
                        "The relative entropy is high, so that few patients are in doubt.",
                        "Sharp classes can be the wrong ones. Tests that share a blind "
                        "spot make sharp classes.",
                    ),
                    Mistake(
                        "A small standard error taken for no bias",
                        "The sample is large, so that 0.97 has a small standard error.",
                        "A standard error takes the model as right. With a wrong model, a "
                        "large sample gives the wrong number precisely.",
                    ),
                    Mistake(
                        "A class's name read as a finding",
                        "Nothing more: the fit has found out which patients are infected.",
                        "The fit found patients on whom the tests agree. To call them "
                        "infected is our reading of it.",
                    ),
                ],
            )
        ],
        hints=[
            "Did the fit ever see who was infected?",
            "Suppose that three tests detect the same antibody, which lasts after "
            "recovery.",
        ],
        solution="The 0.97 is a probability within a latent class, which is whatever best "
        "explains the tests' agreement. It is a sensitivity only if that is the infection, "
        "and nothing else makes the tests agree. That takes knowledge of the tests.",
    )
