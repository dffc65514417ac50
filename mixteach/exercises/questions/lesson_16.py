"""Who is in each class?"""

from mixteach.exercises.authoring import (
    Choice,
    Mistake,
    Number,
    Question,
    mistakes,
    num,
    question,
    steps,
    table,
)


@question(
    "odds-ratio-of-labels",
    "An odds ratio from labels",
    night=range(62, 99, 4),
    day=range(21, 49, 3),
)
def odds_ratio_of_labels(night: int = 70, day: int = 30) -> Question:
    night_odds, day_odds = night / (200 - night), day / (200 - day)
    ratio = night_odds / day_odds
    return Question(
        "A sleep questionnaire gives each of 400 nurses a label."
        + table(
            ("Shift", "Labelled poor sleeper", "Labelled good sleeper"),
            ("night", night, 200 - night),
            ("day", day, 200 - day),
        ),
        [
            Number(
                "The odds of the label “poor sleeper” on the night shift",
                night_odds,
                [
                    Mistake(
                        "A share for odds",
                        night / 200,
                        "That is the share. Odds divide those with the label by those "
                        "without it.",
                    )
                ],
            ),
            Number(
                "The odds ratio of that label, night against day",
                ratio,
                [
                    Mistake(
                        "A ratio of shares for an odds ratio",
                        night / day,
                        "That is the ratio of the two shares. Turn each into odds first.",
                    ),
                    mistakes.ratio_upside_down(
                        1 / ratio, "That is day against night. Put the night shift on top."
                    ),
                ],
            ),
        ],
        hints=[
            "A group's odds are its poor sleepers divided by its good sleepers.",
            "Divide the night shift's odds by the day shift's.",
        ],
        solution=f"The odds are {night} / {200 - night} = {num(night_odds)} by night, and "
        f"{day} / {200 - day} = {num(day_odds)} by day. Their ratio is {num(ratio)}.",
    )


@question(
    "unmix-a-share",
    "From a share of labels to a share of people",
    caught=steps(0.7, 0.82, 0.02),
    false=steps(0.04, 0.12, 0.02),
    labelled=steps(0.42, 0.6, 0.02),
)
def unmix_a_share(
    caught: float = 0.8, false: float = 0.1, labelled: float = 0.52
) -> Question:
    share = (labelled - false) / (caught - false)
    return Question(
        f"A poor sleeper gets the label “poor” with probability {num(caught)}, and a good "
        f"sleeper gets it with probability {num(false)}. On one ward, a share of "
        f"{num(labelled)} have that label.",
        [
            Number(
                "The share of that ward who are poor sleepers",
                share,
                [
                    mistakes.likely_class_as_known(
                        labelled,
                        "That is the share with the label. Some of them sleep well, and "
                        "some poor sleepers were missed.",
                    ),
                    Mistake(
                        "Allowing for missed members only",
                        labelled / caught,
                        "That allows for the poor sleepers who were missed, but not for "
                        "the good sleepers who got the label.",
                    ),
                    Mistake(
                        "Allowing for false labels only",
                        labelled - false,
                        "That is the top of the fraction. Divide it by the gap between "
                        "the two classes' chances of the label.",
                    ),
                ],
            )
        ],
        hints=[
            "The label reaches people by two routes, one from each class.",
            f"Solve {num(labelled)} = {num(caught)} π + {num(false)} (1 − π) for π.",
        ],
        solution=f"π = ({num(labelled)} − {num(false)}) / ({num(caught)} − {num(false)}) "
        f"= {num(share)}.",
    )


@question(
    "odds-ratio-per-step",
    "An odds ratio for several steps",
    ratio=steps(1.2, 1.9, 0.01),
    shifts=range(3, 6),
)
def odds_ratio_per_step(ratio: float = 1.4, shifts: int = 3) -> Question:
    return Question(
        "In a class regression, the odds ratio of being a poor sleeper is "
        f"{num(ratio)} for each night shift worked in a week.",
        [
            Number(
                f"The odds ratio for {shifts} night shifts against none",
                ratio**shifts,
                [
                    Mistake(
                        "An odds ratio times the number of steps",
                        ratio * shifts,
                        "Each shift multiplies the odds again, so raise the ratio to a "
                        "power.",
                    ),
                    Mistake(
                        "Adding up the rises in odds",
                        1 + shifts * (ratio - 1),
                        "It is the log-odds that rise by equal amounts. The odds rise by "
                        "equal factors.",
                    ),
                ],
            )
        ],
        hints=[
            f"One shift multiplies the odds by {num(ratio)}.",
            "The second shift multiplies the result by the same factor.",
        ],
        solution=f"The odds are multiplied by {num(ratio)} once for each of the {shifts} "
        f"shifts, which gives {num(ratio**shifts)}.",
    )


@question("more-students-same-labels", "Will a larger study mend it?")
def more_students_same_labels() -> Question:
    return Question(
        "With hard labels, a study of 300 people finds an odds ratio of 2.0. About one "
        "label in six is wrong. The team plans to give the same questionnaire to 30,000, "
        "and to analyse it in the same way.",
        [
            Choice(
                "What should they expect?",
                "A narrow interval, around an odds ratio that is still too near 1.",
                [
                    Mistake(
                        "Wrong labels expected to average out",
                        "A narrow interval around the true odds ratio, as the errors "
                        "cancel.",
                        "Wrong labels make the two groups look alike, and that does not "
                        "cancel. More people measure the shrunken ratio more precisely.",
                    ),
                    mistakes.more_subjects_separate_classes(
                        "Far fewer wrong labels, since the fit will have more data.",
                        "The fit's parameters will be better known, but each label still "
                        "rests on one person's few answers.",
                    ),
                ],
            )
        ],
        hints=[
            "What decides how often one person's label is wrong?",
            "The college in the explorer was huge. Were its hard labels right?",
        ],
        solution="The shrinking is a bias, and not chance. A larger study has as large a "
        "share of wrong labels, so its narrower interval is more likely to miss the truth. "
        "More items, better items or the three-step would help.",
    )


@question("which-covariate-is-safe", "Only through the class")
def which_covariate_is_safe() -> Question:
    return Question(
        "Classes of depression were fitted to five items, one of which is “I cry easily”. "
        "The three-step finds that women have twice the odds of the depressed class.",
        [
            Choice(
                "Which of these facts would break the method's assumption?",
                "Among people who are not depressed, women more often say they cry.",
                [
                    Mistake(
                        "An effect through the class taken for a direct one",
                        "Over the whole sample, women say yes more often than men to every "
                        "item.",
                        "That is just what we expect if more women are depressed. The "
                        "assumption is about people in the same class.",
                    ),
                    Mistake(
                        "Wrong labels taken to break the three-step",
                        "About one label in five is wrong, for the women and for the men "
                        "alike.",
                        "That is the problem that the three-step corrects. It needs only "
                        "that the chances of error are the same in both groups.",
                    ),
                    Mistake(
                        "Unequal groups taken to break the three-step",
                        "The sample holds three times as many women as men.",
                        "Each group's odds are worked out within that group. Its size "
                        "changes only how precisely they are known.",
                    ),
                ],
            )
        ],
        hints=[
            "The covariate may act on the answers only through the class.",
            "Compare a woman and a man who are in the same class.",
        ],
        solution="If women who are not depressed cry more, they get the depressed label by "
        "mistake more often than men do. One classification matrix then fits neither "
        "group, and the three-step reads the extra labels as extra depression.",
    )
