"""The pictures in `land.svg` at each scale, and the kernels that lay one on a tile."""

import math
from functools import lru_cache
from importlib.resources import files

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QByteArray
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from sandbox.compiler.decorators import inner

from ...common.sprites import pixels_of
from .ground import (
    Floats,
)
from .tiles import (
    SIDE,
    Pixels,
    blend,
    noise_at,
)

CROWNS = (20, 25, 30, 36, 43)  # of trees from the lowest to the tallest
# Each picture's widths in a world's pixels, in the order of the sheet's columns.
WIDTHS: dict[str, tuple[float, ...]] = {
    "tree": CROWNS,
    "jungle-tree": CROWNS,
    "fir": CROWNS,
    "palm": CROWNS,
    "shrub": (9.4, 11.2, 13),
    "crag": (27.6, 51.5, 92.0),
    "ridge": (27.6, 51.5, 92.0),
    "stone": (7.2, 8.6, 10),
    "dune": (37.4, 44.7, 52.0),
    "tuft": (7.2, 8.6, 10),
    "flowers": (7.2, 8.6, 10),
    "wave": (18.7, 22.4, 26),
    "branches": CROWNS,
    "spokes": CROWNS,
    "kelp": (17, 21, 26),
    "wrack": (12, 15, 19),
    "bush": (14, 18, 23),
}
TREE, JUNGLE_TREE, FIR, PALM, SHRUB, CRAG, RIDGE, STONE, DUNE, TUFT, FLOWERS, WAVE = range(12)
BRANCHES, SPOKES, KELP, WRACK, BUSH = range(12, len(WIDTHS))


@lru_cache(maxsize=6)
def stamps_at(scale: float) -> tuple[Pixels, NDArray[np.int64]]:
    """All the details' pixels, and each picture's (start, side) by kind, size, and snow or none."""
    source = files("sandbox.resources") / "sprites" / "islands" / "land.svg"
    sheet = QSvgRenderer(QByteArray(source.read_bytes()))
    cell = sheet.viewBoxF().height() / 2
    index = np.zeros((len(WIDTHS), len(CROWNS), 2, 2), np.int64)
    kinds, pixels, start = list(WIDTHS.items()), [], 0
    for kind, size, snowy in np.ndindex(index.shape[:3]):
        name, widths = kinds[kind]
        name += "-snow" * snowy
        if size >= len(widths) or not sheet.elementExists(name):
            continue
        width = widths[size] * scale
        side = math.ceil(width) + 2
        picture = QImage(side, side, QImage.Format.Format_ARGB32)
        picture.fill(0)
        with QPainter(picture) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.translate(side / 2, side / 2)
            painter.scale(width / cell, width / cell)
            painter.translate(-(kind + 0.5) * cell, -(snowy + 0.5) * cell)
            sheet.render(painter, name, sheet.boundsOnElement(name))
        pixels.append(pixels_of(picture).view(np.uint32).flatten())
        index[kind, size, snowy] = start, side
        start += side * side
    return np.concatenate(pixels), index


@inner
def _lit(pixel: int, light: float) -> int:
    if light > 0:
        return blend(pixel, 0xFFF7D6, int(45 * light))
    return blend(pixel, 0x283C58, int(-55 * light))


@inner
def stamp(
    picture: Pixels,
    pixels: Pixels,
    entry: NDArray[np.int64],
    x: int,
    y: int,
    opacity: int,
    light: float,
) -> None:
    """Lay one detail on a picture, centred on a pixel."""
    start, side = entry[0], entry[1]
    x, y = x - side // 2, y - side // 2
    for i in range(max(0, -y), min(side, SIDE - y)):
        for j in range(max(0, -x), min(side, SIDE - x)):
            pixel = pixels[start + i * side + j]
            if pixel >> 24:
                cover = ((pixel >> 24) + 1) * opacity >> 8
                picture[y + i, x + j] = blend(picture[y + i, x + j], _lit(pixel, light), cover)


@inner
def set_limit(
    limits: NDArray[np.int16], pixels: Pixels, entry: NDArray[np.int64], x: int, y: int, limit: int
) -> None:
    """Give every pixel of a detail the same limit, so that it is eaten as a whole."""
    start, side = entry[0], entry[1]
    x, y = x - side // 2, y - side // 2
    for i in range(max(0, -y), min(side, SIDE - y)):
        for j in range(max(0, -x), min(side, SIDE - x)):
            if pixels[start + i * side + j] >> 24 > 40:
                limits[y + i, x + j] = limit


@inner
def add_crown(
    leaves: Pixels,
    limits: NDArray[np.int16],
    noise: Floats,
    pixels: Pixels,
    entry: NDArray[np.int64],
    x: int,
    y: int,
    opacity: int,
    light: float,
    luck: float,
) -> None:
    """Lay a crown over the other leaves. It is eaten in ragged bites from the outside in."""
    start, side = entry[0], entry[1]
    x, y = x - side // 2, y - side // 2
    for i in range(max(0, -y), min(side, SIDE - y)):
        for j in range(max(0, -x), min(side, SIDE - x)):
            pixel, under = pixels[start + i * side + j], leaves[y + i, x + j]
            cover = int(pixel >> 24) * opacity >> 8
            if not cover:
                continue
            both = cover + int(under >> 24) * (255 - cover) // 255
            colour = blend(under, _lit(pixel, light), 256 * cover // both)
            leaves[y + i, x + j] = both << 24 | colour & 0xFFFFFF
            across, down = (2 * j + 1) / side - 1, (2 * i + 1) / side - 1
            bites = noise_at(noise, 40 * across + 1900 * luck + 50, 40 * down + 50, 1)
            limit = 205 - 300 * (across * across + down * down) + 34 * bites + 40 * (luck - 0.5)
            limits[y + i, x + j] = max(limits[y + i, x + j], min(max(int(limit), 45), 250))
