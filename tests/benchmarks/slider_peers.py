"""An explorer's own figure and sliders, shown in the usual ways. Runs in the kernel."""

import importlib
from unittest import mock

import ipywidgets
import matplotlib.pyplot as plt
from IPython.display import display
from matplotlib.artist import Artist

from mixteach import explorers
from mixteach.display.figure import DPI, HEIGHT_INCHES, WIDTH_INCHES, course_style


def _scene(name):
    scene = importlib.import_module(f"mixteach.explorers.scenes.{name.replace('-', '_')}")
    return scene, {key: control.widget() for key, control in scene.CONTROLS.items()}


def _figure(scene):
    figure = plt.figure(figsize=(WIDTH_INCHES, HEIGHT_INCHES), dpi=DPI)
    update = scene.draw(figure)
    for artist in figure.findobj(Artist.get_animated):
        artist.set_animated(False)
    return figure, update


def nothing_held(name):
    """The explorer itself, as it answers a move for which no frame was drawn ahead."""
    with mock.patch.object(explorers.ahead, "_SCRIPT", ""):
        return explorers.explore(name)


def with_interact(name):
    scene, controls = _scene(name)

    @ipywidgets.interact(**controls)
    def show(**values):
        with course_style():
            _figure(scene)[1](**values)
            plt.show()


def with_ipympl(name):
    scene, controls = _scene(name)
    plt.switch_backend("module://ipympl.backend_nbagg")
    with plt.ioff(), course_style():
        figure, update = _figure(scene)

    def redraw(_change=None):
        update(**{key: control.value for key, control in controls.items()})
        figure.canvas.draw_idle()

    for control in controls.values():
        control.observe(redraw, "value")
    redraw()
    display(ipywidgets.VBox([*controls.values(), figure.canvas]))


def text_only(_name):
    slider, label = ipywidgets.IntSlider(50), ipywidgets.HTML()
    ipywidgets.dlink((slider, "value"), (label, "value"), str)
    display(ipywidgets.VBox([slider, label]))
