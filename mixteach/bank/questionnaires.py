"""Lessons 14 to 17: yes/no items, the number of classes, covariates, a whole analysis."""

from math import log

import numpy as np

from mixteach.bank.scenarios import Scenario
from mixteach.bank.setting import Draw, choice, essay, number, problem, worked
from mixteach.exercises.authoring import Question, num, table, vector


@problem(14, "What local independence implies")
def derive_covariance(s: Scenario, draw: Draw) -> Question:
    return essay(
        f"{s.opening} Class 1 has prevalence π. Two yes/no items, “{s.items[0]}” and "
        f"“{s.items[2]}”, are independent given the class. In class g their chances of a "
        "yes are a_g and b_g. Show that their covariance over the population is "
        r"$\pi (1-\pi) (a_1 - a_2)(b_1 - b_2)$. "
        "Can these two items identify the model? Would a count that passes prove that a "
        "model is identified? When may a_1 be called a sensitivity?",
        r"The chance of two yeses is $\pi a_1 b_1 + (1-\pi) a_2 b_2$.",
        "Subtracts the product of the two marginal chances, and factorises.",
        "No: there are five parameters, and four patterns give only three free shares.",
        "No: the count is necessary but not enough, as for three classes on four items.",
        "Only if class 1 really is the condition, and the items err independently.",
    )


@problem(14, "A record with a gap, and a pair of items")
def item_record(s: Scenario, draw: Draw) -> Question | None:
    n, prior = draw(500, 900, 50), draw(0.2, 0.4, 0.05)
    rho = np.array([[draw(0.6, 0.85, 0.05), draw(0.1, 0.3, 0.05)] for _ in s.items])
    record, shares = draw.shuffled(["yes", "yes", "no", "missing"]), [prior, 1 - prior]
    yes, no = (np.array(record) == answer for answer in ("yes", "no"))
    f = rho[yes].prod(axis=0) * (1 - rho[no]).prod(axis=0)
    as_no = rho[yes].prod(axis=0) * (1 - rho[~yes]).prod(axis=0)

    def updated(ratio: float) -> float:
        return prior * ratio / (prior * ratio + 1 - prior)

    both, sound = n * (rho[0] * rho[1]) @ shares, draw.random() < 0.4
    seen = round(
        both + both**0.5 * (draw(-0.4, 0.4, 0.2) if sound else draw(3.5, 4.5, 0.5))
    )
    if seen > 0.95 * n * (rho[:2] @ shares).min():
        return None
    return worked(
        f"{s.opening} A model of four yes/no items, fitted to {n} {s.many}, gives class 1 "
        f"the prevalence {prior}. The last column is one {s.one}'s record, whose gap is "
        "missing at random."
        + table(
            ("Item", "P(yes), class 1", "P(yes), class 2", "Record"),
            *zip(map(str.capitalize, s.items), *rho.T, record, strict=True),
        ),
        number(
            "The record's likelihood ratio, f_1 / f_2",
            f[0] / f[1],
            {"Missing taken for no": as_no[0] / as_no[1]},
        ),
        number(
            "Its posterior for class 1",
            updated(f[0] / f[1]),
            {"Ignoring the prior": f[0] / f.sum()},
            follows=updated,
        ),
        number(
            f"How many of the {n} the model expects to have yes on both of the first two "
            "items",
            both,
            {"Independence over the whole sample": n * (rho[:2] @ shares).prod()},
        ),
        choice(
            f"In the data, {seen} do. What does that suggest?",
            "The two go together within a class, so their evidence counts twice.",
            "The classes account for the link between the two, as the model assumes.",
            "The two go together over the whole sample, which the model forbids.",
            "The two exclude each other within a class, so one is coded in reverse.",
            right=sound,
        ),
        solution=f"The missing item drops its factor, so the densities are {vector(f)} and "
        f"the posterior is {num(updated(f[0] / f[1]))}. Multiply within each class, and "
        f"then average: {n} × ({prior} × {num(rho[0, 0] * rho[1, 0])} + {num(1 - prior)} × "
        f"{num(rho[0, 1] * rho[1, 1])}) = {num(both)}. The residual, (seen − expected)/"
        f"√expected, is {num((seen - both) / both**0.5, 2)}.",
    )


@problem(15, "Choose K from this table")
def choose_k(s: Scenario, draw: Draw) -> Question:
    n, items, by_bic = draw(400, 900, 50), draw(7, 10), int(draw(2, 3))
    by_test, charge = by_bic + draw.randrange(2), (items + 1) * log(n)
    ell, entropies = round(-0.62 * n * items, 1), draw.shuffled([0.69, 0.74, 0.79, 0.84])
    rows, gains, beaten = [("1", num(ell, 6), "", "")], {}, {}
    for k in range(2, 6):
        chance = draw(1.1, 1.7, 0.1)  # a gain by chance, for each parameter
        if k <= by_bic:
            gain, beaten[k] = charge * draw(1.3, 1.9, 0.1) * 3 ** (by_bic - k), 0
        elif k <= by_test:
            gain, beaten[k] = charge * draw(0.42, 0.5, 0.02), int(draw(0, 2))
        else:
            gain, beaten[k] = (items + 1) * chance, round(165 - 88 * chance)
        gains[k] = 2 * round(gain / 2, 1)
        ell += gains[k] / 2
        rows.append((str(k), num(ell, 6), str(entropies[k - 2]), str(beaten[k])))
    return worked(
        f"Latent classes are fitted to {items} yes/no items on {n} {s.study}. Each optimum "
        "was reached from several starts. For each row, 99 studies were simulated from the "
        "row above. The last column counts those in which the extra class gained at least "
        "as much as in the real study."
        + table(("Classes", "ℓ", "Relative entropy", "Gained as much"), *rows),
        number(
            "The number of free parameters with three classes",
            3 * items + 2,
            {"Counting every prevalence": 3 * items + 3, "No prevalences": 3 * items},
            whole=True,
        ),
        number(
            "BIC with three classes minus BIC with two",
            charge - gains[3],
            {
                "AIC for BIC": 2 * (items + 1) - gains[3],
                "Not doubling": charge - gains[3] / 2,
            },
        ),
        number(
            "The number of classes that BIC prefers",
            by_bic,
            {"Choosing K by entropy": int(np.argmax(entropies)) + 2},
            whole=True,
        ),
        number(
            "The bootstrap p-value for four classes against three",
            (beaten[4] + 1) / 100,
        ),
        choice(
            "Testing upwards at the 5% level, what do you report?",
            "BIC and the test agree. Give their K, and check its fit and its classes.",
            "The test wants one more class than BIC. Give both, and compare them.",
            "The test wants one class fewer than BIC. Give both, and compare them.",
            "Entropy and BIC disagree. Give the K whose classes are the sharpest.",
            right=by_test - by_bic,
        ),
        solution=f"Three classes have 3 × {items} + 2 parameters. Each extra class costs "
        f"{items + 1} log {n} = {num(charge)}, against gains in 2ℓ of "
        f"{vector(gains.values())}, so BIC stops at {by_bic}. The p-values, (count + "
        f"1)/100, are {vector((one + 1) / 100 for one in beaten.values())}, so the test "
        f"stops at {by_test}. Entropy does not choose K.",
    )


@problem(15, "Classes, or correlation?")
def covariances(s: Scenario, draw: Draw) -> Question:
    n, scales, k = draw(300, 700, 50), int(draw(3, 5)), int(draw(4, 5))
    pairs = scales * (scales - 1) // 2
    plain, full = k * (2 * scales + 1) - 1, 2 * (2 * scales + pairs + 1) - 1
    ell = round(-1.25 * n * scales, 1)
    gain = round(((full - plain) * log(n) + draw(20, 60, 2) * draw.choice([-1, 1])) / 2, 1)
    difference = (full - plain) * log(n) - 2 * gain
    return worked(
        f"Each of {n} {s.study} has {scales} measurements. In both models, each "
        "class has its own means and SDs. Each is the best of its kind by BIC."
        + table(
            ("Model", "Classes", "Within a class", "ℓ"),
            ("A", k, "no correlations", num(ell, 6)),
            ("B", 2, "its own correlations", num(ell + gain, 6)),
        ),
        number("The number of free parameters in A", plain, whole=True),
        number(
            "The number of free parameters in B",
            full,
            {"One set of correlations": full - pairs},
            whole=True,
        ),
        number(
            "BIC of B minus BIC of A",
            difference,
            {"Losing the sign": -difference},
            follows=lambda plain, full: (full - plain) * log(n) - 2 * gain,
        ),
        choice(
            "What is the soundest reading?",
            "BIC prefers B: the extra classes of A may only stand in for correlation.",
            "BIC prefers A: correlation within two classes does not replace its classes.",
            "BIC prefers A: so its classes are proved to be distinct natural kinds.",
            "BIC cannot compare them, since neither model is nested within the other.",
            right=difference > 0,
        ),
        solution=f"A class has {2 * scales} means and SDs, and in B {pairs} correlations "
        f"too. With the free prevalences, that makes {plain} and {full}. The difference is "
        f"({full} − {plain}) log {n} − 2 × ({num(gain)}) = {num(difference)}, and the "
        "lower BIC wins. BIC needs the same data, but not nested models.",
    )


@problem(15, "Referee a choice of K")
def referee_k(s: Scenario, draw: Draw) -> Question:
    return essay(
        f"A paper on {draw(6000, 9000, 500)} {s.study} says:\n\n“Models for eight items, "
        f"among them ‘{s.items[0]}’ and ‘{s.items[1]}’, were each fitted from one start. "
        "Five classes beat four by a chi-squared test of the likelihood ratio, and had the "
        f"highest entropy. The fifth class ({draw(1.1, 1.9, 0.1)}%) has yes on just those "
        "two items, and is a newly discovered type. An earlier study of 250 found two "
        "classes, and so was mistaken.”\n\nAs its referee, give six objections or "
        "requests.",
        "One start may end at a local optimum. Ask whether many starts repeat the best.",
        "That ratio is not chi-squared. Bootstrap it from four classes, and give BIC.",
        "Entropy measures sharpness, and does not choose the number of classes.",
        "The fifth class may only absorb two items' dependence. Ask for pairwise "
        "residuals.",
        "A small class and its name are no discovery. Ask for replication or outside "
        "evidence.",
        "Larger samples support more classes, even of one smooth scale: no contradiction.",
    )


@problem(16, "An odds ratio, before and after correction")
def odds_ratio(s: Scenario, draw: Draw) -> Question:
    hit, false = draw(0.75, 0.9, 0.01), draw(0.06, 0.14, 0.01)
    n = np.array([draw(200, 400, 50), draw(300, 600, 50)])
    truth = np.array([draw(0.42, 0.55, 0.01), draw(0.18, 0.28, 0.01)])
    labelled = np.round(n * (false + (hit - false) * truth))
    shares = (labelled / n - false) / (hit - false)

    def ratio(one: float, other: float) -> float:
        return one / (1 - one) / (other / (1 - other))

    naive, (exposed, others) = ratio(*labelled / n), s.groups
    return worked(
        f"{s.opening} The classes were fitted to four items. Label 1 goes to a share {hit} "
        f"of class 1, and to a share {false} of class 2."
        + table(
            ("", *map(str.capitalize, s.groups)), ("All", *n), ("Labelled 1", *labelled)
        ),
        number(
            f"The odds ratio of label 1, {exposed} against {others}",
            naive,
            {"A ratio of risks": labelled[0] / n[0] / (labelled[1] / n[1])},
        ),
        number(
            f"The share of {exposed} who are truly in class 1",
            shares[0],
            {"The share of labels": labelled[0] / n[0]},
        ),
        number(
            "The odds ratio of class 1 itself",
            ratio(*shares),
            {"Correcting one group only": ratio(shares[0], labelled[1] / n[1])},
            follows=lambda _, share: ratio(share, shares[1]),
        ),
        choice(
            "Which finding would make that correction invalid?",
            f"Within class 2, {exposed} more often have yes for “{s.items[3]}”.",
            f"Over the whole sample, {exposed} more often have yes for every item.",
            f"The sample's ratio of {exposed} to {others} is not the population's.",
            "More than one label in ten is wrong, in both of the groups alike.",
        ),
        solution=f"The shares labelled 1 are q = {vector(labelled / n)}, with odds ratio "
        f"{num(naive)}. Solving q = {hit}p + {false}(1 − p) gives p = {vector(shares)}, "
        f"with odds ratio {num(ratio(*shares))}. One table of errors serves both groups "
        "only if the covariate acts on the items through the class alone.",
    )


@problem(16, "Referee a regression on labels")
def referee_covariate(s: Scenario, draw: Draw) -> Question:
    ratio = draw(1.6, 2.2, 0.1)
    return essay(
        f"{s.opening} A paper says:\n\n“Labels from four items (relative entropy "
        f"{draw(0.58, 0.68, 0.01)}) were regressed on group. The odds ratio was {ratio}, "
        f"so {s.groups[0]} are {ratio} times as likely as {s.groups[1]} to be in class 1, "
        f"which holds {draw(35, 45)}% of the sample. Our sample is so large that wrong "
        f"labels cancel. In both classes, {s.groups[0]} more often had yes for "
        f"‘{s.items[3]}’.”\n\nAs its referee, explain what is wrong, and what would mend "
        "it.",
        "An odds ratio is no ratio of probabilities, and exceeds it for so common a class.",
        "Wrong labels that are alike in both groups shrink the odds ratio towards 1.",
        "That is a bias. A large sample only narrows the interval around it.",
        "The last sentence is a direct effect on an item, which can inflate the ratio, and "
        "which the three-step correction assumes away.",
        "Put that effect in the model, or drop the item and correct by the ML three-step.",
    )


@problem(17, "Plan a whole analysis")
def plan_analysis(s: Scenario, draw: Draw) -> Question:
    return essay(
        f"A client sends a file on {draw(400, 800, 50)} {s.study}. It has six yes/no "
        f"items, among them “{s.items[0]}” and “{s.items[1]}”, with some cells at −99 and "
        f"some ids repeated. A second file has the {s.outcome}, in another order. The "
        f"client asks: “What kinds of {s.one} are there, and do they differ in that "
        "outcome?” Plan the analysis, with a reason for each step, and say what you could "
        "not promise.",
        "Reads −99 as missing, keeps those subjects, and states that gaps are taken as "
        "random.",
        "Resolves the repeated ids, and joins the files by id.",
        "Fits from one class upwards, from many starts, with the outcome left out.",
        "Chooses K by BIC or a bootstrap test, looks at the smallest class, and not by "
        "entropy.",
        "Checks local independence, above all for the two similar items.",
        "Reports how sure the classification is, class by class.",
        "Corrects the comparison for classification error, with an interval that refits.",
        "Cannot promise that the classes are real kinds, or that a difference is causal.",
    )


@problem(17, "Find the faults in this analysis")
def audit_analysis(s: Scenario, draw: Draw) -> Question:
    stages = [  # done well, done badly, and the harm
        (
            "Blank answers were left out of each record's product.",
            "Blank answers were entered as no, so that every record was whole.",
            "Subjects with gaps are pushed towards the class that says no.",
        ),
        (
            "Each model was run from 50 starts, and its best proper fit was kept.",
            "Each model was run from one start, until it had fully converged.",
            "A local optimum may be taken for the best fit of its model.",
        ),
        (
            "Of one to five classes, the model with the lowest BIC was chosen.",
            "Of two to five classes, the model with the highest entropy was chosen.",
            "The sharpest model is chosen, whether or not it fits the data.",
        ),
        (
            "Each pair of items was compared with the counts that the fit expects.",
            "Items were correlated over the sample, so the most correlated were dropped.",
            "The items that best tell the classes apart may be thrown away.",
        ),
        (
            f"The {s.outcome} was joined to the posteriors by id.",
            f"The {s.outcome} was pasted beside the posteriors, from a file in another "
            "order.",
            "Outcomes go to the wrong subjects, which hides any difference.",
        ),
        (
            "Class means came from BCH weights, some of which were negative.",
            "Class means came from BCH weights, with the negative ones set to 0.",
            "The correction is undone, and the classes' means drift together.",
        ),
        (
            "Intervals came from resampling subjects and refitting the classes.",
            "Intervals came from resampling subjects, who kept their fitted posteriors.",
            "The fit's own uncertainty is lost, so the intervals are too narrow.",
        ),
    ]
    early, late, *sound = draw.shuffled(range(len(stages)))
    early, late = sorted([early, late])
    log_book = (
        f"**Step {at + 1}.** {one[at in (early, late)]}" for at, one in enumerate(stages)
    )
    return worked(
        f"An analyst fits classes to yes/no items on {s.study}, and compares their "
        f"{s.outcome}. Exactly two steps are faulty.\n\n" + "\n".join(log_book),
        number("The earlier faulty step", early + 1, whole=True),
        number("The later faulty step", late + 1, whole=True),
        choice(
            "Which of these harms does this analysis risk?",
            *(stages[at][2] for at in (draw.choice([early, late]), *sound[:3])),
        ),
        solution="\n".join(
            f"Step {at + 1}: {stages[at][2]} It should read: “{stages[at][0]}”"
            for at in (early, late)
        ),
    )
