"""A creature's ornament: a crest on its head, a fan round its neck, or a train from its hips.

None of them covers the back or the rump, where spots and a tail must be seen.
"""

from PySide6.QtGui import QPainterPath, QTransform

from sandbox.worlds.islands.observe.ornaments import CREST, FAN, TRAIN

from ..look import GRAZER
from .build import Build
from .parts import BodyPart, Shape, at, pair

WEIGHT = 0.5  # of the outline, which would clog the gaps between feathers if it were whole


def crest(build: Build) -> list[BodyPart]:
    """Make curved plumes that rise from the head and curl outwards."""
    if not build.look.has(CREST):
        return []
    step, paint, head = build.look.ornament, build.paint, build.head
    plumes = []
    for number in range(2 if step < 4 else 3):
        length = (1.45 + 0.3 * step) * (1 - 0.1 * number)
        # They leave a meat eater's teeth in sight.
        angle = (12 if build.look.diet == GRAZER else 50) + 25 * number
        place = at(3, -1, angle, 0.6 + 0.42 * length, length)
        path = pair("plume", place, head)
        base = Shape(pair("eye-round", at(0, 0, 0, 5.4) * place, head), paint.plume_base, clip=path)
        tip = Shape(
            pair("eye-round", at(0.35, -8.1, 0, 0.8) * place, head), paint.plume_tip, clip=path
        )
        plumes.append(BodyPart([Shape(path, paint.plume)], [base, tip], WEIGHT))
    return plumes[::-1]


def fan(build: Build) -> list[BodyPart]:
    """Make a collar of broad feathers, behind the head."""
    if not build.look.has(FAN):
        return []
    step, paint, head = build.look.ornament, build.paint, build.head
    length, feathers = 1.35 + 0.23 * step, []
    last = 87.5 if build.look.diet == GRAZER else 80  # so that forelegs and teeth stay in sight
    for number in range(4 if build.look.diet == GRAZER else 2):
        place = at(0, 1, last - 25 * number, 0.95 * length, length)
        details = [
            Shape(pair("feather", at(wide=0.7) * place, head), paint.plume_base),
            Shape(pair("eye-round", at(0, -8.4, 0, 0.8) * place, head), paint.plume_tip),
        ]
        feathers.append(
            BodyPart([Shape(pair("feather", place, head), paint.plume)], details, WEIGHT)
        )
    return feathers


def train(build: Build) -> list[BodyPart]:
    """Make long streamers with eyespots, which trail on each side of the tail."""
    if not build.look.has(TRAIN):
        return []
    step, paint, trunk = build.look.ornament, build.paint, build.trunk
    streamers = []
    for number in range((step + 2) // 2):
        length = (2 + 0.48 * step) * (1 - 0.13 * number)
        length *= 1 - 0.42 * build.sleek  # so that it leaves a tail fin in sight
        place = at(4.5, 11, 164 - 24 * build.sleek - 14 * number, 1.5 + 0.35 * length, length)

        def eyespot(radius: float, place: QTransform = place) -> QPainterPath:
            return pair("eye-round", at(0, -8.3, 0, radius, 1.15 * radius) * place, trunk)

        details = [Shape(eyespot(0.8), paint.plume_tip), Shape(eyespot(0.45), paint.plume_base)]
        shape = Shape(pair("streamer", place, trunk), paint.plume)
        streamers.append(BodyPart([shape], details, WEIGHT))
    return streamers[::-1]
