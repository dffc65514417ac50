"""Fast and slow clearance."""

import math

import mixteach as mt
from mixteach.exercises.authoring import (
    Choice,
    Mistake,
    Number,
    Question,
    mistakes,
    num,
    question,
    steps,
    table,
)


@question(
    "own-clearance",
    "One subject's curve",
    typical=(4, 5, 6, 8, 10, 12),
    eta=(-0.6, -0.5, -0.4, 0.4, 0.5, 0.6),
    hours=(4, 6, 8, 10),
)
def own_clearance(typical: int = 10, eta: float = 0.5, hours: int = 6) -> Question:
    def level(clearance: float) -> float:
        return 2 * math.exp(-clearance * hours / 50)

    own, rough = typical * math.exp(eta), typical * (1 + eta)
    name = "1 + η for exp(η)"
    use_exp = "That multiplies the typical clearance by 1 + η. The model uses exp(η)."
    return Question(
        f"A class has a typical clearance of {typical} L/h. One of its subjects has η = "
        f"{num(eta)}. The dose is 100 mg and the volume is 50 L.",
        [
            Number(
                "The subject's clearance, in L/h",
                own,
                [
                    Mistake(
                        "Adding the random effect",
                        typical + eta,
                        "η is on the log scale. Multiply the typical clearance by exp(η).",
                    ),
                    Mistake(name, rough, use_exp),
                ],
            ),
            Number(
                f"Their concentration at {hours} hours without noise, in mg/L",
                level(own),
                [
                    mistakes.ignoring_the_random_effect(
                        level(typical),
                        "That is the typical subject's. Use this subject's own clearance.",
                    ),
                    Mistake(
                        "Leaving out the starting concentration",
                        level(own) / 2,
                        "That is the fraction left. Multiply by dose / V, which is 2 mg/L.",
                    ),
                    Mistake(name, level(rough), use_exp),
                ],
                follows=level,
            ),
        ],
        hints=[
            "The subject's clearance is CL × exp(η).",
            "The concentration is (dose / V) × exp(−clearance × t / V).",
        ],
        solution=f"The clearance is {typical} × exp({num(eta)}) = {num(own)} L/h. The "
        f"concentration is 2 × exp(−{num(own)} × {hours} / 50) = {num(level(own))} mg/L.",
    )


@question(
    "integrate-eta",
    "Average over the random effect",
    low=steps(1.6, 2.8, 0.2),
    middle=steps(0.2, 0.6, 0.1),
    slow=steps(0.2, 0.6, 0.1),
)
def integrate_eta(low: float = 2.0, middle: float = 0.4, slow: float = 0.3) -> Question:
    chances, given = (0.25, 0.5, 0.25), (low, middle, 0.1)
    fast = float(mt.marginal_density(chances, given))
    tau = mt.posterior(0.4, [fast, slow])[0]
    best = "That uses the best η alone. f_F averages over every η, weighted by its chance."
    return Question(
        "To keep the sums short, suppose that η takes only three values. For one subject, "
        "under the fast class:"
        + table(
            ("η", "Probability of η", "Density of the record, given η"),
            *zip(("−0.3", "0", "0.3"), chances, given, strict=True),
        )
        + f"Under the slow class the same sum gives f_S = {slow}. The prevalence of fast "
        "is 0.4.",
        [
            Number(
                "The density f_F",
                fast,
                [
                    mistakes.density_at_estimated_effect(low, best),
                    mistakes.ignoring_the_random_effect(
                        middle, "That is the density for the typical subject, with η = 0."
                    ),
                    Mistake(
                        "An unweighted average",
                        sum(given) / 3,
                        "The three η are not equally likely. Weight each by its chance.",
                    ),
                ],
            ),
            Number(
                "The posterior probability of fast",
                tau,
                [
                    mistakes.density_at_estimated_effect(
                        mt.posterior(0.4, [low, slow])[0], best
                    ),
                    mistakes.ignoring_the_prior(
                        mt.posterior(0.5, [fast, slow])[0],
                        "Weight the densities by their priors, 0.4 and 0.6.",
                    ),
                ],
                follows=lambda fast: 0.4 * fast / (0.4 * fast + 0.6 * slow),
            ),
        ],
        hints=[
            "Multiply along each row, and add up the rows.",
            "Then use Bayes' rule, with that sum as the fast class's density.",
        ],
        solution=f"f_F = 0.25 × {low} + 0.5 × {middle} + 0.25 × 0.1 = {num(fast)}. Then "
        f"τ = {num(0.4 * fast)} / ({num(0.4 * fast)} + {num(0.6 * slow)}) = {num(tau)}.",
    )


@question("sampling-design", "When to take the sample")
def sampling_design() -> Question:
    return Question(
        "Two classes differ only in clearance. Every subject was sampled once, ten minutes "
        "after the dose, and nearly every posterior is close to the prevalence.",
        [
            Choice(
                "Which change would most sharpen each subject's posterior?",
                "Take the sample several hours later.",
                [
                    mistakes.more_subjects_separate_classes(
                        "Recruit ten times as many subjects.",
                        "That improves the population's parameters. Each subject would "
                        "still have one record that fits both classes alike.",
                    ),
                    Mistake(
                        "Sampling where the classes agree",
                        "Take a second sample at ten minutes.",
                        "That measures dose / V more precisely, and the classes share it.",
                    ),
                    mistakes.likely_class_as_known(
                        "Assign each subject to their modal class.",
                        "That hides the uncertainty and adds no information.",
                    ),
                ],
            )
        ],
        hints=[
            "Where do the fast and the slow curves start?",
            "A record is informative when the two classes predict different things.",
        ],
        solution="Both curves start at dose / V, and ten minutes is too soon for them to "
        "part. The two densities are nearly equal, so the posterior stays at the prior.",
    )


@question("certainty-ceiling", "A perfect assay")
def certainty_ceiling() -> Question:
    return Question(
        "With many samples and almost no noise, a study measures each subject's own "
        "clearance exactly. The spread ω is large, so the classes' clearances overlap.",
        [
            Choice(
                "What happens to the posteriors?",
                "They stay uncertain in the overlap.",
                [
                    Mistake(
                        "A known clearance read as a known class",
                        "They all reach 0 or 1, as the noise has gone.",
                        "A clearance of 7 could be a low fast one or a high slow one, "
                        "however well it is measured.",
                    ),
                    mistakes.giving_the_prior(
                        "They all return to the prevalence, as the classes overlap.",
                        "A very high or very low clearance is still strong evidence.",
                    ),
                ],
            )
        ],
        hints=[
            "Think of a subject midway between the two typical clearances.",
            "Sampling reduces the effect of σ. Does it do anything to ω?",
        ],
        solution="A better design reveals one's own clearance, and no more. The overlap "
        "comes from ω and the clearance ratio, which belong to the population.",
    )


@question("suspect-posterior", "A posterior worth a second look")
def suspect_posterior() -> Question:
    return Question(
        "Subjects with four samples mostly have log densities between −3 and 2. One such "
        "subject has −41 under fast and −55 under slow, and a posterior for fast of 1.000.",
        [
            Choice(
                "What should you do?",
                "Check the record: neither class explains it.",
                [
                    mistakes.extreme_posterior_as_good_fit(
                        "Nothing: this is the most securely classified subject.",
                        "Bayes' rule only compares the classes. Fast is merely the less "
                        "bad of two very bad fits.",
                    ),
                    Mistake(
                        "A log density read as an error",
                        "Rerun the fit: a log density cannot be negative.",
                        "Any density below 1 has a negative logarithm.",
                    ),
                ],
            )
        ],
        hints=[
            "Compare −41 with the other subjects, as well as with −55.",
            "What would a misplaced decimal point do to both densities?",
        ],
        solution="Both densities are tiny beside those of similar records. Look for a "
        "wrong concentration, time or dose before believing the posterior.",
    )
