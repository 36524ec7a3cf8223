"""The head: a grazer's is round and blunt, and a meat eater's has long jaws that show its teeth."""

from PySide6.QtGui import QColor, QPainterPath, QTransform

from ....view.field.selection import INK
from ..look import GRAZER, HUNTER, SCAVENGER
from .build import SHREW, Build, Pose
from .parts import BodyPart, Shape, at, pair, part

WHITE = QColor("#FFFFFF")
PINK = QColor("#F5A9B8")
TONGUE = QColor("#E8648C")
THROAT = QColor("#8E1F35")
AMBER = QColor("#FFD43B")
RED_EYE = QColor("#FF1A2E")
HORN = QColor("#F7E3B0")
LEAF = QColor("#6DBE45")
# The x, y, angle and length of each tooth on the right.
TEETH = ((2.4, -15.6, 62, 1.75), (3.3, -11.6, 70, 1.5), (4.1, -7.6, 72, 1.4))


def head(build: Build) -> list[BodyPart]:
    look, paint, place = build.look, build.paint, build.head
    horns = BodyPart([Shape(pair("horn", at(7, -3.4, 14, 1.05), place), HORN)], [], 0.7)
    skull = part(f"head-{build.diet}", at(wide=1 - 0.2 * build.sleek, long=1) * place)
    # A fish's head is the front of its trunk, unless it is on a neck.
    outlined = [] if build.is_fish and not build.has_neck else [Shape(skull, paint.head)]
    if look.diet == GRAZER:
        width = (0.78, 1.02, 1.34)[look.jaw] * (1 + 0.05 * look.size)
        length = (0.85, 1, 1.15)[look.jaw] * (0.6 if build.pose is Pose.BITE else 1)
        outlined.append(Shape(part("muzzle", at(0, -7, 0, width, length) * place), paint.pale))
        details = [Shape(part("nose", at(0, -7 - 3.4 * length) * place), INK)]
        if look.size <= SHREW or build.has_thick_tail:
            details.append(Shape(pair("whiskers", at(0, -8.5), place), INK, line=0.7))
        mouth = _mouth(build)
    else:
        mouth, snout = _jaws(build)
        outlined.insert(0, Shape(part("snout", snout), paint.coat if build.is_fish else paint.head))
        details = [
            Shape(part("nose", at(0, -17.2, 0, 1.15) * snout), INK),
            Shape(part("mask" if look.diet == SCAVENGER else "blaze", place), paint.dark),
        ]
        if len(outlined) == 1:  # a brow hides where the snout joins the trunk
            details.insert(0, Shape(part("eye-round", at(0, -1, 0, 7, 5) * place), paint.coat))
    return [
        *(_leaves(build) if build.pose is Pose.BROWSE else []),
        *mouth,
        *_ears(build),
        *([horns] if look.is_male else []),
        BodyPart(outlined, details + _eyes(build), 0.85),
    ]


def _leaves(build: Build) -> list[BodyPart]:
    sprig = (at(0, -10, angle, 0.75, 0.95) * build.head for angle in (-70, 55, -15))
    return [BodyPart([Shape(part("ear-leaf", leaf), LEAF)], [], 0.55) for leaf in sprig]


def _mouth(build: Build) -> list[BodyPart]:
    if build.pose is not Pose.BITE:
        return []
    place = at(0, -10, 0, (0.67, 0.85, 1.07)[build.look.jaw], 0.85) * build.head
    tongue = Shape(part("tongue", place), TONGUE)
    return [BodyPart([Shape(part("mouth", place), THROAT)], [tongue])]


def _jaws(build: Build) -> tuple[list[BodyPart], QTransform]:
    """Make a meat eater's teeth and any open mouth. Also return the place of the snout above."""
    look, is_open = build.look, build.pose is Pose.BITE
    width = (0.9, 1.05, 1.25)[look.jaw]
    length = (1.1 if look.diet == HUNTER else 0.95) + (0.06, 0, -0.04)[look.jaw]
    jaw = at(0, -2, 0, width, length) * build.head
    gape = at(0, 0, 0, 1.5, 1.12) * jaw if is_open else jaw
    teeth = QPainterPath()
    for x, y, angle, size in TEETH:
        teeth.addPath(pair("tooth", at(x, y, angle, 1.6, size), gape))
    mouth = [BodyPart([Shape(teeth, WHITE)], [], 0.4)]
    if not is_open:
        return mouth, jaw
    tongue = Shape(part("tongue", at(0, -11) * gape), TONGUE)
    mouth.append(BodyPart([Shape(part("snout", gape), THROAT)], [tongue], 0.7))
    return mouth, at(long=0.7) * jaw


def _ears(build: Build) -> list[BodyPart]:
    look = build.look
    if build.is_fish:
        return []
    # Ears are large where it is hot, and small where it is cold or they would drag in the water.
    size = (1.1, 0.95, 0.88, 0.78)[look.fur] * (1 - 0.11 * look.fins)
    if look.diet == GRAZER:
        ear = "ear-round" if look.ears == 0 or look.size <= SHREW else "ear-leaf"
        length = 1 if ear == "ear-round" else (0.95, 0.85, 1.05, 1.35)[look.ears]
        joint = at(7.6, 2.4, (85, 72, 84, 100)[look.ears], size, size * length)
    elif look.diet == SCAVENGER:
        ear = "ear-round"
        joint = at(6.6, 3, 108, size * 0.9, size * (0.75 + 0.1 * look.ears))
    else:
        ear = "ear-pointed"
        joint = at(5.4, 3.6, 128, size, size * (0.9 + 0.13 * look.ears))
    inner = Shape(pair(ear, at(0, -2.6, 0, 0.52, 0.58) * joint, build.head), PINK)
    colour = build.paint.coat if look.diet == GRAZER else build.paint.dark
    return [BodyPart([Shape(pair(ear, joint, build.head), colour)], [inner], 0.85)]


def _eyes(build: Build) -> list[Shape]:
    look, place = build.look, build.head
    radius = (1.6, 2.3, 2.9, 3.5)[look.sight]
    x, y = (4.9, 4.3, 3.9)[look.diet], -0.2 if build.is_fish and look.diet == GRAZER else -1.8
    if look.is_red_eyed:  # they stay open and large, since they are all that shows of the allele
        eye, radius = "eye-slanted" if look.diet == HUNTER else "eye-round", max(radius, 2.9)
        radius *= 0.8 if look.diet == HUNTER else 1
        return [
            Shape(pair(eye, at(x, y, 0, radius + 0.7), place), WHITE),
            Shape(pair(eye, at(x, y, 0, radius), place), RED_EYE),
            Shape(pair("eye-round", at(x - 0.3, y - 1.1, 0, 0.7), place), WHITE),
        ]
    if build.pose is Pose.REST:
        return [Shape(pair("eye-shut", at(x, y, 20, 2.2), place), INK, line=1.1)]
    if look.diet == HUNTER:
        # A diploid that is not red-eyed is called dark-eyed.
        iris, pupil = (WHITE, 0.62) if look.is_diploid else (AMBER, 0.3)
        return [
            Shape(pair("eye-slanted", at(x, y, 0, radius * 0.8 + 1.1), place), INK),
            Shape(pair("eye-slanted", at(x, y, 0, radius * 0.8 + 0.3), place), iris),
            Shape(pair("eye-round", at(x, y, 0, radius * pupil, radius * 0.55), place), INK),
        ]
    glint = at(x - radius * 0.1, y - radius * 0.42, 0, radius * 0.24)
    return [
        Shape(pair("eye-round", at(x, y, 0, radius), place), WHITE),
        Shape(pair("eye-round", at(x, y - radius * 0.15, 0, radius * 0.74), place), INK),
        Shape(pair("eye-round", glint, place), WHITE),
    ]
