"""Who is in each class: covariates' odds ratios, and what the report says about them."""

from typing import Any

from mixteach.curriculum import LESSONS
from mixteach.display.numbers import odds_ratio_format, p_text
from mixteach.display.words import counted, series
from mixteach.posteriors import Posteriors
from mixteach.report.intervals import basis_sentence, limit, why_no_interval
from mixteach.report.layout import Section, Table
from mixteach.report.summary import Summary, plain

TITLE = "Who is in each class"
ASSUMPTION = (
    "The correction and the test assume that the covariates act on the record only through "
    "the class. If one played a part in the fit, or changes the record within a class, "
    "neither is valid, and the correction can enlarge a false effect."
)
_FIGURES = (
    "coefficient",
    "standard_error",
    "odds_ratio",
    "hard_coefficient",
    "hard_standard_error",
    "hard_odds_ratio",
)
_ESTIMATED = (
    "terms",
    "n",
    "missing",
    "clusters",
    "effects",
    "p_value",
    "assumption",
    "conditional",
    "limit",
)


def covariate_effects(posteriors: Posteriors, source: Any) -> Summary | None:
    """If their `source` is one of our fits, the intervals include its uncertainty."""
    if not posteriors.covariates:
        return None
    # These load SciPy, which a plain report does not need.
    from mixteach.inference.odds_ratios import OPEN_ENDED
    from mixteach.inference.regression import Separation, regress
    from mixteach.inference.resampling import is_fit

    fit = source if is_fit(source) else None
    names = [one.name for one in posteriors.covariates]
    try:
        result = regress(posteriors, fit)
    except Separation as error:
        return dict.fromkeys(_ESTIMATED) | {"names": names, "notes": [str(error)]}
    withheld = "" if fit else why_no_interval(posteriors)
    table = result.to_frame().reset_index()
    effects = [
        {
            "class": 2 + place // len(result.terms),
            "term": row["term"],
            **{key: plain(row[key]) for key in _FIGURES},
            "interval": None if withheld else plain([row["low"], row["high"]]),
        }
        for place, row in enumerate(table.to_dict("records"))
    ]
    return {
        "names": names,
        "terms": list(result.terms),
        "n": result.n,
        "missing": result.missing,
        "clusters": result.clusters or None,
        "effects": effects,
        "p_value": result.p_value,
        "assumption": ASSUMPTION,
        "conditional": result.conditional,
        "limit": withheld or limit(result.conditional),
        "notes": [OPEN_ENDED] * result.open_ended,
    }


def regression_section(found: Summary) -> Section:

    notes = [("Note", note) for note in found["notes"]]
    if not found["effects"]:
        return Section(TITLE, "No odds ratio can be given.", points=notes)
    within = f" in {found['clusters']:,} clusters" if found["clusters"] else ""
    lead = (
        f"From {counted(found['n'], 'subject')}{within} with every covariate; "
        f"{found['missing']:,} lacked one. Each odds ratio is for that class against class "
        "1, with the other covariates held equal; a number's is for a rise of 1. Hard "
        "labels usually pull it towards 1, and the ML three-step corrects for that. "
        f"See {LESSONS[16]}"
    )
    rows = []
    for place, effect in enumerate(found["effects"]):
        if place % len(found["terms"]):  # an intercept is no odds ratio
            show = odds_ratio_format(effect["hard_standard_error"])
            figures = (
                effect["hard_odds_ratio"],
                effect["odds_ratio"],
                *(effect["interval"] or ()),
            )
            hard, ratio, *ends = ("∞" if x is None else show(x) for x in figures)
            name = f"{effect['class']}, {effect['term']}"
            rows.append([name, hard, ratio, *[" to ".join(ends)] * bool(ends)])
    header = ["Class, covariate", "Hard", "Three-step", "95% interval"][: len(rows[0])]
    verdict = "evidence" if found["p_value"] < 0.05 else "no clear evidence"
    test = (
        f"Wald's test that no covariate has any effect gives {p_text(found['p_value'])}: "
        f"{verdict} of one. It uses the assigned classes, which cannot depend on the "
        "covariates unless the true ones do."
    )
    points = [("Test", test), *notes]
    points += [("Assumption", found["assumption"]), ("Limit", found["limit"])]
    return Section(TITLE, lead, Table(header, rows), points=points)


def regression_methods(found: Summary) -> list[str]:
    if not found["effects"]:
        return []
    sentences = [
        f"Class membership was regressed on {series(found['names'])} (n = {found['n']:,}) "
        "by the ML three-step multinomial logistic model, assuming that, given the class, "
        "the covariates are independent of the data used to classify."
    ]
    if found["clusters"]:
        sentences.append(f"Its variances allowed for the {found['clusters']:,} clusters.")
    given = bool(found["effects"][0]["interval"])
    return [*sentences, basis_sentence(found["conditional"], given)]
