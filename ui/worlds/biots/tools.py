"""The mouse tools that edit the field. A drag shows a preview, and makes one edit when it ends."""

import math
import random
from collections.abc import Callable
from itertools import pairwise, product

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt

from sandbox.kit.edits import Edit, Place
from sandbox.worlds.biots.editing.edits import Erase, Put, Shift
from sandbox.worlds.biots.model.constants import BLOCKING_RADIUS
from sandbox.worlds.biots.model.kinds import KINDS, ROCK
from sandbox.worlds.biots.observe.view import View

from ...session.session import Session
from ...view.field.motion import Rows
from ...view.painting import grown
from ...view.scene import Drag, Tool
from .renderer import BiotsRenderer
from .sprite_table import SPACINGS
from .tool_state import PendingEdit, no_ids

WALL_SPACING = BLOCKING_RADIUS  # close enough that only a jump or a snake gets across
MOST_PAINTED = 20_000  # in one stroke
JITTER = 0.25  # of the brush's spacing
SNAP_DEGREES = 4


class Toolbox:
    def __init__(
        self, session: Session, renderer: BiotsRenderer, changed: Callable[[], object]
    ) -> None:
        self.session, self.renderer, self.changed = session, renderer, changed
        self.tool_state = renderer.tool_state

    def tools(self) -> list[Tool]:
        select = "Drag a box around things; then drag one to move them all. Shift adds to them"
        brush = "Paint the kind of thing that is chosen in the palette"
        line = "Draw a straight wall of rocks. Near a multiple of 45°, it snaps to it"
        box = "Draw a rectangle of rock walls"
        return [
            Tool("Select many", "selection-drag", select, self._select, "M"),
            Tool("Brush", "brush", brush, lambda at, _: PaintDrag(self, at), "B"),
            Tool("Eraser", "eraser", "Remove things", lambda at, _: EraseDrag(self, at), "E"),
            Tool("Line", "vector-line", line, lambda at, _: WallDrag(self, at, _line), "L"),
            Tool("Rectangle", "vector-square", box, lambda at, _: WallDrag(self, at, _box), "R"),
        ]

    def hold_group(self, at: QPointF) -> Drag | None:
        """Start dragging the selected group, if the pointer is on one of its members."""
        row = self.renderer.motion.row_at(at)
        held = row is not None and self.renderer.view.things.id[row] in self.tool_state.group
        return MoveDrag(self, at) if held else None

    def set_group(self, ids: NDArray[np.int64]) -> None:
        self.tool_state.group = ids
        self.changed()

    def edit_group(self, make: Callable[[tuple[int, ...]], Edit]) -> None:
        """Edit the group's remaining members. The run is held so that none dies meanwhile."""
        group = self.tool_state.group

        def caught_up(_: float) -> None:
            ids = np.intersect1d(group, self.session.frame.view.things.id, assume_unique=True)
            if len(ids):
                self.session.edit(make(tuple(ids.tolist())))
            self.session.hold(False)

        self.session.hold(True)
        self.session.refresh(caught_up)

    def fitting(self, part: QRectF) -> Rows:
        """The rows in `part` that the eraser and the selection box may affect."""
        rows = self.renderer.motion.rows_in(part)
        kinds = self.renderer.view.things.kind[rows]
        return rows[kinds == self.tool_state.kind] if self.tool_state.only_kind else rows

    def put(self, kind: int, places: list[Place]) -> Put:
        return Put(KINDS[kind], tuple(places), permanent=self.tool_state.is_permanent(kind))

    def is_on_field(self, place: Place) -> bool:
        view, (x, y) = self.renderer.view, place
        return 0 <= x < view.width and 0 <= y < view.height

    def nearest_on_field(self, at: QPointF) -> Place:
        view, (x, y) = self.renderer.view, _place(at)
        return min(max(x, 0), view.width - 1), min(max(y, 0), view.height - 1)

    def _select(self, at: QPointF, modifiers: Qt.KeyboardModifier) -> Drag:
        if modifiers & Qt.KeyboardModifier.ShiftModifier:
            return SelectDrag(self, at, self.tool_state.group)
        return self.hold_group(at) or SelectDrag(self, at, no_ids())


class ToolDrag(Drag):
    def __init__(self, box: Toolbox, start: QPointF) -> None:
        self.box, self.session, self.tool_state = box, box.session, box.tool_state
        self.start = self.last = start
        self.pending = self.tool_state.pending_edit = PendingEdit(self.tool_state.kind)
        self.move(start)

    def reach(self, at: QPointF) -> None:
        """Update the pending edit for this pointer position."""
        raise NotImplementedError

    def finish(self) -> None:
        raise NotImplementedError

    def move(self, at: QPointF) -> None:
        self.reach(at)
        self.last = at
        self.box.changed()

    def release(self, at: QPointF) -> None:
        self.reach(at)
        self._clear_preview()
        self.finish()

    def cancel(self) -> None:
        self._clear_preview()

    def _clear_preview(self) -> None:
        self.tool_state.pending_edit = PendingEdit()
        self.box.changed()


class PaintDrag(ToolDrag):
    """Paints on a jittered grid, so that going over a place twice adds nothing more."""

    def __init__(self, box: Toolbox, start: QPointF) -> None:
        self._spots: dict[tuple[int, int], Place | None] = {(0, 0): _place(start)}  # None: painted
        super().__init__(box, start)

    def reach(self, at: QPointF) -> None:
        spacing, radius = SPACINGS[self.pending.kind], self.tool_state.radius
        around = range(-math.ceil(radius / spacing), math.ceil(radius / spacing) + 1)
        self.pending.brush = at
        for centre in _between(self.last, at, radius / 2):
            column, row = (round(px / spacing) for px in _place(QPointF(*centre) - self.start))
            for cell in product((column + n for n in around), (row + n for n in around)):
                if len(self.pending.places) == MOST_PAINTED:
                    self.session.show_status(f"One stroke paints at most {MOST_PAINTED:,} things.")
                    return
                spot = self._spot(cell, spacing)
                if spot and math.dist(spot, centre) <= radius and self.box.is_on_field(spot):
                    self.pending.places.append(spot)
                    self._spots[cell] = None

    def finish(self) -> None:
        if self.pending.places:
            self.session.edit(self.box.put(self.pending.kind, self.pending.places))

    def _spot(self, cell: tuple[int, int], spacing: float) -> Place | None:
        if cell not in self._spots:
            # By the place alone, so that the same stroke always paints the same things.
            jitter = random.Random(str((_place(self.start), cell)))
            east, south = (spacing * (n + jitter.uniform(-JITTER, JITTER)) for n in cell)
            self._spots[cell] = _place(self.start + QPointF(east, south))
        return self._spots[cell]


class EraseDrag(ToolDrag):
    def __init__(self, box: Toolbox, start: QPointF) -> None:
        self._path: dict[Place, None] = {}
        super().__init__(box, start)

    def reach(self, at: QPointF) -> None:
        things, radius = self.box.renderer.view.things, self.tool_state.radius
        rows = self.box.fitting(grown(QRectF(self.last, at).normalized(), radius + 1))
        x, y, touched = things.x[rows], things.y[rows], np.zeros(len(rows), bool)
        for place in _between(self.last, at, radius / 3):
            self._path[place] = None
            touched |= np.hypot(x - place[0], y - place[1]) <= radius
        self.pending.to_erase = np.union1d(self.pending.to_erase, things.id[rows[touched]])
        self.pending.brush = at

    def finish(self) -> None:
        if len(self.pending.to_erase):
            kind = KINDS[self.tool_state.kind] if self.tool_state.only_kind else None
            self.session.edit(Erase(tuple(self._path), self.tool_state.radius, kind))


class WallDrag(ToolDrag):
    def __init__(
        self, box: Toolbox, start: QPointF, corners: Callable[[QPointF, QPointF], list[QPointF]]
    ) -> None:
        self._corners = corners
        super().__init__(box, start)

    def reach(self, at: QPointF) -> None:
        # A rectangle drawn past the field's edge closes along it.
        start, end = (QPointF(*self.box.nearest_on_field(each)) for each in (self.start, at))
        sides = pairwise(self._corners(start, end))
        places = dict.fromkeys(place for side in sides for place in _between(*side, WALL_SPACING))
        self.pending.kind = ROCK
        self.pending.places = list(filter(self.box.is_on_field, places))

    def finish(self) -> None:
        self.session.edit(self.box.put(ROCK, self.pending.places))


class SelectDrag(ToolDrag):
    def __init__(self, box: Toolbox, start: QPointF, kept: NDArray[np.int64]) -> None:
        self._kept, self._before = kept, box.tool_state.group
        super().__init__(box, start)

    def reach(self, at: QPointF) -> None:
        self.pending.box = QRectF(self.start, at).normalized()
        rows = self.box.fitting(self.pending.box)
        if at == self.start and (clicked := self.box.renderer.motion.row_at(at)) is not None:
            rows = np.array([clicked])
        self.tool_state.group = np.union1d(self._kept, self.box.renderer.view.things.id[rows])

    def finish(self) -> None:
        if count := len(self.tool_state.group):
            self.session.show_status(
                f"{count:,} selected. Drag one to move them all, or press Delete."
            )

    def cancel(self) -> None:
        self.tool_state.group = self._before
        super().cancel()


class MoveDrag(ToolDrag):
    def reach(self, at: QPointF) -> None:
        shift = _limited(at - self.start, self.box.renderer.view, self.tool_state.group)
        self.pending.shift = QPointF(*shift)

    def finish(self) -> None:
        if not self.pending.shift.isNull():
            self.box.edit_group(self._edit)

    def _edit(self, ids: tuple[int, ...]) -> Shift:
        # The group may have walked on since the pointer last moved.
        return Shift(ids, _limited(self.pending.shift, self.session.frame.view, np.array(ids)))


def _limited(shift: QPointF, view: View, ids: NDArray[np.int64]) -> Place:
    """Limit a shift so that all these things stay on the field."""
    rows = np.isin(view.things.id, ids)
    if not rows.any():
        return 0, 0
    x, y, (east, south) = view.things.x[rows], view.things.y[rows], _place(shift)
    return (
        min(max(east, -int(x.min())), view.width - 1 - int(x.max())),
        min(max(south, -int(y.min())), view.height - 1 - int(y.max())),
    )


def _line(start: QPointF, end: QPointF) -> list[QPointF]:
    line = QLineF(start, end)
    nearest = round(line.angle() / 45) * 45
    if abs(line.angle() - nearest) < SNAP_DEGREES:
        line.setAngle(nearest)
    return [start, line.p2()]


def _box(start: QPointF, end: QPointF) -> list[QPointF]:
    return [start, QPointF(end.x(), start.y()), end, QPointF(start.x(), end.y()), start]


def _between(start: QPointF, end: QPointF, spacing: float) -> list[Place]:
    """Even steps of at most `spacing`, with both ends."""
    steps = max(1, math.ceil(QLineF(start, end).length() / spacing))
    return [_place(start + (end - start) * (step / steps)) for step in range(steps + 1)]


def _place(at: QPointF) -> Place:
    return round(at.x()), round(at.y())
