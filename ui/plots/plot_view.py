"""A pair of axes in the app's colours, with lines, areas and dots drawn between them."""

import html
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike, NDArray
from PySide6.QtCore import QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFontMetrics,
    QMouseEvent,
    QPainter,
    QPen,
    QPolygonF,
    QTextOption,
    QTransform,
)
from shiboken6 import isValid

from sandbox.analysis.charts.changes import Change
from sandbox.analysis.charts.clock import Clock
from sandbox.analysis.charts.curves import Values, runs_of

from ..common import theme
from ..view.polygons import polygon
from .axes import ABOVE_PLOT, Axes
from .change_labels import paint_changes
from .chart_pointer import ChartPointer
from .items import THEORY_WIDTH, Line, PlotDrawing, pen_of

AXIS_WIDTH = 58
NEAR_PIXELS = 8
FILE_TITLE_ROOM = 230

Range = tuple[float, float]
Area = tuple[NDArray[Any], Values, Values, QColor]  # x, the lower and upper edge, the fill


class PlotView(Axes):
    """A plot's axes. Call `begin`, then `set_ranges`, then add items from back to front.

    An SVG is not clipped, so a chart for a file keeps its items within the ranges.
    """

    pointed = Signal(QPointF)  # these three give a place in data coordinates
    clicked = Signal(QPointF)
    double_clicked = Signal(QPointF)
    dragged = Signal(QPointF, QPointF, bool)  # from, to, and whether the button is released

    def __init__(self, for_file: bool = False) -> None:
        super().__init__()
        self.for_file = for_file
        self._usual_font_size = 12 if for_file else 11
        self.font_size = self._wanted_font_size()
        self.drawn: list[Any] = []
        self.partner: PlotView | None = None  # shares each axis that the mouse cannot move
        self.clock: Clock | None = None  # with one, an axis of time shows generations
        self.changes: Sequence[Change] = ()  # an axis of time marks and names them
        self.keeps_label_room = False  # even with no changes, to stay level with a neighbour
        self._marked: Sequence[Change] = ()
        self._wanted: tuple[Range, Range] | None = None  # the ranges that its own items need
        self._style: tuple[theme.Theme, str, str, bool] | None = None
        self._y_title, self._tick_width = "", 0
        self.setCacheMode(self.CacheModeFlag.CacheNone)  # it would put a bitmap in an SVG
        self.setMinimumSize(120, 70)
        self._pressed: QPointF | None = None  # in pixels
        self.box.disableAutoRange()
        self.box.setMouseEnabled(x=False, y=False)
        self.x_axis.overhang = 30 if for_file else 10
        self.y_axis.setGrid(255)
        for axis in (self.x_axis, self.y_axis):
            axis.setStyle(maxTickLevel=0, tickFont=theme.font(self.font_size), tickAlpha=255)
            axis.setTickDensity(1.7 if axis is self.y_axis else 1.3)
            axis.enableAutoSIPrefix(False)
            axis.setZValue(-1000)  # the grid goes behind the data
        self.x_axis.setStyle(tickLength=4)
        self.box.sigResized.connect(self._refit)
        self._fitted_height = 0.0
        self.scene().sigMouseMoved.connect(self._moved)
        self.scene().sigMouseClicked.connect(self._clicked)
        self.setBackground(self.colours.surface)
        self.setAccessibleName("Plot")
        self.pointer = ChartPointer(self)
        self.pointer.pointed.connect(self._moved)
        self.pointer.clicked.connect(lambda at: self.clicked.emit(self.box.mapSceneToView(at)))

    @property
    def colours(self) -> theme.Theme:
        return theme.LIGHT if self.for_file else theme.current()

    def begin(self, x_title: str, y_title: str, log: bool = False, over_time: bool = False) -> None:
        """Remove what was drawn, and title the axes. `log` applies to the y axis."""
        self.x_axis.set_clock(self.clock if over_time else None)
        x_title = "Generation" if self.x_axis.clock else x_title
        self._marked = self.changes if over_time else ()
        room = self.font_size if self._marked or self.keeps_label_room else 0
        if self.grid.rowMinimumHeight(ABOVE_PLOT) != room:
            self.grid.setRowMinimumHeight(ABOVE_PLOT, room)
        if room:
            self.viewport().update()  # the labels lie outside every item
        while self.drawn:
            self.box.removeItem(self.drawn.pop())
        if (style := (self.colours, x_title, y_title, log)) != self._style:
            self._style = style
            self._apply_style(*style)

    def when(self, step_name: str, step: float, words: str = "") -> str:
        """Word a time, as "turn 300" or, with a clock, as "generation 3.1 (turn 300)".

        Any `words` take the place of "turn 300".
        """
        words = words or f"{step_name} {step:,.0f}"
        generation = float(self.clock.at(step)) if self.clock else np.nan
        return f"generation {generation:,.1f} ({words})" if np.isfinite(generation) else words

    def _wanted_font_size(self) -> int:
        return self._usual_font_size if self.for_file else theme.scaled(self._usual_font_size)

    def fit_text(self) -> None:
        """Give the axes' text the size that the window's has now."""
        if (pixels := self._wanted_font_size()) != self.font_size:
            self.font_size = pixels
            for axis in (self.x_axis, self.y_axis):
                axis.setStyle(tickFont=theme.font(pixels))
            if self._style:
                self._apply_style(*self._style)
                self._show_ranges(*self.box.viewRange())

    def _apply_style(self, colours: theme.Theme, x_title: str, y_title: str, log: bool) -> None:
        self.setBackground(colours.surface)
        self.setAccessibleName(f"Plot of {y_title}")
        self.y_axis.logMode = log
        self.x_axis.setPen(pen_of(colours.muted))
        self.y_axis.setPen(QPen(Qt.PenStyle.NoPen))
        self.y_axis.setTickPen(pen_of(theme.faded(colours.line, 0.6)))
        self.y_axis.setStyle(tickAlpha=150)
        font = {"color": colours.text, "font-size": f"{self.font_size}px"}
        for axis, title in ((self.x_axis, x_title), (self.y_axis, y_title)):
            axis.setTextPen(colours.muted)
            axis.setLabel(html.escape(title), **font)
        self._y_title = y_title
        self.x_axis.setHeight((38 if x_title else 22) * self.font_size / self._usual_font_size)
        self.grid.setContentsMargins(6, 7, self.x_axis.overhang, 8 * bool(x_title))

    def set_ranges(self, x: Range, y: Range) -> None:
        """Set the axes' ranges. A logarithmic `y` is in powers of ten, as from `range_of`."""
        self._wanted = x, y
        if (partner := self.partner) and isValid(partner) and (theirs := partner._wanted):
            both = zip((x, y), theirs, self.box.mouseEnabled(), strict=True)
            shared = [None if is_free else _covering(a, b) for a, b, is_free in both]
            x, y = shared[0] or x, shared[1] or y
            their_x, their_y = partner.box.viewRange()
            partner._show_ranges(shared[0] or their_x, shared[1] or their_y)
        self._show_ranges(x, y)

    def _show_ranges(self, x: Range, y: Range) -> None:
        self.box.setRange(xRange=x, yRange=y, padding=0)
        [(gap, ticks), *_] = self.y_axis.tickValues(*y, 400)
        labels = self.y_axis.tickStrings(ticks, 1, gap or 1) or ["0"]
        widest = max(map(QFontMetrics(theme.font(self.font_size)).horizontalAdvance, labels))
        self._tick_width = widest
        self._fit_y_axis()

    def heights(self, y: ArrayLike) -> Values:
        """Where values lie on the y axis. On a logarithmic one, zero and below lie at the foot."""
        y = np.asarray(y, float)
        if self.y_axis.logMode:
            y = np.log10(np.maximum(y, 10.0 ** self.box.viewRange()[1][0]))
        return y

    def add(self, item: Any) -> Any:
        item.setZValue(len(self.drawn))
        self.drawn.append(item)
        self.box.addItem(item, ignoreBounds=True)
        return item

    def add_line(self, x: ArrayLike, y: ArrayLike, pen: QPen, connect: str = "finite") -> None:
        """Add a line that breaks at NaN. With `connect="pairs"`, each two points are a segment."""
        if not self.for_file:
            style, pen = pen.style(), theme.curve_pen(pen.color(), pen.widthF())
            pen.setStyle(style)
        line = Line(np.asarray(x, float), self.heights(y), pen=pen, connect=connect, antialias=True)
        # As separate segments, a long line draws tens of times faster, but its joints show.
        is_long = np.size(x) > 120 and pen.style() == Qt.PenStyle.SolidLine
        line.setSegmentedLineMode("on" if is_long and pen.widthF() < THEORY_WIDTH else "off")
        self.add(line)

    def add_dots(
        self, x: ArrayLike, y: ArrayLike, colour: QColor, size: float = 6, symbol: Any = "o"
    ) -> None:
        """Add a dot at each point. `symbol` is one of pyqtgraph's, or a path to fill."""
        look = {"size": size, "symbol": symbol, "pen": None, "brush": colour, "antialias": True}
        # The cache holds bitmaps, which do not belong in an SVG.
        self.add(pg.ScatterPlotItem(x, self.heights(y), useCache=not self.for_file, **look))

    def add_areas(self, areas: Iterable[Area], outline: QPen | None = None) -> None:
        """Add filled areas that break at NaN. They are one item, so that hundreds are quick."""
        polygons = [
            (polygon_of(x[part], self.heights(low[part]), self.heights(high[part])), colour)
            for x, low, high, colour in areas
            for part in runs_of(np.isfinite(x + low + high))
            if len(x[part])
        ]

        def draw(painter: QPainter, to_pixels: QTransform, _: QRectF) -> None:
            painter.setPen(outline or Qt.PenStyle.NoPen)
            for shape, colour in polygons:
                painter.setBrush(colour)
                painter.drawPolygon(to_pixels.map(shape))

        self.add(PlotDrawing(draw))

    def add_shades(self, shades: Sequence[tuple[float, float, QColor]]) -> None:
        """Tint the whole height of the plot, from each first x to its last."""

        def draw(painter: QPainter, to_pixels: QTransform, area: QRectF) -> None:
            for first, last, colour in shades:
                span = to_pixels.mapRect(QRectF(first, 0, last - first, 1))
                painter.fillRect(
                    QRectF(span.x(), area.y(), span.width(), area.height()) & area, colour
                )

        self.add(PlotDrawing(draw))

    def nearest(self, x: ArrayLike, y: ArrayLike, at: QPointF) -> int | None:
        """The index of the point under the pointer, if there is one."""
        width, height = self.box.viewPixelSize()
        gaps = np.hypot((np.asarray(x) - at.x()) / width, (self.heights(y) - at.y()) / height)
        return int(np.nanargmin(gaps)) if (gaps <= NEAR_PIXELS).any() else None

    def drawForeground(self, painter: QPainter, _: QRectF | QRect) -> None:
        def x_of(step: int) -> float:
            return float(self.box.mapViewToScene(QPointF(step, 0)).x())

        if self._marked:
            area = self.box.mapRectToScene(self.box.rect())
            painter.save()
            painter.setFont(theme.font(self.font_size))
            paint_changes(painter, self._marked, x_of, area, self.colours.muted)
            painter.restore()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        super().mouseDoubleClickEvent(event)
        self.double_clicked.emit(self.box.mapSceneToView(event.position()))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        self._pressed = event.position() if event.button() == Qt.MouseButton.LeftButton else None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        self._drag(event, finished=False)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        was_click = bool(self.scene().clickEvents and not self.scene().dragButtons)
        super().mouseReleaseEvent(event)
        if not was_click:
            self._drag(event, finished=True)
        self._pressed = None

    def _drag(self, event: QMouseEvent, finished: bool) -> None:
        if self._pressed is not None and (finished or self.scene().dragButtons):
            start, end = map(self.box.mapSceneToView, (self._pressed, event.position()))
            self.dragged.emit(start, end, finished)

    def _refit(self) -> None:
        if self.box.height() != self._fitted_height and not self.for_file:
            self._fitted_height = self.box.height()
            self._fit_y_axis()

    def _fit_y_axis(self) -> None:
        """Size the y axis for its labels and its title, which wraps if it is too long."""
        metrics, title = QFontMetrics(theme.font(self.font_size)), self.y_axis.label
        room = FILE_TITLE_ROOM if self.for_file else max(self.box.height() + 14, 60)
        wraps = metrics.horizontalAdvance(self._y_title) + 8 > room
        title.document().setDefaultTextOption(QTextOption(Qt.AlignmentFlag.AlignHCenter))
        title.setTextWidth(room if wraps else -1)
        extra = round(title.boundingRect().height()) - metrics.height() - 8 if wraps else 0
        grown = self.font_size - self._usual_font_size  # and so has the title's height
        self.y_axis.setWidth(max(AXIS_WIDTH, self._tick_width + 24 + grown + extra))
        self.y_axis.resizeEvent()  # centres the title

    def _moved(self, pixel: QPointF) -> None:
        self.pointed.emit(self.box.mapSceneToView(pixel))

    def _clicked(self, click: Any) -> None:
        if not click.double():
            self.clicked.emit(self.box.mapSceneToView(click.scenePos()))


def _covering(one: Range, other: Range) -> Range:
    return min(one[0], other[0]), max(one[1], other[1])


def polygon_of(x: Values, low: Values, high: Values) -> QPolygonF:
    return polygon(np.column_stack([np.append(x, x[::-1]), np.append(low, high[::-1])]))
