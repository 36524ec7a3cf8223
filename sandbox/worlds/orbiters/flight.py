"""Simulate flights under the gravity of fixed bodies.

Flights run side by side in lanes, which the compiler turns into vector instructions, and a lane
is refilled when its flight ends. No lane reads another, and every operation is exactly rounded,
so a flight is the same to the last bit alone, in a batch, or traced for the window.
"""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sandbox.compiler.decorators import kernel

from .arithmetic import direction
from .system import HEIGHT, MAX_BODIES, WIDTH

DT = 0.01
LANES = 64

# A fate from 0 up is the number of the body that was hit. Of two in one step, the lower counts.
TARGET = -1
OUT_OF_BOUNDS, CAP = MAX_BODIES, MAX_BODIES + 1
_FATE_NAMES = {TARGET: "target", OUT_OF_BOUNDS: "out of bounds", CAP: "cap"}

BODY = np.dtype([("x", "f8"), ("y", "f8"), ("radius", "f8"), ("gm", "f8")])
# A launch, and what came of it. `miss` is its least distance from the target's edge.
FLIGHT = np.dtype(
    [("x", "f8"), ("y", "f8"), ("angle", "f8"), ("steps", "i8"), ("fate", "i8"), ("miss", "f8")]
)
# An array for each field, at offsets known to the compiler. `nearest` is a squared distance, and
# `fates` has a bit for each fate met, since setting bits needs no branch.
_LANES = np.dtype(
    [(name, "f8", LANES) for name in ("x", "y", "vx", "vy", "nearest")]
    + [(name, "i8", LANES) for name in ("steps", "fates", "flight")]
)
Lanes = Any  # one _LANES record
_NO_POINTS = np.empty((0, 0, 2))


class Course(NamedTuple):
    """Everything but the launch that determines a flight. A target radius of 0 means no target."""

    bodies: NDArray[np.void]
    speed: float
    max_steps: int
    portable_math: bool
    target_x: float
    target_y: float
    target_radius: float


@dataclass(frozen=True)
class Trace:
    """Flight paths: the launch point, a point every `every` steps, and the end point."""

    points: NDArray[np.float64]  # by flight, point and axis
    counts: NDArray[np.int64]  # how many points each flight has
    every: int
    flights: NDArray[np.void]

    def path(self, flight: int) -> NDArray[np.float64]:
        return self.points[flight, : self.counts[flight]]


def fate_name(fate: int) -> str:
    return _FATE_NAMES.get(fate, f"body {fate}")


def launches(x: ArrayLike, y: ArrayLike, angle: ArrayLike) -> NDArray[np.void]:
    """One flight record for each angle, not yet simulated."""
    flights = np.zeros(np.shape(angle), FLIGHT)
    flights["x"], flights["y"], flights["angle"] = x, y, angle
    return flights


def fly(flights: NDArray[np.void], course: Course) -> NDArray[np.void]:
    """Simulate each flight to its end, and return the results as a new array."""
    flown = flights.flatten()
    _fly(flown, course, np.empty(1, _LANES), _NO_POINTS, 0)
    return flown.reshape(flights.shape)


def trace(flights: NDArray[np.void], course: Course, every: int, horizon: int) -> Trace:
    """The paths of `flights`, as far as step `horizon` at most."""
    flown = flights.flatten()
    course = course._replace(max_steps=min(horizon, course.max_steps))
    points = np.zeros((len(flown), math.ceil(course.max_steps / every) + 1, 2))
    _fly(flown, course, np.empty(1, _LANES), points, every)
    return Trace(points, -(-flown["steps"] // every) + 1, every, flown)


@kernel
def _fly(
    flights: NDArray[np.void],
    course: Course,
    room: NDArray[np.void],
    points: NDArray[np.float64],
    every: int,
) -> None:
    """Fly every launch to its end by velocity Verlet, merging the half kicks of adjacent steps."""
    lanes: Lanes = room[0]
    launched = busy = 0
    while busy > 0 or launched < len(flights):
        while busy < LANES and launched < len(flights):
            _launch(lanes, busy, flights, launched, course)
            if every:
                points[launched, 0, 0], points[launched, 0, 1] = lanes.x[busy], lanes.y[busy]
            busy += 1
            launched += 1
        ended = False
        while not ended:
            if course.target_radius > 0:
                _pass_target(lanes, busy, course)
            _drift(lanes, busy, course.max_steps)
            for number in range(len(course.bodies)):
                _kick(lanes, busy, course.bodies[number], number)
            if every:
                _record_points(lanes, busy, points, every)
            ended = _any_ended(lanes, busy)
        busy = _finish_flights(lanes, busy, flights, course)


@kernel(inline="always")
def _launch(lanes: Lanes, lane: int, flights: NDArray[np.void], index: int, course: Course) -> None:
    x, y, angle = flights[index]["x"], flights[index]["y"], flights[index]["angle"]
    cosine, sine = direction(angle, course.portable_math)
    vx, vy = course.speed * cosine, course.speed * sine
    for number in range(len(course.bodies)):
        body = course.bodies[number]
        dx, dy = body["x"] - x, body["y"] - y
        # The lower bound avoids dividing by 0 for a launch from a body's centre.
        squared = max(dx * dx + dy * dy, body["radius"] ** 2)
        pull = body["gm"] * (DT / 2) / (squared * math.sqrt(squared))
        vx, vy = vx + pull * dx, vy + pull * dy
    lanes.x[lane], lanes.y[lane], lanes.vx[lane], lanes.vy[lane] = x, y, vx, vy
    lanes.nearest[lane] = np.inf
    lanes.steps[lane], lanes.fates[lane], lanes.flight[lane] = 0, 0, index


@kernel(inline="always")
def _pass_target(lanes: Lanes, busy: int, course: Course) -> None:
    """Find the closest approach during the next step, which could jump over the target."""
    for lane in range(np.uint64(busy)):
        dx, dy = course.target_x - lanes.x[lane], course.target_y - lanes.y[lane]
        vx, vy = lanes.vx[lane], lanes.vy[lane]
        time = (dx * vx + dy * vy) / (vx * vx + vy * vy)
        time = time if time > 0 else 0.0  # also for the NaN of a standstill
        time = time if time < DT else DT
        squared = (dx - vx * time) ** 2 + (dy - vy * time) ** 2
        lanes.nearest[lane] = np.fmin(lanes.nearest[lane], squared)
        lanes.fates[lane] |= _bit(TARGET, squared <= course.target_radius**2)


@kernel(inline="always")
def _drift(lanes: Lanes, busy: int, max_steps: int) -> None:
    for lane in range(np.uint64(busy)):
        x, y = lanes.x[lane] + lanes.vx[lane] * DT, lanes.y[lane] + lanes.vy[lane] * DT
        steps = lanes.steps[lane] + 1
        outside = (x < 0) | (x > WIDTH) | (y < 0) | (y > HEIGHT)
        lanes.x[lane], lanes.y[lane], lanes.steps[lane] = x, y, steps
        lanes.fates[lane] |= _bit(OUT_OF_BOUNDS, outside) | _bit(CAP, steps >= max_steps)


@kernel(inline="always")
def _kick(lanes: Lanes, busy: int, body: np.void, number: int) -> None:
    x, y, surface, strength = body["x"], body["y"], body["radius"] ** 2, body["gm"] * DT
    for lane in range(np.uint64(busy)):
        dx, dy = x - lanes.x[lane], y - lanes.y[lane]
        squared = dx * dx + dy * dy
        pull = strength / (squared * math.sqrt(squared))
        lanes.vx[lane] += pull * dx
        lanes.vy[lane] += pull * dy
        lanes.fates[lane] |= _bit(number, squared <= surface)


@kernel
def _bit(fate: int, met: bool) -> int:
    return 1 << (fate - TARGET) if met else 0


@kernel(inline="always")
def _any_ended(lanes: Lanes, busy: int) -> bool:
    ended = 0
    for lane in range(np.uint64(busy)):
        ended |= lanes.fates[lane]
    return ended != 0


@kernel(inline="always")
def _record_points(lanes: Lanes, busy: int, points: NDArray[np.float64], every: int) -> None:
    """Record positions. Steps overwrite the next point, so the last point is the flight's end."""
    for lane in range(busy):
        flight, point = lanes.flight[lane], (lanes.steps[lane] + every - 1) // every
        points[flight, point, 0], points[flight, point, 1] = lanes.x[lane], lanes.y[lane]


@kernel(inline="always")
def _finish_flights(lanes: Lanes, busy: int, flights: NDArray[np.void], course: Course) -> int:
    """Record the finished flights, free their lanes, and return how many are still flying."""
    for lane in range(busy - 1, -1, -1):
        if lanes.fates[lane] == 0:
            continue
        fate = TARGET
        while not lanes.fates[lane] & _bit(fate, True):
            fate += 1
        flight = flights[lanes.flight[lane]]
        flight["steps"], flight["fate"] = lanes.steps[lane], fate
        flight["miss"] = max(math.sqrt(lanes.nearest[lane]) - course.target_radius, 0.0)
        busy -= 1
        lanes.x[lane], lanes.y[lane] = lanes.x[busy], lanes.y[busy]
        lanes.vx[lane], lanes.vy[lane] = lanes.vx[busy], lanes.vy[busy]
        lanes.nearest[lane], lanes.steps[lane] = lanes.nearest[busy], lanes.steps[busy]
        lanes.fates[lane], lanes.flight[lane] = 0, lanes.flight[busy]
    return busy
