"""paquid's two-class models, beside lcmm with 15 starts if `Rscript` can load it."""

import shutil
import subprocess
from functools import partial
from pathlib import Path

import pandas as pd

from mixteach import models
from tests.benchmarks.timing import Row, medians

PAQUID = Path(__file__).parents[1] / "models" / "reference" / "paquid.csv"
CURVE = {"time": "age65", "y": "score", "degree": 2, "adjust": "CEP"}
EVENT = {"event_time": "agedem", "event": "dem", "entry": "age_init"}
R_CURVE = "score ~ age65 + I(age65^2) + CEP, random = ~ age65 + I(age65^2), subject = 'ID'"
R_EVENT = "survival = Surv(age_init, agedem, dem) ~ CEP + male, hazard = 'Weibull'"


def lcmm(function, arguments, rows):
    """Its log-likelihood and processor seconds, or None."""
    script = f"""
        library(lcmm); library(survival); set.seed(1)
        d <- subset(read.csv('{PAQUID.as_posix()}'), {rows})
        one <- {function}({arguments}, data = d)
        taken <- system.time(two <- gridsearch(rep = 15, maxiter = 30, minit = one,
            {function}({arguments}, mixture = ~ age65 + I(age65^2), ng = 2, data = d)))
        cat('', two$loglik, taken[1])"""
    if not (r := shutil.which("Rscript")):
        return None
    done = subprocess.run([r, "-"], input=script, capture_output=True, text=True)
    return None if done.returncode else [*map(float, done.stdout.split()[-2:])]


def run():
    table, rows = pd.read_csv(PAQUID), "agedem > age_init"
    growth = partial(models.fit_growth, table, **CURVE)
    joint = partial(
        models.fit_joint, table.query(rows), **CURVE, **EVENT, hazard=["CEP", "male"]
    )
    for ours, theirs in (
        (growth, ("hlme", R_CURVE, "TRUE")),
        (joint, ("Jointlcmm", f"{R_CURVE}, {R_EVENT}", rows)),
    ):
        row = Row(f"`{ours.func.__name__}`, paquid", *medians(ours), note="lcmm is absent")
        if found := lcmm(*theirs):
            row.peer, row.peer_seconds = "lcmm, 15 starts", found[1]
            row.note = f"the peer ends {ours().log_likelihood - found[0]:.0e} lower"
        yield row
