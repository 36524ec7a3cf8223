"""The land as a painted atlas, cached in tiles for each level of zoom."""

import math
from collections import OrderedDict
from collections.abc import Collection
from functools import reduce
from time import perf_counter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter

from . import details, ground, tiles
from .composing import compose
from .ground import CELL, REACH, Floats, Land
from .stamps import stamps_at
from .tiles import LIMIT_COUNT, PICTURE_COUNT, SIDE, Pixels

__all__ = ["CELL", "DEEP_SEA", "Land", "Terrain"]

DEEP_SEA = QColor(ground.SEA.split()[-1])  # for what lies beyond the map
BUDGET = 96 * 2**20  # bytes of tiles
LEVELS_PER_DOUBLING = 2
LARGEST_SCALE = 8
ROUGH_LEVELS = 6  # below the wanted one: a level with so few tiles that it can be painted at once
TILE_BYTES = SIDE * SIDE * (PICTURE_COUNT * 4 + LIMIT_COUNT * 2)

Key = tuple[float, int, int]  # of a tile: its scale, column and row


class Tile(NamedTuple):
    pictures: Pixels
    limits: NDArray[np.int16]
    has_leaves: bool  # this and the next let a frame skip work
    least_snow_limit: int


class Now(NamedTuple):
    """What changes from frame to frame. The arrays have a third axis of one plane."""

    grazed: Floats
    browsed: Floats
    season_warmth: float


class Terrain:
    """Paints a map. The costly part is kept; grazing, browsing and snow are mixed in for each
    frame.
    """

    def __init__(self, land: Land, budget: int = BUDGET) -> None:
        self._capacity = max(1, budget // TILE_BYTES)
        self._tiles: OrderedDict[Key, Tile] = OrderedDict()  # by last use
        self._shown: set[Key] = set()  # in the last picture
        self._outdated: list[Key] = []  # they show an earlier land, the first for the longest
        self._land: Land
        self._reset(_filled(land))

    @property
    def rect(self) -> QRectF:
        """The whole map, in a world's pixels."""
        rows, columns = self._land.height.shape
        return QRectF(0, 0, columns * CELL, rows * CELL)

    def set_land(self, land: Land) -> None:
        """Take a new state of the map, and forget only the tiles near cells that differ.

        Those in view stay until there is time to paint them again, or a rising sea would flicker.
        """
        land = _filled(land)
        if land.height.shape != self._land.height.shape:
            self._reset(land)
            return
        changed = np.any([new != old for new, old in zip(land, self._land, strict=True)], axis=0)
        if not changed.any():
            return
        self._land = Land._make(np.array(plane) for plane in land)
        rows, columns = np.flatnonzero(changed.any(axis=1)), np.flatnonzero(changed.any(axis=0))

        def around(margin: int) -> tuple[slice, slice]:
            return _span(rows[0], rows[-1], margin), _span(columns[0], columns[-1], margin)

        # Fields are wrong near the edge of a cutting, so cut twice as wide as is needed.
        inner, outer = around(REACH), around(2 * REACH)
        cutting = ground.fields(self._land, outer)
        within = tuple(
            slice(i.start - o.start, i.stop - o.start) for i, o in zip(inner, outer, strict=True)
        )
        self._fields[inner] = cutting[within]
        margin = REACH + 4  # interpolation and details reach a little further
        for scale, column, row in list(self._tiles):
            cells = SIDE / (CELL * scale)
            down = _span(int(row * cells), int((row + 1) * cells), margin)
            across = _span(int(column * cells), int((column + 1) * cells), margin)
            if changed[down, across].any() and (scale, column, row) not in self._outdated:
                self._outdated.append((scale, column, row))
        self._keep_outdated(self._shown)

    def paint(
        self,
        painter: QPainter,
        visible: QRectF,
        scale: float,
        grazed: NDArray[np.floating] | None = None,
        season_warmth: float = 0,
        seconds: float = math.inf,
        browsed: NDArray[np.floating] | None = None,
    ) -> bool:
        """Paint the part of the map within `visible`, on a painter in a world's coordinates.

        `scale` is device pixels to a world's pixel. `grazed` is each cell's share of forage or
        seaweed that is gone, and `browsed` is the same for leaves. Snow lies where warmth plus
        `season_warmth` is below zero.

        New tiles get about so many `seconds`. If that is too few, the earlier land or another
        level of zoom stands in for the rest, and the result is False.
        """
        area = visible & self.rect
        if area.isEmpty():
            return True
        level = round(math.log2(min(scale, LARGEST_SCALE)) * LEVELS_PER_DOUBLING)
        deadline, wanted = perf_counter() + seconds, _tiles_over(area, _scale_of(level))
        self._shown = set(wanted)
        self._keep_outdated(self._shown)
        missing = [key for key in wanted if key not in self._tiles]
        missing.sort(key=lambda key: -(_rect_of(*key).center() - area.center()).manhattanLength())
        while missing and perf_counter() < deadline:
            self._tile(*missing.pop())
        while self._outdated and perf_counter() < deadline:
            self._tiles.pop(key := self._outdated.pop(0), None)
            self._tile(*key)
        now = _now(grazed, browsed, season_warmth)

        def draw(part: QRectF, scale: float, left_out: Collection[Key] = ()) -> None:
            source = QRectF(part.topLeft() * scale, part.size() * scale)
            frame, left, top = self._frame(source, scale, now, left_out)
            painter.drawImage(part, _image(frame, bool(left_out)), source.translated(-left, -top))

        painter.save()
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        gap = area & reduce(QRectF.united, (_rect_of(*key) for key in missing), QRectF())
        if missing:
            edge = 2 / scale  # the ready tiles fade out over a pixel
            gap = area & gap.adjusted(-edge, -edge, edge, edge)
            draw(gap, self._stand_in(gap, level))
        if gap != area or 2 * len(missing) < len(wanted):  # a few are not worth a second layer
            draw(area, _scale_of(level), set(missing))
        painter.restore()
        # The tiles in use stay even if they pass the budget, or each frame would be a cold one.
        while len(self._tiles) > max(self._capacity, len(wanted) * (4 if missing else 1)):
            self._tiles.popitem(last=False)
        return not (missing or self._outdated)

    def overview(self, side: int) -> QImage:
        """The whole map for a minimap, with its longer edge `side` pixels long."""
        longest = max(self.rect.width(), self.rect.height())
        finer = 2 if longest / CELL <= 2 * side else 4  # than the result, or small islands speckle
        scale = finer * side / longest
        source = QRectF(self.rect.topLeft(), self.rect.size() * scale)
        frame, _, _ = self._frame(source, scale, _now())
        width, height = max(finer, round(source.width())), max(finer, round(source.height()))
        whole = _image(frame).copy(0, 0, width, height)
        return whole.scaled(
            width // finer, height // finer, mode=Qt.TransformationMode.SmoothTransformation
        )

    def _reset(self, land: Land) -> None:
        self._land = Land._make(np.array(plane) for plane in land)
        self._fields: Floats = ground.fields(self._land)
        self._tiles.clear()
        self._outdated.clear()

    def _keep_outdated(self, kept: set[Key]) -> None:
        """Forget the tiles of an earlier land, apart from these."""
        for key in self._outdated:
            if key not in kept:
                self._tiles.pop(key, None)
        self._outdated = [key for key in self._outdated if key in self._tiles]

    def _stand_in(self, area: QRectF, level: int) -> float:
        """The scale of the nearest level that has all its tiles there, or else a rough one."""
        near = map(_scale_of, (level - 1, level + 1, *range(level - 2, level - ROUGH_LEVELS, -1)))
        ready = (each for each in near if self._tiles.keys() >= set(_tiles_over(area, each)))
        return next(ready, _scale_of(level - ROUGH_LEVELS))

    def _frame(
        self, area: QRectF, scale: float, now: Now, left_out: Collection[Key] = ()
    ) -> tuple[Pixels, int, int]:
        """The tiles that cover an area of pixels as one picture, and where its corner lies."""
        columns, rows = _columns_and_rows(area)
        frame = np.empty((len(rows) * SIDE, len(columns) * SIDE), np.uint32)
        for i, row in enumerate(rows):
            for j, column in enumerate(columns):
                left, top = column * SIDE, row * SIDE
                x, y = j * SIDE, i * SIDE
                if (scale, column, row) in left_out:
                    frame[y : y + SIDE, x : x + SIDE] = 0
                    continue
                compose(*self._tile(scale, column, row), *now, left, top, scale, frame, x, y)
        return frame, columns[0] * SIDE, rows[0] * SIDE

    def _tile(self, scale: float, column: int, row: int) -> Tile:
        key = (scale, column, row)
        if key not in self._tiles:
            pictures = np.empty((PICTURE_COUNT, SIDE, SIDE), np.uint32)
            limits = np.empty((LIMIT_COUNT, SIDE, SIDE), np.int16)
            tile, noise = (column * SIDE, row * SIDE, scale, pictures, limits), ground.noise()
            grounds, seas = ground.ground_colours(), ground.sea_colours()
            tiles.paint_ground(self._fields, noise, grounds, seas, *tile)
            if scale >= tiles.SMALLEST_DETAIL:
                pixels, index = stamps_at(scale)
                room = np.empty((2, ground.FIELD_COUNT), np.float32)
                details.scatter(self._fields, noise, pixels, index, room, *tile)
                details.plant_trees(self._fields, noise, pixels, index, room, *tile)
            has_leaves = bool(pictures[tiles.LEAVES].max() >> 24)
            least_snow_limit = int(limits[tiles.SNOW_LIMIT].min())
            self._tiles[key] = Tile(pictures, limits, has_leaves, least_snow_limit)
        self._tiles.move_to_end(key)
        return self._tiles[key]


def _scale_of(level: int) -> float:
    return float(2 ** (level / LEVELS_PER_DOUBLING))


def _columns_and_rows(pixels: QRectF) -> tuple[range, range]:
    return (
        range(int(pixels.left() // SIDE), int(pixels.right() // SIDE) + 1),
        range(int(pixels.top() // SIDE), int(pixels.bottom() // SIDE) + 1),
    )


def _tiles_over(area: QRectF, scale: float) -> list[Key]:
    columns, rows = _columns_and_rows(QRectF(area.topLeft() * scale, area.size() * scale))
    return [(scale, column, row) for row in rows for column in columns]


def _rect_of(scale: float, column: int, row: int) -> QRectF:
    side = SIDE / scale
    return QRectF(column * side, row * side, side, side)


def _filled(land: Land) -> Land:
    """Check the land's shape, and spread the planes that were left out over all of it."""
    shape = land.height.shape
    if len(shape) != 2 or 0 in shape or any(plane.shape not in (shape, ()) for plane in land):
        raise ValueError("the land's arrays must be two-dimensional, and of one shape")
    return Land._make(np.broadcast_to(plane, shape) for plane in land)


def _now(
    grazed: NDArray[np.floating] | None = None,
    browsed: NDArray[np.floating] | None = None,
    season_warmth: float = 0,
) -> Now:
    """Give the kernel the same types each time, or it would be compiled again."""
    low, high = (
        np.ascontiguousarray(np.zeros((1, 1)) if cells is None else cells, np.float32)[..., None]
        for cells in (grazed, browsed)
    )
    return Now(low, high, float(season_warmth))


def _span(first: int, last: int, margin: int) -> slice:
    return slice(max(0, first - margin), last + margin + 1)


def _image(frame: Pixels, with_gaps: bool = False) -> QImage:
    """A picture that shares the array's memory."""
    rows, columns = frame.shape
    kind = QImage.Format.Format_ARGB32_Premultiplied if with_gaps else QImage.Format.Format_RGB32
    return QImage(frame.data, columns, rows, 4 * columns, kind)
