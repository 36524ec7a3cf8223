"""Let the plots, or one chart of them, fill the window."""

from PySide6.QtCore import QEvent, QObject, QRect, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDockWidget, QMainWindow, QWidget

from ...common.widgets import action, column
from ...plots.chart import Chart


class Enlarger(QWidget):
    """A cover over the map and the docks, which holds `content` while `action` is checked."""

    def __init__(self, home: QWidget, content: QWidget) -> None:
        super().__init__(home)
        self._home, self._content = home, content
        self._home_layout, self._layout = column(content), column(margin=4)
        home.setLayout(self._home_layout)
        self.setLayout(self._layout)
        self.setAutoFillBackground(True)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.hide()
        self.left_out: list[Chart] = []  # the others of a chart's page, while it is shown alone
        self.action = action(
            home,
            "&Fill the Window with the Plot",
            self._toggle,
            help="Fill the window with this page. Right-click a chart to see it alone",
            icon="arrow-expand",
            key="Ctrl+Shift+F",
            checked=False,
        )

    def show_alone(self, chart: Chart, page: QWidget) -> None:
        self.show_all()
        others = (each for each in page.findChildren(Chart) if each is not chart)
        self.left_out = [each for each in others if not each.isHidden()]
        for each in self.left_out:
            each.hide()
        self.action.setChecked(True)

    def show_all(self) -> None:
        while self.left_out:
            self.left_out.pop().show()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.action.setChecked(False)
        else:
            super().keyPressEvent(event)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and watched is self.parent():
            self._fit()
        elif event.type() == QEvent.Type.ZOrderChange:  # a dock was brought forward
            self.raise_()
        return False

    def _toggle(self) -> None:
        window = self._home.window()
        watched = [window, *window.findChildren(QDockWidget)]
        if self.action.isChecked():
            self.setParent(window)
            self._layout.addWidget(self._content)
            for each in watched:
                each.installEventFilter(self)
            self._fit()
            self.show()
            self.raise_()
            self.setFocus()
        else:
            for each in watched:
                each.removeEventFilter(self)
            self.show_all()
            self._home_layout.addWidget(self._content)
            self.hide()

    def _fit(self) -> None:
        """Cover the window, except for the menus, the toolbar and the status bar."""
        window = self._home.window()
        area = QRect(window.rect())
        if isinstance(window, QMainWindow) and (middle := window.centralWidget()):
            area.setTop(middle.y())
            area.setBottom(area.bottom() - window.statusBar().height())
        self.setGeometry(area)
