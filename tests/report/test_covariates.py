"""What the report says about covariates. The tables are made up."""

import json

import numpy as np
import pandas as pd
import pytest

from mixteach.cli import main
from mixteach.report import classification_report


def study(sure):
    """70% of smokers are labelled 2, and 30% of the others."""
    first = np.repeat([sure, 1 - sure], 50)
    smokes = np.repeat(["no", "<b>yes", "no", "<b>yes"], [35, 15, 15, 35])
    return pd.DataFrame(
        {"id": range(1, 101), "p1": first, "p2": 1 - first, "smokes": smokes}
    )


def test_unclear_classes_get_odds_ratios_and_a_test_but_no_interval():
    report = classification_report(study(0.9), covariates="smokes")
    effect = json.loads(report.json())["covariates"]["effects"][1]
    assert (effect["class"], effect["term"]) == (2, "smokes: no vs <b>yes")
    assert effect["odds_ratio"] == pytest.approx(1 / 9)
    assert effect["hard_odds_ratio"] == pytest.approx(9 / 49)
    assert effect["interval"] is None
    assert "No interval is given" in " ".join(str(report).split())
    assert "We give no intervals" in report["methods"]
    assert "&lt;b&gt;yes" in report.html()
    assert "<b>yes" not in report.html()


def test_the_command_joins_covariates_from_another_file(tmp_path, capsys):
    table = study(1.0).assign(age=np.tile([30, 40, 50, 60, 70], 20))
    table.loc[[0, 50], "age"] = -99
    table[["id", "p1", "p2"]].to_csv(results := tmp_path / "results.csv", index=False)
    table[["id", "smokes", "age"]][::-1].to_csv(data := tmp_path / "data.csv", index=False)
    command = ["report", str(results), "--data", str(data), "--json", "--covariates"]
    main([*command, "Smokes"])
    effect = json.loads(capsys.readouterr().out)["covariates"]["effects"][1]
    woolf = 1.959964 * np.sqrt(2 / 35 + 2 / 15) * np.array([-1, 1])
    assert effect["interval"] == pytest.approx(9 / 49 * np.exp(woolf))
    main([*command, "smokes,age", "--missing", "-99"])
    found = json.loads(capsys.readouterr().out)["covariates"]
    assert (found["names"], found["n"], found["missing"]) == (["smokes", "age"], 98, 2)
    assert "hold the posteriors fixed" in found["limit"]


def test_a_probability_is_no_covariate():
    with pytest.raises(ValueError, match="not external"):
        classification_report(study(0.9), columns="p1,p2", covariates="smokes,p1")


def test_separation_is_explained_and_the_rest_of_the_report_stands():
    report = classification_report(
        study(0.9).assign(late=np.arange(100) > 90), covariates="late"
    )
    assert report["covariates"]["effects"] is None
    assert "Separation: some values of 'late'" in " ".join(str(report).split())
    assert "regressed" not in report["methods"]
