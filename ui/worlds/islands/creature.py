"""A creature drawn from its genes: seen from above, heading up.

Positions are in the units of `creature.svg`, where a creature is `BODY_UNITS` from nose to rump.
"""

import math
from enum import Enum
from functools import lru_cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QTransform

from sandbox.worlds.islands.observe.ornaments import CREST, FAN, TRAIN

from ...common.sprites import FORMAT, SHADOW_OFFSET, add_shadow
from ...view.field.selection import INK
from ...view.painting import round_pen
from . import ornaments
from .coats import Colours, colours
from .look import GRAZER, HUNTER, SCAVENGER, Look
from .parts import BodyPart, Shape, at, pair, part

BODY_UNITS = 46
REACH_UNITS, DIPLOID_REACH_UNITS = 52, 58  # no part lies further than this from the middle
OUTLINE = 0.85  # in a world's pixels, at every size
DIETS = ("grazer", "scavenger", "hunter")
SIDES = (-1, 1)

WHITE = QColor("#FFFFFF")
BONE = QColor("#FFF8EE")
PINK = QColor("#F5A9B8")
TONGUE = QColor("#E8648C")
THROAT = QColor("#8E1F35")
FLESH = QColor(165, 70, 78, 170)
RIM = QColor(255, 248, 238, 60)
AMBER = QColor("#FFD43B")
RED_EYE = QColor("#FF1A2E")
HORN = QColor("#F7E3B0")

LARGE_SPOTS = (  # by diet: the x, y and radius of each
    (
        (-6.4, 0.6, 3.3),
        (4.6, -0.4, 2.6),
        (0.2, 7.2, 3.3),
        (9.4, 7.4, 2.9),
        (-8, 10.6, 2.7),
        (3.2, 15.4, 2.7),
    ),
    ((-4, -0.6, 2.9), (4.2, 3.2, 2.9), (-4, 8.8, 3), (4.8, 11.8, 2.6), (-1, 16.8, 2.3)),
    ((-3, -2.6, 2.7), (2.6, 3, 2.5), (-1.8, 9.6, 2.6), (2, 16.4, 2.6)),
)
LINES = ((), (0,), (-3.6, 3.6), (-6, 0, 6))  # where they run, by step of the marker's `spots`


class Pose(Enum):
    STAND = 0
    LEFT_STEP = 1
    RIGHT_STEP = 2
    BITE = 3  # also for eating
    REST = 4
    CARCASS = 5


WALK = (Pose.LEFT_STEP, Pose.STAND, Pose.RIGHT_STEP, Pose.STAND)


def image(
    look: Look, scale: float, pose: Pose = Pose.STAND, angle: float = 0, overhead: bool = False
) -> QImage:
    """A square picture centred on the creature, at `scale` device pixels to a world's pixel.

    `angle` turns it clockwise, in degrees. With `overhead` the shadow lies straight below, which
    suits a picture that the caller will turn.
    """
    reach = DIPLOID_REACH_UNITS if look.is_diploid or look.ornament else REACH_UNITS
    side = 2 * math.ceil((reach * look.length / BODY_UNITS + 3) * scale)
    picture = _render(look, _body_parts(look, pose), side, scale, angle, QPointF())
    _add_rim(picture, scale)
    add_shadow(picture, scale, QPointF() if overhead else SHADOW_OFFSET)
    return picture


@lru_cache(256)
def portrait(look: Look, side: int, pose: Pose = Pose.STAND) -> QImage:
    """The same creature, enlarged to fill a square of `side` device pixels."""
    body_parts = _body_parts(look, pose)
    bounds = QRectF()
    # Room is left for a tail, so that a tailless one is drawn no larger than its siblings.
    for body_part in _body_parts(look._replace(is_tailless=False), pose):
        for shape in body_part.outlined or body_part.details:
            bounds |= shape.path.boundingRect()
    usual = look._replace(size=0)  # so that all portraits have the same outline
    scale = side / (max(bounds.width(), bounds.height()) * usual.length / BODY_UNITS + 6)
    picture = _render(usual, body_parts, side, scale, 0, bounds.center())
    add_shadow(picture, scale, SHADOW_OFFSET)
    return picture


def _render(
    look: Look, body_parts: list[BodyPart], side: int, scale: float, angle: float, centre: QPointF
) -> QImage:
    picture = QImage(side, side, FORMAT)
    picture.fill(Qt.GlobalColor.transparent)
    unit = look.length / BODY_UNITS
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(side / 2, side / 2)
        painter.rotate(angle)
        painter.scale(scale * unit, scale * unit)
        painter.translate(-centre)
        for body_part in body_parts:
            pen = round_pen(INK, 2 * OUTLINE / unit * body_part.weight)
            for shape in body_part.outlined:
                painter.strokePath(shape.path, pen)
            for shape in body_part.outlined + body_part.details:
                _draw(painter, shape)
    return picture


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


def _body_parts(look: Look, pose: Pose) -> list[BodyPart]:
    """The whole creature, from the ground up."""
    paint = colours(look.hue, look.coat, look.is_diploid)
    if pose is Pose.CARCASS:
        return _carcass()
    stride = {Pose.LEFT_STEP: 1, Pose.RIGHT_STEP: -1}.get(pose, 0)
    bulk = 1 + 0.04 * look.size - 0.05 * (look.speed - 1) + (0.1 if look.fur == 3 else 0)
    bulk *= 1.12 if look.diet == HUNTER and look.fur < 2 else 1
    trunk = at(angle=3 * stride, wide=bulk, long=1)
    # Small animals have large heads.
    head_size = (1.04, 1.08, 1.16)[look.diet] - 0.025 * look.size
    if pose is Pose.REST:
        neck = at(3, -9, 38, head_size)
    else:
        lunge = 2 if pose is Pose.BITE else 0
        neck = at(0, (-14, -14.5, -15)[look.diet] - lunge, -4 * stride, head_size)
    curl = -45 if look.is_diploid else -75  # a diploid's tail must show even while it rests
    swing = curl if pose is Pose.REST else 14 * stride
    return [
        *(ornaments.train(look.ornament, paint, trunk) if look.has(TRAIN) else []),
        *([] if pose is Pose.REST else [_legs(look, paint, bulk, stride)]),
        *(ornaments.fan(look.ornament, paint, neck) if look.has(FAN) else []),
        *([] if look.is_tailless else [_tail(look, paint, swing)]),
        _body(look, paint, trunk),
        *_armour(look, paint, trunk),
        *_ruff(look, paint, neck),
        *([_large_spots(look, paint, trunk)] if look.is_spotted else []),
        *(ornaments.crest(look.ornament, paint, neck) if look.has(CREST) else []),
        *_mouth(look, pose, neck),
        _ears(look, paint, neck),
        *([_horns(neck)] if look.is_male else []),
        _head(look, paint, pose, neck),
    ]


def _legs(look: Look, paint: Colours, bulk: float, stride: int) -> BodyPart:
    flank = (11.4, 8.4, 7)[look.diet] * bulk + (1.8 if look.fur >= 2 else 0)
    reach = (0.8, 2.2, 4.4, 6.6)[look.speed]
    thickness = 1.1 - 0.1 * look.speed
    legs, paws = [], []
    for side in SIDES:
        for hip, end in ((0.5 if look.diet == GRAZER else -1.5, -1), (13.5, 1)):
            across = 3 + reach
            along = end * reach * 0.6 + stride * side * end * (2.6 + reach * 0.45)
            angle = math.degrees(math.atan2(side * across, -along))
            x = side * (flank - 3)
            leg = at(x, hip, angle, thickness, math.hypot(across, along) / 10)
            paw = at(x + side * across, hip + along, side * 22)
            legs.append(Shape(part("leg", leg), paint.leg))
            if look.diet == HUNTER:
                paws.append(Shape(part("claws", paw), BONE))
            paws.append(Shape(part("paw", paw), paint.leg))
    return BodyPart(legs + paws, [], 0.85)


def _tail(look: Look, paint: Colours, swing: float) -> BodyPart:
    furry = look.fur >= 2
    if look.diet == GRAZER and look.is_diploid:  # a stub could be taken for no tail
        place = at(0, 20, swing, 0.9 + 0.1 * look.fur, 0.8 + 0.1 * look.tail)
        tuft = Shape(part("tail-tuft", place), paint.pale if look.fur else paint.dark)
        return BodyPart([Shape(part("tail-cord", place), paint.coat), tuft], [], 0.85)
    if look.diet == GRAZER:
        place = at(0, 20 if furry else 19, swing / 2, 0.8 + 0.22 * look.tail)
        path = part("tail-puff" if look.fur else "tail-stub", place)
        return BodyPart([Shape(path, paint.pale if look.fur else paint.dark)], [])
    length = (0.5 if look.diet == SCAVENGER and not look.is_diploid else 0.86) + 0.12 * look.tail
    root = 24 if furry and look.is_diploid else 20  # clear of the shaggy coat
    place = at(0, root, swing, (0.9, 1.2, 0.95, 1.2)[look.fur], length)
    path = part("tail-bushy" if furry else "tail-thin", place)
    tip = Shape(part("tail-tip", place), paint.pale if look.fur else paint.dark, clip=path)
    return BodyPart([Shape(path, paint.coat)], [tip])


def _trunk_outline(look: Look, trunk: QTransform) -> QPainterPath:
    return part(f"{'coat' if look.fur >= 2 else 'body'}-{DIETS[look.diet]}", trunk)


def _body(look: Look, paint: Colours, trunk: QTransform) -> BodyPart:
    path = _trunk_outline(look, trunk)
    back = at(wide=(1, 0.8, 0.58)[look.diet], long=1) * trunk
    stripes = QPainterPath()
    count = look.stripes + 1 if look.stripes else 0
    for i in range(count):
        stripes.addPath(part("stripe", at(0, 8 + (i - (count - 1) / 2) * 5.4) * back))
    details = [Shape(stripes, paint.stripe, clip=path)] if count else []
    if look.diet == HUNTER and not count and not look.is_spotted:
        details.append(Shape(part("spine", trunk), paint.dark, clip=path))
    if look.fur == 0 and not count and not look.is_spotted:
        details.append(Shape(part("folds", back), paint.stripe, line=0.9))
    spotted = at(wide=(1, 0.85, 0.62)[look.diet], long=1) * trunk
    spots = min(look.spots, 3 - look.stripes)  # both in full would be a muddle
    if look.is_diploid:  # it has lines in their place, so that only the allele S makes spots
        marks = [part("line", at(x, 0, 0, 1, 1 - abs(x) / 40) * spotted) for x in LINES[spots]]
    else:
        marks = [part(f"spots-{i + 1}", spotted) for i in range(spots)]
    details += [Shape(mark, paint.pale) for mark in marks]
    return BodyPart([Shape(path, paint.coat)], details)


def _large_spots(look: Look, paint: Colours, trunk: QTransform) -> BodyPart:
    """Make spots that are drawn over any armour and ruff, so that nothing hides the allele."""
    spots, outline = QPainterPath(), _trunk_outline(look, trunk)
    for x, y, radius in LARGE_SPOTS[look.diet]:
        spots.addPath(part("eye-round", at(x, y, 9 * x, radius, 1.12 * radius) * trunk))
    return BodyPart([], [Shape(spots, paint.spot, clip=outline)])


def _armour(look: Look, paint: Colours, trunk: QTransform) -> list[BodyPart]:
    if look.armour == 0:
        return []
    if look.armour == 1:
        scutes = (
            part("scute", at(0, y, 0, size) * trunk) for y, size in ((13, 0.8), (7, 1), (1, 1))
        )
        return [BodyPart([Shape(scute, paint.shell)], [], 0.5) for scute in scutes]
    size = 0.82 if look.armour == 2 else 1
    place = at(0, 7 * (1 - size), 0, size * (1, 0.86, 0.72)[look.diet], size) * trunk
    spikes = BodyPart([Shape(part("shell-spikes", place), BONE)], [], 0.8)
    plates = [
        Shape(part("shell-crown", place), paint.coat),
        Shape(part("shell-plates", place), paint.dark, line=1.1),
    ]
    shell = BodyPart([Shape(part("shell", place), paint.shell)], plates, 0.6)
    return [spikes, shell] if look.armour == 3 else [shell]


def _ruff(look: Look, paint: Colours, neck: QTransform) -> list[BodyPart]:
    if look.fur < 2:
        return []
    place = at(wide=0.98 if look.fur == 2 else 1.2) * neck
    return [BodyPart([Shape(part(f"ruff-{DIETS[look.diet]}", place), paint.ruff)], [], 0.55)]


def _horns(neck: QTransform) -> BodyPart:
    return BodyPart([Shape(pair("horn", at(7, -3.4, 14, 1.05), neck), HORN)], [], 0.7)


def _snout(look: Look, pose: Pose, neck: QTransform) -> QTransform:
    length = (0.85, 1, 1.15)[look.jaw] * (0.6 if pose is Pose.BITE else 1)
    return at(0, -7, 0, (0.78, 1.02, 1.34)[look.jaw], length) * neck


def _mouth(look: Look, pose: Pose, neck: QTransform) -> list[BodyPart]:
    """The open mouth and the fangs, which lie under the head."""
    body_parts = []
    spread = (3.0, 3.8, 4.8)[look.jaw]
    fang = at(spread, -8.4, 14, 1.1) if look.diet == HUNTER else at(spread, -8.6, 16, 0.7)
    if pose is Pose.BITE:
        size = (0.85, 0.95, 1.2)[look.diet]
        place = at(0, (-10, -11, -12)[look.diet], 0, size * spread / 3.8, size) * neck
        tongue = Shape(part("tongue", place), TONGUE)
        body_parts.append(BodyPart([Shape(part("mouth", place), THROAT)], [tongue]))
        fang *= at(1.4, -5 if look.diet == HUNTER else -3.4)
    if look.diet != GRAZER:
        body_parts.append(BodyPart([Shape(pair("fang", fang, neck), WHITE)], [], 0.65))
    return body_parts


def _ears(look: Look, paint: Colours, neck: QTransform) -> BodyPart:
    # Ears are large where it is hot, and small where it is cold.
    size = (1.1, 0.95, 0.88, 0.78)[look.fur]
    if look.diet == GRAZER:
        ear = "ear-round" if look.ears == 0 else "ear-leaf"
        length = (0.95, 0.85, 1.05, 1.35)[look.ears]
        joint = at(7.6, 2.4, (85, 72, 84, 100)[look.ears], size, size * length)
    elif look.diet == SCAVENGER:
        ear = "ear-round"
        joint = at(6.6, 3, 108, size * 0.9, size * (0.75 + 0.1 * look.ears))
    else:
        ear = "ear-pointed"
        joint = at(5.4, 3.6, 128, size, size * (0.9 + 0.13 * look.ears))
    inner = Shape(pair(ear, at(0, -2.6, 0, 0.52, 0.58) * joint, neck), PINK)
    colour = paint.coat if look.diet == GRAZER else paint.dark
    return BodyPart([Shape(pair(ear, joint, neck), colour)], [inner], 0.85)


def _head(look: Look, paint: Colours, pose: Pose, neck: QTransform) -> BodyPart:
    snout = _snout(look, pose, neck)
    diet = DIETS[look.diet]
    outlined = [
        Shape(part(f"head-{diet}", neck), paint.head),
        Shape(part(f"muzzle-{diet}", snout), paint.pale),
    ]
    tip = snout.map(QPointF(0, (-3.4, -6.2, -9.2)[look.diet]))
    nose = part("nose", neck).translated(tip - neck.map(QPointF()))
    details = [Shape(nose, INK)]
    if look.diet == SCAVENGER:
        details.append(Shape(part("mask", neck), paint.dark))
    elif look.diet == HUNTER:
        details.append(Shape(part("blaze", neck), paint.dark))
    return BodyPart(outlined, details + _eyes(look, pose, neck), 0.85)


def _eyes(look: Look, pose: Pose, neck: QTransform) -> list[Shape]:
    radius = (1.6, 2.3, 2.9, 3.5)[look.sight]
    x, y = (4.9, 4.3, 3.9)[look.diet], -1.8
    if look.is_red_eyed:  # they stay open and large, since they are all that shows of the allele
        eye, radius = "eye-slanted" if look.diet == HUNTER else "eye-round", max(radius, 2.9)
        radius *= 0.8 if look.diet == HUNTER else 1
        return [
            Shape(pair(eye, at(x, y, 0, radius + 0.7), neck), WHITE),
            Shape(pair(eye, at(x, y, 0, radius), neck), RED_EYE),
            Shape(pair("eye-round", at(x - 0.3, y - 1.1, 0, 0.7), neck), WHITE),
        ]
    if pose is Pose.REST:
        return [Shape(pair("eye-shut", at(x, y, 20, 2.2), neck), INK, line=1.1)]
    if look.diet == HUNTER:
        # A diploid that is not red-eyed is called dark-eyed.
        iris, pupil = (WHITE, 0.62) if look.is_diploid else (AMBER, 0.3)
        return [
            Shape(pair("eye-slanted", at(x, y, 0, radius * 0.8 + 1.1), neck), INK),
            Shape(pair("eye-slanted", at(x, y, 0, radius * 0.8 + 0.3), neck), iris),
            Shape(pair("eye-round", at(x, y, 0, radius * pupil, radius * 0.55), neck), INK),
        ]
    glint = at(x - radius * 0.1, y - radius * 0.42, 0, radius * 0.24)
    return [
        Shape(pair("eye-round", at(x, y, 0, radius), neck), WHITE),
        Shape(pair("eye-round", at(x, y - radius * 0.15, 0, radius * 0.74), neck), INK),
        Shape(pair("eye-round", glint, neck), WHITE),
    ]


def _carcass() -> list[BodyPart]:
    place, skull = at(wide=0.95), at(2.5, -13, 28, 0.9)
    ribs = part("ribs", place)
    remains = [Shape(part("flesh", place), FLESH), Shape(ribs, INK, 4.4), Shape(ribs, BONE, 2.4)]
    return [
        BodyPart([], remains),
        BodyPart([Shape(part("skull", skull), BONE)], [Shape(part("sockets", skull), INK)], 0.6),
    ]
