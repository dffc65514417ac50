"""Draws the positions of the slider under the hand before the hand reaches them.

A trip to the kernel takes longer than drawing does, above all on a distant server. So the
page asks for frames ahead, and holds them; `ahead.js` is that half. Both halves name a
frame by its settings, one number a control: "0.3,2,1".
"""

from collections.abc import Callable
from html import escape
from importlib.resources import files
from typing import Any

import ipywidgets

from mixteach.display.live import on_load

_SCRIPT = files(__package__).joinpath("ahead.js").read_text("utf-8")


def stamped(html: str, controls: dict[str, Any]) -> str:
    """A frame, named by where the controls now stand."""
    numbers = (
        control.index if hasattr(control, "options") else round(float(control.value), 9)
        for control in controls.values()
    )
    return _named(html, ",".join(map(str, numbers)))


def drawing_ahead(
    controls: dict[str, Any], draw: Callable[[dict[str, Any]], str]
) -> ipywidgets.Box:
    """A hidden child for an explorer's panel. `draw` turns values into a frame's HTML."""
    wanted = ipywidgets.Text().add_class("mixteach-wanted")
    drawn = ipywidgets.HTML().add_class("mixteach-drawn")

    def answer(request: Any) -> None:
        _serial, *names = request.new.split(" ")
        for name in names:
            values = {
                key: _value(control, float(number))
                for (key, control), number in zip(
                    controls.items(), name.split(","), strict=True
                )
            }
            # Inside a template, the browser does not decode the picture.
            drawn.value = f"<template>{_named(draw(values), name)}</template>"
        drawn.value = ""  # tells the page that it may ask again

    wanted.observe(answer, "value")
    return ipywidgets.Box([wanted, drawn, on_load(_SCRIPT)]).add_class("mixteach-style")


def _named(html: str, name: str) -> str:
    return f'<div data-settings="{escape(name)}">{html}</div>'


def _value(control: Any, number: float) -> Any:
    if hasattr(control, "options"):
        return control.options[int(number)][1]
    if hasattr(control, "min"):  # a readout may hold a half-typed number
        number = min(control.max, max(control.min, number))
    return type(control.value)(number)
