"""Every result has `conf_int()`, laid out as a fit's is, and obeys its level."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import norm

from mixteach.inference import Population, bootstrap, class_regression, three_step
from mixteach.models import fit_gaussian

SAMPLE = Population((0.4, 0.3, 0.3), 4, (10, 12, 11)).draw(300, seed=1)
AGE = {"age": np.random.default_rng(0).normal(SAMPLE.classes, 2)}


@pytest.fixture(scope="module")
def fit():
    return fit_gaussian(SAMPLE.record, 3).named("low", "middle", "high")


@pytest.mark.parametrize(
    "analyse",
    [
        lambda fit, **level: bootstrap(fit, 39, **level),
        lambda fit, **level: three_step(fit, SAMPLE.outcome, resamples=39, **level),
        lambda fit, **level: three_step(
            fit, SAMPLE.outcome, adjust=AGE, resamples=0, **level
        ),
        lambda fit, **level: class_regression(fit, AGE, resamples=39, **level),
    ],
)
def test_one_layout_at_any_level(fit, analyse):
    result, at_80 = analyse(fit), analyse(fit, level=0.8)
    wide, narrow, model = result.conf_int(), at_80.conf_int(), fit.conf_int()
    assert wide.index.name == model.index.name
    assert list(wide.columns) == list(model.columns[-wide.shape[1] :])
    assert narrow.equals(result.conf_int(0.8)) and "80%" in repr(at_80)
    assert (np.diff(narrow)[:, ::2] < np.diff(wide)[:, ::2]).all()


def test_they_are_the_results_own_intervals(fit):
    result = pickle.loads(pickle.dumps(three_step(fit, SAMPLE.outcome, resamples=39)))
    assert_allclose(result.conf_int().loc["mean"], result.intervals.ravel())
    with pytest.raises(ValueError, match="resamples"):
        result.conf_int(0.99)


@pytest.mark.parametrize("level", [0.5, 0.99])
def test_class_regression_obeys_its_level(level):
    result = class_regression(SAMPLE.posterior, AGE, level=level)
    rows, z = result.to_frame(), norm.ppf((1 + level) / 2)
    for kind in ("", "hard_"):
        centre, reach = rows[f"{kind}coefficient"], z * rows[f"{kind}standard_error"]
        assert_allclose(np.log(rows[f"{kind}low"]), centre - reach, 1e-6)
        assert_allclose(np.log(rows[f"{kind}high"]), centre + reach, 1e-6)
    lower = result.coefficients - z * result.standard_errors
    assert_allclose(result.conf_int().iloc[:, ::2], lower, 1e-6)
