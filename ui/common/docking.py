"""Arrange the docks around the world, and remember their layout."""

from PySide6.QtCore import QByteArray, QEvent, QObject, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QDockWidget, QMainWindow, QTabBar, QTabWidget, QWidget

from .dialogs import settings

LEFT = Qt.DockWidgetArea.LeftDockWidgetArea
RIGHT = Qt.DockWidgetArea.RightDockWidgetArea
BOTTOM = Qt.DockWidgetArea.BottomDockWidgetArea
SIZES = {LEFT: 236, RIGHT: 324, BOTTOM: 200}
BOTTOM_SHARE = 0.24  # of a tall window
MIN_WIDTHS = {LEFT: 226, RIGHT: 280}  # or shrinking the window leaves them too narrow
DEFAULT_SIZE = QSize(1600, 960)
LAYOUT_VERSION = 2


class Docking(QObject):
    changed = Signal()  # a dock was shown, hidden, raised or moved

    def __init__(self, window: QMainWindow) -> None:
        super().__init__(window)
        self._window = window
        self.docks: dict[QDockWidget, Qt.DockWidgetArea] = {}
        self._unavailable: set[QDockWidget] = set()
        self._withheld: list[QDockWidget] | None = None  # those to show again
        options = QMainWindow.DockOption
        window.setDockOptions(options.AllowTabbedDocks | options.GroupedDragging)
        window.setTabPosition(Qt.DockWidgetArea.AllDockWidgetAreas, QTabWidget.TabPosition.North)
        # The genome needs height more than the plots need width.
        window.setCorner(Qt.Corner.BottomRightCorner, RIGHT)
        self._tab_timer = QTimer(self, singleShot=True, interval=0)
        self._tab_timer.timeout.connect(self._update_tabs)

    def add(self, title: str, content: QWidget, area: Qt.DockWidgetArea) -> QDockWidget:
        dock = QDockWidget(title, self._window)
        dock.setObjectName(title.lower())
        dock.setWidget(content)
        dock.setMinimumWidth(MIN_WIDTHS.get(area, 0))
        self.docks[dock] = area
        for signal in (dock.visibilityChanged, dock.dockLocationChanged, dock.topLevelChanged):
            signal.connect(lambda _: self._tab_timer.start())
        return dock

    @property
    def is_withheld(self) -> bool:
        return self._withheld is not None

    def withhold(self, is_withheld: bool) -> None:
        """Hide every dock and let none be opened, or else bring back those that were open."""
        if is_withheld == self.is_withheld:
            return
        were_open = self._withheld or []
        self._withheld = [it for it in self.docks if not it.isHidden()] if is_withheld else None
        for dock in self.docks:
            dock.toggleViewAction().setEnabled(not is_withheld)
            dock.setVisible(dock in were_open and dock not in self._unavailable)
        self._tab_timer.start()

    def reveal(self, content: QWidget) -> None:
        for dock in () if self.is_withheld else self._holding(content):
            if not dock.isFloating():
                self.unfold(self._window.dockWidgetArea(dock))
            dock.show()
            dock.raise_()
        self._tab_timer.start()

    def is_in_front(self, content: QWidget) -> bool:
        """Whether the dock that holds `content` is open, and not behind another tab."""
        # Qt moves a dock that is behind another out of the window.
        return any(
            not dock.isHidden() and (dock.isFloating() or dock.geometry().right() >= 0)
            for dock in self._holding(content)
        )

    def is_open(self, area: Qt.DockWidgetArea) -> bool:
        return any(not dock.isHidden() for dock in self._docked_in(area))

    def fold(self, content: QWidget) -> None:
        """Hide the dock that holds `content`, and the other docks on that side."""
        for dock in self._holding(content):
            area = self._window.dockWidgetArea(dock)
            for each in [dock] if dock.isFloating() else self._docked_in(area):
                each.hide()

    def unfold(self, area: Qt.DockWidgetArea) -> None:
        if not (self.is_open(area) or self.is_withheld):
            docks = [dock for dock in self._docked_in(area) if dock not in self._unavailable]
            for dock in docks:
                dock.show()
            if docks:
                docks[0].raise_()
                self.resize(area)
            self._update_tabs()  # at once, or their title bars would flash

    def set_available(self, content: QWidget, available: bool) -> None:
        """Offer a dock, or hide it and its menu entry because it has nothing for the open world."""
        for dock in self._holding(content):
            dock.toggleViewAction().setVisible(available)
            if not available:
                self._unavailable.add(dock)
                dock.hide()
            elif dock in self._unavailable:
                self._unavailable.remove(dock)
                dock.setVisible(self.is_open(self._window.dockWidgetArea(dock)))

    def resize(self, area: Qt.DockWidgetArea, bottom_share: float = BOTTOM_SHARE) -> None:
        """Give one side of the window its usual size."""
        share = bottom_share if area == BOTTOM else 0
        self.set_size(area, max(SIZES[area], round(share * self._window.height())))

    def set_size(self, area: Qt.DockWidgetArea, size: int) -> None:
        direction = Qt.Orientation.Vertical if area == BOTTOM else Qt.Orientation.Horizontal
        docks = [dock for dock in self._docked_in(area) if not dock.isHidden()]
        self._window.resizeDocks(docks, [size] * len(docks), direction)

    def reset(self) -> None:
        window, firsts = self._window, dict[Qt.DockWidgetArea, QDockWidget]()
        for dock, area in self.docks.items():
            dock.setFloating(False)
            window.addDockWidget(area, dock)
            dock.setVisible(not self.is_withheld)
            if firsts.setdefault(area, dock) is not dock:
                window.tabifyDockWidget(firsts[area], dock)
        for area, dock in firsts.items():
            dock.raise_()
            self.resize(area)
        for dock in (*self._docked_in(LEFT), *self._unavailable):
            dock.hide()

    def restore(self) -> None:
        window, stored = self._window, settings()
        screen_size = window.screen().availableSize()
        window.resize((screen_size * 0.9).boundedTo(DEFAULT_SIZE))
        if screen_size.height() < DEFAULT_SIZE.height():
            window.setWindowState(Qt.WindowState.WindowMaximized)
        self.reset()
        if isinstance(geometry := stored.value("geometry"), QByteArray):
            window.restoreGeometry(geometry)
        if isinstance(layout := stored.value("layout"), QByteArray):
            window.restoreState(layout, LAYOUT_VERSION)

    def remember(self) -> None:
        self.withhold(False)
        settings().setValue("geometry", self._window.saveGeometry())
        settings().setValue("layout", self._window.saveState(LAYOUT_VERSION))

    def _holding(self, content: QWidget) -> list[QDockWidget]:
        return [dock for dock in self.docks if dock.isAncestorOf(content)]

    def _docked_in(self, area: Qt.DockWidgetArea) -> list[QDockWidget]:
        docked = (dock for dock in self.docks if not dock.isFloating())
        return [dock for dock in docked if self._window.dockWidgetArea(dock) == area]

    def _update_tabs(self) -> None:
        """Hide the title bar of a tabbed dock, and let a drag over a tab raise that tab."""
        for dock, area in self.docks.items():
            tabbed = any(not other.isHidden() for other in self._window.tabifiedDockWidgets(dock))
            bare = not dock.isFloating() and (tabbed or area == BOTTOM)
            if bare != (dock.titleBarWidget() is not None):
                dock.setTitleBarWidget(QWidget(dock) if bare else None)  # type: ignore[arg-type]
        for tabs in self._window.findChildren(QTabBar):
            tabs.setAcceptDrops(True)
            tabs.setChangeCurrentOnDrag(True)
            tabs.installEventFilter(self)
            if tabs.parent() is self._window:  # so that a dock is never narrower than its titles
                tabs.setElideMode(Qt.TextElideMode.ElideNone)
                tabs.setUsesScrollButtons(False)
                tabs.setAccessibleName("Docks")
        self._hide_old_tabs()
        self.changed.emit()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """A tab bar refuses every drop, so give a drop on one to the window."""
        if not isinstance(event, QDropEvent):  # which entering and moving are too
            return False
        if event.type() == QEvent.Type.Drop:
            self._window.dropEvent(event)
        else:
            watched.event(event)
            event.acceptProposedAction()
        return True

    def _hide_old_tabs(self) -> None:
        """Qt can leave a tab bar on show after it has made a new one for the same docks."""
        seen: set[str] = set()
        for tabs in reversed(self._window.children()):
            if isinstance(tabs, QTabBar) and not tabs.isHidden():
                titles = {tabs.tabText(index) for index in range(tabs.count())}
                if titles & seen:
                    tabs.hide()
                seen |= titles
