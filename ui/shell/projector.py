"""Projector mode: large text, and one chart beside the world."""

from PySide6.QtCore import QByteArray, QObject, Qt, QTimer
from PySide6.QtWidgets import QMainWindow

from ..common.docking import RIGHT, Docking
from ..common.widgets import action, tool_button
from ..panels.plots.plots import Plots
from ..plots.chart import Chart
from .folding import Folding
from .lessons import Lessons
from .text_size import TextSize

TABS_TEXT = "* { font-size: 12px }"  # so that they fit above one chart
CHART_SHARE = 0.47  # of the width beside the lesson
POLL_MILLISECONDS = 200  # a page makes its charts when it is first shown


class Projector(QObject):
    def __init__(
        self,
        window: QMainWindow,
        docking: Docking,
        folding: Folding,
        lessons: Lessons,
        plots: Plots,
        text_size: TextSize,
    ) -> None:
        super().__init__(window)
        self._window, self._docking, self._folding = window, docking, folding
        self._lessons, self._plots = lessons, plots
        self._text_size = text_size
        self._layout, self._chart = QByteArray(), 0
        self.action = action(
            self,
            "Pro&jector Mode",
            self._toggle,
            help="Large text, and one chart beside the world",
            icon="projector-screen-outline",
            key="F5",
            checked=False,
        )
        self.next_chart = action(
            self,
            "Next &Chart",
            self._show_next,
            help="This page's next chart",
            icon="page-next-outline",
        )
        self._next_button = tool_button(self.next_chart)
        plots.tabs.add_button(self._next_button)
        self._next_button.hide()
        self.next_chart.setEnabled(False)
        self._timer = QTimer(self, interval=POLL_MILLISECONDS)
        self._timer.timeout.connect(self._keep_one_chart)
        plots.tabs.currentChanged.connect(self._show_first)

    @property
    def is_on(self) -> bool:
        return self.action.isChecked()

    def arrange(self) -> None:
        """In projector mode, hide every dock but the plots. Call it after a world opens, too."""
        if not self.is_on:
            return
        window, side = self._window, self._lessons.side
        self._folding.reveal(self._plots)
        for dock in self._docking.docks:
            if dock.widget() is self._plots:
                dock.setFloating(False)
                window.addDockWidget(RIGHT, dock)
                taken = 0 if side.isHidden() else self._lessons.panel.width()
                width = CHART_SHARE * (window.width() - taken)
                window.resizeDocks([dock], [round(width)], Qt.Orientation.Horizontal)
            else:
                dock.hide()
        self._keep_one_chart()

    def _toggle(self) -> None:
        window, is_on, side = self._window, self.is_on, self._lessons.side
        self._text_size.project(is_on)
        self._plots.tabs.header.setStyleSheet(TABS_TEXT if is_on else "")
        self._next_button.setVisible(is_on)
        if is_on:
            self._layout = window.saveState()
            self._timer.start()
            self.arrange()
        else:
            self._timer.stop()
            self.next_chart.setEnabled(False)
            self._plots.enlarger.show_all()
            in_lesson = not side.isHidden()
            window.restoreState(self._layout)
            side.setVisible(in_lesson)

    def _show_first(self) -> None:
        self._chart = 0
        if self.is_on:
            self._keep_one_chart()

    def _show_next(self) -> None:
        self._chart += 1
        self._keep_one_chart()

    def _keep_one_chart(self) -> None:
        page, enlarger = self._plots.tabs.currentWidget(), self._plots.enlarger
        charts = page.findChildren(Chart) if page else []
        self.next_chart.setEnabled(len(charts) > 1)
        if charts and not enlarger.action.isChecked():
            chosen = charts[self._chart % len(charts)]
            enlarger.left_out = [each for each in charts if each is not chosen]
            for each in charts:
                each.setVisible(each is chosen)
