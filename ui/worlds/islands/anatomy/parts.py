"""The shapes that bodies are made of: those in `creature.svg`, and curves through points.

A point is a complex number, with x to the right and y towards the tail.
"""

import cmath
import math
import re
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import NamedTuple
from xml.etree import ElementTree

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainterPath, QTransform

SIDES = (-1, 1)
BONE = QColor("#FFF8EE")


class Shape(NamedTuple):
    path: QPainterPath
    colour: QColor
    line: float = 0  # the width of a stroke; 0 fills the path
    clip: QPainterPath | None = None


class BodyPart(NamedTuple):
    """Shapes that share one outline, and the details that are drawn over them."""

    outlined: list[Shape]
    details: list[Shape]
    weight: float = 1  # of the outline; lines inside the silhouette are finer


def at(
    x: float = 0, y: float = 0, angle: float = 0, wide: float = 1, long: float | None = None
) -> QTransform:
    """Make the transform that scales a part, turns it clockwise and moves its joint to a place."""
    return QTransform().translate(x, y).rotate(angle).scale(wide, long or abs(wide))


def part(name: str, place: QTransform) -> QPainterPath:
    return place.map(parts()[name])


def pair(name: str, place: QTransform, parent: QTransform) -> QPainterPath:
    """A part on the right of its parent, and its mirror image on the left."""
    path = part(name, place * parent)
    path.addPath(part(name, place * at(wide=-1) * parent))
    return path


def towards(angle: float, length: float = 1) -> complex:
    """Make a vector that points so many degrees clockwise from straight ahead."""
    return cmath.rect(length, math.radians(angle - 90))


def curve(start: complex, *bends: tuple[complex, complex]) -> QPainterPath:
    """Make a path of curves, each given by the point that pulls it and the point where it ends."""
    path = QPainterPath()
    path.setFillRule(Qt.FillRule.WindingFill)
    path.moveTo(start.real, start.imag)
    for pull, end in bends:
        path.quadTo(pull.real, pull.imag, end.real, end.imag)
    return path


def tapered(spine: Sequence[complex], radii: Sequence[float]) -> QPainterPath:
    """Make a smooth shape with round ends, such as a leg, from its thickness along its spine."""
    before, after = [spine[0], *spine[:-1]], [*spine[1:], spine[-1]]
    along = [r * (b - a) / abs(b - a) for a, b, r in zip(before, after, radii, strict=True)]
    left = [point + step * 1j for point, step in zip(spine, along, strict=True)]
    right = [point - step * 1j for point, step in zip(spine, along, strict=True)]
    end = [left[-1] + along[-1], right[-1] + along[-1]]
    start = [right[0] - along[0], left[0] - along[0]]
    ring = [*left, *end, *right[::-1], *start]
    bends = [(a, (a + b) / 2) for a, b in zip(ring, [*ring[1:], ring[0]], strict=True)]
    return curve(bends[-1][1], *bends)


@cache
def parts() -> dict[str, QPainterPath]:
    """Each shape by its id. Qt's SVG renderer draws shapes, but does not hand them out."""
    source = files("sandbox.resources") / "sprites" / "islands" / "creature.svg"
    elements = ElementTree.fromstring(source.read_bytes()).iterfind("{*}path")
    return {element.attrib["id"]: _path(element.attrib["d"]) for element in elements}


def _path(data: str) -> QPainterPath:
    path = QPainterPath()
    path.setFillRule(Qt.FillRule.WindingFill)
    commands = {
        "M": path.moveTo,
        "L": path.lineTo,
        "Q": path.quadTo,
        "C": path.cubicTo,
        "Z": path.closeSubpath,
    }
    for letter, numbers in re.findall(r"([A-Za-z])([^A-Za-z]*)", data):
        commands[letter](*map(float, numbers.split()))  # type: ignore[operator]
    return path
