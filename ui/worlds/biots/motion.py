"""Where the things of Biots are drawn, and which of them is under the pointer."""

import math

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF

from sandbox.worlds.biots.model.kinds import HEADING_COUNT, SPECIES_COUNT
from sandbox.worlds.biots.observe.view import Things, View

from ...view.field.motion import LONGEST_GLIDE, Motion, Poses, Rows
from .sprite_table import DRAWING_ORDER, RADII

FRAMES_A_SECOND = 7  # of walking


class BiotsMotion(Motion[View]):
    @property
    def things(self) -> Things:
        return self.view.things

    def angles(self, rows: Rows) -> NDArray[np.floating]:
        headings = np.where(self.things.kind[rows] < SPECIES_COUNT, self.things.heading[rows], 0)
        return headings * (math.tau / HEADING_COUNT)

    def strides(self, rows: Rows, poses: Poses) -> NDArray[np.int64]:
        """Which of its two walking pictures each thing shows."""
        return (self.view.things.id[rows] + poses.moving * int(self.clock * FRAMES_A_SECOND)) % 2

    def row_at(self, at: QPointF) -> int | None:
        """The row of the thing under a point: the nearest one in the top layer."""
        rows = self.rows_in(QRectF(at, at), LONGEST_GLIDE)
        poses, kinds = self.poses(rows), self.view.things.kind[rows]
        distance = np.hypot(poses.x - at.x(), poses.y - at.y())
        hits = np.flatnonzero(distance <= RADII[kinds])
        if not len(hits):
            return None
        return int(
            rows[min(hits, key=lambda hit: (-int(DRAWING_ORDER[kinds[hit]]), distance[hit]))]
        )
