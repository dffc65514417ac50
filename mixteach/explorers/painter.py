"""Turns a figure into small PNG frames, redrawing only the artists that move."""

import io
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from PIL import Image, ImageColor

from mixteach.display.colours import CLASS_COLOURS, on_dark
from mixteach.display.figure import course_style
from mixteach.explorers.label import Box, Label, keep_apart


class Painter:
    def __init__(self, figure: Figure) -> None:
        self._figure = figure
        self._canvas: Any = figure.canvas
        self._moving = sorted(figure.findobj(Artist.get_animated), key=Artist.get_zorder)
        self._labels = [artist for artist in self._moving if isinstance(artist, Label)]
        self._limits: list[bytes] | None = None
        self._palette: Image.Image | None = None

    def png(self, dark: bool = False) -> bytes:
        """The figure as it stands. The dark theme is the same pixels in another palette."""
        pixels = self.pixels()
        if not self._palette:
            palette = _palette_for(pixels)
            self._dark = on_dark(np.reshape(palette.getpalette() or [], (-1, 3)))
            self._palette = palette  # last, in case of an interrupt
        # With a fixed palette, a frame takes a quarter of the time and half the bytes.
        indexed = pixels.quantize(palette=self._palette, dither=Image.Dither.NONE)
        if dark:
            indexed.putpalette(self._dark.tobytes())
        png = io.BytesIO()
        indexed.save(png, "png", compress_level=1)
        return png.getvalue()

    def pixels(self) -> Image.Image:
        limits = [axes.viewLim.get_points().tobytes() for axes in self._figure.axes]
        if limits == self._limits:
            self._canvas.restore_region(self._background)
        else:  # new limits need new ticks, at many times the cost of a frame
            self._draw_background()
            self._limits = limits
        keep_apart(self._labels, self._fixed_text)
        renderer = self._canvas.get_renderer()
        for artist in self._moving:
            artist.draw(renderer)
        dots = self._canvas.buffer_rgba()
        return Image.frombuffer("RGBA", dots.shape[1::-1], dots).convert("RGB")

    def _draw_background(self) -> None:
        with course_style():
            self._canvas.draw()
            self._fixed_text: list[Box] = [
                text.get_window_extent().extents
                for axes in self._figure.axes
                for text in axes.texts
                if not text.get_animated()
            ]
        self._background: Any = self._canvas.copy_from_bbox(self._figure.bbox)


def _palette_for(opening: Image.Image) -> Image.Image:
    """Tints of black and of each class colour, and the opening picture's own colours."""
    full = np.array([ImageColor.getrgb(colour) for colour in ("black", *CLASS_COLOURS)])
    tints = 255 - np.linspace(0, 1, 21)[1:, None, None] * (255 - full)
    own = opening.quantize(110, Image.Quantize.FASTOCTREE).getpalette()
    colours = np.vstack([tints.reshape(-1, 3), np.reshape(own or [], (-1, 3))])
    # Pillow matches colours coarsely, and would take a near-white for the white ground.
    colours = np.vstack([[255, 255, 255], colours[colours.min(axis=1) < 246]])
    palette = Image.new("P", (1, 1))
    palette.putpalette(colours.round().astype(np.uint8).tobytes())
    return palette
