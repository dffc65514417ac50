"""What the report says, and in what order. The text and the page both lay this out."""

import math

from mixteach.display.numbers import count, number
from mixteach.display.words import counted, series
from mixteach.report.layout import Section, Spread, Table, class_table, with_class_names
from mixteach.report.outcome_wording import outcome_section
from mixteach.report.regression import regression_section
from mixteach.report.summary import Summary
from mixteach.report.wording import NO_ID, share_text, subjects
from mixteach.tables.names import is_row_names


def sections(summary: Summary) -> list[Section]:
    parts = [_what_was_read(summary), _sizes(summary), _uncertainty(summary)]
    parts += _two_tables(summary)
    if summary["by_assigned_class"]:
        parts.append(_by_class(summary["by_assigned_class"]))
    if summary["most_ambiguous"]:
        parts.append(_most_ambiguous(summary))
    if summary["outcome"]:
        parts.append(outcome_section(summary["outcome"]))
    if summary["covariates"]:
        parts.append(regression_section(summary["covariates"]))
    points = [(f["check"], f"{f['text']} See {f['see']}.") for f in summary["findings"]]
    parts.append(Section("Findings", points=points))
    parts = [with_class_names(part, summary["class_names"]) for part in parts]
    return [*parts, Section("For a methods section", summary["methods"])]


def _what_was_read(summary: Summary) -> Section:
    names = f", read from {series(summary['columns'], 12)}" if summary["columns"] else ""
    sentences = [
        f"{subjects(summary)} and {counted(summary['classes'], 'class', 'classes')}, "
        f"numbered from 1{names}."
    ]
    if summary["class_names"]:
        numbered = [f"{k} is {name}" for k, name in enumerate(summary["class_names"], 1)]
        sentences.append(f"Class {series(numbered)}.")
    if summary["left_out"]:
        sentences.append(f"Left out, with no probabilities: {summary['left_out']:,} more.")
    named_by = _id_heading(summary, "their row names") or "row number, from 1"
    sentences.append(f"Subjects are identified by {named_by}.")
    weights = summary["weight_column"]
    if summary["weight_type"] == "frequency":
        rows = counted(summary["rows"], "row")
        sentences.append(f"{weights} counts the subjects in each of the {rows}.")
    elif weights:
        sentences.append(f"Class sizes, means and shares are weighted by {weights}.")
    if summary["clusters"]:
        clusters = counted(summary["clusters"], "cluster")
        sentences.append(f"They fall into {clusters}, by {summary['cluster_column']}.")
    return Section("What was read", " ".join(sentences + summary["notes"]))


def _id_heading(summary: Summary, nameless: str) -> str | None:
    name: str | None = summary["id_column"]
    return nameless if name and is_row_names(name) else name


def _sizes(summary: Summary) -> Section:
    expected, hard = summary["expected_counts"], summary["hard_counts"]
    total, tied = sum(hard), counted(summary["ties"], "subject has", "subjects have")
    lead = (
        "An expected count adds up a class's probabilities. A hard count gives each "
        f"subject wholly to the most probable class. "
        f"{tied if summary['ties'] else 'No subject has'} a tie for that place."
    )
    columns = {
        "Expected count": [number(size, 1) for size in expected],
        "Expected share": [share_text(size / total) for size in expected],
        "Hard count": [count(size) for size in hard],
        "Hard share": [share_text(size / total) for size in hard],
    }
    return Section("Class sizes", lead, class_table("Class", columns))


def _uncertainty(summary: Summary) -> Section:
    ceiling = number(math.log(summary["classes"]))
    measures = [
        (
            "Relative entropy",
            "relative_entropy",
            "higher is surer: 0 to 1, as in Mplus and lcmm",
        ),
        ("Mean normalized entropy", "mean_normalized_entropy", "lower is surer: 0 to 1"),
        ("Mean entropy", "mean_entropy", f"lower is surer: 0 to {ceiling} nats"),
        (
            "Mean modal error",
            "mean_modal_error",
            "lower is surer: expected share mislabelled",
        ),
    ]
    rows = [[name, number(summary[key]), direction] for name, key, direction in measures]
    return Section(
        "How sure the classification is",
        table=Table(["Measure", "Value", "Direction"], rows, last_is_words=True),
    )


def _two_tables(summary: Summary) -> list[Section]:
    def table(key: str, rows_are: str, columns_are: str) -> Table:
        columns = enumerate(zip(*summary[key], strict=True), 1)
        return class_table(
            rows_are, {f"{columns_are} {k}": [*map(number, cells)] for k, cells in columns}
        )

    return [
        Section(
            "Average posterior: P(true class | assigned class)",
            "Each row takes the subjects assigned to a class, and shows where the model "
            "thinks they truly belong. It says how often it expects a label to be right.",
            table("average_posterior", "Assigned class", "True"),
        ),
        Section(
            "Classification matrix: P(assigned class | true class)",
            "Each row takes the true members of a class, and shows where the model expects "
            "them to be assigned. Three-step corrections use this table.",
            table("classification_matrix", "True class", "Assigned"),
        ),
    ]


def _by_class(by_class: Summary) -> Section:
    def spread(key: str, measure: str, low_end: str, high_end: str) -> Spread:
        shares = [None if row[0] is None else row for row in by_class[key]["shares"]]
        return Spread(measure, low_end, high_end, by_class[key]["edges"], shares)

    columns = {"Mean largest": [*map(number, by_class["mean_largest"])]}
    for cut, shares in by_class["share_below"].items():
        columns[f"Below {cut}"] = [*map(share_text, shares)]
    columns["Mean H / log K"] = [*map(number, by_class["mean_normalized_entropy"])]
    return Section(
        "Uncertainty by assigned class",
        "For the subjects assigned to each class: the mean of their largest probabilities, "
        "how many of those fall below a few values, and their mean normalized entropy.",
        class_table("Assigned class", columns),
        [
            spread("largest_histogram", "Largest probability", "unsure", "certain"),
            spread("entropy_histogram", "Normalized entropy", "certain", "unsure"),
        ],
    )


def _most_ambiguous(summary: Summary) -> Section:
    classes = [f"Class {k + 1}" for k in range(summary["classes"])]
    rows = [
        [subject["id"] or NO_ID, str(subject["assigned_class"])]
        + [number(value) for value in (*subject["posterior"], subject["entropy"])]
        for subject in summary["most_ambiguous"]
    ]
    return Section(
        "The most ambiguous subjects",
        "Those whose largest probability is lowest, with their posteriors.",
        Table(
            [
                _id_heading(summary, "Row name") or "Row",
                "Assigned",
                *classes,
                "Entropy, nats",
            ],
            rows,
        ),
    )
