"""Hosts panels in Jupyter. No other file imports a widget library or IPython."""

from base64 import b64encode
from collections.abc import Callable

import anywidget
import ipywidgets
import traitlets
from IPython.display import display

from mixteach.display import assets
from mixteach.display.packet import Packet
from mixteach.display.still import Still

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
_ADAPTER = "display/jupyter.js"
# Stored with each still, for a notebook that has no kernel: a dead widget's error is
# hidden, and an equation that is wider than the column scrolls.
_STORED_STYLE = (
    "<style>.jp-OutputArea:has(.mixteach-still) "
    ".jp-OutputArea-output.jupyter-widgets:not(:has(*)){display:none}"
    ".jp-Cell mjx-container[display]{overflow:auto hidden;padding:2px 0}</style>"
)


class _Place(anywidget.AnyWidget):
    """Runs jupyter.js, which shows the panel in an element of this widget's HTML.

    If a module takes two seconds to load, as on a slow machine during Run All, anywidget
    runs it but gives it no view and no messages, for good. So ipywidgets gives both.
    """

    _esm = assets.source(_ADAPTER)
    _css = "".join(map(assets.source, assets.stylesheets(_ADAPTER)))
    _view_name = traitlets.Unicode("HTMLView").tag(sync=True)
    _view_module = traitlets.Unicode("@jupyter-widgets/controls").tag(sync=True)
    _view_module_version = traitlets.Unicode("2.0.0").tag(sync=True)
    value = traitlets.Unicode().tag(sync=True)
    description = traitlets.Unicode().tag(sync=True)
    panel = traitlets.Unicode().tag(sync=True)


class PanelWidget(ipywidgets.Box):
    """Carries packets. It holds none of the panel's state, so none can go stale in it."""

    scripts = traitlets.Any().tag(sync=True)
    styles = traitlets.Any().tag(sync=True)

    def __init__(self, module: str, respond: Callable[[Packet], Packet]) -> None:
        super().__init__(
            scripts=[
                {"path": path, "text": assets.source(path), "imports": assets.imports(path)}
                for path in assets.scripts(assets.HOST, module)
            ],
            styles={
                path: assets.source(path)
                for path in assets.stylesheets(assets.HOST, module)
            },
        )
        element = f'<mixteach-panel data-model="{self.model_id}"></mixteach-panel>'
        self.children = [_Place(panel=self.model_id, value=element)]
        self.on_msg(lambda _, text, buffers: self.deliver(respond(Packet(text, buffers))))

    def deliver(self, packet: Packet) -> None:
        self.send(packet.text, list(packet.buffers))


def display_with_still(widget: PanelWidget, still: Still) -> None:
    """A widget dies with its kernel, and then hides whatever shared its output.

    So the still follows in outputs of its own, which are hidden while the panel lives.
    """
    if still.png:
        widget.add_class("mixteach-pictured")
    view = {"version_major": 2, "version_minor": 0, "model_id": widget.model_id}
    display({WIDGET_VIEW: view}, raw=True)
    if still.png:
        size = dict(zip(("width", "height"), still.size, strict=True))
        picture = {"image/png": b64encode(still.png).decode()}
        display(picture, metadata={"image/png": size}, raw=True)
    words = f'<div class="mixteach-still">{still.html}</div>{_STORED_STYLE}'
    display({"text/html": words, "text/plain": still.text}, raw=True)
