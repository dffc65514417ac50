"""Write the tutorial's simulated survey, and draw its pictures by running the tutorial."""

import doctest
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

DOCS = Path(__file__).parent.parent / "docs"
SHARES, DAYS_OFF, SHIFT_WORK = [0.5, 0.3, 0.2], [4, 7, 12], [0.25, 0.55, 0.3]
# Each class's chance of saying yes.
SYMPTOMS = {
    "tired": [0.12, 0.90, 0.60],
    "wakes": [0.10, 0.85, 0.25],
    "irritable": [0.08, 0.75, 0.20],
    "back_pain": [0.12, 0.15, 0.90],
    "stiff": [0.08, 0.12, 0.85],
    "headache": [0.10, 0.40, 0.75],
}


def survey(subjects: int = 700) -> pd.DataFrame:
    random = np.random.default_rng(3)
    classes = random.choice(3, subjects, p=SHARES)

    def chance(by_class: list[float]) -> np.ndarray:
        return random.random(subjects) < np.array(by_class)[classes]

    said = {name: chance(by_class) for name, by_class in SYMPTOMS.items()}
    said["painkillers"] = said["headache"] ^ chance([0.08] * 3)  # nearly a copy
    table = pd.DataFrame(said).map(lambda yes: "Yes" if yes else "No")
    table = table.mask(random.random(table.shape) < 0.02, "Prefer not to say")
    table.insert(0, "Nr", 4001 + np.arange(subjects))
    table["shifts"] = np.where(chance(SHIFT_WORK), "Yes", "No")
    days_off = random.poisson(np.array(DAYS_OFF)[classes])
    table["days_off"] = np.where(chance([0.04] * 3), -99, days_off)
    return table


def main() -> None:
    title = "Staff health survey (simulated)\n\n"
    (DOCS / "tutorial/survey.csv").write_text(title + survey().to_csv(sep=";", index=False))
    scope: dict[str, object] = {}
    for example in doctest.DocTestParser().get_examples((DOCS / "tutorial.md").read_text()):
        if not example.exc_msg:
            exec(example.source, scope)
    for name, figure in scope.items():
        if isinstance(figure, Figure):
            figure.savefig(DOCS / f"tutorial/{name}.png", dpi=110)


if __name__ == "__main__":
    main()
