"""Draws a SimpleView: its layer as an image, and its things as sprites or, when tiny, as dots."""

import math

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QImage, QPainter, QPen
from PySide6.QtWidgets import QGraphicsItem, QStyleOptionGraphicsItem

from sandbox.kit.simple_view import Layer, SimpleView

from ...common import sprites, theme
from ...common.sprites import sprite_of

SMALLEST_SPRITE = 7  # in device pixels, as is the next
LARGEST_SPRITE = 512
MOST_SPRITES = 6_000  # in view at once
SIZES_PER_DOUBLING = 8  # sprites are cached at these sizes, and stretched the rest of the way
SPREAD = 0.4  # how much of a cell's width the things in it are spread over
SHADES = 256


class Field(QGraphicsItem):
    """The whole picture as one item, since a world may have a million things."""

    def __init__(self, view: SimpleView) -> None:
        super().__init__()
        self.setFlag(QGraphicsItem.GraphicsItemFlag.ItemUsesExtendedStyleOption)
        self.ringed: set[int] = set()
        self.show_view(view)

    def show_view(self, view: SimpleView) -> None:
        self.prepareGeometryChange()
        self.view = view
        self._places = _places(view)
        self._sizes = np.array([kind.size for kind in view.kinds])[view.kind] * view.scale
        self._ground = _image_of(view.layer) if view.layer else None
        self.update()

    def boundingRect(self) -> QRectF:
        return QRectF(0, 0, self.view.width, self.view.height)

    def row_at(self, at: QPointF, reach: float) -> int | None:
        """The nearest thing that covers the point, or is within `reach` of it."""
        distances = np.hypot(*(self._places - (at.x(), at.y())).T)
        near = np.flatnonzero(distances <= np.maximum(self._sizes / 2, reach))
        return int(near[distances[near].argmin()]) if len(near) else None

    def place_of(self, id: int) -> QPointF | None:
        rows = np.flatnonzero(self.view.ids == id)
        return QPointF(*self._places[rows[0]]) if len(rows) else None

    def paint(self, painter: QPainter, option: QStyleOptionGraphicsItem, *_: object) -> None:
        area = option.exposedRect
        zoom = painter.deviceTransform().m11()
        painter.setClipRect(self.boundingRect())
        painter.fillRect(self.boundingRect(), QColor(theme.current().surface))
        if self._ground:
            coarse = zoom * self.view.width > self._ground.width()
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, not coarse)
            painter.drawImage(self.boundingRect(), self._ground)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        offsets = np.abs(self._places - area.center().toTuple()) - self._sizes[:, None] / 2
        seen = np.flatnonzero((offsets <= (area.width() / 2, area.height() / 2)).all(axis=1))
        large = self._sizes[seen] * zoom >= SMALLEST_SPRITE
        large &= large.sum() <= MOST_SPRITES
        if not large.all():
            self._paint_dots(painter, seen[~large], area, zoom)
        self._paint_sprites(painter, seen[large], zoom)
        self._paint_rings(painter, seen, zoom)

    def _paint_sprites(self, painter: QPainter, rows: NDArray[np.intp], zoom: float) -> None:
        rows = rows[np.argsort(self._places[rows, 1], kind="stable")]  # the nearer on top
        pixels = np.minimum(self._sizes[rows] * zoom, LARGEST_SPRITE)
        levels = np.ceil(np.log2(pixels) * SIZES_PER_DOUBLING) / SIZES_PER_DOUBLING
        keys = [*zip(self.view.kind[rows].tolist(), np.round(2**levels).tolist(), strict=True)]
        pictures = {
            (kind, side): sprites.portrait(sprite_of(self.view.kinds[kind]), int(side))
            for kind, side in set(keys)
        }
        places, sizes = self._places[rows].tolist(), self._sizes[rows].tolist()
        for key, (x, y), size in zip(keys, places, sizes, strict=True):
            picture = pictures[key]
            painter.drawPixmap(
                QRectF(x - size / 2, y - size / 2, size, size), picture, QRectF(picture.rect())
            )

    def _paint_dots(
        self, painter: QPainter, rows: NDArray[np.intp], area: QRectF, zoom: float
    ) -> None:
        """Draw each thing as one pixel of a coarse image."""
        dot = float(np.clip(0.6 * np.median(self._sizes[rows]) * zoom, 2, SMALLEST_SPRITE)) / zoom
        corner = np.floor(np.array(area.topLeft().toTuple()) / dot) * dot
        width, height = (math.ceil(side / dot) + 1 for side in (area.width(), area.height()))
        image = QImage(width, height, sprites.FORMAT)
        image.fill(0)
        x, y = np.clip((self._places[rows] - corner) / dot, 0, (width - 1, height - 1)).T
        colours = np.array([_channels(kind.colour) for kind in self.view.kinds], np.uint8)
        sprites.pixels_of(image)[y.astype(int), x.astype(int)] = colours[self.view.kind[rows]]
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
        painter.drawImage(QRectF(corner[0], corner[1], width * dot, height * dot), image)
        painter.restore()

    def _paint_rings(self, painter: QPainter, seen: NDArray[np.intp], zoom: float) -> None:
        rows = seen[np.isin(self.view.ids[seen], list(self.ringed))][:MOST_SPRITES]
        for colour, width in ((theme.LIGHT.surface, 4), (theme.LIGHT.accent, 2)):
            pen = QPen(QColor(colour), width)
            pen.setCosmetic(True)
            painter.setPen(pen)
            for row in rows:
                radius = max(0.6 * self._sizes[row], SMALLEST_SPRITE / zoom)
                painter.drawEllipse(QPointF(*self._places[row]), radius, radius)


def _places(view: SimpleView) -> NDArray[np.float64]:
    places = np.column_stack([view.x, view.y])
    if view.on_grid:
        cells = view.y * view.width + view.x
        _, cell, counts = np.unique(cells, return_inverse=True, return_counts=True)
        shared = counts[cell] > 1
        # Multiples of these two numbers, modulo 1, cover a square evenly.
        places[shared] += SPREAD * (np.outer(view.ids[shared], (0.7548777, 0.5698403)) % 1 - 0.5)
        places += 0.5
    return places


def _image_of(layer: Layer) -> QImage:
    stops = np.array([_channels(colour) for colour in layer.colours])
    shades, given = np.linspace(0, 1, SHADES), np.linspace(0, 1, len(stops))
    table = np.column_stack([np.interp(shades, given, channel) for channel in stops.T])
    image = QImage(layer.values.shape[1], layer.values.shape[0], sprites.FORMAT)
    levels = (np.clip(np.nan_to_num(layer.values), 0, 1) * (SHADES - 1)).astype(np.uint8)
    sprites.pixels_of(image)[:] = table.round().astype(np.uint8)[levels]
    return image


def _channels(name: str) -> tuple[int, int, int, int]:
    colour = QColor(name)
    return colour.blue(), colour.green(), colour.red(), 255
