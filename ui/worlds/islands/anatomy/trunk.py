"""The trunk with its markings and armour, the neck, and a swimmer's tail fin."""

from PySide6.QtGui import QPainterPath

from ..look import GRAZER, HUNTER
from .build import Build
from .parts import BONE, BodyPart, Shape, at, part, tapered, towards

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
HIDE, PLATES, SHELL, SPIKES = range(1, 5)  # the steps of `armour`
TAIL_FINS = (0, 0, 0, 0, 0, 0.42, 1, 1.2)  # their sizes, by step of `fins`


def trunk(build: Build) -> list[BodyPart]:
    look, paint = build.look, build.paint
    fins, hull = _hull(build) if build.has_thick_tail else ([], QPainterPath())
    name = f"{'coat' if build.is_shaggy else 'body'}-{build.diet}"
    outline = hull if build.is_fish else part(name, build.trunk)
    neck, patches = _neck(build)
    shapes = [Shape(path, paint.coat) for path in (hull, neck, outline) if not path.isEmpty()]
    return [
        *fins,
        BodyPart(shapes, [*patches, *_markings(build, outline)]),
        *_armour(build, outline),
        *_dorsal_fin(build),
        *_ruff(build),
        *([_large_spots(build, outline)] if look.is_spotted else []),
    ]


def _hull(build: Build) -> tuple[list[BodyPart], QPainterPath]:
    """Make a tail fin, and the spindle that runs back to it. A tailless one ends at the rump."""
    look, sleek = build.look, build.sleek
    if look.is_tailless and not build.is_fish:
        return [], QPainterPath()
    girth = (12, 10.4, 9.2)[look.diet] * build.bulk
    spine, radii = [-10j, -1j, 8j], [0.5 * girth * sleek, girth, girth * (0.6 + 0.34 * sleek)]
    if build.is_fish and not build.has_neck:  # it takes in the head
        brow = (7.6, 6.4, 6)[look.diet] * build.head.m22()
        spine, radii = (
            [build.nape - 2j, -9j, *spine[1:]],
            [brow, (brow + 2 * girth) / 3, *radii[1:]],
        )
    angle, steps = (
        180.0,
        ((8, 0.6), (7, 0.33)) if look.is_tailless else ((11, 0.62), (10, 0.3), (9, 0.2)),
    )
    for length, thickness in steps:
        angle += 13 * build.sway
        spine.append(spine[-1] + towards(angle, length))
        radii.append(girth * thickness * (0.6 + 0.4 * sleek))
    if not TAIL_FINS[look.fins]:
        return [], tapered(spine, [*radii[:-1], 0.8])
    place = at(spine[-1].real, spine[-1].imag, angle - 180 + 8 * build.sway, TAIL_FINS[look.fins])
    fin = Shape(part("flukes" if look.diet == GRAZER else "crescent", place), build.paint.fin)
    return [BodyPart([fin], [], 0.85)], tapered(spine, radii)


def _neck(build: Build) -> tuple[QPainterPath, list[Shape]]:
    """Make the neck, with patches like a giraffe's along it."""
    if not build.look.neck or (build.is_fish and not build.has_neck):
        return QPainterPath(), []
    base, nape = -4j, build.nape
    pull = complex(0, nape.imag * (1.5 if build.is_curled_up else 0.65))

    def along(share: float) -> complex:
        return (1 - share) ** 2 * base + 2 * share * (1 - share) * pull + share**2 * nape

    girth = (1 + 0.05 * build.look.size) * max(1, 2 - 1.7 * build.lankiness)
    spine = [along(share) for share in (0, 0.3, 0.65, 1)]
    outline = tapered(spine, [7.5, *(girth * radius for radius in (4.2, 3.3, 3))])
    patches, count = QPainterPath(), 2 + round(5 * build.lankiness)
    for number in range(count):
        middle = along(0.2 + 0.7 * number / count) + (-1) ** number * 1.3
        patches.addPath(part("patch", at(middle.real, middle.imag, 70 * number, 2.3)))
    if build.look.is_diploid:  # it has a mane in their place, so only the allele S makes spots
        patches = tapered(spine, (0.4, 1.5, 1.2, 0.9))
    return outline, [Shape(patches, build.paint.dark, clip=outline)]


def _markings(build: Build, outline: QPainterPath) -> list[Shape]:
    look, paint = build.look, build.paint
    back = at(wide=(1, 0.8, 0.58 + 0.15 * build.sleek)[look.diet], long=1) * build.trunk
    stripes = QPainterPath()
    count = look.stripes + 1 if look.stripes else 0
    for i in range(count):
        stripes.addPath(part("stripe", at(0, 8 + (i - (count - 1) / 2) * 5.4) * back))
    details = [Shape(stripes, paint.stripe, clip=outline)] if count else []
    if look.diet == HUNTER and not count and not look.is_spotted:
        details.append(Shape(part("spine", build.trunk), paint.dark, clip=outline))
    if look.fur == 0 and not count and not look.is_spotted:
        details.append(Shape(part("folds", back), paint.stripe, line=0.9))
    spotted = at(wide=(1, 0.85, 0.62)[look.diet] - 0.15 * build.sleek, long=1) * build.trunk
    spots = min(look.spots, 3 - look.stripes)  # both in full would be a muddle
    if look.is_diploid:  # it has lines in their place, so that only the allele S makes spots
        marks = [part("line", at(x, 0, 0, 1, 1 - abs(x) / 40) * spotted) for x in LINES[spots]]
    else:
        marks = [part(f"spots-{i + 1}", spotted) for i in range(spots)]
    return details + [Shape(mark, paint.pale) for mark in marks]


def _large_spots(build: Build, outline: QPainterPath) -> BodyPart:
    """Make spots that are drawn over any armour and ruff, so that nothing hides the allele."""
    spots = QPainterPath()
    for x, y, radius in LARGE_SPOTS[build.look.diet]:
        spots.addPath(part("eye-round", at(x, y, 9 * x, radius, 1.12 * radius) * build.trunk))
    return BodyPart([], [Shape(spots, build.paint.spot, clip=outline)])


def _armour(build: Build, outline: QPainterPath) -> list[BodyPart]:
    look, paint = build.look, build.paint
    back = at(wide=(1, 0.86, 0.72)[look.diet], long=1) * build.trunk
    if look.armour == HIDE:
        folds = [part("fold", at(0, y) * back) for y in (1.5, 7, 12.5)]
        return [BodyPart([], [Shape(fold, paint.dark, 1.1, outline) for fold in folds])]
    if look.armour == PLATES:
        rows = (16, 0.7), (11, 0.95), (6, 1.05), (1, 0.95)
        bands = [part("band", at(0, y, 0, width, 1) * back) for y, width in rows]
        return [BodyPart([Shape(band, paint.shell)], [], 0.5) for band in bands]
    if look.armour < SHELL:
        return []
    place = at(0, -0.5, 0, 1.12, 1.08) * back
    spikes = BodyPart([Shape(part("shell-spikes", place), BONE)], [], 0.7)
    plates = [
        Shape(part("shell-crown", place), paint.coat),
        Shape(part("shell-plates", place), paint.dark, line=1.1),
    ]
    shell = BodyPart([Shape(part("shell", place), paint.shell)], plates, 0.7)
    return [spikes, shell] if look.armour == SPIKES else [shell]


def _dorsal_fin(build: Build) -> list[BodyPart]:
    if not build.is_fish or build.look.diet == GRAZER or build.look.armour > HIDE:
        return []
    fin = part("dorsal-fin", at(0, 6, 0, build.sleek) * build.trunk)
    return [BodyPart([Shape(fin, build.paint.fin)], [], 0.55)]


def _ruff(build: Build) -> list[BodyPart]:
    if not build.is_shaggy:
        return []
    # With a long neck, the ruff stays at the shoulders.
    joint = at(0, -11, 0, 0.75) if build.lankiness > 0.5 else build.head
    place = at(wide=0.98 if build.look.fur == 2 else 1.2) * joint
    return [BodyPart([Shape(part(f"ruff-{build.diet}", place), build.paint.ruff)], [], 0.55)]
