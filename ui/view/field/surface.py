"""A picture of part of a field, on which many sprites or dots are drawn at once."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PySide6.QtGui import QImage

from .raster import (
    CELL,
    CHANNELS,
    STAMP,
    WEIGHT_BITS,
    WHOLE,
    draw_copies,
    draw_dots,
    draw_stamps,
    spread,
)

Stamps = NDArray[np.void]

# A sprite stays sharp when it is turned if it was rendered somewhat larger than it is drawn.
OVERSAMPLING = 1.15


def stamps(sprite_id: ArrayLike, x: NDArray[Any], y: ArrayLike, **others: ArrayLike) -> Stamps:
    """Make an array of sprites to draw. `others` are further fields of STAMP."""
    made = np.zeros(len(x), STAMP)
    for name, values in ({"size": 1, "opacity": 1} | others).items():
        made[name] = values
    made["sprite_id"], made["x"], made["y"] = sprite_id, x, y
    return made


def power_of_two(scale: float, least: float, most: float) -> float:
    """The next power of two from `scale` up, within limits."""
    return float(min(max(2.0 ** math.ceil(math.log2(scale)), least), most))


class Atlas:
    """Pictures by sprite id, each cropped to its ink, at `scale` pixels to one of the field's."""

    def __init__(self, scale: float, sprites: int, pixels: int) -> None:
        self.scale = scale
        self.cells = np.zeros(sprites, CELL)
        self.colours = np.empty(pixels, np.int64)
        self.used = 0  # of `colours`

    def put(self, sprite_id: int, picture: QImage) -> None:
        whole = np.pad(_pixels(picture), 1).astype(np.int64)
        rows, columns = (np.flatnonzero(whole.any(axis)) for axis in (1, 0))
        top, left = rows[0] - 1, columns[0] - 1
        ink = whole[top : rows[-1] + 2, left : columns[-1] + 2]
        middle = len(whole) / 2
        self.cells[sprite_id] = self.used, ink.shape[1], len(ink), middle - left, middle - top
        self.colours[self.used : self.used + ink.size] = spread(ink.ravel())
        self.used += ink.size

    def keep(self, sprite_ids: list[int]) -> None:
        """Keep only these pictures, and renumber them from 0. Give them in ascending order."""
        kept, self.used = self.cells[sprite_ids], 0
        for cell in kept:
            first, size = int(cell["first"]), int(cell["width"] * cell["height"])
            self.colours[self.used : self.used + size] = self.colours[first : first + size]
            cell["first"] = self.used
            self.used += size
        self.cells[: len(kept)] = kept


@dataclass(frozen=True)
class Surface:
    image: QImage
    left: float  # the place in the field of its corner
    top: float
    scale: float  # its pixels to one of the field's

    def draw(self, stamps: Stamps, atlas: Atlas) -> None:
        draw_stamps(*self._target(), stamps, atlas.cells, atlas.colours, atlas.scale)

    def dot(
        self,
        x: NDArray[np.int32],
        y: NDArray[np.int32],
        pens: NDArray[np.integer],
        colours: NDArray[np.int64],
        widths: ArrayLike,
        opacity: float = 1,
    ) -> None:
        """Draw a square dot at each place, in the colour and the width of its pen.

        Widths are in pixels. A dot that is narrower than a pixel is drawn fainter.
        """
        wanted = np.broadcast_to(widths, colours.shape)
        sides = np.ceil(wanted).astype(np.int64)
        weights = (WHOLE * opacity * wanted / np.maximum(sides, 1)).astype(np.int64)
        inks = spread(colours) * weights >> WEIGHT_BITS & CHANNELS
        draw_dots(*self._target(), x, y, pens.astype(np.uint16), sides, inks)

    def _target(self) -> tuple[NDArray[np.uint32], float, float, float]:
        return _pixels(self.image), float(self.left), float(self.top), float(self.scale)


def _pixels(picture: QImage) -> NDArray[np.uint32]:
    return np.frombuffer(picture.bits(), np.uint32).reshape(picture.height(), picture.width())


def compile_kernels() -> None:
    """Compile the kernels, which takes a second or two the first time. Safe on any thread."""
    target = np.zeros((1, 1), np.uint32), 0.0, 0.0, 1.0
    places, table = np.zeros(0, np.int32), np.zeros(0, np.int64)
    draw_stamps(*target, np.zeros(0, STAMP), np.zeros(0, CELL), table, 1.0)
    draw_copies(*target, np.zeros(0, STAMP), table, table, np.zeros((0, 3), np.int64))
    draw_dots(*target, places, places, np.zeros(0, np.uint16), table, table)
