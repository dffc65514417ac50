"""Derivations about prevalence, for two classes: fast and slow."""

import sympy as sp

from mixteach.symbolic.derivation import Derivation

pi = sp.Symbol("pi", positive=True)
n_F, n_S, N = sp.symbols("n_F n_S N", positive=True, integer=True)
i = sp.Symbol("i", positive=True, integer=True)
record = sp.IndexedBase("y", real=True)[i]
f_F, f_S = (sp.Function(name, positive=True)(record) for name in ("f_F", "f_S"))
m, tau = (sp.IndexedBase(name, positive=True)[i] for name in ("m", "tau"))
L, ell = (sp.Function(name)(pi) for name in ("L", r"\ell"))

SUBJECTS = (i, 1, N)
MARGINAL = pi * f_F + (1 - pi) * f_S
BETWEEN_0_AND_1 = {pi: 1 / (1 + sp.Dummy(positive=True))}


def label_estimate() -> Derivation:
    """With labels seen, the likelihood is largest at the observed share."""
    steps = Derivation(BETWEEN_0_AND_1)
    likelihood = pi**n_F * (1 - pi) ** n_S
    steps.define("Independent labels: multiply their probabilities.", L, likelihood)
    logged = sp.expand_log(sp.log(likelihood), force=True)
    steps.define("Take the logarithm.", ell, sp.log(L))
    steps.equal("That turns the product into a sum.", ell, logged)
    slope = steps.equal(
        "Differentiate, to get the slope.", sp.Derivative(ell, pi), logged.diff(pi)
    )
    steps.at_most(
        "Differentiate the slope. It only ever falls, so a level point is the peak.",
        slope.diff(pi),
        sp.S.Zero,
    )
    peak = steps.solve("Set the slope to zero, and solve.", slope, sp.S.Zero, pi)
    estimate = sp.Symbol(r"\hat\pi")
    steps.define("Every subject has one label or the other.", N, n_F + n_S)
    steps.define("The peak is the estimate.", estimate, peak)
    steps.hide_so_far(last=2)
    steps.equal(
        "The two counts add up to $N$, so the estimate is the observed share.",
        estimate,
        peak.subs(n_F + n_S, N),
    )
    return steps


def odds_form() -> Derivation:
    """Posterior odds are prior odds times the likelihood ratio."""
    steps = Derivation()
    steps.define("The marginal density adds the two weighted terms.", m, MARGINAL)
    steps.define("Bayes' rule: the posterior is the fast term's share.", tau, pi * f_F / m)
    rest = sp.together(1 - steps.written_out(tau)).subs(MARGINAL, m)
    steps.equal("What is left over is the slow term's share.", 1 - tau, rest)
    prior_part, record_part = (pi * f_F / m / rest).as_independent(f_F, f_S)
    steps.equal(
        "Divide one by the other. The marginal density cancels, and what remains is "
        "the prior odds times the likelihood ratio.",
        tau / (1 - tau),
        sp.UnevaluatedExpr(prior_part) * sp.UnevaluatedExpr(record_part),
    )
    return steps


def _hidden_labels() -> Derivation:
    steps = Derivation(BETWEEN_0_AND_1)
    steps.define("Subject $i$ contributes a weighted sum of two densities.", m, MARGINAL)
    steps.define(
        "Subjects are independent, so the logarithms add.", ell, sp.Sum(sp.log(m), SUBJECTS)
    )
    return steps


def _slope(steps: Derivation, order: int = 1) -> sp.Expr:
    derivative = steps.written_out(ell).diff(pi, order)
    return derivative.replace(
        lambda part: part.is_Add and not sp.expand(part - MARGINAL), lambda _: m
    )


def score() -> Derivation:
    """The slope of the hidden-label log-likelihood, for any number of subjects."""
    steps = _hidden_labels()
    steps.equal(
        r"The densities are fixed, so each $m_i$ is a straight line in $\pi$.",
        sp.Derivative(m, pi),
        MARGINAL.diff(pi),
    )
    steps.equal(
        r"The slope of $\log m_i$ is that slope divided by $m_i$. Add them up.",
        sp.Derivative(ell, pi),
        _slope(steps),
    )
    return steps


def concavity() -> Derivation:
    """The log-likelihood never bends upwards, so it has no false peak."""
    steps = _hidden_labels()
    steps.hide_so_far()
    bend = steps.equal(
        "Differentiate the score.", sp.Derivative(ell, pi, 2), _slope(steps, 2)
    )
    steps.at_most("Each term is minus a square.", bend, sp.S.Zero)
    return steps


def score_from_posteriors() -> Derivation:
    """Where the score is zero, the prevalence is the mean posterior."""
    steps = _hidden_labels()
    steps.hide_so_far()
    steps.define("Call the fast term's share of $m_i$ the posterior.", tau, pi * f_F / m)
    excess = sp.factor(steps.written_out(tau - pi) * MARGINAL) / m
    term = _slope(steps).function
    spread = pi * sp.cancel(excess / term / pi)
    together = sp.factor((pi * f_F / m - pi) * m) / m
    steps.equal(r"Subtract $\pi$, over a common denominator.", tau - pi, together)
    steps.equal(
        "Write out $m_i$ in the numerator, and collect terms.", tau - pi, spread * term
    )
    steps.equal(
        r"That is the subject's term in the score, times $\pi(1 - \pi)$. So divide by "
        "that factor, and add over the subjects.",
        sp.Derivative(ell, pi),
        sp.Sum((tau - pi) / spread, SUBJECTS),
    )
    total = sp.Symbol("T", positive=True)
    steps.define("Write $T$ for the total of the posteriors.", total, sp.Sum(tau, SUBJECTS))
    pooled = steps.equal(
        r"The sum holds $\pi$ once for each of the $N$ subjects.",
        sp.Derivative(ell, pi),
        (total - N * pi) / spread,
    )
    steps.solve(
        r"So between 0 and 1, the score is zero just when $\pi$ is the mean posterior.",
        pooled,
        sp.S.Zero,
        pi,
    )
    return steps
