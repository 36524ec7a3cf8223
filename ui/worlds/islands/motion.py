"""Where creatures are drawn, in which pose, and where they have lately bitten."""

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF

from sandbox.worlds.islands.model.genes import SIZE
from sandbox.worlds.islands.model.words import BITE, EAT
from sandbox.worlds.islands.observe.view import Creatures, View

from ...view.field.motion import LONGEST_GLIDE, Motion, Poses, Rows
from .creature import WALK, Pose
from .look import USUAL_LENGTH

STEPS_A_SECOND, CHEWS_A_SECOND = 9, 5  # changes of pose
BITE_TURNS = 8  # for which a bite's mark stays
BITE_MARK = np.dtype([("x", "f4"), ("y", "f4"), ("turn", "i8")])
_WALK = np.array([pose.value for pose in WALK])


class IslandsMotion(Motion[View]):
    @property
    def things(self) -> Creatures:
        return self.view.creatures

    def angles(self, rows: Rows) -> NDArray[np.floating]:
        return np.asarray(np.arctan2(self.things.heading_x[rows], -self.things.heading_y[rows]))

    def jump(self, view: View) -> None:
        super().jump(view)
        self.bites = self._new_bites()

    def glide(self, view: View, part: QRectF, rate: float) -> None:
        recent = self.bites[view.turn - self.bites["turn"] < BITE_TURNS]
        super().glide(view, part, rate)
        self.bites = np.concatenate([recent, self._new_bites()])

    def lengths(self, rows: Rows) -> NDArray[np.float64]:
        """The length of each creature from nose to rump, in px."""
        return np.asarray(USUAL_LENGTH * np.sqrt(self.things.genes[rows, SIZE] / 100))

    def postures(self, rows: Rows, poses: Poses) -> NDArray[np.int64]:
        """The value of the `Pose` that each creature is drawn in."""
        ids, verb = self.things.id[rows], self.things.verb[rows]
        chewing = (self.progress == 1) | ((ids + int(self.clock * CHEWS_A_SECOND)) % 2 == 0)
        step = _WALK[(ids + int(self.clock * STEPS_A_SECOND)) % len(_WALK)]
        return np.select(
            [(verb == BITE) | (verb == EAT) & chewing, self.things.digesting[rows], poses.moving],
            [Pose.BITE.value, Pose.REST.value, step],
            Pose.STAND.value,
        )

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
