"""What the report says about an outcome: its section, and its part of the methods."""

import math
from collections.abc import Callable

from mixteach.curriculum import LESSONS
from mixteach.display.numbers import UNDEFINED, number, p_text, ratio_text
from mixteach.display.words import counted
from mixteach.report.intervals import basis_sentence
from mixteach.report.layout import Section, Table
from mixteach.report.summary import Summary

Show = Callable[[float | None], str]


def outcome_section(outcome: Summary) -> Section:
    low, high = outcome["range"]
    within = f" in {outcome['clusters']:,} clusters" if outcome["clusters"] else ""
    lead = (
        f"From {counted(outcome['n'], 'subject')}{within} with a value, ranging from "
        f"{low:,.7g} to {high:,.7g}; {outcome['missing']:,} had none. Hard "
        f"{_what(outcome)} use the labels, and weighted ones the posteriors: both only "
        "describe, and usually shrink the differences between classes. BCH corrects for "
        "classification error. "
        f"See {LESSONS[11]}."
    )
    if outcome["risk_ratios"]:
        lead += " Below the risks are their differences (−) and ratios (/)."
    points = [("Test", _test(outcome))]
    points += [("Note", note) for note in outcome["notes"]]
    points += [("Assumption", outcome["assumption"]), ("Limit", outcome["limit"])]
    title = f"Class {_what(outcome)} of {outcome['name']}"
    return Section(title, lead, _table(outcome), points=[p for p in points if p[1]])


def _what(outcome: Summary) -> str:
    return "risks" if outcome["binary"] else "means"


def _number_format(outcome: Summary) -> Show:
    """Enough decimals to show both the means and what separates them."""
    known = [mean for mean in outcome["weighted"] if mean is not None]
    size = max(map(abs, known), default=0) or 1
    gap = max(known, default=0) - min(known, default=0)
    # A gap that is lost in the noise earns no digits.
    gap = max(gap, min(filter(None, outcome["bch_standard_errors"] or ()), default=0))
    decimals = max(2, 2 - math.floor(math.log10(gap if gap > size * 1e-6 else size)))
    return lambda x: f"{x:.4g}" if x and decimals > 8 else number(x, min(decimals, 8))


def _table(outcome: Summary) -> Table:

    show, intervals = _number_format(outcome), outcome["bch_intervals"]
    nothing = [None] * len(outcome["hard"])
    header = ["Class", "Hard", "Weighted", "BCH"] + ["95% interval"] * bool(intervals)

    def between(ends: list[float | None] | None, write: Show) -> list[str]:
        if ends is None:
            return []
        low, high = ends
        if low is None:
            return [UNDEFINED]
        return [f"{write(low)} to {'∞' if high is None else write(high)}"]

    def ratio(value: float | None) -> str:
        return UNDEFINED if value is None else ratio_text(value)

    means = zip(
        outcome["hard"], outcome["weighted"], outcome["bch"] or nothing, strict=True
    )
    rows = [
        [str(k + 1), *map(show, three), *between((intervals or nothing)[k], show)]
        for k, three in enumerate(means)
    ]
    for key, sign, write in (("contrasts", "−", show), ("risk_ratios", "/", ratio)):
        for pair in outcome[key] or ():
            name = f" {sign} ".join(map(str, pair["classes"]))
            rows.append(
                [name, "", "", write(pair["estimate"]), *between(pair["interval"], write)]
            )
    return Table(header, rows)


def _test(outcome: Summary) -> str:

    if outcome["p_value"] is None:
        return ""
    verdict = "evidence of a" if outcome["p_value"] < 0.05 else "no clear evidence of a"
    return (
        f"{outcome['test']} of equal {_what(outcome)} gives {p_text(outcome['p_value'])}: "
        f"{verdict} difference between the classes. It compares the assigned classes, "
        "which cannot differ unless the true ones do."
    )


def outcome_methods(outcome: Summary) -> list[str]:

    if not outcome.get("bch"):
        return []
    sentences = [
        f"Class {_what(outcome)} of {outcome['name']} (n = {outcome['n']:,}) were "
        "corrected for classification error by the BCH three-step method, assuming that, "
        "given the class, it is independent of the data used to classify."
    ]
    if outcome["p_value"] is not None:
        sentences.append(
            f"The assigned classes were compared by {outcome['test']} "
            f"({p_text(outcome['p_value'])})."
        )
    if outcome["clusters"]:
        sentences.append(f"Variances allowed for the {outcome['clusters']:,} clusters.")
    given = bool(outcome["bch_intervals"])
    return [*sentences, basis_sentence(outcome["conditional"], given)]
