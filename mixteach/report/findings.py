"""The course's checks, made on these posteriors and put into words. None is a verdict."""

from collections.abc import Iterator

from mixteach.curriculum import LESSONS
from mixteach.display.numbers import count, number
from mixteach.display.words import counted, series
from mixteach.report.summary import DIFFUSE, EXTREME, NEAR, Summary
from mixteach.report.wording import NO_ID, share_text

Findings = Iterator[tuple[str, int, str]]  # the check, its lesson, and what was found


def findings(summary: Summary) -> list[Summary]:
    found = [*_about_the_rows(summary)]
    if summary["classes"] == 1:
        text = (
            "With one class every subject is certain, so there is nothing to classify. "
            "Normalized and relative entropy are undefined: they divide by log 1 = 0."
        )
        found.append(("One class", 5, text))
    else:
        found += [*_about_the_classes(summary), *_about_the_subjects(summary)]
    return [
        {"check": check, "text": text, "lesson": lesson, "see": str(LESSONS[lesson])}
        for check, lesson, text in found
    ]


def _about_the_rows(summary: Summary) -> Findings:
    if summary["weight_column"] and not summary["weight_type"]:
        total = sum(summary["hard_counts"])
        text = (
            f"The weights are whole numbers, and sum to {total:,.0f}. "
            "If they count subjects, that is the size of the study; if they are sampling "
            f"weights, its size is {summary['rows']:,}. No other figure here depends on "
            "which. The weight type option, frequency or sampling, settles it."
        )
        yield "Type of weights", 13, text
    text = "Every probability lies between 0 and 1, and every row sums to 1."
    if rounded := summary["rounded_rows"]:
        gap = max(abs(total - 1) for total in summary["row_sum_range"])
        text = (
            f"No probability is negative. {counted(rounded, 'row misses', 'rows miss')} a "
            f"sum of 1, by at most {gap:.2g}, which was put down to rounding. Each "
            "row's gap was shared among its entries."
        )
    yield "Row sums", 6, text
    if absent := summary["left_out"]:
        ids = [name or NO_ID for name in summary["left_out_ids"]]
        text = (
            f"{counted(absent, 'subject has', 'subjects have')} no probabilities, and no "
            f"figure here includes them: {series(ids, 10)}"
            f"{'' if summary['id_column'] else ' (by row number)'}. Find out why the "
            "model gave them none."
        )
        yield "Left out", 13, text


def _about_the_classes(summary: Summary) -> Findings:
    hard, expected = summary["hard_counts"], summary["expected_counts"]
    for k in [k for k, size in enumerate(hard) if not size]:
        text = f"Nobody is assigned to class {k + 1}, so its average posterior is undefined"
        if expected[k]:
            text += f", although the model expects {number(expected[k], 1)} subjects in it."
        else:
            text += ". Its probabilities are all 0, so its classification row is, too."
        yield "Empty class", 6, text
    sureness = summary["by_assigned_class"]["mean_largest"]
    ranked = sorted((round(sure, 9), k + 1) for k, sure in enumerate(sureness) if sure)
    (least, weakest), (most, strongest) = ranked[0], ranked[-1]
    if number(least) != number(most):
        text = (
            f"Assignments to class {weakest} are the least sure: their largest probability "
            f"averages {number(least)}, against {number(most)} in class {strongest}. One "
            "average for the whole sample hides this."
        )
        yield "Class by class", 6, text
    k = max(range(len(hard)), key=lambda k: round(abs(hard[k] - expected[k]), 9))
    if abs(hard[k] - expected[k]) >= 0.05:
        text = (
            f"Labels and probabilities disagree most on the size of class {k + 1}: "
            f"{count(hard[k])} assigned, {number(expected[k], 1)} expected. An analysis "
            "that treats the labels as known carries their errors with it."
        )
        yield "Hard labels", 7, text


def _about_the_subjects(summary: Summary) -> Findings:
    if ties := summary["ties"]:
        own = summary["tie_rule"] == "file"
        rule = "The file's own class column" if own else "The lowest class number"
        text = (
            f"{counted(ties, 'subject has', 'subjects have')} two or more classes level at "
            f"the top. {rule} settles it; a rule for ties is no evidence about the class."
        )
        yield "Ties", 4, text
    text = (
        f"{share_text(summary['diffuse_share'])} of subjects have no class as likely as "
        f"{DIFFUSE}. That cut-off is arbitrary; the pictures show the whole spread."
    )
    yield "Diffuse posteriors", 6, text
    text = "No subject's posterior merely repeats the class shares."
    if near := summary["near_prevalence_share"]:
        text = (
            f"For {share_text(near)} of subjects the posterior stays close to the class "
            f"shares (within {NEAR}). Their own records say little about their class; "
            "check whether those records are short or incomplete."
        )
    yield "Posteriors near the prior", 3, text
    text = f"No subject has a probability of {EXTREME} or more."
    if summary["only_labels"]:
        text = (
            "Every probability is exactly 0 or 1. Check that these are posteriors, and not "
            "hard labels, which would hide all the uncertainty that this report measures."
        )
    elif extreme := summary["extreme_share"]:
        text = (
            f"{share_text(extreme)} of subjects have a probability of {EXTREME} or more. A "
            "rich record can earn that, but so can one outlying value or a density too "
            "small to store, and posteriors alone cannot tell which: look at a few "
            "records."
        )
    yield "Extreme posteriors", 3, text
    text = (
        "No value of entropy marks a model as well classified. These figures take the "
        "fitted model as true, and say nothing of its fit, of the uncertainty in its "
        "parameters, or of whether the classes are real."
    )
    yield "What this cannot show", 12, text
