"""The Python half of a panel: a plain object that answers the messages of one ES module.

A host carries packets between the halves. Jupyter's is `jupyter.py`; a web page puts its
own in place with `show_with`. The module's side of the contract heads `host.js`.
"""

import threading
import traceback
from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cached_property
from typing import Any, ClassVar

from mixteach.display.packet import Message, Packet
from mixteach.display.still import Still

# JupyterLab delivers messages on a thread of their own, while cells run.
ONE_AT_A_TIME = threading.RLock()


class Panel(ABC):
    module: ClassVar[str]  # its ES module, as a path from the package's folder
    tries_opening: ClassVar[bool] = True  # when it is made, so that a fault is raised there

    @abstractmethod
    def opening(self) -> Message:
        """All that the module needs to show the panel as it now stands."""

    @abstractmethod
    def answer(self, message: Message) -> Message | None:
        """The reply to the module's `host.ask(message)`."""

    @abstractmethod
    def still(self) -> Still: ...

    def tell(self, message: Message) -> None:
        """Speak first, to the module's `host.listen`. Unshown, a panel tells nobody."""
        for send in self.listeners:
            send(Packet.of({"message": message}))

    def show(self) -> None:
        _show(self)

    def _ipython_display_(self) -> None:
        self.show()

    @cached_property
    def widget(self) -> Any:
        """The panel as an ipywidgets widget."""
        from mixteach.display.jupyter import PanelWidget

        widget = PanelWidget(self.module, self.respond)
        self.listeners.append(widget.deliver)
        return widget

    @cached_property
    def listeners(self) -> list[Callable[[Packet], None]]:
        """A host adds here the function that carries a packet to the page."""
        return []

    def respond(self, packet: Packet) -> Packet:
        """A host calls this with each packet from the page, and carries the result back."""
        request = packet.message()
        try:
            with ONE_AT_A_TIME:
                asked = request.get("message")
                reply = self.opening() if asked is None else self.answer(asked)
            return Packet.of({"id": request["id"], "message": reply})
        except KeyboardInterrupt:
            return Packet.of({"id": request["id"], "error": "It was interrupted."})
        except Exception as error:  # raised in a callback, it would vanish without a trace
            fault = "".join(traceback.format_exception_only(error)).strip()
            return Packet.of({"id": request["id"], "error": fault})


def _in_notebook(panel: Panel) -> None:
    from mixteach.display.jupyter import display_with_still

    display_with_still(panel.widget, panel.still())


_show: Callable[[Panel], None] = _in_notebook


def show_with(host: Callable[[Panel], None]) -> Callable[[Panel], None]:
    """Hand every panel that is shown to `host`. Returns the host that it replaces."""
    global _show
    replaced, _show = _show, host
    return replaced
