"""The menu bar. Every action of the window is in it."""

from collections.abc import Callable

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from sandbox.engine.timeline import Timeline

from ..common.docking import Docking
from ..common.widgets import action
from ..panels.inspector import Inspector
from ..panels.panels import Panels
from ..session.session import Session
from ..view.controls import Controls
from ..view.scene import WorldScene
from ..view.world_pane import WorldPane
from .documents import Documents
from .folding import Folding

ZOOM_STEP = 1.5
Keys = QKeySequence.StandardKey


class Menus:
    """The menus. The window calls each `fill_` method once, with the parts that have commands."""

    def __init__(
        self, window: QMainWindow, session: Session, controls: Controls, panels: Panels
    ) -> None:
        self._window, self._session = window, session
        self._controls, self._panels = controls, panels
        self._fixed_count = 0  # how many of the World menu's actions stay from world to world
        self.file, self.edit, self.world, self.view, self.lab, self.help = (
            window.menuBar().addMenu(title)
            for title in ("&File", "&Edit", "&World", "&View", "&Lab", "&Help")
        )
        self._tools = QMenu("&Tool", window)
        self.export = QMenu("&Export", window)

    def enable(self, is_open: bool) -> None:
        """Enable or disable the actions that need an open world."""
        need_world = (self.edit, self.world, self.view, self.lab, self.export, self._controls)
        for widget in need_world:
            widget.setEnabled(is_open)
        for command in (*self._saving, self._panels.save_scenario):
            command.setEnabled(is_open)

    def show_scene(self, scene: WorldScene) -> None:
        self._fixed_count = self._fixed_count or len(self.world.actions())
        for old in self.world.actions()[self._fixed_count :]:
            self.world.removeAction(old)
        self.world.addSeparator()
        self.world.addActions(scene.commands())
        self._tools.addActions(self._controls.tools.actions())
        self._briefing.setEnabled(bool(scene.session.origin.briefing.text or scene.introduction))
        self.enable(True)

    def fill_file(self, documents: Documents, exports: list[QAction]) -> None:
        window, menu = self._window, self.file
        menu.addAction(action(menu, "&New World…", documents.new, icon="earth-plus", key=Keys.New))
        menu.addAction(
            action(
                menu,
                "&Open…",
                documents.choose_and_open,
                help="Open a saved world, a scenario or a maze file",
                icon="folder-open-outline",
                key=Keys.Open,
            )
        )
        recent, examples = menu.addMenu("Open &Recent"), menu.addMenu("Open E&xample")
        recent.aboutToShow.connect(lambda: documents.fill_recent(recent))
        documents.fill_examples(examples)
        menu.addSeparator()
        self._saving = [
            action(menu, "&Save", documents.save, icon="content-save-outline", key=Keys.Save),
            action(menu, "Save &As…", documents.save_as, key="Ctrl+Shift+S"),
        ]
        menu.addActions(self._saving)
        self.revert = action(
            menu, "Re&vert", documents.revert, help="Open this world's file again, as it was saved"
        )
        self.revert.setEnabled(False)
        documents.changed.connect(lambda: self.revert.setEnabled(self._session.path is not None))
        menu.addAction(self.revert)
        menu.addAction(self._panels.save_scenario)
        self.export.addActions(exports)
        menu.addMenu(self.export)
        menu.addSeparator()
        menu.addAction(action(menu, "&Quit", window.close, key="Ctrl+Q"))
        self._controls.insertAction(self._controls.play, menu.actions()[0])
        self._controls.insertSeparator(self._controls.play)

    def fill_edit(self, inspector: Inspector) -> None:
        panels, menu, session = self._panels, self.edit, self._session
        menu.addActions([self._controls.undo, self._controls.redo])
        menu.addSeparator()
        menu.addMenu(self._tools)
        menu.addAction(action(menu, "Select &Next", lambda: _select(session, 1), key="."))
        menu.addAction(action(menu, "Select &Previous", lambda: _select(session, -1), key=","))
        menu.addAction(
            action(menu, "Select N&one", lambda: session.selection.select(None), key="Ctrl+Shift+A")
        )
        menu.addSeparator()
        menu.addActions(inspector.commands)
        menu.addSeparator()
        menu.addMenu("Line&age").addActions(panels.lineage.commands)
        menu.addMenu("Designe&r").addActions(panels.designer.commands)
        menu.addMenu("&Library").addActions(panels.library_dock.commands)

    def fill_world(self, restart: Callable[..., None], ghost: QAction) -> None:
        story, controls, menu = self._panels.story, self._controls, self.world
        menu.addActions(
            [
                controls.play,
                controls.step,
                controls.run_to,
                story.until,
                controls.faster,
                controls.slower,
            ]
        )
        menu.addSeparator()
        same = action(
            menu,
            "&Restart",
            lambda: restart(new_seed=False),
            help="Start again with the same seed and the current parameters",
            icon="restart",
            key="Ctrl+R",
        )
        other = action(
            menu,
            "Restart with a &New Seed",
            lambda: restart(new_seed=True),
            icon="dice-5-outline",
            key="Ctrl+Shift+R",
        )
        menu.addActions([same, other, ghost, story.onward, story.rules])

    def fill_view(self, world_pane: WorldPane, docking: Docking, folding: Folding) -> None:
        canvas, menu = world_pane.canvas, self.view
        zoom_in = action(menu, "Zoom &In", lambda: canvas.zoom_by(ZOOM_STEP), key=Keys.ZoomIn)
        zoom_in.setShortcuts([*zoom_in.shortcuts(), QKeySequence("Ctrl+=")])
        zoom_out = action(
            menu, "Zoom &Out", lambda: canvas.zoom_by(1 / ZOOM_STEP), key=Keys.ZoomOut
        )
        whole = action(menu, "&Fit the World", canvas.fit, icon="fit-to-screen-outline", key="F")
        menu.addActions([zoom_in, zoom_out, whole])
        for button in self._controls.choices.values():
            menu.addMenu(button.options)
        menu.addMenu(self._controls.overlays)
        menu.addSeparator()
        self._briefing = action(menu, "Scenario's &Text", world_pane.show_briefing)
        menu.addAction(self._briefing)
        menu.addActions(folding.commands)
        docks = menu.addMenu("&Docks")
        docks.aboutToShow.connect(
            lambda: docks.addActions([dock.toggleViewAction() for dock in docking.docks])
        )
        menu.addAction(action(menu, "&Reset the Layout", folding.reset))
        menu.addSeparator()
        menu.addActions([*self._panels.page_commands.values(), self._panels.enlarge])

    def fill_lab(self, experiments: list[QAction]) -> None:
        panels, menu = self._panels, self.lab
        menu.addActions(experiments)
        menu.addSeparator()
        menu.addActions(panels.genome_commands)
        menu.addSeparator()
        menu.addAction(panels.track)
        menu.addMenu(panels.tracking.menu)


def _select(session: Session, direction: int) -> None:
    """Select the individual with the next id, or the previous one if `direction` is −1."""
    selection = session.selection.id or 0

    def neighbour(timeline: Timeline) -> int | None:
        ids = timeline.simulation.living()
        place = int(ids.searchsorted(selection, "right" if direction > 0 else "left")) - (
            direction < 0
        )
        return int(ids[place % len(ids)]) if len(ids) else None

    def show(id: int | None) -> None:
        session.selection.select(id)
        session.selection.following = id is not None

    session.ask(neighbour, show)
