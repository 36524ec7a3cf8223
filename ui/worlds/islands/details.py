"""Trees, rocks, tufts and waves from `land.svg`, scattered over a tile by its climate."""

import math
from functools import lru_cache
from importlib.resources import files

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QByteArray
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from sandbox.compiler.decorators import inner, kernel

from ...common.sprites import pixels_of
from .ground import COAST, FIELD_COUNT, LIGHT, MOISTURE, ROCK, SHADE, SHELF, WARMTH, Floats
from .tiles import BARE, LUSH, SIDE, SNOWY, Pixels, blend, noise_at, ramp, spline

# In the order of the sheet's columns.
TREE, JUNGLE_TREE, FIR, PALM, SHRUB, CRAG, RIDGE, STONE, DUNE, TUFT, FLOWERS, WAVE = range(12)
NAMES: tuple[str, ...] = ("tree", "jungle-tree", "fir", "palm", "shrub", "crag", "ridge", "stone")
NAMES += ("dune", "tuft", "flowers", "wave")
NOTHING = -1
WIDTHS = (30, 32, 27, 27, 13, 92, 92, 10, 52, 10, 10, 26)  # at their largest, in a world's pixels
SIZES = (0.72, 0.86, 1.0)
CRAG_SIZES = (0.3, 0.56, 1.0)
SPACING = 16  # there is at most one detail in a square of this side
PEAK_SPACING = 40  # the same for the large crags
SMALLEST_SCALE = 0.15  # below it, details are not drawn


@lru_cache(maxsize=6)
def stamps(scale: float) -> tuple[Pixels, NDArray[np.int64]]:
    """All the details' pixels, and each picture's (start, side) by kind, size, and snow or none."""
    source = files("sandbox.resources") / "sprites" / "islands" / "land.svg"
    sheet = QSvgRenderer(QByteArray(source.read_bytes()))
    cell = sheet.viewBoxF().height() / 2
    index = np.zeros((len(NAMES), len(SIZES), 2, 2), np.int64)
    pixels, start = [], 0
    for kind, size, snowy in np.ndindex(index.shape[:3]):
        name = NAMES[kind] + "-snow" * snowy
        if not sheet.elementExists(name):
            continue
        width = WIDTHS[kind] * (CRAG_SIZES if kind in (CRAG, RIDGE) else SIZES)[size] * scale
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
def _random(column: int, row: int, purpose: int) -> float:
    """A number from 0 to 1 that depends only on the place, so that tiles agree at their edges."""
    bits = (column * 73856093 ^ row * 19349663 ^ purpose * 83492791) & 0x7FFFFFFF
    for _ in range(2):
        bits = (bits ^ bits >> 15) * 0x45D9F3B & 0x7FFFFFFF
    return (bits ^ bits >> 15) / 2**31


@inner
def _sample(fields: Floats, x: float, y: float, place: Floats) -> None:
    column, across = spline(x)
    row, down = spline(y)
    for plane in range(FIELD_COUNT):
        place[plane] = 0
    for i in range(4):
        r = min(max(row + i, 0), fields.shape[0] - 1)
        for j in range(4):
            c = min(max(column + j, 0), fields.shape[1] - 1)
            for plane in range(FIELD_COUNT):
                place[plane] += down[i] * across[j] * fields[r, c, plane]


@inner
def _choose(place: Floats, patch: float, luck: float, pick: float) -> int:
    """Choose the detail for a place. `patch` is broad noise, which gathers details into clumps."""
    if place[COAST] < 0:
        return WAVE if place[SHELF] > 0.45 and luck < 0.007 else NOTHING
    if place[ROCK] > 0.1 and place[COAST] > 0.25:
        return NOTHING if luck < 0.3 else CRAG if pick < 0.5 else RIDGE
    if place[COAST] < 0.75:
        return NOTHING
    if place[ROCK] > -0.8:
        return STONE if luck < 0.35 else NOTHING
    warmth, moisture = place[WARMTH] + 6 * (pick - 0.5), place[MOISTURE]
    fertile = ramp(place[SHADE], 90, 65) * ramp(warmth, -5, 1)
    forest = ramp(moisture + 7 * patch, 60, 76) * (
        0.1 + 0.62 * ramp(patch, -0.9, 0.4)
    ) + 0.012 * ramp(moisture, 30, 55)
    if luck < forest * fertile:
        if warmth < 9:
            return FIR
        if warmth > 23 and pick > 0.88:
            return PALM
        return JUNGLE_TREE if warmth + 14 * (pick - 0.5) > 22 else TREE
    if luck > 0.988 - 0.04 * (1 - fertile):
        return STONE
    if moisture < 24:
        if luck < 0.12 * fertile and patch > -0.3:
            return DUNE
        return SHRUB if luck > 0.975 else NOTHING
    if luck > 0.96 and moisture < 45:
        return SHRUB
    if luck > 0.68 - 0.14 * patch and fertile > 0.2:
        return FLOWERS if pick > 0.8 and moisture > 38 else TUFT
    return NOTHING


@inner
def _stamp(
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
    tint, share = (0xFFF7D6, int(45 * light)) if light > 0 else (0x283C58, int(-55 * light))
    for i in range(max(0, -y), min(side, SIDE - y)):
        for j in range(max(0, -x), min(side, SIDE - x)):
            pixel = pixels[start + i * side + j]
            if pixel >> 24:
                cover = ((pixel >> 24) + 1) * opacity >> 8
                picture[y + i, x + j] = blend(
                    picture[y + i, x + j], blend(pixel, tint, share), cover
                )


@inner
def _peak_size(fields: Floats, x: float, y: float, place: Floats) -> int:
    """The largest crag that stays on the cliff here, or NOTHING if only a small one would."""
    for size in (1, 2):
        radius = 0.33 * WIDTHS[CRAG] * CRAG_SIZES[size]
        for i in range(6):
            _sample(
                fields,
                x + radius * np.cos(i * np.pi / 3),
                y + radius * np.sin(i * np.pi / 3),
                place,
            )
            if place[ROCK] < 0:
                return NOTHING if size == 1 else 1
    return 2


@kernel
def scatter(
    fields: Floats,
    noise: Floats,
    pixels: Pixels,
    index: NDArray[np.int64],
    left: int,
    top: int,
    scale: float,
    pictures: Pixels,
) -> None:
    """Add the details to a tile that `paint_ground` has painted: small ones, then peaks."""
    place, nearby = np.empty(FIELD_COUNT, np.float32), np.empty(FIELD_COUNT, np.float32)
    faint = int(210 + 46 * ramp(scale, 0.2, 0.8))  # from afar, small things would be noise
    for spacing, widest in ((SPACING, WIDTHS[DUNE]), (PEAK_SPACING, WIDTHS[CRAG])):
        step, half = spacing * scale, widest * scale / 2 + 3
        for row in range(int((top - half) // step), int((top + SIDE + half) // step) + 1):
            for column in range(
                int((left - half) // step) - 1, int((left + SIDE + half) // step) + 1
            ):
                x = (column + 0.5 * (row & 1) + 0.8 * _random(column, row, 1)) * spacing
                y = (row + 0.8 * _random(column, row, 2)) * spacing
                _sample(fields, x, y, place)
                luck, pick = _random(column, row, 3), _random(column, row, 4)
                if spacing == SPACING:
                    kind = _choose(place, noise_at(noise, x, y, 0), luck, pick)
                    size = 0 if kind in (CRAG, RIDGE) else int(_random(column, row, 5) * len(SIZES))
                else:
                    kind = CRAG if pick < 0.5 else RIDGE
                    size = _peak_size(fields, x, y, nearby) if place[ROCK] > 0 else NOTHING
                    size = min(size, 1) if luck < 0.3 else size
                if kind == NOTHING or size == NOTHING:
                    continue
                i, j = int(np.floor(x * scale)) - left, int(np.floor(y * scale)) - top
                light = place[LIGHT] + 0.5 * (pick - 0.5) - ramp(place[SHADE], 55, 100)
                light = 0.0 if kind == WAVE else light
                opacity = faint if spacing == SPACING else 256
                plain, snowy = index[kind, size, 0], index[kind, size, 1]
                _stamp(pictures[LUSH], pixels, plain, i, j, opacity, light)
                _stamp(pictures[SNOWY], pixels, snowy, i, j, opacity, 0.4 * light)
                if kind not in (TUFT, FLOWERS):
                    _stamp(pictures[BARE], pixels, plain, i, j, opacity, light)
