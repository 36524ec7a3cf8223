"""A small, flat world with one place's climate and ground, in which to try a design."""

import numpy as np

from sandbox.kit.ecosystem.design import PEN_GROUP
from sandbox.kit.edits import Edit, Release
from sandbox.kit.params import changed
from sandbox.kit.world import Setup

from ..editing.edits import SetMap
from ..genetics.genome import FORM, without_sex
from ..land.maps import Map, layer
from ..land.rows import lines_of_layer
from ..model.genes import FINS, GENES
from ..model.habitats import AT_SEA
from ..model.records import CELL_PX, SEA
from ..model.words import ANCESTOR
from .design import Design
from .site import Site

WIDTH, HEIGHT = 1280, 960
COPIES, PREY = 10, 300
STRIPS = 10  # cells after which the ground repeats; that is about the width of a site
LAND_HEIGHT = STAND_IN_DEPTH = 100  # in metres; the depth is for a swimmer on a map with no water
# Left at their defaults, since the pen's map holds the climate as it is.
_IN_THE_MAP = ("sea_level", "warmth", "rain", "lapse_rate", "cliff_height", "population_limit")


def pen(design: Design, site: Site) -> Setup:
    params = {
        name: value for name, value in changed(design.params).items() if name not in _IN_THE_MAP
    }
    params |= {"map": "plain", "width": WIDTH, "height": HEIGHT, "lapse_rate": 0.0}
    params |= {"founders": 0, "mutation": False}
    copies = Release(without_sex(FORM.text(FORM.pack(design.genome))), COPIES, track=PEN_GROUP)
    edits: list[Edit] = [_ground(design, site), copies]
    if design.eats_meat:
        edits.append(Release(_prey(design, site), PREY))
    return Setup(params, edits=tuple(edits))


def _ground(design: Design, site: Site) -> SetMap:
    """Lay out strips of sea, tidal flat, open land and forest, as many as the site has of each."""
    cells, is_swimmer = site.cells, design.body["habitat"] == AT_SEA
    is_water = cells["ground"] == SEA if site.at else np.full(len(cells), is_swimmer)
    depths = cells["depth"] if site.at else STAND_IN_DEPTH
    heights = np.where(is_water, -depths, LAND_HEIGHT)
    layers = np.array([heights, 10 * cells["warmth"], cells["moisture"], cells["shade"]], float)
    kinds = np.where(is_water, -1 - (depths > design.params.tidal_depth), cells["trees"] > 0)
    strips = np.sort(kinds)[(2 * np.arange(STRIPS) + 1) * len(kinds) // (2 * STRIPS)]
    means = np.column_stack([layers[:, kinds == kind].mean(axis=1) for kind in strips])
    rows = np.tile(means, WIDTH // CELL_PX // STRIPS)
    return SetMap(*map(lines_of_layer, map(layer, Map._fields, rows[:, None])))


def _prey(design: Design, site: Site) -> str:
    """The nearest grazer, or else the ancestor, suited to the place."""
    if site.nearest_grazer:
        return without_sex(FORM.text(site.nearest_grazer))
    fins = {"fins": GENES[FINS].high} if design.body["habitat"] == AT_SEA else {}
    return "".join(f"{name}: {value}\n" for name, value in (site.suited | fins).items()) + ANCESTOR
