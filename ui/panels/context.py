"""What panels share: the session, the scene, and ways to get a genome or pass one on."""

from collections.abc import Callable

from PySide6.QtCore import QMimeData, QObject, Signal
from PySide6.QtGui import QColor, QPixmap
from PySide6.QtWidgets import QWidget

from sandbox import SandboxError
from sandbox.analysis.genomes.named_genome import NamedGenome, named_genome_of, with_parents
from sandbox.engine.timeline import Timeline
from sandbox.kit.edits import Place
from sandbox.kit.report import Beginning
from sandbox.kit.world import AnyWorld
from sandbox.storage.genomefile import SUFFIX
from sandbox.storage.library import Library

from ..common import theme
from ..common.drag_data import DragData, drag_data_of
from ..session.session import Session
from ..view.canvas import Canvas, dropped_file
from ..view.scene import WorldScene

Take = Callable[[NamedGenome], object]
CLOSE_ZOOM = 1.5  # at which a newborn's body can be made out


class PanelContext(QObject):
    editing = Signal(NamedGenome)  # requests to the Designer, the Library and Compare
    keeping = Signal(NamedGenome)
    comparing = Signal(NamedGenome, NamedGenome)
    crossing = Signal(list)  # a request to cross these: two genomes, one or none
    inspector_requested = Signal()
    reveal_requested = Signal(QWidget)  # bring the dock that holds this widget to the front

    def __init__(self, window: QWidget, session: Session, canvas: Canvas) -> None:
        super().__init__(window)
        self.window, self.session, self._canvas = window, session, canvas
        # The Designer replaces this with a function that gives its genome, if that is valid.
        self.draft: Callable[[], NamedGenome | None] = lambda: None
        canvas.crossing_requested.connect(self._cross_dropped)

    @property
    def scene(self) -> WorldScene | None:
        return self._canvas.shown

    @property
    def library(self) -> Library:
        return Library(self.session.world)

    def show_error(self, error: Exception | str) -> None:
        self.session.error_reported.emit(str(error))

    def with_selected(self, take: Take) -> None:
        self.with_individual(self.session.selection.id, take)

    def with_individual(self, id: int | None, take: Take) -> None:
        def found(named_genome: NamedGenome | None) -> None:
            if named_genome:
                take(named_genome)
            else:
                self.show_error("That has no genome." if id else "Select an individual first.")

        self.session.ask(lambda timeline: named_genome_of(timeline, id), found)

    def with_dropped(self, data: QMimeData, take: Take) -> None:
        """Call `take` with the genome of a drop. Check the data with `holds_genome` first."""
        drag_data, library = drag_data_of(data), self.library
        if path := dropped_file(data):
            self.session.background(
                lambda: library.read(path),
                lambda genome_file: take(NamedGenome(genome_file.name, genome_file.genome)),
            )
        elif drag_data and drag_data.world != library.world.name:
            self.show_error(f"That belongs to {drag_data.world}, not to this world.")
        elif drag_data and drag_data.genome is not None:
            take(NamedGenome(drag_data.name, drag_data.genome))
        elif drag_data:
            self.with_individual(drag_data.id, take)

    def gather(self, take: Callable[[list[NamedGenome]], object]) -> None:
        """Call `take` with the selection, its parents, the Designer's genome and the library's."""
        id, draft, library = self.session.selection.id, self.draft(), self.library

        def add_library(family: list[NamedGenome]) -> None:
            def collect() -> list[NamedGenome]:
                files = [each.genome_file for each in library.entries() if not each.problem]
                stored = [NamedGenome(each.name, each.genome) for each in files]
                return [*family, *([draft] if draft else []), *stored]

            self.session.background(collect, take)

        self.session.ask(lambda timeline: with_parents(timeline, id), add_library)

    def show_individual(self, id: int) -> None:
        """Select an individual, and bring it into view."""
        session = self.session

        def place(timeline: Timeline) -> Place | None:
            simulation = timeline.simulation
            inspection = simulation.world.inspect(simulation.state, simulation.params, id)
            return inspection.at if inspection else None

        session.selection.following = False
        session.selection.select(id)
        session.ask(place, self.look_at)

    def go_to(self, step: int, id: int | None, place: Place | None, status: str) -> None:
        """Go to a step, and show an individual and a place there."""

        def arrived(_: None) -> None:
            if id:
                self.show_individual(id)
            self.look_at(place)
            self.session.show_status(status)

        self.session.seek(step, arrived)

    def go_to_beginning(self, began: Beginning) -> None:
        if began.step < self.session.frame.first:
            self.show_error("That was before this run's past begins, so it cannot be visited.")
        else:
            self.session.selection.select_group(None)
            self._canvas.zoom_by(max(CLOSE_ZOOM / self._canvas.zoom, 1))
            self.inspector_requested.emit()
            status = "It began with this one. The Inspector says what was new in it."
            self.go_to(began.step, began.individual, began.at, status)

    def look_at(self, place: Place | None) -> None:
        if place and self.scene and self.scene.is_field:
            self.session.look_requested.emit(*place)

    def middle(self) -> Place | None:
        """The middle of the view, where a release will be seen. None in a world without places."""
        scene = self.scene
        if scene is None or not scene.is_field:
            return None
        middle = (self._canvas.visible & scene.sceneRect()).center()
        return round(middle.x()), round(middle.y())

    def portrait(self, genome: str, side: int, detail: object = None) -> QPixmap | None:
        """Draw a genome. With the `detail` of an inspection, it has that one's colours."""
        scene, ratio = self.scene, self.window.devicePixelRatioF()
        try:
            return scene.portrait(genome, detail, side, ratio) if scene else None
        except SandboxError:  # it parses, but does not fit this world's current parameters
            return None

    def _cross_dropped(self, dropped: DragData, id: int) -> None:
        def cross(first: NamedGenome) -> None:
            self.with_individual(id, lambda second: self.crossing.emit([first, second]))

        self.with_dropped(dropped.mime(), cross)


def holds_genome(data: QMimeData) -> bool:
    if path := dropped_file(data):
        return path.suffix.lower() == SUFFIX
    drag_data = drag_data_of(data)
    return drag_data is not None and drag_data.kind is None


def colour_of(world: AnyWorld, label: str) -> QColor:
    """The colour of a kind of individual, which is that of the curve that counts it."""
    curves = (curve for plot in world.plots for curve in plot.curves)
    colours = (curve.colour for curve in curves if curve.metric == label)
    return QColor(next(colours, theme.current().accent))
