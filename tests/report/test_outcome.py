"""What the report says about an outcome. All data are simulated."""

import json

import numpy as np
import pytest
from numpy.testing import assert_allclose

from mixteach.inference import Population, three_step
from mixteach.models import fit_gaussian
from mixteach.report import classification_report
from tests.faults import fault


def flowing(report):
    return " ".join(str(report).split())


def test_a_rare_outcome_has_risks_a_difference_a_ratio_and_no_false_finding():
    report = classification_report(fault("rare_binary"), outcome="ae")
    outcome = json.loads(report.json())["outcome"]
    assert outcome["p_value"] == pytest.approx(0.22, abs=0.005)
    assert outcome["bch_intervals"][1] == pytest.approx([0, 0.11], abs=0.005)
    (difference,), (ratio,) = outcome["contrasts"], outcome["risk_ratios"]
    assert difference["classes"] == ratio["classes"] == [2, 1]
    assert difference["estimate"] == pytest.approx(-12 / 170)
    assert difference["interval"][1] > 0 and ratio["interval"][1] > 1
    for words in ("Class risks of ae", "2 − 1", "2 / 1", "p = 0.220: no clear evidence"):
        assert words in flowing(report)


def test_an_unbounded_ratio_is_valid_json():
    table = fault("rare_binary").rename(columns={"prob1": "prob2", "prob2": "prob1"})
    report = classification_report(table, outcome="ae")
    (ratio,) = json.loads(report.json())["outcome"]["risk_ratios"]
    assert (ratio["estimate"], ratio["interval"][1]) == (None, None)
    assert "to ∞" in str(report)


def test_a_skewed_outcome_gets_bch_its_range_and_no_ml():
    table = fault("skewed_no_difference")
    report = classification_report(table, outcome="cost")
    assert report["outcome"]["p_value"] == pytest.approx(0.42, abs=0.05)
    assert report["outcome"]["range"] == [table.cost.min(), table.cost.max()]
    assert "ml" not in report["outcome"] and "ML" not in str(report)


def test_counted_patterns_are_their_subjects():
    table = fault("counted_patterns")
    report = classification_report(table, outcome="y", weights="w", weight_type="frequency")
    assert_allclose(report["outcome"]["bch_standard_errors"], [0.0124, 0.0094], 0, 5e-5)
    assert "From 5,000 subjects" in flowing(report)
    with pytest.raises(ValueError, match="could be counts or sampling weights"):
        classification_report(table, outcome="y", weights="w")


def test_mplus_clusters_are_used_and_mentioned(shared):
    report = classification_report(shared / "faults/mplus_cluster/model.out", outcome="Y")
    assert_allclose(report["outcome"]["bch_standard_errors"], 0.104, 0.3)
    assert "30 clusters" in report["methods"]


@pytest.mark.parametrize(
    ("population", "subjects", "lack"),
    [
        (Population(0.5, 2.4), 5000, "the least clear has 0.6"),
        (Population(0.5, 30), 12, "50 subjects or more"),
        # Unequal classes flatter the relative entropy: the small ones are far from clear.
        (Population(0.97, 2.8), 5000, "the least clear has"),
        (Population((0.9, 0.05, 0.05), 3, (0, 1, 2)), 5000, "the least clear has"),
    ],
)
def test_no_interval_is_printed_where_it_would_be_too_short(population, subjects, lack):
    sample = population.draw(subjects)
    report = classification_report(sample.posterior, outcome=sample.outcome)
    outcome = report["outcome"]
    assert outcome["bch_intervals"] is outcome["contrasts"][0]["interval"] is None
    assert outcome["p_value"] == three_step(sample.posterior, sample.outcome).p_value
    assert lack in outcome["limit"] and "bootstrap through both steps" in flowing(report)
    assert "95% interval " not in str(report)


def test_the_intervals_that_are_printed_cover_in_fitted_studies():
    covered = []
    for seed, separation in enumerate(np.linspace(2.5, 6, 100)):
        sample = Population(0.65, separation).draw(400, seed)
        tau = fit_gaussian(sample.record).posterior
        if ends := classification_report(tau, outcome=sample.outcome)["outcome"][
            "bch_intervals"
        ]:
            covered.append(
                [low < mean < high for (low, high), mean in zip(ends, (0, 2), strict=True)]
            )
    assert 30 < len(covered) < 80 and np.mean(covered) >= 0.9


def test_a_fit_has_intervals_however_its_classes_overlap():
    sample = Population(0.6, 2.4).draw(500, seed=1)
    fit = fit_gaussian(sample.record)
    report = classification_report(fit, outcome=sample.outcome)
    assert_allclose(
        report["outcome"]["bch_intervals"], three_step(fit, sample.outcome).intervals
    )


def test_a_test_and_an_interval_that_disagree_are_explained():
    outcome = np.r_[np.arange(100) < 4, np.arange(100) < 12]
    report = classification_report(np.eye(2).repeat(100, axis=0), outcome=outcome)
    assert "An interval leaves out 0, yet the test finds no difference" in flowing(report)


def test_a_class_with_nobody_in_it_leaves_only_descriptions():
    report = classification_report([[0.9, 0.1], [0.6, 0.4]], outcome=[1, 2])
    assert report["outcome"]["bch"] is report["outcome"]["p_value"] is None
    assert "nobody is assigned to class 2" in flowing(report)
