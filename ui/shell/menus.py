"""The menu bar. Every action of the window is in it."""

from collections.abc import Callable
from functools import partial
from typing import Any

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
        for command in self._saving:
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

    def fill_file(
        self, documents: Documents, of_lessons: list[QAction], exports: list[QAction]
    ) -> None:
        menu, add = self.file, _adding_to(self.file)
        help = "Choose a world, a saved example, a lesson or a game"
        new = add("&New World…", documents.new, help=help, icon="earth-plus", key=Keys.New)
        help, icon = "Open a saved world, a scenario or a maze file", "folder-open-outline"
        add("&Open…", documents.choose_and_open, help=help, icon=icon, key=Keys.Open)
        recent = menu.addMenu("Open &Recent")
        recent.aboutToShow.connect(lambda: documents.fill_recent(recent))
        menu.addSeparator()
        self._saving = [
            add("&Save", documents.save, icon="content-save-outline", key=Keys.Save),
            add("Save &As…", documents.save_as, key="Ctrl+Shift+S"),
        ]
        help = "Open this world's file again, as it was saved"
        self.revert = add("Re&vert", documents.revert, help=help)
        self.revert.setEnabled(False)
        documents.changed.connect(lambda: self.revert.setEnabled(self._session.path is not None))
        menu.addActions(of_lessons)
        self._saving += of_lessons
        self.export.addActions(exports)
        menu.addMenu(self.export)
        menu.addSeparator()
        add("&Quit", self._window.close, key="Ctrl+Q")
        self._controls.insertAction(self._controls.play, new)
        self._controls.insertSeparator(self._controls.play)

    def fill_edit(self, inspector: Inspector) -> None:
        panels, menu, session = self._panels, self.edit, self._session
        menu.addActions([self._controls.undo, self._controls.redo])
        menu.addSeparator()
        menu.addMenu(self._tools)
        add = _adding_to(menu)
        add("Select &Next", lambda: _select(session, 1), key=".")
        add("Select &Previous", lambda: _select(session, -1), key=",")
        add("Select N&one", lambda: session.selection.select(None), key="Ctrl+Shift+A")
        menu.addSeparator()
        menu.addActions(inspector.commands)
        menu.addSeparator()
        menu.addMenu("Line&age").addActions(panels.lineage.commands)
        menu.addMenu("Designe&r").addActions(panels.designer.commands)
        menu.addMenu("&Library").addActions(panels.library_dock.commands)

    def fill_world(self, restart: Callable[..., None], compare: QAction, futures: QMenu) -> None:
        story, controls, menu = self._panels.story, self._controls, self.world
        menu.addActions([controls.play, controls.step, controls.run_to, story.until])
        menu.addActions([controls.faster, controls.slower])
        menu.addSeparator()
        add = _adding_to(menu)
        same, other = partial(restart, new_seed=False), partial(restart, new_seed=True)
        help = "Start again with the same seed and the current parameters"
        add("&Restart", same, help=help, icon="restart", key="Ctrl+R")
        add("Restart with a &New Seed", other, icon="dice-5-outline", key="Ctrl+Shift+R")
        menu.addMenu(futures)
        menu.addActions([compare, story.onward, story.rules])

    def fill_view(self, world_pane: WorldPane, docking: Docking, folding: Folding) -> None:
        canvas, menu, add = world_pane.canvas, self.view, _adding_to(self.view)
        zoom_in = add("Zoom &In", lambda: canvas.zoom_by(ZOOM_STEP), key=Keys.ZoomIn)
        zoom_in.setShortcuts([*zoom_in.shortcuts(), QKeySequence("Ctrl+=")])
        add("Zoom &Out", lambda: canvas.zoom_by(1 / ZOOM_STEP), key=Keys.ZoomOut)
        add("&Fit the World", canvas.fit, icon="fit-to-screen-outline", key="F")
        for button in self._controls.choices.values():
            menu.addMenu(button.options)
        menu.addSeparator()
        self._briefing = add("Scenario's &Text", world_pane.show_briefing)
        menu.addActions(folding.commands)
        docks = menu.addMenu("&Docks and Pages")
        line = docks.addSeparator()
        docks.addActions(list(self._panels.page_commands.values()))
        docks.aboutToShow.connect(
            lambda: docks.insertActions(line, [dock.toggleViewAction() for dock in docking.docks])
        )
        add("&Reset the Layout", folding.reset)
        menu.addAction(self._panels.enlarge)

    def fill_lab(self, experiments: list[QAction]) -> None:
        panels, menu = self._panels, self.lab
        menu.addActions(experiments)
        menu.addSeparator()
        menu.addActions(panels.genome_commands)
        menu.addSeparator()
        menu.addAction(panels.track)
        menu.addMenu(panels.tracking.menu)


def _adding_to(menu: QMenu) -> Callable[..., QAction]:
    """Return a function like `action`, which also adds each action that it makes to the menu."""

    def add(text: str, do: Callable[[], object], **options: Any) -> QAction:
        menu.addAction(made := action(menu, text, do, **options))
        return made

    return add


def _select(session: Session, direction: int) -> None:
    """Select the individual with the next id, or the previous one if `direction` is −1."""
    selection = session.selection.id or 0

    def neighbour(timeline: Timeline) -> int | None:
        ids = timeline.simulation.living()
        after, before = ids.searchsorted(selection, "right"), ids.searchsorted(selection) - 1
        place = after if direction > 0 else before
        return int(ids[place % len(ids)]) if len(ids) else None

    def show(id: int | None) -> None:
        session.selection.select(id)
        session.selection.following = id is not None

    session.ask(neighbour, show)
