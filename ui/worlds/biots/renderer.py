"""Draw part of the field: as sprites when zoomed in, and as coloured dots when zoomed out."""

import math

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF, QSize
from PySide6.QtGui import QColor, QImage

from sandbox.worlds.biots.model import kinds
from sandbox.worlds.biots.model.kinds import HEADING_COUNT, SPECIES_COUNT
from sandbox.worlds.biots.observe.reporting import TRAITS
from sandbox.worlds.biots.observe.view import ALOFT, ASLEEP, EATING, PLAIN, Things, View

from ...view.field.colour_scale import ColourScale
from ...view.field.motion import LONGEST_GLIDE, Floats, Motion, Poses, Rows, find
from ...view.field.scene import FieldRenderer
from ...view.field.selection import DIMMED_OPACITY
from ...view.field.surface import Stamps, stamps
from . import sprite_table
from .seasons import SeasonBlend, ground, ground_mix
from .sprite_surface import SpriteSurface
from .sprite_table import DOT_COLOURS, DOT_WIDTHS, DRAWING_ORDER, HUES, RADII, SPRITE_IDS, VARIANTS
from .tool_state import ToolState, no_ids

# Zooms, in screen px per field px. Between the first two, dots fade into sprites.
DOTS_ZOOM, SPRITES_ZOOM, DETAIL_ZOOM = 0.11, 0.15, 0.3
MOST_SPRITES = 40_000  # in view; a denser crowd is drawn as dots at any zoom
MOST_WEDGES = 1_000
MARGIN = 160  # px beyond a part, from which a thing can reach or glide into it

NEWBORN_SIZE, GROWING_TURNS = 0.8, 40
STRENGTHS = (0, 100, 400, 1000)
STRENGTH_SIZES = (0.88, 1, 1.25, 1.45)  # the stronger are drawn larger
PERCH, PERCHED_SIZE = 9, 0.72  # a biot in a tree is drawn this many px higher, and smaller
LOAD_GAP, LOAD_SIZE = 3, 0.75  # a load is drawn this many px ahead of the nose
WIGGLE, WIGGLE_RATE = 0.12, 9  # an eating biot wiggles by this angle, at this rate (radians)
TREE_VARIETY = 0.08  # trees vary in size by this share
SNORE_PATCH = 64  # px; sleepers in one square of this side share a sleep symbol
ERASED_OPACITY, PENDING_OPACITY = 0.25, 0.75
FAR_SCENERY_OPACITY = 0.6
FINDABLE_DOT = 4  # screen px
DOT_RIM = np.array([QColor("#FFFFFF").rgb()])
# Creatures are set off from the trees, and more so from further out.
SET_OFF_ZOOMS = (SPRITES_ZOOM, 0.6, 1)
SCENERY_OPACITIES, BACKING_OPACITIES = (0.5, 0.75, 1), (1, 0.85, 0.7)
LEAST_CREATURE_ZOOM = 0.45  # further out they keep the size that they have here, if there is room
CREATURE_ROOM = 60  # px
CLEAR_GAP = 3  # dots stand out from each other when they are this many widths apart
HIGHLIGHT_DOT = np.array([QColor("#2E2433").rgb()]), np.array([QColor("#FFE14D").rgb()])

# Remains lie on the ground; the other marks rise over the creatures.
LYING = np.isin(range(len(kinds.MARKS)), (kinds.GRAVESTONE, kinds.CRACKED_ROCK, kinds.DEAD_WOOD))
MARK_LIVES = np.where(LYING, 18, 10)  # turns
MARK_LIVES[kinds.BITE] = 6
MARK_LIFT, MARK_RISE = 14, 12  # px
FRAMES_A_SECOND = 7  # of walking


class BiotsMotion(Motion[View]):
    """Where the things of Biots are drawn, and which of them is under the pointer."""

    @property
    def things(self) -> Things:
        return self.view.things

    def angles(self, rows: Rows) -> NDArray[np.floating]:
        headings = np.where(self.things.kind[rows] < SPECIES_COUNT, self.things.heading[rows], 0)
        return headings * (math.tau / HEADING_COUNT)

    def strides(self, rows: Rows, poses: Poses) -> NDArray[np.int64]:
        """Which of its two walking pictures each thing shows."""
        return (self.view.things.id[rows] + poses.moving * int(self.clock * FRAMES_A_SECOND)) % 2

    def row_at(self, at: QPointF) -> int | None:
        """The row of the thing under a point: the nearest one in the top layer."""
        rows = self.rows_in(QRectF(at, at), LONGEST_GLIDE)
        poses, kind = self.poses(rows), self.view.things.kind[rows]
        distance = np.hypot(poses.x - at.x(), poses.y - at.y())
        hits = np.flatnonzero(distance <= RADII[kind])
        if not len(hits):
            return None
        top = min(hits, key=lambda hit: (-int(DRAWING_ORDER[kind[hit]]), distance[hit]))
        return int(rows[top])


class BiotsRenderer(FieldRenderer[View]):
    motion: BiotsMotion

    def __init__(self, view: View, tool_state: ToolState) -> None:
        self.motion, self.season_blend = BiotsMotion(view), SeasonBlend(view)
        self.tool_state = tool_state
        self.by_lineage, self.wedges, self.marks = False, False, True
        self.selected, self.highlighted = no_ids(), no_ids()

    def picture(
        self, corner: QPointF, size: QSize, zoom: float, ratio: float, *, exact: bool
    ) -> QImage:
        surface = self._surface(corner, size, zoom * ratio)
        part = QRectF(corner, size.toSizeF() / surface.scale)
        nearness = min(max((zoom - DOTS_ZOOM) / (SPRITES_ZOOM - DOTS_ZOOM), 0), 1)
        rows = self.motion.rows_in(part, MARGIN) if nearness else np.empty(0, np.intp)
        if len(rows) > MOST_SPRITES:
            nearness = 0
        if nearness < 1:
            self._draw_dots(surface, rows if nearness else slice(None), ratio, 1 - nearness)
            self._draw_highlighted_dots(surface, ratio)
        if nearness:
            for layer in self._layers(rows, part, zoom):
                layer["opacity"] *= nearness
                surface.stamp(layer)
        surface.stamp(self._pending_stamps())
        return surface.image

    def gene_scale(self) -> ColourScale | None:
        trait = next((each for each in TRAITS if each.name == self.gene), None)
        return ColourScale.for_gene(trait.title, self.view.traits[self.gene]) if trait else None

    def _gene_pens(self, scale: ColourScale) -> NDArray[np.uint16]:
        """Each thing's index into the scale's colours."""
        pens = np.zeros(len(self.view.things.id), np.uint16)
        pens[self.view.bearers] = scale.pens(self.view.traits[self.gene])
        return pens

    def minimap(self, size: QSize) -> QImage:
        surface = self._surface(QPointF(), size, size.width() / self.view.width)
        self._draw_dots(surface, slice(None), 1, 1)
        return surface.image

    def poses(self, rows: Rows) -> Poses:
        """The poses to draw. A group that is being dragged is drawn at its destination."""
        poses, shift = self.motion.poses(rows), self.tool_state.pending_edit.shift
        if shift.isNull():
            return poses
        _, held = find(self.tool_state.group, self.view.things.id[rows])
        return poses._replace(x=poses.x + held * shift.x(), y=poses.y + held * shift.y())

    @property
    def _gap(self) -> float:
        """The mean distance between creatures, in the field's px."""
        return math.sqrt(self.view.width * self.view.height / max(1, self.view.biots))

    def _surface(self, corner: QPointF, size: QSize, scale: float) -> SpriteSurface:
        left, top, mix = corner.x(), corner.y(), ground_mix(self.view, self.season_blend.mix)
        return SpriteSurface(ground(size, left, top, scale, mix), left, top, scale)

    # Zoomed out

    def _draw_dots(
        self, surface: SpriteSurface, rows: Rows | slice, ratio: float, opacity: float
    ) -> None:
        things = self.view.things
        x, y, kind = things.x[rows], things.y[rows], things.kind[rows]
        colours, widths = DOT_COLOURS[self.season_blend.mix.argmax()], DOT_WIDTHS * surface.scale
        gap, width = self._gap * surface.scale, self._dot_width(surface, ratio)
        widths[:SPECIES_COUNT] = 0
        surface.dot(x, y, kind, colours, widths, opacity * FAR_SCENERY_OPACITY)
        biots = np.flatnonzero(kind < SPECIES_COUNT)
        if scale := self.gene_scale():
            pens, colours = self._gene_pens(scale)[rows][biots], scale.colours
        elif self.by_lineage:
            pens, colours = things.hue[rows][biots] % len(HUES), HUES
        else:
            pens = kind[biots].astype(np.uint16)
        # Where they are many, each is faint, so that their colours blend and do not sparkle.
        opacity *= min(1, gap / ratio / CLEAR_GAP)
        opacity *= DIMMED_OPACITY if len(self.highlighted) else 1
        rim = width + 2 * round(ratio)
        if gap >= CLEAR_GAP * rim:
            surface.dot(x[biots], y[biots], np.zeros_like(pens), DOT_RIM, rim, opacity)
        surface.dot(x[biots], y[biots], pens, colours, width, opacity)

    def _dot_width(self, surface: SpriteSurface, ratio: float) -> int:
        """The width of a creature's dot, which is larger where creatures are few."""
        findable = min(max(ratio, self._gap * surface.scale / CLEAR_GAP), FINDABLE_DOT * ratio)
        return round(max(float(DOT_WIDTHS[0]) * surface.scale, findable))

    def _draw_highlighted_dots(self, surface: SpriteSurface, ratio: float) -> None:
        things = self.view.things
        rows = self.motion.rows_of(np.union1d(self.highlighted, self.tool_state.group))
        width = self._dot_width(surface, ratio) + ratio
        for colour, rim in zip(HIGHLIGHT_DOT, (2, 0), strict=True):
            surface.dot(things.x[rows], things.y[rows], np.zeros_like(rows), colour, width + rim)

    # Zoomed in

    def _layers(self, rows: Rows, part: QRectF, zoom: float) -> list[Stamps]:
        """All the stamps of a part, from the ground up."""
        things, detailed = self.view.things, zoom >= DETAIL_ZOOM
        if not self.tool_state.pending_edit.shift.isNull():
            rows = np.union1d(rows, self.motion.rows_of(self.tool_state.group))
        if detailed:  # a tree hides the one behind it
            depth = things.y[rows] * (things.kind[rows] >= SPECIES_COUNT)
            rows = rows[np.argsort(depth, stable=True)]
        rows = rows[np.argsort(DRAWING_ORDER[things.kind[rows]], stable=True)]
        thing_stamps = self._thing_stamps(rows)
        first = len(rows) - np.count_nonzero(things.kind[rows] < SPECIES_COUNT)
        scenery, biots = thing_stamps[:first], thing_stamps[first:]
        enlarged = max(1, min(LEAST_CREATURE_ZOOM / zoom, self._gap / CREATURE_ROOM))
        biots["size"] *= enlarged
        scenery["opacity"] *= np.interp(zoom, SET_OFF_ZOOMS, SCENERY_OPACITIES)
        below = [self._halos(rows[:first], scenery, 1), scenery, self._wedges(rows[first:], biots)]
        below += [self._backings(biots, zoom), self._halos(rows[first:], biots, enlarged)]
        if not detailed:
            return [*below, biots]
        loads = self._loads(rows, thing_stamps)
        boughs = self._boughs(rows[first:], biots)
        lying, rising = self._marks(part)
        traits, snores = self._traits(rows[first:], biots), self._snores(rows[first:], biots)
        return [lying, *below, boughs, biots, *traits, loads, snores, rising]

    def _thing_stamps(self, rows: Rows) -> Stamps:
        things, poses = self.view.things, self.poses(rows)
        ids, kind, age = things.id[rows], things.kind[rows], things.age[rows]
        alive = kind < SPECIES_COUNT
        third = np.clip(age * VARIANTS // np.maximum(things.max_age[rows], 1), 0, VARIANTS - 1)
        variant = np.where(alive, self.motion.strides(rows, poses), third)
        sprite_id = SPRITE_IDS[kind, things.look[rows], self.season_blend.seasons_of(ids), variant]
        grown = np.where(alive, np.minimum(age / GROWING_TURNS, 1), 1)
        size = NEWBORN_SIZE + (1 - NEWBORN_SIZE) * grown
        is_tree = DRAWING_ORDER[kind] == DRAWING_ORDER[kinds.PINE]
        size += is_tree * (ids % 5 / 2 - 1) * TREE_VARIETY
        size *= np.where(alive, np.interp(things.strength[rows], STRENGTHS, STRENGTH_SIZES), 1)
        aloft = things.look[rows] == ALOFT
        size[aloft] *= PERCHED_SIZE
        made = stamps(sprite_id, poses.x, poses.y - PERCH * aloft, angle=poses.angle, size=size)
        eaters = np.flatnonzero(things.look[rows] == EATING)
        made["angle"][eaters] += WIGGLE * np.sin(self.motion.clock * WIGGLE_RATE + ids[eaters])
        if scale := self.gene_scale():
            made["tint"] = scale.colours[self._gene_pens(scale)[rows]] * alive
        elif self.by_lineage:
            made["tint"] = HUES[things.hue[rows] % len(HUES)] * (alive | (kind == kinds.EGG))
        if len(self.highlighted):
            made["opacity"][alive & ~find(self.highlighted, ids)[1]] = DIMMED_OPACITY
        made["opacity"][find(self.tool_state.pending_edit.to_erase, ids)[1]] = ERASED_OPACITY
        return made

    def _traits(self, rows: Rows, biots: Stamps) -> list[Stamps]:
        things, layers = self.view.things, []
        shown = things.shown[rows] * (things.look[rows] != ASLEEP)
        for bit, (name, sprite_id) in enumerate(sprite_table.WORN.items()):
            wearers = np.flatnonzero(shown >> bit & 1)
            worn = biots[wearers]
            worn["sprite_id"], worn["tint"] = sprite_id, 0
            if name in sprite_table.AT_THE_NOSE:
                worn["x"], worn["y"] = _ahead(worn, sprite_table.NOSES[things.kind[rows[wearers]]])
            layers.append(worn)
        return layers

    def _loads(self, rows: Rows, thing_stamps: Stamps) -> Stamps:
        """Hide the carried things in `thing_stamps`, and return them at their carriers."""
        things, carried = self.view.things, self.view.loads
        if not len(carried.load):
            return thing_stamps[:0]
        by_id = np.argsort(rows)
        (carriers, seen), (held, also_seen) = (find(things.id[rows[by_id]], ids) for ids in carried)
        carriers, held = by_id[carriers[seen & also_seen]], by_id[held[seen & also_seen]]
        loads, kind = thing_stamps[held], things.kind[rows[carriers]]
        awake = things.look[rows[carriers]] != ASLEEP
        reach = np.where(awake, sprite_table.NOSES[kind] + LOAD_GAP, RADII[kind])
        loads["x"], loads["y"] = _ahead(thing_stamps[carriers], reach)
        loads["size"], thing_stamps["opacity"][held] = LOAD_SIZE, 0
        return loads

    def _boughs(self, rows: Rows, biots: Stamps) -> Stamps:
        climbers = biots[self.view.things.look[rows] == ALOFT]
        return stamps(sprite_table.BOUGH, climbers["x"], climbers["y"], opacity=climbers["opacity"])

    def _backings(self, biots: Stamps, zoom: float) -> Stamps:
        """A pale disc under each creature, except in a crowd, where they would hide the ground."""
        opacity = np.interp(zoom, SET_OFF_ZOOMS, BACKING_OPACITIES)
        backed = biots if self._gap > CREATURE_ROOM else biots[:0]
        made = stamps(sprite_table.BACKING, backed["x"], backed["y"], size=backed["size"])
        made["opacity"] = opacity * backed["opacity"] ** 2
        return made

    def _halos(self, rows: Rows, thing_stamps: Stamps, size: float) -> Stamps:
        ids = self.view.things.id[rows]
        chosen = find(self.highlighted, ids)[1] | find(self.tool_state.group, ids)[1]
        sizes = RADII[self.view.things.kind[rows[chosen]]] / RADII[0]
        x, y = thing_stamps["x"][chosen], thing_stamps["y"][chosen]
        return stamps(sprite_table.HALO, x, y, size=sizes * size)

    def _wedges(self, rows: Rows, biots: Stamps) -> Stamps:
        things = self.view.things
        everyone = self.wedges and len(rows) <= MOST_WEDGES
        shown = find(self.selected, things.id[rows])[1] | everyone
        viewers, sizes = biots[shown], things.sight[rows[shown]] / sprite_table.WEDGE_DEPTH
        return stamps(
            sprite_table.WEDGES, viewers["x"], viewers["y"], angle=viewers["angle"], size=sizes
        )

    def _snores(self, rows: Rows, biots: Stamps) -> Stamps:
        sleepers = biots[self.view.things.look[rows] == ASLEEP]
        patch = sleepers["x"] // SNORE_PATCH + 1j * (sleepers["y"] // SNORE_PATCH)
        sleepers = sleepers[np.unique(patch, return_index=True)[1]]
        breath = np.sin(self.motion.clock * 2.5 + sleepers["x"])
        x, y = sleepers["x"] + 12, sleepers["y"] - 13 - 1.5 * breath
        return stamps(
            sprite_table.SNORE, x, y, size=0.8 + 0.08 * breath, opacity=sleepers["opacity"]
        )

    def _marks(self, part: QRectF) -> tuple[Stamps, Stamps]:
        marks, reach = self.view.marks, part.width() + part.height() + MARGIN
        near = abs(marks.x - part.center().x()) + abs(marks.y - part.center().y()) < reach / 2
        kind, turn, x, y = (column[near & self.marks] for column in marks)
        turns = self.view.turn - turn + self.motion.progress
        spent, lying = turns / MARK_LIVES[kind], LYING[kind]
        made = stamps(
            sprite_table.MARK_SPRITE_IDS[kind],
            x,
            y - ~lying * (MARK_LIFT + MARK_RISE * spent),
            size=np.minimum(0.4 + 0.6 * turns, 1),
            opacity=np.clip(3 * (1 - spent), 0, 1),
        )
        return made[lying], made[~lying]

    def _pending_stamps(self) -> Stamps:
        pending_edit = self.tool_state.pending_edit
        x, y = np.reshape(pending_edit.places, (-1, 2)).T
        sprite_id = SPRITE_IDS[pending_edit.kind, PLAIN, self.season_blend.mix.argmax(), 0]
        return stamps(sprite_id, x, y, opacity=PENDING_OPACITY)


def _ahead(biots: Stamps, px: Floats) -> tuple[Floats, Floats]:
    """The point `px` ahead of each biot, allowing for its angle and size."""
    reach = px * biots["size"]
    return biots["x"] + reach * np.sin(biots["angle"]), biots["y"] - reach * np.cos(biots["angle"])
