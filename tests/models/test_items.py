"""The item model, against poLCA and against calculations written out here."""

import json
from itertools import product

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from mixteach import models
from mixteach.inference import bootstrap, three_step
from mixteach.models import NotIdentified, fit_items
from mixteach.models.identification import jacobian_rank
from mixteach.posteriors import as_posteriors


@pytest.fixture(scope="module")
def slides():
    return models.load_carcinoma()


@pytest.fixture(scope="module")
def students():
    return models.load_cheating().drop(columns="GPA")


@pytest.fixture(scope="module")
def tables(slides, students, reference):
    election = pd.read_csv(reference / "election.csv").drop(columns="PARTY")
    return {"carcinoma": slides, "cheating": students, "election": election}


def densities(yes, rho):
    return np.where(yes[:, None], rho, 1 - rho).prod(axis=2)


@pytest.mark.parametrize("name", ["carcinoma", "cheating", "election"])
def test_the_fits_are_polcas(name, tables, reference):
    for classes, right in json.loads((reference / "classes.json").read_text())[
        name
    ].items():
        fit = fit_items(tables[name], int(classes))
        assert fit.converged and fit.free_parameters == right["free_parameters"]
        assert_allclose(fit.log_likelihood, right["log_likelihood"], atol=1e-5, rtol=0)
        assert_allclose(fit.bic, right["bic"], atol=1e-4, rtol=0)
        assert_allclose(np.sort(fit.prevalence), right["prevalence_sorted"], atol=2e-4)


def test_the_posterior_is_bayes_rule_on_a_product(slides):
    fit = fit_items(slides, 3)
    terms = fit.prevalence * densities(
        slides.to_numpy() == 2, fit.parameters["probability"]
    )
    assert_allclose(fit.posterior, terms / terms.sum(axis=1, keepdims=True), atol=1e-12)
    assert (np.diff(fit.parameters["probability"].sum(axis=1)) > 0).all()


@pytest.mark.parametrize(
    "recode",
    [
        lambda t: t - 1,
        lambda t: t == 2,
        lambda t: t.astype("Int64"),
        lambda t: t.astype(float).astype(str),
        lambda t: t.to_numpy(),
        lambda t: t.to_dict("list"),
        lambda t: t.replace({1: "no", 2: "yes"}),
        lambda t: pd.concat(
            [t[:60].replace({1: "No ", 2: "YES"}), t[60:].replace({1: "no", 2: " y"})]
        ),
        lambda t: t.replace({1: "well", 2: "ill"}).astype(
            pd.CategoricalDtype(["well", "unsure", "ill"])
        ),
    ],
)
def test_the_coding_makes_no_difference(slides, recode):
    plain, fit = fit_items(slides), fit_items(recode(slides))
    assert_allclose(fit.posterior, plain.posterior, atol=1e-9)
    assert_allclose(fit.classify(recode(slides)), plain.posterior, atol=1e-9)


def test_a_missing_answer_drops_its_factor(slides):
    fit = fit_items(slides)
    rho = fit.parameters["probability"]
    terms = fit.prevalence * rho[:, 0] * (1 - rho[:, 2])
    one = {**dict.fromkeys("BDEFG", ("",)), "A": [2], "C": [1]}
    assert_allclose(fit.classify(one), [terms / terms.sum()])


def test_a_code_for_missing_is_asked_about(slides):
    gaps = np.random.default_rng(0).random(slides.shape) < 0.1
    with pytest.raises(ValueError, match="missing=9"):
        fit_items(slides.mask(gaps, 9))
    blank, coded = fit_items(slides.mask(gaps)), fit_items(slides.mask(gaps, 9), missing=9)
    assert coded.log_likelihood == blank.log_likelihood
    assert f"9 ({gaps.sum()} cells" in repr(coded)
    assert fit_items(slides.mask(gaps, 9), missing="none").free_parameters == 29


def test_a_row_of_nothing_but_codes_is_no_subject(slides):
    silent = pd.DataFrame([[-1, "?"] * 3 + [-1]], [200], slides.columns)
    fit = fit_items(pd.concat([slides, silent]), missing=[-1, "?"])
    assert_allclose(fit.bic, 706.073944)
    assert "Left out 1 subject" in repr(fit)


def test_counted_patterns_are_their_subjects(students):
    patterns = students.value_counts().reset_index()
    patterns.loc[len(patterns)] = [1, 2, 1, 2, 0]
    whole = fit_items(students)
    for fit in (
        fit_items(patterns, counts="count"),
        fit_items(patterns.iloc[:, :4], counts=patterns["count"]),
        fit_items(patterns.to_numpy()[:, :4], counts=patterns["count"].tolist()),
    ):
        assert_allclose(fit.bic, whole.bic)
        assert_allclose(fit.to_frame(), whole.to_frame(), rtol=1e-4)
        assert len(fit.posterior) == len(patterns)
        assert fit.simulated_study().weights.sum() == 319
    with pytest.raises(ValueError, match='weights="count"'):
        fit_items(patterns[:-1])
    with pytest.raises(ValueError, match="whole numbers"):
        fit_items(patterns.iloc[:, :4], counts=patterns["count"] / 319)


@pytest.mark.parametrize("keyword", ["counts", "weights"])
@pytest.mark.parametrize("items", [4, 30])
def test_a_surveys_rounded_weights_are_not_taken_for_subjects(keyword, items):
    table = models.simulate_items(200, [0.5, 0.5], [[0.3] * items, [0.7] * items]).data
    given = {keyword: np.random.default_rng(0).integers(900, 9000, 200)}
    with pytest.raises(ValueError, match=r'(?s)the call is.*weight_type="sampling"'):
        fit_items(table, **given)
    assert fit_items(table, **given, weight_type="sampling").subject_count == 200


def test_standard_errors_are_the_curvature_of_the_likelihood(students):
    fit, yes = fit_items(students), students.to_numpy() == 2

    def height(p):
        return np.log(densities(yes, p[1:].reshape(2, 4)) @ [p[0], 1 - p[0]]).sum()

    at, h = np.append(fit.prevalence[0], fit.parameters["probability"]), 1e-4 * np.eye(9)
    second = [
        sum(s * t * height(at + s * a + t * b) for s, t in product((1, -1), repeat=2))
        for a, b in product(h, h)
    ]
    errors = np.linalg.inv(-np.reshape(second, (9, 9)) / 4e-8).diagonal() ** 0.5
    assert_allclose(fit.standard_errors["probability"].ravel(), errors[1:], rtol=1e-3)
    assert_allclose(fit.prevalence_standard_errors, errors[0], rtol=1e-3)


def test_probabilities_of_0_and_1_are_exact_and_have_no_error(slides):
    fit = fit_items(slides)
    rho, errors = fit.parameters["probability"], fit.standard_errors["probability"]
    assert list(rho[0, [2, 3, 5]]) == [0, 0, 0] and list(rho[1, [0, 6]]) == [1, 1]
    assert np.isnan(errors).sum() == len(fit.on_boundary) == 5
    assert "probability: C = 2 in class 1" in fit.on_boundary
    impossible_in_both = dict(
        zip("ABCDEFG", [[1], [1], [2], [1], [1], [1], [2]], strict=True)
    )
    assert_allclose(fit.classify(impossible_in_both).sum(axis=1), 1)


@pytest.mark.parametrize("classes", [3, 4])
def test_a_probability_that_drifts_to_0_is_on_the_boundary_with_any_seed(slides, classes):
    fits = [fit_items(slides, classes, seed=seed) for seed in range(4)]
    for fit in fits:
        rho = fit.parameters["probability"]
        assert not ((rho * (1 - rho) > 0) & (rho * (1 - rho) < 1e-4)).any()
        assert fit.on_boundary == fits[0].on_boundary
        assert_allclose(fit.to_frame(), fits[0].to_frame(), atol=2e-3)


def test_a_refit_can_leave_a_boundary(slides):
    fit, yes = fit_items(slides), slides.to_numpy() == 2
    counts = np.where(yes.sum(axis=1) == 7, 30, 1)  # so that doubtful slides look benign
    tau = 0.01 + 0.98 * fit.posterior
    for _ in range(500):
        members = tau * counts[:, None]
        rho = (members.T @ yes / members.sum(axis=0)[:, None]).clip(0, 1)
        terms = members.sum(axis=0) / counts.sum() * densities(yes, rho)
        tau = terms / terms.sum(axis=1, keepdims=True)
    assert fit.parameters["probability"][0, 2] == 0 and rho[0, 2] > 0.01
    best = counts @ np.log(terms.sum(axis=1))
    assert_allclose(fit.refit([counts]).log_likelihood, best, atol=1e-4, rtol=0)


def test_an_item_that_nobody_endorses_changes_nothing(students):
    fit, plain = fit_items(students.assign(THEFT=1)), fit_items(students)
    assert_allclose(fit.bic, plain.bic)
    assert "same answer to THEFT" in repr(fit)


def test_a_model_that_is_not_identified_is_refused(slides, students):
    with pytest.raises(NotIdentified, match=r"5 parameters.*at most 3"):
        fit_items(slides[["A", "B"]])
    with pytest.raises(NotIdentified, match=r"14 parameters.*only 13 \(the rank"):
        fit_items(students, 3)
    # Two items with many categories pass the count, and are never enough.
    with pytest.raises(NotIdentified, match="rank"):
        fit_items(np.random.default_rng(0).integers(6, size=(300, 2)))
    # Nor are three items, if nobody answers more than two.
    with pytest.raises(NotIdentified, match="rank"):
        fit_items(slides[["A", "B", "C"]].mask(np.arange(118)[:, None] % 3 == range(3)))
    assert fit_items(slides[["A", "B", "C"]]).free_parameters == 7


@pytest.mark.parametrize(("items", "classes"), [(3, 2), (5, 4), (5, 5), (6, 9), (9, 16)])
def test_the_rank_is_full_where_it_is_known_to_be(items, classes):
    rank = jacobian_rank(np.ones((1, items), bool), np.full(items, 2), classes)
    assert rank == classes * (items + 1) - 1


@pytest.mark.parametrize(
    ("column", "message"),
    [
        ({"slide": [f"S{n}" for n in range(118)]}, 'id="slide"'),
        ({"size": np.linspace(0, 3, 118).round(1)}, "an id or a measurement"),
        ({"size": np.linspace(0, 1.4, 118).round(1)}, "15 different values"),
        ({"H": [1, 2] * 58 + ["?"] * 2}, r'missing="\?"'),
        ({"H": [1, 2] * 58 + [-1] * 2}, "missing=-1"),
        ({"H": np.nan}, "no values"),
        ({f"q{n}": 1 for n in range(200)}, "207 columns"),
    ],
)
def test_a_column_that_is_no_item_is_refused(slides, column, message):
    with pytest.raises(ValueError, match=message):
        fit_items(pd.concat([slides, pd.DataFrame(column, slides.index)], axis=1))


def test_a_new_answer_is_refused(slides):
    with pytest.raises(ValueError, match="A is '0', which nobody"):
        fit_items(slides).classify(slides - 1)


def test_residuals_are_pearsons_and_find_a_copied_item():
    table = models.simulate_items(1000, 0.5, [[0.15] * 8, [0.85] * 8]).data
    assert models.pairwise_residuals(fit_items(table))["residual"].max() < 4
    table.loc[:600, "item 5"] = table["item 2"]
    fit = fit_items(table)
    residuals = models.pairwise_residuals(fit)["residual"]
    assert residuals.index[0] == ("item 2", "item 5") and residuals.iloc[0] > 10
    cells = np.array(list(product([False, True], repeat=2)))
    rho = fit.parameters["probability"][:, [1, 4]]
    expected = 1000 * densities(cells, rho) @ fit.prevalence
    observed = pd.crosstab(table["item 2"], table["item 5"]).to_numpy().ravel()
    assert_allclose(residuals.iloc[0], ((observed - expected) ** 2 / expected).sum())


def test_a_large_table_gives_the_truth_back():
    rho = np.random.default_rng(0).dirichlet([1, 1, 1], (3, 12))
    fit = fit_items(models.simulate_items(12_000, [0.5, 0.3, 0.2], rho).data, 3)
    found = fit.parameters["probability"][np.argsort(-fit.prevalence)]
    assert_allclose(found, rho.reshape(3, -1), atol=0.04)


def test_inference_takes_the_fit():
    table, classes = models.simulate_items(600)
    fit, outcome = fit_items(table), np.random.default_rng(1).normal(2.0 * classes)
    low, high = bootstrap(fit, resamples=100).prevalence_interval[0]
    assert low < 0.6 < high
    assert "BCH" in repr(three_step(fit, outcome))
    with pytest.raises(ValueError, match="own item 1"):
        as_posteriors(fit, outcome=table["item 1"])
