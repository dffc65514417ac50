"""Damage good files at random: each must give a report or one clear line, and quickly.

Run it for longer with: python -m tests.files.fuzz ROUNDS SEED
"""

import random
import re
import sys
import tempfile
import time
import warnings
from pathlib import Path

import numpy as np
import pandas as pd

from mixteach.report import classification_report
from mixteach.tables import InputError
from tests.files.writers import write_mplus, write_phm

SECONDS, BYTES = 2, 1_500_000_000
SCRAPS = [
    *b'" , ; * . - + 0 1 -1 1e999 1e308 1e-320 nan inf NA True'.split(),
    *b"F0.0 F999.9 I5 (0) ../ \\".split(),
    *(b"", b" ", b"\t", b"\n", b"\r", b"\0", b"\xff", "é²٣".encode(), b"\x0c", b"\x1b[2J"),
    *(b"CPROB1", b"CPROB9", b"prob1", b"id", b"SUBJECT_NO", b"TABLE NO.", b"  Save file\n"),
    *(piece * 20_000 for piece in (b"9", b" ", b"\n", b",", b"a", b"1 ", b'"', b"(")),
]


def seeds(folder):
    """Good files: the one to read, the one to damage, and the choices to read it with."""
    tau = np.random.default_rng(0).dirichlet([0.5] * 4, 12)
    table = pd.DataFrame(tau, columns=["prob1", "prob2", "prob3", "prob4"])
    table = table.assign(id=range(12), w=2.5, y=np.arange(12.0), c=tau.argmax(axis=1))
    layouts = (
        {"weights": 1 + np.arange(12), "ids": range(12), "missing": "999"},
        {"free": True, "wrap": 4, "sizes": {"C1": 2, "C2": 2}},
    )
    for number, layout in enumerate(layouts):
        (folder / str(number)).mkdir()
        out = write_mplus(folder / str(number), tau, extra=[("Y", table["y"])], **layout)
        for target in (out, out.with_name("saved.dat")):
            yield out, target, {"class_variable": "C2"} if number else {"outcome": "y"}
    phm = write_phm(folder, tau, tau)
    table.to_csv(folder / "a.csv")
    table.to_csv(folder / "b.csv", sep=";", decimal=",", index=False)
    table.to_csv(folder / "c.txt", sep=" ", index_label=False)
    pd.DataFrame(tau).to_csv(folder / "d.tsv", sep="\t", index=False)
    table.to_excel(folder / "e.xlsx")
    yield phm, phm, {}
    yield folder / "b.csv", folder / "b.csv", {"weights": "w", "outcome": "y"}
    for name in ("a.csv", "c.txt", "d.tsv", "e.xlsx"):
        yield folder / name, folder / name, {}


def damaged(data, chance):
    for _ in range(chance.randint(1, 4)):
        pieces = re.split(chance.choice([rb"(\n)", rb"([\s,;]+)", rb"(\d)"]), data)
        here, there = chance.randrange(len(pieces)), chance.randrange(len(pieces))
        scrap = chance.choice(SCRAPS)
        options = [scrap, pieces[here] + scrap, b"", pieces[there]]
        pieces[here] = chance.choice(options)
        data = b"".join(pieces[:here] if chance.random() < 0.05 else pieces)[:200_000]
    return data


def fuzz(folder, rounds, seed):
    """How many files gave a report, and how many were refused."""
    chance, good, reports = random.Random(seed), list(seeds(folder)), 0
    for _ in range(rounds):
        path, target, choices = chance.choice(good)
        original = target.read_bytes()
        target.write_bytes(damaged(original, chance))
        start = time.process_time()
        try:
            report = classification_report(path, **choices)
        except ValueError as error:
            # Ours name a cause and then, after a semicolon or a full stop, a remedy.
            ours = type(error) is ValueError or isinstance(error, InputError)
            if not (ours and re.fullmatch(r".+[;.] .+[.)]", str(error))):
                raise
        else:
            assert report.json() and report.html() and str(report)
            reports += 1
        assert time.process_time() - start < SECONDS, target
        target.write_bytes(original)
    return reports, rounds - reports


if __name__ == "__main__":
    import scipy.special  # noqa: F401  (so that no file is charged for loading it)

    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (BYTES, BYTES))
    warnings.simplefilter("error")
    with tempfile.TemporaryDirectory() as name:
        print(*fuzz(Path(name), int(sys.argv[1]), int(sys.argv[2])))
