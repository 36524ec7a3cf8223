"""The living world as one edit, which a scenario makes in order to begin where a run stood."""

from typing import Annotated

import numpy as np
from msgspec import Meta, structs

from sandbox.errors import SandboxError, blaming, quoted, unknown
from sandbox.kit.ecosystem.conditions import Condition
from sandbox.kit.edits import Coordinate
from sandbox.kit.report import RELEASED
from sandbox.util.text import is_name

from ..genetics.genome import FORM
from ..land.rows import lines_of_layer, read_layer
from ..land.terrain import FULL, land_of
from ..model.causes import BY_SPLIT
from ..model.draws import KEY_LIMIT, draws
from ..model.foods import DIETS
from ..model.genes import GENES, SIZE
from ..model.habitats import FLIER_LIFT
from ..model.params import MAX_CREATURES, IslandsParams
from ..model.records import CARCASS, CREATURE, PX, UNIT, Rows, constants_of
from ..model.upheavals import Upheaval
from ..model.words import MAX_RULES
from ..species.survey import mean_genes
from ..species.tree import Species
from ..state.saved import (
    Aloft,
    Energy,
    Heading,
    Meals,
    Turns,
    check_places,
    check_upheavals,
    leaves_of,
    padded_meals,
    trimmed_meals,
)
from ..state.state import IslandsState
from . import populating
from .edits import Members, Populate
from .landscaping import stretched


class _Creature(Condition):
    x: Coordinate
    y: Coordinate
    energy: Energy
    age: Turns = 0
    heading: tuple[Heading, Heading] = (0, -UNIT)
    busy: Turns = 0
    pain: bool = False
    diet: str = "grazer"
    ate: Meals = (0, 0, 0)
    fired: Annotated[tuple[Turns, ...], Meta(max_length=MAX_RULES)] = ()
    newborn: bool = False  # it has yet to eat, and has its parent's diet until then
    aloft: Aloft = 0


class _Carcass(Condition):
    x: Coordinate
    y: Coordinate
    size: Annotated[int, Meta(ge=GENES[SIZE].low, le=GENES[SIZE].high)]
    meat: Energy
    age: Turns = 0


def as_it_stands(state: IslandsState) -> Populate:
    """The forage, the carcasses and the living species, each under its nearest living ancestor."""
    creatures, tree = state.creatures[np.argsort(state.creatures["id"])], state.species.outlines
    counts, species = state.species_counts(), []
    for number in np.flatnonzero(counts).tolist():
        own, members = tree[number], creatures[creatures["species"] == number]
        elder = own.parent
        while elder is not None and not counts[elder]:
            elder = tree[elder].parent
        parent = None if elder is None else tree[elder].name
        genomes, lines = tuple(map(FORM.text, state.genomes(members))), tuple(map(_line, members))
        diet = DIETS[own.diet]
        species.append(Members(own.name, own.hue, genomes, lines, diet, parent, own.designed))
    carcasses = sorted(state.carcasses[["x", "y", "size", "meat", "age"]].tolist())
    return Populate(
        tuple(species),
        tuple(_Carcass(x / PX, y / PX, *rest).line() for x, y, *rest in carcasses),
        lines_of_layer(state.land["forage"]),
        leaves_of(state),
        _shifted(state.upheavals, -state.step),
    )


def _shifted(upheavals: tuple[Upheaval, ...], turns: int) -> tuple[Upheaval, ...]:
    return tuple(structs.replace(each, began=each.began + turns) for each in upheavals)


def populate(state: IslandsState, params: IslandsParams, edit: Populate, salt: int) -> Rows:
    """Make the edit, and return the newcomers."""
    populating.check_room(state, params, sum(len(each.creatures) for each in edit.species))
    plants = [
        stretched(read_layer(name, lines, 0, FULL - 1), state.land.shape)
        if (lines := getattr(edit, name))
        else state.land[name]
        for name in ("forage", "leaves")
    ]
    state.land = land_of(state.map, params, *plants)
    state.upheavals = (*state.upheavals, *_shifted(edit.upheavals, state.step))
    with blaming("upheavals"):
        check_upheavals(state)
    with blaming("carcasses"):
        _add_carcasses(state, params, _Carcass.read(edit.carcasses), salt)
    first, groups = len(state.species), [np.empty(0, CREATURE)]
    numbers = {each.name: number for number, each in enumerate(state.species.outlines)}
    for members in edit.species:
        with blaming(f"the species {quoted(members.name)}"):
            groups.append(_add_species(state, params, members, numbers))
    newcomers = np.concatenate(groups, dtype=CREATURE)
    if not len(newcomers):
        return newcomers
    populating.give_keys(state, newcomers, salt, newcomers["x"], newcomers["y"])
    populating.enrol(state, constants_of(params, salt), newcomers)
    state.creatures = np.concatenate([state.creatures, newcomers])
    state.sketch_species(params)
    for number, members in enumerate(edit.species, first):  # a sketch may have changed it
        state.species[number].hue = members.hue
    return newcomers


def _line(creature: np.void) -> str:
    ate = trimmed_meals(creature["ate"].tolist())
    return _Creature(
        int(creature["x"]) / PX,
        int(creature["y"]) / PX,
        float(creature["energy"]),
        int(creature["age"]),
        (int(creature["heading_x"]), int(creature["heading_y"])),
        int(creature["busy"]),
        bool(creature["pain"]),
        DIETS[creature["diet"]],
        ate,
        tuple(np.trim_zeros(creature["fired"], "b").tolist()),
        bool(creature["operator"] >= BY_SPLIT and not any(ate)),
        int(creature["aloft"]),
    ).line()


def _add_species(
    state: IslandsState, params: IslandsParams, members: Members, numbers: dict[str, int]
) -> Rows:
    """Add the species' record, and return rows for its members."""
    if members.name in numbers or not is_name(members.name):
        raise SandboxError("it needs a name of printable characters that no other species has")
    if members.parent is not None and members.parent not in numbers:
        raise SandboxError(unknown("parent species", members.parent, numbers))
    count = len(members.creatures)
    rows = populating.newcomers_with(state, params, members.genomes, count)
    conditions = _Creature.read(members.creatures)
    places = [populating.place_on_map(state, (each.x, each.y)) for each in conditions]
    rows["x"], rows["y"] = np.transpose(places)
    rows["heading_x"], rows["heading_y"] = np.transpose([each.heading for each in conditions])
    for name in ("energy", "age", "busy", "pain", "aloft"):
        rows[name] = [getattr(each, name) for each in conditions]
    if rows["aloft"][rows["lift"] < FLIER_LIFT].any():
        raise SandboxError("one is aloft, and has too little lift to fly")
    check_places(rows, state, params)
    rows["ate"] = [padded_meals(each.ate) for each in conditions]
    rows["diet"] = [_diet(each.diet) for each in conditions]
    rows["fired"] = [(*each.fired, *[0] * (MAX_RULES - len(each.fired))) for each in conditions]
    rows["fired"][np.arange(MAX_RULES) >= rows["rule_count"][:, None]] = 0
    rows["operator"] = [BY_SPLIT if each.newborn else RELEASED for each in conditions]
    rows["species"] = len(state.species)
    genes, diet = mean_genes(rows, np.arange(count)), _diet(members.diet)
    parent = numbers.get(members.parent or "")
    numbers[members.name] = len(state.species)
    state.species.append(Species(members.name, state.step, members.hue, genes, diet, parent))
    state.species[-1].designed = members.designed
    return rows


def _diet(name: str) -> int:
    if name not in DIETS:
        raise SandboxError(unknown("diet", name, DIETS))
    return DIETS.index(name)


def _add_carcasses(
    state: IslandsState, params: IslandsParams, carcasses: list[_Carcass], salt: int
) -> None:
    if len(state.carcasses) + len(carcasses) > MAX_CREATURES:
        raise SandboxError(f"the land holds at most {MAX_CREATURES:,}")
    if not carcasses:
        return
    rows = np.zeros(len(carcasses), CARCASS)
    places = [populating.place_on_map(state, (each.x, each.y)) for each in carcasses]
    rows["x"], rows["y"] = np.transpose(places)
    for name in ("size", "meat", "age"):
        rows[name] = [getattr(each, name) for each in carcasses]
    check_places(rows, state, params)
    numbers = len(state.carcasses) + np.arange(len(rows))
    rows["key"], rows["claim"] = draws(salt, state.step, numbers), KEY_LIMIT
    state.carcasses = np.concatenate([state.carcasses, rows], dtype=CARCASS)
