"""`three_step` gives each outcome to the right subject, or refuses. Data are simulated."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from mixteach import models
from mixteach.files import read_posteriors
from mixteach.inference import Population, three_step
from tests.faults import fault

SAMPLE = Population().draw(120, seed=4)
EXPECTED = three_step(SAMPLE.posterior, SAMPLE.outcome)
PEOPLE = pd.DataFrame({"id": range(99_941, 100_061), "y": SAMPLE.outcome})
PPROB = pd.DataFrame(
    {
        "id": PEOPLE.id,
        "class": SAMPLE.posterior.argmax(axis=1) + 1,
        "prob1": SAMPLE.posterior[:, 0],
        "prob2": SAMPLE.posterior[:, 1],
    }
)
SHUFFLED = PEOPLE.sample(frac=1, random_state=0)


@pytest.fixture(scope="module")
def clearance():
    return models.fit_clearance(fault("order_visits"))


def test_a_fit_that_sorted_its_ids_is_joined_by_them(clearance):
    subjects = fault("order_subjects")
    for outcome, data in (("y", subjects), (subjects.set_index("id").y, None)):
        result = three_step(clearance, outcome, data, resamples=0)
        assert result.contrasts[0].estimate == pytest.approx(5.42, abs=0.005)
        assert result.p_value < 0.001


@pytest.mark.parametrize("form", [pd.Series, np.array, list])
def test_and_refuses_an_outcome_without_ids(clearance, form):
    with pytest.raises(ValueError, match="set_index"):
        three_step(clearance, form(fault("order_subjects").y))


def test_row_numbers_are_not_taken_for_ids():
    ids = pd.Index(range(1, 121), name="id")
    fit = models.fit_gaussian(pd.Series(SAMPLE.record, ids))
    with pytest.raises(ValueError, match="cannot be matched"):
        three_step(fit, PEOPLE.y.mask(PEOPLE.index == 0).dropna())


@pytest.mark.parametrize("visits", [1, 3])
def test_a_file_or_lcmms_frame_keeps_its_ids_and_counts_each_once(tmp_path, visits):
    table, path = PPROB.loc[PPROB.index.repeat(visits)], tmp_path / "pprob.csv"
    path.write_text(table.to_csv(index=False).replace("\n100000,", "\n1e+05,"))
    for source in (table, read_posteriors(path)):
        for outcome, data in (("y", SHUFFLED), (SHUFFLED.set_index("id").y, None)):
            result = three_step(source, outcome, data)
            assert_allclose(result.to_frame(), EXPECTED.to_frame())
            assert (result.n, result.missing) == (120, 0)


def test_weights_and_clusters_are_joined_too():
    design = {"w": 1.5 + np.arange(120) % 3, "school": np.arange(120) // 6}
    data = PEOPLE.assign(**design).sample(frac=1, random_state=1)
    assert_allclose(
        three_step(PPROB, "y", data, "w", clusters="school").to_frame(),
        three_step(
            SAMPLE.posterior, SAMPLE.outcome, None, design["w"], None, design["school"]
        ).to_frame(),
    )


def test_a_code_for_missing_is_asked_about():
    coded = np.where(np.arange(120) < 6, -99, SAMPLE.outcome)
    with pytest.raises(ValueError, match="missing=-99"):
        three_step(SAMPLE.posterior, coded)
    assert_allclose(
        three_step(SAMPLE.posterior, coded, missing=-99).means,
        three_step(SAMPLE.posterior[6:], SAMPLE.outcome[6:]).means,
    )


@pytest.mark.parametrize("form", [np.array, np.exp, lambda x: (3 - 2 * x).round(3)])
def test_a_fits_own_marker_is_no_outcome(form):
    with pytest.raises(ValueError, match="not external"):
        three_step(models.fit_gaussian(SAMPLE.record), form(SAMPLE.record))


def test_nor_is_its_own_event():
    visits = models.load_pbcseq()
    with pytest.raises(ValueError, match="not external"):
        three_step(models.fit_joint(visits), visits.groupby("id").event.first())


def test_mplus_names_its_own_clusters(shared):
    study = read_posteriors(shared / "faults/mplus_cluster/model.out", outcome="Y")
    result = three_step(study, "Y")
    assert result.clusters == 30
    without = [study.clusters != school for school in range(30)]
    means = [
        three_step(study.posterior[rows], study.outcome[rows]).means for rows in without
    ]
    assert_allclose(result.standard_errors, np.sqrt(29 * np.var(means, axis=0)), 0.02)
    # The SD over 2,000 such studies, which 30 schools estimate only to about 13%.
    assert_allclose(result.standard_errors, 0.104, 0.3)
