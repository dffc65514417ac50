"""Lessons 06, 07 and 11 to 13: a whole sample's labels, and what is done with them."""

from math import log

import numpy as np

import mixteach as mt
from mixteach.bank.scenarios import Scenario
from mixteach.bank.setting import Draw, choice, essay, number, problem, worked
from mixteach.exercises.authoring import Question, num, table, vector


@problem(6, "Find the fault in this report")
def audit_report(s: Scenario, draw: Draw) -> Question | None:
    high = [draw(0.55, 0.95, 0.05) for _ in range(2)]
    low = [draw(0.05, 0.45, 0.05) for _ in range(3)]
    first = np.array(draw.shuffled(high + low))
    tau = np.column_stack([first, 1 - first])
    error, sharp = mt.modal_error(tau).mean(), mt.relative_entropy(tau)
    lines = [  # what is reported, its value, and what a slip makes of it
        ("Expected count of class 1", first.sum(), sum(high)),
        ("Mean modal error", error, sum(low) / 3),
        ("Relative entropy (1 is best)", sharp, 1 - sharp),
        ("Mean posterior for class 1 of those assigned to it", sum(high) / 2, first.mean()),
    ]
    if min(abs(right - wrong) for _, right, wrong in lines) < 0.04:
        return None
    fault = draw.randrange(4)
    name, right, wrong = lines[fault]
    report = [(one[0], f"{one[1 + (at == fault)]:.3f}") for at, one in enumerate(lines)]
    return worked(
        f"{s.opening} Five {s.many} have the posteriors {vector(first)} for class 1. One "
        "line of this report on them is wrong." + table(("Summary", "Reported"), *report),
        choice("Which line?", *(one[0] for one in lines), right=fault),
        number("Its right value", right, {"The reported value": wrong}),
        number(
            f"The share of class 1's expected count that lies with {s.many} labelled 2",
            lost := sum(low) / first.sum(),
            {"Confusing the two tables": sum(low) / 3},
        ),
        choice(
            f"Every class is later settled by {s.gold}, and all five labels prove right. "
            "What does that say of the mean modal error?",
            "Little: five labels hardly test an expected rate.",
            "It was miscalculated, since it should equal the observed rate.",
            "The model is wrong, since it promised that some labels would fail.",
            "It was only an upper limit, which the observed rate cannot pass.",
        ),
        solution=f"The four values are {vector(one[1] for one in lines)}, so “{name}” is "
        f"wrong. Those labelled 2 hold {num(sum(low))} of class 1's {num(first.sum())}, "
        f"which is {num(lost)}. Five right labels have probability "
        f"{num(tau.max(axis=1).prod(), 2)} under the model, so they do not refute it.",
    )


@problem(6, "Referee a results paragraph")
def referee_entropy(s: Scenario, draw: Draw) -> Question:
    sharp = draw(81, 86)
    return essay(
        f"A paper fits three classes to {draw(300, 600, 20)} {s.study}, and says only this "
        f"about its classification:\n\n“Relative entropy was 0.{sharp}, so {sharp}% of the "
        f"{s.many} were classified correctly, the model fits well, and the three classes "
        f"are real. The smallest class contains exactly {draw(24, 40)} {s.many}.”\n\nAs "
        "its referee, explain what is wrong, and say what else should be reported.",
        "Relative entropy is 1 − mean(H)/log K, and no share of right labels.",
        "It measures sharpness under the model. A wrong model can be sharp.",
        "It cannot show that classes exist: one skewed population can give sharp ones.",
        "That is a count of labels. The expected count, Σ τ, differs, and neither is "
        "exact.",
        "Asks for figures by class, as a small class can be poor under a good average.",
        "Asks for the spread of the largest posteriors, or how many subjects are doubtful.",
    )


@problem(7, "Referee a methods paragraph")
def referee_labels(s: Scenario, draw: Draw) -> Question:
    return essay(
        f"{s.opening} A paper says:\n\n“Classes were fitted to the {s.marker} (relative "
        f"entropy {draw(0.55, 0.66, 0.01)}). Each {s.one} was given the modal class, and "
        f"the {s.outcome} was compared by a t-test (p = {draw(0.06, 0.14, 0.01)}), so the "
        "classes do not differ in it. Weighting by the posteriors, which removes any bias "
        f"from misclassification, gave a smaller difference still. The {s.marker} differed "
        "greatly between the classes (p < 0.001), which validates them.”\n\nAs its "
        "referee, explain what is wrong, and ask for a better analysis.",
        "At this entropy many labels are wrong, so each labelled group mixes both classes.",
        "That usually shrinks the difference, so the test cannot show that there is none.",
        "The t-test takes the labels as known, so its interval is not one for the classes.",
        "Weighting corrects nothing. It usually shrinks a difference more than labels do.",
        "The marker made the classes, so comparing it is circular. It is not external.",
        "Asks for BCH, the ML three-step or the outcome in the model, with an interval.",
    )


@problem(7, "What labels and weights do to a difference")
def shrinkage(s: Scenario, draw: Draw) -> Question:
    first = np.array([draw(0.85, 0.95, 0.05), draw(0.55, 0.7, 0.05), draw(0.05, 0.2, 0.05)])
    n = np.array([draw(40, 80, 10), draw(40, 80, 10), draw(150, 250, 10)])
    low, gap = draw(6, 14), draw(6, 12)
    z = low + gap * first
    hard = np.average(z[:2], weights=n[:2])
    soft = [np.average(z, weights=n * share) for share in (first, 1 - first)]
    return worked(
        f"{s.opening} The model is right, and gives three values of the posterior. The "
        f"{s.outcome} is external, and depends on the class alone. Its true mean is "
        f"{low + gap} in class 1 and {low} in class 2. Work out what each analysis expects."
        + table(("Posterior for class 1", *first), (s.many.capitalize(), *n)),
        number(
            f"The mean outcome of the {s.many} labelled 1",
            hard,
            {"A likely class treated as a known one": low + gap},
        ),
        number(
            "The difference of means, class 1 − class 2, by hard labels",
            hard - z[2],
            {"The true difference": gap},
            follows=lambda hard: hard - z[2],
        ),
        number(
            "That difference by posterior weights",
            soft[0] - soft[1],
            {"Weighting taken for a correction": gap},
        ),
        choice(
            f"With a hundred times as many {s.many}, what happens to the two differences?",
            "Both settle on values that are too small.",
            "Both approach the true difference, as the errors cancel.",
            "The weighted one alone approaches the true difference.",
            "The hard one alone approaches the true difference.",
        ),
        solution=f"A group with posterior τ has the mean {low} + {gap}τ: {vector(z)}. The "
        f"first two groups are labelled 1, with mean {num(hard)}, against {num(z[2])}. "
        f"With the weights nτ and n(1 − τ), the means are {num(soft[0])} and "
        f"{num(soft[1])}. Neither difference depends on the size of the sample.",
    )


@problem(11, "Correct a difference of means")
def correct_means(s: Scenario, draw: Draw) -> Question:
    n = np.array([draw(100, 180, 10), draw(220, 400, 10)])
    first = np.array([draw(0.76, 0.9, 0.01), draw(0.07, 0.16, 0.01)])
    z = np.array([draw(16, 22, 0.5), draw(9, 13, 0.5)])
    counts = np.array([n * first, n * (1 - first)])  # true class by label
    d11, d22 = counts.diagonal() / counts.sum(axis=1)

    def weights(d11: float, d22: float) -> np.ndarray:
        return np.array([[d22, d11 - 1], [d22 - 1, d11]]) / (d11 + d22 - 1)

    def means(d11: float, d22: float) -> np.ndarray:
        return (n * z) @ weights(d11, d22) / (n @ weights(d11, d22))

    return worked(
        f"{s.opening} The classes were fitted to the {s.marker}. The outcome, the "
        f"{s.outcome}, played no part in the fit."
        + table(
            ("Label", s.many.capitalize(), "Mean posterior for class 1", "Mean outcome"),
            *zip((1, 2), n, first, z, strict=True),
        ),
        number("P(label 1, given class 1)", d11, {"Confusing the two tables": first[0]}),
        number(
            "P(label 2, given class 2)", d22, {"Confusing the two tables": 1 - first[1]}
        ),
        number(
            f"The BCH weight towards class 1 of a {s.one} labelled 2",
            weights(d11, d22)[1, 0],
            {"Clipping a negative weight": 0, "D⁻¹ transposed": weights(d11, d22)[0, 1]},
            follows=lambda d11, d22: weights(d11, d22)[1, 0],
        ),
        number(
            "The BCH difference of means, class 1 − class 2",
            means(d11, d22) @ [1, -1],
            {"The difference by hard labels": z[0] - z[1]},
            follows=lambda d11, d22, _: means(d11, d22) @ [1, -1],
        ),
        choice(
            "Which finding would make that correction invalid?",
            f"Within each class, the outcome rises with the {s.marker}.",
            f"Over the whole sample, the outcome rises with the {s.marker}.",
            "Within each class, the outcome has a long tail to the right.",
            f"More than half of the {s.many} have a negative weight for class 1.",
        ),
        solution=f"Class 1's expected members are labelled {vector(counts[0])}, and class "
        f"2's {vector(counts[1])}. Dividing each by its total gives D, with the diagonal "
        f"{vector([d11, d22])}. Each label takes its row of D⁻¹: "
        f"{' and '.join(map(vector, weights(d11, d22)))}. The weighted means are "
        f"{vector(means(d11, d22))}. BCH needs the outcome to be independent of the "
        "record, given the class.",
    )


@problem(11, "Why the inverse corrects")
def derive_bch(s: Scenario, draw: Draw) -> Question:
    return essay(
        f"{s.opening} A {s.one} has the class C, the label W and the outcome Z, the "
        f"{s.outcome}. Let "
        r"$D_{ts} = P(W = s \mid C = t)$. Class t has prevalence $\pi_t$ and mean outcome "
        r"$\mu_t$. Stating your assumption, show that"
        "\n\n"
        r"$$E[Z \, 1(W = s)] = \sum_t \pi_t \mu_t D_{ts}.$$"
        "\n\nHence derive the BCH estimate of a class's mean. When does it not exist, and "
        "why are its usual standard errors too small?",
        "Assumes that Z is independent of the record, and so of W, given the class.",
        r"Conditions on C, and factors $E[Z \, 1(W = s) \mid C = t] = \mu_t D_{ts}$.",
        r"Multiplies by the inverse: $E[Z \, (D^{-1})_{Wt}] = \pi_t \mu_t$.",
        r"With Z = 1 that gives $\pi_t$, so the estimate is the mean weighted by "
        r"$(D^{-1})_{Wt}$.",
        "There is none if D is singular, as when the labels say nothing of the class.",
        "They hold the posteriors and D fixed, though both come from a fit.",
    )


@problem(12, "Referee a claim of two kinds")
def referee_skew(s: Scenario, draw: Draw) -> Question:
    return essay(
        f"The {s.marker} of {draw(400, 900, 50)} {s.study} is positive, with one peak and "
        "a long right tail. A paper says:\n\n“Two Gaussians beat one by "
        f"{draw(90, 240, 10)} in BIC, with a relative entropy of {draw(0.68, 0.78, 0.01)}. "
        "The bootstrap interval for the prevalence is narrow, which rules out a wrong "
        f"model. So there are two kinds of {s.one}.”\n\nWhy does none of the three "
        "findings show that? Describe three checks, and what each would have to show.",
        "BIC says only that one Gaussian is worse. A second can stand in for the skew.",
        "Entropy is computed under the model, and cutting one population can look sharp.",
        "The bootstrap refits the same model, so it shows sampling error and nothing else.",
        "Fit one skewed class, or logarithms, with BIC on one scale: are two still needed?",
        "Simulate from the fit: do the data look like that, in the tails and in each "
        "class?",
        "Seek outside evidence, such as a gold standard, or report what moves when an "
        "assumption is changed.",
    )


@problem(12, "Promised, and found")
def validation(s: Scenario, draw: Draw) -> Question | None:
    n = np.array([draw(40, 80, 10), draw(80, 140, 10), draw(200, 300, 20)])
    top = np.array([draw(0.58, 0.64, 0.02), draw(0.78, 0.84, 0.02), draw(0.95, 0.98, 0.01)])
    sound = draw.random() < 0.4
    chance = 1 - top + (0 if sound else draw(0.1, 0.14, 0.02))
    wrong = np.round(n * chance) + [draw(-1, 1) for _ in n]
    expected, sd = n @ (1 - top), (n @ (top * (1 - top))) ** 0.5
    gap, fixed, refitted = draw(2.4, 4, 0.1), draw(0.7, 1, 0.05), draw(1.3, 1.9, 0.05)
    if abs(limit := gap - 1.96 * refitted) < 0.3:
        return None
    return worked(
        f"{s.opening} After the fit, every label is checked by {s.gold}."
        + table(
            ("Largest posterior", *top), (s.many.capitalize(), *n), ("Labels wrong", *wrong)
        )
        + f"BCH puts the classes' difference in the {s.outcome} at {gap}. Its standard "
        f"error is {fixed} with the posteriors held fixed, and {refitted} by a bootstrap "
        "that refits the classes.",
        number(
            "How many wrong labels the model expects",
            expected,
            {"The observed count": wrong.sum()},
        ),
        number("The SD of that count, if the labels err independently", sd),
        choice(
            "What does the check show?",
            "Far more errors than chance allows: the posteriors are too sure.",
            "About as many errors as promised: no sign of overconfidence.",
            "Some labels are wrong, so the model must be the wrong one.",
            "Most labels are right, so the fitted model must be the true one.",
            right=sound,
        ),
        number(
            "The lower end of the 95% normal interval that you would report",
            limit,
            {"The posteriors held fixed": gap - 1.96 * fixed},
        ),
        solution=f"The count has mean Σ n(1 − τ) = {num(expected)} and variance Σ nτ(1 − "
        f"τ) = {num(sd**2)}. The {num(wrong.sum())} found are "
        f"{num((wrong.sum() - expected) / sd, 2)} SDs from that. The posteriors were "
        f"estimated, so use the bootstrap: {gap} − 1.96 × {refitted} = {num(limit)}.",
    )


def _printed(s: Scenario, draw: Draw) -> tuple[np.ndarray, np.ndarray, float, str]:
    """A program's output: counts and mean posteriors by label, entropy, and its text."""
    n = np.array([draw(250, 350, 10), draw(120, 200, 10), draw(30, 60, 5)])
    rows = np.array(
        [
            [0, draw(0.03, 0.06, 0.01), draw(0.02, 0.04, 0.01)],
            [draw(0.05, 0.09, 0.01), 0, draw(0.04, 0.08, 0.01)],
            [draw(0.08, 0.14, 0.01), draw(0.1, 0.18, 0.01), 0],
        ]
    )
    rows += np.diag(1 - rows.sum(axis=1))
    # Subjects are sharper than their label's average.
    sharp = round(1 - 0.75 * np.average(mt.normalized_entropy(rows), weights=n), 2)
    text = (
        f"Three classes are fitted to {s.study}. The program prints “Entropy {sharp}”, as "
        "Mplus would, and the mean posteriors by most likely class."
    ) + table(
        ("Most likely", s.many.capitalize(), "Class 1", "Class 2", "Class 3"),
        *((at + 1, n[at], *(f"{one:.2f}" for one in rows[at])) for at in range(3)),
    )
    return n, rows, sharp, text


@problem(13, "Write it up")
def write_paragraph(s: Scenario, draw: Draw) -> Question:
    return essay(
        _printed(s, draw)[-1] + f"You will go on to compare the classes' {s.outcome}. In "
        "at most 120 words, describe the classification for a paper, and what it means for "
        "that comparison.",
        "Gives the sample's size and the classes' sizes, saying whether they count labels.",
        "Names the entropy's scale, on which 1 is best, and claims no pass mark or good "
        "fit.",
        "Gives the diagonal, or the share of wrong labels, as what the model expects.",
        "Picks out class 3 as both the smallest and the least surely classified.",
        "Says that the comparison must allow for classification error, and names a method.",
    )


@problem(13, "Read a program's output")
def read_output(s: Scenario, draw: Draw) -> Question:
    n, rows, sharp, text = _printed(s, draw)
    size, kept = n @ rows[:, 2], n[2] * rows[2, 2]
    return worked(
        text,
        number(
            "The mean entropy, in nats",
            (1 - sharp) * log(3),
            {"The reversed scale": sharp * log(3), "Left normalized": 1 - sharp},
        ),
        number("The expected count of class 3", size, {"The hard count": n[2]}),
        number(
            "The share of class 3's true members who get its label",
            kept / size,
            {"Confusing the two tables": rows[2, 2]},
            follows=lambda _, size: kept / size,
        ),
        choice(
            f"The saved posteriors have {n.sum()} rows and no id. Your file of outcomes "
            f"has {n.sum() + draw(5, 15)} rows. How do you put them together?",
            "Fit again, saving an id, and join on it.",
            "Pair the rows in order, and drop the outcomes left at the end.",
            "Give the spare outcomes the prevalences, and pair the rest in order.",
            "Sort both files by their first column, and pair the rows.",
        ),
        solution=f"The printed value is 1 − mean(H)/log 3, so mean(H) = {num(1 - sharp)} "
        f"log 3. Class 3's column times the counts is {vector(n * rows[:, 2])}, which adds "
        f"to {num(size)}. Of those, {num(kept)} get its label. The program dropped some "
        "rows, and only an id says which.",
    )


@problem(13, "A sample with weights")
def survey_weights(s: Scenario, draw: Draw) -> Question:
    n = np.array([draw(150, 250, 10), draw(150, 250, 10)])
    w = np.array([draw(5, 15), draw(30, 60, 5)])
    first = np.array([draw(0.35, 0.5, 0.01), draw(0.1, 0.2, 0.01)])
    share, effective = np.average(first, weights=n * w), (n @ w) ** 2 / (n @ w**2)
    return worked(
        f"{s.opening} The survey took too many {s.groups[0]} on purpose. Each {s.one} "
        "stands for as many in the population as the weight says, and the fit used those "
        "weights."
        + table(
            ("Group", "Sampled", "Weight", "Mean posterior for class 1"),
            *zip(map(str.capitalize, s.groups), n, w, first, strict=True),
        ),
        number(
            "The population's prevalence of class 1",
            share,
            {"Ignoring the weights": np.average(first, weights=n)},
        ),
        number(
            r"The effective size of the sample, $(\sum_i w_i)^2 / \sum_i w_i^2$",
            effective,
            {"Weights taken for subjects": n @ w, "Ignoring the weights": n.sum()},
        ),
        choice(
            "The program was told that the weights count identical subjects. What is "
            "wrong?",
            "The standard errors are far too small, and need a sandwich.",
            "The standard errors are far too large, and need a sandwich.",
            "The prevalence is too high, though its standard error is right.",
            "Nothing, since the likelihood has the same maximum.",
        ),
        solution=f"The groups stand for {vector(n * w)}, which weight the mean posteriors "
        f"to {num(share)}. The effective size is {n @ w}² / {n @ w**2} = {num(effective)}. "
        f"Weights move the estimate, but nobody measured {n @ w} subjects.",
    )
