"""Put the lesson's panel in the window, and arrange the rest of the window as each step asks."""

from collections.abc import Collection
from functools import cached_property

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtWidgets import QMainWindow, QToolBar, QWidget

from sandbox.engine.lesson import LessonStep, View
from sandbox.engine.timed_edits import added_metrics
from sandbox.errors import unknown
from sandbox.kit.ecosystem.genetics import HasGenetics
from sandbox.kit.traits import HasTraits
from sandbox.lessons.specimens import unanswered
from sandbox.lessons.variants import as_handed_out
from sandbox.records.groups import Tracked
from sandbox.storage.sources import launch_document

from ..common.docking import BOTTOM, LEFT, RIGHT, Docking
from ..common.widgets import action
from ..lessons.benches import Benches
from ..lessons.panel import LessonPanel
from ..lessons.player import LessonPlayer
from ..lessons.specimen_bench import SpecimenBench
from ..panels.context import PanelContext
from ..panels.plots.genetics import PAGE as GENETICS_PAGE
from ..panels.plots.plots import Plots
from ..plots.history import TRACKED_PAGE
from ..session.session import Session
from ..session.speed import Speed
from ..view.camera import Viewpoint
from ..view.controls import Controls
from ..view.scene import COLOUR_BY, MAP
from ..view.world_pane import WorldPane
from .documents import Documents
from .folding import Folding

CHARTS_SHARE = 0.38  # of the window's height, since pupils read numbers off the charts


class Lessons(QObject):
    def __init__(
        self,
        window: QMainWindow,
        session: Session,
        documents: Documents,
        docking: Docking,
        folding: Folding,
        controls: Controls,
        plots: Plots,
        world_pane: WorldPane,
        context: PanelContext,
    ) -> None:
        super().__init__(window)
        self._session, self._docking, self._folding = session, docking, folding
        self._canvas, self._controls, self._plots = world_pane.canvas, controls, plots
        self._documents = documents
        self.player = LessonPlayer(self, session)
        self.panel = LessonPanel(session, self.player)
        self._context, self._world_pane = context, world_pane
        self.specimens = SpecimenBench(context, self.player)
        self._covers: list[QWidget] = []
        self._add_cover(self.specimens)
        self.specimens.collected.connect(self.panel.offer_specimens)
        self.player.changed.connect(self._follow_answers)
        session.leaving.connect(self.show_world)
        # A toolbar has the window's full height, and no dock can be stacked on it.
        self.side = QToolBar("Lesson", movable=False)
        self.side.setObjectName("lesson")
        self.side.addWidget(self.panel)
        self.side.hide()
        window.addToolBar(Qt.ToolBarArea.LeftToolBarArea, self.side)
        help = "Put the keyboard's focus on the lesson's step"
        self.back = action(self, "Back to the &Lesson", self.panel.focus_step, help=help, key="F6")
        self.back.setVisible(False)
        self.player.step_opened.connect(self._open_step)
        self.panel.handing_in.connect(documents.hand_in)

    @cached_property
    def benches(self) -> Benches:
        """Made when a step first has a cross, so that the window opens sooner."""
        self._add_cover(benches := Benches(self._context, self.player))
        return benches

    def _add_cover(self, part: QWidget) -> None:
        self._covers.append(part)
        self._world_pane.cover(part, is_covered=False)

    def start_afresh(self) -> None:
        """Open the lesson again, for the next pupil."""
        self._session.show_status("")  # it names the last hand-in
        origin = self._session.origin
        self._documents.begin(lambda: launch_document(as_handed_out(origin)))

    def start(self) -> None:
        """Show the lesson of a world that has opened, once its window state is restored."""
        player = self.player
        self.side.setVisible(player.handout is not None)
        self.back.setVisible(player.handout is not None)
        if player.handout is None:
            return
        for dock, area in self._docking.docks.items():
            if area in (LEFT, RIGHT):
                dock.hide()
        if self._session.origin.briefing.plots and not player.steps[0].view:
            self._folding.reveal(self._plots)
        self.show_views()
        self._docking.resize(BOTTOM, CHARTS_SHARE)
        player.show_step(player.number)
        if mistake := self._first_mistake():
            QTimer.singleShot(0, self, lambda: self._session.error_reported.emit(mistake))

    def show_views(self) -> None:
        """Arrange a new scene as the steps so far have asked. Later steps keep their views."""
        for step in self.player.steps[: self.player.number]:
            self._apply(step)

    def show_world(self) -> None:
        """Bring back the world and its charts, if a cross or specimens have taken their place."""
        for part in self._covers:
            if not part.isHidden():
                self._world_pane.cover(part, is_covered=False)
                self._docking.withhold(False)
                self._docking.reveal(self._plots)
                self._docking.resize(BOTTOM, CHARTS_SHARE)
                if layout := self.side.window().layout():
                    layout.activate()  # so that a view is fitted to the room that it will have

    @property
    def _hides_history(self) -> bool:
        """Whether the open step shows specimens, or the world would give their tree away."""
        player = self.player
        return bool(player.step.specimens or unanswered(player.lesson, player.work))

    def _open_step(self) -> None:
        step = self.player.step
        cover = self.benches if step.cross else self.specimens if self._hides_history else None
        if cover is None or cover.isHidden():
            self.show_world()
        self._apply(step)
        if cover:
            self._docking.withhold(True)
            self._world_pane.cover(cover, is_covered=True)
        if step.cross:
            self.benches.show_step(step.cross, after=self.panel.next_pupil)
        elif cover:
            self.specimens.show_step(after=self.panel.next_pupil)

    def _follow_answers(self) -> None:
        """Show the world if an answer that hid it was checked just as its step was left."""
        if self.player.handout and not self.specimens.isHidden() and not self._hides_history:
            self._open_step()

    def _apply(self, step: LessonStep) -> None:
        self.show_view(step.view or View())

    def show_view(self, view: View) -> None:
        if view.trait:
            self._plots.traits.show_gene(view.trait)
        if view.group in self._session.frame.tracked:
            self._session.selection.select_group(Tracked(view.group))
        if view.locus:
            self._plots.genetics.show_counts_of(view.locus)
            self._plots.show_page(GENETICS_PAGE)
            self._folding.reveal(self._plots)
        if view.plot:
            self._plots.show_page(view.plot)
            self._folding.reveal(self._plots)
        if view.colour_range and (scene := self._canvas.shown):
            scene.colour_ranges[view.colour_by] = view.colour_range
        for title, chosen in ((COLOUR_BY, view.colour_by), (MAP, view.map)):
            if chosen:
                self._controls.choices[title].choose(chosen)
        if view.tempo:
            self._session.set_speed(Speed(tempo=view.tempo))
        elif view.speed:
            self._session.set_speed(Speed(view.speed))
        if view.look_at:
            self._canvas.set_viewpoint(Viewpoint(*view.look_at, view.zoom))
        elif view.fit:
            self._canvas.fit()

    def _first_mistake(self) -> str:
        """Describe the first view that names an unknown plot, trait or colouring, or return "".

        Only the window knows those names, so the scenario's reader cannot check them.
        """
        handout, scene = self.player.handout, self._canvas.shown
        assert handout and scene
        options = {title: choice.options for title, choice in scene.choices().items()}
        colourings, world = options.get(COLOUR_BY, ()), self._session.world
        traits = world.traits if isinstance(world, HasTraits) else ()
        loci = (
            world.named_loci(self._session.frame.params) if isinstance(world, HasGenetics) else ()
        )
        known: dict[str, Collection[str]] = {
            "plot": [TRACKED_PAGE, *self._plots.page_titles()],
            # A gene that is switched off is not among the colourings.
            "trait": [trait.name for trait in traits if trait.name in colourings],
            "colour_by": colourings,
            "locus": [each.name for each in loci if each.name in colourings],
            "group": added_metrics(self._session.origin.schedule),
            "map": options.get(MAP, ()),
        }
        lines = dict(enumerate(handout.lines, 1))
        for number, step in enumerate(self.player.steps, 1):
            for key, names in known.items():
                if (name := getattr(step.view, key, None)) and name not in names:
                    line = f" (the step begins on line {at:,})" if (at := lines.get(number)) else ""
                    return f"Lesson step {number}: {unknown(key, name, names)}{line}"
        return ""
