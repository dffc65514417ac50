"""A paragraph for a methods section, with this model's numbers."""

from mixteach.display.numbers import count, number
from mixteach.display.words import counted, series
from mixteach.report.outcome_wording import outcome_methods
from mixteach.report.regression import regression_methods
from mixteach.report.summary import Summary
from mixteach.report.wording import subjects


def methods_paragraph(summary: Summary) -> str:
    everyone = subjects(summary)
    if summary["classes"] == 1:
        return (
            f"The model had one class, which held all of the {everyone}. Classification "
            "uncertainty does not arise, and relative entropy is undefined."
        )
    sentences = [
        f"We assigned {everyone} to the most probable of {summary['classes']} latent "
        "classes, using posterior probabilities that hold the fitted parameters fixed."
    ]
    if absent := summary["left_out"]:
        sentences.append(f"We left out {absent:,} more who had no posterior probabilities.")
    if summary["weight_column"] and summary["weight_type"] != "frequency":
        sentences.append(
            f"The figures that follow are weighted by {summary['weight_column']}."
        )
    if ties := summary["ties"]:
        own = summary["tie_rule"] == "file"
        rule = (
            "the class recorded with the posteriors" if own else "the lowest class number"
        )
        sentences.append(f"{counted(ties, 'tie was', 'ties were')} settled by {rule}.")
    expected = series([number(size, 1) for size in summary["expected_counts"]])
    diagonal = [number(row[k]) for k, row in enumerate(summary["average_posterior"])]
    sentences += [
        f"The numbers assigned were {series([*map(count, summary['hard_counts'])])}, and "
        f"the expected class sizes (sums of posterior probabilities) were {expected}.",
        f"Relative entropy was {number(summary['relative_entropy'])}, defined as "
        "1 − mean(H) / log K, where H is a subject's entropy and K the number of classes, "
        "so that 1 means certain classification.",
        "Among the subjects assigned to each class, the average posterior probability of "
        f"that class was {series(diagonal)}.",
        "The misclassification rate expected under the model was "
        f"{number(summary['mean_modal_error'])}.",
    ]
    if summary["outcome"]:
        sentences += outcome_methods(summary["outcome"])
    if summary["covariates"]:
        sentences += regression_methods(summary["covariates"])
    # What is said of both analyses is said once, after the second.
    return " ".join([*dict.fromkeys(sentences[::-1])][::-1])
