"""Lessons 01 to 05: from the prevalence to the doubt about one subject."""

from math import exp, log, log10

import numpy as np

import mixteach as mt
from mixteach.bank.scenarios import Scenario
from mixteach.bank.setting import Draw, choice, essay, number, problem, worked
from mixteach.exercises.authoring import Question, entropy_working, num, table, vector


@problem(1, "A claimed prevalence")
def seen_labels(s: Scenario, draw: Draw) -> Question | None:
    n, k, claim = draw(60, 140, 5), draw(12, 45), draw(0.15, 0.45, 0.05)

    def gain(share: float) -> float:
        return k * log(share / claim) + (n - k) * log((1 - share) / (1 - claim))

    if not 2 < (d := gain(k / n)) < 7 or k / n > 0.45:
        return None
    return worked(
        f"{s.opening} By {s.gold}, {k} of {n} {s.many} are found to be in class 1. An "
        f"earlier report put its prevalence π at {claim}.",
        number(
            "The maximum-likelihood estimate π̂",
            k / n,
            {"Odds for a probability": k / (n - k)},
        ),
        number(
            f"The difference in log-likelihood, d = ℓ(π̂) − ℓ({claim})",
            d,
            {"Logarithms to base 10": d * log10(exp(1)), "A ratio for its log": exp(d)},
            follows=gain,
        ),
        choice(
            "What does exp(d) say?",
            "How many times as probable these labels are under π̂ as under the claim.",
            "How many times as probable π̂ is as the claim, given these labels.",
            "How many times as large the true prevalence is as the one that was claimed.",
            "The odds against getting these labels by chance if the claim is right.",
        ),
        choice(
            f"The {s.many} turn out to come from 15 {s.clusters}, whose members tend to "
            "share a class. What follows?",
            "The labels are not independent, so d overstates the evidence.",
            "The labels are not independent, so d understates the evidence.",
            "Class 1 is counted too often, so π̂ is bound to be too high.",
            "Nothing, since every label was seen without any error.",
        ),
        solution=f"π̂ = {k}/{n} = {num(k / n)}. Then d = {k} log({num(k / n)}/{claim}) + "
        f"{n - k} log({num(1 - k / n)}/{num(1 - claim)}) = {num(d)}. A likelihood is a "
        "probability of the data, not of π. Its product counts each label as fresh "
        "evidence, which related subjects are not.",
    )


@problem(1, "The estimate when labels are seen")
def derive_prevalence(s: Scenario, draw: Draw) -> Question:
    return essay(
        f"{s.opening} By {s.gold}, k of n {s.many} are found to be in class 1, where 0 < k "
        "< n. Write down the likelihood of the prevalence π, with its assumptions. Derive "
        "the estimate, and show that it is a maximum. Why is the likelihood's tiny value "
        "there no sign of a poor fit?",
        r"$L(\pi) = \pi^k (1-\pi)^{n-k}$, with or without a binomial coefficient.",
        "The labels are independent, and one prevalence holds for all.",
        r"The score is $\frac{k}{\pi} - \frac{n-k}{1-\pi}$, which is 0 at $\pi = k/n$.",
        r"Its derivative, $-\frac{k}{\pi^2} - \frac{n-k}{(1-\pi)^2}$, is negative.",
        "Any one long sequence of labels is improbable. Only ratios of likelihoods count.",
    )


@problem(2, "The estimate when labels are hidden")
def derive_score(s: Scenario, draw: Draw) -> Question:
    return essay(
        f"{s.opening} Nobody sees which. For {s.one} i of n, the {s.marker} has the known "
        "densities f_{1i} and f_{2i} under the two classes, and τ_i is the posterior for "
        "class 1. Write down the log-likelihood ℓ of the prevalence π, and show that\n\n"
        r"$$\frac{d\ell}{d\pi} = \frac{\sum_i (\tau_i - \pi)}{\pi (1 - \pi)}.$$"
        "\n\nWhat does that say about an estimate between 0 and 1? Show that ℓ is concave, "
        "and say when it is flat.",
        r"$\ell = \sum_i \log m_i$, where $m_i = \pi f_{1i} + (1-\pi) f_{2i}$.",
        r"The score is $\sum_i (f_{1i} - f_{2i}) / m_i$.",
        r"Puts $f_{1i}/m_i = \tau_i/\pi$ and $f_{2i}/m_i = (1-\tau_i)/(1-\pi)$, and "
        "simplifies.",
        "The estimate equals the mean posterior, not the share of assigned labels.",
        r"The second derivative is $-\sum_i (f_{1i} - f_{2i})^2 / m_i^2 \le 0$.",
        "It is flat when each subject's two densities are equal: the data say nothing of "
        "π.",
    )


@problem(2, "Which way the estimate moves")
def hidden_labels(s: Scenario, draw: Draw) -> Question | None:
    prior = draw(0.2, 0.4, 0.05)
    pairs = [(draw(0.1, 1.6, 0.1), draw(0.1, 0.9, 0.1)) for _ in range(3)]
    f = np.array(draw.shuffled([*pairs, (draw(0.2, 1.4, 0.1),) * 2]))
    shares, silent = [prior, 1 - prior], f[:, 0] == f[:, 1]
    ell, score = mt.log_likelihood(shares, f), float(mt.score(prior, f))
    if silent.sum() > 1 or abs(score) < 1 or ell > -1:
        return None
    tau = mt.posterior(shares, f)[:, 0]
    return worked(
        f"{s.opening} Nobody sees which. These are the densities of the {s.marker} of four "
        f"{s.many}. A search for the prevalence of class 1 has reached π = {prior}."
        + table((s.one.capitalize(), *"PQRS"), ("f_1", *f[:, 0]), ("f_2", *f[:, 1])),
        number(
            "The log-likelihood there",
            ell,
            {
                "Keeping only the larger density": np.log(f.max(axis=1)).sum(),
                "Swapping the two classes": mt.log_likelihood(shares[::-1], f),
            },
        ),
        number("The score, dℓ/dπ", score, {"Losing the sign": -score}),
        number(
            "The next value of π, if the search sets it to the mean posterior",
            tau.mean(),
            {"Counting labels": (tau > 0.5).mean()},
            follows=lambda _, score: prior + prior * (1 - prior) * score / 4,
        ),
        choice(
            "Whose removal would leave the maximum-likelihood estimate where it is, "
            "whatever the others' densities?",
            *(f"{s.one.capitalize()} {letter}" for letter in "PQRS"),
            right=int(silent.argmax()),
        ),
        solution=f"The marginal densities m are {vector(f @ shares)}, and their logarithms "
        f"add to {num(ell)}. The score is Σ (f_1 − f_2)/m = {num(score)}. The posteriors "
        f"are {vector(tau)}, with mean {num(tau.mean())}. A subject with equal densities "
        "adds 0 to the score at every π.",
    )


@problem(3, "From a measurement to a decision")
def decision(s: Scenario, draw: Draw) -> Question | None:
    low, sd, prior = draw(12, 20), draw(3, 5), draw(0.05, 0.25, 0.01)
    high, y = low + draw(6, 10), low + draw(4, 8)
    needless, missed = draw(1, 4), draw(3, 9)
    z1, z2 = (y - high) / sd, (y - low) / sd
    ratio = exp((z2**2 - z1**2) / 2)

    def updated(ratio: float) -> float:
        return prior * ratio / (prior * ratio + 1 - prior)

    tau, bar = updated(ratio), needless / (needless + missed)
    if ratio < 1.5 or not 0.15 < tau < 0.47 or bar >= 0.5 or abs(tau - bar) < 0.04:
        return None
    return worked(
        f"{s.opening} Class 1 has prevalence {prior}. The {s.marker} is Gaussian, with "
        f"mean {high} in class 1, mean {low} in class 2, and SD {sd} in both. One {s.one} "
        f"has the value {y}. You must decide whether to {s.action}. Doing so for class 2 "
        f"costs {needless}, failing to for class 1 costs {missed}, and a right choice "
        "costs nothing.",
        number("The likelihood ratio f_1 / f_2", ratio, {"Upside down": 1 / ratio}),
        number(
            "The posterior for class 1",
            tau,
            {
                "Ignoring the prior": ratio / (1 + ratio),
                "Odds for a probability": tau / (1 - tau),
            },
            follows=updated,
        ),
        number(
            "The posterior above which acting has the lower expected cost",
            bar,
            {"The two costs exchanged": 1 - bar, "Ignoring the costs": 0.5},
        ),
        choice(
            "What should you do, and why?",
            "Act: the expected cost of not acting is the larger.",
            "Do not act: the expected cost of acting is the larger.",
            "Act: the record is more likely under class 1 than class 2.",
            "Do not act: class 2 is the more probable class.",
            right=tau < bar,
        ),
        number(
            "The prevalence at which this record would leave the two choices level",
            even := needless / (needless + missed * ratio),
            {"Ignoring the costs": 1 / (1 + ratio)},
            follows=lambda ratio, _, bar: bar / (bar + (1 - bar) * ratio),
        ),
        solution=f"The value lies {num(z1)} and {num(z2)} SDs from the means, so the ratio "
        f"is exp(({num(z2**2)} − {num(z1**2)})/2) = {num(ratio)}. The posterior odds are "
        f"{prior}/{num(1 - prior)} × {num(ratio)}, a probability of {num(tau)}. Act above "
        f"{needless}/({needless} + {missed}) = {num(bar)}. The choices are level when the "
        f"prior odds are ({needless}/{missed})/{num(ratio)}, a prevalence of {num(even)}.",
    )


@problem(3, "A colleague's rule")
def referee_rule(s: Scenario, draw: Draw) -> Question:
    return essay(
        f"{s.opening} A colleague writes:\n\n“Class 1 has prevalence "
        f"{draw(0.04, 0.12, 0.01)}. We put each {s.one} in the class under which the "
        f"{s.marker} had the larger density, and capped any density above 1 at 1. The "
        f"share so labelled, {draw(0.22, 0.31, 0.01)}, updates the prevalence. Our "
        f"clearest case has densities of 10^{{−{draw(9, 14)}}} and 10^{{−{draw(25, 40)}}}. "
        f"We advise that staff {s.action} whenever class 1 is the more probable.”\n\n"
        "Explain five faults, and say what should be done about each.",
        "The larger density ignores the prevalence. Compare prior × density.",
        "A density is no probability and may exceed 1. Capping distorts the ratio: do not.",
        "Counting labels drops the doubt. Maximise the hidden-label likelihood.",
        "The “clearest” record fits neither class. Check it, and distrust its posterior.",
        "One half is the threshold only for equal costs. Set it from the two errors' "
        "costs.",
    )


@problem(4, "How sure is this label?")
def one_assignment(s: Scenario, draw: Draw) -> Question | None:
    rare, middle = draw(0.1, 0.2, 0.05), draw(0.25, 0.35, 0.05)
    prior = draw.shuffled([rare, middle, round(1 - rare - middle, 2)])
    f = [draw(0.02, 0.3, 0.01) for _ in prior]
    tau = mt.posterior(prior, f)
    least, second, top = np.sort(tau)
    if not 0.52 < top < 0.8 or second < 1.5 * least:
        return None
    even = draw.random() < 0.5
    rest = (
        "split equally between the other two classes" if even else "all in one other class"
    )
    return worked(
        f"Three classes are fitted to the {s.marker} of {s.study}. The densities are those "
        f"of one {s.one}'s record."
        + table(("Class", 1, 2, 3), ("Prevalence", *prior), ("Density", *f)),
        number(
            "The modal class",
            int(tau.argmax()) + 1,
            {"Ignoring the prior": int(np.argmax(f)) + 1},
            whole=True,
        ),
        number("The probability that it is wrong", 1 - top, {"The maximum itself": top}),
        number(
            "The entropy, in nats",
            nats := float(mt.entropy(tau)),
            {"Bits for nats": nats / log(2), "Normalized": nats / log(3)},
        ),
        choice(
            f"Another {s.one} has the same largest posterior, with the rest {rest}. What "
            "does that one have?",
            "The same modal error, and a higher entropy.",
            "The same modal error, and a lower entropy.",
            "A higher modal error, and a higher entropy.",
            "The same modal error, and the same entropy.",
            right=not even,
        ),
        solution=f"Prevalence × density, divided by its total, is {vector(tau)}. The error "
        f"is 1 − {num(top)}, and {entropy_working(tau)}. The error reads the largest entry "
        "alone. Entropy rises as the rest is spread more evenly.",
    )


@problem(4, "What a posterior leaves out")
def explain_posterior(s: Scenario, draw: Draw) -> Question:
    top = draw(0.88, 0.96, 0.01)
    nats = f"{mt.entropy([top, 1 - top]):.2f}"
    return essay(
        f"{s.opening} A model of repeated {s.marker} and of the time to {s.event} is "
        f"fitted to {draw(35, 60, 5)} {s.many}. Its report says:\n\n“A has a posterior of "
        f"{top} for class 1, which allows for every source of doubt. A's entropy is "
        f"{nats}, so that is the chance of a wrong label. A new {s.one} with A's first "
        f"measurement would also get {top}. B is at exactly 0.5, and the program's label "
        "of class 1 tips the balance.”\n\nCorrect each claim, with reasons.",
        "The posterior holds the estimates fixed, and so few subjects leave them "
        "uncertain.",
        "It also takes the model as true, with its number of classes and their shapes.",
        "Entropy is no probability. The chance of a wrong label is 1 minus the posterior.",
        "A's posterior conditions on the whole record. One measurement gives another.",
        "A tie is broken by a rule, which should be stated and is no evidence.",
    )


@problem(5, "The range of entropy")
def prove_bound(s: Scenario, draw: Draw) -> Question:
    return essay(
        f"K classes are fitted to {s.study}. One {s.one} has the posteriors τ_1 to τ_K, "
        "all "
        r"above 0, and the entropy $H = -\sum_g \tau_g \log \tau_g$. Using "
        r"$\log x \le x - 1$, prove that $0 \le H \le \log K$. Allowing zeros, say which "
        "posteriors reach each end. A colleague calls anyone below half of log K “well "
        "classified”. Does the bound support that?",
        r"Each $\tau_g \le 1$, so no term is negative and $H \ge 0$.",
        r"Puts $x = 1/(K \tau_g)$, multiplies by $\tau_g$, and adds over the classes.",
        r"The left side is $H - \log K$, and the right is $\sum_g (1/K - \tau_g) = 0$.",
        "With 0 log 0 = 0, one certain class gives 0. Only equal posteriors give log K.",
        "No: it gives the ends of a scale. What is good enough depends on the purpose.",
    )


@problem(5, "What the largest posterior leaves open")
def entropy_limits(s: Scenario, draw: Draw) -> Question:
    k, top = int(draw(3, 6)), draw(0.55, 0.9, 0.01)
    least = float(mt.entropy([top, 1 - top]))
    most = least + (1 - top) * log(k - 1)
    return worked(
        f"A paper fits {k} classes to {s.study}. For one {s.one}, it gives only the "
        f"largest posterior, {top}.",
        number("The least entropy that this allows, in nats", least, {"The bound": 0}),
        number("The greatest, in nats", most, {"The bound": log(k)}),
        number(
            "That greatest entropy, normalized",
            most / log(k),
            {"Dividing by K for log K": most / k, "The reversed scale": 1 - most / log(k)},
            follows=lambda _, most: most / log(k),
        ),
        choice(
            "A second run finds the same fit, with its classes in another order. What may "
            f"change for this {s.one}?",
            "The number of the modal class, and nothing else.",
            "The number of the modal class, and the entropy.",
            "The modal error and the entropy, but not the class.",
            "The normalized entropy, and nothing else.",
        ),
        solution=f"With the rest in one class, {entropy_working([top, 1 - top])}. "
        f"Spreading it evenly over {k - 1} adds {num(1 - top)} log {k - 1}, which makes "
        f"{num(most)}. Divide by log {k} to normalize. Another order only rearranges the "
        "terms.",
    )
