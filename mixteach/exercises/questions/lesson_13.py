"""Your own results."""

import math

import mixteach as mt
from mixteach.exercises.authoring import (
    PEOPLE,
    Choice,
    Mistake,
    Number,
    Question,
    base_ten,
    bits,
    mistakes,
    num,
    question,
    reversed_scale,
    steps,
    table,
)


@question(
    "which-table",
    "From one table to the other",
    large=range(120, 400, 20),
    small=range(30, 100, 10),
    first=steps(0.82, 0.96, 0.02),
    second=steps(0.65, 0.85, 0.05),
)
def which_table(
    large: int = 300, small: int = 60, first: float = 0.9, second: float = 0.8
) -> Question:
    average, sizes = [[first, 1 - first], [1 - second, second]], [large, small]
    expected = mt.expected_counts(average, sizes)[1]
    found = mt.classification_matrix(average, sizes)[1, 1]
    rows = [[*map(num, [k + 1, sizes[k], *average[k]])] for k in (0, 1)]
    return Question(
        "A report gives these hard counts and average posteriors.\n\n"
        + table(["Assigned class", "Hard count", "True 1", "True 2"], *rows),
        [
            Number(
                "The expected count of class 2",
                expected,
                [
                    mistakes.hard_for_expected(
                        small,
                        "That is the hard count. Each row holds some true members of "
                        "class 2.",
                    ),
                    mistakes.assigned_subjects_only(
                        small * second,
                        "That counts only those assigned to class 2. Some of those "
                        "assigned to class 1 belong to it too.",
                    ),
                ],
                units=PEOPLE,
            ),
            Number(
                "The share of true class 2 members who are assigned to class 2",
                found,
                [
                    mistakes.confusing_the_tables(
                        second,
                        "That is P(true 2 | assigned 2). The question conditions the "
                        "other way, on the true class.",
                    ),
                    Mistake(
                        "Hard count over expected count",
                        small / expected,
                        "Not all of those assigned to class 2 truly belong to it. Put "
                        "only those who do on top.",
                    ),
                ],
                follows=lambda expected: small * second / expected,
            ),
        ],
        hints=[
            "Multiply each row by its hard count, to turn shares into numbers of subjects.",
            "The True 2 column then adds up to the expected count. How much of it lies "
            "in row 2?",
        ],
        solution=f"The true members of class 2 number {large} × {num(1 - first)} = "
        f"{num(large * (1 - first))} in row 1 and {small} × {second} = "
        f"{num(small * second)} in row 2, or {num(expected)} in all. The share assigned "
        f"to class 2 is {num(small * second)} / {num(expected)} = {num(found)}.",
    )


@question(
    "printed-entropy",
    "Reading a program's entropy",
    printed=steps(0.56, 0.94, 0.01),
    classes=range(2, 8),
)
def printed_entropy(printed: float = 0.72, classes: int = 4) -> Question:
    ceiling = math.log(classes)
    return Question(
        f"Mplus prints “Entropy {printed:.3f}” for a model with {classes} classes.",
        [
            Number(
                "The subjects' mean normalized entropy",
                1 - printed,
                [reversed_scale(1 - printed, "normalized")],
            ),
            Number(
                "Their mean entropy, in nats",
                (1 - printed) * ceiling,
                [
                    mistakes.reversed_scale(
                        printed * ceiling,
                        "Mplus's scale has 1 for certainty. Turn it round before you "
                        "multiply by log K.",
                    ),
                    Mistake(
                        "Dividing by log K twice",
                        (1 - printed) / ceiling,
                        "The normalized value is already divided by log K. Multiply to "
                        "undo that.",
                        lesson=5,
                    ),
                    bits((1 - printed) * ceiling),
                    base_ten((1 - printed) * ceiling),
                ],
                follows=lambda normalized: normalized * ceiling,
            ),
        ],
        hints=[
            "Mplus prints the relative entropy, 1 − mean(H) / log K.",
            "Subtract it from 1, and then multiply by log K.",
        ],
        solution=f"The mean normalized entropy is 1 − {printed} = {num(1 - printed)}. "
        f"Multiplied by log {classes} = {num(ceiling)}, that is "
        f"{num((1 - printed) * ceiling)} nats.",
    )


@question("rows-that-shift", "Joining posteriors to your data")
def rows_that_shift() -> Question:
    return Question(
        "Your study has 500 patients. The program dropped 12 who had no measurements, and "
        "saved 488 rows of posteriors with no id. You want to add each patient's outcome.",
        [
            Choice(
                "What should you do?",
                "Run it again, saving an id with the posteriors, and join on the id.",
                [
                    Mistake(
                        "Joining by row position",
                        "Paste the first 488 outcomes beside the 488 rows, in order.",
                        "From the first dropped patient on, each outcome would sit beside "
                        "someone else's posterior, and nothing would warn you.",
                    ),
                    Mistake(
                        "Filling in missing posteriors",
                        "Add 12 rows at the end that give each class an equal probability.",
                        "The dropped patients were not the last 12, so the rows are still "
                        "shifted. Nor did the model give them those probabilities.",
                    ),
                    Mistake(
                        "Matching subjects by rank",
                        "Sort both tables, by posterior and by outcome, and pair them off.",
                        "That manufactures a link between class and outcome, whether or "
                        "not there is one.",
                    ),
                ],
            )
        ],
        hints=[
            "Suppose that patient 3 was dropped. Whose posterior is in row 3?",
            "What would stay attached to a patient, whichever rows were dropped?",
        ],
        solution="A row's position stops identifying a patient as soon as one is dropped. "
        "Save an id with the posteriors, or have the program save the outcome too, and "
        "report the 12 who were left out.",
    )


@question("outcome-or-indicator", "Which column can be corrected?")
def outcome_or_indicator() -> Question:
    return Question(
        "Classes were fitted to pain scores at weeks 1 to 6, with age as a covariate for "
        "class membership. The saved file holds those, and two more columns: the mean of "
        "the six scores, and days off work in the following year.",
        [
            Choice(
                "For which column might BCH give valid class means?",
                "Days off work",
                [
                    mistakes.record_as_external(
                        "The pain score at week 6",
                        "It helped to set the posteriors. Within a class, a high score "
                        "still goes with a different label, which BCH assumes away.",
                    ),
                    mistakes.record_as_external(
                        "The mean of the six pain scores",
                        "The model never saw that column, but it is made from the very "
                        "record that was used to classify.",
                    ),
                    mistakes.covariate_as_external(
                        "The patient's age at the start",
                        "Age set each patient's prior, so it is part of the record behind "
                        "the posteriors.",
                    ),
                ],
            )
        ],
        hints=[
            "BCH needs the outcome to be independent of the record, given the class.",
            "Which columns went into the posteriors, or are made from those that did?",
        ],
        solution="Only days off work played no part in the posteriors. Even then it is an "
        "assumption that, within a class, days off have nothing to do with the pain "
        "scores or with age. No program can check that from the posteriors alone.",
    )


@question("methods-sentence", "What to write in the paper")
def methods_sentence() -> Question:
    return Question(
        "Your report gives a relative entropy of 0.83 and a mean modal error of 0.07.",
        [
            Choice(
                "Which sentence do those figures support?",
                "The fitted model expects 7% of labels to be wrong.",
                [
                    mistakes.bound_as_threshold(
                        "Entropy exceeded 0.8, so the labels can be treated as known.",
                        "No value of entropy is a pass mark. How much the errors matter "
                        "depends on the class, and on what you do with the labels.",
                    ),
                    mistakes.entropy_for_error(
                        "The model assigned 83% of the subjects to their correct class.",
                        "Entropy is not an accuracy. The model expects 93% to be right.",
                    ),
                    mistakes.expected_error_as_observed(
                        "We found that 7% of the subjects had been misclassified.",
                        "Nobody saw the true classes. That is what the model expects, "
                        "and it is only as good as the model.",
                    ),
                ],
            )
        ],
        hints=[
            "Were the true classes ever observed?",
            "Both figures are worked out from the posteriors, and so from the model.",
        ],
        solution="The mean modal error is the share of wrong labels that the fitted model "
        "expects. Say that it is an expectation, state which entropy you mean, and give "
        "the figures for each class too.",
    )
