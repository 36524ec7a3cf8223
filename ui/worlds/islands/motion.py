"""Where creatures are drawn, how high, in which pose, and where they have lately bitten."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF

from sandbox.worlds.islands.model.genes import FINS, SIZE
from sandbox.worlds.islands.model.records import CELL_PX
from sandbox.worlds.islands.model.words import BITE, CHASE, CRAWL, EAT, FLEE, MOVE, RUN
from sandbox.worlds.islands.observe.view import Creatures, View

from ...view.field.motion import LONGEST_GLIDE, Motion, Poses, Rows, find
from .anatomy.build import Pose, Setting
from .look import USUAL_LENGTH

STEPS_A_SECOND, STROKES_A_SECOND, CHEWS_A_SECOND = 9, 6, 5  # changes of pose
BITE_TURNS = 8  # for which a bite's mark stays
BITE_MARK = np.dtype([("x", "f4"), ("y", "f4"), ("turn", "i8")])
DIVER_FINS = 66  # from here up, it is under the surface when it is in the water
LANDING_TURNS = 2  # that a flier takes to come down from its full height
_WALK = np.array([Pose.LEFT_STEP, Pose.STAND, Pose.RIGHT_STEP, Pose.STAND])
_WINGBEAT = np.array([Pose.LEFT_STEP, Pose.RIGHT_STEP, Pose.LEFT_STEP, Pose.STAND, Pose.STAND])
_GAITS = (CRAWL, MOVE, RUN, CHASE, FLEE)


class IslandsMotion(Motion[View]):
    @property
    def things(self) -> Creatures:
        return self.view.creatures

    def angles(self, rows: Rows) -> NDArray[np.floating]:
        return np.asarray(np.arctan2(self.things.heading_x[rows], -self.things.heading_y[rows]))

    def jump(self, view: View) -> None:
        super().jump(view)
        self.bites = self._new_bites()
        self._fliers, self._flown_at = np.empty(0, np.int64), np.empty(0)  # ids, and their heights

    def glide(self, view: View, part: QRectF, rate: float) -> None:
        recent = self.bites[view.turn - self.bites["turn"] < BITE_TURNS]
        fliers = np.flatnonzero(self.things.aloft)
        flown = self.things.id[fliers], self.heights(fliers)
        super().glide(view, part, rate)
        self._fliers, self._flown_at = flown
        self.bites = np.concatenate([recent, self._new_bites()])

    def lengths(self, rows: Rows) -> NDArray[np.float64]:
        """The length of each creature from nose to rump, in px."""
        return np.asarray(USUAL_LENGTH * np.sqrt(self.things.genes[rows, SIZE] / 100))

    def is_over_water(self, x: NDArray[Any], y: NDArray[Any]) -> NDArray[np.bool_]:
        height = self.view.geography.height
        cells = tuple((along / CELL_PX).astype(np.intp) for along in (y, x))
        # On a large map, a place at the very edge can be rounded to beyond it.
        return np.asarray(height.take(np.ravel_multi_index(cells, height.shape, mode="clip")) <= 0)

    def settings(self, rows: Rows, poses: Poses) -> NDArray[np.int64]:
        """The `Setting` that each creature is drawn in."""
        is_wet = self.is_over_water(poses.x, poses.y)
        return np.select(
            [
                self.heights(rows) > 0,
                is_wet & (self.things.genes[rows, FINS] >= DIVER_FINS),
                is_wet,
            ],
            [Setting.AIR, Setting.UNDERWATER, Setting.WADING],
            Setting.GROUND,
        )

    def heights(self, rows: Rows) -> NDArray[np.float64]:
        """How high each creature is, from 0 on the ground to 1 in full flight."""
        now = np.minimum(self.things.aloft[rows] / LANDING_TURNS, 1)
        if self.progress == 1 or not len(self._fliers):
            return np.asarray(now * self.progress)  # any that are aloft have just taken off
        at, known = find(self._fliers, self.things.id[rows])
        return np.asarray(now + (self._flown_at[at] * known - now) * (1 - self.progress))

    def is_travelling(self, rows: Rows, poses: Poses) -> NDArray[np.bool_]:
        """Whether each is on the move. Unlike `poses.moving`, this is also known in a pause."""
        if self.progress < 1:
            return poses.moving
        return np.isin(self.things.verb[rows], _GAITS) & ~self.things.digesting[rows]

    def postures(self, rows: Rows, poses: Poses, settings: NDArray[np.int64]) -> NDArray[np.int64]:
        """The `Pose` that each creature is drawn in."""
        ids, verb = self.things.id[rows], self.things.verb[rows]
        chewing = (self.progress == 1) | ((ids + int(self.clock * CHEWS_A_SECOND)) % 2 == 0)

        def cycle(order: NDArray[np.int64], a_second: float) -> NDArray[np.int64]:
            return np.asarray(order[(ids + int(self.clock * a_second)) % len(order)])

        choices = (
            (settings == Setting.AIR, cycle(_WINGBEAT, STEPS_A_SECOND)),
            (self.things.browsing[rows], Pose.BROWSE),
            ((verb == BITE) | (verb == EAT) & chewing, Pose.BITE),
            (self.things.digesting[rows], Pose.REST),
            (settings == Setting.UNDERWATER, cycle(_WALK, STROKES_A_SECOND)),
            (poses.moving, cycle(_WALK, STEPS_A_SECOND)),
        )
        return np.select([when for when, _ in choices], [pose for _, pose in choices], Pose.STAND)

    def row_at(self, at: QPointF, least_radius: float) -> int | None:
        """The nearest creature that is drawn under a point."""
        rows = self.rows_in(QRectF(at, at), LONGEST_GLIDE)
        poses = self.poses(rows)
        distance = np.hypot(poses.x - at.x(), poses.y - at.y())
        hits = np.flatnonzero(distance <= np.maximum(0.65 * self.lengths(rows), least_radius))
        return int(rows[hits[distance[hits].argmin()]]) if len(hits) else None

    def _new_bites(self) -> NDArray[np.void]:
        rows = np.flatnonzero(self.things.verb == BITE)
        angle, reach = self.angles(rows), 0.8 * self.lengths(rows)
        bites = np.empty(len(rows), BITE_MARK)
        bites["x"] = self.things.x[rows] + reach * np.sin(angle)
        bites["y"] = self.things.y[rows] - reach * np.cos(angle)
        bites["turn"] = self.view.turn
        return bites
