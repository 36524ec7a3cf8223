"""The shapes in `creature.svg`, as paths that can be scaled and filled with any colour."""

import re
from functools import cache
from importlib.resources import files
from typing import NamedTuple
from xml.etree import ElementTree

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainterPath, QTransform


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
