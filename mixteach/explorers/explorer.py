"""The Python half of an explorer's panel. `explorer.js` is the other."""

from collections.abc import Sequence
from functools import partial
from html import escape
from pathlib import Path
from types import ModuleType
from typing import Any

from mixteach.display.packet import Message
from mixteach.display.panel import ONE_AT_A_TIME, Panel
from mixteach.display.still import Still, invitation
from mixteach.explorers import caption
from mixteach.explorers.controls import described, setting_of, typed_value, value_of
from mixteach.explorers.picture import Frame, Picture, Values, View
from mixteach.explorers.scene import Reading
from mixteach.storage import save_as

STORED = View(ratio=2)  # for a reader whose column and screen are not known


class Explorer(Panel):
    """Displays as controls above a picture, its numbers and a sentence.

    `controls[name].value` reads or moves a control. `reading` is what is now said about
    the picture, and `error` the exception, if any, that stopped it being drawn.
    """

    module = "explorers/explorer.js"

    def __init__(
        self,
        scene: ModuleType,
        starts: Values | None = None,
        classes: Sequence[str] | None = None,
        data: Any = None,
    ) -> None:
        self.name = scene.__name__.rpartition(".")[2].replace("_", "-")
        self._new_picture = partial(Picture, scene, classes, data)
        with ONE_AT_A_TIME:
            self.picture = self._new_picture()
            self._example = self.picture.opening | self._held(starts or {})
        self._example_controls = dict(self.picture.controls)
        self.values = dict(self._example)
        self.controls = {name: Knob(self, name) for name in self.values}
        self._drawn: tuple[object, Frame] | None = None
        if self.tries_opening and self.error:
            raise self.error

    @property
    def frame(self) -> Frame:
        """The picture at the present values, as a stored notebook has it."""
        with ONE_AT_A_TIME:
            state = dict(self.values), dict(self.picture.controls)
            if not self._drawn or self._drawn[0] != state:
                self._drawn = state, self.picture.frame(self.values, STORED)
            return self._drawn[1]

    @property
    def reading(self) -> Reading:
        return self.frame.reading

    @property
    def error(self) -> Exception | None:
        return self.frame.error

    def move(self, **values: Any) -> None:
        """Move these controls. A slider grows to hold a valid value."""
        with ONE_AT_A_TIME:
            self.values |= self._held(values)
            self.tell({"controls": self._described(), "moved": self._settings(self.values)})

    def reset(self) -> None:
        """Return to the opening values, and the opening ranges."""
        with ONE_AT_A_TIME:
            self._shrink()
            self.move(**self._example)

    def save(self, path: str | Path) -> None:
        """Save the picture as a .png or .svg file."""
        kind = Path(path).suffix.lower().removeprefix(".")
        with ONE_AT_A_TIME:
            save_as(Path(path), self.picture.save(self.values, kind), (".png", ".svg"))

    def opening(self, view: View = STORED) -> Message:
        frame = self.frame if view == STORED else self.picture.frame(self.values, view)
        return {
            "controls": self._described(),
            "example": self._settings(self._example),
            "refits": self.picture.refits,
            "frame": _for_page(frame, self._settings(self.values)),
        }

    def answer(self, message: Message) -> Message:
        """Every message holds the page's `settings` and `view`, and any of these:

        `ahead`, other settings to draw; `reset`; `typed`, text for some sliders;
        `drag`, a grip and a place; `draw`; `save`, a kind of file.
        """
        view = View(**message["view"])
        if "ahead" in message:
            return self._reply(message["ahead"], view)
        if message.get("reset"):
            self._shrink()
        self.values = self._values(message["settings"])
        moved, refusals = {}, []
        for name, text in message.get("typed", {}).items():
            try:
                typed = typed_value(self.picture.controls[name], text)
                moved[name] = self.picture.hold(name, typed)
            except ValueError as refusal:
                refusals.append(str(refusal))
        if drag := message.get("drag"):
            place = drag["grip"], drag["x"], drag["y"]
            dragged = self.picture.dragged(*place, self.values, view)
            moved |= {name: to for name, to in dragged.items() if to != self.values[name]}
        self.values |= moved
        settings = message["settings"] | self._settings(moved)
        reply = self._reply([settings] if moved or message.get("draw") else [], view)
        if kind := message.get("save"):
            content = self.picture.save(self.values, kind)
            reply["file"] = {"name": f"{self.name}.{kind}", "bytes": content}
        return reply | {"moved": self._settings(moved), "refusals": refusals}

    def still(self) -> Still:
        frame = self.frame
        # A stored PNG has nowhere to keep its alt text, so the caption carries that.
        html = f'<span role="img" aria-label="{escape(frame.reading.alt)}"></span>'
        html += caption.as_html(frame.reading)
        if self.controls:
            html += invitation("move this picture")
        return Still(html, repr(self), frame.png, (frame.width, frame.height))

    def __repr__(self) -> str:
        return caption.as_text(self.reading)

    def _shrink(self) -> None:
        if self.picture.controls != self._example_controls:
            self.picture = self._new_picture()
            self._held(self._example)

    def _held(self, values: Values) -> Values:
        return {name: self.picture.hold(name, value) for name, value in values.items()}

    def _values(self, settings: Message) -> Values:
        controls = self.picture.controls
        return self._held(
            {name: value_of(controls[name], settings[name]) for name in controls}
        )

    def _settings(self, values: Values) -> Message:
        controls = self.picture.controls
        return {name: setting_of(controls[name], value) for name, value in values.items()}

    def _described(self) -> list[Message]:
        controls = self.picture.controls
        return [{"name": name} | described(control) for name, control in controls.items()]

    def _reply(self, wanted: list[Message], view: View) -> Message:
        frames = [
            _for_page(self.picture.frame(self._values(settings), view), settings)
            for settings in wanted
        ]
        return {"controls": self._described(), "frames": frames}


def _for_page(frame: Frame, settings: Message) -> Message:
    """Picture, numbers and settings travel together, so they can never disagree."""
    return {
        "settings": settings,
        "png": frame.png,
        "width": frame.width,
        "height": frame.height,
        "grips": [handle._asdict() for handle in frame.handles],
        "alt": frame.reading.alt,
        "words": caption.as_html(frame.reading),
    }


class Knob:
    """One control of an explorer, for Python to read and to move."""

    __slots__ = ("_explorer", "_name")

    def __init__(self, explorer: Explorer, name: str) -> None:
        self._explorer, self._name = explorer, name

    @property
    def value(self) -> Any:
        return self._explorer.values[self._name]

    @value.setter
    def value(self, value: Any) -> None:
        self._explorer.move(**{self._name: value})

    def __repr__(self) -> str:
        return f"{self._explorer.picture.controls[self._name].label}: {self.value!r}"
