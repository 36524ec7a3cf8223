"""Draw flight paths as fans, comets and lines. Times are in steps of flight."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from pyqtgraph import arrayToQPath
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen

from sandbox.worlds.orbiters.flight import CAP, Course, Trace, launches, trace
from sandbox.worlds.orbiters.preview import MAX_TRACED_STEPS, TRACE_EVERY
from sandbox.worlds.orbiters.state import Waves

from ...common.theme import faded
from ...view.painting import round_pen
from .colour_scheme import ColourScheme

SHORTEST_FAN, LONGEST_FAN = 130, 400  # how much of each flight a Wave at rest shows
FAN_POINTS = 26_000
BANDS = 6  # a trail fades in this many pieces
TAIL_SECONDS = 0.4
SHORTEST_TAIL, LONGEST_TAIL = 45, 240
BOLD_STEPS = 900  # a longer path is bold only at its start, to stay readable
FIRST_PACE = 90  # steps a second
SPEED_UP = 0.55  # the pace's exponential growth rate, per second

Rows = NDArray[np.int64]


def steps_after(seconds: float) -> float:
    """The flight step to show after this time. Playback speeds up, so that long flights end."""
    return FIRST_PACE * math.expm1(SPEED_UP * seconds) / SPEED_UP


def seconds_for(steps: float) -> float:
    return math.log1p(steps * SPEED_UP / FIRST_PACE) / SPEED_UP


def pace_at(step: float) -> float:
    return FIRST_PACE + SPEED_UP * step


def fan_reach(waves: Waves) -> int:
    """How many steps of each fan to draw: more when there are fewer launch places."""
    return max(SHORTEST_FAN, round(LONGEST_FAN / math.sqrt(waves.places)))


@dataclass(frozen=True)
class FlightGroup:
    """Flights that start together, each with its colour."""

    trace: Trace
    colours: NDArray[np.str_]

    @classmethod
    def of(cls, waves: Waves, flights: Trace, scheme: ColourScheme) -> "FlightGroup":
        colours = [scheme.family(family) for family in waves.families.tolist()]
        return cls(flights, np.repeat(colours, len(flights.flights) // len(waves)))

    @classmethod
    def single(
        cls, launch: Sequence[float], course: Course, colour: str, horizon: int = MAX_TRACED_STEPS
    ) -> "FlightGroup":
        x, y, angle, *_ = launch
        flight = trace(launches(x, y, [angle]), course, TRACE_EVERY, horizon)
        return cls(flight, np.array([colour]))

    def only(self, rows: slice) -> "FlightGroup":
        whole = self.trace
        part = Trace(whole.points[rows], whole.counts[rows], whole.every, whole.flights[rows])
        return FlightGroup(part, self.colours[rows])

    @property
    def steps(self) -> NDArray[np.int64]:
        steps: NDArray[np.int64] = self.trace.flights["steps"]
        return steps

    @property
    def length(self) -> int:
        return int(self.steps.max())

    def place(self, step: float) -> QPointF:
        """Where the first flight is."""
        return QPointF(*self._places(np.array([0]), np.array([step]))[0, 0])

    def paint_fans(
        self, painter: QPainter, reach: int, opacity: float, until: float = math.inf
    ) -> None:
        """Paint the start of every flight, fading away from its launch."""
        edges = np.linspace(0, reach, BANDS + 1).tolist()
        for band, (first, last) in enumerate(pairwise(edges)):
            self._stroke(painter, first, min(last, until), opacity * (1 - band / BANDS) ** 1.3)

    def paint_comets(self, painter: QPainter, step: float, pace: float, width: float = 1) -> None:
        """Paint each Orbiter with a fading tail, and a ring where one has just ended."""
        tail = min(max(pace * TAIL_SECONDS, SHORTEST_TAIL), LONGEST_TAIL)
        edges = np.linspace(step - tail, step, BANDS + 1).tolist()
        for band, (first, last) in enumerate(pairwise(edges), start=1):
            self._stroke(painter, max(first, 0), last, 0.9 * (band / BANDS) ** 2, width)
        ages = (step - self.steps) / (pace * TAIL_SECONDS)
        stopped = (self.trace.flights["fate"] == CAP) & (ages >= 0)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for colour, rows in self._by_colour((ages < 1) & ~stopped):
            places = self._places(rows, np.array([step]))[:, 0].tolist()
            head = round_pen(QColor(colour), 3 + 1.5 * width)
            for (x, y), age in zip(places, ages[rows].tolist(), strict=True):
                if age < 0:
                    painter.setPen(head)
                    painter.drawPoint(QPointF(x, y))
                else:
                    painter.setPen(hairline(faded(colour, 1 - age)))
                    painter.drawEllipse(QPointF(x, y), 2 + 8 * age, 2 + 8 * age)

    def paint_lines(self, painter: QPainter, until: float, opacity: float, width: float) -> None:
        self._stroke(painter, 0, until, opacity, width)

    def paint_path(self, painter: QPainter, until: float = math.inf) -> None:
        """Paint the first flight: bold at first, then fine, with a cross where it ends."""
        end = min(until, self.length)
        faint = min(max(45 / math.sqrt(self.length), 0.22), 0.6)
        bold = self.length if self.length <= BOLD_STEPS else BOLD_STEPS / 3
        self._stroke(painter, bold, end, faint)
        self._stroke(painter, 0, min(bold, end), 0.95, 2)
        if end == self.length and self.trace.flights["fate"][0] != CAP:
            painter.setPen(round_pen(QColor(self.colours[0]), 2))
            for way in (QPointF(4, 4), QPointF(4, -4)):
                painter.drawLine(self.place(end) - way, self.place(end) + way)

    def _stroke(
        self, painter: QPainter, first: float, last: float, opacity: float, width: float = 1
    ) -> None:
        last = min(last, self.length)
        if first >= last:
            return
        every = self.trace.every
        times = np.r_[first, np.arange(first // every + 1, last / every) * every, last]
        for colour, rows in self._by_colour(self.steps > first):
            pen = hairline(faded(colour, opacity), width)
            painter.strokePath(self._lines(rows, times), pen)

    def _lines(self, rows: Rows, times: NDArray[np.float64]) -> QPainterPath:
        goes_on = times < self.steps[rows, None]
        drawn = np.c_[np.ones(len(rows), bool), goes_on[:, :-1]]
        goes_on[:, -1] = False
        x, y = self._places(rows, times)[drawn].T
        path: QPainterPath = arrayToQPath(x, y, goes_on[drawn], finiteCheck=False)
        return path

    def _places(self, rows: Rows, times: NDArray[np.float64]) -> NDArray[np.float64]:
        """The places at those times, by flight, time and axis. An ended flight stays put."""
        last = self.trace.counts[rows, None] - 1
        point = np.where(times < self.steps[rows, None], times / self.trace.every, last)
        behind = point.astype(np.int64)
        points, row = self.trace.points, rows[:, None]
        here, ahead = points[row, behind], points[row, np.minimum(behind + 1, last)]
        places: NDArray[np.float64] = here + (ahead - here) * (point - behind)[..., None]
        return places

    def _by_colour(self, wanted: NDArray[np.bool_]) -> Iterator[tuple[str, Rows]]:
        for colour in np.unique(self.colours[wanted]).tolist():
            yield colour, np.flatnonzero(wanted & (self.colours == colour))


def hairline(colour: QColor, width: float = 1) -> QPen:
    """A pen of constant screen width. Qt draws width 1 much faster than any other."""
    pen = QPen(colour, width)
    pen.setCosmetic(True)
    pen.setCapStyle(Qt.PenCapStyle.FlatCap)
    return pen
