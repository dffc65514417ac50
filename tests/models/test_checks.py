"""Each finding is raised by the fault that it looks for, and not by sound data."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.special import expit

from mixteach import models
from mixteach.models import fit_gaussian, fit_items
from mixteach.models.checks.smooth import Trait


def raised(fit):
    return set(fit.check().to_frame().query("raised == True").index)


def words(shown):
    return " ".join(repr(shown).split())


def test_the_enzyme_fit_says_that_logarithms_fit_better():
    fit = fit_gaussian(models.load_enzyme())
    assert "log scale fits better" in words(fit) and "127.9, against 136.8" in words(fit)
    check = fit.named("<slow>", "fast").check()
    assert check.shape.raised and "value is skewed to the right" in words(check)
    logs = fit_gaussian(np.log(models.load_enzyme()))
    differ = fit.posterior.argmax(axis=1) != logs.posterior.argmax(axis=1)
    assert list(check.changed.index) == list(np.flatnonzero(differ)) and differ.sum() == 4
    assert "<slow>" not in check._repr_html_() and "<img" in check._repr_html_()


@pytest.mark.parametrize(
    "fit",
    [
        lambda: fit_gaussian(models.simulate_gaussian(300, 0.6, (10, 15), (1, 2)).data),
        lambda: fit_items(models.simulate_items().data),
        lambda: models.fit_joint(models.simulate_joint(150).data),
    ],
)
def test_data_from_the_model_pass(fit):
    assert not raised(fit())


def test_a_copied_item_is_found_in_counted_rows_too():
    table = models.simulate_items(3000, 0.5, [[0.1] * 7, [0.9] * 7]).data
    table.loc[:900, "item 5"] = table["item 2"]
    check = fit_items(table.value_counts().reset_index(), counts="count").check()
    assert check.dependence.raised and "item 2 and item 5" in check.dependence.text
    assert "merge one of them" in check.dependence.advice
    assert "2,000 random subjects" in repr(check)
    assert [axes.get_title("left") for axes in check.plot().axes][
        1
    ] == "Dependence left over"


def test_the_log_scale_is_tried_with_every_smaller_number_of_classes():
    x = np.random.default_rng(0).lognormal(size=300)
    text = fit_gaussian(x, 3).check().log_scale.text
    bic = fit_gaussian(np.log(x), 1).bic + 2 * np.log(x).sum()
    assert "and 1 class" in text and f"{bic:.1f}" in text


def test_a_marker_that_predicts_the_event_within_classes_is_found(pbc_fit):
    assert "the level of y and the event" in pbc_fit.check().dependence.text


def test_steps_on_a_smooth_scale_are_found():
    random = np.random.default_rng(0)
    trait = random.normal(size=(500, 1))
    answers = random.random((500, 8)) < expit(1.5 * trait * np.tile([1, -1], 4))
    for fit in (
        fit_items(answers, 3),
        fit_gaussian(np.exp(0.4 * trait) - 1),
        fit_gaussian(trait + random.normal(size=(500, 4)), 3),
    ):
        assert fit.check().smooth_scale.raised


def test_the_trait_model_is_the_integral_that_it_claims():
    fit = fit_items(pd.DataFrame({"a": [0, 1, 2] * 9, "b": [1, 1, 0] * 9}), 1)
    own = np.array([0.3, -0.5, 0.2, 1.2, -0.8]).reshape(-1, 1, 1, 1)
    block, t = Trait(fit.mixture.blocks[0]), np.linspace(-8, 8, 2001)
    middle_and_yes = expit(0.3 + 1.2 * t) * expit(0.5 - 1.2 * t) * expit(0.2 - 0.8 * t)
    log_f, slopes = block.differentiate(own, own[:0])
    assert_allclose(
        np.exp(log_f[0, 0, 1]), np.average(middle_and_yes, weights=np.exp(-t * t / 2)), 1e-4
    )
    assert_allclose(slopes, models.Block.differentiate(block, own, own[:0])[1], atol=1e-6)


def test_a_tiny_class_and_a_lone_start_are_printed_unasked():
    x = models.simulate_gaussian(500, 0.97, (0, 8)).data
    assert "class 2, is 4.4%" in words(fit_gaussian(x))
    assert "Only 1 of 1 start reached" in words(fit_gaussian(x, starts=1))
    assert "Only" not in words(fit_gaussian(x))
