"""The main window. It creates and connects the parts, and gives each the open world's scene."""

import gc
from functools import partial
from pathlib import Path

import shiboken6
from pyqtgraph.util.garbage_collector import GarbageCollector
from PySide6.QtCore import QPointF, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QMenu, QScrollArea, QWidget

from sandbox.errors import blaming
from sandbox.kit.ecosystem.field_guide import HasFieldGuide
from sandbox.records.groups import Box, GeneRange, Region, Species
from sandbox.storage import genomefile
from sandbox.util.memory import release_freed

from ..common import theme
from ..common.docking import BOTTOM, LEFT, RIGHT, Docking
from ..common.drag_data import DragData, drag_data_of
from ..common.focus import move_focus_into_sight, tab_in_reading_order
from ..common.widgets import action
from ..export.menu import Exports
from ..lab.menu import Lab
from ..panels.comparing.comparing import Comparing
from ..panels.inspector import Inspector
from ..panels.panels import Panels
from ..panels.plots.plots import Plots
from ..panels.run.parameters import Parameters
from ..plots.plot_view import PlotView
from ..session.session import Session
from ..session.window_state import WindowState
from ..view.canvas import dropped_file
from ..view.controls import Controls
from ..view.frame_clock import FrameClock
from ..view.scene import WorldScene, scene_for
from ..view.world_pane import WorldPane
from .autosave import Autosave
from .documents import Documents
from .folding import Folding
from .help import Help
from .hints import Hints
from .lessons import Lessons
from .menus import Menus
from .preparing import Preparing
from .printing import Printing
from .projector import Projector
from .status import Status
from .step_views import StepViews
from .text_size import TextSize, stored_text_size
from .writing import Writing

COLLECT_SECONDS, RELEASE_SECONDS = 0.5, 10
TITLE_MILLISECONDS = 500


class Window(QMainWindow):
    scene_changed = Signal(WorldScene)

    def __init__(self) -> None:
        super().__init__()
        theme.scale_text(stored_text_size() / 100)  # before any part measures its text
        self.scene: WorldScene | None = None
        self._world_name = ""
        self._closing = False
        self.session = session = Session(self)
        self.frame_clock = FrameClock(session)
        self.state = WindowState(session)
        self.documents = Documents(self, session, self.state)
        self.world_pane, self.controls = WorldPane(session), Controls(session, self.frame_clock)
        self.preparing = Preparing(session, self.world_pane)
        self.inspector = Inspector(session)
        self.parameters = Parameters(session)
        self.plots = Plots(session)
        tab_in_reading_order(self.plots)
        self.panels = Panels(self, session, self.world_pane.canvas, self.plots)
        self.comparing = Comparing(
            self, session, self.world_pane, self.controls, self.plots, self.panels.copy_page
        )
        self.lab = Lab(self, session, self.documents.after_confirming)
        self._palette = QScrollArea(widgetResizable=True)

        self._palette.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setWindowTitle("Demiurge")
        self.setAcceptDrops(True)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.setCentralWidget(self.world_pane)
        self.addToolBar(self.controls)
        self.docking = Docking(self)
        self.docking.add("Palette", self._palette, LEFT)
        self.docking.add("Parameters", self.parameters, LEFT)
        self.docking.add("Species", self.panels.guide, RIGHT)
        self.docking.add("Inspector", self.inspector, RIGHT)
        self.docking.add("Plots", self.plots, BOTTOM)
        self.docking.add("Lineage", self.panels.lineage, RIGHT)
        self.docking.add("Designer", self.panels.designer, RIGHT)
        self.docking.add("Library", self.panels.library_dock, RIGHT)
        # The Lineage tab and the Inspector's own Cross button stand for these two.
        elsewhere = self.panels.trace_selected, self.panels.cross_selected
        for command in self.panels.selection_commands:
            self.inspector.add_action(command, has_button=command not in elsewhere)
        self.inspector.pedigree_requested.connect(self.panels.lineage.show_pedigree.trigger)
        self.inspector.cross_requested.connect(self.panels.cross_selected.trigger)
        self.folding = Folding(
            self,
            session,
            self.docking,
            self.world_pane.canvas,
            palette=self._palette,
            parameters=self.parameters,
            plots=self.plots,
            inspector=self.inspector,
        )
        docking, folding, controls, plots = self.docking, self.folding, self.controls, self.plots
        self.lessons = Lessons(
            self,
            session,
            self.documents,
            docking,
            folding,
            controls,
            plots,
            self.world_pane,
            self.panels,
        )
        self.writing = self._make_editor()
        self.printing = Printing(self, session, self.lessons.player, self.writing)
        self.text_size = TextSize(self)
        self.projector = Projector(self, docking, folding, self.lessons, plots, self.text_size)
        self.hints = Hints(self, session, self.plots.timeline, self.folding.commands[:2])
        status = Status(session, self.folding.commands, self.hints.notice)
        self.setStatusBar(status)
        self.help = Help(self, session, self.hints.again)
        self.menus = self._make_menus()
        self.autosave = Autosave(self, session, self.documents)

        self.scene_changed.connect(self.frame_clock.show_scene)
        for part in (
            self.world_pane,
            self.controls,
            self.inspector,
            self.plots,
            status,
            self.menus,
            self.panels,
            self.comparing,
        ):
            self.scene_changed.connect(part.show_scene)
        self.scene_changed.connect(self.help.refill)
        for owner in (
            self.controls,
            self.parameters,
            self.plots,
            self.world_pane.canvas,
            self.panels.pause_rules_dialog,
            self.lessons.player,
            self.comparing,
            self.writing,
        ):
            self.state.add(owner.saved())
        self._connect()
        self.docking.restore()
        for side in (self.lessons.side, self.writing.side):
            side.hide()  # the last layout may have had it
        self.world_pane.canvas.setFocus()
        # Qt crashes if a cycle that holds a widget is collected on another thread.
        self._collector = GarbageCollector(COLLECT_SECONDS)
        self._scene_dropped = False
        releasing = QTimer(self, interval=1000 * RELEASE_SECONDS)
        releasing.timeout.connect(self._release_memory)
        releasing.start()
        session.start()

    def restart(self, *, new_seed: bool = False) -> None:
        if self.writing.is_open and not self.writing.is_tried:
            self.writing.restart(new_seed=new_seed)
            return
        restarting = self.lessons.player if self.lessons.player.handout else self.documents
        restarting.restart(self.parameters.pending, new_seed=new_seed)

    def rebuild_scene(self) -> None:
        """Create the scene again, as after a change of theme, or for a lesson's other run."""
        values = self.state.collect()
        self._build_scene()
        self.state.restore(values)

    def take_file(self, path: Path, place: QPointF | None = None) -> None:
        """Give a file to the open world's scene, release a genome, or open any other file."""
        if self.scene and self.scene.take_file(path):
            return
        if path.suffix.lower() != genomefile.SUFFIX or self.scene is None:
            self.documents.open(path)
            return
        scene, world = self.scene, self.session.world
        at = self.world_pane.canvas.visible.center() if place is None else place

        def read() -> DragData:
            genome_file = genomefile.read_genome_file(path)
            with blaming(path):
                return DragData(
                    world.name, genome=genome_file.genome_for(world), name=genome_file.name
                )

        self.session.background(read, lambda drag_data: scene.drop(drag_data, at))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        """Accept a file or an individual that no part under the pointer has taken."""
        drag_data = drag_data_of(event.mimeData())
        if dropped_file(event.mimeData()) or (drag_data and drag_data.id is not None):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        if path := dropped_file(event.mimeData()):
            event.acceptProposedAction()
            self._take_later(path, None)
        elif (drag_data := drag_data_of(event.mimeData())) and drag_data.id is not None:
            event.acceptProposedAction()
            self.session.selection.select(drag_data.id)
            self.folding.reveal(self.inspector)

    def focusNextPrevChild(self, forward: bool) -> bool:
        """Pass over the docks that are behind others, which Qt keeps outside the window."""
        return move_focus_into_sight(self, partial(super().focusNextPrevChild, forward))

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self._closing:
            self.autosave.quit(self.close_for_good)
        event.setAccepted(self._closing)

    def close_for_good(self) -> None:
        """Close without a question."""
        if not self._closing:
            self._closing = True
            self.projector.action.setChecked(False)
            self.session.beside.stop()
            self.lessons.show_world()
            self.docking.remember()
            self.panels.designer.remember()
            self.session.close()
            self.preparing.close()
            self.autosave.close()
            self._collector.timer.stop()
            gc.collect()
            gc.enable()
            QTimer.singleShot(0, self, self.close)

    def _make_editor(self) -> Writing:
        session, lessons = self.session, self.lessons
        canvas = self.world_pane.canvas
        views = StepViews(session, canvas, self.controls, self.plots, lessons.show_view)
        docks = [
            action(self, title, partial(self.folding.reveal, part))
            for title, part in (("Parameters", self.parameters), ("Designer", self.panels.designer))
        ]
        parts = self.documents, self.docking, self.controls, self.parameters
        writing = Writing(self, session, *parts, views, docks)
        lessons.panel.clearing.connect(
            lambda: writing.try_it() if writing.is_tried else lessons.start_afresh()
        )
        return writing

    def _make_menus(self) -> Menus:
        session, canvas, documents = self.session, self.world_pane.canvas, self.documents
        self._exports = Exports(
            self, session, canvas, self.frame_clock, self.plots, lambda: documents.title
        )
        self.panels.guide.export_requested.connect(self._exports.card)
        menus = Menus(self, session, self.controls, self.panels)
        menus.fill_file(
            documents, [self.writing.action, self.printing.action], self._exports.commands
        )
        menus.fill_edit(self.inspector)
        menus.fill_world(self.restart, self.comparing.action, self.plots.futures)
        menus.fill_view(self.world_pane, self.docking, self.folding)
        menus.view.addSeparator()
        menus.view.addMenu(self.text_size.menu)
        menus.view.addActions([self.projector.action, self.projector.next_chart, self.lessons.back])
        menus.fill_lab(self.lab.commands)
        menus.help.addActions(self.help.commands)
        menus.enable(False)
        for menu in self.findChildren(QMenu):
            menu.setToolTipsVisible(True)
        return menus

    def _connect(self) -> None:
        session, canvas = self.session, self.world_pane.canvas
        session.leaving.connect(self._drop_scene)
        session.opened.connect(self._opened)
        session.start_changed.connect(self.rebuild_scene)
        session.start_changed.connect(self.lessons.show_views)
        session.frame_changed.connect(self._update_title)
        session.selection.changed.connect(self._reveal_selection)
        session.selection.group_changed.connect(self._reveal_species)
        session.selection.group_changed.connect(self._reveal_group)
        session.fault_raised.connect(self._fault_raised)
        self.documents.changed.connect(self._update_title)
        for changed in (self.documents.changed, self.lessons.player.changed):
            changed.connect(lambda: self.lab.follow_lesson(self.writing.is_tried))
        self.text_size.changed.connect(self._fit_text)
        timer = QTimer(self, interval=TITLE_MILLISECONDS)  # work outside the run brings no frame
        timer.timeout.connect(self._update_title)
        timer.start()
        self.frame_clock.ticked.connect(canvas.follow)
        self.frame_clock.clip_begun.connect(self.world_pane.show_clip)
        self.controls.tool_chosen.connect(canvas.use)
        # Its button hides, and would leave the focus on Reset All for the next Space to press.
        self.parameters.restarting.connect(canvas.setFocus)
        self.parameters.restarting.connect(self.restart)
        self.panels.reveal_requested.connect(self.folding.reveal)
        self.panels.inspector_requested.connect(lambda: self.folding.reveal(self.inspector))
        self.comparing.begun.connect(self.folding.make_room)
        self.comparing.ended.connect(self.folding.take_room_back)
        self.frame_clock.ticked.connect(self.comparing.tick)
        canvas.file_dropped.connect(self._take_later)

    def _fit_text(self) -> None:
        """Size again the parts that measured the text when they were made."""
        self.lessons.panel.fit_text()
        self.parameters.fit_text()
        self.controls.fit()
        for view in self.findChildren(PlotView):
            view.fit_text()
        if self.writing.is_open:
            self.writing.panel.refresh()

    def _take_later(self, path: Path, place: QPointF | None) -> None:
        """Wait until the drop is over, so that a question does not block the file manager."""
        QTimer.singleShot(0, self, lambda: self.take_file(path, place))

    def _build_scene(self) -> None:
        self._drop_scene()
        self.scene = scene_for(self.session)
        # Queued, since opening another world deletes the scene that asked.
        self.scene.world_requested.connect(self._open_source, Qt.ConnectionType.QueuedConnection)
        self.scene.palette_requested.connect(lambda: self.folding.reveal(self._palette))
        self.state.of_scene = self.scene.saved()
        panel = self.scene.panel()
        self._palette.setWidget(panel or QWidget())
        self.docking.set_available(self.panels.guide, isinstance(self.session.world, HasFieldGuide))
        with self.folding.changing_scene(has_palette=panel is not None):
            self.scene_changed.emit(self.scene)

    def _open_source(self, source: str) -> None:
        self.documents.open(source)

    def _drop_scene(self) -> None:
        """Delete the scene and its widgets now, before they get a signal from another world."""
        if self.scene is not None:
            self.state.of_scene = []
            self.frame_clock.cut()
            self.world_pane.canvas.let_go()
            self.world_pane.canvas.drop_scene()
            self.inspector.drop_genome_view()
            self._palette.setWidget(QWidget())
            shiboken6.delete(self.scene)
            self.scene, self._scene_dropped = None, True

    def _release_memory(self) -> None:
        if self._scene_dropped:  # it refers to itself, and holds up to 200 MB of pictures
            self._scene_dropped = False
            gc.collect()
        self.session.background(release_freed, None)

    def _opened(self) -> None:
        session = self.session
        same_world, self._world_name = self._world_name == session.world.name, session.world.name
        self._build_scene()
        assert self.scene is not None
        if not same_world:
            self.folding.arrange(self.scene)
            if isinstance(session.world, HasFieldGuide):
                self.docking.reveal(self.panels.guide)
        session.set_speed(session.speed if same_world else self.scene.opening_speed)
        self.lessons.player.begin()
        mistakes = self.state.restore(session.document.window)
        self.lessons.start()
        self.writing.start()
        self.projector.arrange()
        self.documents.note_opened()
        if mistakes:
            session.error_reported.emit(f"Part of this save was left out. {'; '.join(mistakes)}")
        # A saved world or a lesson opens paused, and a new world starts to play.
        briefing = session.origin.briefing
        if not (briefing.paused or briefing.handout or session.was_saved or session.frame.ending):
            session.play()

    def _update_title(self) -> None:
        if self.session.is_open:
            star = " •" if self.documents.modified and self.session.path else ""
            self.setWindowTitle(f"{self.documents.title.replace('[*]', '[*][*]')}{star} – Demiurge")

    def _reveal_selection(self) -> None:
        """Show the Inspector, unless the Lineage dock is showing the selection."""
        in_lineage = not self.panels.lineage.visibleRegion().isEmpty()
        if self.session.selection.id is not None and not (
            self.session.selection.following or in_lineage
        ):
            self._reveal_unasked(self.inspector)

    def _reveal_species(self) -> None:
        session = self.session
        if isinstance(session.selection.group, Species) and isinstance(
            session.world, HasFieldGuide
        ):
            self._reveal_unasked(self.panels.guide)

    def _reveal_group(self) -> None:
        """Show the Inspector for a box, island or range. Other groups have panels of their own.

        In a lesson it stays closed, since it would squeeze the chart that the pupil is reading.
        """
        is_plain = isinstance(self.session.selection.group, Box | Region | GeneRange)
        if is_plain and not self.lessons.player.handout:
            self.docking.reveal(self.inspector)

    def _reveal_unasked(self, part: QWidget) -> None:
        if not self.projector.is_on:
            self.folding.reveal(part)

    def _fault_raised(self, error: Exception) -> None:
        text = f"Something went wrong inside Demiurge: {error!r}."
        if self.session.is_open:
            text += " The world is at its last good step."
        offer = ("Save It…", self.documents.save_as) if self.session.is_open else None
        self.world_pane.notice.tell(text, "trouble", offer)
