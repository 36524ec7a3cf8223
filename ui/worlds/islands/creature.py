"""A creature drawn from its genes: seen from above, heading up.

Positions are in the units of `creature.svg`, where a creature is `BODY_UNITS` from nose to rump.
"""

import math
from functools import lru_cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter

from ...common.sprites import FORMAT, SHADOW_OFFSET, add_shadow
from ...view.field.selection import INK
from ...view.painting import round_pen
from .anatomy import ornaments
from .anatomy.build import Build, Pose, Setting, Stance
from .anatomy.head import head
from .anatomy.limbs import legs, tail
from .anatomy.parts import BONE, BodyPart, Shape, at, part
from .anatomy.trunk import trunk
from .anatomy.wings import flaps, wings
from .look import Look

BODY_UNITS = 46
OUTLINE = 0.85  # in a world's pixels, at every size
MARGIN = 4  # in a world's pixels, for the outline, the rim and the shadow
STANDING, POSING = Stance(), Stance(Pose.STAND, Setting.PORTRAIT)
# A portrait fills its square from this step of `size` up, and is this much smaller for each below.
FULL_PORTRAIT, PORTRAIT_STEP = 1, 0.055

FLESH = QColor(165, 70, 78, 170)
RIM = QColor(255, 248, 238, 60)
WATER = QColor(52, 140, 184, 52)  # over all of a swimmer
SHALLOWS = QColor(112, 196, 204, 150)  # over the legs of a wader
RIPPLE = QColor(255, 255, 255, 200)


def image(look: Look, scale: float, stance: Stance = STANDING) -> QImage:
    """Draw a creature in the middle of a square, at `scale` device pixels to a world's pixel.

    Its shadow lies straight below it, since the picture will be turned. It has none in the water
    or in the air.
    """
    build = Build(look, stance)
    lower, upper = _body_parts(build)
    bounds = _bounds(lower + upper)
    reach = max(-bounds.left(), bounds.right(), -bounds.top(), bounds.bottom())
    picture = _blank(2 * math.ceil((reach * look.length / BODY_UNITS + MARGIN) * scale))
    if stance.setting is Setting.WADING:
        _paint(picture, lower, look.length, scale)
        _wash(picture, SHALLOWS)
        lower = [_ripple(build)]
    _paint(picture, lower + upper, look.length, scale)
    if stance.setting is Setting.UNDERWATER:
        _wash(picture, WATER)
    _add_rim(picture, scale)
    if stance.setting is Setting.GROUND:
        add_shadow(picture, scale, QPointF())
    return picture


@lru_cache(256)
def portrait(look: Look, side: int, has_shadow: bool = True) -> QImage:
    """Draw the same creature in a square of `side` device pixels, showing off its way of life."""
    lower, upper = _body_parts(Build(look, POSING))
    # Room is left for a tail, so that a tailless one is drawn no larger than its siblings.
    tailed_lower, tailed_upper = _body_parts(Build(look._replace(is_tailless=False), POSING))
    bounds = _bounds(tailed_lower + tailed_upper)
    extent = max(bounds.width(), bounds.height())
    # The outline is that of a usual creature of this extent, so that all portraits have the same.
    length = look._replace(size=0).length * max(1, 70 / extent)
    fill = 1 - PORTRAIT_STEP * max(0, FULL_PORTRAIT - look.size)
    scale, picture = fill * side / (extent * length / BODY_UNITS + 6), _blank(side)
    _paint(picture, lower + upper, length, scale, bounds.center())
    if has_shadow:
        add_shadow(picture, scale, SHADOW_OFFSET)
    return picture


def _body_parts(build: Build) -> tuple[list[BodyPart], list[BodyPart]]:
    """Make the whole creature from the ground up: what a wader has under water, and the rest."""
    if build.pose is Pose.CARCASS:
        return [], _carcass()
    lower = [*ornaments.train(build), *flaps(build), *legs(build), *tail(build)]
    plumes = [*ornaments.fan(build), *ornaments.crest(build)]
    return lower, [*wings(build), *plumes, *trunk(build), *head(build)]


def _bounds(body_parts: list[BodyPart]) -> QRectF:
    bounds = QRectF()
    for body_part in body_parts:
        for shape in body_part.outlined or [s for s in body_part.details if not s.clip]:
            edge = shape.line / 2
            bounds |= shape.path.boundingRect().adjusted(-edge, -edge, edge, edge)
    return bounds


def _blank(side: int) -> QImage:
    picture = QImage(side, side, FORMAT)
    picture.fill(Qt.GlobalColor.transparent)
    return picture


def _paint(
    picture: QImage,
    body_parts: list[BodyPart],
    length: float,
    scale: float,
    centre: QPointF | None = None,
) -> None:
    unit = length / BODY_UNITS
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(picture.width() / 2, picture.height() / 2)
        painter.scale(scale * unit, scale * unit)
        painter.translate(-(centre or QPointF()))
        for body_part in body_parts:
            pen = round_pen(INK, 2 * OUTLINE / unit * body_part.weight)
            for shape in body_part.outlined:
                painter.strokePath(shape.path, pen)
            for shape in body_part.outlined + body_part.details:
                _draw(painter, shape)


def _wash(picture: QImage, colour: QColor) -> None:
    """Lay a translucent colour over what has been drawn so far."""
    with QPainter(picture) as painter:
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceAtop)
        painter.fillRect(picture.rect(), colour)


def _add_rim(picture: QImage, scale: float) -> None:
    """Lay a thin pale edge under a creature, so that a dark coat shows on dark ground."""
    pale = picture.copy()
    with QPainter(pale) as painter:
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceIn)
        painter.fillRect(pale.rect(), RIM)
    width = max(1, round(scale / 2))
    with QPainter(picture) as painter:
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_DestinationOver)
        for x, y in ((-width, 0), (width, 0), (0, -width), (0, width)):
            painter.drawImage(x, y, pale)


def _draw(painter: QPainter, shape: Shape) -> None:
    if shape.clip is not None:
        painter.setClipPath(shape.clip)
    if shape.line:
        painter.strokePath(shape.path, round_pen(shape.colour, shape.line))
    else:
        painter.fillPath(shape.path, shape.colour)
    if shape.clip is not None:
        painter.setClipping(False)


def _ripple(build: Build) -> BodyPart:
    ring = part("eye-round", at(0, 4.5, 0, build.flank + 6.5, 20.5))
    return BodyPart([], [Shape(ring, RIPPLE, line=1.4)])


def _carcass() -> list[BodyPart]:
    place, skull = at(wide=0.95), at(2.5, -13, 28, 0.9)
    ribs = part("ribs", place)
    remains = [Shape(part("flesh", place), FLESH), Shape(ribs, INK, 4.4), Shape(ribs, BONE, 2.4)]
    return [
        BodyPart([], remains),
        BodyPart([Shape(part("skull", skull), BONE)], [Shape(part("sockets", skull), INK)], 0.6),
    ]
