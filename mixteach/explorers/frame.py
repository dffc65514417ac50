"""A scene at one setting of its controls: the picture and its words, ready for the page."""

from html import escape
from typing import Any, NamedTuple

from mixteach.explorers import caption
from mixteach.explorers.painter import Painter
from mixteach.explorers.scene import NoPicture, Reading, Update


class Frame(NamedTuple):
    html: str  # picture and numbers travel together, so they can never disagree
    reading: Reading
    png: str = ""
    error: Exception | None = None


def draw_frame(update: Update, painter: Painter, values: dict[str, Any]) -> Frame:
    width, height = painter.size
    try:
        reading, png = update(**values), painter.png()
    except NoPicture as reason:
        return _without_picture(str(reason), height)
    except Exception as error:  # raised in a callback, it would vanish without a trace
        apology = f"This picture could not be drawn ({error!r}). Try other values."
        return _without_picture(apology, height)._replace(error=error)
    picture = (
        f'<img width="{width}" height="{height}" decoding="sync" '
        f'alt="{escape(reading.alt)}" src="data:image/png;base64,{png}">'
    )
    return Frame(picture + caption.as_html(reading), reading, png)


def _without_picture(reason: str, height: int) -> Frame:
    html = f'<p class="mixteach-no-picture" style="height:{height}px">{escape(reason)}</p>'
    return Frame(html, Reading({}, reason, ""))
