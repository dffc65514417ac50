"""Lessons 08 to 10: mixtures of measurements, concentrations and times to an event."""

from math import exp, log
from statistics import NormalDist

import numpy as np

import mixteach as mt
from mixteach.bank.scenarios import Scenario
from mixteach.bank.setting import Draw, choice, essay, number, problem, worked
from mixteach.exercises.authoring import Question, num, rounded, table, vector

_GAUSSIAN = 1.419  # minus the mean log density of a standard Gaussian


def _first_class(prior: float, y: float, *curves: NormalDist) -> float:
    return float(mt.posterior([prior, 1 - prior], [one.pdf(y) for one in curves])[0])


@problem(8, "One subject under two models")
def two_scales(s: Scenario, draw: Draw) -> Question | None:
    n, prior, low = draw(150, 300, 10), draw(0.3, 0.45, 0.05), draw(0.6, 1.4, 0.1)
    logs = [
        NormalDist(round(low + draw(1.8, 2.1, 0.1), 1), draw(0.3, 0.35, 0.05)),
        NormalDist(low, draw(0.5, 0.6, 0.05)),
    ]
    # Roughly what Gaussians make of such data: the narrow class gives up its tail.
    raw = [
        NormalDist(round(exp(one.mean), 1), round(exp(one.mean) * one.stdev * spread, 1))
        for one, spread in zip(logs, (1.3, 0.85), strict=True)
    ]
    at = round(low + draw(0.8, 1.1, 0.05), 2)
    on_raw, on_logs = _first_class(prior, exp(at), *raw), _first_class(prior, at, *logs)
    if on_raw < 0.8 or not 0.02 < on_logs < 0.25:
        return None
    shares = np.array([prior, 1 - prior])
    total = round(n * shares @ [one.mean for one in logs], 1)
    spread = shares @ np.log([one.stdev for one in logs]) + mt.entropy(shares)
    ell = round(-n * (_GAUSSIAN + spread), 1)
    lead = draw(0.6, 2.4, 0.1) * draw.choice([-1, 1])
    rows = [
        (name, *(f"{num(one.mean)} ({num(one.stdev)})" for one in fit), num(height, 6))
        for name, fit, height in [("y", raw, ell - total - lead), ("log y", logs, ell)]
    ]
    return worked(
        f"{s.opening} Two Gaussians are fitted to the {s.marker} y of {n} {s.many}, and "
        f"again to log y. Both fits give class 1 the prevalence {prior}, and they agree on "
        f"nearly every label. The values of log y add up to {num(total)}."
        + table(("Scale", "Class 1: mean (SD)", "Class 2: mean (SD)", "ℓ"), *rows)
        + f"One {s.one} lies in the gap between the humps, at log y = {at}. The fit to y "
        f"gives that {s.one} a posterior of {on_raw:.3f} for class 1.",
        number("The posterior for class 1 by the fit to log y", on_logs),
        number(
            "BIC of the fit to y minus BIC of the fit to log y, both on the scale of y",
            2 * lead,
            {
                "BIC compared across scales": 2 * (lead + total),
                "Not doubling the log-likelihood": lead,
                "Losing the sign": -2 * lead,
            },
        ),
        choice(
            f"You are asked whether to {s.action}. What do you say?",
            "Sound models disagree here, so get more evidence.",
            "Follow the model that has the lower BIC, and report that one alone.",
            "Follow either model, since they agree on nearly every label.",
            "Bootstrap the better model, and its interval will cover this doubt.",
        ),
        solution=f"On logarithms the densities are {vector(one.pdf(at) for one in logs)}, "
        f"so the posterior is {num(on_logs)}. On the scale of y that fit has ℓ = "
        f"{num(ell, 6)} − {total} = {num(ell - total, 6)}. Both have five parameters, so "
        f"BIC differs by twice the gap in ℓ, {num(2 * lead)}. That is slight, and speaks "
        "of the humps. This posterior rests on the tails, where there are few data.",
    )


@problem(8, "Five runs of EM")
def em_runs(s: Scenario, draw: Draw) -> Question | None:
    n, centre, gain = draw(160, 240, 10), draw(18, 26), draw(5, 11, 0.1)
    one = round(-n * (_GAUSSIAN + log(4)), 1)
    if abs(difference := 3 * log(n) - 2 * gain) < 1.5:
        return None
    poor = [(0.85, centre + 0.6, 3.9), (0.15, centre - 3.4, 2.6)]
    runs = [
        ([(0.4, centre + 3.9, 2.6), (0.6, centre - 2.6, 2.3)], gain),
        (poor, gain - 3.2),
        (poor[::-1], gain - 3.2),
        ([(0.98, centre + 0.1, 4), (0.02, centre - 5.3, 0.02)], gain + draw(0.4, 1.5, 0.1)),
        ([(1 - 1 / n, centre, 3.9), (1 / n, centre + 11, 1e-9)], gain + draw(8, 12, 0.1)),
    ]
    letters = draw.shuffled("PQRST")
    rows = [
        (
            letter,
            *(f"{share:.3f}, {num(mean)}, {sd:g}" for share, mean, sd in fit),
            num(one + height, 6),
        )
        for letter, (fit, height) in zip(letters, runs, strict=True)
    ]
    pairs = [sorted(letters[at : at + 2]) for at in (1, 0, 2, 3)]
    return worked(
        f"Two Gaussians are fitted to the {s.marker} of {n} {s.study}, from five starts. "
        f"One Gaussian has ℓ = {num(one, 6)}."
        + table(("Run", "Class 1: share, mean, SD", "Class 2", "ℓ"), *sorted(rows)),
        choice("Which runs are one fit?", *(" and ".join(pair) for pair in pairs)),
        choice(
            "Which run should stand for two classes?", *(f"Run {one}" for one in letters)
        ),
        number(
            "BIC of that run minus BIC of one Gaussian",
            difference,
            {"AIC for BIC": 6 - 2 * gain, "Not doubling": 3 * log(n) - gain},
        ),
        number(
            "The number of classes that BIC then prefers", 1 + (difference < 0), whole=True
        ),
        solution=f"{' and '.join(pairs[0])} are one local optimum, with switched labels. "
        f"{letters[4]} has collapsed onto one value, and {letters[3]} is a sliver of a few "
        f"values that lie together by chance. {letters[0]} is the best proper fit. It has "
        f"three more parameters than one Gaussian: 3 log {n} − 2 × {gain} = "
        f"{num(difference)}. The lower BIC wins.",
    )


@problem(8, "One round of EM")
def em_round(s: Scenario, draw: Draw) -> Question | None:
    prior, low, sd = draw(0.3, 0.45, 0.05), draw(10, 16), draw(3, 4)
    curves = NormalDist(low + draw(6, 9), sd), NormalDist(low, sd)
    y = low + np.array([draw(-2, 1), draw(3, 5), draw(7, 9), draw(11, 14)])
    tau = np.array([_first_class(prior, value, *curves) for value in y])
    given = tau.round(2)

    def moments(second: float) -> tuple[float, float]:
        weights = [given[0], second, *given[2:]]
        mean = np.average(y, weights=weights)
        return mean, np.average((y - mean) ** 2, weights=weights) ** 0.5

    mean, spread = moments(tau[1])
    return worked(
        f"{s.opening} EM has reached a prevalence of {prior} for class 1. The {s.marker} "
        f"has mean {num(curves[0].mean)} in class 1, mean {low} in class 2, and SD {sd} in "
        "both."
        + table(("Value", *y), ("Posterior for class 1", given[0], "?", *given[2:])),
        number("The missing posterior", tau[1]),
        number(
            "Class 1's mean after the M step",
            mean,
            {"A hard mean for a weighted one": y[tau > 0.5].mean()},
            follows=lambda second: moments(second)[0],
        ),
        number(
            "Class 1's own SD after the M step",
            spread,
            {"A variance for an SD": spread**2},
            follows=lambda second, _: moments(second)[1],
        ),
        solution=f"At {y[1]} the densities are {vector(one.pdf(y[1]) for one in curves)}, "
        f"so the posterior is {num(tau[1])}. With the posteriors as weights, the mean is "
        f"{num(mean)}, and the mean squared distance from it is {num(spread**2)}.",
    )


@problem(8, "The M step, and a likelihood with no maximum")
def derive_m_step(s: Scenario, draw: Draw) -> Question:
    return essay(
        f"{s.opening} The {s.marker} is Gaussian in each class, with its own mean and SD. "
        r"Differentiate the log-likelihood to show that, at a stationary point, $\mu_1 = "
        r"\sum_i \tau_i y_i / \sum_i \tau_i$. Why must this be iterated? Show that the "
        "likelihood has no upper limit, and say what an analyst should do about that.",
        r"$\ell = \sum_i \log(\pi f_1(y_i) + (1-\pi) f_2(y_i))$, with Gaussian densities.",
        r"$\partial \ell / \partial \mu_1 = \sum_i \tau_i (y_i - \mu_1) / \sigma_1^2$, "
        "which is set to 0.",
        "The posteriors depend on the parameters, so the equation does not give the mean.",
        r"With $\mu_1 = y_1$ and $\sigma_1 \to 0$, that subject's density grows without "
        "limit.",
        "Class 2 keeps every other subject's density away from 0, so the product does too.",
        "Use many starts, and set aside collapsed classes and slivers, or constrain the "
        "SDs.",
    )


@problem(9, "A concentration below the limit")
def below_limit(s: Scenario, draw: Draw) -> Question | None:
    dose, volume, hours = draw(2, 8), draw(0.6, 1.2, 0.1), draw(8, 12)
    fast, prior = draw(0.16, 0.3, 0.02), draw(0.3, 0.6, 0.05)
    if not 1.8 < fast * hours / volume < 2.8:
        return None

    def level(clearance: float) -> float:
        return dose / volume * exp(-clearance * hours / volume)

    limit = rounded(level(fast) * draw(1.1, 1.6, 0.1), 2)
    etas, weights = np.array([-0.4, 0, 0.4]), [0.25, 0.5, 0.25]
    below = np.round(
        [
            [NormalDist(log(level(one)), 0.3).cdf(log(limit)) for one in own]
            for own in np.outer([fast, fast * 0.55], np.exp(etas))
        ],
        3,
    )
    f = below @ weights

    def updated(f_fast: float) -> float:
        return prior * f_fast / (prior * f_fast + (1 - prior) * f[1])

    return worked(
        f"In a study of {s.study}, a share {prior} clear {s.substance} fast. After a dose "
        f"D of {dose} mg/kg, the concentration is "
        r"$(D/V) \exp(-CL \cdot t / V)$, "
        f"with V = {volume} L/kg. A fast {s.one} has CL = {fast} exp(η) L/h/kg, and η "
        f"takes three values. One {s.one}'s only sample, at {hours} hours, is below the "
        f"assay's limit of {limit} mg/L. With the assay's noise, that has these chances."
        + table(
            ("η", *etas),
            ("Probability of this η", *weights),
            ("Below the limit, if fast", *below[0]),
            ("Below the limit, if slow", *below[1]),
        ),
        number(
            f"The concentration without noise in a fast {s.one} with η = 0.4, in mg/L",
            own := level(fast * exp(0.4)),
            {"Ignoring the random effect": level(fast)},
        ),
        number(
            "The likelihood of this record under fast",
            f[0],
            {"The value at the best η": below[0, 2], "The value at η = 0": below[0, 1]},
        ),
        number(
            "The posterior for fast",
            updated(f[0]),
            {"Dropping the sample": prior},
            follows=lambda _, f_fast: updated(f_fast),
        ),
        choice(
            "An analyst drops every sample that is below the limit. What is the likely "
            "harm?",
            "Too few seem fast, and the fast clearance seems too low.",
            "Too many seem fast, and the fast clearance seems too high.",
            "Too few seem fast, and the fast clearance seems too high.",
            "The estimates are less precise, but have no bias.",
        ),
        solution=f"CL = {num(fast * exp(0.4))}, which gives {num(own)} mg/L. Averaging "
        f"over η gives {num(f[0])} under fast and {num(f[1])} under slow, so the posterior "
        f"is {num(updated(f[0]))}. Low values come mostly from the fastest subjects, and "
        "dropping them removes the evidence of that class.",
    )


@problem(9, "Referee a study of clearance")
def referee_clearance(s: Scenario, draw: Draw) -> Question:
    return essay(
        f"Some {s.study} clear {s.substance} fast, with a half-life near 3 hours, and some "
        "slowly. A protocol says:\n\n“We will sample at 5 and 15 minutes after an "
        f"injection, and a few {s.many} at 24 hours. Values below the assay's limit will "
        "be deleted. Each class's density will be evaluated at the subject's best-fitting "
        "η. Should the posteriors stay near the prevalence, we will recruit "
        f"{draw(100, 300, 50)} more {s.many}, which will make every class "
        "certain.”\n\nExplain its faults, and improve it.",
        "Such early samples show the volume, and hardly the clearance. Sample hours later.",
        "Values below the limit come mostly from fast subjects, so deleting them biases.",
        "Each should contribute the probability of being below the limit.",
        "The density must average over η. The best η flatters a class that seldom has it.",
        "More subjects sharpen the estimates, but not the evidence in one subject's "
        "record.",
        "Where the classes' clearances overlap, even perfect sampling leaves doubt.",
    )


@problem(10, "A prediction of risk")
def risk_prediction(s: Scenario, draw: Draw) -> Question | None:
    marker, now, ahead = draw(0.4, 0.8, 0.05), draw(2, 4), draw(2, 4)
    shape, scales = draw(1.2, 2, 0.2), np.array([draw(4, 7), draw(14, 22)])
    alive, later = (np.exp(-((t / scales) ** shape)) for t in (now, now + ahead))
    tau, risks = mt.posterior([marker, 1 - marker], alive), 1 - later / alive
    if abs(tau[0] - 0.5) < 0.05:
        return None
    return worked(
        f"{s.opening} A joint model describes the {s.marker} and the years to {s.event}. "
        r"The chance of no event by time t is $S(t) = \exp(-(t/b)^a)$, "
        f"with a = {shape}, and b = {scales[0]} in class 1 and {scales[1]} in class 2. The "
        f"prior and the measurements so far give one {s.one} the probability {marker} of "
        f"class 1. That leaves out one fact: at year {now}, there has been no event.",
        number(
            "The posterior for class 1, from the whole record so far",
            tau[0],
            {"Censoring read as no information": marker},
        ),
        number(
            f"The risk of the event in the next {ahead} years, if in class 1",
            risks[0],
            {"The risk from year 0": 1 - later[0], "Not conditioning": alive[0] - later[0]},
        ),
        number(
            f"This {s.one}'s risk of the event in those years",
            tau @ risks,
            {"The modal class alone": risks[tau.argmax()]},
            follows=lambda first, risk: first * risk + (1 - first) * risks[1],
        ),
        choice(
            "What would a prediction from the modal class alone do here?",
            "Overstate the risk, by ignoring the other class.",
            "Understate the risk, by ignoring the other class.",
            "Give the same risk, with too narrow an interval.",
            "Give the same risk, since that class is the likelier.",
            right=int(tau.argmax()),
        ),
        solution=f"S({now}) is {vector(alive)} and S({now + ahead}) is {vector(later)}. "
        f"Weighting {marker} and {num(1 - marker)} by S({now}) gives {vector(tau)}. The "
        f"classes' risks are 1 − S({now + ahead})/S({now}) = {vector(risks)}, and their "
        f"average by the posterior is {num(tau @ risks)}.",
    )


@problem(10, "Joining late, and leaving early")
def derive_late_entry(s: Scenario, draw: Draw) -> Question:
    return essay(
        f"{s.opening} In a joint model, class g has prevalence π_g at birth, density "
        f"f_g(y) for the repeated {s.marker}, and hazard h_g and survival S_g for the age "
        f"at {s.event}. A {s.one} can join only if free of the event. One joins at age a "
        "and leaves at age t, with d = 1 for the event and d = 0 for censoring. Derive "
        f"this {s.one}'s likelihood, stating what you assume. What goes wrong if the late "
        "entry is ignored? What more would a growth mixture, with no event, assume?",
        "Given the class, the measurements and the event are independent.",
        r"Followed from birth, it would be $\sum_g \pi_g f_g(y) h_g(t)^d S_g(t)$.",
        r"Entry is conditional on no event by age a, so divide by $\sum_g \pi_g S_g(a)$.",
        "Otherwise the years before entry count as survived at risk, so early hazards seem "
        "too low, or the frail class too rare.",
        "That dropping out says nothing more about the class than the measurements do.",
    )
