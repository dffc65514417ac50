import numpy as np
import pytest
from scipy import stats

from mixteach.enzyme import LOG_MODEL, MODELS, PATIENT, RATIO_MODEL, load_enzyme
from mixteach.explorers import explore
from mixteach.models import fit_gaussian


@pytest.mark.parametrize("model", MODELS, ids=lambda model: model.name)
def test_the_given_models_are_the_fitted_ones(model):
    fit = fit_gaussian(np.log(load_enzyme()) if model.logarithms else load_enzyme())
    fitted = fit.prevalence[1], *fit.parameters["mean"][::-1], *fit.parameters["sd"][::-1]
    assert (model.prevalence, *model.mean, *model.sd) == pytest.approx(fitted, abs=1e-4)


def test_both_densities_are_per_unit_of_the_ratio():
    bells = stats.norm(RATIO_MODEL.mean, RATIO_MODEL.sd)
    skewed = stats.lognorm(LOG_MODEL.sd, scale=np.exp(LOG_MODEL.mean))
    assert RATIO_MODEL.densities(PATIENT) == pytest.approx(bells.pdf(PATIENT))
    assert LOG_MODEL.densities(PATIENT) == pytest.approx(skewed.pdf(PATIENT))


def test_the_explorers_give_the_patient_both_answers():
    assert [*explore("enzyme-histogram").reading.numbers.values()] == ["0.082", "0.972"]
    for logarithms, slow in (False, "0.082"), (True, "0.972"):
        assert slow in explore("two-scales", logarithms=logarithms).reading.numbers.values()
