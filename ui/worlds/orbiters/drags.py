"""Edit the field with the mouse. A drag shows a preview, and makes one edit when it ends."""

import math
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

from sandbox.errors import SandboxError
from sandbox.kit.edits import Edit, Place, SetParams
from sandbox.worlds.orbiters.edits import (
    AddBody,
    MoveBody,
    PlaceGun,
    PlaceTarget,
    ResizeBody,
    edited,
)
from sandbox.worlds.orbiters.scoring import course_of
from sandbox.worlds.orbiters.system import HEIGHT, MAX_RADIUS, MIN_RADIUS, WIDTH, Body
from sandbox.worlds.orbiters.view import OrbitersView

from ...session.session import Session
from ...view.scene import Drag
from .field import Field
from .sky import paint_gun, paint_planet, paint_target
from .symbols import clear_of, paint_label, paint_place
from .trails import FlightGroup

CLICK_DISTANCE = 4  # a drag shorter than this is a click
USUAL_RADIUS = 18.0
PREVIEW_STEPS = 600
AIM_STEPS = 100

Artillery = type[PlaceGun | PlaceTarget]


def on_field(at: QPointF) -> Place:
    """The nearest point in the field with integer coordinates."""
    return float(round(min(max(at.x(), 0), WIDTH))), float(round(min(max(at.y(), 0), HEIGHT)))


def _distance(one: QPointF, other: QPointF) -> float:
    return math.dist((one.x(), one.y()), (other.x(), other.y()))


def _radius(reach: float) -> float:
    return float(round(min(max(reach, MIN_RADIUS), MAX_RADIUS)))


class EditDrag(Drag):
    """A drag that previews an edit. `edit_at` gives the edit for a place, or None for no change."""

    def __init__(
        self, session: Session, field: Field, at: QPointF, edit_at: Callable[[QPointF], Edit | None]
    ) -> None:
        self._session, self._field, self._edit_at = session, field, edit_at
        self.move(at)

    def move(self, at: QPointF) -> None:
        edit = self._edit_at(at)
        self._field.pending_edit.display(None if edit is None else partial(self._paint, edit, at))

    def release(self, at: QPointF) -> None:
        self.cancel()
        edit = self._edit_at(at)
        if isinstance(edit, PlaceGun | PlaceTarget) and not self._session.frame.params.artillery:
            self._session.edit(edit, SetParams({"goal": "artillery"}))
        elif edit is not None:
            self._session.edit(edit)

    def cancel(self) -> None:
        self._field.pending_edit.display(None)

    def _paint(self, edit: Edit, at: QPointF, painter: QPainter) -> None:
        view: OrbitersView = self._session.frame.view
        scheme = self._field.scheme
        try:
            system = edited(view.system, edit, view.params.portable_math)
            if view.params.artillery:
                system.check_artillery()
        except SandboxError as error:
            paint_label(painter, at, str(error).capitalize(), scheme.warning, scheme)
            return
        painter.setOpacity(0.8)
        x, y, angle, _ = view.champion.orbiter.genes[0].tolist()
        if isinstance(edit, PlaceGun):
            paint_gun(painter, system.gun, angle, scheme)
        elif isinstance(edit, PlaceTarget):
            paint_target(painter, system.target, False, scheme)
        else:
            # Where the champion would go instead.
            course = course_of(system, view.params)
            flight = FlightGroup.single((x, y, angle), course, scheme.text, PREVIEW_STEPS)
            flight.paint_path(painter)
            number = getattr(edit, "body", len(system.bodies) - 1)
            body = system.bodies[number]
            paint_planet(painter, body, number)
            if not isinstance(edit, MoveBody):
                corner = QPointF(body.x + body.radius * 0.7, body.y - body.radius * 0.7)
                paint_label(painter, corner, f"radius {body.radius:g}", scheme.text, scheme)


def adding(start: QPointF, at: QPointF) -> Edit:
    reach = _distance(start, at)
    return AddBody(on_field(start), USUAL_RADIUS if reach < CLICK_DISTANCE else _radius(reach))


def moving(number: int, body: Body, start: QPointF, at: QPointF) -> Edit | None:
    if _distance(start, at) < CLICK_DISTANCE:
        return None
    return MoveBody(number, on_field(QPointF(body.x, body.y) + at - start))


def resizing(number: int, body: Body, start: QPointF, at: QPointF) -> Edit | None:
    growth = body.height(at.x(), at.y()) - body.height(start.x(), start.y())
    radius = _radius(body.radius + growth)
    return None if start == at or radius == body.radius else ResizeBody(number, radius)


def carrying(kind: Artillery, start: QPointF, at: QPointF) -> Edit | None:
    """Move the gun or the target, which was picked up at `start`. A click does not move it."""
    return None if _distance(start, at) < CLICK_DISTANCE else kind(on_field(at))


class AimDrag(Drag):
    """A drag that aims a launch, from where it is pressed towards the pointer."""

    def __init__(
        self,
        session: Session,
        field: Field,
        start: Place,
        launch: Callable[[float, float, float], None],
    ) -> None:
        self._session, self._field, self._start, self._launch = session, field, start, launch

    def move(self, at: QPointF) -> None:
        self._field.pending_edit.display(partial(self._paint, self._angle(at)))

    def release(self, at: QPointF) -> None:
        self.cancel()
        if _distance(QPointF(*self._start), at) < CLICK_DISTANCE:
            self._session.show_status("To launch, press where the Orbiter starts and drag to aim.")
        else:
            self._launch(*self._start, self._angle(at))

    def cancel(self) -> None:
        self._field.pending_edit.display(None)

    def _angle(self, at: QPointF) -> float:
        return math.atan2(at.y() - self._start[1], at.x() - self._start[0]) % math.tau

    def _paint(self, angle: float, painter: QPainter) -> None:
        scheme, course = self._field.scheme, self._session.frame.view.course
        start = QPointF(*self._start)
        aim = FlightGroup.single((*self._start, angle), course, scheme.text, AIM_STEPS)
        aim.paint_lines(painter, AIM_STEPS, 0.8, 2)
        paint_place(painter, start, scheme.text, scheme)
        paint_label(painter, clear_of(start, angle), f"angle {angle:.3f}", scheme.text, scheme)
