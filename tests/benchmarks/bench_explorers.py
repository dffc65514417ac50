"""From key press to painted picture, for every explorer in its own lesson in JupyterLab."""

import re
import statistics
import tempfile
from dataclasses import replace
from pathlib import Path

import nbformat
import numpy as np

from mixteach.curriculum import notebooks
from mixteach.explorers import explore
from mixteach.explorers.picture import View
from mixteach.explorers.scene import Slider
from tests.benchmarks.timing import Row, alone
from tests.browser import jupyter
from tests.browser.delay import delayed
from tests.browser.stopwatch import Stopwatch

LOAD_PEERS = f"%run {Path(__file__).with_name('slider_peers.py').as_posix()!r}"
IMPORT = "from mixteach.explorers import explore"
PREDICTS = re.compile(r"^predict\(", re.MULTILINE)
WAYS = ("explore", "nothing_held", "with_interact", "with_ipympl", "text_only")
ROUNDS, STEPS = 5, 3


def run():
    with (
        tempfile.TemporaryDirectory() as folder,
        jupyter.chromium() as browser,
        jupyter.Lab.serve(Path(folder), browser) as lab,
    ):
        for path in notebooks():
            yield from lesson(lab, path)
        with delayed(lab.port, 0.1) as port:
            far = jupyter.Lab(lab.folder, browser, port, lab.token)
            for row in lesson(far, notebooks()[3], patience=1500):
                yield replace(row, work=f"{row.work}, far away")


def open_copy(lab, path, way):
    """The whole lesson, with its explorers shown in this way."""
    notebook = nbformat.read(path, 4)
    if way != "explore":
        # A prediction would hide the peer's output until an option was chosen.
        notebook.cells = [c for c in notebook.cells if not PREDICTS.search(c.source)]
        for cell in notebook.cells:
            cell.source = cell.source.replace(IMPORT, f"{LOAD_PEERS}\nexplore = {way}")
    nbformat.write(notebook, lab.folder / f"{way}_{path.name}")
    return lab.open(f"{way}_{path.name}", pixel_ratio=2)


def lesson(lab, path, patience=500):
    names = re.findall(r'explore\(\\"([\w-]+)', path.read_text("utf-8"))
    explorers = {}
    for name in names:
        explorer = explore(name)
        controls = explorer.picture.controls
        slider = next((key for key in controls if isinstance(controls[key], Slider)), None)
        if slider and explorer.picture.refits:
            yield refitting(f"{path.name[:2]} `{name}`", explorer.picture, slider)
        elif slider:
            explorers[name] = explorer
    pages = [open_copy(lab, path, way) for way in WAYS] if explorers else []
    for name, explorer in explorers.items():
        watches = [
            Stopwatch(jupyter.scroll_to(page, f'explore("{name}")')) for page in pages
        ]
        work, size = (
            f"{path.name[:2]} `{name}`",
            f"{len(explorer.frame.png) / 1000:.0f} kB",
        )
        seconds, unheld, interact, ipympl, text = race(*watches)
        drag = watches[0].drag(patience)
        assert drag["right"], f"a drag in {name} ended on the wrong picture"
        note = (
            f"{ipympl / seconds:.1f}× ipympl's speed; {seconds / text:.2f}× text's time; "
            f"drag {drag['rate']:.0f}/s, then {drag['late']}; {size}; "
            f"not held {unheld * 1000:.0f} ms"
        )
        yield Row(work, seconds, "`interact`", interact, note)
    for page in pages:
        jupyter.close(page)


def refitting(work, picture, key):
    """In Python, at five new settings, as the page would hold any that it had seen."""
    slider = picture.controls[key]
    values = map(slider.nearest, np.linspace(slider.low, slider.high, 6)[1:])
    frames = (picture.frame(picture.opening | {key: one}, View(ratio=2)) for one in values)
    return alone(work, lambda: next(frames), note="refits or simulates; timed in Python")


def race(*stopwatches):
    """Median seconds for each. They take turns, after one round to warm up."""
    rounds = [[watch.steps(STEPS) for watch in stopwatches] for _ in range(ROUNDS + 1)][1:]
    return [
        statistics.median(seconds for steps in turns for seconds in steps)
        for turns in zip(*rounds, strict=True)
    ]
