"""What the assessed project is marked for, and its rehearsal in lesson 17."""

from typing import NamedTuple


class Line(NamedTuple):
    step: str
    marks: int | None
    full: str
    half: str
    see: str  # the columns of the key


_DATA = (
    "Gives the patients analysed, and says what was left out and why",
    "The right number, unexplained; or everyone with any gap dropped",
    "data",
)

RUBRIC = [
    Line("Data", 10, *_DATA),
    Line(
        "Model",
        30,
        "Finds this study's trap, shows its sign in their own data, and deals with it as "
        "a defensible row does, or in another sound way. Where the trap is overlap: "
        "checks the model, and corrects the gap under any heading. No comparison with "
        "hard labels is needed",
        "Finds the trap but does not deal with it, or deals with it and shows no reason. "
        "Dropping values below the limit belongs here, even if the numbers come out close. "
        "For overlap: the check or the correction, but not both. A missing correction is "
        "charged here, and not again under Outcome",
        "trap, sign, analysis",
    ),
    Line(
        "Number of classes",
        16,
        "The K of a defensible row, argued from a criterion and a picture or check, with "
        "its rival. Where K is 1, classes that are plainly called ranges on a scale count",
        "That K from a criterion alone, or a careless row's K, argued from BIC",
        "K, evidence",
    ),
    Line(
        "Description",
        14,
        "Each class's record, its prevalence with an interval, and how sure the labels "
        "are, in plain words. With one class: the record's centre and spread, or how "
        "common each symptom is, and what a fit of more classes showed. For dosing, the "
        "typical clearances with intervals too",
        "Right for their model, but with no interval, or nothing on certainty (with one "
        "class, nothing on the rival fit)",
        "classes, certainty",
    ),
    Line(
        "Outcome",
        14,
        "The gap in wellbeing, corrected for classification error, with its interval and "
        "direction. With one class: how wellbeing goes with the record, with an interval, "
        "as a correlation or a slope",
        "No interval, or from hard labels or posterior weights",
        "outcome",
    ),
    Line(
        "Report",
        16,
        "The client can read it alone. It answers both questions as a defensible row "
        "does, says whether the interval settles the threshold, claims no cause, and "
        "names a limitation of this study",
        "Clear and true to their own analysis, but with a careless row's answer, or "
        "surer than the interval allows, or with no limitation",
        "answer, threshold",
    ),
]
PROJECT_MARKS = sum(line.marks or 0 for line in RUBRIC)

HOW_TO_MARK = [
    "Read the student's row in Students. Then filter Analyses by their id, and find the "
    "row that is nearest to what they did. All defensible rows earn the same.",
    "Each line of the rubric earns full marks, half marks, or none if it falls short of "
    "half. Give marks in between as you see fit.",
    "Charge a mistake once. Mark Description and Outcome against the row for the model "
    "that the student chose, even a careless one.",
    "Brackets hold 95% intervals. Another program, seed or method will move an estimate "
    "by up to about a quarter of its interval's width, and may widen the interval. Where "
    "an end is that near the threshold, either verdict is right, and the row says so. "
    "Classes may come in another order, so match them by their records.",
    "A number after a symptom is the probability of yes. For dosing, clearance is in L/h, "
    "omega is the SD of its logarithm within a class, and sigma is the assay's.",
    "The truth is for your interest. A sound analysis that is not listed, or that misses "
    "the truth, loses nothing.",
]

_ESTIMATE = "No interval, or from hard labels"
REHEARSAL_RUBRIC = [
    Line("Data", 2, *_DATA),
    Line(
        "Number of classes",
        4,
        "A defensible K, argued from the criteria and the picture, with its rival. "
        "Missing the truth costs nothing",
        "A defensible K, with a criterion alone",
        "standing, evidence",
    ),
    Line(
        "Check",
        2,
        "Says what the check of the model raised, if anything, and what follows from it",
        "Says only that it was checked",
        "check",
    ),
    Line(
        "Names",
        2,
        "Names that describe the fit, with each prevalence",
        "Names that claim more than the record shows",
        "classes",
    ),
    Line(
        "Certainty",
        2,
        "Relative entropy and the expected share of wrong labels, in plain words",
        "The numbers alone",
        "certainty",
    ),
    Line(
        "Covariate",
        3,
        "The corrected odds ratio, its interval, and which classes it compares",
        _ESTIMATE,
        "covariate",
    ),
    Line(
        "Outcome",
        3,
        "The corrected difference, its interval and its direction",
        _ESTIMATE,
        "outcome",
    ),
    Line(
        "Paragraph",
        2,
        "Stands alone, claims no cause, and names a limitation of this study",
        "Complete, but takes the classes for facts",
        "check",
    ),
    Line(
        "With K = 1",
        None,
        "In place of names, certainty, covariate and outcome (10 marks): describes the "
        "record, says what the fit of two classes showed, and why it was not believed",
        "Reports one class, and stops",
        "classes, evidence",
    ),
]
