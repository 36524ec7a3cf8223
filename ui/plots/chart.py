"""The base of every chart, on the screen and in files."""

from collections.abc import Mapping, Sequence
from typing import Any

from numpy.typing import NDArray
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from sandbox.analysis.charts.changes import Change
from sandbox.analysis.charts.clock import Clock

from ..common.widgets import column, holding, label, row, show_text, tip
from .legend import Legend
from .plot_view import PlotView

Table = Mapping[str, NDArray[Any]]


class Chart(QWidget):
    """A plot with a legend, and a title and caption if it is given them.

    A subclass keeps its data and implements `draw` and `table`, and may implement `describe` and
    `choose`. To export one, make another with `for_file=True`, give it the same data, and pass it
    to `figure_of`. Where `view.box` has the mouse enabled, the wheel zooms, a drag pans, and a
    double click shows all.
    """

    def __init__(self, for_file: bool = False, legend_below: bool = False) -> None:
        super().__init__()
        self.for_file, self.zoomed = for_file, False
        self.partner: Chart | None = None  # the same chart of the future that is compared
        self.view, self.legend = PlotView(for_file), Legend(for_file)
        self.title, self.caption = label(wrap=True), label("", "muted", wrap=True)
        self.message = label("", "muted", wrap=True)
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.title.setStyleSheet("font-size: 15px; font-weight: 600")
        for text in (self.title, self.caption, self.message):
            text.setContentsMargins(12, 6, 12, 6)
            text.hide()
        self.views = row(self.view, spacing=0)
        parts = column(self.title, self.caption, spacing=0)
        parts.insertLayout(1, self.views, stretch=1)
        parts.insertWidget(2 if for_file or legend_below else 1, self.legend)
        self._body = holding(parts)
        # Without a margin its children would cover it, and a LiveQuery would take it for hidden.
        self.setLayout(column(self._body, self.message, margin=1))

        self.legend.pointed_changed.connect(self.draw)
        self.legend.clicked.connect(self.legend_clicked)
        self.view.box.sigRangeChangedManually.connect(self._zoom)
        self.view.pointed.connect(self._point)
        self.view.pointer.left.connect(lambda: self.leaveEvent(QEvent(QEvent.Type.Leave)))
        self.view.clicked.connect(self.choose)
        self.view.double_clicked.connect(self._show_all)

    def draw(self) -> None:
        """Clear and redraw `view`, and fill `legend`."""
        raise NotImplementedError

    def table(self) -> Table:
        """The numbers that it draws, as columns."""
        raise NotImplementedError

    def describe(self, at: QPointF) -> str:
        """The tooltip for a place, in data coordinates."""
        return ""

    def choose(self, at: QPointF) -> None:
        """Act on a click, in data coordinates."""

    def legend_clicked(self, title: str) -> None:
        self.legend.hidden ^= {title}
        self.draw()

    def pair_with(self, partner: "Chart | None") -> None:
        """Share the axes of the same chart of another future, or stop sharing them."""
        if partner is self.partner:
            return
        old = self.partner
        for chart, other in ((old, None), (self, partner), (partner, self)):
            if chart:
                chart.partner, chart.view.partner = other, other.view if other else None
        for chart in (old, self, partner):
            if chart and isValid(chart):
                chart.redraw_paired()

    def redraw_paired(self) -> None:
        """Draw it again, because its partner has changed."""
        self.draw()

    def set_clock(self, clock: Clock | None) -> None:
        """Show time in that clock's generations, or in steps if there is none."""
        old, self.view.clock = self.view.clock, clock
        if (old is None) != (clock is None):
            self.draw()
        elif self.view.x_axis.clock:
            self.view.x_axis.set_clock(clock)

    def set_changes(self, changes: Sequence[Change]) -> None:
        """Mark and name these changes, if it is a chart over time."""
        if changes != self.view.changes:
            self.view.changes = changes
            self.draw()

    def set_title(self, title: str) -> None:
        self.title.setText(title)
        self.title.show()

    def set_caption(self, caption: str) -> None:
        show_text(self.caption, caption)

    def show_message(self, text: str) -> None:
        """Show a sentence in place of the chart. Pass "" to show the chart again."""
        show_text(self.message, text)
        self._body.setVisible(not text)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(self.view.colours.surface))

    def _point(self, at: QPointF) -> None:
        self.view.setToolTip(tip(self.describe(at)))

    def _zoom(self) -> None:
        self.zoomed = True
        self.draw()

    def _show_all(self) -> None:
        if self.zoomed:
            self.zoomed = False
            self.draw()


def has_crossed(event: QResizeEvent, height: int) -> bool:
    """Whether a widget may have passed that height. One that was hidden has no old size."""
    old, new = event.oldSize(), event.size()
    return not old.isValid() or (old.height() < height) != (new.height() < height)
