"""The Orbiters scene: the field, with the sidebar beside it."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QAction, QGuiApplication, QPainter, QPixmap
from PySide6.QtWidgets import QWidget

from sandbox.kit.edits import Edit, Remove, Rewrite
from sandbox.kit.report import NOBODY
from sandbox.worlds.orbiters.edits import NewWaves, PlaceGun, PlaceTarget, RemoveBody
from sandbox.worlds.orbiters.genome import ANGLE, read_genes, write_genes
from sandbox.worlds.orbiters.preview import StepPreview, traced
from sandbox.worlds.orbiters.scoring import outcome, score_waves
from sandbox.worlds.orbiters.state import Waves
from sandbox.worlds.orbiters.view import OrbitersView

from ...common import theme
from ...common.drag_data import DragData
from ...common.widgets import action
from ...session.frame import Frame
from ...session.session import Session
from ...session.speed import Speed
from ...view.painting import square_picture
from ...view.scene import Animation, Clip, Drag, Draggable, GenomeView, Tool, WorldScene
from . import colour_scheme, drags, sidebar
from .animation import STAGES, GenerationAnimation
from .drags import AimDrag, Artillery, EditDrag, on_field
from .field import Field
from .flyers import Flyers
from .genome_view import WaveView
from .panel import SYSTEMS, Panel, set_system
from .sidebar import phase_of
from .sky import BARREL, FIELD, TARGET_RINGS
from .symbols import paint_badge
from .trails import FlightGroup, pace_at, seconds_for, steps_after

MARGIN = 8
RIM = 7  # a body's rim can be grabbed this far outside it, or half as far inside
PLACE_REACH = 11


class OrbitersScene(WorldScene):
    stages = STAGES
    introduction = (
        "Which launch flies longest among the planets? Each coloured fan is a group of launches "
        "from one place, called a Wave. The fans with the longest flights breed."
    )
    opening_speed = Speed(tempo=1)

    launched = Signal(object)  # the last Shot by hand, or None when they are cleared

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.scheme = colour_scheme.current()
        self.field = Field(self, self.scheme)
        self.sidebar = sidebar.Sidebar(self, session, self.scheme)
        self.flyers = Flyers(self.field)
        self.view: OrbitersView = session.frame.view
        self._animating = False
        switch = partial(action, self, do=self._redraw, checked=True)
        self._fans = switch("Fans", help="The first stretch of every Orbiter's flight.")
        self._champion = switch("Champion's path", help="The best flight found so far.")
        self.setSceneRect(FIELD.united(sidebar.AREA).adjusted(-MARGIN, -MARGIN, MARGIN, MARGIN))
        session.selection.changed.connect(self._show_selection)
        session.selection.highlight_changed.connect(self._show_selection)

    # Drawing

    def show_frame(self, frame: Frame) -> None:
        old, view, field = self.view, frame.view, self.field
        self.view, self._animating = view, False
        if (old.system, old.params) != (view.system, view.params):
            self._clear_shots()
        field.show_system(view)
        field.show_champion(view, self._champion.isChecked())
        fans = field.fans_of(view, view.waves)
        field.fans.display(fans if self._fans.isChecked() else None)
        field.fading_fans.display(None)
        field.action.display(None)
        self._show_selection()
        self.sidebar.show_view(view)
        self.flyers.lap(field.champion)

    def animate(self, seconds: float) -> None:
        self.flyers.animate(seconds)

    def animate_step(self, preview: StepPreview) -> Animation:
        self._start_animation()
        generation = GenerationAnimation(preview, self.field, self.sidebar, self._fans.isChecked())
        yield from generation.clips()

    def demonstrate(self, genome: str) -> Animation:
        x, y, *_ = genes = read_genes(genome)
        view = self.view
        if self._may_launch(x, y):
            wave = score_waves([NOBODY], [NOBODY], genes, view.system, view.params)
            yield from self._demonstrate(wave)

    def position_of(self, id: int) -> QPointF | None:
        row = self.view.waves.row_of(id)
        return None if row is None else QPointF(*self.view.waves.genes[row, :ANGLE])

    def _demonstrate(self, wave: Waves) -> Animation:
        self._start_animation()
        self.field.fans.setOpacity(0)
        self.field.record.setOpacity(0)
        group = FlightGroup.of(wave, traced(wave, self.view.course), self.scheme)
        seconds = seconds_for(group.length)

        def paint(step: float, painter: QPainter) -> None:
            group.only(slice(1)).paint_path(painter, step)
            group.paint_comets(painter, step, pace_at(step))

        def draw(share: float) -> None:
            self.field.action.display(partial(paint, steps_after(share * (seconds + 0.5))))

        yield Clip("", "This Wave launches its Orbiters.", seconds + 0.5, draw)
        yield Clip("", f"The best {outcome(wave.best_flights[0])}.", 2.5)

    def _start_animation(self) -> None:
        self._animating = True
        self.flyers.lap(None)
        self._show_selection()

    def _show_selection(self) -> None:
        self.field.show_chosen(self.view, self.session.selection.id, flights=not self._animating)
        if not self._animating:
            self.field.show_places(self.view, self.view.waves, self.session.selection.highlighted)

    def _redraw(self) -> None:
        if not self._animating:
            self.show_frame(self.session.frame)

    # The mouse

    def press(self, at: QPointF, modifiers: Qt.KeyboardModifier) -> Drag | Draggable | None:
        if not FIELD.contains(at):
            return self.sidebar.draggable_at(at)
        if kind := self._artillery_at(at):
            return self._drag(at, partial(drags.carrying, kind, at))
        if (row := self._wave_at(at)) is not None:
            genome = write_genes(self.view.waves.genes[row])
            return Draggable(
                int(self.view.waves.ids[row]), lambda: self.portrait(genome, None, 48, 1)
            )
        if (number := self._body_at(at)) is None:
            return None
        body = self.view.system.bodies[number]
        on_rim = body.height(at.x(), at.y()) > -min(RIM / 2, body.radius / 5)
        return self._drag(at, partial(drags.resizing if on_rim else drags.moving, number, body, at))

    def hover(self, at: QPointF | None) -> str:
        if at is None:
            return ""
        view = self.view
        if FIELD.contains(at):
            if kind := self._artillery_at(at):
                size = f"The target, of radius {view.system.target.radius:g}"
                return f"{'The gun' if kind is PlaceGun else size}. Drag to move it."
            row = self._wave_at(at)
            if row is None and (number := self._body_at(at)) is not None:
                body = view.system.bodies[number]
                facts = f"Body {number}: radius {body.radius:g}, GM {body.gm:,.0f}"
                return f"{facts}\nDrag to move it, or drag its rim to resize it."
        else:
            draggable = self.sidebar.draggable_at(at)
            row = view.waves.row_of(draggable.id) if draggable else None
        if row is None:
            return ""
        wave = view.waves[[row]]
        name = f"Wave {wave.ids[0]}, of family {wave.families[0]}"
        return f"{name}\nIts best Orbiter {outcome(wave.best_flights[0])}."

    def drop(self, drag_data: DragData, at: QPointF) -> None:
        """Move a Wave of this run to where it is dropped. A saved genome keeps its own place."""
        row = None if drag_data.id is None else self.view.waves.row_of(drag_data.id)
        if drag_data.id is None or row is None:
            super().drop(drag_data, at)
        elif FIELD.contains(at) and not self.view.params.artillery:
            genome = write_genes((*on_field(at), *self.view.waves.genes[row, ANGLE:]))
            self.session.edit(Rewrite(drag_data.id, genome), then=self.select_first)

    def _drag(self, at: QPointF, edit_at: Callable[[QPointF], Edit | None]) -> Drag | None:
        return EditDrag(self.session, self.field, at, edit_at) if FIELD.contains(at) else None

    def _artillery_at(self, at: QPointF) -> Artillery | None:
        system, place = self.view.system, (at.x(), at.y())
        if not self.view.params.artillery:
            return None
        target = system.target
        if math.dist(place, (target.x, target.y)) <= target.radius + TARGET_RINGS[-1] + 4:
            return PlaceTarget
        return PlaceGun if math.dist(place, system.gun) <= BARREL else None

    def _wave_at(self, at: QPointF) -> int | None:
        """The row of the best Wave that launches from about there."""
        distances = np.hypot(*(self.view.waves.genes[:, :ANGLE] - (at.x(), at.y())).T)
        return int(distances.argmin()) if distances.min() <= PLACE_REACH else None

    def _body_at(self, at: QPointF) -> int | None:
        system = self.view.system
        inside = system.body_at(at.x(), at.y())
        return system.body_at(at.x(), at.y(), RIM) if inside is None else inside

    def _remove(self, at: QPointF, _: Qt.KeyboardModifier) -> Drag | None:
        if not FIELD.contains(at):
            draggable = self.sidebar.draggable_at(at)
            edit: Edit | None = Remove((draggable.id,)) if draggable else None
        elif (number := self._body_at(at)) is not None:
            edit = RemoveBody(number)
        else:
            row = self._wave_at(at)
            edit = None if row is None else Remove((int(self.view.waves.ids[row]),))
        if edit is None:
            return None
        self.session.edit(edit)
        return Drag()

    def _aim(self, at: QPointF, _: Qt.KeyboardModifier) -> Drag | None:
        if not FIELD.contains(at):
            return None
        start = self.view.system.gun if self.view.params.artillery else on_field(at)
        if not self._may_launch(*start):
            return Drag()
        return AimDrag(self.session, self.field, start, self._launch)

    def _may_launch(self, x: float, y: float) -> bool:
        with self.session.reporting_errors():
            self.view.system.check_open("a launch", x, y)
            return True
        return False

    def _launch(self, x: float, y: float, angle: float) -> None:
        self.launched.emit(self.flyers.launch(x, y, angle, self.view.course))

    def _clear_shots(self) -> None:
        self.flyers.clear()
        self.launched.emit(None)

    # The rest of the window

    def tools(self) -> list[Tool]:
        def adding(at: QPointF, _: Qt.KeyboardModifier) -> Drag | None:
            return self._drag(at, partial(drags.adding, at))

        def placing(kind: Artillery, at: QPointF, _: Qt.KeyboardModifier) -> Drag | None:
            return self._drag(at, lambda to: kind(on_field(to)))

        gun, target = partial(placing, PlaceGun), partial(placing, PlaceTarget)
        add = "Click to add a body, or drag to give it a size."
        launch = "Press where an Orbiter starts, and drag to aim. In artillery it leaves the gun."
        return [
            Tool("Add body", "plus-circle-outline", add, adding, "B"),
            Tool("Remove", "eraser", "Click a body or a Wave to remove it.", self._remove, "E"),
            Tool("Launch", "rocket-launch-outline", launch, self._aim, "L"),
            Tool("Gun", "tank", "Place the gun, and play artillery.", gun, "G"),
            Tool("Target", "target", "Place the target, and play artillery.", target, "T"),
        ]

    def commands(self) -> list[QAction]:
        choose = partial(set_system, self.session)
        systems = [
            action(self, f"{name.capitalize()} System", partial(choose, name), help=help)
            for name, help in SYSTEMS.items()
        ]
        renew = partial(self.session.edit, NewWaves())
        copy = "Copy the champion's launch as a genome, with every digit."
        return [
            action(self, "New Waves", renew, help="Replace every Wave with a random one."),
            action(self, "Copy the Champion", self._copy_champion, help=copy),
            action(self, "Clear Your Launches", self._clear_shots, help="Erase their paths."),
            *systems,
        ]

    def overlays(self) -> list[QAction]:
        return [self._fans, self._champion]

    def panel(self) -> QWidget:
        panel = Panel(self.session, self.scheme)
        self.launched.connect(panel.show_shot)
        return panel

    def genome_view(self) -> GenomeView:
        return WaveView(self.session, self.scheme)

    def portrait(self, genome: str | None, detail: Any, side: int, ratio: float) -> QPixmap | None:
        if genome is None:
            return None
        *_, angle, spread = read_genes(genome)
        colour = (
            self.scheme.family(int(detail.wave.families[0])) if detail else theme.current().accent
        )
        paint = partial(paint_badge, angle=angle, spread=spread, colour=colour)
        return square_picture(side, ratio, paint)

    def headline(self, frame: Frame) -> str:
        return phase_of(frame.view).title

    def status(self, frame: Frame) -> str:
        waves = frame.view.waves
        places = "one place" if waves.places == 1 else f"{waves.places} places"
        return f"{waves.flights.size:,} launches from {places}"

    def _copy_champion(self) -> None:
        QGuiApplication.clipboard().setText(write_genes(self.view.champion.orbiter.genes[0]))
        self.session.show_status("The champion's launch is on the clipboard.")


SCENE = OrbitersScene
