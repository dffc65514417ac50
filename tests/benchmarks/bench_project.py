"""Lesson 17's checks on simulated and large studies, the lecturer's key, and the tasks."""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from mixteach.exercises import task
from mixteach.exercises.tasks.catalogue import TASKS
from mixteach.project import real_project, simulated_project
from tests.benchmarks.bench_exercises import python
from tests.benchmarks.timing import Row, alone, medians


def every_check(make):
    study = make()
    study.check_subjects(1)
    study.check_classes(2)
    study.check_certainty(0.5, 0.5)
    study.check_covariate(1)
    study.check_outcome(0)


def large_study(subjects):
    random = np.random.default_rng(31)
    member = random.random(subjects) < 0.3
    table = pd.DataFrame(
        (random.random((subjects, 10)) < 0.2 + 0.5 * member[:, None]).astype(int)
    ).add_prefix("q")
    for name, gap in (("level", 3.5), ("age", 0.4), ("score", 0.6)):
        table[name] = random.normal(gap * member).round(3)
    return table.rename_axis("id")


def dealing():
    with tempfile.TemporaryDirectory() as folder:
        ids = [f"k{at}" for at in range(80)]
        call = python("-m", "mixteach", "deal", *ids, "--out", folder)
        yield alone("`mixteach deal`, 80 ids", call, repeats=1)


def projects():
    for setting in ("marker", "questionnaire"):
        makers = [partial(simulated_project, f"b{at}", setting) for at in range(20)]
        times = medians(*(partial(every_check, make) for make in makers), repeats=1)
        note = f"the slowest of 20 ids takes {max(times):.2f} s"
        yield Row(f"Every check of a simulated {setting}", np.median(times), note=note)
        ids = [f"k{at}" for at in range(80)]
        call = python("-m", "mixteach", "key", *ids, "--setting", setting)
        yield alone(f"`mixteach key`, 80 ids, {setting}", call, repeats=1)
    records = {"marker": "level", "questionnaire": [f"q{at}" for at in range(10)]}
    with tempfile.TemporaryDirectory() as folder:
        for subjects in (2000, 200_000):
            large_study(subjects).to_csv(path := Path(folder, "study.csv"))
            for setting, record in records.items():
                make = partial(real_project, path, setting, record, "age", "score")
                work = f"Every check of a file of {subjects:,} rows, {setting}"
                yield alone(work, partial(every_check, make), repeats=1)


def tasks():
    for kind, slipped in (("right", False), ("wrong", True)):
        calls = {
            name: partial(task, name, one.function(one.slips[-1] if slipped else None))
            for name, one in TASKS.items()
        }
        times = dict(zip(calls, medians(*calls.values(), repeats=3), strict=True))
        slowest = max(times, key=times.get)
        note = f"the slowest, {slowest}, takes {times[slowest]:.2f} s"
        yield Row(f"Check a {kind} coding task", np.median([*times.values()]), note=note)


def run():
    yield from tasks()
    yield from projects()
    yield from dealing()
