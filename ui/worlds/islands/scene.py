"""The map of Islands in the window."""

from functools import partial
from pathlib import Path
from time import monotonic
from typing import Any

import numpy as np
import shiboken6
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QAction, QImage, QPainter, QPainterPath, QPixmap
from PySide6.QtWidgets import QWidget

from sandbox.records.groups import Region
from sandbox.util.elevation import is_elevation
from sandbox.util.text import counted
from sandbox.worlds.islands.editing.edits import Move
from sandbox.worlds.islands.genetics.genome import FORM
from sandbox.worlds.islands.land.relief import SUFFIXES
from sandbox.worlds.islands.model.diets import diet_name
from sandbox.worlds.islands.model.genes import GENES
from sandbox.worlds.islands.model.habitats import AT_SEA, HABITATS, IN_AIR
from sandbox.worlds.islands.model.loci import LOCI, NAMED_LOCI
from sandbox.worlds.islands.model.records import is_switched_on
from sandbox.worlds.islands.observe.field_guide import Typical
from sandbox.worlds.islands.observe.view import View
from sandbox.worlds.islands.species.designed import usual_hue

from ...common.dialogs import choose_open
from ...common.widgets import action
from ...session.frame import Frame
from ...session.session import Session
from ...session.speed import FULL
from ...view.camera import Camera
from ...view.field.colour_scale import ColourKey, ColourScale
from ...view.field.group_selection import GroupClick
from ...view.field.scene import FieldScene, busiest_part
from ...view.field.selection import add_ring
from ...view.file_preview import show_preview
from ...view.scene import COLOUR_BY, MAP, Choice, Drag, Draggable, GenomeView, KeyEntry, Tool
from . import creature, file_preview
from .brush import TITLE, LandBrush
from .colourings import DIET, SEX
from .genome_view import IslandsGenomeView
from .key import shapes_key, species_key
from .labels import draw_names
from .look import HUNTER, Look, look_of_genome
from .palette import Palette
from .powers import Powers
from .renderer import (
    BODIES_ZOOM,
    MARGIN,
    MOST_SHAPED_DOTS,
    IslandsRenderer,
    compile_kernels,
    shows_bodies,
)
from .sights import draw_upheavals, veil_of, veiled
from .terrain import CELL, DEEP_SEA
from .thematic_maps import KILLS, maps_for, recent_kills, thematic_map

HOME = QSizeF(680, 300)
FAR_ZOOM = 0.12  # from which a power is watched, unless the whole map can be seen from nearer
PICKING_RADIUS = 5  # on the screen
SHORTEST_YEAR = 4  # seconds; a faster year is drawn with no seasons, so that snow does not flash
SHORTEST_SHOWER = 0.4  # seconds; a shorter one is not drawn, for the same reason
KILLS_SECONDS = 1  # between two updates of the map of kills, while playing
WAYS_OF_MOVING = {"land": "", "shore": "wading ", "sea": "swimming ", "air": "flying "}
CARRIED_SIDE = 44  # of a dragged creature's picture


class IslandsScene(FieldScene):
    renderer: IslandsRenderer
    least_zoom = 0.1  # from further off there is a creature under every pixel
    move_edit = Move

    def __init__(self, session: Session) -> None:
        params = session.frame.params
        renderer = IslandsRenderer(session.frame.view, params.genetics)
        super().__init__(session, renderer, renderer.terrain.rect)
        self.traits = [
            gene for gene in GENES if not gene.switch or is_switched_on(params, gene.switch)
        ]
        session.selection.locus_chosen.connect(self._colour_by_locus)
        self.brush = LandBrush(session, self.update)
        self.powers = Powers(self, self._stand_back)
        self.tool_changed.connect(self.powers.show_tool)
        self.name_boxes: dict[str, QRectF] = {}  # of the islands, as last drawn
        self._map_name, self._kills, self._next_kills = "", np.empty((0, 3)), 0.0
        self.setBackgroundBrush(DEEP_SEA)
        self._open_powers = action(
            self,
            "P&owers",
            self.palette_requested.emit,
            help="Send a meteor, raise a volcano, change the climate or the sea, or add creatures",
            icon="meteor",
            key="P",
        )
        self._begin_again = action(
            self,
            "Start from the &Ancestor",
            partial(self.world_requested.emit, session.world.name),
            help="Begin on a new map, with one species of grazer",
            icon="sprout-outline",
        )
        self._begin_again.setEnabled(not session.origin.briefing.handout)  # it would close it

    @property
    def view(self) -> View:
        return self.renderer.view

    # Drawing

    compile_kernels = staticmethod(compile_kernels)

    def show_frame(self, frame: Frame) -> None:
        super().show_frame(frame)
        rate = self.session.pace.rate
        too_fast = rate * SHORTEST_YEAR > frame.params.year_length
        season_warmth = 0 if too_fast else frame.view.season_warmth
        self.renderer.season_warmth = season_warmth - frame.view.chill
        self.renderer.shows_showers = rate * SHORTEST_SHOWER <= frame.params.shower_length
        if (sea := veiled(DEEP_SEA, veil_of(frame.view))) != self.backgroundBrush().color():
            self.setBackgroundBrush(sea)
        if self._map_name:
            self._show_map()
        self.powers.keep_pace(frame.step)

    def animate(self, seconds: float) -> None:
        moved = self.session.playing and self.renderer.motion.advance(seconds)
        # At full speed the next frame has other creatures, so this one is not worth finishing.
        unfinished = not self.renderer.cache.complete and self.session.pace != FULL
        if moved or unfinished or not self.renderer.ground_complete:
            self.renderer.cache.complete = self.renderer.ground_complete = True
            self.update()

    def _draw_overlay(self, painter: QPainter, part: QRectF, outlines: QPainterPath) -> None:
        zoom, motion = painter.worldTransform().m11(), self.renderer.motion
        draw_upheavals(painter, self.view, self.view.turn - 1 + motion.progress)
        is_exported = isinstance(painter.device(), QImage)
        has_names = self.renderer.names and (zoom < BODIES_ZOOM or is_exported)
        named = self.view.geography.islands if has_names else ()
        in_lesson = self.session.origin.briefing.is_lesson  # pupils count the creatures
        self.name_boxes = draw_names(painter, named, self.sceneRect() & self._visible, in_lesson)
        self.brush.draw_preview(painter)
        self.powers.add_outlines(outlines)
        if (id := self.session.selection.id) and (at := self.position_of(id)) is not None:
            add_ring(outlines, at, 0.6 * motion.lengths(motion.rows_of(np.array([id])))[0], zoom)
        for place in self.brush.places[-1:]:
            outlines.addEllipse(place, self.brush.radius, self.brush.radius)

    def home(self) -> QRectF:
        """The part with the best mixture of walkers, swimmers, fliers and hunters."""
        creatures = self.view.creatures
        if not len(creatures.id):
            return self.sceneRect()
        swims, flies = creatures.habitat == AT_SEA, creatures.habitat == IN_AIR
        kinds = np.array([~(swims | flies), swims, flies, creatures.diet == HUNTER], float)
        part = busiest_part(self.sceneRect(), HOME, creatures.x, creatures.y, kinds)
        rows = self.renderer.motion.rows_in(part)
        x, y = creatures.x[rows], creatures.y[rows]
        part.moveCenter(QPointF(float(x.min() + x.max()), float(y.min() + y.max())) / 2)
        return part

    # The mouse

    def _grab(self, at: QPointF) -> Drag | Draggable | None:
        if name := self._name_at(at):
            return GroupClick(self.session, Region(name))
        row = self._row_at(at)
        if row is None:
            return None
        look = self.renderer.looks(np.array([row]))[0]
        id = int(self.view.creatures.id[row])
        return Draggable(id, lambda: _portrait(look, CARRIED_SIDE, self._ratio))

    def hover(self, at: QPointF | None) -> str:
        self.powers.point(at)
        if at is None:
            return ""
        if name := self._name_at(at):
            return f"Click to select all who live on {name}"
        view, row = self.view, self._row_at(at)
        if row is None:
            return self._describe_place(at)
        creatures = view.creatures
        way = WAYS_OF_MOVING[HABITATS[creatures.habitat[row]]]
        return (
            f"{view.names[creatures.species[row]]}, a {way}{diet_name(creatures.diet[row])}\n"
            f"creature {creatures.id[row]}, {counted(int(creatures.age[row]), 'turn')} old\n"
            f"energy {creatures.energy[row]:,.0f}" + ", digesting" * bool(creatures.digesting[row])
        )

    def take_file(self, path: Path) -> bool:
        if path.suffix.lower() not in SUFFIXES and not is_elevation(path):
            return False
        self._make_map(path)
        return True

    # The rest of the window

    def tools(self) -> list[Tool]:
        help = "Drag to change the land, in the way that is chosen in the palette"
        boxing = "Drag a box to see who lives there. With the pointer, hold Shift"
        return [
            Tool(TITLE, "brush", help, self.brush.press, "B", in_toolbar=False),
            Tool("Select a place", "selection-drag", boxing, self.box_selector.press, "M"),
            *self.powers.tools(),
        ]

    def choices(self) -> dict[str, Choice]:
        colours = super().choices()[COLOUR_BY]
        params = self.session.frame.params
        loci = [it for it in NAMED_LOCI if params.is_diploid and is_switched_on(params, it.switch)]
        options = {**colours.options, **{locus.name: locus.meaning for locus in loci}}
        titles = {**colours.titles, **{locus.name: f"Genotype at {locus.name}" for locus in loci}}
        options[DIET] = "Grazers, scavengers and hunters, by what each has eaten"
        if self.renderer.has_sexes:
            options[SEX] = "Females and males. A male also has horns"
        maps = Choice(maps_for(params), self.map_by)
        return {COLOUR_BY: Choice(options, self.colour_by, titles), MAP: maps}

    def map_by(self, name: str) -> None:
        self._map_name, self._next_kills = name, 0.0
        self._show_map()

    def commands(self) -> list[QAction]:
        return [
            self._open_powers,
            self._begin_again,
            action(
                self,
                "Make the &Map from a File…",
                self._choose_file,
                help="From a picture or an elevation file. The ancestor lands on the new map",
            ),
        ]

    def buttons(self) -> list[QAction]:
        return [self._open_powers, self._begin_again]

    def overlays(self) -> list[QAction]:
        help = "Name the islands when the map is seen from afar"
        return [self._switch("names", "Island &Names", help)]

    def panel(self) -> QWidget:
        return Palette(self, self.powers, self.brush)

    def genome_view(self) -> GenomeView:
        return IslandsGenomeView(self.session)

    def key(self, side: int) -> list[KeyEntry]:
        renderer = self.renderer
        rows = renderer.motion.rows_in(self._visible)
        species = [] if renderer.gene else species_key(renderer, rows, side)
        drawn = len(renderer.motion.rows_in(self._visible, MARGIN))
        has_shapes = 0 < drawn <= MOST_SHAPED_DOTS and not shows_bodies(self._zoom, drawn)
        return species + (shapes_key(side) if has_shapes else [])

    def portrait(self, genome: str | None, detail: Any, side: int, ratio: float) -> QPixmap | None:
        if genome is None:
            return None
        hue = usual_hue(FORM.read(genome)) if detail is None else detail.hue
        form = detail.form if isinstance(detail, Typical) else ()
        look = look_of_genome(genome, hue, self.renderer.is_diploid, form)
        if isinstance(detail, Typical) and self.renderer.has_sexes:
            look = look._replace(is_male=True)  # as only a male shows the species' ornament
        return _portrait(look, side, ratio)

    def headline(self, frame: Frame) -> str:
        view: View = frame.view
        season = "Dust" if view.chill else view.season.capitalize()
        # With no seasons, a count of years would suggest a yearly cause for whatever cycles.
        year = f"Year {view.year:,}" if view.season else ""
        return " · ".join(filter(None, (year, season)))

    def status(self, frame: Frame) -> str:
        creatures, species, hunters = (
            int(frame.metrics[name]) for name in ("creatures", "species", "hunters")
        )
        return (
            f"{counted(creatures, 'creature')} · {species:,} species · {counted(hunters, 'hunter')}"
        )

    def _stand_back(self) -> None:
        """Zoom out to the whole map, or to as much of a huge one as still shows its creatures."""
        for view in self.views():
            if isinstance(view, Camera) and view.zoom > FAR_ZOOM:
                self.session.selection.following = False
                view.zoom_by(FAR_ZOOM / view.zoom)

    def _has_key(self) -> bool:
        return bool(self._map_name) or super()._has_key()

    def _scales(self) -> list[ColourScale | ColourKey]:
        shown, found = self.renderer.thematic_map, self.renderer.categories()
        return [*([shown.scale] if shown else []), *([found[1]] if found else super()._scales())]

    def _colour_by_locus(self) -> None:
        """Colour by the chosen locus if it is a named one, and otherwise by its gene."""
        for locus in LOCI:
            if locus.name == self.session.selection.locus:
                self.choosing_colours.emit(locus.gene or locus.name)

    def _show_map(self) -> None:
        def show(kills: NDArray[np.float64]) -> None:
            self._kills = kills
            if shiboken6.isValid(self):
                self.renderer.show_map(thematic_map(self._map_name, self.view, kills))
                self.update()

        if self._map_name != KILLS:
            show(self._kills)
        elif not self.session.playing or monotonic() > self._next_kills:
            self._next_kills = monotonic() + KILLS_SECONDS
            self.session.ask(recent_kills, show)

    def _name_at(self, at: QPointF) -> str:
        return next((name for name, box in self.name_boxes.items() if box.contains(at)), "")

    def _row_at(self, at: QPointF) -> int | None:
        if self._zoom < self.least_zoom:
            return None
        return self.renderer.motion.row_at(at, PICKING_RADIUS / self._zoom)

    def _describe_place(self, at: QPointF) -> str:
        view, land = self.view, self.view.geography
        cell = int(at.y() // CELL), int(at.x() // CELL)
        if not all(0 <= index < side for index, side in zip(cell, land.height.shape, strict=True)):
            return ""
        if land.height[cell] <= 0:
            sea = f"Sea, {-land.height[cell]:,} m deep"
            if land.sea_ice[cell]:
                return f"{sea}\nfrozen, so no seaweed grows"
            return sea + f"\nseaweed {1 - view.grazed[cell]:.0%}" * bool(land.seaweed[cell])
        place = f"{land.islands[land.island[cell]].name}, {land.height[cell]:,} m"
        if land.cliff[cell]:
            return f"{place}\ncliffs, which cannot be crossed on foot"
        trees = f"\ntrees {land.trees[cell]:.1f} m tall, leaves {1 - view.browsed[cell]:.0%}"
        warmth = land.warmth[cell] + view.season_warmth - view.chill
        return (
            f"{place}\n{round(warmth)} °C, "
            f"moisture {land.moisture[cell]} of 100\nforage {1 - view.grazed[cell]:.0%}"
        ) + trees * bool(land.trees[cell])

    def _choose_file(self) -> None:
        kind = "Pictures and elevation files"
        if path := choose_open(self.views()[0], file_preview.TITLE, kind, list(SUFFIXES)):
            self._make_map(path)

    def _make_map(self, path: Path) -> None:
        session = self.session

        def show(ids: list[int]) -> None:
            session.show_status(f"Made the map from {path.name}. Undo brings back the old one.")
            if shiboken6.isValid(self):
                session.look_requested.emit(self.home().center().x(), self.home().center().y())

        make = partial(file_preview.MapPreview, path, session.frame.params, self.view.geography)
        window = self.views()[0].window()
        show_preview(window, session, path, make, lambda edits: session.edit(*edits, then=show))

    def _show_selection(self) -> None:
        ids = np.sort(np.fromiter(self.session.selection.highlighted, np.int64))
        self.renderer.highlighted = ids if self.session.selection.group else None
        self.update()


def _portrait(look: Look, side: int, ratio: float) -> QPixmap:
    picture = QPixmap.fromImage(creature.portrait(look, round(side * ratio)))
    picture.setDevicePixelRatio(ratio)
    return picture


SCENE = IslandsScene
