"""The slider under the plots that rewinds the run. It has a lane for each future, and marks."""

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QWheelEvent,
)
from PySide6.QtWidgets import QScrollBar, QSlider, QToolTip

from sandbox.engine.future_tree import FutureRow
from sandbox.kit.report import Event

from ...common import theme
from ...common.widgets import draw_text, tip
from ...session.frame import Frame
from ...session.session import Session
from ..futures.lanes import HANDLE, MARGIN, Lanes, lane_height, name_font
from ..futures.menu import FuturesMenu

POSITIONS = 1_000_000  # a slider counts in 32 bits, and a run in 64
MARK = 5  # px from the middle of a mark to a corner
MOST_LANES = 4  # the rest are scrolled to
NEWS_MILLISECONDS = 10_000

NEWS = "A new future begins, and the old one is kept"
HELP = "Drag to go back to any earlier step. A change made there begins a new future."
HELP_WITH_STILLS = "This past cannot be replayed. Each dot is a stored moment that you can visit."


class TimelineSlider(QSlider):
    """Put `scroll_bar` beside it. Up and Down go from one future to the next."""

    mark_chosen = Signal(Event)
    height_changed = Signal()

    def __init__(self, session: Session, menu: FuturesMenu) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self._session, self._menu = session, menu
        self._shown: Frame | None = None
        # What the user chose, until the run gets there: a future, and a step or else its end.
        self._wanted: tuple[str, int | None] | None = None
        self._dragged = "", 0  # the future in whose lane the button is held, and the step
        self._pressed = 0.0
        self.marks: list[Event] = []
        self.news = ""  # what is said beside a future that has just begun
        self.scroll_bar = QScrollBar(Qt.Orientation.Vertical)
        self.scroll_bar.setAccessibleName("Futures")
        self.scroll_bar.hide()
        self.scroll_bar.valueChanged.connect(lambda _: self.update())
        self._news_timer = QTimer(self, singleShot=True, interval=NEWS_MILLISECONDS)
        self._news_timer.timeout.connect(lambda: self._tell(""))
        self.setRange(0, POSITIONS)
        self.setAccessibleName("Timeline")
        self._make_room(1)
        session.opened.connect(self._forget)
        session.frame_changed.connect(self._show)
        session.working.connect(lambda text, _: None if text else self._arrived())

    @property
    def lanes(self) -> Lanes:
        return Lanes(self._session.frame, self.width(), self.scroll_bar.value())

    def show_marks(self, events: list[Event]) -> None:
        self.marks = events
        self.update()

    def place_of(self, mark: Event) -> QPointF:
        return self.lanes.place_of(mark.step)

    # Drawing

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._session.is_open:
            return
        colours, lanes = theme.current(), self.lanes
        corners = [QPointF(*each) for each in ((0, -MARK), (MARK, 0), (0, MARK), (-MARK, 0))]
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            lanes.draw(painter, MOST_LANES)
            painter.setPen(QColor(colours.surface))
            painter.setBrush(QColor(colours.warn))
            for mark in self._reachable():
                painter.drawPolygon([lanes.place_of(mark.step) + corner for corner in corners])
            if self.news:
                self._draw_news(painter, lanes)
            handle = lanes.place_of(lanes.frame.step)
            if self.isSliderDown() and self._dragged[0] == lanes.frame.future:
                handle.setX(lanes.x_of(self._dragged[1]))  # it keeps up, though the run may not
            painter.setPen(QPen(QColor(colours.accent), 2))
            painter.setBrush(QColor(colours.accent if self.hasFocus() else colours.surface))
            painter.drawEllipse(handle, HANDLE / 2 - 2, HANDLE / 2 - 2)

    def _draw_news(self, painter: QPainter, lanes: Lanes) -> None:
        """Draw the news in the present lane, on whichever side of its line has more room."""
        colours, frame = theme.current(), lanes.frame
        painter.setFont(name_font(bold=True))
        wanted = painter.fontMetrics().horizontalAdvance(self.news) + HANDLE + 2
        fork = lanes.x_of(min(frame.step, lanes.row(frame.future).forked))
        before, after = fork - HANDLE, lanes.names_left - lanes.x_of(frame.last) - HANDLE
        width = min(wanted, max(before, after))
        left = lanes.names_left - after if after >= width else before - width
        area = QRectF(left, lanes.y_of(frame.future) - lanes.height / 2, width, lanes.height)
        if width > wanted / 2:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colours.accent))
            painter.drawRoundedRect(area, lanes.height / 2, lanes.height / 2)
            draw_text(painter, area.adjusted(8, 0, -8, 0), self.news, colours.on_accent)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and self._session.is_open:
            QToolTip.showText(event.globalPos(), tip(self.help_at(QPointF(event.pos()))), self)
            return True
        return super().event(event)

    def help_at(self, at: QPointF) -> str:
        lanes, name = self.lanes, self._session.world.step_name
        row, frame = lanes.row_at(at.y()), lanes.frame
        if row.name != frame.future or at.x() >= lanes.names_left:
            return _description(row, name)
        if marks := self._marks_at(at.x()):
            return "\n".join(f"{name.capitalize()} {mark.step:,}: {mark.text}" for mark in marks)
        return HELP_WITH_STILLS if frame.stills and lanes.step_at(at.x()) < frame.first else HELP

    # The mouse and the keyboard

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton or not self._session.is_open:
            return
        lanes, at = self.lanes, event.position()
        name = lanes.row_at(at.y()).name
        if at.x() >= lanes.names_left:
            if name != lanes.frame.future:
                self._go(name, None)
            return
        name = lanes.frame.future if name == lanes.compared else name  # the two have one clock
        self._dragged = name, 0
        self._pressed = at.x() if name == lanes.frame.future else -HANDLE
        self.setSliderDown(True)
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        name = self._dragged[0]
        if self.isSliderDown() and name in (lanes := self.lanes).places:
            self._dragged = name, min(lanes.step_at(event.position().x()), lanes.row(name).end)
            self._go(*self._dragged)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        was_down = self.isSliderDown()
        self.setSliderDown(False)
        self.update()
        if was_down and abs(event.position().x() - self._pressed) < 2:  # a click, and no drag
            for mark in self._marks_at(self._pressed)[:1]:
                self.mark_chosen.emit(mark)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self._session.is_open and event.position().x() >= self.lanes.names_left:
            self._menu.ask_for_name(self.lanes.row_at(event.position().y()).name)
        else:
            self.mousePressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if event.reason() == QContextMenuEvent.Reason.Mouse:
            self._menu.offer(self.lanes.row_at(event.pos().y()).name, event.globalPos())
        else:
            self._menu.popup(event.globalPos())

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Scroll the lanes. A stray scroll should not move the run."""
        self.scroll_bar.event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not self._session.is_open:
            return
        lanes, frame, key = self.lanes, self._session.frame, Qt.Key
        name, step = self._wanted or (frame.future, frame.step)
        span = frame.last - min([frame.first, *frame.stills])
        moves: dict[int, int] = {key.Key_Left: -1, key.Key_Right: 1}
        moves |= {key.Key_PageUp: -span // 10, key.Key_PageDown: -(-span // 10)}
        moves |= {key.Key_Home: -span, key.Key_End: span}
        if event.key() in (key.Key_Up, key.Key_Down) and name in lanes.places:
            place = lanes.places[name] + (1 if event.key() == key.Key_Down else -1)
            if 0 <= place < len(lanes.rows):
                self._go(lanes.rows[place].name, None)
        elif event.key() not in moves:
            event.ignore()
        elif name == frame.future and step is not None:
            self._go(name, _moved(frame, step, moves[event.key()]))

    def _go(self, name: str, step: int | None) -> None:
        if (name, step) != self._wanted:
            self._wanted = name, step
            self._session.futures.switch(name, step)
            self.update()

    def _arrived(self) -> None:
        self._wanted = None

    def _reachable(self) -> list[Event]:
        frame = self._session.frame
        return [mark for mark in self.marks if frame.first <= mark.step <= frame.last]

    def _marks_at(self, x: float) -> list[Event]:
        """The marks under the pointer at `x`, the nearest first."""
        lanes = self.lanes
        gaps = {mark: abs(lanes.x_of(mark.step) - x) for mark in self._reachable()}
        return sorted((mark for mark in gaps if gaps[mark] <= MARK), key=gaps.__getitem__)

    # Following the run

    def _forget(self) -> None:
        self.setSliderDown(False)
        self._wanted = self._shown = None

    def _show(self, frame: Frame) -> None:
        before, self._shown, lanes = self._shown, frame, self.lanes
        self.setEnabled(lanes.last > lanes.first or len(frame.futures) > 1)
        span = frame.last - lanes.first
        self.setValue(POSITIONS * (frame.step - lanes.first) // span if span else POSITIONS)
        self.update()
        if before and (before.future, len(before.futures)) == (frame.future, len(frame.futures)):
            return
        self._make_room(len(frame.futures))
        self.setAccessibleDescription(frame.future if len(frame.futures) > 1 else "")
        place, top = lanes.places[frame.future], self.scroll_bar.value()
        self.scroll_bar.setValue(min(max(top, place + 1 - MOST_LANES), place))
        if before and _has_forked(before, frame):
            self._tell(NEWS)
            kept = f"The future “{before.future}” is kept."
            self._session.show_status(f"{kept} Click its line on the timeline to go back to it.")
        elif not (before and _is_renamed(before, frame)):
            self._tell("")

    def _make_room(self, futures: int) -> None:
        self.scroll_bar.setRange(0, max(0, futures - MOST_LANES))
        self.scroll_bar.setPageStep(MOST_LANES)
        self.scroll_bar.setVisible(futures > MOST_LANES)
        height = min(futures, MOST_LANES) * lane_height() + 2 * MARGIN
        if height != self.maximumHeight():
            self.setFixedHeight(height)
            self.scroll_bar.setFixedHeight(height)
            self.height_changed.emit()

    def _tell(self, news: str) -> None:
        self.news = news
        self._news_timer.start()
        self.update()


def _has_forked(before: Frame, frame: Frame) -> bool:
    """Whether the run has gone from a future that is still listed into one that is new."""
    known = {*before.removed, *(row.name for row in before.futures)}
    return frame.future not in known and before.future in (row.name for row in frame.futures)


def _is_renamed(before: Frame, frame: Frame) -> bool:
    is_gone = before.future not in (row.name for row in frame.futures)
    return is_gone and len(before.futures) == len(frame.futures)


def _moved(frame: Frame, step: int, by: int) -> int:
    """Move by that many steps. In a past that is cut, move at least to the next stored moment."""
    goal = min(step + by, frame.last)
    if goal >= frame.first:
        return goal
    stops = [each for each in (*frame.stills, frame.first) if (each - step) * by > 0]
    return min(stops, key=lambda each: abs(each - goal), default=step)


def _description(row: FutureRow, step_name: str) -> str:
    shared = f"It is the same as “{row.parent}” until {step_name} {row.forked:,}. "
    reach = f"It has reached {step_name} {row.end:,}."
    how = "Click to go there. Right-click to rename or delete it."
    return f"{row.name}\n{shared * bool(row.parent and row.forked)}{reach}\n{how}"
