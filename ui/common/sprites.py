"""SVG sprites, rendered for the zoom and the device pixel ratio in use.

A sheet is one file under `resources/sprites`: a row of square cells, each holding one group whose
id names a pose. Two of its units make one pixel of a world.
"""

import math
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QByteArray, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPixmap, QPixmapCache
from PySide6.QtSvg import QSvgRenderer

from sandbox.kit.simple_view import Kind

UNITS_PER_PIXEL = 2
FORMAT = QImage.Format.Format_ARGB32_Premultiplied
ALPHA = 3  # the channel, in `pixels_of`
SHADOW_COLOUR = QColor(30, 22, 40, 80)
SHADOW_OFFSET = QPointF(0.9, 1.5)  # in a world's pixels, as is the blur
SHADOW_BLUR = 1.6
CACHE_KILOBYTES = 64 * 1024
KIND_SHEET = "default/shapes"


@dataclass(frozen=True)
class Sprite:
    """One pose from a sheet, and how to draw it."""

    sheet: str
    pose: str
    angle: float = 0  # degrees, clockwise
    size: float = 1
    tint: str | None = None
    layers: tuple["Sprite", ...] = ()  # drawn over it, each at its own angle and size
    offset: tuple[float, float] = (0, 0)  # of a layer, in a world's pixels
    shadow: bool = True
    overhead: bool = False  # lit from straight above, for a picture that will be turned

    @property
    def side(self) -> float:
        """The width and height of its picture, in a world's pixels."""
        return _sheet(self.sheet).viewBoxF().height() / UNITS_PER_PIXEL * self.size


@cache
def _sheet(name: str) -> QSvgRenderer:
    source = files("sandbox.resources") / "sprites" / f"{name}.svg"
    return QSvgRenderer(QByteArray(source.read_bytes()))


@lru_cache(maxsize=1024)
def _bounds(sheet: str, pose: str) -> QRectF:
    """A pose's bounds, relative to the centre of its cell."""
    renderer = _sheet(sheet)
    if not renderer.elementExists(pose):
        raise KeyError(f"the sheet {sheet} has no pose {pose}")
    bounds, cell = renderer.boundsOnElement(pose), renderer.viewBoxF().height()
    return bounds.translated(-(bounds.center().x() // cell + 0.5) * cell, -cell / 2)


def draw(painter: QPainter, sprite: Sprite) -> None:
    """Draw a sprite as vectors around the painter's origin, with no tint, layers or shadow."""
    painter.save()
    painter.translate(*sprite.offset)
    painter.rotate(sprite.angle)
    painter.scale(sprite.size / UNITS_PER_PIXEL, sprite.size / UNITS_PER_PIXEL)
    _sheet(sprite.sheet).render(painter, sprite.pose, _bounds(sprite.sheet, sprite.pose))
    painter.restore()


def image(sprite: Sprite, scale: float) -> QImage:
    """Render a sprite in the middle of a square, at `scale` device pixels to each world pixel."""
    side = max(1, math.ceil(sprite.side * scale))
    picture = _blank(side)
    _paint(picture, (sprite,), scale)
    if sprite.tint:
        _tint(picture, QColor(sprite.tint))
    _paint(picture, sprite.layers, scale)
    if sprite.shadow:
        add_shadow(picture, scale, QPointF() if sprite.overhead else SHADOW_OFFSET)
    return picture


def pixmap(sprite: Sprite, scale: float, ratio: float = 1) -> QPixmap:
    """Render a sprite for a zoom of `scale` and a device pixel ratio, and cache the result."""
    QPixmapCache.setCacheLimit(max(QPixmapCache.cacheLimit(), CACHE_KILOBYTES))
    key = f"{sprite} {scale} {ratio}"
    found = QPixmap()
    if not QPixmapCache.find(key, found):
        found = QPixmap.fromImage(image(sprite, scale * ratio))
        found.setDevicePixelRatio(ratio)
        QPixmapCache.insert(key, found)
    return found


def portrait(sprite: Sprite, side: int, ratio: float = 1) -> QPixmap:
    """A sprite enlarged to fill a square of `side` logical pixels."""
    return pixmap(sprite, side / sprite.side, ratio)


def sprite_of(kind: Kind) -> Sprite:
    """The picture of a SimpleView's kind, for the default scene and for its key in the help."""
    details = Sprite(KIND_SHEET, f"{kind.shape}-details")
    return Sprite(KIND_SHEET, kind.shape, tint=kind.colour, layers=(details,))


def pixels_of(picture: QImage) -> NDArray[np.uint8]:
    """A 32-bit picture's own memory, as rows of (blue, green, red, alpha)."""
    return np.frombuffer(picture.bits(), np.uint8).reshape(picture.height(), picture.width(), 4)


def _blank(side: int) -> QImage:
    picture = QImage(side, side, FORMAT)
    picture.fill(Qt.GlobalColor.transparent)
    return picture


def _paint(picture: QImage, sprites: tuple[Sprite, ...], scale: float) -> None:
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(picture.width() / 2, picture.height() / 2)
        painter.scale(scale, scale)
        for sprite in sprites:
            draw(painter, sprite)


def _tint(picture: QImage, colour: QColor) -> None:
    """Give a picture one hue, and keep its brightness."""
    pixels = pixels_of(picture)
    brightness = pixels[..., :ALPHA].max(axis=-1, keepdims=True)
    pixels[..., :ALPHA] = brightness * np.array([colour.blueF(), colour.greenF(), colour.redF()])


def add_shadow(picture: QImage, scale: float, offset: QPointF) -> None:
    """Draw a blurred shadow under a picture. Its offset does not rotate with the sprite."""
    coarse = max(1, round(picture.width() / max(1, SHADOW_BLUR * scale)))
    shadow = picture.scaled(coarse, coarse, mode=Qt.TransformationMode.SmoothTransformation)
    with QPainter(shadow) as painter:
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceIn)
        painter.fillRect(shadow.rect(), SHADOW_COLOUR)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_DestinationOver)
        painter.drawImage(QRectF(picture.rect()).translated(offset * scale), shadow)
