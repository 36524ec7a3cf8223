"""Flights animated apart from the run: the champion's, on a loop, and the user's launches."""

from collections import deque
from dataclasses import dataclass

from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

from sandbox.util.text import counted
from sandbox.worlds.orbiters.flight import Course, fly, launches
from sandbox.worlds.orbiters.scoring import outcome

from .field import Field
from .symbols import clear_of, paint_label, paint_place
from .trails import FlightGroup, pace_at, seconds_for, steps_after

CHAMPION_PACE = 170  # steps a second
REST_STEPS = 150  # between two of the champion's laps
SHOTS_KEPT = 3
AFTERGLOW_SECONDS = 0.5


@dataclass
class Shot:
    """An Orbiter launched by the user. It does not affect the run."""

    launch: tuple[float, float, float]
    group: FlightGroup
    outcome: str
    seconds: float = 0

    @property
    def over(self) -> bool:
        return self.seconds > seconds_for(self.group.length) + AFTERGLOW_SECONDS


class Flyers:
    def __init__(self, field: Field) -> None:
        self.shots: deque[Shot] = deque(maxlen=SHOTS_KEPT)
        self._field = field
        self._lapping: FlightGroup | None = None
        self._lap = 0.0

    def launch(self, x: float, y: float, angle: float, course: Course) -> Shot:
        group = FlightGroup.single((x, y, angle), course, self._field.scheme.text)
        shot = Shot((x, y, angle), group, outcome(fly(launches(x, y, [angle]), course)[0]))
        self.shots.append(shot)
        self._show()
        return shot

    def clear(self) -> None:
        self.shots.clear()
        self._show()

    def lap(self, champion: FlightGroup | None) -> None:
        """Play this flight on a loop. None stops the loop."""
        if champion is not self._lapping:
            self._lapping, self._lap = champion, 0
            self._show()

    def animate(self, seconds: float) -> None:
        flying = [shot for shot in self.shots if not shot.over]
        for shot in flying:
            shot.seconds += seconds
        if self._lapping:
            self._lap = (self._lap + seconds * CHAMPION_PACE) % (self._lapping.length + REST_STEPS)
        if flying or self._lapping:
            self._show()

    def _show(self) -> None:
        self._field.flyers.display(self._paint if self.shots or self._lapping else None)

    def _paint(self, painter: QPainter) -> None:
        if self._lapping and self._lap:
            self._lapping.paint_comets(painter, self._lap, CHAMPION_PACE, 3)
        scheme = self._field.scheme
        for shot in self.shots:
            latest, step = shot is self.shots[-1], steps_after(shot.seconds)
            painter.setOpacity(1 if latest else 0.35)
            shot.group.paint_path(painter, step)
            shot.group.paint_comets(painter, step, pace_at(step), 2.5)
            start = QPointF(*shot.launch[:2])
            paint_place(painter, start, scheme.text, scheme)
            if latest:
                result = shot.outcome if step >= shot.group.length else counted(int(step), "step")
                place = clear_of(start, shot.launch[2])
                paint_label(painter, place, f"Yours: {result}", scheme.text, scheme)
