"""The scenes of lessons 08 to 10 say what the models, and the lessons, say."""

import numpy as np
import pytest

import mixteach as mt
from mixteach import models
from mixteach.explorers import explore
from mixteach.explorers.scenes import bootstrap_test, study_design


def numbers(explorer, **values):
    for name, value in values.items():
        explorer.controls[name].value = value
    assert explorer.error is None
    return explorer.reading.numbers


def test_the_sliders_can_come_within_two_of_the_best_fit():
    best = {"mean_1": 0.19, "sd_1": 0.08, "mean_2": 1.25, "sd_2": 0.51, "prevalence": 0.59}
    assert 0 < float(numbers(explore("fit-by-hand"), **best)["short of the best by"]) < 2


def test_three_starts_of_em_reach_the_optimum_and_one_does_not():
    explorer = explore("em-steps")
    starts = explorer.picture.controls["start"].options
    ends = [numbers(explorer, start=start, step=25)["log-likelihood"] for start in starts]
    assert ends[:3] == ["-54.64"] * 3
    assert float(ends[3]) < -200


@pytest.mark.parametrize("observed", [0.2, 0.5, 1.4])
@pytest.mark.parametrize(("omega", "sigma"), [(0.1, 0.05), (0.5, 0.05), (0.5, 0.5)])
def test_the_shaded_areas_are_the_class_densities(observed, omega, sigma):
    shown = numbers(explore("integrand"), observed=observed, omega=omega, sigma=sigma)
    patient = {"id": [1], "time": [8], "dose": [100], "concentration": [observed]}
    densities = np.exp(models.clearance_log_densities(patient, [11, 4.5], 50, omega, sigma))
    assert [float(area) for area in shown.values()] == pytest.approx(densities[0], abs=6e-4)


def test_one_late_sample_beats_twelve_early_ones():
    explorer = explore("study-design")
    early, late, perfect = (
        float(numbers(explorer, **design)["relative entropy"])
        for design in (
            {"samples": 12, "last": 1},
            {"samples": 1, "last": 12},
            {"samples": 12, "last": 24, "sigma": 0.02},
        )
    )
    assert early + 0.3 < late < perfect < 0.9


@pytest.mark.parametrize("omega", [0, 0.05, 0.25, 0.6])
@pytest.mark.parametrize("sigma", [0.02, 0.2, 0.6])
@pytest.mark.parametrize("times", [[0.5], [4, 8, 12], range(2, 25, 2)])
def test_the_design_scene_gives_the_posteriors_of_the_full_model(omega, sigma, times):
    times, truth = np.array(times, float), ([10.8, 4.5], 50, omega, sigma)
    table = models.simulate_clearance(1000, 0.4, *truth, times).data
    right = mt.posterior(0.4, log_densities=models.clearance_log_densities(table, *truth))
    falls = np.log(2 / table["concentration"].to_numpy()).reshape(1000, -1)
    own, error = falls @ times / (times @ times), sigma / np.linalg.norm(times)
    shown = study_design.posteriors(own, np.array(truth[0]) / 50, omega, error)
    assert shown == pytest.approx(right, abs=0.01)


def test_the_design_scene_agrees_with_a_large_simulated_study():
    truth = ([10.8, 4.5], 50, 0.25, 0.2)
    table = models.simulate_clearance(20_000, 0.4, *truth, [2 / 3, 4 / 3, 2]).data
    tau = mt.posterior(0.4, log_densities=models.clearance_log_densities(table, *truth))
    shown = numbers(explore("study-design"), last=2)["relative entropy"]
    assert float(shown) == pytest.approx(mt.relative_entropy(tau), abs=0.03)


@pytest.mark.parametrize(
    "name", ["random-effects", "integrand", "study-design", "follow-a-patient"]
)
def test_the_picture_follows_a_drag(name):
    assert not explore(name).picture.refits


@pytest.mark.parametrize("year", [0, 0.9, 2.7, 5, 11.3])
def test_a_patient_is_shown_with_what_was_known_at_the_time(year):
    visits, explorer = models.load_pbcseq(), explore("follow-a-patient")
    fit = models.fit_joint(visits)
    known = [fit.classify(visits, until=year, marker_only=alone) for alone in (False, True)]
    for patient in (3, 22, 93, 195, 43):
        shown = numbers(explorer, patient=patient, year=year)
        right = [tau.loc[patient, "class 2"] for tau in known]
        assert [float(value) for value in shown.values()] == pytest.approx(right, abs=0.006)


def test_a_patient_ends_at_the_posterior_of_their_whole_record():
    visits, explorer = models.load_pbcseq(), explore("follow-a-patient")
    fit = models.fit_joint(visits)
    whole, marker = fit.classify(visits), fit.classify(visits, marker_only=True)
    for patient in (3, 22, 93, 195, 43):
        shown = numbers(explorer, patient=patient, year=14.4)
        right = whole.loc[patient, "class 2"], marker.loc[patient, "class 2"]
        assert [float(value) for value in shown.values()] == pytest.approx(right, abs=0.006)


def test_the_bootstrap_goes_on_after_an_interrupt(monkeypatch):
    def interrupted(*_):
        yield 1.0
        raise KeyboardInterrupt

    explorer = explore("bootstrap-test")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(bootstrap_test, "simulated_ratios", interrupted)
        bootstrap_test._simulation.cache_clear()
        explorer.picture.frame(explorer.values | {"studies": 2})
    assert not explorer.picture.frame(explorer.values | {"studies": 2}).error
