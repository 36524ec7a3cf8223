"""The field and its bodies, gun and target."""

import math
from typing import Annotated

import msgspec
from numpy.random import Generator

from sandbox.errors import SandboxError

from .arithmetic import square

WIDTH, HEIGHT = 800.0, 600.0
MAX_BODIES = 12
MIN_RADIUS, MAX_RADIUS = 5.0, 80.0
MAX_GM = 1e7
MIN_TARGET, MAX_TARGET = 0.01, 50.0
CLEARANCE = 20.0  # between a random launch and any surface
GM_PER_AREA = 2_000.0  # times the radius squared: about that of the classic bodies

X = Annotated[float, msgspec.Meta(ge=0, le=WIDTH)]
Y = Annotated[float, msgspec.Meta(ge=0, le=HEIGHT)]
Radius = Annotated[float, msgspec.Meta(ge=MIN_RADIUS, le=MAX_RADIUS)]
Gm = Annotated[float, msgspec.Meta(ge=0, le=MAX_GM)]
TargetRadius = Annotated[float, msgspec.Meta(ge=MIN_TARGET, le=MAX_TARGET)]
Point = tuple[X, Y]


class _Part(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A saved part of a system. It writes every field, so equal systems have equal digests."""


class Body(_Part, frozen=True):
    x: X
    y: Y
    radius: Radius
    gm: Gm  # its mass times the constant of gravity

    def height(self, x: float, y: float) -> float:
        """How far a place is above the surface."""
        dx, dy = x - self.x, y - self.y
        return math.sqrt(dx * dx + dy * dy) - self.radius


class Target(_Part, frozen=True):
    x: X
    y: Y
    radius: TargetRadius = 0.1


Bodies = Annotated[tuple[Body, ...], msgspec.Meta(max_length=MAX_BODIES)]


class System(_Part, frozen=True):
    """The bodies, the gun and the target. Only artillery uses the last two."""

    bodies: Bodies
    gun: Point
    target: Target

    def body_at(self, x: float, y: float, margin: float = 0) -> int | None:
        """The number of the first body that covers a place."""
        heights = (body.height(x, y) for body in self.bodies)
        return next((number for number, height in enumerate(heights) if height <= margin), None)

    def check_open(self, what: str, x: float, y: float) -> None:
        if not (0 <= x <= WIDTH and 0 <= y <= HEIGHT):
            field = f"{WIDTH:g} × {HEIGHT:g}"
            raise SandboxError(f"{what} at ({x:g}, {y:g}) would be outside the {field} field")
        if (number := self.body_at(x, y)) is not None:
            raise SandboxError(f"{what} at ({x:g}, {y:g}) would be inside body {number}")

    def check_artillery(self) -> None:
        self.check_open("the gun", *self.gun)
        self.check_open("the target", self.target.x, self.target.y)

    def open_place(self, rng: Generator) -> tuple[float, float]:
        """A random place clear of every body. Over a fifth of the field is always clear."""
        while True:
            x, y = rng.random() * WIDTH, rng.random() * HEIGHT
            if self.body_at(x, y, CLEARANCE) is None:
                return x, y


def usual_gm(radius: float, portable: bool = True) -> float:
    return min(GM_PER_AREA * square(radius, portable), MAX_GM)
