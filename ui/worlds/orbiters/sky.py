"""Draw the static parts of the field: the sky, the planets, the gun and the target."""

import math
from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPen, QRadialGradient

from sandbox.worlds.orbiters.system import HEIGHT, WIDTH, Body, Target

from ...common.theme import faded
from ...view.painting import draw_disc
from .colour_scheme import ColourScheme

FIELD = QRectF(0, 0, WIDTH, HEIGHT)
STARS = 170
CONTOURS_PER_OCTAVE = 4  # of the potential
WELL_DEPTHS = (7e3, 6e4)  # the potentials from which, and to which, the sky is tinted
OUTLINE = "#2e2433"
# The lit side, the body and the night side of each kind of planet.
PLANETS = (
    ("#ffd9a0", "#e58a4e", "#7a3524"),
    ("#c4f1ff", "#4aa3df", "#1d3f7e"),
    ("#fff0c4", "#d6ad62", "#7b5230"),
    ("#d6f7d0", "#5dba8c", "#1e5558"),
    ("#f3d9ff", "#a57fd6", "#46307e"),
    ("#ffd6d9", "#d9657c", "#6d2447"),
)
TARGET_RINGS = (5, 10)  # beyond its edge: the target itself may be too small to see
GUN_RADIUS, BARREL = 7, 17


def sky_image(bodies: Sequence[Body], scheme: ColourScheme, scale: float) -> QImage:
    """The field, tinted and contoured by its potential, at `scale` pixels to a unit."""
    x = (np.arange(round(WIDTH * scale), dtype=np.float32) + 0.5) / scale
    y = (np.arange(round(HEIGHT * scale), dtype=np.float32)[:, None] + 0.5) / scale
    potential = np.ones((len(y), len(x)), np.float32)
    for body in bodies:
        squared = np.maximum((x - body.x) ** 2 + (y - body.y) ** 2, body.radius**2)
        potential += body.gm / np.sqrt(squared)
    octaves = np.log2(potential)
    shallow, deep = map(math.log2, WELL_DEPTHS)
    depth = np.clip((octaves - shallow) / (deep - shallow), 0, 1) ** 1.5
    levels = octaves * CONTOURS_PER_OCTAVE
    down, across = np.gradient(levels)
    pixels_off = abs(levels - levels.round()) / (np.sqrt(down**2 + across**2) + 1e-9)
    line = np.clip(1 - pixels_off, 0, 1) * 0.16 * (potential > 1)

    pixels = np.full((len(y), len(x), 4), 255, np.uint8)
    colours = (QColor(colour) for colour in (scheme.sky, scheme.well, scheme.contour))
    channels = zip(*((each.red(), each.green(), each.blue()) for each in colours), strict=True)
    for channel, (sky, well, contour) in enumerate(channels):
        tinted = sky + (well - sky) * depth
        pixels[..., channel] = tinted + (contour - tinted) * line + 0.5
    return QImage(pixels.data, len(x), len(y), QImage.Format.Format_RGBX8888).copy()


def paint_stars(painter: QPainter, scheme: ColourScheme) -> None:
    for x, y, brightness in np.random.default_rng(0).random((STARS, 3)).tolist():
        size = 0.45 + 0.7 * brightness**4
        colour = faded(scheme.star, 0.2 + 0.5 * brightness**2)
        draw_disc(painter, QPointF(x * WIDTH, y * HEIGHT), size, colour)


def paint_planet(painter: QPainter, body: Body, number: int) -> None:
    """Paint a banded globe, lit from the upper left, in a thin atmosphere."""
    lit, middle, night = PLANETS[number % len(PLANETS)]
    painter.save()
    painter.translate(body.x, body.y)
    painter.scale(body.radius, body.radius)
    painter.setPen(Qt.PenStyle.NoPen)
    centre = QPointF(0, 0)
    painter.setBrush(_glow(centre, 1.5, (0.6, faded(middle, 0.4)), (1, faded(middle, 0))))
    painter.drawEllipse(centre, 1.5, 1.5)
    painter.setBrush(_glow(QPointF(-0.4, -0.45), 1.3, (0, QColor(lit)), (0.7, QColor(middle))))
    painter.drawEllipse(centre, 1, 1)
    _paint_bands(painter, number, lit, night)
    shade = (0.45, faded(night, 0)), (0.8, faded(night, 0.7)), (1, faded(OUTLINE, 0.95))
    painter.setBrush(_glow(QPointF(-0.4, -0.45), 1.65, *shade))
    painter.setPen(QPen(faded(OUTLINE, 0.7), 0.8 / body.radius))
    painter.drawEllipse(centre, 1, 1)
    painter.restore()


def _paint_bands(painter: QPainter, number: int, lit: str, night: str) -> None:
    rng = np.random.default_rng(number)
    globe = QPainterPath()
    globe.addEllipse(QPointF(0, 0), 1, 1)
    painter.save()
    painter.rotate(rng.uniform(-35, 10))
    for band, top in enumerate(np.arange(-0.9, 0.8, 0.3) + rng.uniform(-0.05, 0.05, 6)):
        bottom = top + rng.uniform(0.08, 0.2)
        stripe = QPainterPath(QPointF(-1.1, top))
        stripe.quadTo(0, top + 0.3, 1.1, top)
        stripe.lineTo(1.1, bottom)
        stripe.quadTo(0, bottom + 0.3, -1.1, bottom)
        painter.setClipPath(globe, Qt.ClipOperation.IntersectClip)
        painter.fillPath(stripe, faded(night, 0.22) if band % 2 else faded(lit, 0.35))
    painter.restore()


def _glow(centre: QPointF, radius: float, *stops: tuple[float, QColor]) -> QRadialGradient:
    gradient = QRadialGradient(centre, radius)
    gradient.setStops(list(stops))
    return gradient


def paint_gun(
    painter: QPainter, at: tuple[float, float], angle: float, scheme: ColourScheme
) -> None:
    painter.save()
    painter.translate(*at)
    painter.rotate(math.degrees(angle % math.tau))
    painter.setPen(QPen(QColor(scheme.sky), 1))
    painter.setBrush(QColor(scheme.text))
    painter.drawRoundedRect(QRectF(0, -2.5, BARREL, 5), 1, 1)
    painter.drawRoundedRect(QRectF(BARREL - 3, -3.5, 4, 7), 1, 1)
    painter.drawEllipse(QPointF(0, 0), GUN_RADIUS, GUN_RADIUS)
    painter.setBrush(QColor(scheme.champion))
    painter.drawEllipse(QPointF(0, 0), 3, 3)
    painter.restore()


def paint_target(painter: QPainter, target: Target, hit: bool, scheme: ColourScheme) -> None:
    colour, centre = scheme.champion if hit else scheme.warning, QPointF(target.x, target.y)
    painter.setPen(QPen(QColor(colour), 1.3))
    painter.setBrush(faded(colour, 0.3 if hit else 0.08))
    for ring in TARGET_RINGS:
        painter.drawEllipse(centre, target.radius + ring, target.radius + ring)
    reach = target.radius + TARGET_RINGS[-1]
    for way in (QPointF(1, 0), QPointF(0, 1), QPointF(-1, 0), QPointF(0, -1)):
        painter.drawLine(centre + way * (reach - 3), centre + way * (reach + 4))
    painter.setBrush(QColor(colour))
    painter.drawEllipse(centre, target.radius, target.radius)
