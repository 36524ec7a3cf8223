"""Blend the seasons' scenery, and draw the ground."""

import math
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import product

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter

from sandbox.worlds.biots.model.kinds import SEASONS, SPRING, SUMMER
from sandbox.worlds.biots.observe.view import View

from ...common import sprites
from ...common.theme import current, faded
from ...view.scene import Shade
from .sprite_surface import power_of_two

Mix = NDArray[np.float64]  # a share for each season

CHANGE = 0.15  # the last share of a season, during which it fades into the next
FADE_SECONDS = 0.8  # the least that a whole change takes while the world plays
FADE_STEPS = 24
# Seasons shorter than this would flash, so the scenery stays in summer until they slow again.
FLASHING_SECONDS, CALM_SECONDS = 0.7, 1.1
PACE_SECONDS = 0.25  # over which the pace is measured

TILES = [sprites.Sprite("biots/ground", season) for season in SEASONS]
TILE_SCALES = (0.125, 0.25, 0.5, 1, 2, 3)
PLAIN_SCALE = 0.11  # from further off, the tiles would show as a grid

SHADES = ("#7CC95A", "#F2D14B", "#D9853B", "#7FB2E5")
MOST_SHADES = 64

_PURE = np.eye(len(SEASONS))


def mix_of(view: View) -> Mix:
    if view.manna:
        return _PURE[SUMMER]
    gone = max(0.0, 1 - (1 - view.season_progress) / CHANGE)
    return (1 - gone) * _PURE[view.season] + gone * _PURE[(view.season + 1) % len(SEASONS)]


def ground_mix(view: View, mix: Mix) -> Mix:
    return _PURE[SPRING] if view.manna else mix


class SeasonBlend:
    """The blend of seasons on screen. It follows the world's, but slowly enough not to flash."""

    def __init__(self, view: View) -> None:
        self.settle(view)

    def settle(self, view: View) -> None:
        self.mix = mix_of(view)
        self._racing = False
        self._turn, self._seconds = view.turn, 0.0

    def follow(self, view: View, seconds: float) -> None:
        self._seconds += seconds
        if self._seconds >= PACE_SECONDS:
            seasons = (view.turn - self._turn) / view.season_length
            limit = CALM_SECONDS if self._racing else FLASHING_SECONDS
            self._racing = seasons * limit > self._seconds
            self._turn, self._seconds = view.turn, 0.0
        gap = (_PURE[SUMMER] if self._racing else mix_of(view)) - self.mix
        if widest := np.abs(gap).max():
            self.mix = self.mix + gap * min(1, seconds / FADE_SECONDS / widest)

    def seasons_of(self, ids: NDArray[np.int64]) -> NDArray[np.intp]:
        """The season to draw each thing in. During a change, things switch one at a time."""
        lots = (ids * 37 % 101 + 0.5) / 101
        return np.searchsorted(np.cumsum(self.mix)[:-1], lots)


def ground(size: QSize, left: float, top: float, scale: float, mix: Mix) -> QImage:
    """Draw the ground of a part of the field, from that corner and at that scale."""
    picture = QImage(size, QImage.Format.Format_RGB32)
    tile_scale = power_of_two(scale, TILE_SCALES[0], TILE_SCALES[-1])
    tile = _mixed_tile(tuple(np.round(mix * FADE_STEPS).tolist()), tile_scale)
    if scale < PLAIN_SCALE:
        picture.fill(tile.scaled(1, 1, mode=Qt.TransformationMode.SmoothTransformation).pixel(0, 0))
        return picture
    # Tiles of one size, on whole pixels, need no smoothing to hold still as the view pans.
    period = TILES[0].side * scale
    columns = np.arange(-(left * scale % period), size.width(), period)
    rows = np.arange(-(top * scale % period), size.height(), period)
    side = math.ceil(period)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, scale > 1.5 * tile_scale)
        for x, y in product(map(math.floor, columns), map(math.floor, rows)):
            painter.drawImage(QRect(x, y, side, side), tile)
    return picture


def tile_tasks() -> Iterator[object]:
    """Render every tile ahead of need, one at each step."""
    return (_tile(season, scale) for scale in TILE_SCALES for season in range(len(SEASONS)))


@lru_cache(2)  # the canvas and the minimap
def _mixed_tile(steps: tuple[float, ...], scale: float) -> QImage:
    shown = [(season, step) for season, step in enumerate(steps) if step]
    (first, so_far), *others = shown
    if not others:
        return _tile(first, scale)
    tile = _tile(first, scale).copy()
    with QPainter(tile) as painter:
        for season, step in others:
            so_far += step
            painter.setOpacity(step / so_far)
            painter.drawImage(0, 0, _tile(season, scale))
    return tile


@cache
def _tile(season: int, scale: float) -> QImage:
    side = round(TILES[season].side * scale)
    tile = QImage(side, side, QImage.Format.Format_RGB32)
    tile.fill(QColor(SHADES[season]))
    with QPainter(tile) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(side / 2, side / 2)
        painter.scale(scale, scale)
        sprites.draw(painter, TILES[season])
    return tile


def shades(view: View, first: float, last: float) -> list[Shade]:
    length, start = view.season_length, view.year_start
    numbers = range(int((max(0, first) + start) // length), int((last + start) // length) + 1)
    if view.manna or len(numbers) > MOST_SHADES:
        return []
    colours = [faded(colour, 0.09 if current().dark else 0.15) for colour in SHADES]
    return [
        Shade(max(0, n * length - start), (n + 1) * length - start, colours[n % len(SEASONS)])
        for n in numbers
    ]
