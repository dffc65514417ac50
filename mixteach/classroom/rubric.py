"""What the project of lesson 17 is marked for."""

RUBRIC = [
    ("step", "marks", "full marks", "half marks"),
    (
        "Data",
        2,
        "Gives the subjects analysed, and says what was left out and why",
        "The right number, unexplained",
    ),
    (
        "Number of classes",
        4,
        "A K from the key, argued from the criteria and the picture, with its rival. "
        "Missing the truth costs nothing",
        "A K from the key, with a criterion alone",
    ),
    (
        "Names",
        2,
        "Names that describe the fit, with each prevalence",
        "Names that claim more than the record shows",
    ),
    (
        "Certainty",
        3,
        "Relative entropy and the expected share of wrong labels, in plain words",
        "The numbers alone",
    ),
    (
        "Covariate",
        3,
        "The corrected odds ratio, its interval, and which classes it compares",
        "No interval, or from hard labels",
    ),
    (
        "Outcome",
        3,
        "The corrected difference, its interval and its direction",
        "No interval, or from hard labels",
    ),
    (
        "Paragraph",
        3,
        "Stands alone, claims no cause, and names a limitation of this study",
        "Complete, but takes the classes for facts",
    ),
    (
        "With K = 1",
        None,
        "In place of names, certainty, covariate and outcome (11 marks): describes the "
        "record, says what the fit of two classes showed, and why it was not believed",
        "Reports one class, and stops",
    ),
]
PROJECT_LESSON = 17
PROJECT_MARKS = sum(marks for _, marks, *_ in RUBRIC if isinstance(marks, int))
