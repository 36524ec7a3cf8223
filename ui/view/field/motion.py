"""Interpolate the positions of things between turns, so that they move smoothly."""

import math
from abc import ABC, abstractmethod
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF

Rows = NDArray[np.intp]  # of a view's things
Floats = NDArray[np.float64]

MOST_EASED_TURNS = 4  # between two frames; over more turns a straight line would mislead
LONGEST_GLIDE = 150  # px; a longer move wrapped round an edge, and is not interpolated
LONGEST_SECONDS = 0.6
SLACK = 1.15  # a glide lasts longer than its turn, so that a late frame causes no pause


class Poses(NamedTuple):
    x: Floats
    y: Floats
    angle: Floats  # radians, clockwise from up
    moving: NDArray[np.bool_]


class Placed(Protocol):
    """Things as columns of equal length, in order of id."""

    @property
    def id(self) -> NDArray[np.int64]: ...
    @property
    def x(self) -> NDArray[Any]: ...
    @property
    def y(self) -> NDArray[Any]: ...


class Timed(Protocol):
    @property
    def turn(self) -> int: ...


V = TypeVar("V", bound=Timed)


class Motion(ABC, Generic[V]):
    def __init__(self, view: V) -> None:
        self.clock = 0.0
        self.jump(view)

    @property
    @abstractmethod
    def things(self) -> Placed:
        """The ids and places of the things in `view`."""

    @abstractmethod
    def angles(self, rows: Rows) -> NDArray[np.floating]:
        """The headings of those rows in `view`, in radians clockwise from up."""

    def jump(self, view: V) -> None:
        """Show a view at once, with no interpolation."""
        self.view, self.progress = view, 1.0
        self._seconds, self._glide_start = 1.0, self.clock
        self._ids = np.empty(0, np.int64)  # of the things that glide, from `_origins`
        self._origins = self.poses(np.empty(0, np.intp))

    def glide(self, view: V, part: QRectF, rate: float) -> None:
        """Start moving the things in `part` from where they are drawn to their places in `view`."""
        turns = view.turn - self.view.turn
        if not (0 < turns <= MOST_EASED_TURNS and rate):
            self.jump(view)
            return
        rows = self.rows_in(part, LONGEST_GLIDE)
        self._origins, self._ids = self.poses(rows), self.things.id[rows]
        seconds = max(turns / rate, self.clock - self._glide_start)  # a large world falls behind
        self._seconds = min(max(seconds * SLACK, 0.01), LONGEST_SECONDS)
        self.view, self.progress, self._glide_start = view, 0.0, self.clock

    def advance(self, seconds: float) -> bool:
        """Move the glide on by `seconds`, and return whether anything has moved."""
        gliding = self.progress < 1
        self.clock += seconds
        self.progress = min(1.0, self.progress + seconds / self._seconds)
        return gliding

    def poses(self, rows: Rows) -> Poses:
        things = self.things
        x, y = things.x[rows].astype(float), things.y[rows].astype(float)
        angle = self.angles(rows).astype(float)
        if self.progress == 1 or not len(self._ids):
            return Poses(x, y, angle, np.zeros(len(rows), bool))
        at, known = find(self._ids, things.id[rows])
        dx, dy = self._origins.x[at] - x, self._origins.y[at] - y
        swing = (self._origins.angle[at] - angle + math.pi) % math.tau - math.pi
        distance = np.abs(dx) + np.abs(dy)
        left = (1 - self.progress) * (known & (distance < LONGEST_GLIDE))
        moving = (left > 0) & (distance + np.abs(swing) > 0.5)
        return Poses(x + dx * left, y + dy * left, angle + swing * left, moving)

    def position_of(self, id: int) -> QPointF | None:
        poses = self.poses(self.rows_of(np.array([id])))
        return QPointF(poses.x[0], poses.y[0]) if len(poses.x) else None

    def rows_in(self, part: QRectF, margin: float = 0) -> Rows:
        x, y = self.things.x, self.things.y
        left, right = math.ceil(part.left() - margin), math.floor(part.right() + margin)
        top, bottom = math.ceil(part.top() - margin), math.floor(part.bottom() + margin)
        return np.flatnonzero((x >= left) & (x <= right) & (y >= top) & (y <= bottom))

    def rows_of(self, ids: NDArray[np.int64]) -> Rows:
        """The rows of those `ids` that are on the field."""
        at, known = find(self.things.id, ids)
        return at[known]


def find(ids: NDArray[np.int64], wanted: NDArray[np.int64]) -> tuple[Rows, NDArray[np.bool_]]:
    """The index of each of `wanted` in the sorted `ids`, and whether it was found."""
    if not len(ids):
        return np.zeros(len(wanted), np.intp), np.zeros(len(wanted), bool)
    at = np.minimum(np.searchsorted(ids, wanted), len(ids) - 1)
    return at, ids[at] == wanted
