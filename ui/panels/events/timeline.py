"""The slider under the plots that rewinds the run, with a mark at each event that matters."""

from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import QColor, QHelpEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSlider, QStyle, QToolTip

from sandbox.kit.report import Event

from ...common import theme
from ...common.widgets import tip
from ...session.frame import Frame
from ...session.session import Session

POSITIONS = 1_000_000  # a slider counts in 32 bits, and a run in 64
HANDLE = 16
MARK = 5  # px from the middle of a mark to a corner


class TimelineSlider(QSlider):
    mark_chosen = Signal(Event)

    def __init__(self, session: Session) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self._session = session
        self._wanted: int | None = None  # the step that the user chose, until the run gets there
        self.marks: list[Event] = []
        self._pressed = 0.0
        self.setRange(0, POSITIONS)
        self.setAccessibleName("Timeline")
        self.setToolTip(tip("Drag to go back to any earlier step, then play on from there."))
        session.opened.connect(self._arrived)
        session.frame_changed.connect(self._show)
        session.working.connect(lambda text, _: None if text else self._arrived())

    def show_marks(self, events: list[Event]) -> None:
        self.marks = events
        self.update()

    def place_of(self, mark: Event) -> QPointF:
        frame = self._session.frame
        share = (mark.step - frame.first) / max(frame.last - frame.first, 1)
        return QPointF(HANDLE / 2 + share * (self.width() - HANDLE), self.height() / 2)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        colours = theme.current()
        corners = [QPointF(*each) for each in ((0, -MARK), (MARK, 0), (0, MARK), (-MARK, 0))]
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QColor(colours.surface))
            painter.setBrush(QColor(colours.warn))
            for mark in self._reachable():
                painter.drawPolygon([self.place_of(mark) + corner for corner in corners])

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (marks := self._marks_at(event.pos().x())):
            name = self._session.world.step_name.capitalize()
            lines = (f"{name} {mark.step:,}: {mark.text}" for mark in marks)
            QToolTip.showText(event.globalPos(), tip("\n".join(lines)), self)
            return True
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed = event.position().x()
        self.setSliderDown(True)
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown() and self._session.is_open:
            pixel = round(event.position().x()) - HANDLE // 2
            span = self.width() - HANDLE
            self.setValue(QStyle.sliderValueFromPosition(0, POSITIONS, pixel, span))
            frame = self._session.frame
            self._go(frame.first + round(self.value() / POSITIONS * (frame.last - frame.first)))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(False)
        if abs(event.position().x() - self._pressed) < 2:  # a click, and no drag
            for mark in self._marks_at(self._pressed)[:1]:
                self.mark_chosen.emit(mark)

    def wheelEvent(self, event: object) -> None:
        pass  # a stray scroll should not move the run

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not self._session.is_open:
            return
        frame, key = self._session.frame, Qt.Key
        span = frame.last - frame.first
        moves: dict[int, int] = {key.Key_Left: -1, key.Key_Right: 1}
        moves |= {key.Key_PageUp: -span // 10, key.Key_PageDown: -(-span // 10)}
        moves |= {key.Key_Home: -span, key.Key_End: span}
        if event.key() in moves:
            here = frame.step if self._wanted is None else self._wanted
            self._go(min(max(here + moves[event.key()], frame.first), frame.last))
        else:
            event.ignore()

    def _reachable(self) -> list[Event]:
        if not self.marks:
            return []
        frame = self._session.frame
        return [mark for mark in self.marks if frame.first <= mark.step <= frame.last]

    def _marks_at(self, x: float) -> list[Event]:
        """The marks under the pointer at `x`, the nearest first."""
        gaps = {mark: abs(self.place_of(mark).x() - x) for mark in self._reachable()}
        return sorted((mark for mark in gaps if gaps[mark] <= MARK), key=gaps.__getitem__)

    def _go(self, step: int) -> None:
        if step != self._wanted:
            self._wanted = step
            self._session.seek(step)

    def _arrived(self) -> None:
        self._wanted = None

    def _show(self, frame: Frame) -> None:
        span = frame.last - frame.first
        self.setEnabled(span > 0)
        self.update()  # the marks move as the run grows
        if not self.isSliderDown():
            self.setValue(POSITIONS * (frame.step - frame.first) // span if span else POSITIONS)
