"""The world as a save holds it. Places are in sixteenths of a px."""

from collections import Counter
from collections.abc import Sequence
from typing import Annotated

import numpy as np
from msgspec import Meta

from sandbox.errors import SandboxError, blaming, unknown
from sandbox.kit.edits import Count, Id, OwnId
from sandbox.kit.world import Saved
from sandbox.util.packing import copied

from ..genetics.bodies import creatures_with
from ..genetics.fitting import fitted
from ..genetics.genome import FORM
from ..land.maps import LIMITS, Map, layer
from ..land.rows import Lines, lines_of_layer, read_layer
from ..land.terrain import FULL, land_of
from ..model.causes import CAUSES, FIRST_TOTALS, OPERATORS, TOTALS
from ..model.draws import KEY_LIMIT
from ..model.foods import DIETS, FIRST_FOODS, FOOD_COUNT
from ..model.genes import GENES, SIZE
from ..model.params import MAX_CREATURES, MAX_SIDE, IslandsParams
from ..model.records import (
    CARCASS,
    CELL,
    CELL_PX,
    CLIFF,
    CREATURE,
    OPEN,
    PX,
    UNIT,
    Rows,
    constants_of,
    grid_shape,
    total_of,
)
from ..model.upheavals import MAX_UPHEAVALS, Upheaval
from ..model.words import MAX_RULES
from ..rules.body import develop_all
from ..species.abundance import period_at
from ..species.sketch import check_sketch
from ..species.tree import Number, Species, SpeciesTree
from .recent import MAX_KILLS, SOURCES, SPAN, Recent
from .state import IslandsState

Key = Annotated[int, Meta(ge=0, lt=KEY_LIMIT)]
Along = Annotated[int, Meta(ge=0, lt=MAX_SIDE * PX)]
Heading = Annotated[int, Meta(ge=-UNIT, le=UNIT)]
Turns = Annotated[int, Meta(ge=0, le=10**9)]
Aloft = Annotated[int, Meta(ge=0, le=1000)]
Energy = Annotated[float, Meta(gt=0, le=1e9)]
Eaten = Annotated[float, Meta(ge=0, le=1e12)]
Meals = Annotated[tuple[Eaten, ...], Meta(min_length=FIRST_FOODS, max_length=FOOD_COUNT)]
Source = Annotated[int, Meta(ge=min(SOURCES), le=2**31 - 1)]
_AT_MOST = Meta(max_length=3 * MAX_CREATURES)


class SavedCreature(Saved, gc=False):
    id: OwnId
    key: Key
    species: Number
    x: Along
    y: Along
    heading_x: Heading
    heading_y: Heading
    energy: Energy
    age: Turns
    born: Count
    generation: Count
    parent: Id
    mate: Id
    offspring: Count
    busy: Turns
    pain: bool
    apart: Annotated[int, Meta(ge=0, le=100)]
    firing: Annotated[int, Meta(ge=-1, lt=MAX_RULES)]
    ate: Meals
    diet: str
    origin: str
    fired: Annotated[tuple[Turns, ...], Meta(max_length=MAX_RULES)]
    genome: str
    aloft: Aloft = 0
    browsing: bool = False


class SavedCarcass(Saved, gc=False):
    key: Key
    x: Along
    y: Along
    size: Annotated[int, Meta(ge=GENES[SIZE].low, le=GENES[SIZE].high)]
    meat: Energy
    age: Turns
    killer: Id = 0
    species: Number = 0


class SavedIslands(Saved):
    next_id: OwnId
    totals: dict[str, Count]
    height: Lines
    warmth: Lines
    moisture: Lines
    shade: Lines
    forage: Lines
    species: list[Species] = []
    creatures: Annotated[list[SavedCreature], _AT_MOST] = []
    carcasses: Annotated[list[SavedCarcass], _AT_MOST] = []
    meals: list[tuple[Count, Number, Source, Count]] = []  # span, eater, source and energy
    kills: Annotated[list[tuple[Count, Count]], Meta(max_length=MAX_KILLS)] = []  # turn and cell
    leaves: Lines = ()
    upheavals: tuple[Upheaval, ...] = ()


# The fields that are saved just as they stand in a creature's row.
_PLAIN = SavedCreature.__struct_fields__[: SavedCreature.__struct_fields__.index("ate")]
_LATER = ("aloft", "browsing")


def trimmed_meals(ate: list[float]) -> tuple[float, ...]:
    """Drop the later foods if none of them has been eaten, as an older save has none."""
    return tuple(ate if any(ate[FIRST_FOODS:]) else ate[:FIRST_FOODS])


def padded_meals(ate: Sequence[float]) -> list[float]:
    return [*ate, *[0] * (FOOD_COUNT - len(ate))]


def leaves_of(state: IslandsState) -> Lines:
    """Write the leaves of each cell, or nothing if there are no trees."""
    return lines_of_layer(state.land["leaves"]) if state.land["trees"].any() else ()


def dump(state: IslandsState) -> SavedIslands:
    living = state.creatures[np.argsort(state.creatures["id"])]
    fired = zip(living["fired"].tolist(), living["rule_count"].tolist(), strict=True)
    creatures = map(
        SavedCreature,
        *(living[name].tolist() for name in _PLAIN),
        map(trimmed_meals, living["ate"].tolist()),
        [DIETS[each] for each in living["diet"].tolist()],
        [OPERATORS[each] for each in living["operator"].tolist()],
        [tuple(times[:count]) for times, count in fired],
        map(FORM.text, state.genomes(living)),
        *(living[name].tolist() for name in _LATER),
    )
    remains = state.carcasses[list(SavedCarcass.__struct_fields__)].tolist()
    totals = {each.name: int(total_of(state.tallies, each.name)[0]) for each in TOTALS}
    height, warmth, moisture, shade = map(lines_of_layer, state.map)
    return SavedIslands(
        int(state.tally["next_id"]),
        {name: total for name, total in totals.items() if total or name in FIRST_TOTALS},
        height,
        warmth,
        moisture,
        shade,
        lines_of_layer(state.land["forage"]),
        state.species.copies(),
        list(creatures),
        [SavedCarcass(*each) for each in sorted(remains)],
        sorted(
            (span, *pair, energy)
            for span, meals in state.recent.meals.items()
            for pair, energy in meals.items()
        ),
        [(turn, cell) for turn, cell in state.recent.kills.tolist()],
        leaves_of(state),
        state.upheavals,
    )


def load(saved: SavedIslands, params: IslandsParams, step: int) -> IslandsState:
    layers = {"leaves": np.zeros(grid_shape(params), np.int64)}
    plants = {"forage": (0, FULL - 1)} | ({"leaves": (0, FULL - 1)} if saved.leaves else {})
    for name, limits in (LIMITS | plants).items():
        layers[name] = read_layer(name, getattr(saved, name), *limits)
        if layers[name].shape != grid_shape(params):
            raise SandboxError("{}: it must have {} rows of {}".format(name, *grid_shape(params)))
    chart = Map(*(layer(name, layers[name]) for name in Map._fields))
    state = IslandsState(chart, land_of(chart, params, layers["forage"], layers["leaves"]))
    for name in plants:
        for row, column in np.argwhere(state.land[name] != layers[name])[:1]:
            most = f"at most {held:,}" if (held := state.land[name][row, column]) else "none"
            raise SandboxError(f"{name}: cell {column + 1} of row {row + 1} can hold {most}")
    state.tally["step"], state.tally["next_id"] = step, saved.next_id
    for name, total in saved.totals.items():
        _code("total", name, [each.name for each in TOTALS])
        total_of(state.tallies, name)[0] = total
    state.species = SpeciesTree(saved.species)
    with blaming("creatures"):
        state.creatures = _creatures(saved, state, params)
    with blaming("carcasses"):
        state.carcasses = _carcasses(saved.carcasses, state, params)
    with blaming("species"):
        _check_species(state)
    state.species.close_ended(state.species_counts())
    state.species = copied(state.species)  # the open records are still those of `saved`
    state.recent, state.upheavals = _recent(saved, state), saved.upheavals
    with blaming("upheavals"):
        check_upheavals(state)
    return state


def _recent(saved: SavedIslands, state: IslandsState) -> Recent:
    recent = Recent(kills=np.array(sorted(saved.kills), np.int64).reshape(-1, 2))
    if (recent.kills > (state.step, state.land.size - 1)).any():
        raise SandboxError("kills: one is outside the map, or after the save's step")
    for span, eater, source, energy in saved.meals:
        if max(eater, source) >= len(state.species) or (source < 0 and source not in SOURCES):
            raise SandboxError(f"meals: there is no species number {max(eater, source)}")
        if span % SPAN or span >= state.step:
            raise SandboxError(f"meals: no span of this run begins at step {span:,}")
        recent.meals.setdefault(span, Counter())[eater, source] += energy
    return recent


def _creatures(saved: SavedIslands, state: IslandsState, params: IslandsParams) -> Rows:
    genomes = []
    for each in saved.creatures:
        with blaming(each.id):
            genomes.append(fitted(each.genome, params))
    rows, chromosomes = creatures_with(genomes)
    state.store(rows, chromosomes)
    if not len(rows):
        return rows
    for name in (*_PLAIN, *_LATER):
        rows[name] = [getattr(each, name) for each in saved.creatures]
    rows["ate"] = [padded_meals(each.ate) for each in saved.creatures]
    rows["diet"] = [_code("diet", each.diet, DIETS) for each in saved.creatures]
    rows["operator"] = [_code("origin", each.origin, OPERATORS) for each in saved.creatures]
    rows["fired"] = [
        (*each.fired, *[0] * (MAX_RULES - len(each.fired))) for each in saved.creatures
    ]
    rows["firing"][rows["firing"] >= rows["rule_count"]] = -1  # its genome was edited in the file
    for name in ("id", "key"):
        if len(np.unique(rows[name])) < len(rows):
            raise SandboxError(f"two have the same {name}")
    if (highest := max(rows[name].max() for name in ("id", "parent", "mate"))) >= saved.next_id:
        raise SandboxError(f"next_id must be above every id, and {highest} is in use")
    if rows["species"].max() >= len(saved.species):
        raise SandboxError(f"there is no species number {rows['species'].max()}")
    check_places(rows, state, params)
    develop_all(constants_of(params, 0), rows)
    return rows


def _carcasses(saved: list[SavedCarcass], state: IslandsState, params: IslandsParams) -> Rows:
    rows = np.zeros(len(saved), CARCASS)
    for name in SavedCarcass.__struct_fields__:
        rows[name] = [getattr(each, name) for each in saved]
    rows["claim"] = KEY_LIMIT
    if (rows["species"] >= max(len(state.species), 1)).any():
        raise SandboxError(f"there is no species number {rows['species'].max()}")
    check_places(rows, state, params)
    return rows


def _code(what: str, name: str, names: Sequence[str]) -> int:
    if name not in names:
        raise SandboxError(unknown(what, name, names))
    return names.index(name)


def check_places(rows: Rows, state: IslandsState, params: IslandsParams) -> None:
    """Refuse creatures or carcasses that are where no run could have left them."""
    y, x = rows["y"] // CELL, rows["x"] // CELL
    if (y >= state.land.shape[0]).any() or (x >= state.land.shape[1]).any():
        raise SandboxError("one is outside the map")
    ground = state.land["ground"][y, x]
    if not params.innovations and (ground != OPEN).any():
        raise SandboxError("one is at sea or on a cliff")
    is_aloft = rows["aloft"] > 0 if rows.dtype == CREATURE else False
    if ((ground == CLIFF) > is_aloft).any():
        raise SandboxError("one is on a cliff")


def check_upheavals(state: IslandsState) -> None:
    if len(state.upheavals) > MAX_UPHEAVALS:
        raise SandboxError(f"at most {MAX_UPHEAVALS} can unfold at once")
    rows, columns = state.land.shape
    for each in state.upheavals:
        if not each.began <= state.step < each.end:
            raise SandboxError(f"a {each.kind} is not unfolding at step {state.step:,}")
        if not (0 <= each.at[0] < columns * CELL_PX and 0 <= each.at[1] < rows * CELL_PX):
            raise SandboxError(f"a {each.kind} is outside the map")


def _check_species(state: IslandsState) -> None:
    period = period_at(state.step)
    for number, each in enumerate(state.species):
        with blaming(each.name):
            if any(
                other is not None and other >= number for other in (each.parent, each.merged_into)
            ):
                raise SandboxError("its parent, and any that it merged into, must come before it")
            periods = -(-state.step // period) - each.born // period
            if max(each.born, each.died or 0) > state.step or len(each.lived) > max(periods, 0):
                raise SandboxError(f"its record goes past the save's step, {state.step:,}")
            for cause in each.deaths:
                _code("cause", cause, CAUSES)
            if each.sketch:
                check_sketch(each.sketch, state.land.size)
