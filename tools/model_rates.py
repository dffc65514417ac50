"""Print a table of docs/methods/models.md, from studies simulated with known parameters.

python tools/model_rates.py coverage [STUDIES]    how often conf_int() holds the truth
python tools/model_rates.py checks [STUDIES]      how often check() raises each finding
"""

import sys
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from mixteach import models
from mixteach.models.checks.report import TOPICS

Study = tuple[models.Fit, dict[str, Any]]  # and the truth, by row of conf_int()
RHO = np.array([[0.15, 0.2, 0.3, 0.2, 0.25, 0.7], [0.8, 0.85, 0.7, 0.75, 0.8, 0.3]])
PROBABILITIES = {f"probability: item {j + 1} = 1": RHO[:, j] for j in range(6)}
BELLS: dict[str, Any] = {"prevalence": [0.6, 0.4], "mean": [10, 14], "sd": [1, 1.5]}
JOINT = {
    "intercept": [0, 1.4],
    "slope": [0.1, 0.35],
    "rate": [0.07, 0.25],
    "shape": [3, 1.4],
    "prevalence": [0.6, 0.4],
}


def one_column(random: Any) -> Study:
    return models.fit_gaussian(
        models.simulate_gaussian(300, **BELLS, seed=random).data
    ), BELLS


def survey(random: Any) -> Study:
    x = models.simulate_gaussian(1500, **BELLS, seed=random).data
    chance = np.where(x > 11, 0.63, 0.17)
    drawn = random.random(len(x)) < chance
    return models.fit_gaussian(x[drawn], weights=1 / chance[drawn]), BELLS


def items(random: Any) -> Study:
    table = models.simulate_items(400, 0.6, RHO, seed=random).data
    return models.fit_items(table), {"prevalence": [0.6, 0.4]} | PROBABILITIES


def mixed(random: Any) -> Study:
    x = random.normal(size=400)
    first = 1 / (1 + np.exp(x))
    table, k = models.simulate_items(400, np.c_[first, 1 - first], RHO, seed=random)
    a, noise = random.normal(size=(2, 400))
    table = table.assign(a=10 + 2 * k + a, b=10 + k + 0.6 * a + 0.8 * noise)
    blocks = [models.Items(table.columns[:6]), models.Gaussian(["a", "b"], correlated=True)]
    table = table.mask(random.random(table.shape) < 0.05).assign(x=x)
    truth = {"mean: a": [10, 12], "sd: b": 1, "correlation: a with b": 0.6}
    fit = models.fit_mixture(table, blocks, covariates="x")
    return fit, truth | {"log_odds_per_x": [np.nan, 1]} | PROBABILITIES


def joint(random: Any) -> Study:
    return models.fit_joint(models.simulate_joint(300, seed=random).data), JOINT


def late_entry(random: Any) -> Study:
    table = models.simulate_joint(400, seed=random).data
    table["entry"] = random.uniform(0, 3, 401)[table["id"]]
    return models.fit_joint(table.query("entry < event_time"), entry="entry"), JOINT


DESIGNS: dict[str, Callable[[Any], Study]] = {
    "One column, 300 subjects": one_column,
    "The same, about 600, sampled unequally and weighted": survey,
    "Six yes/no items, 400": items,
    "Those items, two correlated columns, a covariate and 5% missing, 400": mixed,
    "Joint, 300": joint,
    "Joint with delayed entry, about 350": late_entry,
}


def covered(fit: models.Fit, truth: dict[str, Any]) -> np.ndarray:
    ends = fit.conf_int().loc[[*truth]].to_numpy()
    true = np.array([np.broadcast_to(value, 2) for value in truth.values()])
    return ((ends[:, ::2] <= true) & (true <= ends[:, 1::2]))[~np.isnan(true)]


def main(table: str, studies: str = "200") -> None:
    headings = ["Mean", "Lowest", "Highest"] if table == "coverage" else TOPICS
    print("| Design |", " | ".join(headings), "|\n|---|" + "--:|" * len(headings))
    for name, design in DESIGNS.items():
        fits = (design(np.random.default_rng(seed)) for seed in range(int(studies)))
        if table == "coverage":
            each = np.mean([covered(*study) for study in fits], axis=0)
            rates = [each.mean(), each.min(), each.max()]
        else:
            raised = [fit.check(progress=False).to_frame()["raised"] for fit, _ in fits]
            rates = [*pd.DataFrame(raised).astype("Float64").mean()]
        cells = ("" if pd.isna(rate) else f"{rate:.0%}" for rate in rates)
        print(f"| {name} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
