"""Answers in words, the wording of options, and LaTeX."""

import pytest
from scipy import stats

from mixteach.bank import problems
from mixteach.exercises import exercise, names
from mixteach.exercises.marking import Choice, Number
from mixteach.exercises.markup import to_html, to_text


def parts(kind, listed):
    found = (part for name in listed for part in exercise(name).question.parts)
    return [part for part in found if isinstance(part, kind)]


@pytest.mark.parametrize(
    ("name", "at", "text", "status"),
    [
        ("gain-and-charge", 2, "2 classes", "right"),
        ("gain-and-charge", 2, "Two classes.", "right"),
        ("gain-and-charge", 2, "BIC prefers 2", "right"),
        ("gain-and-charge", 2, "1 class", "wrong"),
        ("gain-and-charge", 2, "not 2", "unreadable"),
        ("gain-and-charge", 2, "2 or 3 classes", "unreadable"),
        ("count-the-parameters", 0, "14 parameters", "right"),
        ("count-the-parameters", 1, "15 free numbers", "right"),
        ("label-likelihood", 2, "1/3 = 0.33", "right"),
        ("label-likelihood", 2, "π = 1/3 ≈ 33%", "right"),
        ("label-likelihood", 2, "1/3 = 0.5", "wrong"),
        ("label-likelihood", 2, "0.33", "close"),
        ("label-likelihood", 2, "0.333...", "right"),
        ("label-likelihood", 2, "0.33…", "right"),
        ("label-likelihood", 2, "33.3...%", "right"),
        ("label-likelihood", 2, "0.34...", "wrong"),
        ("label-likelihood", 1, "1 - π", "unreadable"),
        ("odds-ratio-of-labels", 1, "3.05×", "right"),
        ("weibull-survival", 0, "0.697...", "right"),
        ("compare-prevalences", 0, "2.34x", "right"),
        ("compare-prevalences", 0, "2.34-fold", "right"),
        ("bayes-update", 0, "0.4x", "unreadable"),
        ("bayes-update", 0, "τ > 0.4", "unreadable"),
        ("rare-class", 0, "f_F > 0.18", "right"),
        ("rare-class", 0, "above 0.18", "right"),
        ("rare-class", 0, "f_F < 0.18", "unreadable"),
        ("costly-errors", 1, "τ ≥ 0.8", "right"),
        ("entropy-range", 1, "log 4", "right"),
        ("three-classes", 1, "log 0.6922", "wrong"),
        ("own-clearance", 0, "clearance 16.5 L/h", "right"),
        ("own-clearance", 0, "16.5 L", "unreadable"),
    ],
)
def test_a_phrased_answer(name, at, text, status):
    assert exercise(name).question.parts[at].mark(text).status == status


def test_every_part_takes_the_words_of_its_own_label():
    for part in parts(Number, [*names(), *problems()]):
        label, right = to_text(part.label), part.shown_answer
        words = [one for one in label.split() if one.isalpha() and one != "log"]
        for phrase in [
            *(f"{label}{joint} {{}}" for joint in ("", ":", " is", " =")),
            *(f"{{}} {word}" for word in words if word not in ("in", "nats")),
            *(f"{word} {{}}" for word in words if word not in ("in", "nats")),
        ]:
            typed = phrase.replace("{}", right)
            assert part.mark(typed).status == "right", typed
            assert part.mark(phrase.replace("{}", "987")).status == "wrong", typed


@pytest.mark.parametrize("listed", [names(), problems()], ids=["lessons", "bank"])
@pytest.mark.parametrize("place", [0, 1, -2, -1])
def test_an_options_length_says_nothing(listed, place):
    """Picking the shortest, the longest or their neighbour is within one SD of chance."""
    earned, chances = 0, []
    for part in parts(Choice, listed):
        lengths = [len(to_text(one)) for one in part.options.values()]
        guessed = sorted(lengths)[place]
        earned += (len(to_text(part.answer)) == guessed) / lengths.count(guessed)
        chances.append(1 / len(lengths))
    mean, variance = map(sum, stats.bernoulli.stats(chances))
    assert earned == pytest.approx(mean, abs=variance**0.5)


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        (r"Is $\frac{a_1}{b} < 2$?", "<mfrac><mrow><msub><mi>a</mi><mn>1</mn></msub>"),
        (r"**So $\pi$**", "<mi>π</mi></mrow></math></strong>"),
        ("$$x^{2}$$", 'display="block"'),
        ("It costs $5, or US$10.", "It costs $5, or US$10."),
        ("From $5-$10", "From $5-$10"),
        ("`$x$`", "<code>$x$</code>"),
        ("$x^$", "<code>x^</code>"),
        (r"$\text{<b>}$", "&lt;b&gt;"),
    ],
)
def test_latex_is_typeset_and_money_is_not(text, shown):
    assert shown in to_html(text)
