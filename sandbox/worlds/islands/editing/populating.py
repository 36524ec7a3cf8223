"""Adding creatures by hand and taking them out.

A newcomer's key comes from the seed, the turn and its place, so no edit elsewhere can change it.
"""

from collections.abc import Sequence
from math import floor

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sandbox.errors import SandboxError
from sandbox.kit.edits import Edit, Place, Release

from ..genetics import fitting
from ..genetics.genome import FORM
from ..land.terrain import label_regions
from ..model.draws import draws
from ..model.genes import FINS, FUR, GENES, JAW, SIZE
from ..model.habitats import AT_SEA, SWIMMER_FINS
from ..model.params import IslandsParams
from ..model.records import CELL, CELL_PX, CLIFF, NONE, OPEN, PX, UNIT, Record, Rows, constants_of
from ..rules.body import best_fur, develop_all
from ..rules.space import could_enter
from ..species.designed import name_design
from ..species.linking import SAMPLE, first_friend, linked_groups
from ..species.survey import found
from ..state.state import IslandsState
from .edits import Castaways

_CELL, _ACROSS, _DOWN, _HEADING, _AGE = range(-10, -5)  # the purposes of a newcomer's draws
_HEADINGS = np.array([(0, -UNIT), (UNIT, 0), (0, UNIT), (-UNIT, 0)])


def newcomers_with(
    state: IslandsState, params: IslandsParams, texts: Sequence[str], count: int
) -> Rows:
    """Make that many rows and store their chromosomes, or refuse a genome that does not fit."""
    newcomers, chromosomes = fitting.newcomers_with(texts, count, params)
    state.store(newcomers, chromosomes)
    develop_all(constants_of(params, 0), newcomers)
    return newcomers


def place_on_map(state: IslandsState, place: Place) -> tuple[int, int]:
    """Convert a place in px to what kernels hold, or refuse it if it is outside the map."""
    x, y = (floor(along * PX) for along in place)
    rows, columns = state.land.shape
    if not (0 <= x < columns * CELL and 0 <= y < rows * CELL):
        size = f"{columns * CELL_PX:,} × {rows * CELL_PX:,} px"
        raise SandboxError(f"({place[0]:g}, {place[1]:g}) is outside the map, which is {size}")
    return x, y


def open_place(state: IslandsState, place: Place, creature: Record) -> tuple[int, int]:
    """Convert a place in px to what kernels hold, or say why this creature cannot be there."""
    x, y = place_on_map(state, place)
    if not could_enter(creature, cell := state.land[y // CELL, x // CELL]):
        where = f"x {place[0]:g}, y {place[1]:g}"
        raise SandboxError(f"That place is {why_closed(creature, cell)} ({where})")
    return x, y


def why_closed(creature: Record, cell: Record) -> str:
    """Say what a cell is, and why that keeps a creature out, in words that follow "it is"."""
    if cell["ground"] == CLIFF:
        needed = "water" if creature["habitat"] == AT_SEA else "land"
        return f"on a cliff; creatures need open {needed}"
    if cell["ground"] == OPEN:
        return f"on land; with fins above {SWIMMER_FINS}, a creature can live only in the water"
    if fins := creature["genes"][FINS]:
        deepest = f"with fins {fins}, a creature can enter {creature['deepest']:,} m"
        return f"in water {cell['depth']:,} m deep; {deepest}"
    return "at sea; a creature with no fins needs open land"


def ground_for(state: IslandsState, creature: Record) -> NDArray[np.intp]:
    """Find the cells that a creature can be put in, or say why there are none.

    A frozen sea is left out if there is any other ground, since nothing grows in it.
    """
    is_open = could_enter(creature, state.land)
    if not is_open.any():
        is_swimmer = creature["habitat"] == AT_SEA
        needed = "sea to put swimmers in" if is_swimmer else "open land to put creatures on"
        raise SandboxError(f"this map has no {needed}")
    grows = is_open & state.land["grows"]
    return np.flatnonzero(grows if grows.any() else is_open)


def give_keys(state: IslandsState, newcomers: Rows, salt: int, x: ArrayLike, y: ArrayLike) -> None:
    keys = draws(salt, state.step, x, y, np.arange(len(newcomers)))
    while (taken := np.isin(keys, state.creatures["key"])).any():
        keys[taken] = draws(keys[taken], 0)
    newcomers["key"] = keys


def scatter(state: IslandsState, newcomers: Rows, salt: int, at: Place | None) -> None:
    """Give them keys and places: around `at`, or else anywhere that the first of them can be."""
    is_open = could_enter(newcomers[0], state.land)
    if at is None:
        x = y = NONE
        cells = ground_for(state, newcomers[0])
    else:
        x, y = open_place(state, at, newcomers[0])
        regions = label_regions(is_open)
        cells = np.flatnonzero(regions == regions[y // CELL, x // CELL])
        rows, columns = np.divmod(cells, is_open.shape[1])
        distances = (rows - y // CELL) ** 2 + (columns - x // CELL) ** 2
        cells = cells[np.argsort(distances, kind="stable")[: 2 * len(newcomers) - 1]]
    give_keys(state, newcomers, salt, x, y)
    keys = newcomers["key"]
    rows, columns = np.divmod(cells[draws(keys, _CELL) % len(cells)], is_open.shape[1])
    newcomers["x"] = columns * CELL + draws(keys, _ACROSS) % CELL
    newcomers["y"] = rows * CELL + draws(keys, _DOWN) % CELL
    if at is not None and len(newcomers) == 1:
        newcomers["x"], newcomers["y"] = x, y


def carry(state: IslandsState, edit: Castaways) -> None:
    """Set the castaways down as they stood, but closer together, and none where it cannot be."""
    (x, y), (to_x, to_y) = place_on_map(state, edit.at), place_on_map(state, edit.to)
    living, reach = state.creatures, edit.width * PX / 2
    boxed = np.flatnonzero((abs(living["x"] - x) <= reach) & (abs(living["y"] - y) <= reach))
    if not len(boxed):
        raise SandboxError("there is no creature in the box to carry")
    rows = boxed[could_enter(living[boxed], state.land[to_y // CELL, to_x // CELL])]
    if not len(rows):
        open_place(state, edit.to, living[boxed[living["id"][boxed].argmin()]])  # says why not
    height, width = (cells * CELL for cells in state.land.shape)
    new_x = np.clip(to_x + (living["x"][rows] - x) // 2, 0, width - 1)
    new_y = np.clip(to_y + (living["y"][rows] - y) // 2, 0, height - 1)
    regions = label_regions(
        state.land["ground"] == state.land["ground"][to_y // CELL, to_x // CELL]
    )
    fits = could_enter(living[rows], state.land[new_y // CELL, new_x // CELL])
    fits &= regions[new_y // CELL, new_x // CELL] == regions[to_y // CELL, to_x // CELL]
    living["x"][rows], living["y"][rows] = np.where(fits, new_x, to_x), np.where(fits, new_y, to_y)
    living["aloft"][rows] = 0


def landing_place(state: IslandsState, params: IslandsParams) -> Place:
    """Where the largest stretch of open land best suits the ancestor's fur and jaw."""
    regions = label_regions(state.land["ground"] == OPEN)
    if not regions.any():
        raise SandboxError("this map has no open land for the founders; lower sea_level")
    fur = best_fur(params, state.land["warmth"].astype(float))
    toughness = 100 - state.land["moisture"].astype(float)
    misfit = np.abs(fur - GENES[FUR].usual) + np.abs(toughness - GENES[JAW].usual) / 2
    misfit -= 2 * np.minimum(state.land["clearance"], 3)
    misfit[regions != np.bincount(regions.ravel())[1:].argmax() + 1] = np.inf
    row, column = divmod(int(misfit.argmin()), regions.shape[1])
    return (column + 0.5) * CELL_PX, (row + 0.5) * CELL_PX


def check_room(state: IslandsState, params: IslandsParams, count: int) -> None:
    if len(state.creatures) + count > params.population_limit:
        limit = f"population_limit, which is {params.population_limit:,}"
        raise SandboxError(f"{count:,} more creatures would pass {limit}")


def prepare(newcomers: Rows, params: IslandsParams) -> None:
    """Give newcomers a heading, and the energy that a young of their size costs."""
    headings = _HEADINGS[draws(newcomers["key"], _HEADING) % len(_HEADINGS)]
    newcomers["heading_x"], newcomers["heading_y"] = headings.T
    cost = params.body_energy + params.birth_energy
    newcomers["energy"] = cost * newcomers["genes"][:, SIZE] / 100


def spread_ages(constants: Record, founders: Rows) -> None:
    """Give founders ages from all through their lives, so that they do not die at once."""
    develop_all(constants, founders)
    founders["age"] = draws(founders["key"], _AGE) % np.maximum(founders["lifespan"], 1)


def admit(
    state: IslandsState, constants: Record, newcomers: Rows, operator: int, edit: Edit | None = None
) -> Rows:
    """Give them ids and species, and add them to the living. Their `edit` may name the species."""
    newcomers["operator"] = operator
    enrol(state, constants, newcomers)
    if isinstance(edit, Release) and edit.species is not None:
        design = FORM.read(edit.genome), edit.species, edit.hue
        name_design(state.species, state.creatures, constants, newcomers, *design)
    else:
        _classify(state, constants, newcomers)
    state.creatures = np.concatenate([state.creatures, newcomers])
    return newcomers


def enrol(state: IslandsState, constants: Record, newcomers: Rows) -> None:
    """Give them ids, a turn of birth, and the bodies that their genes make."""
    next_id = int(state.tally["next_id"])
    newcomers["id"], newcomers["born"] = np.arange(next_id, next_id + len(newcomers)), state.step
    state.tally["next_id"] += len(newcomers)
    develop_all(constants, newcomers)


def _classify(state: IslandsState, constants: Record, newcomers: Rows) -> None:
    """Each linked group of them joins a species that it can breed with, or founds a new one."""
    residents = state.creatures[np.argsort(state.creatures["key"])[: 8 * SAMPLE]]
    order = np.argsort(newcomers["key"])
    groups = np.maximum(linked_groups(constants, newcomers, order), 0)
    for group in range(groups.max() + 1):
        rows = order[groups == group]
        friend = first_friend(constants, newcomers[rows[0]], residents)
        if friend == NONE:
            found(state.species, newcomers, rows, None, state.step, constants["true_genera"])
        else:
            newcomers["species"][rows] = residents["species"][friend]


def take_out(state: IslandsState, leaving: NDArray[np.bool_], causes: ArrayLike) -> Rows:
    """Remove some of the living, leaving no carcass. Gives their rows in order of id."""
    dead = state.creatures.compress(leaving)
    dead["cause"], dead["died"] = np.broadcast_to(causes, leaving.shape)[leaving], state.step
    state.creatures = state.creatures.compress(~leaving)
    return dead[np.argsort(dead["id"])]
