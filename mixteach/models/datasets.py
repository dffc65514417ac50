"""The bundled data. Their credit and terms are in data/README.md."""

from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from mixteach.core.checks import FloatArray

if TYPE_CHECKING:
    import pandas as pd

FOLDER = Path(__file__).parent / "data"


def _table(name: str) -> "pd.DataFrame":
    import pandas as pd

    return pd.read_csv(FOLDER / name, na_values=".")


def load_enzyme() -> FloatArray:
    """An enzyme's activity in 245 people, from their urine after caffeine.

    Bechtel et al. (1993), as distributed in the R package multimode (GPL-3).
    """
    return np.loadtxt(FOLDER / "enzyme.csv", skiprows=1)


def load_pbcseq() -> "pd.DataFrame":
    """Visits of 312 patients with primary biliary cirrhosis, ready for `fit_joint`.

    `y` is log bilirubin and times are in years. `event` is 1 for death; a transplant
    counts as censored. Mayo Clinic trial, Murtaugh et al. (1994), as distributed in the
    R package survival (LGPL).
    """
    return _table("pbcseq.csv")


def load_diabetes() -> "pd.DataFrame":
    """Three measurements of 145 adults, and the `class` that clinicians gave each.

    Reaven and Miller (1979), as distributed in the R package mclust (GPL, 2 or later).
    """
    return _table("diabetes.csv")


def load_carcinoma() -> "pd.DataFrame":
    """118 slides, each rated by pathologists A to G: 2 for carcinoma, and 1 for none.

    Holmquist et al. (1967) by way of Agresti (2002), as distributed in the R package poLCA
    (GPL, 2 or later).
    """
    return _table("carcinoma.csv")


def load_cheating() -> "pd.DataFrame":
    """Whether 319 students had cheated in four ways (2 is yes), and their grades.

    `GPA` is a band from 1, the lowest, to 5, and is no item. Dayton (1998), as distributed
    in the R package poLCA (GPL, 2 or later).
    """
    return _table("cheating.csv")


def load_clearance() -> "pd.DataFrame":
    """120 simulated subjects, ready for `fit_clearance`.

    Simulated with 40% fast, clearances 11 and 4.5, volume 50, ω = 0.25 and σ = 0.2.
    """
    return _table("clearance.csv")


def load_theophylline() -> "pd.DataFrame":
    """12 people after one oral dose, in NONMEM's layout: hours, mg and mg/L; `WT` is in kg.

    Upton, by way of Boeckmann, Sheiner and Beal (1994), as distributed in R's datasets
    package (GPL, 2 or 3).
    """
    return _table("theophylline.csv")


def load_tablets() -> "pd.DataFrame":
    """120 simulated subjects with three daily oral doses. A `DV` of 0 is below 0.05.

    Simulated with 45% fast, clearances 40 and 14, volume 70, absorption 1.8, ω = 0.25 for
    clearance and 0.2 for volume, and σ = 0.2.
    """
    return _table("tablets.csv")
