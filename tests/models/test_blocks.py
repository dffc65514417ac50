"""What a block gives the checks and the search, against calculations written out here."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from mixteach import models
from mixteach.models import Block, Clearance, Gaussian, Growth, Survival, fit_mixture
from mixteach.models.blocks.block import Classes
from mixteach.models.blocks.spikes import Spikes
from mixteach.tables import read_study


def held(block, table):
    study = read_study(table, block.needs(), optional=block.optional, visits=block.visits)
    return block.read(study)


def alone(table, block):
    """One class: its fit, its block, and that block's parameters."""
    fit = fit_mixture(table, [block], 1)
    return fit, *next(fit.mixture.one_fit(fit.theta))


@pytest.fixture(scope="module")
def visits():
    """Uneven visits of a positive marker, which a dose that changes also moves."""
    random = np.random.default_rng(0)
    id = np.repeat(np.arange(60), random.integers(3, 7, 60))
    time, dose = random.uniform(0, 4, (2, len(id)))
    level, slope = random.normal([[30], [1]], [[3], [1]], (2, 60))[:, id]
    y = random.normal(level + slope * time + dose, 0.5)
    return pd.DataFrame({"id": id, "time": time, "dose": dose, "y": y})


@pytest.fixture(scope="module")
def lives():
    """Each enters between 0 and 4, and is then watched for up to 6."""
    random = np.random.default_rng(0)
    entry, watched = random.uniform(0, [[4], [6]], (2, 3000))
    wait = random.exponential(2, 3000)
    end = entry + np.minimum(wait, watched)
    return pd.DataFrame({"entry": entry, "event_time": end, "event": wait < watched})


def test_a_marker_is_summarised_for_each_subject(visits):
    record = held(Growth(), visits).record()
    kinds = ["first", "last", "mean", "min", "max"]
    right = visits.sort_values("time").groupby("id")["y"].agg(kinds)
    assert_allclose(np.transpose([*record.values()]), right)


def test_derivatives_with_a_covariate_that_changes_between_visits(visits):
    _, block, own, shared = alone(visits, Growth(adjust="dose"))
    at = own[:, None, :, None] + 0.1, shared[:, None, None, None] + 0.1
    numeric = Block.differentiate(block, *at)[1]
    assert_allclose(block.differentiate(*at)[1], numeric, rtol=1e-5, atol=1e-5)


def test_a_levels_residual_is_the_subjects_mean_in_its_standard_deviations(visits):
    fit, block, *at = alone(visits, Growth())
    p, each = fit.parameters, visits.groupby("id")
    t = each["time"].mean()
    variance = (
        p["intercept_variance"] + 2 * t * p["covariance"] + t**2 * p["slope_variance"]
    )
    sd = np.sqrt(variance + p["sigma"] ** 2 / each.size())
    right = (each["y"].mean() - p["intercept"][0] - p["slope"][0] * t) / sd
    assert_allclose(block.residuals(*at)["the level of y"][0], right)


def test_an_items_residual_is_its_answer_less_the_mean():
    table = pd.DataFrame({"a": [0, 1, 2, 2] * 9, "b": [1, 0, 0, 0] * 9})
    _, block, *at = alone(table, models.Items(["a", "b"]))
    found = np.vstack([*block.residuals(*at).values()]).T
    assert_allclose(found, table - table.mean(), atol=1e-7)


def test_an_events_residual_counts_only_the_hazard_since_entry(lives):
    fit, block, *at = alone(lives, Survival(entry="entry"))
    rate, shape = fit.parameters["rate"][0], fit.parameters["shape"][0]
    expected = (rate * lives["event_time"]) ** shape - (rate * lives["entry"]) ** shape
    assert_allclose(block.residuals(*at)["the event"][0], lives["event"] - expected)


def test_a_simulated_cohort_is_censored_as_the_real_one_was(lives):
    fit, *_ = alone(lives, Survival(entry="entry"))
    drawn = [fit.simulated_study(seed).blocks[0].record() for seed in range(5)]
    for name in ("event", "event_time"):
        assert_allclose(np.mean([one[name] for one in drawn]), lives[name].mean(), 0.02)


def test_nothing_is_known_of_a_subject_before_they_enter(lives):
    lives = lives.assign(event_time=lives["event_time"] + 5 * (lives.index % 2))
    fit = fit_mixture(lives[:400], [Survival(entry="entry")], 2, starts=4)
    late = pd.DataFrame({"entry": [3.0, 1.0], "event_time": [9.0, 1.0], "event": [1, 0]})
    early, just_entered = fit.classify(late, until=1).to_numpy()
    assert_allclose(early, just_entered)


def test_only_a_censored_subject_may_be_followed_for_no_time():
    table = {"entry": [0, 0, 1, 2], "event_time": [3, 0, 4, 2], "event": [1, 0, 1, 0]}
    assert_allclose(held(Survival(entry="entry"), table).data.followed, [3, 0, 4, 2])
    for events in ([1, 1, 1, 0], [1, 0, 1, 1]):
        with pytest.raises(ValueError, match=r"event_time is 0|entry is 2"):
            held(Survival(entry="entry"), table | {"event": events})


@pytest.mark.parametrize(
    ("events", "shape", "collapsed"),
    [(10, 20, False), (10, 30, True), (40, 30, False), (40, 250, True), (0, 250, False)],
)
def test_how_steep_a_survival_curve_may_be(events, shape, collapsed):
    times = np.exp([*np.linspace(-3, 3, 50), *[3.0] * 9])
    block = held(Survival(), {"event_time": times, "event": [1] * 50 + [0] * 9})
    own, members = np.log([1, shape]).reshape(2, 1, 1, 1), np.arange(59) < events
    assert block.collapsed(own, own[:0], 1.0 * members[None, None]) == collapsed


@pytest.mark.parametrize(
    ("mean", "sd", "size", "spike"),
    [
        (21, 0.1, 5, True),  # a handful, 40 times narrower than the class around it
        (21, 0.2, 5, False),
        (21, 0.1, 7, False),
        (35, 0.1, 5, False),  # outside the wide class
        (24, 0.3, 30, True),  # mostly the twenty ties
        (24, 0.3, 45, False),
        (24, 0.5, 30, False),
        (24.5, 0.3, 30, False),
    ],
)
def test_which_narrow_class_is_a_spike(mean, sd, size, spike):
    spikes = Spikes(np.array([[*np.arange(1000, 4000, 5) / 100, *[24] * 20]]))
    mean, sd, size = np.reshape([20, mean, 4, sd, 500, size], (3, 1, 1, 2, 1))
    assert spikes.found(mean, sd, size[0], equal=False).tolist() == [[False, spike]]


def test_a_shared_sd_collapses_only_if_every_class_is_on_one_value():
    apart = [*np.linspace(-2, 2, 50), *[30] * 10]
    assert_allclose(
        models.fit_gaussian(apart, 2, variances="equal", missing="none").parameters["mean"],
        [0, 30],
        0,
        1e-6,
    )
    spikes = Spikes(np.array([[0.0, 1, 2], [0, 0.01, 0.02]]))
    mean, sd = (
        np.array([[0, 2], [0, 0.02]]).reshape(2, 1, 2, 1),
        np.full((2, 1, 2, 1), 0.05),
    )
    assert spikes.found(mean, sd, np.full((1, 2, 1), 9), equal=True).all()


def test_the_log_scale_of_a_marker_is_judged_on_the_datas_scale(visits):
    logs = models.fit_growth(visits.assign(y=np.log(visits["y"])), 1)
    bic = logs.bic + 2 * np.log(visits["y"]).sum()
    assert f"{bic:.1f}" in models.fit_growth(visits, 1).check().log_scale.text


def test_each_block_has_its_rivals(visits):
    for degree, rivals in (1, [2]), (2, [1, 3]), (3, [2]):
        found = held(Growth(degree=degree), visits).rivals()
        assert [*found] == [f"degree={one}" for one in rivals]

    profiles = held(Gaussian(["y", "x"]), {"y": visits["y"], "x": visits["dose"] - 2})
    found = profiles.rivals()
    assert [*found] == ['variances="equal"', "correlated=True"]
    assert [(b.equal, b.correlated) for b in found.values()] == [(1, 0), (0, 1)]
    assert profiles.independent and not found["correlated=True"].independent
    assert profiles.logarithms()[1] == ["y"]

    bolus, wider = models.load_clearance(), "random=['clearance', 'volume']"
    at_once = bolus.assign(time=bolus["time"] - bolus["time"].min())
    infused = bolus.assign(rate=np.where(bolus["id"] % 2, 1000, 0))
    for block, table, rivals in (
        (Clearance(), bolus, [wider, 'route="oral"']),
        (Clearance(), at_once, [wider]),
        (Clearance(), infused, [wider]),
        (Clearance("oral", ("clearance", "volume")), models.load_theophylline(), []),
    ):
        assert [*held(block, table).rivals()] == rivals


@pytest.mark.parametrize(
    ("absorption", "said"),
    [
        (0.7, "not much faster"),
        (1.5, "taken to be faster"),
        (40, "taken to be faster"),
        (60, "was over before"),
    ],
)
def test_an_oral_fit_says_what_its_absorption_can_tell(absorption, said):
    table = models.load_theophylline()  # its first sample is at 0.25 hours
    block = held(Clearance("oral"), table)
    truth = {"clearance": [20], "volume": 40, "absorption": absorption}
    assert said in block.notes(Classes([], [], truth, [], []))[-1]


def test_a_column_plays_one_part():
    for make in (lambda: Gaussian(["a", "a"]), lambda: Growth(adjust="y")):
        with pytest.raises(ValueError, match="given twice"):
            make()
