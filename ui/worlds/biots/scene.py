"""The Biots field in the window."""

from functools import partial
from itertools import chain
from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QAction, QImage, QPainter, QPainterPath, QPixmap
from PySide6.QtWidgets import QWidget

from sandbox.kit.edits import Place, Remove
from sandbox.util.text import counted
from sandbox.worlds.biots.editing.edits import Move, Scatter
from sandbox.worlds.biots.model.genome import read_genome
from sandbox.worlds.biots.model.kinds import (
    APPLE_TREE,
    KINDS,
    PINE,
    ROCK,
    SEASONS,
    SPECIES_COUNT,
    SUMMER,
    TREES,
)
from sandbox.worlds.biots.model.params import USUAL_HEIGHT, USUAL_WIDTH
from sandbox.worlds.biots.observe.reporting import TRAITS
from sandbox.worlds.biots.observe.view import LOOKS, PLAIN, Things, View

from ...common import sprites
from ...common.drag_data import DragData
from ...common.widgets import action
from ...session.frame import Frame
from ...session.session import Session
from ...view.field.ready_mades import ReadyMades
from ...view.field.scene import FieldScene, busiest_part
from ...view.field.surface import compile_kernels
from ...view.scene import Drag, Draggable, GenomeView, KeyEntry, Shade, Tool
from . import seasons
from .genome_view import BiotsGenomeView
from .overlay import TAGS, Tag, draw_overlay
from .palette import Palette
from .renderer import DOTS_ZOOM, MOST_SPRITES, SPRITES_ZOOM, BiotsRenderer
from .sprite_surface import atlas_tasks
from .sprite_table import DOT_COLOURS, portrait_of, sprite_of
from .tool_state import ToolState, no_ids
from .tools import Toolbox

HOME = QSizeF(720, 380)


class BiotsScene(FieldScene):
    renderer: BiotsRenderer
    traits = TRAITS
    least_zoom = DOTS_ZOOM
    move_edit = Move
    introduction = (
        "Each creature follows rules that it inherited. The nine species are body forms, which "
        "one mutation can swap. The edges of the field wrap round."
    )

    def __init__(self, session: Session) -> None:
        view, tool_state = session.frame.view, ToolState()
        field = QRectF(0, 0, view.width, view.height)
        super().__init__(session, BiotsRenderer(view, tool_state), field)
        self.tool_state = tool_state
        self.toolbox = Toolbox(session, self.renderer, self._tool_state_changed)
        self.tasks = chain(seasons.tile_tasks(), atlas_tasks())
        self._tags: list[Tag] = []
        self._remove = action(
            self,
            "Remove the Selected &Things",
            partial(self.toolbox.edit_group, Remove),
            help="Remove everything chosen with Select many",
            key="Del",
        )
        self._remove.setEnabled(False)

    @property
    def view(self) -> View:
        return self.renderer.view

    # Drawing

    compile_kernels = staticmethod(compile_kernels)

    def show_frame(self, frame: Frame) -> None:
        super().show_frame(frame)
        self.setSceneRect(0, 0, frame.view.width, frame.view.height)
        self._tool_state_changed()

    def _jump(self, view: View) -> None:
        super()._jump(view)
        self.renderer.season_blend.settle(view)

    def animate(self, seconds: float) -> None:
        next(self.tasks, None)
        if self.session.playing:
            blend, before = self.renderer.season_blend, self.renderer.season_blend.mix
            blend.follow(self.view, seconds)
            if self.renderer.motion.advance(seconds) or not np.array_equal(blend.mix, before):
                self.update()

    def _draw_overlay(self, painter: QPainter, part: QRectF, outlines: QPainterPath) -> None:
        draw_overlay(painter, self.renderer, part, self._tags)

    def home(self) -> QRectF:
        """The first view: the part with the most creatures and trees, or all of a small pen."""
        view, field = self.view, self.sceneRect()
        small = view.width <= USUAL_WIDTH and view.height <= USUAL_HEIGHT
        if view.manna and small and ROCK in view.things.kind:
            return field
        things = view.things
        worth = (things.kind < SPECIES_COUNT) + 0.1 * (TREES >> things.kind.astype(int) & 1)
        return busiest_part(field, HOME, things.x, things.y, worth)

    # The mouse

    def _grab(self, at: QPointF) -> Drag | Draggable | None:
        if held := self.toolbox.hold_group(at):
            return held
        row = self._row_at(at)
        if row is None:
            return None
        self.toolbox.set_group(no_ids())
        things = self.view.things
        sprite = sprite_of(things.kind[row], things.look[row], self.view.season)
        zoom = max(1.0, round(self._zoom, 1))
        return Draggable(int(things.id[row]), lambda: sprites.pixmap(sprite, zoom, self._ratio))

    def _deselect_group(self) -> None:
        self.toolbox.set_group(no_ids())
        super()._deselect_group()

    def hover(self, at: QPointF | None) -> str:
        row = None if at is None else self._row_at(at)
        if row is None:
            return ""
        thing = Things(*(column[row] for column in self.view.things))
        look = "" if thing.look == PLAIN else f", {LOOKS[thing.look]}"
        energy = f"energy {thing.energy:,}" if thing.energy > 0 else ""
        age = f"age {thing.age:,} of {max(thing.max_age, 0):,}" if thing.age else ""
        name = f"{KINDS[thing.kind].capitalize()} {thing.id}{look}"
        return "\n".join(filter(None, (name, energy, age)))

    def drop(self, drag_data: DragData, at: QPointF) -> None:
        if drag_data.kind in KINDS:
            put = self.toolbox.put(KINDS.index(drag_data.kind), [self._place_of(at)])
            self.session.edit(put, then=self.select_first)
        else:
            super().drop(drag_data, at)

    def _place_of(self, at: QPointF) -> Place:
        return self.toolbox.nearest_on_field(at)

    # The rest of the window

    def tools(self) -> list[Tool]:
        return self.toolbox.tools()

    def commands(self) -> list[QAction]:
        help = "Of the kind chosen in the palette"
        one = action(self, "Add &One", partial(self.add, 1), help=help)
        five = action(self, "Add &Five", partial(self.add, 5), help=help)
        return [one, five, self._remove]

    def overlays(self) -> list[QAction]:
        tags = [action(self, tag.title, help=tag.help, checked=False) for tag in TAGS]

        def show_tags() -> None:
            self._tags = [tag for tag, each in zip(TAGS, tags, strict=True) if each.isChecked()]
            self.update()

        for each in tags:
            each.toggled.connect(show_tags)
        switches = (
            ("wedges", "&Sight", "Show each biot's three wedges of sight"),
            (
                "by_lineage",
                "Colour by &Lineage",
                "Relatives share a colour, which each mutation shifts",
            ),
            ("marks", "Event &Marks", "Show a brief symbol at each meal, birth and attack"),
        )
        return [*tags, *(self._switch(*each) for each in switches)]

    def panel(self) -> QWidget:
        return Palette(self.session, self.tool_state, self.add, ReadyMades(self))

    def genome_view(self) -> GenomeView:
        return BiotsGenomeView(self.session)

    def add(self, count: int) -> None:
        """Scatter the chosen kind where it will be seen."""
        part, kind = self._visible & self.sceneRect() or self.sceneRect(), self.tool_state.kind
        middle = self.toolbox.nearest_on_field(part.center())
        radius = round(min(part.width(), part.height()) * 0.45)
        self.session.edit(
            Scatter(KINDS[kind], count, middle, radius, self.tool_state.is_permanent(kind))
        )

    def portrait(self, genome: str | None, detail: Any, side: int, ratio: float) -> QPixmap | None:
        if detail is not None:
            sprite = portrait_of(detail.kind, detail.look, detail.season, detail.body)
        elif genome is not None:
            read = read_genome(genome)
            sprite = portrait_of(read.species, PLAIN, SUMMER, read.body)
        else:
            return None
        return sprites.portrait(sprite, side, ratio)

    def key(self, side: int) -> list[KeyEntry]:
        renderer, season = self.renderer, self.view.season
        kinds = self.view.things.kind[renderer.motion.rows_in(self._visible)]
        counts = np.bincount(kinds, minlength=len(KINDS))[:SPECIES_COUNT]
        is_far = self._zoom < SPRITES_ZOOM or len(kinds) > MOST_SPRITES
        entries = []
        for kind in np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)].tolist():
            pictures = [sprites.portrait(sprite_of(kind, season=season), side, 1).toImage()]
            if is_far and not (renderer.gene or renderer.by_lineage):
                pictures.insert(0, QImage(side // 3, side // 3, QImage.Format.Format_RGB32))
                pictures[0].fill(int(DOT_COLOURS[season][kind]))
            entries.append(KeyEntry(tuple(pictures), KINDS[kind].capitalize(), int(counts[kind])))
        return entries

    def headline(self, frame: Frame) -> str:
        view: View = frame.view
        if view.manna:
            return "Manna"
        year = (view.turn + view.year_start) // (view.season_length * len(SEASONS)) + 1
        return f"{SEASONS[view.season].capitalize()}, year {year:,}"

    def status(self, frame: Frame) -> str:
        view: View = frame.view
        trees = np.count_nonzero((view.things.kind >= APPLE_TREE) & (view.things.kind <= PINE))
        return f"{counted(view.biots, 'biot')} · {counted(int(trees), 'tree')}"

    def shades(self, first: float, last: float) -> list[Shade]:
        return seasons.shades(self.view, first, last)

    def _row_at(self, at: QPointF) -> int | None:
        """The row of the thing under a point. None when zoomed out, so that a drag pans."""
        return self.renderer.motion.row_at(at) if self._zoom > self.least_zoom else None

    def _show_selection(self) -> None:
        selection = self.session.selection
        self.renderer.selected = no_ids() if selection.id is None else np.array([selection.id])
        self.renderer.highlighted = np.sort(np.fromiter(selection.highlighted, np.int64))
        self.update()

    def _tool_state_changed(self) -> None:
        self._remove.setEnabled(len(self.renderer.motion.rows_of(self.tool_state.group)) > 0)
        self.update()


SCENE = BiotsScene
