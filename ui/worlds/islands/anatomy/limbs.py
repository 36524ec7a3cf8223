"""Legs, which `fins` turns into webbed feet and then flippers, and the tail."""

from itertools import product

from ..look import GRAZER, HUNTER, SCAVENGER
from .build import FIRST_WING, SHREW, Build, Setting
from .parts import BONE, SIDES, BodyPart, Shape, at, part, tapered, towards

# These are by step of `fins`.
LEG_LENGTHS = (1, 1, 1, 0.9, 0.7, 0.3, 0, 0)
FORE_FEET = (0, 0.6, 0.75, 0.9, 1.05, 1.35, 1.8, 2)
HIND_FEET = (0, 0.65, 0.85, 1.05, 1.25, 1.35, 1, 0.7)
FIRST_FLIPPER = 5


def joints(build: Build, side: int, is_fore: bool) -> tuple[complex, complex, complex]:
    """Return where a leg joins the body, where it bends, and where it ends."""
    look = build.look
    length = (6, 7.5, 9.5, 11.5)[look.speed] + 13 * build.lankiness + 1.6 * look.diet
    length += 3 * min(look.wings, 2) * (look.wings < FIRST_WING)
    length = 1 + length * LEG_LENGTHS[look.fins]
    swing = 24 * build.sway * side * (1 if is_fore else -1)
    hip = complex(side * (build.flank - 3.5), -0.5 if is_fore else 13.5)
    if not is_fore:
        is_trailing = build.setting is Setting.AIR
        upper, lower = (170.0, 165.0) if is_trailing else (100 + 30 * build.lankiness, 145)
    elif look.diet == GRAZER:
        upper, lower = 95 - 30 * build.lankiness, 65 - 24 * build.lankiness
    else:  # it reaches forward with its claws
        upper, lower, length = 105, 45, 1.3 * length
    knee = hip + towards(side * (upper + swing), 0.55 * length)
    return hip, knee, knee + towards(side * (lower + swing), 0.55 * length)


def legs(build: Build) -> list[BodyPart]:
    """Make the legs and their feet. A flier has only the hind pair, and a fish only flippers."""
    look, paint = build.look, build.paint
    if build.is_curled_up:
        return []
    girth = (1.1 - 0.08 * look.speed) * (1 + 0.09 * look.size) * (1 - 0.24 * build.lankiness)
    limbs, claws = BodyPart([], [], 0.85), BodyPart([], [], 0.4)
    for is_fore, side in product((False,) if look.can_fly else (False, True), SIDES):
        hip, knee, ankle = joints(build, side, is_fore)
        size = (FORE_FEET if is_fore else HIND_FEET)[look.fins]
        if not build.is_fish:
            radii = 3.8 * girth, 2.5 * girth, 1.9 * girth
            limbs.outlined.append(Shape(tapered((hip, knee, ankle), radii), paint.leg))
        if look.fins >= FIRST_FLIPPER:
            limbs.outlined.append(_flipper(build, side, is_fore, ankle, size))
            continue
        angle = side * (120 if not is_fore else 62 if look.fins else 45)
        foot = at(ankle.real, ankle.imag, angle, size or girth * (1 + 0.1 * look.diet))
        if look.fins:
            limbs.outlined.append(Shape(part("webbed-foot", foot), paint.fin))
            limbs.details.append(Shape(part("toes", foot), paint.leg, line=1))
        else:
            limbs.outlined.append(Shape(part("paw", foot), paint.leg))
            if look.diet == GRAZER and look.size > SHREW:
                limbs.outlined.append(Shape(part("hoof", foot), paint.dark))
        if look.diet != GRAZER:
            length = (1 if look.diet == SCAVENGER else 1.15) * (1 if is_fore else 0.8)
            tips = ankle + towards(angle, 5.5 * size)
            talons = part("talons", at(tips.real, tips.imag, angle, length))
            claws.outlined.append(Shape(talons, BONE))
    return [claws, limbs]


def _flipper(build: Build, side: int, is_fore: bool, root: complex, size: float) -> Shape:
    if build.is_fish:  # it has no leg left, so the flipper joins its flank
        flank = (7, 6, 5.5)[build.look.diet] * build.bulk
        root = complex(side * flank, -3) if is_fore else complex(side * (flank - 2), 15)
    angle = (75 + 42 * build.sleek if is_fore else 135) + 14 * build.sway * side
    place = at(root.real, root.imag, side * angle, side * 1.1 * size, size)
    return Shape(part("paddle" if build.look.diet == GRAZER else "sickle", place), build.paint.fin)


def tail(build: Build) -> list[BodyPart]:
    """Make a walker's tail. A swimmer's is a part of its trunk."""
    look, paint = build.look, build.paint
    if look.is_tailless or build.has_thick_tail:
        return []
    curl = -45 if look.is_diploid else -75  # a diploid's tail must show even while it rests
    swing = curl if build.is_curled_up else 14 * build.sway
    furry = build.is_shaggy
    if look.diet == GRAZER and look.is_diploid:  # a stub could be taken for no tail
        place = at(0, 20, swing, 0.9 + 0.1 * look.fur, 0.8 + 0.1 * look.tail)
        tuft = Shape(part("tail-tuft", place), paint.pale if look.fur else paint.dark)
        return [BodyPart([Shape(part("tail-cord", place), paint.coat), tuft], [], 0.85)]
    if look.diet == GRAZER:
        place = at(0, 20 if furry else 19, swing / 2, 0.8 + 0.22 * look.tail)
        path = part("tail-puff" if look.fur else "tail-stub", place)
        return [BodyPart([Shape(path, paint.pale if look.fur else paint.dark)], [])]
    length = (0.5 if look.diet != HUNTER and not look.is_diploid else 0.92) + 0.12 * look.tail
    root = 24 if furry and look.is_diploid else 20  # clear of the shaggy coat
    place = at(0, root, swing, (0.9, 1.2, 0.95, 1.2)[look.fur], length)
    path = part("tail-bushy" if furry else "tail-thin", place)
    tip = Shape(part("tail-tip", place), paint.pale if look.fur else paint.dark, clip=path)
    return [BodyPart([Shape(path, paint.coat)], [tip])]
