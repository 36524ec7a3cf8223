"""The brush that changes the land: what is chosen, the stroke under way, and its preview."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QPainter, QPainterPath

from sandbox.worlds.islands.editing.edits import MAX_STROKE, Brush, BrushName

from ...common import theme
from ...session.session import Session
from ...view.painting import round_pen
from ...view.scene import Drag

TITLE = "Brush"
LEAST_RADIUS, MOST_RADIUS = 32, 800
SPACING = 0.2  # between the places of a stroke, in radii


class Kind(NamedTuple):
    icon: str
    colour: str  # of its preview
    help: str


KINDS: dict[BrushName, Kind] = {
    "raise": Kind("arrow-up-bold", "#C98B4A", "Raise land from the sea, and cliffs from land"),
    "sink": Kind("arrow-down-bold", "#2F7FC1", "Lower the land. Creatures drown where it floods"),
    "warm": Kind("white-balance-sunny", "#F2793D", "Make it warmer, which favours less fur"),
    "cool": Kind("snowflake", "#7CC4F0", "Make it colder, which favours more fur"),
    "wet": Kind("water", "#2BA58B", "Make it wetter: more forage, and softer"),
    "dry": Kind("cactus", "#D9B23C", "Make it drier: less forage, and tougher"),
    "darken": Kind("circle", "#5B5266", "Darken the ground, which hides dark coats"),
    "lighten": Kind("circle-outline", "#C9C2B2", "Lighten the ground, which hides pale coats"),
}


class LandBrush(Drag):
    """One stroke at a time. `changed` is called when the preview needs drawing again."""

    def __init__(self, session: Session, changed: Callable[[], object]) -> None:
        self._session, self._changed = session, changed
        self.kind: BrushName = "raise"
        self.radius = 128
        self.places: list[QPointF] = []

    def press(self, at: QPointF, modifiers: Qt.KeyboardModifier) -> Drag:
        self.places = [at]
        self._changed()
        return self

    def move(self, at: QPointF) -> None:
        line, gap = QLineF(self.places[-1], at), SPACING * self.radius
        count = min(int(line.length() / gap), MAX_STROKE - len(self.places))
        self.places += [line.pointAt((step + 1) * gap / line.length()) for step in range(count)]
        self._changed()

    def release(self, at: QPointF) -> None:
        self.move(at)
        places = tuple((round(place.x()), round(place.y())) for place in self.places)
        self.cancel()
        self._session.edit(Brush(self.kind, places, self.radius))

    def cancel(self) -> None:
        self.places = []
        self._changed()

    def draw_preview(self, painter: QPainter) -> None:
        """Draw the stroke so far. It is stronger along its middle, as the edit is."""
        if not self.places:
            return
        path = QPainterPath(self.places[0] - QPointF(0.01, 0))  # so that one place draws a disc
        for place in self.places:
            path.lineTo(place)
        colour = theme.faded(KINDS[self.kind].colour, 0.35)
        for width in (2 * self.radius, self.radius):
            painter.strokePath(path, round_pen(colour, width))
