"""Draws a part of the map: creatures as bodies from near, and as coloured dots from afar."""

import math

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF, QSize
from PySide6.QtGui import QImage, QPainter

from sandbox.worlds.islands.model.genes import GENE_NAMES, GENES
from sandbox.worlds.islands.model.habitats import AT_SEA
from sandbox.worlds.islands.model.params import Genetics
from sandbox.worlds.islands.observe.view import View

from ...view.field import surface as surfaces
from ...view.field.colour_scale import GENE_COLOURS, ColourKey, ColourScale
from ...view.field.motion import Poses, Rows, find
from ...view.field.scene import FieldRenderer
from ...view.field.selection import DIMMED_OPACITY
from ...view.field.surface import Stamps, Surface, power_of_two, stamps
from .anatomy.build import Pose, Setting, Stance
from .anatomy.coats import colours as body_colours
from .colourings import OWN_COLOURS, categories
from .creature_cache import CreatureCache
from .look import GRAZER, GREY, HUNTER, STEPS, USUAL_LENGTH, Look, looks, looks_of
from .motion import BITE_TURNS, IslandsMotion
from .showers import draw_showers
from .sights import veil_of
from .symbols import BURST, BURST_COLOUR, COUNTER, HALO, RIM, WAKE, hue_colours, symbols
from .terrain import CELL, DEEP_SEA, Land, Terrain
from .thematic_maps import ThematicMap

BODIES_ZOOM = 0.55  # in screen px to one of the map's; below it creatures are dots
MOST_BODIES = 2_000  # in view; a denser crowd is drawn as dots at any zoom
MOST_SHAPED_DOTS = 6_000  # in view; more are drawn as plain squares
MOST_HALOS = 100  # a larger group is easy to find, and its halos would hide the land
MARGIN = 70  # px beyond a part, from which a creature can reach or glide into it
LEAST_DOT, MOST_DOT, DOT_WIDTH = 5.5, 8.5, 22  # the first two on the screen, the last on the map
RIM_WIDTH = 1.6  # of the pale disc under a dot, in its widths
SQUARE_WIDTH = 26  # on the map
SQUARE_SHADE = 0.72  # of its colour; having no outline, it is darkened on land and lightened at sea
MOST_SQUARE = 3  # on the screen
TINTED_COAT = 1  # the step of `coat` at which bodies are drawn while a gene colours them
MOST_COVER = 0.24  # of the picture, by squares; a denser crowd is fainter, so that the land shows
NEWBORN_SIZE, GROWING_TURNS = 0.7, 40
LAVA_WARMTH = 40  # in °C, added to the picture of fresh lava
THEMATIC_OPACITY = 0.88
TILE_SECONDS = 0.006  # of a frame, for painting new ground
CARCASS_OPACITY, FAR_DIMMED_OPACITY = 0.5, 0.2
BITE_WIDTH, LEAST_BITE = 20, 11  # on the map, and on the screen
COUNTER_WIDTH, LEAST_COUNTER = 1.75, 17  # in lengths of the body on it, and on the screen
WAKE_WIDTH = 1.7  # in lengths of the swimmer
# At its full height a flier is this much larger, and its shadow falls so many px from it.
FLIER_GROWTH, SHADOW_FALL, SHADOW_OPACITY, BLACK = 0.25, (9, 15), 0.26, 0xFF000000
_BODY = looks()[0]  # all carcasses look alike
_REMAINS = [Stance(Pose.CARCASS, setting) for setting in (Setting.GROUND, Setting.UNDERWATER)]
_STANCES = [Stance(pose, setting) for pose in Pose for setting in Setting]


def compile_kernels() -> None:
    """Compile the drawing kernels by painting a small map. It is safe on any thread."""
    flat = np.ones((2, 2))
    Terrain(Land(flat, flat < 0, flat, flat, flat)).overview(CELL)
    surfaces.compile_kernels()


def shows_bodies(zoom: float, in_view: int) -> bool:
    return zoom >= BODIES_ZOOM and in_view <= MOST_BODIES


class IslandsRenderer(FieldRenderer[View]):
    motion: IslandsMotion

    def __init__(self, view: View, genetics: Genetics) -> None:
        self.is_diploid, self.has_sexes = genetics != "haploid", genetics == "two sexes"
        self.motion, self.cache = IslandsMotion(view), CreatureCache()
        self.highlighted: NDArray[np.int64] | None = None  # the ids of a group, in order
        self.thematic_map: ThematicMap | None = None  # drawn over the land
        self._maps_shown = 0
        self.names = True  # whether the islands are named
        self.ground_complete = True  # no rougher picture stood in since this was last set
        self.season_warmth = view.season_warmth
        self.shows_showers = True
        self._geography = view.geography
        self._terrain = Terrain(_land_of(view))
        self._painted: tuple[View, object, QImage] | None = None
        self._overview: tuple[QSize, QImage] | None = None
        self._sorted: tuple[View, str, tuple[NDArray[np.intp], ColourKey]] | None = None

    @property
    def terrain(self) -> Terrain:
        if self.view.geography is not self._geography:
            self._geography, self._overview = self.view.geography, None
            self._terrain.set_land(_land_of(self.view))
        return self._terrain

    def picture(
        self, corner: QPointF, size: QSize, zoom: float, ratio: float, *, exact: bool
    ) -> QImage:
        part = QRectF(corner, size.toSizeF() / (zoom * ratio))
        surface = Surface(
            self._ground(part, size, exact).copy(), corner.x(), corner.y(), zoom * ratio
        )
        rows = self.motion.rows_in(part, MARGIN)
        if shows_bodies(zoom, len(rows)):
            self._draw_carcasses(surface, part)
            self._draw_bodies(surface, rows, zoom, exact)
        else:
            self._draw_dots(surface, rows, zoom, ratio)
        if len(rows) <= MOST_SHAPED_DOTS:
            self._draw_bites(surface, zoom)
        return surface.image

    def minimap(self, size: QSize) -> QImage:
        terrain = self.terrain
        if self._overview is None or self._overview[0] != size:
            self._overview = size, terrain.overview(max(size.width(), size.height()))
        picture = self._overview[1].convertToFormat(QImage.Format.Format_RGB32).copy()
        surface = Surface(picture, 0, 0, picture.width() / terrain.rect.width())
        count, width = len(self.view.creatures.id), math.ceil(picture.width() / 100)
        width = width if count <= MOST_SHAPED_DOTS else math.ceil(width / 2)
        self._draw_squares(surface, np.arange(0, count, count // MOST_SHAPED_DOTS + 1), width)
        return picture

    def show_map(self, shown: ThematicMap | None) -> None:
        self.thematic_map, self._maps_shown = shown, self._maps_shown + 1

    def gene_scale(self) -> ColourScale | None:
        """The chosen gene's colours. They are fixed, so a value always has the same one."""
        if self.gene not in GENE_NAMES:
            return None
        gene = GENES[GENE_NAMES.index(self.gene)]
        low, high = self.gene_range or (gene.low, gene.high)
        return ColourScale(gene.title, low, high, OWN_COLOURS.get(gene.name, GENE_COLOURS))

    def categories(self) -> tuple[NDArray[np.intp], ColourKey] | None:
        """Each creature's line in the key, and the key, if the colours show a few kinds."""
        if not self.gene or self.gene in GENE_NAMES:
            return None
        if not self._sorted or self._sorted[0] is not self.view or self._sorted[1] != self.gene:
            found = categories(self.gene, self.view.creatures, self.has_sexes)
            self._sorted = self.view, self.gene, found
        return self._sorted[2]

    def looks(self, rows: Rows, hue: int | None = None) -> list[Look]:
        """Work out how these creatures look, in their species' hues unless one is given."""
        living = self.view.creatures
        columns = (each[rows] for each in (living.genes, living.marker, living.copies, living.sex))
        genes, marker, copies, sex = columns
        hues = self._hues(rows) if hue is None else hue
        return looks_of(genes, marker, copies, sex, hues, self.is_diploid)

    def _ground(self, part: QRectF, size: QSize, exact: bool) -> QImage:
        """Paint the ground, or reuse the last picture if it is of the same turn and place."""
        key = (part, size, self.season_warmth, self.shows_showers, self._maps_shown)
        if self._painted is None or self._painted[0] is not self.view or self._painted[1] != key:
            picture, scale = QImage(size, QImage.Format.Format_RGB32), size.width() / part.width()
            picture.fill(DEEP_SEA)
            with QPainter(picture) as painter:
                painter.scale(scale, scale)
                painter.translate(-part.topLeft())
                now = _bareness(self.view), self.season_warmth
                seconds = math.inf if exact else TILE_SECONDS
                is_complete = self.terrain.paint(
                    painter, part, scale, *now, seconds, self.view.browsed
                )
                if (veil := veil_of(self.view)).alpha():
                    painter.fillRect(part, veil)
                if self.thematic_map:
                    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
                    painter.setOpacity(THEMATIC_OPACITY)
                    cells = self.thematic_map.picture(self.view.geography.height > 0)
                    painter.drawImage(self.terrain.rect, cells)
                if self.shows_showers:
                    painter.setClipRect(self.terrain.rect)
                    draw_showers(painter, self.view.showers, part)
            self.ground_complete &= is_complete
            self._painted = self.view, key if is_complete else None, picture
        return self._painted[2]

    def _hues(self, rows: Rows) -> NDArray[np.int64]:
        return self.view.hues[self.view.creatures.species[rows]]

    def _gene_values(self) -> NDArray[np.int16]:
        return self.view.creatures.genes[:, GENE_NAMES.index(self.gene)]

    def _pens(self, rows: Rows) -> tuple[NDArray[np.integer], NDArray[np.int64]]:
        """Each creature's index into a table of colours, and the table."""
        if scale := self.gene_scale():
            return scale.pens(self._gene_values()[rows]), scale.colours
        if found := self.categories():
            return found[0][rows], found[1].colours
        return self._hues(rows), hue_colours()

    def _coat_pens(self, rows: Rows) -> tuple[NDArray[np.integer], NDArray[np.int64]]:
        """The same as `_pens`, for the colours of their bodies."""
        coats = np.digitize(
            self.view.creatures.genes[rows, GENE_NAMES.index("coat")], STEPS["coat"]
        )
        kinds, pens = np.unique(np.c_[self._hues(rows), coats], axis=0, return_inverse=True)
        shades = [body_colours(*kind, self.is_diploid).coat.rgb() for kind in kinds.tolist()]
        return pens.ravel(), np.array(shades, np.int64)

    def _colours(self, rows: Rows) -> NDArray[np.int64]:
        pens, colours = self._pens(rows)
        return colours[pens]

    def _dimmed(self, rows: Rows) -> NDArray[np.bool_]:
        if self.highlighted is None:
            return np.zeros(len(rows), bool)
        return ~find(self.highlighted, self.view.creatures.id[rows])[1]

    # From afar

    def _draw_dots(self, surface: Surface, rows: Rows, zoom: float, ratio: float) -> None:
        creatures = self.view.creatures
        width = min(max(DOT_WIDTH * zoom, LEAST_DOT), MOST_DOT)
        if len(rows) > MOST_SHAPED_DOTS:
            side = min(max(SQUARE_WIDTH * zoom, 1), MOST_SQUARE)
            self._draw_squares(surface, rows, round(side * ratio))
            return
        dimmed = self._dimmed(rows)
        order = np.lexsort((creatures.diet[rows], ~dimmed))
        rows, dimmed = rows[order], dimmed[order]
        poses, diet = self.motion.poses(rows), np.maximum(creatures.diet[rows], 0)
        dots = stamps(
            diet,
            poses.x,
            poses.y,
            angle=poses.angle,
            size=width / zoom * np.where(diet == HUNTER, 1.2, 1),
            opacity=np.where(dimmed, FAR_DIMMED_OPACITY, 1),
            tint=self._colours(rows),
        )
        # A grazer's colour may be that of the trees or the sea. A crowd needs no rims.
        rims = dots[(diet == GRAZER) & (len(rows) <= MOST_BODIES)]
        rims["sprite_id"], rims["tint"], rims["size"] = RIM, 0, RIM_WIDTH * width / zoom
        _draw_symbols(surface, np.concatenate([rims, dots]))

    def _draw_squares(self, surface: Surface, rows: Rows, width: float) -> None:
        creatures, pixels = self.view.creatures, surface.image.width() * surface.image.height()
        groups: list[tuple[Rows, float]] = [(rows, 1)]
        if self.highlighted is not None:
            dimmed = self._dimmed(rows)
            groups = [(rows[dimmed], FAR_DIMMED_OPACITY), (rows[~dimmed], 1)]
        for some, opacity in groups:
            x, y = creatures.x[some].astype(np.int32), creatures.y[some].astype(np.int32)
            pens, colours = self._pens(some)
            if self.in_lesson and not self.gene:  # one colour would pass for one allele
                pens, colours = self._coat_pens(some)
            elif not self.gene:  # other colours must match their key
                pens = pens + len(colours) * (creatures.habitat[some] == AT_SEA)
                colours = np.concatenate([_mixed(colours, 0), _mixed(colours, 255)])
                opacity *= min(1, MOST_COVER * pixels / max(len(some) * width**2, 1))
            surface.dot(x, y, pens, colours, width, opacity)

    # From near

    def _draw_carcasses(self, surface: Surface, part: QRectF) -> None:
        remains, middle = self.view.carcasses, part.center()
        near = abs(remains.x - middle.x()) < part.width() / 2 + MARGIN
        near &= abs(remains.y - middle.y()) < part.height() / 2 + MARGIN
        x, y, size, left = (column[near] for column in remains)
        ids, lengths = self.cache.pictures([_BODY, _BODY], _REMAINS, surface.scale, exact=True)
        id = ids[self.motion.is_over_water(x, y).astype(np.intp)]
        sizes = 0.85 * USUAL_LENGTH * np.sqrt(size / 100) / lengths[0]
        opacity = CARCASS_OPACITY * np.sqrt(np.maximum(left, 0))
        angle = (7 * x + 13 * y) % math.tau
        surface.draw(stamps(id, x, y, angle=angle, size=sizes, opacity=opacity), self.cache.atlas)

    def _draw_bodies(self, surface: Surface, rows: Rows, zoom: float, exact: bool) -> None:
        creatures, motion = self.view.creatures, self.motion
        poses = motion.poses(rows)
        settings = motion.settings(rows, poses)
        order = np.lexsort((creatures.diet[rows], settings))  # upwards, and a hunter over its prey
        rows, settings, poses = rows[order], settings[order], Poses._make(p[order] for p in poses)
        codes = motion.postures(rows, poses, settings) * len(Setting) + settings
        stances, dimmed = [_STANCES[code] for code in codes.tolist()], self._dimmed(rows)
        on_counters = self.categories() is not None
        shown = self.looks(rows, GREY if on_counters else None)
        tints = self._colours(rows) if self.gene_scale() else 0
        if self.gene_scale():  # a tint matches its key only on a pale coat
            shown = [each._replace(coat=TINTED_COAT) for each in shown]
        ids, drawn = self.cache.pictures(shown, stances, surface.scale, exact=exact)
        grown = np.minimum(creatures.age[rows] / GROWING_TURNS, 1)
        lengths = motion.lengths(rows) * (NEWBORN_SIZE + (1 - NEWBORN_SIZE) * grown)
        opacity = np.where(dimmed, DIMMED_OPACITY, 1)
        is_swimming = (settings < Setting.GROUND) & motion.is_travelling(rows, poses)
        wakes = stamps(
            WAKE, poses.x, poses.y, angle=poses.angle, size=WAKE_WIDTH * lengths, opacity=opacity
        )
        _draw_symbols(surface, wakes[is_swimming])
        if on_counters:  # a grey body on a coloured disc shows both phenotype and genotype
            sizes, colours = (
                np.maximum(COUNTER_WIDTH * lengths, LEAST_COUNTER / zoom),
                self._colours(rows),
            )
            discs = stamps(COUNTER, poses.x, poses.y, size=sizes, opacity=opacity, tint=colours)
            _draw_symbols(surface, discs)
        elif self.highlighted is not None and len(self.highlighted) <= MOST_HALOS:
            _draw_symbols(surface, stamps(HALO, poses.x, poses.y, size=1.9 * lengths)[~dimmed])
        bodies = stamps(
            ids,
            poses.x,
            poses.y,
            angle=poses.angle,
            size=lengths / drawn,
            opacity=opacity,
            tint=np.where(creatures.pain[rows], BURST_COLOUR.rgb(), tints),
        )
        surface.draw(_raised(bodies, motion.heights(rows)), self.cache.atlas)

    def _draw_bites(self, surface: Surface, zoom: float) -> None:
        bites = self.motion.bites
        spent = (self.view.turn - bites["turn"] + self.motion.progress) / BITE_TURNS
        marks = stamps(
            BURST,
            bites["x"],
            bites["y"],
            angle=bites["x"],
            size=max(BITE_WIDTH, LEAST_BITE / zoom) * (0.7 + 0.6 * spent),
            opacity=np.clip(1.6 * (1 - spent), 0, 1),
        )
        _draw_symbols(surface, marks)


def _bareness(view: View) -> NDArray[np.float32]:
    """How bare each cell looks. Deep pasture is seldom near full, but is green while it feeds."""
    if view.richness <= 1:
        return view.grazed
    return np.maximum(1 - view.richness * (1 - view.grazed), 0, dtype=np.float32)


def _raised(bodies: Stamps, heights: NDArray[np.float64]) -> Stamps:
    """Enlarge the bodies that are in the air, and put their shadows between them and the rest."""
    is_aloft = heights > 0
    fliers, shadows, heights = bodies[is_aloft], bodies[is_aloft], heights[is_aloft]
    fliers["size"] *= 1 + FLIER_GROWTH * heights
    shadows["x"] += SHADOW_FALL[0] * heights
    shadows["y"] += SHADOW_FALL[1] * heights
    shadows["opacity"] *= SHADOW_OPACITY
    shadows["tint"] = BLACK
    return np.concatenate([bodies[~is_aloft], shadows, fliers])


def _draw_symbols(surface: Surface, marks: Stamps) -> None:
    if len(marks):
        width = float(marks["size"].mean()) * surface.scale
        surface.draw(marks, symbols(power_of_two(width, 4, 256)))


def _mixed(colours: NDArray[np.int64], grey: int) -> NDArray[np.int64]:
    """Move colours towards black, which is a grey of 0, or towards white, which is 255."""
    channels = (
        ((colours >> shift & 255) * SQUARE_SHADE + grey * (1 - SQUARE_SHADE)).astype(int) << shift
        for shift in (0, 8, 16)
    )
    return np.asarray(sum(channels, colours & 0xFF000000))


def _land_of(view: View) -> Land:
    """Return the land to paint. Fresh lava, which is black and dry, is too hot for snow to lie."""
    land = Land._make(getattr(view.geography, name) for name in Land._fields)
    if not any(each.kind == "volcano" for each in view.upheavals):
        return land
    freshness = np.clip((land.shade.astype(np.float32) - land.moisture - 70) / 30, 0, 1)
    return land._replace(warmth=land.warmth + LAVA_WARMTH * freshness)
