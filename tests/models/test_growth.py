import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from mixteach.models import fit_growth, simulate_joint


def test_reference_fits(pbc):
    """lcmm 2.2.1, hlme."""
    table = pbc[["id", "time", "y"]]
    assert_allclose(fit_growth(table, 1).log_likelihood, -1525.928, atol=1e-3)
    fit = fit_growth(table)
    assert_allclose(fit.log_likelihood, -1498.348, atol=1e-3)
    for name, (estimates, errors) in {
        "intercept": ([-0.0804, 1.6465], [0.0521, 0.1206]),
        "slope": ([0.1130, 0.3053], [0.0209, 0.0341]),
        "sigma": (0.3486, 0.0068),
    }.items():
        assert_allclose(fit.parameters[name], estimates, atol=1e-4)
        assert_allclose(fit.standard_errors[name], errors, atol=1e-4)


def test_a_visit_without_the_marker_is_left_out_and_counted(pbc):
    blank = (pbc.index % 10 == 4) | (pbc["id"] == 2)
    table = pbc.assign(y=pbc["y"].mask(blank), time=pbc["time"].mask(pbc.index == 4))
    fit, clean = fit_growth(table), fit_growth(pbc[~blank])
    assert fit.log_likelihood == clean.log_likelihood
    assert f"Left out {312 - len(clean.ids)} subjects" in fit.study.read
    visits = (blank & pbc["id"].isin(clean.ids)).sum()
    assert fit.notes == [f"Left out {visits} visits with no y."]
    table.loc[20, "time"] = np.nan
    with pytest.raises(ValueError, match="row 21, subject 4: time is missing"):
        fit_growth(table)


def test_words_and_categoricals_are_their_dummies(pbc):
    band = pd.cut(pbc["age"], [0, 45, 55, 99], labels=["young", "middle", "old"])
    table = pbc.assign(band=band, middle=band == "middle", old=band == "old")
    dummies = fit_growth(table, covariates=["middle", "old"])
    fit = fit_growth(table, covariates="band")
    got, right = fit.parameters, dummies.parameters
    assert_allclose(got["log_odds_if_band=old"], right["log_odds_per_old"], atol=1e-5)

    words = band.astype(str).mask(pbc.index % 7 == 0, band.astype(str).str.upper() + " ")
    typed = fit_growth(table.assign(band=words), covariates="band")
    assert_allclose(typed.log_likelihood, dummies.log_likelihood, atol=1e-6)
    one = table[table["id"] == 1].astype({"band": str})
    assert_allclose(fit.classify(one), fit.posterior[:1])
    with pytest.raises(ValueError, match=r"'unborn'.*one of young, middle and old"):
        fit.classify(one.assign(band="unborn"))
    with pytest.raises(ValueError, match="the limit is 3"):
        fit_growth(table.assign(name=pbc["id"].map("P{}".format)), covariates="name")


def test_a_variance_on_its_boundary_is_named_and_has_no_error():
    table = simulate_joint(150, covariance=np.diag([0.4, 0]), seed=1).data
    fit = fit_growth(table)
    assert "slope_variance" in fit.on_boundary
    assert np.isnan(fit.standard_errors["slope_variance"])
    assert np.isfinite(fit.standard_errors["slope"]).all()
    assert "no standard error: intercept_variance" in " ".join(fit.notes)
