"""Fold the docks away until they are wanted, so that the world gets most of the window."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QAction, QDragEnterEvent
from PySide6.QtWidgets import QMainWindow, QStackedWidget, QWidget

from sandbox.kit.capabilities import HasSpecies

from ..common.docking import BOTTOM, RIGHT, SIZES, Docking
from ..common.drag_data import drag_data_of
from ..common.widgets import action
from ..panels.plots.plots import Plots
from ..session.session import Session
from ..view.canvas import Canvas
from ..view.scene import WorldScene

ROOMY_HEIGHT = 900  # in a lower window, a board's plots start folded, and those of species low
LOW_HEIGHT, LOWEST_PAGE = 144, 80  # of low plots, and of the Population page in them
ROOMY_WIDTH = 1_800  # for two worlds and a dock
UNLIMITED = (1 << 24) - 1  # Qt's greatest widget size
PAGE_HEIGHT = 100  # a folded page is cut off but keeps this height, so that it can be exported


class Folding(QObject):
    """Folds and unfolds the docks. `commands` has a checkable action for each part that folds."""

    def __init__(
        self,
        window: QMainWindow,
        session: Session,
        docking: Docking,
        canvas: Canvas,
        *,
        palette: QWidget,
        parameters: QWidget,
        plots: Plots,
        inspector: QWidget,
    ) -> None:
        super().__init__(window)
        self._window, self._session, self._docking, self._canvas = window, session, docking, canvas
        self._palette, self._plots, self._inspector = palette, plots, inspector
        self._parameters = parameters
        self._plots_folded = self._plots_low = self._gave_room = False
        self._parts: dict[QWidget, QAction] = {}
        for part, text, icon, help in (
            (palette, "&Palette", "shape-plus-outline", "Things to add to the world"),
            (parameters, "P&arameters", "tune-variant", "The world's settings"),
            (plots, "P&lots", "chart-line", "Charts of the run so far"),
            (inspector, "I&nspector", "magnify", "The selected individual, Designer and Library"),
        ):
            key = f"Ctrl+{len(self._parts) + 1}"
            self._parts[part] = action(self, text, help=help, icon=icon, key=key, checked=False)
            self._parts[part].triggered.connect(partial(self._toggle, part))
        self.commands = list(self._parts.values())
        docking.changed.connect(self._update_commands)
        plots.tabs.bar.tabBarClicked.connect(self._unfold_plots)
        plots.tabs.currentChanged.connect(self._unfold_plots)
        plots.enlarger.action.triggered.connect(self._unfold_plots)
        plots.timeline.height_changed.connect(self._fit_plots)
        canvas.viewport().installEventFilter(self)

    def arrange(self, scene: WorldScene) -> None:
        """Lay the window out for a kind of world that was not open before."""
        if has_species := isinstance(self._session.world, HasSpecies):
            self._docking.unfold(RIGHT)
        elif self._docking.is_in_front(self._inspector):  # which is empty
            self._docking.fold(self._inspector)
        crowded = not scene.is_field or self._docking.is_open(RIGHT)
        is_tight = crowded and self._window.height() < ROOMY_HEIGHT
        is_low = is_tight and has_species and not self._session.origin.briefing.handout
        self._fold_plots(is_tight and not is_low)
        self._lower_plots(is_low)

    @contextmanager
    def changing_scene(self, *, has_palette: bool) -> Iterator[None]:
        """Offer or hide the Palette, and keep the plots folded while their tabs are rebuilt."""
        self._parts[self._palette].setVisible(has_palette)
        self._docking.set_available(self._palette, has_palette)
        self._plots.tabs.currentChanged.disconnect(self._unfold_plots)
        try:
            yield
        finally:
            self._plots.tabs.currentChanged.connect(self._unfold_plots)

    def reveal(self, part: QWidget) -> None:
        """Bring the dock that holds `part` into view, without moving the map under the pointer."""
        if part is self._plots:
            self._unfold_plots()
        if self._docking.is_in_front(part):
            return
        with self._canvas.held_still():
            self._docking.reveal(part)
            if layout := self._window.layout():
                layout.activate()

    def make_room(self) -> None:
        """Show the plots, and fold the sides away unless the window has room for two worlds."""
        self._unfold_plots()
        is_narrow = self._window.width() < ROOMY_WIDTH
        self._gave_room = is_narrow and self._docking.is_open(RIGHT)
        for part in (self._parameters, self._inspector) if is_narrow else ():
            self._docking.fold(part)

    def take_room_back(self) -> None:
        if self._gave_room:
            self._docking.unfold(RIGHT)

    def reset(self) -> None:
        self._docking.reset()
        self._unfold_plots()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Open the right side when an individual is picked up, so that it can be dropped there."""
        if isinstance(event, QDragEnterEvent) and not self._docking.is_open(RIGHT):
            drag_data = drag_data_of(event.mimeData())
            if drag_data and drag_data.id is not None:
                self.reveal(self._inspector)
        return False

    def _is_shown(self, part: QWidget) -> bool:
        return self._docking.is_in_front(part) and not (part is self._plots and self._plots_folded)

    def _toggle(self, part: QWidget, *_: object) -> None:
        if not self._is_shown(part):
            self.reveal(part)
        elif part is self._plots:
            self._fold_plots(True)
        else:
            self._docking.fold(part)
        self._update_commands()

    def _update_commands(self) -> None:
        for part, command in self._parts.items():
            command.setChecked(self._is_shown(part))
            command.setEnabled(not self._docking.is_withheld)

    def _unfold_plots(self, *_: object) -> None:
        """Give the plots their usual height, if they are folded or were made low."""
        self._fold_plots(False)
        self._lower_plots(False)

    def _lower_plots(self, low: bool) -> None:
        """Make the plots only as high as the Population page needs, or give other pages room."""
        was_low, self._plots_low = self._plots_low, low
        if low == was_low or self._plots_folded:
            return
        self._plots.tabs.setMinimumHeight(LOWEST_PAGE if low else 0)  # 0 asks the highest page
        self._fit_plots()
        if low:
            self._docking.set_size(BOTTOM, LOW_HEIGHT)
        elif self._plots.height() < SIZES[BOTTOM]:  # unless the user has made them higher
            self._docking.resize(BOTTOM)

    def _fold_plots(self, folded: bool) -> None:
        """Fold the plots down to their tabs and the timeline, or unfold them."""
        if folded == self._plots_folded:
            return
        self._plots_folded, tabs = folded, self._plots.tabs
        if pages := tabs.findChild(QStackedWidget):
            pages.setMinimumHeight(PAGE_HEIGHT if folded else 0)
        if folded:
            tabs.setFixedHeight(0)
        else:
            tabs.setMinimumHeight(0)
            tabs.setMaximumHeight(UNLIMITED)
        self._fit_plots()
        if not folded:
            self._docking.resize(BOTTOM)
        self._update_commands()

    def _fit_plots(self) -> None:
        """Keep folded plots as high as their tabs and the timeline, which grows with its lanes."""
        plots = self._plots
        for inner in filter(None, (plots.pages, plots.pages.parentWidget())):
            if layout := inner.layout():
                layout.activate()
            inner.updateGeometry()
        if layout := plots.layout():
            layout.activate()
        folded = self._plots_folded
        plots.setMaximumHeight(plots.minimumSizeHint().height() if folded else UNLIMITED)
