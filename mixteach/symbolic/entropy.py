"""The bounds 0 ≤ H ≤ log K, for any number of classes."""

import sympy as sp

from mixteach.symbolic.derivation import Derivation

x, u = sp.symbols("x u", positive=True)
g, K = sp.symbols("g K", positive=True, integer=True)
tau = sp.IndexedBase("tau", positive=True)[g]
H = sp.Symbol("H")

CLASSES = (g, 1, K)
ENTROPY = -sp.Sum(tau * sp.log(tau), CLASSES)


def entropy_floor() -> Derivation:
    """Entropy is never negative."""
    steps = Derivation({tau: 1 / (1 + sp.Dummy(nonnegative=True))})
    steps.define("Entropy has one term for each class.", H, ENTROPY)
    steps.at_most(
        "A probability is at most 1, so its logarithm is at most 0.", sp.log(tau), sp.S.Zero
    )
    steps.at_most("So no term is negative.", sp.S.Zero, -ENTROPY.args[1].function)
    steps.at_most("Nor is their sum.", sp.S.Zero, H)
    return steps


def log_lemma() -> Derivation:
    """log x ≤ x − 1 for every positive x, with equality at 1 alone."""
    steps = Derivation()
    G, gap = sp.Function("G")(x), x - 1 - sp.log(x)
    steps.define("Measure the gap between the line and the curve, for $x > 0$.", G, gap)
    slope = steps.equal("Differentiate.", sp.Derivative(G, x), gap.diff(x))
    level = steps.solve("The gap is level at one point only.", slope, sp.S.Zero, x)
    steps.equal(
        "The second derivative is positive, so the gap is larger at every other point.",
        sp.Derivative(G, x, 2),
        gap.diff(x, 2),
    )
    steps.at_most_by_convexity(
        f"At $x = {level}$ the gap is ${gap.subs(x, level)}$. So it is never negative.",
        sp.log(x),
        x - 1,
        x,
    )
    return steps


def entropy_ceiling() -> Derivation:
    """H ≤ log K, from the lemma, where every probability is positive."""
    steps = log_lemma()
    steps.hide_so_far()
    steps.define("Let $u$ be each class's share when all are equal.", u, 1 / K)
    left, right = steps.substitute(r"Put $x = u/\tau_g$ in the lemma.", x, u / tau).args
    left, right = tau * left, sp.expand(tau * right)
    steps.at_most(r"Multiply both sides by $\tau_g$, which is positive.", left, right)
    left, right = sp.Sum(left, CLASSES), sp.Sum(right, CLASSES)
    steps.at_most("Add these up over the $K$ classes.", left, right)
    steps.given("The posteriors sum to 1.", sp.Sum(tau, CLASSES), sp.S.One)
    steps.equal(
        "So do the $K$ equal shares, and the right side vanishes.", right, sp.S.Zero
    )
    divergence = sp.Sum(tau * sp.log(tau / u), CLASSES)
    steps.at_most(
        "So the left side is at most 0. Turning its fraction over changes its sign.",
        sp.S.Zero,
        divergence,
    )
    steps.define("Recall the entropy.", H, ENTROPY)
    steps.hide_so_far(last=1)
    split = sp.expand(steps.written_out(divergence.function)).args
    steps.equal(
        r"As $1/u = K$, the logarithm splits into $\log K + \log \tau_g$.",
        divergence,
        sum(sp.Sum(part, CLASSES) for part in split),
    )
    steps.equal(
        r"The posteriors sum to 1, so one sum is $\log K$. The other is minus the entropy.",
        divergence,
        sp.log(K) - H,
    )
    steps.at_most("That difference is at least 0, which is the bound.", H, sp.log(K))
    return steps


def entropy_ends() -> Derivation:
    """Zero entries keep both bounds, and each bound is reached by one kind of vector."""
    steps = Derivation()
    p = sp.Symbol("tau", positive=True)
    term = -p * sp.log(p)
    steps.equal(
        r"As a probability shrinks to 0, so does its term. So $0 \log 0$ counts as 0, "
        "and both bounds carry over to vectors with zeros in them.",
        sp.Limit(term, p, 0, "+"),
        sp.limit(term, p, 0, "+"),
    )
    steps.solve(
        "$H = 0$ needs every term to vanish. Apart from 0, only one probability does that, "
        "so one class must be certain.",
        term,
        sp.S.Zero,
        p,
    )
    touch = sp.solve(sp.diff(x - 1 - sp.log(x), x), x)[0]
    even = steps.solve(
        rf"$H = \log K$ needs the lemma to be an equality, $x = {touch}$, in every class.",
        1 / (K * tau),
        touch,
        tau,
    )
    uniform = -sp.Sum(ENTROPY.args[1].function.subs(tau, even), CLASSES)
    steps.equal("And the uniform vector does reach it.", uniform, uniform.doit().expand())
    return steps
