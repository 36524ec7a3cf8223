"""Wings, which begin as flaps of skin between the legs.

A plant eater's are broad and end in round lobes. A meat eater's are hooked, with sharp points.
"""

from itertools import pairwise

from PySide6.QtGui import QPainterPath

from ..look import GRAZER
from .build import FIRST_WING, Build, Setting
from .limbs import joints
from .parts import BONE, SIDES, BodyPart, Shape, at, curve, part, tapered, towards

SPANS = (32, 39, 46, 53)  # of one wing, by step from FIRST_WING
BEAT = {0: 1.0, 1: 0.8, -1: 0.55}  # how far the wings are spread in the air, by stride
AJAR, FOLDED = 0.42, 0.12  # on the ground, and if it is too heavy to fly


def flaps(build: Build) -> list[BodyPart]:
    """Make the skin that joins each foreleg to the leg behind it."""
    if not 0 < build.look.wings < FIRST_WING or build.is_curled_up:
        return []
    shapes = []
    for side in SIDES:
        (shoulder, elbow, wrist), (hip, knee, ankle) = (
            joints(build, side, is_fore) for is_fore in (True, False)
        )
        pull = (wrist + ankle) / 2 + side * (-6, 4)[build.look.wings - 1]
        path = curve(shoulder, (elbow, wrist), (pull, ankle), (knee, hip))
        shapes.append(Shape(path, build.paint.wing))
    return [BodyPart(shapes, [], 0.7)]


def wings(build: Build) -> list[BodyPart]:
    """Make wings from an arm, fingers that fan out from its wrist, and skin between their tips."""
    look, paint = build.look, build.paint
    if look.wings < FIRST_WING:
        return []
    is_spread = look.can_fly and build.setting in (Setting.AIR, Setting.PORTRAIT)
    spread = BEAT[build.stride] if is_spread else AJAR if look.can_fly else FOLDED
    span = SPANS[look.wings - FIRST_WING] * (1 if look.can_fly else 0.7)
    is_lobed = look.diet == GRAZER

    # The right wing is made, and then mirrored.
    shoulder, hip = complex(build.flank - 4 * look.can_fly, -4), complex(build.flank - 4, 15)
    wrist = shoulder + towards(48 + 14 * spread, span * (0.16 + 0.28 * spread))
    first, count = 162 - 76 * spread, 6 if is_lobed else 3
    tips = []
    for finger in range(count):
        share = finger / (count - 1)
        length = (1 - share) * 0.62 * span + share * (11 + 0.29 * span)
        length *= 1 if is_lobed else (1.2, 0.85, 0.95)[finger]
        tips.append(wrist + towards(first + (172 - first) * share**1.1, length))
    edge = [(_pull(a, b, 0.62 if is_lobed else -0.36), b) for a, b in pairwise(tips)]
    edge.append((_pull(tips[-1], hip, 0.3 if is_lobed else -0.3), hip))
    arm = _pull(shoulder, wrist, 0.12 if is_lobed else -0.16)
    hand = _pull(wrist, tips[0], 0.2)
    skin = curve(shoulder, (arm, wrist), (hand, tips[0]), *edge)
    fingers = QPainterPath()
    for tip in tips[1:]:
        fingers.addPath(curve(wrist, (_pull(wrist, tip, 0.08), tip)))
    if is_lobed:
        coverts = [(wrist + tip) / 2 for tip in tips]
        scallops = [(_pull(a, b, 0.5), b) for a, b in pairwise([*coverts, (shoulder + hip) / 2])]
        lining = curve(shoulder, (arm, wrist), (hand - 8j, coverts[0]), *scallops)
    else:
        lining = tapered((shoulder, arm, wrist, hand, tips[0]), (3.4, 2.6, 2.4, 1.4, 0.3))

    made = []
    for side in SIDES:
        mirror = at(wide=side)
        outline = mirror.map(skin)
        details = [
            Shape(mirror.map(fingers), paint.wing_edge, line=1),
            Shape(mirror.map(lining), paint.coat, clip=outline),
        ]
        if not is_lobed:
            claws = part("talons", at(wrist.real, wrist.imag + 1, 8, 0.95) * mirror)
            made.append(BodyPart([Shape(claws, BONE)], [], 0.4))
        made.append(BodyPart([Shape(outline, paint.wing)], details, 0.85))
    return made


def _pull(start: complex, end: complex, bulge: float) -> complex:
    """Return the point that bends a line outwards, going clockwise, by a share of its length."""
    return (start + end) / 2 - 1j * bulge * (end - start)
