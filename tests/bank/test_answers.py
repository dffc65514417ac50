"""Each problem is worked again from its text alone, without the package's formulas."""

import re
from itertools import product

import numpy as np
import pytest
import sympy
from scipy import optimize, stats

from mixteach.bank import problems
from mixteach.exercises.marking import Choice
from mixteach.exercises.posed import Posed

WORKINGS = {}


def working(function):
    """It gives a number for each numeric part, and words of each right option."""
    WORKINGS["exam-" + function.__name__.replace("_", "-")] = function


def figures(text):
    text = re.sub(r"(?i)(class|label|labelled) [123]\b|f_\d|\$.*?\$", "", text)
    return [
        float(one) for one in re.findall(r"-?\d+\.?\d*(?:e-\d+)?", text.replace("−", "-"))
    ]


class Paper:
    def __init__(self, posed):
        lines = posed.question.text.splitlines()
        self.labels, self.text = " ".join(posed.labels), posed.question.text
        self.given = figures(" ".join(one for one in lines if not one.startswith("|")))
        self.cells = [one[2:-2].split(" | ") for one in lines if one.startswith("|")]

    def table(self, top=1):
        return np.array([figures(" ".join(row[1:])) for row in self.cells[top:]])


def bayes(prior, first, second):
    return 1 / (1 + (1 - prior) * second / (prior * first))


@working
def seen_labels(p):
    k, n, claim = p.given
    best, claimed = stats.binom.logpmf(k, n, [k / n, claim])
    return k / n, best - claimed, "these labels are under", "overstates"


@working
def hidden_labels(p):
    [prior], (f1, f2) = p.given, p.table()
    below, ell, above = (
        np.log(at * f1 + (1 - at) * f2).sum() for at in prior + np.array([-1e-6, 0, 1e-6])
    )
    silent = p.cells[0][1 + np.flatnonzero(f1 == f2).item()]
    return ell, (above - below) / 2e-6, bayes(prior, f1, f2).mean(), f" {silent}"


@working
def decision(p):
    prior, high, low, sd, y, needless, missed = p.given
    f = stats.norm.pdf(y, [high, low], sd)

    def saved(tau):
        return tau * missed - (1 - tau) * needless

    tau = bayes(prior, *f)
    action = "Act: the expected" if saved(tau) > 0 else "not act: the expected"
    level = optimize.brentq(lambda at: saved(bayes(at, *f)), 1e-6, 1)
    return f[0] / f[1], tau, optimize.brentq(saved, 0, 1), action, level


@working
def one_assignment(p):
    terms = p.table().prod(axis=0)
    top = terms.max() / terms.sum()
    other = [top, *[(1 - top) / 2] * 2] if "equally" in p.labels else [top, 1 - top]
    way = "higher" if stats.entropy(other) > stats.entropy(terms) else "lower"
    return (
        terms.argmax() + 1,
        1 - top,
        stats.entropy(terms),
        f"same modal error, and a {way}",
    )


@working
def entropy_limits(p):
    k, top = p.given
    even = [top, *[(1 - top) / (k - 1)] * int(k - 1)]
    ends = stats.entropy([top, 1 - top]), stats.entropy(even)
    return *ends, stats.entropy(even, base=k), "modal class, and nothing else"


@working
def audit_report(p):
    tau = np.array(p.given)
    right = [
        tau.sum(),
        np.minimum(tau, 1 - tau).mean(),
        1 - stats.entropy([tau, 1 - tau], base=2).mean(),
        tau[tau > 0.5].mean(),
    ]
    [fault] = np.flatnonzero(abs(p.table()[:, 0] - right) > 0.001)
    return (
        re.escape(p.cells[1 + fault][0]),
        right[fault],
        tau[tau < 0.5].sum() / tau.sum(),
        "Little",
    )


@working
def shrinkage(p):
    tau, n = p.table(top=0)
    # Every kind of subject: a true class, and a posterior.
    count, z, tau = np.r_[n * tau, n * (1 - tau)], np.repeat(p.given, 3), np.tile(tau, 2)
    means = [np.average(z, weights=count * w) for w in (tau > 0.5, tau < 0.5, tau, 1 - tau)]
    return means[0], means[0] - means[1], means[2] - means[3], "too small"


@working
def two_scales(p):
    _, prior, total, at, quoted = p.given
    raw, logs = p.table()
    assert bayes(
        prior, *stats.norm.pdf(np.exp(at), raw[0:4:2], raw[1:4:2])
    ) == pytest.approx(quoted, abs=6e-4)
    f = stats.lognorm.pdf(np.exp(at), logs[1:4:2], scale=np.exp(logs[0:4:2]))
    return bayes(prior, *f), -2 * raw[4] - (-2 * logs[4] + 2 * total), "more evidence"


@working
def em_runs(p):
    (n, one), runs, names = p.given, p.table(), np.array([row[0] for row in p.cells[1:]])
    twins = [(runs[:, :3] == run[3:6]).all(axis=1).any() for run in runs]
    proper = np.where(runs[:, [0, 3]].min(axis=1) > 0.05, runs[:, 6], -np.inf)
    bics = [-2 * one + 2 * np.log(n), -2 * proper.max() + 5 * np.log(n)]
    best = f"Run {names[proper.argmax()]}"
    return " and ".join(names[twins]), best, bics[1] - bics[0], np.argmin(bics) + 1


@working
def em_round(p):
    (prior, high, low, sd), y = p.given, np.array(figures(" ".join(p.cells[0])))
    exact = bayes(prior, stats.norm.pdf(y, high, sd), stats.norm.pdf(y, low, sd))
    tau = np.insert(p.table()[0], 1, exact[1])
    assert tau == pytest.approx(exact, abs=0.00501)
    return tau[1], tau @ y / tau.sum(), np.cov(y, aweights=tau, ddof=0) ** 0.5


@working
def below_limit(p):
    prior, dose, volume, clearance, hours, limit = p.given
    eta, weights, fast, slow = p.table(top=0)
    levels = dose / volume * np.exp(-clearance * np.exp(eta) * hours / volume)
    assert stats.lognorm.cdf(limit, 0.3, scale=levels) == pytest.approx(fast, abs=6e-4)
    tau = bayes(prior, weights @ fast, weights @ slow)
    return (
        levels[2],
        weights @ fast,
        tau,
        "few seem fast, and the fast clearance seems too low",
    )


@working
def risk_prediction(p):
    shape, *scales, marker, now = p.given
    ahead = int(re.search(r"next (\d) years", p.labels)[1])
    alive, later = (
        stats.weibull_min.sf(t, shape, scale=scales) for t in (now, now + ahead)
    )
    tau, risks, shares = bayes(marker, *alive), 1 - later / alive, [marker, 1 - marker]
    risk = 1 - later @ shares / (alive @ shares)
    return (
        tau,
        risks[0],
        risk,
        "Overstate" if risks[int(tau < 0.5)] > risk else "Understate",
    )


@working
def correct_means(p):
    n, first, z = p.table().T
    mix = np.array([first, 1 - first])
    d = mix * n / (mix @ n)[:, None]
    means = np.linalg.solve(mix.T, z)  # each label's mean mixes those of the classes
    weight = np.linalg.inv(d)[1, 0]
    return (
        *d.diagonal(),
        weight,
        means[0] - means[1],
        "Within each class, the outcome rises",
    )


@working
def validation(p):
    (top, n, wrong), (gap, _, refitted) = p.table(top=0), p.given
    mean, variance = np.sum(stats.binom.stats(n, 1 - top), axis=1)
    z = (wrong.sum() - mean) / variance**0.5
    assert abs(z) < 1.3 or z > 3.5
    lower = gap - 1.96 * refitted
    return mean, variance**0.5, "too sure" if z > 2 else "as promised", lower


@working
def read_output(p):
    n, rows = p.table()[:, 0], p.table()[:, 1:]
    assert rows.sum(axis=1) == pytest.approx(1)
    third = n * rows[:, 2]
    return (1 - p.given[0]) * np.log(3), third.sum(), third[2] / third.sum(), "saving an id"


@working
def survey_weights(p):
    n, *columns = p.table().T
    w, tau = (np.repeat(column, n.astype(int)) for column in columns)
    return w @ tau / w.sum(), len(w) / (1 + stats.variation(w) ** 2), "too small"


@working
def item_record(p):
    (n, prior), rho = p.given, p.table()
    allowed = [{"yes": [1], "no": [0], "missing": [0, 1]}[row[3]] for row in p.cells[1:]]

    def chance(*allowed):
        patterns = np.array([*product(*allowed)])[..., None]
        return stats.bernoulli.pmf(patterns, rho).prod(axis=1).sum(axis=0)

    f, both = chance(*allowed), n * chance([1], [1], [0, 1], [0, 1]) @ [prior, 1 - prior]
    seen = int(re.search(r"In the data, (\d+)", p.labels)[1])
    verdict = "counts twice" if (seen - both) ** 2 / both > 4 else "as the model assumes"
    return f[0] / f[1], bayes(prior, *f), both, verdict


@working
def choose_k(p):
    (items, n, studies), k = p.given, np.arange(1, 6)
    ell, free = np.array([figures(row[1])[0] for row in p.cells[1:]]), k * items + k - 1
    bic = -2 * ell + free * np.log(n)
    p_values = [(int(row[3]) + 1) / (studies + 1) for row in p.cells[2:]]
    extra = np.argmax(np.greater(p_values, 0.05)) - bic.argmin()
    verdict = {0: "test agree", 1: "one more class"}[extra]
    return free[2], bic[2] - bic[1], k[bic.argmin()], p_values[2], verdict


@working
def covariances(p):
    (n, scales), (k, ell) = p.given, p.table().T
    free = k * (scales + np.array([scales, scales * (scales + 1) / 2])) + k - 1
    a, b = -2 * ell + free * np.log(n)
    return *free, b - a, "prefers B" if b < a else "prefers A: correlation"


@working
def odds_ratio(p):
    (hit, false), (n, labelled) = p.given, p.table()
    labels = np.array([labelled, n - labelled])
    true = np.linalg.solve([[hit, false], [1 - hit, 1 - false]], labels)
    naive, ratio = (t[0, 0] * t[1, 1] / (t[0, 1] * t[1, 0]) for t in (labels, true))
    return naive, true[0, 0] / n[0], ratio, "Within class 2"


@working
def audit_analysis(p):
    harms = {
        "entered as no": "gaps",
        "one start": "local optimum",
        "highest entropy": "sharpest",
        "were dropped": "thrown away",
        "pasted": "wrong subjects",
        "set to 0": "undone",
        "kept their": "too narrow",
    }
    found = {at: harms[sign] for at, sign in enumerate(harms, start=1) if sign in p.text}
    return *found, "|".join(found.values())


@pytest.mark.parametrize("name", [n for n in problems() if Posed.of(n, 0).question.parts])
def test_the_answers_follow_from_the_text(name):
    for variant in range(1001, 1041):
        posed = Posed.of(name, variant)
        expected = WORKINGS[name](Paper(posed))
        for part, right in zip(posed.question.parts, expected, strict=True):
            if isinstance(part, Choice):
                fitting = [one for one in part.options.values() if re.search(right, one)]
                assert fitting == [part.answer]
            else:
                assert part.answer == pytest.approx(right, rel=1e-6)


def test_what_the_derivations_ask_to_be_shown_is_true():
    pi, f1, f2, a1, a2, b1, b2, y, mu, sd = sympy.symbols("pi f1:3 a1:3 b1:3 y mu sd")
    m = pi * f1 + (1 - pi) * f2
    ell, tau = sympy.log(m), pi * f1 / m
    bell = {f1: sympy.exp(-(((y - mu) / sd) ** 2) / 2) / sd}

    def mean(first, second):
        return pi * first + (1 - pi) * second

    for zero in [
        ell.diff(pi) - (tau - pi) / (pi * (1 - pi)),
        ell.diff(pi, 2) + (f1 - f2) ** 2 / m**2,
        ell.subs(bell).diff(mu) - tau.subs(bell) * (y - mu) / sd**2,
        mean(a1 * b1, a2 * b2)
        - mean(a1, a2) * mean(b1, b2)
        - pi * (1 - pi) * (a1 - a2) * (b1 - b2),
    ]:
        assert sympy.cancel(zero) == 0
